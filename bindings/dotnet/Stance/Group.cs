// The life of a group and of its instances.
//
// Once a group is disposed its pointer is null, which every native call refuses. So no call needs a check beforehand, and
// `Check` sorts out what went wrong. Since `Check` uses the group, it also keeps the finalizer away during the call.
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Stance;

/// <summary>
/// The instances of one chart that tick together. It belongs to one thread at a time, except that many may use getters,
/// queries and poses while none changes it.
/// </summary>
public sealed unsafe partial class Group : IDisposable
{
    internal KnownBools KnownBools = new();

    private readonly Reports wantedReports;

    /// <summary>Makes an empty group.</summary>
    public Group(Chart chart, GroupOptions? options = null)
    {
        options ??= new GroupOptions();
        Chart = chart ?? throw new ArgumentNullException(nameof(chart));
        if ((options.Capacity | options.ReportRoom | options.EventRoom) < 0)
        {
            throw new ArgumentOutOfRangeException(nameof(options), "The room to make cannot be negative.");
        }
        wantedReports = options.Reports | Reports.Error | Reports.Despawn;
        var settings = new Native.GroupOptions
        {
            size = (uint)sizeof(Native.GroupOptions),
            flags = (options.CheckNever ? Native.GroupCheckNever : 0) | (options.NoSleep ? Native.GroupNoSleep : 0),
            capacity = (uint)options.Capacity,
            reports = wantedReports,
            report_room = (uint)options.ReportRoom,
            event_room = (uint)options.EventRoom,
        };
        Native.Error error;
        Pointer = Native.stance_group_create(chart.Hold(), &settings, &error);
        if (Pointer == IntPtr.Zero)
        {
            chart.Release();
            throw StanceException.Of(error, "Cannot create the group");
        }
        Companions = new Companions(options.Capacity);
        batch = new ReportBatch(this);
    }

    ~Group() => Destroy();

    /// <summary>The chart that it runs now.</summary>
    public Chart Chart { get; private set; }

    public bool IsDisposed => Pointer == IntPtr.Zero;

    public GroupStats Stats
    {
        get
        {
            GroupStats stats;
            Check(Native.stance_group_stats(Pointer, &stats, (nuint)sizeof(GroupStats)), "Cannot read the statistics");
            return stats;
        }
    }

    internal IntPtr Pointer { get; private set; }

    internal Companions Companions { get; }

    // The recorders and debug links that hook into it. Being held here, none is finalized while the game uses the group.
    internal HashSet<object> Observers { get; } = [];

    /// <summary>The instance in a slot. If the slot is free, it is not alive.</summary>
    public Instance this[int slot]
    {
        get
        {
            Native.Instance found = Native.stance_instance_at(Pointer, (uint)slot);
            return found.group == IntPtr.Zero ? default : new Instance(this, found.place);
        }
    }

    /// <summary>Adds an instance in the lowest free slot. It enters its initial states on its first tick.</summary>
    /// <param name="user">Whatever the game wants to find in <see cref="Instance.User"/>.</param>
    public Instance Spawn(object? user = null)
    {
        Native.Instance made = Native.stance_spawn(Pointer, IntPtr.Zero);
        if (made.group == IntPtr.Zero)
        {
            Fail(isAskingPredicate ? Status.Busy : Status.Memory, "Cannot spawn");
        }
        return Adopt(made, user);
    }

    /// <summary>
    /// Moves every instance to another version of the chart, as if saved and loaded. Instances, handlers and bound
    /// predicates stay. What the edit changes or loses is reported at the next tick.
    /// </summary>
    public void Reload(Chart chart)
    {
        Status status = Native.stance_group_reload(Pointer, (chart ?? throw new ArgumentNullException(nameof(chart))).Hold());
        (status == Status.Ok ? Chart : chart).Release();
        Check(status, "Cannot reload");
        Chart = chart;
        BindAgain();
        KnownBools.ForgetAll();
    }

    /// <summary>Frees the group, without running exit actions or reporting. A predicate must not call it.</summary>
    public void Dispose()
    {
        CheckNotAsking("Cannot dispose the group");
        Destroy();
        GC.SuppressFinalize(this);
    }

    // With a bound predicate or a debugger, inputs also change in the middle of a tick.
    [MethodImpl(MethodImplOptions.NoInlining)]
    internal void SetBool(ulong place, Id input, bool value)
    {
        Check(Native.stance_set_bool(new Native.Instance(Pointer, place), input.Value, value ? (byte)1 : (byte)0), "Cannot set", input);
        if (!hasBindings && Observers.Count == 0)
        {
            KnownBools.Remember(place, input, value);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Check(Status status, string attempt)
    {
        if (status != Status.Ok)
        {
            Fail(status, attempt);
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal void Check(Status status, string attempt, Id subject)
    {
        if (status != Status.Ok)
        {
            Fail(status, attempt, subject);
        }
    }

    [DoesNotReturn]
    private void Fail(Status status, string attempt) => throw Failure(status, attempt, null);

    [DoesNotReturn]
    private void Fail(Status status, string attempt, Id subject) => throw Failure(status, attempt, subject);

    private Exception Failure(Status status, string attempt, Id? subject) => IsDisposed
        ? new ObjectDisposedException(nameof(Group))
        : StanceException.Of(status, subject == null ? attempt : $"{attempt} '{subject}'");

    // The runtime's user pointer is the slot plus one, by which a predicate finds its instance.
    private Instance Adopt(Native.Instance instance, object? user)
    {
        _ = Native.stance_set_user(instance, (IntPtr)(instance.Slot + 1));
        isCrowd |= instance.Slot >= MostBriefSlots;
        Companions.Add(instance.Slot, new Companion { Generation = instance.Generation, User = user });
        return new Instance(this, instance.place);
    }

    private void Destroy()
    {
        if (IsDisposed)
        {
            return;
        }
        _ = Native.stance_group_destroy(Pointer);
        Pointer = IntPtr.Zero;
        Chart.Release();
        ReleasePredicates();
        Observers.Clear();
        KnownBools.ForgetAll();
    }
}
