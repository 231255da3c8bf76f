// `stance fmt`: lays out charts in place.
#include "base/text_file.h"
#include "cli/cli.h"
#include "syntax/format.h"
#include "system/files.h"

#include <errno.h>
#include <string.h>

static exit_status format_file(invocation *call, arena *memory, const char *path)
{
    system_file file;
    if (!cli_flag(call, "--check") && !path_is_standard_stream(path) && system_describe(path, &file) == 0 &&
        file.kind != SYSTEM_FILE)
        return cli_fail(call, "cannot rewrite '%s': %s", path, file_error_text(ESPIPE));
    file_contents saved;
    exit_status status = cli_read_chart(call, memory, path, &saved);
    if (status != STATUS_FINE)
        return status;
    diagnostics problems = {.memory = memory};
    const source *text = text_file_open(memory, input_name(path), saved.bytes, saved.size, &problems);
    buffer formatted = {.memory = memory};
    if (!text || !syntax_format(&formatted, text, &problems))
        return memory->failed ? STATUS_USAGE : cli_report(call, &problems);

    buffer encoded = {.memory = memory};
    text_file_add_like(&encoded, &formatted, text);
    if (memory->failed)
        return STATUS_USAGE;
    if (encoded.length > SOURCE_SIZE_LIMIT) {
        cli_fail(call, "laid out, %s would be larger than the limit of %d MiB", input_name(path),
                 SOURCE_SIZE_LIMIT >> 20);
        return STATUS_FAULT;
    }
    bool changes =
        encoded.length != saved.size || memcmp(buffer_text(&encoded), saved.bytes, saved.size) != 0;
    if (cli_flag(call, "--check")) {
        if (changes)
            cli_print(call, "%s\n", input_name(path));
        return changes ? STATUS_FAULT : STATUS_FINE;
    }
    if (!changes && !path_is_standard_stream(path))
        return STATUS_FINE;
    output_file result = {path, buffer_text(&encoded), encoded.length, .replaces_input = true};
    return cli_write_files(call, &result, 1);
}

static exit_status format_files(invocation *call)
{
    path_list paths = {0};
    exit_status status = cli_find_files(call, ".chart", &paths);
    for (size_t i = 0; i < paths.count && !call->memory->failed; i++) {
        arena memory = {0};
        status = worse_status(status, format_file(call, &memory, paths.items[i]));
        cli_free_arena(call, &memory);
    }
    return status;
}

const command fmt_command = {
    .name = "fmt",
    .operands = "PATH...",
    .fewest_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "lay out charts",
    .description = "Rewrites each chart in the one layout; folders are searched. A file with a\n"
                   "syntax error is left as it is. '-' reads standard input and prints the result.",
    .options =
        (const option[]){{"--check", NULL, NULL, "only list the files that would change, and fail"}, {0}},
    .run = format_files,
};
