// The text of one file as UTF-8, and places in it.
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/arena.h"

#include <stdint.h>

// The largest chart, scenario or configuration file.
enum { SOURCE_SIZE_LIMIT = 16 * 1024 * 1024 };

typedef struct source {
    const char *path;
    const char *text; // UTF-8 without a BOM, every line end a LF. A NUL follows it.
    uint32_t length;
    bool has_bom;                      // whether the file had one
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

// Copies a path and at most 1 GiB of text that is known to be UTF-8. The bytes of a file go through
// text_file_open, which checks that. Returns NULL when memory has run out.
source *source_create(arena *memory, const char *path, const void *bytes, size_t size);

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
