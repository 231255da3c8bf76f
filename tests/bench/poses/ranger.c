// `charts/locomotion.chart`, the ranger, written by hand: a function for each of its blends, over an
// animator.
#include "bench/measure.h"
#include "bench/workload.h"

#define MOST_SHARES 5
#define MOST_OUTGOING 8
#include "bench/poses/animator.h"

#include <stdlib.h>

// The eight directions follow FORWARD clockwise.
enum { IDLE, WALK, RUN, FORWARD, DIRECTIONS = 8, ATTACK = FORWARD + DIRECTIONS, RAISE_BOW };

#define IDLE_SECONDS 2.0f
#define STRAFE_SECONDS 0.8f

static const clip clips[MOST_CLIPS] = {
    LOOP(IDLE_SECONDS),   GAIT(1, 0),           GAIT(0.6f, 0),        LOOP(STRAFE_SECONDS),
    LOOP(STRAFE_SECONDS), LOOP(STRAFE_SECONDS), LOOP(STRAFE_SECONDS), LOOP(STRAFE_SECONDS),
    LOOP(STRAFE_SECONDS), LOOP(STRAFE_SECONDS), LOOP(STRAFE_SECONDS), ONE_SHOT(0.5f),
    ONE_SHOT(0.3f),
};

// The first four are the styles of the controls.
enum { TRAVELING, HURRYING, STRAFING, RIDING, STRIKING, NEW };

typedef struct {
    uint8_t state;
    layer legs, arms;
} character;

// Mirrored into the eighth of the circle right of forward, a point has weight in only four directions. These
// come first among the nodes, then the idle, then the rest.
enum { NEAR_NODES = 4, IDLE_NODE = NEAR_NODES, NODES = 1 + DIRECTIONS };

static const float node_x[NODES] = {-0.7f, 0, 0.7f, 1, 0, 0.7f, 0, -0.7f, -1},
                   node_y[NODES] = {0.7f, 1, 0.7f, 0, 0, -0.7f, -1, -0.7f, 0};

// The gradient bands: against each other node, a near node's weight is at most base - x * by_x - y * by_y.
typedef struct {
    float base[NEAR_NODES], by_x[NEAR_NODES], by_y[NEAR_NODES];
} band;

typedef struct {
    band bands[NODES];
    character characters[];
} crowd;

static void lay_bands(band *bands)
{
    for (size_t other = 0; other < NODES; other++) {
        band *b = &bands[other];
        for (size_t i = 0; i < NEAR_NODES; i++) {
            float x = node_x[other] - node_x[i], y = node_y[other] - node_y[i];
            float square = i == other ? 1 : x * x + y * y;
            b->by_x[i] = x / square;
            b->by_y[i] = y / square;
            b->base[i] = 1 + node_x[i] * b->by_x[i] + node_y[i] * b->by_y[i];
        }
    }
}

// Sets the shares and the rate, and returns the heaviest clip.
static unsigned mix_strafe(layer *l, const band *bands, float x, float y)
{
    static const uint8_t directions[][NEAR_NODES] = {{7, 0, 1, 2}, {3, 2, 1, 0}, {5, 4, 3, 2}, {1, 2, 3, 4},
                                                     {1, 0, 7, 6}, {5, 6, 7, 0}, {3, 4, 5, 6}, {7, 6, 5, 4}};
    bool is_sideways = fabsf(x) > fabsf(y);
    const uint8_t *near = directions[4 * (x < 0) + 2 * (y < 0) + is_sideways];
    float across = is_sideways ? fabsf(y) : fabsf(x), along = is_sideways ? fabsf(x) : fabsf(y);
    float weights[NEAR_NODES] = {1, 1, 1, 1};
    for (const band *b = bands; along > 0 && b < bands + NODES; b++) {
        for (size_t i = 0; i < NEAR_NODES; i++) {
            float most = b->base[i] - across * b->by_x[i] - along * b->by_y[i];
            weights[i] = weights[i] < most ? weights[i] : most;
        }
    }
    float diagonal = (across + along) * (1 / 1.4f), idle = 1 - (along > diagonal ? along : diagonal);
    idle = idle > 0 ? idle : 0;
    float sum = idle, most = idle;
    unsigned heaviest = IDLE, count = idle > 0;
    l->share_clips[0] = IDLE;
    l->shares[0] = idle;
    for (size_t i = 0; along > 0 && i < NEAR_NODES; i++) {
        if (weights[i] <= 0)
            continue;
        l->share_clips[count] = (uint8_t)(FORWARD + near[i]);
        l->shares[count++] = weights[i];
        sum += weights[i];
        heaviest = weights[i] > most ? FORWARD + (unsigned)near[i] : heaviest;
        most = weights[i] > most ? weights[i] : most;
    }
    float scale = 1 / sum;
    for (unsigned i = 0; i < count; i++)
        l->shares[i] *= scale;
    l->share_count = (uint8_t)count;
    l->rate = sum / (idle * IDLE_SECONDS + (sum - idle) * STRAFE_SECONDS);
    return heaviest;
}

