// One instance while it is being stepped or read, and the parts of a tick that work on it.
#ifndef RUNTIME_STEP_H
#define RUNTIME_STEP_H

#include "runtime/group.h"

enum { STEP_LIMIT = 1000, RECENT_TRANSITIONS = 32 };

typedef struct {
    stance_group *group;
    const stance_chart *chart;
    size_t plane_stride;
    uint32_t *recent;    // the last RECENT_TRANSITIONS transitions taken, for the message of a loop
    struct probe *probe; // set on a copy from which a reflex is being learnt

    union {
        uint8_t *bytes;
        record *record;
    };
    uint32_t *planes; // its row of the first
    stance_time now;
    uint32_t slot;
    uint32_t facts;
    uint32_t stale;      // facts that must be asked for or computed before they are read
    uint32_t facts_read; // of use only to a probe
    change_set changed;  // since the `when` lines were last searched; it then passes on to the next two
    change_set untried;  // since the held events were last tried
    change_set unread;   // since the live expressions were last read
    uint64_t broken;     // of the first 64 `never` lines, those reported in this tick
    uint32_t steps, taken;
    stance_status halt; // STANCE_ERROR_LOOP, _MEMORY or, for a probe, _LIMIT: nothing more is taken
    bool edge_may_be_due, timer_may_be_due;
    const table_cell *parameters;

    // These are 0 between instants.
    uint32_t requests; // layers that have one
    uint32_t raised_first, raised_end, raised_count;
    bool has_action_fades;
} step;

#define PART(s, type, offset) ((type *)(void *)((s)->bytes + (offset)))

// A step for this group, which is then aimed at one instance after another.
INTERNAL step step_for(stance_group *group);

static inline void aim_at(step *s, uint32_t slot)
{
    const stance_group *group = s->group;
    s->slot = slot;
    s->bytes = record_bytes(group, slot);
    s->planes = group->columns.planes + slot;
    s->facts = group->columns.facts[slot];
    s->now = read_clock(s->record, group->now).time;
}

// The instance in a slot, at the time of its clock.
INTERNAL step view_of(stance_group *group, uint32_t slot);

static inline uint64_t default_seed(stance_instance instance)
{
    return (uint64_t)(instance.generation / 2) << 32 | instance.slot;
}

// Counts a step toward the loop limit. False if it must not be taken.
static inline bool count_step(step *s)
{
    if (UNLIKELY(++s->steps > STEP_LIMIT) && !s->halt)
        s->halt = STANCE_ERROR_LOOP;
    return !s->halt;
}

static inline bool wants_report(const step *s, uint32_t kind)
{
    return s->group->wanted_reports & STANCE_REPORTS(kind);
}

// Queues a report if it is wanted, and returns it for its details to be written.
static inline queued_report *report_with(step *s, uint32_t kind, uint32_t layer, uint32_t index,
                                         size_t details_size)
{
    stance_group *group = s->group;
    if (!wants_report(s, kind))
        return NULL;
    queued_report *queued = queue_push(&group->reports, &group->heap, details_size);
    if (UNLIKELY(!queued)) {
        s->halt = STANCE_ERROR_MEMORY;
        return NULL;
    }
    *queued = (queued_report){s->now,        {group->columns.users[s->slot]},
                              s->slot,       group->columns.generations[s->slot],
                              index,         (uint16_t)layer,
                              (uint8_t)kind, DETAILS_NONE};
    return queued;
}

INTERNAL void queue_report(step *s, uint32_t kind, uint32_t layer, uint32_t index);

static inline void report(step *s, uint32_t kind, uint32_t layer, uint32_t index)
{
    if (wants_report(s, kind))
        queue_report(s, kind, layer, index);
}

// ---- instant.c ----

INTERNAL bool settle_fully(step *s);

// Returns whether it did anything. Most calls have nothing to look at.
static inline bool settle(step *s)
{
    const stance_chart *chart = s->chart;
    if (s->changed & chart->when_changes || s->raised_count ||
        (s->record->held && (s->changed | s->untried) & chart->held_changes))
        return settle_fully(s);
    s->unread |= s->changed;
    s->changed = 0;
    return false;
}
INTERNAL void conclude(step *s);

// Leaves an instance that looped in a state from which it can go on, and tells the game.
INTERNAL void end_loop(step *s);

// ---- evaluate.c ----

INTERNAL table_cell evaluate(step *s, uint32_t code);

// For code that leaves several cells. `cells` has room for TABLE_STACK_LIMIT.
INTERNAL void evaluate_all(step *s, uint32_t code, table_cell *cells);

INTERNAL float evaluate_quick(step *s, const chart_quick *quick);

// For facings, blends, rates and weights, of which no reflex is made.
static inline float evaluate_float(step *s, uint32_t code)
{
    const chart_quick *quick = &s->chart->quick[code];
    return UNLIKELY(quick->form != QUICK_PLANE) ? evaluate_quick(s, quick)
                                                : table_cell_float(s->planes[quick->word * s->plane_stride]);
}

// Asks for or computes these stale facts.
INTERNAL void refresh_facts(step *s, uint32_t bits);

