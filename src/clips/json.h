// The JSON values of an art file, each with its place in the file.
#ifndef CLIPS_JSON_H
#define CLIPS_JSON_H

#include "clips/reader.h"

#include <jansson.h>

// A value, or with `value` NULL a missing one, whose place is that of the object that lacks it. Jansson's own
// look-up does not work on these objects, whose keys have a prefix.
typedef struct art_json {
    art_reader *reader;
    json_t *value;
    uint32_t offset;
    const char *key;   // if it is in an object
    json_t *container; // that is being gone through
    void *member;      // Jansson's iterator, if that is an object
    size_t position;   // in `container`
} art_json;

// Parses the reader's file. Afterwards, release the result's value with json_decref.
art_json art_json_parse(art_reader *reader);

// Of a string, all of it; of anything else, its first token.
span art_json_place(art_json json);

// Takes time in proportion to the object's members. A member that is null counts as missing, and of repeated
// keys the last counts.
art_json art_json_member(art_json object, const char *key);

// Go through an array or an object as it is written, repeated keys and all. They end early once reading has
// failed.
art_json art_json_first(art_json container);
art_json art_json_next(art_json item);

// Each of these reports a value that is missing or of another kind, and then returns false or NULL.
bool art_json_expect(art_json json, json_type type);
bool art_json_number(art_json json, double *number);
bool art_json_index(art_json json, size_t count, const char *what, uint32_t *index); // from 0, below `count`
const char *art_json_text(art_json json);

// The member if it is an array. If it is of another kind, that is reported and the result is missing.
art_json art_json_optional_array(art_json object, const char *key);

typedef struct art_json_items {
    art_json *items;
    size_t count, capacity;
} art_json_items;

// The items of such an array, in scratch memory, for finding them by index.
art_json_items art_json_items_of(art_json object, const char *key);

#endif
