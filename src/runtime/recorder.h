// Writes what a game does to one instance as a scenario. Each call does nothing for any other instance.
#ifndef RUNTIME_RECORDER_H
#define RUNTIME_RECORDER_H

#include "runtime/step.h"

INTERNAL void record_seed(stance_group *group, uint32_t slot);

// After a tick of `dt` on the instance's clock, while it still has its mail.
INTERNAL void record_tick(const step *s, stance_time dt);
INTERNAL void record_despawn(const step *s);

// `reason`, if not NULL, is written as a comment.
INTERNAL void stop_recording(stance_group *group, const char *reason);

static inline bool is_recorded(const stance_group *group, uint32_t slot)
{
    return group->recorder.write && group->recorder.slot == slot;
}

#endif
