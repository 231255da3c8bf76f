// Keeps the tournament of a record's timer slots, and makes the record of an instance that has not ticked.
//
// The tournament is a binary tree with the `count` slots as its leaves, numbered from `count` on. Inner node
// n, whose children are 2n and 2n + 1, is the `winner` field of slot n. Slot 0 repeats the root.
#include "runtime/load/derive.h"

static uint32_t winner_at(const timer_slot *timers, uint32_t count, uint32_t node)
{
    return node >= count ? node - count : timers[node].winner;
}

static void play_match(timer_slot *timers, uint32_t count, uint32_t node)
{
    uint32_t a = winner_at(timers, count, 2 * node), b = winner_at(timers, count, 2 * node + 1);
    bool b_wins =
        timers[b].due != timers[a].due ? timers[b].due < timers[a].due : timers[b].owner < timers[a].owner;
    timers[0].winner = timers[node].winner = b_wins ? b : a;
}

INTERNAL_ALWAYS_INLINE void replay_tournament(timer_slot *timers, uint32_t count, uint32_t slot)
{
    for (uint32_t node = (count + slot) / 2; node; node /= 2)
        play_match(timers, count, node);
}

INTERNAL void play_tournament(timer_slot *timers, uint32_t count)
{
    if (count)
        timers[0].winner = 0;
    for (uint32_t node = count; node-- > 1;)
        play_match(timers, count, node);
}

INTERNAL bool derive_new_record(deriver *d)
{
    stance_chart *chart = d->chart;
    uint8_t *bytes = DERIVE_ARRAY(d, new_record, chart->record_size);
    if (!bytes)
        return false;
    ((record *)(void *)bytes)->flags = RECORD_INCOMPLETE;
    for (uint32_t i = 0; i < d->table->count[TABLE_VALUES]; i++)
        if (chart->values[i].home == HOME_RECORD)
            write_words((uint32_t *)(void *)(bytes + chart->values[i].at), 1, chart->values[i].type,
                        d->table->values[i].initial);
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        *(layer_state *)(void *)(bytes + layer->at) = (layer_state){.due = NEVER_DUE, .weight = 1};
        if (layer->glide_at)
            ((glide *)(void *)(bytes + layer->glide_at))->to[0] = 1;
    }
    timer_slot *timers = (timer_slot *)(void *)(bytes + chart->timers_at);
    for (uint32_t i = 0; i < chart->timer_count; i++)
        timers[i].due = NEVER_DUE;
    play_tournament(timers, chart->timer_count);
    return true;
}
