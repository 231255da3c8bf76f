// The reader of each format. It adds the file's clips to the list, or reports why it cannot.
#ifndef CLIPS_FORMATS_H
#define CLIPS_FORMATS_H

#include "clips/json.h"
#include "clips/reader.h"

void art_read_manifest(art_reader *reader);
void art_read_godot(art_reader *reader);
void art_read_aseprite_file(art_reader *reader);
void art_read_aseprite_sheet(art_reader *reader, art_json root);
void art_read_gltf(art_reader *reader, art_json root);
void art_read_spine(art_reader *reader, art_json root);

// Whether these bytes are in Aseprite's own format.
bool art_is_aseprite_file(const char *bytes, size_t size);

// Whether these bytes are a GLB, which is glTF in a binary wrapper.
bool art_is_glb(const char *bytes, size_t size);

// Narrows the bytes of a GLB to its JSON. Returns what is wrong with it, or NULL.
const char *art_unwrap_glb(const char **bytes, size_t *size);

#endif
