// The workloads, and the contenders that run them.
#ifndef TESTS_BENCH_WORKLOAD_H
#define TESTS_BENCH_WORKLOAD_H

#include "bench/game.h"

typedef enum { CHARACTER, FIGHTER, LOCOMOTION } chart_kind;
typedef enum { BY_COLUMNS, BY_SETTERS, BY_PREDICATES } input_style;

typedef struct {
    const char *name;
    chart_kind chart;
    input_style style;
    size_t count;
    uint32_t period; // the mean ticks between two flips of one input
    double target;   // the most that Stance should take, as a ratio to the switch; 0 if it has none
} workload;

extern const workload workloads[];
extern const size_t workload_count;

// NULL if there is none.
const workload *workload_named(const char *name);

// One way to run a crowd of actors. All that `tick` does is timed.
typedef struct {
    const char *name;
    chart_kind chart;
    void *(*create)(const workload *work, game *g);
    void (*tick)(void *crowd, game *g);
    void (*destroy)(void *crowd);

    // The rest is optional.
    size_t most_instances; // for one that is too slow for the whole workload
    size_t most_work;      // likewise, in instance-ticks a round
    // For one in another process: runs the ticks that it was sent, and returns its own time in nanoseconds.
    double (*catch_up)(void *crowd, game *g);
    // The memory that each instance takes.
    size_t (*instance_bytes)(const void *crowd);
    // Why it cannot run here, or NULL.
    const char *(*missing)(void);
} contender;

extern const contender character_switch, fighter_switch, locomotion_switch;
extern const contender character_stance, fighter_stance, locomotion_stance;
extern const contender character_msm, character_statechart, character_xstate;

#endif
