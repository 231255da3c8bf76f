// Picks the size and the features of a random chart.
#include "support/random_chart.h"

enum { OPTIONS_KEY = 2 };

static unsigned pick_features(random_source *random, int density)
{
    unsigned features = 0;
    for (unsigned feature = 1; feature < RANDOM_EVERYTHING; feature <<= 1) {
        if (random_chance(random, feature == RANDOM_RECKLESS ? 10 : density))
            features |= feature;
    }
    return features;
}

random_options random_options_for(uint64_t seed)
{
    // Charts with few features matter as much as rich ones, since the runtime leaves out what they do not
    // use.
    static const int densities[] = {30, 50, 70, 85, 100};
    random_source random = random_stream(seed, OPTIONS_KEY);
    random_options options = {.seed = seed, .size = 3 + random_below(&random, 20)};
    options.features = pick_features(&random, RANDOM_ITEM(&random, densities));
    return options;
}

random_options random_large_options_for(uint64_t seed)
{
    random_source random = random_stream(seed, OPTIONS_KEY);
    random_options options = {.seed = seed, .size = 50 + random_below(&random, 51)};
    options.features = (pick_features(&random, 85) | RANDOM_NEVER) & ~(unsigned)RANDOM_RECKLESS;
    return options;
}
