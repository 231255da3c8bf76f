// Runs the lint rules.
#include "emit/emit.h"
#include "lint/linter.h"

// What each question to the solver, and each search for what a layer plays, may cost. See budget.h.
static const work_budget solver_budget = {.share = 200, .saved = 2000000};
static const work_budget flow_budget = {.share = 100, .saved = 400000};

static void check_behaviour(linter *l)
{
    static void (*const stages[])(linter *) = {
        lint_outline,          lint_list_entries,   lint_list_writes, lint_find_shared_positions,
        lint_translate_guards, lint_find_deadlines, lint_judge,       lint_loops,
        lint_regions,          lint_histories,      lint_marks,       lint_delays};
    // A chart that is too large for a table is the compiler's to report.
    diagnostics ignored = {.memory = l->memory};
    l->table = emit_table(l->memory, l->chart, true, &ignored);
    if (!l->table)
        return;
    l->start = (model_id)l->chart->transitions.count;
    l->states = ARENA_ARRAY(l->memory, lint_state, l->chart->states.count);
    l->lines = ARENA_ARRAY(l->memory, lint_line, l->start + 1);
    for (size_t i = 0; i < COUNT_OF(stages) && !l->memory->failed; i++)
        stages[i](l);
}

static void check_model(lint_findings *out)
{
    linter l = {out->chart, out->memory, out, .flow_budget = flow_budget};
    lint_read_allowances(out);
    if (!guards_open(&l.guards, l.memory, l.chart, solver_budget))
        return;
    lint_blends(&l.guards, out);
    if (!l.chart->states.count)
        return;
    lint_unused(out);
    check_behaviour(&l);
}

void lint_model(const model *chart, const lint_settings *settings, diagnostics *problems)
{
    arena scratch = arena_like(problems->memory);
    lint_findings out = {chart, settings, problems, .memory = &scratch};
    if (chart && !chart->has_errors)
        check_model(&out);
    arena_close(&scratch, problems->memory);
    lint_settle_art_warnings(chart, settings, problems);
    diagnostics_sort(problems);
}

void lint_with_nearest_settings(const model *chart, file_reader reader, diagnostics *problems)
{
    if (!chart || !chart->files.count)
        return;
    lint_settings settings = lint_find_settings(chart->files.items[0].path, reader, problems);
    lint_model(chart, &settings, problems);
}
