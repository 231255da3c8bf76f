// Text that grows in an arena, with the escaping that each kind of output needs.
#ifndef BASE_BUFFER_H
#define BASE_BUFFER_H

#include "base/arena.h"

// Start with `buffer out = {.memory = &memory};`. When memory runs out, additions are lost and the arena's
// `failed` says so. Text that is added must not lie in the buffer itself.
typedef struct buffer {
    arena *memory;
    char *bytes;
    size_t length, capacity;
} buffer;

// The text so far, ending in a NUL. Never NULL; valid until the next addition.
const char *buffer_text(const buffer *out);

// Keeps the first `length` bytes.
void buffer_truncate(buffer *out, size_t length);

void buffer_add(buffer *out, const char *text);
void buffer_add_bytes(buffer *out, const void *bytes, size_t size);
void buffer_add_char(buffer *out, char character);
void buffer_add_repeated(buffer *out, char character, size_t count);

// Not for floats, whose form depends on the locale: see base/number.h.
void buffer_format(buffer *out, const char *format, ...) PRINTF_LIKE(2, 3);

// Adds a JSON string, quotes included. Bytes that are not UTF-8 become U+FFFD.
void buffer_add_json(buffer *out, const char *text);

void buffer_add_base64(buffer *out, const void *bytes, size_t size);

// Adds a URI with each `%20` and the like turned into its byte.
void buffer_add_unescaped(buffer *out, const char *uri);

// Adds a name as a chart would have it: in quotes if it needs them.
// A control character, which only an art file can put in a name, becomes U+FFFD.
void buffer_add_name(buffer *out, const char *name);

// Adds text for a terminal: control characters and bytes that are not UTF-8 become U+FFFD, a tab a space.
void buffer_add_printable(buffer *out, const char *text, size_t length);

#endif
