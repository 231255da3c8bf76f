// Lets an instance be put back as it was, if memory runs out while it steps; and its timer slots, which are
// too many to copy and so are noted as they change.
#ifndef RUNTIME_INSTANCE_CHECKPOINT_H
#define RUNTIME_INSTANCE_CHECKPOINT_H

#include "runtime/instance/group.h"

INTERNAL void take_checkpoint(instance_context *c);

// Comes before anything that can report or allocate. Most wakes only read live expressions, and need none.
static inline void need_checkpoint(instance_context *c)
{
    if (!c->has_checkpoint)
        take_checkpoint(c);
}

// Its columns and its conditions are then out of date.
INTERNAL void return_to_checkpoint(instance_context *c);

static inline timer_slot *timers_of(const instance_context *c)
{
    return PART(c, timer_slot, c->chart->timers_at);
}

// The timer slot that is due first and, of those, has the lowest owner. The chart must have one.
static inline timer_slot *first_timer(const instance_context *c)
{
    return &timers_of(c)[timers_of(c)->winner];
}

INTERNAL void set_timer(instance_context *c, uint32_t slot, stance_time due, stance_time start,
                        uint32_t owner);

// The same, but `first_timer` is wrong until the slot is set.
INTERNAL void change_timer(instance_context *c, uint32_t slot, timer_slot timer);

static inline void clear_timer(instance_context *c, uint32_t slot)
{
    if (timers_of(c)[slot].due != NEVER_DUE)
        set_timer(c, slot, NEVER_DUE, 0, 0);
}

#endif
