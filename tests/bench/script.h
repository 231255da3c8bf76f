// Seeded inputs for a workload. They are made a few ticks ahead, so that, as in a game, they are in the
// cache.
#ifndef TESTS_BENCH_SCRIPT_H
#define TESTS_BENCH_SCRIPT_H

#include "bench/workload.h"

// What steers one actor of `locomotion`.
typedef struct {
    float speed, acceleration, x, y, turn;
} walker;

typedef struct {
    const workload *work;
    size_t count;
    size_t most_ticks; // in a batch
    uint64_t random;
    size_t flag_row, value_row; // the elements of one tick
    size_t next_flip, next_command;
    bool *held; // the flags as they stand
    walker *walkers;
    players *players;

    bool *flags; // the batch
    float *values;
    command *commands;
    size_t *first_command; // of each tick, and one more
    controls *controls;
    float *dts;
} script;

// Scripts of one workload and count give the same inputs.
script script_create(const workload *work, size_t count);
void script_destroy(script *s);

// Makes the inputs of the next `ticks` ticks, which is at most `most_ticks`.
void script_write_batch(script *s, size_t ticks);

// Moves the game on to a tick of the batch, unless the script has players.
static inline void script_show(const script *s, size_t tick, game *g)
{
    g->tick++;
    g->flags = s->flags + tick * s->flag_row;
    g->values = s->values + tick * s->value_row;
    g->commands = s->commands + s->first_command[tick];
    g->command_count = s->first_command[tick + 1] - s->first_command[tick];
}

#endif
