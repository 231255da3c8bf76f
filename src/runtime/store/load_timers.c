// Matches a save's timers and latches with those of a chart that may have been edited since, by what they
// are.
#include "runtime/store/load.h"

INTERNAL void read_saved_timers(save_reader *r, saved_state *state)
{
    state->timer_count = read_count(r);
    state->timers = scratch_array(r, state->timer_count, sizeof *state->timers);
    for (uint32_t i = 0; i < state->timer_count && !r->reader.failed; i++) {
        saved_timer *timer = &state->timers[i];
        timer->repeats = (uint32_t)read_number(&r->reader, 1);
        bool runs = read_number(&r->reader, 1);
        timer->start = runs ? read_time(r, r->draft.now) : 0;
        timer->due = runs ? read_time(r, 2 * TABLE_TIME_LIMIT) : NEVER_DUE;
        timer->traits[TRAIT_DELAY] = trait_of_delay(timer->due - timer->start);
        if (r->version > 1)
            read_raw(r, timer->traits, sizeof timer->traits);
    }
    state->latch_count = r->version > 1 ? read_count(r) : 0;
    state->latches = scratch_array(r, state->latch_count, sizeof *state->latches);
    for (uint32_t i = 0; i < state->latch_count && !r->reader.failed; i++) {
        state->latches[i].due = read_number(&r->reader, 1) ? NEVER_DUE : 0;
        read_raw(r, state->latches[i].traits, sizeof state->latches[i].traits);
    }
}

// The slots are written directly, since draft_is_sound goes on to play their tournament.
INTERNAL void read_named_timers(save_reader *r)
{
    for (stance_time left; r->version > 1 && (left = read_time(r, 2 * TABLE_TIME_LIMIT)) != 0;) {
        saved_name name = read_name(r);
        uint32_t timer = stance_chart_find(r->draft.chart, STANCE_ITEM_TIMER, name.id);
        if (timer == TABLE_NONE)
            post_loss(r, STANCE_ITEM_TIMER, name);
        else
            timers_of(&r->draft)[timer].due = r->draft.now + left;
    }
}

// A pass is a set of traits, with these flags.
enum {
    BY_TARGETS = 1 << TRAIT_TARGETS,
    BY_ACTIONS = 1 << TRAIT_ACTIONS,
    BY_DELAY = 1 << TRAIT_DELAY,
    ONLY_RUNNING = 1 << TRAITS,
    ONLY_FIRED = 2 << TRAITS // of the new ones, those that would have by now
};

// One side's timers of a state, and room to sort them.
typedef struct {
    saved_timer *timers;
    keyed *order;
    uint32_t count;
} timer_list;

// Sorts those that take part in a pass by their traits, and returns how many they are.
static uint32_t sort_for_pass(timer_list list, uint32_t pass)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const saved_timer *timer = &list.timers[i];
        uint64_t key = timer->repeats;
        for (uint32_t trait = 0; trait < TRAITS; trait++)
            key = key * UINT64_C(0x9E3779B97F4A7C15) + (pass >> trait & 1 ? timer->traits[trait] : 0);
        if (!timer->match && !(pass & (timer->due == NEVER_DUE ? ONLY_RUNNING : ONLY_FIRED)))
            list.order[count++] = (keyed){key, i};
    }
    sort_keyed(list.order, count);
    return count;
}

static void pair_timers(saved_timer *old, saved_timer *fresh)
{
    old->match = fresh;
    fresh->match = old;
}

// Pairs off those with equal traits, in the order written.
static void match_in_pass(timer_list old, timer_list fresh, uint32_t pass)
{
    uint32_t olds = sort_for_pass(old, pass), freshes = sort_for_pass(fresh, pass & ~(uint32_t)ONLY_RUNNING);
    for (uint32_t i = 0, k = 0; i < olds && k < freshes;) {
        if (old.order[i].key == fresh.order[k].key)
            pair_timers(&old.timers[old.order[i++].index], &fresh.timers[fresh.order[k++].index]);
        else if (old.order[i].key < fresh.order[k].key)
            i++;
        else
            k++;
    }
}

// A save of version 1 has only order and delay to go by. If the state has as many timers as before, each
// stays in its place unless its delay speaks against that.
static void match_by_place(save_reader *r, const chart_state *state, timer_list old, timer_list fresh)
{
    for (uint32_t i = 0; old.count == fresh.count && i < old.count; i++) {
        saved_timer *a = &old.timers[i], *b = &fresh.timers[i];
        bool is_constant = state_timer(r->draft.chart, state, i)->delay->form == FORM_CONSTANT;
        if (a->repeats == b->repeats &&
            (!is_constant ||
             (a->due == NEVER_DUE ? b->due == NEVER_DUE : a->traits[TRAIT_DELAY] == b->traits[TRAIT_DELAY])))
            pair_timers(a, b);
    }
}

