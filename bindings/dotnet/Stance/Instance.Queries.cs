// Reads an instance.
using System.Numerics;

namespace Stance;

public readonly unsafe partial struct Instance
{
    /// <summary>The time that has passed for it.</summary>
    public Duration Clock => new(Held(Native.stance_clock(Raw)));

    /// <summary>Whether the chart has reached its final state.</summary>
    public bool IsDone => Held(Native.stance_done(Raw)) != 0;

    /// <summary>
    /// The clips that have weight: layer by layer, the current motion's first, then those that fade out, newest first. The
    /// span is overwritten when this property is next read for the same slot.
    /// </summary>
    public ReadOnlySpan<Sample> Pose
    {
        get
        {
            Sample[]? samples = group?.Companions.PoseBuffer((uint)place);
            int count = ReadPose(samples);
            if (count > (samples?.Length ?? 0))
            {
                ReadPose(Group.Companions.PoseBuffer((uint)place) = samples = new Sample[2 * count + 2]);
            }
            return samples.AsSpan(0, count);
        }
    }

    /// <summary>Reads an input, a predicate's last answer, a var or a facing.</summary>
    public Value Get(Id name)
    {
        Value value;
        Group.Check(Native.stance_get(Raw, name.Value, &value), "Cannot get", name);
        return value;
    }

    /// <summary>The one or two values by which a blend chooses, as they are now. With one, Y is 0.</summary>
    public Vector2 BlendPoint(Id blend)
    {
        Vector2 point;
        Group.Check(Native.stance_get_blend_point(Raw, blend.Value, &point.X, &point.Y), "Cannot get the point of", blend);
        return point;
    }

    /// <summary>Whether a state is active.</summary>
    public bool In(Id state) => Held(Native.stance_in(Raw, state.Value)) != 0;

    /// <summary>How long a state has been active, or zero.</summary>
    public Duration Elapsed(Id state) => new(Held(Native.stance_elapsed(Raw, state.Value)));

    /// <summary>Whether a layer's clip has played to its end.</summary>
    public bool Finished(Id layer) => Held(Native.stance_finished(Raw, layer.Value)) != 0;

    /// <summary>The position in a layer's clip, from 0 to 1.</summary>
    public float Progress(Id layer) => Held(Native.stance_progress(Raw, layer.Value));

    /// <summary>Whether a layer plays this clip or blend.</summary>
    public bool Playing(Id motion) => Held(Native.stance_playing(Raw, motion.Value)) != 0;

    /// <summary>Whether a window is open.</summary>
    public bool During(Id window) => Held(Native.stance_during(Raw, window.Value)) != 0;

    /// <summary>Whether a window is open on one layer.</summary>
    public bool During(Id layer, Id window) => Held(Native.stance_layer_during(Raw, layer.Value, window.Value)) != 0;

    /// <summary>The clip time until a layer's clip ends or wraps.</summary>
    public Duration Remaining(Id layer) => new(Held(Native.stance_remaining(Raw, layer.Value)));

    /// <summary>The time until a named timer is due, or zero if it does not run.</summary>
    public Duration TimerLeft(Id timer) => new(Held(Native.stance_timer_left(Raw, timer.Value)));

    /// <summary>A curve's value in the pose: the sum over its samples of weight times value.</summary>
    public double Curve(Id curve) => Held(Native.stance_curve(Raw, curve.Value));

    /// <summary>How far a travel, such as root motion, moved in the last tick.</summary>
    public double Travel(Id travel) => Held(Native.stance_travel(Raw, travel.Value));

    /// <summary>Writes the pose, and returns how many samples it has, which may be more than fit.</summary>
    public int ReadPose(Span<Sample> samples)
    {
        fixed (Sample* start = samples)
        {
            return (int)Held(Native.stance_pose(Raw, start, (nuint)samples.Length, (nuint)sizeof(Sample)));
        }
    }

    /// <summary>Likewise for the active states, in the file's order and with the chart itself first.</summary>
    public int ReadActiveStates(Span<Item> states)
    {
        const int MostOnStack = 64;
        int count = (int)Native.stance_active_states(Raw, null, 0, (nuint)sizeof(Native.Item));
        int written = Math.Min(count, states.Length);
        Span<Native.Item> items = written <= MostOnStack ? stackalloc Native.Item[written] : new Native.Item[written];
        fixed (Native.Item* start = items)
        {
            _ = Native.stance_active_states(Raw, start, (nuint)written, (nuint)sizeof(Native.Item));
        }
        for (int i = 0; i < written; i++)
        {
            states[i] = Group.Chart.ItemAt(ItemKind.State, items[i].index);
        }
        return Held(count);
    }

    /// <summary>The active states in a new array.</summary>
    public Item[] GetActiveStates()
    {
        var states = new Item[ReadActiveStates(default)];
        ReadActiveStates(states);
        return states;
    }

    /// <summary>Writes the <c>after</c> and <c>every</c> lines that count down, and returns how many there are.</summary>
    public int ReadTimers(Span<RunningTimer> timers)
    {
        fixed (RunningTimer* start = timers)
        {
            return (int)Held(Native.stance_timers(Raw, start, (nuint)timers.Length, (nuint)sizeof(RunningTimer)));
        }
    }

    /// <summary>Likewise for the events that wait in their buffers, oldest first.</summary>
    public int ReadHeldEvents(Span<HeldEvent> events)
    {
        fixed (HeldEvent* start = events)
        {
            return (int)Held(Native.stance_held_events(Raw, start, (nuint)events.Length, (nuint)sizeof(HeldEvent)));
        }
    }
}
