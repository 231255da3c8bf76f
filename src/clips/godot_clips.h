// Turns the values of Godot's two kinds of animation resource into clips.
#ifndef CLIPS_GODOT_CLIPS_H
#define CLIPS_GODOT_CLIPS_H

#include "clips/godot_text.h"

// A track that calls methods. `prefix` is the `tracks/0` that its properties start with.
typedef struct godot_track {
    span prefix, keys;
    bool is_disabled;
} godot_track;

// The properties of an Animation. One that the file leaves out has no source.
typedef struct godot_animation {
    span length, loop, markers;
    ARRAY(godot_track) method_tracks;
} godot_animation;

// Keeps a property of an Animation, if it is one that matters.
void godot_note_property(art_reader *reader, godot_animation *animation, span key, span value);

// Adds a clip for each item of a SpriteFrames' `animations`.
void godot_add_sprite_frames(art_reader *reader, span animations);

// Fills in a clip that has been added.
void godot_fill_animation(art_reader *reader, art_clip *clip, const godot_animation *animation);

#endif
