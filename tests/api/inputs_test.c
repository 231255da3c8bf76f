// What a game hands to an instance: inputs, columns, predicates and events.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char typed[] =
    "enum tool { axe, saw }; enum other { awl }\n"
    "input b: bool; input i: int = 3; input f: float; input d: duration; input e: tool\n"
    "predicate p; var v: bool; facing side by (f, 0)\n"
    "event go, hit(force: float, with: tool); signal went, hurt(force: float)\n"
    "chart c { on go { emit went }; on hit { emit hurt(force) } }";

static const char switched[] = "predicate p, q; input i: int; input f: float; signal up, down\n"
                               "chart c {\n"
                               "  state low { when p or i > 5 or f > 0.5 -> high { emit up } }\n"
                               "  state high { when not p and q -> low { emit down } }\n"
                               "}";

START_TEST(each_type_reads_back_as_it_was_set)
{
    stance_instance it = instance_of(typed);
    bool b;
    int32_t i;
    float f;
    stance_time d;
    stance_id e;
    ck_assert(!stance_get_int(it, ID("i"), &i) && i == 3);
    ck_assert(!stance_get_enum(it, ID("e"), &e) && e == ID("axe"));
    ck_assert(!stance_set_bool(it, ID("b"), true) && !stance_get_bool(it, ID("b"), &b) && b);
    ck_assert(!stance_set_bool(it, ID("p"), true) && !stance_get_bool(it, ID("p"), &b) && b);
    ck_assert(!stance_set_int(it, ID("i"), INT32_MIN) && !stance_get_int(it, ID("i"), &i) && i == INT32_MIN);
    ck_assert(!stance_set_float(it, ID("f"), -2.5F) && !stance_get_float(it, ID("f"), &f) && f == -2.5F);
    ck_assert(!stance_set_duration(it, ID("d"), -HOUR) && !stance_get_duration(it, ID("d"), &d) &&
              d == -HOUR);
    ck_assert(!stance_set_enum(it, ID("e"), ID("saw")) && !stance_get_enum(it, ID("e"), &e) &&
              e == ID("saw"));
    stance_value seven = stance_int(7);
    assert_ok(stance_set(it, ID("f"), &seven));
    ck_assert(number_of(it, "f") == 7);
}
END_TEST

START_TEST(a_wrong_name_type_or_number_is_refused_and_changes_nothing)
{
    stance_instance it = started(typed);
    blob before = group_snapshot_of(it.group);
    assert_fails(stance_set_bool(it, ID("nothing"), true), NAME);
    assert_fails(stance_set_bool(it, ID(NULL), true), NAME);
    assert_fails(stance_set_float(it, ID(NULL), 1), NAME);
    assert_fails(stance_set_int(it, ID("go"), 1), NAME);
    assert_fails(stance_set_enum(it, ID("e"), ID("awl")), NAME);
    assert_fails(stance_set_bool(it, ID("i"), true), TYPE);
    assert_fails(stance_set_int(it, ID("b"), 1), TYPE);
    assert_fails(stance_set_int(it, ID("e"), 1), TYPE);
    assert_fails(stance_set_float(it, ID("i"), 1), TYPE);
    assert_fails(stance_set_duration(it, ID("f"), 1), TYPE);
    assert_fails(stance_set_bool(it, ID("v"), true), TYPE);
    assert_fails(stance_set_int(it, ID("side"), 1), TYPE);
    assert_fails(stance_set(it, ID("e"), &(stance_value){.type = 99}), TYPE);
    assert_fails(stance_set_float(it, ID("f"), NAN), ARGUMENT);
    assert_fails(stance_set_float(it, ID("f"), -INFINITY), ARGUMENT);
    assert_fails(stance_set_duration(it, ID("d"), INT64_MIN), ARGUMENT);
    assert_fails(stance_set(it, ID("f"), NULL), ARGUMENT);
    assert_fails(stance_tick(it.group, -1), ARGUMENT);
    assert_fails(stance_tick_instance(it, INT64_MIN), ARGUMENT);
    ck_assert(same_bytes(before, group_snapshot_of(it.group)));

    float untouched = 9;
    assert_fails(stance_get_float(it, ID("i"), &untouched), TYPE);
    assert_fails(stance_get_float(it, ID("nothing"), &untouched), NAME);
    assert_fails(stance_get_float(it, ID("f"), NULL), ARGUMENT);
    assert_fails(stance_get(it, ID("f"), NULL), ARGUMENT);
    ck_assert(untouched == 9);
}
END_TEST

