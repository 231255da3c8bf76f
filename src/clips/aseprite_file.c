// Reads Aseprite's own format, in .aseprite and .ase files, as its JSON export would have it.
//
// The file is a header and then its frames, each a header and a row of chunks. All of these begin with their
// size, so pixels are passed over without being unpacked.
#include "base/utf8.h"
#include "clips/aseprite.h"
#include "clips/formats.h"

#include <string.h>

enum { FILE_HEADER_SIZE = 128, FRAME_HEADER_SIZE = 16, CHUNK_HEADER_SIZE = 6, FRAME_MAGIC = 0xf1fa };
enum { LAYER_CHUNK = 0x2004, CEL_CHUNK = 0x2005, TAGS_CHUNK = 0x2018, USER_DATA_CHUNK = 0x2020 };
enum { SLICE_CHUNK = 0x2022, TILESET_CHUNK = 0x2023 };
enum { LAYER_IS_VISIBLE = 1, CEL_IS_LINKED = 1, USER_DATA_HAS_TEXT = 1, MANY_CHUNKS = 0xffff };
enum { REVERSE = 1, PINGPONG = 2, PINGPONG_REVERSE = 3 };

// A part of the file. Reading past its end gives zeros, and is reported once.
typedef struct cursor {
    art_reader *reader;
    const char *what;
    size_t start, at, end;
} cursor;

typedef struct file_layer {
    bool is_visible; // and so are the groups around it
    uint32_t level, parent;
} file_layer;

typedef struct sprite_file {
    aseprite_document document;
    ARRAY(file_layer) layers;
    name_map cels;    // from a frame and a layer to the number of the cel that has user data
    aseprite_cel cel; // the one that user data would now belong to
    bool is_at_cel;
} sprite_file;

// Returns NULL if the part has no more.
static const char *take_bytes(cursor *from, size_t size)
{
    if (art_failed(from->reader))
        return NULL;
    if (size > from->end - from->at) {
        art_fault(from->reader, art_byte_place(from->start), "%s is cut short or damaged", from->what);
        return NULL;
    }
    from->at += size;
    return (const char *)from->reader->request->bytes + from->at - size;
}

static uint32_t take_number(cursor *from, size_t size)
{
    const char *bytes = take_bytes(from, size);
    return bytes ? art_little_endian(bytes, size) : 0;
}

// A frame or a chunk, after the size with which it begins.
static cursor take_part(cursor *from, const char *what, size_t header_size)
{
    cursor part = {from->reader, what, from->at, from->at, from->end};
    size_t size = take_number(&part, 4);
    take_bytes(&(cursor){from->reader, what, part.start, part.start, from->end},
               size < header_size ? SIZE_MAX : size);
    part.end = from->at = art_failed(from->reader) ? part.at : part.start + size;
    return part;
}

// Line ends become LF, as they do in a JSON file.
static const char *take_text(cursor *from, arena *memory)
{
    size_t start = from->at, size = take_number(from, 2);
    const char *bytes = take_bytes(from, size);
    if (bytes && (utf8_valid_length(bytes, size) < size || memchr(bytes, '\0', size)))
        art_fault(from->reader, art_byte_place(start), "this name is not UTF-8 text");
    const source *text = art_failed(from->reader) ? NULL : source_create(memory, "", bytes, size);
    return text && art_count_name(from->reader, art_byte_place(start), text->text) ? text->text : NULL;
}

static void read_layer(sprite_file *file, cursor *chunk)
{
    file_layer layer = {take_number(chunk, 2) & LAYER_IS_VISIBLE, .parent = (uint32_t)file->layers.count - 1};
    take_bytes(chunk, 2); // its type
    layer.level = take_number(chunk, 2);
    while (layer.parent < file->layers.count && file->layers.items[layer.parent].level >= layer.level)
        layer.parent = file->layers.items[layer.parent].parent;
    layer.is_visible &= layer.parent >= file->layers.count || file->layers.items[layer.parent].is_visible;
    if (file->layers.count > UINT16_MAX)
        art_past_limit(chunk->reader, art_byte_place(chunk->start), "layers", UINT16_MAX + 1);
    ARRAY_APPEND(chunk->reader->scratch, &file->layers, layer);
}

static uint32_t key_of(uint32_t frame, uint32_t layer)
{
    return frame << 16 | layer;
}

static void add_cel(sprite_file *file, const char *data)
{
    art_reader *reader = file->document.reader;
    file->cel.data = data;
    if (file->document.cels.count == ART_MARKER_LIMIT)
        art_past_limit(reader, file->cel.place, "markers and windows in all its clips", ART_MARKER_LIMIT);
    name_map_set(reader->scratch, &file->cels, key_of(file->cel.frame, file->cel.layer), "",
                 (uint32_t)file->document.cels.count);
    ARRAY_APPEND(reader->scratch, &file->document.cels, file->cel);
}

// An export leaves hidden layers out. A linked cel shares the user data of the one that it repeats.
static void read_cel(sprite_file *file, cursor *chunk)
{
    uint32_t layer = take_number(chunk, 2);
    take_bytes(chunk, 5); // position and opacity
    bool is_linked = take_number(chunk, 2) == CEL_IS_LINKED;
    take_bytes(chunk, 7);
    file->cel = (aseprite_cel){.place = art_byte_place(chunk->start),
                               .frame = (uint32_t)file->document.frames.count,
                               .layer = layer};
    file->is_at_cel = layer < file->layers.count && file->layers.items[layer].is_visible;
    uint32_t original =
        is_linked ? name_map_find(&file->cels, key_of(take_number(chunk, 2), layer), "") : NAME_MISSING;
    if (original < file->document.cels.count) {
        add_cel(file, file->document.cels.items[original].data);
        file->is_at_cel = false;
    }
}

