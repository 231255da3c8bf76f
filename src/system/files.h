// Looks at files and folders, and opens them to read.
//
// The folder system/ holds all that differs between POSIX and Windows, and uses nothing else of Stance. Its
// paths and names are UTF-8, and an `int` that a function returns is 0 or an errno value, on every system.
#ifndef SYSTEM_FILES_H
#define SYSTEM_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

// Whether paths may have backslashes between their parts, and start with a drive or a server.
#ifdef _WIN32
#define SYSTEM_HAS_DRIVES true
#else
#define SYSTEM_HAS_DRIVES false
#endif

// The room for a path, its closing zero included.
enum { SYSTEM_PATH_SIZE = 4096 };

typedef enum system_file_kind {
    SYSTEM_FILE,
    SYSTEM_FOLDER,
    SYSTEM_DEVICE, // or a pipe, a terminal or a socket
} system_file_kind;

typedef struct system_file {
    system_file_kind kind;
    uint64_t identity[3]; // equal for all paths to one file, and for no other file or folder
    uint64_t stamp; // never 0; differs after the file was written or replaced, or a folder's list changed
} system_file;

// Each describes a file, following links.
int system_describe(const char *path, system_file *file);
int system_describe_stream(FILE *stream, system_file *file);

// For watching a file: its stamp, or 0 while it cannot be reached.
static inline uint64_t system_stamp(const char *path)
{
    system_file file;
    return system_describe(path, &file) == 0 ? file.stamp : 0;
}

static inline bool system_is_same_file(const system_file *a, const system_file *b)
{
    return a->identity[0] == b->identity[0] && a->identity[1] == b->identity[1] &&
           a->identity[2] == b->identity[2];
}

// Whether the last part of the path is a symbolic link or a junction.
bool system_is_link(const char *path);

// The path from the root to a file or folder that exists, without links and with `/` between its parts.
int system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]);

// Opens a file as bytes. While it is open, others can still write, replace or delete it.
int system_open_to_read(const char *path, FILE **stream);

// Calls `found` with the name of each entry except `.` and `..`, in no order.
int system_list_folder(const char *path, void (*found)(void *context, const char *name), void *context);

// For the two implementations: adds a number to a stamp.
static inline uint64_t system_mix_stamp(uint64_t stamp, uint64_t number)
{
    stamp = (stamp ^ number) * UINT64_C(0x9E3779B97F4A7C15);
    stamp ^= stamp >> 32;
    return stamp ? stamp : 1;
}

#endif
