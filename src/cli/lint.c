// `stance lint`: checks charts.
#include "cli/cli.h"

#include "compiler/compilation.h"
#include "lint/lint.h"
#include "lint/sarif.h"

#include <stance/stance.h>

#include <string.h>

typedef enum lint_format { FORMAT_TEXT, FORMAT_JSON, FORMAT_SARIF } lint_format;

typedef struct lint_run {
    invocation *call;
    lint_format format;
    const char *folder; // the current one, from which SARIF names files
    bool has_results[CODE_COUNT];
    name_map told; // so that a fault in a file that several charts import is told once
    text_report report;
    size_t error_count, warning_count;
} lint_run;

static void check_file(invocation *call, const char *path, const file_contents *contents, diagnostics *found)
{
    compile_options options = {.goal = COMPILE_TABLE_IF_CHART, .reader = cli_file_reader(call)};
    compilation compiled;
    compile_bytes(found->memory, input_name(path), contents->bytes, contents->size, &options, found,
                  &compiled);
    lint_model(compiled.model, options.reader, found);
}

// Counts a diagnostic, and prints it unless the format is text. Returns false if it was told before.
static bool tell(lint_run *run, const diagnostic *item, arena *memory)
{
    invocation *call = run->call;
    buffer text = {.memory = memory};
    diagnostic_render_json(&text, item);
    if (name_map_find(&run->told, 0, buffer_text(&text)) != NAME_MISSING)
        return false;
    const char *json = arena_string(call->memory, buffer_text(&text));
    if (!json || !name_map_set(call->memory, &run->told, 0, json, 0))
        return false;
    buffer_truncate(&text, 0);
    if (run->format == FORMAT_SARIF)
        sarif_add_result(&text, item, run->folder);
    if (memory->failed)
        return false;
    if (run->format != FORMAT_TEXT)
        cli_print(call, "%s\n  %s", run->error_count + run->warning_count ? "," : "",
                  run->format == FORMAT_SARIF ? buffer_text(&text) : json);
    run->has_results[item->code] = true;
    run->error_count += item->severity == SEVERITY_ERROR;
    run->warning_count += item->severity == SEVERITY_WARNING;
    return true;
}

static exit_status lint_file(lint_run *run, const char *path)
{
    arena memory = {0};
    diagnostics found = {.memory = &memory};
    file_contents contents;
    exit_status status = cli_read_chart(run->call, &memory, path, &contents);
    if (status == STATUS_FINE)
        check_file(run->call, path, &contents, &found);
    else if (status == STATUS_FAULT && run->format != FORMAT_TEXT)
        diagnostics_file_error(&found, CODE_LIMIT, input_name(path), 0, 0,
                               "the limit for a source file is 16 MiB");
    diagnostics_sort(&found);
    size_t new_count = 0;
    for (size_t i = 0; i < found.count && !memory.failed; i++)
        if (tell(run, found.items[i], &memory))
            found.items[new_count++] = found.items[i];
    found.count = new_count;
    buffer text = {.memory = &memory};
    if (run->format == FORMAT_TEXT)
        text_report_add(&text, &run->report, &found);
    fputs(buffer_text(&text), stderr);
    cli_free_arena(run->call, &memory);
    return status;
}

static void print_opening(lint_run *run)
{
    buffer text = {.memory = run->call->memory};
    if (run->format == FORMAT_SARIF)
        sarif_open(&text);
    cli_print(run->call, "%s", run->format == FORMAT_JSON ? "[" : buffer_text(&text));
}

static void print_closing(lint_run *run)
{
    buffer text = {.memory = run->call->memory};
    if (run->format == FORMAT_SARIF)
        sarif_close(&text, STANCE_VERSION, run->has_results);
    else if (run->format == FORMAT_JSON)
        buffer_add(&text, run->error_count + run->warning_count ? "\n]\n" : "]\n");
    else
        text_report_end(&text, &run->report);
    if (run->format == FORMAT_TEXT)
        fputs(buffer_text(&text), stderr);
    else
        cli_print(run->call, "%s", buffer_text(&text));
}

static lint_format chosen_format(const invocation *call)
{
    const char *word = cli_option(call, "--format");
    if (!word || strcmp(word, "text") == 0)
        return FORMAT_TEXT;
    return strcmp(word, "json") == 0 ? FORMAT_JSON : FORMAT_SARIF;
}

static exit_status lint_paths(invocation *call)
{
    lint_run run = {call, chosen_format(call),
                    .folder = file_system_reader().identify(NULL, call->memory, "."),
                    .report.colour = cli_wants_colour(stderr)};
    path_list paths = {0};
    exit_status status = cli_find_files(call, ".chart", &paths);
    print_opening(&run);
    for (size_t i = 0; i < paths.count; i++)
        status = worse_status(status, lint_file(&run, paths.items[i]));
    print_closing(&run);
    bool fails = run.error_count || (run.warning_count && cli_flag(call, "--strict"));
    return worse_status(status, fails ? STATUS_FAULT : STATUS_FINE);
}

static exit_status explain(invocation *call, const char *name)
{
    buffer text = {.memory = call->memory};
    diagnostic_code code;
    suggestion nearest = {0};
    if (strcmp(name, "all") == 0) {
        for (int i = 0; i < LINT_RULE_COUNT; i++) {
            buffer_add(&text, i ? "\n" : "");
            lint_explain(&text, (diagnostic_code)(LINT_FIRST_CODE + i));
        }
    } else if (lint_find_rule(name, &code, &nearest)) {
        lint_explain(&text, code);
    } else if (strcmp(name, diagnostic_code_text(CODE_UNDONE_EVENT)) == 0) {
        return cli_fail(
            call, "'%s' is a warning of 'stance verify', not a lint rule; its message says what to change",
            name);
    } else if (strcmp(name, diagnostic_code_text(CODE_ART_FILE)) == 0) {
        return cli_fail(call, "'%s' is about an art file, not a lint rule; its message says what to change",
                        name);
    } else if (diagnostic_code_find(name, &code)) {
        return cli_fail(call, "'%s' is an error, not a lint rule; its message says what to change", name);
    } else if (nearest.best) {
        return cli_fail(call, "no lint rule is named '%s'; did you mean '%s'?", name, nearest.best);
    } else {
        return cli_fail(call, "no lint rule is named '%s'; '--explain all' lists them", name);
    }
    cli_print(call, "%s", buffer_text(&text));
    return STATUS_FINE;
}

static exit_status run_lint(invocation *call)
{
    const char *rule = cli_option(call, "--explain");
    if (rule && call->operands.count)
        return cli_usage_error(call, "--explain takes no PATH");
    if (!rule && !call->operands.count)
        return cli_usage_error(call, "'lint' needs PATH...");
    return rule ? explain(call, rule) : lint_paths(call);
}

const command lint_command = {
    .name = "lint",
    .operands = "PATH...",
    .most_operands = ANY_NUMBER,
    .summary = "check charts",
    .description = "Checks charts, with their imports and art files, and prints nothing if all is\n"
                   "well. A folder is searched for .chart files. The nearest .stance.yaml turns\n"
                   "rules off or makes them errors, and '// stance: allow CODE' silences a line.",
    .options =
        (const option[]){
            {"--strict", NULL, NULL, "fail on warnings too"},
            {"--format", NULL, "text|json|sarif", "json and sarif go to standard output"},
            {"--explain", NULL, "CODE", "describe a rule, or 'all', with examples"},
            {0},
        },
    .run = run_lint,
};
