// `charts/guard.chart`, written by hand: one switch and one timer, over an animator.
#include "bench/measure.h"
#include "bench/workload.h"

#define MOST_SHARES 1
#define MOST_OUTGOING 4
#include "bench/poses/animator.h"

#include <stdlib.h>

enum { WALK, RUN, SEARCH, YAWN, STRETCH, SCRATCH };

static const clip clips[MOST_CLIPS] = {
    [WALK] = LOOP(1),        [RUN] = LOOP(0.6f),      [SEARCH] = LOOP(1.2f),
    [YAWN] = ONE_SHOT(1.5f), [STRETCH] = ONE_SHOT(2), [SCRATCH] = ONE_SHOT(2.5f),
};

enum { NEW, PATROLLING, CHASING, SEARCHING };
enum { TO_GATE, AT_GATE, TO_TOWER, AT_TOWER, LEGS_OF_ROUND };

typedef struct {
    uint8_t state, leg;
    float time_left; // of a walk, a fidget or a search
    uint64_t random;
    layer body;
} character;

// PCG32, as in Stance, so that the two guards make the same choices and can be compared closely.
static uint32_t random_word(character *c)
{
    c->random = c->random * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    uint32_t mixed = (uint32_t)((c->random >> 18 ^ c->random) >> 27), turn = (uint32_t)(c->random >> 59);
    return mixed >> turn | mixed << (-turn & 31);
}

INLINE uint64_t random_below(character *c, uint64_t limit)
{
    uint64_t high = random_word(c);
    return (high << 32 | random_word(c)) % limit;
}

static void patrol(character *c, totals *t)
{
    bool waits = c->leg == AT_GATE || c->leg == AT_TOWER;
    unsigned motion = waits ? YAWN + (unsigned)random_below(c, 3) : WALK;
    c->state = PATROLLING;
    c->time_left = waits ? clips[motion].length : 4;
    restart(&c->body, t, motion, 0.2f);
}

static void search(character *c, totals *t)
{
    c->state = SEARCHING;
    c->time_left = 2 + (float)random_below(c, STANCE_SECOND + 1) * (1.0f / STANCE_SECOND);
    play(&c->body, t, SEARCH, 0.2f);
}

static void chase(character *c, totals *t)
{
    c->state = CHASING;
    c->time_left = INFINITY;
    restart(&c->body, t, RUN, 0.1f);
    count_report(t, STANCE_REPORT_EMIT);
}

// Plays the frame up to where the timer runs out, and returns the rest of it.
static float time_out(character *c, totals *t, float dt)
{
    float spent = c->time_left;
    advance(&c->body, t, spent, false);
    if (c->state == PATROLLING)
        c->leg = (uint8_t)((c->leg + 1) % LEGS_OF_ROUND);
    patrol(c, t);
    return dt - spent;
}

INLINE void update(character *c, bool sees_player, bool noise, totals *t, float dt)
{
    if (sees_player) {
        if (c->state != CHASING)
            chase(c, t);
    } else {
        if (c->state == CHASING)
            search(c, t);
        if (noise)
            search(c, t);
        else if (c->state == NEW)
            patrol(c, t);
    }
    if (c->time_left <= dt)
        dt = time_out(c, t, dt);
    c->time_left -= dt;
    advance(&c->body, t, dt, false);
}

static void tick(void *crowd, game *g)
{
    character *first = crowd, *end = first + g->count;
    const controls *in = g->controls;
    totals *t = &g->totals;
    float dt = g->dt * g->time_scale;
    for (character *c = first; c < end; c++, in++)
        update(c, in->aiming, in->hit, t, dt);
    for (const character *c = first; c < end; c++)
        draw(&c->body, t, 1);
}

static void *create(const workload *work, game *g)
{
    (void)work;
    character *all = must_allocate(g->count, sizeof *all);
    for (size_t i = 0; i < g->count; i++)
        all[i] = (character){.random = seed_of(i), .body = EMPTY_LAYER};
    return all;
}

const contender guard_switch = {
    .name = "switch", .create = create, .tick = tick, .destroy = free, .tolerance = CLOSE_TOLERANCE};
