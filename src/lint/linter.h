// What the parts of the linter share.
//
// Everything here errs on one side: a state that is not `is_reached` is never active, and a line that has a
// verdict never fires, but the reverse need not hold. A "line" is a transition, by its id in the model.
#ifndef LINT_LINTER_H
#define LINT_LINTER_H

#include "analysis/findings.h"
#include "lint/guards.h"
#include "lint/lint.h"

typedef struct index_range {
    uint32_t first, end;
} index_range;

// A state that a line may enter.
typedef struct lint_entry {
    model_id state, line;
    model_id needs;  // a history restores it, and only if this state has been active; or MODEL_NONE
    bool is_certain; // no history, `chance` or `score` has a say
} lint_entry;

// A line under one thing that can trigger it. A cause is an event, a marker, `done` or `when`.
typedef struct lint_listener {
    uint32_t cause;
    model_id source, line;
} lint_listener;

typedef enum write_time { WRITES_ON_ENTRY, WRITES_ON_EXIT, WRITES_IN_BLOCK } write_time;

// A request to a layer or an assignment to a var. Both are channels: layers by their id, then values.
typedef struct lint_write {
    uint32_t channel;
    model_id owner, line; // the state, and for a block its line
    uint32_t order;
    write_time time;
    bool hides_earlier;         // it, or one after it in its block, is sure to run
    const model_action *action; // NULL for the `stop` on leaving a `layer` state
} lint_write;

// The writes of which one is the latest while some state is active.
typedef struct lint_contents {
    ARRAY(const lint_write *) writes;
    bool may_be_unwritten;
    bool may_change; // while the state is active
} lint_contents;

typedef enum premise_kind {
    PREMISE_PLACE,     // the line's state is active
    PREMISE_GUARD,     // its guard is true
    PREMISE_UNREACHED, // the state `id` is not active
    PREMISE_VAR,       // the var `id` holds what was last assigned
    PREMISE_FINISHED,  // the layer `id` is not finished
    PREMISE_DURING,    // the window `id` is not open
    PREMISE_PLAYING,   // the motion `id` is not playing, or always is
    PREMISE_UNSTARTED, // the named timer `id` is not running
    PREMISE_DUE,       // the timer's delay has passed
    PREMISE_CLIP_END,  // the layer `id` has finished by then
    PREMISE_RIVAL,     // the line `id` does not win
    PREMISE_INNER,     // the states inside do not all take the cause `id`
} premise_kind;

// Something that is so whenever a line fires.
typedef struct lint_premise {
    formula holds;
    premise_kind kind;
    model_id id;
} lint_premise;

// Why a line never fires.
typedef struct lint_verdict {
    diagnostic_code code;
    const char *message, *help;
    ARRAY(related_place) related;
} lint_verdict;

// A timer that is sure to leave a state, at the latest after `time`.
typedef struct lint_deadline {
    int64_t time; // INT64_MAX if there is none
    model_id line;
} lint_deadline;

typedef struct lint_state {
    index_range arrivals; // in `arrivals`
    index_range whens;    // in `listeners`
    lint_deadline deadline;
    lint_deadline inner_deadline; // kept by lint_deadline_by_children
    bool has_inner_deadline;
    unsigned when_uses;      // the USES_ flags of its `when` lines and of those around it
    bool meets_parallel;     // it is, holds or lies in one
    bool has_vague_arrivals; // a line whose entries are not listed may enter it
    bool is_reached;
    uint32_t visit;
} lint_state;

typedef struct lint_line {
    formula guard;
    formula rests;   // for a `when`: it does not fire, as its guard is false or it or an earlier line holds
    model_id domain; // it exits what is inside this state; MODEL_NONE for the whole chart
    bool moves;      // it exits anything at all
    bool by_regions; // it exits only the regions of `domain` that hold a target
    bool can_hold;   // its targets lie strictly inside its state
    bool is_vague;   // it enters too much to list
    index_range entries; // in the order of the states
    const lint_verdict *verdict;
} lint_line;

typedef struct linter {
    const model *chart;
    arena *memory;
    lint_findings *out;
    const struct table *table; // its transitions are numbered as the model's
    guards guards;
    lint_state *states;
    lint_line *lines;
    model_id start; // one more line after the chart's own, which enters the initial states
    ARRAY(lint_entry) entries;
    uint32_t *arrivals;             // indexes of entries, state by state
    ARRAY(lint_listener) listeners; // in the order of their members
    ARRAY(lint_write) writes;       // by channel, owner and order
    bool *shares_position;          // by marker: some clip has it right after another
    bool *is_started;               // by named timer: some action starts it for more than 0
    work_budget flow_budget;
    uint32_t visit;
    model_ids pending;
    lint_contents contents;       // the latest answer of lint_find_contents
    ARRAY(lint_premise) premises; // the question that is being put together
    ARRAY(formula) formulas;
} linter;

static inline const model_state *state_at(const linter *l, model_id id)
{
    return &l->chart->states.items[id];
}

static inline const model_transition *transition_at(const linter *l, model_id line)
{
    return &l->chart->transitions.items[line];
}

static inline bool is_within(const linter *l, model_id outer, model_id inner)
{
    return outer == inner || model_holds(l->chart, outer, inner);
}

