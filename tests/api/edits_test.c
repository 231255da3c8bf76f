// Everyday edits must not break a character. Each test takes one to the edited chart in three ways: by a
// reload, by a save, and by a save of version 1. Those are in `saves/`, and are never written again:
// Stance 1.0 made each from the chart that `edited` gets under its name, after one tick of 500 ms.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <string.h>

enum { BY_RELOAD, BY_SAVE, BY_OLD_SAVE, WAYS };

typedef struct {
    stance_instance by[WAYS];
} trio;

static trio edited(const char *name, const char *before, const char *after)
{
    trio all = {{instance_of(before), instance_of(after), instance_of(after)}};
    after_ms(all.by[BY_RELOAD], 500);
    blob save = save_of(all.by[BY_RELOAD]), old;
    old.bytes = (const uint8_t *)contents_of(text_of("tests/api/saves/%s.save", name), &old.size);
    ck_assert_uint_eq(old.bytes[4], 1);
    assert_ok(stance_group_reload(all.by[BY_RELOAD].group, chart_of(after)));
    assert_ok(stance_load_save(all.by[BY_SAVE], save.bytes, save.size, 0));
    assert_ok(stance_load_save(all.by[BY_OLD_SAVE], old.bytes, old.size, 0));
    return all;
}

static const char *agreed(const char *const *answers)
{
    ck_assert_msg(strcmp(answers[BY_RELOAD], answers[BY_SAVE]) == 0 &&
                      strcmp(answers[BY_SAVE], answers[BY_OLD_SAVE]) == 0,
                  "by reload '%s', by save '%s', by old save '%s'", answers[BY_RELOAD], answers[BY_SAVE],
                  answers[BY_OLD_SAVE]);
    return answers[BY_RELOAD];
}

static const char *of_all(trio all, const char *(*describe)(stance_instance it))
{
    return agreed((const char *[]){describe(all.by[0]), describe(all.by[1]), describe(all.by[2])});
}

static const char *all_after_ms(trio all, int milliseconds)
{
    return agreed((const char *[]){after_ms(all.by[0], milliseconds), after_ms(all.by[1], milliseconds),
                                   after_ms(all.by[2], milliseconds)});
}

START_TEST(deleting_a_timer_above_another_leaves_that_one_running)
{
    trio all = edited(
        "stunned",
        "signal grunt; chart c { state s { after 100ms { emit grunt }; after 2s -> idle }; state idle }",
        "chart c { state s { after 2s -> idle }; state idle }");
    ck_assert_str_eq(all_after_ms(all, 1499), "");
    ck_assert_str_eq(of_all(all, leaves_of), "s");
    all_after_ms(all, 1);
    ck_assert_str_eq(of_all(all, leaves_of), "idle");
}
END_TEST

START_TEST(inserting_a_timer_fires_no_old_action_again)
{
    trio all = edited(
        "stunned",
        "signal grunt; chart c { state s { after 100ms { emit grunt }; after 2s -> idle }; state idle }",
        "signal grunt, sigh\n"
        "chart c { state s { after 1s { emit sigh }; after 100ms { emit grunt }; after 2s -> idle }; state "
        "idle }");
    ck_assert_str_eq(all_after_ms(all, 999), "");
    ck_assert_str_eq(all_after_ms(all, 500), "emit sigh");
    all_after_ms(all, 1);
    ck_assert_str_eq(of_all(all, leaves_of), "idle");
}
END_TEST

static const char slashing[] =
    "clip slash, stab 1s; chart c { state s { entry play slash; when finished -> idle }; state idle }";

START_TEST(a_renamed_clip_plays_on_and_its_state_sees_it_finish)
{
    trio all =
        edited("slashing", slashing,
               "clip cut 1s; chart c { state s { entry play cut; when finished -> idle }; state idle }");
    ck_assert_str_eq(of_all(all, pose_of), "cut 500 1");
    ck_assert_str_eq(all_after_ms(all, 499), "play base cut");
    ck_assert_str_eq(all_after_ms(all, 1), "finish base cut");
    ck_assert_str_eq(of_all(all, leaves_of), "idle");
}
END_TEST

