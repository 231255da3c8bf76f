// Tests `stance verify` as a user runs it.
//
// Each chart in charts/ beside this file holds or is violated by what stands for MARGIN in it. Its first two
// lines give a text for each case.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"
#include "verify/verify.h"

#include <stdlib.h>

static const char undecidable[] =
    "event step; var steps: int\nnever steps == 2000000000\nchart walker { on step { steps += 1 } }\n";

static const char *with_margin(const char *path, const char *heading)
{
    const char *text = contents_of(path, NULL), *margin = strstr(text, heading);
    ck_assert_msg(margin, "%s has no '%s'", path, heading);
    margin += strlen(heading);
    for (const char *at; (at = strstr(text, "MARGIN")) != NULL;)
        text = text_of("%.*s%.*s%s", (int)(at - text), text, (int)strcspn(margin, "\n"), margin,
                       at + strlen("MARGIN"));
    return scratch_write(strrchr(path, '/') + 1, text);
}

static command_result verify_text(const char *text)
{
    return STANCE_WITH_INPUT(text, "verify", "-");
}

// Without trial runs, which find most faults first, a search must lead to each.
START_TEST(a_search_finds_each_fault_that_is_just_past_its_margin)
{
    for (const char *const *path = files_matching("tests/verify/charts/*.chart"); *path; path++) {
        arena memory = {0};
        diagnostics problems = {.memory = &memory};
        compilation compiled;
        const char *text = contents_of(with_margin(*path, "// violated: "), NULL);
        ck_assert(compile_bytes(&memory, *path, text, strlen(text), &(compile_options){.goal = COMPILE_TABLE},
                                &problems, &compiled));
        verify_answer answer =
            verify_chart(&memory, &compiled, &(verify_options){.skips_trials = true}, &problems).answer;
        ck_assert_msg(answer == VERIFY_VIOLATED ||
                          (answer == VERIFY_UNKNOWN && strstr(text, "// Only a trial run")),
                      "%s", *path);
        arena_free(&memory);
    }
}
END_TEST

START_TEST(a_chart_on_the_safe_side_of_its_margin_holds)
{
    for (const char *const *path = files_matching("tests/verify/charts/*.chart"); *path; path++) {
        command_result result = STANCE("verify", with_margin(*path, "// holds: "));
        ck_assert_msg(result.status == 0 && strstr(result.out, "holds") == result.out, "%s: %s%s", *path,
                      result.out, result.err);
    }
}
END_TEST

START_TEST(a_chart_just_past_its_margin_is_violated_by_a_scenario_that_replays)
{
    const char *scenario = scratch_path("found.scenario");
    for (const char *const *path = files_matching("tests/verify/charts/*.chart"); *path; path++) {
        const char *chart = with_margin(*path, "// violated: ");
        command_result result = STANCE("verify", chart, "-o", scenario);
        ck_assert_msg(result.status == 1 && strstr(result.out, "violated") == result.out, "%s: %.900s%s",
                      *path, result.out, result.err);
        result = STANCE("run", chart, scenario);
        assert_status(result, 1);
        assert_contains(result.err, strstr(*path, "/loop_") ? "error[loop]" : "error[never]");
    }
}
END_TEST

START_TEST(every_shipped_chart_is_proved_without_a_warning)
{
    for (const char *const *path = files_matching("charts/*.chart"); *path; path++) {
        command_result result = STANCE("verify", "--strict", *path);
        assert_status(result, 0);
        assert_contains(result.out, "holds: no run loops or breaks");
    }
}
END_TEST

START_TEST(a_counterexample_has_only_what_it_needs_in_plain_values)
{
    command_result result =
        STANCE_WITH_INPUT("enum tool { sword, \"long bow\" }\n"
                          "input speed: float; input held: tool; input unused: int\n"
                          "event hit(damage: int), wave\n"
                          "never in(down)\n"
                          "chart hero {\n"
                          "  on wave -> up\n"
                          "  state up { on hit if damage > 11 and speed > 0.2 and speed < 1 -> reeling }\n"
                          "  state reeling { after 7f if held != sword -> down }\n"
                          "  state down\n"
                          "}\n",
                          "verify", "-", "-o", "-");
    assert_status(result, 1);
    assert_contains(result.err, "<stdin>:4:1: error[never]");
    ck_assert_str_eq(result.out, "// The 'never' on line 4 turns true at 116.667ms.\n"
                                 "set speed 0.5\nset held tool.\"long bow\"\nsend hit(12)\ntick 7f\n");
}
END_TEST

