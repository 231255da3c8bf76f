// Works out what a transition exits.
#include "table/exits.h"

INTERNAL uint32_t table_target_state(const table *t, uint32_t target)
{
    return target < t->count[TABLE_STATES] ? target : t->histories[target - t->count[TABLE_STATES]].parent;
}

INTERNAL uint32_t table_child_toward(const table *t, uint32_t outer, uint32_t state)
{
    while (t->states[state].parent != outer)
        state = t->states[state].parent;
    return state;
}

// A parent comes before its children, so the later of two states cannot hold the other.
INTERNAL uint32_t table_common_ancestor(const table *t, uint32_t a, uint32_t b)
{
    if (a == TABLE_NONE || b == TABLE_NONE)
        return TABLE_NONE;
    while (a != b) {
        if (a > b)
            a = t->states[a].parent;
        else
            b = t->states[b].parent;
    }
    return a;
}

// The innermost state that strictly holds every target. A history counts as a child of its parent.
static uint32_t holder_of_targets(const table *t, table_range targets)
{
    uint32_t holder = TABLE_NONE;
    for (uint32_t i = 0; i < targets.count; i++) {
        uint32_t target = t->references[targets.first + i].index, state = table_target_state(t, target);
        uint32_t around = state == target ? t->states[state].parent : state;
        holder = i ? table_common_ancestor(t, holder, around) : around;
    }
    return holder;
}

INTERNAL table_exits table_exits_of(const table *t, const table_transition *transition)
{
    uint32_t source = transition->source, holder = holder_of_targets(t, transition->targets);
    bool can_hold = table_common_ancestor(t, source, holder) == source;
    if (can_hold && !transition->reenter) {
        // A parallel's own history is the only target if it is one, and it restores every region.
        bool to_own_history = table_target_state(t, t->references[transition->targets.first].index) == source;
        return (table_exits){source, t->states[source].kind == TABLE_PARALLEL && !to_own_history, true};
    }
    uint32_t domain = table_common_ancestor(t, t->states[source].parent, holder);
    while (domain != TABLE_NONE && t->states[domain].kind == TABLE_PARALLEL)
        domain = t->states[domain].parent;
    return (table_exits){domain, false, can_hold};
}
