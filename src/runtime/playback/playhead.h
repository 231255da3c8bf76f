// The arithmetic of playheads.
//
// A position counts units, of which a flick of the cycle has units_in_a_flick. A rate is the units gained in
// a flick of time, so a playhead moves by whole numbers and is exact however time is cut. The cycle is the
// clip, unless a smooth blend mixes several: then it has their average length, and all share its phase.
#ifndef RUNTIME_PLAYBACK_PLAYHEAD_H
#define RUNTIME_PLAYBACK_PLAYHEAD_H

#include "runtime/playback/layer.h"

static inline int64_t units_of_cycle(stance_time length)
{
    return length * units_in_a_flick(length);
}

// Edges are handled when they are due, so the true position is small although the terms of its sum wrap.
static inline int64_t position_at(const layer_state *state, stance_time now)
{
    return (int64_t)(state->origin +
                     (state->flags & LAYER_FINISHED ? 0 : (uint64_t)state->rate * (uint64_t)now));
}

// For a layer that is not empty. It may be less than a flick past an end that is not yet handled.
static inline playhead layer_playhead(const instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    return (playhead){position_at(state, c->now), state->rate,
                      state->share_count ? motion_of(c, layer)->length : next_edge(c, state)->clip->length};
}

// The same phase in a clip of this length, in flicks and rounded down.
static inline stance_time time_in_clip(playhead head, stance_time length)
{
    int64_t cycle = units_of_cycle(head.length);
    if (head.position >= cycle)
        return length;
    return length == head.length && cycle == length * TABLE_RATE_ONE
               ? (stance_time)((uint64_t)head.position / TABLE_RATE_ONE)
               : table_divide_wide(head.position, length, 0, cycle).quotient;
}

// Clip time over time, for one clip of a cycle.
static inline double rate_of_clip(playhead head, stance_time length)
{
    int64_t units = units_in_a_flick(head.length);
    double rate = units == TABLE_RATE_ONE ? (double)head.rate * (1.0 / TABLE_RATE_ONE)
                                          : (double)head.rate / (double)units;
    return length == head.length ? rate : rate * (double)length / (double)head.length;
}

// Moves on a playhead that has no edges to stop at. It wraps and counts `cycles`, or stops at its end.
static inline void coast(playhead *head, uint32_t *cycles, bool loops, stance_time passed)
{
    int64_t cycle = units_of_cycle(head->length);
    if (table_product_fits((uint64_t)passed, (uint64_t)head->rate) &&
        passed * head->rate < cycle - head->position) {
        head->position += passed * head->rate;
        return;
    }
    table_division moved = table_divide_wide(passed, head->rate, head->position, cycle);
    head->position = loops || !moved.quotient ? moved.remainder : cycle;
    *cycles += loops ? (uint32_t)moved.quotient : 0;
}

#endif
