// The YAML manifest, and the YAML reader under it.
#include "support/art_listing.h"
#include "support/files.h"
#include "support/suite.h"

static const char *clip_with(const char *fields)
{
    return text_of("clips:\n  a: {%s}\n", fields);
}

START_TEST(values_are_written_as_in_charts)
{
    assert_clips(clip_with("length: 1.5s, loop: true, stride: 1e-1"), "a 1500ms loop stride 0.1\n");
    assert_clips(clip_with("length: 6f, frames: 3, loop: false"),
                 "a 100ms once | 0@0ms 1@33.333ms 2@66.667ms\n");
    assert_clips(clip_with("length: 700ms, markers: {b: [70%, 0.5, 1, 0], a: 1ms}"),
                 "a 700ms once | b@490ms b@350ms b@700ms b@0ms a@1ms\n");
    assert_clips(clip_with("length: 1s, frames: 2, windows: {w: [frame 1 .. frame 2, 0..0.5]}"),
                 "a 1000ms once | 0@0ms 1@500ms | w@500ms..1000ms w@0ms..500ms\n");
}
END_TEST

START_TEST(list_of_frames_gives_the_length_and_fps_may_come_last)
{
    assert_clips("clips: {a: {frames: [100ms, 2f]}}\nfps: 10", "a 300ms once | 0@0ms 1@100ms\n");
    assert_clips(clip_with("frames: [1s], length: 60f"), "a 1000ms once | 0@0ms\n");
    assert_art_fault(clip_with("frames: [1s], length: 2s"), "2:29: this 'length' is not that of the frames");
}
END_TEST

