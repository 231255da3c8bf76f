// What holds for art files of every format: encodings, damage, lack of memory, and the command.
#include "base/number.h"
#include "clips/clips.h"
#include "support/art_listing.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdlib.h>

static const char SAMPLES[] = "tests/clips/samples/*";

static const char *listing_of_file(const char *path)
{
    size_t size;
    const char *bytes = contents_of(path, &size);
    return art_listing(path, bytes, size);
}

START_TEST(format_is_told_by_content)
{
    static const char *const samples[][2] = {
        {"crab.tscn", "scuttle\t350.000\tloop\npinch\t400.000\tonce\ncôté/pinch\t400.000\tonce\n"},
        {"hero.yaml",
         "idle\t1000.000\tloop\ndétente\t1000.000\tloop\nrun\t500.000\tloop\nattack\t800.000\tonce\n"},
        {"knight.spine.json", "walk\t833.333\tonce\n"},
        {"robot.gltf", "Armature|Walk-loop\t1500.000\tloop\nanimation1\t1500.000\tonce\n"},
        {"slash.anim", "Épée\t666.667\tloop\n"},
        {"slime.json", "wobble\t225.000\tloop\nécrasé\t75.000\tonce\n"},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *text = contents_of(text_of("tests/clips/samples/%s", samples[i][0]), NULL);
        command_result listed = STANCE_WITH_INPUT(text, "clips", "-");
        assert_status(listed, 0);
        ck_assert_str_eq(listed.out, samples[i][1]);
    }
}
END_TEST

START_TEST(command_prints_only_the_fault_of_a_bad_file)
{
    command_result listed =
        STANCE("clips", scratch_write("bad.yaml", "clips:\n  a: {length: 1s}\n  b: {length: 2}"));
    assert_status(listed, 1);
    ck_assert_str_eq(listed.out, "");
    assert_contains(listed.err, "bad.yaml:3:15: error[art-file]");
    assert_status(STANCE("clips", scratch_path("absent.yaml")), 2);
}
END_TEST

START_TEST(name_cannot_break_the_listings_columns)
{
    ck_assert_str_eq(STANCE_WITH_INPUT("clips: {\"a\\tb\\nc\": {length: 1s}}", "clips", "-").out,
                     "a b\ufffdc\t1000.000\tonce\n");
}
END_TEST

START_TEST(file_of_another_kind_is_named_for_what_it_is)
{
    assert_art_fault(" \n", "is empty");
    assert_art_fault("Dear team, here is the art.", "not an art file");
    assert_art_fault("[1, 2]", "not an art file");
    assert_art_fault("{'name': 'game'}", "not an art file");
    assert_art_fault("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_contains(art_listing("a", "\x10\2\0\0\xe0\xa5", 6),
                    "at byte 0, the header of this Aseprite file is cut short");
    assert_art_fault("; FBX 7.4.0 project file\nFBXHeaderExtension:  {",
                     "FBX file; export the animations as glTF");
    assert_art_fault("Kaydara FBX Binary  ", "FBX file");
    assert_art_fault("RSRC", "binary Godot resource");
    assert_contains(art_listing("a", "\xf1\2\3\4\5\6\7\0\0074.2.22\0\0", 17), "binary Spine skeleton");
    assert_contains(art_listing("a", "\4abc\0073.8.99\0\0", 13), "binary Spine skeleton");
    assert_art_fault("{'frames': {'a.png': {'frame': {'x': 0}}}, 'animations': {}}", "TexturePacker atlas");
    assert_art_fault("{'textures': [{'frames': []}], 'meta': {}}", "TexturePacker atlas");
    assert_art_fault("<?xml version='1.0'?>\n<TextureAtlas imagePath='a.png'>", "TexturePacker atlas");
    assert_contains(art_listing("a.atlas", "a.png\nsize: 1,1\nfilter: Linear", 30),
                    "atlas, which has no timing");
    assert_contains(art_listing("a.anim", "\0\0\1\0", 4), "Force Text");
    assert_contains(art_listing("a", "PK\3\4\0\0", 6), "not UTF-8");
}
END_TEST

START_TEST(files_saved_on_windows_read_the_same)
{
    for (const char *const *path = files_matching(SAMPLES); *path; path++) {
        const char *saved =
            run_shell(text_of("printf '\\357\\273\\277'; sed 's/$/\\r/' \"$PROJECT/%s\"", *path)).out;
        ck_assert_str_eq(art_listing(*path, saved, strlen(saved)), listing_of_file(*path));
    }
}
END_TEST

static bool keeps_its_promises(const art_clip *clip)
{
    int64_t start = 0;
    bool kept = clip->length >= 0 && (clip->length > 0 || clip->frames.count == 0);
    for (size_t i = 0; i < clip->frames.count; start = clip->frames.items[i++].start)
        kept &= clip->frames.items[i].start >= start && clip->frames.items[i].start <= (i ? clip->length : 0);
    for (size_t i = 0; i < clip->markers.count; i++)
        kept &= clip->markers.items[i].position >= 0 && clip->markers.items[i].position <= clip->length;
    for (size_t i = 0; i < clip->windows.count; i++)
        kept &= clip->windows.items[i].start >= 0 && clip->windows.items[i].end <= clip->length;
    return kept;
}

