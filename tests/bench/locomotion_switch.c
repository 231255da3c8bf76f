// `locomotion.chart`, written by hand: a switch over gaits, a fixed-point playhead, and one clip fading out.
#include "bench/measure.h"
#include "bench/workload.h"

#include "locomotion_chart.h"

#include <math.h>
#include <stdlib.h>

enum { DIRECTIONS = 8, FRAMES = 8, FADE = 100 * STANCE_MILLISECOND };

// A rate of 1. A playhead counts flicks times this, so that it loses nothing at any rate.
#define RATE_ONE INT64_C(705600)
#define PLAYHEAD_MILLISECOND (STANCE_MILLISECOND * RATE_ONE)

#define START_SPEED 0.75f
#define STOP_SPEED 0.25f
#define RUN_SPEED 3.25f
#define WALK_SPEED 2.75f
#define FIRST_RUN_SPEED 3.0f
#define TANGENT_OF_HALF_SECTOR 0.41421356237309505

typedef enum { IDLE, WALK, RUN, NO_GAIT } gait;

#define EIGHT_CLIPS(name)                                                      \
    {                                                                          \
        name##0, name##1, name##2, name##3, name##4, name##5, name##6, name##7 \
    }

static const struct {
    stance_id clips[DIRECTIONS];
    int64_t milliseconds;
    double rate_by_speed, fixed_rate;
} gaits[] = {
    [IDLE] = {EIGHT_CLIPS(LOCOMOTION_CLIP_IDLE), 2000, 0, RATE_ONE},
    [WALK] = {EIGHT_CLIPS(LOCOMOTION_CLIP_WALK), 1000, RATE_ONE * 1.0 / 1.5, 0},
    [RUN] = {EIGHT_CLIPS(LOCOMOTION_CLIP_RUN), 600, RATE_ONE * 0.6 / 2.5, 0},
};

typedef struct {
    int64_t playhead;
    int32_t rate;
    uint8_t gait, heading;
} track;

typedef struct {
    track current, outgoing;
    int32_t fade_left;
} character;

static uint8_t heading_of(float x, float y)
{
    static const uint8_t headings[4][3] = {{0, 1, 2}, {4, 3, 2}, {0, 7, 6}, {4, 5, 6}};
    double across = fabsf(x), along = fabsf(y);
    int steepness = (along > across * TANGENT_OF_HALF_SECTOR) + (across < along * TANGENT_OF_HALF_SECTOR);
    return headings[(x < 0) + 2 * (y < 0)][steepness];
}

static gait next_gait(gait now, float speed)
{
    switch (now) {
    case WALK:
        return speed < STOP_SPEED ? IDLE : speed > RUN_SPEED ? RUN : WALK;
    case RUN:
        return speed < STOP_SPEED ? IDLE : speed < WALK_SPEED ? WALK : RUN;
    default:
        return speed <= START_SPEED ? IDLE : speed < FIRST_RUN_SPEED ? WALK : RUN;
    }
}

static void change_clip(character *c, gait next, uint8_t heading)
{
    track *now = &c->current;
    bool keeps_phase = now->gait != NO_GAIT && (now->gait == IDLE) == (next == IDLE);
    if (next != now->gait) {
        c->outgoing = *now;
        c->fade_left = FADE;
    }
    int64_t playhead =
        keeps_phase ? now->playhead * gaits[next].milliseconds / gaits[now->gait].milliseconds : 0;
    *now = (track){playhead - playhead % RATE_ONE, 0, (uint8_t)next, heading};
}

// Returns whether it passed a footfall. No tick is long enough to pass two.
static inline bool advance(track *t)
{
    int64_t length = gaits[t->gait].milliseconds * PLAYHEAD_MILLISECOND, before = t->playhead,
            after = before + (int64_t)TICK * t->rate;
    t->playhead = after < length ? after : after - length;
    int64_t left = length / 4, right = length - left;
    return ((before < left) & (after >= left)) | ((before < right) & (after >= right));
}

static inline void draw(const game *g, actor *who, const track *t, double weight)
{
    uint32_t time = (uint32_t)(t->playhead / RATE_ONE);
    uint32_t frame_length = (uint32_t)(gaits[t->gait].milliseconds * (STANCE_MILLISECOND / FRAMES));
    game_draw(g, who, gaits[t->gait].clips[t->heading], time, time / frame_length, weight);
}

static void update(character *c, const game *g, actor *who, float speed, uint8_t heading)
{
    track *now = &c->current;
    gait next = next_gait(now->gait, speed);
    if (next != now->gait || heading != now->heading) {
        change_clip(c, next, heading);
        game_hear(g, who, STANCE_REPORT_PLAY, LOCOMOTION_LAYER_BASE, gaits[next].clips[heading]);
    }
    now->rate = (int32_t)(speed * gaits[next].rate_by_speed + gaits[next].fixed_rate + 0.5);
    if (advance(now) && next != IDLE)
        game_hear(g, who, STANCE_REPORT_MARKER, LOCOMOTION_LAYER_BASE, LOCOMOTION_MARKER_STEP);

    c->fade_left = c->fade_left > TICK ? c->fade_left - TICK : 0;
    double fading = c->fade_left * (1.0 / FADE);
    draw(g, who, now, 1 - fading);
    if (c->fade_left && c->outgoing.gait != NO_GAIT) {
        advance(&c->outgoing);
        draw(g, who, &c->outgoing, fading);
    }
}

static void tick(void *context, game *g)
{
    character *characters = context;
    const float *speed = game_values(g, SPEED), *x = game_values(g, DIRECTION_X),
                *y = game_values(g, DIRECTION_Y);
    for (size_t i = 0, count = g->count; i < count; i++)
        update(&characters[i], g, &g->actors[i], speed[i], heading_of(x[i], y[i]));
}

static void *create(const workload *work, game *g)
{
    (void)work;
    character *characters = must_allocate(g->count, sizeof *characters);
    for (size_t i = 0; i < g->count; i++)
        characters[i].current.gait = NO_GAIT;
    return characters;
}

const contender locomotion_switch = {.name = "switch", .create = create, .tick = tick, .destroy = free};
