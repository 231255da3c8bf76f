// The rule `transition-loop`.
//
// It looks for a cycle of `when` lines whose conditions can hold together, as far as they read what stays the
// same within an instant. The solver then gives values, and only a rehearsal with those proves the loop.
#include "lint/rehearsal.h"

enum {
    SEARCH_STEPS_A_LINE = 24,
    SPARE_SEARCH_STEPS = 200000,
    REHEARSAL_STEPS = 200,
    SPARE_REHEARSAL_STEPS = 400000,
    MOST_LINES_SHOWN = 16,
    MOST_CONSTANTS = 8,
};

// The end of a path of lines.
typedef struct path_end {
    model_id line;
    uint32_t previous, length;
} path_end;

typedef struct loop_line {
    formula condition; // what is left of its premises without all that a loop may change
    bool has_condition;
    bool is_reported;
} loop_line;

typedef struct loop_search {
    linter *l;
    loop_line *lines;
    bool *is_steady; // by variable
    work_budget budget;
    ARRAY(path_end) paths; // the first has only the line that the search starts from
    rehearsal rehearsal;
} loop_search;

static bool runs_by_when(const linter *l, const lint_write *write)
{
    if (write->time == WRITES_IN_BLOCK)
        return transition_at(l, write->line)->trigger == MODEL_WHEN;
    return l->states[write->owner].visit == l->visit;
}

// In a loop, a state that is exited is also entered.
static void find_steady_values(loop_search *s)
{
    linter *l = s->l;
    l->visit++;
    for (size_t i = 0; i < l->entries.count; i++) {
        const lint_entry *entry = &l->entries.items[i];
        if (entry->line != l->start && transition_at(l, entry->line)->trigger == MODEL_WHEN)
            l->states[entry->state].visit = l->visit;
    }
    for (model_id id = 0; id < l->chart->values.count; id++)
        s->is_steady[guards_variable(&l->guards, MODEL_VALUE, id)] = true;
    for (size_t i = 0; i < l->writes.count; i++) {
        const model_action *action = l->writes.items[i].action;
        if (action && action->kind == MODEL_ASSIGN && runs_by_when(l, &l->writes.items[i]))
            s->is_steady[guards_variable(&l->guards, MODEL_VALUE, action->id)] = false;
    }
}

static bool requests_on_entry(const linter *l, model_id state, model_id layer)
{
    index_range writes = lint_writes(l, layer, state, state + 1);
    return writes.first < writes.end && l->writes.items[writes.first].time == WRITES_ON_ENTRY &&
           l->writes.items[writes.first].hides_earlier;
}

// Whether the guard is false whenever its state has just been entered.
static bool needs_time(linter *l, model_id line)
{
    guards *g = &l->guards;
    const model_transition *transition = transition_at(l, line);
    if (!(transition->guard->uses & (USES_FINISHED | USES_ELAPSED)) ||
        !lint_exits(l, line, transition->source))
        return false;
    formula fresh = formula_at_most(&g->solver, guards_variable(g, MODEL_ELAPSED, transition->source), 0);
    leaf_list awaited = {0};
    guards_list_leaves(transition->guard, USES_FINISHED, &awaited);
    for (size_t i = 0; i < awaited.count; i++)
        if (requests_on_entry(l, transition->source, awaited.items[i]->id))
            fresh = formula_and(&g->solver, fresh, formula_not(guards_condition(g, awaited.items[i])));
    return solver_refutes(&g->solver, fresh, l->lines[line].guard);
}

// Adds what it takes for a `when` to fire in its state.
static void add_firing(linter *l, model_id line)
{
    lint_add_premise(l, PREMISE_GUARD, line, l->lines[line].guard);
    lint_add_premise(l, PREMISE_GUARD, line, formula_not(l->lines[line].rests));
    lint_add_rivals(l, line, 0);
}

static formula join_premises(linter *l, size_t first, size_t count)
{
    if (count <= 1)
        return count ? l->premises.items[first].holds : FORMULA_TRUE;
    formula left = join_premises(l, first, count / 2);
    return formula_and(&l->guards.solver, left, join_premises(l, first + count / 2, count - count / 2));
}

static formula condition_of(loop_search *s, model_id line)
{
    linter *l = s->l;
    guards *g = &l->guards;
    loop_line *known = &s->lines[line];
    if (known->has_condition)
        return known->condition;
    known->has_condition = true;
    known->condition = FORMULA_FALSE;
    if (may_fire(l, line) && !needs_time(l, line)) {
        l->premises.count = 0;
        add_firing(l, line);
        known->condition =
            solver_project(&g->solver, g->active[transition_at(l, line)->source],
                           join_premises(l, 0, l->premises.count), s->is_steady, g->leaf_count);
    }
    return known->condition;
}

static void add_path_conditions(loop_search *s, path_end end)
{
    for (uint32_t left = end.length; left; left--, end = s->paths.items[end.previous])
        lint_add_premise(s->l, PREMISE_GUARD, end.line, s->lines[end.line].condition);
}

