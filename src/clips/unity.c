// Reads the AnimationClips of a Unity asset that is saved as text, such as an .anim.
//
// Nearly all of such a file is curves, often tens of megabytes. Unity always writes an object's fields at an
// indent of two, so the few that matter are found by their lines, and only those are read as YAML.
#include "base/number.h"
#include "clips/formats.h"
#include "clips/yaml_tree.h"

#include <math.h>
#include <string.h>

enum { LEGACY_LOOP = 2, LEGACY_PINGPONG = 4 };

typedef enum field { NAME, LEGACY, WRAP_MODE, SETTINGS, EVENTS, HIDE_FLAGS, FIELD_COUNT } field;

static const char *const FIELD_STARTS[FIELD_COUNT] = {
    "  m_Name:",   "  m_Legacy:",         "  m_WrapMode:", "  m_AnimationClipSettings:",
    "  m_Events:", "  m_ObjectHideFlags:"};

// Where an AnimationClip's fields are. One that it lacks has no source.
typedef struct clip_text {
    span place, fields[FIELD_COUNT];
    double last_key; // the latest `time` of a key or an event
} clip_text;

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool art_is_unity(const char *text)
{
    text += strspn(text, " \t\n");
    while (*text == '%') {
        text += strcspn(text, "\n");
        text += strspn(text, " \t\n");
    }
    return starts_with(text, "--- !u!");
}

// Old versions write 0.5 as .5.
static bool parse_number(const char *text, size_t length, double *number)
{
    char written[sizeof(number_text)] = "-0";
    size_t sign = *text == '-';
    if (length <= sign || length + strlen("-0") > sizeof written || text[sign] == '-')
        return false;
    memcpy(written + strlen("-0"), text + sign, length - sign);
    return number_parse_double(written + !sign, length + 1, number);
}

// The value of a field, or NULL if it is missing or after a fault.
static const yaml_tree *read_field(art_reader *reader, const clip_text *text, field which)
{
    if (!text->fields[which].source || art_failed(reader))
        return NULL;
    const yaml_tree *map =
        yaml_tree_read_part(reader->scratch, text->fields[which], CODE_ART_FILE, reader->faults);
    if (map && map->kind != YAML_TREE_MAP)
        art_fault(reader, map->place, "expected a space after the ':'");
    reader->faulty |= !map;
    return !map || art_failed(reader) ? NULL : map->first;
}

// 0 if the value is missing.
static double number_in(art_reader *reader, const yaml_tree *value)
{
    double number = 0;
    if (value && !parse_number(value->text, strlen(value->text), &number))
        art_fault(reader, value->place, "'%s' must be a number", value->key->text);
    return number;
}

static const yaml_tree *require(art_reader *reader, const yaml_tree *map, const char *key)
{
    const yaml_tree *value = yaml_tree_find(map, key);
    if (!value)
        art_fault(reader, map->place, "'%s' is missing here", key);
    return value;
}

static void read_event(art_reader *reader, art_clip *clip, const yaml_tree *event, double start)
{
    const yaml_tree *time = require(reader, event, "time");
    const yaml_tree *name = time ? require(reader, event, "functionName") : NULL;
    double seconds = number_in(reader, time) - start;
    art_marker marker = {0};
    // An event is left without a function when it is added and forgotten.
    if (!name || !*name->text ||
        !art_snap_time(reader, time->place, fmax(seconds, 0), ART_FLOAT_PRECISION, &marker.position))
        return;
    marker.name = arena_string(reader->memory, name->text);
    marker.place = name->place;
    if (seconds < 0 || marker.position > clip->length)
        art_warn(reader, time->place, NULL, "the event '%s' is outside the clip, and gives no marker",
                 name->text);
    else
        art_add_marker(reader, clip, marker);
}

static art_clip *add_named_clip(art_reader *reader, const clip_text *text)
{
    const yaml_tree *name = read_field(reader, text, NAME);
    if (name && *name->text)
        return art_add_clip(reader, name->place, name->text);
    return art_add_clip(reader, text->place, art_file_stem(reader, reader->file->path));
}

