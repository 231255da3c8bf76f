// `strider.chart`, written by hand. Each clip of a mix has a phase of its own here, so it cannot use
// `animator.h`. Root motion is baked at even steps, and a track remembers how far it had come, so a frame
// looks each up once.
#include "bench/measure.h"
#include "bench/workload.h"

#include <stdlib.h>

#define INLINE static inline __attribute__((always_inline))

enum { IDLE, FALL, WALK, JOG, RUN, LUNGE, NO_CLIP };
enum { NEW, STANDING, STRIDING, DASHING, FALLING };
enum { LEFT_FOOT, RIGHT_FOOT, CLIP_END, EDGES };
enum { STEPS = 4, MOST_OUTGOING = 6 };

typedef struct {
    float length, stride;
    float edges[EDGES];         // phases
    float distances[STEPS + 2]; // the last one is there twice
} clip;

static const clip clips[] = {
    [IDLE] = {2, 0, {1, 1, 1}, {0}},
    [FALL] = {0.5f, 0, {1, 1, 1}, {0}},
    [WALK] = {1, 1.5f, {0.1f, 0.6f, 1}, {0, 0.35f, 0.75f, 1.1f, 1.5f, 1.5f}},
    [JOG] = {0.75f, 2.4f, {0.3f, 0.75f, 1}, {0, 0.7f, 1.2f, 1.9f, 2.4f, 2.4f}},
    [RUN] = {0.6f, 3.6f, {0.4f, 0.95f, 1}, {0, 0.8f, 1.8f, 2.7f, 3.6f, 3.6f}},
    [LUNGE] = {0.4f, 0, {1, 1, 1}, {0, 1.4f, 2.4f, 2.9f, 3, 3}},
};

// Rates are in cycles a second.
typedef struct {
    float phase, rate, weight, distance;
    uint32_t clip;
} track;

typedef struct {
    uint8_t state, next_edge, outgoing_count;
    float next_phase, fade, fade_rate;
    float scale, offset; // from the lead's phase to the follower's, until the next edge
    track lead, follower, outgoing[MOST_OUTGOING];
} character;

INLINE float distance_at(unsigned c, float phase)
{
    float steps = phase * STEPS;
    const float *key = &clips[c].distances[(int)steps];
    return key[0] + (key[1] - key[0]) * (steps - (float)(int)steps);
}

// Moves a track on to a phase, and returns the way that it went.
INLINE float move_to(track *it, float phase, bool has_wrapped)
{
    it->phase = phase;
    if (it->clip < WALK)
        return 0;
    float before = it->distance;
    it->distance = distance_at(it->clip, phase);
    return it->distance - before + (has_wrapped ? clips[it->clip].stride : 0);
}

// Lays another gait's present step over the lead's.
static void align(character *c, unsigned other)
{
    const float *from = clips[c->lead.clip].edges, *to = clips[other].edges;
    float own_step = from[RIGHT_FOOT] - from[LEFT_FOOT], other_step = to[RIGHT_FOOT] - to[LEFT_FOOT];
    unsigned foot = c->next_edge == CLIP_END ? RIGHT_FOOT : LEFT_FOOT;
    c->scale = c->next_edge == RIGHT_FOOT ? other_step / own_step : (1 - other_step) / (1 - own_step);
    c->offset = to[foot] - from[foot] * c->scale;
}

INLINE float aligned_phase(const character *c)
{
    float phase = c->offset + c->scale * c->lead.phase;
    return phase < 0 ? phase + 1 : phase >= 1 ? phase - 1 : phase;
}

static track aligned_track(character *c, unsigned other)
{
    align(c, other);
    float phase = aligned_phase(c);
    return (track){.phase = phase, .distance = distance_at(other, phase), .clip = other};
}

INLINE track faded(track it, float fade)
{
    it.weight *= fade;
    return it;
}

static void play(character *c, totals *t, unsigned state, unsigned next, float fade)
{
    track all[2 + MOST_OUTGOING];
    unsigned count = 0;
    c->follower.rate = c->lead.rate;
    if (c->fade > 0) {
        all[count++] = faded(c->lead, c->fade);
        if (c->follower.clip != NO_CLIP)
            all[count++] = faded(c->follower, c->fade);
    }
    for (unsigned i = 0; i < c->outgoing_count; i++)
        all[count++] = faded(c->outgoing[i], 1 - c->fade);
    c->outgoing_count = (uint8_t)(count < MOST_OUTGOING ? count : MOST_OUTGOING);
    for (unsigned i = 0; i < c->outgoing_count; i++)
        c->outgoing[i] = all[i];
    c->state = (uint8_t)state;
    c->fade = 0;
    c->fade_rate = 1 / fade;
    c->lead = (track){.rate = 1 / clips[next].length, .weight = 1, .clip = next};
    c->follower.clip = NO_CLIP;
    c->next_edge = clips[next].stride > 0 ? LEFT_FOOT : CLIP_END;
    c->next_phase = clips[next].edges[LEFT_FOOT];
    count_report(t, STANCE_REPORT_PLAY);
}

INLINE unsigned heaviest_gait(float speed)
{
    return speed < 2.25f ? WALK : speed < 4.5f ? JOG : RUN;
}

static void take_the_lead(character *c, totals *t, unsigned gait)
{
    c->lead = aligned_track(c, gait);
    c->follower.clip = NO_CLIP;
    for (c->next_edge = 0; c->next_edge < CLIP_END && clips[gait].edges[c->next_edge] <= c->lead.phase;)
        c->next_edge++;
    c->next_phase = clips[gait].edges[c->next_edge];
    count_report(t, STANCE_REPORT_PLAY);
}

