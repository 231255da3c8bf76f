// Walks through Godot's text format: sections in square brackets, each followed by `key = value` lines.
//
// A value is only a span, checked for matching brackets and quotes. Nothing is built for it, so megabytes of
// meshes and tracks cost no memory.
#ifndef CLIPS_GODOT_TEXT_H
#define CLIPS_GODOT_TEXT_H

#include "clips/reader.h"

// What is left to read of the file, or of the inside of a value.
typedef struct godot_cursor {
    art_reader *reader;
    const source *file;
    uint32_t at, end;
} godot_cursor;

// Each of the `next` functions returns false when there is no more, or once reading has failed.

// Gives a cursor on the section's attributes, which read as properties, and the word that opens it.
bool godot_next_section(godot_cursor *file, span *kind, godot_cursor *attributes);

// Stops before the next section. The key keeps its quotes, if it has any.
bool godot_next_property(godot_cursor *cursor, span *key, span *value);

// The contents of an array (`open` is '[') or a dictionary ('{'), also a typed one. False if it is neither.
bool godot_enter(art_reader *reader, span value, char open, godot_cursor *contents);

// The arguments of a value such as `PackedFloat32Array(0, 1)`, which read as items. False for any other.
bool godot_enter_call(art_reader *reader, span value, godot_cursor *arguments);

bool godot_next_item(godot_cursor *array, span *item);
bool godot_next_entry(godot_cursor *dictionary, span *key, span *value);

// The value under a key of a dictionary, or a span with no source.
span godot_look_up(godot_cursor dictionary, const char *key);

// What is between the quotes of "text" or &"text", escapes and all. Any other span is returned as it is.
span godot_unquoted(span value);

// Whether the span, with or without quotes, is this word or starts with it.
bool godot_is(span value, const char *word);
bool godot_starts_with(span value, const char *word);

// A copy of the span without its quotes and escapes, counted as a name. NULL after a failure.
const char *godot_text(art_reader *reader, arena *memory, span value);

// The id in `SubResource( 1 )` or `ExtResource("id")`. False for any other value.
bool godot_resource_id(art_reader *reader, span value, span *id, bool *is_external);

#endif