START_TEST(a_play_that_names_another_clip_plays_it_from_the_same_fraction)
{
    trio all = edited("slashing", slashing,
                      "clip slash 1s; clip stab 2s; chart c { state s { entry play stab; when finished -> "
                      "idle }; state idle }");
    ck_assert_str_eq(all_after_ms(all, 100), "play base stab");
    ck_assert_str_eq(of_all(all, pose_of), "stab 1100 1");
}
END_TEST

START_TEST(a_layer_whose_state_vanishes_stops_and_its_hitbox_never_opens_again)
{
    trio all = edited("swinging",
                      "clip swing 1s loop { window hitbox 20%..60% }; chart c { layer arms { entry play "
                      "swing }; state idle }",
                      "event fight; clip swing 1s loop { window hitbox 20%..60% }\n"
                      "chart c { state idle { on fight -> combat; after 9s -> duel }\n"
                      "  state combat { layer arms { entry play swing } }; state duel { layer arms { entry "
                      "play swing } } }");
    ck_assert_str_eq(all_after_ms(all, 3000), "close arms hitbox, stop arms");
    ck_assert_str_eq(of_all(all, pose_of), "");
}
END_TEST

START_TEST(the_dead_stay_dead_when_their_state_moves_under_another_parent)
{
    trio all = edited("dead",
                      "signal died; chart c { state alive { after 100ms -> dead }; state dead { entry emit "
                      "died; after 1s { emit died } } }",
                      "signal died; chart c { state alive { after 100ms -> dead }\n"
                      "  state out { entry emit died; state fainted; state dead { entry emit died; after 1s "
                      "{ emit died } } } }");
    ck_assert_str_eq(all_after_ms(all, 599), "");
    ck_assert_str_eq(of_all(all, leaves_of), "out.dead");
    ck_assert_str_eq(all_after_ms(all, 1), "emit died");
}
END_TEST

START_TEST(the_dead_stay_dead_when_the_states_around_them_are_renamed_or_removed)
{
    static const char *const edits[][2] = {
        {"region legs { state alive; state out { state dead } }", "mood legs.out.dead"},
        {"region body { state alive; state gone { state fainted; state dead } }", "mood body.gone.dead"},
        {"region legs { state alive; state gone { state fainted; state dead } }", "mood legs.gone.dead"},
        {"region body { state alive; state dead }", "mood body.dead"}};
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        trio all = edited("buried",
                          "parallel chart c { region mood; region body { state alive { after 100ms -> dead "
                          "}; state out { state dead } } }",
                          text_of("parallel chart c { region mood; %s }", edits[i][0]));
        all_after_ms(all, 10);
        ck_assert_str_eq(of_all(all, leaves_of), edits[i][1]);
    }
}
END_TEST

START_TEST(a_renamed_clip_plays_on_when_a_transition_has_started_it)
{
    static const char *const edits[] = {"clip climb 1s loop", "clip up 1s loop; blend climb by 0 { up }"};
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        trio all = edited("climbing",
                          "clip mount 100ms; clip up 1s loop; chart c { state a { entry play mount; when "
                          "finished -> b { play up } }; state b }",
                          text_of("clip mount 100ms; %s; chart c { state a { entry play mount; when finished "
                                  "-> b { play climb } }; state b }",
                                  edits[i]));
        all_after_ms(all, 100);
        ck_assert_str_eq(of_all(all, pose_of), i ? "up 500 1" : "climb 500 1");
    }
}
END_TEST

START_TEST(a_history_goes_with_its_state_under_another_parent)
{
    static const char *const edits[] = {"state outer { state work { history h; state a; state b } }",
                                        "state work { history h; state a; state inner { state b } }",
                                        "state work { state inner { history h; state a; state b } }",
                                        "state job { history h; state a; state b }"};
    static const char *const leaves[] = {"outer.work.b", "work.inner.b", "work.inner.b", "job.b"};
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        const char *before = "chart c { state work { history h; state a { after 100ms -> b }\n"
                             "  state b { after 100ms -> stunned } }; state stunned { after 1s -> work.h } }",
                   *after = text_of("chart c { %s; state stunned { after 1s -> h } }", edits[i]);
        trio all = edited("interrupted", before, after);
        all_after_ms(all, 700);
        ck_assert_str_eq(of_all(all, leaves_of), leaves[i]);
    }
}
END_TEST

