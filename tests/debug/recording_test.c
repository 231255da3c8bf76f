// Recorders: from any moment, through rollback, loads and reloads, and in a ring.
#include "support/command.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/ledger.h"
#include "support/suite.h"
#include "support/transcript.h"

#include <stance/record.h>

static transcript first, second;

// What the game heard of the instance in slot 0, as a trace has it.
static transcript lived;

static stance_recorder *recorder_with(stance_instance it, stance_recorder_options options)
{
    options.size = sizeof options;
    stance_error error;
    stance_recorder *recorder = stance_recorder_create(it, &options, &error);
    ck_assert_msg(recorder != NULL, "%s", error.message);
    return recorder;
}

static stance_recorder *recorder_onto(stance_instance it, transcript *out)
{
    transcript_restart(out);
    transcript_restart(&lived);
    return recorder_with(it, (stance_recorder_options){.writer = transcript_write, .context = out});
}

static const transcript *written(const stance_recorder *ring)
{
    transcript_restart(&first);
    assert_ok(stance_recorder_write(ring, transcript_write, &first));
    return &first;
}

static command_result replay(const char *chart, const transcript *recorded)
{
    command_result result =
        STANCE("run", scratch_write("a.chart", chart), scratch_write("a.scenario", recorded->text));
    assert_status(result, 0);
    return result;
}

static void listen_to(stance_group *group)
{
    for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);) {
        // A trace rounds halves up, and printf to even.
        const char *line =
            text_of("%.3f %s\n", 1000 * stance_to_seconds(report.time) + 1e-7, words_of(&report));
        if (report.instance.slot == 0)
            transcript_add(&lived, "%s", line);
    }
}

static void play(stance_instance it, uint32_t from, uint32_t end)
{
    for (uint32_t frame = from; frame < end; frame++) {
        stir(it, frame);
        stance_set_time_scale(it, (float)(frame / 10 % 4 + 1) / 2);
        assert_ok(stance_tick(it.group, MS(30)));
        listen_to(it.group);
    }
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)) != NULL; text++)
        count++;
    return count;
}

// The trace has the arguments of signals too, and the states.
static void assert_replays_what_was_lived(const char *trace)
{
    size_t count = 0;
    for (char *line = strtok(lived.text, "\n"); line; line = strtok(NULL, "\n"), count++) {
        const char *found = strstr(trace, text_of("\n%s", line));
        ck_assert_msg(found != NULL, "the replay lacks '%s'", line);
        trace = found + 1;
    }
    ck_assert_uint_gt(count, 30);
}

START_TEST(a_recording_starts_in_the_middle_of_play_with_events_waiting)
{
    stance_instance it = instance_of(busy_text());
    transcript_restart(&lived);
    play(it, 0, 77);
    for (uint32_t frame = 0; frame < 20; frame++)
        stir(it, frame);
    stance_recorder *recorder = recorder_onto(it, &first);
    play(it, 77, 200);
    stance_recorder_destroy(recorder);
    ck_assert_uint_eq(count_of(first.text, "load "), 1);
    const char *trace = replay(busy_text(), &first).out;
    ck_assert_uint_eq(count_of(trace, " emit "), count_of(lived.text, " emit "));
    assert_replays_what_was_lived(trace);
}
END_TEST

START_TEST(it_goes_on_through_each_kind_of_restore_and_a_reload)
{
    stance_instance it = instance_of(busy_text());
    stance_recorder *recorder = recorder_onto(it, &first);
    for (uint32_t way = 0; way < 4; way++) {
        play(it, 100 * way, 100 * way + 20);
        blob bytes = way == 0 ? snapshot_of(it) : way == 1 ? group_snapshot_of(it.group) : save_of(it);
        play(it, 100 * way + 20, 100 * way + 30);
        assert_ok(way == 0   ? stance_restore(it, bytes.bytes, bytes.size, 0)
                  : way == 1 ? stance_group_restore(it.group, bytes.bytes, bytes.size, 0)
                  : way == 2 ? stance_load_save(it, bytes.bytes, bytes.size, 0)
                             : stance_group_reload(it.group, chart_of(busy_text())));
        play(it, 100 * way + 50, 100 * way + 80);
    }
    stance_recorder_destroy(recorder);
    assert_replays_what_was_lived(replay(busy_text(), &first).out);
}
END_TEST

START_TEST(a_rollback_undoes_a_despawn_and_a_spawn)
{
    const char *text = "signal beat; chart c { every 10ms { emit beat } }";
    stance_group *group = group_of(text);
    blob empty = group_snapshot_of(group);
    stance_instance it = stance_spawn(group, NULL);
    stance_recorder *recorder = recorder_onto(it, &first);
    after_ms(it, 15);
    blob alive = group_snapshot_of(group);
    stance_despawn(it);
    stance_tick(stance_spawn(group, NULL).group, MS(500));
    assert_ok(stance_group_restore(group, alive.bytes, alive.size, 0));
    after_ms(it, 6);
    assert_ok(stance_group_restore(group, empty.bytes, empty.size, 0));
    stance_tick(group, MS(500));
    after_ms(stance_spawn(group, NULL), 11);
    stance_recorder_destroy(recorder);
    ck_assert_str_eq(replay(text, &first).out, "0.000 scenario \"c\"\n10.000 emit beat\n"
                                               "0.000 scenario \"c\"\n20.000 emit beat\n10.000 emit beat\n");
}
END_TEST

