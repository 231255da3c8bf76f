// Runs entry, exit and transition actions.
#include "runtime/tick/steps.h"

// The arguments are evaluated even if nobody listens, since `random` must not depend on that.
static NEVER_INLINE void pass_arguments(instance_context *c, const table_action *action)
{
    const table *t = &c->chart->table;
    table_cell cells[TABLE_STACK_LIMIT];
    evaluate_all(c, code_at(c->chart, action->code), cells);
    if (action->kind == TABLE_RAISE) {
        raise_event(c, action->target, cells, t->events[action->target].parameters.count);
        return;
    }
    table_range parameters = t->signals[action->target].parameters;
    stance_value *values = wants_report(c, STANCE_REPORT_EMIT)
                               ? queue_detailed_report(c, STANCE_REPORT_EMIT, 0, action->target,
                                                       DETAILS_ARGUMENTS, parameters.count * sizeof *values)
                               : NULL;
    for (uint32_t i = 0; values && i < parameters.count; i++)
        values[i] = chart_value_of_cell(c->chart, t->parameters[parameters.first + i].type, cells[i]);
}

// Returns how many of the actions after it are skipped.
static NEVER_INLINE uint32_t run_action(instance_context *c, const table_action *action)
{
    const stance_chart *chart = c->chart;
    const uint32_t target = action->target;
    if (action->code != TABLE_NONE && (action->kind == TABLE_EMIT || action->kind == TABLE_RAISE)) {
        pass_arguments(c, action);
        return 0;
    }
    const table_cell value = action->code == TABLE_NONE ? 0 : evaluate(c, &chart->code[action->code]);
    switch (action->kind) {
    case TABLE_ASSIGN:
        assign_value(c, &chart->values[target], value);
        return 0;
    case TABLE_EMIT:
        report(c, STANCE_REPORT_EMIT, 0, target);
        return 0;
    case TABLE_RAISE:
        raise_event(c, target, NULL, 0);
        return 0;
    case TABLE_START:
        set_named_timer(c, target, value);
        return 0;
    case TABLE_CLEAR:
        discard_held_event(c, target, TABLE_NONE);
        return 0;
    case TABLE_STOP:
        request_stop(c, layer_at(chart, target), (fade_shape){value, action->ease});
        return 0;
    case TABLE_FADE:
        set_action_fade(c, layer_at(chart, target), (fade_shape){value, action->ease});
        return 0;
    default: // TABLE_UNLESS, and TABLE_SKIP, which has no condition
        return value ? 0 : target;
    }
}

INTERNAL_ALWAYS_INLINE void run_actions(instance_context *c, table_range actions)
{
    for (uint32_t i = actions.first, end = i + actions.count; i < end; i++) {
        const table_action *action = &c->chart->table.actions[i];
        if (action->kind == TABLE_PLAY)
            request_play(c, &c->chart->plays[1 + action->target]);
        else
            i += run_action(c, action);
    }
}
