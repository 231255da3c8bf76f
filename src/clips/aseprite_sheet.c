// Reads the JSON that Aseprite and LibreSprite export beside a sprite sheet.
#include "base/number.h"
#include "clips/aseprite.h"
#include "clips/formats.h"

#include <math.h>
#include <string.h>

// No file within the limit on values has more.
enum { MOST_FRAMES = ART_VALUE_LIMIT };

static void read_frame(aseprite_document *into, art_json frame)
{
    art_reader *reader = into->reader;
    art_json duration = art_json_member(frame, "duration");
    const char *name = frame.key ? frame.key : json_string_value(art_json_member(frame, "filename").value);
    aseprite_frame read = {.name = name ? name : ""};
    if (!art_json_expect(frame, JSON_OBJECT) || !art_json_number(duration, &read.milliseconds))
        return;
    if (read.milliseconds < 0)
        art_fault(reader, art_json_place(duration), "a duration cannot be negative");
    ARRAY_APPEND(reader->scratch, &into->frames, read);
}

static void read_cel(aseprite_document *into, art_json json)
{
    // A cel is also listed for its color or its z-index alone.
    art_json data = art_json_member(json, "data");
    const char *text = data.value ? art_json_text(data) : NULL;
    double frame;
    if (!text || !*text || !art_json_number(art_json_member(json, "frame"), &frame) || frame < 0 ||
        frame >= MOST_FRAMES)
        return;
    ARRAY_APPEND(into->reader->scratch, &into->cels,
                 (aseprite_cel){arena_string(into->reader->memory, text), art_json_place(data),
                                .frame = (uint32_t)frame, .layer = (uint32_t)into->layers.count});
}

static void read_layer(aseprite_document *into, art_json layer)
{
    art_json cels = art_json_optional_array(layer, "cels");
    for (art_json each = art_json_first(cels); each.value; each = art_json_next(each))
        read_cel(into, each);
    const char *name = json_string_value(art_json_member(layer, "name").value);
    ARRAY_APPEND(into->reader->scratch, &into->layers, name ? name : "");
}

static bool read_direction(art_reader *reader, art_json direction, aseprite_tag *into)
{
    const char *text = direction.value ? art_json_text(direction) : "forward";
    if (!text)
        return false;
    bool both = strcmp(text, "pingpong_reverse") == 0;
    into->reverse = both || strcmp(text, "reverse") == 0;
    into->pingpong = both || strcmp(text, "pingpong") == 0;
    return into->reverse || into->pingpong || strcmp(text, "forward") == 0 ||
           art_fault_with_help(reader, art_json_place(direction),
                               "use forward, reverse, pingpong or pingpong_reverse",
                               "no direction is named '%s'", text);
}

// Aseprite writes the count as a string, and tools that imitate it as a number.
static bool read_repeat(art_reader *reader, art_json repeat, aseprite_tag *into)
{
    double passes = json_real_value(repeat.value);
    bool numeric =
        !repeat.value || json_is_real(repeat.value) ||
        (json_is_string(repeat.value) &&
         number_parse_double(json_string_value(repeat.value), json_string_length(repeat.value), &passes));
    if (!numeric || passes < 0 || passes != floor(passes))
        return art_fault(reader, art_json_place(repeat), "'repeat' must be a whole number, such as \"2\"");
    into->passes = passes < UINT32_MAX ? (uint32_t)passes : UINT32_MAX;
    return true;
}

static bool read_frame_number(art_json json, uint32_t *frame)
{
    double number;
    if (!art_json_number(json, &number))
        return false;
    if (number < 0 || number >= MOST_FRAMES || number != floor(number))
        return art_fault(json.reader, art_json_place(json), "'%s' is %s, which is not the number of a frame",
                         json.key, number_general(number).text);
    *frame = (uint32_t)number;
    return true;
}

static void read_tag(aseprite_document *into, art_json json)
{
    art_reader *reader = into->reader;
    art_json name = art_json_member(json, "name"), to = art_json_member(json, "to");
    if (!art_json_expect(json, JSON_OBJECT))
        return;
    aseprite_tag tag = {art_json_text(name), art_json_place(name), .range_place = art_json_place(to)};
    if (!read_frame_number(art_json_member(json, "from"), &tag.from) || !read_frame_number(to, &tag.to) ||
        !read_direction(reader, art_json_member(json, "direction"), &tag) ||
        !read_repeat(reader, art_json_member(json, "repeat"), &tag))
        return;
    if (tag.to < tag.from)
        art_fault(reader, art_json_place(json), "this tag's 'to' is before its 'from'");
    ARRAY_APPEND(reader->scratch, &into->tags, tag);
}

void art_read_aseprite_sheet(art_reader *reader, art_json root)
{
    reader->origin.format = ART_ASEPRITE_SHEET;
    art_json frames = art_json_member(root, "frames"), meta = art_json_member(root, "meta");
    aseprite_document sheet = {reader, .place = art_json_place(frames)};
    if ((!json_is_object(frames.value) && !art_json_expect(frames, JSON_ARRAY)) ||
        (meta.value && !art_json_expect(meta, JSON_OBJECT)))
        return;
    for (art_json each = art_json_first(frames); each.value; each = art_json_next(each))
        read_frame(&sheet, each);
    art_json layers = art_json_optional_array(meta, "layers");
    for (art_json each = art_json_first(layers); each.value; each = art_json_next(each))
        read_layer(&sheet, each);
    art_json tags = art_json_optional_array(meta, "frameTags");
    for (art_json each = art_json_first(tags); each.value; each = art_json_next(each))
        read_tag(&sheet, each);
    if (!art_failed(reader) && aseprite_find_sprites(&sheet))
        aseprite_add_clips(&sheet);
}
