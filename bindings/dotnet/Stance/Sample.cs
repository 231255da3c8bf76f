// The parts of a pose, and the other plain structs that the runtime fills in.
#pragma warning disable CS0169, CS0649 // Only the runtime writes these fields, and C# has no use for some.
namespace Stance;

/// <summary>A clip that has weight in a pose.</summary>
public readonly struct Sample
{
    private readonly ulong layer;
    private readonly ulong clip;
    private readonly long time;
    private readonly double phase;
    private readonly double rate;
    private readonly double weight;
    private readonly IntPtr layerName;
    private readonly IntPtr clipName;
    private readonly uint layerIndex;
    private readonly uint clipIndex;
    private readonly uint frame;
    private readonly uint cycles;
    private readonly Traits flags;
    private readonly uint slot;

    public Id Layer => new(layer);

    public Id Clip => new(clip);

    /// <summary>The position in the clip.</summary>
    public Duration Time => new(time);

    /// <summary>The position in the clip, from 0 to 1.</summary>
    public double Phase => phase;

    /// <summary>Clip time over time; below 0 while it goes backward.</summary>
    public double Rate => rate;

    /// <summary>The clip's weight, times that of its layer.</summary>
    public double Weight => weight;

    /// <summary>The layer's place in <see cref="Chart.Layers"/>.</summary>
    public int LayerIndex => (int)layerIndex;

    /// <summary>The clip's place in <see cref="Chart.Motions"/>.</summary>
    public int ClipIndex => (int)clipIndex;

    /// <summary>The sprite frame; for a sheet, its number there.</summary>
    public int Frame => (int)frame;

    /// <summary>How often the clip has wrapped since it started. A wrap backward takes one off.</summary>
    public int Cycles => (int)cycles;

    public Traits Traits => flags;

    public bool Loops => (flags & Traits.Loop) != 0;

    /// <summary>Whether the clip is no longer played, and fades out.</summary>
    public bool IsOutgoing => (flags & Traits.Outgoing) != 0;

    /// <summary>The slot of its instance.</summary>
    public int Slot => (int)slot;
}

/// <summary>The part of a <see cref="Sample"/> that a crowd needs, in 16 bytes.</summary>
public readonly struct CompactSample
{
    private readonly uint slot;
    private readonly ushort clipIndex;
    private readonly ushort layerIndex;
    private readonly float phase;
    private readonly float weight;

    public int Slot => (int)slot;

    public int ClipIndex => clipIndex;

    public int LayerIndex => layerIndex;

    public float Phase => phase;

    public float Weight => weight;
}

/// <summary>An <c>after</c> or an <c>every</c> that is counting down.</summary>
public readonly struct RunningTimer
{
    private readonly long left;
    private readonly ulong state;
    private readonly uint stateIndex;
    private readonly uint transitionIndex;
    private readonly uint line;
    private readonly uint repeats;

    public Duration Left => new(left);

    public Id State => new(state);

    public int StateIndex => (int)stateIndex;

    public int TransitionIndex => (int)transitionIndex;

    public int Line => (int)line;

    /// <summary>Whether it is an <c>every</c>.</summary>
    public bool Repeats => repeats != 0;
}

/// <summary>An event that waits in its buffer.</summary>
public readonly struct HeldEvent
{
    private readonly long left;
    private readonly ulong id;
    private readonly IntPtr name;
    private readonly uint index;
    private readonly uint reserved;

    public Duration Left => new(left);

    public Id Id => new(id);
}

/// <summary>A group's counters and sizes.</summary>
public readonly struct GroupStats
{
    private readonly ulong wakes;
    private readonly ulong guardSearches;
    private readonly ulong bytes;
    private readonly uint instanceBytes;
    private readonly uint instances;
    private readonly uint slots;
    private readonly uint capacity;

    /// <summary>The times that an instance was stepped.</summary>
    public long Wakes => (long)wakes;

    /// <summary>The times that an active state's <c>when</c> lines were searched.</summary>
    public long GuardSearches => (long)guardSearches;

    /// <summary>All the native memory that the group has allocated.</summary>
    public long Bytes => (long)bytes;

    public int InstanceBytes => (int)instanceBytes;

    /// <summary>The instances that are alive.</summary>
    public int Instances => (int)instances;

    /// <summary>One more than the highest slot ever used.</summary>
    public int Slots => (int)slots;

    public int Capacity => (int)capacity;
}
