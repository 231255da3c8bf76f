// The handle of one character, and what changes it.
using System.Runtime.CompilerServices;

namespace Stance;

/// <summary>
/// One character in a group. It is a handle, to be copied freely. Once it is despawned, its queries give false or zero, and
/// what would change it throws a <see cref="StanceException"/>.
/// </summary>
public readonly unsafe partial struct Instance : IEquatable<Instance>
{
    private readonly Group? group;
    private readonly ulong place; // as in Native.Instance

    internal Instance(Group group, ulong place)
    {
        this.group = group;
        this.place = place;
    }

    internal Instance(Group group, uint slot, uint generation)
        : this(group, slot | (ulong)generation << 32)
    {
    }

    /// <summary>Every report about this instance, before the group's events.</summary>
    public event ReportHandler Reported
    {
        add
        {
            LiveCompanion.Handler += value;
            Group.Companions.HasHandlers = true;
        }
        remove
        {
            if (IsAlive)
            {
                LiveCompanion.Handler -= value;
            }
        }
    }

    public Group Group => group ?? ThrowWithoutGroup();

    /// <summary>Its row in a column.</summary>
    public int Slot => (int)place;

    public bool IsAlive => Held(Native.stance_alive(Raw)) != 0;

    /// <summary>The game's object for it. It is let go after the last report.</summary>
    public object? User
    {
        get => Companion.User;
        set => LiveCompanion.User = value;
    }

    /// <summary>The name under which the debugger lists it.</summary>
    public string? Name
    {
        get => Companion.Name;
        set => LiveCompanion.Name = value;
    }

    /// <summary>How fast its clock runs, from 0 (hit-stop) to 1000.</summary>
    public float TimeScale
    {
        get => Held(Native.stance_time_scale(Raw));
        set => Group.Check(Native.stance_set_time_scale(Raw, value), "Cannot set the time scale");
    }

    internal uint Generation => (uint)(place >> 32);

    internal Native.Instance Raw
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => new(group?.Pointer ?? IntPtr.Zero, place);
    }

    internal Companion Companion => group?.Companions.Find((uint)place, Generation) ?? default;

    private ref Companion LiveCompanion
    {
        get
        {
            Group.Check(IsAlive ? Status.Ok : Status.Stale, "Cannot change the instance");
            return ref Group.Companions[(uint)place];
        }
    }

    /// <summary>Sets an input or a predicate, for the next tick to see. An equal value wakes nothing.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Set(Id input, bool value)
    {
        if (!Group.KnownBools.Has(place, input, value))
        {
            Group.SetBool(place, input, value);
        }
    }

    /// <inheritdoc cref="Set(Id, bool)"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Set(Id input, int value) => CheckSet(group, Native.stance_set_int(Raw, input.Value, value), input);

    /// <inheritdoc cref="Set(Id, bool)"/>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public void Set(Id input, float value) => CheckSet(group, Native.stance_set_float(Raw, input.Value, value), input);

    /// <inheritdoc cref="Set(Id, bool)"/>
    public void Set(Id input, Value value)
    {
        if (value.Type == DataType.Bool)
        {
            Set(input, value.AsBool);
        }
        else
        {
            CheckSet(group, Native.stance_set(Raw, input.Value, &value), input);
        }
    }

    /// <summary>Queues an event for the next tick, with an argument for each of its parameters.</summary>
    public void Send(Id name, ReadOnlySpan<Value> arguments = default)
    {
        fixed (Value* start = &Spans.Start(arguments))
        {
            Group.Check(Native.stance_send(Raw, name.Value, start, (nuint)arguments.Length), "Cannot send", name);
        }
    }

    /// <inheritdoc cref="Send(Id, ReadOnlySpan{Value})"/>
    public void Send(Id name, Value first) => Send(name, stackalloc[] { first });

    /// <inheritdoc cref="Send(Id, ReadOnlySpan{Value})"/>
    public void Send(Id name, Value first, Value second) => Send(name, stackalloc[] { first, second });

    /// <inheritdoc cref="Send(Id, ReadOnlySpan{Value})"/>
    public void Send(Id name, Value first, Value second, Value third) => Send(name, stackalloc[] { first, second, third });

    /// <summary>Seeds <c>random</c> and <c>chance</c>.</summary>
    public void Seed(ulong seed) => Group.Check(Native.stance_set_seed(Raw, seed), "Cannot seed");

    /// <summary>Like <see cref="Stance.Group.Tick(Duration)"/>, for this instance alone.</summary>
    public void Tick(Duration time) => Group.Tick(Raw, time);

    /// <inheritdoc cref="Tick(Duration)"/>
    public void Tick(double seconds) => Tick(Duration.FromSeconds(seconds));

    /// <summary>
    /// Exits every state, closes windows and stops layers. The reports of that are raised before it returns or, inside a
    /// handler, after those that already wait.
    /// </summary>
    public void Despawn()
    {
        Group.KnownBools.ForgetSlot(Slot);
        Group.Finish(Native.stance_despawn(Raw), "Cannot despawn");
    }

    public static bool operator ==(Instance left, Instance right) => left.Equals(right);

    public static bool operator !=(Instance left, Instance right) => !left.Equals(right);

    public bool Equals(Instance other) => group == other.group && place == other.place;

    public override bool Equals(object? obj) => obj is Instance other && Equals(other);

    public override int GetHashCode() => place.GetHashCode();

    public override string ToString() => IsAlive ? $"{Group.Chart.Name} in slot {Slot}" : "no instance";

    private static Group ThrowWithoutGroup() => throw new StanceException(Status.Stale, "This instance was never spawned.");

    // Since a failure needs the group, that is kept from its finalizer until the native call has returned.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static void CheckSet(Group? owner, Status status, Id input)
    {
        if (status != Status.Ok)
        {
            (owner ?? ThrowWithoutGroup()).Check(status, "Cannot set", input);
        }
    }

    // Passes on a native call's result, and keeps the group from its finalizer until then.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private T Held<T>(T result)
    {
        GC.KeepAlive(group);
        return result;
    }
}
