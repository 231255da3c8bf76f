// Checks an instance that came from outside, so that stepping can trust it.
#ifndef RUNTIME_AUDIT_H
#define RUNTIME_AUDIT_H

#include "runtime/step.h"

// An instance that is being put together in the workspace, out of the game's sight.
static inline step draft_of(stance_group *group)
{
    step s = {.group = group, .chart = group->chart, .planes = group->work.planes, .plane_stride = 1};
    s.bytes = group->work.backup;
    return s;
}

// Whether its record and its inputs are ones that its chart could have at the time `s->now`.
INTERNAL bool instance_is_sound(step *s);

// Makes a draft the instance in a slot. The slot's mail stays.
INTERNAL void adopt_draft(const step *draft, uint32_t slot, clock_reading clock);

static inline bool are_zero(const void *bytes, size_t size)
{
    uint8_t any = 0;
    for (size_t i = 0; i < size; i++)
        any |= ((const uint8_t *)bytes)[i];
    return !any;
}

static inline bool may_have_notices(const record *r)
{
    return r->flags & RECORD_STARTED && r->flags & RECORD_INCOMPLETE;
}

#endif
