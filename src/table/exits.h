// The rule for what a transition exits, which the runtime, the linter and the verifier all follow.
//
// Nothing here allocates. A call takes at most a few steps for each target and level of nesting.
#ifndef TABLE_EXITS_H
#define TABLE_EXITS_H

#include "table/table.h"

typedef struct {
    // The active states strictly inside this one are exited. TABLE_NONE stands for the whole chart, state 0
    // too.
    uint32_t domain;
    bool by_regions; // the domain is a parallel, and only its regions that hold a target are exited
    bool can_hold;   // every target lies strictly inside the transition's own state
} table_exits;

// The transition must have a target.
INTERNAL table_exits table_exits_of(const table *t, const table_transition *transition);

// The state that a target is, or whose history it is.
INTERNAL uint32_t table_target_state(const table *t, uint32_t target);

// The child of `outer` that is or holds `state`, which must lie strictly inside `outer`.
INTERNAL uint32_t table_child_toward(const table *t, uint32_t outer, uint32_t state);

// The innermost state that is or holds both. TABLE_NONE, which lies around the chart, may be given too.
INTERNAL uint32_t table_common_ancestor(const table *t, uint32_t a, uint32_t b);

#endif
