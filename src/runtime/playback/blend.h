// The parts of a blend's choice that tick/steady.c needs too.
#ifndef RUNTIME_PLAYBACK_BLEND_H
#define RUNTIME_PLAYBACK_BLEND_H

#include "runtime/playback/layer.h"

// A blend's values, and where they lie among its nodes.
typedef struct {
    double x, y;
    const chart_node *low, *high; // on a line, the nodes around the value; on a plane, the two nearest
    double along;                 // from `low` to `high`, 0 to 1
    double total;                 // of the weights on a smooth plane
} blend_point;

static inline double part_of_segment(const chart_segment *segment, double x)
{
    return (x - segment->from) / (segment->to - segment->from);
}

// Returns the nearest node.
static inline const chart_node *locate_on_line(const chart_blend *blend, blend_point *point)
{
    const chart_segment *segment = blend->segments;
    double x = point->x;
    for (uint32_t count = blend->segment_count; count > 1; count -= count / 2)
        segment += segment[count / 2].from <= x ? count / 2 : 0;
    point->low = segment->low;
    point->high = segment->high;
    point->along = x <= segment->from ? 0 : x >= segment->to ? 1 : part_of_segment(segment, x);
    return 2 * x >= segment->from + segment->to ? segment->high : segment->low;
}

static inline double speed_between(double low, double high, double along)
{
    return low + (high - low) * along;
}

#endif
