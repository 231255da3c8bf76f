// Answers `expect saw` and `expect no` without keeping a tick's lines, of which there can be millions: the
// questions are known before the tick, and each line is held against them as it passes.
#ifndef SCENARIO_WATCH_H
#define SCENARIO_WATCH_H

#include "scenario/plan.h"
#include "scenario/trace.h"

typedef struct watch {
    arena *memory;
    name_map questions;          // by the tick's round and the words, to an index in `answers`
    ARRAY(const char *) answers; // the first line that matched, or NULL
    uint32_t round;              // counts the ticks and scenarios so far
    buffer line;                 // the one being matched
    buffer first_lines;          // for a message
    size_t line_count;
} watch;

// Starts a round, for the step at `index`, with the questions up to the next tick or scenario.
void watch_begin(watch *w, const plan *checked, size_t index);

// Takes the tracer's latest line.
void watch_line(watch *w, const tracer *trace);

// The first line of this round that starts with these words, or NULL.
const char *watch_answer(const watch *w, const char *words);

// Adds a clause that says what the round's lines were.
void watch_describe(const watch *w, buffer *out);

#endif
