// Aseprite, glTF and Spine, and the JSON reader under them.
#include "support/art_listing.h"
#include "support/files.h"
#include "support/suite.h"

// Four frames of 1, 10, 100 and 1000 ms, on line 1; `meta` is on line 2.
static const char *sheet_with(const char *meta)
{
    return text_of("{'frames': [{'duration': 1}, {'duration': 10}, {'duration': 100}, {'duration': 1000}],\n"
                   "'meta': {%s}}",
                   meta);
}

static const char *sheet_with_tag(const char *fields)
{
    return sheet_with(text_of("'frameTags': [{'name': 't', %s}]", fields));
}

START_TEST(tag_plays_its_frames_in_its_direction_and_passes)
{
    static const char *const cases[][2] = {
        {"'from': 1, 'to': 2", "t 110ms loop | 1@0ms 2@10ms\n"},
        {"'from': 1, 'to': 2, 'direction': 'reverse', 'repeat': '0'", "t 110ms loop | 2@0ms 1@100ms\n"},
        {"'from': 0, 'to': 1, 'repeat': 2", "t 22ms once | 0@0ms 1@1ms 0@11ms 1@12ms\n"},
        {"'from': 0, 'to': 2, 'direction': 'pingpong'", "t 121ms loop | 0@0ms 1@1ms 2@11ms 1@111ms\n"},
        {"'from': 0, 'to': 1, 'direction': 'pingpong'", "t 11ms loop | 0@0ms 1@1ms\n"},
        {"'from': 0, 'to': 2, 'direction': 'pingpong', 'repeat': '3'",
         "t 232ms once | 0@0ms 1@1ms 2@11ms 1@111ms 0@121ms 1@122ms 2@132ms\n"},
        {"'from': 0, 'to': 2, 'direction': 'pingpong_reverse'",
         "t 121ms loop | 2@0ms 1@100ms 0@110ms 1@111ms\n"},
        {"'from': 3, 'to': 3, 'direction': 'pingpong'", "t 1000ms loop | 3@0ms\n"},
        {"'from': 3, 'to': 3, 'direction': 'pingpong', 'repeat': '2'", "t 2000ms once | 3@0ms 3@1000ms\n"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_clips(sheet_with_tag(cases[i][0]), cases[i][1]);
}
END_TEST

START_TEST(sheet_without_tags_is_one_loop_named_up_to_the_first_dot)
{
    assert_clips(sheet_with("'frameTags': []"), "hero 1111ms loop | 0@0ms 1@1ms 2@11ms 3@111ms\n");
    assert_clips("{'frames': []}", "hero 0ms loop\n");
}
END_TEST

START_TEST(frames_in_an_object_keep_their_order_even_under_one_name)
{
    assert_clips("{'frames': {'9': {'duration': 9}, '10': {'duration': 1}}}",
                 "hero 10ms loop | 0@0ms 1@9ms\n");
    assert_clips("{'frames': {'a': {'duration': 1}, 'b': {'duration': 2}, 'a': {'duration': 4}}}",
                 "hero 7ms loop | 0@0ms 1@1ms 2@3ms\n");
}
END_TEST

START_TEST(cel_data_is_a_marker_each_time_its_frame_shows)
{
    assert_clips(
        sheet_with(
            "'frameTags': [{'name': 't', 'from': 0, 'to': 2, 'direction': 'pingpong'}], 'layers': ["
            "{'cels': [{'frame': 1, 'data': 'b'}, {'frame': 0, 'zIndex': 1}]}, {'name': 'group'},"
            "{'cels': [{'frame': 1, 'data': 'a'}, {'frame': 3, 'data': 'c'}, {'frame': 9, 'data': 'd'}]}]"),
        "t 121ms loop | 0@0ms 1@1ms 2@11ms 1@111ms | b@1ms a@1ms b@111ms a@111ms\n");
}
END_TEST

START_TEST(faulty_sheet_is_reported_at_the_value)
{
    assert_art_fault(sheet_with_tag("'from': 0, 'to': 4"),
                     "2:55: 'to' is 4, which is outside the file's 4 frames");
    assert_art_fault(sheet_with_tag("'from': -1, 'to': 0"), "'from' is -1");
    assert_art_fault(sheet_with_tag("'from': 2, 'to': 1"), "2:24: this tag's 'to' is before its 'from'");
    assert_art_fault(sheet_with_tag("'from': 0, 'to': 0, 'direction': 'up'"), "no direction is named 'up'");
    assert_art_fault(sheet_with_tag("'from': 0, 'to': 0, 'repeat': 'twice'"),
                     "'repeat' must be a whole number");
    assert_art_fault(sheet_with("'frameTags': 3"), "2:23: 'frameTags' must be an array");
    assert_art_fault("{'frames': [{'duration': 1},\n {'x': [1]}]}", "2:2: 'duration' is missing here");
    assert_art_fault("{'fr\\u0061mes': [{'duration': 1, 'duration': -1}]}",
                     "1:46: a duration cannot be negative");
}
END_TEST

START_TEST(unescaped_line_breaks_and_backslashes_of_real_exports_are_read)
{
    assert_clips(
        sheet_with(
            "'image': 'C:\\users\\Me\\a.png', 'layers': [{'data': 'two\nlines', 'id': 99999999999999999999}],"
            "'frameTags': [{'name': 'a\\z\\u00e9\\'', 'from': 0, 'to': 0}]"),
        "a\\zé\" 1ms loop | 0@0ms\n");
}
END_TEST

START_TEST(broken_json_is_reported_at_its_place)
{
    assert_art_fault("{'a': 'C:\\x\ny',\n     'frames': [1,]}", "3:19: invalid JSON");
    assert_art_fault("{'frames': [", "cut short");
    assert_art_fault("{\u201cframes\u201d: []}", "1:2: invalid JSON");
    assert_art_fault("{\u201cframes\u201d: []}", "curly quote");
    assert_art_fault("{'frames':\u00a0[]}", "no-break space");
    assert_art_fault("{'frames': []} x", "1:16: invalid JSON");
}
END_TEST

static const char *gltf_with(const char *animations)
{
    return text_of(
        "{'asset': {}, 'accessors': [{'min': [1], 'max': [2]}, {'max': [0.5]},\n{}], 'animations': [%s]}",
        animations);
}

START_TEST(gltf_length_is_the_largest_max_of_the_inputs)
{
    assert_clips(gltf_with("{'name': 'a', 'samplers': [{'input': 0, 'output': 2}, {'input': 1}]},"
                           "{'samplers': [{'input': 1}]}, {'name': ''}"),
                 "a 2000ms once\nanimation1 500ms once\nanimation2 0ms once\n");
    assert_clips("{'asset': {'version': '2.0'}}", "");
}
END_TEST

START_TEST(gltf_loops_by_the_start_or_end_of_its_name)
{
    assert_clips(
        gltf_with("{'name': 'LoopIdle'}, {'name': 'run_CYCLE'}, {'name': 'a loop b'}, {'name': 'oop'}"),
        "LoopIdle 0ms loop\nrun_CYCLE 0ms loop\na loop b 0ms once\noop 0ms once\n");
}
END_TEST

START_TEST(gltf_input_must_exist_and_have_a_max)
{
    assert_art_fault(gltf_with("{'samplers': [{'input': 2}]}"), "2:1: 'max' is missing from accessor 2");
    assert_art_fault(gltf_with("{'samplers': [{'input': 3}]}"), "outside the file's 3 accessors");
    assert_art_fault("{'asset': {}, 'accessors': {}}", "glTF 1.0");
}
END_TEST

START_TEST(gltf_of_another_major_version_is_refused)
{
    assert_art_fault("{'asset': {'version': '1.0'}}", "1:23: this glTF is not of version 2");
    assert_art_fault("{'asset': {'version': '20.0'}, 'animations': [{}]}", "not of version 2");
    assert_clips("{'asset': {'version': '2.1'}, 'animations': [{}]}", "animation0 0ms once\n");
}
END_TEST

START_TEST(glb_is_read_up_to_the_end_of_its_first_chunk)
{
    char glb[] = "glTF\2\0\0\0\x3c\0\0\0\x18\0\0\0JSON{\"animations\":[{}]}  \0\0\0\4\0\0\0BIN\0\xff\xfe{{";
    ck_assert_str_eq(art_listing("a", glb, sizeof glb - 1), "animation0 0ms once\n");
    assert_contains(art_listing("a", glb, 43), "cut short in its JSON chunk");
    assert_contains(art_listing("a", glb, 19), "cut short in its header");
    glb[16] = 'B';
    assert_contains(art_listing("a", glb, sizeof glb - 1), "not JSON");
    glb[4] = 1;
    assert_contains(art_listing("a", glb, sizeof glb - 1), "not of version 2");
}
END_TEST

START_TEST(spine_length_is_the_last_key_at_any_depth)
{
    assert_clips("{'skeleton': {}, 'animations': {"
                 "'b': {'bones': {'time': {'rotate': [{}, {'time': 0.1}]}},"
                 "      'attachments': {'skin': {'slot': {'mesh': {'deform': [{'time': 0.9333}]}}}}},"
                 "'a': {'events': [{'name': 'x'}, {'time': 0.0333, 'name': 'y'}]}, 'b': {}}}",
                 "b 933.333ms once\na 33.333ms once | x@0ms y@33.333ms\nb 0ms once\n");
    assert_clips("{'animations': {'a': {'slider': {'s': {'time': [{'time': 0.5, 'value': 9}]}}}}}",
                 "a 500ms once\n");
    assert_clips("{'skeleton': {}}", "");
}
END_TEST

START_TEST(faulty_spine_key_is_reported)
{
    assert_art_fault("{'animations': {'a': {'ik': {'leg': [{'time': '1'}]}}}}",
                     "1:22: a key of 'a' has a 'time'");
    assert_art_fault("{'animations': {'a': {'events': [{}]}}}", "1:34: 'name' is missing");
    assert_art_fault("{'animations': {'a': {'events': [{'name': 'x', 'time': -1}]}}}",
                     "1:56: a time cannot be negative");
    assert_art_fault("{'animations': {'a': {'events': [{'name': 'x\\u0000'}]}}}", "NUL");
}
END_TEST

SUITE("json_formats", tag_plays_its_frames_in_its_direction_and_passes,
      sheet_without_tags_is_one_loop_named_up_to_the_first_dot,
      frames_in_an_object_keep_their_order_even_under_one_name,
      cel_data_is_a_marker_each_time_its_frame_shows, faulty_sheet_is_reported_at_the_value,
      unescaped_line_breaks_and_backslashes_of_real_exports_are_read, broken_json_is_reported_at_its_place,
      gltf_length_is_the_largest_max_of_the_inputs, gltf_loops_by_the_start_or_end_of_its_name,
      gltf_input_must_exist_and_have_a_max, gltf_of_another_major_version_is_refused,
      glb_is_read_up_to_the_end_of_its_first_chunk, spine_length_is_the_last_key_at_any_depth,
      faulty_spine_key_is_reported)