START_TEST(position_below_zero_counts_from_the_end)
{
    static const char *const cases[][2] = {
        {"markers: {m: [-1s, -25%, -0.1, -3f]}", "markers: {m: [0s, 750ms, 900ms, 950ms]}"},
        {"markers: {m: -0ms, n: -0%}", "markers: {m: 0s, n: 0s}"},
        {"frames: 4, markers: {m: [frame -4, frame -1]}", "frames: 4, markers: {m: [0s, 750ms]}"},
        {"windows: {w: -100ms..100%, v: -50%..-200ms}", "windows: {w: 900ms..1s, v: 500ms..800ms}"},
        {"curves: {g: {0%: 0, -200ms: 1}}", "curves: {g: {0%: 0, 800ms: 1}}"},
        {"travel: {x: {-50%: 0, 100%: 1}}", "travel: {x: {500ms: 0, 100%: 1}}"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_clips(clip_with(text_of("length: 1s, %s", cases[i][0])),
                     art_listing_of(clip_with(text_of("length: 1s, %s", cases[i][1]))));
}
END_TEST

START_TEST(names_stay_as_typed)
{
    assert_clips("clips: {no: {length: 0s}, 007: {length: 0s}, null: {length: 0s, markers: {on: 0s}}}",
                 "no 0ms once\n007 0ms once\nnull 0ms once | on@0ms\n");
}
END_TEST

START_TEST(manifest_may_be_in_braces_or_json)
{
    assert_clips("{fps: 10, clips: {a: {length: 1f}}}", "a 100ms once\n");
    assert_clips("{\n\t'fps': 10,\n\t'clips': {'a': {'length': '1f', 'loop': true}}\n}", "a 100ms loop\n");
}
END_TEST

START_TEST(manifest_may_have_no_clips)
{
    assert_clips("clips:\n", "");
    assert_clips("clips: {}", "");
}
END_TEST

START_TEST(bad_value_is_reported_with_its_cause)
{
    static const char *const cases[][2] = {
        {"length: 450", "2:15: expected a duration; a duration has a unit"},
        {"length: '0,5s'", "write decimals with a point"},
        {"length: -1s", "negative"},
        {"length: 1.5f", "whole number"},
        {"length: [1s]", "expected a duration"},
        {"loop: true", "2:3: clip 'a' needs a 'length'"},
        {"length: 1s, loop: yes", "true or false"},
        {"length: 1s, stride: 0", "above 0"},
        {"length: 1s, frames: 0", "whole number from 1"},
        {"length: 1s, markers: [1s]", "expected a map"},
        {"length: 1s, markers: {m: 450}", "a bare number is a fraction"},
        {"length: 1s, markers: {m: 1001ms}", "outside the clip, which lasts 1000ms"},
        {"length: 1s, markers: {m: -1001ms}", "outside the clip, which lasts 1000ms"},
        {"length: 1s, markers: {m: -101%}", "outside the clip, which lasts 1000ms"},
        {"length: 1s, frames: 2, markers: {m: frame -3}", "frames are 0 to 1"},
        {"frames: [1s, -1ms]", "negative"},
        {"length: 1s, markers: {m: frame 0}", "needs a clip that has 'frames'"},
        {"length: 1s, frames: 2, markers: {m: frame 2}", "frames are 0 to 1"},
        {"length: 1s, windows: {w: 1s}", "expected a range"},
        {"length: 1s, windows: {w: 1s..100%}", "start before it ends"},
        {"length: 1s, windows: {w: [40%..60%, 0%..41%]}", "2:33: this overlaps another window 'w'"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_art_fault(clip_with(cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(every_faulty_clip_is_reported_at_its_character)
{
    assert_clips("clips:\n  été: {lenght: 1s}\n  走る: 1s\nspeed: 2\n",
                 "4:1: unknown key 'speed'; expected 'fps' or 'clips'\n"
                 "2:9: unknown key 'lenght'; did you mean 'length'?\n"
                 "3:7: expected a map, such as {length: 1s, loop: true}\n");
}
END_TEST

START_TEST(what_libyaml_lets_pass_is_refused)
{
    assert_art_fault("clips:\n  a: {length: 1s}\n  'a': {length: 1s}", "3:3: repeated key 'a'");
    assert_art_fault("clips: {}\n---\nclips: {}", "2:1: a second YAML document");
    assert_art_fault("clips: &loop {a: *loop}", "1:18: nothing that ends before this alias");
    assert_art_fault("clips: {[a]: 1}", "a key must be text");
    assert_art_fault("clips: {'a\\0b': 1}", "NUL");
}
END_TEST

START_TEST(broken_yaml_is_reported_at_its_place)
{
    assert_art_fault("clips:\n\ta: {length: 1s}", "2:1: invalid YAML");
    assert_art_fault("clips:\n\ta: {length: 1s}", "not tabs");
    assert_art_fault("clips:\n\u00a0\u00a0é: \1", "2:6: invalid YAML: control characters");
}
END_TEST

START_TEST(alias_stands_for_the_latest_anchor_of_its_name)
{
    assert_clips(
        "clips: {a: &x {length: &t 1s}, b: *x, c: &x {frames: [*t, *t]}, d: *x}",
        "a 1000ms once\nb 1000ms once\nc 2000ms once | 0@0ms 1@1000ms\nd 2000ms once | 0@0ms 1@1000ms\n");
}
END_TEST

START_TEST(no_break_spaces_indent)
{
    assert_clips("clips:\n\u00a0\u00a0a:\u00a0{length:\u00a01s}", "a 1000ms once\n");
}
END_TEST

START_TEST(pingpong_is_a_kind_of_loop)
{
    assert_clips(clip_with("length: 1s, pingpong: true"), "a 1000ms pingpong\n");
    assert_clips(clip_with("length: 1s, pingpong: false, loop: true"), "a 1000ms loop\n");
    assert_art_fault(clip_with("length: 1s, pingpong: true, loop: false"),
                     "2:41: a 'pingpong' clip is a loop");
}
END_TEST

START_TEST(curves_and_travel_have_a_value_at_each_position)
{
    assert_clips(clip_with("length: 1s, frames: 2, curves: {g: {0%: 0, frame 1: -1.5, frame 2: 1e1}},"
                           "travel: {g: {0.25: 3}}"),
                 "a 1000ms once | 0@0ms 1@500ms | curve g 0@0ms -1.5@500ms 10@1000ms | travel g 3@250ms\n");
    assert_art_fault(clip_with("length: 1s, curves: {g: {50%: 0, 500ms: 1}}"),
                     "2:40: each key must be later");
    assert_art_fault(clip_with("length: 1s, curves: {g: {2s: 0}}"), "outside the clip");
    assert_art_fault(clip_with("length: 1s, curves: {g: {0%: 0,5}}"), "write decimals with a point");
    assert_art_fault(clip_with("length: 1s, travel: {g: {0%: 1e99}}"), "expected a number");
    assert_art_fault(clip_with("length: 1s, travel: {g: {}}"), "expected a value for each position");
    assert_art_fault(clip_with("length: 1s, travel: {g: [0, 1]}"), "expected a value for each position");
}
END_TEST

SUITE("manifest", pingpong_is_a_kind_of_loop, curves_and_travel_have_a_value_at_each_position,
      values_are_written_as_in_charts, list_of_frames_gives_the_length_and_fps_may_come_last,
      position_below_zero_counts_from_the_end, names_stay_as_typed, manifest_may_be_in_braces_or_json,
      manifest_may_have_no_clips, bad_value_is_reported_with_its_cause,
      every_faulty_clip_is_reported_at_its_character, what_libyaml_lets_pass_is_refused,
      broken_yaml_is_reported_at_its_place, alias_stands_for_the_latest_anchor_of_its_name,
      no_break_spaces_indent)
