// Builds the clip list, and holds every format to the same limits.
#include "clips/reader.h"

#include "base/number.h"

#include <errno.h>
#include <math.h>
#include <string.h>

// What keeping a name costs besides its text, so that short names are bounded too.
enum { NAME_OVERHEAD = 64 };

bool art_failed(const art_reader *reader)
{
    return reader->faulty || reader->memory->failed || reader->scratch->failed;
}

static diagnostic *add_error(art_reader *reader, diagnostic_code code, span place, const char *message)
{
    reader->faulty = true;
    // What seems to be a fault after memory has run out may be only a part that was lost.
    if (reader->memory->failed || reader->scratch->failed)
        return NULL;
    if (place.source)
        return diagnostics_error(reader->faults, code, place, "%s", message);
    const char *path = reader->request->path;
    return place.end ? diagnostics_file_error(reader->faults, code, path, 0, 0, "at byte %u, %s",
                                              (unsigned)place.start, message)
                     : diagnostics_file_error(reader->faults, code, path, 0, 0, "%s", message);
}

static diagnostic *PRINTF_LIKE(3, 0)
    report(art_reader *reader, span place, const char *format, va_list arguments)
{
    return add_error(reader, CODE_ART_FILE, place, arena_format_list(reader->scratch, format, arguments));
}

bool art_fault(art_reader *reader, span place, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report(reader, place, format, arguments);
    va_end(arguments);
    return false;
}

bool art_fault_with_help(art_reader *reader, span place, const char *help, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    diagnostic *fault = report(reader, place, format, arguments);
    va_end(arguments);
    if (help)
        diagnostic_help(reader->faults, fault, "%s", help);
    return false;
}

void art_warn(art_reader *reader, span place, const char *help, const char *format, ...)
{
    if (art_failed(reader))
        return;
    va_list arguments;
    va_start(arguments, format);
    diagnostic *warning =
        diagnostics_add(reader->faults, SEVERITY_WARNING, CODE_ART_FILE, place, format, arguments);
    va_end(arguments);
    if (help)
        diagnostic_help(reader->faults, warning, "%s", help);
}

uint32_t art_little_endian(const char *bytes, size_t size)
{
    uint32_t number = 0;
    while (size--)
        number = number << 8 | (unsigned char)bytes[size];
    return number;
}

const char *art_advice_on_lookalike(const char *text)
{
    if (strncmp(text, "\u00a0", strlen("\u00a0")) == 0)
        return "this is a no-break space; use a plain one";
    if (strncmp(text, "\u201c", strlen("\u201c")) == 0 || strncmp(text, "\u201d", strlen("\u201d")) == 0)
        return "this is a curly quote; use a straight one";
    return NULL;
}

void art_unknown_format(art_reader *reader, const char *what)
{
    art_fault_with_help(
        reader, (span){reader->file, 0, 0},
        "use a YAML manifest, .aseprite, Aseprite or Spine JSON, glTF, GLB, .tres, .tscn or .anim",
        "this file is %s, not an art file in a known format", what);
}

bool art_past_limit(art_reader *reader, span place, const char *what, int limit)
{
    if (!reader->past_limit)
        add_error(reader, CODE_LIMIT, place,
                  arena_format(reader->scratch, "an art file is limited to %d %s", limit, what));
    reader->faulty = reader->past_limit = true;
    return false;
}

int art_read_named(art_reader *reader, span place, const char *path, arena *holder, file_contents *contents)
{
    const art_request *request = reader->request;
    if (++reader->named_count > ART_FILE_LIMIT)
        art_past_limit(reader, place, "other files", ART_FILE_LIMIT);
    if (!path || art_failed(reader) || !request->files.read)
        return ENOENT;
    int error = request->files.read(request->files.context, holder, path,
                                    ART_SIZE_LIMIT - reader->named_bytes, contents);
    reader->scratch->failed |= holder->failed;
    if (error == EFBIG)
        art_past_limit(reader, place, "MiB in the other files that it names", ART_SIZE_LIMIT >> 20);
    if (error)
        return error;
    reader->named_bytes += contents->size;
    if (request->named)
        ARRAY_APPEND(reader->memory, request->named, arena_string(reader->memory, path));
    return 0;
}

