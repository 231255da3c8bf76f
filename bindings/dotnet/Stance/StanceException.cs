// How a failed call is reported.
namespace Stance;

/// <summary>Why a call failed.</summary>
public enum Status
{
    Ok,

    /// <summary>The runtime could not allocate.</summary>
    Memory,

    /// <summary>A NaN, a negative time, or a wrong count.</summary>
    Argument,

    /// <summary>The instance was despawned, or never existed.</summary>
    Stale,

    /// <summary>The chart has nothing of that name and kind.</summary>
    Name,

    /// <summary>The value has another type, or is not the game's to set.</summary>
    Type,

    /// <summary>The call is not allowed now, as inside a predicate.</summary>
    Busy,

    /// <summary>Past a documented limit, such as one hour a tick.</summary>
    Limit,

    /// <summary>The buffer is too small.</summary>
    Buffer,

    /// <summary>Not a table, snapshot or save, or a damaged one.</summary>
    Damaged,

    /// <summary>Written by a version of Stance that this one cannot read.</summary>
    Version,

    /// <summary>A snapshot of another table, or a save of another chart.</summary>
    Foreign,

    /// <summary>A chart took more than 1,000 steps in an instant, or 1,000 instants in a millisecond.</summary>
    Loop,

    /// <summary>A <c>never</c> line came true.</summary>
    Never,

    /// <summary>From the compiler: the chart has errors.</summary>
    Chart,
}

/// <summary>The runtime refused a call. Unless the call was a tick, nothing has changed.</summary>
public class StanceException(Status status, string message) : Exception(message)
{
    public Status Status { get; } = status;

    internal static unsafe StanceException Of(Status status, string subject) =>
        new(status, $"{subject}: {Utf8.Read(Native.stance_status_message(status))}.");

    internal static unsafe StanceException Of(Native.Error error, string subject) =>
        new(error.status, $"{subject}: {Utf8.Read(error.message)}.");
}
