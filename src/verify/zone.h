// Zones: sets of timings, as a bound on the difference between each two moments (a difference-bound matrix).
//
// The moments are now, the deadlines ahead (timers, edges, buffers, comparisons of `elapsed`), and the
// entries whose `elapsed` is read as a number. Time is whole flicks, so no bound is strict and a zone is
// exact.
#ifndef VERIFY_ZONE_H
#define VERIFY_ZONE_H

#include "base/array.h"
#include "verify/intervals.h"
#include "verify/trail.h"

enum { ZONE_CAPACITY = 32, MOMENT_NOW = 0 };

// time[later] - time[earlier] <= most
typedef struct {
    uint32_t later, earlier;
    int64_t most;
} time_bound;

// Every bound met along a path, with a variable for each time that a moment was set.
typedef struct {
    arena *memory;
    ARRAY(time_bound) bounds;
    uint32_t *variables; // by moment
    uint32_t variable_count;
} time_log;

typedef struct {
    uint32_t count;
    uint32_t first_entry;                       // moments from this one on lie in the past
    uint32_t moments[ZONE_CAPACITY];            // ascending, from MOMENT_NOW
    int64_t most[ZONE_CAPACITY][ZONE_CAPACITY]; // of row less column; always as tight as can be
    trail *path;
    time_log *log; // or NULL
} zone;

// The row of a moment, or 0 if the zone does not have it.
static inline uint32_t zone_find(const zone *z, uint32_t moment)
{
    uint32_t row = z->count - 1;
    while (row && z->moments[row] != moment)
        row--;
    return row;
}

// How long after now a moment is, which the zone must have.
static inline interval zone_wait(const zone *z, uint32_t moment)
{
    uint32_t row = zone_find(z, moment);
    return (interval){-z->most[0][row], z->most[row][0]};
}

// Adds a moment, or replaces it, at some time in `wait` from now.
void zone_set(zone *z, uint32_t moment, interval wait);
void zone_remove(zone *z, uint32_t moment);

// Takes it that `later` less `earlier` lies in the range, and ends the trail if it cannot.
void zone_assume(zone *z, uint32_t later, uint32_t earlier, interval difference);

// Moves a moment, or now, by an exact time.
void zone_shift(zone *z, uint32_t moment, int64_t time);

// Whether the zone has the deadline and it is now. Makes a choice if it can be either.
bool zone_is_due(zone *z, uint32_t moment);
bool zone_may_have_due(const zone *z);

// Lets any time pass that ends before the first deadline.
void zone_let_time_pass(zone *z);

// The same for the log alone, when the zone is one in which time has passed.
void zone_log_passage(zone *z);

// Forgets how long ago entries were, beyond `horizon`, so that there are finitely many zones.
void zone_forget_past(zone *z, int64_t horizon);

// Keeps only which deadlines are not yet due, and that entries lie behind.
void zone_forget_all(zone *z);

#endif
