// Reads the clip timelines of an art file, whatever its format, into one list.
#ifndef CLIPS_CLIPS_H
#define CLIPS_CLIPS_H

#include "base/diagnostics.h"

enum {
    ART_SIZE_LIMIT = 256 * 1024 * 1024,
    ART_TEXT_LIMIT = ART_SIZE_LIMIT / 2 * 3, // as UTF-8; UTF-16 never grows by more
    ART_NESTING_LIMIT = 64,
    ART_CLIP_LIMIT = 65535,
    ART_VALUE_LIMIT = 2000000,                // in JSON or YAML
    ART_FRAME_LIMIT = 8000000,                // in all clips together, once repeats are written out
    ART_MARKER_LIMIT = 1000000,               // markers and windows, likewise
    ART_NAME_BYTES_LIMIT = 128 * 1024 * 1024, // all names together, likewise
    ART_STRING_LIMIT = 65536, // of a name or a number; a longer JSON string, such as a buffer, is passed over
    ART_SECONDS_LIMIT = 1000000000,
};

// Times are in flicks from the clip's start, and lie from 0 to its length. Places are in the art file.

// The first frame starts at 0, and none starts before the one before it. A frame may last no time at all.
typedef struct art_frame {
    int64_t start;
    uint32_t number; // what the pose reports: its number in the sheet
} art_frame;

typedef struct art_marker {
    const char *name;
    int64_t position;
    span place;
} art_marker;

// It starts before it ends, and does not overlap another of its name.
typedef struct art_window {
    const char *name;
    int64_t start, end;
    span place;
} art_window;

typedef struct art_clip {
    const char *name; // raw: any UTF-8, even empty, and not always unique
    span place;
    int64_t length; // may be 0, and then there are no frames
    bool loops;
    float stride; // 0 if it has none
    ARRAY(art_frame) frames;
    ARRAY(art_marker) markers; // as written, which is not always by position
    ARRAY(art_window) windows;
} art_clip;

// In the file's order.
typedef struct art_clips {
    art_clip *items;
    size_t count, capacity;
} art_clips;

// Reads the file whose content is `bytes`. `path` is for messages and for formats that name a clip after the
// file; nothing is opened. The result lives in `memory` and does not point into `bytes`.
//
// Returns false, with `clips` empty, if errors were added to `faults` or memory ran out (`memory->failed`).
// A file without clips is no error here, and one that was read may have added warnings.
bool art_read(arena *memory, const char *path, const void *bytes, size_t size, diagnostics *faults,
              art_clips *clips);

// The same for bytes that live in `holder`, which is freed before the parsing needs the room.
bool art_read_and_free(arena *memory, const char *path, const void *bytes, size_t size, arena *holder,
                       diagnostics *faults, art_clips *clips);

// Whether two clips are the same in all but name and place.
bool art_clips_equal(const art_clip *a, const art_clip *b);

#endif