START_TEST(what_only_one_version_of_the_chart_has_is_skipped_on_the_other)
{
    const char *old = "input a: int; event go; signal s; chart c { on go { emit s } }",
               *edited = "input b: int; event run; signal t; chart c { on run { emit t } }";
    stance_instance it = started(old);
    stance_recorder *recorder = recorder_onto(it, &first);
    for (int i = 1; i <= 2; i++) {
        stance_set_int(it, ID("a"), i);
        stance_send(it, ID("go"), NULL, 0);
        after_ms(it, 5);
    }
    assert_ok(stance_group_reload(it.group, chart_of(edited)));
    stance_send(it, ID("run"), NULL, 0);
    after_ms(it, 5);
    stance_recorder_destroy(recorder);
    command_result result = replay(edited, &first);
    assert_contains(result.out, "10.000 emit t\n");
    ck_assert_uint_eq(count_of(result.err, "is skipped"), 2);
    assert_contains(replay(old, &first).out, "5.000 emit s\n");
}
END_TEST

START_TEST(instances_of_one_group_are_recorded_side_by_side)
{
    const char *text = "input n: int; chart c {}";
    stance_instance one = started(text), other = stance_spawn(one.group, NULL);
    stance_recorder *recorders[] = {recorder_onto(one, &first), recorder_onto(other, &second)};
    stance_set_int(one, ID("n"), 1);
    stance_set_time_scale(other, 2);
    after_ms(one, 5);
    stance_tick_instance(other, MS(1));
    stance_recorder_destroy(recorders[0]);
    after_ms(one, 3);
    stance_recorder_destroy(recorders[1]);
    ck_assert_str_eq(strstr(first.text, "set"), "set n 1\ntick 5ms\n");
    ck_assert_str_eq(strstr(second.text, "\"\ntick"), "\"\ntick 10ms\ntick 2ms\ntick 6ms\n");
}
END_TEST

static const char counter[] =
    "var n: int; signal beat(n: int); chart c { every 1s { n += 1; emit beat(n) } }";

static void run_for(stance_instance it, int seconds)
{
    for (int i = 0; i < 50 * seconds; i++)
        after_ms(it, 20);
}

START_TEST(a_ring_has_the_last_seconds_from_one_load_so_an_edit_shows)
{
    stance_instance it = started(counter);
    stance_recorder *ring =
        recorder_with(it, (stance_recorder_options){.keep = 8 * STANCE_SECOND, .name = "a\"b\n"});
    run_for(it, 100);
    const char *trace = replay(counter, written(ring)).out;
    assert_contains(trace, "0.000 scenario \"a_b_\"\n");
    assert_contains(trace, "93000.000 emit beat 93\n");
    assert_contains(trace, "100000.000 emit beat 100\n");
    assert_lacks(trace, "beat 90\n");
    ck_assert_uint_eq(count_of(first.text, "load "), 1);
    assert_lacks(replay("var n: int; signal beat(n: int); chart c { every 1s { emit beat(n) } }", &first).out,
                 "beat 95");
    stance_recorder_destroy(ring);
}
END_TEST

START_TEST(time_that_a_rollback_plays_again_does_not_shorten_a_ring)
{
    stance_instance it = started(counter);
    stance_recorder *ring = recorder_with(it, (stance_recorder_options){.keep = 4 * STANCE_SECOND});
    for (int frame = 0; frame < 100; frame++) {
        blob before = snapshot_of(it);
        after_ms(it, 700);
        assert_ok(stance_restore(it, before.bytes, before.size, 0));
        after_ms(it, 100);
    }
    const char *trace = replay(counter, written(ring)).out;
    assert_contains(trace, "7000.000 emit beat 7\n");
    assert_lacks(trace, "beat 5\n");
    stance_recorder_destroy(ring);
}
END_TEST

