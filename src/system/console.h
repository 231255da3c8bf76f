// A command's arguments and standard streams.
#ifndef SYSTEM_CONSOLE_H
#define SYSTEM_CONSOLE_H

#include <stdbool.h>
#include <stdio.h>

// Call this first, with the arguments of `main`. Afterwards the standard streams pass bytes unchanged, and
// writing to a closed pipe or past a size limit is an error that does not end the program.
//
// Returns the words after the program's name, followed by NULL, or NULL when memory has run out. They are
// UTF-8, with `*` and `?` expanded where the shell does not do that, and last until the program ends.
char **system_start(int count, char **words);

bool system_is_terminal(FILE *stream);

// Whether the stream is a terminal that understands the escape codes for colour.
bool system_shows_colour(FILE *stream);

// Waits for standard input, and reads what has come, past stdio's buffer. `*size` is 0 at its end. Returns 0
// or an errno value.
int system_read_input(void *bytes, size_t capacity, size_t *size);

#endif
