// Scratch files and text for tests. A failure fails the running test. Whatever these functions return stays
// valid until the test's process ends, and is not freed by the caller.
#ifndef TESTS_SUPPORT_FILES_H
#define TESTS_SUPPORT_FILES_H

#include <stdbool.h>
#include <stddef.h>

// Formats like printf.
__attribute__((format(printf, 1, 2))) const char *text_of(const char *format, ...);

// Takes over a block from malloc, to free it when the process ends. Returns the block.
void *keep_until_exit(void *block);

// The absolute path of the test's own empty folder, which is removed when the test has passed.
const char *scratch_folder(void);

// The absolute path that `name` has in the scratch folder.
const char *scratch_path(const char *name);

// Writes a file in the scratch folder, with the folders that lead to it, and returns its absolute path.
const char *scratch_write(const char *name, const char *text);
const char *scratch_write_bytes(const char *name, const void *bytes, size_t size);

// A file's bytes, followed by a zero. `size` may be NULL.
const char *contents_of(const char *path, size_t *size);

bool file_exists(const char *path);

// The sorted paths that match a shell pattern, followed by NULL.
const char *const *files_matching(const char *pattern);

#endif
