// `stance build`: compiles a chart to a table, and to the files that a game's build needs.
#include "cli/cli.h"

#include "compiler/compilation.h"
#include "emit/emit.h"
#include "system/console.h"

#include <string.h>

enum { TABLE_OUTPUT, HEADER_OUTPUT, ARRAY_OUTPUT, CLASS_OUTPUT, DEPFILE_OUTPUT, OUTPUT_COUNT };

static exit_status name_outputs(invocation *call, const char *chart, output_file *outputs)
{
    outputs[TABLE_OUTPUT].path = cli_option(call, "--output");
    outputs[HEADER_OUTPUT].path = cli_option(call, "--header");
    outputs[ARRAY_OUTPUT].path = cli_option(call, "--c");
    outputs[CLASS_OUTPUT].path = cli_option(call, "--csharp");
    outputs[DEPFILE_OUTPUT].path = cli_option(call, "--depfile");
    const char *table_path = outputs[TABLE_OUTPUT].path;
    if (table_path && path_is_standard_stream(table_path) && system_is_terminal(stdout))
        return cli_usage_error(call, "a table is not text; redirect it, or read it with 'stance dump'");
    if (table_path && (path_has_extension(table_path, ".h") || path_has_extension(table_path, ".c")))
        return cli_usage_error(call, "-o writes the table's bytes; for C, use --header or --c");
    if (table_path && path_has_extension(table_path, ".cs"))
        return cli_usage_error(call, "-o writes the table's bytes; for C#, use --csharp");
    if (cli_flag(call, "--class") && !outputs[CLASS_OUTPUT].path)
        return cli_usage_error(call, "--class needs --csharp");
    if (path_is_standard_stream(chart) && outputs[DEPFILE_OUTPUT].path)
        return cli_usage_error(call, "--depfile needs a chart that is a file");
    if (table_path || outputs[HEADER_OUTPUT].path || outputs[ARRAY_OUTPUT].path || outputs[CLASS_OUTPUT].path)
        return STATUS_FINE;
    if (path_is_standard_stream(chart))
        return cli_usage_error(call, "name an output, as in '-o hero.chartb'");
    outputs[TABLE_OUTPUT].path = path_with_extension(call->memory, chart, ".chart", ".chartb");
    return STATUS_FINE;
}

static void take_text(output_file *output, const buffer *text)
{
    output->bytes = buffer_text(text);
    output->size = text->length;
}

static exit_status fill_depfile(invocation *call, const model *chart, output_file *outputs)
{
    const char *targets[OUTPUT_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < DEPFILE_OUTPUT; i++)
        if (outputs[i].path && !path_is_standard_stream(outputs[i].path))
            targets[count++] = outputs[i].path;
    if (!count)
        return cli_usage_error(call, "--depfile needs an output that is a file");
    buffer rule = {.memory = call->memory};
    const char *odd_path = emit_depfile(&rule, chart, targets, count);
    take_text(&outputs[DEPFILE_OUTPUT], &rule);
    return odd_path ? cli_fail(call, "a depfile cannot hold the path '%s'", odd_path) : STATUS_FINE;
}

static exit_status write_outputs(invocation *call, const compilation *compiled, output_file *outputs)
{
    buffer header = {.memory = call->memory}, array = {.memory = call->memory};
    if (outputs[HEADER_OUTPUT].path)
        emit_header(&header, compiled->model);
    if (outputs[ARRAY_OUTPUT].path)
        emit_c_array(&array, compiled->model, compiled->bytes, compiled->size);
    buffer class_text = {.memory = call->memory};
    csharp_class wanted = {cli_option(call, "--class"), compiled->bytes, compiled->size};
    if (outputs[CLASS_OUTPUT].path && !emit_csharp(&class_text, compiled->model, &wanted))
        return cli_usage_error(
            call,
            "the class cannot be called '%s': use a C# name, such as Game.Hero, that none of its members has",
            wanted.name);
    take_text(&outputs[CLASS_OUTPUT], &class_text);
    outputs[TABLE_OUTPUT].bytes = compiled->bytes;
    outputs[TABLE_OUTPUT].size = compiled->size;
    take_text(&outputs[HEADER_OUTPUT], &header);
    take_text(&outputs[ARRAY_OUTPUT], &array);
    exit_status status =
        outputs[DEPFILE_OUTPUT].path ? fill_depfile(call, compiled->model, outputs) : STATUS_FINE;
    return status == STATUS_FINE ? cli_write_files(call, outputs, OUTPUT_COUNT) : status;
}

static exit_status build_chart(invocation *call)
{
    const char *path = call->operands.items[0];
    output_file outputs[OUTPUT_COUNT] = {{0}};
    compilation compiled;
    exit_status status = name_outputs(call, path, outputs);
    if (status == STATUS_FINE)
        status = cli_compile_chart(call, path, cli_flag(call, "--strip"), &compiled);
    return status == STATUS_FINE ? write_outputs(call, &compiled, outputs) : status;
}

const command build_command = {
    .name = "build",
    .operands = "CHART",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "compile a chart to a table",
    .description = "Compiles a chart to the table that a game loads. If no output is named, X.chart\n"
                   "gives X.chartb. Either all the files are written whole, or none is touched.",
    .options =
        (const option[]){
            {"--output", "-o", "FILE", "write the table"},
            {"--header", NULL, "FILE", "write a C header with the ids of the chart's names"},
            {"--c", NULL, "FILE", "write the table as a C array"},
            {"--csharp", NULL, "FILE", "write a C# class with the table and the chart's names"},
            {"--class", NULL, "NAME", "name that class; for the chart 'hero' it is Charts.Hero"},
            {"--depfile", NULL, "FILE", "write a make rule with every file that was read"},
            {"--strip", NULL, NULL, "leave source lines out of the table"},
            {"--format", NULL, "text|msbuild", "print faults for people, or for MSBuild"},
            {0},
        },
    .run = build_chart,
};
