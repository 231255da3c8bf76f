// The rules by which an instance moves to an edited chart. Each test moves it both by a reload and by a save.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <string.h>

static void edit(stance_instance it, const char *text)
{
    blob save = save_of(it);
    stance_instance heir = instance_of(text);
    assert_ok(stance_load_save(heir, save.bytes, save.size, 0));
    assert_ok(stance_group_reload(it.group, chart_of(text)));
    ck_assert(same_bytes(save_of(heir), save_of(it)) && !*heard(it.group) && !*heard(heir.group));
}

// Runs one version for a while, and moves on to the other.
static stance_instance edited_after(const char *before, int milliseconds, const char *after)
{
    stance_instance it = instance_of(before);
    after_ms(it, milliseconds);
    edit(it, after);
    return it;
}

static void send(stance_instance it, const char *event)
{
    assert_ok(stance_send(it, ID(event), NULL, 0));
}

START_TEST(a_value_keeps_what_it_holds_if_its_type_fits)
{
    stance_instance it = edited_after(
        "enum tool { axe, saw, awl }; var same, widened, retyped, moved: int; var kept, lost: tool; var "
        "narrowed: float\n"
        "chart c { entry { same = 1; widened = 2; retyped = 3; moved = 4; kept = saw; lost = awl; narrowed = "
        "5 } }",
        0,
        "enum tool { saw, axe }; var added: int = 9; var same: int; var widened: float; var retyped: bool\n"
        "input moved: int; var kept, lost: tool = axe; var narrowed: int = 8; chart c {}");
    ck_assert(number_of(it, "same") == 1 && number_of(it, "widened") == 2 && number_of(it, "moved") == 4);
    ck_assert(number_of(it, "retyped") == 0 && number_of(it, "narrowed") == 5 && number_of(it, "added") == 9);
    stance_id kept, lost;
    ck_assert(!stance_get_enum(it, ID("kept"), &kept) && !stance_get_enum(it, ID("lost"), &lost));
    ck_assert(kept == ID("saw") && lost == ID("axe"));
}
END_TEST

START_TEST(a_facing_restarts_only_if_its_sectors_changed)
{
    stance_instance it = instance_of("input y: float; facing f by (0, y); facing g by (0, y); chart c {}");
    stance_set_float(it, ID("y"), 1);
    after_ms(it, 0);
    stance_set_float(it, ID("y"), 0);
    edit(it, "input y: float; facing f by (0, y) deadzone 1; facing g by (0, y) sectors 4; chart c {}");
    after_ms(it, 0);
    ck_assert(number_of(it, "f") == 2 && number_of(it, "g") == 0);
}
END_TEST

START_TEST(a_sent_or_held_event_stays_if_its_parameters_still_fit)
{
    for (int is_held = 0; is_held <= 1; is_held++) {
        stance_instance it =
            started("event same(n: int) buffer 1s, other(n: int) buffer 1s, gone buffer 1s; chart c {}");
        assert_ok(stance_send(it, ID("other"), (stance_value[]){stance_int(3)}, 1));
        send(it, "gone");
        assert_ok(stance_send(it, ID("same"), (stance_value[]){stance_int(4)}, 1));
        if (is_held)
            after_ms(it, 10);
        edit(it, "event other(n: float) buffer 1s, same(n: int); var sum: float\n"
                 "chart c { on same { sum += n }; on other { sum += n } }");
        after_ms(it, 0);
        ck_assert(number_of(it, "sum") == 7);
    }
}
END_TEST

START_TEST(a_kept_state_runs_no_action_and_a_missing_child_is_entered_at_the_next_tick)
{
    stance_instance it = edited_after(
        "signal out; parallel chart c { region r { state old { exit emit out } }; region s }", 100,
        "signal again, first, second\n"
        "parallel chart c { entry emit again\n"
        "  region r { entry emit again; initial b; state a; state b { entry emit first } }\n"
        "  region s; region t { entry emit second } }");
    ck_assert(stance_in(it, ID("r")) && !stance_in(it, ID("r.old")) &&
              stance_elapsed(it, ID("r")) == MS(100));
    ck_assert_str_eq(after_ms(it, 10), "emit first, emit second");
    ck_assert_str_eq(leaves_of(it), "r.b s t");
    ck_assert_int_eq(stance_elapsed(it, ID("r.b")), MS(10));
}
END_TEST

