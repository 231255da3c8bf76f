// Carries a playhead over from one clip into another that is aligned with it.
#include "runtime/playback/playhead.h"

#define LOST_IN_ROUNDING 0x1p-12 // of a flick

INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position)
{
    if (clip->loops)
        return (position % clip->length + clip->length) % clip->length;
    return position < 0 ? 0 : position > clip->length ? clip->length : position;
}

INTERNAL stance_time handled_position(const chart_edge *edge, playhead head)
{
    stance_time position = time_in_clip(head, edge->clip->length);
    if (edge->kind == EDGE_MARKED && position >= edge->position)
        return edge->position - 1;
    return position < edge[-1].position ? edge[-1].position : position;
}

INTERNAL exact_spot shared_spot(const instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state);
    const free_clock *parked = parked_cycle(c, layer);
    if (!edge->clip)
        return (exact_spot){0};
    const chart_clip *reference = reference_of(c->chart->plays[state->play].blend, memory_of(c, layer), NULL);
    if (parked)
        return (exact_spot){&c->chart->clips[parked->parked_clip - 1], parked->parked_position, reference};
    playhead head = layer_playhead(c, layer);
    const double length = (double)edge->clip->length, least = (double)edge[-1].position;
    double position = (double)head.position / (double)units_of_cycle(head.length) * length;
    // As in handled_position, the edges decide.
    double most =
        (double)edge->position - (edge->kind == EDGE_MARKED && state->due > c->now ? CLEAR_OF_MARK : 0);
    position = position < least ? least : position > most ? most : position;
    return (exact_spot){&c->chart->clips[edge->clip->index],
                        edge->clip->is_backward ? length - position : position, reference};
}

static exact_spot aligned_spot(const stance_chart *chart, exact_spot from, const chart_clip *reference,
                               const chart_clip *clip)
{
    return (exact_spot){
        clip,
        carry_stretch(chart, from.clip, (clip_stretch){from.position, .repeats = true}, reference, clip)
            .position,
        NULL};
}

INTERNAL exact_spot carry_over(const stance_chart *chart, exact_spot from, const chart_clip *reference,
                               const chart_clip *clip)
{
    // An idle knows nothing of feet, but the cycle of the gait in which it leads does.
    if (from.reference && from.reference != reference && !share_a_marker(chart, from.clip, clip) &&
        share_a_marker(chart, from.reference, clip))
        from = aligned_spot(chart, from, from.reference, from.reference);
    return aligned_spot(chart, from, reference, clip);
}

INTERNAL spot entry_spot(exact_spot place, bool is_backward, uint32_t *cycles)
{
    const chart_clip *clip = is_backward ? place.clip->reverse : place.clip;
    stance_time whole = whole_below((is_backward ? (double)clip->length - place.position : place.position) +
                                    LOST_IN_ROUNDING);
    spot entry = {clip, fit_position(clip, whole)};
    if (clip->loops)
        *cycles += (uint32_t)((is_backward ? entry.position - whole : whole - entry.position) / clip->length);
    return entry;
}
