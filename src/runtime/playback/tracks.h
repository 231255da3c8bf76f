// The values of a clip's curves and travels, which are linear between their keys and constant beyond them.
#ifndef RUNTIME_PLAYBACK_TRACKS_H
#define RUNTIME_PLAYBACK_TRACKS_H

#include "runtime/playback/samples.h"

// A weight that changes evenly over a piece of time.
typedef struct {
    double mean, change;
} ramp;

// The last key at or before a time, or else the first.
static inline const chart_key *key_at(const chart_track *track, double time)
{
    const chart_key *key = track->first;
    for (size_t count = (size_t)(track->last - key) + 1; count > 1; count -= count / 2)
        key += key[count / 2].time <= time ? count / 2 : 0;
    return key;
}

// Dividing last keeps round numbers round.
static inline double way_after_key(const chart_key *key, double time)
{
    return time * (key[1].value - key->value) / (key[1].time - key->time);
}

// How far a travel goes over a stretch, by a weight.
INTERNAL double way_past_keys(const chart_clip *clip, const chart_track *track, clip_stretch stretch,
                              ramp weight);

// The same, but quick for a stretch that goes forward among the keys, as most do.
static ALWAYS_INLINE double way_along(const chart_clip *clip, const chart_track *track, clip_stretch stretch,
                                      ramp weight)
{
    const double end = stretch.position + stretch.way;
    if (UNLIKELY(stretch.position < track->first->time || stretch.way < 0 || !(end < track->last->time)))
        return way_past_keys(clip, track, stretch, weight);
    // Most keys are evenly spaced.
    const chart_key *key =
        track->first + (ptrdiff_t)((stretch.position - track->first->time) * track->keys_in_a_flick);
    if (UNLIKELY(key->time > stretch.position || key[1].time <= stretch.position))
        key = key_at(track, stretch.position);
    double way = 0, from = stretch.position;
    for (; UNLIKELY(end >= key[1].time); from = (++key)->time) {
        if (weight.change != 0)
            return way_past_keys(clip, track, stretch, weight);
        way += way_after_key(key, key[1].time - from);
    }
    return weight.mean * (way + way_after_key(key, end - from));
}

#endif