START_TEST(events_wait_for_the_next_tick_and_keep_their_order)
{
    stance_instance it = started(typed);
    assert_ok(stance_send(it, ID("hit"), (stance_value[]){stance_int(2), stance_enum(ID("saw"))}, 2));
    assert_ok(stance_send(it, ID("go"), NULL, 0));
    ck_assert_str_eq(heard(it.group), "");
    assert_ok(stance_tick(it.group, 0));
    stance_report first;
    ck_assert_uint_eq(stance_read_reports(it.group, &first, 1, sizeof first), 1);
    ck_assert(first.id == ID("hurt") && first.arguments[0].type == STANCE_FLOAT &&
              first.arguments[0].as.real == 2);
    ck_assert_str_eq(heard(it.group), "emit went");
}
END_TEST

START_TEST(an_event_with_wrong_arguments_is_not_sent)
{
    stance_instance it = started(typed);
    const stance_value saw = stance_enum(ID("saw")), one = stance_float(1);
    assert_fails(stance_send(it, ID("went"), NULL, 0), NAME);
    assert_fails(stance_send(it, ID(NULL), NULL, 0), NAME);
    assert_fails(stance_send(it, ID("go"), &one, 1), ARGUMENT);
    assert_fails(stance_send(it, ID("hit"), &one, 1), ARGUMENT);
    assert_fails(stance_send(it, ID("hit"), NULL, 2), ARGUMENT);
    assert_fails(stance_send(it, ID("hit"), (stance_value[]){stance_float(NAN), saw}, 2), ARGUMENT);
    assert_fails(stance_send(it, ID("hit"), (stance_value[]){one, one}, 2), TYPE);
    assert_fails(stance_send(it, ID("hit"), (stance_value[]){one, stance_enum(ID("awl"))}, 2), NAME);
    ck_assert_str_eq(after_ms(it, 1), "");
}
END_TEST

typedef struct row {
    stance_time d;
    stance_id e;
    int32_t i;
    float f;
    bool b;
} row;

START_TEST(strided_columns_set_each_type_and_skip_free_slots)
{
    stance_group *group = group_of(typed);
    stance_instance first = stance_spawn(group, NULL), gone = stance_spawn(group, NULL),
                    last = stance_spawn(group, NULL), beyond = stance_spawn(group, NULL);
    assert_ok(stance_despawn(gone));
    const row rows[] = {
        {HOUR, ID("saw"), 1, 1.5F, false}, {INT64_MAX, 0, 2, NAN, true}, {-1, ID("axe"), 4, 9, true}};
    assert_ok(stance_set_bool_column(group, ID("b"), 0, &rows->b, 3, sizeof *rows));
    assert_ok(stance_set_int_column(group, ID("i"), 0, &rows->i, 3, sizeof *rows));
    assert_ok(stance_set_float_column(group, ID("f"), 0, &rows->f, 3, sizeof *rows));
    assert_ok(stance_set_duration_column(group, ID("d"), 0, &rows->d, 3, sizeof *rows));
    assert_ok(stance_set_enum_column(group, ID("e"), 0, &rows->e, 3, sizeof *rows));
    stance_id member;
    ck_assert(!stance_get_enum(first, ID("e"), &member) && member == ID("saw"));
    ck_assert(number_of(first, "d") == HOUR && number_of(first, "f") == 1.5 && number_of(first, "b") == 0);
    ck_assert(number_of(last, "d") == -1 && number_of(last, "i") == 4 && number_of(last, "b") == 1);
    ck_assert(number_of(beyond, "i") == 3);

    blob holed = group_snapshot_of(group);
    assert_ok(stance_group_restore(group, holed.bytes, holed.size, 0));
    stance_instance reborn = stance_spawn(group, NULL);
    ck_assert(reborn.slot == gone.slot && number_of(reborn, "b") == 0 && number_of(reborn, "i") == 3);
}
END_TEST