const char *art_file_stem(art_reader *reader, const char *path)
{
    const char *name = path_file_name(path), *dot = strrchr(name, '.');
    return arena_copy(reader->scratch, name, dot ? (size_t)(dot - name) : strlen(name));
}

bool art_round_time(art_reader *reader, span place, double flicks, int64_t *rounded)
{
    if (!(flicks >= 0))
        return art_fault(reader, place, "a time cannot be negative");
    if (flicks > (double)(ART_SECONDS_LIMIT * FLICKS_PER_SECOND))
        return art_past_limit(reader, place, "seconds in a clip", ART_SECONDS_LIMIT);
    *rounded = llround(flicks);
    return true;
}

bool art_snap_time(art_reader *reader, span place, double seconds, art_precision precision, int64_t *flicks)
{
    // 240 stands for its divisors too, such as 12, 24, 30 and 60, and 1000 for 25, 50 and 100.
    static const int rates[] = {240, 1000, 90, 144};
    if (!art_round_time(reader, place, seconds * FLICKS_PER_SECOND, flicks))
        return false;
    double nearest = precision.absolute + precision.relative * seconds;
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        double frames = round(seconds * rates[i]), distance = fabs(frames / rates[i] - seconds);
        if (distance < nearest) {
            nearest = distance;
            *flicks = (int64_t)frames * (FLICKS_PER_SECOND / rates[i]);
        }
    }
    return true;
}

bool art_count_name(art_reader *reader, span place, const char *name)
{
    if (!name || reader->past_limit)
        return false;
    reader->name_bytes += strlen(name) + NAME_OVERHEAD;
    return reader->name_bytes <= ART_NAME_BYTES_LIMIT ||
           art_past_limit(reader, place, "bytes of names, counting each use", ART_NAME_BYTES_LIMIT);
}

art_clip *art_add_clip(art_reader *reader, span place, const char *name)
{
    if (reader->clips->count == ART_CLIP_LIMIT)
        art_past_limit(reader, place, "clips", ART_CLIP_LIMIT);
    if (!art_count_name(reader, place, name))
        return NULL;
    const char *copy = arena_string(reader->memory, name);
    art_clip *clip = copy ? ARRAY_PUSH(reader->memory, reader->clips) : NULL;
    if (clip)
        *clip = (art_clip){.name = copy, .place = place, .origin = reader->origin};
    return clip;
}

bool art_add_frames(art_reader *reader, art_clip *clip, uint64_t count)
{
    if (count > ART_FRAME_LIMIT - reader->frame_count)
        return art_past_limit(reader, clip->place, "frames in all its clips", ART_FRAME_LIMIT);
    reader->frame_count += (size_t)count;
    clip->frames.items = ARENA_ARRAY(reader->memory, art_frame, (size_t)count);
    if (!clip->frames.items)
        return false;
    clip->frames.count = clip->frames.capacity = (size_t)count;
    for (uint32_t i = 0; i < count; i++)
        clip->frames.items[i].number = i;
    return true;
}

static bool count_marker(art_reader *reader, span place, const char *name)
{
    if (++reader->marker_count > ART_MARKER_LIMIT)
        return art_past_limit(reader, place, "markers and windows in all its clips", ART_MARKER_LIMIT);
    return art_count_name(reader, place, name);
}

bool art_add_marker(art_reader *reader, art_clip *clip, art_marker marker)
{
    return count_marker(reader, marker.place, marker.name) &&
           ARRAY_APPEND(reader->memory, &clip->markers, marker);
}

bool art_add_window(art_reader *reader, art_clip *clip, art_window window)
{
    return count_marker(reader, window.place, window.name) &&
           ARRAY_APPEND(reader->memory, &clip->windows, window);
}

art_curve *art_add_curve(art_reader *reader, art_curves *curves, span place, const char *name)
{
    const char *copy = art_count_name(reader, place, name) ? arena_string(reader->memory, name) : NULL;
    art_curve *curve = copy ? ARRAY_PUSH(reader->memory, curves) : NULL;
    if (curve)
        *curve = (art_curve){.name = copy, .place = place};
    return curve;
}

bool art_add_key(art_reader *reader, art_curve *curve, art_key key)
{
    if (++reader->key_count > ART_KEY_LIMIT)
        return art_past_limit(reader, curve->place, "keys of curves and travels", ART_KEY_LIMIT);
    return ARRAY_APPEND(reader->memory, &curve->keys, key);
}
