// Marks the stretches whose instructions callgrind counts, when it is started with `--collect-atstart=no`.
#ifndef TESTS_BENCH_COUNTING_H
#define TESTS_BENCH_COUNTING_H

// The suites build without valgrind, and then there is nothing to count with.
#if __has_include(<valgrind/callgrind.h>)
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_TOGGLE_COLLECT (void)0
#endif

static inline void toggle_counting(void)
{
    CALLGRIND_TOGGLE_COLLECT;
}

#endif
