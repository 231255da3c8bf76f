// Selects the transitions to take together, and settles their conflicts as SCXML does.
#include "runtime/step.h"

typedef struct {
    uint32_t *transitions;
    uint32_t count;
    uint32_t exits_before; // no state from this one on is exited by any of them
    bool has_lost_one;
} selection;

static bool conflict(const stance_chart *chart, const chart_transition *a, const chart_transition *b)
{
    const chart_scope *x = chart->scopes + a->scopes.first, *x_end = x + a->scopes.count;
    const chart_scope *y = chart->scopes + b->scopes.first, *y_end = y + b->scopes.count;
    while (x < x_end && y < y_end) {
        if (x->end <= y->first || x->end == x->first)
            x++;
        else if (y->end <= x->first || y->end == y->first)
            y++;
        else
            return true;
    }
    return false;
}

// Makes way for a transition, if every one that it conflicts with belongs to a state around its own.
static bool make_way(const stance_chart *chart, selection *set, const chart_transition *transition)
{
    for (uint32_t i = 0; i < set->count; i++) {
        const chart_transition *other = &chart->transitions[set->transitions[i]];
        if (conflict(chart, transition, other) &&
            (other->source == transition->source || !state_holds(chart, other->source, transition->source))) {
            set->has_lost_one = true;
            return false;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (!conflict(chart, transition, &chart->transitions[set->transitions[i]]))
            set->transitions[kept++] = set->transitions[i];
    set->count = kept;
    return true;
}

static inline void add_to_selection(const stance_chart *chart, selection *set, uint32_t index)
{
    const chart_transition *transition = &chart->transitions[index];
    if (transition->scopes.count) {
        const chart_scope *scopes = chart->scopes + transition->scopes.first;
        uint32_t end = scopes[transition->scopes.count - 1].end;
        if (scopes->first < set->exits_before && !make_way(chart, set, transition))
            return;
        set->exits_before = end > set->exits_before ? end : set->exits_before;
    }
    set->transitions[set->count++] = index;
}

static bool targets_are_active(const step *s, const chart_transition *transition)
{
    const keyed *target = s->chart->targets + transition->targets.first;
    for (uint32_t left = transition->targets.count; left; left--, target++)
        if (!is_active(s, (uint32_t)target->key))
            return false;
    return true;
}

// The state's first `when` whose guard is true, unless that one holds.
static uint32_t enabled_when_of(step *s, const chart_state *state)
{
    const uint32_t *line = s->chart->lines + state->whens.first;
    for (uint32_t left = state->whens.count; left; left--, line++) {
        const chart_transition *transition = &s->chart->transitions[*line];
        if (guard_holds(s, &transition->guard))
            return transition->can_hold && targets_are_active(s, transition) ? TABLE_NONE : *line;
    }
    return TABLE_NONE;
}

// Guards have no effects, so the outermost enabled `when` is the last that is found on the way out.
static uint32_t enabled_when(step *s, const chart_state *leaf)
{
    const chart_state *states = s->chart->states;
    uint32_t outermost = TABLE_NONE;
    s->group->guard_searches++;
    for (uint32_t holder = leaf->when_holder; holder != TABLE_NONE;) {
        uint32_t enabled = enabled_when_of(s, &states[holder]);
        outermost = enabled != TABLE_NONE ? enabled : outermost;
        holder = holder ? states[states[holder].parent].when_holder : TABLE_NONE;
    }
    return outermost;
}

INTERNAL uint32_t select_whens(step *s)
{
    change_set changed = s->group->flags & STANCE_GROUP_NO_SLEEP ? CHANGED_ALL : s->changed;
    selection set = {.transitions = s->group->work.selected};
    s->unread |= changed;
    s->changed = 0;
    if (!(changed & s->chart->when_changes) || s->record->flags & RECORD_DONE)
        return 0;
    uint32_t previous = TABLE_NONE;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf)) {
        uint32_t enabled = leaf->when_changes & changed ? enabled_when(s, leaf) : TABLE_NONE;
        if (enabled != TABLE_NONE && enabled != previous) {
            add_to_selection(s->chart, &set, enabled);
            previous = enabled;
            // Its state may stay active, with `when` lines below it that it has hidden from this search.
            s->changed |= s->chart->transitions[enabled].can_hold ? changed : 0;
        }
    }
    if (set.has_lost_one)
        s->changed = CHANGED_ALL;
    return set.count;
}

static uint32_t enabled_reaction_of(step *s, const chart_state *state, uint32_t cause)
{
    const chart_reaction *reaction = s->chart->reactions + state->reactions.first;
    for (uint32_t left = state->reactions.count; left; left--, reaction++)
        if (reaction->cause == cause && guard_holds(s, &s->chart->transitions[reaction->transition].guard))
            return reaction->transition;
    return TABLE_NONE;
}

// Searches from a leaf outward. `searched` has a bit for the depth of each ancestor that an earlier leaf
// searched.
static uint32_t enabled_reaction(step *s, const chart_state *leaf, uint32_t cause, uint64_t *searched)
{
    const chart_state *states = s->chart->states;
    for (uint32_t holder = leaf->reaction_holder; holder != TABLE_NONE;) {
        const chart_state *state = &states[holder];
        uint64_t bit = state == leaf ? 0 : UINT64_C(1) << state->depth;
        if (*searched & bit)
            break;
        *searched |= bit;
        uint32_t enabled = enabled_reaction_of(s, state, cause);
        if (enabled != TABLE_NONE)
            return enabled;
        holder = holder ? states[state->parent].reaction_holder : TABLE_NONE;
    }
    return TABLE_NONE;
}

INTERNAL uint32_t select_reactions(step *s, uint32_t cause, uint32_t done_state)
{
    const stance_chart *chart = s->chart;
    selection set = {.transitions = s->group->work.selected};
    if (s->record->flags & RECORD_DONE)
        return 0;
    if (cause == done_cause(chart)) {
        *set.transitions =
            is_active(s, done_state) ? enabled_reaction_of(s, &chart->states[done_state], cause) : TABLE_NONE;
        return *set.transitions != TABLE_NONE;
    }
    uint64_t searched = 0;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf)) {
        uint32_t enabled =
            leaf->causes >> cause % 64 & 1 ? enabled_reaction(s, leaf, cause, &searched) : TABLE_NONE;
        if (enabled != TABLE_NONE)
            add_to_selection(chart, &set, enabled);
        // The next leaf shares only the ancestors above its region.
        if (searched && leaf->next_region)
            searched &= UINT64_MAX >> (TABLE_DEPTH_LIMIT - chart->states[leaf->next_region].depth);
    }
    return set.count;
}
