// Tests what the verifier's method decides: how little it tracks, what it counts as a loop, and which faults
// of whole characters it finds.
#include "base/arena.h"
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

START_TEST(regions_that_do_not_touch_are_not_multiplied)
{
    const char *text = "";
    for (int i = 0; i < 40; i++)
        text = text_of("%s region r%d { state a { on e -> b }; state b { after %dms -> a } }\n", text, i,
                       100 + i);
    command_result result = STANCE_WITH_INPUT(
        text_of("event e\nnever in(r1.a) and in(r1.b)\nparallel chart c {%s}", text), "verify", "-");
    assert_status(result, 0);
}
END_TEST

START_TEST(nor_are_regions_that_can_leave_their_parallel_or_hide_its_lines)
{
    const char *text = "";
    for (int i = 0; i < 24; i++)
        text = text_of(
            "%s region r%d { when hp < %d -> dead; state a { on hit -> b }; state b { when calm -> a } }\n",
            text, i, i);
    command_result result =
        STANCE_WITH_INPUT(text_of("event hit; input hp: int; input calm: bool\nnever in(r20.a) and hp < 20\n"
                                  "chart c { parallel alive { on hit if calm -> dead\n%s}; state dead }",
                                  text),
                          "verify", "-", "--budget", "1", "--format", "json");
    assert_contains(result.out, "{\"line\": 2, \"answer\": \"holds\"");
}
END_TEST

START_TEST(a_layer_that_answers_raised_events_is_counted_without_their_raisers)
{
    const char *text = "";
    for (int i = 0; i < 16; i++)
        text =
            text_of("%s region r%d { state a { on hit -> b { raise hurt } }; state b { after %ds -> a } }\n",
                    text, i, 1 + i);
    command_result result =
        STANCE_WITH_INPUT(text_of("event hit, hurt; clip flinch 200ms\n"
                                  "parallel chart c { layer face { on hurt { play flinch } }\n%s}",
                                  text),
                          "verify", "-", "--budget", "1");
    assert_status(result, 0);
}
END_TEST

// The text, with its `#` as each number below `count`.
static const char *repeated(const char *text, int count)
{
    const char *all = "";
    while (count--)
        for (const char *rest = text; *rest; rest += *rest == '#') {
            const int length = (int)strcspn(rest, "#");
            all = text_of("%s%.*s%s", all, length, rest, rest[length] ? text_of("%d", count) : "");
            rest += length;
        }
    return all;
}

static void assert_proved(const char *chart)
{
    assert_status(STANCE_WITH_INPUT(chart, "verify", "-", "--budget", "1"), 0);
}

START_TEST(the_cases_of_a_line_are_not_multiplied)
{
    assert_proved(text_of(
        "%snever %sfalse\nparallel chart c {\n%s}", repeated("event e#; var n#: int = 3\n", 7),
        repeated("n# < 0 or ", 7),
        repeated("region r# { state a { on e# if n# > 0 -> b }; state b { after 1s -> a { n# -= 1 } } }\n",
                 7)));
}
END_TEST

START_TEST(nor_are_the_states_inside_one_that_a_line_names)
{
    assert_proved(text_of(
        "event down; %snever %sin(up0)\nparallel chart c {\n%s}", repeated("event e#; ", 20),
        repeated("in(out1#) and ", 10),
        repeated("region r# { state up# { on down -> out#; state a { on e# -> b }; state b { on e# -> d }\n"
                 "  state d { on e# -> a } }; state out# }\n",
                 20)));
}
END_TEST

START_TEST(nor_the_regions_whose_timers_assign_a_var)
{
    assert_proved(text_of(
        "event hit; %svar hp: int = 100\nnever in(dead) and hp > 0\nparallel chart c {\n"
        "  region body { state alive { on hit { hp -= 30 }; when hp <= 0 -> dead }; state dead }\n%s}",
        repeated("event e#; ", 16),
        repeated("region r# { state off { on e# -> healing }\n"
                 "  state healing { on e# -> off; every 1s if in(alive) { hp = min(hp + 1, 100) } } }\n",
                 16)));
}
END_TEST