START_TEST(a_column_with_one_bad_row_sets_none)
{
    enum { COUNT = 70 };
    stance_group *group = group_of(typed);
    float floats[COUNT + 1];
    for (int slot = 0; slot < COUNT; slot++)
        floats[stance_spawn(group, NULL).slot] = 1;
    blob before = group_snapshot_of(group);
    for (int slot = 0; slot < COUNT; slot++) {
        floats[slot] = slot % 2 ? NAN : -INFINITY;
        assert_fails(stance_set_float_column(group, ID("f"), 0, floats, COUNT, 0), ARGUMENT);
        floats[slot] = 1;
    }
    assert_fails(stance_set_enum_column(group, ID("e"), 0, (stance_id[]){ID("saw"), ID("awl")}, 2, 0), NAME);
    assert_fails(stance_set_float_column(group, ID("f"), 0, floats, COUNT + 1, 0), ARGUMENT);
    assert_fails(stance_set_float_column(group, ID("f"), 1, floats, COUNT, 0), ARGUMENT);
    assert_fails(stance_set_float_column(group, ID("f"), UINT32_MAX, floats, 2, 0), ARGUMENT);
    assert_fails(stance_set_float_column(group, ID("f"), 0, NULL, 1, 0), ARGUMENT);
    assert_fails(stance_set_float_column(group, ID("i"), 0, floats, 1, 0), TYPE);
    assert_fails(stance_set_bool_column(group, ID("v"), 0, &(bool){true}, 1, 0), TYPE);
    assert_fails(stance_set_float_column(group, ID("nothing"), 0, floats, 1, 0), NAME);
    assert_ok(stance_set_float_column(group, ID("f"), 0, NULL, 0, 0));
    ck_assert(same_bytes(before, group_snapshot_of(group)));
}
END_TEST

enum { CROWD = 601, ROUNDS = 6 };

// Returns the slots that reported, in order, as a hash.
static uint64_t play_crowd(stance_group *group, uint32_t count, bool by_column)
{
    static bool ps[CROWD], qs[CROWD];
    static int32_t is[CROWD];
    static float fs[CROWD];
    uint64_t hash = 0;
    for (uint32_t slot = 0; slot < count; slot++)
        stance_spawn(group, NULL);
    for (uint32_t round = 0; round < ROUNDS; round++) {
        stance_despawn(stance_instance_at(group, 13 * round));
        for (uint32_t slot = 0; slot < count; slot++) {
            ps[slot] = (slot + round) % 5 == 0;
            is[slot] = (slot * round) % 7 == 1 ? 9 : 0;
            fs[slot] = (slot + 3 * round) % 11 == 0 ? 0.75F : 0.25F;
            qs[slot] = !is[slot] && fs[slot] < 0.5F;
        }
        for (uint32_t slot = 0; slot < count && !by_column; slot++) {
            stance_instance it = stance_instance_at(group, slot);
            stance_set_bool(it, ID("p"), ps[slot]);
            stance_set_bool(it, ID("q"), qs[slot]);
            stance_set_int(it, ID("i"), is[slot]);
            stance_set_float(it, ID("f"), fs[slot]);
        }
        // In two slices, which meet at another slot in each round.
        const uint32_t cuts[] = {0, round * 67 % count, count};
        for (size_t i = 0; i < 2 && by_column; i++) {
            uint32_t first = cuts[i], rows = cuts[i + 1] - first;
            assert_ok(stance_set_bool_column(group, ID("p"), first, ps + first, rows, 0));
            assert_ok(stance_set_bool_column(group, ID("q"), first, qs + first, rows, sizeof *qs));
            assert_ok(stance_set_int_column(group, ID("i"), first, is + first, rows, 0));
            assert_ok(stance_set_float_column(group, ID("f"), first, fs + first, rows, 0));
        }
        assert_ok(stance_tick(group, MS(10)));
        for (stance_report report; stance_read_reports(group, &report, 1, sizeof report);)
            hash = 31 * hash + report.id + report.instance.slot;
    }
    return hash;
}

