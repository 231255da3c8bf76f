// What a tick tells the game.
namespace Stance;

public enum ReportKind : uint
{
    Play,
    Stop,
    Emit,
    Marker,
    Open,
    Close,
    Finish,
    Done,
    Error,
    Enter,
    Exit,
    Transition,
    Rate,
    Despawn,
    Lost,

    /// <summary>No line takes the event yet, so it waits in its buffer.</summary>
    Held,
    Taken,

    /// <summary>The held event has come to the end of its buffer.</summary>
    Expired,

    /// <summary>Another event, a <c>clear</c> or the chart's end has displaced the event.</summary>
    Discarded,

    /// <summary>No line takes the event, and it has no buffer.</summary>
    Ignored,
}

/// <summary>A set of the kinds of report.</summary>
[Flags]
public enum Reports : uint
{
    None = 0,
    Play = 1 << (int)ReportKind.Play,
    Stop = 1 << (int)ReportKind.Stop,
    Emit = 1 << (int)ReportKind.Emit,
    Marker = 1 << (int)ReportKind.Marker,
    Open = 1 << (int)ReportKind.Open,
    Close = 1 << (int)ReportKind.Close,
    Finish = 1 << (int)ReportKind.Finish,
    Done = 1 << (int)ReportKind.Done,
    Error = 1 << (int)ReportKind.Error,
    Enter = 1 << (int)ReportKind.Enter,
    Exit = 1 << (int)ReportKind.Exit,
    Transition = 1 << (int)ReportKind.Transition,
    Rate = 1 << (int)ReportKind.Rate,
    Despawn = 1 << (int)ReportKind.Despawn,
    Lost = 1 << (int)ReportKind.Lost,
    Held = 1 << (int)ReportKind.Held,
    Taken = 1 << (int)ReportKind.Taken,
    Expired = 1 << (int)ReportKind.Expired,
    Discarded = 1 << (int)ReportKind.Discarded,
    Ignored = 1 << (int)ReportKind.Ignored,
    Default = Play | Stop | Emit | Marker | Open | Close | Finish | Done | Error | Despawn | Lost,
    Trace = Enter | Exit | Transition,

    /// <summary>What becomes of each event.</summary>
    Events = Held | Taken | Expired | Discarded | Ignored,
}

/// <summary>Hears a report, after all instances have stepped. It may call anything but a tick of the same group.</summary>
public delegate void ReportHandler(Report report);

/// <summary>
/// Something that happened to an instance. It lasts until its handler returns, so copy the properties that you need
/// later. Those that do not apply to its kind are zero or empty.
/// </summary>
public readonly unsafe ref struct Report
{
    private readonly ReportBatch batch;
    private readonly Native.Report* raw; // in the batch, which is pinned while handlers run

    internal Report(ReportBatch batch, Native.Report* raw)
    {
        this.batch = batch;
        this.raw = raw;
    }

    public ReportKind Kind => raw->kind;

    /// <summary>Whom it is about. After a despawn that is stale, but still has its <see cref="Instance.User"/>.</summary>
    public Instance Instance => new(batch.Group, raw->instance.place);

    /// <summary>When it happened, on the instance's clock.</summary>
    public Duration Time => new(raw->time);

    /// <summary>The clip, signal, marker, window, state or event.</summary>
    public Id Id => new(raw->id);

    /// <summary>The name of <see cref="Id"/>. For an error it is the message, and for a loss what was lost.</summary>
    public string Name => batch.TextOf(raw) ?? Id.Name;

    public Id Layer => new(raw->layer);

    /// <summary>A signal's arguments.</summary>
    public ReadOnlySpan<Value> Arguments => batch.ArgumentsOf(raw);

    /// <summary>Play: the clip that played before, if any. Discarded: the event that displaced this one, if any.</summary>
    public Id Previous => new(raw->previous);

    /// <summary>Play and Stop: how long the fade takes.</summary>
    public Duration Fade => new(raw->fade);

    /// <summary>Play and Rate: the position in the clip.</summary>
    public Duration Start => new(raw->start);

    /// <summary>Play and Rate: clip time over time.</summary>
    public double Rate => raw->rate;

    /// <summary>Play and Rate: whether the clip loops.</summary>
    public bool Loops => raw->loop != 0;

    /// <summary>Play, Stop and Rate: how the clip plays.</summary>
    public Traits Traits => raw->flags;

    /// <summary>Error: which one.</summary>
    public Status Status => raw->status;

    /// <summary>Enter, Exit, Transition and Error: the line in the chart, or 0.</summary>
    public int Line => (int)raw->line;

    /// <summary>The kind of thing that it is about, such as what was lost.</summary>
    public ItemKind ItemKind => Kind switch
    {
        ReportKind.Play or ReportKind.Stop or ReportKind.Finish or ReportKind.Rate => ItemKind.Motion,
        ReportKind.Emit => ItemKind.Signal,
        ReportKind.Marker => ItemKind.Marker,
        ReportKind.Open or ReportKind.Close => ItemKind.Window,
        ReportKind.Transition => ItemKind.Transition,
        ReportKind.Error => ItemKind.Never,
        ReportKind.Lost => raw->item_kind,
        >= ReportKind.Held and <= ReportKind.Ignored => ItemKind.Event,
        _ => ItemKind.State,
    };

    /// <summary>That thing. It is null for a loss and a loop, and may be after a reload in the same tick's handlers.</summary>
    public Item? Item => raw->index == Native.NoIndex || Kind == ReportKind.Lost || Status == Status.Loop
        ? null
        : batch.Chart.ItemAt(ItemKind, raw->index);

    public override string ToString() =>
        $"{Time} {Kind} {(Layer == default ? "" : Layer.Name + " ")}{Name} {string.Join(' ', Arguments.ToArray())}".TrimEnd();
}
