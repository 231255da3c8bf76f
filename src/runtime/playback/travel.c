// Travels, and the weights that glide while time passes.
#include "runtime/playback/tracks.h"

static inline double *travels_of(const instance_context *c)
{
    return PART(c, double, c->chart->travels_at);
}

static ALWAYS_INLINE void add_ways(double *totals, const chart_clip *clip, clip_stretch stretch, ramp fade,
                                   double weight)
{
    if (UNLIKELY(stretch.position < 0 || stretch.position >= clip->flicks)) {
        const bool is_before = stretch.position < 0;
        if (clip->loops || stretch.repeats)
            stretch.position += is_before ? clip->flicks : -clip->flicks;
        else if (is_before ? stretch.way <= 0 : stretch.way >= 0)
            return;
    }
    const chart_track *track = clip->travels;
    do
        totals[track->id] += weight * way_along(clip, track, stretch, fade);
    while (++track < clip->tracks_end);
}

// For a clip that is not where the lead is. It goes past the bends of its alignment in steps that suit
// `unevenness`, which is how much its weight changes.
static NEVER_INLINE void add_ways_apart(const instance_context *c, const layer_view *view, share part,
                                        stance_time passed, ramp fade, double weight, double unevenness)
{
    const chart_clip *clip = &c->chart->clips[part.clip];
    const clip_stretch whole = stretch_apart(view, part, passed);
    const int steps = 1 + (whole.may_bend ? (int)(128 * unevenness) : 0);
    clip_stretch step = whole;
    for (int i = 1; i <= steps; i++) {
        const double end =
            whole.position +
            (i < steps ? stretch_apart(view, part, table_scale_time(passed, i, steps)) : whole).way;
        step.way = steps > 1 ? end - step.position : whole.way;
        add_ways(travels_of(c), clip, step,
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
    // The two parts of a piece in which weights glide make the same errors, but for how little those differ.
    double unevenness = part.change != 0 ? 1.0 / 32 : 0;
    if (from < state->fade_end) {
        // Simpson's rule gives the mean of an eased fade exactly.
        const double first = fade_progress(state, from), last = fade_progress(state, to),
                     change = last - first,
                     mean = (first + 4 * fade_progress(state, from + (to - from) / 2) + last) / 6;
        unevenness += change;
        in = (ramp){mean * part.mean + change * part.change / 12, change * part.mean + mean * part.change};
    }
    bool may_go_on = false;
    for (uint32_t i = 0; i < view.share_count; i++) {
        const share own = share_in(&view, i);
        const chart_clip *clip = &view.chart->clips[own.clip];
        if (!has_travels(clip))
            continue;
        may_go_on |= own.is_free || !(state->flags & LAYER_FINISHED);
        if (!view.is_uneven || leads(&view, own))
            add_ways(travels_of(c), clip, stretch_with_lead(&view, clip, to - from), in,
                     state->weight * own.weight);
        else
            add_ways_apart(c, &view, own, to - from, in, state->weight * own.weight, unevenness);
    }
    const ramp out = {part.mean - in.mean, part.change - in.change};
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        const chart_clip *clip = &view.chart->clips[old->clip];
        if (!has_travels(clip))
            continue;
        // It starts from whole numbers, so that the last bit does not depend on whether it has been saved and
        // loaded.
        if (coasts(&view, old))
            add_ways(travels_of(c), clip, stretch_of(locate_outgoing(&view, old).head, clip, to - from), out,
                     state->weight * old->weight);
        else
            add_ways_apart(c, &view, (share){.clip = old->clip}, to - from, out, state->weight * old->weight,
                           unevenness);
    }
    return may_go_on;
}

// Whether a layer that does not fade plays forward, with weights that stay and clips that keep to straight
// lines.
static ALWAYS_INLINE bool is_even(const stance_chart *chart, const chart_layer *layer,
                                  const layer_state *state)
{
    const chart_edge *edge = &chart->edges[state->edge];
    const chart_play *play = &chart->plays[state->play];
    return !layer->glides && !edge->clip->is_unusual && !(state->flags & LAYER_FINISHED) &&
           (!play->is_uneven || (!play->blend->has_free && line_of(edge->clip, play->blend, edge)));
}

// The quick form of add_travels, for a layer that `is_even`.
static ALWAYS_INLINE bool add_even_travels(const stance_chart *chart, uint8_t *bytes,
                                           const chart_layer *layer, stance_time from, stance_time to)
{
    const layer_state *state = (const layer_state *)(void *)(bytes + layer->at);
    const chart_edge *edge = &chart->edges[state->edge];
    double *totals = (double *)(void *)(bytes + chart->travels_at);
    playhead head = {position_at(state, from), state->rate, edge->clip->length};
    if (!state->share_count) {
        if (!has_travels(edge->clip))
            return false;
        add_ways(totals, edge->clip, stretch_of(head, edge->clip, to - from), (ramp){1, 0}, state->weight);
        return true;
    }
    head.length = ((const layer_motion *)(void *)(bytes + layer->motion_at))->length;
    const double phase = phase_of(head), gained = phase_gained(head, to - from);
    const share *part = (const share *)(void *)(bytes + layer->shares_at), *end = part + state->share_count;
    const chart_blend *blend = chart->plays[state->play].blend;
    bool may_go_on = false;
    do {
        const chart_clip *clip = &chart->clips[part->clip];
        if (!has_travels(clip))
            continue;
        may_go_on = true;
        const phase_line *line = line_of(clip, blend, edge);
        add_ways(totals, clip, stretch_on_line(line ? *line : (phase_line){1, 0}, clip, phase, gained),
                 (ramp){1, 0}, state->weight * part->weight);
    } while (++part < end);
    return may_go_on;
}

// Stores the weights that a layer has at a time, and returns until when they can be taken to change evenly.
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

// An eased fade needs many pieces, and a linear one needs any only if it is long.
static stance_time end_of_fade_piece(const layer_state *state, stance_time from, stance_time until)
{
    const stance_time brief = 640 * STANCE_MILLISECOND, length = state->fade_length;
    if (state->flags & LAYER_EASES)
        return end_of_piece(state->fade_end, length > brief ? length / 4 : length, from, until);
    return end_of_piece(state->fade_end, length > brief ? length : brief, from, until);
}

// Returns whether it may travel on. The weights that glide are taken to change evenly within a piece, from
// those at its start to those at its end.
static NEVER_INLINE bool add_travels_in_pieces(instance_context *c, const chart_layer *layer,
                                               stance_time time)
{
    const layer_state *state = state_of(c, layer);
    bool may_go_on = c->now < state->fade_end;
    stance_time from = c->now, to,
                steady = UNLIKELY(layer->glides) ? keep_weights_at(c, layer, from) : NEVER_DUE;
    do {
        to = end_of_fade_piece(state, from, steady < time ? steady : time);
        const bool glides = steady != NEVER_DUE;
        may_go_on |= add_travels(c, layer, from, to, glides ? (ramp){0.5, -1} : (ramp){1, 0}) || glides;
        if (glides) {
            steady = keep_weights_at(c, layer, to);
            add_travels(c, layer, from, to, (ramp){0.5, 1});
        }
    } while ((from = to) < time);
    return may_go_on;
}

// Whether a layer's motion, or a clip that it fades out, has a travel.
static inline bool may_travel(const instance_context *c, const chart_layer *layer, const layer_state *state)
{
    const layer_view view = {
        .group = c->group, .layer = layer, .state = state, .time = c->now, .slot = c->slot};
    bool travels = c->chart->plays[state->play].travels;
    for (const outgoing_clip *old = NULL; !travels && (old = next_outgoing(&view, old)) != NULL;)
        travels = has_travels(&c->chart->clips[old->clip]);
    return travels;
}

INTERNAL bool move_layers(instance_context *c, stance_time time)
{
    bool may_go_on = false;
    const chart_layer *layer = c->chart->layers;
    do {
        const layer_state *state = state_of(c, layer);
        if (!may_travel(c, layer, state))
            may_go_on |= UNLIKELY(layer->glides) && keep_weights_at(c, layer, time) != NEVER_DUE;
        else if (!BUILT_FOR_SIZE && c->now >= state->fade_end && is_even(c->chart, layer, state))
            may_go_on |= add_even_travels(c->chart, c->bytes, layer, c->now, time);
        else
            may_go_on |= add_travels_in_pieces(c, layer, time);
    } while (++layer < c->chart->layers_end);
    // A travel that is not 0 must be cleared by the next tick.
    for (uint32_t i = 0; !may_go_on && i < c->chart->table.count[TABLE_TRAVELS]; i++)
        may_go_on = PART(c, double, c->chart->travels_at)[i] != 0;
    return may_go_on;
}

INTERNAL_ALWAYS_INLINE bool only_travels(const stance_chart *chart, uint8_t *bytes, stance_time from,
                                         stance_time to)
{
    bool may_go_on = false;
    clear_travels(chart, bytes);
    const chart_layer *layer = chart->layers;
    do {
        const layer_state *state = (const layer_state *)(void *)(bytes + layer->at);
        if (UNLIKELY(state->due <= to || from < state->fade_end || layer->glides ||
                     awaits_test(bytes, layer)))
            return false;
        if (!chart->plays[state->play].travels)
            continue;
        if (UNLIKELY(!is_even(chart, layer, state)))
            return false;
        may_go_on |= add_even_travels(chart, bytes, layer, from, to);
    } while (++layer < chart->layers_end);
    return may_go_on;
}
