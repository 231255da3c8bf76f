// `stance verify`: proves a chart's `never` lines and that it does not loop, or shows a run that fails.
#include "cli/cli.h"

#include "system/console.h"
#include "verify/verify.h"

#include <inttypes.h>
#include <string.h>

enum { BUDGET_LIMIT = 1000000, MILLISECONDS = 1000 };

static void show_progress(void *has_shown, verify_progress so_far)
{
    *(bool *)has_shown = true;
    fprintf(stderr, "\rverifying: %3u%% of the budget, %" PRIu64 " abstract states, %" PRIu64 " trial runs",
            so_far.percent_spent, so_far.states, so_far.trial_runs);
}

static exit_status print_answers(invocation *call, const verify_result *result)
{
    const char *output = cli_option(call, "--output"), *format = cli_option(call, "--format"),
               *scenario = NULL;
    buffer text = {.memory = call->memory};
    for (size_t i = 0; i < result->claim_count && !scenario; i++)
        scenario = result->claims[i].scenario;
    (format && strcmp(format, "json") == 0 ? verify_add_json : verify_add_text)(&text, result);
    if (!call->memory->failed && (!scenario || !output || !path_is_standard_stream(output)))
        cli_print_bytes(call, buffer_text(&text), text.length);
    if (!scenario)
        return result->answer == VERIFY_HOLDS ? STATUS_FINE : STATUS_UNDECIDED;
    output_file file = {output, scenario, strlen(scenario), .is_scenario = true};
    return worse_status(STATUS_FAULT, cli_write_files(call, &file, 1));
}

static exit_status verify_compiled(invocation *call, const compilation *compiled, int64_t seconds,
                                   diagnostics *problems)
{
    bool has_shown = false;
    verify_options options = {.budget = (uint64_t)seconds * MILLISECONDS,
                              .on_progress = system_is_terminal(stderr) ? show_progress : NULL,
                              .context = &has_shown,
                              .settings =
                                  lint_find_settings(compiled->model, cli_file_reader(call), problems)};
    if (problems->error_count)
        return cli_report(call, problems);
    verify_result result = verify_chart(call->memory, compiled, &options, problems);
    if (has_shown)
        fprintf(stderr, "\r%79s\r", "");
    exit_status status = cli_report(call, problems);
    if (call->memory->failed || !result.claim_count)
        return status;
    exit_status of_answers = print_answers(call, &result);
    status =
        status != STATUS_FINE && of_answers == STATUS_UNDECIDED ? status : worse_status(status, of_answers);
    return status == STATUS_FINE && problems->warning_count && cli_flag(call, "--strict") ? STATUS_FAULT
                                                                                          : status;
}

static exit_status verify_file(invocation *call)
{
    int64_t seconds = VERIFY_DEFAULT_BUDGET / MILLISECONDS;
    if (!cli_number_option(call, "--budget", 1, BUDGET_LIMIT, &seconds))
        return STATUS_USAGE;
    compilation compiled;
    exit_status status = cli_compile_chart(call, call->operands.items[0], false, &compiled);
    if (status == STATUS_FINE)
        status = cli_check_output(call, &(output_file){cli_option(call, "--output"), .is_scenario = true});
    if (status != STATUS_FINE)
        return status;
    return verify_compiled(call, &compiled, seconds, &(diagnostics){.memory = call->memory});
}

const command verify_command = {
    .name = "verify",
    .operands = "CHART",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "prove a chart's 'never' lines, or find a run that breaks one",
    .description = "Explores what a chart can do under any inputs, events and timing. Each 'never'\n"
                   "line, and the claim that nothing loops, gets an answer: 'holds', 'violated'\n"
                   "with a scenario that shows it, or 'unknown'. The status is 1 if any is\n"
                   "violated, and otherwise 3 if any is unknown.",
    .options =
        (const option[]){
            {"--output", "-o", "FILE", "write the scenario of the first claim that is violated"},
            {"--format", NULL, "text|json", "how to print the answers (default text)"},
            {"--budget", NULL, "N", "give up after about N seconds of work (default 10)"},
            {"--strict", NULL, NULL, "fail on warnings too"},
            {0},
        },
    .run = verify_file,
};
