// The game around every contender: it holds this tick's inputs, and hashes or adds up what is played.
#ifndef TESTS_BENCH_GAME_H
#define TESTS_BENCH_GAME_H

#include "bench/players.h"
#include "bench/totals.h"

enum { TICKS_A_SECOND = 60, TICK = STANCE_SECOND / TICKS_A_SECOND };

// The columns of each chart's inputs.
enum { AIRBORNE, MOVING, ATTACKING, CHARACTER_FLAGS };
enum { HOLD_FORWARD, HOLD_BACK, HOLD_DOWN, FIGHTER_FLAGS };
enum { SPEED, DIRECTION_X, DIRECTION_Y, LOCOMOTION_VALUES };

// What can be done to a fighter.
enum { NO_COMMAND, LIGHT, HEAVY, KICK, SPECIAL, JUMP, DASH, HIT, LAUNCH, POISON, TAUNT, COMMAND_KINDS };

typedef struct {
    uint32_t actor, kind;
} command;

typedef struct {
    uint32_t hash;
} actor;

typedef struct {
    actor *actors;
    size_t count;
    uint32_t tick;
    const bool *flags;       // columns of `count` rows, end to end
    const float *values;     // likewise
    const command *commands; // at most one for an actor
    size_t command_count;

    // With players, these take the place of the columns, the commands and the hashes.
    const struct controls *controls; // one for each actor
    float dt, time_scale;
    struct totals totals;
} game;

static inline uint64_t seed_of(size_t actor_number)
{
    return actor_number * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

static inline const bool *game_flags(const game *g, size_t column)
{
    return g->flags + column * g->count;
}

static inline const float *game_values(const game *g, size_t column)
{
    return g->values + column * g->count;
}

// The callbacks. They have a file of their own, so that no contender gets them inlined.

// `kind` is a STANCE_REPORT_..., and `layer` is 0 for a signal.
void game_hear(const game *g, actor *who, uint32_t kind, stance_id layer, stance_id what);
void game_draw(const game *g, actor *who, stance_id clip, stance_time time, uint32_t frame, double weight);
bool game_is_airborne(void *who, void *context);
bool game_is_moving(void *who, void *context);
bool game_is_attacking(void *who, void *context);

// One hash of all the actors' hashes.
uint64_t game_hash(const game *g);

#endif
