// The SplitMix64 generator, and choices drawn from it.
#include "support/random_source.h"

#include <stdlib.h>

uint64_t random_next(random_source *source)
{
    uint64_t bits = source->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

random_source random_stream(uint64_t seed, uint64_t key)
{
    random_source source = {seed};
    source.state = random_next(&source) + key;
    source.state = random_next(&source);
    return source;
}

// Scales instead of taking a remainder, so that a slightly different bound gives a nearby answer.
int random_below(random_source *source, int bound)
{
    return (int)(((random_next(source) >> 32) * (uint64_t)bound) >> 32);
}

bool random_chance(random_source *source, int percent)
{
    return random_below(source, 100) < percent;
}

int random_seed_count(int usual)
{
    const char *text = getenv("STANCE_EFFORT");
    long effort = text ? strtol(text, NULL, 10) : 1;
    return effort > 1 ? usual * (int)effort : usual;
}
