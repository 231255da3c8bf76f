// Reflexes in the corners that random charts do not reach.
#include "runtime/test_flags.h"
#include "support/embedding.h"
#include "support/files.h"
#include "support/ledger.h"
#include "support/suite.h"

#include <string.h>

// The second group has no reflexes. Each has two instances, so that one can meet what the other has learnt.
typedef struct {
    stance_group *groups[2];
    int questions[2];
} twins;

static bool count_question(void *user, void *context)
{
    (void)user;
    ++*(int *)context;
    return true;
}

static void open_twins(twins *it, const char *text)
{
    for (size_t i = 0; i < 2; i++) {
        it->groups[i] = group_with(text, (stance_group_options){.flags = i ? GROUP_NO_SHORTCUTS : 0});
        it->questions[i] = 0;
        stance_bind_predicate(it->groups[i], "asked", count_question, &it->questions[i]);
        stance_spawn(it->groups[i], NULL);
        stance_spawn(it->groups[i], NULL);
        assert_ok(stance_tick(it->groups[i], 0));
    }
}

// To every instance. `argument` may be NULL.
static void send_to_twins(const twins *it, const char *event, const stance_value *argument)
{
    for (uint32_t i = 0; i < 4; i++)
        assert_ok(
            stance_send(stance_instance_at(it->groups[i / 2], i % 2), ID(event), argument, argument != NULL));
}

// Returns the name or message of the last report.
static const char *tick_twins(const twins *it, stance_time dt)
{
    stance_report quick = {.name = ""}, plain;
    ck_assert_int_eq(stance_tick(it->groups[0], dt), stance_tick(it->groups[1], dt));
    while (stance_read_reports(it->groups[1], &plain, 1, sizeof plain)) {
        ck_assert_uint_eq(stance_read_reports(it->groups[0], &quick, 1, sizeof quick), 1);
        ck_assert(quick.kind == plain.kind && quick.time == plain.time && quick.start == plain.start);
        ck_assert_str_eq(quick.name, plain.name);
    }
    ck_assert_str_eq(heard(it->groups[0]), "");
    ck_assert_int_eq(it->questions[0], it->questions[1]);
    ck_assert(same_bytes(group_snapshot_of(it->groups[0]), group_snapshot_of(it->groups[1])));
    return quick.name;
}

START_TEST(the_clip_that_a_blend_is_about_to_play_decides_whether_a_predicate_is_asked)
{
    twins it;
    open_twins(&it, "input v: float; predicate asked; event go; signal yes\n"
                    "clip walk, run, wave 1s loop; blend gait by v { walk at 0, run at 2 }\n"
                    "parallel chart c {\n"
                    "  layer legs { on go { play gait; if playing(run) { if asked { emit yes } } } }\n"
                    "  layer arms { entry play wave } }");
    for (size_t i = 0; i < 2; i++)
        assert_ok(stance_set_float(stance_instance_at(it.groups[i], 0), ID("v"), 2));
    send_to_twins(&it, "go", NULL);
    tick_twins(&it, MS(10));
    ck_assert_int_eq(it.questions[0], 1);
}
END_TEST

static void enter_with_time(const char *state_body, stance_time time)
{
    twins it;
    open_twins(&it, text_of("var long: duration; event keep(time: duration), go\n"
                            "clip slow 1633000000s loop\n"
                            "chart c { on keep { long = time }; state a { on go -> b }; state b { %s } }",
                            state_body));
    tick_twins(&it, MS(1));
    stance_value argument = stance_duration(time);
    send_to_twins(&it, "keep", &argument);
    tick_twins(&it, MS(1));
    send_to_twins(&it, "go", NULL);
    tick_twins(&it, MS(1));
}

// A probe's own times are powers of two, or next to them.
START_TEST(a_delay_or_a_start_of_any_size_is_replayed_exactly)
{
    const stance_time longest = INT64_C(1) << 60;
    for (stance_time power = longest / 64; power <= longest; power *= 2)
        for (stance_time time = power - 1; time <= power + 1 && time <= longest; time++) {
            enter_with_time("after long -> a", time);
            enter_with_time("entry play slow from long", time);
        }
}
END_TEST

