// Clocks, medians, and giving up: what every part of the benchmark needs.
#ifndef TESTS_BENCH_MEASURE_H
#define TESTS_BENCH_MEASURE_H

#include <stdbool.h>
#include <stddef.h>

enum { MOST_ROUNDS = 99 };

// The processor time of the calling thread, to which other programs add nothing.
double thread_nanoseconds(void);
double wall_nanoseconds(void);

// Sorts the values.
double median(double *values, size_t count);

// Ends the program with "cannot ACTION" unless it succeeded, since no figure would then mean anything.
void insist(bool succeeded, const char *action);

// Zeroed memory, or the end of the program.
void *must_allocate(size_t count, size_t size);

#endif