// With a digit less, the first lies so near the middle between two floats that a double cannot tell the side.
START_TEST(a_counterexample_spells_each_number_so_that_it_reads_back)
{
    static const char *const numbers[][3] = {{"float", "7.0385313e-26", "7.0385313e-26"},
                                             {"float", "1e-6", "1e-6"},
                                             {"float", "1e11", "1e11"},
                                             {"float", "-1e-5", "-0.00001"},
                                             {"int", "-2147483647 - 1", "-2147483648"}};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        const char *chart =
            scratch_write("number.chart", text_of("input x: %s\nnever x == %s\nchart c { state a }\n",
                                                  numbers[i][0], numbers[i][1]));
        const char *scenario = STANCE("verify", chart, "-o", "-").out;
        assert_contains(scenario, text_of("set x %s\n", numbers[i][2]));
        assert_contains(STANCE_WITH_INPUT(scenario, "run", chart, "-").err, "error[never]");
    }
}
END_TEST

START_TEST(only_the_outermost_state_that_no_run_reaches_is_a_warning)
{
    const char *chart = "event coin; var coins: int\n"
                        "chart shop {\n"
                        "  state open { on coin if coins < 5 { coins += 2 }; when coins == 5 -> rich }\n"
                        "  state rich { state inner }\n"
                        "}\n";
    command_result result = verify_text(chart);
    assert_status(result, 0);
    assert_contains(result.err, "4:9: warning[unreachable-state]: no run enters 'rich'");
    assert_lacks(result.err, "'rich.inner'");
    assert_status(STANCE_WITH_INPUT(chart, "verify", "--strict", "-"), 1);
}
END_TEST

START_TEST(a_jump_that_lands_at_the_same_instant_is_a_warning)
{
    command_result result = verify_text("input grounded: bool; event jump\n"
                                        "chart hero {\n"
                                        "  state ground { when not grounded -> air; on jump -> air }\n"
                                        "  state air { when grounded -> ground }\n"
                                        "}\n");
    assert_status(result, 0);
    assert_contains(result.err, "3:44: warning[undone-event]");
    assert_contains(result.err, "this line leads back");
}
END_TEST

START_TEST(a_state_that_chooses_by_what_the_event_has_assigned_does_not_undo_it)
{
    command_result result =
        verify_text("input far: bool; var ordered: bool = true; event release\n"
                    "chart dog {\n  on release -> deciding { ordered = false }\n"
                    "  state deciding { when ordered or far -> following; when true -> resting }\n"
                    "  state following { when not ordered and not far -> resting }\n"
                    "  state resting { when far -> following }\n}\n");
    assert_status(result, 0);
    ck_assert_str_eq(result.err, "");
}
END_TEST

static const char two_warnings[] = "input grounded: bool; event jump\n"
                                   "chart hero {\n"
                                   "  state ground { on jump -> air } %s\n"
                                   "  state air { when grounded -> ground }\n"
                                   "  state swimming %s\n"
                                   "}\n";

START_TEST(an_allow_comment_silences_a_warning_on_its_line)
{
    const char *undone = "// stance: allow undone-event", *unreachable = "// stance: allow unreachable-state";
    command_result result = verify_text(text_of(two_warnings, undone, unreachable));
    assert_status(result, 0);
    ck_assert_str_eq(result.err, "");
    result = verify_text(text_of(two_warnings, unreachable, undone));
    assert_contains(result.err, "warning[undone-event]");
    assert_contains(result.err, "warning[unreachable-state]");
    assert_lacks(STANCE_WITH_INPUT(text_of(two_warnings, undone, ""), "lint", "-").err, "unknown-rule");
}
END_TEST

