// Runs the lint rules.
#include "analysis/findings.h"

void lint_model(const model *chart, const lint_settings *settings, diagnostics *problems)
{
    arena scratch = {.allocator = problems->memory->allocator, .unpooled = problems->memory->unpooled};
    lint_findings out = {chart, settings, problems, .memory = &scratch};
    if (chart && !chart->has_errors) {
        lint_read_allowances(&out);
        if (chart->states.count)
            lint_unused(&out);
    }
    problems->memory->failed |= scratch.failed;
    arena_free(&scratch);
    diagnostics_sort(problems);
}

void lint_with_nearest_settings(const model *chart, file_reader reader, diagnostics *problems)
{
    if (!chart || !chart->files.count)
        return;
    lint_settings settings = lint_find_settings(chart->files.items[0].path, reader, problems);
    lint_model(chart, &settings, problems);
}
