// Runs the lint rules.
#include "emit/emit.h"
#include "lint/linter.h"

// What each search for what a layer plays, or a var holds, may cost.
static const work_budget flow_budget = {.share = 100, .saved = 400000};

static void check_behaviour(linter *l)
{
    static void (*const stages[])(linter *) = {lint_blends,  lint_find_deadlines, lint_judge, lint_loops,
                                               lint_regions, lint_histories,      lint_marks, lint_delays};
    const uint32_t *count = l->table->count;
    l->states = ARENA_ARRAY(l->memory, lint_state, count[TABLE_STATES]);
    l->is_reached = ARENA_ARRAY(l->memory, bool, count[TABLE_STATES]);
    l->lines = ARENA_ARRAY(l->memory, lint_line, count[TABLE_TRANSITIONS] + 1);
    l->gets_through = ARENA_ARRAY(l->memory, bool, count[TABLE_ACTIONS] + 1);
    if (shape_chart(&l->shape, l->memory, l->table) && formulas_open(&l->formulas, l->memory, &l->shape))
        for (size_t i = 0; i < COUNT_OF(stages) && !l->memory->failed; i++)
            stages[i](l);
}

static void check_model(lint_findings *out)
{
    linter l = {out->chart, out->memory, out, .flow_budget = flow_budget};
    diagnostics ignored = {.memory = l.memory}; // a chart that is too large is the compiler's to report
    lint_read_allowances(out);
    if (l.chart->states.count) {
        lint_unused(out);
        l.table = emit_table(l.memory, l.chart, true, &l.action_spans, &ignored);
    }
    (l.table ? check_behaviour : lint_blends)(&l);
}

void lint_model(const model *chart, file_reader reader, diagnostics *problems)
{
    const lint_settings settings = lint_find_settings(chart, reader, problems);
    arena scratch = arena_like(problems->memory);
    lint_findings out = {chart, &settings, problems, .memory = &scratch};
    if (chart && !chart->has_errors)
        check_model(&out);
    arena_close(&scratch, problems->memory);
    lint_settle_art_warnings(chart, &settings, problems);
    diagnostics_sort(problems);
}
