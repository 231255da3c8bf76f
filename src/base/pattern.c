// Matches names against patterns, and walks the folders that a pattern leads through.
#include "base/pattern.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>

bool pattern_matches(const char *pattern, const char *name, size_t *steps, size_t limit)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    for (; ++*steps <= limit && (*name || *pattern == '*');) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !*name && !*pattern;
}

typedef struct walk {
    file_reader reader;
    arena *memory;
    const char *from;
    pattern_paths *found;
} walk;

// Adds the entries of `folder` that match `part`. After a `*`, the folder may be missing or be a file.
static int add_entries(const walk *search, const char *folder, const char *part, bool must_exist,
                       path_list *into)
{
    arena *memory = search->memory;
    const char *path = file_locate(search->reader, memory, search->from, folder);
    path_list names = {0};
    int error = path ? search->reader.list(search->reader.context, memory, path, &names) : ENOMEM;
    if (error)
        return !must_exist && (error == ENOENT || error == ENOTDIR) ? 0 : error;
    ARRAY_APPEND(memory, &search->found->folders, path);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if ((*name != '.' || *part == '.') && pattern_matches(part, name, &(size_t){0}, SIZE_MAX))
            ARRAY_APPEND(memory, into, path_in_folder(memory, folder, name));
    }
    if (memory->failed)
        return ENOMEM;
    return into->count > PATTERN_PATH_LIMIT || search->found->folders.count > PATTERN_PATH_LIMIT ? E2BIG : 0;
}

int pattern_find_paths(file_reader reader, arena *memory, const char *from, const char *written,
                       pattern_paths *found)
{
    const walk search = {reader, memory, from, found};
    const char *rest = path_join(memory, "", written);
    *found = (pattern_paths){0};
    if (!rest || !ARRAY_APPEND(memory, &found->matches, ""))
        return ENOMEM;
    for (bool is_first = true; *rest; is_first = false) {
        // The next part to look for is the next with a `*`, or else the last.
        const char *end = rest + strcspn(rest, "*");
        const char *start = end;
        while (start > rest && start[-1] != '/')
            start--;
        end += strcspn(end, "/");
        const char *part = arena_copy(memory, start, (size_t)(end - start));
        path_list next = {0};
        for (size_t i = 0; i < found->matches.count; i++) {
            const char *folder =
                arena_format(memory, "%s%.*s", found->matches.items[i], (int)(start - rest), rest);
            int error = folder ? add_entries(&search, folder, part, is_first, &next) : ENOMEM;
            if (error)
                return error;
        }
        found->matches = next;
        rest = end;
    }
    return 0;
}
