// The steps that a tick is made of.
#ifndef RUNTIME_TICK_STEPS_H
#define RUNTIME_TICK_STEPS_H

#include "runtime/tick/tick.h"

// Counts a step toward the loop limit. False if it must not be taken.
static inline bool count_step(instance_context *c)
{
    need_checkpoint(c);
    if (UNLIKELY(++c->steps > STEP_LIMIT) && !c->halt)
        c->halt = STANCE_ERROR_LOOP;
    return !c->halt;
}

// ---- scan.c ----

// A scan covers this many slots, so that their columns are still in the cache when they wake.
enum { SCAN_SLOTS = 256 };

// Brings the conditions of some slots up to date: asks the predicates that they watch, and compares the
// inputs that were set.
INTERNAL void read_inputs(stance_group *group, uint32_t first, uint32_t end);

// Lists the slots that must wake by this deadline, and returns how many.
INTERNAL uint32_t find_awake(const columns *c, uint32_t first, uint32_t end, uint32_t deadline,
                             uint32_t *slots);

// Whether a group has one slot, which after take_simple_inputs leaves a tick nothing to do but move its time
// on.
INTERNAL bool lone_instance_sleeps(stance_group *group, stance_time dt);

// ---- steady.c ----

// Takes the changed inputs of instances that sleep, where they only move simple rates and weights. Leaves in
// the list those that need more by this deadline, and returns how many.
INTERNAL uint32_t take_simple_inputs(const stance_group *group, uint32_t *slots, uint32_t count,
                                     uint32_t deadline);

// For a group of one slot. Returns whether it took them, and leaves the deadline to the caller.
INTERNAL bool take_simple_inputs_alone(const stance_group *group);

// ---- sleep.c ----

// Points the group's context at an instance, with what has changed while it slept.
INTERNAL void wake(instance_context *c, uint32_t slot);

// Writes its columns, with what will wake it. Its clock reads `end` when the group's reads `group_time`.
INTERNAL void fall_asleep(instance_context *c, stance_time due, stance_time end,
                          const split_time *group_time);

// The column bits on which it now depends.
INTERNAL uint32_t watch_of(const instance_context *c);

// Puts it back as it was at its checkpoint.
INTERNAL void undo_wake(instance_context *c);

// ---- actions.c and facings.c ----

INTERNAL void run_actions(instance_context *c, table_range actions);
INTERNAL void update_facings(instance_context *c);

// Above 0 if the vector is less than half a turn past the border.
static inline double side_of(direction border, double x, double y)
{
    return border.x * y - border.y * x;
}

// Enough for a facing to stay, whatever its width.
static inline bool is_well_within_sector(const chart_facing *facing, uint32_t sector, double x, double y)
{
    return side_of(facing->sectors[sector].low, x, y) >= 0 &&
           side_of(facing->sectors[sector].high, x, y) <= 0;
}

// ---- states.c ----

// Takes the first `count` transitions in the workspace's `selected`, as one set.
INTERNAL void take_transitions(instance_context *c, uint32_t count);
INTERNAL void take_transitions_here(instance_context *c, uint32_t count); // the same, inline

// On the first tick, and after a load.
INTERNAL void enter_missing_states(instance_context *c);
INTERNAL void exit_all_states(instance_context *c);

// ---- select.c: each leaves a set of transitions in the workspace's `selected`, and returns its size ----

// Searches the states that these changes can concern.
INTERNAL uint32_t select_whens(instance_context *c, change_set changed);

// The first `when` without a target whose guard has turned true. It unlatches those that are false.
INTERNAL uint32_t select_turned_when(instance_context *c, change_set changed);

// For an event or a marker.
INTERNAL uint32_t select_reactions(instance_context *c, uint32_t cause);
INTERNAL uint32_t select_on_done(instance_context *c, uint32_t state);

// ---- events.c ----

// `arguments` are an event's, or for `done` the one state.
INTERNAL void raise_event(instance_context *c, uint32_t cause, const table_cell *arguments, uint32_t count);

// Finds, for each group, the one of its events in the inbox that will not be dropped.
INTERNAL void rank_sent_events(instance_context *c, inbox_reader inbox);

// Does nothing unless it is held. `newcomer` is the event that displaces it, or TABLE_NONE.
INTERNAL void discard_held_event(instance_context *c, uint32_t event, uint32_t newcomer);

// Each takes, holds or drops the next event of its kind.
INTERNAL void take_sent_event(instance_context *c, inbox_reader *inbox);
INTERNAL bool take_raised_event(instance_context *c);
INTERNAL bool take_held_event(instance_context *c);

static inline void drop_raised_events(instance_context *c)
{
    c->raised_first = c->raised_end = c->raised_count = 0;
}

// ---- timers.c ----

INTERNAL void cancel_timers(instance_context *c, const chart_state *state);

// A length of 0 or less ends it.
INTERNAL void set_named_timer(instance_context *c, uint32_t timer, stance_time length);

// These two are for a chart that has timer slots.
INTERNAL void pass_thresholds(instance_context *c);
INTERNAL bool take_timer(instance_context *c);

// ---- faults.c ----

// Counts an instant toward the loop limit.
INTERNAL void count_instant(instance_context *c);

// Leaves an instance that looped in a state from which it can go on, and tells the game.
INTERNAL void end_loop(instance_context *c);

INTERNAL void check_nevers(instance_context *c);

#endif
