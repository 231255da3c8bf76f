// Runs the cases in tests/cases, and the scenarios of the charts that are shipped.
#include "support/command.h"
#include "support/files.h"
#include "support/suite.h"

static const char *with_extension(const char *path, const char *extension)
{
    return text_of("%.*s%s", (int)(strrchr(path, '.') - path), path, extension);
}

// A scenario that opens with `// fails: WORD` must fail, and name the word.
static const char *expected_failure(const char *scenario)
{
    const char *text = contents_of(scenario, NULL), *mark = "// fails: ";
    if (strncmp(text, mark, strlen(mark)) != 0)
        return NULL;
    text += strlen(mark);
    return text_of("%.*s", (int)strcspn(text, " \n"), text);
}

static void check_run(const char *scenario, command_result result, const char *trace)
{
    const char *failure = expected_failure(scenario);
    ck_assert_msg(result.status == (failure != NULL), "%s: status %d\n%.2000s", scenario, result.status,
                  result.err);
    if (failure)
        assert_contains(result.err, failure);
    ck_assert_msg(strcmp(result.out, trace) == 0, "%s has another trace:\n%.3000s", scenario, result.out);
}

// The chart and its table must agree with the trace, with sleeping on and off.
static void run_cases(const char *pattern)
{
    const char *const *scenarios = files_matching(pattern);
    ck_assert_ptr_nonnull(*scenarios);
    for (; *scenarios; scenarios++) {
        const char *scenario = *scenarios, *chart = with_extension(scenario, ".chart");
        const char *table = scratch_path("case.chartb"), *trace = with_extension(scenario, ".trace");
        ck_assert_msg(file_exists(trace), "there is no %s", trace);
        const char *expected = contents_of(trace, NULL);
        check_run(scenario, STANCE("run", chart, scenario), expected);
        check_run(scenario, STANCE("run", "--no-sleep", chart, scenario), expected);
        assert_status(STANCE("build", chart, "-o", table), 0);
        check_run(scenario, STANCE("run", table, scenario), expected);
        check_run(scenario, STANCE("run", "--no-sleep", table, scenario), expected);
    }
}

START_TEST(core_cases_give_their_traces)
{
    run_cases("tests/cases/core/*.scenario");
}
END_TEST

START_TEST(animation_cases_give_their_traces)
{
    run_cases("tests/cases/animation/*.scenario");
}
END_TEST

START_TEST(playback_cases_give_their_traces)
{
    run_cases("tests/cases/playback/*.scenario");
}
END_TEST

START_TEST(rule_cases_give_their_traces)
{
    run_cases("tests/cases/rules/*.scenario");
}
END_TEST

START_TEST(state_cases_give_their_traces)
{
    run_cases("tests/cases/state/*.scenario");
}
END_TEST

START_TEST(corner_cases_give_their_traces)
{
    run_cases("tests/cases/corners/*.scenario");
}
END_TEST

START_TEST(shipped_charts_pass_their_scenarios)
{
    assert_status(STANCE("test", "charts"), 0);
    assert_status(STANCE("test", "--no-sleep", "charts"), 0);
}
END_TEST

SUITE("cases", core_cases_give_their_traces, animation_cases_give_their_traces,
      playback_cases_give_their_traces, rule_cases_give_their_traces, state_cases_give_their_traces,
      corner_cases_give_their_traces, shipped_charts_pass_their_scenarios)
