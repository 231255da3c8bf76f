// Tells which clips a layer shows, with what weights, and where each is in its cycle.
#include "runtime/playback/playhead.h"

INTERNAL stance_time time_in_span(spot place, double *rate)
{
    const chart_clip *clip = place.clip;
    stance_time time = clip->is_backward ? clip->length - place.position : place.position;
    *rate = clip->is_backward ? 0 - *rate : *rate;
    if (!clip->is_pingpong || time < clip->span || (time == clip->span && *rate <= 0))
        return time;
    *rate = 0 - *rate;
    return clip->length - time;
}

INTERNAL void coast_far(playhead *head, uint32_t *cycles, bool loops, stance_time passed)
{
    const int64_t cycle = units_of_cycle(head->length);
    const bool is_backward = head->rate < 0;
    playhead forward = is_backward ? mirrored(*head) : *head;
    table_division moved = table_divide_wide(passed, forward.rate, forward.position, cycle);
    forward.position = loops || !moved.quotient ? moved.remainder : cycle;
    *head = is_backward ? mirrored(forward) : forward;
    *cycles += loops ? (uint32_t)(is_backward ? -moved.quotient : moved.quotient) : 0;
}

INTERNAL inline bool next_sample(const instance_context *c, const chart_layer *layer, stance_time time,
                                 clip_sample *sample)
{
    const layer_state *state = state_of(c, layer);
    const outgoing_clip *nodes = c->group->outgoing_nodes.nodes;
    if (state->edge && sample->next_share < state->share_count + !state->share_count) {
        sample->part = state->share_count ? PART(c, share, layer->shares_at)[sample->next_share]
                                          : (share){1, (uint16_t)next_edge(c, state)->clip->index,
                                                    parked_cycle(c, layer) != NULL, 0};
        sample->next_share++;
        sample->clip = &c->chart->clips[sample->part.clip];
        sample->fade = fade_progress(state, time);
        return true;
    }
    uint32_t node = time >= state->fade_end ? 0
                    : sample->outgoing      ? sample->outgoing->next
                                            : c->group->columns.outgoing[c->slot];
    while (node && nodes[node].layer != layer->number)
        node = nodes[node].next;
    if (!node)
        return false;
    sample->outgoing = &nodes[node];
    sample->clip = &c->chart->clips[nodes[node].clip];
    sample->part = (share){.weight = nodes[node].weight};
    sample->fade = 1 - fade_progress(state, time);
    return true;
}

// The clip on whose cycle the layer's clips agree: that of the outermost smooth blend that plays, or else
// `lead`.
static inline const chart_clip *reference_of(const instance_context *c, const chart_layer *layer,
                                             const chart_clip *lead)
{
    const chart_blend *blend = c->chart->plays[state_of(c, layer)->play].blend;
    for (blend_memory *memory = memory_of(c, layer); blend && !(blend->flags & TABLE_SMOOTH);) {
        const chart_node *node =
            memory->node - 1 < blend->node_count ? &blend->nodes[memory->node - 1] : NULL;
        blend = node && node->memory ? node->blend : NULL;
        memory = blend ? nested_memory(memory, node) : NULL;
    }
    return blend && blend->reference ? blend->reference : lead;
}

// Puts a moment at a phase of a clip, which may lie in another cycle.
static inline moment at_phase(moment at, const chart_clip *clip, double phase)
{
    int64_t wraps = clip->loops && phase != 1 ? whole_below(phase) : 0;
    phase -= (double)wraps;
    at.head.position = nearest_units((phase < 0   ? 0
                                      : phase > 1 ? 1
                                                  : phase) *
                                     (double)units_of_cycle(at.head.length));
    at.cycles += (uint32_t)wraps;
    return at;
}

static NEVER_INLINE moment locate_free(const instance_context *c, const chart_layer *layer,
                                       const clip_sample *sample, stance_time time)
{
    const free_clock *clock = PART(c, free_clock, layer->free_at);
    const chart_clip *clip = sample->clip;
    moment at = {{0, rate_in_units((double)clock->speed * sample->part.free_speed, clip->length, clip->loops),
                  clip->length},
                 0};
    return at_phase(at, clip, free_time(clock, time) * sample->part.free_speed / (double)clip->length);
}

INTERNAL moment locate_sample(const instance_context *c, const chart_layer *layer, const clip_sample *sample,
                              stance_time time)
{
    const layer_state *state = state_of(c, layer);
    const chart_clip *lead = next_edge(c, state)->clip, *clip = sample->clip;
    if (sample->outgoing && (!sample->outgoing->follows || !lead)) {
        moment at = {sample->outgoing->head, sample->outgoing->cycles};
        coast(&at.head, &at.cycles, clip->loops, time - state->fade_end + state->fade_length);
        return at;
    }
    moment at = {layer_playhead(c, layer), state->cycles};
    at.head.position = position_at(state, time);
    at.head = lead->is_backward ? mirrored(at.head) : at.head;
    const free_clock *parked = parked_cycle(c, layer);
    const bool is_free = sample->part.is_free;
    const chart_blend *blend = c->chart->plays[state->play].blend;
    if ((clip->index == lead->index && is_free == (parked != NULL)) ||
        (!sample->outgoing && !blend->is_uneven))
        return at;
    if (is_free)
        return locate_free(c, layer, sample, time);
    exact_spot from = {&c->chart->clips[lead->index], (double)at.head.position /
                                                          (double)units_of_cycle(at.head.length) *
                                                          (double)lead->length};
    if (parked) {
        from = shared_spot(c, layer);
        at = (moment){{0, 0, clip->length}, 0};
    }
    double carried = clip == from.clip ? from.position
                                       : carry_over(c->chart, from, reference_of(c, layer, from.clip), clip);
    return at_phase(at, clip, carried / (double)clip->length);
}
