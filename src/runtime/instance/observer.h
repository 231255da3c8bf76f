// Lets a tool follow a group, as the recorder, the debugger and `stance run --why` do.
//
// An observer is told before and after a whole tick, and never of the single instances that step. So a tick
// is no slower for having one, and a game that uses no tool links none of their code.
#ifndef RUNTIME_INSTANCE_OBSERVER_H
#define RUNTIME_INSTANCE_OBSERVER_H

#include "runtime/instance/context.h"

enum {
    SEEN_TICK_START,
    SEEN_TICK_END, // before any callback
    SEEN_EVENT,    // in the middle of a step, for each report on the life of an event
    SEEN_SEED,
    SEEN_DESPAWN,  // after the exit actions, while the instance can still be read
    SEEN_REPLACED, // after a restore or a load
    SEEN_RELOAD,   // after it
    SEEN_DESTROY   // the group has let go of its chart, and is about to be freed
};

typedef struct {
    uint32_t what;
    uint32_t slot; // TABLE_NONE for the whole group

    // For SEEN_EVENT. The group's context is the instance's, and `evaluate` runs code in it.
    uint32_t report_kind, event;
    uint32_t selected_count; // for TAKEN: of the lines that take it, in the workspace's `selected`
    table_cell (*evaluate)(instance_context *c, const chart_code *code);
} sighting;

// `observe` may take its own observer out of the list, and free it.
typedef struct group_observer {
    struct group_observer *next;
    void (*observe)(struct group_observer *self, stance_group *group, const sighting *seen);
} group_observer;

#endif
