// The rows that a run produces, and the ways to show them.
#ifndef TESTS_BENCH_RESULTS_H
#define TESTS_BENCH_RESULTS_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { MOST_ROWS = 192 };

typedef struct {
    const char *workload, *contender;
    double nanoseconds;
    double ratio;     // to the first row of its measurement
    size_t instances; // this and the rest are 0 where they do not apply
    size_t bytes;     // of an instance, or at the peak of a compile
    uint64_t hash;
    double difference; // of its totals from the twin's
    double count;      // in place of a time: instructions, bytes or lines
    const char *unit;  // of that count
} row;

typedef struct {
    bool json;
    size_t count;
    row rows[MOST_ROWS];
} results;

// Keeps a row, and prints it at once: as JSON, or else as progress on standard error.
void results_add(results *all, row added);

// NULL if it was not measured.
const row *results_find(const results *all, const char *workload_name, const char *contender_name);

// Writes a figure with two or three significant digits, and no exponent.
void write_figure(FILE *out, double value);

// These show the rows that were measured.
void write_tables(FILE *out, const results *all);
void write_plot(FILE *out, const results *all);

// Replaces `images/performance.svg`, and the tables in `performance.md`, in a folder.
void publish(const results *all, const char *folder);

#endif
