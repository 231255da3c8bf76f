// Sets up a Stance group as a game would.
#include "bench/stance_crowd.h"

#include "bench/measure.h"

#include <stdlib.h>

static void hash_report(const stance_report *report, void *context)
{
    game_hear(context, report->user, report->kind, report->layer, report->id);
}

static void add_report(const stance_report *report, void *context)
{
    count_report(context, report->kind);
}

stance_crowd *stance_crowd_create(stance_chart *chart, const workload *work, game *g)
{
    stance_crowd *crowd = must_allocate(1, sizeof *crowd + g->count * sizeof(stance_instance));
    crowd->style = work->style;
    crowd->chart = chart;
    bool has_totals = work->source == PLAYERS;
    stance_callback hear = has_totals ? add_report : hash_report;
    stance_group_options options = {.size = sizeof options,
                                    .capacity = (uint32_t)g->count,
                                    .context = has_totals ? (void *)&g->totals : g,
                                    .on_play = hear,
                                    .on_stop = hear,
                                    .on_emit = hear,
                                    .on_marker = hear,
                                    .on_window = hear};
    crowd->group = stance_group_create(crowd->chart, &options, NULL);
    insist(crowd->group != NULL, "load a chart and create its group");
    for (size_t i = 0; i < g->count; i++) {
        crowd->instances[i] = stance_spawn(crowd->group, &g->actors[i]);
        insist(stance_alive(crowd->instances[i]), "spawn an instance");
        if (g->time_scale != 1)
            stance_set_time_scale(crowd->instances[i], g->time_scale);
    }
    return crowd;
}

size_t stance_crowd_instance_bytes(const void *context)
{
    const stance_crowd *crowd = context;
    stance_stats stats;
    stance_group_stats(crowd->group, &stats, sizeof stats);
    return stats.instance_bytes;
}

void stance_crowd_destroy(void *context)
{
    stance_crowd *crowd = context;
    stance_group_destroy(crowd->group);
    stance_chart_destroy(crowd->chart);
    free(crowd);
}
