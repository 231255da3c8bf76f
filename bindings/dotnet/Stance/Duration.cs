// Time as the runtime counts it.
namespace Stance;

/// <summary>A time in flicks. A millisecond, and a frame at any common rate, are whole numbers of them.</summary>
public readonly struct Duration(long flicks) : IEquatable<Duration>, IComparable<Duration>
{
    public const long FlicksPerSecond = 705_600_000;
    public const long FlicksPerMillisecond = FlicksPerSecond / 1000;

    public static Duration Zero => default;

    public long Flicks { get; } = flicks;

    public double Seconds => (double)Flicks / FlicksPerSecond;

    /// <summary>The nearest flick. A value within float precision of whole frames, such as 1f / 60, gives just those.</summary>
    public static Duration FromSeconds(double seconds) => double.IsNaN(seconds)
        ? throw new ArgumentOutOfRangeException(nameof(seconds), "A time cannot be NaN.")
        : new(Native.stance_seconds(seconds));

    public static Duration FromMilliseconds(long milliseconds) => new(checked(milliseconds * FlicksPerMillisecond));

    /// <summary><paramref name="count"/> frames at <paramref name="fps"/> frames a second, to the nearest flick.</summary>
    public static Duration FromFrames(int count, int fps) => fps > 0
        ? new(Native.stance_frames(count, fps))
        : throw new ArgumentOutOfRangeException(nameof(fps), fps, "The frames a second must be above 0.");

    public static implicit operator Duration(TimeSpan time) => FromSeconds(time.TotalSeconds);

    public static Duration operator +(Duration left, Duration right) => new(left.Flicks + right.Flicks);

    public static Duration operator -(Duration left, Duration right) => new(left.Flicks - right.Flicks);

    public static bool operator ==(Duration left, Duration right) => left.Flicks == right.Flicks;

    public static bool operator !=(Duration left, Duration right) => left.Flicks != right.Flicks;

    public static bool operator <(Duration left, Duration right) => left.Flicks < right.Flicks;

    public static bool operator <=(Duration left, Duration right) => left.Flicks <= right.Flicks;

    public static bool operator >(Duration left, Duration right) => left.Flicks > right.Flicks;

    public static bool operator >=(Duration left, Duration right) => left.Flicks >= right.Flicks;

    public int CompareTo(Duration other) => Flicks.CompareTo(other.Flicks);

    public bool Equals(Duration other) => Flicks == other.Flicks;

    public override bool Equals(object? obj) => obj is Duration other && Equals(other);

    public override int GetHashCode() => Flicks.GetHashCode();

    /// <summary>In milliseconds, as in "16.667ms".</summary>
    public override string ToString() => FormattableString.Invariant($"{(decimal)Flicks / FlicksPerMillisecond:0.###}ms");
}
