// The animator that a programmer writes for one game: cross-fades that can be interrupted, blends on one
// phase, markers and windows. It keeps time in float seconds.
//
// It is compiled into each twin, and fitted to it. The twin first defines MOST_SHARES, the clips that one
// blend can mix, and MOST_OUTGOING, the clips that can fade out on a layer. It later defines `clips`.
#ifndef TESTS_BENCH_POSES_ANIMATOR_H
#define TESTS_BENCH_POSES_ANIMATOR_H

#include "bench/totals.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

enum { NO_CLIP = UINT8_MAX, MOST_EDGES = 5 };
enum { HITBOX = 1, CANCEL = 2 };

typedef struct {
    float phase;
    uint8_t report; // the STANCE_REPORT_... that it makes, or 0 for the end of the clip
    uint8_t window;
} edge;

typedef struct {
    float length, stride;
    bool loops;
    edge edges[MOST_EDGES];
} clip;

// clang-format off
#define CLIP_END {1, 0, 0}
#define MARKER_AT(phase) {phase, STANCE_REPORT_MARKER, 0}
#define OPEN_AT(phase, window) {phase, STANCE_REPORT_OPEN, window}
#define CLOSE_AT(phase, window) {phase, STANCE_REPORT_CLOSE, window}

#define LOOP(length) {length, 0, true, {CLIP_END}}
#define ONE_SHOT(length) {length, 0, false, {CLIP_END}}
#define GAIT(length, stride) {length, stride, true, {MARKER_AT(0.25f), MARKER_AT(0.75f), CLIP_END}}
#define CUT(length, from, to) OPEN_AT((from) / (length), HITBOX), CLOSE_AT((to) / (length), HITBOX)
#define FINISHER(length, from, to) {length, 0, false, {CUT(length, from, to), CLIP_END}}
#define SWING(length, from, to, cancel) \
    {length, 0, false, {CUT(length, from, to), OPEN_AT((cancel) / (length), CANCEL), CLIP_END}}

#define EMPTY_LAYER {.clip = NO_CLIP, .fade = 1, .next_phase = INFINITY}
// clang-format on

static const clip clips[MOST_CLIPS];

// Rates are in cycles a second.
typedef struct {
    float phase, rate, weight;
    uint32_t clip;
} track;

typedef struct {
    float phase, rate, next_phase, fade, fade_rate;
    uint8_t clip; // the heaviest
    uint8_t next_edge, windows, outgoing_count, share_count, share_clips[MOST_SHARES];
    float shares[MOST_SHARES];
    track outgoing[MOST_OUTGOING];
} layer;

static void close_windows(layer *l, totals *t)
{
    for (; l->windows; l->windows &= (uint8_t)(l->windows - 1))
        count_report(t, STANCE_REPORT_CLOSE);
}

static void fade_out(layer *l, float seconds)
{
    track all[MOST_SHARES + MOST_OUTGOING];
    unsigned count = 0;
    for (unsigned i = 0; l->clip != NO_CLIP && l->fade > 0 && i < l->share_count; i++)
        all[count++] = (track){l->phase, l->rate, l->fade * l->shares[i], l->share_clips[i]};
    for (unsigned i = 0; i < l->outgoing_count; i++) {
        all[count] = l->outgoing[i];
        all[count++].weight *= 1 - l->fade;
    }
    l->outgoing_count = (uint8_t)(seconds > 0 ? (count < MOST_OUTGOING ? count : MOST_OUTGOING) : 0);
    for (unsigned i = 0; i < l->outgoing_count; i++)
        l->outgoing[i] = all[i];
    l->fade = seconds > 0 ? 0 : 1;
    l->fade_rate = seconds > 0 ? 1 / seconds : 0;
}

INLINE void play_alone(layer *l, unsigned c)
{
    l->share_count = 1;
    l->share_clips[0] = (uint8_t)c;
    l->shares[0] = 1;
}

static void restart(layer *l, totals *t, unsigned c, float fade)
{
    close_windows(l, t);
    fade_out(l, fade);
    play_alone(l, c);
    l->clip = (uint8_t)c;
    l->phase = 0;
    l->rate = 1 / clips[c].length;
    l->next_edge = 0;
    l->next_phase = clips[c].edges[0].phase;
    count_report(t, STANCE_REPORT_PLAY);
}

INLINE void play(layer *l, totals *t, unsigned c, float fade)
{
    if (l->clip != c || !clips[c].loops)
        restart(l, t, c, fade);
}

static inline void stop(layer *l, totals *t, float fade)
{
    if (l->clip == NO_CLIP)
        return;
    close_windows(l, t);
    fade_out(l, fade);
    l->clip = NO_CLIP;
    l->share_count = 0;
    l->rate = 0;
    l->next_phase = INFINITY;
    count_report(t, STANCE_REPORT_STOP);
}

// Another clip takes over the phase.
static inline void carry_phase(layer *l, totals *t, unsigned c)
{
    l->clip = (uint8_t)c;
    for (l->next_edge = 0; clips[c].edges[l->next_edge].phase <= l->phase;)
        l->next_edge++;
    l->next_phase = clips[c].edges[l->next_edge].phase;
    count_report(t, STANCE_REPORT_PLAY);
}

static float pass_edges(layer *l, totals *t, bool markers_emit)
{
    const clip *c = &clips[l->clip];
    for (; l->phase >= l->next_phase; l->next_phase = c->edges[l->next_edge].phase) {
        edge passed = c->edges[l->next_edge++];
        if (passed.report) {
            l->windows ^= passed.window;
            count_report(t, passed.report);
            if (markers_emit)
                count_report(t, STANCE_REPORT_EMIT);
        } else if (c->loops) {
            l->phase -= 1;
            l->next_edge = 0;
        } else {
            float overshoot = (l->phase - 1) / l->rate;
            close_windows(l, t);
            l->phase = 1;
            l->rate = 0;
            l->next_phase = INFINITY;
            return overshoot;
        }
    }
    return -1;
}

// Returns the seconds by which a one-shot has just passed its end, or -1.
INLINE float advance(layer *l, totals *t, float dt, bool markers_emit)
{
    l->phase += l->rate * dt;
    if (l->fade < 1) {
        l->fade += l->fade_rate * dt;
        if (l->fade >= 1) {
            l->fade = 1;
            l->outgoing_count = 0;
        }
        for (track *it = l->outgoing; it < l->outgoing + l->outgoing_count; it++) {
            it->phase += it->rate * dt;
            if (it->phase >= 1)
                it->phase = clips[it->clip].loops ? it->phase - 1 : 1;
        }
    }
    return l->phase >= l->next_phase ? pass_edges(l, t, markers_emit) : -1;
}

INLINE void draw(const layer *l, totals *t, float weight)
{
#if MOST_SHARES == 1
    if (l->share_count)
        count_sample(t, l->clip, l->phase, weight * l->fade);
#else
    for (unsigned i = 0; i < l->share_count; i++)
        count_sample(t, l->share_clips[i], l->phase, weight * l->fade * l->shares[i]);
#endif
    for (const track *it = l->outgoing; it < l->outgoing + l->outgoing_count; it++)
        count_sample(t, it->clip, it->phase, weight * (1 - l->fade) * it->weight);
}

#endif
