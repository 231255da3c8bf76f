// Writes a command's output files, all of them whole or none of them, and none in place of a source.
//
// Each file is first written under a temporary name beside its target. Only when all are complete are they
// renamed, which needs no more room on the disk.
#include "cli/cli.h"

#include "base/utf8.h"
#include "system/writing.h"

#include <errno.h>
#include <string.h>

typedef enum target_kind { TARGET_NONE, TARGET_STANDARD_OUTPUT, TARGET_DEVICE, TARGET_FILE } target_kind;

typedef struct target {
    const output_file *file;
    target_kind kind;
    bool exists, has_temporary;
    char path[SYSTEM_PATH_SIZE]; // with links resolved
    char temporary[SYSTEM_PATH_SIZE];
} target;

static exit_status fail_to_write(invocation *call, const target *output, int error)
{
    const char *cause = error == ENOENT   ? "its folder does not exist"
                        : error == EISDIR ? "it is a folder"
                        : error == EBUSY  ? file_error_text(error)
                                          : strerror(error);
    return cli_fail(call, "cannot write '%s': %s", output->file->path, cause);
}

static int classify(target *output)
{
    const char *path = output->file->path;
    if (path_is_standard_stream(path)) {
        output->kind = TARGET_STANDARD_OUTPUT;
        return 0;
    }
    system_file old = {0}, out;
    int error = system_describe(path, &old);
    if (error && error != ENOENT)
        return error;
    if (old.kind == SYSTEM_FOLDER)
        return EISDIR;
    if (old.kind == SYSTEM_DEVICE) {
        output->kind = TARGET_DEVICE;
        return 0;
    }
    output->exists = !error;
    if (output->exists && !output->file->replaces_input && system_describe_stream(stdout, &out) == 0 &&
        system_is_same_file(&old, &out)) {
        output->kind = TARGET_STANDARD_OUTPUT;
        return 0;
    }
    output->kind = TARGET_FILE;
    return system_find_target(path, output->path);
}

static exit_status refuse_source(invocation *call, const target *output)
{
    static const char *const names[] = {
        [SOURCE_CHART] = "a chart", [SOURCE_SCENARIO] = "a scenario", [SOURCE_ART] = "an art or data file"};
    const output_file *file = output->file;
    if (!output->exists || file->replaces_input)
        return STATUS_FINE;
    if (cli_is_input(call, file->path))
        return cli_fail(call, "will not overwrite '%s', which is an input of this command", file->path);
    source_kind kind =
        output->kind == TARGET_FILE ? cli_source_kind(call, file->path, output->path) : SOURCE_NONE;
    if (kind == SOURCE_NONE || (kind == SOURCE_SCENARIO && file->is_scenario))
        return call->memory->failed ? STATUS_USAGE : STATUS_FINE;
    return cli_fail(call, "will not overwrite '%s', which is %s; name another file for the output",
                    file->path, names[kind]);
}

// Upper and lower case are the same letter on most disks of Windows and macOS.
static bool go_to_one_place(const target *a, const target *b)
{
    if (a->kind != b->kind)
        return false;
    if (a->kind == TARGET_FILE)
        return strlen(a->path) == strlen(b->path) && ascii_starts_alike(a->path, b->path);
    return a->kind == TARGET_STANDARD_OUTPUT;
}

static exit_status plan(invocation *call, target *outputs, size_t index)
{
    target *output = &outputs[index];
    int error = classify(output);
    if (error)
        return fail_to_write(call, output, error);
    for (size_t i = 0; i < index; i++)
        if (go_to_one_place(&outputs[i], output))
            return cli_fail(call, "two outputs go to '%s'", output->file->path);
    return refuse_source(call, output);
}

static exit_status write_stream(invocation *call, const target *output)
{
    const output_file *file = output->file;
    if (output->kind == TARGET_STANDARD_OUTPUT) {
        if (cli_print_bytes(call, file->bytes, file->size) && fflush(stdout) != 0)
            call->print_error = errno;
        return call->print_error ? STATUS_USAGE : STATUS_FINE;
    }
    int error = output->kind == TARGET_DEVICE ? system_write_device(file->path, file->bytes, file->size) : 0;
    return error ? fail_to_write(call, output, error) : STATUS_FINE;
}

static exit_status write_temporary(invocation *call, target *output)
{
    if (output->kind != TARGET_FILE)
        return STATUS_FINE;
    int error =
        system_write_temporary(output->path, output->file->bytes, output->file->size, output->temporary);
    output->has_temporary = !error;
    return error ? fail_to_write(call, output, error) : STATUS_FINE;
}

static exit_status replace_files(invocation *call, target *outputs, size_t count)
{
    // An interruption waits, so that it leaves neither a temporary file nor half of the set.
    system_hold_interruptions();
    exit_status status = STATUS_FINE;
    for (size_t i = 0; i < count && status == STATUS_FINE; i++)
        status = write_temporary(call, &outputs[i]);
    for (size_t i = 0; i < count; i++) {
        if (!outputs[i].has_temporary)
            continue;
        int error = status == STATUS_FINE ? system_replace(outputs[i].temporary, outputs[i].path) : 0;
        if (error)
            status = fail_to_write(call, &outputs[i], error);
        if (status != STATUS_FINE)
            system_remove(outputs[i].temporary);
    }
    system_release_interruptions();
    return status;
}

exit_status cli_check_output(invocation *call, const output_file *file)
{
    return file->path ? plan(call, &(target){.file = file}, 0) : STATUS_FINE;
}

exit_status cli_write_files(invocation *call, const output_file *files, size_t count)
{
    arena memory = {0};
    target *outputs = ARENA_ARRAY(&memory, target, count);
    exit_status status = outputs && !call->memory->failed ? STATUS_FINE : STATUS_USAGE;
    for (size_t i = 0; i < count && status == STATUS_FINE; i++) {
        outputs[i].file = &files[i];
        if (files[i].path)
            status = plan(call, outputs, i);
    }
    for (size_t i = 0; i < count && status == STATUS_FINE; i++)
        status = write_stream(call, &outputs[i]);
    if (status == STATUS_FINE)
        status = replace_files(call, outputs, count);
    cli_free_arena(call, &memory);
    return status;
}

exit_status cli_write_file(invocation *call, const char *path, const void *bytes, size_t size)
{
    return cli_write_files(call, &(output_file){.path = path, .bytes = bytes, .size = size}, 1);
}
