// Turns a checked model into a table, and into the files that a build needs beside it.
//
// Each function takes a model that has a chart and no errors. Output depends on nothing but its arguments.
#ifndef EMIT_EMIT_H
#define EMIT_EMIT_H

#include "model/model.h"

#include <stance/stance.h>

// Returns NULL after reporting a limit that the table would pass, or when memory has run out. Unless it is
// NULL, `action_spans` gets for each of the table's actions where it is written.
const struct table *emit_table(arena *memory, const model *chart, bool strip, const span **action_spans,
                               diagnostics *problems);

// A C header with an id for each name: HERO_INPUT_SPEED, HERO_EVENT_ATTACK.
void emit_header(buffer *out, const model *chart);

// A C file that defines the encoded table as an array, which the header declares.
void emit_c_array(buffer *out, const model *chart, const uint8_t *bytes, size_t size);

typedef struct csharp_class {
    const char *name; // with its namespace; NULL for "Charts." and the chart's name
    const uint8_t *table;
    size_t table_size;
} csharp_class;

// A C# class with the encoded table, and a member for each name. Returns false if it cannot have that name.
bool emit_csharp(buffer *out, const model *chart, const csharp_class *wanted);

// The id of each state, by its number in the table. NULL when memory has run out.
stance_id *emit_state_ids(arena *memory, const model *chart);

// A Makefile rule by which the targets depend on every file that was read. Returns NULL, or the first path
// that a Makefile cannot express.
const char *emit_depfile(buffer *out, const model *chart, const char *const *targets, size_t target_count);

#endif
