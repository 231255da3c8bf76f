// Works out the timelines of SpriteFrames and Animation resources.
#include "clips/godot_clips.h"

#include "base/number.h"

enum { DEFAULT_FRAMES_PER_SECOND = 5 };

// Leaves `number` as it is if the value is missing.
static bool read_number(art_reader *reader, span value, const char *key, double *number)
{
    if (!value.source)
        return true;
    return (number_parse_double(value.source->text + value.start, value.end - value.start, number) &&
            *number >= 0) ||
           art_fault(reader, value, "'%s' must be a number, and not negative", key);
}

// A bool in older versions, and a mode in newer ones: 0 for none.
static bool means_loop(span value)
{
    double mode = 1;
    bool numeric = number_parse_double(value.source->text + value.start, value.end - value.start, &mode);
    return numeric ? mode != 0 : !godot_is(value, "false");
}

static bool enter(art_reader *reader, span value, char open, godot_cursor *contents)
{
    return godot_enter(reader, value, open, contents) ||
           art_fault(reader, value, "expected %s", open == '[' ? "an array" : "a dictionary");
}

static const char *read_name(art_reader *reader, arena *memory, span dictionary, span name)
{
    if (name.source)
        return godot_text(reader, memory, name);
    art_fault(reader, (span){dictionary.source, dictionary.start, dictionary.start + 1},
              "'name' is missing here");
    return NULL;
}

static void read_frames(art_reader *reader, art_clip *clip, godot_cursor frames, double speed)
{
    span frame;
    uint64_t count = 0;
    for (godot_cursor counted = frames; godot_next_item(&counted, &frame);)
        count++;
    if (!art_add_frames(reader, clip, count))
        return;

    double total = 0;
    for (size_t i = 0; i < count && godot_next_item(&frames, &frame); i++) {
        // In Godot 3 a frame is only its texture.
        double duration = 1;
        godot_cursor fields;
        if (godot_enter(reader, frame, '{', &fields))
            read_number(reader, godot_look_up(fields, "duration"), "duration", &duration);
        total += duration;
        clip->frames.items[i].start = clip->length;
        art_round_time(reader, clip->place, total / speed * FLICKS_PER_SECOND, &clip->length);
    }
}

static void add_sprite_animation(art_reader *reader, span animation)
{
    godot_cursor fields, frames;
    if (!enter(reader, animation, '{', &fields))
        return;
    span name = godot_look_up(fields, "name");
    art_clip *clip = art_add_clip(reader, name, read_name(reader, reader->scratch, animation, name));
    if (!clip)
        return;
    span loop = godot_look_up(fields, "loop");
    clip->loops = !loop.source || means_loop(loop);

    double speed = DEFAULT_FRAMES_PER_SECOND;
    span listed = godot_look_up(fields, "frames");
    if (read_number(reader, godot_look_up(fields, "speed"), "speed", &speed) && speed > 0 && listed.source &&
        enter(reader, listed, '[', &frames))
        read_frames(reader, clip, frames, speed);
}

void godot_add_sprite_frames(art_reader *reader, span animations)
{
    godot_cursor items;
    if (!enter(reader, animations, '[', &items))
        return;
    for (span animation; godot_next_item(&items, &animation);)
        add_sprite_animation(reader, animation);
}

static void read_marker(art_reader *reader, art_clip *clip, span written)
{
    godot_cursor fields;
    double seconds = 0;
    if (!enter(reader, written, '{', &fields))
        return;
    art_marker marker = {.place = godot_look_up(fields, "name")};
    span time = godot_look_up(fields, "time");
    marker.name = read_name(reader, reader->memory, written, marker.place);
    // Shortening an animation in the editor leaves its markers behind, past the end.
    if (read_number(reader, time, "time", &seconds) &&
        art_round_time(reader, time, seconds * FLICKS_PER_SECOND, &marker.position) &&
        marker.position <= clip->length)
        art_add_marker(reader, clip, marker);
}

void godot_fill_animation(art_reader *reader, art_clip *clip, const godot_animation *animation)
{
    double seconds = 1;
    godot_cursor markers;
    clip->loops = animation->loop.source && means_loop(animation->loop);
    if (!read_number(reader, animation->length, "length", &seconds) ||
        !art_round_time(reader, animation->length, seconds * FLICKS_PER_SECOND, &clip->length) ||
        !godot_enter(reader, animation->markers, '[', &markers))
        return;
    for (span marker; godot_next_item(&markers, &marker);)
        read_marker(reader, clip, marker);
}
