// What the property tests on random charts share. A failure names its seed, which `write-random` can print.
#ifndef TESTS_SUPPORT_RANDOM_CHECKS_H
#define TESTS_SUPPORT_RANDOM_CHECKS_H

#include "support/random_chart.h"
#include "support/random_player.h"

// Compiles a chart that must be valid.
stance_chart *compile_valid_chart(const char *text);

stance_chart *compile_random_chart(const random_options *options);

typedef struct random_case {
    uint64_t seed;
    random_options options;
    const stance_chart *chart;
    random_script script;
    random_source random; // for the property's own choices
} random_case;

// Checks a property on `usual_count` charts, or more under STANCE_EFFORT, that have at least the `needed`
// features.
void for_random_cases(int usual_count, unsigned needed, void (*check)(random_case *));

// Fails at the first line that differs.
void assert_same_log(uint64_t seed, const char *expected, const char *actual);

#endif
