// Adds the export of charts to the editor.
#if TOOLS
#nullable enable
using Godot;

namespace StanceGodot;

[Tool]
public partial class StancePlugin : EditorPlugin
{
    private StanceExportPlugin? export;

    public override void _EnterTree() => AddExportPlugin(export = new StanceExportPlugin());

    public override void _ExitTree() => RemoveExportPlugin(export);
}
#endif
