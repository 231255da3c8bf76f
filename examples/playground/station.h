// The first scene: a room in a space station, with a figure and a training dummy.
#ifndef PLAYGROUND_STATION_H
#define PLAYGROUND_STATION_H

#include "figure.h"
#include "scene.h"

enum { ROOM_LEFT = 24, ROOM_RIGHT = 1256, ROOM_TOP = 24, ROOM_FLOOR = 640 };
enum { DUMMY_X = 860, DUMMY_RADIUS = 24, HITBOX_RADIUS = 54, HIT_STOP_STEPS = 8, SPARK_COUNT = 48 };

// The floor and the ledges, which can be stood on, come first.
enum { FOOTING_COUNT = 3, WALL_COUNT = 6 };
extern const stance_rig_wall station_walls[WALL_COUNT];

typedef struct spark {
    vector at, velocity;
    float life; // from 1 down to 0
    color paint;
} spark;

typedef struct station {
    figure body;
    bool grounded, zero_g;
    bool has_hit; // since the hitbox opened
    int hit_stop; // steps left
    float dummy_lean, dummy_spin;
    spark sparks[SPARK_COUNT];
    uint32_t next_spark, generator;
} station;

extern const scene_kind station_scene;

vector hitbox_center(const station *room);

// The point of the dummy's pole at a height above the floor.
vector dummy_point(const station *room, float height);

void draw_station(canvas *picture, const void *world, stance_group *group);

#endif
