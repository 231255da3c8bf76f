// Tells an art file's format from its content, and hands it to that format's reader.
#include "clips/clips.h"

#include "base/text_file.h"
#include "clips/formats.h"
#include "clips/godot_files.h"
#include "clips/other_formats.h"

#include <string.h>

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *skip_space(const char *text)
{
    return text + strspn(text, " \t\n");
}

// A manifest may open with a brace too, but then its first key has no double quotes.
static bool looks_like_json(const char *text)
{
    text = skip_space(text);
    if (*text != '{')
        return false;
    const char *key = skip_space(text + 1);
    key += *key == '\'';
    return !starts_with(key, "clips") && !starts_with(key, "fps") && *key != '#';
}

static bool has(art_json object, const char *key)
{
    return art_json_member(object, key).value != NULL;
}

static void read_json(art_reader *reader)
{
    art_json root = art_json_parse(reader);
    if (!root.value)
        return;
    bool manifest = false;
    if (reader->is_glb || has(root, "asset") || has(root, "accessors"))
        art_read_gltf(reader, root);
    else if (art_is_texture_atlas(root))
        art_fault(reader, art_json_place(root), "%s", ART_ADVICE_ON_TEXTURE_ATLAS);
    else if (has(root, "frames"))
        art_read_aseprite_sheet(reader, root);
    else if (json_is_object(art_json_member(root, "animations").value) || has(root, "skeleton") ||
             has(root, "bones"))
        art_read_spine(reader, root);
    else if (has(root, "clips"))
        manifest = true;
    else
        art_unknown_format(reader, "JSON with no 'frames', 'asset', 'skeleton' or 'clips'");
    json_decref(root.value);
    if (manifest)
        art_read_manifest(reader);
}

static void read_text(art_reader *reader)
{
    const char *text = reader->file->text;
    if (reader->is_glb || looks_like_json(text))
        read_json(reader);
    else if (godot_is_text_resource(text))
        art_read_godot(reader);
    else if (art_is_unity(text))
        art_read_unity(reader);
    else if (!*skip_space(text))
        art_unknown_format(reader, "empty");
    else
        art_read_manifest(reader);
}

static void read_bytes(art_reader *reader)
{
    const art_request *request = reader->request;
    const char *bytes = request->bytes;
    size_t size = request->size;
    if (size > ART_SIZE_LIMIT) {
        art_past_limit(reader, (span){0}, "MiB", ART_SIZE_LIMIT >> 20);
        return;
    }
    if (art_is_aseprite_file(bytes, size)) {
        art_read_aseprite_file(reader);
        return;
    }
    reader->is_glb = art_is_glb(bytes, size);
    const char *fault = reader->is_glb ? art_unwrap_glb(&bytes, &size)
                                       : art_advice_on_other_format(request->path, bytes, size);
    if (fault) {
        art_fault(reader, (span){0}, "%s", fault);
        return;
    }
    reader->file = text_file_open(reader->memory, request->path, bytes, size, reader->faults);
    reader->faulty = !reader->file;
    // Only root motion needs the buffer in a GLB.
    if (request->holder && !(reader->is_glb && request->root))
        arena_free(request->holder);
    if (reader->file)
        read_text(reader);
}

bool art_read(arena *memory, const art_request *request, diagnostics *faults, art_clips *clips)
{
    arena scratch = arena_like(memory);
    art_reader reader = {memory, &scratch, request, .faults = faults, .clips = clips};
    reader.origin.path = arena_string(memory, request->path);
    *clips = (art_clips){0};
    read_bytes(&reader);
    if (request->root && reader.origin.format != ART_GLTF && !art_failed(&reader))
        art_fault(&reader, request->root_place,
                  "`root` takes a bone of a glTF or GLB model, and '%s' is none", request->path);
    if (request->holder)
        arena_free(request->holder);

    bool read = !art_failed(&reader);
    arena_close(&scratch, memory);
    if (!read)
        *clips = (art_clips){0};
    for (size_t i = 0; i < clips->count; i++) {
        if (clips->items[i].length == 0)
            clips->items[i].frames.count = 0;
    }
    return read;
}

static bool curves_equal(const art_curves *a, const art_curves *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        const art_curve *one = &a->items[i], *other = &b->items[i];
        equal = one->keys.count == other->keys.count && strcmp(one->name, other->name) == 0;
        for (size_t j = 0; equal && j < one->keys.count; j++)
            equal = one->keys.items[j].position == other->keys.items[j].position &&
                    one->keys.items[j].value == other->keys.items[j].value;
    }
    return equal;
}

bool art_clips_equal(const art_clip *a, const art_clip *b)
{
    bool equal = a->length == b->length && a->loops == b->loops && a->pingpong == b->pingpong &&
                 a->stride == b->stride && a->frames.count == b->frames.count &&
                 a->markers.count == b->markers.count && a->windows.count == b->windows.count;
    for (size_t i = 0; equal && i < a->frames.count; i++) {
        const art_frame *one = &a->frames.items[i], *other = &b->frames.items[i];
        equal = one->start == other->start && one->number == other->number;
    }
    for (size_t i = 0; equal && i < a->markers.count; i++) {
        const art_marker *one = &a->markers.items[i], *other = &b->markers.items[i];
        equal = one->position == other->position && strcmp(one->name, other->name) == 0;
    }
    for (size_t i = 0; equal && i < a->windows.count; i++) {
        const art_window *one = &a->windows.items[i], *other = &b->windows.items[i];
        equal = one->start == other->start && one->end == other->end && strcmp(one->name, other->name) == 0;
    }
    return equal && curves_equal(&a->curves, &b->curves) && curves_equal(&a->travels, &b->travels);
}
