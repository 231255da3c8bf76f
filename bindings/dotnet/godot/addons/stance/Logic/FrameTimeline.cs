// Finds what a sprite shows.
#nullable enable
using System;
using System.Collections.Generic;
using Stance;

namespace StanceGodot;

/// <summary>
/// The frames of one animation in a SpriteFrames. They are found by phase, so the chart's clip may have another length, come
/// from a sheet with other numbers, or have no frames at all.
/// </summary>
public sealed class FrameTimeline
{
    // Godot's durations are floats, so an edge between frames can lie this far after the chart's.
    private const double Rounding = 1e-6;

    private readonly List<double> ends = [];

    /// <param name="durations">Of each frame, in any unit.</param>
    public FrameTimeline(IEnumerable<float> durations)
    {
        foreach (float duration in durations)
        {
            ends.Add(duration + (ends.Count > 0 ? ends[^1] : 0));
        }
    }

    /// <summary>A sprite cannot blend: it shows the layer's heaviest clip that is not fading out. With no layer, the topmost counts.</summary>
    public static Sample? Choose(ReadOnlySpan<Sample> pose, Id layer)
    {
        Sample? chosen = null;
        foreach (Sample sample in pose)
        {
            bool isCandidate = !sample.IsOutgoing && (layer == default || sample.Layer == layer);
            if (isCandidate && (chosen is not { } best || sample.LayerIndex > best.LayerIndex || sample.Weight > best.Weight))
            {
                chosen = sample;
            }
        }
        return chosen;
    }

    public int FrameAt(double phase)
    {
        int frame = 0;
        while (frame + 1 < ends.Count && (phase + Rounding) * ends[^1] >= ends[frame])
        {
            frame++;
        }
        return frame;
    }
}
