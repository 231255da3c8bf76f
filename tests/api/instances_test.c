// Handles, clocks, seeds, queries, and the limits of a tick.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char swinging[] = "input x: float; input b: bool; event go; signal rang, bye\n"
                               "clip swing 400ms frames 4 { window hitbox 100ms..300ms }\n"
                               "chart c {\n"
                               "  exit emit bye\n"
                               "  state a { entry play swing; after 1s -> z { emit rang }\n"
                               "    every 700ms {} }\n"
                               "  final z\n"
                               "}";

static void assert_stale(stance_instance it, blob snapshot, blob save)
{
    stance_value value = stance_float(1);
    size_t size;
    const stance_status statuses[] = {stance_despawn(it),
                                      stance_set_user(it, NULL),
                                      stance_set_seed(it, 1),
                                      stance_set_time_scale(it, 1),
                                      stance_tick_instance(it, 1),
                                      stance_set_bool(it, ID("b"), true),
                                      stance_set_int(it, ID("x"), 1),
                                      stance_set_float(it, ID("x"), 1),
                                      stance_set(it, ID("x"), &value),
                                      stance_get(it, ID("x"), &value),
                                      stance_get_float(it, ID("x"), &value.as.real),
                                      stance_send(it, ID("go"), NULL, 0),
                                      stance_snapshot(it, NULL, 0, &size, 0),
                                      stance_restore(it, snapshot.bytes, snapshot.size, 0),
                                      stance_save(it, NULL, 0, &size, 0),
                                      stance_load_save(it, save.bytes, save.size, 0),
                                      stance_record(it, NULL, NULL)};
    for (size_t i = 0; i < LENGTH_OF(statuses); i++)
        ck_assert_msg(statuses[i] == STANCE_ERROR_STALE, "call %zu gave %d", i, statuses[i]);
    ck_assert(!stance_alive(it) && !stance_user(it) && stance_time_scale(it) == 0 && !stance_clock(it));
    ck_assert(!stance_done(it) && !stance_in(it, ID("a")) && !stance_elapsed(it, ID("a")));
    ck_assert(!stance_finished(it, ID("base")) && stance_progress(it, ID("base")) == 0);
    ck_assert(!stance_playing(it, ID("swing")) && !stance_during(it, ID("hitbox")));
    ck_assert(!stance_pose(it, NULL, 0, 0) && !stance_active_states(it, NULL, 0, 0) &&
              !stance_timers(it, NULL, 0, 0));
}

START_TEST(a_stale_handle_is_refused_even_when_its_slot_is_used_again)
{
    stance_instance old = started(swinging);
    stance_group *group = old.group;
    blob snapshot = snapshot_of(old), save = save_of(old);
    assert_ok(stance_despawn(old));
    assert_stale(old, snapshot, save);

    stance_instance next = stance_spawn(group, group);
    after_ms(next, 200);
    blob before = group_snapshot_of(group);
    ck_assert_uint_eq(next.slot, old.slot);
    assert_stale(old, snapshot, save);
    assert_stale((stance_instance){0}, snapshot, save);
    assert_stale((stance_instance){group, 1, 1}, snapshot, save);
    assert_stale((stance_instance){group, UINT32_MAX, 1}, snapshot, save);
    ck_assert(same_bytes(before, group_snapshot_of(group)) && stance_user(next) == group);
}
END_TEST

START_TEST(a_spawn_takes_the_lowest_free_slot_and_growth_keeps_every_instance)
{
    enum { COUNT = 200 };
    static stance_instance all[COUNT];
    stance_group *group = group_of(swinging);
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        all[slot] = stance_spawn(group, &all[slot]);
        stance_set_float(all[slot], ID("x"), (float)slot);
    }
    for (uint32_t slot = 0; slot < COUNT; slot++) {
        stance_instance found = stance_instance_at(group, slot);
        ck_assert(found.generation == all[slot].generation && stance_user(found) == &all[slot]);
        ck_assert(number_of(all[slot], "x") == slot);
    }
    ck_assert(!stance_despawn(all[150]) && !stance_despawn(all[7]) && !stance_despawn(all[COUNT - 1]));
    ck_assert(!stance_instance_at(group, 7).group && !stance_instance_at(group, COUNT).group);
    stance_stats stats;
    assert_ok(stance_group_stats(group, &stats, sizeof stats));
    ck_assert(stats.instances == COUNT - 3 && stats.slots == COUNT && stats.capacity >= COUNT);
    ck_assert_uint_ge(stats.bytes, (uint64_t)stats.capacity * stats.instance_bytes);
    for (const uint32_t *slot = (const uint32_t[]){7, 150, COUNT - 1, COUNT, 0}; *slot; slot++)
        ck_assert_uint_eq(stance_spawn(group, NULL).slot, *slot);
    ck_assert(!stance_set_user(all[0], NULL) && !stance_user(all[0]));
}
END_TEST

