// Runs entry, exit and transition actions.
#include "runtime/layers.h"

INTERNAL void queue_report(step *s, uint32_t kind, uint32_t layer, uint32_t index)
{
    report_with(s, kind, layer, index, 0);
}

// The arguments are evaluated even if nobody listens, since `random` must not depend on that.
static NEVER_INLINE void pass_arguments(step *s, const table_action *action)
{
    const table *t = &s->chart->table;
    table_cell cells[TABLE_STACK_LIMIT];
    evaluate_all(s, action->code, cells);
    if (action->kind == TABLE_RAISE) {
        raise_event(s, action->target, cells, t->events[action->target].parameters.count);
        return;
    }
    table_range parameters = t->signals[action->target].parameters;
    queued_report *queued =
        report_with(s, STANCE_REPORT_EMIT, 0, action->target, parameters.count * sizeof(stance_value));
    if (!queued)
        return;
    queued->details = DETAILS_ARGUMENTS;
    stance_value *values = (stance_value *)(void *)(queued + 1);
    for (uint32_t i = 0; i < parameters.count; i++)
        values[i] = chart_value_of_cell(s->chart, t->parameters[parameters.first + i].type, cells[i]);
}

INTERNAL void run_actions(step *s, table_range actions)
{
    const table_action *action = s->chart->table.actions + actions.first, *end = action + actions.count;
    for (; action < end; action++) {
        uint32_t target = action->target, code = action->code;
        switch (action->kind) {
        case TABLE_ASSIGN:
            assign_value(s, &s->chart->values[target], evaluate(s, code));
            break;
        case TABLE_PLAY:
            request_play(s, target);
            break;
        case TABLE_STOP:
            request_stop(s, target, code == TABLE_NONE ? 0 : evaluate(s, code));
            break;
        case TABLE_FADE:
            set_action_fade(s, target, evaluate(s, code));
            break;
        case TABLE_UNLESS:
            action += evaluate(s, code) ? 0 : target;
            break;
        case TABLE_SKIP:
            action += target;
            break;
        default:
            if (code != TABLE_NONE)
                pass_arguments(s, action);
            else if (action->kind == TABLE_EMIT)
                report(s, STANCE_REPORT_EMIT, 0, target);
            else
                raise_event(s, target, NULL, 0);
        }
    }
}
