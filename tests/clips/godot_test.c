// Godot's text scenes and resources, as versions 3 and 4 write them.
#include "support/art_listing.h"
#include "support/files.h"
#include "support/suite.h"

static const char *sprite_frames(const char *animations)
{
    return text_of("[gd_resource type='SpriteFrames' format=3]\n[resource]\nanimations = %s\n", animations);
}

// The animation 1 lasts 100 ms and is the `a` of the library L; 2 lasts 200 ms and is in no library.
static const char *scene_with(const char *node_properties)
{
    return text_of("[gd_scene format=3]\n"
                   "[sub_resource type='Animation' id=1]\nresource_name = 'stale'\nlength = 0.1\n"
                   "[sub_resource type='Animation' id='2']\nresource_name = 'own'\nlength = 0.2\n"
                   "[sub_resource type='AnimationLibrary' id='L']\n"
                   "_data = {\n&'a': SubResource('1'),\n'elsewhere': ExtResource('2')\n}\n"
                   "[node name='Player' parent='.' index='0']\n%s",
                   node_properties);
}

START_TEST(sprite_frames_last_their_durations_over_the_speed)
{
    assert_clips(sprite_frames("[ {\n'frames': [ SubResource( 1 ), null ],\n'loop': false,\n'name': "
                               "'three',\n'speed': 8.0\n} ]"),
                 "three 250ms once | 0@0ms 1@125ms\n");
    assert_clips(
        sprite_frames(
            "[{'frames': [{'duration': 2.5}, {'texture': null}], 'loop': 1, 'name': &'four', 'speed': 10}]"),
        "four 350ms loop | 0@0ms 1@250ms\n");
    assert_clips(sprite_frames("Array[Dictionary]([{'name': 'defaults', 'frames': [null]}])"),
                 "defaults 200ms loop | 0@0ms\n");
    assert_clips(sprite_frames("[{'name': 'ping-pong', 'frames': [null, null, null], 'loop': 2}]"),
                 "ping-pong 800ms loop | 0@0ms 1@200ms 2@400ms 1@600ms\n");
}
END_TEST

START_TEST(no_frames_or_no_speed_is_length_zero)
{
    assert_clips(
        sprite_frames(
            "[{'frames': [], 'name': 'a'}, {'frames': [null], 'name': 'a', 'speed': 0.0, 'loop': 0}]"),
        "a 0ms loop\na 0ms once\n");
}
END_TEST

START_TEST(lone_animation_is_named_by_itself_or_the_files_stem)
{
    static const char header[] = "[gd_resource type='Animation' format=3]\n[resource]\n";
    assert_clips(header, "hero.v2 1000ms once\n");
    assert_clips(text_of("%sresource_name = 'a'\nloop_mode = 2\nlength = 5e-01", header),
                 "a 500ms pingpong\n");
    assert_clips(text_of("%sloop = true\ntracks/0/loop_wrap = false", header), "hero.v2 1000ms loop\n");
    assert_clips(text_of("%sresource_name = 'RESET'", header), "");
    assert_clips(text_of("%smarkers = [{'name': &'in', 'time': 1.0}, {'name': &'out', 'time': 1.1}]", header),
                 "hero.v2 1000ms once | in@1000ms\n");
}
END_TEST

START_TEST(animation_is_named_by_what_refers_to_it)
{
    assert_clips(scene_with(""), "a 100ms once\nown 200ms once\n");
    assert_clips(scene_with("'anims/my run' = SubResource( 2 )"), "a 100ms once\nmy run 200ms once\n");
    assert_clips(scene_with("anims/RESET = SubResource( 2 )\nanims/x = ExtResource( 1 )"), "a 100ms once\n");
    assert_clips(scene_with("libraries = {\n'x': SubResource('L')\n}"), "x/a 100ms once\nown 200ms once\n");
    assert_clips(scene_with("libraries/ = SubResource('L')\n'libraries/y (2)' = SubResource('L')"),
                 "a 100ms once\ny (2)/a 100ms once\nown 200ms once\n");
}
END_TEST

START_TEST(resource_shared_under_one_name_is_listed_once)
{
    assert_clips(
        scene_with("libraries/ = SubResource('L')\n[node name='Tree']\nlibraries = {&'': SubResource('L')}\n"
                   "anims/a = SubResource( 2 )"),
        "a 100ms once\na 200ms once\n");
}
END_TEST

START_TEST(other_content_is_passed_over_whatever_it_looks_like)
{
    assert_clips(
        scene_with("script/source = 'var a = \\'\\\\\\'\n[sub_resource type=\\'Animation\\' id=9]\n; ('\n"
                   "; a comment with ' and (\n"
                   "visible = true\n[node name='a]' groups=[\n'g',\n] instance=ExtResource( 1 )]\n"
                   "0:0/0 = -inf\nlibraries = 3\nmap = Dictionary[int, ExtResource('1')]({1: ^'a:b'})\n"
                   "key = Object(InputEventKey,'device':0)\n[connection signal='s' binds= [ 1 ]]"),
        "a 100ms once\nown 200ms once\n");
}
END_TEST

