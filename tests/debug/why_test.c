// `stance run --why`, and the ways into a state that a failed `expect in` lists.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static const char fighter[] = "input armed: bool; var stamina: int = 3\n"
                              "event attack buffer 100ms; event hit(damage: int), rest, wave\n"
                              "let fit = stamina > 5 and armed\n"
                              "chart c {\n"
                              "  on hit { stamina -= 1 }\n"
                              "  state idle {\n"
                              "    on attack if fit -> swing\n"
                              "    on hit if damage > 10 -> down\n"
                              "    on hit if damage > 5 -> swing\n"
                              "    on rest { stamina = 9 }\n"
                              "  }\n"
                              "  state swing { on attack if elapsed > 1s -> idle }\n"
                              "  state down { after 2s -> idle }\n"
                              "}\n";

static command_result run_why(const char *chart, const char *scenario)
{
    return STANCE("run", "--why", scratch_write("a.chart", chart), scratch_write("a.scenario", scenario));
}

static const char *failure(const char *chart, const char *scenario)
{
    command_result result =
        STANCE("run", scratch_write("a.chart", chart), scratch_write("a.scenario", scenario));
    assert_status(result, 1);
    assert_lacks(result.out, " why ");
    return result.err;
}

START_TEST(an_event_that_is_not_taken_has_a_reason_for_each_of_its_lines)
{
    ck_assert_str_eq(
        run_why(fighter, "send attack; tick 1s").out,
        "0.000 enter idle\n"
        "0.000 held attack\n"
        "0.000 why a.chart:7 in idle: fit: stamina > 5 is false (stamina is 3); fit: armed is false\n"
        "0.000 why a.chart:12 in swing: swing is not active (idle is)\n"
        "100.000 expired attack\n"
        "100.000 why a.chart:7 in idle: fit: stamina > 5 is false (stamina is 3); fit: armed is false\n"
        "100.000 why a.chart:12 in swing: swing is not active (idle is)\n");
}
END_TEST

START_TEST(the_values_are_those_of_the_moment_and_not_of_the_end_of_the_tick)
{
    const char *trace = run_why(fighter, "send attack; send rest; send hit(7); tick 2s").out;
    assert_contains(
        trace, "0.000 held attack\n0.000 why a.chart:7 in idle: fit: stamina > 5 is false (stamina is 3)");
    assert_contains(trace, "0.000 why a.chart:8 in idle: damage > 10 is false (damage is 7)\n");
    assert_contains(trace, "100.000 why a.chart:12 in swing: elapsed > 1s is false (elapsed is 100ms)\n");
}
END_TEST

START_TEST(a_playhead_is_judged_by_the_clip_that_is_about_to_start)
{
    const char *chart = "clip long 2s; event go, next\n"
                        "chart c { on go { play long; raise next }; on next if remaining < 1s { stop } }";
    assert_contains(run_why(chart, "send go; tick 500ms; send next; tick 0s").out,
                    "0.000 why a.chart:2 in c: remaining < 1s is false as its clip starts, wraps or turns\n"
                    "0.000 play base long\n500.000 ignored next\n"
                    "500.000 why a.chart:2 in c: remaining < 1s is false (remaining is 1500ms)\n");
}
END_TEST

START_TEST(a_line_that_lost_names_the_one_that_won)
{
    assert_contains(run_why(fighter, "send hit(11); tick 0s").out,
                    "0.000 taken hit\n"
                    "0.000 why a.chart:5 in c: a line of a state inside it won (line 8)\n"
                    "0.000 why a.chart:9 in idle: an earlier line won (line 8)\n"
                    "0.000 exit idle\n");
}
END_TEST

START_TEST(a_discarded_event_and_one_without_lines_say_so)
{
    const char *trace = run_why(fighter, "send wave; send attack; tick 1ms; send attack; tick 1ms").out;
    assert_contains(trace, "0.000 ignored wave\n0.000 why no line of the chart is for this event\n");
    assert_contains(trace,
                    "1.000 discarded attack\n1.000 why a newer one took its place\n1.000 held attack\n");
}
END_TEST

START_TEST(json_has_the_parts_of_a_reason)
{
    command_result result = STANCE("run", "--why", "--json", scratch_write("a.chart", fighter),
                                   scratch_write("a.scenario", "send attack; tick 0s"));
    assert_contains(result.out, "{\"time\":0.000,\"kind\":\"held\",\"event\":\"attack\"}\n"
                                "{\"time\":0.000,\"kind\":\"why\",\"event\":\"attack\",\"file\":\"");
    assert_contains(result.out,
                    "\"line\":12,\"state\":\"swing\",\"reason\":\"swing is not active (idle is)\"}\n");
}
END_TEST

START_TEST(a_table_has_the_life_of_events_and_says_where_the_reasons_are)
{
    const char *table = scratch_path("a.chartb");
    assert_status(STANCE("build", scratch_write("a.chart", fighter), "-o", table), 0);
    command_result result =
        STANCE("run", "--why", table, scratch_write("a.scenario", "send attack; tick 1s"));
    ck_assert_str_eq(result.out, "0.000 enter idle\n0.000 held attack\n100.000 expired attack\n");
    assert_contains(result.err, "run this on the chart");
}
END_TEST

START_TEST(the_reasons_follow_a_reload)
{
    scratch_write("b.chart", "event wave, attack; chart c { state idle; state far { on attack -> idle } }");
    assert_contains(run_why(fighter, "send wave; tick 1s; reload \"b.chart\"; send attack; tick 1s").out,
                    "1000.000 ignored attack\n1000.000 why b.chart:1 in far: far is not active (idle is)\n");
}
END_TEST

