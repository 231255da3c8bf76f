// The arithmetic of a layer's rate, which rates.c and tick/steady.c share so that they round alike.
#ifndef RUNTIME_PLAYBACK_RATES_H
#define RUNTIME_PLAYBACK_RATES_H

#include "runtime/playback/playhead.h"

// Where an edge lies in a cycle of this length, which has so many units.
static ALWAYS_INLINE int64_t position_of_edge(const chart_edge *edge, stance_time length, int64_t cycle)
{
    if (length == edge->clip->length)
        return edge->position * edge->clip->units;
    const int64_t position = (int64_t)(edge->phase * (double)cycle + 0.5);
    return position < cycle ? position : cycle;
}

// Makes `head` the playhead, at `now`, of a layer that has not finished.
static ALWAYS_INLINE void aim_playhead(layer_state *state, playhead head, int64_t goal, stance_time now)
{
    state->rate = head.rate;
    state->origin = (uint64_t)head.position - (uint64_t)head.rate * (uint64_t)now;
    state->due = time_of_reaching(head, goal, now);
}

// Its whole part is a rate from 0 up in units, if the cycle is not very long.
static inline double scaled_rate(double rate)
{
    return rate * (double)TABLE_RATE_ONE + 0.5;
}

// Whether it plays forward and needs no limiting, in a cycle that is not very long.
static inline bool rate_is_usual(double rate, stance_time length)
{
    return rate >= 0 && scaled_rate(rate) < (double)length;
}

// The same phase in a cycle of other units.
static inline int64_t rescaled(int64_t position, int64_t old_cycle, int64_t cycle)
{
    return nearest_units((double)position / (double)old_cycle * (double)cycle);
}

// Whether `rescaled` could round a position into another flick of the lead. No cycle may be very long.
static inline bool is_near_a_flick(int64_t position, int64_t cycle, stance_time lead_length)
{
    const double time = (double)position / (double)cycle * (double)lead_length;
    return position < cycle && (int64_t)(time - 0x1p-8) != (int64_t)(time + 0x1p-8);
}

// What `pace` multiplies the rate of a clip by.
static inline double pace_of_clip(const chart_clip *clip, float pace)
{
    return pace != NO_PACE && clip->has_stride ? pace * clip->pace_factor : 1;
}

// The cycle of a mix, from the average of its lengths.
static inline stance_time whole_cycle(double length)
{
    return length < 1                           ? 1
           : length < (double)TABLE_CYCLE_LIMIT ? (stance_time)(length + 0.5)
                                                : TABLE_CYCLE_LIMIT;
}

// The rate of a mix with a `pace`, from the average of its strides.
static inline double rate_of_mix(double speed, double pace, double stride, stance_time length)
{
    return speed * pace * (1.0 / STANCE_SECOND) / stride * (double)length;
}

#endif
