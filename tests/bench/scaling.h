// The measurements in which Stance is compared with itself, or with `memcpy`.
#ifndef TESTS_BENCH_SCALING_H
#define TESTS_BENCH_SCALING_H

#include "bench/race.h"
#include "bench/results.h"

// Compiling and loading 5,000 and 50,000 states.
void measure_compile(results *all, effort how);

// A tick of one small machine, beside 50 and beside 50,000 states that it never enters.
void measure_inactive(results *all, effort how);

// A trusted snapshot and restore of the `columns` group.
void measure_snapshot(results *all, effort how);

// Two `columns` groups, one after the other and on a thread each, by the wall clock.
void measure_threads(results *all, effort how);

// The first frame of 10,000 heroes, against the median of the frames after it.
void measure_first_tick(results *all, effort how);

// A game's questions to a hero, against a frame of that hero.
void measure_queries(results *all, effort how);

// One timer's firing, among 300 and among 30,000 timers in one state.
void measure_timers(results *all, effort how);

// The bytes of a hero, and of a whole group with one `character`.
void measure_bytes(results *all, effort how);

// A frame of 10,000 instances while the debugger watches one, against the same without a debugger.
void measure_attached(results *all, effort how);

#endif
