// The values of a clip's curves and travels, which are linear between their keys and constant beyond them.
#ifndef RUNTIME_PLAYBACK_TRACKS_H
#define RUNTIME_PLAYBACK_TRACKS_H

#include "runtime/playback/samples.h"

// A weight that changes evenly over a piece of time.
typedef struct {
    double mean, change;
} ramp;

// The last key at or before a time, or else the first.
static inline const table_key *key_at(const table_key *key, uint32_t count, stance_time time)
{
    for (; count > 1; count -= count / 2)
        key += key[count / 2].time <= time ? count / 2 : 0;
    return key;
}

static inline double way_after_key(const table_key *key, double time)
{
    return time * ((double)key[1].value - key->value) / (double)(key[1].time - key->time);
}

// How far a travel goes over a stretch, by a weight.
INTERNAL double way_past_keys(const table *t, const chart_clip *clip, const table_track *track,
                              clip_stretch stretch, ramp weight);

// The same, but quick for a stretch that goes forward among the keys, as most do.
static ALWAYS_INLINE double way_along(const table *t, const chart_clip *clip, const table_track *track,
                                      clip_stretch stretch, ramp weight)
{
    const table_key *key = t->keys + track->keys.first, *last = key + track->keys.count - 1;
    const double end = stretch.position + stretch.way;
    if (UNLIKELY(stretch.position < (double)key->time || stretch.way < 0 || !(end < (double)last->time)))
        return way_past_keys(t, clip, track, stretch, weight);
    key = key_at(key, track->keys.count - 1, (stance_time)stretch.position);
    double way = 0, from = stretch.position;
    for (; UNLIKELY((stance_time)end >= key[1].time); from = (double)(++key)->time) {
        if (weight.change != 0)
            return way_past_keys(t, clip, track, stretch, weight);
        way += way_after_key(key, (double)key[1].time - from);
    }
    return weight.mean * (way + way_after_key(key, end - from));
}

#endif
