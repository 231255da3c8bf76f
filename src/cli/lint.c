// `stance lint`: checks charts.
#include "cli/cli.h"

#include "compiler/compilation.h"

#include <string.h>

typedef struct lint_run {
    invocation *call;
    bool as_json;
    name_map told; // so that a fault in a file that several charts import is told once
    size_t error_count, warning_count;
} lint_run;

static void check_file(invocation *call, const char *path, const file_contents *contents, diagnostics *found)
{
    compile_options options = {.goal = COMPILE_TABLE_IF_CHART, .reader = cli_file_reader(call)};
    compilation compiled;
    compile_bytes(found->memory, input_name(path), contents->bytes, contents->size, &options, found,
                  &compiled);
}

static void tell(lint_run *run, const diagnostic *item, arena *memory)
{
    invocation *call = run->call;
    buffer text = {.memory = memory};
    diagnostic_render_json(&text, item);
    if (name_map_find(&run->told, 0, buffer_text(&text)) != NAME_MISSING)
        return;
    const char *json = arena_string(call->memory, buffer_text(&text));
    if (!json || !name_map_set(call->memory, &run->told, 0, json, 0))
        return;
    if (run->as_json) {
        cli_print(call, "%s\n  %s", run->error_count + run->warning_count ? "," : "", json);
    } else {
        buffer_truncate(&text, 0);
        diagnostic_render_text(&text, item, cli_wants_colour(stderr));
        fputs(buffer_text(&text), stderr);
    }
    run->error_count += item->severity == SEVERITY_ERROR;
    run->warning_count += item->severity == SEVERITY_WARNING;
}

static exit_status lint_file(lint_run *run, const char *path)
{
    arena memory = {0};
    diagnostics found = {.memory = &memory};
    file_contents contents;
    exit_status status = cli_read_file(run->call, &memory, path, SOURCE_SIZE_LIMIT, &contents);
    if (status == STATUS_FINE)
        check_file(run->call, path, &contents, &found);
    else if (status == STATUS_FAULT && run->as_json)
        diagnostics_file_error(&found, CODE_LIMIT, input_name(path), 0, 0,
                               "the limit for a source file is 16 MiB");
    diagnostics_sort(&found);
    for (size_t i = 0; i < found.count && !memory.failed; i++)
        tell(run, found.items[i], &memory);
    cli_free_arena(run->call, &memory);
    return status;
}

static exit_status lint_paths(invocation *call)
{
    const char *format = cli_option(call, "--format");
    lint_run run = {.call = call, .as_json = format && strcmp(format, "json") == 0};
    path_list paths = {0};
    exit_status status = cli_find_files(call, ".chart", &paths);
    if (run.as_json)
        cli_print(call, "[");
    for (size_t i = 0; i < paths.count; i++)
        status = worse_status(status, lint_file(&run, paths.items[i]));
    if (run.as_json)
        cli_print(call, "%s]\n", run.error_count + run.warning_count ? "\n" : "");
    bool fails = run.error_count || (run.warning_count && cli_flag(call, "--strict"));
    return worse_status(status, fails ? STATUS_FAULT : STATUS_FINE);
}

const command lint_command = {
    .name = "lint",
    .operands = "PATH...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "check charts",
    .description = "Checks charts, with their imports and art files, and prints nothing if all is\n"
                   "well. A folder is searched for .chart files.",
    .options =
        (const option[]){
            {"--strict", NULL, NULL, "fail on warnings too"},
            {"--format", NULL, "text|json", "json goes to standard output"},
            {0},
        },
    .run = lint_paths,
};
