// Writes the rule that tells make or Ninja which files a table was built from.
#include "emit/emit.h"

#include <string.h>

static bool is_expressible(const char *path)
{
    return *path && !strpbrk(path, "\n\r\t;") && path[strlen(path) - 1] != '\\';
}

static void add_path(buffer *out, const char *path, bool is_target)
{
    size_t backslashes = 0;
    size_t drive_length = path[1] == ':' && path_root_length(path) > 1 ? strlen("C:") : 0;
    buffer_add_bytes(out, path, drive_length);
    for (path += drive_length; *path; path++) {
        // Backslashes are themselves, except before a character that one escapes.
        if (strchr(is_target ? " #:%" : " #:|", *path))
            buffer_add_repeated(out, '\\', backslashes + 1);
        else if (*path == '$')
            buffer_add_char(out, '$');
        buffer_add_char(out, *path);
        backslashes = *path == '\\' ? backslashes + 1 : 0;
    }
}

const char *emit_depfile(buffer *out, const model *chart, const char *const *targets, size_t target_count)
{
    for (size_t i = 0; i < target_count; i++) {
        if (!is_expressible(targets[i]))
            return targets[i];
        buffer_add(out, i ? " " : "");
        add_path(out, targets[i], true);
    }
    buffer_add_char(out, ':');
    // Ninja knows no escape for `=`, and make needs none unless it is in the first word, which it would then
    // take for an assignment. So then `$^` goes first, which is empty to make and a space to Ninja.
    if (strchr(chart->files.items[0].path, '='))
        buffer_add(out, " $^");
    for (size_t i = 0; i < chart->files.count; i++) {
        const char *path = chart->files.items[i].path;
        if (!is_expressible(path))
            return path;
        buffer_add(out, i ? " \\\n  " : " ");
        add_path(out, path, false);
    }
    buffer_add_char(out, '\n');

    // An empty rule for each import lets the build go on when one is removed. Make and Ninja share no way to
    // write one for a path with `=` or `%`.
    for (size_t i = 1; i < chart->files.count; i++) {
        if (strpbrk(chart->files.items[i].path, "=%"))
            continue;
        buffer_add_char(out, '\n');
        add_path(out, chart->files.items[i].path, true);
        buffer_add(out, ":\n");
    }
    return NULL;
}
