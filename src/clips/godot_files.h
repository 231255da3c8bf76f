// Opens the files that a Godot scene or resource refers to.
#ifndef CLIPS_GODOT_FILES_H
#define CLIPS_GODOT_FILES_H

#include "clips/reader.h"

// Start with the reader, and the rest zero.
typedef struct godot_files {
    art_reader *reader;
    ARRAY(const source *) opened;
    name_map numbers;    // from a path to its place in `opened`
    const char *project; // the path of project.godot, "" if there is none, or NULL until it is looked for
} godot_files;

// Whether the text is a scene or resource.
bool godot_is_text_resource(const char *text);

// Opens the file whose quoted path is written here, unless it is open. Returns its place in `opened`, or
// NAME_MISSING after a warning or a failure.
uint32_t godot_open(godot_files *files, span written);

#endif
