// The life of events as a game hears of it, and the list of those that are held.
#include "support/embedding.h"
#include "support/files.h"
#include "support/suite.h"

static const char fighter[] = "input ready: bool\n"
                              "event dodge buffer 300ms group move; event jump buffer 100ms group move\n"
                              "event attack buffer 200ms; event taunt buffer 50ms; event wave, stun, die\n"
                              "chart c { state up { on attack, jump if ready { raise wave }\n"
                              "on stun { clear attack }; on die -> dead }; final dead }";

static stance_instance listener(const char *text)
{
    stance_instance it =
        stance_spawn(group_with(text, (stance_group_options){.reports = STANCE_REPORTS_EVENTS}), NULL);
    assert_ok(stance_tick(it.group, 0));
    return it;
}

static void send(stance_instance it, const char *event)
{
    assert_ok(stance_send(it, ID(event), NULL, 0));
}

// "held attack 0, expired attack 200", with "by" and the event that displaced one.
static const char *fates_after(stance_instance it, int ticks, stance_time dt)
{
    static const char *const words[] = {"held", "taken", "expired", "discarded", "ignored"};
    const char *text = "";
    while (ticks--)
        assert_ok(stance_tick(it.group, dt));
    for (stance_report report; stance_read_reports(it.group, &report, 1, sizeof report);) {
        const stance_chart *chart = stance_group_chart(it.group);
        stance_item other = {.name = ""};
        stance_chart_item(chart, STANCE_ITEM_EVENT,
                          stance_chart_find(chart, STANCE_ITEM_EVENT, report.previous), &other, sizeof other);
        ck_assert_uint_eq(report.id, ID(report.name));
        ck_assert_uint_eq(report.layer_index + report.layer, 0);
        text = text_of("%s%s%s %s %d%s%s", text, *text ? ", " : "", words[report.kind - STANCE_REPORT_HELD],
                       report.name, (int)(report.time / MS(1)), report.previous ? " by " : "",
                       report.previous ? other.name : "");
    }
    return text;
}

START_TEST(a_held_event_is_taken_and_a_raised_one_is_ignored)
{
    stance_instance it = listener(fighter);
    send(it, "attack");
    ck_assert_str_eq(fates_after(it, 1, MS(30)), "held attack 0");
    stance_set_bool(it, ID("ready"), true);
    ck_assert_str_eq(fates_after(it, 1, MS(500)), "taken attack 30, ignored wave 30");
}
END_TEST

START_TEST(events_expire_in_the_order_of_their_ends_however_time_is_cut)
{
    for (int ticks = 1; ticks <= 400; ticks *= 20) {
        stance_instance it = listener(fighter);
        send(it, "attack");
        send(it, "taunt");
        send(it, "jump");
        ck_assert_str_eq(fates_after(it, ticks, MS(400) / ticks),
                         "held attack 0, held taunt 0, held jump 0, "
                         "expired taunt 50, expired jump 100, expired attack 200");
    }
}
END_TEST

START_TEST(of_events_that_end_together_the_older_expires_first)
{
    stance_instance it = listener("event a buffer 100ms, b buffer 100ms, c buffer 100ms; input go: bool; "
                                  "chart x { on a, b, c if go {} }");
    send(it, "b");
    send(it, "c");
    send(it, "a");
    ck_assert_str_eq(fates_after(it, 1, MS(200)),
                     "held b 0, held c 0, held a 0, expired b 100, expired c 100, expired a 100");
}
END_TEST

START_TEST(an_event_has_not_expired_at_the_last_moment_of_its_buffer)
{
    stance_instance it = listener(fighter);
    send(it, "jump");
    ck_assert_str_eq(fates_after(it, 1, MS(100)), "held jump 0");
    stance_set_bool(it, ID("ready"), true);
    ck_assert_str_eq(fates_after(it, 1, MS(1)), "taken jump 100, ignored wave 100");
}
END_TEST

START_TEST(each_way_to_discard_an_event_is_told_with_its_cause)
{
    stance_instance it = listener(fighter);
    send(it, "jump");
    send(it, "dodge");
    send(it, "attack");
    send(it, "attack");
    ck_assert_str_eq(fates_after(it, 1, MS(10)), "discarded jump 0 by dodge, held dodge 0, held attack 0, "
                                                 "discarded attack 0 by attack, held attack 0");
    send(it, "jump");
    send(it, "stun");
    send(it, "die");
    send(it, "attack");
    ck_assert_str_eq(fates_after(it, 1, MS(10)),
                     "discarded dodge 10 by jump, held jump 10, taken stun 10, discarded attack 10, "
                     "taken die 10, discarded jump 10, ignored attack 10");
}
END_TEST

START_TEST(a_restore_or_a_load_tells_nothing_of_the_events_that_it_holds)
{
    stance_instance it = listener(fighter);
    send(it, "jump");
    fates_after(it, 1, MS(10));
    blob save = save_of(it), snapshot = group_snapshot_of(it.group);
    assert_ok(stance_load_save(it, save.bytes, save.size, 0));
    assert_ok(stance_group_restore(it.group, snapshot.bytes, snapshot.size, 0));
    ck_assert_str_eq(fates_after(it, 1, MS(500)), "expired jump 100");
}
END_TEST

START_TEST(a_game_hears_none_of_this_unless_it_asks)
{
    stance_instance it = started(fighter);
    send(it, "attack");
    send(it, "wave");
    ck_assert_str_eq(after_ms(it, 500), "");
}
END_TEST

START_TEST(held_events_are_listed_oldest_first_with_the_time_left)
{
    stance_instance it = started(fighter);
    send(it, "attack");
    after_ms(it, 20);
    send(it, "dodge");
    after_ms(it, 30);
    stance_held_event held[2] = {{0}};
    ck_assert_uint_eq(stance_held_events(it, held, 1, sizeof *held), 2);
    ck_assert_ptr_null(held[1].name);
    ck_assert_uint_eq(stance_handle_held_events(it.group, stance_handle_of(it), held, 2, sizeof *held), 2);
    ck_assert_str_eq(held[0].name, "attack");
    ck_assert_int_eq(held[0].left, MS(150));
    ck_assert_uint_eq(held[1].id, ID("dodge"));
    ck_assert_int_eq(held[1].left, MS(270));
    after_ms(it, 151);
    ck_assert_uint_eq(stance_held_events(it, NULL, 0, sizeof *held), 1);
    stance_despawn(it);
    ck_assert_uint_eq(stance_held_events(it, held, 2, sizeof *held), 0);
}
END_TEST

SUITE("fates", a_held_event_is_taken_and_a_raised_one_is_ignored,
      events_expire_in_the_order_of_their_ends_however_time_is_cut,
      of_events_that_end_together_the_older_expires_first,
      an_event_has_not_expired_at_the_last_moment_of_its_buffer,
      each_way_to_discard_an_event_is_told_with_its_cause,
      a_restore_or_a_load_tells_nothing_of_the_events_that_it_holds, a_game_hears_none_of_this_unless_it_asks,
      held_events_are_listed_oldest_first_with_the_time_left)
