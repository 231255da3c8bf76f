// `stance test`: plays each scenario on the chart beside it.
#include "cli/play.h"

#include "scenario/coverage.h"
#include "system/files.h"

#include <string.h>

typedef struct test_run {
    invocation *call;
    scenario_options options;
    size_t passed, failed;
} test_run;

static bool exists(const char *path)
{
    return system_stamp(path) != 0;
}

// The file of the same name with another extension, which may be in upper case.
static const char *file_beside(arena *memory, const char *path, const char *own, const char *lower,
                               const char *upper)
{
    const char *usual = path_with_extension(memory, path, own, lower);
    const char *other = path_with_extension(memory, path, own, upper);
    return usual && other && !exists(usual) && exists(other) ? other : usual;
}

static void print_verdict(test_run *run, const char *path, exit_status status, scenario_result result)
{
    result.failed += status != STATUS_FINE && !result.failed;
    run->passed += result.passed;
    run->failed += result.failed;
    bool colour = cli_wants_colour(stdout);
    buffer line = {.memory = run->call->memory};
    buffer_add(&line, !colour ? "" : result.failed ? "\033[1;31m" : "\033[32m");
    buffer_format(&line, "%s%s ", result.failed ? "FAIL" : "ok  ", colour ? "\033[0m" : "");
    buffer_add_printable(&line, path, strlen(path));
    cli_print(run->call, "%s\n", buffer_text(&line));
}

static exit_status test_file(test_run *run, const char *path)
{
    invocation *call = run->call;
    if (path_is_standard_stream(path))
        return cli_usage_error(call, "no chart lies beside standard input; use 'stance run CHART -'");
    const char *chart = file_beside(call->memory, path, ".scenario", ".chart", ".CHART");
    if (!chart)
        return STATUS_USAGE;
    exit_status status = STATUS_FAULT;
    scenario_result result = {0};
    if (exists(chart))
        status = play_files(call, chart, path, run->options, &result);
    else
        cli_fail(call, "'%s' has no chart beside it: there is no '%s'", path, chart);
    print_verdict(run, path, status, result);
    return status;
}

static exit_status report_coverage(invocation *call, coverage *reached)
{
    buffer text = {.memory = call->memory};
    if (cli_flag(call, "--coverage")) {
        coverage_render_text(&text, reached);
        cli_print_bytes(call, text.bytes, text.length);
    }
    const char *path = cli_option(call, "--lcov");
    if (!path)
        return STATUS_FINE;
    buffer_truncate(&text, 0);
    coverage_render_lcov(&text, reached);
    return cli_write_file(call, path, buffer_text(&text), text.length);
}

static exit_status test_paths(invocation *call)
{
    if (cli_check_output(call, &(output_file){.path = cli_option(call, "--lcov")}) != STATUS_FINE)
        return STATUS_USAGE;
    for (size_t i = 0; i < call->operands.count; i++) {
        const char **path = &call->operands.items[i];
        if (path_has_extension(*path, ".chart") && exists(*path))
            *path = file_beside(call->memory, *path, ".chart", ".scenario", ".SCENARIO");
        if (!*path)
            return STATUS_USAGE;
    }
    path_list paths = {0};
    exit_status status = cli_find_files(call, ".scenario", &paths);
    if (!paths.count)
        return status;

    coverage reached = {.memory = call->memory};
    bool counts = cli_flag(call, "--coverage") || cli_flag(call, "--lcov");
    test_run run = {.call = call, .options.coverage = counts ? &reached : NULL};
    for (size_t i = 0; i < paths.count && !call->print_error; i++)
        status = worse_status(status, test_file(&run, paths.items[i]));
    status = worse_status(status, report_coverage(call, &reached));
    cli_print(call, "%zu passed, %zu failed\n", run.passed, run.failed);
    return status;
}

const command test_command = {
    .name = "test",
    .operands = "PATH...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "run scenarios as tests",
    .description = "Plays each X.scenario on the X.chart beside it, and counts the scenarios that\n"
                   "pass. A folder is searched for .scenario files; a chart stands for its own.",
    .options =
        (const option[]){
            {"--coverage", NULL, NULL, "list the states, transitions and markers not reached"},
            {"--lcov", NULL, "FILE", "write the coverage as an lcov tracefile"},
            {"--no-sleep", NULL, NULL, "use none of the runtime's fast paths"},
            {0},
        },
    .run = test_paths,
};