// Returns the new timers, each with its match.
static const saved_timer *match_timers(save_reader *r, const chart_state *state, const saved_state *saved)
{
    static const uint8_t passes[][6] = {{BY_DELAY | ONLY_RUNNING, ONLY_FIRED, ONLY_RUNNING},
                                        {BY_TARGETS | BY_ACTIONS | BY_DELAY, BY_TARGETS | BY_ACTIONS,
                                         BY_TARGETS | BY_DELAY, BY_TARGETS, BY_DELAY | ONLY_RUNNING,
                                         ONLY_RUNNING}};
    instance_context *c = &r->draft;
    uint32_t count = state->timers.count;
    keyed *order = scratch_array(r, (uint64_t)saved->timer_count + count, sizeof *order);
    saved_timer *timers = scratch_array(r, count, sizeof *timers);
    if (r->reader.failed)
        return NULL;
    for (uint32_t i = 0; i < count; i++) {
        const chart_transition *timer = state_timer(c->chart, state, i);
        bool would_have_fired = !timer->repeats && (timer->delay->form != FORM_CONSTANT ||
                                                    timer_delay(c, timer) <= c->now - saved->entered);
        timers[i] = (saved_timer){.due = would_have_fired ? NEVER_DUE : 0, .repeats = timer->repeats};
        trace_traits(c, timer, timers[i].traits);
    }
    timer_list old = {saved->timers, order, saved->timer_count},
               fresh = {timers, order + saved->timer_count, count};
    if (r->version == 1)
        match_by_place(r, state, old, fresh);
    for (const uint8_t *pass = passes[r->version > 1];
         pass < passes[r->version > 1] + sizeof *passes && *pass; pass++)
        match_in_pass(old, fresh, *pass);
    return timers;
}

// `saved` is NULL for a state all of whose timers start now.
static void resume_timers_of(save_reader *r, const chart_state *state, const saved_state *saved)
{
    instance_context *c = &r->draft;
    const saved_timer *fresh = saved && saved->timer_count ? match_timers(r, state, saved) : NULL;
    for (uint32_t i = 0; i < state->timers.count; i++) {
        const chart_transition *timer = state_timer(c->chart, state, i);
        const saved_timer *old = fresh ? fresh[i].match : NULL;
        if (!old || (old->due == NEVER_DUE && timer->repeats)) {
            start_timer(c, timer);
        } else if (old->due != NEVER_DUE) {
            stance_time due =
                timer->delay->form == FORM_CONSTANT ? old->start + timer_delay(c, timer) : old->due;
            set_timer(c, timer->timer, due > c->now ? due : c->now, old->start,
                      FIRST_TIMER_OWNER + timer->index);
        }
    }
    for (uint32_t i = 0; fresh && i < saved->timer_count; i++)
        if (!saved->timers[i].match && saved->timers[i].due != NEVER_DUE)
            post_loss(r, STANCE_ITEM_TIMER, saved->name);
}

// A line that is new, or has both another guard and other actions, runs if its guard is true.
static void resume_latches(save_reader *r, table_range latches, const saved_state *saved)
{
    static const uint8_t passes[] = {BY_ACTIONS | BY_DELAY, BY_ACTIONS, BY_DELAY};
    keyed *order = scratch_array(r, (uint64_t)saved->latch_count + latches.count, sizeof *order);
    saved_timer *lines = scratch_array(r, latches.count, sizeof *lines);
    if (r->reader.failed)
        return;
    for (uint32_t i = 0; i < latches.count; i++)
        trace_traits(&r->draft, r->draft.chart->latches[latches.first + i].transition, lines[i].traits);
    for (size_t pass = 0; pass < sizeof passes; pass++)
        match_in_pass((timer_list){saved->latches, order, saved->latch_count},
                      (timer_list){lines, order + saved->latch_count, latches.count}, passes[pass]);
    for (uint32_t i = 0; i < latches.count; i++) {
        const saved_timer *old = lines[i].match;
        set_latch(&r->draft, latches.first + i, old && old->due == NEVER_DUE);
    }
}

INTERNAL void resume_timers(save_reader *r, bool was_done)
{
    instance_context *c = &r->draft;
    keyed *kept = scratch_array(r, r->state_count, sizeof *kept);
    if (r->reader.failed || !is_active(c, 0))
        return;
    for (uint32_t i = 0; i < r->state_count; i++)
        kept[i] = (keyed){r->states[i].match, i};
    sort_keyed(kept, r->state_count);
    uint32_t index = 0, next = 0;
    do {
        const chart_state *state = &c->chart->states[index];
        const saved_state *saved =
            next < r->state_count && kept[next].key == index ? &r->states[kept[next++].index] : NULL;
        if (!(c->record->flags & RECORD_DONE))
            resume_timers_of(r, state, was_done ? NULL : saved);
        if (saved && state->latches.count)
            resume_latches(r, state->latches, saved);
        if (state->thresholds.count)
            await_threshold(c, index);
    } while ((index = next_active_state(c, index)) != 0);
}
