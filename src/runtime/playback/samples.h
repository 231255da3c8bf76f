// Which clips a layer shows, with what weights, and where each is in its cycle.
#ifndef RUNTIME_PLAYBACK_SAMPLES_H
#define RUNTIME_PLAYBACK_SAMPLES_H

#include "runtime/playback/playhead.h"

// One clip of a layer's pose.
typedef struct {
    const chart_clip *clip; // forward
    share part;             // for an outgoing clip, only its weight counts
    double fade;            // what the layer's fade multiplies that weight by
    const outgoing_clip *outgoing;
    uint32_t next_share;
} clip_sample;

// Walks through the current clips and then the outgoing ones, with their weights at `time`. `sample` starts
// as zeroes.
static ALWAYS_INLINE bool next_sample(const instance_context *c, const chart_layer *layer, stance_time time,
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

// What a layer's samples have in common at one time, before which no edge lies.
typedef struct {
    const instance_context *c;
    const chart_layer *layer;
    stance_time time;
    const chart_clip *lead; // forward, or NULL
    moment at;              // the lead's
    double phase;           // of that
    bool is_parked, is_uneven;
    // The clip that keeps the shared cycle, and where that is in the reference. They are found when first
    // needed.
    exact_spot keeper, shared;
} layer_view;

static ALWAYS_INLINE void view_layer(layer_view *view, const instance_context *c, const chart_layer *layer,
                                     stance_time time)
{
    const layer_state *state = state_of(c, layer);
    const chart_clip *lead = next_edge(c, state)->clip;
    view->c = c;
    view->layer = layer;
    view->time = time;
    view->lead = lead && lead->is_backward ? lead->reverse : lead;
    view->shared.clip = NULL;
    view->phase = 0;
    view->is_parked = view->is_uneven = false;
    if (!lead)
        return;
    playhead head = layer_playhead(c, layer);
    head.position = position_at(state, time);
    view->at = (moment){lead->is_backward ? mirrored(head) : head, state->cycles};
    view->phase = (double)view->at.head.position / (double)units_of_cycle(head.length);
    view->is_parked = parked_cycle(c, layer) != NULL;
    view->is_uneven = state->share_count && c->chart->plays[state->play].blend->is_uneven;
}

// Whether a sample runs on by itself, from where it was when the fade began.
static inline bool coasts(const layer_view *view, const clip_sample *sample)
{
    return sample->outgoing && (!sample->outgoing->follows || !view->lead);
}

// For one that does not: whether it is where the lead is.
static inline bool is_with_lead(const layer_view *view, const clip_sample *sample)
{
    return (sample->clip == view->lead && sample->part.is_free == view->is_parked) ||
           (!sample->outgoing && !view->is_uneven);
}

// For one that is neither. The phase may lie in another cycle than the lead's.
INTERNAL double phase_apart(layer_view *view, const chart_clip *clip, share part);

// Brings a phase into a clip's cycle, and returns by how many cycles.
static inline int64_t wrap_phase(const chart_clip *clip, double *phase)
{
    if (*phase >= 0 && *phase <= 1)
        return 0;
    int64_t wraps = clip->loops ? whole_below(*phase) : 0;
    *phase -= (double)wraps;
    *phase = *phase > 0 ? (*phase < 1 ? *phase : 1) : 0;
    return wraps;
}

INTERNAL moment locate_sample(layer_view *view, const clip_sample *sample);

#endif
