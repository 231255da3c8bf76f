// Travels, and the weights that glide while time passes.
#include "runtime/playback/tracks.h"

// One layer of an instance, over a piece of time within which no edge lies.
typedef struct {
    const stance_group *group;
    uint8_t *bytes;
    const chart_layer *layer;
    stance_time from, to;
    uint32_t slot;
} piece;

static ALWAYS_INLINE double *totals_of(const piece *p)
{
    return PART(p, double, p->group->chart->travels_at);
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
static NEVER_INLINE void add_ways_apart(const piece *p, share part, bool is_outgoing, ramp fade,
                                        double unevenness)
{
    layer_view view = view_layer(p->group, p->slot, p->bytes, p->layer, p->from);
    view.is_of_outgoing = is_outgoing;
    const chart_clip *clip = &view.chart->clips[part.clip];
    const stance_time passed = p->to - p->from;
    const clip_stretch whole = stretch_apart(&view, part, passed);
    const int steps = 1 + (whole.may_bend ? (int)(128 * unevenness) : 0);
    clip_stretch step = whole;
    for (int i = 1; i <= steps; i++) {
        const double end =
            whole.position +
            (i < steps ? stretch_apart(&view, part, table_scale_time(passed, i, steps)) : whole).way;
        step.way = steps > 1 ? end - step.position : whole.way;
        add_ways(totals_of(p), clip, step,
                 (ramp){fade.mean + fade.change * ((i - 0.5) / steps - 0.5), fade.change / steps},
                 view.state->weight * part.weight);
        step.position = end;
    }
}

// For the clips of a layer's motion. Returns whether one of them may travel on.
static ALWAYS_INLINE bool add_current_travels(const piece *p, ramp fade, double unevenness)
{
    const stance_chart *chart = p->group->chart;
    const layer_state *state = PART(p, layer_state, p->layer->at);
    const chart_edge *edge = &chart->edges[state->edge];
    const chart_clip *lead = edge->clip;
    const bool runs = !(state->flags & LAYER_FINISHED);
    playhead head = {position_at(state, p->from), runs ? state->rate : 0,
                     state->share_count ? PART(p, layer_motion, p->layer->motion_at)->length : lead->length};
    if (UNLIKELY(lead->is_backward)) {
        head = mirrored(head);
        lead = lead->reverse;
    }
    const double phase = phase_of(head), gained = phase_gained(head, p->to - p->from), weight = state->weight;
    const chart_play *play = &chart->plays[state->play];
    const free_clock *parked = parked_in(p->bytes, p->layer);
    const share alone = {1, (uint16_t)lead->index, parked != NULL, 0},
                *part = state->share_count ? PART(p, share, p->layer->shares_at) : &alone,
                *end = part + state->share_count;
    const bool is_uneven = play->is_uneven && state->share_count;
    bool may_go_on = false;
    do {
        const chart_clip *clip = &chart->clips[part->clip];
        if (!has_travels(clip))
            continue;
        may_go_on |= runs | part->is_free;
        const bool is_with_lead =
            !is_uneven || (clip == lead && has_time_of_lead(parked, part->is_free, part->free_speed));
        const phase_line *line = is_with_lead ? &SAME_PHASE
                                 : BUILT_FOR_SIZE || UNLIKELY(part->is_free || parked)
                                     ? NULL
                                     : line_of(clip, play->blend, edge);
        if (UNLIKELY(!line))
            add_ways_apart(p, *part, false, fade, unevenness);
        else
            add_ways(totals_of(p), clip, stretch_on_line(*line, clip, phase, gained), fade,
                     weight * part->weight);
    } while (++part < end);
    return may_go_on;
}

// Adds what a layer travels, with the weights that it has stored, times `part`. Returns whether it has a clip
// that may travel on.
static NEVER_INLINE bool add_travels(const piece *p, ramp part)
{
    const stance_chart *chart = p->group->chart;
    const layer_state *state = PART(p, layer_state, p->layer->at);
    // The two parts of a piece in which weights glide make the same errors, but for how little those differ.
    double unevenness = part.change != 0 ? 1.0 / 32 : 0;
    ramp in = part;
    if (p->from < state->fade_end) {
        // Simpson's rule gives the mean of an eased fade exactly.
        const double first = fade_progress(state, p->from), last = fade_progress(state, p->to),
                     change = last - first,
                     mean = (first + 4 * fade_progress(state, p->from + (p->to - p->from) / 2) + last) / 6;
        unevenness += change;
        in = (ramp){mean * part.mean + change * part.change / 12, change * part.mean + mean * part.change};
    }
    const bool may_go_on = chart->plays[state->play].travels && add_current_travels(p, in, unevenness);
    const ramp out = {part.mean - in.mean, part.change - in.change};
    const layer_view view = {
        .group = p->group, .layer = p->layer, .state = state, .time = p->from, .slot = p->slot};
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        const chart_clip *clip = &chart->clips[old->clip];
        if (!has_travels(clip))
            continue;
        // It starts from whole numbers, so that the last bit does not depend on whether it has been saved and
        // loaded.
        if (UNLIKELY(old->follows && state->edge))
            add_ways_apart(p, (share){old->weight, old->clip, false, 0}, true, out, unevenness);
        else
            add_ways(totals_of(p), clip,
                     stretch_of(coasted(old, clip, state, p->from).head, clip, p->to - p->from), out,
                     state->weight * old->weight);
    }
    return may_go_on;
}

