// Asks a running instance what lies ahead, so that a run can stop just at it.
#include "analysis/player.h"

#include <math.h>

interval player_answer(const script_player *player, const term *leaf)
{
    stance_id *const *ids = player->ids;
    const uint32_t id = leaf->operand;
    switch (leaf->operation) {
    case OP_IN:
        return only(player->is_active[id]);
    case OP_RUNNING:
        return only(stance_timer_left(player->instance, ids[STANCE_ITEM_TIMER][id]) > 0);
    case OP_PLAYING:
        return only(stance_playing(player->instance, ids[STANCE_ITEM_MOTION][id]));
    case OP_FINISHED:
        return only(stance_finished(player->instance, ids[STANCE_ITEM_LAYER][id]));
    case OP_DURING:
    case OP_DURING_ON:
        return only(stance_during(player->instance,
                                  ids[STANCE_ITEM_WINDOW][window_asked(player->shape->table, leaf).window]));
    default:
        return leaf->range;
    }
}

static void add_deadline(script_player *player, double time)
{
    if (time > 0 && time <= (double)TABLE_TICK_LIMIT)
        ARRAY_APPEND(player->memory, &player->deadlines, (int64_t)ceil(time));
}

void player_list_deadlines(script_player *player)
{
    enum { ROOM = 16, QUERY_COST = 60 };
    const table *t = player->shape->table;
    stance_timer timers[ROOM];
    stance_sample samples[ROOM];
    const size_t timer_count = stance_timers(player->instance, timers, ROOM, sizeof *timers);
    const size_t sample_count = stance_pose(player->instance, samples, ROOM, sizeof *samples);
    player->work->spent += 2 * (QUERY_COST + player->load_cost) + t->count[TABLE_THRESHOLDS];
    player->deadlines.count = 0;
    for (size_t i = 0; i < timer_count && i < ROOM; i++)
        add_deadline(player, (double)timers[i].left);
    for (size_t i = 0; i < sample_count && i < ROOM; i++) {
        const key_list *edges = &player->shape->edges[samples[i].clip_index];
        for (size_t k = 1; k <= edges->count && k <= ROOM && !(samples[i].flags & STANCE_IS_OUTGOING); k++)
            add_deadline(player,
                         (double)(edges->items[edges->count - k] - samples[i].time) / samples[i].rate);
    }
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++) {
        const stance_id state = player->ids[STANCE_ITEM_STATE][t->thresholds[i].state];
        if (player->is_active[t->thresholds[i].state])
            add_deadline(player, (double)(t->thresholds[i].time - stance_elapsed(player->instance, state)));
    }
    sort_distinct_keys(&player->deadlines);
}
