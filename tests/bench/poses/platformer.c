// `charts/platformer.chart`, written by hand. Nothing fades and no clip has a marker, so it needs no
// animator: a clip and a phase are the whole pose.
#include "bench/measure.h"
#include "bench/workload.h"

#include <stdlib.h>

enum { IDLE, RUN, RISE, FALL, NO_CLIP };

static const float rates[] = {[IDLE] = 1, [RUN] = 1 / 0.6f, [RISE] = 1 / 0.4f, [FALL] = 1 / 0.5f};

enum { GROUND, COYOTE, TAKE_OFF, AIR };

#define BUFFER 0.12f
#define GRACE 0.1f // for a late jump, and for the feet to leave the floor

typedef struct {
    uint8_t state, clip;
    float phase, rate;
    float buffer_left; // below 0 when no jump is held
    float grace_left;
} character;

static void play(character *c, totals *t, unsigned clip)
{
    c->clip = (uint8_t)clip;
    c->phase = 0;
    c->rate = rates[clip];
    count_report(t, STANCE_REPORT_PLAY);
}

static void leap(character *c, bool grounded, totals *t)
{
    c->state = grounded ? TAKE_OFF : AIR;
    c->buffer_left = -1;
    c->grace_left = GRACE;
    play(c, t, RISE);
    count_report(t, STANCE_REPORT_EMIT);
}

static inline void stand(character *c, const controls *in, totals *t)
{
    unsigned clip = in->moving ? RUN : IDLE;
    c->state = GROUND;
    if (c->buffer_left >= 0)
        leap(c, true, t);
    else if (c->clip != clip)
        play(c, t, clip);
}

static void fall(character *c, totals *t)
{
    c->state = AIR;
    play(c, t, FALL);
}

// Runs the states that have a timer. Returns the part of the frame for which the clip has yet to play.
static float pass_grace(character *c, const controls *in, totals *t, float dt)
{
    if (c->state == COYOTE && c->buffer_left >= 0) {
        leap(c, false, t);
    } else if (c->grace_left > dt) {
        c->grace_left -= dt;
    } else {
        dt -= c->grace_left;
        c->buffer_left -= c->grace_left;
        if (c->state == COYOTE)
            fall(c, t);
        else
            stand(c, in, t);
        c->grace_left -= dt;
    }
    return dt;
}

static inline void update(character *c, const controls *in, totals *t, float dt)
{
    if (in->jump)
        c->buffer_left = BUFFER;
    if (in->grounded) {
        if (c->state != TAKE_OFF)
            stand(c, in, t);
    } else if (c->state == GROUND) {
        c->state = COYOTE;
        c->grace_left = GRACE;
    } else if (c->state == TAKE_OFF) {
        c->state = AIR;
    }
    if (c->state == COYOTE || c->state == TAKE_OFF)
        dt = pass_grace(c, in, t, dt);
    c->buffer_left -= dt;
    c->phase += c->rate * dt;
    if (c->phase < 1)
        return;
    float excess = c->phase - 1;
    if (c->clip == RISE) {
        fall(c, t);
        excess *= rates[FALL] / rates[RISE];
    }
    c->phase = excess;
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
        count_sample(t, c->clip, c->phase, 1);
}

static void *create(const workload *work, game *g)
{
    (void)work;
    character *all = must_allocate(g->count, sizeof *all);
    for (size_t i = 0; i < g->count; i++)
        all[i] = (character){.clip = NO_CLIP, .buffer_left = -1};
    return all;
}

const contender platformer_switch = {
    .name = "switch", .create = create, .tick = tick, .destroy = free, .tolerance = CLOSE_TOLERANCE};
