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

typedef struct {
    int64_t *times;
    size_t count, room;
} deadline_list;

static void add_deadline(deadline_list *list, int64_t time)
{
    if (time > 0 && time <= TABLE_TICK_LIMIT && list->count < list->room)
        list->times[list->count++] = time;
}

size_t player_deadlines(const script_player *player, int64_t *times, size_t room)
{
    const table *t = player->shape->table;
    deadline_list list = {times, 0, room};
    stance_timer timers[ROOM];
    stance_sample samples[ROOM];
    for (size_t i = read_timers(player, timers); i-- > 0;)
        add_deadline(&list, timers[i].left);
    for (size_t i = 0, count = read_pose(player, samples); i < count; i++) {
        const table_clip *clip = &t->clips[samples[i].clip_index];
        add_deadline(&list, time_to(&samples[i], samples[i].rate < 0 ? 0 : clip->length));
        for (uint32_t k = 0; k < clip->marks.count && k < room; k++) {
            const table_mark *mark = &t->marks[clip->marks.first + k];
            add_deadline(&list,
                         time_to(&samples[i], mark->start > samples[i].time ? mark->start : mark->end));
        }
    }
    player->work->spent += t->count[TABLE_THRESHOLDS];
    for (const table_threshold *wait = t->thresholds; wait < t->thresholds + t->count[TABLE_THRESHOLDS];
         wait++)
        if (player->is_active[wait->state] && list.count < room)
            add_deadline(&list, wait->time - stance_elapsed(player->instance,
                                                            player->ids[STANCE_ITEM_STATE][wait->state]));
    return list.count;
}
