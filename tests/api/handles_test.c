// Calls that take an instance as one integer.
#include "support/embedding.h"
#include "support/suite.h"

#include <string.h>

enum { ROOM = 32, BYTES = 4096 };

static const char text[] =
    "enum tool { axe, saw }\n"
    "input b: bool; input i: int; input x: float; input d: duration; input t: tool\n"
    "event go(n: int), late buffer 1s; timer rest; var roll: int\n"
    "clip a, z 1s loop { window w 0%..90%; curve grip = 0 at 0%, 1 at 100%; travel way = 0 at 0%, 2 at 100% "
    "}\n"
    "clip short 50ms; blend m by x smooth { a at 0, z at 4 }\n"
    "chart c { on go if n == 9 -> over; on go { roll = n + random(1, 1000000); start rest 2s }\n"
    "  parallel s { after 5s {}; layer legs { entry play m }; layer arms { entry play short } }; final over "
    "}";

static void drive_by_instance(stance_instance it)
{
    assert_ok(stance_set_seed(it, 77));
    assert_ok(stance_set_time_scale(it, 0.5F));
    assert_ok(stance_set_bool(it, ID("b"), true));
    assert_ok(stance_set_float(it, ID("x"), 1));
    assert_ok(stance_set_duration(it, ID("d"), MS(7)));
    assert_ok(stance_set_enum(it, ID("t"), ID("saw")));
    assert_ok(stance_set_int(it, ID("i"), 3));
    assert_ok(stance_send(it, ID("go"), (stance_value[]){stance_int(1)}, 1));
    assert_ok(stance_send(it, ID("late"), NULL, 0));
    assert_ok(stance_tick_instance(it, MS(400)));
}

static void drive_by_handle(stance_group *group, stance_handle it)
{
    assert_ok(stance_handle_set_seed(group, it, 77));
    assert_ok(stance_handle_set_time_scale(group, it, 0.5F));
    assert_ok(stance_handle_set_bool(group, it, ID("b"), true));
    assert_ok(stance_handle_set_float(group, it, ID("x"), 1));
    assert_ok(stance_handle_set_duration(group, it, ID("d"), MS(7)));
    assert_ok(stance_handle_set_enum(group, it, ID("t"), ID("saw")));
    assert_ok(stance_handle_set_int(group, it, ID("i"), 3));
    assert_ok(stance_handle_send(group, it, ID("go"), (stance_value[]){stance_int(1)}, 1));
    assert_ok(stance_handle_send(group, it, ID("late"), NULL, 0));
    assert_ok(stance_handle_tick_instance(group, it, MS(400)));
}

// It is not in the first slot, nor the first in its own.
static stance_handle driven(stance_group *group)
{
    stance_handle_spawn(group, NULL);
    assert_ok(stance_handle_despawn(group, stance_handle_spawn(group, NULL)));
    stance_handle it = stance_handle_spawn(group, group);
    drive_by_handle(group, it);
    return it;
}

START_TEST(calls_by_handle_change_an_instance_as_their_twins_do)
{
    stance_group *group = group_of(text);
    stance_handle it = driven(group);
    stance_instance twin = instance_of(text);
    drive_by_instance(twin);
    ck_assert(same_bytes(save_of(stance_instance_of(group, it)), save_of(twin)));
    assert_ok(stance_handle_set(group, it, ID("i"), (stance_value[]){stance_int(8)}));
    ck_assert(number_of(stance_instance_of(group, it), "i") == 8);
    assert_fails(stance_handle_set_bool(group, it, ID("i"), true), TYPE);
    ck_assert_ptr_eq(stance_handle_user(group, it), group);
    assert_ok(stance_handle_set_user(group, it, &twin));
    ck_assert_ptr_eq(stance_user(stance_instance_of(group, it)), &twin);
    assert_ok(stance_handle_send(group, it, ID("go"), (stance_value[]){stance_int(9)}, 1));
    assert_ok(stance_tick(group, 0));
    ck_assert(stance_handle_done(group, it));
}
END_TEST

