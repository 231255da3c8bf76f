// Ticks a group, and raises its reports as events.
using System.Runtime.CompilerServices;
using System.Runtime.ExceptionServices;

namespace Stance;

public sealed unsafe partial class Group
{
    private readonly ReportBatch batch;
    private readonly ReportHandler?[] handlers = new ReportHandler?[32]; // by kind
    private bool isReporting;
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
        CheckNotReporting();
        Finish(Native.stance_tick(Pointer, time.Flicks), "Cannot tick");
    }

    /// <inheritdoc cref="Tick(Duration)"/>
    public void Tick(double seconds) => Tick(Duration.FromSeconds(seconds));

    internal void CheckNotReporting()
    {
        if (isReporting)
        {
            Fail(Status.Busy, "Cannot tick from a handler of the same group");
        }
    }

    // Follows a native call that makes reports. Inside a handler, they wait for those that are already queued.
    internal void Finish(Status status, string attempt)
    {
        bool hasRun = status is Status.Ok or Status.Loop or Status.Never;
        if ((hasRun || status == Status.Memory) && !isReporting)
        {
            fixed (Native.Report* first = &batch.First)
            {
                if (batch.Refill(first) is > 0 and int count)
                {
                    RaiseReports(first, count);
                }
            }
            if (failures != null)
            {
                ThrowFailures(failures);
            }
        }
        Check(hasRun ? Status.Ok : status, attempt);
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

    private void RaiseReports(Native.Report* first, int count)
    {
        isReporting = true;
        try
        {
            // A handler may cause more reports, so only an empty batch shows that none is left.
            for (; count > 0; count = batch.Refill(first))
            {
                Raise(first, first + count);
            }
        }
        finally
        {
            isReporting = false;
            Companions.ForgetDisplaced();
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
