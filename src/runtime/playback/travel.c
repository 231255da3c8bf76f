// Curves and travels, and the weights that glide while time passes.
#include "runtime/playback/playhead.h"

// The last key at or before a time, or else the first.
static inline const table_key *key_at(const table *t, const table_track *track, double time)
{
    const table_key *key = t->keys + track->keys.first;
    for (uint32_t count = track->keys.count; count > 1; count -= count / 2)
        key += (double)key[count / 2].time <= time ? count / 2 : 0;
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

static inline double time_of_moment(const chart_clip *clip, moment at)
{
    double position =
        (double)at.head.position / (double)units_of_cycle(at.head.length) * (double)clip->length;
    return clip->is_pingpong && position > (double)clip->span ? (double)clip->length - position : position;
}

INTERNAL double curve_value(const instance_context *c, uint32_t curve)
{
    const table *t = &c->chart->table;
    double sum = 0;
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        for (clip_sample sample = {0}; next_sample(c, layer, c->now, &sample);) {
            table_range curves = sample.clip->curves;
            for (const table_track *track = t->tracks + curves.first; curves.count--; track++)
                if (track->id == curve)
                    sum += state_of(c, layer)->weight * sample.fade * sample.part.weight *
                           track_at(t, track,
                                    time_of_moment(sample.clip, locate_sample(c, layer, &sample, c->now)));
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
static stance_time end_at_bend(const instance_context *c, const chart_layer *layer, stance_time from,
                               stance_time to)
{
    enum { MOST_CUTS = 64 };
    const table *t = &c->chart->table;
    const stance_time shortest = STANCE_MILLISECOND / 2 + (to - from) / MOST_CUTS;
    double length = (double)(to - from);
    for (clip_sample sample = {0}; next_sample(c, layer, from, &sample);) {
        const chart_clip *clip = sample.clip;
        if (!clip->travels.count)
            continue;
        moment at = locate_sample(c, layer, &sample, from);
        double rate = rate_of_clip(at.head, clip->length), speed = rate < 0 ? -rate : rate,
               time = time_of_moment(clip, at);
        bool is_on_way_back = clip->is_pingpong && at.head.position > units_of_cycle(at.head.length) / 2;
        for (uint32_t i = 0; i < clip->travels.count; i++) {
            double way =
                way_to_bend(t, clip, &t->tracks[clip->travels.first + i], time, (rate > 0) != is_on_way_back);
            length = way < length * speed ? way / speed : length;
        }
    }
    stance_time end = from + ((stance_time)length < shortest ? shortest : (stance_time)length + 1);
    return end < to ? end : to;
}

// Adds what a layer travels in a stretch of time, with the weights of its middle. Returns whether it has a
// clip that may travel on.
static bool add_travels(instance_context *c, const chart_layer *layer, stance_time from, stance_time to,
                        double layer_weight)
{
    const table *t = &c->chart->table;
    double *totals = PART(c, double, c->chart->travels_at);
    bool may_go_on = false;
    for (clip_sample sample = {0}; next_sample(c, layer, from + (to - from) / 2, &sample);) {
        const chart_clip *clip = sample.clip;
        table_range travels = clip->travels;
        if (!travels.count)
            continue;
        moment before = locate_sample(c, layer, &sample, from), after = locate_sample(c, layer, &sample, to);
        double start = time_of_moment(clip, before), end = time_of_moment(clip, after);
        double wraps = clip->is_pingpong ? 0 : (int32_t)(after.cycles - before.cycles);
        may_go_on |= sample.outgoing || sample.part.is_free || !(state_of(c, layer)->flags & LAYER_FINISHED);
        for (const table_track *track = t->tracks + travels.first; travels.count--; track++) {
            const table_key *keys = t->keys + track->keys.first;
            double way = track_at(t, track, end) - track_at(t, track, start) +
                         wraps * ((double)keys[track->keys.count - 1].value - keys->value);
            totals[track->id] += layer_weight * sample.fade * sample.part.weight * way;
        }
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

INTERNAL bool move_layers(instance_context *c, stance_time time)
{
    bool may_go_on = false;
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        const layer_state *state = state_of(c, layer);
        for (stance_time from = c->now; layer->travels;) {
            stance_time to = layer->glides ? keep_weights_at(c, layer, from) : NEVER_DUE;
            const bool changes = to != NEVER_DUE || from < state->fade_end;
            to = end_of_piece(state->fade_end, state->fade_length, from, to < time ? to : time);
            to = changes ? end_at_bend(c, layer, from, to) : to;
            if (layer->glides)
                keep_weights_at(c, layer, from + (to - from) / 2);
            may_go_on |= add_travels(c, layer, from, to, state->weight);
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
