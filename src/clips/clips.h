// Reads the clip timelines of an art file, whatever its format, into one list.
#ifndef CLIPS_CLIPS_H
#define CLIPS_CLIPS_H

#include "base/diagnostics.h"
#include "base/file.h"

enum {
    ART_SIZE_LIMIT = 256 * 1024 * 1024,
    ART_NESTING_LIMIT = 64,
    ART_CLIP_LIMIT = 65535,
    ART_VALUE_LIMIT = 2000000,                // in JSON or YAML
    ART_FRAME_LIMIT = 8000000,                // in all clips together, once repeats are written out
    ART_MARKER_LIMIT = 1000000,               // markers and windows, likewise
    ART_KEY_LIMIT = 2000000,                  // of curves and travels, likewise
    ART_NAME_BYTES_LIMIT = 128 * 1024 * 1024, // all names together, likewise
    ART_STRING_LIMIT = 65536, // of a name or a number; a longer JSON string, such as a buffer, is passed over
    ART_FILE_LIMIT = 4096,    // that one names; together they may be as large as it may
    ART_BONE_DEPTH_LIMIT = 256,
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

typedef struct art_key {
    int64_t position;
    float value; // finite
} art_key;

// A curve or a travel: linear between its keys, and constant beyond them.
typedef struct art_curve {
    const char *name; // no other curve of the clip has it, or for a travel no other travel
    span place;
    ARRAY(art_key) keys; // at least one, and each later than the one before
} art_curve;

typedef struct art_curves {
    art_curve *items;
    size_t count, capacity;
} art_curves;

typedef enum art_format {
    ART_MANIFEST,
    ART_ASEPRITE_SHEET, // the JSON beside an image
    ART_ASEPRITE_FILE,
    ART_GLTF, // or GLB
    ART_GODOT,
    ART_SPINE,
    ART_UNITY,
} art_format;

// Where a clip's picture is, for a tool that draws it.
typedef struct art_origin {
    art_format format;
    const char *path;   // of the file that was asked for
    uint32_t animation; // in glTF, its index in `animations`
    const char *root;   // in glTF, the bone whose motion became its travels, or NULL
} art_origin;

typedef struct art_clip {
    const char *name; // raw: any UTF-8, even empty, and not always unique
    span place;
    int64_t length; // may be 0, and then there are no frames
    bool loops;
    bool pingpong; // the loop goes there and back, so its cycle is twice its length; only with `loops`
    float stride;  // 0 if it has none
    ARRAY(art_frame) frames;
    ARRAY(art_marker) markers; // as written, which is not always by position
    ARRAY(art_window) windows;
    art_curves curves, travels;
    art_origin origin;
} art_clip;

// In the file's order.
typedef struct art_clips {
    art_clip *items;
    size_t count, capacity;
} art_clips;

// A file to read.
typedef struct art_request {
    const char
        *path; // for messages, for clips that are named after the file, and to find those that it names
    const void *bytes;
    size_t size;
    arena *holder;     // if not NULL, the bytes live in it, and it is freed as soon as they have been read
    file_reader files; // for the files that this one names; all zero to read none
    path_list *named;  // if not NULL, gets the path of each of those that was read
    const char *root;  // the bone whose motion each clip gets as travels, or NULL
    span root_place;   // where the chart names it
} art_request;

// The result lives in `memory` and does not point into the request's bytes.
//
// Returns false, with `clips` empty, if errors were added to `faults` or memory ran out (`memory->failed`).
// A file without clips is no error here, and one that was read may have added warnings.
bool art_read(arena *memory, const art_request *request, diagnostics *faults, art_clips *clips);

// Whether two clips are the same in all but name, place and origin.
bool art_clips_equal(const art_clip *a, const art_clip *b);

#endif
