// `locomotion.chart` on Stance: three float columns in, and every instance's pose out.
#include "bench/stance_crowd.h"

#include "locomotion_chart.h"

enum { MOST_SAMPLES = 9 }; // one layer: its clip, and those that fade out

enum { AT_ONCE = 64 };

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
    for (uint32_t first = 0; first < count; first += AT_ONCE) {
        stance_sample poses[AT_ONCE * MOST_SAMPLES];
        size_t samples = stance_group_pose(crowd->group, first, AT_ONCE, poses, sizeof poses / sizeof *poses,
                                           sizeof *poses);
        for (const stance_sample *it = poses; it < poses + samples; it++)
            game_draw(g, &g->actors[it->slot], it->clip, it->time, it->frame, it->weight);
    }
}

const contender locomotion_stance = STANCE_CONTENDER(create, tick);
