// The hand-written fighter's frame data: for each state of its body, the clip with its marker and windows.
#ifndef TESTS_BENCH_FIGHTER_MOVES_H
#define TESTS_BENCH_FIGHTER_MOVES_H

#include <stance/stance.h>

#include "fighter_chart.h"

// States that share a parent in the chart lie together, so that a range stands for the parent.
typedef enum {
    IDLE,
    WALK_FORWARD,
    WALK_BACK,
    CROUCH,
    CROUCH_GUARD,
    DASH_FORWARD,
    DASH_BACK,
    TAKEOFF,
    RISE,
    FALL,
    AIR_LIGHT,
    AIR_HEAVY,
    AIR_KICK,
    LANDING,
    JAB,
    CROSS,
    HOOK,
    STRAIGHT,
    SMASH,
    FRONT_KICK,
    ROUNDHOUSE,
    LOW_JAB,
    UPPERCUT,
    SWEEP,
    DASH_PUNCH,
    FIREBALL,
    DRAGON_PUNCH,
    SPIN_KICK,
    SUPER,
    FLINCH_HIGH,
    FLINCH_LOW,
    BLOCK_HIGH,
    BLOCK_LOW,
    LAUNCHED,
    FLOORED,
    GETTING_UP
} body_state;

enum {
    LAST_NEUTRAL = CROUCH_GUARD,
    FIRST_ATTACK = JAB,
    FIRST_HURT = FLINCH_HIGH,
    FIRST_KNOCKDOWN = LAUNCHED
};

enum { HITBOX, CANCEL, INVULNERABLE, WINDOWS };

typedef struct {
    stance_id clip, marker;
    uint8_t length;
    uint8_t marker_frame; // 0 if it has none
    struct {
        uint8_t from, to;
    } windows[WINDOWS];
} move;

#define CLIP(name, frames) .clip = FIGHTER_CLIP_##name, .length = (frames)
#define MARKER(name, frame) .marker = FIGHTER_MARKER_##name, .marker_frame = (frame)

static const move moves[] = {
    [IDLE] = {CLIP(IDLE, 60)},
    [WALK_FORWARD] = {CLIP(WALK_FORWARD, 24), MARKER(STEP, 12)},
    [WALK_BACK] = {CLIP(WALK_BACK, 24), MARKER(STEP, 12)},
    [CROUCH] = {CLIP(CROUCH, 48)},
    [CROUCH_GUARD] = {CLIP(CROUCH_GUARD, 48)},
    [DASH_FORWARD] = {CLIP(DASH_FORWARD, 18), MARKER(STEP, 4)},
    [DASH_BACK] = {CLIP(DASH_BACK, 20), MARKER(STEP, 14), {[INVULNERABLE] = {1, 8}}},
    [TAKEOFF] = {CLIP(TAKEOFF, 4)},
    [RISE] = {CLIP(RISE, 18)},
    [FALL] = {CLIP(FALL, 18)},
    [AIR_LIGHT] = {CLIP(AIR_LIGHT, 14), MARKER(STRIKE, 4), {{4, 9}}},
    [AIR_HEAVY] = {CLIP(AIR_HEAVY, 22), MARKER(STRIKE, 8), {{8, 14}}},
    [AIR_KICK] = {CLIP(AIR_KICK, 22), MARKER(STRIKE, 8), {{8, 14}}},
    [LANDING] = {CLIP(LANDING, 5), MARKER(STEP, 1)},
    [JAB] = {CLIP(JAB, 16), MARKER(STRIKE, 4), {{4, 7}, {7, 14}}},
    [CROSS] = {CLIP(CROSS, 20), MARKER(STRIKE, 6), {{6, 9}, {10, 18}}},
    [HOOK] = {CLIP(HOOK, 28), MARKER(STRIKE, 9), {{9, 13}, {14, 22}}},
    [STRAIGHT] = {CLIP(STRAIGHT, 28), MARKER(STRIKE, 9), {{9, 13}, {14, 22}}},
    [SMASH] = {CLIP(SMASH, 36), MARKER(STRIKE, 13), {{13, 18}}},
    [FRONT_KICK] = {CLIP(FRONT_KICK, 20), MARKER(STRIKE, 6), {{6, 9}, {10, 18}}},
    [ROUNDHOUSE] = {CLIP(ROUNDHOUSE, 36), MARKER(STRIKE, 13), {{13, 18}}},
    [LOW_JAB] = {CLIP(LOW_JAB, 16), MARKER(STRIKE, 4), {{4, 7}, {7, 14}}},
    [UPPERCUT] = {CLIP(UPPERCUT, 28), MARKER(STRIKE, 9), {{9, 13}, {14, 22}}},
    [SWEEP] = {CLIP(SWEEP, 36), MARKER(STRIKE, 13), {{13, 18}}},
    [DASH_PUNCH] = {CLIP(DASH_PUNCH, 36), MARKER(STRIKE, 13), {{13, 18}}},
    [FIREBALL] = {CLIP(FIREBALL, 40), MARKER(RELEASE, 14)},
    [DRAGON_PUNCH] = {CLIP(DRAGON_PUNCH, 44), MARKER(STRIKE, 5), {{5, 15}, [INVULNERABLE] = {1, 9}}},
    [SPIN_KICK] = {CLIP(SPIN_KICK, 42), MARKER(STRIKE, 10), {{10, 30}}},
    [SUPER] = {CLIP(SUPER, 80), MARKER(STRIKE, 12), {{12, 60}, [INVULNERABLE] = {1, 20}}},
    [FLINCH_HIGH] = {CLIP(FLINCH_HIGH, 18)},
    [FLINCH_LOW] = {CLIP(FLINCH_LOW, 18)},
    [BLOCK_HIGH] = {CLIP(BLOCK_HIGH, 12)},
    [BLOCK_LOW] = {CLIP(BLOCK_LOW, 12)},
    [LAUNCHED] = {CLIP(LAUNCHED, 30)},
    [FLOORED] = {CLIP(FLOORED, 25)}, // its timer ends it before it loops
    [GETTING_UP] = {CLIP(GETTING_UP, 22)},
};

#endif
