// `locomotion.chart` on Stance: three float columns in, and every instance's pose out.
#include "bench/stance_crowd.h"

#include "locomotion_chart.h"

enum { MOST_SAMPLES = 5 }; // one layer: its clip, and four that fade out

static void *create(const workload *work, game *g)
{
    return stance_crowd_create(stance_chart_load(locomotion_table, locomotion_table_size, NULL, NULL), work,
                               g);
}

static void tick(void *context, game *g)
{
    stance_crowd *crowd = context;
    size_t count = g->count;
    stance_set_float_column(crowd->group, LOCOMOTION_INPUT_SPEED, 0, game_values(g, SPEED), count, 0);
    stance_set_float_column(crowd->group, LOCOMOTION_INPUT_X, 0, game_values(g, DIRECTION_X), count, 0);
    stance_set_float_column(crowd->group, LOCOMOTION_INPUT_Y, 0, game_values(g, DIRECTION_Y), count, 0);
    stance_tick(crowd->group, TICK);
    for (size_t i = 0; i < count; i++) {
        stance_sample pose[MOST_SAMPLES];
        size_t samples = stance_pose(crowd->instances[i], pose, MOST_SAMPLES, sizeof *pose);
        for (size_t k = 0; k < samples; k++)
            game_draw(g, &g->actors[i], pose[k].clip, pose[k].time, pose[k].frame, pose[k].weight);
    }
}

const contender locomotion_stance = {.name = "stance",
                                     .chart = LOCOMOTION,
                                     .create = create,
                                     .tick = tick,
                                     .destroy = stance_crowd_destroy,
                                     .instance_bytes = stance_crowd_instance_bytes};
