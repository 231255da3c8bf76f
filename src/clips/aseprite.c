// Reads the JSON that Aseprite and LibreSprite export beside a sprite sheet.
#include "base/file.h"
#include "base/number.h"
#include "clips/formats.h"

#include <math.h>
#include <string.h>

// The user data of a cel, which is a marker wherever its frame is shown.
typedef struct cel {
    const char *data;
    span place;
    struct cel *next;
} cel;

typedef struct sheet_frame {
    double milliseconds;
    cel *first_cel, *last_cel;
} sheet_frame;

typedef struct sheet {
    art_reader *reader;
    sheet_frame *frames;
    size_t frame_count;
} sheet;

typedef struct tag {
    uint32_t from, count;
    bool reverse, pingpong;
    uint32_t passes; // 0 for a loop
} tag;

static bool read_duration(art_reader *reader, art_json frame, double *milliseconds)
{
    if (!art_json_expect(frame, JSON_OBJECT))
        return false;
    art_json duration = art_json_member(frame, "duration");
    return art_json_number(duration, milliseconds) &&
           (*milliseconds >= 0 ||
            art_fault(reader, art_json_place(duration), "a duration cannot be negative"));
}

static bool read_frames(sheet *into, art_json frames)
{
    if (!json_is_object(frames.value) && !art_json_expect(frames, JSON_ARRAY))
        return false;
    into->frame_count = json_array_size(frames.value) + json_object_size(frames.value);
    into->frames = ARENA_ARRAY(into->reader->scratch, sheet_frame, into->frame_count);
    if (!into->frames)
        return false;
    for (art_json frame = art_json_first(frames); frame.value; frame = art_json_next(frame))
        read_duration(into->reader, frame, &into->frames[frame.position].milliseconds);
    return !art_failed(into->reader);
}

static void read_cel(sheet *into, art_json json)
{
    // A cel is also listed for its color or its z-index alone.
    art_json data = art_json_member(json, "data");
    const char *text = data.value ? art_json_text(data) : NULL;
    double number;
    if (!text || !*text || !art_json_number(art_json_member(json, "frame"), &number))
        return;
    // An export of some of the frames still lists the cels of all.
    if (number < 0 || number >= (double)into->frame_count)
        return;
    cel *added = ARENA_NEW(into->reader->scratch, cel);
    if (!added)
        return;
    *added = (cel){.data = arena_string(into->reader->memory, text), .place = art_json_place(data)};
    sheet_frame *frame = &into->frames[(size_t)number];
    *(frame->last_cel ? &frame->last_cel->next : &frame->first_cel) = added;
    frame->last_cel = added;
}

static bool read_direction(art_reader *reader, art_json direction, tag *into)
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
static bool read_repeat(art_reader *reader, art_json repeat, tag *into)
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

static bool read_range(const sheet *from, art_json json, tag *into)
{
    uint32_t last;
    art_json to = art_json_member(json, "to");
    if (json_real_value(to.value) >= (double)from->frame_count && from->frame_count)
        return art_fault_with_help(
            from->reader, art_json_place(to),
            "tags count the sprite's frames, so export all of them, without Ignore Empty or Split Tags",
            "'to' is %s, which is outside the file's %zu frames, counted from 0",
            number_general(json_real_value(to.value)).text, from->frame_count);
    if (!art_json_index(art_json_member(json, "from"), from->frame_count, "frames", &into->from) ||
        !art_json_index(to, from->frame_count, "frames", &last))
        return false;
    into->count = last - into->from + 1;
    return last >= into->from ||
           art_fault(from->reader, art_json_place(json), "this tag's 'to' is before its 'from'");
}

// A turn does not show its frame again, so each pass of a ping-pong adds all frames but one.
static uint64_t shown_count(const tag *played)
{
    if (!played->pingpong || played->count == 1)
        return (uint64_t)played->count * (played->passes ? played->passes : 1);
    uint64_t per_pass = played->count - 1;
    return played->passes ? 1 + per_pass * played->passes : 2 * per_pass;
}

static uint32_t shown_at(const tag *played, uint32_t step)
{
    uint32_t last = played->count - 1;
    uint32_t period = played->pingpong && last > 0 ? 2 * last : played->count;
    uint32_t offset = step % period <= last ? step % period : period - step % period;
    return played->from + (played->reverse ? last - offset : offset);
}

static void add_clip(const sheet *from, span place, const char *name, const tag *played)
{
    art_reader *reader = from->reader;
    art_clip *clip = art_add_clip(reader, place, name);
    if (!clip || !art_add_frames(reader, clip, shown_count(played)))
        return;
    clip->loops = played->passes == 0;
    double milliseconds = 0;
    for (uint32_t step = 0; step < clip->frames.count && !art_failed(reader); step++) {
        uint32_t number = shown_at(played, step);
        clip->frames.items[step] = (art_frame){clip->length, number};
        for (const cel *each = from->frames[number].first_cel; each; each = each->next)
            art_add_marker(reader, clip, (art_marker){each->data, clip->length, each->place});
        milliseconds += from->frames[number].milliseconds;
        art_round_time(reader, place, milliseconds * FLICKS_PER_MILLISECOND, &clip->length);
    }
}

static void read_tag(const sheet *from, art_json json)
{
    tag played = {0};
    art_json name = art_json_member(json, "name");
    if (art_json_expect(json, JSON_OBJECT) && art_json_text(name) && read_range(from, json, &played) &&
        read_direction(from->reader, art_json_member(json, "direction"), &played) &&
        read_repeat(from->reader, art_json_member(json, "repeat"), &played))
        add_clip(from, art_json_place(name), art_json_text(name), &played);
}

void art_read_aseprite(art_reader *reader, art_json root)
{
    reader->origin.format = ART_ASEPRITE_SHEET;
    sheet read = {.reader = reader};
    art_json frames = art_json_member(root, "frames");
    art_json meta = art_json_member(root, "meta");
    if (!read_frames(&read, frames) || (meta.value && !art_json_expect(meta, JSON_OBJECT)))
        return;
    art_json layers = art_json_optional_array(meta, "layers");
    for (art_json layer = art_json_first(layers); layer.value; layer = art_json_next(layer)) {
        art_json cels = art_json_optional_array(layer, "cels");
        for (art_json each = art_json_first(cels); each.value; each = art_json_next(each))
            read_cel(&read, each);
    }

    art_json tags = art_json_optional_array(meta, "frameTags");
    for (art_json each = art_json_first(tags); each.value; each = art_json_next(each))
        read_tag(&read, each);
    if (json_array_size(tags.value) == 0) {
        const char *file_name = path_file_name(reader->file->path);
        add_clip(&read, art_json_place(frames),
                 arena_copy(reader->scratch, file_name, strcspn(file_name, ".")),
                 &(tag){.count = (uint32_t)read.frame_count});
    }
}
