// Which clips a layer shows, with what weights, and where each is in its cycle.
#ifndef RUNTIME_PLAYBACK_SAMPLES_H
#define RUNTIME_PLAYBACK_SAMPLES_H

#include "runtime/playback/playhead.h"

// A layer at one time, before which no edge lies. It shows `share_count` current clips, then those that fade
// out.
typedef struct {
    const stance_group *group;
    const stance_chart *chart;
    const chart_layer *layer;
    uint8_t *bytes;
    const layer_state *state;
    stance_time time;
    const chart_clip *lead; // forward, or NULL
    moment at;              // the lead's
    const free_clock *parked;
    uint32_t slot, share_count;
    bool is_uneven;
    bool is_of_outgoing; // the clip that is asked about fades out, so a one-shot does not start again
} layer_view;

static ALWAYS_INLINE layer_view view_layer(const stance_group *group, uint32_t slot, uint8_t *bytes,
                                           const chart_layer *layer, stance_time time)
{
    const stance_chart *chart = group->chart;
    const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
    layer_view view = {group, chart, layer, bytes, state, time, chart->edges[state->edge].clip, .slot = slot};
    if (!view.lead)
        return view;
    view.at = (moment){{position_at(state, time), state->rate, view.lead->length}, state->cycles};
    view.share_count = 1;
    if (state->share_count) {
        view.at.head.length = PART(&view, layer_motion, layer->motion_at)->length;
        view.share_count = state->share_count;
        view.is_uneven = chart->plays[state->play].is_uneven;
    }
    if (UNLIKELY(view.lead->is_backward)) {
        view.at.head = mirrored(view.at.head);
        view.lead = view.lead->reverse;
    }
    view.parked = parked_in(bytes, layer);
    return view;
}

static ALWAYS_INLINE layer_view view_in(const instance_context *c, const chart_layer *layer, stance_time time)
{
    return view_layer(c->group, c->slot, c->bytes, layer, time);
}

static ALWAYS_INLINE share share_in(const layer_view *view, uint32_t number)
{
    return view->state->share_count ? PART(view, share, view->layer->shares_at)[number]
                                    : (share){1, (uint16_t)view->lead->index, view->parked != NULL, 0};
}

// The clips that fade out, newest first, from NULL to NULL.
static ALWAYS_INLINE const outgoing_clip *next_outgoing(const layer_view *view, const outgoing_clip *previous)
{
    const outgoing_clip *nodes = view->group->outgoing_nodes.nodes;
    uint32_t node = previous                             ? previous->next
                    : view->time < view->state->fade_end ? view->group->columns.outgoing[view->slot]
                                                         : 0;
    while (node && nodes[node].layer != view->layer->number)
        node = nodes[node].next;
    return node ? &nodes[node] : NULL;
}

// Whether a clip that fades out runs on by itself, from where it was when the fade began.
static ALWAYS_INLINE bool coasts(const layer_view *view, const outgoing_clip *old)
{
    return !old->follows || !view->lead;
}

static ALWAYS_INLINE bool leads(const layer_view *view, share part)
{
    return part.clip == view->lead->index && has_time_of_lead(view->parked, part.is_free, part.free_speed);
}

static ALWAYS_INLINE double phase_gained(playhead head, stance_time passed)
{
    return (double)head.rate * (double)passed / (double)units_of_cycle(head.length);
}

// Where a clip that keeps to a playhead goes in the time that is about to pass.
static ALWAYS_INLINE clip_stretch stretch_of(playhead head, const chart_clip *clip, stance_time passed)
{
    return (clip_stretch){phase_of(head) * clip->flicks, phase_gained(head, passed) * clip->flicks, false,
                          false};
}

static ALWAYS_INLINE clip_stretch stretch_with_lead(const layer_view *view, const chart_clip *clip,
                                                    stance_time passed)
{
    return stretch_of(view->at.head, clip, view->state->flags & LAYER_FINISHED ? 0 : passed);
}

static const phase_line SAME_PHASE = {1, 0};

// The line to which a clip of a blend keeps until this edge of the lead, or NULL.
static ALWAYS_INLINE const phase_line *line_of(const chart_clip *clip, const chart_blend *blend,
                                               const chart_edge *edge)
{
    return edge->first_line && edge->clip->lined_up_in == blend && clip->lined_up_in == blend
               ? &blend->lines[edge->first_line + clip->place]
               : NULL;
}

// Where a clip goes whose phase keeps to a line, given the lead's phase and how much that gains.
static ALWAYS_INLINE clip_stretch stretch_on_line(phase_line line, const chart_clip *clip, double phase,
                                                  double step)
{
    return (clip_stretch){(line.offset + line.slope * phase) * clip->flicks, line.slope * step * clip->flicks,
                          false, false};
}

// Brings a phase into a clip's cycle, and returns by how many cycles. One that only the rounding of a line
// has put outside stays at its end.
static inline int64_t wrap_phase(bool loops, double *phase)
{
    if (*phase >= 0 && *phase <= 1)
        return 0;
    int64_t wraps = loops && (*phase < -0x1p-40 || *phase > 1 + 0x1p-40) ? whole_below(*phase) : 0;
    *phase -= (double)wraps;
    *phase = *phase > 0 ? (*phase < 1 ? *phase : 1) : 0;
    return wraps;
}

// Puts a moment at a position in a clip, in flicks.
static ALWAYS_INLINE void move_to_position(moment *at, const chart_clip *clip, double position)
{
    double phase = position / clip->flicks;
    at->cycles += (uint32_t)wrap_phase(clip->loops, &phase);
    at->head.position = nearest_units(phase * (double)units_of_cycle(at->head.length));
}

// These two are for a clip that is not where the lead is. The first gives where it goes in the time that is
// about to pass.
INTERNAL clip_stretch stretch_apart(const layer_view *view, share part, stance_time passed);
INTERNAL moment locate_apart(const layer_view *view, share part);

static ALWAYS_INLINE moment locate_share(const layer_view *view, share part)
{
    if (!view->is_uneven || leads(view, part))
        return view->at;
    const layer_view copy = *view; // so that the caller's can stay in registers
    return locate_apart(&copy, part);
}

// Where a clip that `coasts` has got to.
static ALWAYS_INLINE moment coasted(const outgoing_clip *old, const chart_clip *clip,
                                    const layer_state *state, stance_time time)
{
    moment at = {old->head, old->cycles};
    coast(&at.head, &at.cycles, clip->loops, time_in_fade(state, time));
    return at;
}

static ALWAYS_INLINE moment locate_outgoing(const layer_view *view, const outgoing_clip *old)
{
    if (!UNLIKELY(!coasts(view, old)))
        return coasted(old, &view->chart->clips[old->clip], view->state, view->time);
    layer_view copy = *view;
    copy.is_of_outgoing = true;
    return leads(view, (share){.clip = old->clip}) ? view->at
                                                   : locate_apart(&copy, (share){.clip = old->clip});
}

#endif
