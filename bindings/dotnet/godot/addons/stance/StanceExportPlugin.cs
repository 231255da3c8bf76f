// Puts a table into the exported game for each chart, so that the game needs neither the compiler nor the art's source.
#if TOOLS
#nullable enable
using Godot;

namespace StanceGodot;

[Tool]
public partial class StanceExportPlugin : EditorExportPlugin
{
    public override string _GetName() => "Stance";

    public override void _ExportBegin(string[] features, bool isDebug, string path, uint flags)
    {
        foreach (var (file, table) in ChartLibrary.TablesOfProject(ProjectSettings.GlobalizePath("res://"), GD.PushError))
        {
            AddFile(file, table, remap: false);
        }
    }
}
#endif
