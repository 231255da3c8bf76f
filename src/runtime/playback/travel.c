// Travels, and the weights that glide while time passes.
#include "runtime/playback/tracks.h"

static ALWAYS_INLINE void add_ways(const instance_context *c, const chart_clip *clip, clip_stretch stretch,
                                   ramp fade, double weight)
{
    if (UNLIKELY(stretch.position < 0 || stretch.position >= clip->flicks)) {
        const bool is_before = stretch.position < 0;
        if (clip->loops || stretch.repeats)
            stretch.position += is_before ? clip->flicks : -clip->flicks;
        else if (is_before ? stretch.way <= 0 : stretch.way >= 0)
            return;
    }
    const table *t = &c->chart->table;
    double *totals = PART(c, double, c->chart->travels_at);
    const table_track *track = t->tracks + clip->travels.first, *end = track + clip->travels.count;
    do
        totals[track->id] += weight * way_along(t, clip, track, stretch, fade);
    while (++track < end);
}

// For a clip that is not where the lead is. While its weight changes, it goes in steps past the bends of its
// alignment.
static NEVER_INLINE void add_ways_apart(const instance_context *c, layer_view view, share part,
                                        stance_time passed, ramp fade, double weight)
{
    const chart_clip *clip = &c->chart->clips[part.clip];
    const clip_stretch whole = stretch_apart(&view, part, passed);
    const int steps = 1 + (whole.may_bend ? (int)(128 * (fade.change < 0 ? -fade.change : fade.change)) : 0);
    clip_stretch step = whole;
    for (int i = 1; i <= steps; i++) {
        const double end =
            whole.position +
            (i < steps ? stretch_apart(&view, part, table_scale_time(passed, i, steps)) : whole).way;
        step.way = steps > 1 ? end - step.position : whole.way;
        add_ways(c, clip, step,
                 (ramp){fade.mean + fade.change * ((i - 0.5) / steps - 0.5), fade.change / steps}, weight);
        step.position = end;
    }
}

// Adds what a layer travels in a piece of time, with the weights that it has stored, times `part`. Returns
// whether it has a clip that may travel on.
static NEVER_INLINE bool add_travels(instance_context *c, const chart_layer *layer, stance_time from,
                                     stance_time to, ramp part)
{
    const layer_view view = view_in(c, layer, from);
    const layer_state *state = view.state;
    ramp in = part;
    if (from < state->fade_end) {
        // Simpson's rule gives the mean of an eased fade exactly.
        const double first = fade_progress(state, from), last = fade_progress(state, to),
                     change = last - first,
                     mean = (first + 4 * fade_progress(state, from + (to - from) / 2) + last) / 6;
        in = (ramp){mean * part.mean + change * part.change / 12, change * part.mean + mean * part.change};
    }
    bool may_go_on = false;
    for (uint32_t i = 0; i < view.share_count; i++) {
        const share own = share_in(&view, i);
        const chart_clip *clip = &view.chart->clips[own.clip];
        if (!clip->travels.count)
            continue;
        may_go_on |= own.is_free || !(state->flags & LAYER_FINISHED);
        if (!view.is_uneven || leads(&view, own))
            add_ways(c, clip, stretch_with_lead(&view, clip, to - from), in, state->weight * own.weight);
        else
            add_ways_apart(c, view, own, to - from, in, state->weight * own.weight);
    }
    const ramp out = {part.mean - in.mean, part.change - in.change};
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        const chart_clip *clip = &view.chart->clips[old->clip];
        if (!clip->travels.count)
            continue;
        // It starts from whole numbers, so that the last bit does not depend on whether it has been saved and
        // loaded.
        if (coasts(&view, old))
            add_ways(c, clip, stretch_of(locate_outgoing(&view, old).head, clip, to - from), out,
                     state->weight * old->weight);
        else
            add_ways_apart(c, view, (share){.clip = old->clip}, to - from, out, state->weight * old->weight);
    }
    return may_go_on;
}

