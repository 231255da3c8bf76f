// Runs the compiler's stages for a tool, which gets the model and the table together.
#ifndef COMPILER_COMPILATION_H
#define COMPILER_COMPILATION_H

#include "model/model.h"

typedef enum compile_goal {
    COMPILE_MODEL,          // only check; a file without a `chart` is checked as an import
    COMPILE_TABLE_IF_CHART, // likewise, but make the table if there is a chart
    COMPILE_TABLE,          // a file without a `chart` is an error, and the model has no references
    COMPILE_BYTES,          // likewise, but for a caller that loads the bytes at once: `table` stays NULL
} compile_goal;

typedef struct compile_options {
    compile_goal goal;
    file_reader reader; // for imports and art files: file_system_reader(), or all zero to read none
    bool strip;         // leave source lines out of the table
} compile_options;

// Everything in it lives in the arena.
typedef struct compilation {
    const source *source;      // NULL if the text is past the size limit, or not UTF-8
    const model *model;        // likewise; there is one even if there are errors
    const struct table *table; // NULL if there are errors, or no table was asked for
    const uint8_t *bytes;      // the table, encoded: what stance_chart_load takes
    size_t size;
} compilation;

// Compiles the bytes of a file. `path` names it in diagnostics, and imports are relative to
// it. Adds to `problems` and sorts it. Returns false if there are errors, or if memory has run out, in which
// case `memory->failed` is set and the result is all zero.
bool compile_bytes(arena *memory, const char *path, const void *bytes, size_t size,
                   const compile_options *options, diagnostics *problems, compilation *result);

// The same for a file that is read by the options' reader. One that cannot be read is an `unreadable-file`
// error.
bool compile_path(arena *memory, const char *path, const compile_options *options, diagnostics *problems,
                  compilation *result);

#endif