START_TEST(escapes_in_names_are_decoded)
{
    assert_clips(sprite_frames("[{'name': '\\'\\\\\\t\\u00e9\\ud83d\\ude00\\U01F600\\ud83d\\u0'}]"),
                 "\"\\\té😀😀\ufffdu0 0ms loop\n");
}
END_TEST

START_TEST(key_without_quotes_has_no_escapes)
{
    assert_clips(scene_with("anims/a\\tb = SubResource( 2 )"), "a 100ms once\na\\tb 200ms once\n");
}
END_TEST

START_TEST(damage_is_reported_at_its_place)
{
    assert_art_fault(sprite_frames("[{'name': 'a}]"), "3:24: this string is never closed");
    assert_art_fault(sprite_frames("[{'name': 'a']"), "3:15: this '{' is never closed");
    assert_art_fault(sprite_frames("[{'speed': 1}]"), "3:15: 'name' is missing");
    assert_art_fault(sprite_frames("[{'name': 'a', 'speed': -1}]"), "3:38: 'speed' must be a number");
    assert_art_fault(sprite_frames("[{'name' 'a'}]"), "expected ':'");
    assert_art_fault(sprite_frames("[{'name': 'a'} {'name': 'b'}]"), "expected ','");
    assert_art_fault(sprite_frames("7"), "expected an array");
    assert_art_fault(sprite_frames(""), "expected a value");
    assert_art_fault(sprite_frames("[]\n<<<<<<< HEAD"), "4:1: expected 'key = value' or a section");
}
END_TEST

static const char *animation_with_calls(const char *enabled, const char *times, const char *values)
{
    return text_of(
        "[gd_resource type='Animation']\n[resource]\nresource_name = 'a'\n"
        "tracks/0/type = 'method'\ntracks/0/enabled = %s\ntracks/0/keys = {'times': %s, 'values': [%s]}\n"
        "tracks/1/type = 'value'\ntracks/1/enabled = false\ntracks/1/keys = {'values': [{'method': 'no'}]}\n"
        "length = 0.500003\n",
        enabled, times, values);
}

START_TEST(calls_of_a_method_track_are_markers)
{
    static const char calls[] =
        "{'args': [{'method': 'no'}], 'method': &'x'}, {'method': 'y'}, {'method': 'z'}";
    assert_clips(animation_with_calls("true", "PackedFloat32Array(0, 0.166667, 0.5)", calls),
                 "a 500ms once | x@0ms y@166.667ms z@500ms\n");
    assert_clips(animation_with_calls("true", "PoolRealArray( -0.1, 0.2, 0.6 )", calls),
                 "a 500ms once | y@200ms\n");
    assert_clips(animation_with_calls("false", "PoolRealArray(0, 0, 0)", calls), "a 500ms once\n");
    assert_art_fault(animation_with_calls("true", "PoolRealArray(0)", calls),
                     "6:17: this method track's 'times'");
    assert_art_fault(animation_with_calls("true", "PoolRealArray(0, x, 0)", calls),
                     "6:44: a time must be a number");
    assert_art_fault(animation_with_calls("true", "3", calls), "needs 'times' and 'values'");
}
END_TEST

START_TEST(speed_scale_of_a_player_gets_a_warning)
{
    assert_art_fault(scene_with("speed_scale = 1.5\nlibraries = {}"), "14:1: this node's speed_scale is 1.5");
    assert_art_fault(scene_with("[node type='AnimationPlayer']\nplayback_speed = 2.0"),
                     "playback_speed is 2");
    assert_art_fault(scene_with("[node type='AnimatedSprite2D']\nspeed_scale = 0.5"), "speed_scale is 0.5");
    assert_clips(
        scene_with("speed_scale = 1.0\nlibraries = {}\n[node type='GPUParticles2D']\nspeed_scale = 3.0"),
        "a 100ms once\nown 200ms once\n");
}
END_TEST

static void write_game(void)
{
    scratch_write("game/hero/hero.tscn",
                  "[gd_scene]\n[ext_resource type=\"AnimationLibrary\" path=\"res://art/moves.tres\" id=1]\n"
                  "[ext_resource type=\"SpriteFrames\" path=\"frames.tres\" id=2]\n"
                  "[ext_resource type=\"Texture2D\" path=\"res://absent.png\" id=3]\n"
                  "[sub_resource type=\"Animation\" id=1]\nlength = 0.1\n"
                  "[node name=\"P\"]\nanims/own = SubResource(1)\nlibraries = {\"m\": ExtResource(1), \"n\": "
                  "ExtResource(1)}");
    scratch_write("game/hero/frames.tres", "[gd_resource type=\"SpriteFrames\"]\n[resource]\n"
                                           "animations = [{\"name\": \"blink\", \"frames\": [null]}]");
    scratch_write(
        "game/art/moves.tres",
        "[gd_resource type=\"AnimationLibrary\"]\n[ext_resource path=\"res://art/sway.tres\" id=1]\n"
        "[ext_resource type=\"SpriteFrames\" path=\"res://art/moves.tres\" id=2]\n"
        "[resource]\n_data = {\"sway\": ExtResource(1)}");
    scratch_write("game/art/sway.tres",
                  "\ufeff[gd_resource type=\"Animation\"]\r\n[resource]\r\nloop_mode = 2");
    scratch_write("game/project.godot", "");
    scratch_write("project.godot", "");
}

