// Curves and travels, and the weights that glide while time passes.
#include "runtime/playback/samples.h"

// The last key at or before a time, or else the first.
static inline const table_key *key_at(const table *t, const table_track *track, double time)
{
    const table_key *key = t->keys + track->keys.first;
    for (uint32_t count = track->keys.count; count > 1; count -= count / 2)
        key += key[count / 2].time <= (stance_time)time ? count / 2 : 0;
    return key;
}

// A track is linear between its keys, and constant beyond them.
static double track_at(const table *t, const table_track *track, double time)
{
    const table_key *key = key_at(t, track, time),
                    *last = t->keys + track->keys.first + track->keys.count - 1;
    if (key == last || time <= (double)key->time)
        return key->value;
    return key->value + ((double)key[1].value - key->value) * (time - (double)key->time) /
                            (double)(key[1].time - key->time);
}

// Where a sample is, in doubles.
typedef struct {
    double time; // in the clip as it is written
    double phase;
    int64_t wraps;
} track_place;

static ALWAYS_INLINE track_place place_of_sample(layer_view *view, const clip_sample *sample)
{
    const chart_clip *clip = sample->clip;
    double phase;
    int64_t wraps;
    if (coasts(view, sample)) {
        // In whole numbers, so that the last bit does not depend on whether it has been saved and loaded.
        const moment at = locate_sample(view, sample);
        phase = (double)at.head.position / (double)units_of_cycle(at.head.length);
        wraps = (int32_t)(at.cycles - sample->outgoing->cycles);
    } else {
        phase = is_with_lead(view, sample) ? view->phase : phase_apart(view, clip, sample->part);
        wraps = wrap_phase(clip, &phase);
    }
    return (track_place){(clip->is_pingpong && phase > 0.5 ? 1 - phase : phase) * (double)clip->length, phase,
                         clip->is_pingpong ? 0 : wraps};
}

INTERNAL double curve_value(const instance_context *c, uint32_t curve)
{
    const table *t = &c->chart->table;
    double sum = 0;
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        layer_view view;
        view_layer(&view, c, layer, c->now);
        for (clip_sample sample = {0}; next_sample(c, layer, c->now, &sample);) {
            table_range curves = sample.clip->curves;
            for (const table_track *track = t->tracks + curves.first; curves.count--; track++)
                if (track->id == curve)
                    sum += state_of(c, layer)->weight * sample.fade * sample.part.weight *
                           track_at(t, track, place_of_sample(&view, &sample).time);
        }
    }
    return sum;
}

// How much clip time passes until a track next changes its slope.
static double way_to_bend(const table *t, const chart_clip *clip, const table_track *track, double time,
                          bool rises)
{
    const table_key *first = t->keys + track->keys.first, *key = key_at(t, track, time);
    key += rises && (double)key->time <= time;
    if (key < first + track->keys.count && (rises || (double)key->time <= time))
        return rises ? (double)key->time - time : time - (double)key->time;
    return !clip->loops ? DBL_MAX : rises ? (double)clip->span - time : time;
}

// While weights change, their value in the middle of a piece is right only if each clip moves at one speed
// throughout. So this ends the piece at the first key that a clip passes, unless that leaves it tiny.
static NEVER_INLINE stance_time end_at_bend(layer_view *view, stance_time to)
{
    enum { MOST_CUTS = 64 };
    const instance_context *c = view->c;
    const stance_time from = view->time;
    const table *t = &c->chart->table;
    const stance_time shortest = STANCE_MILLISECOND / 2 + (to - from) / MOST_CUTS;
    double length = (double)(to - from);
    for (clip_sample sample = {0}; next_sample(c, view->layer, from, &sample);) {
        const chart_clip *clip = sample.clip;
        if (!clip->travels.count)
            continue;
        const track_place place = place_of_sample(view, &sample);
        const playhead head = coasts(view, &sample)                    ? sample.outgoing->head
                              : sample.part.is_free || view->is_parked ? locate_sample(view, &sample).head
                                                                       : view->at.head;
        double rate = rate_of_clip(head, clip->length), speed = rate < 0 ? -rate : rate, time = place.time;
        bool is_on_way_back = clip->is_pingpong && place.phase > 0.5;
        for (uint32_t i = 0; i < clip->travels.count; i++) {
            double way =
                way_to_bend(t, clip, &t->tracks[clip->travels.first + i], time, (rate > 0) != is_on_way_back);
            length = way < length * speed ? way / speed : length;
        }
    }
    stance_time end = from + ((stance_time)length < shortest ? shortest : (stance_time)length + 1);
    return end < to ? end : to;
}

