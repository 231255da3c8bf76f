// Turns a pose into the amounts of a tree of two-way blends.
//
// A pose is a weighted sum, but Godot's Blend2 node mixes only two inputs. So a layer is a chain of slots: each is mixed into
// the result of those before it, by its share of the weight so far. The layer is then laid over those below it by its total
// weight. A tree is dear to rebuild, so slots are only ever added, and a spare one has the amount 0.
#nullable enable
using System;
using System.Collections.Generic;
using Stance;

namespace StanceGodot;

/// <param name="Clip">Default for a spare slot.</param>
/// <param name="Phase">The position in the clip, from 0 to 1.</param>
/// <param name="Amount">How much it replaces of the slots before it.</param>
public readonly record struct BlendSlot(Id Clip, double Phase, double Amount);

public sealed class BlendLayer
{
    /// <summary>Empty until the layer first plays something.</summary>
    public List<BlendSlot> Slots { get; } = [];

    /// <summary>How much it replaces of the layers below it, or adds to them.</summary>
    public double Amount { get; internal set; }

    internal int Used { get; set; }
}

public sealed class BlendPlan
{
    private const int SlotsAtOnce = 4;

    public BlendPlan(Chart chart)
    {
        Chart = chart;
        Layers = Array.ConvertAll(chart.Layers.ToArray(), _ => new BlendLayer());
    }

    public Chart Chart { get; }

    /// <summary>As in the chart, from the bottom up.</summary>
    public BlendLayer[] Layers { get; }

    /// <summary>Returns whether slots were added, so that the tree must be built again.</summary>
    public bool Update(ReadOnlySpan<Sample> pose)
    {
        foreach (BlendLayer layer in Layers)
        {
            for (; layer.Used > 0; layer.Used--)
            {
                layer.Slots[layer.Used - 1] = default;
            }
            layer.Amount = 0;
        }
        bool hasGrown = false;
        foreach (Sample sample in pose)
        {
            BlendLayer layer = Layers[sample.LayerIndex];
            if (layer.Used == layer.Slots.Count)
            {
                layer.Slots.AddRange(new BlendSlot[SlotsAtOnce]);
                hasGrown = true;
            }
            layer.Amount += sample.Weight;
            layer.Slots[layer.Used++] = new BlendSlot(sample.Clip, sample.Phase, layer.Amount > 0 ? sample.Weight / layer.Amount : 0);
        }
        return hasGrown;
    }
}