// The raiser has no short wait, but each of its events sets off many. Trial runs cannot guess the way in.
START_TEST(the_raises_of_a_millisecond_are_counted_for_a_region_that_is_counted_later)
{
    const char *echoes = "";
    for (int i = 0; i < 150; i++)
        echoes = text_of("%s    state s%d { after 0.0001ms -> s%d }\n", echoes, i, i + 1);
    const char *chart =
        scratch_write("echo.chart", text_of("input x, y: int; event ping\nparallel chart c {\n"
                                            "  region echo { initial s150\n%s    state s150 { on ping if x * "
                                            "y == 391 and x + y == 40 -> s0 } }\n"
                                            "  region bell { %s}\n}",
                                            echoes, repeated("after 5.#ms { raise ping }; ", 8)));
    assert_contains(STANCE("run", chart, scratch_write("echo.scenario", "set x 17; set y 23; tick 9ms")).err,
                    "error[loop]");
    ck_assert_int_ne(STANCE("verify", chart, "--budget", "1").status, 0);
}
END_TEST

// Plays two ticks of a quarter of a microsecond, after each of these acts, until a millisecond is nearly
// over.
static int status_of_hurried_game(const char *chart, const char *first, const char *second)
{
    const char *round = text_of("%s\ntick 0.00025ms\n%s\ntick 0.00025ms\n", first, second);
    for (int doublings = 0; doublings < 11; doublings++)
        round = text_of("%s%s", round, round);
    return STANCE("run", chart, scratch_write("hurried.scenario", round)).status;
}