START_TEST(a_scenario_can_expect_a_fate_without_the_option)
{
    assert_contains(
        failure(fighter, "send attack; tick 1s; expect saw expired attack; expect no held attack"),
        "the last tick has the line '0.000 held attack'");
    assert_lacks(failure(fighter, "send attack; tick 1s; expect saw expired attack; expect false"),
                 "last tick");
}
END_TEST

START_TEST(a_failed_expect_lists_the_ways_in_with_what_happened_to_their_events)
{
    const char *message = failure(fighter, "send attack; tick 1s; set armed true; send rest; tick 1s\n"
                                           "expect in(swing) and stamina == 9");
    assert_contains(message,
                    "a.chart:7:5: note: a way into swing: it waits for attack; attack expired at 100ms, "
                    "when fit: stamina > 5 is false (stamina is 3); fit: armed is false\n");
    assert_contains(message, "a.chart:9:5: note: a way into swing: it waits for hit\n");
    assert_lacks(message, "a.chart:8:");
    message = failure(fighter, "send hit(20); tick 500ms; expect in(idle)");
    assert_contains(message, "a way into idle: it is due in 1500ms\n");
    assert_contains(strstr(message, "due in"), "a way into idle: swing is not active (down is)\n");
}
END_TEST

START_TEST(the_ways_in_include_parents_regions_and_hidden_lines)
{
    const char *chart = "input x: int\n"
                        "chart c { state a { state a1; when x < 5 -> a1\n"
                        "when x < 9 -> b }\n"
                        "parallel b { state l { state l1; state l2 }; state r { state r1; state r2 } }\n"
                        "state d { when x == 1 -> l2 } }";
    const char *message = failure(chart, "tick 0s; expect in(r1)");
    assert_contains(message, "a way into r1: an earlier line holds, and hides it (line 2)");
    assert_contains(message, "a way into r1: d is not active (a is)");
    assert_contains(failure(chart, "tick 0s; expect in(r2)"), "no line leads into r2");
    assert_contains(failure(chart, "tick 0s; set x 7; expect in(b)"), "no tick has seen that");
    assert_lacks(failure(chart, "tick 0s; expect not in(a)"), "into");
}
END_TEST

START_TEST(a_when_that_holds_is_not_said_to_wait_for_a_tick)
{
    const char *chart = "input x: int; event go\n"
                        "chart c { when x == 0 -> box\n"
                        "when x == 1 -> reenter h\n"
                        "when x >= 2 -> other\n"
                        "when x >= 3 -> last\n"
                        "state box { history h; state a { on go -> b }; state b }; state other; state last }";
    assert_contains(failure(chart, "send go; tick 1s; expect in(a)"), "a way into a: it holds: its target");
    assert_contains(failure(chart, "send go; set x 1; tick 1s; expect in(a)"), "a way into a: it holds: its");
    assert_contains(failure(chart, "tick 1s; set x 3; expect in(last)"),
                    "an earlier line is true too, and goes first (line 4)");
}
END_TEST

START_TEST(a_way_in_that_can_no_longer_be_taken_says_so)
{
    const char *chart = "input x: int; event end, go\n"
                        "chart c { on end -> over; on go -> b\n"
                        "state a { after 1s if x == 1 -> b }; state b; final over }";
    assert_contains(failure(chart, "tick 2s; expect in(b)"),
                    "its moment has passed; x == 1 is false (x is 0)");
    assert_contains(failure(chart, "tick 400ms; expect in(b)"), "it is due in 600ms; x == 1 is false");
    assert_contains(failure(chart, "send end; tick 1s; expect in(b)"),
                    "2:27: note: a way into b: the chart is done");
}
END_TEST

START_TEST(a_child_that_was_not_picked_says_so)
{
    const char *chart = "chart c { state a { score 2 }; state b { score 1; state b1 } }";
    assert_contains(failure(chart, "tick 0s; expect in(b1)"),
                    "c picks a child by score only as it is entered, and is not in b\n");
    const char *lost = "c picks a child by score only as it is entered, and is not in a\n";
    assert_contains(failure("chart c { initial a2; state a { state a1; state a2 }; state b { score 1 } }",
                            "tick 0s; expect in(a)"),
                    lost);
    assert_contains(
        failure("chart c { initial h; state a; state b { score 1 }; history h }", "tick 0s; expect in(a)"),
        lost);
}
END_TEST

SUITE("why", an_event_that_is_not_taken_has_a_reason_for_each_of_its_lines,
      the_values_are_those_of_the_moment_and_not_of_the_end_of_the_tick,
      a_playhead_is_judged_by_the_clip_that_is_about_to_start, a_line_that_lost_names_the_one_that_won,
      a_discarded_event_and_one_without_lines_say_so, json_has_the_parts_of_a_reason,
      a_table_has_the_life_of_events_and_says_where_the_reasons_are, the_reasons_follow_a_reload,
      a_scenario_can_expect_a_fate_without_the_option,
      a_failed_expect_lists_the_ways_in_with_what_happened_to_their_events,
      the_ways_in_include_parents_regions_and_hidden_lines, a_when_that_holds_is_not_said_to_wait_for_a_tick,
      a_way_in_that_can_no_longer_be_taken_says_so, a_child_that_was_not_picked_says_so)
