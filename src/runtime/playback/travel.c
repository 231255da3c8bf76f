// Curves and travels, and the weights that glide while time passes.
#include "runtime/playback/samples.h"

// The last key at or before a time, or else the first.
static inline const table_key *key_at(const table_key *key, uint32_t count, stance_time time)
{
    for (; count > 1; count -= count / 2)
        key += key[count / 2].time <= time ? count / 2 : 0;
    return key;
}

// A track at one position. It is linear between its keys, and constant beyond them.
typedef struct {
    double value;
    double wrapped; // what the whole cycles before it add to a travel
    double room;    // how far the position can move in the given direction before the slope changes
} track_point;

static NEVER_INLINE track_point point_on_track(const table *t, const chart_clip *clip,
                                               const table_track *track, clip_stretch stretch, double part)
{
    const bool rises = stretch.way > 0, loops = clip->loops || stretch.repeats;
    double phase = (stretch.position + part * stretch.way) / clip->flicks;
    const double wraps = (double)wrap_phase(loops, &phase), span = (double)clip->span;
    const bool is_on_way_back = clip->is_pingpong && phase > 0.5;
    const double time = (is_on_way_back ? 1 - phase : phase) * clip->flicks;
    const table_key *first = t->keys + track->keys.first, *last = first + track->keys.count - 1,
                    *key = key_at(first, track->keys.count, (stance_time)time);
    const bool is_before = time < (double)key->time;
    const double low = is_before ? 0 : (double)key->time, high = is_before     ? (double)key->time
                                                                 : key == last ? span
                                                                               : (double)key[1].time;
    return (track_point){is_before || key == last
                             ? key->value
                             : key->value + ((double)key[1].value - key->value) * (time - low) / (high - low),
                         clip->is_pingpong ? 0 : wraps * ((double)last->value - first->value),
                         !loops && (rises ? key == last && !is_before : is_before || time <= 0) ? DBL_MAX
                         : rises != is_on_way_back                                              ? high - time
                                                                                                : time - low};
}

// A weight that changes evenly over a piece of time, and its mean.
typedef struct {
    double middle, change;
} ramp;

// Goes from key to key if the weight changes, since the weight of the middle is right only at one speed.
static NEVER_INLINE double way_past_keys(const table *t, const chart_clip *clip, const table_track *track,
                                         clip_stretch stretch, ramp weight)
{
    const double least = weight.change != 0 ? 1.0 / 64 : 1,
                 length = stretch.way > 0 ? stretch.way : -stretch.way;
    track_point here = point_on_track(t, clip, track, stretch, 0);
    double way = 0;
    for (double done = 0, until; done < 1 && length > 0; done = until) {
        until = done + (here.room > least * length ? here.room / length : least);
        until = until < 1 ? until : 1;
        const track_point there = point_on_track(t, clip, track, stretch, until);
        way += (there.value - here.value + (there.wrapped - here.wrapped)) *
               (weight.middle + weight.change * ((done + until) / 2 - 0.5));
        here = there;
    }
    return way;
}

static ALWAYS_INLINE void add_ways(const instance_context *c, const chart_clip *clip, clip_stretch stretch,
                                   ramp fade, double weight)
{
    const table *t = &c->chart->table;
    if (UNLIKELY(stretch.position < 0 || stretch.position >= clip->flicks)) {
        const bool loops = clip->loops || stretch.repeats;
        if (!loops && (stretch.position < 0 ? stretch.way <= 0 : stretch.way >= 0))
            return;
        stretch.position += !loops ? 0 : stretch.position < 0 ? clip->flicks : -clip->flicks;
    }
    const double end = stretch.position + stretch.way;
    const bool is_within = stretch.position >= 0 && stretch.way >= 0 && end < clip->flicks;
    const stance_time from = is_within ? (stance_time)stretch.position : -1,
                      to = is_within ? (stance_time)end : 0;
    const table_track *track = t->tracks + clip->travels.first, *tracks_end = track + clip->travels.count;
    do {
        const table_key *key = key_at(t->keys + track->keys.first, track->keys.count - 1, from);
        // Most stretches lie between two keys.
        const bool is_straight = from >= key->time && track->keys.count > 1 && to < key[1].time;
        PART(c, double, c->chart->travels_at)
        [track->id] += weight * (!UNLIKELY(!is_straight)
                                     ? fade.middle * stretch.way * ((double)key[1].value - key->value) /
                                           (double)(key[1].time - key->time)
                                     : way_past_keys(t, clip, track, stretch, fade));
    } while (++track < tracks_end);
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
                 (ramp){fade.middle + fade.change * ((i - 0.5) / steps - 0.5), fade.change / steps}, weight);
        step.position = end;
    }
}

static void add_curve(const layer_view *view, const chart_clip *clip, uint32_t curve, double position,
                      double weight, double *sum)
{
    const table *t = &view->chart->table;
    table_range curves = clip->curves;
    for (const table_track *track = t->tracks + curves.first; curves.count--; track++)
        if (track->id == curve)
            *sum += weight * point_on_track(t, clip, track, (clip_stretch){.position = position}, 0).value;
}

