// The Stance compiler as a library: for hot reload, editors and mods. A game that ships tables does not need
// it.
//
//     stance_compilation *result;
//     stance_chart *chart = stance_compile_file("hero.chart", NULL, &result);
//     if (!chart)
//         fputs(stance_compilation_text(result), stderr);
//     stance_compilation_destroy(result);
//
// It keeps no global state, so any number of threads may compile at once. Structs grow as in stance.h. It
// reports what cannot be compiled; the lint rules belong to the `stance` command.
#ifndef STANCE_COMPILER_H
#define STANCE_COMPILER_H

#include <stance/stance.h>

#ifdef __cplusplus
extern "C" {
#endif

// Gives the compiler a file: sets `*bytes` and `*size` and returns true, or returns false if there is none.
// The bytes must stay until the next call, or until the compiler returns. An import's `path` is joined to the
// folder of the file that names it, with `/` between its parts. It can be absolute or start with `..`, so a
// reader for mods should refuse what lies outside the mod.
typedef bool (*stance_file_reader)(const char *path, const void **bytes, size_t *size, void *context);

#define STANCE_COMPILE_STRIP (1U << 0) // leave source lines out of the table
#define STANCE_COMPILE_COLOR (1U << 1) // put terminal colours in stance_compilation_text

// Nothing in here need outlive the call, except the allocator's context: the chart and the compilation use it
// until they are destroyed.
//
// Three things use malloc, whatever `allocator` is, and free it all before the compiler returns: libyaml for
// a manifest, Jansson for a JSON art file (or what json_set_alloc_funcs gave it, which must set errno as
// malloc does), and the C library's fopen, realpath and qsort. A failure there is STANCE_ERROR_MEMORY too.
typedef struct stance_compile_options {
    uint32_t size;
    uint32_t flags;                    // STANCE_COMPILE_...
    const stance_allocator *allocator; // NULL for malloc
    const char *name;                  // the path that text in memory goes by; the default is "memory.chart"
    stance_file_reader read;           // takes the place of the file system
    void *context;                     // for `read`
} stance_compile_options;

// What a compile left behind: its diagnostics, the table, and the files that it read.
typedef struct stance_compilation stance_compilation;

// Compiles a file with its imports and art files, and loads the table. Returns a chart for the caller to
// destroy, or NULL on failure. If `result` is not NULL, `*result` is set either way, and the caller destroys
// that too; it is NULL only if memory ran out.
STANCE_API stance_chart *stance_compile_file(const char *path, const stance_compile_options *options,
                                             stance_compilation **result);

// The same for UTF-8 text in memory, whose `size` does not count a closing zero. It reads no file except
// through the options' `read`: without one, `import` and `clips from` are errors.
STANCE_API stance_chart *stance_compile_memory(const void *text, size_t size,
                                               const stance_compile_options *options,
                                               stance_compilation **result);

// All the functions below take NULL as a compilation that ran out of memory. What they return belongs to the
// compilation, and is independent of the chart.
STANCE_API void stance_compilation_destroy(stance_compilation *result);

// STANCE_OK; STANCE_ERROR_CHART if there are errors, an unreadable file included; STANCE_ERROR_ARGUMENT; or
// STANCE_ERROR_MEMORY.
STANCE_API stance_status stance_compilation_status(const stance_compilation *result);

// The diagnostics as `stance build` prints them, or "" if there are none. After any failure it says why.
STANCE_API const char *stance_compilation_text(const stance_compilation *result);

enum { STANCE_SEVERITY_ERROR = 0, STANCE_SEVERITY_WARNING = 1 };

// Lines and columns count from 1, columns in characters. They are 0 for a fault in a file as a whole.
typedef struct stance_diagnostic {
    const char *file;
    const char *code; // such as "unknown-state"
    const char *message;
    const char *help; // "" if there is none
    uint32_t severity;
    uint32_t line, column;
    uint32_t end_line, end_column; // just past the place
    uint32_t reserved;
} stance_diagnostic;

// Writes up to `capacity` diagnostics, ordered by file and place, and returns how many there are.
STANCE_API size_t stance_compilation_diagnostics(const stance_compilation *result, stance_diagnostic *items,
                                                 size_t capacity, size_t diagnostic_size);

// The bytes of the `.chartb`, with their count in `*size`. NULL and 0 if the compile failed.
STANCE_API const void *stance_compilation_table(const stance_compilation *result, size_t *size);

// The path of file number `index`, or NULL past the last. The main file is number 0, and after it come the
// imports and art files that were read, also if there are errors: these are the files to watch for hot
// reload. A folder that the `*` of a `clips from` searched is among them, and its time of change tells of a
// new file.
STANCE_API const char *stance_compilation_file(const stance_compilation *result, size_t index);

#ifdef __cplusplus
}
#endif

#endif
