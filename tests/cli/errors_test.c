// Tests that one mistake gives a short report, however often it shows.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static size_t count_in(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static command_result after(const char *preparation, const char *arguments)
{
    command_result result = run_shell(text_of("%s\n\"$STANCE\" %s", preparation, arguments));
    assert_status(result, 1);
    return result;
}

static const char *const checkers[] = {"lint a.chart", "build a.chart", "graph a.chart", "verify a.chart"};

START_TEST(unknown_name_is_told_once_with_its_count)
{
    const char *sum = "{ printf 'const a = b'; seq 1999 | sed 's/.*/+b/' | tr -d '\\n'\n"
                      "printf '\\nconst c = b\\nconst d = b + other\\nchart x {}'; } > a.chart";
    for (size_t i = 0; i < sizeof checkers / sizeof *checkers; i++) {
        const char *shown = after(sum, checkers[i]).err;
        assert_contains(shown, "a.chart:1:11: error[unknown-value]: no value is named 'b' (2002 times)\n");
        assert_contains(shown, "= also on lines 2 and 3\n");
        assert_contains(shown, "no value is named 'other'\n");
        ck_assert_uint_eq(count_in(shown, "error["), 2);
    }
    const char *json = after(sum, "lint a.chart --format json").out;
    assert_contains(json, "\"count\": 2000");
    ck_assert_uint_eq(count_in(json, "no value is named 'b'"), 3);
}
END_TEST

START_TEST(template_that_is_used_twice_counts_its_mistake_once)
{
    scratch_write("a.chart", "template t { when b -> x }\nchart c { state x { use t } state y { use t } }");
    assert_contains(after("", "lint a.chart").err, "no value is named 'b'\n");
}
END_TEST

static const char *write_errors(const char *name, int count)
{
    return text_of("{ seq %d | sed 's/.*/const c& = b&/'; echo 'chart x {}'; } > %s\n", count, name);
}

START_TEST(text_stops_at_fifty_errors_and_counts_the_rest)
{
    for (size_t i = 0; i < sizeof checkers / sizeof *checkers; i++) {
        const char *shown = after(write_errors("a.chart", 200), checkers[i]).err;
        ck_assert_uint_eq(count_in(shown, "error["), 50);
        assert_contains(shown, "stopped after 50 errors; not shown: 150 more errors\n");
    }
    assert_lacks(after(write_errors("a.chart", 50), "build a.chart").err, "stopped");
    assert_contains(after(write_errors("a.chart", 51), "build a.chart").err, ": 1 more error\n");
}
END_TEST

START_TEST(lint_has_one_limit_for_all_files_and_none_for_programs)
{
    const char *both = text_of("%s%s", write_errors("a.chart", 40), write_errors("b.chart", 40));
    assert_contains(after(both, "lint .").err, "not shown: 30 more errors\n");
    ck_assert_uint_eq(count_in(after(both, "lint . --format json").out, "\"unknown-value\""), 80);
    ck_assert_uint_eq(count_in(after(both, "lint . --format sarif").out, "no value is named"), 80);
}
END_TEST

START_TEST(unclosed_braces_give_a_short_report)
{
    const char *shown = after("seq 100000 | sed 's/.*/state a {/' > a.chart", "lint a.chart").err;
    ck_assert_uint_eq(count_in(shown, "error["), 50);
    assert_contains(shown, "not shown: at least ");
    ck_assert_uint_lt(strlen(shown), 20000);
}
END_TEST

SUITE("errors", unknown_name_is_told_once_with_its_count, template_that_is_used_twice_counts_its_mistake_once,
      text_stops_at_fifty_errors_and_counts_the_rest, lint_has_one_limit_for_all_files_and_none_for_programs,
      unclosed_braces_give_a_short_report)
