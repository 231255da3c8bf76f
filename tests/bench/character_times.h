// The durations in `charts/character.chart`, for the contenders that are written by hand.
#ifndef TESTS_BENCH_CHARACTER_TIMES_H
#define TESTS_BENCH_CHARACTER_TIMES_H

#include <stance/stance.h>

enum {
    IDLE_LENGTH = 1000 * STANCE_MILLISECOND,
    RUN_LENGTH = 600 * STANCE_MILLISECOND,
    JUMP_LENGTH = 500 * STANCE_MILLISECOND,
    ATTACK_LENGTH = 800 * STANCE_MILLISECOND,
    HIT_DELAY = 450 * STANCE_MILLISECOND
};

#endif
