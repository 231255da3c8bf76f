// Reads Stance's own art format, a YAML manifest. People write these by hand, so it goes on after a fault.
#include "base/number.h"
#include "clips/formats.h"
#include "clips/manifest_values.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_FPS = 60 };

// A key with nothing after it stands for an empty map.
static bool expect_map(const manifest *file, const yaml_tree *value, const char *example)
{
    return value->kind == YAML_TREE_MAP || value->kind == YAML_TREE_NOTHING ||
           art_fault(file->reader, value->place, "expected a map, such as %s", example);
}

static bool check_keys(const manifest *file, const yaml_tree *map, const char *const *known)
{
    bool all_known = yaml_tree_check_keys(map, known, CODE_ART_FILE, file->reader->faults);
    file->reader->faulty |= !all_known;
    return all_known;
}

static bool read_length(const manifest *file, const yaml_tree *value, int64_t *length)
{
    double flicks;
    return manifest_duration(file, value, &flicks) &&
           art_round_time(file->reader, value->place, flicks, length);
}

static bool read_equal_frames(const manifest *file, art_clip *clip, const yaml_tree *frames)
{
    int64_t count;
    if (!manifest_count(file, frames, "frames", &count) ||
        !art_add_frames(file->reader, clip, (uint64_t)count))
        return false;
    for (int64_t i = 0; i < count; i++)
        clip->frames.items[i].start = manifest_share(clip->length, i, count);
    return true;
}

static bool read_listed_frames(const manifest *file, art_clip *clip, const yaml_tree *frames)
{
    size_t count = 0;
    for (const yaml_tree *frame = frames->first; frame; frame = frame->next)
        count++;
    if (!art_add_frames(file->reader, clip, count))
        return false;
    art_frame *next = clip->frames.items;
    double total = 0, flicks;
    for (const yaml_tree *frame = frames->first; frame; frame = frame->next) {
        (next++)->start = clip->length;
        if (!manifest_duration(file, frame, &flicks))
            return false;
        total += flicks;
        if (!art_round_time(file->reader, frame->place, total, &clip->length))
            return false;
    }
    return true;
}

static bool read_timing(const manifest *file, art_clip *clip, const yaml_tree *fields)
{
    const yaml_tree *length = yaml_tree_find(fields, "length");
    const yaml_tree *frames = yaml_tree_find(fields, "frames");
    if (frames && frames->kind == YAML_TREE_LIST) {
        int64_t stated;
        if (!read_listed_frames(file, clip, frames) || (length && !read_length(file, length, &stated)))
            return false;
        return !length || stated == clip->length ||
               art_fault_with_help(file->reader, length->place,
                                   "a list of frames gives the length; leave this out",
                                   "this 'length' is not that of the frames, which add up to %s",
                                   number_duration(clip->length).text);
    }
    if (!length)
        return art_fault(file->reader, clip->place, "clip '%s' needs a 'length', or a list of 'frames'",
                         clip->name);
    return read_length(file, length, &clip->length) && (!frames || read_equal_frames(file, clip, frames));
}

// A marker or a window has one value or a list of them.
static const yaml_tree *first_value(const yaml_tree *entry)
{
    return entry->kind == YAML_TREE_LIST ? entry->first : entry;
}

static const yaml_tree *next_value(const yaml_tree *entry, const yaml_tree *value)
{
    return entry->kind == YAML_TREE_LIST ? value->next : NULL;
}

static void read_marker(const manifest *file, art_clip *clip, const yaml_tree *entry)
{
    art_marker marker = {.name = arena_string(file->reader->memory, entry->key->text)};
    for (const yaml_tree *value = first_value(entry); value; value = next_value(entry, value)) {
        marker.place = value->place;
        if (manifest_position(file, value, clip, &marker.position) &&
            art_add_marker(file->reader, clip, marker) && !art_failed(file->reader))
            diagnostics_doubt_comma(file->reader->faults, value->place);
    }
}

static int by_start(const void *a, const void *b)
{
    const art_window *one = a, *other = b;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return (one->place.start > other->place.start) - (one->place.start < other->place.start);
}

static void check_overlaps(const manifest *file, const art_window *windows, size_t count)
{
    art_window *sorted = arena_copy(file->reader->scratch, windows, count * sizeof *windows);
    if (!sorted)
        return;
    qsort(sorted, count, sizeof *sorted, by_start);
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].start < sorted[i - 1].end)
            art_fault(file->reader, sorted[i].place, "this overlaps another window '%s'", sorted[i].name);
    }
}

