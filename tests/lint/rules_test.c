// Each rule on both sides of its border, and what its findings say.
//
// A file in rules/ has declarations, and then cases that each start with `// case:`. A case must get just the
// warnings that its `// warning: CODE` comments name.
#include "support/command.h"
#include "support/files.h"
#include "support/linting.h"
#include "support/suite.h"

#include <stdlib.h>

static const char case_mark[] = "// case:", warning_mark[] = "// warning: ";

// The declarations and one case, with the cases before it left as empty lines.
static const char *chart_of_case(const char *file, const char *start)
{
    const char *first = strstr(file, case_mark), *next = strstr(start + 1, case_mark);
    buffer text = {.memory = test_arena()};
    buffer_add_bytes(&text, file, (size_t)(first - file));
    for (const char *at = first; at < start; at++)
        buffer_add(&text, *at == '\n' ? "\n" : "");
    buffer_add_bytes(&text, start, next ? (size_t)(next - start) : strlen(start));
    return buffer_text(&text);
}

static const char *marked_warnings(const char *text)
{
    buffer marks = {.memory = test_arena()};
    for (unsigned line = 1; *text; line += *text++ == '\n') {
        if (strncmp(text, warning_mark, strlen(warning_mark)) != 0)
            continue;
        const char *code = text + strlen(warning_mark);
        buffer_format(&marks, "%u %.*s\n", line, (int)strcspn(code, "\n"), code);
    }
    return buffer_text(&marks);
}

static void for_each_case(void (*check)(const char *name, const char *chart))
{
    size_t count = 0;
    for (const char *const *path = files_matching("tests/lint/rules/*.cases"); *path; path++) {
        const char *file = contents_of(*path, NULL);
        for (const char *start = strstr(file, case_mark); start;
             start = strstr(start + 1, case_mark), count++)
            check(text_of("%s %.*s", *path, (int)strcspn(start, "\n"), start), chart_of_case(file, start));
    }
    ck_assert_uint_gt(count, 0);
}

static void check_warnings(const char *name, const char *chart)
{
    compiled linted = lint_test_text(chart, "rules: {unused: off}");
    const char *found = lines_and_codes(&linted.problems), *marked = marked_warnings(chart);
    ck_assert_msg(strcmp(found, marked) == 0, "%s\nmarked:\n%sfound:\n%s%.2000s", name, marked, found,
                  linted.messages);
    for (size_t i = 0; i < linted.problems.count; i++)
        ck_assert_msg(linted.problems.items[i]->help, "%s: a finding suggests no fix", name);
}

START_TEST(every_case_gets_just_the_warnings_that_it_marks)
{
    for_each_case(check_warnings);
}
END_TEST

static void *allocate_counting_down(void *context, size_t size)
{
    size_t *left = context;
    return (*left)-- ? malloc(size) : NULL;
}

static void release(void *context, void *block, size_t size)
{
    (void)context, (void)size;
    free(block);
}

static void check_allocation_failures(const char *name, const char *chart)
{
    const model *checked = model_of(chart);
    for (size_t allowed = 0;; allowed++) {
        size_t left = allowed;
        arena memory = {{allocate_counting_down, release, &left}, .unpooled = true};
        diagnostics problems = {.memory = &memory};
        lint_model(checked, (file_reader){0}, &problems);
        bool says_so = memory.failed, has_failed = left > allowed;
        arena_free(&memory);
        if (says_so != has_failed)
            ck_abort_msg("%s: allocation %zu", name, allowed);
        if (!has_failed)
            return;
    }
}

START_TEST(any_allocation_can_fail_and_the_arena_says_so)
{
    for_each_case(check_allocation_failures);
}
END_TEST

