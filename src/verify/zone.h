// A zone is a set of tuples of deadlines, given by a bound on the difference of each two, in whole flicks.
// Deadline 0 is the present.
#ifndef VERIFY_ZONE_H
#define VERIFY_ZONE_H

#include "analysis/intervals.h"

// `bounds[a * order + b]` is the most that deadline a can lie after deadline b, or FOREVER. Each bound is as
// tight as the others imply.
typedef struct {
    int64_t *bounds;
    uint32_t order;
} zone;

// Forgets all about a deadline.
void zone_free(zone z, uint32_t deadline);

// Keeps the tuples in which a lies at most `bound` after b. False if there are none.
bool zone_limit(zone z, uint32_t a, uint32_t b, int64_t bound);

// The same for a range.
bool zone_confine(zone z, uint32_t a, uint32_t b, interval difference);

// Moves a deadline by any amount in a range. Time passes by moving the present.
void zone_move(zone z, uint32_t deadline, interval amount);

#endif