START_TEST(resources_in_files_of_their_own_are_followed)
{
    write_game();
    command_result listed = run_shell("cd game/hero && $STANCE clips hero.tscn");
    ck_assert_str_eq(listed.err, "");
    ck_assert_str_eq(listed.out, "own\t100.000\tonce\nblink\t200.000\tloop\n"
                                 "m/sway\t1000.000\tpingpong\nn/sway\t1000.000\tpingpong\n");
    scratch_write("a.chart", "clips from \"game/hero/hero.tscn\"\nchart c { entry play own }");
    const char *rule = run_shell("$STANCE build a.chart -o table --depfile rule; cat rule").out;
    assert_contains(rule, "game/art/sway.tres");
    assert_contains(rule, "game/hero/frames.tres");
}
END_TEST

START_TEST(resource_that_cannot_be_followed_is_named)
{
    static const char *const changes[][2] = {
        {"rm game/art/sway.tres", "moves.tres:2:20: warning[art-file]: the clips of 'res://art/sway.tres' "
                                  "are left out: there is no such file"},
        {"printf 'RSRC\\0\\377' >game/art/moves.tres", "'res://art/moves.tres' are left out: it is binary"},
        {"rm project.godot game/project.godot",
         "'res://art/moves.tres' are left out: there is no project.godot"},
    };
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        write_game();
        command_result listed = run_shell(text_of("%s; $STANCE clips game/hero/hero.tscn", changes[i][0]));
        assert_status(listed, 0);
        assert_contains(listed.err, changes[i][1]);
        ck_assert_str_eq(listed.out, "own\t100.000\tonce\nblink\t200.000\tloop\n");
    }
    write_game();
    command_result listed = run_shell(
        "echo '(' >>game/art/sway.tres; echo x >>game/art/sway.tres; $STANCE clips game/hero/hero.tscn");
    assert_status(listed, 1);
    assert_contains(listed.err, "game/art/sway.tres:3:14: error");
}
END_TEST

START_TEST(warnings_about_art_follow_comments_and_settings)
{
    static const struct {
        const char *comment, *level;
        int status, strict_status;
    } ways[] = {{"", "warning", 0, 1},
                {"// stance: allow art-file", "error", 0, 0},
                {"// stance: allow unused", "warning", 0, 1},
                {"", "off", 0, 0},
                {"", "error", 1, 1}};
    write_game();
    run_shell("rm game/art/sway.tres"); // which a file that the scene names refers to
    for (size_t i = 0; i < sizeof ways / sizeof *ways; i++) {
        scratch_write("a.chart", text_of("clips from \"game/*/*.tscn\" %s\nchart c { entry play own }",
                                         ways[i].comment));
        scratch_write(".stance.yaml", text_of("rules: {art-file: %s}", ways[i].level));
        assert_status(run_shell("$STANCE lint a.chart"), ways[i].status);
        assert_status(run_shell("$STANCE lint --strict a.chart"), ways[i].strict_status);
        command_result built = run_shell("$STANCE build a.chart");
        assert_status(built, 0);
        ck_assert_int_eq(*built.err == '\0', strstr(ways[i].comment, "art-file") != NULL);
    }
    scratch_write(".stance.yaml", "rules: {art-file: off}");
    command_result damaged = run_shell("echo '(' >>game/art/moves.tres; $STANCE lint a.chart");
    assert_status(damaged, 1);
    assert_contains(damaged.err, "error[art-file]");
}
END_TEST

SUITE("godot", warnings_about_art_follow_comments_and_settings, calls_of_a_method_track_are_markers,
      speed_scale_of_a_player_gets_a_warning, resources_in_files_of_their_own_are_followed,
      resource_that_cannot_be_followed_is_named, sprite_frames_last_their_durations_over_the_speed,
      no_frames_or_no_speed_is_length_zero, lone_animation_is_named_by_itself_or_the_files_stem,
      animation_is_named_by_what_refers_to_it, resource_shared_under_one_name_is_listed_once,
      other_content_is_passed_over_whatever_it_looks_like, escapes_in_names_are_decoded,
      key_without_quotes_has_no_escapes, damage_is_reported_at_its_place)
