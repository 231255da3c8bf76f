// Plays runs along a trail. Its wishes give the inputs and arguments, and the instance itself the times.
#include "verify/inquiry.h"

static bool reads_arguments(const trial_runner *runner, const trail_entry *entry)
{
    return entry->kind == TRAIL_WISH && term_at(runner->shape, entry->item)->reads & READS_PARAMETER;
}

// Chooses the inputs that are set at an entry.
static void set_inputs(trial_runner *runner, const path_trail *trail, size_t first, unsigned attempt)
{
    const trail_entry *entries = trail->entries.items;
    if (attempt > 1)
        sample_inputs(runner, 2);
    runner->wishes.count = 0;
    for (size_t i = first; i < trail->entries.count && (i == first || entries[i].kind != TRAIL_INPUTS); i++)
        if (entries[i].kind == TRAIL_WISH && !reads_arguments(runner, &entries[i]))
            add_wish(runner, entries[i].item, entries[i].value);
    grant_wishes(runner);
}

// An event that is held has its arguments read later.
static void send(trial_runner *runner, const path_trail *trail, size_t index)
{
    const trail_entry *entries = trail->entries.items;
    const uint32_t event = entries[index].item;
    const size_t kept = runner->wishes.count;
    const size_t end = runner->shape->table->events[event].parameters.count ? trail->entries.count : 0;
    sample_arguments(runner, event);
    for (size_t i = index + 1; i < end && (entries[i].kind != TRAIL_SEND || entries[i].item != event); i++) {
        runner->player->work->spent++;
        if (reads_arguments(runner, &entries[i]))
            add_wish(runner, entries[i].item, entries[i].value);
    }
    if (runner->wishes.count > kept)
        grant_wishes(runner);
    runner->wishes.count = kept;
    trial_send(runner, event);
}

// Lets time pass up to a real deadline, most often the next, or else by some amount that stops short of it.
static void pass_real_time(trial_runner *runner, unsigned attempt, bool is_short)
{
    const key_list *deadlines = &runner->player->deadlines;
    player_list_deadlines(runner->player);
    const int64_t wait = !deadlines->count
                             ? STANCE_SECOND
                             : deadlines->items[attempt % 8 == 5 ? roll(runner, deadlines->count) : 0];
    trial_tick(runner, !is_short ? wait : roll(runner, 2) ? wait - 1 : (int64_t)roll(runner, (uint64_t)wait));
}

// Events of one group get a tick each in some attempts, since only one of a tick is kept.
void witness_play(trial_runner *runner, const path_trail *trail, unsigned attempt)
{
    const trail_entry *entries = trail->entries.items;
    bool has_ticked = false;
    trial_begin(runner, NULL);
    if (attempt > 1)
        trial_seed(runner);
    set_inputs(runner, trail, 0, attempt);
    for (size_t i = 0; i < trail->entries.count && !trial_is_over(runner); i++) {
        uint32_t kind = entries[i].kind;
        runner->player->work->spent += 3;
        if (kind == TRAIL_WISH || kind == TRAIL_LOOSE)
            continue;
        if (!has_ticked &&
            (kind != TRAIL_SEND || (attempt & 2 && entries[i - !!i].kind != TRAIL_INPUTS && roll(runner, 2))))
            trial_tick(runner, 0);
        has_ticked = kind != TRAIL_INPUTS && kind != TRAIL_SEND;
        if (kind == TRAIL_INPUTS)
            set_inputs(runner, trail, i, attempt);
        else if (kind == TRAIL_SEND)
            send(runner, trail, i);
        else if (kind == TRAIL_ADVANCE || (attempt > 1 && roll(runner, 2)))
            pass_real_time(runner, attempt, kind == TRAIL_TICK);
    }
    // The fault may come later than the trail has it, and a loop of instants takes time to be seen.
    trial_tick(runner, STANCE_SECOND);
}
