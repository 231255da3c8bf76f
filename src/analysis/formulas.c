// Translates terms for the solver.
#include "analysis/formulas.h"

// What each question to the solver may cost.
static const work_budget solver_budget = {.share = 200, .saved = 2000000};

static uint32_t add_variables(solver *s, uint32_t count, interval range)
{
    uint32_t first = (uint32_t)s->variables.count;
    while (count--)
        solver_add_variable(s, range);
    return first;
}

static formula at_least(chart_formulas *f, uint32_t variable, int64_t bound)
{
    return formula_not(formula_at_most(&f->solver, variable, bound - 1));
}

// A state has a variable, which is one of the states in its active child.
static void add_children(chart_formulas *f, uint32_t state)
{
    const shaped_state *states = f->shape->states;
    uint32_t variable = solver_add_variable(&f->solver, (interval){state + 1, states[state].end - 1});
    FOR_CHILDREN (f->shape, state, child) {
        formula chosen = f->shape->table->states[state].kind == TABLE_PARALLEL
                             ? FORMULA_TRUE
                             : formula_within(&f->solver, variable, (interval){child, states[child].end - 1});
        f->active[child] = formula_and(&f->solver, f->active[state], chosen);
    }
}

formula formula_lasted(chart_formulas *f, uint32_t state, int64_t time)
{
    formula all = FORMULA_TRUE;
    for (; state != TABLE_NONE; state = f->shape->table->states[state].parent)
        all = formula_and(&f->solver, all, at_least(f, f->first_elapsed + state, time));
    return all;
}

// A wait whose length varies is surely over after the most that this can be, and not before the least.
static formula has_waited(chart_formulas *f, const term *wait, formula own)
{
    interval length = term_at(f->shape, wait->arguments[0])->range;
    formula may = formula_and(&f->solver, own, formula_lasted(f, wait->operand, length.low));
    return formula_or(&f->solver, may, formula_lasted(f, wait->operand, length.high));
}

// The variable is twice the quantity, which leaves a place for "above" between two bounds.
static formula passes_test(chart_formulas *f, const table_playhead_test *test, uint32_t index)
{
    if (test->is_progress && test->bound + test->exceeds > TABLE_RATE_ONE)
        return FORMULA_FALSE;
    return test->is_progress && f->has_brief_clip
               ? at_least(f, index, 1)
               : at_least(f, f->first_playhead + 2 * test->layer + test->is_progress,
                          2 * test->bound + test->exceeds);
}

static formula translate(chart_formulas *f, uint32_t index)
{
    const table *t = f->shape->table;
    const term *node = term_at(f->shape, index);
    const formula first = f->of_term[node->arguments[0]], second = f->of_term[node->arguments[1]];
    switch (is_single(node->range) ? OP_CONSTANT : node->operation) {
    case OP_NOT:
        return formula_not(first);
    case OP_AND:
    case OP_OR:
        return (node->operation == OP_AND ? formula_and : formula_or)(&f->solver, first, second);
    case OP_SELECT: {
        formula then = formula_and(&f->solver, first, second);
        return formula_or(&f->solver, then,
                          formula_and(&f->solver, formula_not(first), f->of_term[node->arguments[2]]));
    }
    case TERM_WITHIN:
        return formula_within(&f->solver, node->arguments[0], node->bounds);
    case OP_IN:
        return f->active[node->operand];
    case OP_REACHED:
        return formula_lasted(f, node->operand, node->bounds.low);
    case OP_WAITED:
        return has_waited(f, node, at_least(f, index, 1));
    case OP_DURING:
        return at_least(f, f->first_window + node->operand, 1);
    case OP_DURING_ON:
        return formula_and(&f->solver,
                           at_least(f, f->first_window + t->layer_windows[node->operand].window, 1),
                           at_least(f, index, 1));
    case OP_PLAYHEAD:
        return passes_test(f, &t->playhead_tests[node->operand], index);
    default:
        return at_least(f, index, 1);
    }
}

