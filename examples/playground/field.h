// The second scene: an eight-way character in a crowd that makes way for it. All share one chart and one
// group.
#ifndef PLAYGROUND_FIELD_H
#define PLAYGROUND_FIELD_H

#include "scene.h"

enum { CROWD_SIZE = 10000, WALKER_COUNT = 1 + CROWD_SIZE };
enum { FIELD_WIDTH = 4480, FIELD_HEIGHT = 2520 };

typedef struct walker {
    vector at;
    vector way; // what is left of the way to its goal; the chart's `x` and `y`
} walker;

typedef struct field {
    walker walkers[WALKER_COUNT]; // by slot
    uint32_t generator;
} field;

extern const scene_kind field_scene;

// The point of the field that is at the canvas's top left corner.
vector camera_corner(const field *meadow);

void draw_field(canvas *picture, const void *world, stance_group *group);

#endif
