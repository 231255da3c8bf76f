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
        foreach (var (file, compilation) in ChartLibrary.CompileProject(ProjectSettings.GlobalizePath("res://")))
        {
            if (compilation.Succeeded)
            {
                AddFile(ChartLibrary.TablePathOf($"res://{file}"), compilation.Table.ToArray(), remap: false);
            }
            else
            {
                GD.PushError(compilation.Text);
            }
        }
    }
}
#endif
