// Writes down all that a game can see of an instance, to the last bit, and holds it to the runtime's promises
// on the way. Two runs that must agree are compared by their transcripts.
#ifndef TESTS_SUPPORT_TRANSCRIPT_H
#define TESTS_SUPPORT_TRANSCRIPT_H

#include "base/arena.h"

#include <stance/stance.h>

enum { TRANSCRIPT_MAX_WINDOWS = 64 };

typedef struct open_window {
    stance_id layer, window;
    uint32_t slot, generation;
} open_window;

typedef struct transcript {
    char *text;
    size_t size, capacity;
    open_window open[TRANSCRIPT_MAX_WINDOWS];
    size_t open_count;
    bool ignores_windows; // set it if OPEN or CLOSE is not heard, or a restore moves windows without a word
    bool ignores_predicates; // set it if they are bound: their last answers depend on when they were asked
    bool ignores_travels;    // set it if ticks are cut, since a travel is that of the last one
} transcript;

void transcript_open(transcript *log);
void transcript_add(transcript *log, const char *format, ...) PRINTF_LIKE(2, 3);
const char *transcript_text(const transcript *log);
void transcript_close(transcript *log);

// Starts afresh, with one that is open or all zeroes.
void transcript_restart(transcript *log);

// A writer for a recorder, whose context is a transcript.
void transcript_write(const char *text, size_t length, void *log);

// A stance_callback whose context is a transcript. Requires that each window opens and closes by turns.
void transcript_add_report(const stance_report *report, void *log);

// Adds the answer to every query, and requires that each is in its range.
void transcript_add_state(transcript *log, stance_instance instance);

void require_windows_closed(const transcript *log);

// No state is active without its parent or beside a sibling. After a tick, none lacks a child either.
void require_legal_states(stance_instance instance, bool has_ticked);

#endif
