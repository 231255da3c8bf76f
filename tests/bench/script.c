// Makes the inputs: flags that flip at random, a fighter's commands, a walker's course, or players.
#include "bench/script.h"

#include "bench/measure.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    BATCH_BYTES = 128 * 1024,
    COMMAND_PERIOD = 20 // three commands a second
};

// A walker starts on the move, and cannot get from one change of gait to the next before the fade has ended.
#define MOST_ACCELERATION 0.04f
#define MOST_SPEED 5.0f
#define MOST_TURN 0.05f // radians a tick

// Above 0 and below 1, from SplitMix64.
static double random_fraction(script *s)
{
    uint64_t bits = s->random += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return ((double)((bits ^ bits >> 31) >> 12) + 0.5) * 0x1p-52;
}

// How many tries fail before one succeeds, if one in `period` does.
static size_t random_gap(script *s, uint32_t period)
{
    return (size_t)(log(random_fraction(s)) / log(1 - 1.0 / period));
}

// From a tenth of `most` to all of it, with either sign.
static float random_change(script *s, float most)
{
    float size = most * (float)(0.1 + 0.9 * random_fraction(s));
    return random_fraction(s) < 0.5 ? -size : size;
}

static void steer(script *s, walker *w)
{
    w->acceleration = random_change(s, MOST_ACCELERATION);
    w->turn = random_change(s, MOST_TURN);
}

static script script_of_players(const workload *work, size_t count)
{
    size_t ticks = 1 + BATCH_BYTES / (count * sizeof(controls));
    return (script){.work = work,
                    .count = count,
                    .most_ticks = ticks,
                    .players = players_create(count),
                    .controls = must_allocate(ticks * count, sizeof(controls)),
                    .dts = must_allocate(ticks, sizeof(float))};
}

script script_create(const workload *work, size_t count)
{
    if (work->source == PLAYERS)
        return script_of_players(work, count);
    static const size_t flag_columns[] = {
        [CHARACTER] = CHARACTER_FLAGS, [FIGHTER] = FIGHTER_FLAGS, [LOCOMOTION] = 0};
    script s = {.work = work, .count = count, .flag_row = flag_columns[work->source] * count};
    s.value_row = work->source == LOCOMOTION ? LOCOMOTION_VALUES * count : 0;
    s.most_ticks = 1 + BATCH_BYTES / (s.flag_row + s.value_row * sizeof(float) + sizeof(size_t));
    s.next_flip = random_gap(&s, work->period);
    s.held = must_allocate(s.flag_row, sizeof *s.held);
    s.flags = must_allocate(s.most_ticks * s.flag_row, sizeof *s.flags);
    s.values = must_allocate(s.most_ticks * s.value_row, sizeof *s.values);
    s.commands = must_allocate(work->source == FIGHTER ? s.most_ticks * count : 0, sizeof *s.commands);
    s.first_command = must_allocate(s.most_ticks + 1, sizeof *s.first_command);
    s.walkers = must_allocate(s.value_row ? count : 0, sizeof *s.walkers);
    for (size_t i = 0; s.value_row && i < count; i++) {
        double angle = 2 * M_PI * random_fraction(&s);
        s.walkers[i] = (walker){.speed = MOST_SPEED * (float)(0.2 + 0.8 * random_fraction(&s)),
                                .x = (float)cos(angle),
                                .y = (float)sin(angle)};
        steer(&s, &s.walkers[i]);
    }
    return s;
}

void script_destroy(script *s)
{
    free(s->held);
    free(s->walkers);
    free(s->flags);
    free(s->values);
    free(s->commands);
    free(s->first_command);
    free(s->players);
    free(s->controls);
    free(s->dts);
}

static void write_flags(script *s, bool *flags)
{
    for (; s->next_flip < s->flag_row; s->next_flip += 1 + random_gap(s, s->work->period))
        s->held[s->next_flip] = !s->held[s->next_flip];
    s->next_flip -= s->flag_row;
    memcpy(flags, s->held, s->flag_row);
}

static size_t write_commands(script *s, command *commands)
{
    static const uint8_t kinds[] = {LIGHT, LIGHT, LIGHT,   LIGHT,   LIGHT, LIGHT,  LIGHT,  HEAVY,
                                    HEAVY, HEAVY, KICK,    KICK,    KICK,  JUMP,   JUMP,   DASH,
                                    DASH,  HIT,   SPECIAL, SPECIAL, HIT,   LAUNCH, POISON, TAUNT};
    size_t count = 0;
    for (; s->next_command < s->count; s->next_command += 1 + random_gap(s, COMMAND_PERIOD))
        commands[count++] =
            (command){(uint32_t)s->next_command, kinds[(size_t)(random_fraction(s) * sizeof kinds)]};
    s->next_command -= s->count;
    return count;
}

// The nearest odd multiple of 2^-16. No rate then lies halfway between two whole steps, where two correct
// ways to compute it could round apart.
static float off_the_borders(float speed)
{
    return (float)((int32_t)(speed * 0x1p16f) | 1) * 0x1p-16f;
}

static void write_values(script *s, float *values)
{
    for (; s->next_flip < s->count; s->next_flip += 1 + random_gap(s, s->work->period))
        steer(s, &s->walkers[s->next_flip]);
    s->next_flip -= s->count;
    for (size_t i = 0; i < s->count; i++) {
        walker *w = &s->walkers[i];
        if (w->speed + w->acceleration < 0 || w->speed + w->acceleration > MOST_SPEED)
            w->acceleration = -w->acceleration;
        w->speed += w->acceleration;
        values[SPEED * s->count + i] = off_the_borders(w->speed);
        values[DIRECTION_X * s->count + i] = w->x -= w->turn * w->y;
        values[DIRECTION_Y * s->count + i] = w->y += w->turn * w->x;
    }
}

void script_write_batch(script *s, size_t ticks)
{
    for (size_t tick = 0; tick < ticks; tick++) {
        if (s->players)
            s->dts[tick] = players_play_frame(s->players, s->controls + tick * s->count);
        if (s->flag_row)
            write_flags(s, s->flags + tick * s->flag_row);
        if (s->value_row)
            write_values(s, s->values + tick * s->value_row);
        if (s->work->source == FIGHTER)
            s->first_command[tick + 1] =
                s->first_command[tick] + write_commands(s, s->commands + s->first_command[tick]);
    }
}
