// Parses the durations, positions and numbers of a manifest.
#include "clips/manifest_values.h"

#include "base/number.h"

#include <math.h>
#include <string.h>

// As in a chart, a fraction is first rounded to a whole number of these parts.
enum { FRACTION_PARTS = 705600 };

// A part of a value's text, without the spaces around it.
typedef struct piece {
    const char *text;
    size_t length;
    span place;
} piece;

static piece trimmed(const char *text, size_t length, span place)
{
    for (; length > 0 && strchr(" \t\n", text[0]); length--)
        text++;
    while (length > 0 && strchr(" \t\n", text[length - 1]))
        length--;
    return (piece){text, length, place};
}

static piece whole_of(const yaml_tree *value)
{
    return trimmed(value->text, strlen(value->text), value->place);
}

static piece after(piece whole, size_t skipped)
{
    return trimmed(whole.text + skipped, whole.length - skipped, whole.place);
}

static bool is(piece written, const char *word)
{
    return written.length == strlen(word) && memcmp(written.text, word, written.length) == 0;
}

// Splits `1.5s` into its number and its unit.
static bool split_unit(piece written, double *number, piece *unit)
{
    size_t length = number_length(written.text, written.length);
    *unit = after(written, length);
    return length > 0 && number_parse_double(written.text, length, number);
}

static const char *help_on_comma(piece written, const char *otherwise)
{
    return memchr(written.text, ',', written.length) ? "write decimals with a point, and lists in [ ]"
                                                     : otherwise;
}

int64_t manifest_share(int64_t length, int64_t part, int64_t whole)
{
    return length / whole * part + (2 * (length % whole) * part + whole) / (2 * whole);
}

bool manifest_bool(const manifest *file, const yaml_tree *value, const char *what, bool *result)
{
    piece written = whole_of(value);
    *result = is(written, "true") || is(written, "True") || is(written, "TRUE");
    return *result || is(written, "false") || is(written, "False") || is(written, "FALSE") ||
           art_fault(file->reader, value->place, "'%s' must be true or false", what);
}

bool manifest_count(const manifest *file, const yaml_tree *value, const char *what, int64_t *result)
{
    piece written = whole_of(value);
    return (number_parse_integer(written.text, written.length, result) && *result > 0 &&
            *result <= INT32_MAX) ||
           art_fault(file->reader, value->place, "'%s' must be a whole number from 1 to %d", what, INT32_MAX);
}

bool manifest_distance(const manifest *file, const yaml_tree *value, const char *what, float *result)
{
    piece written = whole_of(value);
    return (number_parse_float(written.text, written.length, result) && *result > 0) ||
           art_fault_with_help(file->reader, value->place, help_on_comma(written, NULL),
                               "'%s' must be a number above 0", what);
}

static bool read_duration(const manifest *file, piece written, const char *expected, double *flicks)
{
    double number;
    piece unit;
    bool numeric = split_unit(written, &number, &unit);
    if (numeric && is(unit, "f") && number != floor(number))
        return art_fault(file->reader, written.place, "a duration in frames must be a whole number");
    if (numeric && is(unit, "ms"))
        *flicks = number * FLICKS_PER_MILLISECOND;
    else if (numeric && is(unit, "s"))
        *flicks = number * FLICKS_PER_SECOND;
    else if (numeric && is(unit, "f"))
        *flicks = number * FLICKS_PER_SECOND / (double)file->fps;
    else
        return art_fault_with_help(file->reader, written.place,
                                   help_on_comma(written, "a duration has a unit: 450ms, 1.5s or 12f"),
                                   "expected %s", expected);
    return true;
}

bool manifest_duration(const manifest *file, const yaml_tree *value, double *flicks)
{
    return read_duration(file, whole_of(value), "a duration", flicks) &&
           (*flicks >= 0 || art_fault(file->reader, value->place, "a time cannot be negative"));
}

// A range may end at the frame after the last, which is the clip's end.
static bool read_frame(const manifest *file, piece written, const art_clip *clip, bool is_end,
                       int64_t *flicks)
{
    int64_t frame;
    if (!number_parse_integer(written.text, written.length, &frame))
        return art_fault(file->reader, written.place, "expected a whole number after 'frame'");
    if (clip->frames.count == 0)
        return art_fault(file->reader, written.place, "'frame' needs a clip that has 'frames'");
    frame += frame < 0 ? (int64_t)clip->frames.count : 0;
    if (frame < 0 || frame >= (int64_t)clip->frames.count + is_end)
        return art_fault(file->reader, written.place, "this is outside the clip, whose frames are 0 to %zu",
                         clip->frames.count - 1);
    *flicks = frame < (int64_t)clip->frames.count ? clip->frames.items[frame].start : clip->length;
    return true;
}

// One below 0 counts from the end.
static bool read_position(const manifest *file, piece written, const art_clip *clip, bool is_end,
                          int64_t *flicks)
{
    if (written.length > strlen("frame") && strncmp(written.text, "frame", strlen("frame")) == 0)
        return read_frame(file, after(written, strlen("frame")), clip, is_end, flicks);

    double number = 0;
    piece unit;
    const char *help = NULL;
    if (split_unit(written, &number, &unit) && (is(unit, "%") || is(unit, ""))) {
        double fraction = is(unit, "%") ? number / 100 : number;
        if (fabs(fraction) <= 1) {
            int64_t parts = (int64_t)floor((double)(float)fraction * FRACTION_PARTS + 0.5);
            *flicks =
                manifest_share(clip->length, parts < 0 ? FRACTION_PARTS + parts : parts, FRACTION_PARTS);
            return true;
        }
        help = is(unit, "") ? "a bare number is a fraction of the clip; a duration has a unit, as in 450ms"
                            : NULL;
    } else if (!read_duration(file, written, "a position: a duration, a percentage or 'frame N'", &number) ||
               !art_round_time(file->reader, written.place, fabs(number), flicks)) {
        return false;
    } else if (*flicks <= clip->length) {
        *flicks = number < 0 && *flicks ? clip->length - *flicks : *flicks;
        return true;
    }
    return art_fault_with_help(file->reader, written.place, help, "this is outside the clip, which lasts %s",
                               number_duration(clip->length).text);
}

bool manifest_position(const manifest *file, const yaml_tree *value, const art_clip *clip, int64_t *flicks)
{
    return read_position(file, whole_of(value), clip, false, flicks);
}

bool manifest_range(const manifest *file, const yaml_tree *value, const art_clip *clip, int64_t *start,
                    int64_t *end)
{
    piece written = whole_of(value);
    const char *dots = strstr(written.text, "..");
    if (!dots)
        return art_fault(file->reader, value->place, "expected a range, such as 400ms..550ms or 70%%..100%%");
    size_t before = (size_t)(dots - written.text);
    return read_position(file, trimmed(written.text, before, value->place), clip, false, start) &&
           read_position(file, after(written, before + strlen("..")), clip, true, end) &&
           (*start < *end || art_fault(file->reader, value->place, "a window must start before it ends"));
}

bool manifest_key(const manifest *file, const yaml_tree *entry, const art_clip *clip, art_key *key)
{
    piece written = whole_of(entry);
    if (!number_parse_float(written.text, written.length, &key->value))
        return art_fault_with_help(file->reader, entry->key->place,
                                   entry->kind == YAML_TREE_NOTHING
                                       ? "write decimals with a point, and a space after ':'"
                                       : help_on_comma(written, NULL),
                                   "expected a number as the value at '%s'", entry->key->text);
    return read_position(file, whole_of(entry->key), clip, true, &key->position);
}