static void read_user_data(sprite_file *file, cursor *chunk)
{
    if (!file->is_at_cel || !(take_number(chunk, 4) & USER_DATA_HAS_TEXT))
        return;
    const char *text = take_text(chunk, chunk->reader->memory);
    if (text && *text)
        add_cel(file, text);
    file->is_at_cel = false;
}

static void read_tags(sprite_file *file, cursor *chunk)
{
    art_reader *reader = chunk->reader;
    uint32_t count = take_number(chunk, 2);
    take_bytes(chunk, 8);
    for (uint32_t i = 0; i < count && !art_failed(reader); i++) {
        aseprite_tag tag = {.place = art_byte_place(chunk->at)};
        tag.from = take_number(chunk, 2);
        tag.to = take_number(chunk, 2);
        uint32_t direction = take_number(chunk, 1);
        tag.reverse = direction == REVERSE || direction == PINGPONG_REVERSE;
        tag.pingpong = direction == PINGPONG || direction == PINGPONG_REVERSE;
        tag.passes = take_number(chunk, 2);
        take_bytes(chunk, 10); // its colour
        tag.name = take_text(chunk, reader->scratch);
        if (file->document.tags.count == ART_CLIP_LIMIT)
            art_past_limit(reader, tag.place, "clips", ART_CLIP_LIMIT);
        ARRAY_APPEND(reader->scratch, &file->document.tags, tag);
    }
}

static void read_frame(sprite_file *file, cursor *frame, uint32_t usual_milliseconds)
{
    art_reader *reader = frame->reader;
    if (take_number(frame, 2) != FRAME_MAGIC && !art_failed(reader))
        art_fault(reader, art_byte_place(frame->start), "a frame should start here; the file is damaged");
    uint32_t old_count = take_number(frame, 2), milliseconds = take_number(frame, 2);
    take_bytes(frame, 2);
    uint32_t new_count = take_number(frame, 4);
    uint32_t count = old_count == MANY_CHUNKS && new_count > old_count ? new_count : old_count;
    for (uint32_t i = 0; i < count && !art_failed(reader); i++) {
        cursor chunk = take_part(frame, "this chunk", CHUNK_HEADER_SIZE);
        uint32_t type = take_number(&chunk, 2);
        // User data belongs to the last thing that can have any.
        file->is_at_cel &=
            type != LAYER_CHUNK && type != TAGS_CHUNK && type != SLICE_CHUNK && type != TILESET_CHUNK;
        if (type == LAYER_CHUNK)
            read_layer(file, &chunk);
        else if (type == CEL_CHUNK)
            read_cel(file, &chunk);
        else if (type == TAGS_CHUNK)
            read_tags(file, &chunk);
        else if (type == USER_DATA_CHUNK)
            read_user_data(file, &chunk);
    }
    ARRAY_APPEND(reader->scratch, &file->document.frames,
                 (aseprite_frame){milliseconds ? milliseconds : usual_milliseconds, ""});
}

bool art_is_aseprite_file(const char *bytes, size_t size)
{
    // Text can have the magic number too, as the start of a character, but then the file's size is not small.
    enum { MAGIC_AT = 4, MAGIC = 0xa5e0, LOWEST_TEXT = '\t' };
    return size >= MAGIC_AT + 2 && art_little_endian(bytes + MAGIC_AT, 2) == MAGIC &&
           ((unsigned char)bytes[MAGIC_AT - 1] < LOWEST_TEXT || art_little_endian(bytes, 4) == size);
}

void art_read_aseprite_file(art_reader *reader)
{
    reader->origin.format = ART_ASEPRITE_FILE;
    sprite_file file = {.document = {.reader = reader}};
    cursor whole = {reader, "the header of this Aseprite file", .end = reader->request->size};
    const char *header = take_bytes(&whole, FILE_HEADER_SIZE);
    if (!header)
        return;
    enum { FRAME_COUNT_AT = 6, USUAL_MILLISECONDS_AT = 18 };
    uint32_t count = art_little_endian(header + FRAME_COUNT_AT, 2);
    for (uint32_t i = 0; i < count && !art_failed(reader); i++) {
        cursor frame = take_part(&whole, "this frame", FRAME_HEADER_SIZE);
        read_frame(&file, &frame, art_little_endian(header + USUAL_MILLISECONDS_AT, 2));
    }
    for (size_t i = 0; i < file.document.tags.count && !art_failed(reader); i++) {
        const aseprite_tag *tag = &file.document.tags.items[i];
        if (tag->from > tag->to || tag->to >= count)
            art_fault(reader, tag->place,
                      "the tag '%s' goes from frame %u to %u, but the sprite has %u frames", tag->name,
                      (unsigned)tag->from + 1, (unsigned)tag->to + 1, (unsigned)count);
    }
    if (!file.document.tags.count)
        aseprite_tag_by_file_name(&file.document, count);
    aseprite_add_clips(&file.document);
}
