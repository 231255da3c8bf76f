// Procedural animation for 2D skeletons, as in rig.h.
#pragma warning disable CS0169, CS0649 // Only the runtime writes some of these fields.
using System.Numerics;

namespace Stance;

/// <summary>Two-bone reach and wall contacts. Angles are in degrees, from +x toward +y.</summary>
public static unsafe class Rig
{
    /// <summary>Poses a limb so that its tip is as near to the target as it can be, and returns whether it gets there.</summary>
    public static bool Reach(Vector2 root, Vector2 target, float upperLength, float lowerLength, Bend bend, out Limb limb)
    {
        Limb posed;
        byte reaches = Native.stance_rig_reach(new(root), new(target), upperLength, lowerLength, bend, &posed);
        limb = posed;
        return reaches != 0;
    }

    /// <summary>The point of the walls that is nearest to a seeker, or null if none is within the radius.</summary>
    public static WallContact? NearestWall(Vector2 seeker, float radius, ReadOnlySpan<Wall> walls)
    {
        WallContact contact;
        fixed (Wall* start = &Spans.Start(walls))
        {
            return Native.stance_rig_nearest_wall(new(seeker), radius, start, (nuint)walls.Length, &contact) != 0 ? contact : null;
        }
    }
}

/// <summary>The rotations asked of one bone in this frame. The default value is empty. Keep it in an array or a field.</summary>
public unsafe struct BoneMixer
{
    private fixed ulong sums[3];

    /// <summary>Adds an influence. The order of the calls does not change the result.</summary>
    public void Mix(float degrees, float weight)
    {
        fixed (BoneMixer* self = &this)
        {
            Native.stance_rig_mix(self, degrees, weight);
        }
    }

    /// <summary>Returns the bone's rotation, and empties the mixer. Weight that is short of 1 stays at rest.</summary>
    public float Flush(float restDegrees)
    {
        fixed (BoneMixer* self = &this)
        {
            return Native.stance_rig_flush(self, restDegrees);
        }
    }
}

/// <summary>The sign of the turn from a limb's upper bone to its lower one.</summary>
public enum Bend
{
    Negative = -1,

    /// <summary>Clockwise on a y-down screen: the knee of a figure that faces +x.</summary>
    Positive = 1,
}

/// <summary>A posed limb.</summary>
public readonly struct Limb
{
    private readonly Native.RigVector joint;
    private readonly Native.RigVector tip;
    private readonly float upperDegrees;
    private readonly float lowerDegrees;

    /// <summary>The knee or elbow.</summary>
    public Vector2 Joint => joint.Value;

    /// <summary>The foot or hand.</summary>
    public Vector2 Tip => tip.Value;

    /// <summary>The direction from the root to the joint.</summary>
    public float UpperDegrees => upperDegrees;

    /// <summary>The direction from the joint to the tip.</summary>
    public float LowerDegrees => lowerDegrees;
}

/// <summary>A line segment.</summary>
public readonly struct Wall
{
    private readonly Native.RigVector start;
    private readonly Native.RigVector end;

    public Wall(Vector2 start, Vector2 end) => (this.start, this.end) = (new(start), new(end));

    public Vector2 Start => start.Value;

    public Vector2 End => end.Value;
}

/// <summary>Where a limb can touch a wall.</summary>
public readonly struct WallContact
{
    private readonly Native.RigVector point;
    private readonly Native.RigVector normal;
    private readonly float distance;
    private readonly uint wall;

    public Vector2 Point => point.Value;

    /// <summary>Of length 1, from the point toward the seeker.</summary>
    public Vector2 Normal => normal.Value;

    public float Distance => distance;

    /// <summary>Its index among the walls.</summary>
    public int Wall => (int)wall;
}

/// <summary>The ellipse that a foot or a hand travels in one cycle.</summary>
public readonly unsafe struct Gait
{
    private readonly Native.RigVector rest;
    private readonly Native.RigVector radii;
    private readonly float lift;
    private readonly float fullSpeed;

    /// <param name="rest">Where the limb is at a standstill.</param>
    /// <param name="radii">The ellipse at full speed. Negate Y if it points up.</param>
    /// <param name="lift">Added to the center's Y at full speed.</param>
    /// <param name="fullSpeed">The speed at which the ellipse has its whole size.</param>
    public Gait(Vector2 rest, Vector2 radii, float lift, float fullSpeed) =>
        (this.rest, this.radii, this.lift, this.fullSpeed) = (new(rest), new(radii), lift, fullSpeed);

    /// <summary>The limb's target at a clip's phase. Add 0.5 for the other leg. A negative speed mirrors the ellipse.</summary>
    public Vector2 Target(float phase, float speed)
    {
        Gait copy = this;
        return Native.stance_rig_gait_target(&copy, phase, speed).Value;
    }
}
