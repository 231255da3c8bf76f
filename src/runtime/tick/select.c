// Selects the transitions to take together, and settles their conflicts as SCXML does.
#include "runtime/tick/steps.h"

typedef struct {
    const chart_transition **transitions;
    uint32_t count;
    uint32_t exits_before; // no state from this one on is exited by any but the last
    bool has_lost_one;
} selection;

static bool conflict(const chart_transition *a, const chart_transition *b)
{
    for (uint32_t i = 0, k = 0; i < a->scope_count && k < b->scope_count;) {
        const chart_scope *x = &a->scopes[i], *y = &b->scopes[k];
        if (x->end <= y->first || x->end == x->first)
            i++;
        else if (y->end <= x->first || y->end == y->first)
            k++;
        else
            return true;
    }
    return false;
}

// Makes way for a transition, if every one that it conflicts with belongs to a state around its own.
static bool make_way(const stance_chart *chart, selection *set, const chart_transition *transition)
{
    for (uint32_t i = 0; i < set->count; i++) {
        const chart_transition *other = set->transitions[i];
        if (conflict(transition, other) &&
            (other->source == transition->source || !state_holds(chart, other->source, transition->source))) {
            set->has_lost_one = true;
            return false;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < set->count; i++)
        if (!conflict(transition, set->transitions[i]))
            set->transitions[kept++] = set->transitions[i];
    set->count = kept;
    return true;
}

static NEVER_INLINE void add_another(const stance_chart *chart, selection *set,
                                     const chart_transition *transition)
{
    const chart_transition *last = set->transitions[set->count - 1];
    if (last->scope_count && last->scopes[last->scope_count - 1].end > set->exits_before)
        set->exits_before = last->scopes[last->scope_count - 1].end;
    if (!transition->scope_count || transition->scopes->first >= set->exits_before ||
        make_way(chart, set, transition))
        set->transitions[set->count++] = transition;
}

static inline void add_to_selection(const stance_chart *chart, selection *set,
                                    const chart_transition *transition)
{
    if (set->count)
        add_another(chart, set, transition);
    else
        set->transitions[set->count++] = transition;
}

// Whether a `when` that is true does nothing, since its targets are active.
static inline bool when_holds(const instance_context *c, const chart_transition *transition)
{
    const keyed *target = c->chart->targets + transition->targets.first;
    for (uint32_t left = transition->targets.count; transition->can_hold && left; left--, target++)
        if (!is_active(c, (uint32_t)target->key))
            return false;
    return transition->can_hold;
}

INTERNAL_INLINE uint32_t select_whens(instance_context *c, change_set changed)
{
    selection set = {.transitions = c->work.selected};
    const chart_transition *previous = NULL;
    if (c->record->flags & RECORD_DONE)
        return 0;
    for (const chart_state *leaf = first_leaf(c); leaf; leaf = next_leaf(c, leaf)) {
        if (!(leaf->when_changes & changed))
            continue;
        // Guards have no effects, so the outermost enabled `when` is the last that is found on the way out.
        const chart_transition *outermost = previous;
        c->group->guard_searches++;
        for (const chart_line *line = leaf->first_when; line;) {
            bool is_true = guard_holds(c, &line->guard);
            outermost = is_true && !when_holds(c, line->transition) ? line->transition : outermost;
            line = is_true ? line->outer : line->next;
        }
        if (outermost == previous)
            continue;
        add_to_selection(c->chart, &set, previous = outermost);
        // Its state may stay active, with `when` lines in other regions that it has hidden from this search.
        c->changed |=
            outermost->can_hold && c->chart->states[outermost->source].region_count > 1 ? changed : 0;
    }
    if (set.has_lost_one)
        c->changed = CHANGED_ALL;
    return set.count;
}

INTERNAL uint32_t select_turned_when(instance_context *c, change_set changed)
{
    const chart_transition *first = NULL;
    for (uint32_t i = 0; i < c->chart->latch_count && !(c->record->flags & RECORD_DONE); i++) {
        const chart_transition *line = c->chart->latches[i].transition;
        if (!(c->chart->latches[i].changes & changed) || !is_active(c, line->source) ||
            guard_holds(c, &line->guard) == is_latched(c, i))
            continue;
        need_checkpoint(c);
        first = !is_latched(c, i) && (!first || line < first) ? line : first;
        set_latch(c, i, false);
    }
    *c->work.selected = first;
    return first != NULL;
}

static inline const chart_transition *enabled_reaction_of(instance_context *c, const chart_state *state,
                                                          uint32_t cause)
{
    enum { FEW = 8 };
    if (!(state->own_causes >> cause % 64 & 1))
        return NULL;
    const chart_line *line = c->chart->lines + state->reactions.first, *end = line + state->reactions.count;
    for (uint32_t count = state->reactions.count; count > FEW; count -= count / 2)
        line += line[count / 2].cause < cause ? count / 2 : 0;
    for (; line < end && line->cause <= cause; line++)
        if (line->cause == cause && guard_holds(c, &line->guard))
            return line->transition;
    return NULL;
}

// Searches from a leaf outward. `searched` has a bit for the depth of each ancestor that an earlier leaf
// searched.
static inline const chart_transition *enabled_reaction(instance_context *c, const chart_state *leaf,
                                                       uint32_t cause, uint64_t *searched)
{
    const chart_transition *enabled = NULL;
    for (const chart_state *state = leaf->reacting; state && !enabled; state = state->outer_reacting) {
        // Only a state with several regions in it can be reached twice.
        if (state->region_count > 1) {
            uint64_t bit = UINT64_C(1) << state->depth;
            if (*searched & bit)
                break;
            *searched |= bit;
        }
        enabled = enabled_reaction_of(c, state, cause);
    }
    return enabled;
}

INTERNAL uint32_t select_reactions(instance_context *c, uint32_t cause)
{
    const stance_chart *chart = c->chart;
    selection set = {.transitions = c->work.selected};
    uint64_t searched = 0, bit = UINT64_C(1) << cause % 64;
    if (c->record->flags & RECORD_DONE)
        return 0;
    for (const chart_state *leaf = first_leaf(c); leaf; leaf = next_leaf(c, leaf)) {
        const chart_transition *enabled =
            leaf->causes & bit ? enabled_reaction(c, leaf, cause, &searched) : NULL;
        if (enabled)
            add_to_selection(chart, &set, enabled);
        // The next leaf shares only the ancestors above its region.
        if (searched && leaf->next_root)
            searched &= UINT64_MAX >> (TABLE_DEPTH_LIMIT - chart->states[leaf->next_root].depth);
    }
    return set.count;
}

INTERNAL uint32_t select_on_done(instance_context *c, uint32_t state)
{
    *c->work.selected =
        is_active(c, state) ? enabled_reaction_of(c, &c->chart->states[state], done_cause(c->chart)) : NULL;
    return *c->work.selected != NULL;
}
