// Reads tracks at any position of a clip, and adds up a curve over a pose.
#include "runtime/playback/tracks.h"

typedef struct {
    double value;
    double wrapped; // what the whole cycles before it add to a travel
    double room;    // how far the stretch can go on before the slope changes
} track_point;

// A track after this part of a stretch.
static track_point point_on_track(const chart_clip *clip, const chart_track *track, clip_stretch stretch,
                                  double part)
{
    const bool loops = clip->loops || stretch.repeats;
    double phase = (stretch.position + part * stretch.way) / clip->flicks;
    const double wraps = (double)wrap_phase(loops, &phase);
    const bool is_on_way_back = clip->is_pingpong && phase > 0.5, rises = (stretch.way > 0) != is_on_way_back;
    const double time = (is_on_way_back ? 1 - phase : phase) * clip->flicks;
    const chart_key *first = track->first, *last = track->last, *key = key_at(track, time);
    track_point point = {key->value, clip->is_pingpong ? 0 : wraps * (last->value - first->value), 0};
    // Between these times it has one slope.
    double low = key->time, high = (double)clip->span;
    if (time < low) {
        high = low;
        low = 0;
    } else if (key < last) {
        high = key[1].time;
        point.value += way_after_key(key, time - low);
    }
    const bool has_no_key_ahead = rises ? time >= last->time : time <= first->time;
    point.room = !loops && has_no_key_ahead ? DBL_MAX : rises ? high - time : time - low;
    return point;
}

// Goes from key to key if the weight changes, since its mean is right only at one speed.
INTERNAL NEVER_INLINE double way_past_keys(const chart_clip *clip, const chart_track *track,
                                           clip_stretch stretch, ramp weight)
{
    const double least = weight.change != 0 ? 1.0 / 64 : 1,
                 length = stretch.way > 0 ? stretch.way : -stretch.way;
    track_point here = point_on_track(clip, track, stretch, 0);
    double way = 0;
    for (double done = 0, until; done < 1 && length > 0; done = until) {
        until = done + (here.room > least * length ? here.room / length : least);
        until = until < 1 ? until : 1;
        const track_point there = point_on_track(clip, track, stretch, until);
        way += (there.value - here.value + (there.wrapped - here.wrapped)) *
               (weight.mean + weight.change * ((done + until) / 2 - 0.5));
        here = there;
    }
    return way;
}

static void add_curve(const chart_clip *clip, uint32_t curve, double position, double weight, double *sum)
{
    for (const chart_track *track = clip->curves; track < clip->travels; track++)
        if (track->id == curve)
            *sum += weight * point_on_track(clip, track, (clip_stretch){.position = position}, 0).value;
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
            add_curve(clip, curve, phase_of(locate_share(&view, part).head) * clip->flicks,
                      weight * fade * part.weight, &sum);
        }
        for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
            const chart_clip *clip = &chart->clips[old->clip];
            add_curve(clip, curve, phase_of(locate_outgoing(&view, old).head) * clip->flicks,
                      weight * (1 - fade) * old->weight, &sum);
        }
    }
    return sum;
}
