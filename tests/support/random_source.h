// Seeded numbers for tests, the same on every platform.
#ifndef TESTS_SUPPORT_RANDOM_SOURCE_H
#define TESTS_SUPPORT_RANDOM_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

typedef struct random_source {
    uint64_t state;
} random_source;

// A stream of its own for each pair of numbers.
random_source random_stream(uint64_t seed, uint64_t key);

uint64_t random_next(random_source *source);

// A number from 0 up to, but not including, `bound`.
int random_below(random_source *source, int bound);

bool random_chance(random_source *source, int percent);

// How many seeds a property should try: `usual`, times the environment variable STANCE_EFFORT.
int random_seed_count(int usual);

#define RANDOM_ITEM(source, array) ((array)[random_below(source, (int)(sizeof(array) / sizeof *(array)))])

#endif
