// Shows a pose on an AnimatedSprite2D.
#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using Godot;
using Stance;

namespace StanceGodot;

internal sealed class SpriteDriver
{
    private readonly Dictionary<Id, (StringName Name, FrameTimeline Frames)?> animations = [];
    private SpriteFrames? frames;

    public void Show(AnimatedSprite2D sprite, ReadOnlySpan<Sample> pose, Id layer)
    {
        if (sprite.SpriteFrames != frames)
        {
            frames = sprite.SpriteFrames;
            animations.Clear();
        }
        if (frames == null || FrameTimeline.Choose(pose, layer) is not { } sample)
        {
            return;
        }
        if (!animations.TryGetValue(sample.Clip, out var found))
        {
            found = animations[sample.Clip] = Find(frames, sample.Clip.Name);
        }
        if (found is { } animation)
        {
            // The chart keeps the time, so the sprite must not.
            sprite.Pause();
            sprite.Animation = animation.Name;
            sprite.Frame = animation.Frames.FrameAt(sample.Phase);
        }
    }

    private static (StringName, FrameTimeline)? Find(SpriteFrames frames, StringName name)
    {
        if (!frames.HasAnimation(name))
        {
            GD.PushWarning($"Stance: the sprite has no animation '{name}'.");
            return null;
        }
        return (name, new FrameTimeline(Enumerable.Range(0, frames.GetFrameCount(name)).Select(frame => frames.GetFrameDuration(name, frame))));
    }
}
