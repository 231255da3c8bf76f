// Reads the values of a manifest, which are written as in charts.
#ifndef CLIPS_MANIFEST_VALUES_H
#define CLIPS_MANIFEST_VALUES_H

#include "clips/reader.h"
#include "clips/yaml_tree.h"

typedef struct manifest {
    art_reader *reader;
    int64_t fps;
} manifest;

// Each returns false after reporting a fault. `what` names the value in that report.

bool manifest_bool(const manifest *file, const yaml_tree *value, const char *what, bool *result);
bool manifest_count(const manifest *file, const yaml_tree *value, const char *what, int64_t *result);
bool manifest_distance(const manifest *file, const yaml_tree *value, const char *what, float *result);

// In flicks, not yet rounded.
bool manifest_duration(const manifest *file, const yaml_tree *value, double *flicks);

// A duration, a fraction or `frame N`, within the clip; a range is two of them around `..`.
bool manifest_position(const manifest *file, const yaml_tree *value, const art_clip *clip, int64_t *flicks);
bool manifest_range(const manifest *file, const yaml_tree *value, const art_clip *clip, int64_t *start,
                    int64_t *end);

// An entry `POSITION: NUMBER` of a curve or a travel.
bool manifest_key(const manifest *file, const yaml_tree *entry, const art_clip *clip, art_key *key);

// `length * part / whole` to the nearest flick, for a part from 0 to a whole that fits 31 bits.
int64_t manifest_share(int64_t length, int64_t part, int64_t whole);

#endif
