// What the readers of all formats share: adding to the list within its limits, and reporting faults.
#ifndef CLIPS_READER_H
#define CLIPS_READER_H

#include "clips/clips.h"

typedef struct art_reader {
    arena *memory;  // for the result
    arena *scratch; // freed when the file has been read
    const art_request *request;
    art_origin origin; // of the next clip
    const source *file;
    diagnostics *faults;
    art_clips *clips;
    size_t frame_count, marker_count, key_count, name_bytes;
    size_t named_count, named_bytes; // of the other files that were tried
    bool is_glb;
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

// Reports something that the file has and its clips lack. `help` may be NULL.
void art_warn(art_reader *reader, span place, const char *help, const char *format, ...) PRINTF_LIKE(4, 5);

// A place in a binary file, which has no source. A fault there names the file and the byte.
static inline span art_byte_place(size_t offset)
{
    return (span){NULL, (uint32_t)offset, (uint32_t)offset + 1};
}

// The number in one to four bytes.
uint32_t art_little_endian(const char *bytes, size_t size);

// If the text starts with a character that only looks like a space or a quote, says so. Otherwise NULL.
const char *art_advice_on_lookalike(const char *text);

// Reports that the file is `what`, which is none of the formats.
void art_unknown_format(art_reader *reader, const char *what);

// Reports that the file has more than `limit` of `what`, and always returns false.
bool art_past_limit(art_reader *reader, span place, const char *what, int limit);

// Reads another file, which the art file names at `place`, into `holder`. Returns 0 or an errno value, and
// reports only what is past a limit. `path` is NULL if memory has run out.
int art_read_named(art_reader *reader, span place, const char *path, arena *holder, file_contents *contents);

// The functions below return false or NULL after reporting a fault, or when memory has run out.

// Rounds a time to whole flicks. It must not be negative or too long.
bool art_round_time(art_reader *reader, span place, double flicks, int64_t *rounded);

// How far from the artist's time a format's number of seconds can be: `absolute + relative * seconds`.
typedef struct art_precision {
    double absolute, relative;
} art_precision;

// A 32-bit float that took a few steps to compute, and may be written with six decimals.
#define ART_FLOAT_PRECISION ((art_precision){5e-7, 0x1p-21})

// The same for seconds, which first move to the nearest whole millisecond or frame at a common rate, if that
// is within the precision. A later time never comes out earlier.
bool art_snap_time(art_reader *reader, span place, double seconds, art_precision precision, int64_t *flicks);

// The name of a file without its last extension, in scratch memory.
const char *art_file_stem(art_reader *reader, const char *path);

// Counts one more use of a name, since a small file can repeat a long name many times.
bool art_count_name(art_reader *reader, span place, const char *name);

// Copies the name. The clip's address holds until the next one is added.
art_clip *art_add_clip(art_reader *reader, span place, const char *name);

// Gives a clip `count` frames, numbered from 0, for the caller to fill in their starts.
bool art_add_frames(art_reader *reader, art_clip *clip, uint64_t count);

// Their names are not copied, and must live in `reader->memory`.
bool art_add_marker(art_reader *reader, art_clip *clip, art_marker marker);
bool art_add_window(art_reader *reader, art_clip *clip, art_window window);

// Copies the name. The curve's address holds until the next one is added, and it must be given a key.
art_curve *art_add_curve(art_reader *reader, art_curves *curves, span place, const char *name);
bool art_add_key(art_reader *reader, art_curve *curve, art_key key);

#endif
