// The measurements that other programs make: instructions, the size of the code, and its lines. They do not
// depend on how busy the machine is.
#ifndef TESTS_BENCH_COUNTS_H
#define TESTS_BENCH_COUNTS_H

#include "bench/race.h"

// Runs a contender's ticks under callgrind, and returns its instructions for an instance and a tick. The
// profile stays in the benchmark's build folder, as WORKLOAD.CONTENDER.callgrind.
double count_instructions(const workload *work, const contender *who, size_t ticks);

// The instructions of the charts in `../shared/characters`, with this runtime and with the one in BASELINE.
void measure_characters(results *all, effort how);

// The code that a small game links.
void measure_code(results *all, effort how);

// The lines in `src/runtime`.
void measure_lines(results *all, effort how);

#endif
