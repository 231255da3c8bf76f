// What the game needs to know of a scene.
#ifndef PLAYGROUND_SCENE_H
#define PLAYGROUND_SCENE_H

#include "canvas.h"

#include <stance/stance.h>

enum { STEPS_PER_SECOND = 60 };
#define STEP_SECONDS (1.0F / STEPS_PER_SECOND)

typedef struct controls {
    vector move;    // -1, 0 or 1 on each axis
    vector pointer; // on the canvas
    bool pointer_is_down;
    bool prefers_keys; // a direction key was used more lately than the mouse
    bool rewinds;
    struct {
        bool jump, attack, gravity, next_scene, overlay;
    } pressed; // since the last step
} controls;

// A scene's whole state is its group and its world. The world holds no pointer, so a copy of its bytes and a
// snapshot of the group are enough to rewind. The player is the instance in slot 0.
typedef struct scene_kind {
    const char *chart_file, *help;
    size_t world_size;
    uint32_t instance_count;
    uint32_t steps_per_moment, moments; // how often the past is kept, and how much of it
    void (*start)(void *world);
    void (*step)(void *world, stance_group *group, const controls *input);
    void (*draw)(canvas *picture, const void *world, stance_group *group);
} scene_kind;

#endif
