// `stance run`: plays a scenario and prints the trace.
#include "cli/play.h"

#include "table/table.h"

static exit_status play_in(arena *memory, invocation *call, const char *chart_path, const char *scenario_path,
                           const scenario_options *options, scenario_result *result)
{
    file_contents contents;
    source *text = NULL;
    exit_status status = cli_read_file(call, memory, chart_path, TABLE_FILE_LIMIT, &contents);
    if (status == STATUS_FINE)
        status = cli_read_source(call, memory, scenario_path, &text);
    if (status != STATUS_FINE)
        return status;

    diagnostics problems = {.memory = memory};
    scenario_chart chart;
    if (options->why && table_has_magic(contents.bytes, contents.size))
        diagnostics_warning(&problems, CODE_SCENARIO, (span){text, 0, 0},
                            "a table has no guards to show: for the reasons, run this on the chart");
    if (scenario_chart_open(&chart, memory, input_name(chart_path), contents.bytes, contents.size,
                            options->reader, &problems))
        *result = scenario_run(memory, &chart, text, options, &problems);
    scenario_chart_close(&chart);
    return cli_report(call, &problems);
}

exit_status play_files(invocation *call, const char *chart_path, const char *scenario_path,
                       scenario_options options, scenario_result *result)
{
    arena memory = {0};
    *result = (scenario_result){0};
    options.reader = cli_file_reader(call);
    options.group_flags = cli_flag(call, "--no-sleep") ? STANCE_GROUP_NO_SLEEP : 0;
    exit_status status = play_in(&memory, call, chart_path, scenario_path, &options, result);
    cli_free_arena(call, &memory);
    return status;
}

static bool print_line(void *call, const char *line, size_t length)
{
    return cli_print_bytes(call, line, length);
}

static exit_status run_scenario(invocation *call)
{
    const char *chart = call->operands.items[0], *scenario = call->operands.items[1];
    if (path_has_extension(chart, ".scenario") && !path_has_extension(scenario, ".scenario"))
        return cli_usage_error(call, "the chart comes first: stance run %s %s", scenario, chart);
    scenario_options options = {.write = print_line,
                                .context = call,
                                .json = cli_flag(call, "--json"),
                                .why = cli_flag(call, "--why")};
    scenario_result result;
    return play_files(call, chart, scenario, options, &result);
}

const command run_command = {
    .name = "run",
    .operands = "CHART SCENARIO",
    .fewest_operands = 2,
    .most_operands = 2,
    .summary = "play a scenario and print the trace",
    .description = "Plays a scenario on a .chart or a .chartb and prints the trace. Fails if an\n"
                   "'expect' does not hold, a 'never' line comes true, or the chart loops.",
    .options =
        (const option[]){
            {"--json", NULL, NULL, "print the trace as JSON Lines"},
            {"--why", NULL, NULL, "add what becomes of each event, and why a line did not take it"},
            {"--no-sleep", NULL, NULL, "use none of the runtime's fast paths"},
            {0},
        },
    .run = run_scenario,
};