INLINE unsigned nearest_gait(float speed)
{
    return speed < 0.5f ? IDLE : speed < 2.5f ? WALK : RUN;
}

static void change_clip(layer *l, totals *t, unsigned c, float fade)
{
    fade_out(l, fade);
    play_alone(l, c);
    l->rate = 1 / clips[c].length;
    carry_phase(l, t, c);
}

INLINE void follow_blend(character *c, const band *bands, const controls *in, totals *t)
{
    static const float slowest[] = {[IDLE] = -INFINITY, [WALK] = 0.4f, [RUN] = 2.4f},
                       fastest[] = {[IDLE] = 0.6f, [WALK] = 2.6f, [RUN] = INFINITY};
    layer *l = &c->legs;
    float speed = in->speed;
    if (c->state == TRAVELING) {
        if (speed < slowest[l->clip] || speed > fastest[l->clip])
            change_clip(l, t, nearest_gait(speed), 0.15f);
    } else if (c->state == HURRYING) {
        unsigned gait = speed < 2 ? WALK : RUN;
        if (gait != l->clip)
            change_clip(l, t, gait, 0);
        l->rate = (speed < 4 ? 0.5f + speed * (1.5f / 4) : 2) / clips[gait].length;
    } else if (c->state == STRAFING) {
        unsigned heaviest = mix_strafe(l, bands, in->x, in->y);
        if (heaviest != l->clip)
            carry_phase(l, t, heaviest);
    }
}

static void start_moving(character *c, const band *bands, const controls *in, totals *t)
{
    layer *l = &c->legs;
    c->state = in->style;
    if (c->state == TRAVELING) {
        restart(l, t, nearest_gait(in->speed), 0.1f);
    } else if (c->state == HURRYING) {
        restart(l, t, in->speed < 2 ? WALK : RUN, 0.1f);
        follow_blend(c, bands, in, t);
    } else if (c->state == STRAFING) {
        restart(l, t, IDLE, 0.1f);
        l->clip = (uint8_t)mix_strafe(l, bands, in->x, in->y);
    } else {
        stop(l, t, 0.1f);
    }
}

INLINE void update_legs(character *c, const band *bands, const controls *in, totals *t, float dt)
{
    if (c->state != STRIKING) {
        if (in->attack) {
            c->state = STRIKING;
            restart(&c->legs, t, ATTACK, 0.05f);
        } else if (c->state != in->style) {
            start_moving(c, bands, in, t);
        } else {
            follow_blend(c, bands, in, t);
        }
    }
    float overshoot = advance(&c->legs, t, dt, true);
    if (overshoot >= 0) {
        start_moving(c, bands, in, t);
        advance(&c->legs, t, overshoot, true);
    }
}

INLINE void update_arms(layer *l, bool aims, totals *t, float dt)
{
    if (!aims)
        stop(l, t, 0.1f);
    else if (l->clip == NO_CLIP)
        restart(l, t, RAISE_BOW, 0.1f);
    advance(l, t, dt, false);
}

static void tick(void *context, game *g)
{
    crowd *all = context;
    character *first = all->characters, *end = first + g->count;
    const controls *in = g->controls;
    totals *t = &g->totals;
    float dt = g->dt * g->time_scale;
    for (character *c = first; c < end; c++, in++) {
        update_legs(c, all->bands, in, t, dt);
        update_arms(&c->arms, in->style == STRAFING, t, dt);
    }
    for (const character *c = first; c < end; c++) {
        draw(&c->legs, t, 1);
        draw(&c->arms, t, 1);
    }
}

static void *create(const workload *work, game *g)
{
    (void)work;
    crowd *all = must_allocate(1, sizeof *all + g->count * sizeof(character));
    lay_bands(all->bands);
    for (size_t i = 0; i < g->count; i++)
        all->characters[i] = (character){.state = NEW, .legs = EMPTY_LAYER, .arms = EMPTY_LAYER};
    return all;
}

const contender ranger_switch = {
    .name = "switch", .create = create, .tick = tick, .destroy = free, .tolerance = CLOSE_TOLERANCE};