static void add_clip(art_reader *reader, const clip_text *text)
{
    // The events come last, and a file that Unity wrote has both them and the flags.
    if (!text->fields[SETTINGS].source || (text->fields[HIDE_FLAGS].source && !text->fields[EVENTS].source)) {
        art_fault_with_help(reader, text->place, "the file seems to be cut short", "this clip has no '%s'",
                            text->fields[SETTINGS].source ? "m_Events" : "m_AnimationClipSettings");
        return;
    }
    art_clip *clip = add_named_clip(reader, text);
    const yaml_tree *settings = read_field(reader, text, SETTINGS);
    const yaml_tree *stop = clip && settings ? require(reader, settings, "m_StopTime") : NULL;
    if (!stop)
        return;
    double start = number_in(reader, yaml_tree_find(settings, "m_StartTime")), end = number_in(reader, stop);
    clip->loops = number_in(reader, yaml_tree_find(settings, "m_LoopTime")) != 0;
    // The Animation component ignores the settings.
    if (number_in(reader, read_field(reader, text, LEGACY)) != 0) {
        double mode = number_in(reader, read_field(reader, text, WRAP_MODE));
        clip->pingpong = mode == LEGACY_PINGPONG;
        clip->loops = mode == LEGACY_LOOP || clip->pingpong;
        start = 0;
        end = text->last_key > 0 ? text->last_key : end;
    }
    art_precision precision = ART_FLOAT_PRECISION;
    precision.absolute += precision.relative * fabs(start);
    if (!art_snap_time(reader, stop->place, end - start, precision, &clip->length))
        return;
    const yaml_tree *events = read_field(reader, text, EVENTS);
    if (events && events->kind != YAML_TREE_LIST)
        art_fault(reader, events->place, "expected a list of events");
    for (const yaml_tree *event = events ? events->first : NULL; event && !art_failed(reader);
         event = event->next)
        read_event(reader, clip, event, start);
}

static void note_key(clip_text *clip, const char *line)
{
    double seconds;
    line += strspn(line, " -");
    if (!starts_with(line, "time: "))
        return;
    line += strlen("time: ");
    if (parse_number(line, strcspn(line, " \n"), &seconds))
        clip->last_key = fmax(clip->last_key, seconds);
}

// Goes from the line after `AnimationClip:` to the next object, and returns where that is.
static uint32_t find_fields(art_reader *reader, uint32_t at, clip_text *clip)
{
    const source *file = reader->file;
    span *open = NULL;
    while (at < file->length && !starts_with(file->text + at, "---")) {
        const char *line = file->text + at;
        uint32_t end = at + (uint32_t)strcspn(line, "\n");
        // A text of several lines may end in a quote at the start of one.
        if (!strchr(" \n'\"#", *line)) {
            art_fault_with_help(reader, (span){file, at, end}, art_advice_on_lookalike(line),
                                "expected an indented field of the clip; the file is damaged");
            break;
        }
        if (starts_with(line, "  ") && !strchr(" -#\n", line[2])) {
            open = NULL;
            for (field each = 0; each < FIELD_COUNT; each++)
                open = starts_with(line, FIELD_STARTS[each]) ? &clip->fields[each] : open;
            if (open)
                *open = (span){file, at, end};
        }
        if (open)
            open->end = end;
        note_key(clip, line);
        at = end + (end < file->length);
    }
    return at;
}

void art_read_unity(art_reader *reader)
{
    static const char heading[] = "\nAnimationClip:";
    const source *file = reader->file;
    reader->origin.format = ART_UNITY;
    const char *found = strstr(file->text, heading);
    if (!found)
        art_fault_with_help(reader, (span){file, 0, 0}, "use the .anim files that it refers to",
                            "this Unity asset has no AnimationClip");
    while (found && !art_failed(reader)) {
        uint32_t at = (uint32_t)(found + 1 - file->text);
        clip_text clip = {.place = {file, at, at + (uint32_t)strcspn(found + 1, "\n")}};
        at = find_fields(reader, clip.place.end, &clip);
        if (!art_failed(reader))
            add_clip(reader, &clip);
        found = strstr(file->text + at, heading);
    }
}
