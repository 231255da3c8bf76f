// Runs a property over random charts, and holds the assertions that several properties use.
#include "support/random_checks.h"

#include <check.h>
#include <inttypes.h>
#include <stance/compiler.h>
#include <stdlib.h>
#include <string.h>

enum { CASE_KEY = 77, MAX_WINDOWS = 32, WINDOW_NAME_SIZE = 32 };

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
        it.script = random_script_for(&it.options, 0);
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
    ck_assert_msg(expected[i] == actual[i], "seed %" PRIu64 ": expected\n%.*s\nbut got\n%.*s", seed,
                  line_length(expected + start), expected + start, line_length(actual + start),
                  actual + start);
}

static bool has_legal_children(stance_instance instance, const stance_item *parent)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    int children = 0, active = 0;
    stance_item state;
    for (uint32_t i = 0; stance_chart_item(chart, STANCE_ITEM_STATE, i, &state, sizeof state) == STANCE_OK;
         i++) {
        children += state.parent == parent->index;
        active += state.parent == parent->index && stance_in(instance, state.id);
    }
    if (!stance_in(instance, parent->id))
        return active == 0 && parent->index != 0;
    return active == (parent->flags & STANCE_IS_PARALLEL ? children : children > 0);
}

void assert_legal_configuration(uint64_t seed, stance_instance instance)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    stance_item state;
    for (uint32_t i = 0; stance_chart_item(chart, STANCE_ITEM_STATE, i, &state, sizeof state) == STANCE_OK;
         i++) {
        if (!has_legal_children(instance, &state))
            ck_abort_msg("seed %" PRIu64 ": the configuration is illegal in '%s'", seed, state.name);
    }
}

void assert_windows_closed(uint64_t seed, const char *log)
{
    char open[MAX_WINDOWS][WINDOW_NAME_SIZE];
    int count = 0;
    for (const char *line = log; *line; line += line_length(line) + 1) {
        const char *word = strchr(line, ' ') + 1;
        bool opens = strncmp(word, "open ", strlen("open ")) == 0;
        if (!opens && strncmp(word, "close ", strlen("close ")) != 0)
            continue;
        const char *name = strchr(word, ' ') + 1;
        snprintf(open[count], WINDOW_NAME_SIZE, "%.*s", line_length(name), name);
        int found = 0;
        while (strcmp(open[found], open[count]) != 0)
            found++;
        if (opens != (found == count) || count + 1 == MAX_WINDOWS)
            ck_abort_msg("seed %" PRIu64 ": out of turn: %.*s", seed, line_length(line), line);
        if (opens)
            count++;
        else
            memmove(open[found], open[--count], WINDOW_NAME_SIZE);
    }
    ck_assert_msg(count == 0, "seed %" PRIu64 ": '%s' stays open", seed, open[0]);
}
