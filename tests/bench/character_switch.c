// `charts/character.chart`, written by hand as a switch for each layer.
#include "bench/character_times.h"
#include "bench/measure.h"
#include "bench/workload.h"

#include "character_chart.h"

#include <stdlib.h>

typedef enum { LEGS_NEW, LEGS_IDLE, LEGS_RUN, LEGS_AIRBORNE } legs_state;
typedef enum { ARMS_IDLE, ARMS_START, ARMS_END } arms_state;

typedef struct {
    uint8_t legs, arms;
    int32_t legs_playhead, arms_playhead, hit_timer;
} character;

typedef struct {
    bool polls;
    character characters[];
} crowd;

// What one character's update needs. The functions are inlined, so `polls` is settled when compiling.
typedef struct {
    game *game;
    actor *actor;
    const bool *airborne, *moving, *attacking;
    bool polls;
} senses;

#define INLINE static inline __attribute__((always_inline))

INLINE bool is_airborne(senses s)
{
    return s.polls ? game_is_airborne(s.actor, s.game) : *s.airborne;
}

INLINE bool is_moving(senses s)
{
    return s.polls ? game_is_moving(s.actor, s.game) : *s.moving;
}

INLINE bool is_attacking(senses s)
{
    return s.polls ? game_is_attacking(s.actor, s.game) : *s.attacking;
}

INLINE void enter_legs(character *c, senses s, legs_state state, stance_id clip)
{
    c->legs = (uint8_t)state;
    c->legs_playhead = 0;
    game_hear(s.game, s.actor, STANCE_REPORT_PLAY, CHARACTER_LAYER_LOWER_BODY, clip);
}

INLINE void land(character *c, senses s)
{
    if (is_moving(s))
        enter_legs(c, s, LEGS_RUN, CHARACTER_CLIP_RUN);
    else
        enter_legs(c, s, LEGS_IDLE, CHARACTER_CLIP_IDLE);
}

INLINE void update_legs(character *c, senses s, int32_t dt)
{
    switch ((legs_state)c->legs) {
    case LEGS_NEW:
        if (is_airborne(s))
            enter_legs(c, s, LEGS_AIRBORNE, CHARACTER_CLIP_JUMP);
        else
            land(c, s);
        break;
    case LEGS_IDLE:
        if (is_airborne(s))
            enter_legs(c, s, LEGS_AIRBORNE, CHARACTER_CLIP_JUMP);
        else if (is_moving(s))
            enter_legs(c, s, LEGS_RUN, CHARACTER_CLIP_RUN);
        break;
    case LEGS_RUN:
        if (is_airborne(s))
            enter_legs(c, s, LEGS_AIRBORNE, CHARACTER_CLIP_JUMP);
        else if (!is_moving(s))
            enter_legs(c, s, LEGS_IDLE, CHARACTER_CLIP_IDLE);
        break;
    case LEGS_AIRBORNE:
        if (!is_airborne(s))
            land(c, s);
        break;
    }
    static const int32_t lengths[] = {
        [LEGS_IDLE] = IDLE_LENGTH, [LEGS_RUN] = RUN_LENGTH, [LEGS_AIRBORNE] = JUMP_LENGTH};
    int32_t playhead = c->legs_playhead + dt, length = lengths[c->legs];
    int32_t past_end = c->legs == LEGS_AIRBORNE ? length : playhead - length;
    c->legs_playhead = playhead < length ? playhead : past_end;
}

INLINE void start_attack(character *c, senses s, int32_t playhead)
{
    c->arms = ARMS_START;
    c->arms_playhead = playhead;
    c->hit_timer = HIT_DELAY - playhead;
    game_hear(s.game, s.actor, STANCE_REPORT_PLAY, CHARACTER_LAYER_UPPER_BODY, CHARACTER_CLIP_ATTACK);
}

INLINE void update_arms(character *c, senses s, int32_t dt)
{
    switch ((arms_state)c->arms) {
    case ARMS_IDLE:
        if (is_attacking(s))
            start_attack(c, s, dt);
        break;
    case ARMS_START:
        c->arms_playhead += dt;
        c->hit_timer -= dt;
        if (c->hit_timer <= 0) {
            c->arms = ARMS_END;
            game_hear(s.game, s.actor, STANCE_REPORT_EMIT, 0, CHARACTER_SIGNAL_ATTACK_HIT);
        }
        break;
    case ARMS_END:
        c->arms_playhead += dt;
        if (c->arms_playhead < ATTACK_LENGTH)
            break;
        if (is_attacking(s)) {
            start_attack(c, s, c->arms_playhead - ATTACK_LENGTH);
        } else {
            c->arms = ARMS_IDLE;
            game_hear(s.game, s.actor, STANCE_REPORT_STOP, CHARACTER_LAYER_UPPER_BODY, CHARACTER_CLIP_ATTACK);
        }
        break;
    }
}

INLINE void update_all(character *characters, game *g, bool polls)
{
    const bool *airborne = game_flags(g, AIRBORNE), *moving = game_flags(g, MOVING),
               *attacking = game_flags(g, ATTACKING);
    actor *actors = g->actors;
    for (size_t i = 0, count = g->count; i < count; i++) {
        senses s = {g, actors + i, airborne + i, moving + i, attacking + i, polls};
        update_legs(&characters[i], s, TICK);
        update_arms(&characters[i], s, TICK);
    }
}

static void tick(void *context, game *g)
{
    crowd *all = context;
    if (all->polls)
        update_all(all->characters, g, true);
    else
        update_all(all->characters, g, false);
}

static void *create(const workload *work, game *g)
{
    crowd *all = must_allocate(1, sizeof *all + g->count * sizeof(character));
    all->polls = work->style == BY_PREDICATES;
    return all;
}

const contender character_switch = {.name = "switch", .create = create, .tick = tick, .destroy = free};
