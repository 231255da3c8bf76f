// Finds the files of one kind among the paths and folders on the command line.
#include "cli/cli.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct search {
    invocation *call;
    const char *extension;
    path_list *found;
    name_map visited; // files and folders, so that a link leads to nothing twice
    path_list links;  // followed last, so that a file is listed under its real path if it can be
    exit_status status;
} search;

static bool visit(search *s, const char *path)
{
    const char *identity = file_identity(s->call->memory, path);
    return identity && name_map_find(&s->visited, 0, identity) == NAME_MISSING &&
           name_map_set(s->call->memory, &s->visited, 0, identity, 0);
}

static void fail_to_read(search *s, const char *path, int error)
{
    s->status = cli_fail(s->call, "cannot read '%s': %s", path, file_error_text(error));
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_from(path_list *paths, size_t first)
{
    if (paths->count > first)
        qsort(paths->items + first, paths->count - first, sizeof *paths->items, compare_paths);
}

static path_list list_folder(search *s, const char *folder)
{
    path_list entries = {0};
    DIR *stream = opendir(folder);
    if (!stream) {
        fail_to_read(s, folder, errno);
        return entries;
    }
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0)
            continue;
        const char *path = arena_format(s->call->memory, "%s%s%s", folder, separator, entry->d_name);
        if (path)
            ARRAY_APPEND(s->call->memory, &entries, path);
    }
    closedir(stream);
    sort_from(&entries, 0);
    return entries;
}

// The depth of the recursion is bounded by the longest path that the system takes.
static void search_entry(search *s, const char *path)
{
    struct stat status;
    bool wanted = path_has_extension(path, s->extension);
    if (stat(path, &status) != 0) {
        if (wanted || errno == EACCES || errno == ENAMETOOLONG)
            fail_to_read(s, path, errno);
    } else if (S_ISREG(status.st_mode) && wanted && visit(s, path)) {
        ARRAY_APPEND(s->call->memory, s->found, path);
    } else if (S_ISDIR(status.st_mode) && visit(s, path)) {
        path_list entries = list_folder(s, path);
        for (size_t i = 0; i < entries.count; i++) {
            if (lstat(entries.items[i], &status) == 0 && S_ISLNK(status.st_mode))
                ARRAY_APPEND(s->call->memory, &s->links, entries.items[i]);
            else
                search_entry(s, entries.items[i]);
        }
    }
}

static void search_operand(search *s, const char *path)
{
    struct stat status;
    size_t first = s->found->count;
    if (path_is_standard_stream(path)) {
        ARRAY_APPEND(s->call->memory, s->found, path);
        return;
    }
    if (stat(path, &status) != 0) {
        fail_to_read(s, path, errno);
    } else if (S_ISDIR(status.st_mode)) {
        search_entry(s, path);
        for (size_t i = 0; i < s->links.count; i++)
            search_entry(s, s->links.items[i]);
        s->links.count = 0;
        sort_from(s->found, first);
    } else if (visit(s, path)) {
        ARRAY_APPEND(s->call->memory, s->found, path);
    }
}

exit_status cli_find_files(invocation *call, const char *extension, path_list *found)
{
    search s = {.call = call, .extension = extension, .found = found};
    for (size_t i = 0; i < call->operands.count; i++)
        search_operand(&s, call->operands.items[i]);
    if (found->count || !call->operands.count || s.status != STATUS_FINE)
        return s.status;
    return cli_fail(call, "there is no %s file under '%s'%s", extension, call->operands.items[0],
                    call->operands.count > 1 ? " or the other folders" : "");
}