START_TEST(queries_by_handle_answer_for_their_own_instance)
{
    stance_group *group = group_of(text);
    stance_handle it = driven(group);
    stance_value value;
    float x, y;
    ck_assert(!stance_handle_get(group, it, ID("i"), &value) && value.as.integer == 3);
    ck_assert(!stance_handle_get_blend_point(group, it, ID("m"), &x, &y) && x == 1 && y == 0);
    ck_assert(stance_handle_time_scale(group, it) == 0.5F && stance_handle_clock(group, it) == MS(200));
    ck_assert(stance_handle_alive(group, it) && !stance_handle_done(group, it));
    ck_assert(stance_handle_in(group, it, ID("s")) && stance_handle_elapsed(group, it, ID("s")) == MS(200));
    ck_assert_int_eq(stance_handle_timer_left(group, it, ID("rest")), MS(1800));
    ck_assert(stance_handle_finished(group, it, ID("arms")) &&
              !stance_handle_finished(group, it, ID("legs")));
    ck_assert_float_eq_tol(stance_handle_progress(group, it, ID("legs")), 0.2F, 1e-6F);
    ck_assert_int_eq(stance_handle_remaining(group, it, ID("legs")), MS(800));
    ck_assert(stance_handle_playing(group, it, ID("m")) && stance_handle_during(group, it, ID("w")));
    ck_assert(stance_handle_layer_during(group, it, ID("legs"), ID("w")));
    ck_assert_double_eq_tol(stance_handle_curve(group, it, ID("grip")), 0.2, 1e-6);
    ck_assert_double_eq_tol(stance_handle_travel(group, it, ID("way")), 0.4, 1e-6);

    stance_sample samples[ROOM];
    stance_item states[ROOM];
    stance_timer timer;
    stance_held_event held;
    ck_assert(stance_handle_pose(group, it, samples, ROOM, sizeof *samples) == 3 &&
              samples[2].clip == ID("short"));
    ck_assert(stance_handle_active_states(group, it, states, ROOM, sizeof *states) == 4 &&
              states[1].id == ID("s"));
    ck_assert(stance_handle_timers(group, it, &timer, 1, sizeof timer) == 1 && timer.left == MS(4800));
    ck_assert(stance_handle_held_events(group, it, &held, 1, sizeof held) == 1 && held.left == MS(800));
}
END_TEST

START_TEST(a_snapshot_and_a_save_by_handle_go_back_in_time)
{
    stance_group *group = group_of(text);
    stance_handle it = driven(group);
    uint8_t snapshot[BYTES], save[BYTES];
    size_t snapshot_size, save_size;
    assert_ok(stance_handle_snapshot(group, it, snapshot, BYTES, &snapshot_size, 0));
    assert_ok(stance_tick(group, MS(200)));
    assert_ok(stance_handle_save(group, it, save, BYTES, &save_size, 0));
    assert_ok(stance_handle_restore(group, it, snapshot, snapshot_size, 0));
    ck_assert_int_eq(stance_handle_clock(group, it), MS(200));
    assert_ok(stance_handle_load_save(group, it, save, save_size, 0));
    ck_assert_int_eq(stance_handle_clock(group, it), MS(300));
}
END_TEST

