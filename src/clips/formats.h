// The reader of each format. It adds the file's clips to the list, or reports why it cannot.
#ifndef CLIPS_FORMATS_H
#define CLIPS_FORMATS_H

#include "clips/json.h"
#include "clips/reader.h"

void art_read_manifest(art_reader *reader);
void art_read_godot(art_reader *reader);
void art_read_unity(art_reader *reader);
void art_read_aseprite_file(art_reader *reader);
void art_read_aseprite_sheet(art_reader *reader, art_json root);
void art_read_gltf(art_reader *reader, art_json root);
void art_read_spine(art_reader *reader, art_json root);

// Whether the text is a Unity asset.
bool art_is_unity(const char *text);

// Whether these bytes are in Aseprite's own format.
bool art_is_aseprite_file(const char *bytes, size_t size);

// Whether these bytes are a GLB, which is glTF in a binary wrapper.
bool art_is_glb(const char *bytes, size_t size);

// Narrows the bytes of a GLB to its JSON. Returns what is wrong with it, or NULL.
const char *art_unwrap_glb(const char **bytes, size_t *size);

// Finds the binary chunk of a GLB that could be unwrapped. Returns false if it is missing or cut short.
bool art_glb_buffer(const char *bytes, size_t size, file_contents *chunk);

#endif
