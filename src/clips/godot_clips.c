// Works out the timelines of SpriteFrames and Animation resources.
#include "clips/godot_clips.h"

#include "base/number.h"

#include <string.h>

enum { DEFAULT_FRAMES_PER_SECOND = 5 };
enum { LOOP_NONE, LOOP_LINEAR, LOOP_PINGPONG };

// Godot writes six digits, and some versions of its editor add up to 0.00001 s to a length.
static const art_precision PRECISION = {1.1e-5, 5e-6};

// Leaves `number` as it is if the value is missing.
static bool read_number(art_reader *reader, span value, const char *key, double *number)
{
    if (!value.source)
        return true;
    return (number_parse_double(value.source->text + value.start, value.end - value.start, number) &&
            *number >= 0) ||
           art_fault(reader, value, "'%s' must be a number, and not negative", key);
}

// A bool in older versions, and a mode in newer ones.
static int loop_mode(span value, int usual)
{
    if (!value.source)
        return usual;
    double mode;
    if (!number_parse_double(value.source->text + value.start, value.end - value.start, &mode))
        return godot_is(value, "false") ? LOOP_NONE : LOOP_LINEAR;
    return mode == LOOP_PINGPONG || mode == LOOP_NONE ? (int)mode : LOOP_LINEAR;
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

// A sprite shows the frame at each turn only once, where a ping-pong clip would show it twice as long. So the
// way back is written out, as for Aseprite.
static void read_frames(art_reader *reader, art_clip *clip, godot_cursor frames, double speed, bool pingpong)
{
    span frame;
    size_t count = 0;
    for (godot_cursor counted = frames; godot_next_item(&counted, &frame);)
        count++;
    if (!art_add_frames(reader, clip, pingpong && count > 1 ? 2 * (uint64_t)count - 2 : count))
        return;

    art_frame *shown = clip->frames.items;
    double total = 0;
    for (size_t i = 0; i < count && godot_next_item(&frames, &frame); i++) {
        // In Godot 3 a frame is only its texture.
        double duration = 1;
        godot_cursor fields;
        if (godot_enter(reader, frame, '{', &fields))
            read_number(reader, godot_look_up(fields, "duration"), "duration", &duration);
        total += duration;
        shown[i].start = clip->length;
        art_snap_time(reader, clip->place, total / speed, PRECISION, &clip->length);
    }
    for (size_t i = count; i < clip->frames.count && !art_failed(reader); i++) {
        size_t number = clip->frames.count - i;
        shown[i] = (art_frame){clip->length, (uint32_t)number};
        art_round_time(reader, clip->place,
                       (double)(clip->length + shown[number + 1].start - shown[number].start), &clip->length);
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
    int mode = loop_mode(godot_look_up(fields, "loop"), LOOP_LINEAR);
    clip->loops = mode != LOOP_NONE;

    double speed = DEFAULT_FRAMES_PER_SECOND;
    span listed = godot_look_up(fields, "frames");
    if (read_number(reader, godot_look_up(fields, "speed"), "speed", &speed) && speed > 0 && listed.source &&
        enter(reader, listed, '[', &frames))
        read_frames(reader, clip, frames, speed, mode == LOOP_PINGPONG);
}

void godot_add_sprite_frames(art_reader *reader, span animations)
{
    godot_cursor items;
    if (!enter(reader, animations, '[', &items))
        return;
    for (span animation; godot_next_item(&items, &animation);)
        add_sprite_animation(reader, animation);
}

// Whether `key` is the property `name` of a track, and if so of which.
static bool is_of_track(span key, const char *name, span *prefix)
{
    if (!godot_starts_with(key, "tracks/") || key.end - key.start < strlen(name))
        return false;
    *prefix = (span){key.source, key.start, key.end - (uint32_t)strlen(name)};
    return godot_is((span){key.source, prefix->end, key.end}, name);
}

static bool is_same_text(span a, span b)
{
    return a.end - a.start == b.end - b.start &&
           memcmp(a.source->text + a.start, b.source->text + b.start, a.end - a.start) == 0;
}

// Godot makes a track when it reads its type, so that comes before the track's other properties.
void godot_note_property(art_reader *reader, godot_animation *animation, span key, span value)
{
    size_t count = animation->method_tracks.count;
    godot_track *last = count ? &animation->method_tracks.items[count - 1] : NULL;
    span prefix;
    if (godot_is(key, "length"))
        animation->length = value;
    else if (godot_is(key, "loop") || godot_is(key, "loop_mode"))
        animation->loop = value;
    else if (godot_is(key, "markers"))
        animation->markers = value;
    else if (is_of_track(key, "/type", &prefix) && godot_is(value, "method"))
        ARRAY_APPEND(reader->scratch, &animation->method_tracks, (godot_track){.prefix = prefix});
    else if (last && is_of_track(key, "/keys", &prefix) && is_same_text(prefix, last->prefix))
        last->keys = value;
    else if (last && is_of_track(key, "/enabled", &prefix) && is_same_text(prefix, last->prefix))
        last->is_disabled = godot_is(value, "false");
}

// Shortening an animation in the editor leaves its keys and markers behind, past the end, and a key can be
// dragged before the start.
static void add_marker(art_reader *reader, art_clip *clip, art_marker marker, span time)
{
    double seconds = 0;
    if (time.source && !number_parse_double(time.source->text + time.start, time.end - time.start, &seconds))
        art_fault(reader, time, "a time must be a number");
    else if (marker.name && seconds >= 0 &&
             art_snap_time(reader, time, seconds, PRECISION, &marker.position) &&
             marker.position <= clip->length)
        art_add_marker(reader, clip, marker);
}

static void read_marker(art_reader *reader, art_clip *clip, span written)
{
    godot_cursor fields;
    if (!enter(reader, written, '{', &fields))
        return;
    art_marker marker = {.place = godot_look_up(fields, "name")};
    marker.name = read_name(reader, reader->memory, written, marker.place);
    add_marker(reader, clip, marker, godot_look_up(fields, "time"));
}

static void read_calls(art_reader *reader, art_clip *clip, span keys)
{
    godot_cursor fields, times, calls, call_fields;
    if (!enter(reader, keys, '{', &fields))
        return;
    span opening = {keys.source, keys.start, keys.start + 1};
    if (!godot_enter_call(reader, godot_look_up(fields, "times"), &times) ||
        !godot_enter(reader, godot_look_up(fields, "values"), '[', &calls)) {
        art_fault(reader, opening, "a method track needs 'times' and 'values'");
        return;
    }
    for (span time, call;;) {
        bool has_time = godot_next_item(&times, &time), has_call = godot_next_item(&calls, &call);
        if (has_time != has_call && !art_failed(reader))
            art_fault(reader, opening, "this method track's 'times' and 'values' differ in number");
        if (!has_time || !has_call || !enter(reader, call, '{', &call_fields))
            return;
        span method = godot_look_up(call_fields, "method");
        if (method.source && !godot_is(method, ""))
            add_marker(reader, clip,
                       (art_marker){godot_text(reader, reader->memory, method), .place = method}, time);
    }
}

void godot_fill_animation(art_reader *reader, art_clip *clip, const godot_animation *animation)
{
    double seconds = 1;
    int mode = loop_mode(animation->loop, LOOP_NONE);
    clip->loops = mode != LOOP_NONE;
    clip->pingpong = mode == LOOP_PINGPONG;
    if (!read_number(reader, animation->length, "length", &seconds) ||
        !art_snap_time(reader, animation->length, seconds, PRECISION, &clip->length))
        return;
    godot_cursor markers;
    if (godot_enter(reader, animation->markers, '[', &markers)) {
        for (span marker; godot_next_item(&markers, &marker);)
            read_marker(reader, clip, marker);
    }
    for (size_t i = 0; i < animation->method_tracks.count && !art_failed(reader); i++) {
        const godot_track *track = &animation->method_tracks.items[i];
        if (track->keys.source && !track->is_disabled)
            read_calls(reader, clip, track->keys);
    }
}