START_TEST(an_instance_starts_at_its_first_tick_and_unwinds_when_despawned)
{
    stance_instance it = instance_of(swinging), unborn;
    ck_assert(!stance_in(it, ID("")) && !*leaves_of(it) && !*pose_of(it) && !stance_timers(it, NULL, 0, 0));
    ck_assert_str_eq(after_ms(it, 200), "play base swing, open base hitbox");
    unborn = stance_spawn(it.group, NULL);
    assert_ok(stance_despawn(unborn));
    ck_assert_str_eq(heard(it.group), "");
    assert_ok(stance_despawn(it));
    ck_assert_str_eq(heard(it.group), "emit bye, close base hitbox, stop base");
}
END_TEST

START_TEST(queries_follow_an_instance_that_sleeps)
{
    stance_instance it = started(swinging);
    after_ms(it, 150);
    after_ms(it, 50);
    ck_assert(stance_clock(it) == MS(200) && stance_elapsed(it, ID("a")) == MS(200));
    ck_assert(stance_in(it, ID("")) && stance_in(it, ID("a")) && !stance_in(it, ID("z")) &&
              !stance_elapsed(it, ID("z")));
    ck_assert(stance_playing(it, ID("swing")) && stance_during(it, ID("hitbox")) &&
              !stance_finished(it, ID("base")));
    ck_assert(stance_progress(it, ID("base")) == 0.5F);
    ck_assert(!stance_in(it, ID("swing")) && !stance_playing(it, ID("a")) && !stance_during(it, 0));

    stance_timer timers[2];
    ck_assert_uint_eq(stance_timers(it, timers, 2, sizeof *timers), 2);
    ck_assert(timers[0].left == MS(800) && timers[0].line == 5 && !timers[0].repeats &&
              timers[0].state == ID("a"));
    ck_assert(timers[1].left == MS(500) && timers[1].transition_index == 1 && timers[1].repeats &&
              timers[1].state_index == 1);
    ck_assert_str_eq(after_ms(it, 800), "close base hitbox, finish base swing, emit rang, done");
    ck_assert(stance_done(it) && stance_finished(it, ID("base")) && !stance_timers(it, NULL, 0, 0));
}
END_TEST

START_TEST(a_named_timer_tells_what_is_left_on_the_instances_own_clock)
{
    stance_instance it = started("timer idle, cooldown; chart c { entry start cooldown 1s }");
    assert_ok(stance_set_time_scale(it, 0.5));
    after_ms(it, 500);
    ck_assert_int_eq(stance_timer_left(it, ID("cooldown")), MS(750));
    ck_assert(!stance_timer_left(it, ID("idle")) && !stance_timer_left(it, ID("c")));
    after_ms(it, 1500);
    ck_assert_int_eq(stance_timer_left(it, ID("cooldown")), 0);
}
END_TEST

START_TEST(named_timers_waits_and_latches_count_toward_a_loop)
{
    static const char *const loops[] = {
        "timer t; chart c { when not running(t) { start t 0.0005ms } }",
        "input d: duration = 0.0005ms; chart c { state s { when elapsed >= d -> s } }",
        "var b: bool; chart c { when b { b = false }; when not b { b = true } }",
    };
    for (size_t i = 0; i < LENGTH_OF(loops); i++)
        assert_fails(stance_tick(instance_of(loops[i]).group, MS(10)), LOOP);
}
END_TEST

START_TEST(a_sample_carries_all_that_a_renderer_needs)
{
    stance_instance it = started("clip idle, run 1s loop frames 10\n"
                                 "chart c { layer legs { weight 0.5; entry play run speed 2 } }");
    after_ms(it, 1625);
    stance_sample sample;
    ck_assert_uint_eq(stance_pose(it, NULL, 0, 0), 1);
    ck_assert_uint_eq(stance_pose(it, &sample, 1, sizeof sample), 1);
    ck_assert(sample.layer == ID("legs") && sample.layer_index == 1 &&
              strcmp(sample.layer_name, "legs") == 0);
    ck_assert(sample.clip == ID("run") && sample.clip_index == 1 && strcmp(sample.clip_name, "run") == 0);
    ck_assert(sample.time == MS(250) && sample.phase == 0.25 && sample.frame == 2 && sample.cycles == 3);
    ck_assert(sample.rate == 2 && sample.weight == 0.5 && sample.flags == STANCE_IS_LOOP);
}
END_TEST