START_TEST(a_bad_example_breaks_its_rule_alone_and_a_good_one_none)
{
    for (int i = 0; i < LINT_RULE_COUNT; i++) {
        diagnostic_code code = (diagnostic_code)(LINT_FIRST_CODE + i);
        compiled bad = lint_test_text(lint_rule_of(code)->bad, NULL);
        ck_assert_msg(bad.problems.count == 1 && bad.problems.items[0]->code == code, "%s:\n%.2000s",
                      diagnostic_code_text(code), bad.messages);
        buffer good = {.memory = test_arena()};
        lint_add_good_example(&good, lint_rule_of(code));
        ck_assert_str_eq(lint_test_text(buffer_text(&good), NULL).messages, "");
    }
}
END_TEST

START_TEST(unused_names_each_kind_that_the_main_file_declares)
{
    const char *shared = scratch_write("shared.chart", "input spare: bool; clip other 1s");
    compiled linted =
        lint_test_text(text_of("import \"%s\"\n"
                               "input i: float; predicate p; var v: int; const k = 1; let e = 2\n"
                               "event go; signal s; timer w; template t { state a }; clip a 1s\n"
                               "input x: float; facing f by (x, x); clip b 1s; blend m by x { b at 0 }\n"
                               "enum kept { one }; input proved: bool; never proved\n"
                               "chart c { state a }",
                               shared),
                       NULL);
    const char *const unused[] = {"input 'i'", "predicate 'p'", "var 'v'",    "const 'k'",
                                  "let 'e'",   "event 'go'",    "signal 's'", "template 't'",
                                  "clip 'a'",  "facing 'f'",    "blend 'm'",  "timer 'w'"};
    for (size_t i = 0; i < COUNT_OF(unused); i++)
        assert_contains(linted.messages, unused[i]);
    ck_assert_uint_eq(linted.problems.count, COUNT_OF(unused));
}
END_TEST

START_TEST(a_file_without_a_chart_is_checked_only_for_what_no_chart_can_mend)
{
    command_result result =
        STANCE_WITH_INPUT("var n: int; clip a, b 1s; blend m by n { a at 0, b at 1, a at 1 }", "lint", "-");
    assert_contains(result.err, "at the same place");
    assert_lacks(strstr(result.err, "warning[") + 1, "warning[");
}
END_TEST

START_TEST(a_loop_comes_with_values_and_its_other_lines)
{
    compiled linted =
        lint_test_text("enum side { left, right }; input speed: float; input hand: side; input calm: bool\n"
                       "chart c { state a { when speed > 2 and hand == right -> b }\n"
                       "state b { when not calm -> d\n"
                       "when speed < 3 -> a }; state d }",
                       NULL);
    ck_assert_str_eq(linted.problems.items[0]->message,
                     "this loops when speed = 2.5, hand = right and calm = true, until the runtime "
                     "stops it after 1,000 steps");
    ck_assert_uint_eq(linted.problems.items[0]->related.count, 1);
    ck_assert_uint_eq(span_position(linted.problems.items[0]->related.items[0].place).line, 4);
}
END_TEST

START_TEST(its_values_include_an_input_that_only_an_action_reads)
{
    compiled linted = lint_test_text("input rate: duration = 200ms; input held: bool; timer cooldown\n"
                                     "chart gun { state ready { when held -> firing }\n"
                                     "state firing { entry start cooldown rate\n"
                                     "when not running(cooldown) -> ready } }",
                                     NULL);
    assert_contains(linted.problems.items[0]->message, "when held = true and rate = 0ms,");
}
END_TEST

START_TEST(a_shadowed_line_points_at_just_the_lines_that_win)
{
    compiled linted = lint_test_text("input n: int; input calm: bool; event go; chart c {\n"
                                     "on go if n < 0 -> c\n"
                                     "on go if calm -> c\n"
                                     "on go if n > 0 -> c\n"
                                     "on go if n != 0 -> c }",
                                     NULL);
    const diagnostic *item = linted.problems.items[0];
    assert_contains(item->message, "as when n = -1");
    ck_assert_uint_eq(item->related.count, 2);
    ck_assert_uint_eq(span_position(item->related.items[0].place).line, 2);
    ck_assert_uint_eq(span_position(item->related.items[1].place).line, 4);
}
END_TEST

