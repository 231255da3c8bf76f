// A scenario file as a list of commands, before its names are looked up in a chart.
#ifndef SCENARIO_SCRIPT_H
#define SCENARIO_SCRIPT_H

#include "base/diagnostics.h"
#include "scenario/trace.h"
#include "syntax/tree.h"

typedef enum line_kind {
    LINE_SCENARIO, // name
    LINE_SEED,     // number
    LINE_SET,      // name; value
    LINE_SEND,     // name; value: the list of arguments
    LINE_TICK,     // value; number: how many times
    LINE_SHOW_STATES,
    LINE_SHOW_POSE,
    LINE_SHOW_VALUE, // name: a value's, or a whole query; spelling; value: the same as an expression
    LINE_EXPECT,     // value
    LINE_EXPECT_SAW, // name: the words, spelt and spaced as in a trace; traced_kind; traced_names
    LINE_EXPECT_NO,  // likewise
    LINE_SAVE,
    LINE_RESTORE,
    LINE_RELOAD, // name: the path as written
    LINE_LOAD,   // name: the bytes of a save; number: how many
    LINE_RELOADED,
    LINE_DESPAWN,
} line_kind;

typedef struct script_line {
    line_kind kind;
    span place;
    const char *name;
    const char *spelling; // the name, with the quotes that it needs
    span name_place;
    const syntax_expression *value;
    uint64_t number;
    trace_kind traced_kind;    // by the first of the words
    syntax_name *traced_names; // the names among the others
} script_line;

typedef struct script {
    script_line *items;
    size_t count;
} script;

// Reads the lines that are well formed, with frames at `fps`, and reports each of the others.
script script_read(arena *memory, const source *text, int32_t fps, diagnostics *problems);

#endif
