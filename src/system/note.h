// A line of text that one program leaves for this user's other programs, and that no other user can read: the
// file `.NAME` in the home folder or, on Windows, `NAME` in the folder of LOCALAPPDATA.
//
// note.c needs no other file of Stance, so that a game can link it alone.
#ifndef SYSTEM_NOTE_H
#define SYSTEM_NOTE_H

#include <stdbool.h>
#include <stddef.h>

// The attach library makes these static.
#ifndef INTERNAL
#define INTERNAL
#endif

// Stores as much as fits with a closing zero. False if there is no such note.
INTERNAL bool system_read_note(const char *name, char *text, size_t size);

// Replaces the note or, for NULL, removes it.
INTERNAL bool system_write_note(const char *name, const char *text);

#endif