START_TEST(settings_turn_a_warning_off_or_make_it_an_error)
{
    const char *chart = scratch_write("hero.chart", text_of(two_warnings, "", ""));
    scratch_write(".stance.yaml", "rules: {unreachable-state: off, undone-event: error}\n");
    command_result result = STANCE("verify", chart);
    assert_status(result, 1);
    assert_contains(result.out, "holds");
    assert_contains(result.err, "error[undone-event]");
    assert_lacks(result.err, "unreachable-state");
    scratch_write(".stance.yaml", "rules: {undone: off}\n");
    result = STANCE("verify", chart);
    assert_status(result, 1);
    ck_assert_str_eq(result.out, "");
    scratch_write(".stance.yaml", "rules: {}\n");
}
END_TEST

START_TEST(a_terminal_shows_progress_which_is_wiped_before_the_verdict)
{
    scratch_write("slow.chart", undecidable);
    if (!machine_can("script -qec true /dev/null"))
        return;
    const char *shown = run_shell("script -qec '\"$STANCE\" verify --budget 1 slow.chart' /dev/null").out;
    assert_contains(shown, "% of the budget, ");
    assert_contains(shown, text_of(" trial runs\r%79s\runknown", ""));
}
END_TEST

START_TEST(a_state_that_is_passed_through_on_purpose_is_no_warning)
{
    command_result result = verify_text("event fire; signal shot\n"
                                        "chart gun { state ready { on fire -> firing }\n"
                                        "  state firing { entry emit shot; when true -> ready } }\n");
    assert_status(result, 0);
    ck_assert_str_eq(result.err, "");
}
END_TEST

START_TEST(what_is_neither_proved_nor_replayed_is_unknown)
{
    command_result result =
        STANCE_WITH_INPUT(undecidable, "verify", "-", "--budget", "2", "-o", scratch_path("none"));
    assert_status(result, 3);
    assert_contains(result.out, "unknown");
    assert_contains(result.out, "a var that takes too many values");
    assert_lacks(result.out, "--budget");
    assert_lacks(result.err, "verifying");
    ck_assert(!file_exists(scratch_path("none")));
}
END_TEST

START_TEST(only_a_search_that_ran_out_suggests_a_larger_budget)
{
    const char *regions = "", *all = "true";
    for (int i = 0; i < 24; i++) {
        regions =
            text_of("%s region r%d { state a { on e%d -> b }; state b { on e%d -> a } }\n", regions, i, i, i);
        all = text_of("%s and in(r%d.b)", all, i);
    }
    const char *events = "event e0";
    for (int i = 1; i < 24; i++)
        events = text_of("%s, e%d", events, i);
    command_result result =
        STANCE_WITH_INPUT(text_of("%s\nnever %s and in(late)\nparallel chart c {%s region z { state early { "
                                  "when in(r0.b) and in(r0.a) -> late }; state late } }",
                                  events, all, regions),
                          "verify", "-", "--budget", "1");
    assert_status(result, 3);
    assert_contains(result.out, "tracking region r0, region r1");
    assert_contains(result.out, "a larger --budget may decide it");
}
END_TEST

static const char every_answer[] = "event step, trip; var steps: int; input lost: bool\n"
                                   "never steps < 0\n"
                                   "never steps == 2000000000\n"
                                   "never steps == 2\n"
                                   "never in(down)\n"
                                   "chart walker { on step { steps += 1 }\n"
                                   "  state up { on trip -> down }; state down { when lost -> down } }\n";

START_TEST(each_line_has_its_own_answer_and_the_first_fault_is_written)
{
    const char *scenario = scratch_path("first.scenario");
    command_result result =
        STANCE_WITH_INPUT(every_answer, "verify", "-", "--budget", "1", "--format", "json", "-o", scenario);
    assert_status(result, 1);
    assert_contains(
        result.out,
        "[\n  {\"line\": 2, \"answer\": \"holds\", \"file\": \"<stdin>\", \"claim\": \"never steps < 0\"");
    assert_contains(result.out, "{\"line\": 3, \"answer\": \"unknown\"");
    assert_contains(result.out, "{\"line\": 4, \"answer\": \"violated\"");
    assert_contains(result.out, "{\"line\": 5, \"answer\": \"violated\"");
    assert_contains(result.out, "{\"line\": 0, \"answer\": \"violated\"");
    assert_contains(result.err, "4:1: error[never]");
    assert_contains(result.err, "5:1: error[never]");
    assert_contains(result.err, "7:46: error[loop]");
    ck_assert_str_eq(contents_of(scenario, NULL),
                     "// The 'never' on line 4 turns true at 0ms.\nsend step\nsend step\ntick 0ms\n");
}
END_TEST

