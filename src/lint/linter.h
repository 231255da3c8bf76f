// What the parts of the linter share.
//
// Everything here errs on one side: a state that is not `is_reached` is never active, and a line that has a
// verdict never fires, but the reverse need not hold. The linter reads the table, and the model only for
// names and places.
#ifndef LINT_LINTER_H
#define LINT_LINTER_H

#include "analysis/findings.h"
#include "analysis/formulas.h"
#include "analysis/trials.h"
#include "lint/lint.h"

// The writes to a layer or a var of which one is the latest while some state is active.
typedef struct lint_contents {
    site_list writes;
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
    PREMISE_PRIORITY,  // the line `id` does not win
    PREMISE_INNER,     // the states inside do not all take the line's cause number `id`
} premise_kind;

// Something that is so whenever a line fires.
typedef struct lint_premise {
    formula holds;
    premise_kind kind;
    uint32_t id;
} lint_premise;

// A timer that is sure to leave a state, at the latest after `time`.
typedef struct lint_deadline {
    int64_t time; // INT64_MAX if there is none
    uint32_t line;
} lint_deadline;

typedef struct lint_state {
    lint_deadline deadline;
    lint_deadline inner_deadline, leaving; // kept by timers.c: for leaving it by its children, and its parent
    bool has_inner_deadline, has_leaving;
    uint32_t visit;
} lint_state;

typedef struct lint_line {
    bool has_looped;
    bool is_dead;       // set only after the verdict is worded, whose reasons still count what the line does
    diagnostic verdict; // why it never fires: only a code, a message, its help and related places
} lint_line;

typedef struct linter {
    const model *chart;
    arena *memory;
    lint_findings *out;
    const table *table;
    chart_shape shape;
    chart_formulas formulas;
    const span *action_spans;
    lint_state *states;
    bool *is_reached; // by state
    lint_line *lines;
    work_budget flow_budget;
    uint32_t visit;
    index_list pending;
    bool *gets_through;           // by action, for flow.c
    lint_contents contents;       // the latest answer of lint_find_contents
    ARRAY(lint_premise) premises; // the question that is being put together
    ARRAY(formula) asked;
} linter;

static inline const table_transition *line_at(const linter *l, uint32_t line)
{
    return &l->table->transitions[line];
}

// With a target or without.
static inline bool is_when(const table_transition *line)
{
    return line->trigger == TABLE_WHEN || line->trigger == TABLE_WHEN_TURNS;
}

static inline span span_of_line(const linter *l, uint32_t line)
{
    return place_of_line(l->chart, line).text;
}

static inline const model_motion *written_motion(const linter *l, uint32_t motion)
{
    return &l->chart->motions.items[l->chart->numbered_motions.items[motion]];
}

// A guard that is absent reads nothing.
static inline const term *guard_of(const linter *l, uint32_t line)
{
    static const term none;
    return line_at(l, line)->guard == TABLE_NONE ? &none : term_of_code(&l->shape, line_at(l, line)->guard);
}

static inline leaf_list leaves_of_guard(const linter *l, uint32_t line, unsigned reads)
{
    leaf_list leaves = {0};
    terms_list_leaves(&l->shape.terms, guard_of(l, line), reads, &leaves);
    return leaves;
}

static inline formula formula_of(const linter *l, const term *node)
{
    return l->formulas.of_term[node - l->shape.terms.all.items];
}

// The `play` that a write is, or NULL.
static inline const table_play *play_of(const linter *l, chart_site write)
{
    const table_action *action = write.action == TABLE_NONE ? NULL : &l->table->actions[write.action];
    return action && action->kind == TABLE_PLAY ? &l->table->plays[action->target] : NULL;
}

static inline bool may_fire(const linter *l, uint32_t line)
{
    return line == l->shape.start || (!l->lines[line].is_dead && l->is_reached[line_at(l, line)->source]);
}

// flow.c

// Sets `contents` from the writes to a layer or a var, for a state or with TABLE_NONE for any time, within
// the current question of `flow_budget`. Returns false if it cannot tell.
bool lint_find_contents(linter *l, const site_list *writes, uint32_t state);

// facts.c

// A marker or a window that a line waits for.
typedef struct awaited_mark {
    uint32_t line, id;
    uint32_t layer; // the only one that counts, or TABLE_NONE
    bool is_window;
    const char *kind; // "marker" or "window"
    const model_name *written;
} awaited_mark;

// That of an `on marker`, or of a guard's leaf that has READS_DURING.
awaited_mark lint_awaited_mark(const linter *l, uint32_t line, const term *during);

// Each is also true once `flow_budget` has run out.
bool lint_motion_has(linter *l, uint32_t motion, awaited_mark mark);
bool lint_may_hear(linter *l, awaited_mark mark, uint32_t state);

void lint_add_premise(linter *l, premise_kind kind, uint32_t id, formula holds);
solver_answer lint_solve_premises(linter *l);

// Adds premises on what a line's guard reads, which hold whenever its state is active.
void lint_add_facts(linter *l, uint32_t line);

// priorities.c

// Adds a premise for each line that would win over this one, when it is triggered by its cause `number`.
void lint_add_priorities(linter *l, uint32_t line, uint32_t number);

// Adds a premise for each `when` of the state and of those around it.
void lint_add_rest(linter *l, uint32_t state);

// timers.c

void lint_find_deadlines(linter *l);
interval lint_delay_of(const linter *l, uint32_t timer);

// Adds premises on what is so when a timer is due.
void lint_add_due(linter *l, uint32_t timer);

// The longest that a layer takes to finish after the state is entered, or INT64_MAX. Sets `contents`.
int64_t lint_time_to_finish(linter *l, uint32_t layer, uint32_t state);

// The longest that a state's children take to lead out of it, and a line by which they do.
lint_deadline lint_deadline_by_children(linter *l, uint32_t state);

// verdicts.c and reasons.c

// Finds the lines that never fire and the states that are never reached, and reports them.
void lint_judge(linter *l);

// Each gives a line its verdict. The first is for premises that cannot all hold, of which those from `common`
// onward concern the lines that win for the last cause. LINT_HELP and LINT_RELATE then add to the verdict.
void lint_verdict_from_premises(linter *l, uint32_t line, size_t common);
void lint_verdict_on_mark(linter *l, awaited_mark mark);
void lint_verdict_on_deadline(linter *l, uint32_t line, lint_deadline deadline);
void lint_give_verdict(linter *l, uint32_t line, diagnostic_code code, const char *help, const char *format,
                       ...) PRINTF_LIKE(5, 6);

// Such as " when speed = 2.5, lean = 0 and armed = true", after `lead`; or "" for no values.
const char *lint_example(const linter *l, const char *lead, const leaf_list *values, const int64_t *keys);

// The other rules, each in a file of its own

void lint_unused(lint_findings *out);
void lint_loops(linter *l);
void lint_marks(linter *l);
void lint_delays(linter *l);
void lint_regions(linter *l);
void lint_histories(linter *l);
void lint_blends(linter *l); // without a table, only for nodes at one place

#endif
