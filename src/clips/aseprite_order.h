// Gives the tags of a sheet to its sprites by their order and their ranges alone.
#ifndef CLIPS_ASEPRITE_ORDER_H
#define CLIPS_ASEPRITE_ORDER_H

#include "clips/aseprite_names.h"

// Whether Aseprite would not list `tag` after `before` in one sprite. It sorts them by their start, and then
// the longer first. The same range twice is taken for two sprites.
bool aseprite_breaks_order(const aseprite_tag *before, const aseprite_tag *tag);

typedef struct aseprite_doubt {
    const aseprite_tag *tag; // NULL if there is no doubt
    bool fits;               // false if no sprite is left for the tag
    size_t one, other;       // otherwise two sprites that it could belong to
} aseprite_doubt;

// Sets the `sprite` of each tag, unless there is a doubt or reading has failed. The sheet must have a tag.
aseprite_doubt aseprite_match_by_order(aseprite_document *sheet, const aseprite_runs *sprites);

#endif
