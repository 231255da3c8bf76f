// `charts/combo.chart`, written by hand. Each state has one clip, so the clip is the state.
#include "bench/measure.h"
#include "bench/workload.h"

#define MOST_SHARES 1
#define MOST_OUTGOING 1
#include "bench/poses/animator.h"

#include <stdlib.h>

enum { IDLE, SLASH, BACKHAND, SMASH, FLINCH, COLLAPSE };

static const clip clips[MOST_CLIPS] = {
    [IDLE] = LOOP(1),
    [SLASH] = SWING(0.4f, 0.1f, 0.2f, 0.25f),
    [BACKHAND] = SWING(0.45f, 0.12f, 0.22f, 0.3f),
    [SMASH] = FINISHER(0.7f, 0.3f, 0.45f),
    [FLINCH] = ONE_SHOT(0.3f),
    [COLLAPSE] = ONE_SHOT(0.9f),
};

#define BUFFER 0.2f

typedef struct {
    float buffer_left; // below 0 when no attack is held
    layer body;
} character;

static void enter(character *c, totals *t, unsigned state)
{
    restart(&c->body, t, state, state == IDLE ? 0.1f : 0);
}

// Uses the held attack up, and returns the swing that follows `state`.
INLINE unsigned strike(character *c, totals *t, unsigned state)
{
    c->buffer_left = -1;
    count_report(t, STANCE_REPORT_EMIT);
    return state + 1;
}

static void react(character *c, const controls *in, totals *t)
{
    unsigned now = c->body.clip, next = now >= COLLAPSE ? IDLE : now;
    if (!in->alive)
        next = COLLAPSE;
    else if (c->buffer_left >= 0 && (next == IDLE || c->body.windows & CANCEL))
        next = strike(c, t, next);
    if (in->alive && in->hit)
        enter(c, t, FLINCH);
    else if (next != now)
        enter(c, t, next);
}

// Plays a frame in which an attack is held, and takes it at the moment that something lets it through.
static void advance_holding(character *c, totals *t, float dt)
{
    layer *l = &c->body;
    float overshoot = advance(l, t, dt, false);
    c->buffer_left -= dt;
    bool cancels = l->windows & CANCEL;
    if (cancels)
        overshoot = (l->phase - clips[l->clip].edges[l->next_edge - 1].phase) / l->rate;
    if (overshoot < 0 || l->clip == COLLAPSE)
        return;
    if (c->buffer_left + overshoot >= 0)
        enter(c, t, strike(c, t, cancels ? l->clip : IDLE));
    else if (!cancels)
        enter(c, t, IDLE);
    else
        return;
    advance(l, t, overshoot, false);
}

INLINE void update(character *c, const controls *in, totals *t, float dt)
{
    layer *l = &c->body;
    if (in->attack)
        c->buffer_left = BUFFER;
    if (c->buffer_left >= 0 || in->hit || (in->alive ? l->clip >= COLLAPSE : l->clip != COLLAPSE)) {
        react(c, in, t);
        if (c->buffer_left >= 0) {
            advance_holding(c, t, dt);
            return;
        }
    }
    float overshoot = advance(l, t, dt, false);
    if (overshoot >= 0 && l->clip != COLLAPSE) {
        enter(c, t, IDLE);
        advance(l, t, overshoot, false);
    }
}

static void tick(void *crowd, game *g)
{
    character *first = crowd, *end = first + g->count;
    const controls *in = g->controls;
    totals *t = &g->totals;
    float dt = g->dt * g->time_scale;
    for (character *c = first; c < end; c++, in++)
        update(c, in, t, dt);
    for (const character *c = first; c < end; c++)
        draw(&c->body, t, 1);
}

static void *create(const workload *work, game *g)
{
    (void)work;
    character *all = must_allocate(g->count, sizeof *all);
    for (size_t i = 0; i < g->count; i++)
        all[i] = (character){.buffer_left = -1, .body = EMPTY_LAYER};
    return all;
}

const contender combo_switch = {
    .name = "switch", .create = create, .tick = tick, .destroy = free, .tolerance = CLOSE_TOLERANCE};
