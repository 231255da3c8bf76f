// Embeds the art files that a chart's clips come from, with the images and buffers that those name.
//
// The page is passed around, so an art file cannot make it take along just any file: only what is an image by
// its content, or a buffer by its name.
#include "diagram/viewer/describer.h"

#include "base/text_file.h"
#include "clips/formats.h"

#include <errno.h>
#include <string.h>

enum { EMBEDDED_MIB_LIMIT = 128 };

static const char *const format_names[] = {
    [ART_ASEPRITE_SHEET] = "sheet", [ART_ASEPRITE_FILE] = "aseprite", [ART_GLTF] = "gltf"};

typedef struct embedder {
    describer *d;
    file_reader files;
    size_t room;         // in bytes
    const char *path;    // of the art file
    const char *trouble; // the first thing that it lacks
    size_t named_count;
} embedder;

static void note_trouble(embedder *e, const char *path, const char *why)
{
    if (!e->trouble)
        e->trouble = arena_format(e->d->memory, "cannot show '%s': %s", path_file_name(path), why);
}

static bool read_file(embedder *e, const char *path, file_contents *contents)
{
    int error = e->files.read(e->files.context, e->d->memory, path, e->room, contents);
    if (error == EFBIG)
        note_trouble(e, path,
                     arena_format(e->d->memory, "a page holds at most %d MiB of art", EMBEDDED_MIB_LIMIT));
    else if (error)
        note_trouble(e, path, file_error_text(error));
    else
        e->room -= contents->size;
    return !error;
}

static void add_bytes(describer *d, const char *before, file_contents contents)
{
    buffer_format(&d->json, "%s\"", before);
    buffer_add_base64(&d->json, contents.bytes, contents.size);
    buffer_add(&d->json, "\"");
}

static bool is_image(file_contents file)
{
    static const char *const starts[] = {"\x89PNG", "\xFF\xD8\xFF", "GIF8"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (strncmp(file.bytes, starts[i], strlen(starts[i])) == 0)
            return true;
    return file.size > 12 && memcmp(file.bytes + 8, "WEBP", 4) == 0;
}

static void add_named(embedder *e, const char *key, const char *written)
{
    describer *d = e->d;
    const char *path = written ? file_locate(e->files, d->memory, e->path, written) : NULL;
    file_contents contents;
    if (!path || !read_file(e, path, &contents))
        return;
    if (!is_image(contents) && !path_has_extension(path, ".bin")) {
        note_trouble(e, path, "it is neither a PNG, JPEG, GIF or WebP image nor a '.bin' buffer");
        return;
    }
    add_string(d, e->named_count++ ? ",[" : "[", key);
    add_bytes(d, ",", contents);
    buffer_add(&d->json, "]");
}

static void add_uris(embedder *e, art_json list)
{
    for (art_json each = art_json_first(list); each.value; each = art_json_next(each)) {
        const char *uri = json_string_value(art_json_member(each, "uri").value);
        if (!uri || !*uri || strncmp(uri, "data:", strlen("data:")) == 0)
            continue;
        buffer path = {.memory = e->d->memory};
        buffer_add_unescaped(&path, uri);
        add_named(e, uri, buffer_text(&path));
    }
}

// Aseprite may write the image's path as it was on the artist's computer.
static void add_sheet_image(embedder *e, art_json root)
{
    const char *written = json_string_value(art_json_member(art_json_member(root, "meta"), "image").value);
    const char *path = written ? path_join(e->d->memory, "", written) : NULL;
    if (!path)
        note_trouble(e, e->path, "it names no image in 'meta.image'");
    else
        add_named(e, "image", path_root_length(path) ? path_file_name(path) : path);
}

static void add_numbers(describer *d, const char *before, art_json object, const char *keys)
{
    for (const char *key = keys; *key; key++) {
        double number = json_number_value(art_json_member(object, (const char[]){*key, 0}).value);
        buffer_format(&d->json, "%s%d", key == keys ? before : ",",
                      number > 0 && number < INT32_MAX ? (int)number : 0);
    }
}

// The page's own parser would put keys in another order, and drop those that repeat.
static void add_sheet_frames(describer *d, art_json root)
{
    buffer_add(&d->json, ",\"frames\":[");
    for (art_json each = art_json_first(art_json_member(root, "frames")); each.value;
         each = art_json_next(each)) {
        start_element(d, each.position, "");
        add_numbers(d, "[", art_json_member(each, "frame"), "xywh");
        add_numbers(d, ",", art_json_member(each, "spriteSourceSize"), "xy");
        add_numbers(d, ",", art_json_member(each, "sourceSize"), "wh");
        buffer_add(&d->json, "]");
    }
    buffer_add(&d->json, "]");
}

static void add_what_json_names(embedder *e, art_format format, file_contents contents)
{
    describer *d = e->d;
    diagnostics faults = {.memory = d->memory};
    art_reader reader = {d->memory, d->memory, &(art_request){.path = e->path}, .faults = &faults};
    if (!art_is_glb(contents.bytes, contents.size) || !art_unwrap_glb(&contents.bytes, &contents.size))
        reader.file = text_file_open(d->memory, e->path, contents.bytes, contents.size, &faults);
    art_json root = reader.file ? art_json_parse(&reader) : (art_json){0};
    if (!root.value) {
        note_trouble(e, e->path, "it has changed since its clips were read");
        return;
    }
    buffer_add(&d->json, ",\"named\":[");
    if (format == ART_GLTF) {
        add_uris(e, art_json_member(root, "buffers"));
        add_uris(e, art_json_member(root, "images"));
    } else {
        add_sheet_image(e, root);
    }
    buffer_add(&d->json, "]");
    if (format == ART_ASEPRITE_SHEET)
        add_sheet_frames(d, root);
    json_decref(root.value);
}

static void add_art_file(embedder *e, art_format format)
{
    describer *d = e->d;
    file_contents contents;
    add_string(d, "\"format\":", format_names[format]);
    add_string(d, ",\"name\":", path_file_name(e->path));
    if (read_file(e, e->path, &contents)) {
        if (format != ART_ASEPRITE_SHEET)
            add_bytes(d, ",\"bytes\":", contents);
        if (format != ART_ASEPRITE_FILE)
            add_what_json_names(e, format, contents);
    }
    if (e->trouble)
        add_string(d, ",\"trouble\":", e->trouble);
}

const art_origin *drawable_origin(const model_motion *motion)
{
    const art_origin *origin = !motion->is_blend && motion->clip.art ? &motion->clip.art->origin : NULL;
    return origin && origin->format < COUNT_OF(format_names) && format_names[origin->format] ? origin : NULL;
}

const char *describe_art(describer *d, file_reader files)
{
    const char *trouble = NULL;
    size_t room = (size_t)EMBEDDED_MIB_LIMIT << 20;
    buffer_add(&d->json, "\"art\":[");
    for (uint32_t i = 0, count = 0; i < d->chart->motions.count; i++) {
        const art_origin *origin = drawable_origin(&d->chart->motions.items[i]);
        if (!origin || name_map_find(&d->art_numbers, 0, origin->path) != NAME_MISSING)
            continue;
        embedder e = {d, files, room, .path = origin->path};
        name_map_set(d->memory, &d->art_numbers, 0, origin->path, count);
        start_element(d, count++, "{");
        add_art_file(&e, origin->format);
        buffer_add(&d->json, "}");
        room = e.room;
        trouble = trouble ? trouble : e.trouble;
    }
    buffer_add(&d->json, "]");
    return trouble;
}
