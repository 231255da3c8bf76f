// Matches a chart's names with those that Godot has for animations and their tracks.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace StanceGodot;

public static class Tracks
{
    /// <summary>The animation for a clip, or null. Godot's importer drops an ending like "-loop", and replaces some characters.</summary>
    public static string? FindAnimation(string clip, Func<string, bool> exists)
    {
        string imported = Regex.Replace(clip, @"[/:,\[]", "_");
        return new[] { clip, imported, Regex.Replace(imported, "[-_](loop|cycle)$", "", RegexOptions.IgnoreCase) }.FirstOrDefault(exists);
    }

    /// <summary>Whether a track, such as "Rig/Skeleton3D:hand", moves one of the mask's bones or nodes, or what hangs from it.</summary>
    /// <param name="mask">Empty for all tracks.</param>
    /// <param name="track">The track's path.</param>
    /// <param name="parentOf">Gives a bone's parent, or null.</param>
    public static bool IsInMask(IReadOnlyCollection<string> mask, string track, Func<string, string?> parentOf)
    {
        string[] parts = track.Split(':', 2);
        for (string? bone = parts.ElementAtOrDefault(1); bone != null; bone = parentOf(bone))
        {
            if (mask.Contains(bone))
            {
                return true;
            }
        }
        return mask.Count == 0 || parts[0].Split('/').Any(mask.Contains);
    }
}