START_TEST(instants_that_the_game_sets_going_are_no_loop_however_fast_it_ticks)
{
    static const char *const cases[][3] = {
        {"event e; chart c { state a { on e -> b }; state b { after 0.0001ms -> a } }", "send e", "send e"},
        {"input x: bool; chart c { state a { when x -> b }; state b { after 0.0001ms -> d }\n"
         "  state d { when not x -> a } }",
         "set x true", "set x false"},
        {"input pace: float = 1; clip swing 1s loop { marker top at 0% }; signal s\n"
         "chart c { entry play swing speed clamp(pace, -1, 1); on marker top { emit s } }",
         "set pace 0.9", "set pace -1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *chart = scratch_write("brief.chart", cases[i][0]);
        assert_status(STANCE("verify", chart), 0);
        ck_assert_int_eq(status_of_hurried_game(chart, cases[i][1], cases[i][2]), 0);
    }
}
END_TEST

static command_result verify_wait(const char *length)
{
    return STANCE_WITH_INPUT(
        text_of("event anger; input quick: duration; timer haste\nparallel chart c {\n"
                "  region mood { state calm { on anger -> wild { start haste 5s } }; state wild }\n"
                "  region mind { state a { when elapsed >= (%s) -> b }; state b { after 1s -> a } }\n}",
                length),
        "verify", "-", "--budget", "1");
}

START_TEST(a_wait_counts_once_for_each_length_that_states_and_timers_give_it)
{
    assert_status(verify_wait("in(wild) ? 500ms : 1s"), 0);
    assert_status(verify_wait("running(haste) ? 1ms : in(calm) ? 1s : 2s"), 0);
    assert_contains(verify_wait("in(wild) ? 0.5ms : 1s").out, "cannot be counted");
    assert_contains(verify_wait("in(wild) ? max(quick, 1ms) : 1s").out, "cannot be counted");
}
END_TEST

// These loop, but trial runs cannot guess the way in.
START_TEST(waits_in_a_weight_are_counted)
{
    const char *const weights[] = {"elapsed >= 0.0005ms ? 1 : 0", "1 fade (elapsed >= 0.0005ms ? 1s : 2s)"};
    for (size_t i = 0; i < COUNT_OF(weights); i++) {
        const char *chart = scratch_write(
            "weight.chart", text_of("input x, y: int\nchart c {\n"
                                    "  state idle { when x * y == 391 and x + y == 40 -> arms }\n"
                                    "  layer arms { weight %s; after 0.0015ms -> arms }\n}",
                                    weights[i]));
        assert_contains(
            STANCE("run", chart, scratch_write("weight.scenario", "set x 17; set y 23; tick 5ms")).err,
            "error[loop]");
        ck_assert_int_ne(STANCE("verify", chart, "--budget", "1").status, 0);
    }
}
END_TEST

// The game moves two waits past the end of a buffer, and in the same tick two others just ahead.
START_TEST(a_chart_that_is_proved_does_not_loop_when_the_game_trades_one_wait_for_another)
{
    const char *chart = scratch_write(
        "trade.chart",
        "input pa, pb, q, r: duration; input x, y: bool; event e buffer 1s\nchart c {\n"
        "  when x and elapsed >= max(q, 1ms) -> over; when y and elapsed >= max(r, 1ms) -> over\n"
        "  state a { after 0.0025ms -> b; on e if elapsed >= max(pa, 1ms) -> over\n"
        "            on e if elapsed >= max(pa, 2ms) -> over }\n"
        "  state b { after 0.0025ms -> a; on e if elapsed >= max(pb, 1ms) -> over\n"
        "            on e if elapsed >= max(pb, 2ms) -> over }\n  state over\n}");
    assert_status(STANCE("verify", chart, "--budget", "1"), 0);
    const char *script = "set pa 5ms; set pb 5ms; send e; tick 2ms\n";
    for (int i = 0; i < 400; i++)
        script = text_of("%sset p%c 9s; set p%c 5ms; set q 2.%04dms; set r 2.%04dms; tick 0.0025ms\n", script,
                         "ab"[i % 2], "ba"[i % 2], 25 * i + 5, 25 * i + 10);
    assert_status(STANCE("run", chart, scratch_write("trade.scenario", script)), 0);
}
END_TEST

static command_result verify_outer_waits(const char *delay)
{
    return STANCE_WITH_INPUT(
        text_of("input p, q, r, s: duration; input open: bool\n"
                "let a_late = elapsed >= max(p, 1ms) and elapsed >= max(q, 1ms)\n"
                "let b_late = elapsed >= max(r, 1ms) and elapsed >= max(s, 1ms)\n"
                "chart c {\n  state a { after %s -> b; when open and a_late -> over }\n"
                "  state b { after %s -> a; when open and b_late -> over }\n  state over\n}",
                delay, delay),
        "verify", "-", "--budget", "1");
}

// While one state is active, the game can put the other's waits just ahead.
START_TEST(waits_on_an_outer_state_are_counted_at_each_entry)
{
    ck_assert_int_ne(verify_outer_waits("0.0025ms").status, 0);
    assert_status(verify_outer_waits("1s"), 0);
}
END_TEST

START_TEST(the_regions_of_a_proof_are_named_though_another_claim_has_spent_the_budget)
{
    const char *text =
        "event e, f; var n, a, b: int\nnever n > 2\nnever a - b > 1\n"
        "parallel chart c { region r { on e if n < 2 { n += 1 } }; region s { on f { a += 1; b += 1 } } }";
    assert_contains(STANCE_WITH_INPUT(text, "verify", "-", "--budget", "1").out, "tracking region r, n");
}
END_TEST

// The game moves each wait on while the other is still ahead, so the next end never changes.
START_TEST(nor_are_the_ends_of_waits_that_it_keeps_moving)
{
    const char *chart = scratch_write("waits.chart", "input a, b: duration; signal s\n"
                                                     "chart c { when elapsed >= a { emit s }\n"
                                                     "  when elapsed >= b { emit s } }");
    const char *scenario = "";
    for (int i = 1; i <= 1100; i++)
        scenario = text_of("%sset %s %d * 0.0005ms\ntick 0.0005ms\n", scenario, i % 2 ? "a" : "b", i + 1);
    assert_status(STANCE("verify", chart), 0);
    assert_status(STANCE("run", chart, scratch_write("waits.scenario", scenario)), 0);
}
END_TEST

// An input that only a timer's guard reads causes no step, so the runtime goes on counting.
START_TEST(a_cycle_of_brief_timers_that_the_game_only_lets_through_is_not_proved_free_of_loops)
{
    const char *chart = scratch_write("gates.chart", "input x: bool\n"
                                                     "chart c { state a { after 0.00025ms if x -> b }\n"
                                                     "  state b { after 0.00025ms if not x -> a } }");
    ck_assert_int_eq(status_of_hurried_game(chart, "set x true", "set x false"), 1);
    ck_assert_int_ne(STANCE("verify", "--budget", "1", chart).status, 0);
}
END_TEST

// No trial run guesses the key.
START_TEST(a_when_without_a_target_is_counted_each_time_that_another_region_turns_it_true)
{
    const char *watchers = "", *chain = "";
    for (int i = 1; i <= 40; i++) {
        watchers = text_of("%s region w%d { when lit { last = %d } }\n", watchers, i, i);
        chain = text_of("%s state a%d { entry lit = true; when true -> b%d }\n"
                        " state b%d { entry lit = false; when true -> a%d }\n",
                        chain, i, i, i, i + 1);
    }
    const char *chart = scratch_write(
        "flicker.chart",
        text_of("var lit: bool; var last: int; input key: int\nparallel chart c {%s region lamp {\n"
                " state idle { when mod(key, 100003) == 777 and mod(key, 1009) == 777 and key > 777 -> a1 }\n"
                "%s state a41 } }",
                watchers, chain));
    command_result result =
        STANCE("run", chart, scratch_write("key.scenario", "set key 100903804\ntick 0ms\n"));
    assert_contains(result.err, "error[loop]");
    ck_assert_int_ne(STANCE("verify", "--budget", "1", chart).status, 0);
}
END_TEST

START_TEST(a_line_about_two_siblings_needs_no_search)
{
    command_result result = STANCE_WITH_INPUT(
        "input x: bool; event go\nnever in(a) and (in(b) or x and not in(c))\nnever in(a1) and not in(b)\n"
        "chart c { state a { state a1 { on go -> b } }; state b }",
        "verify", "-");
    assert_contains(result.out, "holds     <stdin>:2: never in(a) and (in(b) or x and not in(c))\n           "
                                " no set of active states");
    assert_contains(result.out, "violated  <stdin>:3");
}
END_TEST

START_TEST(nor_does_one_that_whens_of_several_regions_mend_among_many_others)
{
    const char *others = "";
    for (int i = 0; i < 30; i++)
        others = text_of("%sregion r%d { state a%d { when in(hunting) and x > %d -> b%d }\n"
                         "state b%d { when x < %d -> a%d } }\n",
                         others, i, i, i, i, i, i, i);
    static const char chart[] =
        "input x: float; event go\nnever in(armed) and in(hacked)\n"
        "chart c { state off { on go -> on_duty }; parallel on_duty { on go if x < 0 -> off\n%s"
        "region gun { state safe { on go if in(hunting) -> armed }; state armed { when not in(hunting) -> "
        "safe } }\n"
        "region mind { state calm { on go -> hunting }; state hunting { when %s -> calm } }\n"
        "region link { state own { on go if x > 3 -> hacked }; state hacked { on go -> own } } } }";
    assert_contains(STANCE_WITH_INPUT(text_of(chart, others, "in(hacked)"), "verify", "-").out,
                    "leave every 'when' at rest");
    assert_contains(STANCE_WITH_INPUT(text_of(chart, others, "in(hacked) and x < 9"), "verify", "-").out,
                    "violated  <stdin>:2");
}
END_TEST

START_TEST(nor_does_one_that_each_of_the_states_it_leaves_open_would_mend)
{
    static const char chart[] =
        "var hits, blocks: int; event go, hit, block\nnever hits > blocks and not in(stagger)\n"
        "chart c { on hit { hits += 1 }; on block { blocks += 1 }\n"
        "state idle { on go -> walk; when hits > blocks -> stagger }\n"
        "state walk { on go -> idle; when hits > blocks -> stagger }; state stagger }";
    assert_contains(STANCE_WITH_INPUT(chart, "verify", "-").out, "leave every 'when' at rest");
}
END_TEST

START_TEST(nor_does_one_that_a_when_mends_at_once_unless_the_chart_can_be_done)
{
    static const char chart[] =
        "input hp: int; event quit\nnever hp <= 0 and not in(down)\n"
        "chart c { when hp <= 0 -> down; state up { on quit -> over }; state down; %s over }";
    assert_contains(STANCE_WITH_INPUT(text_of(chart, "state"), "verify", "-").out,
                    "leave every 'when' at rest");
    assert_contains(STANCE_WITH_INPUT(text_of(chart, "final"), "verify", "-").out, "violated  <stdin>:2");
}
END_TEST

// Each mistake breaks one line of the hero, deep in the chart.
START_TEST(a_mistake_in_a_whole_character_is_found_by_the_line_that_it_breaks)
{
    static const char *const mistakes[][3] = {
        {" and flasks > 0 -> sipping", " -> sipping", "never flasks < 0"},
        {"min(hp + 45, max_hp)", "hp + 45", "never hp > max_hp"},
        {"entry { play death fade 4f; emit died }", "entry emit died",
         "never during(hitbox) and not in(attacking)"},
    };
    scratch_write("hero_clips.yaml", contents_of("charts/hero_clips.yaml", NULL));
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        const char *text = contents_of("charts/hero.chart", NULL), *at = strstr(text, mistakes[i][0]);
        ck_assert_msg(at, "the hero has no '%s'", mistakes[i][0]);
        text = text_of("%.*s%s%s", (int)(at - text), text, mistakes[i][1], at + strlen(mistakes[i][0]));
        command_result result = STANCE("verify", scratch_write("hero.chart", text), "--budget", "3");
        assert_status(result, 1);
        assert_contains(result.out, text_of("%s\n            at ", mistakes[i][2]));
    }
}
END_TEST

