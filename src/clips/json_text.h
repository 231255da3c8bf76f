// Hands JSON text to Jansson, mended where real programs break the rules and without what is only bulk.
#ifndef CLIPS_JSON_TEXT_H
#define CLIPS_JSON_TEXT_H

#include <jansson.h>
#include <stdbool.h>

#if JANSSON_VERSION_HEX < 0x020b00
#error "Jansson 2.11 or later is needed"
#endif

typedef struct json_text_fault {
    bool ran_out;  // of memory, and then the rest means nothing
    size_t offset; // of the last character that was read
    json_error_t error;
} json_text_fault;

// Just past the string whose opening quote is at `quote`, or `end`, where there must be a NUL.
const char *json_text_string_end(const char *quote, const char *end);

// Parses a value of any kind, with these flags of Jansson's. A NUL must follow the text. A string of more
// than `longest_string` bytes is read as an empty one. The caller owns the result, which is NULL after a
// fault.
json_t *json_text_load(const char *text, size_t length, size_t longest_string, size_t flags,
                       json_text_fault *fault);

#endif
