// Reads the numbers that a glTF accessor points to, from a GLB's chunk, a data URI or a file.
#ifndef CLIPS_GLTF_DATA_H
#define CLIPS_GLTF_DATA_H

#include "clips/json.h"

// The numbers that are read and the poses that are worked out for root motion, over all clips.
enum { GLTF_WORK_LIMIT = 20000000 };

typedef struct gltf_data {
    art_reader *reader;
    art_json_items accessors, views, buffers;
    file_contents *loaded; // for each buffer, once it has been needed
    size_t work;
} gltf_data;

typedef struct gltf_numbers {
    double *items; // `width` for each element
    size_t count;  // of elements
} gltf_numbers;

// Each returns false after reporting a fault, or when memory has run out.

bool gltf_open_data(art_json root, gltf_data *data);

// Counts work toward the limit.
bool gltf_spend(gltf_data *data, span place, size_t amount);

// Reads the accessor that has this index, which must have elements of `width` finite numbers.
bool gltf_read_accessor(gltf_data *data, art_json index, size_t width, arena *memory, gltf_numbers *numbers);

#endif
