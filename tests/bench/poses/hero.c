// `hero.chart`, written by hand: a switch for the legs and one for the arms, over an animator.
#include "bench/measure.h"
#include "bench/workload.h"

#define MOST_SHARES 2
#define MOST_OUTGOING 4
#include "bench/poses/animator.h"

#include <stdlib.h>

enum {
    IDLE,
    YAWN,
    STRETCH,
    SCRATCH,
    WALK,
    JOG,
    RUN,
    RISE,
    FALL,
    COLLAPSE,
    SLASH,
    BACKHAND,
    SMASH,
    FLINCH,
    AIM
};

static const clip clips[MOST_CLIPS] = {
    [IDLE] = LOOP(2),
    [YAWN] = ONE_SHOT(1.5f),
    [STRETCH] = ONE_SHOT(2),
    [SCRATCH] = ONE_SHOT(2.5f),
    [WALK] = GAIT(1, 1.5f),
    [JOG] = GAIT(0.75f, 2.4f),
    [RUN] = GAIT(0.6f, 3.6f),
    [RISE] = ONE_SHOT(0.4f),
    [FALL] = LOOP(0.5f),
    [COLLAPSE] = ONE_SHOT(0.9f),
    [SLASH] = SWING(0.4f, 0.1f, 0.2f, 0.25f),
    [BACKHAND] = SWING(0.45f, 0.12f, 0.22f, 0.3f),
    [SMASH] = FINISHER(0.7f, 0.3f, 0.45f),
    [FLINCH] = ONE_SHOT(0.3f),
    [AIM] = LOOP(1),
};

enum { DEAD, RESTING, FIDGETING, STRIDING, RISING, FALLING };
enum { LIMP, LOWERED, RAISED, FIRST, SECOND, THIRD, FLINCHING };

typedef struct {
    uint8_t body_state, arms_state;
    float rest_left, buffer_left, arms_weight;
    uint64_t random;
    layer body, arms;
} character;

static void rest(character *c, totals *t)
{
    c->body_state = RESTING;
    c->rest_left = 1 + 2 * random_unit(&c->random);
    play(&c->body, t, IDLE, 0.2f);
}

INLINE unsigned heaviest_gait(float speed)
{
    return speed < 2.25f ? WALK : speed < 4.5f ? JOG : RUN;
}

static void stride(character *c, totals *t, float speed)
{
    c->body_state = STRIDING;
    restart(&c->body, t, heaviest_gait(speed), 0.15f);
}

static void rise(character *c, totals *t)
{
    c->body_state = RISING;
    play(&c->body, t, RISE, 0.08f);
}

INLINE void start_living(character *c, const controls *in, totals *t)
{
    if (!in->grounded)
        rise(c, t);
    else if (in->speed > 0.3f)
        stride(c, t, in->speed);
    else
        rest(c, t);
}

INLINE void blend_gait(layer *l, totals *t, float speed)
{
    unsigned low = speed < 3 ? WALK : JOG, heaviest = heaviest_gait(speed);
    float along = speed < 3 ? (speed - 1.5f) * (1 / 1.5f) : (speed - 3) * (1 / 3.0f);
    if (along <= 0 || along >= 1) {
        play_alone(l, heaviest);
        l->rate = speed / clips[heaviest].stride;
    } else {
        l->share_count = 2;
        l->share_clips[0] = (uint8_t)low;
        l->share_clips[1] = (uint8_t)(low + 1);
        l->shares[0] = 1 - along;
        l->shares[1] = along;
        l->rate = speed / (clips[low].stride + along * (clips[low + 1].stride - clips[low].stride));
    }
    if (heaviest != l->clip)
        carry_phase(l, t, heaviest);
}

INLINE void steer_body(character *c, const controls *in, totals *t)
{
    if (in->health <= 0) {
        if (c->body_state != DEAD) {
            c->body_state = DEAD;
            play(&c->body, t, COLLAPSE, 0.1f);
        }
        return;
    }
    switch (c->body_state) {
    case RISING:
    case FALLING:
        if (!in->grounded)
            break;
        count_report(t, STANCE_REPORT_EMIT);
        // fall through
    case DEAD:
        start_living(c, in, t);
        break;
    case RESTING:
    case FIDGETING:
        if (!in->grounded)
            rise(c, t);
        else if (in->speed > 0.3f)
            stride(c, t, in->speed);
        break;
    case STRIDING:
        if (!in->grounded)
            rise(c, t);
        else if (in->speed < 0.1f)
            rest(c, t);
    }
}