// Reporting

static bool is_changed(loop_search *s, const model_expression *value)
{
    return range_rank_of(value->type, lint_rehearsed_value(&s->rehearsal, value)) !=
           range_rank_of(value->type, s->l->chart->values.items[value->id].initial);
}

// Other guards may have a part too, by being false. Their values are named where they are not the initial
// ones.
static void list_changed_values(loop_search *s, leaf_list *values)
{
    for (size_t i = 0; i < s->rehearsal.read.count; i++)
        if (is_changed(s, s->rehearsal.read.items[i]))
            guards_list_leaves(s->rehearsal.read.items[i], USES_VALUES, values);
}

// What each var can hold is known, but not what two of them can hold at once.
static bool needs_several_vars(loop_search *s)
{
    size_t count = 0;
    for (size_t i = 0; i < s->rehearsal.read.count; i++)
        count += s->rehearsal.read.items[i]->uses & USES_VAR && is_changed(s, s->rehearsal.read.items[i]);
    return count > 1;
}

static void report(loop_search *s, model_id first)
{
    linter *l = s->l;
    const model_ids *taken = &s->rehearsal.taken;
    model_id shown[MOST_LINES_SHOWN] = {first};
    size_t count = 1;
    leaf_list values = {0};
    guards_list_leaves(transition_at(l, first)->guard, USES_VALUES, &values);
    for (size_t i = 0; i < taken->count && count < MOST_LINES_SHOWN; i++) {
        size_t place = 0;
        while (place < count && shown[place] != taken->items[i])
            place++;
        if (place < count)
            continue;
        shown[count++] = taken->items[i];
        guards_list_leaves(transition_at(l, taken->items[i])->guard, USES_VALUES, &values);
    }
    list_changed_values(s, &values);
    const char *example = lint_example(l->out, &values, lint_rehearsed_value, &s->rehearsal);
    const model_transition *transition = transition_at(l, first);
    diagnostic *item = lint_report(l->out, CODE_TRANSITION_LOOP, transition->span, transition->use_span,
                                   "this loops forever%s%s", values.count ? " when " : "", example);
    diagnostic_help(l->out->problems, item, "%s",
                    count > 1
                        ? "make the guards exclude each other, or let time pass with `after`"
                        : "it is still true after it has fired: move it to a state that it leaves for good");
    for (size_t i = 1; i < count; i++)
        diagnostic_relate(l->out->problems, item, transition_at(l, shown[i])->span, "the loop goes on here");
}

// Another region may be in a loop of its own at the same time, which then gets its own warning.
static bool is_separate(const linter *l, model_id line, model_id start)
{
    const model_transition *transition = transition_at(l, line);
    return lint_are_concurrent(l, transition->source, transition_at(l, start)->source) &&
           !(transition->guard->uses & (USES_IN | USES_VAR));
}

// Returns whether the starting line loops.
static bool rehearse(loop_search *s)
{
    model_id start = s->paths.items[0].line, first = start;
    model_ids *taken = &s->rehearsal.taken;
    if (!lint_rehearse(&s->rehearsal) || needs_several_vars(s))
        return false;
    size_t kept = 0;
    bool has_start = false;
    for (size_t i = 0; i < taken->count; i++) {
        model_id line = taken->items[i];
        if (is_separate(s->l, line, start))
            continue;
        has_start |= line == start;
        first = line < first ? line : first;
        taken->items[kept++] = line;
    }
    taken->count = kept;
    if (!has_start)
        return false;
    if (!s->lines[first].is_reported)
        report(s, first);
    for (size_t i = 0; i < kept; i++)
        s->lines[taken->items[i]].is_reported = true;
    return true;
}

// Searching

static void list_constants(const model_expression *expression, leaf_list *constants)
{
    if (expression->operation == MODEL_CONSTANT && constants->count < MOST_CONSTANTS)
        constants->items[constants->count++] = expression;
    for (size_t i = 0; i < expression->operand_count && constants->count < MOST_CONSTANTS; i++)
        list_constants(model_operand_of(expression, i), constants);
}

// The solver's example says nothing of the values inside a term such as `length(x, y)`. A loop tends to lie
// on a border, so the guards' constants are tried for them, and 1 where there are none.
static bool rehearse_borders(loop_search *s, path_end end)
{
    const linter *l = s->l;
    leaf_list values = {0}, constants = {0};
    for (uint32_t left = end.length; left; left--, end = s->paths.items[end.previous]) {
        if (!l->lines[end.line].has_terms)
            continue;
        guards_list_leaves(transition_at(l, end.line)->guard, USES_INPUT, &values);
        list_constants(transition_at(l, end.line)->guard, &constants);
    }
    for (size_t i = 0; i < values.count * (constants.count + 1) && budget_spend(&s->budget, 1); i++) {
        const model_expression *value = values.items[i % values.count];
        const model_expression *constant =
            i / values.count < constants.count ? constants.items[i / values.count] : NULL;
        if (constant && !model_same_type(constant->type, value->type))
            continue;
        s->rehearsal.given = value;
        s->rehearsal.given_rank =
            constant ? range_rank_of(constant->type, constant->constant)
                     : range_example(value->type, (rank_range){1, range_of_type(l->chart, value->type).high});
        if (rehearse(s))
            return true;
    }
    return false;
}