START_TEST(a_sample_says_whether_its_clip_is_outgoing)
{
    stance_instance it = started("clip run 1s loop; clip fall 1s\n"
                                 "chart c { entry play run; after 1s { play fall fade 1s } }");
    after_ms(it, 1500);
    stance_sample pose[2];
    ck_assert_uint_eq(stance_pose(it, pose, 2, sizeof *pose), 2);
    ck_assert(pose[0].flags == 0 && pose[1].flags == (STANCE_IS_LOOP | STANCE_IS_OUTGOING));
}
END_TEST

START_TEST(a_blend_point_is_what_its_expressions_give_now)
{
    stance_instance it =
        started("input v: float = 3; clip a, b 1s loop; blend line by v * 2 { a at 0, b at 1 }\n"
                "blend plane by (v, -v) { a at (0, 0), b at (1, 1) }; chart c { entry play line }");
    float x, y;
    ck_assert(!stance_get_blend_point(it, ID("line"), &x, &y) && x == 6 && y == 0);
    ck_assert(!stance_get_blend_point(it, ID("plane"), &x, &y) && x == 3 && y == -3);
    assert_fails(stance_get_blend_point(it, ID("a"), &x, &y), NAME);
    assert_fails(stance_get_blend_point(it, ID("line"), &x, NULL), ARGUMENT);
    assert_fails(stance_get_blend_point((stance_instance){0}, ID("line"), &x, &y), STALE);
}
END_TEST

START_TEST(a_time_scale_slows_or_freezes_one_instance_alone)
{
    stance_instance slow = started(swinging), other = stance_spawn(slow.group, NULL);
    assert_ok(stance_set_time_scale(slow, 0.25F));
    after_ms(slow, 200);
    ck_assert(stance_clock(slow) == MS(50) && stance_clock(other) == MS(200) &&
              stance_time_scale(slow) == 0.25F);
    assert_ok(stance_despawn(other));
    heard(slow.group);
    assert_ok(stance_set_time_scale(slow, 0));
    ck_assert_str_eq(after_ms(slow, 60000), "");
    assert_ok(stance_set_time_scale(slow, 50));
    ck_assert_str_eq(after_ms(slow, 1), "open base hitbox");

    assert_fails(stance_set_time_scale(slow, -0.5F), ARGUMENT);
    assert_fails(stance_set_time_scale(slow, NAN), ARGUMENT);
    assert_fails(stance_set_time_scale(slow, 1000.5F), LIMIT);
    ck_assert(stance_time_scale(slow) == 50 && stance_clock(slow) == MS(100));
    assert_ok(stance_set_time_scale(slow, 1000));
    assert_ok(stance_tick(slow.group, HOUR));
    ck_assert_int_eq(stance_clock(slow), 1000 * HOUR + MS(100));
}
END_TEST

START_TEST(a_frozen_instance_still_takes_events)
{
    stance_instance it = started("event go; signal went; chart c { on go { emit went } }");
    stance_set_time_scale(it, 0);
    stance_send(it, ID("go"), NULL, 0);
    ck_assert_str_eq(after_ms(it, 16), "emit went");
    ck_assert_int_eq(stance_clock(it), 0);
}
END_TEST

START_TEST(a_scaled_clock_loses_nothing_to_rounding)
{
    stance_instance it = started(swinging);
    stance_set_time_scale(it, 0.1F);
    for (int flick = 0; flick < 1000; flick++)
        stance_tick(it.group, 1);
    ck_assert_int_eq(stance_clock(it), 100);
}
END_TEST

START_TEST(an_instance_can_be_ticked_alone)
{
    stance_instance still = started(swinging), alone = stance_spawn(still.group, NULL);
    assert_ok(stance_tick_instance(alone, MS(250)));
    ck_assert_str_eq(heard(still.group), "play base swing, open base hitbox");
    ck_assert(stance_clock(still) == 0 && stance_clock(alone) == MS(250));
    ck_assert_str_eq(after_ms(still, 50), "close base hitbox");
    ck_assert(stance_clock(still) == MS(50) && stance_clock(alone) == MS(300));
}
END_TEST

START_TEST(seeds_differ_unless_the_game_makes_them_equal)
{
    stance_group *group = group_of("var n: int; chart c { entry n = random(0, 2000000000) }");
    stance_instance its[4];
    for (size_t i = 0; i < LENGTH_OF(its); i++)
        its[i] = stance_spawn(group, NULL);
    ck_assert(!stance_set_seed(its[2], UINT64_MAX) && !stance_set_seed(its[3], UINT64_MAX));
    after_ms(its[0], 0);
    double first = number_of(its[0], "n");
    ck_assert(first != number_of(its[1], "n") && number_of(its[2], "n") == number_of(its[3], "n"));
    stance_despawn(its[0]);
    its[0] = stance_spawn(group, NULL);
    after_ms(its[0], 0);
    ck_assert(first != number_of(its[0], "n"));
}
END_TEST

