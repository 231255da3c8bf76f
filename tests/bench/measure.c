// Clocks, medians, and giving up.
#include "bench/measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double read_clock(clockid_t clock)
{
    struct timespec now;
    insist(clock_gettime(clock, &now) == 0, "read the clock");
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

double thread_nanoseconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double wall_nanoseconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

void insist(bool succeeded, const char *action)
{
    if (succeeded)
        return;
    fprintf(stderr, "bench: cannot %s\n", action);
    exit(EXIT_FAILURE);
}

void *must_allocate(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size);
    insist(block != NULL, "allocate memory");
    return block;
}
