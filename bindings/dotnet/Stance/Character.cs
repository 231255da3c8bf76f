// The base of the classes that `stance build --csharp` writes.
namespace Stance;

/// <summary>An instance with its chart's names as members. Disposing it despawns the instance.</summary>
// src/emit/csharp.c keeps a chart's names clear of the members here, so it lists them.
public abstract class Character : IDisposable
{
    private readonly Instance instance;

    protected Character(Instance instance) => this.instance = instance;

    /// <summary>The instance, for all that this class has no member for.</summary>
    public ref readonly Instance Instance => ref instance; // by reference, or C# would refuse `hero.Instance.TimeScale = 0`

    /// <inheritdoc cref="Instance.Pose"/>
    public ReadOnlySpan<Sample> Pose => Instance.Pose;

    /// <inheritdoc cref="Instance.In"/>
    public bool In(Id state) => Instance.In(state);

    /// <inheritdoc cref="Instance.Playing"/>
    public bool Playing(Id motion) => Instance.Playing(motion);

    /// <inheritdoc cref="Instance.During(Id)"/>
    public bool During(Id window) => Instance.During(window);

    /// <inheritdoc cref="Instance.Curve"/>
    public double Curve(Id curve) => Instance.Curve(curve);

    /// <inheritdoc cref="Instance.Travel"/>
    public double Travel(Id travel) => Instance.Travel(travel);

    public void Dispose()
    {
        if (Instance.IsAlive)
        {
            Instance.Despawn();
        }
        GC.SuppressFinalize(this);
    }

    /// <summary>Has <see cref="HearReport"/> called from now on. Until an event has a handler, reports cost nothing here.</summary>
    protected void ListenToReports(Reports needed)
    {
        Instance.Group.Require(needed);
        Instance.Reported -= HearReport;
        Instance.Reported += HearReport;
    }

    /// <summary>Raises the event that stands for a report.</summary>
    protected virtual void HearReport(Report report)
    {
    }
}