START_TEST(a_former_parallel_keeps_its_first_active_child)
{
    stance_instance it =
        edited_after("parallel chart c { region a; region b }", 0, "chart c { state z; state a; state b }");
    after_ms(it, 0);
    ck_assert_str_eq(leaves_of(it), "a");
}
END_TEST

static const char *with_history(const char *depth, const char *target, const char *inner)
{
    return text_of("event go; chart c { state p { %s history h; state a { on go -> %s }\n"
                   "  state q { state x; state %s; on go -> away } }; state away { on go -> p.h } }",
                   depth, target, inner);
}

START_TEST(a_history_is_kept_if_its_states_are)
{
    const struct {
        const char *before, *after, *inner, *leaf;
    } cases[] = {{"deep", "deep", "y", "p.q.y"},
                 {"deep", "", "y", "p.q.x"},
                 {"", "", "z", "p.q.x"},
                 {"deep", "deep", "z", "p.a"}};
    for (size_t i = 0; i < LENGTH_OF(cases); i++) {
        stance_instance it = started(with_history(cases[i].before, "y", "y"));
        send(it, "go");
        send(it, "go");
        after_ms(it, 0);
        edit(it, with_history(cases[i].after, "x", cases[i].inner));
        send(it, "go");
        after_ms(it, 0);
        ck_assert_str_eq(leaves_of(it), cases[i].leaf);
    }
}
END_TEST

// The milliseconds left on each timer, 300 ms after the first lines started and the second took their place.
static const char *timers_left(const char *before, const char *after)
{
    const char *head = "input wait: duration = 1s; signal ring; chart c {";
    stance_instance it = edited_after(text_of("%s %s }", head, before), 300, text_of("%s %s }", head, after));
    stance_timer timers[4];
    const char *list = "";
    for (size_t i = 0; i < stance_timers(it, timers, LENGTH_OF(timers), sizeof *timers); i++)
        list = text_of("%s %d", list, (int)(timers[i].left / MS(1)));
    return text_of("%s; %s", list, after_ms(it, 0));
}

START_TEST(timers_are_matched_in_the_order_written)
{
    ck_assert_str_eq(timers_left("after 1s {}", "after 500ms {}; after 2s {}"), " 200 2000; ");
    ck_assert_str_eq(timers_left("after 1s {}", "after 100ms { emit ring }"), " 0; emit ring");
    ck_assert_str_eq(timers_left("after 100ms {}", "after 1s { emit ring }"), "; ");
    ck_assert_str_eq(timers_left("every 200ms {}", "every 500ms {}"), " 400; ");
    ck_assert_str_eq(timers_left("after 1s {}", "every 1s {}"), " 1000; ");
    ck_assert_str_eq(timers_left("after wait {}", "after wait * 5 {}"), " 700; ");
    ck_assert_str_eq(timers_left("after wait {}", "after 2s {}"), " 1700; ");
    ck_assert_str_eq(timers_left("after 1s {}; after 2s {}", "after 3s {}"), " 2700; ");
}
END_TEST

START_TEST(a_finished_chart_stays_finished)
{
    stance_instance it =
        edited_after("chart c { final z }", 10, "chart c { after 1ms -> a; state a; final z }");
    ck_assert(stance_done(it) && !*after_ms(it, 10) && stance_in(it, ID("z")));
    edit(it, "chart c { state a }");
    ck_assert(!stance_done(it) && !*after_ms(it, 10) && stance_in(it, ID("a")));
}
END_TEST

// What is heard in the 100 ms after an edit at 700 ms, and the pose then.
static const char *after_edit(const char *before, const char *after)
{
    stance_instance it = edited_after(before, 700, after);
    const char *reports = after_ms(it, 100);
    return text_of("%s; %s", reports, pose_of(it));
}

START_TEST(a_position_is_kept_as_a_time_and_wraps_or_clamps)
{
    const char *before = "clip a 1s; chart c { entry play a }";
    ck_assert_str_eq(after_edit(before, "clip a 2s; chart c { entry play a speed 3 }"), "; a 1000 1");
    ck_assert_str_eq(after_edit(before, "clip a 500ms loop; chart c { entry play a }"), "; a 300 1");
    ck_assert_str_eq(after_edit(before, "clip a 500ms; chart c { entry play a }"), "finish base a; a 500 1");
    before = "clip a 500ms; chart c { entry play a }";
    ck_assert_str_eq(after_edit(before, "clip a 400ms; chart c { entry play a }"), "; a 400 1");
    ck_assert_str_eq(after_edit(before, "clip a 1s; chart c { entry play a }"), "; a 600 1");
}
END_TEST

