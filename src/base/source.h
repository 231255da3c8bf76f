// The text of one file as UTF-8, and places in it.
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/arena.h"

#include <stdint.h>

// The largest chart, scenario or configuration file.
enum { SOURCE_SIZE_LIMIT = 16 * 1024 * 1024 };

typedef enum source_encoding {
    ENCODING_UTF8,
    ENCODING_UTF8_BOM,
    ENCODING_UTF16_LE,
    ENCODING_UTF16_BE,
    ENCODING_WINDOWS_1252, // some bytes were not UTF-8, and were read as this instead
} source_encoding;

typedef struct source {
    const char *path;
    const char *text; // valid UTF-8, no BOM, every line end a LF. A NUL follows it, and may also occur in it.
    uint32_t length;
    source_encoding encoding;          // how the file was saved
    const char *line_end;              // the file's first line end: "\n", "\r\n" or "\r"
    const struct position *milestones; // the position at regular byte offsets
} source;

// The bytes from `start` up to `end` of a source's text. All zero is no place at all.
typedef struct span {
    const source *source;
    uint32_t start, end;
} span;

// Everything counts from 1. `column` is in characters, `utf16_column` in the units that editors use.
typedef struct position {
    uint32_t line, column, utf16_column;
} position;

// Decodes a file's bytes, of which there are at most 1 GiB, and copies them and the path. Any bytes are
// accepted, so the result is NULL only when memory has run out.
source *source_create(arena *memory, const char *path, const void *bytes, size_t size);

// The same, but the result is NULL too if the text would have more than `limit` bytes.
source *source_create_within(arena *memory, const char *path, const void *bytes, size_t size, size_t limit);

// Takes constant time, however long the line.
position source_position(const source *file, uint32_t offset);

// The offset of a line and column. A column past its line gives the line's end, a line past the file the
// file's.
uint32_t source_offset(const source *file, uint32_t line, uint32_t column);
uint32_t source_offset_utf16(const source *file, uint32_t line, uint32_t utf16_column);

// Where a span starts; all zero if it has no source.
position span_position(span place);

// From the start of one span to the end of another in the same source.
static inline span span_join(span first, span last)
{
    return (span){first.source, first.start,
                  last.source == first.source && last.end > first.end ? last.end : first.end};
}

#endif
