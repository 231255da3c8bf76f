// Runs a property over random charts, and holds the assertions that several properties use.
#include "support/random_checks.h"

#include <check.h>
#include <inttypes.h>
#include <stance/compiler.h>
#include <stdlib.h>
#include <string.h>

enum { CASE_KEY = 77, SHOWN_BEFORE = 100 };

stance_chart *compile_valid_chart(const char *text)
{
    stance_chart *chart = stance_compile_memory(text, strlen(text), NULL, NULL);
    ck_assert_msg(chart, "this chart does not compile:\n%.3000s", text);
    return chart;
}

stance_chart *compile_random_chart(const random_options *options)
{
    char *text = random_chart(options);
    stance_chart *chart = stance_compile_memory(text, strlen(text), NULL, NULL);
    free(text);
    ck_assert_msg(chart, "seed %" PRIu64 ": the chart does not compile", options->seed);
    return chart;
}

void for_random_cases(int usual_count, unsigned needed, void (*check)(random_case *))
{
    for (uint64_t seed = 1; seed <= (uint64_t)random_seed_count(usual_count); seed++) {
        random_case it = {
            .seed = seed, .options = random_options_for(seed), .random = random_stream(seed, CASE_KEY)};
        it.options.features |= needed;
        stance_chart *chart = compile_random_chart(&it.options);
        it.chart = chart;
        it.script = random_script_for(chart, seed, seed % 4 ? RANDOM_ROUND : RANDOM_DRIFTING);
        seed_under_test = seed;
        check(&it);
        stance_chart_destroy(chart);
    }
}

static int line_length(const char *line)
{
    return (int)strcspn(line, "\n");
}

void assert_same_log(uint64_t seed, const char *expected, const char *actual)
{
    size_t start = 0, i = 0;
    for (; expected[i] && expected[i] == actual[i]; i++) {
        if (expected[i] == '\n')
            start = i + 1;
    }
    // A line can be longer than a message may be.
    start = i > start + SHOWN_BEFORE ? i - SHOWN_BEFORE : start;
    ck_assert_msg(expected[i] == actual[i], "seed %" PRIu64 ": expected\n%.*s\nbut got\n%.*s", seed,
                  line_length(expected + start), expected + start, line_length(actual + start),
                  actual + start);
}