START_TEST(a_play_is_matched_by_state_layer_motion_and_order)
{
    ck_assert_str_eq(after_edit("clip a, b 9s; chart c { entry { play a speed 5; play a } }",
                                "clip a, b 9s; chart c { entry { play b; play a speed 7; play a speed 2 } }"),
                     "; a 900 1");
    ck_assert_str_eq(after_edit("clip a 9s; chart c { entry play a speed random(2, 2) }",
                                "clip a 9s; chart c { entry play a speed random(5, 5) }"),
                     "; a 1600 1");
}
END_TEST

START_TEST(a_clip_whose_play_is_gone_plays_on_and_a_blend_that_nothing_plays_stops)
{
    ck_assert_str_eq(after_edit("clip a 9s { marker m at 750ms }; chart c { entry play a }",
                                "clip a 9s { marker m at 750ms }; chart c {}"),
                     "marker base m; a 800 1");
    ck_assert_str_eq(
        after_edit("input p: bool; clip a, b 9s; blend m by p { a, b }; chart c { entry play m }",
                   "input p: bool; clip a, b 9s; blend m by p { b, a }; chart c {}"),
        "stop base; ");
}
END_TEST

START_TEST(what_is_gone_closes_and_stops_under_its_old_name)
{
    const char *before = "clip a 1s { window w 0ms..1s }; chart c { layer arms { entry play a } }";
    ck_assert_str_eq(after_edit(before, "clip b 1s; chart c { layer arms }"), "close arms w, stop arms; ");
    ck_assert_str_eq(after_edit(before, "clip a 1s; chart c { state arms }"), "close arms w, stop arms; ");

    stance_instance it = edited_after(before, 10, "chart c {}");
    edit(it, "input x: int; chart c {}");
    blob pending = snapshot_of(it);
    assert_ok(stance_restore(it, pending.bytes, pending.size, 0));
    assert_ok(stance_despawn(it));
    stance_report reports[3];
    ck_assert_uint_eq(stance_read_reports(it.group, reports, 3, sizeof *reports), 2);
    ck_assert(reports[0].id == ID("w") && reports[0].layer == ID("arms") && reports[1].id == ID("a"));
    ck_assert(reports[0].index == STANCE_NO_INDEX && reports[0].layer_index == STANCE_NO_INDEX);
}
END_TEST

START_TEST(windows_close_and_open_to_fit_the_new_clip)
{
    ck_assert_str_eq(after_edit("clip a 1s { window kept 0ms..1s; window cut 0ms..1s; window late 900ms..1s "
                                "}; chart c { entry play a }",
                                "clip a 1s { window late 0ms..1s; window cut 0ms..700ms; window kept "
                                "1ms..1s; marker m at 600ms }\n"
                                "chart c { entry play a }"),
                     "close base cut, open base late; a 800 1");
}
END_TEST

START_TEST(fades_go_on)
{
    const char *before = "clip a, b 2s; chart c { state s { entry play a; after 600ms -> t }; state t { "
                         "entry play b fade 400ms } }";
    ck_assert_str_eq(after_edit(before, before), "; b 200 0.5, a 800 0.5");
    ck_assert_str_eq(after_edit(before, "clip a 500ms loop; clip b 2s; chart c { state t { entry play b } }"),
                     "; b 200 0.5, a 300 0.5");
    ck_assert_str_eq(after_edit(before, "clip b 2s; chart c { state t { entry play b fade 1s } }"),
                     "; b 200 0.5");
}
END_TEST

START_TEST(a_blend_keeps_its_lock_and_its_hysteresis)
{
    const char *const options[] = {"lock", "hysteresis 0.5"};
    for (size_t i = 0; i < LENGTH_OF(options); i++) {
        const char *head = text_of("input x: float; clip a, b, z 1s loop; blend outer by true { z, m }\n"
                                   "chart c { entry play outer }; blend m by x %s",
                                   options[i]);
        stance_instance it = started(text_of("%s { a at 0, b at 1 }", head));
        stance_set_float(it, ID("x"), 0.6F);
        after_ms(it, 100);
        edit(it, text_of("%s { z at -1, a at 0, b at 1 }", head));
        ck_assert_str_eq(after_ms(it, 100), "");
        ck_assert_str_eq(pose_of(it), "a 200 1");
    }
}
END_TEST