INLINE void update_body(character *c, const controls *in, totals *t, float dt)
{
    layer *l = &c->body;
    steer_body(c, in, t);
    if (c->body_state == STRIDING)
        blend_gait(l, t, in->speed);
    float overshoot = advance(l, t, dt, false);
    if (c->body_state == RESTING && (c->rest_left -= dt) <= 0) {
        c->body_state = FIDGETING;
        play(l, t, YAWN + (unsigned)(3 * random_unit(&c->random)), 0.2f);
        overshoot = -c->rest_left;
    } else if (overshoot < 0 || c->body_state == DEAD) {
        return;
    } else if (c->body_state == FIDGETING) {
        rest(c, t);
    } else {
        c->body_state = FALLING;
        play(l, t, FALL, 0.15f);
    }
    advance(l, t, overshoot, false);
}

static void swing(character *c, totals *t, unsigned state)
{
    c->arms_state = (uint8_t)state;
    c->buffer_left = 0;
    play(&c->arms, t, SLASH + state - FIRST, 0.06f);
    count_report(t, STANCE_REPORT_EMIT);
}

static void free_arms(character *c, const controls *in, totals *t)
{
    if (c->buffer_left > 0) {
        swing(c, t, FIRST);
    } else if (in->aiming) {
        c->arms_state = RAISED;
        play(&c->arms, t, AIM, 0.15f);
    } else {
        c->arms_state = LOWERED;
        stop(&c->arms, t, 0.15f);
    }
}

INLINE void steer_arms(character *c, const controls *in, totals *t)
{
    if (in->health <= 0) {
        if (c->arms_state != LIMP) {
            c->arms_state = LIMP;
            stop(&c->arms, t, 0.1f);
        }
        return;
    }
    if (in->hit) {
        c->arms_state = FLINCHING;
        play(&c->arms, t, FLINCH, 0.05f);
        return;
    }
    switch (c->arms_state) {
    case LIMP:
        free_arms(c, in, t);
        break;
    case LOWERED:
        if (in->aiming || c->buffer_left > 0)
            free_arms(c, in, t);
        break;
    case RAISED:
        if (!in->aiming || c->buffer_left > 0)
            free_arms(c, in, t);
        break;
    case FIRST:
    case SECOND:
        if (c->buffer_left > 0 && c->arms.windows & CANCEL)
            swing(c, t, c->arms_state + 1U);
    }
}

INLINE void update_arms(character *c, const controls *in, totals *t, float dt)
{
    c->buffer_left = in->attack ? 0.2f : c->buffer_left;
    c->arms_weight = in->aiming ? in->steadiness : 1;
    steer_arms(c, in, t);
    float overshoot = advance(&c->arms, t, dt, false);
    if (overshoot >= 0) {
        free_arms(c, in, t);
        advance(&c->arms, t, overshoot, false);
    }
    c->buffer_left = c->buffer_left > dt ? c->buffer_left - dt : 0;
}

static void tick(void *crowd, game *g)
{
    character *first = crowd, *end = first + g->count;
    const controls *in = g->controls;
    totals *t = &g->totals;
    float dt = g->dt * g->time_scale;
    for (character *c = first; c < end; c++, in++) {
        update_body(c, in, t, dt);
        update_arms(c, in, t, dt);
    }
    for (const character *c = first; c < end; c++) {
        draw(&c->body, t, 1);
        draw(&c->arms, t, c->arms_weight);
    }
}

static void *create(const workload *work, game *g)
{
    (void)work;
    character *all = must_allocate(g->count, sizeof *all);
    for (size_t i = 0; i < g->count; i++)
        all[i] = (character){.random = seed_of(i), .body = EMPTY_LAYER, .arms = EMPTY_LAYER};
    return all;
}

// It draws other idle times and fidgets than the chart, and takes a held attack at the start of a frame.
const contender hero_switch = {.name = "switch",
                               .create = create,
                               .tick = tick,
                               .destroy = free,
                               .tolerance = 0.05,
                               .random_clips = 1 << YAWN | 1 << STRETCH | 1 << SCRATCH};
