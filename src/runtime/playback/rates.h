// The arithmetic of a layer's rate, which rates.c and tick/steady.c share so that they round alike.
#ifndef RUNTIME_PLAYBACK_RATES_H
#define RUNTIME_PLAYBACK_RATES_H

#include "runtime/playback/playhead.h"

// These two are set_playhead and rate_in_units.
static ALWAYS_INLINE void aim_playhead(layer_state *state, const chart_edge *edge, playhead head,
                                       stance_time now)
{
    int64_t cycle = units_of_cycle(head.length);
    state->rate = head.rate;
    if (UNLIKELY(state->flags & LAYER_FINISHED)) {
        state->origin = (uint64_t)cycle;
        state->due = NEVER_DUE;
        return;
    }
    int64_t goal = head.length == edge->clip->length ? edge->position * edge->clip->units
                   : edge->phase < 1                 ? nearest_units(edge->phase * (double)cycle)
                                                     : cycle;
    state->origin = (uint64_t)head.position - (uint64_t)head.rate * (uint64_t)now;
    state->due = time_of_reaching(head, goal, now);
}

static ALWAYS_INLINE int64_t rounded_rate(double rate, stance_time length, bool loops)
{
    double scaled = (rate < 0 ? -rate : rate) * (double)TABLE_RATE_ONE + 0.5;
    int64_t whole = scaled < (double)TABLE_TIME_LIMIT ? (int64_t)scaled : scaled > 0 ? TABLE_TIME_LIMIT : 0;
    // At a rate equal to its length a loop lasts a millisecond, and it may not last less.
    whole = UNLIKELY(whole > length) && loops ? length : whole;
    if (UNLIKELY(units_in_a_flick(length) != TABLE_RATE_ONE))
        whole = table_scale_time(whole, units_of_long_cycle(length), TABLE_RATE_ONE);
    return rate < 0 ? -whole : whole;
}

// What `pace` multiplies the rate of a clip by.
static inline double pace_of_clip(const chart_clip *clip, float pace)
{
    return pace != NO_PACE && clip->stride > 0 ? pace * clip->pace_factor : 1;
}

// The cycle of a mix, from the average of its lengths.
static inline stance_time whole_cycle(double length)
{
    return length < 1                           ? 1
           : length < (double)TABLE_CYCLE_LIMIT ? (stance_time)(length + 0.5)
                                                : TABLE_CYCLE_LIMIT;
}

// What `pace` multiplies the rate of a mix by, from the average of its strides.
static inline double pace_of_mix(stance_time length, double stride, double pace)
{
    return pace * ((double)length * (1.0 / STANCE_SECOND)) / stride;
}

// Gives a playhead another rate and cycle, at the same phase. Returns whether that changes it.
static ALWAYS_INLINE bool retime_playhead(playhead *head, int64_t rate, stance_time length)
{
    bool differs = rate != head->rate || length != head->length;
    if (length != head->length)
        head->position = nearest_units((double)head->position * (double)units_of_cycle(length) /
                                       (double)units_of_cycle(head->length));
    head->rate = rate;
    head->length = length;
    return differs;
}

#endif