static inline bool guard_holds(step *s, const chart_guard *guard)
{
    s->facts_read |= guard->mask;
    if (UNLIKELY(guard->mask & s->stale))
        refresh_facts(s, guard->mask & s->stale);
    return ((s->facts & guard->mask) == guard->wanted) != guard->negated &&
           (!guard->parameter || s->parameters[guard->parameter - 1] == guard->argument) &&
           (guard->code == TABLE_NONE || evaluate(s, guard->code));
}

static inline table_cell read_value(const step *s, const chart_value *value)
{
    return value->home == HOME_FACT ? (s->facts & value->at) != 0
           : value->home == HOME_PLANE
               ? read_words(s->planes + value->at * s->plane_stride, s->plane_stride, value->type)
               : read_words(PART(s, uint32_t, value->at), 1, value->type);
}

// Sets a var or a facing.
INTERNAL void assign_value(step *s, const chart_value *value, table_cell cell);

// ---- actions.c, facing.c ----

INTERNAL void run_actions(step *s, table_range actions);
INTERNAL void update_facings(step *s);

// ---- states.c ----

static inline bool is_active(const step *s, uint32_t state)
{
    const chart_state *known = &s->chart->states[state];
    return state ? s->record->lanes[known->lane] - state < known->end - state
                 : s->record->flags & RECORD_STARTED;
}

static inline stance_time entry_time(const step *s, uint32_t state)
{
    uint32_t at = s->chart->states[state].entered_at;
    return at ? *PART(s, stance_time, at) : 0;
}

// The active leaves in the file's order, when no state is missing: first_leaf, then next_leaf until NULL.
static inline const chart_state *first_leaf(const step *s)
{
    return &s->chart->states[s->record->lanes[0]];
}

static inline const chart_state *next_leaf(const step *s, const chart_state *leaf)
{
    return leaf->next_lane ? &s->chart->states[s->record->lanes[leaf->next_lane]] : NULL;
}

// The active state that follows `state` in the file's order, or 0. States may be missing.
INTERNAL uint32_t next_active_state(const step *s, uint32_t state);

// The child of `state` that holds `descendant`.
INTERNAL uint32_t child_toward(const stance_chart *chart, uint32_t state, uint32_t descendant);

// Whether a parallel's regions are all final, or the chart is in a final child.
INTERNAL bool is_complete(const step *s, uint32_t state);

// Takes the first `count` transitions in the workspace's `selected`, as one set.
INTERNAL void take_transitions(step *s, uint32_t count);

// On the first tick, and after a load.
INTERNAL void enter_missing_states(step *s);
INTERNAL void exit_all_states(step *s);

// ---- select.c: each leaves a set of transitions in the workspace's `selected`, and returns its size ----

// Searches the states that these changes can concern.
INTERNAL uint32_t select_whens(step *s, change_set changed);

// For an event or a marker.
INTERNAL uint32_t select_reactions(step *s, uint32_t cause);
INTERNAL uint32_t select_on_done(step *s, uint32_t state);

static inline uint32_t marker_cause(const stance_chart *chart, uint32_t marker)
{
    return chart->table.count[TABLE_EVENTS] + marker;
}

static inline uint32_t done_cause(const stance_chart *chart)
{
    return marker_cause(chart, chart->table.count[TABLE_MARKERS]);
}

// ---- events.c ----

// `arguments` are an event's, or for `done` the one state.
INTERNAL void raise_event(step *s, uint32_t cause, const table_cell *arguments, uint32_t count);
INTERNAL bool take_raised_event(step *s);
INTERNAL bool take_held_event(step *s);

static inline held_event *held_of(const step *s, uint32_t event)
{
    return PART(s, held_event, s->chart->held_at[event]);
}

// The held events, oldest first: oldest_held, then next_held until TABLE_NONE.
static inline uint32_t oldest_held(const step *s)
{
    return s->record->held - 1U;
}

static inline uint32_t next_held(const step *s, uint32_t event)
{
    uint32_t newer = held_of(s, event)->newer;
    return newer == s->record->held ? TABLE_NONE : newer - 1;
}

// Makes an event, whose arguments are in the workspace's `parameters`, the newest that is held.
INTERNAL void hold_event(step *s, uint32_t event, stance_time end);

// Takes, holds or drops an event whose arguments are in the workspace's `parameters`.
INTERNAL void receive_event(step *s, uint32_t event);

// Drops the held events whose buffer ended before `time`, and returns when the next will have.
INTERNAL stance_time expire_held_events(step *s, stance_time time);

static inline void drop_raised_events(step *s)
{
    s->raised_first = s->raised_end = s->raised_count = 0;
}

// ---- timers.c ----

static inline stance_time *timer_due(const step *s, const chart_transition *timer)
{
    return PART(s, stance_time, s->chart->dues_at) + timer->timer;
}

static inline const chart_transition *state_timer(const stance_chart *chart, const chart_state *state,
                                                  uint32_t number)
{
    return &chart->transitions[chart->state_timers[state->timers.first + number]];
}

INTERNAL void start_timer(step *s, const chart_transition *timer);
INTERNAL void cancel_timer(step *s, const chart_transition *timer);
INTERNAL bool take_timer(step *s);

// When a comparison of `elapsed` in an active state next changes.
INTERNAL stance_time next_threshold(const step *s);

#endif
