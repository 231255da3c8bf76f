// What a chart holds.
namespace Stance;

public enum ItemKind : uint
{
    /// <summary>In the file's order; number 0 is the chart itself.</summary>
    State,

    /// <summary>An input, a predicate, a var or a facing.</summary>
    Value,
    Event,
    Signal,

    /// <summary>Number 0 is <c>base</c>.</summary>
    Layer,

    /// <summary>Clips, then blends.</summary>
    Motion,
    Marker,
    Window,
    Enum,
    Member,
    Parameter,
    Transition,
    Never,
    Curve,
    Travel,
    Timer,
    History,
}

/// <summary>What sort of state, value, motion, event or sample something is.</summary>
[Flags]
public enum Traits : uint
{
    None = 0,
    Leaf = 1 << 0,
    Parallel = 1 << 1,
    Final = 1 << 2,
    Input = 1 << 3,
    Predicate = 1 << 4,
    Var = 1 << 5,
    Facing = 1 << 6,
    Loop = 1 << 7,
    Blend = 1 << 8,
    Buffered = 1 << 9,

    /// <summary>Of a sample: the clip is no longer played, and fades out.</summary>
    Outgoing = 1 << 10,

    /// <summary>A loop that goes there and back.</summary>
    Pingpong = 1 << 11,

    /// <summary>Of a report: the fade follows 3t² − 2t³.</summary>
    Eased = 1 << 12,

    /// <summary>Of a report: the clips that fade out stay aligned with this one.</summary>
    Synced = 1 << 13,
}

/// <summary>A state, value, event or other part of a chart. It can be kept after the chart is disposed.</summary>
public sealed class Item
{
    private readonly Chart chart;
    private readonly uint parent;
    private readonly int first;

    internal unsafe Item(Chart chart, ItemKind kind, in Native.Item item)
    {
        this.chart = chart;
        Kind = kind;
        Name = Utf8.Read(item.name);
        Id = new Id(item.id);
        Length = new Duration(item.length);
        File = Utf8.Read(item.file);
        Line = (int)item.line;
        Index = (int)item.index;
        Traits = item.flags;
        Type = item.type;
        Count = (int)item.count;
        parent = item.parent;
        first = (int)item.first;
    }

    public ItemKind Kind { get; }

    /// <summary>Its own name, or the text of a <c>never</c>. The path of a state is the name of its <see cref="Id"/>.</summary>
    public string Name { get; }

    public Id Id { get; }

    /// <summary>Its number among the items of its kind.</summary>
    public int Index { get; }

    public Traits Traits { get; }

    /// <summary>The type of a value or a parameter.</summary>
    public DataType Type { get; }

    /// <summary>A clip's length, or an event's buffer.</summary>
    public Duration Length { get; }

    /// <summary>A clip's frames, a facing's sectors, or the count of <see cref="Parameters"/> or <see cref="Members"/>.</summary>
    public int Count { get; }

    /// <summary>The imported file of a state, transition or <c>never</c>; empty for the main file.</summary>
    public string File { get; }

    /// <summary>The line of a state, transition or <c>never</c>; 0 in a stripped table.</summary>
    public int Line { get; }

    /// <summary>A state's parent, or a transition's state.</summary>
    public Item? Parent => parent == Native.NoIndex ? null : chart.ItemAt(ItemKind.State, parent);

    /// <summary>The parameters of an event or a signal.</summary>
    public ReadOnlySpan<Item> Parameters =>
        Kind is ItemKind.Event or ItemKind.Signal ? chart.Items(ItemKind.Parameter).Slice(first, Count) : default;

    /// <summary>The members of an enum, or of the enum that is the type of a value or a parameter.</summary>
    public ReadOnlySpan<Item> Members =>
        Type == DataType.Enum ? chart.Items(ItemKind.Member).Slice(first, Count) : default;

    /// <summary>Whether it has all of these traits.</summary>
    public bool Is(Traits traits) => (Traits & traits) == traits;

    public override string ToString() => Kind == ItemKind.State ? Id.Name : Name;
}