static const char *casting(const char *clip, const char *played, const char *marker)
{
    return text_of("clip %s; chart c { state s { entry play %s; on marker %s -> idle }; state idle }", clip,
                   played, marker);
}

START_TEST(a_state_gets_the_marker_that_an_edit_puts_behind_its_playhead)
{
    static const char *const edits[][3] = {{"cast 1s { marker release at 20% }", "cast", "release"},
                                           {"cast 550ms { marker release at 80% }", "cast", "release"},
                                           {"cast 1s { marker early at 0% }", "cast", "early"},
                                           {"quick 2s { marker release at 30% }", "quick", "release"}};
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        trio all = edited("casting", casting("cast 1s { marker release at 80% }", "cast", "release"),
                          casting(edits[i][0], edits[i][1], edits[i][2]));
        for (int way = 0; way < WAYS; way++)
            after_ms(all.by[way], 0);
        ck_assert_str_eq(of_all(all, leaves_of), "idle");
    }
}
END_TEST

START_TEST(without_an_edit_a_marker_that_has_gone_by_is_not_offered_again)
{
    const char *text =
        "input x: bool; clip cast 1s { marker release at 20% }\n"
        "chart c { state s { entry play cast; on marker release if not x and elapsed > 300ms -> idle }\n"
        "  state idle }";
    trio all = edited("hesitating", text, text);
    ck_assert_str_eq(all_after_ms(all, 100), "");
    ck_assert_str_eq(of_all(all, leaves_of), "s");
}
END_TEST

static const char *numbers_of(stance_instance it)
{
    return text_of("%g %g %g", number_of(it, "hp"), number_of(it, "debt"), number_of(it, "ammo"));
}

START_TEST(a_number_keeps_its_value_between_float_and_int)
{
    trio all = edited(
        "wounded",
        "var hp, debt: float = 100; var ammo: int = 100; chart c { entry { hp = 3; debt = -2.6; ammo = 7 } }",
        "var hp, debt: int = 100; var ammo: float = 100; chart c {}");
    ck_assert_str_eq(of_all(all, numbers_of), "3 -3 7");
}
END_TEST

static const char *times_of(stance_instance it)
{
    return text_of("%g %g", stance_to_seconds(stance_elapsed(it, ID("old"))),
                   stance_to_seconds(stance_elapsed(it, ID("added"))));
}

START_TEST(a_region_that_an_edit_adds_counts_its_time_from_then)
{
    trio all = edited("one_region", "parallel chart c { region old }",
                      "parallel chart c { region old; region added }");
    ck_assert_str_eq(of_all(all, times_of), "0.5 0");
    all_after_ms(all, 100);
    ck_assert_str_eq(of_all(all, times_of), "0.6 0.1");
}
END_TEST

START_TEST(a_state_that_becomes_a_parallel_enters_what_its_initial_names)
{
    trio all =
        edited("one_region", "parallel chart c { region old }",
               "parallel chart c { parallel old { initial b; region x; region y { state a; state b } } }");
    all_after_ms(all, 0);
    ck_assert_str_eq(of_all(all, leaves_of), "old.x old.y.b");
}
END_TEST

static const char *cycles_of(stance_instance it)
{
    stance_sample sample;
    ck_assert_uint_eq(stance_pose(it, &sample, 1, sizeof sample), 1);
    return text_of("%u", sample.cycles);
}

START_TEST(without_an_edit_a_plain_loop_keeps_its_cycles)
{
    const char *text = "event go; clip spin 48ms loop; clip walk 1s loop { marker step at 50% }\n"
                       "chart c { entry play spin; on go { play walk } }";
    trio all = edited("spinning", text, text);
    ck_assert_str_eq(of_all(all, cycles_of), "10");
    all_after_ms(all, 48);
    ck_assert_str_eq(of_all(all, cycles_of), "11");
}
END_TEST

START_TEST(without_an_edit_a_locked_blend_at_two_nodes_keeps_its_choice)
{
    const char *text = "var v: float = 5; var left: bool; clip idle, lean_right, lean_left 1s loop\n"
                       "blend side by left lock { lean_right, lean_left }\n"
                       "blend move by v smooth { idle at 0, side at 1, side at 3 }\n"
                       "chart c { entry play move; after 100ms { left = true } }";
    trio all = edited("leaning", text, text);
    ck_assert_str_eq(all_after_ms(all, 100), "");
    ck_assert_str_eq(of_all(all, pose_of), "lean_right 600 1");
}
END_TEST

