// Asks a running instance what lies ahead, so that a run can stop just at it.
#include "analysis/player.h"

#include <math.h>

enum { ROOM = 16, QUERY_COST = 60 };

static size_t read_timers(const script_player *player, stance_timer *timers)
{
    player->work->spent += QUERY_COST + player->load_cost;
    return (size_t)lesser((int64_t)stance_timers(player->instance, timers, ROOM, sizeof *timers), ROOM);
}

static size_t read_pose(const script_player *player, stance_sample *samples)
{
    player->work->spent += QUERY_COST + player->load_cost;
    return (size_t)lesser((int64_t)stance_pose(player->instance, samples, ROOM, sizeof *samples), ROOM);
}

static int64_t time_to(const stance_sample *sample, int64_t position)
{
    double time = ceil((double)(position - sample->time) / sample->rate);
    return sample->flags & STANCE_IS_OUTGOING || !(time >= 0 && time <= (double)TABLE_TICK_LIMIT)
               ? -1
               : (int64_t)time;
}

int64_t player_time_to_timer(const script_player *player, uint32_t line)
{
    stance_timer timers[ROOM];
    for (size_t i = read_timers(player, timers); i-- > 0;)
        if (timers[i].transition_index == line)
            return timers[i].left;
    return -1;
}

int64_t player_time_to_position(const script_player *player, uint32_t layer, uint32_t clip, int64_t position)
{
    stance_sample samples[ROOM];
    for (size_t i = 0, count = read_pose(player, samples); i < count; i++) {
        if (samples[i].layer_index != layer || (samples[i].clip_index != clip && clip != TABLE_NONE))
            continue;
        int64_t length = player->shape->table->clips[samples[i].clip_index].length;
        position = clip != TABLE_NONE ? position : samples[i].rate < 0 ? 0 : length;
        return time_to(&samples[i], position > length ? 2 * length - position : position);
    }
    return -1;
}

static void add_deadline(script_player *player, int64_t time)
{
    if (time > 0 && time <= TABLE_TICK_LIMIT)
        ARRAY_APPEND(player->memory, &player->deadlines, time);
}

void player_list_deadlines(script_player *player)
{
    const table *t = player->shape->table;
    stance_timer timers[ROOM];
    stance_sample samples[ROOM];
    player->deadlines.count = 0;
    for (size_t i = read_timers(player, timers); i-- > 0;)
        add_deadline(player, timers[i].left);
    for (size_t i = read_pose(player, samples); i-- > 0;) {
        const key_list *edges = &player->shape->edges[samples[i].clip_index];
        for (size_t k = 0; k < edges->count && k < ROOM; k++)
            add_deadline(player, time_to(&samples[i], edges->items[edges->count - 1 - k]));
    }
    player->work->spent += t->count[TABLE_THRESHOLDS];
    for (const table_threshold *wait = t->thresholds; wait < t->thresholds + t->count[TABLE_THRESHOLDS];
         wait++)
        if (player->is_active[wait->state])
            add_deadline(player, wait->time - stance_elapsed(player->instance,
                                                             player->ids[STANCE_ITEM_STATE][wait->state]));
}
