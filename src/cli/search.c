// Finds the files of one kind among the paths and folders on the command line.
#include "cli/cli.h"

#include "system/files.h"

#include <errno.h>
#include <string.h>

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

static void search_entry(search *s, const char *path);

static void search_folder(search *s, const char *folder)
{
    arena *memory = s->call->memory;
    path_list names = {0};
    int error = file_system_reader().list(NULL, memory, folder, &names);
    if (error)
        fail_to_read(s, folder, error);
    for (size_t i = 0; i < names.count; i++) {
        bool is_skipped = names.items[i][0] == '.' || strcmp(names.items[i], "node_modules") == 0;
        const char *path = is_skipped ? NULL : path_in_folder(memory, folder, names.items[i]);
        if (path && system_is_link(path))
            ARRAY_APPEND(memory, &s->links, path);
        else if (path)
            search_entry(s, path);
    }
}

// The depth of the recursion is bounded by the longest path that the system takes.
static void search_entry(search *s, const char *path)
{
    system_file file;
    bool wanted = path_has_extension(path, s->extension);
    int error = system_describe(path, &file);
    if (error) {
        if (wanted || error == EACCES || error == ENAMETOOLONG)
            fail_to_read(s, path, error);
    } else if (file.kind == SYSTEM_FILE && wanted && visit(s, path)) {
        ARRAY_APPEND(s->call->memory, s->found, path);
    } else if (file.kind == SYSTEM_FOLDER && visit(s, path)) {
        search_folder(s, path);
    }
}

static void search_operand(search *s, const char *path)
{
    size_t first = s->found->count;
    if (path_is_standard_stream(path)) {
        ARRAY_APPEND(s->call->memory, s->found, path);
        return;
    }
    system_file file;
    int error = system_describe(path, &file);
    if (error) {
        fail_to_read(s, path, error);
    } else if (file.kind == SYSTEM_FOLDER) {
        search_entry(s, path);
        for (size_t i = 0; i < s->links.count; i++)
            search_entry(s, s->links.items[i]);
        s->links.count = 0;
        path_list_sort(s->found, first);
    } else if (file.kind == SYSTEM_DEVICE || visit(s, path)) {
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