static void translate_whens(chart_formulas *f, uint32_t state)
{
    solver *s = &f->solver;
    formula may_be_skipped = FORMULA_FALSE;
    FOR_EACH (chart_site, when, f->shape->states[state].whens) {
        const uint32_t line = when->line;
        const formula guard = f->guards[line];
        formula holds = f->shape->exits[line].can_hold ? FORMULA_TRUE : FORMULA_FALSE;
        FOR_TARGETS (f->shape->table, line, target)
            holds = formula_and(s, holds, f->active[target]);
        f->rests[line] = formula_or(s, formula_not(guard), formula_or(s, holds, may_be_skipped));
        may_be_skipped = formula_or(s, formula_and(s, holds, guard), may_be_skipped);
    }
}

bool formulas_open(chart_formulas *f, arena *memory, const chart_shape *shape)
{
    const uint32_t *count = shape->table->count;
    *f = (chart_formulas){shape, .of_term = ARENA_ARRAY(memory, formula, shape->terms.all.count),
                          .guards = ARENA_ARRAY(memory, formula, count[TABLE_TRANSITIONS]),
                          .rests = ARENA_ARRAY(memory, formula, count[TABLE_TRANSITIONS]),
                          .active = ARENA_ARRAY(memory, formula, count[TABLE_STATES])};
    if (!solver_open(&f->solver, memory, solver_budget))
        return false;
    for (uint32_t i = 0; i < shape->terms.all.count; i++)
        solver_add_variable(&f->solver, term_at(shape, i)->range);
    for (uint32_t i = 0; i < count[TABLE_STATES]; i++)
        add_children(f, i);
    f->first_elapsed = add_variables(&f->solver, count[TABLE_STATES], (interval){0, TABLE_TIME_LIMIT});
    f->first_window = add_variables(&f->solver, count[TABLE_WINDOWS], (interval){0, 1});
    f->first_playhead = add_variables(&f->solver, 2 * count[TABLE_LAYERS], (interval){0, FOREVER});
    for (uint32_t i = 0; i < count[TABLE_CLIPS]; i++)
        f->has_brief_clip |= shape->table->clips[i].length < TABLE_RATE_ONE;
    for (uint32_t i = 0; i < shape->terms.all.count; i++)
        if (term_at(shape, i)->type == STANCE_BOOL)
            f->of_term[i] = translate(f, i);
    for (uint32_t i = 0; i < count[TABLE_TRANSITIONS]; i++) {
        const uint32_t guard = shape->table->transitions[i].guard;
        f->guards[i] = guard == TABLE_NONE ? FORMULA_TRUE : f->of_term[shape->terms.of_code[guard]];
    }
    for (uint32_t i = 0; i < count[TABLE_STATES]; i++)
        translate_whens(f, i);
    return !memory->failed;
}

// Adds that no `when` is left to take here and in the states inside: `all`, or those of the solver's example.
static void add_rests(chart_formulas *f, uint32_t state, bool all)
{
    solver *s = &f->solver;
    FOR_EACH (chart_site, when, f->shape->states[state].whens)
        ARRAY_APPEND(s->memory, &f->at_rest,
                     formula_or(s, formula_not(f->active[state]), f->rests[when->line]));
    FOR_CHILDREN (f->shape, state, child)
        if (all || f->shape->table->states[state].kind == TABLE_PARALLEL ||
            interval_covers((interval){child, f->shape->states[child].end - 1},
                            s->variables.items[f->shape->terms.all.count + state].now))
            add_rests(f, child, all);
}

// The lines of all states often swamp the solver, so come last. A chart that is done takes no more lines.
bool formula_is_refuted_at_rest(chart_formulas *f, formula claim)
{
    enum { ROUNDS = 8 };
    f->at_rest.count = 0;
    ARRAY_APPEND(f->solver.memory, &f->at_rest, claim);
    for (int round = 0;; round++) {
        const solver_answer answer = solver_solve(&f->solver, f->at_rest.items, f->at_rest.count);
        if (answer != SOLVER_POSSIBLE || round == ROUNDS || f->shape->states->can_complete)
            return answer == SOLVER_IMPOSSIBLE;
        add_rests(f, 0, round == ROUNDS - 1);
    }
}
