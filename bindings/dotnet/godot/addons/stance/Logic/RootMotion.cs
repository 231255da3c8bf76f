// Reads the travels that `clips from "model.glb" root "bone"` gives.
#nullable enable
using System;
using System.Numerics;
using Stance;

namespace StanceGodot;

/// <param name="Step">In the model's own axes, which are glTF's and Godot's: +Z ahead, +X to its left, +Y up.</param>
/// <param name="Turn">In radians about +Y. It comes after the step.</param>
public readonly record struct RootMotion(Vector3 Step, float Turn)
{
    private static readonly Id X = "root_x", Y = "root_y", Z = "root_z", Yaw = "root_yaw";

    /// <summary>How the instance moved in its last tick.</summary>
    public static RootMotion Of(Instance instance)
    {
        var step = new Vector3((float)instance.Travel(X), (float)instance.Travel(Y), (float)instance.Travel(Z));
        float turn = (float)(instance.Travel(Yaw) * Math.PI / 180);
        // The step was made while turning, so it takes the heading of half way.
        return new(Vector3.Transform(step, Quaternion.CreateFromAxisAngle(Vector3.UnitY, turn / 2)), turn);
    }

    /// <summary>The velocity that makes a step, given in the world's axes. Falling and jumping stay the game's.</summary>
    public static Vector3 VelocityFor(Vector3 worldStep, double seconds, float verticalSpeed) => seconds > 0
        ? new Vector3(worldStep.X / (float)seconds, verticalSpeed, worldStep.Z / (float)seconds)
        : new Vector3(0, verticalSpeed, 0);
}
