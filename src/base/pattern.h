// Names and paths in which `*` stands for any text.
#ifndef BASE_PATTERN_H
#define BASE_PATTERN_H

#include "base/file.h"

// Adds its work to `steps`, and gives up with false once that is past `limit`.
bool pattern_matches(const char *pattern, const char *name, size_t *steps, size_t limit);

enum { PATTERN_PATH_LIMIT = 65535 };

typedef struct pattern_paths {
    path_list matches; // sorted, part by part; some may be folders
    path_list folders; // that were listed, so a change in one of them can change the matches
} pattern_paths;

// Finds the paths that `written` matches inside the file `from`, with a reader that can list. The matches are
// relative to `from`, like `written`. A `*` stays within one part of the path, and does not match a dot at
// its start. Returns 0 or an errno value: E2BIG for more than PATTERN_PATH_LIMIT paths.
int pattern_find_paths(file_reader reader, arena *memory, const char *from, const char *written,
                       pattern_paths *found);

#endif