START_TEST(a_fault_is_found_that_needs_every_flask_drunk_first)
{
    scratch_write("hero_clips.yaml", contents_of("charts/hero_clips.yaml", NULL));
    const char *text =
        text_of("never flasks == 0 and in(hard_landing)\n%s", contents_of("charts/hero.chart", NULL));
    command_result result =
        STANCE("verify", scratch_write("hero.chart", text), "--budget", "3", "--format", "json");
    assert_contains(result.out, "{\"line\": 1, \"answer\": \"violated\"");
}
END_TEST

START_TEST(so_is_one_that_needs_the_meter_filled_hit_by_hit)
{
    const char *text =
        text_of("never in(spinning) and meter >= 100\n%s", contents_of("charts/fighter.chart", NULL));
    assert_contains(STANCE_WITH_INPUT(text, "verify", "-", "--format", "json").out,
                    "{\"line\": 1, \"answer\": \"violated\"");
}
END_TEST

START_TEST(and_one_in_a_state_that_the_inputs_of_the_way_there_would_leave_at_once)
{
    assert_contains(STANCE("verify", "tests/verify/explorer.chart", "--budget", "2").out,
                    "during(blade)\n            at ");
}
END_TEST

START_TEST(a_larger_budget_starts_with_the_runs_of_the_default)
{
    const char *text =
        text_of("never in(rushing) and meter > 30\n%s", contents_of("charts/fighter.chart", NULL));
    const command_result usual = STANCE_WITH_INPUT(text, "verify", "-");
    assert_status(usual, 1);
    ck_assert_str_eq(STANCE_WITH_INPUT(text, "verify", "-", "--budget", "40").out, usual.out);
}
END_TEST

