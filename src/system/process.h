// Runs another program, without a shell.
#ifndef SYSTEM_PROCESS_H
#define SYSTEM_PROCESS_H

#include <stdio.h>

// An empty file for reading and writing bytes, which vanishes when it is closed. NULL, with errno, on
// failure.
FILE *system_temporary_file(void);

// Runs the program `words[0]` from the PATH, and waits for it. `words` ends with NULL. The three streams are
// open files, which become its standard input, output and error from where they stand.
//
// Returns 0 and sets `*status`, which is 0 if the program succeeded. Otherwise returns an errno value: ENOENT
// if there is no such program, or ETIMEDOUT after ending one that took longer than `seconds`.
int system_run(const char *const *words, FILE *const streams[3], int seconds, int *status);

#endif
