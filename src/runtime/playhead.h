// The arithmetic of playheads that every tick of a moving character needs, where the compiler can inline it.
#ifndef RUNTIME_PLAYHEAD_H
#define RUNTIME_PLAYHEAD_H

#include "runtime/layers.h"

static inline void move_playhead(playhead *head, stance_time now)
{
    stance_time passed = now > head->since ? now - head->since : 0;
    table_division moved = table_multiply_divide(passed, head->rate, head->fraction, TABLE_RATE_ONE);
    head->since = now;
    head->position += moved.quotient;
    head->fraction = (uint32_t)moved.remainder;
}

// Brings a playhead that has passed its end back into its cycle, or stops it there.
static inline void contain_playhead(playhead *head, bool wraps)
{
    if (head->position < head->length)
        return;
    head->cycles += wraps ? (uint32_t)(head->position / head->length) : 0;
    head->position = wraps ? head->position % head->length : head->length;
    head->fraction = wraps ? head->fraction : 0;
}

// Moves a layer's own playhead on. A loop's may then be past an end that is not yet handled.
static inline void update_playhead(const stance_chart *chart, playhead *head, const chart_edge *next,
                                   stance_time now)
{
    move_playhead(head, now);
    if (UNLIKELY(head->position >= head->length) &&
        (next->kind == EDGE_QUIET || !chart->clips[next->clip].loops))
        contain_playhead(head, next->kind == EDGE_QUIET);
}

// The playhead of a layer that is not empty, at `now`.
static ALWAYS_INLINE playhead playhead_at(const stance_chart *chart, const uint8_t *bytes,
                                          const chart_layer *layer, stance_time now)
{
    const chart_edge *edge =
        &chart->edges[((const layer_core *)(const void *)(bytes + layer->core_at))->edge];
    playhead head;
    if (layer->motor_at) {
        head = ((const layer_motor *)(const void *)(bytes + layer->motor_at))->head;
    } else {
        stance_time due = *(const stance_time *)(const void *)(bytes + layer->due_at);
        uint64_t cycles = layer->cycles_at ? *(const uint64_t *)(const void *)(bytes + layer->cycles_at) : 0;
        head = (playhead){due - edge->position, 0, TABLE_RATE_ONE, chart->clips[edge->clip].length, 0,
                          (uint32_t)cycles};
    }
    update_playhead(chart, &head, edge, now);
    return head;
}

// The first flick at which a playhead has reached `position + fraction / TABLE_RATE_ONE` in its cycle.
static inline stance_time time_of_reaching(const playhead *head, stance_time position, int64_t fraction)
{
    // What is left to go, less the smallest step.
    position -= head->position;
    fraction -= head->fraction + 1;
    position -= fraction < 0;
    fraction += fraction < 0 ? TABLE_RATE_ONE : 0;
    if (UNLIKELY(position < 0 || head->rate == 0))
        return position < 0 ? head->since : NEVER_DUE;
    return head->since + table_multiply_divide(position, TABLE_RATE_ONE, fraction, head->rate).quotient + 1;
}

// At a rate equal to its length a loop lasts a millisecond, and it may not last less.
static inline int64_t whole_rate(double rate, stance_time length, bool loops)
{
    double scaled = rate * (double)TABLE_RATE_ONE + 0.5;
    int64_t whole = !(scaled > 0)                       ? 0
                    : scaled < (double)TABLE_TIME_LIMIT ? (int64_t)scaled
                                                        : TABLE_TIME_LIMIT;
    return UNLIKELY(whole > length) && loops ? length : whole;
}

#endif
