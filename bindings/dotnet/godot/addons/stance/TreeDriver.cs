// Shows a pose on an AnimationTree, whose nodes it builds as BlendPlan describes.
//
// A slot is an Animation node behind a TimeSeek. Each frame every slot is sought to its place, and the tree is advanced by 0,
// so Godot only mixes and the chart keeps the time.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Godot;
using Stance;

namespace StanceGodot;

/// <param name="tree">Its root node is replaced.</param>
/// <param name="maskOf">Gives the bones or nodes of a layer; none for all.</param>
/// <param name="isAdditive">Tells whether a layer adds to those below it.</param>
internal sealed class TreeDriver(AnimationTree tree, Func<string, string[]> maskOf, Func<string, bool> isAdditive)
{
    private readonly Dictionary<Id, (StringName Name, double Length)> animations = [];
    private readonly List<LayerNodes> layers = [];
    private StringName rest = "";
    private BlendPlan? plan;

    public AnimationTree Tree => tree;

    public void Show(Chart chart, ReadOnlySpan<Sample> pose)
    {
        bool isNew = plan?.Chart != chart;
        plan = isNew || plan == null ? new BlendPlan(chart) : plan;
        if (plan.Update(pose) || isNew)
        {
            Build(plan);
        }
        foreach (LayerNodes layer in layers)
        {
            tree.Set(layer.Amount, layer.Plan.Amount);
            for (int i = 0; i < layer.Slots.Count; i++)
            {
                Show(layer, layer.Slots[i], layer.Plan.Slots[i]);
            }
        }
        tree.Advance(0);
    }

    private void Show(LayerNodes layer, SlotNodes nodes, BlendSlot slot)
    {
        if (slot.Clip != default)
        {
            (StringName name, double length) = AnimationFor(slot.Clip);
            if (nodes.Clip != slot.Clip)
            {
                nodes.Clip = slot.Clip;
                nodes.Player.Animation = name;
                Unmask(layer, name);
            }
            tree.Set(nodes.Seek, slot.Phase * length);
        }
        if (nodes.Amount != null)
        {
            tree.Set(nodes.Amount, slot.Amount);
        }
    }

    private (StringName, double) AnimationFor(Id clip)
    {
        if (!animations.TryGetValue(clip, out var found))
        {
            string? name = Tracks.FindAnimation(clip.Name, candidate => tree.HasAnimation(candidate));
            if (name == null)
            {
                GD.PushWarning($"Stance: the AnimationTree has no animation '{clip}'.");
            }
            found = animations[clip] = name == null ? (rest, 0) : (name, tree.GetAnimation(name).Length);
        }
        return found;
    }

    // A layer covers only the tracks that its clips have, so a clip for the arms leaves the legs alone.
    private void Unmask(LayerNodes layer, StringName name)
    {
        if (!layer.Unmasked.Add(name))
        {
            return;
        }
        Animation animation = tree.GetAnimation(name);
        Node root = tree.GetNode(tree.RootNode);
        for (int track = 0; track < animation.GetTrackCount(); track++)
        {
            NodePath path = animation.TrackGetPath(track);
            var skeleton = root.GetNodeOrNull<Node>(path.GetConcatenatedNames()) as Skeleton3D;
            if (Tracks.IsInMask(layer.Mask, path.ToString(), bone => ParentOf(skeleton, bone)))
            {
                layer.Mixer.SetFilterPath(path, true);
            }
        }
    }

    private static string? ParentOf(Skeleton3D? skeleton, string bone) =>
        skeleton?.FindBone(bone) is int index and >= 0 && skeleton.GetBoneParent(index) is int parent and >= 0 ? skeleton.GetBoneName(parent) : null;

    private void Build(BlendPlan shape)
    {
        rest = tree.HasAnimation("RESET") ? "RESET" : tree.GetAnimationList().FirstOrDefault()
            ?? throw new InvalidOperationException("The AnimationTree has no animations. Set its Anim Player.");
        var root = new AnimationNodeBlendTree();
        root.AddNode("rest", new AnimationNodeAnimation { Animation = rest });
        string below = "rest";
        layers.Clear();
        for (int index = 0; index < shape.Layers.Length; index++)
        {
            if (shape.Layers[index].Slots.Count > 0)
            {
                below = AddLayer(root, below, $"layer{index}", shape.Layers[index], shape.Chart.Layers[index].Name);
            }
        }
        root.ConnectNode("output", 0, below);
        tree.CallbackModeProcess = AnimationMixer.AnimationCallbackModeProcess.Manual;
        tree.TreeRoot = root;
        tree.Active = true;
    }

    // Returns the name of the node that gives the result so far.
    private string AddLayer(AnimationNodeBlendTree root, string below, string node, BlendLayer planned, string name)
    {
        bool adds = isAdditive(name);
        AnimationNode mixer = adds ? new AnimationNodeAdd2() : new AnimationNodeBlend2();
        mixer.FilterEnabled = true;
        var layer = new LayerNodes(planned, mixer, $"parameters/{node}/{(adds ? "add" : "blend")}_amount", maskOf(name));
        string chain = "";
        for (int slot = 0; slot < planned.Slots.Count; slot++)
        {
            string clip = $"{node}_clip{slot}", seek = $"{node}_seek{slot}", mix = $"{node}_mix{slot}";
            var player = new AnimationNodeAnimation { Animation = rest };
            root.AddNode(clip, player);
            root.AddNode(seek, new AnimationNodeTimeSeek());
            root.ConnectNode(seek, 0, clip);
            chain = slot == 0 ? seek : AddMixer(root, mix, new AnimationNodeBlend2(), chain, seek);
            layer.Slots.Add(new SlotNodes(player, $"parameters/{seek}/seek_request", slot == 0 ? null : new StringName($"parameters/{mix}/blend_amount")));
        }
        layers.Add(layer);
        return AddMixer(root, node, mixer, below, chain);
    }

    private static string AddMixer(AnimationNodeBlendTree root, string name, AnimationNode mixer, string first, string second)
    {
        root.AddNode(name, mixer);
        root.ConnectNode(name, 0, first);
        root.ConnectNode(name, 1, second);
        return name;
    }

    private sealed record LayerNodes(BlendLayer Plan, AnimationNode Mixer, StringName Amount, string[] Mask)
    {
        public List<SlotNodes> Slots { get; } = [];

        public HashSet<StringName> Unmasked { get; } = [];
    }

    private sealed record SlotNodes(AnimationNodeAnimation Player, StringName Seek, StringName? Amount)
    {
        public Id Clip { get; set; }
    }
}
