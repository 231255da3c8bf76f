// JSON values that know their place in the file, which Jansson's do not.
#ifndef CLIPS_JSON_H
#define CLIPS_JSON_H

#include "clips/reader.h"

#include <jansson.h>

// Where one value is written. Entries are in the file's order, so a container's children follow it.
typedef struct art_json_entry {
    uint32_t key;   // the offset of its key, if it is in an object
    uint32_t start; // its own offset
    uint32_t after; // the first entry that is not inside it
} art_json_entry;

typedef struct art_json_document {
    art_reader *reader;
    json_t *owned; // an array of all that must be released
    ARRAY(art_json_entry) entries;
} art_json_document;

// A value, or with `value` NULL a missing one, whose place is that of the object that lacks it.
typedef struct art_json {
    art_json_document *document;
    json_t *value;
    uint32_t entry;
    const char *key; // by which it was looked up, for messages
    json_t *array;   // that it is an item of
    size_t position; // in `array`
} art_json;

// Checks the limits, then parses the reader's file. If the root is not missing, free the document afterwards.
art_json art_json_parse(art_reader *reader, art_json_document *document);
void art_json_free(art_json_document *document);

span art_json_place(art_json json);

// Takes time in proportion to the object's members. A member that is null counts as missing.
art_json art_json_member(art_json object, const char *key);

// An object's members as an array, in the order written and with repeated keys kept. This uses the object up.
art_json art_json_members(art_json object);

// The key of an item of art_json_members, in scratch memory. NULL after a fault.
const char *art_json_key(art_json member);

// Going through an array ends early once reading has failed.
art_json art_json_first(art_json array);
art_json art_json_next(art_json item);

// Each of these reports a value that is missing or of another kind, and then returns false or NULL.
bool art_json_expect(art_json json, json_type type);
bool art_json_number(art_json json, double *number);
bool art_json_index(art_json json, size_t count, const char *what, uint32_t *index); // from 0, below `count`
const char *art_json_text(art_json json);

// The member if it is an array. If it is of another kind, that is reported and the result is missing.
art_json art_json_optional_array(art_json object, const char *key);

#endif