static void read_window(const manifest *file, art_clip *clip, const yaml_tree *entry)
{
    size_t first = clip->windows.count;
    art_window window = {.name = arena_string(file->reader->memory, entry->key->text)};
    for (const yaml_tree *value = first_value(entry); value; value = next_value(entry, value)) {
        window.place = value->place;
        if (manifest_range(file, value, clip, &window.start, &window.end))
            art_add_window(file->reader, clip, window);
    }
    if (clip->windows.count > first + 1)
        check_overlaps(file, &clip->windows.items[first], clip->windows.count - first);
}

static void read_curve(const manifest *file, const art_clip *clip, const yaml_tree *entry, art_curves *into)
{
    art_reader *reader = file->reader;
    if (entry->kind != YAML_TREE_MAP || !entry->first) {
        art_fault(reader, entry->place, "expected a value for each position, such as {0%%: 0, 100%%: 1.5}");
        return;
    }
    art_curve *curve = art_add_curve(reader, into, entry->key->place, entry->key->text);
    for (const yaml_tree *value = entry->first; curve && value; value = value->next) {
        art_key key;
        if (!manifest_key(file, value, clip, &key))
            continue;
        if (curve->keys.count && key.position <= curve->keys.items[curve->keys.count - 1].position)
            art_fault(reader, value->key->place, "each key must be later than the one before");
        else
            art_add_key(reader, curve, key);
    }
}

static void read_looping(const manifest *file, art_clip *clip, const yaml_tree *fields)
{
    const yaml_tree *loop = yaml_tree_find(fields, "loop");
    const yaml_tree *pingpong = yaml_tree_find(fields, "pingpong");
    bool stays_once = loop && manifest_bool(file, loop, "loop", &clip->loops) && !clip->loops;
    if (pingpong && manifest_bool(file, pingpong, "pingpong", &clip->pingpong) && clip->pingpong &&
        stays_once)
        art_fault(file->reader, loop->place, "a 'pingpong' clip is a loop; leave 'loop' out");
    clip->loops |= clip->pingpong;
}

// The first entry of the map under `key`, or NULL.
static const yaml_tree *entries_of(const manifest *file, const yaml_tree *parent, const char *key,
                                   const char *example)
{
    const yaml_tree *map = yaml_tree_find(parent, key);
    return map && expect_map(file, map, example) ? map->first : NULL;
}

static void read_clip(const manifest *file, const yaml_tree *fields)
{
    static const char *const keys[] = {"length",  "loop",    "pingpong", "frames", "stride",
                                       "markers", "windows", "curves",   "travel", NULL};
    art_clip *clip = art_add_clip(file->reader, fields->key->place, fields->key->text);
    if (!clip || !expect_map(file, fields, "{length: 1s, loop: true}") || !check_keys(file, fields, keys))
        return;
    read_looping(file, clip, fields);
    const yaml_tree *value = yaml_tree_find(fields, "stride");
    if (value)
        manifest_distance(file, value, "stride", &clip->stride);
    if (!read_timing(file, clip, fields))
        return;
    for (value = entries_of(file, fields, "markers", "{hit: 450ms}"); value; value = value->next)
        read_marker(file, clip, value);
    for (value = entries_of(file, fields, "windows", "{hitbox: 400ms..550ms}"); value; value = value->next)
        read_window(file, clip, value);
    for (value = entries_of(file, fields, "curves", "{grip: {0%: 0, 20%: 1}}"); value; value = value->next)
        read_curve(file, clip, value, &clip->curves);
    for (value = entries_of(file, fields, "travel", "{forward: {0%: 0, 100%: 2}}"); value;
         value = value->next)
        read_curve(file, clip, value, &clip->travels);
}

void art_read_manifest(art_reader *reader)
{
    static const char *const keys[] = {"fps", "clips", NULL};
    const yaml_tree *root = yaml_tree_read(reader->scratch, reader->file, CODE_ART_FILE, reader->faults);
    if (!root) {
        reader->faulty = true;
        return;
    }
    if (root->kind == YAML_TREE_TEXT || root->kind == YAML_TREE_LIST) {
        art_unknown_format(reader, "text with no 'clips:' key");
        return;
    }
    manifest file = {reader, DEFAULT_FPS};
    const yaml_tree *fps = yaml_tree_find(root, "fps");
    check_keys(&file, root, keys);
    if (fps && !manifest_count(&file, fps, "fps", &file.fps))
        return;
    const yaml_tree *clip = entries_of(&file, root, "clips", "{idle: {length: 1s}}");
    for (; clip && !reader->past_limit && reader->faults->error_count < ERROR_LIMIT; clip = clip->next)
        read_clip(&file, clip);
    reader->faulty |= clip != NULL;
}
