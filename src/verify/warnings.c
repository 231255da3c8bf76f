// Words the warnings: states that no run enters, and events that are undone at once.
#include "verify/inquiry.h"

#include "analysis/findings.h"

static void report_unreached(const inquiry *q, lint_findings *out)
{
    for (uint32_t i = 1; i < q->shape.table->count[TABLE_STATES]; i++) {
        uint32_t parent = q->shape.table->states[i].parent;
        if (!q->is_unreached[i] || q->is_unreached[parent])
            continue;
        model_id id = out->chart->numbered_states.items[i];
        const model_state *state = &out->chart->states.items[id];
        diagnostic *item = lint_report(out, CODE_UNREACHABLE_STATE, state->span, state->use_span,
                                       "no run enters '%s'", lint_path(out, id));
        diagnostic_help(out->problems, item, "whatever the inputs, events and timing");
    }
}

static void report_undone(const inquiry *q, lint_findings *out)
{
    const model_transition *all = out->chart->transitions.items;
    for (size_t i = 0; i < out->chart->transitions.count; i++) {
        if (!q->undone_by[i])
            continue;
        diagnostic *item = lint_report(
            out, CODE_UNDONE_EVENT, all[i].span, all[i].use_span,
            "this can be undone at the same instant: '%s' is left at once, for where the chart was",
            lint_path(out, all[i].targets.items[0]));
        diagnostic_help(out->problems, item,
                        "inputs hold for the whole tick, so wait in a state of its own until they change");
        diagnostic_relate(out->problems, item, all[q->undone_by[i] - 1].span, "this line leads back");
    }
}

void report_warnings(const inquiry *q, const model *chart, diagnostics *problems)
{
    lint_findings out = {chart, &q->options->settings, problems, .memory = problems->memory};
    lint_read_allowances(&out);
    report_undone(q, &out);
    report_unreached(q, &out);
}
