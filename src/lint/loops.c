// The rule `transition-loop`.
//
// It looks for a cycle of `when` lines whose conditions can hold together, as far as they read what stays the
// same within an instant. The solver then gives values, and only a run on the runtime proves the loop.
#include "lint/linter.h"

enum { SEARCH_STEPS_A_LINE = 24, SPARE_SEARCH_STEPS = 200000 };

typedef struct loop_search {
    linter *l;
    path_search paths;
    bool *is_steady;     // by term
    formula *conditions; // by line, plus 1: what is left of its premises without all that a loop may change
    loop_runs runs;
} loop_search;

// In a loop, a state that is exited is also entered.
static bool runs_by_when(const linter *l, chart_site write)
{
    return write.block == IN_LINE ? is_when(line_at(l, write.line))
                                  : l->states[write.state].visit == l->visit;
}

static void find_steady_terms(loop_search *s)
{
    linter *l = s->l;
    l->visit++;
    for (uint32_t line = 0; line < l->start; line++)
        for (size_t i = 0; i < l->lines[line].entries.count && line_at(l, line)->trigger == TABLE_WHEN; i++)
            l->states[l->lines[line].entries.items[i].state].visit = l->visit;
    for (uint32_t i = 0; i < l->shape.terms.all.count; i++) {
        const term *node = term_at(&l->shape, i);
        s->is_steady[i] = !(node->reads & READS_OTHER);
        for (uint32_t k = 0; k < node->arity; k++)
            s->is_steady[i] &= s->is_steady[node->arguments[k]];
        for (size_t k = 0; node->operation == OP_VALUE && k < l->shape.value_writes[i].count; k++)
            s->is_steady[i] &= !runs_by_when(l, l->shape.value_writes[i].items[k]);
    }
}

// Whether the guard is false whenever its state has just been entered.
static bool needs_time(linter *l, uint32_t line)
{
    solver *s = &l->formulas.solver;
    const uint32_t state = line_at(l, line)->source;
    if (!(guard_of(l, line)->reads & (READS_FINISHED | READS_ELAPSED)) ||
        !shape_exits(&l->shape, line, state))
        return false;
    formula fresh = formula_at_most(s, l->formulas.first_elapsed + state, 0);
    leaf_list awaited = leaves_of_guard(l, line, READS_FINISHED);
    for (size_t i = 0; i < awaited.count; i++)
        if (lint_writes_on_entry(l, &l->shape.layer_writes[awaited.items[i]->operand], state))
            fresh = formula_and(s, fresh, formula_not(formula_of(l, awaited.items[i])));
    return solver_refutes(s, fresh, l->lines[line].guard);
}

// Starts the premises with what it takes for a `when` to fire in its state.
static void ask_for_firing(linter *l, uint32_t line)
{
    l->premises.count = 0;
    lint_add_premise(l, PREMISE_GUARD, line, formula_not(l->lines[line].rests));
    lint_add_rivals(l, line, 0);
}

static formula condition_of(loop_search *s, uint32_t line)
{
    linter *l = s->l;
    if (s->conditions[line])
        return s->conditions[line] - 1;
    formula all = may_fire(l, line) && !needs_time(l, line) ? FORMULA_TRUE : FORMULA_FALSE;
    ask_for_firing(l, line);
    for (size_t i = 0; i < l->premises.count; i++)
        all = formula_and(&l->formulas.solver, all, l->premises.items[i].holds);
    all = solver_project(&l->formulas.solver, l->formulas.active[line_at(l, line)->source], all, s->is_steady,
                         l->shape.terms.all.count);
    s->conditions[line] = all + 1;
    return all;
}

static void add_path_conditions(loop_search *s)
{
    for (size_t i = s->paths.lines.count; i-- > 0;)
        lint_add_premise(s->l, PREMISE_GUARD, 0, s->conditions[s->paths.lines.items[i]] - 1);
}