// `sound` is an instance whose snapshot and save would do.
static void assert_changes_are_refused(stance_group *group, stance_handle bad, stance_instance sound)
{
    blob snapshot = snapshot_of(sound), save = save_of(sound);
    uint8_t bytes[BYTES];
    size_t size;
    stance_value value = stance_int(1);
    float x, y;
    const stance_status statuses[] = {stance_handle_despawn(group, bad),
                                      stance_handle_set_user(group, bad, NULL),
                                      stance_handle_set_seed(group, bad, 1),
                                      stance_handle_set_time_scale(group, bad, 2),
                                      stance_handle_tick_instance(group, bad, MS(1)),
                                      stance_handle_set_bool(group, bad, ID("b"), false),
                                      stance_handle_set_bool(group, bad, ID("b"), true),
                                      stance_handle_set_int(group, bad, ID("i"), 0),
                                      stance_handle_set_float(group, bad, ID("x"), 0),
                                      stance_handle_set_duration(group, bad, ID("d"), 0),
                                      stance_handle_set_enum(group, bad, ID("t"), ID("axe")),
                                      stance_handle_set(group, bad, ID("i"), &value),
                                      stance_handle_send(group, bad, ID("late"), NULL, 0),
                                      stance_handle_get(group, bad, ID("i"), &value),
                                      stance_handle_get_blend_point(group, bad, ID("m"), &x, &y),
                                      stance_handle_snapshot(group, bad, bytes, BYTES, &size, 0),
                                      stance_handle_restore(group, bad, snapshot.bytes, snapshot.size, 0),
                                      stance_handle_save(group, bad, bytes, BYTES, &size, 0),
                                      stance_handle_load_save(group, bad, save.bytes, save.size, 0)};
    for (size_t i = 0; i < LENGTH_OF(statuses); i++)
        ck_assert_msg(statuses[i] == STANCE_ERROR_STALE, "call %zu gave %d", i, statuses[i]);
}

static void assert_queries_give_nothing(stance_group *group, stance_handle bad)
{
    ck_assert(!stance_handle_alive(group, bad) && !stance_alive(stance_instance_of(group, bad)));
    ck_assert(!stance_handle_user(group, bad) && stance_handle_time_scale(group, bad) == 0);
    ck_assert(!stance_handle_clock(group, bad) && !stance_handle_done(group, bad));
    ck_assert(!stance_handle_in(group, bad, ID("s")) && !stance_handle_elapsed(group, bad, ID("s")));
    ck_assert(!stance_handle_timer_left(group, bad, ID("rest")) &&
              !stance_handle_finished(group, bad, ID("arms")));
    ck_assert(stance_handle_progress(group, bad, ID("legs")) == 0 &&
              !stance_handle_remaining(group, bad, ID("legs")));
    ck_assert(!stance_handle_playing(group, bad, ID("m")) && !stance_handle_during(group, bad, ID("w")));
    ck_assert(!stance_handle_layer_during(group, bad, ID("legs"), ID("w")));
    ck_assert(stance_handle_curve(group, bad, ID("grip")) == 0 &&
              stance_handle_travel(group, bad, ID("way")) == 0);
    ck_assert(!stance_handle_pose(group, bad, NULL, 0, sizeof(stance_sample)));
    ck_assert(!stance_handle_active_states(group, bad, NULL, 0, sizeof(stance_item)));
    ck_assert(!stance_handle_timers(group, bad, NULL, 0, sizeof(stance_timer)));
    ck_assert(!stance_handle_held_events(group, bad, NULL, 0, sizeof(stance_held_event)));
}

START_TEST(a_stale_or_made_up_handle_is_refused_by_every_call_and_changes_nothing)
{
    stance_group *group = group_of(text);
    stance_handle reused = stance_handle_spawn(group, group);
    assert_ok(stance_handle_despawn(group, reused));
    drive_by_handle(group, stance_handle_spawn(group, group));
    stance_handle it = stance_handle_spawn(group, group), freed = stance_handle_spawn(group, group);
    drive_by_handle(group, it);
    assert_ok(stance_handle_despawn(group, freed));
    const stance_handle next_generation = UINT64_C(1) << 28;
    const stance_handle bad[] = {0,
                                 1,
                                 2,
                                 reused,
                                 freed,
                                 freed + next_generation,
                                 it + next_generation,
                                 it + 1000,
                                 it | UINT64_C(1) << 53,
                                 it | UINT64_C(1) << 63,
                                 next_generation - 1,
                                 UINT64_MAX};
    blob before = group_snapshot_of(group);
    for (size_t i = 0; i < LENGTH_OF(bad); i++) {
        assert_changes_are_refused(group, bad[i], stance_instance_of(group, it));
        assert_queries_give_nothing(group, bad[i]);
    }
    assert_changes_are_refused(NULL, it, stance_instance_of(group, it));
    assert_queries_give_nothing(NULL, it);
    ck_assert(same_bytes(group_snapshot_of(group), before));
}
END_TEST

