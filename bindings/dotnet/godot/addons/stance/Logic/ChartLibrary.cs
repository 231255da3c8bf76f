// Keeps one group for each chart, which all the animators of that chart share.
#nullable enable
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Stance;

namespace StanceGodot;

/// <param name="findSource">Gives the real path of a chart, or null in an exported game, which has only tables.</param>
/// <param name="readFile">Gives a file's bytes, or null if there is none.</param>
/// <param name="showError">Tells the developer of errors in an edit.</param>
/// <param name="debugger">Lists the groups in <c>stance debug</c>, unless it is null.</param>
public sealed class ChartLibrary(Func<string, string?> findSource, Func<string, byte[]?> readFile, Action<string> showError, DebugLink? debugger)
{
    private readonly Dictionary<string, Group> groups = [];
    private readonly List<HotReload> watched = [];
    private ulong lastFrame = ulong.MaxValue;

    public static string TablePathOf(string path) => path.EndsWith(".chart", StringComparison.OrdinalIgnoreCase) ? path + "b" : path;

    /// <summary>
    /// The tables for an exported game, by their paths in it: one of each chart that Godot would see in a project, and each
    /// <c>.chartb</c> that has no source beside it. Files that are only for importing are left out.
    /// </summary>
    public static Dictionary<string, byte[]> TablesOfProject(string folder, Action<string> showError)
    {
        var tables = new Dictionary<string, byte[]>();
        foreach (string file in FilesIn(folder))
        {
            string path = "res://" + Path.GetRelativePath(folder, file).Replace('\\', '/');
            if (path.EndsWith(".chartb", StringComparison.OrdinalIgnoreCase))
            {
                tables.TryAdd(path, File.ReadAllBytes(file));
            }
            else if (TablePathOf(path) != path && Compilation.OfFile(file) is var compilation)
            {
                if (compilation.Succeeded)
                {
                    tables[TablePathOf(path)] = compilation.Table.ToArray();
                }
                else if (!compilation.Diagnostics.Any(fault => fault.Code == "missing-chart"))
                {
                    showError(compilation.Text);
                }
            }
        }
        return tables;
    }

    /// <summary>The group of a <c>.chart</c> or a <c>.chartb</c>. A chart's source is watched from now on.</summary>
    public Group GroupOf(string path)
    {
        if (groups.TryGetValue(path, out Group? group))
        {
            return group;
        }
        string tablePath = TablePathOf(path);
        string? source = tablePath == path ? null : findSource(path);
        using Chart chart = source != null
            ? Compilation.OfFile(source).Load()
            : Chart.Load(readFile(tablePath) ?? throw new FileNotFoundException(
                $"There is no {tablePath}. To have charts exported as tables, enable the Stance plugin in the project settings."));
        group = groups[path] = new Group(chart, new GroupOptions { Reports = Reports.Default | Reports.Enter | Reports.Exit });
        debugger?.Add(group, path);
        if (source != null)
        {
            watched.Add(new HotReload(source, group));
            watched[^1].Failed += compilation => showError(compilation.Text);
        }
        return group;
    }

    /// <summary>Applies saved edits, and serves the debugger. Only the first call in each frame does anything.</summary>
    public void Update(ulong frame)
    {
        if (frame == lastFrame)
        {
            return;
        }
        lastFrame = frame;
        foreach (HotReload chart in watched)
        {
            chart.Update();
        }
        debugger?.Update();
    }

    private static IEnumerable<string> FilesIn(string folder) => File.Exists(Path.Join(folder, ".gdignore"))
        ? []
        : Directory.GetFiles(folder).Order()
            .Concat(Directory.GetDirectories(folder).Where(inner => !Path.GetFileName(inner).StartsWith('.')).Order().SelectMany(FilesIn));
}
