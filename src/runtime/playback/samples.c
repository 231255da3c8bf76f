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

INTERNAL moment rewound(moment at, bool loops, stance_time passed)
{
    const playhead forward = at.head.rate < 0 ? mirrored(at.head) : at.head;
    if (!loops && forward.position >= units_of_cycle(forward.length))
        return at;
    at.head.rate = !loops && passed && forward.rate > forward.position / passed ? 0 : -at.head.rate;
    coast_far(&at.head, &at.cycles, loops, passed);
    at.head.rate = -at.head.rate;
    return at;
}

INTERNAL_INLINE const chart_clip *reference_of(const chart_blend *blend, blend_memory *memory,
                                               const chart_clip *lead)
{
    while (blend && !(blend->flags & TABLE_SMOOTH)) {
        const chart_node *node =
            memory->node - 1 < blend->node_count ? &blend->nodes[memory->node - 1] : NULL;
        blend = node && node->memory ? node->blend : NULL;
        memory = blend ? nested_memory(memory, node) : NULL;
    }
    return blend && blend->reference ? blend->reference : lead;
}

INTERNAL_ALWAYS_INLINE clip_stretch stretch_apart(const layer_view *view, share part, stance_time passed)
{
    const free_clock *clock = PART(view, free_clock, view->layer->free_at);
    if (UNLIKELY(part.is_free))
        return (clip_stretch){free_time(clock, view->time) * part.free_speed,
                              free_rate(clock) * (double)passed * part.free_speed, false, false};
    const chart_clip *clip = &view->chart->clips[part.clip];
    const chart_blend *blend = view->chart->plays[view->state->play].blend;
    const phase_line *line = line_of(clip, blend, &view->chart->edges[view->state->edge]);
    if (line && !view->parked)
        return stretch_on_line(*line, clip, phase_of(view->at.head),
                               phase_gained(view->at.head, view->state->flags & LAYER_FINISHED ? 0 : passed));
    const chart_clip *keeper =
        UNLIKELY(view->parked) ? &view->chart->clips[clock->parked_clip - 1] : view->lead;
    clip_stretch kept = UNLIKELY(view->parked) ? (clip_stretch){clock->parked_position, 0, false, false}
                                               : stretch_with_lead(view, keeper, passed);
    if (clip == keeper)
        return kept;
    kept.repeats = !view->is_of_outgoing;
    return carry_stretch(view->chart, keeper, kept,
                         reference_of(blend, PART(view, blend_memory, view->layer->memory_at), keeper), clip);
}

INTERNAL moment locate_apart(const layer_view *view, share part)
{
    const chart_clip *clip = &view->chart->clips[part.clip];
    moment at = view->at;
    if (UNLIKELY(part.is_free || view->parked)) {
        const double speed =
            part.is_free ? (double)PART(view, free_clock, view->layer->free_at)->speed * part.free_speed : 0;
        at = (moment){{0, rate_in_units(speed, clip->length, clip->loops), clip->length}, 0};
    }
    move_to_position(&at, clip, stretch_apart(view, part, 0).position);
    return at;
}
