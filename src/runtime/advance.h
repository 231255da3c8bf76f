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

// `unasked` are the bound predicates whose answer for this tick is not yet in the facts.
INTERNAL void advance_instance(tick *t, uint32_t slot, uint32_t unasked);

static inline uint32_t unasked_predicates(const stance_group *group, uint32_t slot)
{
    return group->bound_facts & ~group->columns.watch[slot];
}

INTERNAL void update_formulas(step *s);

static inline bool may_cruise(const tick *t)
{
    return t->is_plain && t->step.chart->has_live_layers && !wants_report(&t->step, STANCE_REPORT_RATE);
}

// Ticks each of these slots, quickly where nothing changes but rates.
INTERNAL void advance_by_cruising(tick *t, const uint32_t *slots, uint32_t count);

#endif
