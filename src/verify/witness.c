// Plays runs along a trail. Its wishes give the inputs and arguments, and the instance itself the times.
#include "verify/inquiry.h"

typedef struct {
    trial_runner *runner;
    const trail_entry *entries;
    size_t count;
    unsigned attempt;
} follower;

static bool reads_arguments(const follower *f, const trail_entry *entry)
{
    return entry->kind == TRAIL_WISH && term_at(f->runner->shape, entry->item)->reads & READS_PARAMETER;
}

// Chooses the inputs that are set at an entry.
static void set_inputs(follower *f, size_t first)
{
    if (f->attempt > 1)
        sample_inputs(f->runner, 2);
    f->runner->wishes.count = 0;
    for (size_t i = first; i < f->count && (i == first || f->entries[i].kind != TRAIL_INPUTS); i++)
        if (f->entries[i].kind == TRAIL_WISH && !reads_arguments(f, &f->entries[i]))
            add_wish(f->runner, f->entries[i].item, f->entries[i].value);
    grant_wishes(f->runner);
}

// An event that is held has its arguments read later.
static void send(follower *f, size_t index)
{
    trial_runner *runner = f->runner;
    uint32_t event = f->entries[index].item;
    table_range parameters = f->runner->shape->table->events[event].parameters;
    size_t kept = runner->wishes.count;
    sample_arguments(runner, event);
    for (size_t i = index + 1; parameters.count && i < f->count &&
                               (f->entries[i].kind != TRAIL_SEND || f->entries[i].item != event);
         i++) {
        runner->player->work->spent++;
        if (reads_arguments(f, &f->entries[i]))
            add_wish(f->runner, f->entries[i].item, f->entries[i].value);
    }
    if (runner->wishes.count > kept)
        grant_wishes(runner);
    runner->wishes.count = kept;
    trial_send(runner, event);
}

// Lets time pass up to a real deadline, most often the next, or else by some amount that stops short of it.
static void pass_real_time(const follower *f, bool is_short)
{
    trial_runner *runner = f->runner;
    const key_list *deadlines = &runner->player->deadlines;
    player_list_deadlines(runner->player);
    const int64_t wait = !deadlines->count
                             ? STANCE_SECOND
                             : deadlines->items[f->attempt % 8 == 5 ? roll(runner, deadlines->count) : 0];
    trial_tick(runner, !is_short ? wait : roll(runner, 2) ? wait - 1 : (int64_t)roll(runner, (uint64_t)wait));
}

// Events of one group get a tick each in some attempts, since only one of a tick is kept.
void witness_play(trial_runner *runner, const path_trail *trail, unsigned attempt)
{
    follower f = {runner, trail->entries.items, trail->entries.count, attempt};
    bool has_ticked = false;
    trial_begin(runner, NULL);
    if (attempt > 1)
        trial_seed(runner);
    set_inputs(&f, 0);
    for (size_t i = 0; i < f.count && !trial_is_over(runner); i++) {
        uint32_t kind = f.entries[i].kind;
        runner->player->work->spent += 3;
        if (kind == TRAIL_WISH || kind == TRAIL_LOOSE)
            continue;
        if (!has_ticked && (kind != TRAIL_SEND ||
                            (attempt & 2 && f.entries[i - !!i].kind != TRAIL_INPUTS && roll(runner, 2))))
            trial_tick(runner, 0);
        has_ticked = kind != TRAIL_INPUTS && kind != TRAIL_SEND;
        if (kind == TRAIL_INPUTS)
            set_inputs(&f, i);
        else if (kind == TRAIL_SEND)
            send(&f, i);
        else if (kind == TRAIL_ADVANCE || (attempt > 1 && roll(runner, 2)))
            pass_real_time(&f, kind == TRAIL_TICK);
    }
    // The fault may come later than the trail has it, and a loop of instants takes time to be seen.
    trial_tick(runner, STANCE_SECOND);
}
