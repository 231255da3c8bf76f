// The workloads, and the contenders that run them.
#ifndef TESTS_BENCH_WORKLOAD_H
#define TESTS_BENCH_WORKLOAD_H

#include "bench/game.h"

// The time scale of the slowed contenders.
#define SLOW_MOTION 0.9f

// How far totals may differ when nothing but the rounding of time does.
#define CLOSE_TOLERANCE 0.002

typedef struct workload workload;

// One way to run a crowd of actors. All that `tick` does is timed.
typedef struct {
    const char *name;
    void *(*create)(const workload *work, game *g);
    void (*tick)(void *crowd, game *g);
    void (*destroy)(void *crowd);

    // The rest is optional.
    bool is_slowed;        // it runs at SLOW_MOTION
    size_t most_instances; // for one that is too slow for the whole workload
    size_t most_work;      // likewise, in instance-ticks a round
    // For a twin that counts totals: how far another's may be from them, and the clips that it picks by a
    // generator of its own.
    double tolerance;
    uint32_t random_clips;
    // For one in another process: runs the ticks that it was sent, and returns its own time in nanoseconds.
    double (*catch_up)(void *crowd, game *g);
    // The memory that each instance takes.
    size_t (*instance_bytes)(const void *crowd);
    // Why it cannot run here, or NULL.
    const char *(*missing)(void);
} contender;

// The first three are scripts for one chart each, at a fixed tick. PLAYERS is `players.h`, with poses read.
typedef enum { CHARACTER, FIGHTER, LOCOMOTION, PLAYERS } input_source;
typedef enum { BY_COLUMNS, BY_SETTERS, BY_PREDICATES } input_style;

struct workload {
    const char *name;
    const contender *twin, *stance;
    input_source source;
    input_style style;
    size_t count;
    uint32_t period; // the mean ticks between two flips of one input
    double target;   // the most that Stance should take, as a ratio to the twin; 0 if it has none
};

extern const workload workloads[];
extern const size_t workload_count;

// NULL if there is none.
const workload *workload_named(const char *name);

// The workload's Stance contender, at SLOW_MOTION.
contender slowed_stance(const workload *work);

extern const contender hero_switch, strider_switch, ranger_switch, guard_switch, combo_switch,
    platformer_switch;
extern const contender hero_stance, strider_stance, ranger_stance, guard_stance, combo_stance,
    platformer_stance;
extern const contender character_switch, fighter_switch, locomotion_switch;
extern const contender character_stance, fighter_stance, locomotion_stance;
extern const contender character_skipping, character_msm, character_statechart, character_xstate;
extern const contender character_csharp_stance, character_csharp_switch, character_csharp_stateless;

#endif