START_TEST(the_reason_for_a_dead_line_counts_what_the_line_itself_plays)
{
    compiled linted =
        lint_test_text("clip idle 1s loop; chart c { state a { when finished { play idle } } }", NULL);
    assert_contains(linted.problems.items[0]->message, "because only loops play");
}
END_TEST

START_TEST(a_long_name_is_cut_between_characters)
{
    buffer name = {.memory = test_arena()};
    for (int i = 0; i < 1000; i++)
        buffer_add(&name, "猫");
    compiled linted = lint_test_text(text_of("chart c { state a; state %s }", buffer_text(&name)), NULL);
    assert_contains(linted.problems.items[0]->message, "猫...'");
    ck_assert_uint_lt(strlen(linted.problems.items[0]->message), 200);
}
END_TEST

// No search by cases can soon show that 13 pigeons do not fit into 12 holes.
START_TEST(a_guard_past_the_budget_gets_no_warning)
{
    enum { HOLES = 12 };
    buffer text = {.memory = test_arena()}, guard = {.memory = test_arena()};
    for (int pigeon = 0; pigeon <= HOLES; pigeon++) {
        buffer_format(&text, "input p%d: int\n", pigeon);
        buffer_format(&guard, " and p%d >= 0 and p%d < %d", pigeon, pigeon, HOLES);
    }
    for (int hole = 0; hole < HOLES; hole++) {
        buffer_format(&text, "let h%d = false", hole);
        for (int pigeon = 0; pigeon <= HOLES; pigeon++)
            for (int other = 0; other < pigeon; other++)
                buffer_format(&text, " or p%d == %d and p%d == %d", pigeon, hole, other, hole);
        buffer_add(&text, "\n");
    }
    buffer_add(&text, "event go; chart c {\n");
    for (int hole = 0; hole < HOLES; hole++)
        buffer_format(&text, "on go if h%d -> c\n", hole);
    buffer_format(&text, "on go if true%s -> c }", buffer_text(&guard));
    ck_assert_str_eq(lint_test_text(buffer_text(&text), NULL).messages, "");
}
END_TEST

START_TEST(faults_are_still_found_at_the_end_of_a_large_chart)
{
    enum { STATES = 5000 };
    buffer text = {.memory = test_arena()};
    buffer_add(
        &text,
        text_of("input speed: float; event go, skip; clip walk 1s loop; chart c { on skip -> s%d\n", STATES));
    for (int i = 0; i < STATES; i++)
        buffer_format(&text, "state s%d { entry play walk; when speed > %d -> s%d }\n", i, i, i + 1);
    buffer_format(&text, "state s%d { entry play walk; when speed < 0 -> last\n", STATES);
    buffer_format(&text, "when finished -> s0; on go -> s0 }\nstate last { when speed < 1 -> s%d } }",
                  STATES);
    compiled linted = lint_test_text(buffer_text(&text), NULL);
    ck_assert_str_eq(lines_and_codes(&linted.problems), "5002 transition-loop\n5003 never-finishes\n");
}
END_TEST

SUITE("lint rules", every_case_gets_just_the_warnings_that_it_marks,
      any_allocation_can_fail_and_the_arena_says_so, a_bad_example_breaks_its_rule_alone_and_a_good_one_none,
      unused_names_each_kind_that_the_main_file_declares,
      a_file_without_a_chart_is_checked_only_for_what_no_chart_can_mend,
      a_loop_comes_with_values_and_its_other_lines, its_values_include_an_input_that_only_an_action_reads,
      a_shadowed_line_points_at_just_the_lines_that_win,
      the_reason_for_a_dead_line_counts_what_the_line_itself_plays, a_long_name_is_cut_between_characters,
      a_guard_past_the_budget_gets_no_warning, faults_are_still_found_at_the_end_of_a_large_chart)
