// Tells from the names of a sheet's frames which of them belong together.
//
// By default a name is `TITLE (LAYER) #TAG NUMBER.aseprite`, where the layer and the tag are there only with
// Split Layers and Split Tags, and the number only if there are several frames. Users give other formats.
#ifndef CLIPS_ASEPRITE_NAMES_H
#define CLIPS_ASEPRITE_NAMES_H

#include "clips/aseprite.h"

#define ASEPRITE_LEFT_OUT UINT32_MAX

// Frames that follow each other: a whole sprite, or the part of one that has one name.
typedef struct aseprite_run {
    const char *title; // the name without its number, layer and extension
    uint32_t first;    // in the sheet
    // Where the sheet has each frame, in the first layer that has it; ASEPRITE_LEFT_OUT after Ignore Empty.
    ARRAY(uint32_t) in_sheet;
} aseprite_run;

typedef struct aseprite_runs {
    aseprite_run *items;
    size_t count, capacity;
} aseprite_runs;

typedef struct aseprite_names {
    aseprite_runs parts;   // a new one starts where the title changes, or the numbers start again
    aseprite_runs sprites; // the same, but for a title that changes while the numbers go on
    bool are_default;      // every name is in Aseprite's default format
} aseprite_names;

// Returns false after a failure.
bool aseprite_read_names(const aseprite_document *sheet, aseprite_names *names);

// Where `text` has `word` with no letter or digit next to it, or NULL.
const char *aseprite_find_word(const char *text, const char *word);

#endif
