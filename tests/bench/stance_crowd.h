// What the Stance contenders share: a group whose callbacks go to the game.
#ifndef TESTS_BENCH_STANCE_CROWD_H
#define TESTS_BENCH_STANCE_CROWD_H

#include "bench/workload.h"

typedef struct {
    stance_chart *chart;
    stance_group *group;
    input_style style;
    stance_instance instances[]; // an actor's is in the slot of the same number
} stance_crowd;

// Takes over a chart, and spawns an instance for each actor.
stance_crowd *stance_crowd_create(stance_chart *chart, const workload *work, game *g);
size_t stance_crowd_instance_bytes(const void *context);
void stance_crowd_destroy(void *context);

#endif