// Whether a layer's weights, or its own, are on their way.
static ALWAYS_INLINE bool glides(const uint8_t *bytes, const chart_layer *layer, stance_time time)
{
    return UNLIKELY(layer->glides) &&
           (((const layer_state *)(const void *)(bytes + layer->at))->flags & LAYER_GLIDES ||
            (layer->glide_at && time < ((const glide *)(const void *)(bytes + layer->glide_at))->end));
}

// Stores the weights that a layer has at a time, and returns how far toward `until` they can be taken to
// change evenly.
static stance_time keep_weights_at(instance_context *c, const chart_layer *layer, stance_time time,
                                   stance_time until)
{
    layer_state *state = state_of(c, layer);
    const chart_blend *blend = c->chart->plays[state->play].blend;
    until = blend && state->flags & LAYER_GLIDES ? keep_shares_at(c, layer, time, until) : until;
    if (!layer->glide_at)
        return until;
    const glide *weight = PART(c, glide, layer->glide_at);
    state->weight = (float)glide_at(weight, 0, time);
    return end_of_piece(weight->end, weight->length, time, until);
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
static inline bool add_travels_in_pieces(instance_context *c, const chart_layer *layer, stance_time time)
{
    const layer_state *state = state_of(c, layer);
    bool may_go_on = c->now < state->fade_end;
    piece p = {c->group, c->bytes, layer, c->now, 0, c->slot};
    stance_time steady = glides(c->bytes, layer, p.from) ? keep_weights_at(c, layer, p.from, time) : time;
    do {
        p.to = end_of_fade_piece(state, p.from, steady);
        if (glides(c->bytes, layer, p.from)) {
            add_travels(&p, (ramp){0.5, -1});
            steady = keep_weights_at(c, layer, p.to, time);
            add_travels(&p, (ramp){0.5, 1});
            may_go_on = true;
        } else {
            may_go_on |= add_travels(&p, (ramp){1, 0});
        }
    } while ((p.from = p.to) < time);
    return may_go_on;
}

// Whether a clip that a layer fades out has a travel.
static NEVER_INLINE bool fades_travel_out(const instance_context *c, const chart_layer *layer,
                                          const layer_state *state)
{
    const layer_view view = {
        .group = c->group, .layer = layer, .state = state, .time = c->now, .slot = c->slot};
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;)
        if (has_travels(&c->chart->clips[old->clip]))
            return true;
    return false;
}

INTERNAL NEVER_INLINE bool move_layers(instance_context *c, stance_time time)
{
    bool may_go_on = false;
    const chart_layer *layer = c->chart->layers;
    do {
        const layer_state *state = state_of(c, layer);
        if (c->chart->plays[state->play].travels ||
            (c->now < state->fade_end && fades_travel_out(c, layer, state))) {
            may_go_on |= add_travels_in_pieces(c, layer, time);
        } else if (glides(c->bytes, layer, c->now)) {
            keep_weights_at(c, layer, time, time);
            may_go_on |= glides(c->bytes, layer, time);
        }
    } while (++layer < c->chart->layers_end);
    // A travel that is not 0 must be cleared by the next tick.
    for (uint32_t i = 0; !may_go_on && i < c->chart->table.count[TABLE_TRAVELS]; i++)
        may_go_on = PART(c, double, c->chart->travels_at)[i] != 0;
    return may_go_on;
}