static bool try_example(loop_search *s, path_end end)
{
    s->rehearsal.given = NULL;
    return lint_solve_premises(s->l) == SOLVER_POSSIBLE && (rehearse(s) || rehearse_borders(s, end));
}

static bool try_cycle(loop_search *s, path_end end)
{
    linter *l = s->l;
    model_id start = s->paths.items[0].line, origin = transition_at(l, start)->source;
    budget_spend(&s->budget, end.length);
    l->premises.count = 0;
    lint_add_premise(l, PREMISE_PLACE, origin, l->guards.active[origin]);
    add_path_conditions(s, end);
    add_firing(l, start);
    path_end next = end;
    for (uint32_t left = end.length; left; left--, next = s->paths.items[next.previous])
        lint_add_facts(l, transition_at(l, next.line)->guard, origin);
    if (try_example(s, end))
        return true;
    // The conditions leave out what some loop may change, but this one may leave it alone.
    size_t count = l->premises.count;
    for (next = end; next.length > 1; next = s->paths.items[next.previous]) {
        unsigned uses = transition_at(l, next.line)->guard->uses;
        if (uses & (USES_VAR | USES_IN | USES_FINISHED))
            lint_add_premise(l, PREMISE_GUARD, next.line, l->lines[next.line].guard);
    }
    return l->premises.count > count && try_example(s, end);
}

static bool is_on_path(const loop_search *s, path_end end, model_id line)
{
    while (end.line != line && end.length > 1)
        end = s->paths.items[end.previous];
    return end.line == line;
}

// Extends a path by each `when` of a state, and returns whether that finds a loop. A cycle is only searched
// for from its first line.
static bool extend(loop_search *s, uint32_t index, model_id state)
{
    linter *l = s->l;
    path_end end = s->paths.items[index];
    model_id start = s->paths.items[0].line;
    for (uint32_t i = l->states[state].whens.first;
         i < l->states[state].whens.end && budget_spend(&s->budget, 1); i++) {
        path_end longer = {l->listeners.items[i].line, index, end.length + 1};
        // A line that can hold does so right after it has fired.
        if (longer.line == start && !(end.length == 1 && lint_can_hold(l, transition_at(l, start))) &&
            try_cycle(s, end))
            return true;
        if (longer.line <= start || !budget_spend(&s->budget, longer.length) ||
            is_on_path(s, end, longer.line) || condition_of(s, longer.line) == FORMULA_FALSE)
            continue;
        l->premises.count = 0;
        add_path_conditions(s, longer);
        if (lint_solve_premises(l) == SOLVER_POSSIBLE)
            ARRAY_APPEND(l->memory, &s->paths, longer);
    }
    return false;
}

// What can fire next belongs to a state that the last line entered, or to one around those.
static bool extend_everywhere(loop_search *s, uint32_t index)
{
    const linter *l = s->l;
    const lint_line *line = &l->lines[s->paths.items[index].line];
    for (uint32_t i = line->entries.first; i < line->entries.end && budget_spend(&s->budget, 1); i++)
        if (extend(s, index, l->entries.items[i].state))
            return true;
    for (model_id state = line->domain; state != MODEL_NONE; state = state_at(l, state)->parent)
        if (extend(s, index, state))
            return true;
    return false;
}

static void search_from(loop_search *s, model_id line)
{
    budget_begin(&s->budget);
    s->paths.count = 0;
    if (s->lines[line].is_reported || condition_of(s, line) == FORMULA_FALSE ||
        !ARRAY_APPEND(s->l->memory, &s->paths, (path_end){line, 0, 1}))
        return;
    for (uint32_t next = 0; next < s->paths.count && s->budget.left; next++)
        if (extend_everywhere(s, next))
            return;
}

void lint_loops(linter *l)
{
    loop_search s = {
        l, .budget = {.share = SEARCH_STEPS_A_LINE, .saved = SPARE_SEARCH_STEPS},
        .rehearsal = {.l = l, .budget = {.share = REHEARSAL_STEPS, .saved = SPARE_REHEARSAL_STEPS}}};
    s.lines = ARENA_ARRAY(l->memory, loop_line, l->start);
    s.is_steady = ARENA_ARRAY(l->memory, bool, l->guards.leaf_count);
    if (!s.lines || !s.is_steady)
        return;
    find_steady_values(&s);
    for (model_id line = 0; line < l->start && !l->memory->failed; line++)
        if (transition_at(l, line)->trigger == MODEL_WHEN)
            search_from(&s, line);
}
