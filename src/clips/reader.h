// What the readers of all formats share: adding to the list within its limits, and reporting faults.
#ifndef CLIPS_READER_H
#define CLIPS_READER_H

#include "clips/clips.h"

typedef struct art_reader {
    arena *memory;  // for the result
    arena *scratch; // freed when the file has been read
    const source *file;
    diagnostics *faults;
    art_clips *clips;
    size_t frame_count, marker_count, name_bytes;
    bool faulty;
    bool past_limit;
} art_reader;

// Whether reading has gone wrong in any way.
bool art_failed(const art_reader *reader);

// Reports a fault, and always returns false.
bool art_fault(art_reader *reader, span place, const char *format, ...) PRINTF_LIKE(3, 4);

// The same with `help` after the carets.
bool art_fault_with_help(art_reader *reader, span place, const char *help, const char *format, ...)
    PRINTF_LIKE(4, 5);

// If the text starts with a character that only looks like a space or a quote, says so. Otherwise NULL.
const char *art_advice_on_lookalike(const char *text);

// Reports that the file is `what`, which is none of the formats.
void art_unknown_format(art_reader *reader, const char *what);

// Reports that the file has more than `limit` of `what`, and always returns false.
bool art_past_limit(art_reader *reader, span place, const char *what, int limit);

// The functions below return false or NULL after reporting a fault, or when memory has run out.

// Rounds a time to whole flicks. It must not be negative or too long.
bool art_round_time(art_reader *reader, span place, double flicks, int64_t *rounded);

// Counts one more use of a name, since a small file can repeat a long name many times.
bool art_count_name(art_reader *reader, span place, const char *name);

// Copies the name. The clip's address holds until the next one is added.
art_clip *art_add_clip(art_reader *reader, span place, const char *name);

// Gives a clip `count` frames, numbered from 0, for the caller to fill in their starts.
bool art_add_frames(art_reader *reader, art_clip *clip, uint64_t count);

// Their names are not copied, and must live in `reader->memory`.
bool art_add_marker(art_reader *reader, art_clip *clip, art_marker marker);
bool art_add_window(art_reader *reader, art_clip *clip, art_window window);

#endif
