// Each limit on art files, just inside and just past it.
#include "clips/clips.h"
#include "support/art_listing.h"
#include "support/files.h"
#include "support/suite.h"

#include <errno.h>
#include <stdlib.h>

// A text with a part that repeats, in which `#` becomes the number of the repetition and ' becomes ".
typedef struct pattern {
    const char *head, *repeated, *middle, *closer, *tail;
} pattern;

static void add_part(buffer *out, const char *part, size_t number)
{
    for (; part && *part; part++) {
        if (*part == '#')
            buffer_format(out, "%zu", number);
        else
            buffer_add_char(out, (char)(*part == '\'' ? '"' : *part));
    }
}

// The first fault's message, or "N clips".
static const char *outcome(pattern text, size_t count)
{
    arena memory = {0};
    buffer out = {.memory = &memory};
    add_part(&out, text.head, 0);
    for (size_t i = 0; i < count; i++)
        add_part(&out, text.repeated, i);
    add_part(&out, text.middle, count);
    for (size_t i = 0; text.closer && i < count; i++)
        add_part(&out, text.closer, i);
    add_part(&out, text.tail, 0);

    diagnostics faults = {.memory = &memory};
    art_clips clips;
    bool read =
        art_read(&memory, &(art_request){"art", buffer_text(&out), .size = out.length}, &faults, &clips);
    ck_assert(read || faults.count > 0);
    const char *result = read ? text_of("%zu clips", clips.count) : text_of("%s", faults.items[0]->message);
    arena_free(&memory);
    return result;
}

static void assert_border(pattern text, size_t most, const char *inside, const char *past)
{
    assert_contains(outcome(text, most), inside);
    assert_contains(outcome(text, most + 1), past);
}

START_TEST(file_may_have_256_mib)
{
    // The pages stay untouched but for the first, so this takes no time.
    static const char glb[] = "glTF\2\0\0\0\0\0\0\x10\x04\0\0\0JSON{}  ";
    char *bytes = keep_until_exit(calloc(ART_SIZE_LIMIT + 1, 1));
    memcpy(bytes, glb, sizeof glb);
    ck_assert_str_eq(art_listing("art", bytes, ART_SIZE_LIMIT), "");
    assert_contains(art_listing("art", bytes, ART_SIZE_LIMIT + 1), "limited to 256 MiB");
}
END_TEST

START_TEST(nesting_may_be_64_deep)
{
    static const char past[] = "64 levels of nesting";
    assert_border((pattern){"{'animations': {'a': {'b': ", "[", "", "]", "}}}"}, 61, "1 clips", past);
    assert_border((pattern){"[gd_scene]\na = ", "[", "", "]", ""}, 64, "0 clips", past);
    assert_border((pattern){"fps: ", "[", "", "]", ""}, 63, "'fps' must be", past);
    assert_contains(outcome((pattern){.head = "fps: ", .repeated = "["}, 100000), past);
}
END_TEST

START_TEST(file_may_have_65535_clips)
{
    static const char past[] = "limited to 65535 clips";
    assert_border((pattern){"{'asset': {}, 'animations': [{}", ",{}", .tail = "]}"}, 65534, "65535 clips",
                  past);
    assert_border((pattern){"clips:\n a: &a {length: 1s}\n", .repeated = " #: *a\n"}, 65534, "65535 clips",
                  past);
}
END_TEST

START_TEST(json_may_have_two_million_values)
{
    assert_border((pattern){"{'asset': {}, 'a': [0", ",null", .tail = "]}"}, ART_VALUE_LIMIT - 4, "0 clips",
                  "limited to 2000000 values");
}
END_TEST

START_TEST(yaml_may_have_two_million_values_with_aliases_written_out)
{
    // Each line is 1,000 values, and there are 1,000 besides.
    arena memory = {0};
    buffer head = {.memory = &memory};
    buffer_add(&head, "fps:\n- &a [0");
    for (int i = 1; i < 999; i++)
        buffer_add(&head, ",0");
    buffer_add(&head, "]\n- [0");
    for (int i = 1; i < 997; i++)
        buffer_add(&head, ",0");
    buffer_add(&head, "]\n");
    assert_contains(outcome((pattern){buffer_text(&head), .repeated = "- *a\n"}, 1998), "'fps' must be");
    assert_contains(outcome((pattern){buffer_text(&head), "- *a\n", .tail = "- 0"}, 1998), "2000000 values");
    arena_free(&memory);
}
END_TEST

START_TEST(aliases_that_double_at_each_level_are_refused)
{
    assert_contains(outcome((pattern){"a: &a [0]\n", .repeated = "b#: &a [*a, *a]\n"}, 60), "2000000 values");
}
END_TEST

START_TEST(yaml_may_have_64_tag_directives)
{
    assert_border((pattern){"", "%TAG !t#! tag:#\n", .tail = "---\nclips:"}, 64, "0 clips", "64 %TAG lines");
}
END_TEST

static const char *outcome_of_repeating(const char *cels, size_t passes)
{
    const char *head =
        text_of("{'frames': [{'duration': 1}], 'meta': {'layers': [{'cels': [%s]}], 'frameTags': ["
                "{'name': 'a', 'from': 0, 'to': 0, 'repeat': '%zu'}]}}",
                cels, passes);
    return outcome((pattern){.head = head}, 0);
}

