// `charts/character.chart`, written by hand as a switch that skips each character whose inputs have not
// changed and whose arms have nothing due. Its playheads are the ticks on which the clips began.
#include "bench/character_times.h"
#include "bench/measure.h"
#include "bench/workload.h"

#include "character_chart.h"

#include <stdlib.h>

enum { HIT_TICKS = HIT_DELAY / TICK, ATTACK_TICKS = ATTACK_LENGTH / TICK };
enum { NEVER_SEEN = 1 << CHARACTER_FLAGS };

typedef enum { LEGS_NEW, LEGS_IDLE, LEGS_RUN, LEGS_AIRBORNE } legs_state;
typedef enum { ARMS_IDLE, ARMS_START, ARMS_END } arms_state;

typedef struct {
    uint8_t seen; // a bit for each input
    uint8_t legs, arms;
    uint32_t due, legs_began, arms_began;
} character;

typedef struct {
    bool polls;
    character characters[];
} crowd;

static void update_legs(character *c, const game *g, actor *who)
{
    static const stance_id clips[] = {[LEGS_IDLE] = CHARACTER_CLIP_IDLE,
                                      [LEGS_RUN] = CHARACTER_CLIP_RUN,
                                      [LEGS_AIRBORNE] = CHARACTER_CLIP_JUMP};
    legs_state next = c->seen & 1 << AIRBORNE ? LEGS_AIRBORNE : c->seen & 1 << MOVING ? LEGS_RUN : LEGS_IDLE;
    if (next == c->legs)
        return;
    c->legs = (uint8_t)next;
    c->legs_began = g->tick;
    game_hear(g, who, STANCE_REPORT_PLAY, CHARACTER_LAYER_LOWER_BODY, clips[next]);
}

static void start_attack(character *c, const game *g, actor *who, uint32_t first_tick)
{
    c->arms = ARMS_START;
    c->arms_began = first_tick;
    c->due = first_tick + HIT_TICKS - 1;
    game_hear(g, who, STANCE_REPORT_PLAY, CHARACTER_LAYER_UPPER_BODY, CHARACTER_CLIP_ATTACK);
}

static void update_arms(character *c, const game *g, actor *who)
{
    bool attacking = c->seen & 1 << ATTACKING;
    if (c->arms != ARMS_IDLE && c->due != g->tick)
        return;
    switch ((arms_state)c->arms) {
    case ARMS_IDLE:
        if (attacking)
            start_attack(c, g, who, g->tick);
        break;
    case ARMS_START:
        c->arms = ARMS_END;
        c->due = c->arms_began + ATTACK_TICKS - 1;
        game_hear(g, who, STANCE_REPORT_EMIT, 0, CHARACTER_SIGNAL_ATTACK_HIT);
        break;
    case ARMS_END:
        if (attacking) {
            start_attack(c, g, who, g->tick + 1);
        } else {
            c->arms = ARMS_IDLE;
            game_hear(g, who, STANCE_REPORT_STOP, CHARACTER_LAYER_UPPER_BODY, CHARACTER_CLIP_ATTACK);
        }
        break;
    }
}

static inline void visit(character *c, const game *g, size_t i, uint32_t now, bool airborne, bool moving,
                         bool attacking)
{
    uint8_t inputs = (uint8_t)(airborne << AIRBORNE | moving << MOVING | attacking << ATTACKING);
    if (inputs == c->seen && now != c->due)
        return;
    c->seen = inputs;
    update_legs(c, g, &g->actors[i]);
    update_arms(c, g, &g->actors[i]);
}

static void tick(void *context, game *g)
{
    crowd *all = context;
    uint32_t now = g->tick;
    size_t count = g->count;
    if (all->polls) {
        for (size_t i = 0; i < count; i++) {
            actor *who = &g->actors[i];
            visit(&all->characters[i], g, i, now, game_is_airborne(who, g), game_is_moving(who, g),
                  game_is_attacking(who, g));
        }
        return;
    }
    const bool *airborne = game_flags(g, AIRBORNE), *moving = game_flags(g, MOVING),
               *attacking = game_flags(g, ATTACKING);
    for (size_t i = 0; i < count; i++)
        visit(&all->characters[i], g, i, now, airborne[i], moving[i], attacking[i]);
}

static void *create(const workload *work, game *g)
{
    crowd *all = must_allocate(1, sizeof *all + g->count * sizeof(character));
    all->polls = work->style == BY_PREDICATES;
    for (size_t i = 0; i < g->count; i++)
        all->characters[i].seen = NEVER_SEEN;
    return all;
}

const contender character_skipping = {
    .name = "skipping-switch", .create = create, .tick = tick, .destroy = free};
