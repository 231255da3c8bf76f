// What the Stance contenders share: a group whose callbacks go to the game.
#ifndef TESTS_BENCH_STANCE_CROWD_H
#define TESTS_BENCH_STANCE_CROWD_H

#include "bench/workload.h"

typedef struct {
    stance_chart *chart;
    stance_group *group;
    input_style style;
    uint32_t game_clips[MOST_CLIPS]; // the game's number for each clip of the chart
    stance_instance instances[];     // an actor's is in the slot of the same number
} stance_crowd;

// Takes over a chart, and spawns an instance for each actor.
stance_crowd *stance_crowd_create(stance_chart *chart, const workload *work, game *g);
size_t stance_crowd_instance_bytes(const void *context);
void stance_crowd_destroy(void *context);

#define STANCE_CONTENDER(create_crowd, tick_crowd)                                                         \
    {                                                                                                      \
        .name = "stance", .create = (create_crowd), .tick = (tick_crowd), .destroy = stance_crowd_destroy, \
        .instance_bytes = stance_crowd_instance_bytes                                                      \
    }

#endif
