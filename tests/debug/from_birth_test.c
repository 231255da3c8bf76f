// stance_record, and how values are spelt: what a game did to an instance replays under `stance run`.
#include "support/command.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"
#include "support/transcript.h"

#include <float.h>

static transcript tape;

static stance_instance recorded(const char *text)
{
    stance_instance it = instance_of(text);
    transcript_restart(&tape);
    assert_ok(stance_record(it, transcript_write, &tape));
    return it;
}

static const char *replay(const char *text)
{
    command_result result =
        STANCE("run", scratch_write("a.chart", text), scratch_write("a.scenario", tape.text));
    assert_status(result, 0);
    return result.out;
}

static bool flicker(void *user, void *frame)
{
    (void)user;
    return *(const uint32_t *)frame / 7 % 2;
}

START_TEST(a_long_play_with_predicates_seeds_and_time_scales_replays_exactly)
{
    stance_instance it = recorded(busy_text());
    stance_spawn(it.group, NULL);
    uint32_t frame = 0;
    stance_bind_predicate(it.group, "moving", flicker, &frame);
    static struct {
        const char *words;
        double milliseconds;
    } lines[2000];
    size_t count = 0;
    for (; frame <= 200; frame++) {
        stir(it, frame);
        stance_set_time_scale(it, (float)(frame / 10 % 4) / 3);
        if (frame == 100)
            stance_set_seed(it, UINT64_MAX);
        assert_ok(frame < 200 ? stance_tick(it.group, stance_seconds(0.03 + frame / 1e5))
                              : stance_despawn(it));
        for (stance_report report; stance_read_reports(it.group, &report, 1, sizeof report);) {
            lines[count].words = words_of(&report);
            lines[count].milliseconds = 1000 * stance_to_seconds(report.time);
            count += report.instance.slot == it.slot;
        }
    }
    const char *trace = replay(busy_text());
    ck_assert_uint_gt(count, 50);
    for (size_t i = 0; i < count; i++) {
        // A trace rounds halves up, and printf to even.
        const char *line = text_of("%.3f %s", lines[i].milliseconds + 1e-7, lines[i].words);
        trace = strstr(trace, line);
        ck_assert_msg(trace, "the replay lacks '%s'", line);
        trace += strlen(line);
    }
}
END_TEST

START_TEST(odd_names_replay)
{
    const char *text = "enum \"a b\" { \"if\", \"2nd\" }; input \"not\", \"x.y\", \"// z\", "
                       "gr\xC3\xB6\xC3\x9F, set, \"2nd\": int\n"
                       "input kind: \"a b\"; event \"on fire\"(what: \"a b\", now: bool); signal ok\n"
                       "chart c { on \"on fire\" if now and what == kind and \"not\" + \"x.y\" + \"// z\" + "
                       "gr\xC3\xB6\xC3\x9F + set == -5 { emit ok } }";
    const char *const names[] = {"not", "x.y", "// z", "gr\xC3\xB6\xC3\x9F", "set"};
    stance_instance it = recorded(text);
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        assert_ok(stance_set_int(it, ID(names[i]), -1));
    stance_set_enum(it, ID("kind"), ID("2nd"));
    stance_send(it, ID("on fire"), (stance_value[]){stance_enum(ID("2nd")), stance_bool(true)}, 2);
    ck_assert_str_eq(after_ms(it, 1), "emit ok");
    assert_contains(replay(text), "0.000 emit ok");
}
END_TEST

// Sets a value, and makes the replay check it against a text that was written in another way.
static void record_value(stance_instance it, const char *input, stance_value value, const char *exact)
{
    assert_ok(stance_set(it, ID(input), &value));
    after_ms(it, 0);
    transcript_add(&tape, "expect %s == %s\n", input, exact);
}