START_TEST(a_tick_may_last_an_hour_and_no_longer)
{
    stance_instance it = started(swinging);
    assert_fails(stance_tick(it.group, HOUR + 1), LIMIT);
    assert_fails(stance_tick(it.group, INT64_MAX), LIMIT);
    assert_fails(stance_tick_instance(it, HOUR + 1), LIMIT);
    ck_assert_int_eq(stance_clock(it), 0);
    assert_ok(stance_tick(it.group, HOUR));
    ck_assert_int_eq(stance_clock(it), HOUR);
}
END_TEST

START_TEST(an_hour_over_a_millisecond_loop_and_timer_misses_no_turn)
{
    stance_group *quiet =
        group_with("var turns: int; clip spin 1ms loop { marker turn at 0ms }\n"
                   "chart c { entry play spin; on marker turn { turns += 1 }; every 1ms { turns += 1 } }",
                   (stance_group_options){.reports = STANCE_REPORTS_NONE});
    stance_instance it = stance_spawn(quiet, NULL);
    assert_ok(stance_tick(quiet, HOUR));
    ck_assert(number_of(it, "turns") == 1 + 2 * 3600000);
}
END_TEST

static const char counting[] = "input most: int; var n: int; event go\n"
                               "chart c {\n"
                               "  state rest { on go -> count }\n"
                               "  state count { when n < most -> count { n += 1 } }\n"
                               "}";

START_TEST(a_thousand_steps_at_one_instant_are_allowed_and_one_more_is_a_loop)
{
    stance_instance it = started(counting), other = stance_spawn(it.group, NULL);
    stance_send(it, ID("go"), NULL, 0);
    after_ms(it, 0);
    stance_set_int(it, ID("most"), 1000);
    after_ms(it, 10);
    ck_assert(number_of(it, "n") == 1000);

    stance_set_int(it, ID("most"), 2001);
    assert_fails(stance_tick(it.group, MS(10)), LOOP);
    stance_report error;
    ck_assert_uint_eq(stance_read_reports(it.group, &error, 1, sizeof error), 1);
    ck_assert(error.kind == STANCE_REPORT_ERROR && error.status == STANCE_ERROR_LOOP && error.line == 4);
    ck_assert_ptr_nonnull(strstr(error.name, "count"));
    ck_assert(stance_clock(it) == MS(10) && stance_clock(other) == MS(20));
    ck_assert_str_eq(leaves_of(it), "count");
    after_ms(it, 10);
    ck_assert(number_of(it, "n") == 2001 && stance_clock(it) == MS(20));
}
END_TEST

START_TEST(sent_events_do_not_count_toward_a_loop)
{
    stance_instance it = started("var n: int; event go; chart c { on go { n += 1 } }");
    for (int i = 0; i < 5000; i++)
        stance_send(it, ID("go"), NULL, 0);
    after_ms(it, 0);
    ck_assert(number_of(it, "n") == 5000);
}
END_TEST

START_TEST(a_thousand_instants_in_a_millisecond_are_allowed_and_one_more_is_a_loop)
{
    for (int most = 1000; most <= 1001; most++) {
        stance_instance it = started(
            text_of("var n: int\n"
                    "chart c { state a { after 0.0005ms -> a { n += 1 }; when n == %d -> b }; state b }",
                    most));
        ck_assert_int_eq(stance_tick(it.group, MS(5)), most == 1000 ? STANCE_OK : STANCE_ERROR_LOOP);
        ck_assert(number_of(it, "n") == 1000);
    }
}
END_TEST

START_TEST(the_count_of_instants_goes_on_through_idle_ticks_and_starts_again_at_an_event)
{
    for (int sends = 0; sends <= 1; sends++) {
        stance_instance it = started("event go; chart c { state a { after 0.0005ms -> a } }");
        assert_ok(stance_tick(it.group, MS(1) * 3 / 10));
        if (sends)
            assert_ok(stance_send(it, ID("go"), NULL, 0));
        ck_assert_int_eq(stance_tick(it.group, MS(1) * 3 / 10), sends ? STANCE_OK : STANCE_ERROR_LOOP);
    }
}
END_TEST

