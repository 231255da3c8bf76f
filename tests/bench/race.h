// Runs contenders against each other on one workload.
#ifndef TESTS_BENCH_RACE_H
#define TESTS_BENCH_RACE_H

#include "bench/results.h"
#include "bench/script.h"

enum { MOST_CONTENDERS = 12 };

typedef struct {
    size_t rounds;
    size_t work; // instance-ticks a round
} effort;

// A contender with a game and a script of its own. It must not move once it has started.
typedef struct {
    const contender *who;
    void *crowd;
    game game;
    script script;
} runner;

void runner_spawn(runner *r, const contender *who, const workload *work, size_t count);

// Spawns `count` actors, and runs them until their inputs are as mixed as they get.
void runner_start(runner *r, const contender *who, const workload *work, size_t count);

// Returns the nanoseconds that the ticks took, without the making of their inputs.
double runner_run(runner *r, size_t ticks);

// Runs ticks for callgrind to count, likewise.
void runner_count(runner *r, size_t ticks);

// Returns the game's hash. The game's counts and totals can still be read.
uint64_t runner_stop(runner *r);

// The ticks of a round for so many instances.
size_t ticks_for(size_t work, size_t count);

typedef struct {
    double nanoseconds; // an instance-tick: the median of the rounds
    size_t instances, instance_bytes;
    uint64_t hash;
    double difference; // of the totals
    bool agrees;       // with the first contender, given the same inputs
} finish;

// Gives each contender a round in turn, and fills a finish for each.
void race(const workload *work, const contender *const *field, size_t count, effort how, finish *finishes);

row row_of(const char *workload_name, const char *contender_name, const finish *own, const finish *first);

#endif
