// Aseprite: sheets of several sprites, layers and tags, tags inside tags, and its own format.
#include "support/art_listing.h"
#include "support/aseprite_file.h"
#include "support/compiling.h"
#include "support/files.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

// `frames` are names with commas between them, in which `~` stands for `.aseprite`; each lasts 1 ms. `tags`
// are as in `idle 0 1,spin 2 3 reverse 2`.
static const char *sheet_with_layers(const char *frames, const char *tags, const char *layers)
{
    buffer out = {.memory = test_arena()};
    buffer_add(&out, "{'frames': [{'duration': 1, 'filename': '");
    for (; *frames; frames++)
        buffer_add(&out, *frames == ','   ? "'}, {'duration': 1, 'filename': '"
                         : *frames == '~' ? ".aseprite"
                                          : text_of("%c", *frames));
    buffer_format(&out, "'}], 'meta': {'layers': [%s], 'frameTags': [", layers);
    for (const char *tag = tags; *tag; tag += strcspn(tag, ","), tag += *tag == ',') {
        char words[5][32] = {[3] = "forward", [4] = "0"};
        ck_assert_int_ge(sscanf(text_of("%.*s", (int)strcspn(tag, ","), tag), "%31s %31s %31s %31s %31s",
                                words[0], words[1], words[2], words[3], words[4]),
                         3);
        buffer_format(&out, "%s{'name': '%s', 'from': %s, 'to': %s, 'direction': '%s', 'repeat': '%s'}",
                      tag == tags ? "" : ",", words[0], words[1], words[2], words[3], words[4]);
    }
    buffer_add(&out, "]}}");
    return buffer_text(&out);
}

// Each clip's name and the numbers of its frames, as in `idle 0 1,run 2`; or the fault.
static const char *frames_of(const char *frames, const char *tags)
{
    const char *listing = art_listing_of(sheet_with_layers(frames, tags, "")), *result = "";
    if (!strstr(listing, "loop | ") && !strstr(listing, "once | "))
        return listing;
    for (const char *line = listing; *line; line = strchr(line, '\n') + 1) {
        result = text_of("%s%s%.*s", result, *result ? "," : "", (int)strcspn(line, " "), line);
        for (const char *at = strchr(line, '|') + 1; *at == ' '; at += 1 + strcspn(at + 1, " \n"))
            result = text_of("%s %ld", result, strtol(at, NULL, 10));
    }
    return result;
}

#define assert_frames(frames, tags, expected) ck_assert_str_eq(frames_of(frames, tags), expected)

START_TEST(tag_that_breaks_the_order_or_does_not_fit_starts_the_next_sprite)
{
    static const char two[] = "a 0~,a 1~,b 0~,b 1~,b 2~";
    assert_frames(two, "x 0 1,y 0 1", "x 0 1,y 2 3");
    assert_frames(two, "x 0 0,y 1 1,z 0 2", "x 0,y 1,z 2 3 4");
    assert_frames(two, "x 0 1,y 1 2", "x 0 1,y 3 4");
    assert_frames("a 0~,a 1~,a 2~,b 0~,b 1~", "x 0 2,y 0 1", "x 0 1 2,y 3 4");
    assert_frames("a 0~,a 1~,a 2~,b 0~,b 1~", "x 0 2,in 0 1,y 0 1", "x 0 1 2,in 0 1,y 3 4");
    assert_frames("tile1~,tile2~,b 0~,b 1~", "x 0 0,y 0 0,z 0 1", "x 0,y 1,z 2 3");
    assert_frames("0,1,0,1", "x 0 1,y 0 1", "x 0 1,y 2 3");
    assert_frames("a-1,a-2,b-1,b-2", "x 0 1,y 0 1", "x 0 1,y 2 3");
}
END_TEST

