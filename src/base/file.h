// Reads whole files and lists folders, on the disk or in what stands in for it.
#ifndef BASE_FILE_H
#define BASE_FILE_H

#include "base/path.h"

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
    // Optional: gives the one real path of a file or folder, without links, or NULL if it cannot tell.
    const char *(*identify)(void *context, arena *memory, const char *path);
    // Optional: adds the names of a folder's entries, hidden ones too, in sorted order. Returns 0 or an errno
    // value. The folder "" is the current one.
    int (*list)(void *context, arena *memory, const char *folder, path_list *names);
    bool wants_real_paths; // makes file_locate give what file_real_path does
} file_reader;

// The reader of real files. It gives ESPIPE for a pipe or a device.
file_reader file_system_reader(void);

// A path in which the folder is the real one, so that all ways to a file through linked folders give one
// text. A link to a file stays, since what that file names is found from the link. Returns NULL when memory
// has run out.
const char *file_real_path(file_reader reader, arena *memory, const char *path);

// The path of the file that `written` names inside the file `from`: as path_resolve, except that `..` after a
// link leads where the system would go. Returns NULL when memory has run out.
const char *file_locate(file_reader reader, arena *memory, const char *from, const char *written);

#endif