static ALWAYS_INLINE double way_along(const table *t, const table_track *track, track_place from,
                                      track_place to)
{
    const table_key *first = t->keys + track->keys.first, *last = first + track->keys.count - 1,
                    *key = key_at(t, track, from.time);
    // Most stretches lie between two keys.
    if (from.wraps == to.wraps && key < last && from.time >= (double)key->time &&
        to.time >= (double)key->time && to.time <= (double)key[1].time)
        return ((double)key[1].value - key->value) * (to.time - from.time) /
               (double)(key[1].time - key->time);
    return track_at(t, track, to.time) - track_at(t, track, from.time) +
           (double)(to.wraps - from.wraps) * ((double)last->value - first->value);
}

// Adds what a layer travels from one view's time to another, with the weights of the middle. Returns whether
// it has a clip that may travel on.
static inline bool add_travels(instance_context *c, const chart_layer *layer, layer_view *from,
                               stance_time end)
{
    const table *t = &c->chart->table;
    const layer_state *state = state_of(c, layer);
    double *totals = PART(c, double, c->chart->travels_at);
    bool may_go_on = false;
    layer_view to;
    view_layer(&to, c, layer, end);
    for (clip_sample sample = {0}; next_sample(c, layer, from->time + (end - from->time) / 2, &sample);) {
        table_range travels = sample.clip->travels;
        if (!travels.count)
            continue;
        const track_place before = place_of_sample(from, &sample), after = place_of_sample(&to, &sample);
        const double weight = state->weight * sample.fade * sample.part.weight;
        may_go_on |= sample.outgoing || sample.part.is_free || !(state->flags & LAYER_FINISHED);
        for (const table_track *track = t->tracks + travels.first; travels.count--; track++)
            totals[track->id] += weight * way_along(t, track, before, after);
    }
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

#define LINEAR_FADE_CUT (640 * STANCE_MILLISECOND)

INTERNAL bool move_layers(instance_context *c, stance_time time)
{
    bool may_go_on = false;
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        const layer_state *state = state_of(c, layer);
        for (stance_time from = c->now; layer->travels && !shows_nothing(c, state);) {
            stance_time to = layer->glides ? keep_weights_at(c, layer, from) : NEVER_DUE;
            const bool changes = to != NEVER_DUE || from < state->fade_end;
            // Under a linear fade the middle is right but for the bends of an alignment, so its pieces can be
            // longer.
            const bool is_brief = !(state->flags & LAYER_EASES) && state->fade_length < LINEAR_FADE_CUT;
            to = end_of_piece(state->fade_end, is_brief ? LINEAR_FADE_CUT : state->fade_length, from,
                              to < time ? to : time);
            layer_view view;
            view_layer(&view, c, layer, from);
            to = changes ? end_at_bend(&view, to) : to;
            if (layer->glides) {
                keep_weights_at(c, layer, from + (to - from) / 2);
                view_layer(&view, c, layer, from);
            }
            // A clip that travels may get its first weight just as a change ends.
            may_go_on |= add_travels(c, layer, &view, to) || changes;
            if ((from = to) == time)
                break;
        }
        may_go_on |= layer->glides && keep_weights_at(c, layer, time) != NEVER_DUE;
    }
    // A travel that is not 0 must be cleared by the next tick.
    for (uint32_t i = 0; !may_go_on && i < c->chart->table.count[TABLE_TRAVELS]; i++)
        may_go_on = PART(c, double, c->chart->travels_at)[i] != 0;
    return may_go_on;
}