START_TEST(without_an_edit_a_blend_at_two_nodes_keeps_its_fade_and_restart)
{
    const char *text = "var v: float = 5; var left: bool; clip idle, lean_right, lean_left 1s loop\n"
                       "blend side by left restart fade 200ms { lean_right, lean_left }\n"
                       "blend held by true lock { idle, side }\n"
                       "blend move by v smooth { idle at 0, held at 1, held at 3 }\n"
                       "chart c { entry play move; after 500.001ms { left = true } }";
    trio all = edited("turning", text, text);
    stance_instance untouched = instance_of(text);
    after_ms(untouched, 500);
    ck_assert_str_eq(all_after_ms(all, 100), after_ms(untouched, 100));
    ck_assert_str_eq(of_all(all, pose_of), "lean_left 99.999 0.5, lean_right 600 0.5");
}
END_TEST

static const char *chart_around(const char *body)
{
    return text_of("input f: bool; clip a, b, c 1s loop; clip shot 2s; clip sway 1s pingpong; chart x { %s }",
                   body);
}

// The pose right after an edit at 1.2 s, by a reload and by a save alike.
static const char *pose_after_edit(const char *before, const char *after)
{
    stance_instance it = instance_of(chart_around(before)), heir = instance_of(chart_around(after));
    after_ms(it, 1200);
    blob save = save_of(it);
    assert_ok(stance_load_save(heir, save.bytes, save.size, 0));
    assert_ok(stance_group_reload(it.group, chart_of(chart_around(after))));
    ck_assert_str_eq(after_ms(it, 0), after_ms(heir, 0));
    ck_assert_str_eq(pose_of(it), pose_of(heir));
    return pose_of(it);
}

START_TEST(a_layer_follows_an_edit_of_what_the_entry_actions_play)
{
    static const char *const edits[][3] = {
        {"entry play a; state p", "entry play a; state p { entry play shot }", "shot 0 1"},
        {"state o { entry play a; after 1s -> p }; state p",
         "state o { entry play a; after 1s -> p }; state p { entry play shot }", "shot 0 1"},
        {"entry play shot; state p { entry play a }", "entry play shot; state p", "shot 0 1"},
        {"entry { if f { play a } else { play b } }", "entry { if f { play b } else { play a } }", "a 200 1"},
        {"entry play a; state p", "entry play a; state p { entry stop }", ""},
        {"entry play a", "entry stop", ""},
        {"entry stop; state o { after 1s -> p { play b } }; state p",
         "entry stop; state o { after 1s -> p { play b } }; state p { entry stop }", ""},
        // An `if` that asks what is playing is no edit.
        {"entry { play a; if playing(a) { play a } else { play b } }",
         "entry { play a; if playing(a) { play a } else { play b } }", "a 200 1"},
        // These layers have been given another motion since.
        {"entry play a; after 1s { play b }", "entry stop; after 1s { play b }", "b 200 1"},
        {"entry play a; after 1s { play b }", "entry play c; after 1s { play b }", "b 200 1"},
        {"entry play a; state o { after 1s -> p { play b } }; state p",
         "entry play c; state o { after 1s -> p { play b } }; state p", "b 200 1"}};
    for (size_t i = 0; i < LENGTH_OF(edits); i++)
        ck_assert_str_eq(pose_after_edit(edits[i][0], edits[i][1]), edits[i][2]);
}
END_TEST

START_TEST(a_weight_that_fades_does_not_jump_when_its_layer_gets_another_clip)
{
    ck_assert_str_eq(pose_after_edit("layer l { weight 1 fade 1s; entry play a }",
                                     "layer l { weight 0.5 fade 1s; entry play b }"),
                     "b 200 1");
    ck_assert_str_eq(
        pose_after_edit("layer l { weight 1 fade 1s }", "layer l { weight 0.5 fade 1s; entry play b }"),
        "b 0 0.5");
}
END_TEST

