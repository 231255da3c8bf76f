// The rule `transition-loop`.
//
// It looks for a cycle of `when` lines whose conditions can hold together, as far as they read what stays the
// same within an instant. The solver then gives values, and only a run on the runtime proves the loop.
#include "lint/loop_runs.h"

enum { SEARCH_STEPS_A_LINE = 24, SPARE_SEARCH_STEPS = 200000 };

// The end of a path of lines.
typedef struct path_end {
    model_id line;
    uint32_t previous, length;
} path_end;

typedef struct loop_line {
    formula condition; // what is left of its premises without all that a loop may change
    bool has_condition;
} loop_line;

typedef struct loop_search {
    linter *l;
    loop_line *lines;
    bool *is_steady; // by variable
    work_budget budget;
    ARRAY(path_end) paths; // the first has only the line that the search starts from
    rank_range *example;   // by value
    loop_runs runs;
} loop_search;

static bool runs_by_when(const linter *l, const lint_write *write)
{
    if (write->time == WRITES_IN_BLOCK)
        return is_when(transition_at(l, write->line));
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

static bool try_example(loop_search *s, path_end end)
{
    linter *l = s->l;
    model_ids *suspects = &s->runs.suspects;
    if (lint_solve_premises(l) != SOLVER_POSSIBLE || !ARRAY_RESERVE(l->memory, suspects, end.length))
        return false;
    budget_spend(&s->budget, l->chart->values.count / 8);
    for (model_id id = 0; id < l->chart->values.count; id++)
        s->example[id] = l->guards.solver.variables.items[guards_variable(&l->guards, MODEL_VALUE, id)].now;
    suspects->count = end.length;
    for (size_t i = end.length; i-- > 0; end = s->paths.items[end.previous])
        suspects->items[i] = end.line;
    s->runs.example = s->example;
    return lint_confirm_loop(&s->runs);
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
    // The conditions leave out what some loop may change. This one may leave it alone, which tells more.
    size_t count = l->premises.count;
    for (next = end; next.length > 1; next = s->paths.items[next.previous])
        lint_add_premise(l, PREMISE_GUARD, next.line, l->lines[next.line].guard);
    if (lint_solve_premises(l) != SOLVER_POSSIBLE)
        l->premises.count = count;
    return try_example(s, end);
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
            !lint_runs_are_spent(&s->runs) && try_cycle(s, end))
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
    if (lint_has_looped(&s->runs, line) || condition_of(s, line) == FORMULA_FALSE ||
        !ARRAY_APPEND(s->l->memory, &s->paths, (path_end){line, 0, 1}))
        return;
    for (uint32_t next = 0; next < s->paths.count && s->budget.left && !lint_runs_are_spent(&s->runs); next++)
        if (extend_everywhere(s, next))
            return;
}

// To run again and again, a `when` without a target must be undone, most likely by its own block.
static void check_watcher(loop_search *s, model_id line)
{
    linter *l = s->l;
    const model_transition *watcher = transition_at(l, line);
    leaf_list vars = {0};
    bool undoes_itself = false;
    guards_list_leaves(watcher->guard, USES_VAR, &vars);
    for (size_t i = 0; i < vars.count; i++) {
        index_range writes =
            lint_writes(l, channel_of_value(l, vars.items[i]->id), watcher->source, watcher->source + 1);
        index_range all =
            lint_writes(l, channel_of_value(l, vars.items[i]->id), MODEL_ROOT, state_at(l, MODEL_ROOT)->end);
        for (uint32_t k = writes.first;
             k < writes.end && all.end - all.first > 1 && k < writes.first + GUARDS_MOST_LEAVES; k++)
            undoes_itself |= l->writes.items[k].line == line;
    }
    s->runs.suspects.count = 0;
    s->runs.example = NULL;
    if (undoes_itself && may_fire(l, line) && !lint_has_looped(&s->runs, line) &&
        ARRAY_APPEND(l->memory, &s->runs.suspects, line))
        lint_confirm_loop(&s->runs);
}

void lint_loops(linter *l)
{
    loop_search s = {l, .budget = {.share = SEARCH_STEPS_A_LINE, .saved = SPARE_SEARCH_STEPS},
                     .runs = {.l = l}};
    s.lines = ARENA_ARRAY(l->memory, loop_line, l->start);
    s.is_steady = ARENA_ARRAY(l->memory, bool, l->guards.leaf_count);
    s.example = ARENA_ARRAY(l->memory, rank_range, l->chart->values.count);
    if (l->memory->failed)
        return;
    find_steady_values(&s);
    for (model_id line = 0; line < l->start && !l->memory->failed && !lint_runs_are_spent(&s.runs); line++) {
        if (transition_at(l, line)->trigger == MODEL_WHEN)
            search_from(&s, line);
        if (transition_at(l, line)->trigger == MODEL_WHEN_TURNS)
            check_watcher(&s, line);
    }
    lint_stop_runs(&s.runs);
}
