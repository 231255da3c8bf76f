// Ticks a group, and raises its reports as events.
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Stance;

public sealed unsafe partial class Group
{
    private const int MostBriefSlots = 16;
    private const MethodImplOptions AggressiveOptimization = (MethodImplOptions)512; // .NET Standard lacks the name

    private readonly ReportBatch batch;
    private readonly ReportHandler?[] handlers = new ReportHandler?[32]; // by kind
    private bool isCrowd; // it has had an instance beyond MostBriefSlots
    private bool isReporting;
    private bool mayHaveMoreReports; // than the batch that is being raised, as after a despawn in a handler
    private List<Exception>? failures; // of handlers, predicates and charts, to be thrown when all has been heard

    /// <summary>Every report of the kinds in <see cref="GroupOptions.Reports"/>, before the event for its kind.</summary>
    public event ReportHandler? Reported;

    /// <summary>A clip has started.</summary>
    public event ReportHandler Played { add => Add(ReportKind.Play, value); remove => Remove(ReportKind.Play, value); }

    /// <summary>A layer has stopped.</summary>
    public event ReportHandler Stopped { add => Add(ReportKind.Stop, value); remove => Remove(ReportKind.Stop, value); }

    /// <summary>The chart has sent a signal.</summary>
    public event ReportHandler Emitted { add => Add(ReportKind.Emit, value); remove => Remove(ReportKind.Emit, value); }

    public event ReportHandler MarkerReached { add => Add(ReportKind.Marker, value); remove => Remove(ReportKind.Marker, value); }

    public event ReportHandler WindowOpened { add => Add(ReportKind.Open, value); remove => Remove(ReportKind.Open, value); }

    public event ReportHandler WindowClosed { add => Add(ReportKind.Close, value); remove => Remove(ReportKind.Close, value); }

    /// <summary>A clip that plays once has reached its end.</summary>
    public event ReportHandler Finished { add => Add(ReportKind.Finish, value); remove => Remove(ReportKind.Finish, value); }

    /// <summary>The chart has reached its final state.</summary>
    public event ReportHandler Done { add => Add(ReportKind.Done, value); remove => Remove(ReportKind.Done, value); }

    /// <summary>The chart loops, or a <c>never</c> line has come true. Without a handler here, the tick throws.</summary>
    public event ReportHandler Failed { add => Add(ReportKind.Error, value); remove => Remove(ReportKind.Error, value); }

    /// <summary>A state was entered. It needs <see cref="Reports.Enter"/> in the options.</summary>
    public event ReportHandler Entered { add => Add(ReportKind.Enter, value); remove => Remove(ReportKind.Enter, value); }

    /// <summary>A state was left. It needs <see cref="Reports.Exit"/> in the options.</summary>
    public event ReportHandler Exited { add => Add(ReportKind.Exit, value); remove => Remove(ReportKind.Exit, value); }

    /// <summary>The last report of an instance.</summary>
    public event ReportHandler Despawned { add => Add(ReportKind.Despawn, value); remove => Remove(ReportKind.Despawn, value); }

    /// <summary>A reload or a load could not keep something.</summary>
    public event ReportHandler Lost { add => Add(ReportKind.Lost, value); remove => Remove(ReportKind.Lost, value); }

    /// <summary>
    /// Moves every instance on by up to an hour, and then raises the reports: instances in the order of their slots, and
    /// each one's in the order of time. If a handler or a predicate throws, all the other reports are still raised, and then
    /// the tick throws that exception, or an <see cref="AggregateException"/> of several.
    /// </summary>
    public void Tick(Duration time)
    {
        if (!isCrowd && IsBrief(time))
        {
            TickBriefly(time);
        }
        else
        {
            TickAtLength(time);
        }
    }

    /// <inheritdoc cref="Tick(Duration)"/>
    public void Tick(double seconds) => Tick(Duration.FromSeconds(seconds));

    internal void Tick(Native.Instance instance, Duration time)
    {
        if (IsBrief(time))
        {
            Finish(Native.TickInstanceBriefly(instance, time.Flicks), "Cannot tick");
        }
        else
        {
            TickAtLength(instance, time);
        }
    }

    // Follows a native call that makes reports. Inside a handler, they wait for those that are already queued.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Finish(Status status, string attempt)
    {
        if (status != Status.Ok || isReporting)
        {
            FinishUnusually(status, attempt);
        }
        else
        {
            RaiseAll();
        }
    }

