// Says what is known of states, vars and layers while a given state is active.
#include "lint/linter.h"

void lint_add_premise(linter *l, premise_kind kind, uint32_t id, formula holds)
{
    if (holds != FORMULA_TRUE)
        ARRAY_APPEND(l->memory, &l->premises, (lint_premise){holds, kind, id});
}

solver_answer lint_solve_premises(linter *l)
{
    l->asked.count = 0;
    FOR_EACH (lint_premise, premise, l->premises)
        ARRAY_APPEND(l->memory, &l->asked, premise->holds);
    return solver_solve(&l->formulas.solver, l->asked.items, l->asked.count);
}

awaited_mark lint_awaited_mark(const linter *l, uint32_t line, const term *during)
{
    const table_transition *own = line_at(l, line);
    const table_layer_window asked = during
                                         ? window_asked(l->table, during)
                                         : (table_layer_window){own->layer, listed(l->table, own->causes, 0)};
    return (awaited_mark){line,
                          asked.window,
                          asked.layer,
                          during,
                          during ? "window" : "marker",
                          &(during ? &l->chart->windows : &l->chart->markers)->items[asked.window]};
}

bool lint_motion_has(linter *l, uint32_t motion, awaited_mark mark)
{
    return !budget_spend(&l->flow_budget, l->shape.motions[motion].search_cost) ||
           shape_motion_has(&l->shape, motion, mark.id, mark.is_window);
}

bool lint_may_hear(linter *l, awaited_mark mark, uint32_t state)
{
    uint32_t end = mark.layer == TABLE_NONE ? l->table->count[TABLE_LAYERS] : mark.layer + 1;
    for (uint32_t layer = mark.layer == TABLE_NONE ? 0 : mark.layer; layer < end; layer++) {
        if (!lint_find_contents(l, &l->shape.layer_writes[layer], state))
            return true;
        FOR_EACH (chart_site, write, l->contents.writes) {
            const table_play *play = play_of(l, *write);
            if (play && lint_motion_has(l, play->motion, mark))
                return true;
        }
    }
    return false;
}

static bool may_finish(linter *l, uint32_t layer, uint32_t state)
{
    bool may = !lint_find_contents(l, &l->shape.layer_writes[layer], state);
    FOR_EACH (chart_site, write, l->contents.writes) {
        const table_play *play = play_of(l, *write);
        may |= play && l->shape.motions[play->motion].has_one_shot;
    }
    return may;
}

static interval range_of_playing(linter *l, uint32_t motion, uint32_t state)
{
    bool may = false;
    for (uint32_t layer = 0; layer < l->table->count[TABLE_LAYERS]; layer++) {
        if (!lint_find_contents(l, &l->shape.layer_writes[layer], state))
            return (interval){false, true};
        bool always = !l->contents.may_be_unwritten;
        FOR_EACH (chart_site, write, l->contents.writes) {
            const table_play *play = play_of(l, *write);
            always &= play && play->motion == motion;
            may |= play && (play->motion == motion ||
                            !budget_spend(&l->flow_budget, l->shape.clips[play->motion].count) ||
                            list_has(&l->shape.clips[play->motion], motion));
        }
        if (always && may)
            return only(true);
    }
    return (interval){false, may};
}

static interval range_written(const linter *l, chart_site write)
{
    return term_of_code(&l->shape, l->table->actions[write.action].code)->range;
}

static bool may_be_started(linter *l, uint32_t timer)
{
    FOR_EACH (chart_site, start, l->shape.timer_starts[timer])
        if (range_written(l, *start).high > 0 || !budget_spend(&l->flow_budget, 1))
            return true;
    return false;
}

static formula assigned_values(linter *l, uint32_t var, uint32_t state)
{
    enum { MOST_ASSIGNMENTS_LISTED = 32 };
    solver *s = &l->formulas.solver;
    if (!lint_find_contents(l, &l->shape.value_writes[var], state) ||
        l->contents.writes.count > MOST_ASSIGNMENTS_LISTED)
        return FORMULA_TRUE;
    formula any = l->contents.may_be_unwritten ? formula_within(s, var, only(initial_key(l->table, var)))
                                               : FORMULA_FALSE;
    for (size_t i = 0; i < l->contents.writes.count && any != FORMULA_TRUE; i++)
        any = formula_or(s, any, formula_within(s, var, range_written(l, l->contents.writes.items[i])));
    return any;
}

static void add_fact(linter *l, const term *leaf, uint32_t line, uint32_t state)
{
    const uint32_t id = leaf->operand;
    const formula is_false = formula_not(formula_of(l, leaf));
    budget_begin(&l->flow_budget);
    if (leaf->operation == OP_VALUE)
        lint_add_premise(l, PREMISE_VAR, id, assigned_values(l, id, state));
    if (leaf->operation == OP_IN && !l->is_reached[id])
        lint_add_premise(l, PREMISE_UNREACHED, id, is_false);
    if (leaf->operation == OP_FINISHED && !may_finish(l, id, state))
        lint_add_premise(l, PREMISE_FINISHED, id, is_false);
    if (leaf->reads == READS_DURING && !lint_may_hear(l, lint_awaited_mark(l, line, leaf), state))
        lint_add_premise(l, PREMISE_DURING, lint_awaited_mark(l, line, leaf).id, is_false);
    if (leaf->operation == OP_RUNNING && !may_be_started(l, id))
        lint_add_premise(l, PREMISE_UNSTARTED, id, is_false);
    interval playing = leaf->operation == OP_PLAYING ? range_of_playing(l, id, state) : leaf->range;
    if (leaf->operation == OP_PLAYING && is_single(playing))
        lint_add_premise(l, PREMISE_PLAYING, id, playing.low ? formula_not(is_false) : is_false);
}

void lint_add_facts(linter *l, uint32_t line)
{
    leaf_list leaves = leaves_of_guard(l, line, READS_VAR | (READS_OTHER & ~READS_ELAPSED));
    for (size_t i = 0; i < leaves.count; i++)
        add_fact(l, leaves.items[i], line, line_at(l, line)->source);
}
