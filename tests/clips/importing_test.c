// `clips from`: patterns, the files that a build depends on, and what reaches the model.
#include "clips/clips.h"
#include "support/command.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"

static void write_manifest(const char *path, const char *clip)
{
    scratch_write(path, text_of("clips: {%s: {length: 1s}}", clip));
}

static compiled compile_chart(const char *statements)
{
    return compile_test_file(scratch_write("a.chart", text_of("%s\nchart c {}", statements)));
}

// The names of the clips, or the faults.
static const char *clips_of(const char *statements)
{
    compiled made = compile_chart(statements);
    const char *names = made.messages;
    for (size_t i = 0; i < made.result.model->motions.count; i++)
        names = text_of("%s%s ", names, made.result.model->motions.items[i].name);
    return names;
}

START_TEST(star_takes_each_matching_file_in_sorted_order)
{
    write_manifest("art/b.yaml", "b");
    write_manifest("art/a.yaml", "a");
    write_manifest("art/._a.yaml", "hidden");
    write_manifest("art/a.yaml.meta", "meta");
    write_manifest("art/folder.yaml/c.yaml", "c");
    write_manifest("art/other/c.yaml", "d");
    scratch_write("art/empty.yaml", "clips:");
    ck_assert_str_eq(clips_of("clips from \"art/*.yaml\""), "a b ");
    ck_assert_str_eq(clips_of("clips from \"art/b.yaml\"\nclips from \"./art/*.yaml\""), "b a ");
    ck_assert_str_eq(clips_of("clips from \"*/*/c.yaml\""), "c d ");
    ck_assert_str_eq(clips_of(text_of("clips from \"%s/art/o*/*\"", scratch_folder())), "d ");
}
END_TEST

START_TEST(star_that_finds_nothing_is_an_error)
{
    scratch_write("art/empty.yaml", "clips:");
    assert_contains(clips_of("clips from \"art/*.anim\""), "1:12: error[unreadable-file]: no file matches");
    assert_contains(clips_of("clips from \"ar/*.anim\""), "there is no such folder");
    assert_contains(clips_of("clips from \"art/*\""), "'art/*' has no clips");
}
END_TEST

START_TEST(make_notices_a_new_file_that_matches)
{
    write_manifest("art/a.yaml", "a");
    compile_chart("clips from \"art/*.yaml\"");
    scratch_write("Makefile", "table:\n\t$(STANCE) build a.chart -o table --depfile rule\n-include rule\n");
    static const char age[] = "touch -d '2 hours ago' a.chart art art/*; touch -d '1 hour ago' table;";
    assert_status(run_shell(text_of("export MAKEFLAGS=; make && %s make -q", age)), 0);
    write_manifest("art/b.yaml", "b");
    assert_status(run_shell("MAKEFLAGS= make -q"), 1);
}
END_TEST

START_TEST(pingpong_and_tracks_reach_the_model_with_their_origin)
{
    const char *path = scratch_write(
        "m.yaml",
        "clips: {a: &a {length: 1s, pingpong: true, curves: {g: {0%: 1}}, travel: {x: {0%: 0, 100%: 4}}},"
        "b: *a}");
    compiled made = compile_chart("clips from \"m.yaml\"\nclip b 250ms once { curve g = 7 at 0% }");
    ck_assert_str_eq(made.messages, "");
    const model_clip *a = &made.result.model->motions.items[0].clip;
    const model_clip *b = &made.result.model->motions.items[1].clip;
    ck_assert(a->pingpong && !b->pingpong && a->tracks.count == 2 && b->tracks.count == 2);
    ck_assert_str_eq(a->art->origin.path, path);
    ck_assert(a->tracks.items[1].is_travel && a->tracks.items[1].keys.items[1].value == 4);
    ck_assert(b->tracks.items[0].keys.items[0].value == 7);
    model_key cut = b->tracks.items[1].keys.items[1];
    ck_assert(cut.time == b->length && cut.value == 1);
}
END_TEST

SUITE("importing", star_takes_each_matching_file_in_sorted_order, star_that_finds_nothing_is_an_error,
      make_notices_a_new_file_that_matches, pingpong_and_tracks_reach_the_model_with_their_origin)
