// Reports a broken requirement.
#include "support/require.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

uint64_t seed_under_test;

void requirement_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: broken promise: %s\n", file, line, condition);
    if (seed_under_test)
        fprintf(stderr, "with seed %" PRIu64 "\n", seed_under_test);
    abort();
}
