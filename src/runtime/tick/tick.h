// The tick: finds the instances that must wake, and runs the statechart of each.
//
// `tick.c` is the language's tick from top to bottom, and the other files are the steps that it names. It is
// fast by doing little. Each thing that changes sets a bit in a change_set, and each step starts by testing
// those bits against the ones that can concern it, so an instance whose speed has changed reads its blend and
// searches no transitions.
//
// Between ticks an instance sleeps. It leaves three words in the group's columns: the conditions that it
// watches, what those were, and when its next timer or edge is due. `scan.c` compares these for four
// instances at once, and the record of one that sleeps on is never touched. `steady.c` then takes out of the
// list those whose inputs only move a rate or a weight.
//
// This header has what `store/` and `api/` need. `steps.h` has what the files here share.
#ifndef RUNTIME_TICK_TICK_H
#define RUNTIME_TICK_TICK_H

#include "runtime/playback/playback.h"

// ---- states.c ----

// The active state that follows `state` in the file's order, or 0. States may be missing.
INTERNAL uint32_t next_active_state(const instance_context *c, uint32_t state);

// Whether a parallel's regions are all final, or the chart is in a final child.
INTERNAL bool is_complete(const instance_context *c, uint32_t state);

// ---- select.c ----

// Whether a `when` without a target has run since its guard was last false.
static inline bool is_latched(const instance_context *c, uint32_t latch)
{
    return *PART(c, uint8_t, c->chart->latches_at + latch / 8) >> latch % 8 & 1;
}

static inline void set_latch(instance_context *c, uint32_t latch, bool is_set)
{
    uint8_t *bits = PART(c, uint8_t, c->chart->latches_at + latch / 8);
    *bits = (uint8_t)with_bit(*bits, 1U << latch % 8, is_set);
}

// ---- timers.c ----

static inline const chart_transition *state_timer(const stance_chart *chart, const chart_state *state,
                                                  uint32_t number)
{
    return chart->state_timers[state->timers.first + number];
}

// Its delay, as it is now.
INTERNAL stance_time timer_delay(instance_context *c, const chart_transition *timer);
INTERNAL void start_timer(instance_context *c, const chart_transition *timer);

// Sets an active state's timer slot to the next moment at which a comparison of its `elapsed` changes.
INTERNAL void await_threshold(instance_context *c, uint32_t state);

// For a chart that has waits: sets their timer slot to the next moment at which one ends.
INTERNAL void await_waits(instance_context *c);

// ---- events.c ----

static inline held_event *held_of(const instance_context *c, uint32_t event)
{
    return PART(c, held_event, c->chart->held_at[event]);
}

// The held events, oldest first: oldest_held, then next_held until TABLE_NONE.
static inline uint32_t oldest_held(const instance_context *c)
{
    return c->record->held - 1U;
}

static inline uint32_t next_held(const instance_context *c, uint32_t event)
{
    uint32_t newer = held_of(c, event)->newer;
    return newer == c->record->held ? TABLE_NONE : newer - 1;
}

// Makes an event that is not held the newest that is. Its arguments are in the workspace's `parameters`.
INTERNAL void hold_event(instance_context *c, uint32_t event, stance_time end);

// Discards the held events that a new one of this name replaces.
INTERNAL void make_way_for_event(instance_context *c, uint32_t event);

// Drops the held events whose buffer ended before `time`, and returns when the next will have.
INTERNAL stance_time expire_held_events(instance_context *c, stance_time time);

// ---- pending.c ----

// Only a load or a reload leaves anything pending, and that gives the group these. So a game that does
// neither links none of it.
typedef struct pending_steps {
    // Queues the reports that are at the front of the inbox.
    void (*deliver_reports)(instance_context *c, inbox_reader *inbox);
    // Goes through those again, and takes the next marker, window or `done` that an edit has made the chart
    // miss. False when there is no more.
    bool (*take_late_message)(instance_context *c, inbox_reader *inbox);
} pending_steps;

INTERNAL void expect_pending(stance_group *group);

// Stands for an `on` or a `when` with a target, and outlives an edit of other states.
static inline stance_id late_audience(const stance_chart *chart, const chart_transition *line)
{
    const uint32_t first = chart->lines[chart->states[line->source].whens.first].transition->index;
    return chart->names[STANCE_ITEM_STATE][line->source].id + (line->index - first);
}

// ---- sleep.c ----

// When a timer or an edge is next due, or a guard on time changes.
static inline stance_time next_due(const instance_context *c)
{
    const stance_chart *chart = c->chart;
    stance_time due = UNLIKELY(chart->awaits_tests) ? playhead_test_due(c) : NEVER_DUE;
    due = chart->timer_count && first_timer(c)->due < due ? first_timer(c)->due : due;
    const chart_layer *layer = chart->layers;
    do
        due = state_of(c, layer)->due < due ? state_of(c, layer)->due : due;
    while (++layer < chart->layers_end);
    return due;
}

// The deadline of something that is due `wait` after this time of the group.
static inline uint32_t deadline_after(stance_time wait, const split_time *group_time)
{
    const stance_time within = group_time->in_epoch + wait;
    return (uint32_t)((within < EPOCH ? within : EPOCH) >> DEADLINE_STEP_BITS);
}

// A wait on a clock of this scale, in the group's time. It is rounded down by a flick on each clock, so that
// a deadline is never late.
static ALWAYS_INLINE stance_time wait_on_clock(stance_time wait, uint32_t scale)
{
    if (!UNLIKELY(scale != TABLE_RATE_ONE))
        return wait;
    const double unscaled = wait <= 0 ? 0
                            : scale   ? (double)(wait - 1) * (double)TABLE_RATE_ONE / scale - 1
                                      : (double)EPOCH;
    return unscaled < 0 ? 0 : unscaled < (double)EPOCH ? (stance_time)unscaled : EPOCH;
}

// The high half of the conditions, worked out from the record.
INTERNAL uint32_t own_conditions(const instance_context *c);

// Works out the columns of an instance whose state was replaced, and makes its next tick look at everything.
INTERNAL void wake_afresh(stance_group *group, uint32_t slot);

#endif
