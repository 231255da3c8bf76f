// Valid random charts. The same options always give the same text.
//
//     random_options options = random_options_for(seed);
//     char *chart = random_chart(&options);
//
// The caller frees the text. Running out of memory ends the test.
#ifndef TESTS_SUPPORT_RANDOM_CHART_H
#define TESTS_SUPPORT_RANDOM_CHART_H

#include "support/random_source.h"

// With no feature, a chart has nested states, three bool inputs, events, guards and signals.
enum random_feature {
    RANDOM_PARALLEL = 1 << 0,
    RANDOM_HISTORY = 1 << 1,
    RANDOM_FINAL = 1 << 2,
    RANDOM_WHEN = 1 << 3,
    RANDOM_TIMERS = 1 << 4,
    RANDOM_ELAPSED = 1 << 5,
    RANDOM_NUMBERS = 1 << 6,    // int, float, duration and enum inputs, compared with constants
    RANDOM_VARS = 1 << 7,       // vars, event parameters and `let`
    RANDOM_ARITHMETIC = 1 << 8, // operators and functions on numbers
    RANDOM_BUFFERS = 1 << 9,    // held events
    RANDOM_RAISE = 1 << 10,     // raised events
    RANDOM_TEMPLATES = 1 << 11, // `use`
    RANDOM_CLIPS = 1 << 12,     // clips, layers, markers and windows
    RANDOM_RATES = 1 << 13,     // `speed`, `pace`, `from` and `progress`
    RANDOM_FADES = 1 << 14,     // fades and weights
    RANDOM_BLENDS = 1 << 15,    // blends and a facing
    RANDOM_SMOOTH = 1 << 16,    // smooth blends
    RANDOM_RECKLESS = 1 << 17,  // lines that may well loop; without it only a few runs do
    RANDOM_NEVER = 1 << 18,     // `never` lines, some of which are broken
    RANDOM_GENERATOR = 1 << 19, // `random()`
    RANDOM_BACKWARD = 1 << 20,  // constant rates below 0, and `pingpong`
    RANDOM_ALIGNED = 1 << 21,   // gaits that share markers, `sync` and `free`
    RANDOM_EASING = 1 << 22,    // `ease`, and fades of a blend's point and of a layer's weight
    RANDOM_TRACKS = 1 << 23,    // curves and travels
    RANDOM_PLAYHEADS = 1 << 24, // `remaining`, guards on it and on `progress`, and one layer's marks
    RANDOM_COOLDOWNS = 1 << 25, // named timers, and waits whose length can change
    RANDOM_GROUPS = 1 << 26,    // groups of events, and `clear`
    RANDOM_WATCHERS = 1 << 27,  // `when` without a target
    RANDOM_PICKS = 1 << 28,     // `chance` and `score`
    RANDOM_SHORTHAND = 1 << 29, // shared parameters, templates of actions, `else`, `sqrt` and the like
    RANDOM_EVERYTHING = (1 << 30) - 1
};

enum { RANDOM_MAX_STATES = 200 };

typedef struct random_options {
    uint64_t seed;
    unsigned features;
    int size; // about how many states, up to RANDOM_MAX_STATES
    uint64_t
        edit; // 0 for the chart itself; any other number for an edited version that takes the same scripts
} random_options;

// A size and a mix of features that vary with the seed. Clear the features that a test cannot use.
random_options random_options_for(uint64_t seed);

// The same for a chart of 50 to 100 states, with most features and a `never` line for every dozen states.
random_options random_large_options_for(uint64_t seed);

char *random_chart(const random_options *options);

#endif