START_TEST(never_lines_are_checked_only_if_the_game_asks)
{
    const char *text = "input x: int\nnever x == 1\nnever x == 2\nchart c {}";
    stance_instance release = started(text),
                    debug = stance_spawn(
                        group_with(text, (stance_group_options){.flags = STANCE_GROUP_CHECK_NEVER}), NULL);
    stance_set_int(release, ID("x"), 2);
    ck_assert_str_eq(after_ms(release, 10), "");
    ck_assert_str_eq(after_ms(debug, 10), "");
    stance_set_int(debug, ID("x"), 2);
    assert_fails(stance_tick(debug.group, MS(10)), NEVER);
    stance_report error;
    ck_assert_uint_eq(stance_read_reports(debug.group, &error, 1, sizeof error), 1);
    ck_assert(error.status == STANCE_ERROR_NEVER && error.index == 1 && error.line == 3 &&
              error.time == MS(10));
    ck_assert_int_eq(stance_clock(debug), MS(20));
}
END_TEST

enum { MANY_TIMERS = 30000, TIMER_STEP = 7919 };

// The lines are in another order than their delays, and each emits its own.
static const char *chart_of_many_timers(void)
{
    enum { LINE_ROOM = 48 };
    char *text = keep_until_exit(malloc((size_t)(MANY_TIMERS + 4) * LINE_ROOM));
    int length =
        sprintf(text, "event leave; signal ring(n: int); chart c { state s { on leave -> reenter s\n");
    for (int i = 0; i < MANY_TIMERS; i++) {
        int delay = 1 + i * TIMER_STEP % MANY_TIMERS;
        length += sprintf(text + length, "after %dms { emit ring(%d) }\n", delay, delay);
    }
    sprintf(text + length, "} }");
    return text;
}

static void assert_timers_ring(stance_instance it, int32_t first, int32_t last)
{
    assert_ok(stance_tick(it.group, MS(last - first + 1)));
    for (stance_report ring; stance_read_reports(it.group, &ring, 1, sizeof ring); first++)
        if (ring.arguments->as.integer != first || (ring.time - MS(first)) % MS(MANY_TIMERS) != 0)
            ck_abort_msg("timer %d rang in place of %d", ring.arguments->as.integer, first);
    ck_assert_int_eq(first, last + 1);
    ck_assert_uint_eq(stance_timers(it, NULL, 0, sizeof(stance_timer)), (size_t)(MANY_TIMERS - last));
}

START_TEST(each_of_30000_timers_in_a_state_fires_once_and_on_time_across_a_restore_and_a_reload)
{
    stance_instance it = started(chart_of_many_timers());
    assert_timers_ring(it, 1, 10000);
    blob snapshot = snapshot_of(it);
    assert_timers_ring(it, 10001, 10500);
    assert_ok(stance_restore(it, snapshot.bytes, snapshot.size, 0));
    assert_timers_ring(it, 10001, 20000);
    assert_ok(stance_group_reload(it.group, stance_group_chart(it.group)));
    assert_timers_ring(it, 20001, MANY_TIMERS);
    assert_ok(stance_send(it, ID("leave"), NULL, 0));
    assert_timers_ring(it, 1, 100);
}
END_TEST

SUITE("instances", a_stale_handle_is_refused_even_when_its_slot_is_used_again,
      a_spawn_takes_the_lowest_free_slot_and_growth_keeps_every_instance,
      an_instance_starts_at_its_first_tick_and_unwinds_when_despawned, queries_follow_an_instance_that_sleeps,
      a_named_timer_tells_what_is_left_on_the_instances_own_clock,
      named_timers_waits_and_latches_count_toward_a_loop, a_sample_carries_all_that_a_renderer_needs,
      a_sample_says_whether_its_clip_is_outgoing, a_blend_point_is_what_its_expressions_give_now,
      a_time_scale_slows_or_freezes_one_instance_alone, a_frozen_instance_still_takes_events,
      a_scaled_clock_loses_nothing_to_rounding, an_instance_can_be_ticked_alone,
      seeds_differ_unless_the_game_makes_them_equal, a_tick_may_last_an_hour_and_no_longer,
      an_hour_over_a_millisecond_loop_and_timer_misses_no_turn,
      a_thousand_steps_at_one_instant_are_allowed_and_one_more_is_a_loop,
      sent_events_do_not_count_toward_a_loop,
      a_thousand_instants_in_a_millisecond_are_allowed_and_one_more_is_a_loop,
      the_count_of_instants_goes_on_through_idle_ticks_and_starts_again_at_an_event,
      never_lines_are_checked_only_if_the_game_asks,
      each_of_30000_timers_in_a_state_fires_once_and_on_time_across_a_restore_and_a_reload)
