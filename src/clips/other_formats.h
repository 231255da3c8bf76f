// Knows the files that are most often given by mistake, and says what to give instead.
#ifndef CLIPS_OTHER_FORMATS_H
#define CLIPS_OTHER_FORMATS_H

#include "clips/json.h"

#define ART_ADVICE_ON_TEXTURE_ATLAS                                                                          \
    "this is a TexturePacker atlas, which has no timing; export JSON from Aseprite, or list the clips in a " \
    "YAML manifest"

// A message that names the format of these bytes, or NULL.
const char *art_advice_on_other_format(const char *path, const char *bytes, size_t size);

// Whether JSON lists sprites as TexturePacker does, which is like Aseprite's but without durations.
bool art_is_texture_atlas(art_json root);

#endif
