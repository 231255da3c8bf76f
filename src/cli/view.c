// `stance view`: writes a page in which a chart runs.
#include "cli/cli.h"

#include "diagram/diagram.h"
#include "scenario/plan.h"

exit_status cli_check_viewer(invocation *call)
{
    return viewer_page[0]
               ? STATUS_FINE
               : cli_fail(call, "this build has no viewer, which needs clang, lld and some npm packages; "
                                "build Stance again after 'make setup', or with CMake's -DSTANCE_VIEWER=ON");
}

static exit_status add_version(invocation *call, viewer_contents *contents, const char *path,
                               const char *reloaded_as)
{
    chart_version *version = path ? ARRAY_PUSH(call->memory, &contents->versions) : NULL;
    if (!version)
        return STATUS_USAGE;
    version->reloaded_as = reloaded_as;
    return cli_compile_chart(call, path, false, &version->compiled);
}

// The page has no compiler, so it takes along each chart that the scenario reloads.
static exit_status add_reloaded(invocation *call, viewer_contents *contents, const plan *checked)
{
    name_map added = {0};
    exit_status status = STATUS_FINE;
    for (size_t i = 0; i < checked->step_count && status == STATUS_FINE; i++) {
        const script_line *line = checked->steps[i].line;
        if (line->kind != LINE_RELOAD || name_map_find(&added, 0, line->name) != NAME_MISSING)
            continue;
        name_map_set(call->memory, &added, 0, line->name, 0);
        status = add_version(
            call, contents,
            file_locate(cli_file_reader(call), call->memory, contents->scenario->path, line->name),
            line->name);
    }
    return status;
}

static exit_status add_scenario(invocation *call, viewer_contents *contents, const char *path)
{
    source *text = NULL;
    exit_status status = cli_read_source(call, call->memory, path, &text);
    if (status != STATUS_FINE)
        return status;
    contents->scenario = text;
    diagnostics problems = {.memory = call->memory};
    scenario_chart chart;
    plan checked = {0};
    bool is_sound =
        scenario_chart_adopt(&chart, call->memory, &contents->versions.items[0].compiled, &problems) &&
        plan_make(&checked, call->memory, &chart, text, cli_file_reader(call), &problems);
    plan_close(&checked);
    scenario_chart_close(&chart);
    status = cli_report(call, &problems);
    return is_sound ? add_reloaded(call, contents, &checked) : worse_status(status, STATUS_FAULT);
}

static exit_status write_viewer(invocation *call)
{
    const char *path = call->operands.items[0], *output = cli_option(call, "--output");
    if (cli_check_viewer(call) != STATUS_FINE)
        return STATUS_USAGE;
    if (!output && path_is_standard_stream(path))
        return cli_usage_error(call, "name an output, as in '-o hero.html'");
    output = output ? output : path_with_extension(call->memory, path, ".chart", ".html");
    viewer_contents contents = {.files = cli_file_reader(call)};
    exit_status status = add_version(call, &contents, path, NULL);
    if (status == STATUS_FINE && call->operands.count > 1)
        status = add_scenario(call, &contents, call->operands.items[1]);
    if (status != STATUS_FINE)
        return status;

    buffer page = {.memory = call->memory};
    const char *trouble =
        diagram_viewer(&page, (const char *)viewer_page, (const char *)viewer_model_script, &contents);
    status = cli_write_file(call, output, buffer_text(&page), page.length);
    if (trouble && status == STATUS_FINE)
        cli_fail(call, "the page is written, but it %s", trouble);
    return status;
}

const command view_command = {
    .name = "view",
    .operands = "CHART [SCENARIO]",
    .fewest_operands = 1,
    .most_operands = 2,
    .summary = "write a web page in which a chart runs",
    .description = "Writes one HTML file that works offline: a live diagram, a control for each\n"
                   "input and event, a timeline, and the character if its clips come from glTF or\n"
                   "Aseprite. If no output is named, X.chart gives X.html.\n"
                   "With a scenario, the page opens with that on its timeline.",
    .options =
        (const option[]){
            {"--output", "-o", "FILE", "write the page"},
            {0},
        },
    .run = write_viewer,
};
