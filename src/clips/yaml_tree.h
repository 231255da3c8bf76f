// Reads a YAML file into a tree, in time and memory that no file can blow up.
//
// Every scalar stays text, so `no` and `007` mean what the caller says. Tags are ignored.
#ifndef CLIPS_YAML_TREE_H
#define CLIPS_YAML_TREE_H

#include "base/diagnostics.h"

enum { YAML_TREE_NESTING_LIMIT = 64, YAML_TREE_VALUE_LIMIT = 2000000 };

typedef enum yaml_tree_kind {
    YAML_TREE_NOTHING, // no value is written, as after a bare `key:`
    YAML_TREE_TEXT,
    YAML_TREE_LIST,
    YAML_TREE_MAP,
} yaml_tree_kind;

// An alias is a copy of its anchor's node that shares the children.
typedef struct yaml_tree {
    yaml_tree_kind kind;
    uint32_t weight;             // the values in it, aliases written out, with long texts counting as several
    span place;                  // of a list or a map, only where it starts
    const char *text;            // "" unless it is a text
    const struct yaml_tree *key; // in a map: a text, and no two alike
    const struct yaml_tree *first; // of the children, in the order written
    const struct yaml_tree *next;  // of its siblings
} yaml_tree;

// Reads the file's one document; an empty file gives a node of the kind YAML_TREE_NOTHING. Returns NULL after
// adding an error with `code` (or CODE_LIMIT) to `faults`, or when memory has run out (`memory->failed`).
const yaml_tree *yaml_tree_read(arena *memory, const source *file, diagnostic_code code, diagnostics *faults);

// The same for some whole lines of a file.
const yaml_tree *yaml_tree_read_part(arena *memory, span part, diagnostic_code code, diagnostics *faults);

// The child of a map that has this key, or NULL.
const yaml_tree *yaml_tree_find(const yaml_tree *map, const char *key);

// Reports each key of the map that is not among `known`, which ends in NULL. Returns whether there was none.
bool yaml_tree_check_keys(const yaml_tree *map, const char *const *known, diagnostic_code code,
                          diagnostics *faults);

#endif