START_TEST(tag_from_frame_0_goes_where_it_leaves_no_frames_untagged)
{
    static const char two[] = "a 0~,a 1~,a 2~,b 0~,b 1~,b 2~,b 3~";
    assert_frames(two, "x 0 2,y 0 1,z 2 3", "x 0 1 2,y 3 4,z 5 6");
    assert_frames(two, "x 0 2,in 0 1,z 0 3", "x 0 1 2,in 0 1,z 3 4 5 6");
    assert_frames(two, "x 0 0,y 1 2,z 2 3", "x 0,y 1 2,z 5 6");
    assert_frames("sky~,a 0~,a 1~", "x 0 0,y 1 1", "x 1,y 2");
    assert_contains(frames_of("a 0~,a 1~,a 2~,b 0~,b 1~", "x 0 2,y 0 1,z 0 0,w 1 1"),
                    "the tag 'y' could belong to 'a' or to 'b'");
    assert_contains(frames_of("a 0~,a 1~,a 2~,b 0~,b 1~", "x 0 1"), "could belong to 'b' or to 'a'");
}
END_TEST

START_TEST(choices_of_a_sprite_are_limited)
{
    buffer frames = {.memory = test_arena()}, tags = {.memory = test_arena()};
    for (int i = 0; i < 2001; i++) {
        buffer_format(&frames, "%ss%d~", i ? "," : "", i);
        buffer_format(&tags, "%sx %d %d", i ? "," : "", i, i);
    }
    assert_contains(frames_of(buffer_text(&frames), buffer_text(&tags)), "x 1999,x 2000");
    for (int i = 0; i < 2001; i++)
        buffer_format(&frames, ",long %d~", i);
    assert_contains(frames_of(buffer_text(&frames), buffer_text(&tags)), "limited to 4000000 pairs");
}
END_TEST

START_TEST(digits_brackets_and_layer_names_in_a_title_stay_there)
{
    assert_frames("a 0~,a 1~,tile_02~,tile_03~", "x 0 1,y 0 0,z 0 0", "x 0 1,y 2,z 3");
    assert_frames("a 0~,a 1~,boss 2~", "x 0 1,y 0 0", "x 0 1,y 2");
    assert_frames("h 0~,h 1~,h (old) 0~,h (old) 1~", "x 0 1,y 0 1", "x 0 1,y 2 3");
    assert_clips(sheet_with_layers("bat 0~,bat 1~,rat 0~,rat 1~", "x 0 0,y 1 1,z 0 1",
                                   "{'name': 'bat'}, {'name': 'rat'}"),
                 "x 1ms loop | 0@0ms\ny 1ms loop | 1@0ms\nz 2ms loop | 2@0ms 3@1ms\n");
}
END_TEST

START_TEST(sprite_without_tags_is_passed_over_if_that_leaves_no_doubt)
{
    assert_frames("sky~,a 0~,a 1~,moon~", "x 0 0,y 1 1", "x 1,y 2");
    assert_frames("a 0~,a 1~,b 0~,b 1~", "b_x 0 1", "b_x 2 3");
    assert_frames("a 0~,a 1~,a_b 0~,a_b 1~,c~", "a_x 0 1,a_b_x 0 0", "a_x 0 1,a_b_x 2");
    assert_frames("a/:0,a/:1,b/x:0,b/y:0,b/y:1", "x 0 0,y 1 2", "x 2,y 3 4");
    assert_frames("a 0,a 1,x 0,y 1,x 2", "x 0 2,y 1 1", "x 2 3 4,y 3");
}
END_TEST

START_TEST(tags_that_cannot_be_given_to_sprites_are_an_error)
{
    static const char two[] = "a 0~,a 1~,b 0~,b 1~";
    assert_contains(frames_of(two, "x 0 1"),
                    "the tag 'x' could belong to 'a' or to 'b'; import the .aseprite");
    assert_contains(frames_of(two, "x 0 1,y 0 1,z 0 1"), "2 sprites, and none is left that the tag 'z' fits");
    assert_contains(frames_of(two, "x 0 3"), "none is left that the tag 'x' fits");
    assert_contains(frames_of("a 0~,a 1~,b~,c~", "x 0 1,y 0 0"), "the tag 'y' could belong to 'b' or to 'c'");
}
END_TEST

