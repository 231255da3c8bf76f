// The node that runs a chart.
#nullable enable
using System;
using System.Linq;
using Godot;
using Stance;

namespace StanceGodot;

/// <summary>Runs one instance of a chart, and drives a sprite or an animation tree from its pose. It belongs to the main thread.</summary>
[GlobalClass]
public partial class StanceAnimator : Node
{
    private static readonly ChartLibrary Library = new(
        path => OS.HasFeature("editor") ? ProjectSettings.GlobalizePath(path) : null,
        path => Godot.FileAccess.FileExists(path) ? Godot.FileAccess.GetFileAsBytes(path) : null,
        GD.PushError,
        OS.HasFeature("editor") ? new DebugLink(ProjectSettings.GetSetting("application/config/name").AsString()) : null);

    private readonly SpriteDriver spriteDriver = new();
    private TreeDriver? treeDriver;
    private Instance instance;

    [Signal]
    public delegate void ClipStartedEventHandler(string layer, string clip);

    [Signal]
    public delegate void ClipFinishedEventHandler(string layer, string clip);

    [Signal]
    public delegate void MarkerReachedEventHandler(string layer, string marker);

    [Signal]
    public delegate void WindowOpenedEventHandler(string layer, string window);

    [Signal]
    public delegate void WindowClosedEventHandler(string layer, string window);

    /// <summary>The chart has sent one of its signals.</summary>
    [Signal]
    public delegate void EmittedEventHandler(string name, Godot.Collections.Array arguments);

    [Signal]
    public delegate void StateEnteredEventHandler(string path);

    [Signal]
    public delegate void StateExitedEventHandler(string path);

    /// <summary>The chart has reached its final state.</summary>
    [Signal]
    public delegate void DoneEventHandler();

    /// <summary>The root motion of a tick that has any: a step in the model's axes, then a turn in radians about +Y.</summary>
    [Signal]
    public delegate void RootMovedEventHandler(Vector3 step, float turn);

    /// <summary>It is read once, when the instance is first needed.</summary>
    [Export(PropertyHint.File, "*.chart,*.chartb")]
    public string ChartPath { get; set; } = "";

    /// <summary>Tick in the physics step. That is always so when root motion moves a CharacterBody3D.</summary>
    [Export]
    public bool UsePhysics { get; set; }

    [ExportGroup("Sprite")]
    [Export]
    public AnimatedSprite2D? Sprite { get; set; }

    /// <summary>The layer that the sprite shows. If it is empty, that is the topmost one that plays something.</summary>
    [Export]
    public string SpriteLayer { get; set; } = "";

    [ExportGroup("Animation Tree")]
    [Export]
    public AnimationTree? Tree { get; set; }

    /// <summary>For a layer's name, the bones or nodes that it moves, each with all that hangs from it.</summary>
    [Export]
    public Godot.Collections.Dictionary<string, string[]> Masks { get; set; } = [];

    [Export]
    public string[] AdditiveLayers { get; set; } = [];

    /// <summary>The node that root motion moves. Its axes must be the model's. For a CharacterBody3D, the animator calls MoveAndSlide.</summary>
    [Export]
    public Node3D? RootMotionTarget { get; set; }

    /// <summary>For C#, as in <c>new Charts.Hero(animator.Instance)</c>.</summary>
    public ref readonly Instance Instance
    {
        get
        {
            if (instance == default)
            {
                Spawn();
            }
            return ref instance;
        }
    }

    private bool TicksInPhysics => UsePhysics || RootMotionTarget is CharacterBody3D;

    public void SetInput(string name, Variant value) => ScriptValues.Set(Instance, name, Plain(value));

    public Variant GetValue(string name) => ToVariant(Instance.Get(name));

    public void Send(string name) => Instance.Send(name);

    public void SendWith(string name, Godot.Collections.Array arguments) => ScriptValues.Send(Instance, name, arguments.Select(Plain).ToArray());

    public bool IsIn(string state) => Instance.In(state);

    public bool IsDuring(string window) => Instance.During(window);

    public double GetCurve(string name) => Instance.Curve(name);

    public double GetTravel(string name) => Instance.Travel(name);

    public void SetTimeScale(float scale) => Instance.TimeScale = scale;

    public override void _Ready()
    {
        // A chart that cannot be loaded throws once, here, and not again in every frame.
        SetProcess(false);
        SetPhysicsProcess(false);
        _ = Instance;
        SetProcess(true);
        SetPhysicsProcess(true);
    }

