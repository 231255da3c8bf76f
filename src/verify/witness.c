// Finds times, inputs and arguments for a trail.
#include "verify/inquiry.h"

// The moment `later` lies at least `gap` after `earlier`. A moment goes by the entry that makes it: a time
// that is reached, or a deadline. The start of the run is one more.
typedef struct {
    uint32_t later, earlier;
    int64_t gap;
} time_bound;

typedef struct {
    arena *memory;
    ARRAY(time_bound) bounds;
    ARRAY(uint32_t) running; // the entries that have started clocks
} scheduler;

static void bound_gap(scheduler *s, uint32_t later, uint32_t earlier, interval gap)
{
    ARRAY_APPEND(s->memory, &s->bounds, (time_bound){later, earlier, gap.low});
    if (gap.high < TABLE_TIME_LIMIT)
        ARRAY_APPEND(s->memory, &s->bounds, (time_bound){earlier, later, -gap.high});
}

static void bound_clock(scheduler *s, const trail_entry *entries, uint32_t index, uint32_t now)
{
    const trail_entry *entry = &entries[index];
    size_t place = 0;
    while (place < s->running.count && entries[s->running.items[place]].item != entry->item)
        place++;
    if (place < s->running.count && (entry->kind == TRAIL_DUE || entry->kind == TRAIL_NOT_DUE))
        bound_gap(s, s->running.items[place], now,
                  entry->kind == TRAIL_DUE ? only(0) : (interval){1, FOREVER});
    else if (place < s->running.count)
        s->running.items[place] = s->running.items[--s->running.count];
    if (entry->kind == TRAIL_START) {
        bound_gap(s, index, now, entry->range);
        ARRAY_APPEND(s->memory, &s->running, index);
    }
}

static void list_bounds(scheduler *s, const path_trail *trail, effort *work)
{
    const trail_entry *entries = trail->entries.items;
    for (uint32_t i = 0, now = (uint32_t)trail->entries.count; i < trail->entries.count && !is_spent(work);
         i++) {
        work->spent += 2 + 4 * s->running.count;
        if (entries[i].kind >= TRAIL_START && entries[i].kind <= TRAIL_NOT_DUE)
            bound_clock(s, entries, i, now);
        if (entries[i].kind != TRAIL_TICK && entries[i].kind != TRAIL_ADVANCE)
            continue;
        bound_gap(s, i, now, (interval){entries[i].kind == TRAIL_ADVANCE, FOREVER});
        now = i;
        for (size_t k = 0; k < s->running.count; k++)
            bound_gap(s, s->running.items[k], now, (interval){entries[i].kind == TRAIL_TICK, FOREVER});
    }
}

// A trail whose clocks are not timed may have no solution. Then the times are what a few passes make of it.
int64_t *witness_times(arena *memory, const path_trail *trail, effort *work)
{
    enum { MOST_PASSES = 40 };
    scheduler s = {.memory = memory};
    int64_t *times = ARENA_ARRAY(memory, int64_t, trail->entries.count + 1);
    list_bounds(&s, trail, work);
    bool has_moved = times;
    for (int pass = 0; pass < MOST_PASSES && has_moved; pass++) {
        has_moved = false;
        work->spent += s.bounds.count;
        for (size_t i = 0; i < s.bounds.count; i++) {
            time_bound bound = s.bounds.items[pass % 2 ? s.bounds.count - 1 - i : i];
            int64_t least = lesser(times[bound.earlier] + bound.gap, TABLE_TIME_LIMIT);
            has_moved |= least > times[bound.later];
            times[bound.later] = greater(times[bound.later], least);
        }
    }
    return memory->failed ? NULL : times;
}

typedef struct {
    trial_runner *runner;
    const chart_survey *survey;
    const trail_entry *entries;
    size_t count;
    unsigned attempt;
} follower;

static bool reads_arguments(const follower *f, const trail_entry *entry)
{
    return entry->kind == TRAIL_WISH && term_at(f->survey->shape, entry->item)->reads & READS_PARAMETER;
}

// Chooses the inputs that are set at an entry.
static void set_inputs(follower *f, size_t first)
{
    if (f->attempt > 1)
        sample_inputs(f->runner, 2);
    f->runner->wishes.count = 0;
    for (size_t i = first; i < f->count && (i == first || f->entries[i].kind != TRAIL_INPUTS); i++)
        if (f->entries[i].kind == TRAIL_WISH && !reads_arguments(f, &f->entries[i]))
            add_wish(f->runner, f->entries[i].item, f->entries[i].range.low);
    grant_wishes(f->runner);
}

// An event that is held has its arguments read later.
static void send(follower *f, size_t index)
{
    trial_runner *runner = f->runner;
    uint32_t event = f->entries[index].item;
    table_range parameters = f->survey->table->events[event].parameters;
    size_t kept = runner->wishes.count;
    sample_arguments(runner, event);
    for (size_t i = index + 1; parameters.count && i < f->count &&
                               (f->entries[i].kind != TRAIL_SEND || f->entries[i].item != event);
         i++) {
        runner->player->work->spent++;
        if (reads_arguments(f, &f->entries[i]))
            add_wish(f->runner, f->entries[i].item, f->entries[i].range.low);
    }
    if (runner->wishes.count > kept)
        grant_wishes(runner);
    runner->wishes.count = kept;
    trial_send(runner, event);
}

// The trail's times are only the earliest that its ranges allow. This gives a real deadline from then on: the
// first, or in some attempts any.
static int64_t real_wait(const follower *f, int64_t planned)
{
    const key_list *deadlines = &f->runner->player->deadlines;
    player_list_deadlines(f->runner->player);
    const size_t earlier = keys_up_to(deadlines, planned - 1), later = deadlines->count - earlier;
    return later ? deadlines->items[earlier + (f->attempt & 2 ? roll(f->runner, later) : 0)] : planned;
}

// Events of one group get a tick each in some attempts, since only one of a tick is kept.
void witness_play(inquiry *q, const path_trail *trail, const int64_t *times, unsigned attempt)
{
    trial_runner *runner = &q->trials;
    follower f = {runner, &q->survey, trail->entries.items, trail->entries.count, attempt};
    int64_t now = times[f.count];
    bool has_ticked = false;
    trial_begin(runner, NULL);
    if (attempt > 1)
        trial_seed(runner);
    set_inputs(&f, 0);
    for (size_t i = 0; i < f.count && !trial_is_over(runner); i++) {
        uint32_t kind = f.entries[i].kind;
        runner->player->work->spent += 3;
        if (kind > TRAIL_SEND)
            continue;
        if (!has_ticked && (kind != TRAIL_SEND ||
                            (attempt & 2 && f.entries[i - !!i].kind != TRAIL_INPUTS && roll(runner, 2))))
            trial_tick(runner, 0);
        has_ticked = kind == TRAIL_TICK || kind == TRAIL_ADVANCE;
        if (kind == TRAIL_INPUTS) {
            set_inputs(&f, i);
        } else if (kind == TRAIL_SEND) {
            send(&f, i);
        } else {
            const bool is_real = kind == TRAIL_ADVANCE && attempt % 2;
            if (times[i] > now)
                trial_tick(runner, is_real ? real_wait(&f, times[i] - now) : times[i] - now);
            now = times[i];
        }
    }
    trial_tick(runner, 0);
}
