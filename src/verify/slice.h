// A slice: the part of a chart that can affect some `never` lines or some regions. Exploring it alone shows
// all that they can do, so regions that do not touch each other are never multiplied.
#ifndef VERIFY_SLICE_H
#define VERIFY_SLICE_H

#include "verify/shape.h"
#include "verify/trail.h"

// Each array says which of the table's items of that kind matter.
typedef struct {
    const chart_shape *shape;
    bool *nevers;
    bool *regions; // by state. A region that does not matter is entered as an empty leaf.
    bool *values, *parameters, *actions, *timers, *thresholds;
    bool *entries;                // states whose `elapsed` is read as a number
    bool *causes;                 // events, then markers, that something in the slice takes
    bool *contested;              // those whose effect on the slice depends on who else takes them
    bool *layers, *ends, *phases; // the last two: layers whose `finished`, or whose `progress`, is read
    bool *windows, *asked;        // the second: motions that `playing` names
    bool *noticed;                // motions that the slice can tell from an empty layer
    bool *marked;                 // motions with a marker, or a window that matters
    bool *choosing;               // blends whose choice matters
    bool has_thresholds, has_grown;
    uint32_t region_count;
} chart_slice;

// Makes a slice that has only the chart's own state. False if memory has run out.
bool slice_start(chart_slice *slice, arena *memory, const chart_shape *shape);

void slice_add_never(chart_slice *slice, uint32_t never);
void slice_add_state(chart_slice *slice, uint32_t state);

// Adds all that can affect what is in it. False if the work ran out first.
bool slice_complete(chart_slice *slice, effort *work);

static inline bool slice_has_state(const chart_slice *slice, uint32_t state)
{
    return slice->regions[slice->shape->states[state].region];
}

// Whether it matters where the playhead of a motion is, on a layer that matters.
static inline bool slice_times(const chart_slice *slice, uint32_t layer, uint32_t motion)
{
    return slice->phases[layer] || slice->marked[motion] ||
           (slice->ends[layer] && slice->shape->motions[motion].has_one_shot);
}

// The most steps that an instant can spend on what a slice leaves out of its own regions.
uint32_t slice_unseen_steps(const chart_slice *slice);

// The same for layers and edges that all slices leave out.
uint64_t slice_steps_of_layers(const table *t);

#endif
