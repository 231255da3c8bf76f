// Writes a command's output files, all of them whole or none of them.
//
// Each file is first written under a temporary name beside its target. Only when all are complete are they
// renamed, which needs no more room on the disk.
#include "cli/cli.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINK_LIMIT = 40, PERMISSION_BITS = 0777, NEW_FILE_MODE = 0666 };

typedef enum target_kind { TARGET_NONE, TARGET_STANDARD_OUTPUT, TARGET_DEVICE, TARGET_FILE } target_kind;

typedef struct target {
    const output_file *file;
    target_kind kind;
    bool exists;
    struct stat old;
    const char *folder, *path; // with links resolved
    char *temporary;           // while it exists
} target;

static exit_status fail_to_write(invocation *call, const target *output, int error)
{
    const char *cause = error == ENOENT   ? "its folder does not exist"
                        : error == EISDIR ? "it is a folder"
                                          : strerror(error);
    return cli_fail(call, "cannot write '%s': %s", output->file->path, cause);
}

static const char *folder_of(arena *memory, const char *path)
{
    size_t length = (size_t)(path_file_name(path) - path);
    return length ? arena_copy(memory, path, length) : "./";
}

// Not realpath alone, since the file at the end of the links need not exist yet.
static int resolve_links(arena *memory, target *output)
{
    const char *path = output->file->path;
    char text[PATH_MAX];
    for (int links = 0; path && links < LINK_LIMIT; links++) {
        const char *folder = folder_of(memory, path);
        if (!folder)
            return ENOMEM;
        ssize_t length = readlink(path, text, sizeof text);
        if (length > 0) {
            path = arena_format(memory, "%s%.*s", text[0] == '/' ? "" : folder, (int)length, text);
            continue;
        }
        if (!realpath(folder, text))
            return errno;
        output->folder = arena_string(memory, text);
        output->path = arena_format(memory, "%s/%s", text, path_file_name(path));
        return memory->failed ? ENOMEM : 0;
    }
    return path ? ELOOP : ENOMEM;
}

static bool is_standard_output(const struct stat *file)
{
    struct stat out;
    return fstat(STDOUT_FILENO, &out) == 0 && out.st_dev == file->st_dev && out.st_ino == file->st_ino;
}

static int classify(arena *memory, target *output)
{
    const char *path = output->file->path;
    if (path_is_standard_stream(path)) {
        output->kind = TARGET_STANDARD_OUTPUT;
        return 0;
    }
    output->exists = stat(path, &output->old) == 0;
    if (!output->exists) {
        output->kind = TARGET_FILE;
        return errno == ENOENT ? resolve_links(memory, output) : errno;
    }
    if (S_ISDIR(output->old.st_mode))
        return EISDIR;
    if (!S_ISREG(output->old.st_mode)) {
        output->kind = TARGET_DEVICE;
        return 0;
    }
    if (is_standard_output(&output->old) && !output->file->replaces_input) {
        output->kind = TARGET_STANDARD_OUTPUT;
        return 0;
    }
    output->kind = TARGET_FILE;
    return access(path, W_OK) == 0 ? resolve_links(memory, output) : errno;
}

static exit_status plan(invocation *call, target *outputs, size_t index)
{
    target *output = &outputs[index];
    const char *path = output->file->path;
    int error = classify(call->memory, output);
    if (error)
        return fail_to_write(call, output, error);
    if (output->kind == TARGET_DEVICE)
        return STATUS_FINE;
    if (output->exists && !output->file->replaces_input && cli_is_input(call, path))
        return cli_fail(call, "will not overwrite '%s', which is an input of this command", path);
    for (size_t i = 0; i < index; i++) {
        bool same_path = output->path && outputs[i].path && strcmp(outputs[i].path, output->path) == 0;
        if (same_path || (output->kind == TARGET_STANDARD_OUTPUT && outputs[i].kind == output->kind))
            return cli_fail(call, "two outputs go to '%s'", path);
    }
    return STATUS_FINE;
}

