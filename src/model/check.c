// Runs the checker's stages over a chart, or its expression checker over one more expression.
#include "model/checker.h"

static void require_chart(checker *check, const source *main_file)
{
    if (check->written_chart || check->chart->files.items[0].tree->lost_chart)
        return;
    diagnostic *error =
        checker_error(check, CODE_MISSING_CHART, (span){main_file, 0, 0}, "this file has no `chart`");
    diagnostic_help(check->problems, error,
                    "add one, as in `chart hero { state idle }`, or name the file that imports this one");
}

const model *model_check(arena *memory, const source *main_file, const model_options *options,
                         diagnostics *problems)
{
    static void (*const stages[])(checker *) = {declare_values,       declare_clips,   declare_blends,
                                                declare_templates,    declare_states,  check_definitions,
                                                check_values,         check_timelines, check_blends,
                                                check_initial_states, check_behaviour};
    size_t earlier_errors = problems->error_count;
    model *chart = ARENA_NEW(memory, model);
    if (!chart)
        return NULL;
    checker check = {
        memory, problems, chart, chart, .scope = {.state = MODEL_NONE}, !options->skips_references};
    read_files(&check, main_file, &options->reader);
    if (memory->failed)
        return NULL;
    chart->fps = chart->files.items[0].tree->fps;
    if (options->needs_chart)
        require_chart(&check, main_file);
    for (size_t i = 0; i < COUNT_OF(stages) && !checker_stopped(&check); i++)
        stages[i](&check);
    arena_discard(memory, check.pending.items, check.pending.capacity * sizeof *check.pending.items);
    // A list that was full already has dropped whatever was found.
    chart->has_errors = problems->error_count > earlier_errors || problems->error_count > ERROR_LIMIT;
    return memory->failed ? NULL : chart;
}

const model_expression *model_check_expression(arena *memory, const model *chart,
                                               const syntax_expression *written, model_type type,
                                               model_rules rules, diagnostics *problems)
{
    static const unsigned allowed[] = {[MODEL_RULES_CONSTANT] = ALLOWED_IN_CONSTANT,
                                       [MODEL_RULES_GUARD] = ALLOWED_IN_GUARD,
                                       [MODEL_RULES_OBSERVER] = ALLOWED_IN_SCENARIO};
    checker check = {memory, problems, chart,
                     .scope = {.state = chart->states.count ? MODEL_ROOT : MODEL_NONE}};
    const model_expression *result =
        check_expression(&check, written, type, allowed[rules],
                         rules == MODEL_RULES_CONSTANT ? "the value" : "the expression");
    return !result || is_broken(result) || memory->failed ? NULL : result;
}