INTERNAL double curve_value(const stance_group *group, uint32_t slot, uint32_t curve)
{
    const stance_chart *chart = group->chart;
    const stance_time now = clock_time(record_of(group, slot), &group->now);
    double sum = 0;
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        const layer_view view = view_layer(group, slot, record_bytes(group, slot), layer, now);
        const double fade = fade_progress(view.state, now), weight = view.state->weight;
        for (uint32_t i = 0; i < view.share_count; i++) {
            const share part = share_in(&view, i);
            const chart_clip *clip = &chart->clips[part.clip];
            add_curve(&view, clip, curve, phase_of(locate_share(&view, part).head) * clip->flicks,
                      weight * fade * part.weight, &sum);
        }
        for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
            const chart_clip *clip = &chart->clips[old->clip];
            add_curve(&view, clip, curve, phase_of(locate_outgoing(&view, old).head) * clip->flicks,
                      weight * (1 - fade) * old->weight, &sum);
        }
    }
    return sum;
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
                     middle = (first + 4 * fade_progress(state, from + (to - from) / 2) + last) / 6;
        in = (ramp){middle * part.middle + change * part.change / 12,
                    change * part.middle + middle * part.change};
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
    const ramp out = {part.middle - in.middle, part.change - in.change};
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        const chart_clip *clip = &view.chart->clips[old->clip];
        const share own = {.clip = old->clip};
        if (!clip->travels.count)
            continue;
        // It starts from whole numbers, so that the last bit does not depend on whether it has been saved and
        // loaded.
        if (coasts(&view, old) || leads(&view, own))
            add_ways(c, clip,
                     coasts(&view, old) ? stretch_of(locate_outgoing(&view, old).head, clip, to - from)
                                        : stretch_with_lead(&view, clip, to - from),
                     out, state->weight * old->weight);
        else
            add_ways_apart(c, view, own, to - from, out, state->weight * old->weight);
    }
    return may_go_on;
}

// The same, twice as fast, for a layer that plays forward and whose weights stay.
static ALWAYS_INLINE bool add_even_travels(instance_context *c, const chart_layer *layer,
                                           const chart_clip *lead, stance_time to)
{
    const layer_state *state = state_of(c, layer);
    const playhead head = layer_playhead(c, layer);
    const double cycle = (double)(head.length * TABLE_RATE_ONE), phase = (double)head.position / cycle,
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

#define FADE_CUT (640 * STANCE_MILLISECOND)

// Returns whether it may travel on.
static NEVER_INLINE bool move_layer(instance_context *c, const chart_layer *layer, stance_time time)
{
    const layer_state *state = state_of(c, layer);
    bool may_go_on = false;
    stance_time from = c->now, to;
    do {
        const stance_time steady = UNLIKELY(layer->glides) ? keep_weights_at(c, layer, from) : NEVER_DUE;
        to = steady < time ? steady : time;
        if (from < state->fade_end) {
            // An eased fade needs many pieces, and a linear one needs any only if it is long.
            const stance_time length = state->fade_length, cut = !(state->flags & LAYER_EASES)
                                                                     ? (length > FADE_CUT ? length : FADE_CUT)
                                                                 : length > FADE_CUT ? length / 4
                                                                                     : length;
            to = end_of_piece(state->fade_end, cut, from, to);
            may_go_on = true;
        }
        may_go_on |= UNLIKELY(steady != NEVER_DUE) ? add_gliding_travels(c, layer, from, to)
                                                   : add_travels(c, layer, from, to, (ramp){1, 0});
    } while ((from = to) < time);
    return may_go_on;
}

INTERNAL bool move_layers(instance_context *c, stance_time time)
{
    bool may_go_on = false;
    const chart_layer *layer = c->chart->layers;
    do {
        const layer_state *state = state_of(c, layer);
        const chart_clip *lead = next_edge(c, state)->clip;
        const chart_play *play = &c->chart->plays[state->play];
        if (layer->travels &&
            (c->now < state->fade_end ||
             (lead && (BUILT_FOR_SIZE || layer->glides || lead->is_unusual || state->flags & LAYER_FINISHED ||
                       (play->is_uneven && !play->reference)))))
            may_go_on |= move_layer(c, layer, time);
        else if (layer->travels && lead)
            may_go_on |= add_even_travels(c, layer, lead, time);
        may_go_on |= UNLIKELY(layer->glides) && keep_weights_at(c, layer, time) != NEVER_DUE;
    } while (++layer < c->chart->layers_end);
    // A travel that is not 0 must be cleared by the next tick.
    for (uint32_t i = 0; !may_go_on && i < c->chart->table.count[TABLE_TRAVELS]; i++)
        may_go_on = PART(c, double, c->chart->travels_at)[i] != 0;
    return may_go_on;
}
