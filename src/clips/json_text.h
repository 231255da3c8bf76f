// Has Jansson read JSON text, with its strings mended where real programs break the rules.
#ifndef CLIPS_JSON_TEXT_H
#define CLIPS_JSON_TEXT_H

#include <jansson.h>
#include <stdbool.h>

#if JANSSON_VERSION_HEX < 0x020b00
#error "Jansson 2.11 or later is needed"
#endif

// Jansson keeps no places, and drops a member whose key repeats. So in an art file each key is given a
// prefix: the offset of its value, in this many hexadecimal digits.
enum { JSON_TEXT_PREFIX_SIZE = 8 };

typedef struct json_text_fault {
    bool ran_out;       // of memory, and then the rest means nothing
    size_t offset;      // of the last character that was read
    const char *excess; // what there is more of than `limit`; or NULL, and then `error` says what is wrong
    int limit;
    json_error_t error;
} json_text_fault;

// Just past the string whose opening quote is at `quote`, or at the NUL that cuts it short.
const char *json_text_string_end(const char *quote);

// Parses a value of any kind. A NUL must follow the text. The caller owns the result, which is NULL after a
// fault.
//
// With `is_art`, the limits of art files hold, keys have their prefix, all numbers are reals, and a string
// that is longer than a name may be is read as an empty one.
json_t *json_text_load(const char *text, size_t length, bool is_art, json_text_fault *fault);

#endif