INLINE void blend_gait(character *c, totals *t, float speed)
{
    unsigned low = speed < 3 ? WALK : JOG, heaviest = heaviest_gait(speed);
    float along = speed < 3 ? (speed - 1.5f) * (1 / 1.5f) : (speed - 3) * (1 / 3.0f);
    if (heaviest != c->lead.clip)
        take_the_lead(c, t, heaviest);
    if (along <= 0 || along >= 1) {
        c->follower.clip = NO_CLIP;
        c->lead.weight = 1;
        c->lead.rate = speed / clips[heaviest].stride;
        return;
    }
    unsigned other = heaviest == low ? low + 1 : low;
    if (other != c->follower.clip)
        c->follower = aligned_track(c, other);
    c->lead.weight = heaviest == low ? 1 - along : along;
    c->follower.weight = 1 - c->lead.weight;
    c->lead.rate = speed / (clips[low].stride + along * (clips[low + 1].stride - clips[low].stride));
}

static void go_free(character *c, totals *t, float speed)
{
    if (speed > 0.3f)
        play(c, t, STRIDING, heaviest_gait(speed), 0.15f);
    else
        play(c, t, STANDING, IDLE, 0.2f);
}

INLINE void steer(character *c, const controls *in, totals *t)
{
    if (!in->grounded) {
        if (c->state != FALLING)
            play(c, t, FALLING, FALL, 0.15f);
    } else if (c->state == DASHING) {
        return;
    } else if (in->attack) {
        play(c, t, DASHING, LUNGE, 0.08f);
    } else if (c->state == STANDING ? in->speed > 0.3f : c->state != STRIDING || in->speed < 0.1f) {
        go_free(c, t, in->speed);
    }
}

// Returns the phase, which has wrapped if it is less.
static float pass_edges(character *c, totals *t, float phase)
{
    const clip *lead = &clips[c->lead.clip];
    for (; phase >= c->next_phase; c->next_phase = lead->edges[c->next_edge]) {
        if (c->next_edge < CLIP_END) {
            count_report(t, STANCE_REPORT_MARKER);
            c->next_edge++;
        } else {
            phase -= 1;
            c->next_edge = lead->stride > 0 ? LEFT_FOOT : CLIP_END;
        }
    }
    if (c->follower.clip != NO_CLIP)
        align(c, c->follower.clip);
    return phase;
}

// Mixes the way of the clips that fade out into `way`, by the weights of the frame's middle.
static float advance_fade(character *c, float dt, float way)
{
    float outgoing_way = 0, left = 1 - c->fade, step = c->fade_rate * dt;
    for (track *it = c->outgoing; it < c->outgoing + c->outgoing_count; it++) {
        float phase = it->phase + it->rate * dt;
        bool wraps = phase >= 1 && it->clip != LUNGE;
        outgoing_way += it->weight * move_to(it, wraps ? phase - 1 : phase < 1 ? phase : 1, wraps);
    }
    if (step < left) {
        c->fade += step;
        return way + (outgoing_way - way) * (left - step / 2);
    }
    c->fade = 1;
    c->outgoing_count = 0;
    return way + (outgoing_way - way) * left * left / (2 * step);
}

// Returns the way that the character went.
INLINE float advance(character *c, totals *t, float dt, float phase)
{
    bool wraps = false;
    if (phase >= c->next_phase && c->state != DASHING) {
        wraps = phase >= 1;
        phase = pass_edges(c, t, phase);
    }
    float way = c->lead.weight * move_to(&c->lead, phase, wraps);
    if (c->follower.clip != NO_CLIP) {
        float aligned = aligned_phase(c);
        way += c->follower.weight * move_to(&c->follower, aligned, aligned < c->follower.phase - 0.5f);
    }
    return c->fade < 1 ? advance_fade(c, dt, way) : way;
}

static float finish_dash(character *c, const controls *in, totals *t, float *dt)
{
    float tail = (1 - c->lead.phase) * clips[LUNGE].length, way = advance(c, t, tail, 1);
    *dt -= tail;
    go_free(c, t, in->speed);
    return way;
}

INLINE float update(character *c, const controls *in, totals *t, float dt)
{
    steer(c, in, t);
    float way =
        c->state == DASHING && c->lead.phase + c->lead.rate * dt >= 1 ? finish_dash(c, in, t, &dt) : 0;
    if (c->state == STRIDING)
        blend_gait(c, t, in->speed);
    return way + advance(c, t, dt, c->lead.phase + c->lead.rate * dt);
}

INLINE void draw(const character *c, totals *t)
{
    count_sample(t, c->lead.clip, c->lead.phase, c->fade * c->lead.weight);
    if (c->follower.clip != NO_CLIP)
        count_sample(t, c->follower.clip, c->follower.phase, c->fade * c->follower.weight);
    for (const track *it = c->outgoing; it < c->outgoing + c->outgoing_count; it++)
        count_sample(t, it->clip, it->phase, (1 - c->fade) * it->weight);
}

static void tick(void *crowd, game *g)
{
    character *first = crowd, *end = first + g->count;
    const controls *in = g->controls;
    totals *t = &g->totals;
    float dt = g->dt * g->time_scale;
    for (character *c = first; c < end; c++, in++)
        count_travel(t, update(c, in, t, dt));
    for (const character *c = first; c < end; c++)
        draw(c, t);
}

static void *create(const workload *work, game *g)
{
    (void)work;
    return must_allocate(g->count, sizeof(character));
}

const contender strider_switch = {
    .name = "switch", .create = create, .tick = tick, .destroy = free, .tolerance = CLOSE_TOLERANCE};