START_TEST(a_loop_is_found_that_needs_a_wait_of_less_than_a_microsecond)
{
    command_result result =
        STANCE_WITH_INPUT("input rate: duration = 200ms; input held: bool; timer cooldown\n"
                          "chart gun { when held and not running(cooldown) { start cooldown rate } }",
                          "verify", "-");
    assert_status(result, 1);
    assert_contains(result.out, "set rate 0.000");
}
END_TEST

// The path to a fault passes the guard on `hp` too, and following that would multiply all the regions.
START_TEST(a_var_that_many_regions_assign_is_tracked_only_if_no_other_will_do)
{
    const char *text = "";
    for (int i = 0; i < 16; i++)
        text = text_of("%s region r%d { state a { when hot -> b }; state b { after 1s -> a { hp -= 1 } } }\n",
                       text, i);
    command_result result = STANCE_WITH_INPUT(
        text_of(
            "event arm, fire; input hot: bool; var hp: int = 9; var armed: bool; var shots: int\n"
            "never shots > 1\nchart c { state dead; initial alive; parallel alive { when hp <= 0 -> dead\n%s"
            "region gun { on arm if shots == 0 { armed = true }\n"
            "  on fire if armed { armed = false; shots += 1 } } } }",
            text),
        "verify", "-", "--budget", "1");
    assert_contains(result.out, "tracking region gun, armed, shots\n");
}
END_TEST