START_TEST(the_same_fraction_of_a_pingpong_is_its_position_in_the_clip)
{
    ck_assert_str_eq(pose_after_edit("entry play a", "entry play sway"), "sway 200 1");
    ck_assert_str_eq(pose_after_edit("entry play a speed -1", "entry play sway speed -1"), "sway 800 1");
    ck_assert_str_eq(pose_after_edit("entry play sway", "entry play shot"), "shot 1600 1");
    ck_assert_str_eq(pose_after_edit("entry play sway speed -1", "entry play shot speed -1"), "shot 1600 1");
}
END_TEST

START_TEST(a_clip_that_fades_out_does_not_jump_when_an_edit_makes_it_longer_or_ends_its_loop)
{
    static const char *const edits[][3] = {{"200ms", "1s", "b 400 0.4, a 200 0.6"},
                                           {"200ms loop", "200ms", "b 400 0.4, a 100 0.6"}};
    static const char rest[] = "clip b 1s loop; chart c { entry play a; after 100ms { play b fade 1s } }";
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        stance_instance it = instance_of(text_of("clip a %s; %s", edits[i][0], rest));
        after_ms(it, 500);
        ck_assert_str_eq(pose_of(it), edits[i][2]);
        assert_ok(stance_group_reload(it.group, chart_of(text_of("clip a %s; %s", edits[i][1], rest))));
        ck_assert_str_eq(pose_of(it), edits[i][2]);
    }
}
END_TEST

START_TEST(a_never_is_reported_once_each_time_that_it_turns_true)
{
    const char *text = "input x: int; input noise: float; never x == 1; chart c { every 15ms {}; when noise "
                       "> 9 -> s; state s }";
    for (uint32_t flags = 0; flags <= STANCE_GROUP_NO_SLEEP; flags += STANCE_GROUP_NO_SLEEP) {
        stance_instance it = stance_spawn(
            group_with(text, (stance_group_options){.flags = flags | STANCE_GROUP_CHECK_NEVER}), NULL);
        for (int frame = 0; frame < 30; frame++) {
            assert_ok(stance_set_int(it, ID("x"), frame % 10 > 0));
            assert_ok(stance_set_float(it, ID("noise"), frame % 4 ? 0 : 1));
            blob save = save_of(it);
            if (frame % 10 == 4)
                assert_ok(stance_load_save(it, save.bytes, save.size, 0));
            if (frame % 10 == 7)
                assert_ok(stance_group_reload(it.group, chart_of(text)));
            ck_assert_int_eq(stance_tick(it.group, MS(10)), frame % 10 == 1 ? STANCE_ERROR_NEVER : STANCE_OK);
            ck_assert_str_eq(heard(it.group), frame % 10 == 1 ? "error" : "");
        }
    }
}
END_TEST

SUITE("edits", deleting_a_timer_above_another_leaves_that_one_running,
      inserting_a_timer_fires_no_old_action_again, a_renamed_clip_plays_on_and_its_state_sees_it_finish,
      a_play_that_names_another_clip_plays_it_from_the_same_fraction,
      a_layer_whose_state_vanishes_stops_and_its_hitbox_never_opens_again,
      the_dead_stay_dead_when_their_state_moves_under_another_parent,
      a_number_keeps_its_value_between_float_and_int, a_region_that_an_edit_adds_counts_its_time_from_then,
      without_an_edit_a_plain_loop_keeps_its_cycles,
      without_an_edit_a_locked_blend_at_two_nodes_keeps_its_choice,
      without_an_edit_a_blend_at_two_nodes_keeps_its_fade_and_restart,
      a_layer_follows_an_edit_of_what_the_entry_actions_play,
      the_same_fraction_of_a_pingpong_is_its_position_in_the_clip,
      the_dead_stay_dead_when_the_states_around_them_are_renamed_or_removed,
      a_renamed_clip_plays_on_when_a_transition_has_started_it,
      a_clip_that_fades_out_does_not_jump_when_an_edit_makes_it_longer_or_ends_its_loop,
      a_state_that_becomes_a_parallel_enters_what_its_initial_names,
      a_weight_that_fades_does_not_jump_when_its_layer_gets_another_clip,
      a_history_goes_with_its_state_under_another_parent,
      a_state_gets_the_marker_that_an_edit_puts_behind_its_playhead,
      without_an_edit_a_marker_that_has_gone_by_is_not_offered_again,
      a_never_is_reported_once_each_time_that_it_turns_true)
