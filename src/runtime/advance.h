// Moves one instance through a tick, or ends it.
#ifndef RUNTIME_ADVANCE_H
#define RUNTIME_ADVANCE_H

#include "runtime/step.h"

// One tick of a group, or of one instance.
typedef struct {
    stance_time dt;
    stance_time group_time; // after it
    stance_status status;
    step step;
    uint32_t recent[RECENT_TRANSITIONS];
} tick;

INTERNAL void advance_instance(tick *t, stance_group *group, uint32_t slot);

#endif
