// What Aseprite's own files and its JSON both come to: frames, tags, and the user data of cels.
#ifndef CLIPS_ASEPRITE_H
#define CLIPS_ASEPRITE_H

#include "clips/reader.h"

// A frame of the sheet. One file of Aseprite's own is like a sheet with one sprite.
typedef struct aseprite_frame {
    double milliseconds;
    const char *name; // "" if it has none
} aseprite_frame;

typedef struct aseprite_tag {
    const char *name;
    span place, range_place;
    uint32_t from, to; // frames of its sprite
    bool reverse, pingpong;
    uint32_t passes; // 0 for a loop
    uint32_t sprite;
    const uint32_t *in_sheet; // where the sheet has each frame of the range; NULL if at the same number
} aseprite_tag;

// The user data of a cel, which is a marker wherever its frame is shown.
typedef struct aseprite_cel {
    const char *data; // in the result's memory
    span place;
    uint32_t sprite, frame, layer;
} aseprite_cel;

// All of it is in scratch memory.
typedef struct aseprite_document {
    art_reader *reader;
    span place; // of its frames
    ARRAY(aseprite_frame) frames;
    ARRAY(aseprite_tag) tags;
    ARRAY(aseprite_cel) cels;
    ARRAY(const char *) layers; // their names, in a sheet
} aseprite_document;

// Finds the sprite and the sheet's frames of each tag and cel, or reports why it cannot. A sheet without tags
// gets one for each sprite.
bool aseprite_find_sprites(aseprite_document *sheet);

// Adds a tag over the first `count` frames, named after the file, for a document that has none.
aseprite_tag *aseprite_tag_by_file_name(aseprite_document *document, size_t count);

// Adds a clip for each tag.
void aseprite_add_clips(aseprite_document *document);

#endif
