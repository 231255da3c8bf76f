// Hands JSON text to Jansson, mended where real exporters break the rules and without what is only bulk.
#ifndef CLIPS_JSON_TEXT_H
#define CLIPS_JSON_TEXT_H

#include "clips/reader.h"

#include <jansson.h>

// A longer string, such as an embedded buffer, is read as an empty one. Jansson would keep three copies of
// it.
enum { ART_JSON_STRING_LIMIT = 65536 };

// The offset just past the string whose opening quote is at `start`, or the file's end.
uint32_t art_json_string_end(const source *file, uint32_t start);

// Parses the value at `start`, with these flags of Jansson's. The caller owns the result. Returns NULL after
// reporting a fault, or when memory has run out.
json_t *art_json_load(art_reader *reader, uint32_t start, size_t flags);

#endif