START_TEST(one_sprite_is_read_whatever_its_frames_are_called)
{
    static const char *const formats[] = {
        "h 0~,h 1~,h 2~", "h 1~,h 2~,h 3~",    "h 0~,h 1~,h 0~", "x0,x1,y0", "x 0,x 1,y 2",          ",,",
        "h#x,h#x,h#y",    "a.png,b.png,c.png", "h0~,h1~,h2~",    "10,11,20", "h x 0~,h x 1~,h y 0~",
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_frames(formats[i], "x 0 1,y 2 2", "x 0 1,y 2");
    assert_frames("h x 0~,h y 0~,h x 2~", "x 0 2,y 1 1", "x 0 1 2,y 1");
    assert_frames("h 0~,h 1~", "y 1 1,x 0 1,z 0 1", "y 1,x 0 1,z 0 1");
}
END_TEST

START_TEST(split_layers_count_once_and_split_tags_have_their_own_frames)
{
    assert_frames("h (a) 0~,h (a) 1~,h (b) 0~,h (b) 1~", "", "hero 0 1");
    assert_frames("h (a) 0~,h (a) 1~,h (b) 0~,h (b) 1~,g (a)~", "x 0 1,y 0 0", "x 0 1,y 4");
    assert_frames("h #x 0~,h #x 1~,h #x 2~,h #y~,h #z 0~,h #z 1~", "x 1 3,y 2 2 forward 2,z 6 7",
                  "x 0 1 1 2,y 3 3,z 4 5");
    assert_frames("h (a) #x~,h (b) #x~,g (a) #x~,g (b) #x~", "x 3 3,x 0 0", "x 0,x 2");
    assert_clips(sheet_with_layers("h_top_0,h_top_1,h_top 2_0,h_top 2_1", "x 0 1",
                                   "{'name': 'top'}, {'name': 'top 2'}"),
                 "x 2ms loop | 0@0ms 1@1ms\n");
}
END_TEST

START_TEST(frames_that_were_left_out_or_sorted_do_not_shift_a_tag)
{
    assert_frames("h 0~,h 1~,h 10~,h 2~,h 3~", "x 1 3", "x 1 3 4");
    assert_frames("h 0~,h 2~,h 3~", "x 0 0,y 2 3", "x 0,y 1 2");
    assert_frames("h (a) 0~,h (a) 2~,h (b) 1~,h (b) 2~", "x 0 2", "x 0 2 1");
    assert_contains(frames_of("h 0~,h 2~,h 3~", "x 0 2"),
                    "lacks frame 1 of the tag 'x'; export it without Ignore");
}
END_TEST

START_TEST(sheet_without_tags_has_a_clip_for_each_sprite)
{
    assert_frames("a 0~,a 1~,b~", "", "a 0 1,b 2");
    assert_frames("a~,b~", "", "hero 0 1");
}
END_TEST

START_TEST(cel_data_marks_only_its_own_sprite)
{
    static const char cel[] = "{'name': 'l', 'cels': [{'frame': 0, 'data': 'm'}]}";
    assert_clips(sheet_with_layers("a~,b~", "x 0 0,y 0 0", text_of("{'name': 'l'}, %s", cel)),
                 "x 1ms loop | 0@0ms\ny 1ms loop | 1@0ms | m@0ms\n");
    const char *doubtful =
        art_listing_of(sheet_with_layers("a~,b~", "x 0 0,y 0 0", text_of("{}, %s, {}", cel)));
    assert_contains(doubtful, "does not say which of its sprites a cel is in");
    assert_lacks(doubtful, "m@");
}
END_TEST

START_TEST(inner_tag_repeats_inside_the_outer_one)
{
    static const char five[] = ",,,,";
    assert_frames(five, "a 0 3,b 1 2 forward 2", "a 0 1 2 1 2 3,b 1 2 1 2");
    assert_contains(frames_of(five, "a 0 4 pingpong 2,b 1 3 reverse 2"), "a 0 3 2 1 3 2 1 4 1 2 3 1 2 3 0,");
    assert_contains(frames_of(five, "a 0 4 forward 2,b 2 4 pingpong 2"), "a 0 1 2 3 4 3 2 0 1 2 3 4 3 2,");
    assert_contains(frames_of(five, "a 0 3 pingpong,b 2 3 forward 2"), "a 0 1 2 3 2 3 1,");
    assert_contains(frames_of(five, "a 0 2,b 0 1 forward 2,c 0 0 forward 2"), "a 0 0 1 0 0 1 2,");
    assert_frames(five, "a 0 1,b 0 1 reverse 2,c 1 2 forward 2", "a 0 1,b 1 0 1 0,c 1 2 1 2");
}
END_TEST

START_TEST(nested_repeats_are_limited)
{
    const char *tags = "t 0 69 forward 2", *frames = "";
    for (int to = 68; to >= 0; to--) {
        tags = text_of("%s,t 0 %d forward 2", tags, to);
        frames = text_of("%s,", frames);
    }
    assert_contains(frames_of(frames, tags), "64 levels of nesting");
    assert_contains(frames_of(",,", "a 0 2 forward 65535,b 0 1 forward 65535"), "8000000 frames");
}
END_TEST

START_TEST(own_format_reads_as_its_export_does)
{
    buffer file = sample_aseprite_file(test_arena());
    const char *listing = art_listing("a", file.bytes, file.length);
    ck_assert_str_eq(listing, "all 1211ms loop | 0@0ms 2@1ms 1@101ms 2@111ms 3@211ms | hit@101ms hit@211ms\n"
                              "spin 210ms once | 2@0ms 1@100ms 2@110ms | hit@100ms\n");
    assert_clips(
        "{'frames': [{'duration': 1}, {'duration': 10}, {'duration': 100}, {'duration': 1000}], 'meta': {"
        "'frameTags': [{'name': 'all', 'from': 0, 'to': 3},"
        "{'name': 'spin', 'from': 1, 'to': 2, 'direction': 'pingpong_reverse', 'repeat': '2'}],"
        "'layers': [{'cels': [{'frame': 1, 'data': 'hit'}, {'frame': 3, 'data': 'hit'}]}]}}",
        listing);
}
END_TEST

START_TEST(damaged_file_is_reported_at_its_byte)
{
    buffer file = sample_aseprite_file(test_arena());
    for (size_t size = 6; size < file.length; size++)
        assert_contains(art_listing("a", file.bytes, size), "cut short");
    static const struct {
        size_t at;
        char byte;
        const char *fault;
    } changes[] = {
        {132, 0, "at byte 128, a frame should start here"},
        {144, 0, "at byte 144, this chunk is cut short or damaged"},
        {162, 9, "at byte 160, the tag 'all' goes from frame 1 to 10, but the sprite has 4 frames"},
        {179, '\xff', "at byte 177, this name is not UTF-8"},
    };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        file = sample_aseprite_file(test_arena());
        file.bytes[changes[i].at] = changes[i].byte;
        assert_contains(art_listing("a", file.bytes, file.length), changes[i].fault);
    }
}
END_TEST

SUITE("aseprite", tag_that_breaks_the_order_or_does_not_fit_starts_the_next_sprite,
      sprite_without_tags_is_passed_over_if_that_leaves_no_doubt,
      tag_from_frame_0_goes_where_it_leaves_no_frames_untagged, choices_of_a_sprite_are_limited,
      digits_brackets_and_layer_names_in_a_title_stay_there,
      tags_that_cannot_be_given_to_sprites_are_an_error, one_sprite_is_read_whatever_its_frames_are_called,
      split_layers_count_once_and_split_tags_have_their_own_frames,
      frames_that_were_left_out_or_sorted_do_not_shift_a_tag, sheet_without_tags_has_a_clip_for_each_sprite,
      cel_data_marks_only_its_own_sprite, inner_tag_repeats_inside_the_outer_one, nested_repeats_are_limited,
      own_format_reads_as_its_export_does, damaged_file_is_reported_at_its_byte)
