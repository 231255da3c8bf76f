// Reads the animations of a Spine skeleton that was exported as JSON.
#include "clips/formats.h"

#include <math.h>
#include <string.h>

// Spine keeps four decimals. Old versions cut off the rest, and so write two thirds as 0.6666.
static const art_precision PRECISION = {7e-5, 0x1p-21};

// Each version of Spine has other kinds of timeline, at other depths, but a key's time is always its `time`.
// Raises `seconds` to the last one. Returns false if one is no number; a bone or a slot may have that name.
static bool find_last_key(art_json container, double *seconds)
{
    bool sound = true;
    for (art_json item = art_json_first(container); item.value; item = art_json_next(item)) {
        if (json_is_object(item.value) || json_is_array(item.value)) {
            sound &= find_last_key(item, seconds);
        } else if (item.key && strcmp(item.key, "time") == 0) {
            sound &= json_is_real(item.value);
            *seconds = fmax(*seconds, json_real_value(item.value));
        }
    }
    return sound;
}

static void read_event(art_reader *reader, art_clip *clip, art_json event)
{
    art_json name = art_json_member(event, "name");
    art_json time = art_json_member(event, "time");
    art_marker marker = {.place = art_json_place(name)};
    double seconds = 0;
    if (!art_json_text(name) || (time.value && !art_json_number(time, &seconds)) ||
        !art_snap_time(reader, art_json_place(time), seconds, PRECISION, &marker.position))
        return;
    marker.name = arena_string(reader->memory, art_json_text(name));
    art_add_marker(reader, clip, marker);
}

static void read_animation(art_reader *reader, art_json animation)
{
    if (!art_json_expect(animation, JSON_OBJECT))
        return;
    art_clip *clip = art_add_clip(reader, art_json_place(animation), animation.key);
    double seconds = 0;
    if (clip && !find_last_key(animation, &seconds))
        art_fault(reader, clip->place, "a key of '%s' has a 'time' that is not a number", clip->name);
    if (!clip || !art_snap_time(reader, clip->place, seconds, PRECISION, &clip->length))
        return;
    art_json events = art_json_optional_array(animation, "events");
    for (art_json event = art_json_first(events); event.value; event = art_json_next(event))
        read_event(reader, clip, event);
}

void art_read_spine(art_reader *reader, art_json root)
{
    reader->origin.format = ART_SPINE;
    art_json animations = art_json_member(root, "animations");
    if (!animations.value || !art_json_expect(animations, JSON_OBJECT))
        return;
    for (art_json animation = art_json_first(animations); animation.value;
         animation = art_json_next(animation))
        read_animation(reader, animation);
}