SUITE("verify: method", regions_that_do_not_touch_are_not_multiplied,
      nor_are_regions_that_can_leave_their_parallel_or_hide_its_lines,
      a_layer_that_answers_raised_events_is_counted_without_their_raisers,
      instants_that_the_game_sets_going_are_no_loop_however_fast_it_ticks,
      nor_are_the_ends_of_waits_that_it_keeps_moving,
      a_wait_counts_once_for_each_length_that_states_and_timers_give_it, waits_in_a_weight_are_counted,
      a_chart_that_is_proved_does_not_loop_when_the_game_trades_one_wait_for_another,
      the_cases_of_a_line_are_not_multiplied, nor_are_the_states_inside_one_that_a_line_names,
      nor_the_regions_whose_timers_assign_a_var,
      the_raises_of_a_millisecond_are_counted_for_a_region_that_is_counted_later,
      waits_on_an_outer_state_are_counted_at_each_entry,
      the_regions_of_a_proof_are_named_though_another_claim_has_spent_the_budget,
      a_cycle_of_brief_timers_that_the_game_only_lets_through_is_not_proved_free_of_loops,
      a_when_without_a_target_is_counted_each_time_that_another_region_turns_it_true,
      a_line_about_two_siblings_needs_no_search,
      nor_does_one_that_whens_of_several_regions_mend_among_many_others,
      nor_does_one_that_each_of_the_states_it_leaves_open_would_mend,
      nor_does_one_that_a_when_mends_at_once_unless_the_chart_can_be_done,
      a_mistake_in_a_whole_character_is_found_by_the_line_that_it_breaks,
      a_fault_is_found_that_needs_every_flask_drunk_first, so_is_one_that_needs_the_meter_filled_hit_by_hit,
      and_one_in_a_state_that_the_inputs_of_the_way_there_would_leave_at_once,
      a_larger_budget_starts_with_the_runs_of_the_default,
      a_loop_is_found_that_needs_a_wait_of_less_than_a_microsecond,
      a_var_that_many_regions_assign_is_tracked_only_if_no_other_will_do)