START_TEST(columns_equal_setters)
{
    const uint32_t counts[] = {7, 8, 15, 16, 17, 31, 33, 64, 65, CROWD};
    for (size_t i = 0; i < LENGTH_OF(counts); i++) {
        stance_group *plain = group_of(switched), *group = group_of(switched);
        uint64_t expected = play_crowd(plain, counts[i], false);
        ck_assert_uint_ne(expected, 0);
        ck_assert_uint_eq(play_crowd(group, counts[i], true), expected);
        ck_assert(same_bytes(group_snapshot_of(group), group_snapshot_of(plain)));
    }
}
END_TEST

static bool answer_with_user(void *user, void *calls)
{
    ++*(int *)calls;
    return *(const bool *)user;
}

START_TEST(a_predicate_is_asked_once_a_tick_and_only_while_it_can_matter)
{
    bool answer = false;
    int p_calls = 0, q_calls = 0;
    stance_instance it = stance_spawn(group_of(switched), &answer);
    assert_ok(stance_bind_predicate(it.group, "p", answer_with_user, &p_calls));
    assert_ok(stance_bind_predicate(it.group, "q", answer_with_user, &q_calls));
    after_ms(it, 10);
    after_ms(it, 10);
    ck_assert(p_calls == 2 && q_calls == 0);
    answer = true;
    ck_assert_str_eq(after_ms(it, 10), "emit up");
    ck_assert(p_calls == 3 && q_calls <= 1 && number_of(it, "p") == 1);
}
END_TEST

// Answers that depend on the frame and on the instance, whose user pointer leads to its slot.
typedef struct witness {
    uint32_t period, frame, asked_in[CROWD];
} witness;

static bool testify(void *user, void *context)
{
    witness *asked = context;
    uint32_t slot = *(const uint32_t *)user;
    if (asked->asked_in[slot] == asked->frame)
        ck_abort_msg("slot %u was asked twice in frame %u", slot, asked->frame);
    asked->asked_in[slot] = asked->frame;
    return (asked->frame + slot) / asked->period % 2;
}

static uint64_t play_with_witnesses(uint32_t flags)
{
    static uint32_t slots[CROWD];
    witness witnesses[] = {{.period = 7}, {.period = 3}, {.period = 31}};
    const char *const names[] = {"airborne", "moving", "attacking"};
    stance_group *group =
        group_with(contents_of("charts/character.chart", NULL), (stance_group_options){.flags = flags});
    for (size_t i = 0; i < LENGTH_OF(names); i++)
        assert_ok(stance_bind_predicate(group, names[i], testify, &witnesses[i]));
    for (uint32_t slot = 0; slot < CROWD; slot++)
        slots[slot] = stance_spawn(group, &slots[slot]).slot;
    uint64_t hash = 0;
    for (uint32_t frame = 1; frame < 40; frame++) {
        for (size_t i = 0; i < LENGTH_OF(witnesses); i++)
            witnesses[i].frame = frame;
        hash = 31 * hash + play_frames(group, frame, frame + 1);
    }
    return hash;
}

START_TEST(a_crowd_that_sleeps_asks_once_and_hears_the_same)
{
    ck_assert_uint_eq(play_with_witnesses(0), play_with_witnesses(STANCE_GROUP_NO_SLEEP));
}
END_TEST

