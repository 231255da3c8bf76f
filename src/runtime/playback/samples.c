// Finds where the clips that a layer shows are in their cycles.
#include "runtime/playback/samples.h"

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
    table_division moved = table_multiply_divide(passed, forward.rate, forward.position, cycle);
    forward.position = loops || !moved.quotient ? moved.remainder : cycle;
    *head = is_backward ? mirrored(forward) : forward;
    *cycles += loops ? (uint32_t)(is_backward ? -moved.quotient : moved.quotient) : 0;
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

INTERNAL double phase_apart(layer_view *view, const chart_clip *clip, share part)
{
    const instance_context *c = view->c;
    if (part.is_free)
        return free_time(PART(c, free_clock, view->layer->free_at), view->time) * part.free_speed /
               (double)clip->length;
    if (!view->shared.clip) {
        view->keeper = view->is_parked ? shared_spot(c, view->layer)
                                       : (exact_spot){view->lead, view->phase * (double)view->lead->length};
        view->shared.clip = reference_of(c, view->layer, view->keeper.clip);
        view->shared.position = position_in_reference(c->chart, view->keeper, view->shared.clip);
    }
    return (clip == view->keeper.clip
                ? view->keeper.position
                : position_from_reference(c->chart, view->keeper.clip, view->shared, clip)) /
           (double)clip->length;
}

INTERNAL moment locate_sample(layer_view *view, const clip_sample *sample)
{
    const layer_state *state = state_of(view->c, view->layer);
    const chart_clip *clip = sample->clip;
    if (coasts(view, sample)) {
        moment at = {sample->outgoing->head, sample->outgoing->cycles};
        coast(&at.head, &at.cycles, clip->loops, view->time - state->fade_end + state->fade_length);
        return at;
    }
    moment at = view->at;
    if (is_with_lead(view, sample))
        return at;
    if (sample->part.is_free || view->is_parked) {
        double speed = sample->part.is_free ? (double)PART(view->c, free_clock, view->layer->free_at)->speed *
                                                  sample->part.free_speed
                                            : 0;
        at = (moment){{0, rate_in_units(speed, clip->length, clip->loops), clip->length}, 0};
    }
    double phase = phase_apart(view, clip, sample->part);
    at.cycles += (uint32_t)wrap_phase(clip, &phase);
    at.head.position = nearest_units(phase * (double)units_of_cycle(at.head.length));
    return at;
}