START_TEST(a_line_in_an_import_is_named_with_its_file)
{
    scratch_write("claims.chart", "input speed: float\n\nnever abs(speed) < 0");
    command_result result =
        STANCE("verify", scratch_write("main.chart", "import \"claims.chart\"\nchart c { state a }"));
    assert_status(result, 0);
    assert_contains(result.out, "claims.chart:3: never abs(speed) < 0\n");
}
END_TEST

START_TEST(a_chart_with_errors_and_wrong_usage_get_no_verdict)
{
    command_result result = verify_text("chart hero { when ready -> nowhere }");
    assert_status(result, 1);
    ck_assert_str_eq(result.out, "");
    assert_status(STANCE("verify", "charts/door.chart", "--budget", "0"), 2);
    assert_status(STANCE("verify", "charts/missing.chart"), 2);
}
END_TEST

static void *allocate_until_none_is_left(void *left, size_t size)
{
    return (*(long *)left)-- == 0 ? NULL : malloc(size);
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

START_TEST(a_failed_allocation_gives_no_verdict)
{
    const char *text =
        "input n: int; event e(k: int) buffer 5ms; var sum: int\nclip c 10ms { marker m at 5ms }\n"
        "never sum > 3\nchart x { state a { entry play c; on marker m -> b }\n"
        "state b { on e if k < n { sum += k } } }";
    arena kept = {0};
    diagnostics none = {.memory = &kept};
    compilation compiled;
    ck_assert(compile_bytes(&kept, "x.chart", text, strlen(text), &(compile_options){.goal = COMPILE_TABLE},
                            &none, &compiled));
    for (long allowed = 0, left = -1; left < 0; allowed++) {
        arena memory = {.allocator = {allocate_until_none_is_left, release, &left}, .unpooled = true};
        diagnostics problems = {.memory = &memory};
        left = allowed;
        verify_result result = verify_chart(&memory, &compiled, &(verify_options){0}, &problems);
        ck_assert_int_eq(result.answer, left < 0 ? VERIFY_UNKNOWN : VERIFY_VIOLATED);
        ck_assert(memory.failed == (left < 0));
        arena_free(&memory);
    }
    arena_free(&kept);
}
END_TEST

SUITE("verify", a_chart_on_the_safe_side_of_its_margin_holds,
      a_chart_just_past_its_margin_is_violated_by_a_scenario_that_replays,
      every_shipped_chart_is_proved_without_a_warning,
      a_counterexample_has_only_what_it_needs_in_plain_values,
      a_counterexample_spells_each_number_so_that_it_reads_back,
      only_the_outermost_state_that_no_run_reaches_is_a_warning,
      a_jump_that_lands_at_the_same_instant_is_a_warning,
      a_state_that_chooses_by_what_the_event_has_assigned_does_not_undo_it,
      a_search_finds_each_fault_that_is_just_past_its_margin,
      each_line_has_its_own_answer_and_the_first_fault_is_written,
      only_a_search_that_ran_out_suggests_a_larger_budget, a_line_in_an_import_is_named_with_its_file,
      an_allow_comment_silences_a_warning_on_its_line, settings_turn_a_warning_off_or_make_it_an_error,
      a_terminal_shows_progress_which_is_wiped_before_the_verdict,
      a_state_that_is_passed_through_on_purpose_is_no_warning, what_is_neither_proved_nor_replayed_is_unknown,
      a_chart_with_errors_and_wrong_usage_get_no_verdict, a_failed_allocation_gives_no_verdict)