// The same, twice as fast, for a layer that plays forward and whose weights stay.
static ALWAYS_INLINE bool add_even_travels(instance_context *c, const chart_layer *layer,
                                           const chart_clip *lead, stance_time to)
{
    const layer_state *state = state_of(c, layer);
    const playhead head = layer_playhead(c, layer);
    const double cycle = (double)units_of_cycle(head.length), phase = (double)head.position / cycle,
                 step = (double)head.rate * (double)(to - c->now) / cycle;
    const chart_play *play = &c->chart->plays[state->play];
    const share alone = {1, (uint16_t)lead->index, false, 0},
                *part = state->share_count ? PART(c, share, layer->shares_at) : &alone,
                *end = part + state->share_count;
    bool may_go_on = false;
    do {
        const chart_clip *clip = &c->chart->clips[part->clip];
        if (!clip->travels.count)
            continue;
        may_go_on = true;
        add_ways(c, clip,
                 clip == lead || !play->is_uneven
                     ? (clip_stretch){phase * clip->flicks, step * clip->flicks, false, false}
                     : carry_stretch(c->chart, lead,
                                     (clip_stretch){phase * lead->flicks, step * lead->flicks, false, false},
                                     play->reference, clip),
                 (ramp){1, 0}, state->weight * part->weight);
    } while (++part < end);
    return may_go_on;
}

// Stores the weights that a layer has at a time, and returns until when they can be taken as constant.
static stance_time keep_weights_at(instance_context *c, const chart_layer *layer, stance_time time)
{
    layer_state *state = state_of(c, layer);
    const chart_blend *blend = c->chart->plays[state->play].blend;
    stance_time steady = blend && blend->glides ? keep_shares_at(c, layer, time) : NEVER_DUE;
    if (layer->glide_at) {
        const glide *weight = PART(c, glide, layer->glide_at);
        state->weight = (float)glide_at(weight, 0, time);
        steady = end_of_piece(weight->end, weight->length, time, steady);
    }
    return steady;
}

// The weights that glide are taken to change evenly within a piece, from those at its start to those at its
// end.
static NEVER_INLINE bool add_gliding_travels(instance_context *c, const chart_layer *layer, stance_time from,
                                             stance_time to)
{
    for (size_t end = 0; end < 2; end++) {
        keep_weights_at(c, layer, end ? to : from);
        add_travels(c, layer, from, to, (ramp){0.5, end ? 1 : -1});
    }
    return true;
}

// An eased fade needs many pieces, and a linear one needs any only if it is long.
static stance_time end_of_fade_piece(const layer_state *state, stance_time from, stance_time until)
{
    const stance_time brief = 640 * STANCE_MILLISECOND, length = state->fade_length;
    if (state->flags & LAYER_EASES)
        return end_of_piece(state->fade_end, length > brief ? length / 4 : length, from, until);
    return end_of_piece(state->fade_end, length > brief ? length : brief, from, until);
}

// Returns whether it may travel on.
static NEVER_INLINE bool add_travels_in_pieces(instance_context *c, const chart_layer *layer,
                                               stance_time time)
{
    const layer_state *state = state_of(c, layer);
    bool may_go_on = c->now < state->fade_end;
    stance_time from = c->now, to;
    do {
        const stance_time steady = UNLIKELY(layer->glides) ? keep_weights_at(c, layer, from) : NEVER_DUE;
        to = end_of_fade_piece(state, from, steady < time ? steady : time);
        may_go_on |= UNLIKELY(steady != NEVER_DUE) ? add_gliding_travels(c, layer, from, to)
                                                   : add_travels(c, layer, from, to, (ramp){1, 0});
    } while ((from = to) < time);
    return may_go_on;
}

// The clip that leads a layer for which add_even_travels will do; else NULL.
static inline const chart_clip *even_lead(const instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const chart_clip *lead = next_edge(c, state)->clip;
    const chart_play *play = &c->chart->plays[state->play];
    const bool is_even = !BUILT_FOR_SIZE && lead && c->now >= state->fade_end && !layer->glides &&
                         !lead->is_unusual && !(state->flags & LAYER_FINISHED) &&
                         (!play->is_uneven || play->reference);
    return is_even ? lead : NULL;
}

INTERNAL bool move_layers(instance_context *c, stance_time time)
{
    bool may_go_on = false;
    const chart_layer *layer = c->chart->layers;
    do {
        if (layer->travels && !shows_nothing(c, state_of(c, layer))) {
            const chart_clip *lead = even_lead(c, layer);
            may_go_on |=
                lead ? add_even_travels(c, layer, lead, time) : add_travels_in_pieces(c, layer, time);
        }
        may_go_on |= UNLIKELY(layer->glides) && keep_weights_at(c, layer, time) != NEVER_DUE;
    } while (++layer < c->chart->layers_end);
    // A travel that is not 0 must be cleared by the next tick.
    for (uint32_t i = 0; !may_go_on && i < c->chart->table.count[TABLE_TRAVELS]; i++)
        may_go_on = PART(c, double, c->chart->travels_at)[i] != 0;
    return may_go_on;
}