START_TEST(a_full_ring_keeps_less_in_the_same_memory_and_outlives_its_group)
{
    ledger counts = {0};
    stance_allocator counted = ledger_allocator(&counts);
    stance_group *group = stance_group_create(
        chart_of(busy_text()), &(stance_group_options){sizeof(stance_group_options), .allocator = &counted},
        NULL);
    stance_instance it = stance_spawn(group, NULL);
    transcript_restart(&lived);
    play(it, 0, 1000);
    size_t before = counts.bytes_held;
    stance_recorder *ring = recorder_with(it, (stance_recorder_options){.memory = 16384, .keep = HOUR});
    ck_assert_uint_eq(counts.bytes_held - before, 16384);
    for (uint32_t frame = 0; frame < 900; frame += 30) {
        play(it, frame, frame + 30);
        ck_assert_uint_gt(written(ring)->size, frame > 600 ? 5000 : 0);
    }
    transcript_restart(&lived);
    play(it, 900, 1000);
    ck_assert_uint_eq(counts.bytes_held - before, 16384);
    stance_group_destroy(group);
    assert_replays_what_was_lived(replay(busy_text(), written(ring)).out);
    stance_recorder_destroy(ring);
    ck_assert_uint_eq(counts.bytes_held, 0);
}
END_TEST

START_TEST(a_state_that_outgrows_the_ring_leaves_a_gap_that_is_named)
{
    const char *text = "event a_long_name; signal s; chart c { after 1s { emit s } }";
    stance_instance it = started(text);
    stance_recorder *ring = recorder_with(it, (stance_recorder_options){.memory = 16384});
    for (int i = 0; i < 500; i++)
        stance_send(it, ID("a_long_name"), NULL, 0);
    stance_error error;
    ck_assert_ptr_null(stance_recorder_create(
        it, &(stance_recorder_options){sizeof(stance_recorder_options), .memory = 16384}, &error));
    assert_fails(error.status, BUFFER);
    blob crowded = snapshot_of(it);
    assert_ok(stance_restore(it, crowded.bytes, crowded.size, 0));
    run_for(it, 2);
    ck_assert_uint_eq(count_of(written(ring)->text, "// A part is missing"), 1);
    assert_contains(replay(text, &first).out, "1000.000 emit s");
    stance_recorder_destroy(ring);
}
END_TEST

START_TEST(each_allocation_may_fail_and_wrong_options_are_refused)
{
    ledger counts = {0};
    stance_allocator counted = ledger_allocator(&counts);
    stance_group *group = stance_group_create(
        chart_of(counter), &(stance_group_options){sizeof(stance_group_options), .allocator = &counted},
        NULL);
    stance_instance it = stance_spawn(group, NULL);
    stance_error error;
    const uint32_t size = sizeof(stance_recorder_options);
    const stance_recorder_options sound[] = {{.size = size},
                                             {size, .writer = transcript_write, .context = &first}},
                                  wrong[] = {{0},
                                             {size, .memory = 100},
                                             {size, .keep = -1},
                                             {size, .keep = 1, .writer = transcript_write}};
    for (size_t i = 0, before = counts.bytes_held; i < 2 * 3; i++) {
        counts.failing = counts.calls + 1 + i / 2;
        ck_assert_ptr_null(stance_recorder_create(it, &sound[i % 2], &error));
        assert_fails(error.status, MEMORY);
        ck_assert_uint_eq(counts.bytes_held, before);
    }
    for (size_t i = 0; i < LENGTH_OF(wrong); i++) {
        ck_assert_ptr_null(stance_recorder_create(it, &wrong[i], &error));
        assert_fails(error.status, ARGUMENT);
    }
    ck_assert_ptr_null(stance_handle_recorder_create(group, 0, NULL, &error));
    assert_fails(error.status, STALE);
    stance_group_destroy(group);
}
END_TEST

START_TEST(a_load_line_that_is_damaged_or_foreign_is_an_error_with_its_place)
{
    stance_recorder_destroy(recorder_onto(started(counter), &first));
    const char *const scenarios[] = {"load \"not base 64\"", "load \"AAAA\"", "load", first.text};
    const char *const messages[] = {"1:6: error[scenario]: this is not Base64",
                                    "1:1: error[scenario]: the runtime refuses", "expected a save in quotes",
                                    "another chart"};
    for (size_t i = 0; i < LENGTH_OF(scenarios); i++) {
        command_result result = STANCE("run", scratch_write("a.chart", "chart other {}"),
                                       scratch_write("a.scenario", scenarios[i]));
        assert_status(result, 1);
        assert_contains(result.err, messages[i]);
    }
}
END_TEST

SUITE("recording", a_recording_starts_in_the_middle_of_play_with_events_waiting,
      it_goes_on_through_each_kind_of_restore_and_a_reload, a_rollback_undoes_a_despawn_and_a_spawn,
      what_only_one_version_of_the_chart_has_is_skipped_on_the_other,
      instances_of_one_group_are_recorded_side_by_side,
      a_ring_has_the_last_seconds_from_one_load_so_an_edit_shows,
      time_that_a_rollback_plays_again_does_not_shorten_a_ring,
      a_full_ring_keeps_less_in_the_same_memory_and_outlives_its_group,
      a_state_that_outgrows_the_ring_leaves_a_gap_that_is_named,
      each_allocation_may_fail_and_wrong_options_are_refused,
      a_load_line_that_is_damaged_or_foreign_is_an_error_with_its_place)