START_TEST(a_blends_nodes_can_be_added_moved_and_removed_in_mid_stride)
{
    const char *head = "input v: float = 2; clip walk, jog, run 1s loop; chart c { entry play move }; blend "
                       "move by v smooth";
    const struct {
        const char *nodes, *reports, *pose;
    } edits[] = {{"walk at 0, jog at 2.5, run at 8", "play base jog", "walk 200 0.2, jog 200 0.8"},
                 {"walk at 0, jog at 1, run at 5", "", "jog 300 0.75, run 300 0.25"},
                 {"walk at 0, run at 2.5", "play base run", "walk 400 0.2, run 400 0.8"}};
    stance_instance it = instance_of(text_of("%s { walk at 0, run at 8 }", head));
    after_ms(it, 100);
    for (size_t i = 0; i < LENGTH_OF(edits); i++) {
        edit(it, text_of("%s { %s }", head, edits[i].nodes));
        ck_assert_str_eq(after_ms(it, 100), edits[i].reports);
        ck_assert_str_eq(pose_of(it), edits[i].pose);
    }
}
END_TEST

static bool always(void *user, void *context)
{
    return user == context;
}

START_TEST(handles_users_predicates_and_unread_reports_outlive_the_old_chart)
{
    blob table = table_of("predicate p; signal hello(n: int); chart c { entry emit hello(5) }");
    stance_chart *old = stance_chart_load(table.bytes, table.size, NULL, NULL);
    stance_group *group = stance_group_create(old, NULL, NULL);
    stance_instance gone = stance_spawn(group, NULL), it = stance_spawn(group, &table);
    stance_despawn(gone);
    stance_bind_predicate(group, "p", always, &table);
    stance_set_time_scale(it, 0.5F);
    stance_tick(group, MS(100));
    stance_instance unborn = stance_spawn(group, NULL);

    const stance_chart *next = chart_of(
        "predicate q, p; signal yes, born; chart c { entry emit born; every 50ms if p { emit yes } }");
    assert_ok(stance_group_reload(group, next));
    stance_chart_destroy(old);
    stance_report unread;
    ck_assert_uint_eq(stance_read_reports(group, &unread, 1, sizeof unread), 1);
    ck_assert(strcmp(unread.name, "hello") == 0 && unread.arguments->as.integer == 5 &&
              unread.index == STANCE_NO_INDEX);
    ck_assert(stance_group_chart(group) == next && !stance_alive(gone) && stance_alive(unborn));
    ck_assert_str_eq(after_ms(it, 100), "emit born, emit yes");
    ck_assert_int_eq(stance_clock(it), MS(100));
    stance_group_destroy(group);
}
END_TEST

START_TEST(reloading_the_same_chart_on_every_frame_changes_nothing)
{
    stance_instance steady = instance_of(busy_text()), reloaded = instance_of(busy_text());
    for (uint32_t frame = 0; frame < 300; frame++) {
        assert_ok(stance_group_reload(reloaded.group, stance_group_chart(steady.group)));
        ck_assert_uint_eq(play_frames(reloaded.group, frame, frame + 1),
                          play_frames(steady.group, frame, frame + 1));
        ck_assert_str_eq(pose_of(reloaded), pose_of(steady));
    }
}
END_TEST

SUITE("reload", a_value_keeps_what_it_holds_if_its_type_fits, a_facing_restarts_only_if_its_sectors_changed,
      a_sent_or_held_event_stays_if_its_parameters_still_fit,
      a_kept_state_runs_no_action_and_a_missing_child_is_entered_at_the_next_tick,
      a_former_parallel_keeps_its_first_active_child, a_history_is_kept_if_its_states_are,
      timers_are_matched_in_the_order_written, a_finished_chart_stays_finished,
      a_position_is_kept_as_a_time_and_wraps_or_clamps, a_play_is_matched_by_state_layer_motion_and_order,
      a_clip_whose_play_is_gone_plays_on_and_a_blend_that_nothing_plays_stops,
      what_is_gone_closes_and_stops_under_its_old_name, windows_close_and_open_to_fit_the_new_clip,
      fades_go_on, a_blend_keeps_its_lock_and_its_hysteresis,
      a_blends_nodes_can_be_added_moved_and_removed_in_mid_stride,
      handles_users_predicates_and_unread_reports_outlive_the_old_chart,
      reloading_the_same_chart_on_every_frame_changes_nothing)
