// Words the warnings: states that no run enters, and events that are undone at once.
#include "verify/inquiry.h"

#include "analysis/findings.h"

static void report_unreached(const inquiry *q, lint_findings *out)
{
    for (uint32_t i = 1; i < q->shape.table->count[TABLE_STATES]; i++) {
        if (!q->is_unreached[i] || q->is_unreached[parent_of(&q->shape, i)])
            continue;
        lint_report(out, CODE_UNREACHABLE_STATE, place_of_state(out->chart, i), "no run enters '%s'",
                    lint_path(out, i));
        LINT_HELP(out, "whatever the inputs, events and timing");
    }
}

static void report_undone(const inquiry *q, lint_findings *out)
{
    for (uint32_t i = 0; i < out->chart->transitions.count; i++) {
        if (!q->undone_by[i])
            continue;
        lint_report(out, CODE_UNDONE_EVENT, place_of_line(out->chart, i),
                    "this can be undone at the same instant: '%s' is left at once, for where the chart was",
                    lint_path(out, target_of(q->shape.table, i, 0)));
        LINT_HELP(out, "inputs hold for the whole tick, so wait in a state of its own until they change");
        LINT_RELATE(out, place_of_line(out->chart, q->undone_by[i] - 1).text, "this line leads back");
    }
}

void report_warnings(const inquiry *q, const model *chart, diagnostics *problems)
{
    lint_findings out = {chart, &q->options->settings, problems, .memory = problems->memory};
    lint_read_allowances(&out);
    report_undone(q, &out);
    report_unreached(q, &out);
}
