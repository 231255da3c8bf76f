// Reads and writes UTF-8.
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_LONGEST = 4, REPLACEMENT_CHARACTER = 0xfffd };

#define UTF8_BOM "\xef\xbb\xbf"

// How many bytes a BOM takes at the start of a text: 0 if there is none.
size_t utf8_bom_length(const char *text, size_t length);

// How many bytes at the start of a text are valid UTF-8.
size_t utf8_valid_length(const char *text, size_t length);

// Reads the character at `text` and returns how many bytes it takes, or 0 if they are not valid UTF-8.
size_t utf8_decode(const char *text, size_t length, uint32_t *character);

// Writes a character and returns how many bytes it took.
size_t utf8_write(uint32_t character, char bytes[UTF8_LONGEST]);

// Whether `text` begins with `start`, with ASCII letters in either case.
bool ascii_starts_alike(const char *text, const char *start);

static inline bool utf8_continues(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

#endif
