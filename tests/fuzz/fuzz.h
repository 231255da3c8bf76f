// What the fuzz targets share. A target takes any bytes, and ends the process if a promise is broken.
#ifndef TESTS_FUZZ_FUZZ_H
#define TESTS_FUZZ_FUZZ_H

#include "compiler/compilation.h"
#include "support/random_source.h"
#include "support/require.h"

#include <stance/stance.h>

// Takes the inputs that a target starts from.
typedef void (*seed_sink)(const void *bytes, size_t size);

typedef struct fuzz_target {
    const char *name;
    void (*run)(const uint8_t *bytes, size_t size);
    void (*give_seeds)(seed_sink sink); // reads files relative to the project's root
    // Optional: changes an input by its structure. Returns its new size, or 0 to leave it to the fuzzer.
    size_t (*mutate)(uint8_t *bytes, size_t size, size_t capacity, random_source *random);
    // Optional: does at once what the first inputs would, so that they do not seem to leak or to reach new
    // code.
    void (*prepare)(void);
    // So many parts at the front only set the stage for the rest, and the fuzzer seldom changes their bytes.
    int stage_parts;
} fuzz_target;

#define FUZZ_TARGETS(X) \
    X(manifest)         \
    X(aseprite)         \
    X(ase)              \
    X(gltf)             \
    X(spine)            \
    X(godot)            \
    X(unity)            \
    X(root)             \
    X(settings)         \
    X(lsp)              \
    X(chart)            \
    X(scenario)         \
    X(table)            \
    X(snapshot)         \
    X(save)             \
    X(togame)           \
    X(fromgame)         \
    X(request)          \
    X(api)

#define DECLARE_TARGET(name) extern const fuzz_target name##_target;
FUZZ_TARGETS(DECLARE_TARGET)
#undef DECLARE_TARGET

// Ends in NULL.
extern const fuzz_target *const fuzz_targets[];

// Changes how the targets play what an input holds. A kept input is played in many ways, so that it still
// meets its fault after the player has changed.
extern uint64_t fuzz_variation;

// An arena in which AddressSanitizer sees the end of each allocation.
#define FUZZ_ARENA ((arena){.unpooled = true})

// One input can hold several files, with a form feed between them.
enum { PART_SEPARATOR = '\f' };

// Takes the next of them off the front of `rest`.
file_contents take_part(file_contents *rest);

// A `mutate` for charts and scenarios. It changes whole lines, words and numbers, so the text often stays
// valid.
size_t change_text(uint8_t *bytes, size_t size, size_t capacity, random_source *random);

// Gives `chart` for any path that ends in `.chart`, and `art` for any other that is short.
typedef struct fuzz_files {
    file_contents chart, art;
} fuzz_files;

file_reader fuzz_reader(fuzz_files *files);

// Calls `visit` with each file that matches a shell pattern.
void for_each_file(const char *pattern, void (*visit)(const char *path, file_contents file, void *context),
                   void *context);

// Makes a seed of each file that matches a shell pattern.
void seed_files(seed_sink sink, const char *pattern);

// Each diagnostic lies within its file, and the list renders as text that is safe for a terminal and as JSON.
void require_sound_diagnostics(const diagnostics *problems);

void require_json(const char *text, size_t length);

#endif
