// The rule `stale-history`.
#include "lint/linter.h"

// Also true when the budget runs out.
static bool may_be_exited(linter *l, uint32_t state)
{
    budget_begin(&l->flow_budget);
    for (uint32_t line = 0; line < l->shape.start; line++)
        if (!budget_spend(&l->flow_budget, 1) ||
            (may_fire(l, line) && shape_exits(&l->shape, line, state) &&
             shape_may_coexist(&l->shape, line_at(l, line)->source, state)))
            return true;
    return false;
}

static void check_target(linter *l, uint32_t line, const model_state *history)
{
    uint32_t parent = l->chart->states.items[history->parent].number;
    if (!shape_holds(&l->shape, parent, line_at(l, line)->source) || may_be_exited(l, parent))
        return;
    lint_report(l->out, CODE_STALE_HISTORY, place_of_line(l->chart, line),
                "'%s' is never exited, so its history '%s' records nothing and always leads to its default",
                lint_path(l->out, parent), lint_name(l->out, history->name));
    LINT_HELP(l->out, "put the history and the states to return to in a state that this one is outside of");
    LINT_RELATE(l->out, history->span, "a history is recorded only when its parent is exited");
}

void lint_histories(linter *l)
{
    for (uint32_t line = 0; line < l->shape.start; line++) {
        const model_ids *targets = &l->chart->transitions.items[line].targets;
        for (size_t i = 0; i < targets->count && may_fire(l, line); i++)
            if (model_is_history(&l->chart->states.items[targets->items[i]]))
                check_target(l, line, &l->chart->states.items[targets->items[i]]);
    }
}
