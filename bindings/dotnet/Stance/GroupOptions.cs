// How a group is set up.
namespace Stance;

/// <summary>The settings of a <see cref="Group"/>, which are read when it is made.</summary>
public sealed class GroupOptions
{
    /// <summary>The kinds of report to make. Errors and despawns are always among them.</summary>
    public Reports Reports { get; set; } = Reports.Default;

    /// <summary>Report an error each time that a <c>never</c> line turns true.</summary>
    public bool CheckNever { get; set; }

    /// <summary>Step every instance, and try all its lines, on every tick.</summary>
    public bool NoSleep { get; set; }

    /// <summary>The instances to make room for. The group grows when it is full.</summary>
    public int Capacity { get; set; }

    /// <summary>The reports of one tick to make room for. The queue grows when it is full.</summary>
    public int ReportRoom { get; set; }

    /// <summary>The events between two ticks to make room for. The queue grows when it is full.</summary>
    public int EventRoom { get; set; }
}