    internal void Require(Reports kinds)
    {
        if ((wantedReports & kinds) != kinds)
        {
            throw new InvalidOperationException($"This group makes no such reports. Add Reports.{kinds} to its GroupOptions.");
        }
    }

    private void Add(ReportKind kind, ReportHandler handler)
    {
        Require((Reports)(1u << (int)kind));
        handlers[(int)kind] += handler;
    }

    private void Remove(ReportKind kind, ReportHandler handler) => handlers[(int)kind] -= handler;

    // Leaving .NET's mode and coming back takes longer than a quiet tick of one instance. A call can stay in it if it never
    // calls C#, and is so short that a garbage collection on another thread may wait for it.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool IsBrief(Duration time) => !(hasBindings | isReporting) && time.Flicks <= Duration.FlicksPerSecond;

    // Optimised from its first call, and by itself: .NET would go through a stub for it wherever crowds have made it rare.
    [MethodImpl(MethodImplOptions.NoInlining | AggressiveOptimization)]
    private void TickBriefly(Duration time) => Finish(Native.TickBriefly(Pointer, time.Flicks), "Cannot tick");

    // These two are not inlined, since a method with such a call prepares for it even if it is not made.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private void TickAtLength(Duration time)
    {
        CheckNotReporting();
        Finish(Native.stance_tick(Pointer, time.Flicks), "Cannot tick");
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void TickAtLength(Native.Instance instance, Duration time)
    {
        CheckNotReporting();
        Finish(Native.stance_tick_instance(instance, time.Flicks), "Cannot tick");
    }

    private void CheckNotReporting() => Check(isReporting ? Status.Busy : Status.Ok, "Cannot tick from a handler of the same group");

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void FinishUnusually(Status status, string attempt)
    {
        bool hasRun = status is Status.Ok or Status.Loop or Status.Never;
        if (isReporting)
        {
            mayHaveMoreReports = true;
        }
        else if (hasRun || status == Status.Memory)
        {
            RaiseAll();
        }
        Check(hasRun ? Status.Ok : status, attempt);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void RaiseAll()
    {
        int count = batch.Take(Pointer);
        if (count != 0 || failures != null)
        {
            RaiseBatches(count);
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void RaiseBatches(int count)
    {
        isReporting = true;
        try
        {
            fixed (Native.Report* first = &batch.First)
            {
                for (; count > 0; count = mayHaveMoreReports ? batch.Take(Pointer) : 0)
                {
                    mayHaveMoreReports = count == ReportBatch.Capacity;
                    batch.Open(first, count);
                    Raise(first, first + count);
                }
            }
        }
        finally
        {
            isReporting = false;
            Companions.ForgetDisplaced();
        }
        if (failures != null)
        {
            ThrowFailures(failures);
        }
    }

    private void Raise(Native.Report* next, Native.Report* end)
    {
        for (; next < end && !IsDisposed; next++)
        {
            try
            {
                if (next->kind is ReportKind.Despawn or ReportKind.Error)
                {
                    RaiseRare(new Report(batch, next));
                }
                else
                {
                    Raise(new Report(batch, next), next->kind);
                }
            }
            catch (Exception failure)
            {
                Keep(failure);
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private void Raise(Report report, ReportKind kind)
    {
        if (Companions.HasHandlers)
        {
            report.Instance.Companion.Handler?.Invoke(report);
        }
        Reported?.Invoke(report);
        handlers[(int)kind]?.Invoke(report);
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void RaiseRare(Report report)
    {
        if (report.Kind == ReportKind.Error && handlers[(int)ReportKind.Error] == null)
        {
            string place = report.Line == 0 ? "" : $", line {report.Line}";
            Keep(new StanceException(report.Status, $"In the chart '{Chart.Name}'{place}: {report.Name}."));
        }
        try
        {
            Raise(report, report.Kind);
        }
        finally
        {
            // A restore in a handler may have brought the instance back.
            if (report.Kind == ReportKind.Despawn && !report.Instance.IsAlive)
            {
                Companions.Remove((uint)report.Instance.Slot, report.Instance.Generation);
            }
        }
    }

    private void Keep(Exception failure) => (failures ??= []).Add(failure);

    private void ThrowFailures(List<Exception> all)
    {
        failures = null;
        ExceptionDispatchInfo.Throw(all.Count == 1 ? all[0] : new AggregateException(all));
    }
}