START_TEST(numbers_replay_to_the_last_bit)
{
    const char *text = "fps 24; input f: float; input i: int; input d: duration; chart c {}";
    const float floats[] = {0.1F,         -1.0F / 3,   100,     16777216, 1e9F,         1e10F,
                            9.999999e-6F, 0.99999994F, FLT_MAX, -FLT_MIN, FLT_TRUE_MIN, 0};
    const stance_time durations[] = {1,        -1,        STANCE_SECOND / 24, -STANCE_SECOND / 24,
                                     MS(1500), MS(1) - 1, 1000 * HOUR + 1,    0};
    stance_instance it = recorded(text);
    for (size_t i = 0; i < LENGTH_OF(floats); i++)
        record_value(it, "f", stance_float(floats[i]), text_of("%.12e", floats[i]));
    for (uint32_t bits = 12345; bits < UINT32_C(0x7F000000); bits += 5000011) {
        float value;
        memcpy(&value, &bits, sizeof value);
        record_value(it, "f", stance_float(value), text_of("%.12e", value));
    }
    for (size_t i = 0; i < LENGTH_OF(durations); i++)
        record_value(it, "d", stance_duration(durations[i]),
                     text_of("1s / %d * %d + 1s * %d", (int)STANCE_SECOND,
                             (int)(durations[i] % STANCE_SECOND), (int)(durations[i] / STANCE_SECOND)));
    record_value(it, "i", stance_int(INT32_MIN), "-2147483647 - 1");
    record_value(it, "i", stance_int(INT32_MAX), "2147483647");
    replay(text);
    assert_contains(tape.text, "set f 0.1\n");
    assert_contains(tape.text, "set d 1f\n");
}
END_TEST

START_TEST(a_scaled_tick_longer_than_an_hour_replays)
{
    const char *text = "signal late; chart c { after 8000s { emit late } }";
    stance_instance it = recorded(text);
    stance_set_time_scale(it, 2.5F);
    assert_ok(stance_tick(it.group, HOUR));
    assert_contains(replay(text), "8000000.000 emit late");
}
END_TEST

START_TEST(a_group_records_one_instance_from_its_start)
{
    stance_instance it = recorded("chart c {}"), other = stance_spawn(it.group, NULL);
    assert_fails(stance_record(other, transcript_write, &tape), BUSY);
    assert_ok(stance_record(other, NULL, NULL));
    after_ms(it, 5);
    assert_ok(stance_record(it, NULL, NULL));
    after_ms(it, 6);
    assert_fails(stance_record(other, transcript_write, &tape), BUSY);
    ck_assert_str_eq(tape.text, "tick 5ms\n");
}
END_TEST

START_TEST(a_recording_ends_at_a_restore_a_load_or_a_reload_and_says_so)
{
    for (int way = 0; way < 4; way++) {
        stance_instance it = recorded("chart c {}");
        after_ms(it, 5);
        blob bytes = way == 0 ? snapshot_of(it) : way == 1 ? group_snapshot_of(it.group) : save_of(it);
        assert_ok(way == 0   ? stance_restore(it, bytes.bytes, bytes.size, 0)
                  : way == 1 ? stance_group_restore(it.group, bytes.bytes, bytes.size, 0)
                  : way == 2 ? stance_load_save(it, bytes.bytes, bytes.size, 0)
                             : stance_group_reload(it.group, chart_of("chart c {}")));
        after_ms(it, 6);
        assert_contains(tape.text, "tick 5ms\n// The recording ends here");
        assert_lacks(tape.text, "6ms");
        replay("chart c {}");
    }
}
END_TEST

START_TEST(a_recording_goes_on_when_another_instance_loads_a_save_of_an_older_chart)
{
    const char *text = "clip a 1s; input n: int; chart c {}";
    blob save = save_of(started("clip a 1s; chart c { entry play a }"));
    stance_instance it = recorded(text), other = stance_spawn(it.group, NULL);
    stance_set_int(it, ID("n"), 1);
    after_ms(it, 5);
    assert_ok(stance_load_save(other, save.bytes, save.size, 0));
    after_ms(it, 6);
    ck_assert_str_eq(tape.text, "set n 1\ntick 5ms\ntick 6ms\n");
}
END_TEST

SUITE("from birth", a_long_play_with_predicates_seeds_and_time_scales_replays_exactly, odd_names_replay,
      numbers_replay_to_the_last_bit, a_scaled_tick_longer_than_an_hour_replays,
      a_group_records_one_instance_from_its_start,
      a_recording_ends_at_a_restore_a_load_or_a_reload_and_says_so,
      a_recording_goes_on_when_another_instance_loads_a_save_of_an_older_chart)