static int write_and_close(int descriptor, const output_file *file, bool to_disk)
{
    int error = 0;
    for (size_t done = 0; done < file->size && !error;) {
        ssize_t count = write(descriptor, (const char *)file->bytes + done, file->size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            error = errno;
    }
    // Some file systems tell of a full disk only here.
    if (!error && to_disk && fsync(descriptor) != 0 && errno != EINVAL)
        error = errno;
    return close(descriptor) != 0 && !error ? errno : error;
}

static exit_status write_stream(invocation *call, const target *output)
{
    if (!output->file->path)
        return STATUS_FINE;
    if (output->kind == TARGET_STANDARD_OUTPUT) {
        if (cli_print_bytes(call, output->file->bytes, output->file->size) && fflush(stdout) != 0)
            call->print_error = errno;
        return call->print_error ? STATUS_USAGE : STATUS_FINE;
    }
    if (output->kind != TARGET_DEVICE)
        return STATUS_FINE;
    int descriptor = open(output->file->path, O_WRONLY);
    int error = descriptor < 0 ? errno : write_and_close(descriptor, output->file, false);
    return error ? fail_to_write(call, output, error) : STATUS_FINE;
}

// As far as the file system and the user's rights allow.
static void copy_permissions(int descriptor, const target *output)
{
    mode_t mask = umask(0);
    umask(mask);
    if (output->exists && fchown(descriptor, output->old.st_uid, output->old.st_gid) != 0)
        (void)!fchown(descriptor, (uid_t)-1, output->old.st_gid);
    fchmod(descriptor, output->exists ? output->old.st_mode & PERMISSION_BITS : NEW_FILE_MODE & ~mask);
}

static exit_status write_temporary(invocation *call, target *output)
{
    if (output->kind != TARGET_FILE)
        return STATUS_FINE;
    char *name = arena_format(call->memory, "%s/.stance-XXXXXX", output->folder);
    if (!name)
        return STATUS_USAGE;
    int descriptor = mkstemp(name);
    if (descriptor < 0)
        return fail_to_write(call, output, errno);
    output->temporary = name;
    copy_permissions(descriptor, output);
    int error = write_and_close(descriptor, output->file, true);
    return error ? fail_to_write(call, output, error) : STATUS_FINE;
}

static exit_status replace_files(invocation *call, target *outputs, size_t count)
{
    // An interruption waits, so that it leaves neither a temporary file nor half of the set.
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);

    exit_status status = STATUS_FINE;
    for (size_t i = 0; i < count && status == STATUS_FINE; i++)
        status = write_temporary(call, &outputs[i]);
    for (size_t i = 0; i < count; i++) {
        if (!outputs[i].temporary)
            continue;
        if (status == STATUS_FINE && rename(outputs[i].temporary, outputs[i].path) != 0)
            status = fail_to_write(call, &outputs[i], errno);
        if (status != STATUS_FINE)
            unlink(outputs[i].temporary);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

exit_status cli_write_files(invocation *call, const output_file *files, size_t count)
{
    target *outputs = ARENA_ARRAY(call->memory, target, count);
    if (!outputs || call->memory->failed)
        return STATUS_USAGE;
    exit_status status = STATUS_FINE;
    for (size_t i = 0; i < count && status == STATUS_FINE; i++) {
        outputs[i].file = &files[i];
        if (files[i].path)
            status = plan(call, outputs, i);
    }
    for (size_t i = 0; i < count && status == STATUS_FINE; i++)
        status = write_stream(call, &outputs[i]);
    return status == STATUS_FINE ? replace_files(call, outputs, count) : status;
}

exit_status cli_write_file(invocation *call, const char *path, const void *bytes, size_t size)
{
    return cli_write_files(call, &(output_file){.path = path, .bytes = bytes, .size = size}, 1);
}
