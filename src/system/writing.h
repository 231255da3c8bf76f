// The steps by which a file is replaced whole: write a temporary file beside it, then rename that.
#ifndef SYSTEM_WRITING_H
#define SYSTEM_WRITING_H

#include "system/files.h"

// Finds the real path of the file that writing to `path` would make or replace, which need not exist yet.
// Fails if its folder does not exist (ENOENT), or the file is there and cannot be replaced.
int system_find_target(const char *path, char target[SYSTEM_PATH_SIZE]);

// Makes a hidden file in the target's folder, with the target's permissions if it exists, and puts the bytes
// on the disk. After a failure no file is left.
int system_write_temporary(const char *target, const void *bytes, size_t size,
                           char temporary[SYSTEM_PATH_SIZE]);

// Renames a file in one step, in place of the target if that exists.
int system_replace(const char *temporary, const char *target);

int system_remove(const char *path);

// Writes to something of the kind SYSTEM_DEVICE.
int system_write_device(const char *path, const void *bytes, size_t size);

// Between these two calls, an interruption such as Ctrl+C waits.
void system_hold_interruptions(void);
void system_release_interruptions(void);

#endif
