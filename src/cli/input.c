// Reads a command's input files, and remembers which they were.
#include "cli/cli.h"

#include "base/text_file.h"
#include "system/files.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

enum { MEBIBYTE = 1024 * 1024 };

bool path_is_standard_stream(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *input_name(const char *path)
{
    return path_is_standard_stream(path) ? "<stdin>" : path;
}

static const char *identity_text(arena *memory, const system_file *file)
{
    const uint64_t *numbers = file->identity;
    return arena_format(memory, "%" PRIx64 ":%" PRIx64 ":%" PRIx64, numbers[0], numbers[1], numbers[2]);
}

const char *file_identity(arena *memory, const char *path)
{
    system_file file;
    return system_describe(path, &file) == 0 ? identity_text(memory, &file) : NULL;
}

bool cli_is_input(invocation *call, const char *path)
{
    const char *identity = file_identity(call->memory, path);
    return identity && name_map_find(&call->inputs, 0, identity) != NAME_MISSING;
}

static void note_input(invocation *call, const char *identity)
{
    if (identity)
        name_map_set(call->memory, &call->inputs, 0, identity, 0);
}

static int read_and_note(void *context, arena *memory, const char *path, size_t limit,
                         file_contents *contents)
{
    invocation *call = context;
    note_input(call, file_identity(call->memory, path));
    file_reader files = file_system_reader();
    return files.read(files.context, memory, path, limit, contents);
}

file_reader cli_file_reader(invocation *call)
{
    file_reader files = file_system_reader();
    return (file_reader){read_and_note, call, files.identify, .list = files.list};
}

exit_status cli_read_file(invocation *call, arena *memory, const char *path, size_t limit,
                          file_contents *contents)
{
    bool standard = path_is_standard_stream(path);
    if (standard && call->standard_input_taken)
        return cli_usage_error(call, "standard input ('-') can be read only once");
    call->standard_input_taken |= standard;
    system_file file;
    if ((standard ? system_describe_stream(stdin, &file) : system_describe(path, &file)) == 0)
        note_input(call, identity_text(call->memory, &file));

    int error = standard ? file_read_stream(memory, stdin, limit, contents)
                         : file_read(memory, path, limit, contents);
    if (error == EFBIG) {
        cli_fail(call, "'%s' is larger than the limit of %zu MiB", input_name(path), limit / MEBIBYTE);
        return STATUS_FAULT;
    }
    if (error)
        return cli_fail(call, "cannot read '%s': %s", input_name(path), file_error_text(error));
    return STATUS_FINE;
}

exit_status cli_read_source(invocation *call, arena *memory, const char *path, source **text)
{
    file_contents contents = {0};
    exit_status status = cli_read_file(call, memory, path, SOURCE_SIZE_LIMIT, &contents);
    if (status != STATUS_FINE)
        return status;
    diagnostics problems = {.memory = memory};
    *text = text_file_open(memory, input_name(path), contents.bytes, contents.size, &problems);
    return cli_report(call, &problems);
}
