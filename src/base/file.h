// Reads whole files, and works out the paths by which one file names another.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/arena.h"

#include <stdio.h>

typedef struct file_contents {
    const char *bytes; // followed by a NUL
    size_t size;
} file_contents;

// Each returns 0 or an errno value: EFBIG for more than `limit` bytes, ENOMEM when the arena has failed.
int file_read(arena *memory, const char *path, size_t limit, file_contents *contents);
int file_read_stream(arena *memory, FILE *stream, size_t limit, file_contents *contents);

// Says what such a value means, as a clause: "there is no such file".
const char *file_error_text(int error);

// A stand-in for the file system, such as a game's archive or an editor's unsaved buffers. `read` behaves
// like file_read. If it is NULL, no file can be read.
typedef struct file_reader {
    int (*read)(void *context, arena *memory, const char *path, size_t limit, file_contents *contents);
    void *context;
    // Optional: gives one text for all the paths that lead to a file, or NULL if it cannot tell.
    const char *(*identify)(void *context, arena *memory, const char *path);
} file_reader;

// The reader of real files. It gives ESPIPE for a pipe or a device.
file_reader file_system_reader(void);

// The path that `written` means inside the file `from`. Backslashes in it count as slashes, and `.` and
// `folder/..` are taken out. Returns NULL when memory has run out.
char *path_resolve(arena *memory, const char *from, const char *written);

// The part after the last slash.
const char *path_file_name(const char *path);

#endif
