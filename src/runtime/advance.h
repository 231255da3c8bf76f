// Moves one instance through a tick, or ends it.
#ifndef RUNTIME_ADVANCE_H
#define RUNTIME_ADVANCE_H

#include "runtime/step.h"

// One tick of a group, or of one instance.
typedef struct {
    stance_time dt;
    stance_time group_time; // after it
    stance_status status;
    bool is_plain; // nothing in it needs more than a fast path does: no recorder, `never` check or clock of
                   // its own
    step step;
    uint32_t recent[RECENT_TRANSITIONS];
} tick;

// The first lines of a record hold what nearly every wake needs.
static ALWAYS_INLINE void prefetch_instance(const columns *c, size_t record_size, uint32_t slot)
{
    enum { LINE = 64 };
    const uint8_t *bytes = c->records + slot * record_size;
    PREFETCH(bytes);
    PREFETCH(bytes + LINE);
    if (record_size > 2 * LINE) {
        PREFETCH(bytes + 2 * LINE);
        PREFETCH(bytes + 3 * LINE);
    }
    PREFETCH(&c->users[slot]);
    PREFETCH(&c->generations[slot]);
}

// `unasked` are the bound predicates whose answer for this tick is not yet in the facts.
INTERNAL void advance_in_full(tick *t, uint32_t slot, uint32_t unasked);

// The same, but quicker for a lone edge.
INTERNAL void advance_instance(tick *t, uint32_t slot, uint32_t unasked);

static inline uint32_t unasked_predicates(const stance_group *group, uint32_t slot)
{
    return group->bound_facts & ~group->columns.watch[slot];
}

static inline bool may_cruise(const tick *t)
{
    return HAS_FAST_PATHS && t->is_plain && t->step.chart->can_cruise &&
           !wants_report(&t->step, STANCE_REPORT_RATE);
}

// While an instance cruises, the one this many places later is fetched. The list needs as much room after its
// end.
enum { CRUISE_LOOK_AHEAD = 12 };

// Ticks those of these slots in which nothing changes but rates. Leaves the others at the list's start, and
// returns how many they are.
INTERNAL uint32_t cruise(tick *t, uint32_t *slots, uint32_t count);

#endif
