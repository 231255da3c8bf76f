// Picks the size and the features of a random chart.
#include "support/random_chart.h"

enum { OPTIONS_KEY = 2 };

random_options random_options_for(uint64_t seed)
{
    // Charts with few features matter as much as rich ones, since they take the runtime's fast paths.
    static const int densities[] = {30, 50, 70, 85, 100};
    random_source random = random_stream(seed, OPTIONS_KEY);
    random_options options = {.seed = seed, .size = 3 + random_below(&random, 20)};
    int density = RANDOM_ITEM(&random, densities);
    for (unsigned feature = 1; feature < RANDOM_EVERYTHING; feature <<= 1) {
        if (random_chance(&random, feature == RANDOM_RECKLESS ? 10 : density))
            options.features |= feature;
    }
    return options;
}