static bool try_cycle(loop_search *s)
{
    linter *l = s->l;
    const index_list *lines = &s->paths.lines;
    const uint32_t origin = line_at(l, lines->items[0])->source;
    budget_spend(&s->paths.budget, lines->count + l->table->count[TABLE_VALUES] / 8);
    ask_for_firing(l, lines->items[0]);
    lint_add_premise(l, PREMISE_PLACE, origin, l->formulas.active[origin]);
    add_path_conditions(s);
    for (size_t i = 0; i < lines->count; i++)
        lint_add_facts(l, lines->items[i], origin);
    // The conditions leave out what some loop may change. This one may leave it alone, which tells more.
    size_t count = l->premises.count;
    for (size_t i = 1; i < lines->count; i++)
        lint_add_premise(l, PREMISE_GUARD, 0, l->lines[lines->items[i]].guard);
    if (lint_solve_premises(l) != SOLVER_POSSIBLE)
        l->premises.count = count;
    return lint_confirm_loop(&s->runs, lines);
}

// Extends the path by each `when` of a state, and returns whether that finds a loop. A cycle is only searched
// for from its first line.
static bool extend(loop_search *s, uint32_t state)
{
    linter *l = s->l;
    const uint32_t start = s->paths.lines.items[0];
    for (size_t i = 0; i < l->states[state].whens.count && budget_spend(&s->paths.budget, 1); i++) {
        uint32_t line = l->states[state].whens.items[i].line;
        // A line that can hold does so right after it has fired.
        if (line == start && !(s->paths.lines.count == 1 && l->shape.exits[start].can_hold) && try_cycle(s))
            return true;
        if (line > start && condition_of(s, line) != FORMULA_FALSE)
            paths_add(&s->paths, line);
    }
    return false;
}

// What can fire next belongs to a state that the last line entered, or to one around those.
static bool check_path(loop_search *s)
{
    linter *l = s->l;
    const uint32_t last = s->paths.lines.items[s->paths.lines.count - 1];
    l->premises.count = 0;
    add_path_conditions(s);
    if (lint_solve_premises(l) != SOLVER_POSSIBLE)
        return false;
    for (size_t i = 0; i < l->lines[last].entries.count && budget_spend(&s->paths.budget, 1); i++)
        if (extend(s, l->lines[last].entries.items[i].state))
            return true;
    for (uint32_t state = l->shape.exits[last].domain; state != TABLE_NONE;
         state = parent_of(&l->shape, state))
        if (extend(s, state))
            return true;
    return false;
}

// To run again and again, a `when` without a target must be undone, most likely by its own block, and be made
// true by another.
static bool may_undo_itself(const linter *l, uint32_t line)
{
    table_range block = line_at(l, line)->actions;
    for (const table_action *action = l->table->actions + block.first; block.count--; action++)
        if (action->kind == TABLE_ASSIGN && guard_of(l, line)->values & value_bit(action->target) &&
            l->shape.value_writes[action->target].count > 1)
            return true;
    return false;
}

void lint_loops(linter *l)
{
    loop_search s = {l,
                     {l, .budget = {.share = SEARCH_STEPS_A_LINE, .saved = SPARE_SEARCH_STEPS}},
                     ARENA_ARRAY(l->memory, bool, l->shape.terms.all.count),
                     ARENA_ARRAY(l->memory, formula, l->start),
                     {.l = l}};
    if (!l->memory->failed)
        find_steady_terms(&s);
    for (uint32_t line = 0; line < l->start && !l->memory->failed && !s.runs.is_spent; line++) {
        if (l->lines[line].has_looped || !may_fire(l, line))
            continue;
        l->premises.count = 0;
        if (line_at(l, line)->trigger == TABLE_WHEN_TURNS && may_undo_itself(l, line))
            lint_confirm_loop(&s.runs, &(index_list){&line, 1, 1});
        if (line_at(l, line)->trigger == TABLE_WHEN && condition_of(&s, line) != FORMULA_FALSE)
            for (paths_begin(&s.paths, line); !s.runs.is_spent && paths_next(&s.paths) && !check_path(&s);)
                continue;
    }
    player_stop(&s.runs.player);
}