    public override void _Process(double delta)
    {
        if (!TicksInPhysics)
        {
            Advance(delta);
        }
    }

    public override void _PhysicsProcess(double delta)
    {
        if (TicksInPhysics)
        {
            Advance(delta);
        }
    }

    public override void _Notification(int what)
    {
        if (what == NotificationPredelete && instance.IsAlive)
        {
            instance.Reported -= Hear;
            instance.Despawn();
        }
    }

    /// <summary>Ticks, moves and shows the character. To call it yourself, turn the node's processing off.</summary>
    public void Advance(double seconds)
    {
        Library.Update(Engine.GetProcessFrames());
        if (!Instance.IsAlive)
        {
            return;
        }
        instance.Tick(seconds);
        // A handler may have freed this node.
        if (!instance.IsAlive)
        {
            return;
        }
        if (IsInstanceValid(Sprite))
        {
            spriteDriver.Show(Sprite, instance.Pose, SpriteLayer == "" ? default : Id.Of(SpriteLayer));
        }
        if (IsInstanceValid(Tree))
        {
            if (treeDriver?.Tree != Tree)
            {
                treeDriver = new TreeDriver(Tree, MaskOf, IsAdditive);
            }
            treeDriver.Show(instance.Group.Chart, instance.Pose);
        }
        Move(RootMotion.Of(instance), seconds);
    }

    private static object? Plain(Variant value) => value.VariantType == Variant.Type.StringName ? value.AsString() : value.Obj;

    private static Variant ToVariant(Value value) => value.Type switch
    {
        DataType.Bool => value.AsBool,
        DataType.Int => value.AsInt,
        DataType.Float => value.AsFloat,
        DataType.Duration => value.AsDuration.Seconds,
        _ => value.AsMember.Name,
    };

    private string[] MaskOf(string layer) => Masks.TryGetValue(layer, out string[]? mask) ? mask : [];

    private bool IsAdditive(string layer) => Array.IndexOf(AdditiveLayers, layer) >= 0;

    private void Spawn()
    {
        // The inspector of Godot 4.4 stores a file by its uid, if it has one.
        string path = ChartPath.StartsWith("uid://", StringComparison.Ordinal) ? ResourceUid.GetIdPath(ResourceUid.TextToId(ChartPath)) : ChartPath;
        instance = Library.GroupOf(path != "" ? path : throw new InvalidOperationException($"{Name} has no Chart Path.")).Spawn(this);
        instance.Name = GetParent()?.Name ?? Name;
        instance.Reported += Hear;
    }

    private void Move(RootMotion motion, double seconds)
    {
        var step = new Vector3(motion.Step.X, motion.Step.Y, motion.Step.Z);
        if (IsInstanceValid(RootMotionTarget))
        {
            if (RootMotionTarget is CharacterBody3D body)
            {
                Vector3 world = body.GlobalBasis * step;
                var velocity = RootMotion.VelocityFor(new((float)world.X, (float)world.Y, (float)world.Z), seconds, (float)body.Velocity.Y);
                body.Velocity = new Vector3(velocity.X, velocity.Y, velocity.Z);
                body.MoveAndSlide();
            }
            else
            {
                RootMotionTarget.TranslateObjectLocal(step);
            }
            RootMotionTarget.RotateObjectLocal(Vector3.Up, motion.Turn);
        }
        if (motion != default)
        {
            EmitSignal(SignalName.RootMoved, step, motion.Turn);
        }
    }

    private void Hear(Report report)
    {
        StringName? ofLayer = report.Kind switch
        {
            ReportKind.Play => SignalName.ClipStarted,
            ReportKind.Finish => SignalName.ClipFinished,
            ReportKind.Marker => SignalName.MarkerReached,
            ReportKind.Open => SignalName.WindowOpened,
            ReportKind.Close => SignalName.WindowClosed,
            _ => null,
        };
        if (ofLayer is not null)
        {
            EmitSignal(ofLayer, report.Layer.Name, report.Name);
        }
        else if (report.Kind == ReportKind.Emit)
        {
            EmitSignal(SignalName.Emitted, report.Name, new Godot.Collections.Array(report.Arguments.ToArray().Select(ToVariant)));
        }
        else if (report.Kind is ReportKind.Enter or ReportKind.Exit)
        {
            EmitSignal(report.Kind == ReportKind.Enter ? SignalName.StateEntered : SignalName.StateExited, report.Name);
        }
        else if (report.Kind == ReportKind.Done)
        {
            EmitSignal(SignalName.Done);
        }
    }
}