START_TEST(a_predicate_that_is_unbound_is_set_like_an_input)
{
    bool answer = false;
    int calls = 0;
    stance_instance it = stance_spawn(group_of(switched), &answer);
    assert_fails(stance_bind_predicate(it.group, "r", answer_with_user, &calls), NAME);
    assert_fails(stance_bind_predicate(it.group, "i", answer_with_user, &calls), TYPE);
    assert_fails(stance_bind_predicate(it.group, NULL, answer_with_user, &calls), ARGUMENT);
    assert_ok(stance_bind_predicate(it.group, "p", answer_with_user, &calls));
    stance_set_bool(it, ID("p"), true);
    ck_assert_str_eq(after_ms(it, 10), "");
    assert_ok(stance_bind_predicate(it.group, "p", NULL, NULL));
    stance_set_bool(it, ID("p"), true);
    ck_assert_str_eq(after_ms(it, 10), "emit up");
    ck_assert_int_eq(calls, 1);
}
END_TEST

START_TEST(each_of_a_hundred_predicates_is_heard)
{
    enum { COUNT = 100 };
    const char *names = "p0", *guard = "p0";
    for (int i = 1; i < COUNT; i++) {
        names = text_of("%s, p%d", names, i);
        guard = text_of("%s or p%d", guard, i);
    }
    bool answer = true;
    int calls = 0;
    const char *text = text_of(
        "predicate %s; chart c { when %s -> on; when true -> off; state off; state on }", names, guard);
    stance_instance it = stance_spawn(group_of(text), &answer);
    for (int i = 0; i < COUNT; i++) {
        const char *name = text_of("p%d", i);
        assert_ok(stance_bind_predicate(it.group, name, answer_with_user, &calls));
        after_ms(it, 1);
        ck_assert(stance_in(it, ID("on")));
        assert_ok(stance_bind_predicate(it.group, name, NULL, NULL));
        assert_ok(stance_set_bool_column(it.group, ID(name), 0, &(bool){false}, 1, 0));
        after_ms(it, 1);
        ck_assert(stance_in(it, ID("off")));
    }
    ck_assert_int_eq(calls, COUNT);
}
END_TEST

static bool is_the_chosen_one(void *user, void *context)
{
    return user == context;
}

START_TEST(a_predicate_is_bound_and_unbound_by_its_id)
{
    stance_group *group = group_of("predicate p; input b: bool; chart c { state no { when p -> yes }\n"
                                   "  state yes { when not p -> no } }");
    stance_instance chosen = stance_spawn(group, group), other = stance_spawn(group, NULL);
    assert_fails(stance_bind_predicate_id(NULL, ID("p"), is_the_chosen_one, group), ARGUMENT);
    assert_fails(stance_bind_predicate_id(group, 0, is_the_chosen_one, group), NAME);
    ck_assert_int_eq(stance_bind_predicate_id(group, ID("b"), is_the_chosen_one, group),
                     stance_bind_predicate(group, "b", is_the_chosen_one, group));
    assert_ok(stance_bind_predicate_id(group, ID("p"), is_the_chosen_one, group));
    after_ms(chosen, 10);
    ck_assert(stance_in(chosen, ID("yes")) && stance_in(other, ID("no")));
    assert_ok(stance_bind_predicate_id(group, ID("p"), NULL, NULL));
    assert_ok(stance_set_bool(other, ID("p"), true));
    after_ms(chosen, 10);
    ck_assert(stance_in(other, ID("yes")));
}
END_TEST

enum { BATCH_CROWD = 700, BATCH_PREDICATES = 40 };

typedef struct {
    uint32_t tick, number, calls;
    uint8_t asked[BATCH_CROWD];
} questions;

// An instance's user pointer is its place in `batch_users`.
static char batch_users[BATCH_CROWD];

static bool answer_one(void *user, void *context)
{
    questions *q = context;
    uint32_t slot = (uint32_t)((char *)user - batch_users);
    q->asked[slot]++;
    return (slot * 7 + q->number * 5 + q->tick) % 6 < 3;
}