START_TEST(repeats_may_make_eight_million_frames)
{
    assert_contains(outcome_of_repeating("", ART_FRAME_LIMIT), "1 clips");
    assert_contains(outcome_of_repeating("", ART_FRAME_LIMIT + 1), "8000000 frames");
    assert_contains(outcome_of_repeating("", SIZE_MAX), "8000000 frames");
    assert_art_fault("clips: {a: {length: 1s, frames: 2000000000}}", "8000000 frames");
}
END_TEST

START_TEST(repeats_may_make_a_million_markers)
{
    static const char cel[] = "{'frame': 0, 'data': 'm'}";
    assert_contains(outcome_of_repeating(cel, ART_MARKER_LIMIT), "1 clips");
    assert_contains(outcome_of_repeating(cel, ART_MARKER_LIMIT + 1), "1000000 markers");
}
END_TEST

START_TEST(long_name_counts_each_time_it_is_used)
{
    // With what it costs to keep, the name is 32 KiB, and the clip has a name too.
    const char *cel = text_of("{'frame': 0, 'data': '%032704d'}", 0);
    assert_contains(outcome_of_repeating(cel, 4095), "1 clips");
    assert_contains(outcome_of_repeating(cel, 4096), "bytes of names");
}
END_TEST

START_TEST(long_string_is_passed_over_unless_it_is_a_name)
{
    assert_contains(
        outcome((pattern){"{'asset': {}, 'uri': '", "\\/", "', 'animations': [{}]}", NULL, NULL}, 100000),
        "1 clips");
    assert_border((pattern){"{'animations': {'", "a", .tail = "': {}}}"}, ART_STRING_LIMIT - 2, "1 clips",
                  "bytes in one name");
}
END_TEST

START_TEST(one_name_number_or_yaml_value_has_a_limit)
{
    assert_border((pattern){"{'asset': 0.", "0", .tail = "}"}, ART_STRING_LIMIT - 2, "0 clips",
                  "bytes in one number");
    assert_border(
        (pattern){"[gd_scene]\n[sub_resource type='Animation' id=1]\nresource_name = '", "a", .tail = "'"},
        ART_STRING_LIMIT, "1 clips", "bytes in one name");
    assert_border((pattern){"fps: ", .repeated = "a"}, (size_t)16 << 20, "'fps' must be",
                  "bytes in one value");
}
END_TEST

START_TEST(clip_may_last_a_billion_seconds)
{
    assert_clips("clips: {a: {length: 1e9s, frames: 2, markers: {m: 100%}}}",
                 "a 1000000000000ms once | 0@0ms 1@500000000000ms | m@1000000000000ms\n");
    assert_art_fault("clips: {a: {length: 1000000001s}}", "seconds in a clip");
    assert_art_fault("{'animations': {'a': {'time': 1e308}}}", "seconds in a clip");
}
END_TEST

static int read_any_file(void *context, arena *memory, const char *path, size_t limit,
                         file_contents *contents)
{
    static const char binary_start[16] = {0}; // all that a reader looks at
    (void)memory, (void)path;
    *contents = (file_contents){binary_start, *(const size_t *)context};
    return contents->size > limit ? EFBIG : 0;
}

// The last message for a scene that names so many files of this size.
static const char *outcome_of_naming(size_t count, size_t size)
{
    arena memory = {0};
    buffer scene = {.memory = &memory};
    buffer_add(&scene, "[gd_scene]\n");
    for (size_t i = 0; i < count; i++)
        add_part(&scene, "[ext_resource type='SpriteFrames' path='#.res' id=#]\n", i);
    diagnostics faults = {.memory = &memory};
    art_request request = {"art", scene.bytes, scene.length, .files = {read_any_file, .context = &size}};
    art_read(&memory, &request, &faults, &(art_clips){0});
    const char *result = text_of("%s", faults.items[faults.count - 1]->message);
    arena_free(&memory);
    return result;
}

START_TEST(other_files_are_limited_in_number_and_size)
{
    assert_contains(outcome_of_naming(ART_FILE_LIMIT, 0), "are left out");
    assert_contains(outcome_of_naming(ART_FILE_LIMIT + 1, 0), "limited to 4096 other files");
    assert_contains(outcome_of_naming(2, ART_SIZE_LIMIT / 2), "are left out");
    assert_contains(outcome_of_naming(2, ART_SIZE_LIMIT / 2 + 1), "256 MiB in the other files");
}
END_TEST

SUITE("limits", other_files_are_limited_in_number_and_size, file_may_have_256_mib, nesting_may_be_64_deep,
      file_may_have_65535_clips, json_may_have_two_million_values,
      yaml_may_have_two_million_values_with_aliases_written_out,
      aliases_that_double_at_each_level_are_refused, yaml_may_have_64_tag_directives,
      repeats_may_make_eight_million_frames, repeats_may_make_a_million_markers,
      long_name_counts_each_time_it_is_used, long_string_is_passed_over_unless_it_is_a_name,
      one_name_number_or_yaml_value_has_a_limit, clip_may_last_a_billion_seconds)
