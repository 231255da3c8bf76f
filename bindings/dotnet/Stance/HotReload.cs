// Keeps groups on the latest version of a chart's files.
using System.Diagnostics;

namespace Stance;

/// <summary>
/// Watches a chart with its imports and art, and moves groups to each version that compiles. While there are errors, they
/// run on with the last good one. It has no thread: all its work is done in <see cref="Update"/>.
/// </summary>
public sealed class HotReload
{
    private readonly string path;
    private readonly Stopwatch sinceLook = Stopwatch.StartNew();
    private Dictionary<string, (DateTime, long)>? stamps; // of the files that the last compile read

    /// <summary>The first <see cref="Update"/> compiles the file, since it may be newer than the groups' table.</summary>
    public HotReload(string path, params Group[] groups)
    {
        this.path = Path.GetFullPath(path);
        Groups = [.. groups];
    }

    /// <summary>The groups have moved to a new version. The compilation may have warnings.</summary>
    public event Action<Compilation>? Reloaded;

    /// <summary>The chart has errors. Without a handler here, they are written to <see cref="Console.Error"/>.</summary>
    public event Action<Compilation>? Failed;

    /// <summary>The groups to move. Those that are disposed are passed over.</summary>
    public IList<Group> Groups { get; }

    /// <summary>The least time between two looks at the files.</summary>
    public TimeSpan Interval { get; set; } = TimeSpan.FromMilliseconds(200);

    /// <summary>Call it once a frame, on the groups' thread. Returns whether it has reloaded them.</summary>
    public bool Update()
    {
        if (stamps != null && !(IsTimeToLook() && stamps.Any(file => StampOf(file.Key) != file.Value)))
        {
            return false;
        }
        // A file is stamped before it is read, so that a change in between is seen at the next look.
        var before = (stamps?.Keys ?? Enumerable.Repeat(path, 1)).ToDictionary(file => file, StampOf);
        var compilation = Compilation.OfFile(path);
        stamps = FilesToWatch(compilation).ToDictionary(file => file, file => before.TryGetValue(file, out var stamp) ? stamp : StampOf(file));
        if (!compilation.Succeeded)
        {
            (Failed ?? (failed => Console.Error.Write(failed.Text)))(compilation);
            return false;
        }
        using (Chart chart = compilation.Load())
        {
            foreach (Group group in Groups.Where(group => !group.IsDisposed))
            {
                group.Reload(chart);
            }
        }
        Reloaded?.Invoke(compilation);
        return true;
    }

    // A missing file or folder has a stamp too.
    private static (DateTime, long) StampOf(string file)
    {
        var info = new FileInfo(file);
        return (File.GetLastWriteTimeUtc(file), info.Exists ? info.Length : -1);
    }

    // An import that is missing was not read, so after an error its return shows in the old list, or in a folder's time.
    private IEnumerable<string> FilesToWatch(Compilation compilation)
    {
        IEnumerable<string> files = compilation.Files.Append(path);
        if (!compilation.Succeeded)
        {
            files = files.Concat(files.Select(Path.GetDirectoryName).OfType<string>()).Concat(stamps?.Keys ?? Enumerable.Empty<string>());
        }
        return files.Distinct();
    }

    private bool IsTimeToLook()
    {
        if (sinceLook.Elapsed < Interval)
        {
            return false;
        }
        sinceLook.Restart();
        return true;
    }
}
