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
    return length == head.length && length <= USUAL_CYCLE_LIMIT
               ? (stance_time)((uint64_t)head.position / TABLE_RATE_ONE)
               : table_divide_wide(head.position, length, 0, cycle).quotient;
}

static inline double phase_of(playhead head)
{
    return (double)head.position / (double)units_of_cycle(head.length);
}

// Clip time over time, for one clip of a cycle.
static inline double rate_of_clip(playhead head, stance_time length)
{
    const int64_t units = units_in_a_flick(head.length);
    double rate = units == TABLE_RATE_ONE ? (double)head.rate * (1.0 / TABLE_RATE_ONE)
                                          : (double)head.rate / (double)units;
    return length == head.length ? rate : rate / (double)head.length * (double)length;
}

// Doubles as whole numbers, within the limits of a position.
static inline int64_t nearest_units(double units)
{
    return units < (double)(CYCLE_LIMIT + TABLE_TIME_LIMIT) ? (int64_t)(units + 0.5)
                                                            : CYCLE_LIMIT + TABLE_TIME_LIMIT;
}

static inline int64_t whole_below(double number)
{
    int64_t whole = number > -0x1p62 && number < 0x1p62 ? (int64_t)number : 0;
    return whole - ((double)whole > number);
}

// The first flick, from `now` on, at which a playhead has reached a position.
static inline stance_time time_of_reaching(playhead head, int64_t goal, stance_time now)
{
    uint64_t left = (uint64_t)(goal - head.position - 1);
    return goal <= head.position         ? now
           : head.rate == TABLE_RATE_ONE ? now + 1 + (stance_time)(left / TABLE_RATE_ONE)
           : head.rate                   ? now + 1 + (stance_time)(left / (uint64_t)head.rate)
                                         : NEVER_DUE;
}

// The same playhead in the clip's mirror image.
static inline playhead mirrored(playhead head)
{
    int64_t position = units_of_cycle(head.length) - head.position;
    return (playhead){position < 0 ? 0 : position, -head.rate, head.length};
}

// Where a clip is in its cycle. The playhead is in the forward clip, so its rate may be below 0.
typedef struct {
    playhead head;
    uint32_t cycles;
} moment;

INTERNAL void coast_far(playhead *head, uint32_t *cycles, bool loops, stance_time passed);

// Moves on a playhead that has no edges to stop at, either way. It wraps and counts `cycles`, or stops at an
// end.
static inline void coast(playhead *head, uint32_t *cycles, bool loops, stance_time passed)
{
    if (table_product_fits((uint64_t)passed, (uint64_t)head->rate)) {
        const int64_t cycle = units_of_cycle(head->length), position = head->position + passed * head->rate;
        if (position < cycle || !loops) {
            head->position = position < cycle ? position : cycle;
            return;
        }
    }
    // Copies, so that the caller's can stay in registers.
    moment moved = {*head, *cycles};
    coast_far(&moved.head, &moved.cycles, loops, passed);
    *head = moved.head;
    *cycles = moved.cycles;
}

// Where such a playhead must have been, so long ago. A one-shot that is too near its start to have run all
// that time stands still.
INTERNAL moment rewound(moment at, bool loops, stance_time passed);

// Whether a candidate is the clip that leads the layer now.
static inline bool is_lead(const instance_context *c, const chart_layer *layer, const candidate *part)
{
    return part->clip->index == next_edge(c, state_of(c, layer))->clip->index &&
           has_time_of_lead(parked_cycle(c, layer), part->is_free, part->speed);
}

// Whether a change to this clip is made by a blend that restarts.
static inline bool starts_afresh(const candidate *lead)
{
    return lead->pivot && (lead->pivot->flags & (TABLE_SMOOTH | TABLE_RESTART)) == TABLE_RESTART;
}

// Whether a choice would play a clip the other way. A rate of 0 keeps the direction.
static inline bool is_against(const chart_clip *clip, const choice *chosen)
{
    return clip->is_backward ? chosen->rate > 0 : chosen->rate < 0;
}

// Where a layer goes on in its clip's mirror image if it turns round now. `*at` gets its playhead and cycles.
INTERNAL spot turned_spot(const instance_context *c, const chart_layer *layer, moment *at);

static inline const chart_clip *reference_of_choice(const choice *chosen)
{
    return chosen->mixer && chosen->mixer->reference ? chosen->mixer->reference : chosen->lead->clip;
}

#endif