static inline bool is_timer(const model_transition *transition)
{
    return transition->trigger == MODEL_AFTER || transition->trigger == MODEL_EVERY;
}

// With a target or without.
static inline bool is_when(const model_transition *transition)
{
    return transition->trigger == MODEL_WHEN || transition->trigger == MODEL_WHEN_TURNS;
}

static inline bool may_fire(const linter *l, model_id line)
{
    return line == l->start ||
           (!l->lines[line].verdict && l->states[transition_at(l, line)->source].is_reached);
}

static inline int order_of(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

// outline.c: the state tree, and what lines do to it

void lint_outline(linter *l);
model_id lint_child_toward(const linter *l, model_id state, model_id inner);
bool lint_may_coexist(const linter *l, model_id a, model_id b);

// Whether they lie in different regions of a parallel.
bool lint_are_concurrent(const linter *l, model_id a, model_id b);

// Climbs to the next state that is a region, from `state` itself on. MODEL_NONE if there is none.
model_id lint_region_around(const linter *l, model_id state);

// Whether the line exits the state, if that is active.
bool lint_exits(const linter *l, model_id line, model_id state);
bool lint_conflict(const linter *l, model_id a, model_id b);
bool lint_can_hold(const linter *l, const model_transition *transition);

// The state whose being active makes a target so.
model_id lint_target_state(const linter *l, model_id target);

// Whether entering this state may make the chart done.
bool lint_may_end_chart(const linter *l, model_id state);

// A timer has no cause, nor has a `when` without a target.
size_t lint_cause_count(const model_transition *transition);
uint32_t lint_cause(const linter *l, const model_transition *transition, size_t index);

// The listeners for a cause in the states from `first` up to `end`.
index_range lint_listeners(const linter *l, uint32_t cause, model_id first, model_id end);

// entries.c

void lint_list_entries(linter *l);

// Sets `is_reached` by the lines that have no verdict.
void lint_reach(linter *l);

// writes.c

void lint_list_writes(linter *l);

static inline uint32_t channel_of_value(const linter *l, model_id value)
{
    return (uint32_t)l->chart->layers.count + value;
}

// The writes to a channel in the states from `first` up to `end`.
index_range lint_writes(const linter *l, uint32_t channel, model_id first, model_id end);

// flow.c

// Sets `contents` for a state, or with MODEL_NONE for any time, within the current question of `flow_budget`.
// Returns false if it cannot tell.
bool lint_find_contents(linter *l, uint32_t channel, model_id state);

// facts.c

enum { USES_FACTS = USES_VAR | USES_IN | USES_FINISHED | USES_PLAYING | USES_DURING | USES_TIMER };

void lint_find_shared_positions(linter *l);
void lint_add_premise(linter *l, premise_kind kind, model_id id, formula holds);
solver_answer lint_solve_premises(linter *l);

// Adds premises on what the guard reads, which hold whenever the state is active.
void lint_add_facts(linter *l, const model_expression *guard, model_id state);

bool lint_may_hear(linter *l, const model_transition *on_marker);

// Whether a motion or one in it has a marker or a window. Also true once `flow_budget` has run out.
bool lint_motion_has(linter *l, model_id motion, bool is_window, model_id mark);

// The play that a write is, or NULL.
const model_action *lint_play_of(const lint_write *write);

// rivals.c

void lint_translate_guards(linter *l);

// Adds a premise for each line that would win over this one, when it is triggered by its cause number
// `index`.
void lint_add_rivals(linter *l, model_id line, size_t index);

// Adds a premise for each `when` of the state and of those around it.
void lint_add_rest(linter *l, model_id state);

// timers.c

void lint_find_deadlines(linter *l);
rank_range lint_delay_of(const linter *l, const model_transition *timer);

// Adds premises on what is so when a timer is due.
void lint_add_due(linter *l, const model_transition *timer);

// The longest that a layer takes to finish after the state is entered, or INT64_MAX. Sets `contents`.
int64_t lint_time_to_finish(linter *l, model_id layer, model_id state);

// The longest that a state's children take to lead out of it, and a line by which they do.
lint_deadline lint_deadline_by_children(linter *l, model_id state);

// verdicts.c and reasons.c

// Finds the lines that never fire and the states that are never reached, and reports them.
void lint_judge(linter *l);

// Each makes a verdict, or NULL when memory has run out. The first is for premises that cannot all hold,
// of which those from `common` on are the rivals for the last cause.
lint_verdict *lint_verdict_from_premises(linter *l, model_id line, size_t common);
lint_verdict *lint_verdict_on_marker(linter *l, model_id line);
lint_verdict *lint_verdict_on_deadline(linter *l, model_id line, lint_deadline deadline);
lint_verdict *lint_new_verdict(linter *l, diagnostic_code code, const char *help, const char *format, ...)
    PRINTF_LIKE(4, 5);

// The other rules, each in a file of its own

void lint_unused(lint_findings *out);
void lint_loops(linter *l);
void lint_marks(linter *l);
void lint_delays(linter *l);
void lint_regions(linter *l);
void lint_histories(linter *l);
void lint_blends(guards *g, lint_findings *out);

#endif
