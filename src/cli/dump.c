// `stance dump`: prints a table, readable, with its sizes.
#include "cli/cli.h"

#include "cli/listing.h"
#include "scenario/chart.h"

#include <inttypes.h>
#include <string.h>

static void list_sizes(buffer *out, const table *decoded, const table_summary *summary, size_t size)
{
#define SECTION_NAME(NAME, field, type, limit) #field,
    static const char *const names[] = {TABLE_SECTIONS(SECTION_NAME)};
#undef SECTION_NAME
    size_t rest = size - summary->names_bytes;
    buffer_format(out, "\n%-18s %8s %9s\n", "section", "records", "bytes");
    buffer_format(out, "%-27s %9" PRIu32 "\n", "names", summary->names_bytes);
    for (size_t i = 0; i < TABLE_SECTION_COUNT; i++) {
        rest -= summary->section_bytes[i];
        if (decoded->count[i])
            buffer_format(out, "%-18s %8" PRIu32 " %9" PRIu32 "\n", names[i], decoded->count[i],
                          summary->section_bytes[i]);
    }
    buffer_format(out, "%-27s %9zu\n%-27s %9zu\n", "headers", rest, "total", size);
}

// A table may come from anywhere, and its names must not drive the terminal.
static void print_lines(invocation *call, const char *text)
{
    buffer line = {.memory = call->memory};
    for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
        buffer_truncate(&line, 0);
        buffer_add_printable(&line, text, (size_t)(end - text));
        cli_print(call, "%s\n", buffer_text(&line));
    }
}

static bool compile_in_place(invocation *call, const char *path, file_contents *file, diagnostics *problems)
{
    compile_options options = {.goal = COMPILE_TABLE, .reader = cli_file_reader(call)};
    compilation compiled;
    if (!compile_bytes(call->memory, path, file->bytes, file->size, &options, problems, &compiled))
        return false;
    *file = (file_contents){(const char *)compiled.bytes, compiled.size};
    return true;
}

static exit_status dump_table(invocation *call)
{
    file_contents file;
    exit_status status = cli_read_file(call, call->memory, call->operands.items[0], TABLE_FILE_LIMIT, &file);
    if (status != STATUS_FINE)
        return status;
    const char *path = input_name(call->operands.items[0]);
    diagnostics problems = {.memory = call->memory};
    table_summary summary;
    const table *decoded = NULL;
    if (!path_has_extension(path, ".chart") || compile_in_place(call, path, &file, &problems))
        decoded = chart_decode_table(call->memory, path, file.bytes, file.size, &summary, &problems);
    if (decoded) {
        buffer text = {.memory = call->memory};
        buffer_format(&text, "// Stance table, version %" PRIu32 ", %zu bytes, checksum %08" PRIx32 "\n",
                      decoded->version, file.size, summary.checksum);
        list_table(&text, decoded);
        list_sizes(&text, decoded, &summary, file.size);
        print_lines(call, buffer_text(&text));
    }
    return cli_report(call, &problems);
}

const command dump_command = {
    .name = "dump",
    .operands = "TABLE",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "print a table, readable, with its sizes",
    .description = "Prints what a .chartb holds, and the size of each section. Expressions are shown\n"
                   "as their postfix instructions, in brackets. A .chart is compiled first.",
    .run = dump_table,
};