static bool gives_clips_or_a_fault(const char *bytes, size_t size)
{
    arena memory = {0};
    diagnostics faults = {.memory = &memory};
    art_clips clips;
    bool sound = art_read(&memory, &(art_request){"art", bytes, .size = size}, &faults, &clips) ==
                     (faults.error_count == 0) &&
                 !memory.failed;
    for (size_t i = 0; i < clips.count; i++)
        sound &= keeps_its_promises(&clips.items[i]);
    arena_free(&memory);
    return sound;
}

START_TEST(file_that_is_cut_or_changed_anywhere_gives_clips_or_a_fault)
{
    static const char replacements[] = "\"\\[}(,:-9*;\n";
    for (const char *const *path = files_matching(SAMPLES); *path; path++) {
        char *text = keep_until_exit(strdup(contents_of(*path, NULL)));
        for (size_t at = 0, size = strlen(text); at < size; at++) {
            char original = text[at];
            bool sound = gives_clips_or_a_fault(text, at);
            for (size_t i = at % 3; i < sizeof replacements; i += 3) {
                text[at] = replacements[i];
                sound &= gives_clips_or_a_fault(text, size);
            }
            text[at] = original;
            if (!sound)
                ck_abort_msg("%s, at byte %zu", *path, at);
        }
    }
}
END_TEST

START_TEST(clips_are_equal_in_all_but_name)
{
    static const char text[] =
        "clips:\n"
        " a: &a {length: 1s, frames: 2, markers: {m: 0}, windows: {w: 0..1}}\n b: *a\n"
        " c: {length: 1s, frames: [0.4s, 0.6s], markers: {m: 0}, windows: {w: 0..1}}\n"
        " d: {length: 1s, frames: 2, markers: {n: 0}, windows: {w: 0..1}}\n"
        " e: {length: 1s, frames: 2, markers: {m: 0}, windows: {w: 0..0.5}}\n"
        " f: {length: 1s, frames: 2, markers: {m: 0}, windows: {w: 0..1}, loop: true}\n";
    arena memory = {0};
    art_clips clips;
    ck_assert(art_read(&memory, &(art_request){"art", text, .size = strlen(text)},
                       &(diagnostics){.memory = &memory}, &clips));
    for (size_t i = 1; i < clips.count; i++)
        ck_assert(art_clips_equal(&clips.items[0], &clips.items[i]) == (i == 1));
    arena_free(&memory);
}
END_TEST

// Reads a clip whose length is `seconds` in a format, and gives that in flicks.
static int64_t length_in(const char *before, const char *seconds, const char *after)
{
    arena memory = {0};
    art_clips clips;
    const char *text = text_of("%s%s%s", before, seconds, after);
    if (!art_read(&memory, &(art_request){"art", text, .size = strlen(text)},
                  &(diagnostics){.memory = &memory}, &clips))
        ck_abort_msg("cannot read %s", text);
    int64_t length = clips.items[0].length;
    arena_free(&memory);
    return length;
}

START_TEST(rounded_time_is_the_frame_or_millisecond_that_it_stands_for)
{
    static const int rates[] = {24, 25, 30, 48, 60, 120, 1000};
    static const char spine[] = "{\"animations\": {\"a\": {\"time\": ";
    static const char gltf[] =
        "{\"animations\": [{\"samplers\": [{\"input\": 0}]}], \"accessors\": [{\"max\": [";
    static const char godot[] = "[gd_resource type=\"Animation\"]\n[resource]\nlength = ";
    static const char unity[] = "--- !u!74\nAnimationClip:\n  m_AnimationClipSettings:\n    m_StopTime: ";
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        for (int frames = 1; frames < 10 * rates[i]; frames += 1 + frames / 40) {
            double seconds = (double)frames / rates[i];
            int64_t exact = frames * (FLICKS_PER_SECOND / rates[i]);
            if (length_in(spine, text_of("%.4f", seconds), "}}}") != exact ||
                length_in(gltf, text_of("%.17g", (double)(float)seconds), "]}]}") != exact ||
                length_in(godot, text_of("%g", seconds), "") != exact ||
                length_in(unity, text_of("%.8g", (double)(float)seconds), "") != exact)
                ck_abort_msg("%d frames at %d a second", frames, rates[i]);
        }
    }
    ck_assert_int_eq(length_in(spine, "0.6666", "}}}"), FLICKS_PER_SECOND * 2 / 3);
    ck_assert_int_eq(length_in(spine, "0.6665", "}}}"), FLICKS_PER_SECOND * 6665 / 10000);
    ck_assert_int_eq(length_in(gltf, "0.6667", "]}]}"), FLICKS_PER_SECOND * 6667 / 10000);
}
END_TEST

SUITE("art_files", rounded_time_is_the_frame_or_millisecond_that_it_stands_for, format_is_told_by_content,
      command_prints_only_the_fault_of_a_bad_file, name_cannot_break_the_listings_columns,
      file_of_another_kind_is_named_for_what_it_is, files_saved_on_windows_read_the_same,
      file_that_is_cut_or_changed_anywhere_gives_clips_or_a_fault, clips_are_equal_in_all_but_name)