// The loop has no transition in it, so the message names the active states.
START_TEST(the_message_of_a_loop_is_the_same_after_a_replayed_instant)
{
    const char *places = "1ms";
    for (int i = 1; i <= 1001; i++)
        places = text_of("%s, 1.%04dms", places, 5 * i);
    twins it;
    open_twins(&it, text_of("event go; clip dense 2ms { marker m at %s }\n"
                            "chart c { state a { on go -> b }; state b { entry play dense } }",
                            places));
    send_to_twins(&it, "go", NULL);
    ck_assert_ptr_nonnull(strstr(tick_twins(&it, MS(5)), "in these states: b"));
}
END_TEST

static void assert_room_suffices(const char *text, uint32_t report_room)
{
    static ledger books; // the group lasts until the process ends
    stance_allocator allocator = ledger_allocator(&books);
    stance_group *group =
        group_with(text, (stance_group_options){.report_room = report_room, .allocator = &allocator});
    stance_instance it = stance_spawn(group, NULL);
    stance_bind_predicate(group, "asked", count_question, &(int){0});
    size_t calls = books.calls;
    for (int i = 0; i < 4; i++) {
        after_ms(it, 10);
        assert_ok(stance_send(it, ID("go"), NULL, 0));
    }
    ck_assert_uint_eq(books.calls, calls);
}

START_TEST(reports_that_just_fill_their_room_allocate_nothing)
{
    assert_room_suffices("event go; clip hit 1s; chart c { on go { play hit fade 1ms } }", 1);
    assert_room_suffices("event go; signal big(a: int, b: int, c: int, d: int)\n"
                         "chart c { on go { emit big(1, 2, 3, 4); emit big(5, 6, 7, 8) } }",
                         2);
}
END_TEST

// A probe goes on without the predicate's answer.
START_TEST(a_branch_that_is_not_taken_needs_no_room)
{
    const char *actions = "";
    for (int i = 0; i < 40; i++)
        actions = text_of("%s emit no; raise other;", actions);
    assert_room_suffices(text_of("predicate asked; event go, other; signal no\n"
                                 "chart c { on go { if not asked { %s } } }",
                                 actions),
                         1);
}
END_TEST

START_TEST(a_counter_with_ever_new_values_still_counts)
{
    enum { TURNS = 400 };
    twins it;
    open_twins(&it, "var turns: int; event go; signal seen(count: int)\n"
                    "chart c { on go { turns += 1; if turns > 300 { emit seen(turns) } } }");
    for (int i = 0; i < TURNS; i++) {
        send_to_twins(&it, "go", NULL);
        tick_twins(&it, MS(1));
    }
    ck_assert(number_of(stance_instance_at(it.groups[0], 1), "turns") == TURNS);
}
END_TEST

// The marker at the start of `first` commits another clip at the same instant.
static void fade_around(const char *idle_marks)
{
    twins it;
    open_twins(&it, text_of("clip idle 100ms loop %s; clip second 1s loop\n"
                            "clip first 1s { marker away at 0ms }; event go\n"
                            "chart c { state a { entry play idle fade 30ms; on go -> b; after 200ms -> d }\n"
                            "  state b { entry play first; on marker away -> d }\n"
                            "  state d { entry play second fade 70ms; after 40ms -> a } }",
                            idle_marks));
    for (int i = 0; i < 120; i++) {
        if (i % 50 == 3)
            send_to_twins(&it, "go", NULL);
        tick_twins(&it, MS(10));
    }
}

START_TEST(a_second_fade_at_one_instant_and_a_fade_at_a_wrap_start_from_the_right_playhead)
{
    fade_around("");
    fade_around("{ marker beat at 0ms }");
}
END_TEST

SUITE("reflexes", a_counter_with_ever_new_values_still_counts,
      a_second_fade_at_one_instant_and_a_fade_at_a_wrap_start_from_the_right_playhead,
      the_clip_that_a_blend_is_about_to_play_decides_whether_a_predicate_is_asked,
      a_delay_or_a_start_of_any_size_is_replayed_exactly,
      the_message_of_a_loop_is_the_same_after_a_replayed_instant,
      reports_that_just_fill_their_room_allocate_nothing, a_branch_that_is_not_taken_needs_no_room)