START_TEST(no_instance_has_the_handle_0)
{
    stance_group *group = group_of(text);
    ck_assert(!stance_handle_of((stance_instance){0}) && !stance_handle_spawn(NULL, NULL));
    ck_assert(!stance_handle_at(NULL, 0) && !stance_handle_at(group, 0) &&
              !stance_handle_at(group, UINT32_MAX));
    assert_ok(stance_handle_despawn(group, stance_handle_spawn(group, NULL)));
    ck_assert(!stance_handle_at(group, 0));
}
END_TEST

START_TEST(each_instance_of_a_slot_has_a_new_handle_that_a_double_holds)
{
    stance_group *group = group_with("chart c {}", (stance_group_options){.reports = STANCE_REPORTS_NONE});
    stance_handle first = stance_handle_spawn(group, NULL), previous = first;
    for (int i = 0; i < 1000; i++) {
        assert_ok(stance_handle_despawn(group, previous));
        stance_instance instance = stance_spawn(group, NULL), found;
        stance_handle it = stance_handle_of(instance);
        found = stance_instance_of(group, it);
        ck_assert(it != previous && it != first && it < UINT64_C(1) << 53 &&
                  it == stance_handle_at(group, 0));
        ck_assert(stance_handle_slot(it) == 0 && memcmp(&found, &instance, sizeof found) == 0);
        ck_assert(!stance_handle_alive(group, previous));
        previous = it;
    }
    ck_assert_uint_eq(stance_handle_slot(stance_handle_spawn(group, NULL)), 1);
}
END_TEST

START_TEST(a_report_carries_the_handle_of_its_instance_to_the_last)
{
    stance_group *group = group_with(text, (stance_group_options){.reports = EVERY_REPORT});
    stance_handle it = driven(group);
    assert_ok(stance_group_reload(group, chart_of("chart c {}")));
    heard(group);
    assert_ok(stance_handle_tick_instance(group, it, 0));
    assert_ok(stance_handle_despawn(group, it));
    stance_report report = {0};
    while (stance_read_reports(group, &report, 1, sizeof report))
        ck_assert(report.handle == it && stance_handle_of(report.instance) == it);
    ck_assert_uint_eq(report.kind, STANCE_REPORT_DESPAWN);
}
END_TEST

START_TEST(a_handle_outlives_a_reload_and_comes_back_with_a_restore)
{
    stance_group *group = group_of(text);
    stance_handle it = driven(group);
    assert_ok(stance_group_reload(group, chart_of(text)));
    blob snapshot = group_snapshot_of(group);
    assert_ok(stance_handle_despawn(group, it));
    stance_handle later = stance_handle_spawn(group, NULL);
    assert_ok(stance_group_restore(group, snapshot.bytes, snapshot.size, 0));
    ck_assert(stance_handle_clock(group, it) == MS(200) && !stance_handle_alive(group, later));
}
END_TEST

SUITE("handles", calls_by_handle_change_an_instance_as_their_twins_do,
      queries_by_handle_answer_for_their_own_instance, a_snapshot_and_a_save_by_handle_go_back_in_time,
      a_stale_or_made_up_handle_is_refused_by_every_call_and_changes_nothing, no_instance_has_the_handle_0,
      each_instance_of_a_slot_has_a_new_handle_that_a_double_holds,
      a_report_carries_the_handle_of_its_instance_to_the_last,
      a_handle_outlives_a_reload_and_comes_back_with_a_restore)