static void answer_batch(void *const *users, bool *answers, size_t count, void *context)
{
    ((questions *)context)->calls++;
    for (size_t i = 0; i < count; i++)
        answers[i] = answer_one(users[i], context);
}

// `p1` can come to matter in mid-step, and the last predicates are too many to get a condition each.
START_TEST(a_batch_predicate_is_asked_what_a_single_one_is)
{
    char text[4096] = "chart c { state a { when p0 -> b } state b { when not p0 -> a; when p1 -> d }\n"
                      "state d { when false";
    for (int i = 2; i < BATCH_PREDICATES; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), " %s p%d", i % 2 ? "and" : "or", i);
    snprintf(text + strlen(text), sizeof text - strlen(text), " -> e } state e { after 10ms -> a } }");
    for (int i = 0; i < BATCH_PREDICATES; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "\npredicate p%d", i);
    stance_group *singly = group_of(text), *batched = group_of(text);
    static questions one[BATCH_PREDICATES], many[BATCH_PREDICATES];
    for (uint32_t i = 0; i < BATCH_PREDICATES; i++) {
        char name[8];
        snprintf(name, sizeof name, "p%u", i);
        assert_ok(stance_bind_predicate(singly, name, answer_one, &one[i]));
        assert_ok(stance_bind_batch_predicate(batched, ID(name), answer_batch, &many[i]));
    }
    for (uint32_t slot = 0; slot < BATCH_CROWD; slot++) {
        stance_spawn(singly, &batch_users[slot]);
        stance_spawn(batched, &batch_users[slot]);
    }
    assert_ok(stance_despawn(stance_instance_at(singly, 300)));
    assert_ok(stance_despawn(stance_instance_at(batched, 300)));
    for (uint32_t tick = 0; tick < 12; tick++) {
        for (uint32_t i = 0; i < BATCH_PREDICATES; i++)
            one[i] = many[i] = (questions){.tick = tick, .number = i};
        assert_ok(stance_tick(singly, 10 * STANCE_MILLISECOND));
        assert_ok(stance_tick(batched, 10 * STANCE_MILLISECOND));
        for (uint32_t i = 0; i < BATCH_PREDICATES; i++)
            ck_assert_mem_eq(one[i].asked, many[i].asked, BATCH_CROWD);
        bool agree = true;
        for (uint32_t slot = 0; slot < BATCH_CROWD; slot++)
            for (const char *state = "a\0b\0d\0e\0"; *state; state += 2)
                agree &= stance_in(stance_instance_at(singly, slot), ID(state)) ==
                         stance_in(stance_instance_at(batched, slot), ID(state));
        ck_assert(agree);
    }
    ck_assert(many[0].calls > 0 && many[0].calls < BATCH_CROWD / 2);
    assert_fails(stance_bind_batch_predicate(batched, ID("none"), answer_batch, NULL), NAME);
    assert_ok(stance_bind_batch_predicate(batched, ID("p0"), NULL, NULL));
    many[0].calls = 0;
    assert_ok(stance_tick(batched, 0));
    ck_assert_uint_eq(many[0].calls, 0);
}
END_TEST

SUITE("inputs", each_type_reads_back_as_it_was_set,
      a_wrong_name_type_or_number_is_refused_and_changes_nothing,
      events_wait_for_the_next_tick_and_keep_their_order, an_event_with_wrong_arguments_is_not_sent,
      strided_columns_set_each_type_and_skip_free_slots, a_column_with_one_bad_row_sets_none,
      columns_equal_setters, a_predicate_is_asked_once_a_tick_and_only_while_it_can_matter,
      a_crowd_that_sleeps_asks_once_and_hears_the_same, a_predicate_that_is_unbound_is_set_like_an_input,
      each_of_a_hundred_predicates_is_heard,

      a_predicate_is_bound_and_unbound_by_its_id, a_batch_predicate_is_asked_what_a_single_one_is)
