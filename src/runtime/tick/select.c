// Selects the transitions to take together, and settles their conflicts as SCXML does.
#include "runtime/tick/steps.h"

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

// Makes way for a transition among the first `*count`, if every one that it conflicts with belongs to a state
// around its own.
static bool make_way(instance_context *c, uint32_t *count, const chart_transition *transition)
{
    const chart_transition **set = c->work.selected;
    for (uint32_t i = 0; i < *count; i++)
        if (conflict(transition, set[i]) && (set[i]->source == transition->source ||
                                             !state_holds(c->chart, set[i]->source, transition->source)))
            return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < *count; i++)
        if (!conflict(transition, set[i]))
            set[kept++] = set[i];
    *count = kept;
    return true;
}

// Keeps those of several transitions that can be taken together, and returns how many. A `when` that loses is
// tried again.
static NEVER_INLINE uint32_t settle_conflicts(instance_context *c, uint32_t found, bool are_whens)
{
    const chart_transition **set = c->work.selected;
    uint32_t count = 1, exits_before = 0; // no state from this one on is exited by any but the last
    for (uint32_t i = 1; i < found; i++) {
        const chart_transition *last = set[count - 1], *transition = set[i];
        if (last->scope_count && last->scopes[last->scope_count - 1].end > exits_before)
            exits_before = last->scopes[last->scope_count - 1].end;
        if (!transition->scope_count || transition->scopes->first >= exits_before ||
            make_way(c, &count, transition))
            set[count++] = transition;
        else if (are_whens)
            c->changed = CHANGED_ALL;
    }
    return count;
}

static inline bool may_be_true(const instance_context *c, const chart_line *line)
{
    return (c->conditions & line->mask) == line->wanted;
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

enum { WHEN_IS_FALSE, WHEN_HOLDS, WHEN_IS_ENABLED };

static NEVER_INLINE uint32_t try_when(instance_context *c, const chart_transition *transition,
                                      change_set changed)
{
    if (!guard_holds(c, &transition->guard))
        return WHEN_IS_FALSE;
    if (when_holds(c, transition))
        return WHEN_HOLDS;
    // Its state may stay active, with `when` lines in other regions that it hides from this search.
    c->changed |= transition->can_hold && c->chart->states[transition->source].region_count > 1 ? changed : 0;
    return WHEN_IS_ENABLED;
}

// Guards have no effects, so the outermost enabled `when` is the last that is found on the way out.
static ALWAYS_INLINE const chart_transition *outermost_when(instance_context *c, const chart_state *leaf,
                                                            change_set changed)
{
    const chart_transition *outermost = NULL;
    if (UNLIKELY(c->unasked & leaf->when_changes))
        ask_predicates(c, c->unasked & (uint32_t)leaf->when_changes);
    c->group->guard_searches++;
    for (const chart_line *line = leaf->first_when; line;) {
        const uint32_t answer = !may_be_true(c, line) ? WHEN_IS_FALSE
                                : line->is_sure       ? WHEN_IS_ENABLED
                                                      : try_when(c, line->transition, changed);
        outermost = answer == WHEN_IS_ENABLED ? line->transition : outermost;
        line = answer == WHEN_IS_FALSE ? line->next : line->outer;
    }
    return outermost;
}

INTERNAL_ALWAYS_INLINE uint32_t select_whens(instance_context *c, change_set changed)
{
    const chart_state *states = c->chart->states;
    const uint16_t *leaves = c->record->leaves;
    uint32_t count = 0, region = 0;
    if (UNLIKELY(c->record->flags & RECORD_DONE))
        return 0;
    do {
        const chart_state *leaf = &states[leaves[region]];
        const chart_transition *found =
            leaf->when_changes & changed ? outermost_when(c, leaf, changed) : NULL;
        if (found && !(UNLIKELY(count) && found == c->work.selected[count - 1]))
            c->work.selected[count++] = found;
        region = leaf->next_region;
    } while (region);
    return UNLIKELY(count > 1) ? settle_conflicts(c, count, true) : count;
}

INTERNAL uint32_t select_turned_when(instance_context *c, change_set changed)
{
    const chart_transition *first = NULL;
    if (!c->chart->latch_count || c->record->flags & RECORD_DONE)
        return 0;
    FOR_ACTIVE_WATCHERS (c, watcher) {
        const chart_transition *line = watcher->latch;
        if (!(watcher->changes & changed) || guard_holds(c, &line->guard) == is_latched(c, line->latch))
            continue;
        need_checkpoint(c);
        first = !is_latched(c, line->latch) && (!first || line < first) ? line : first;
        set_latch(c, line->latch, false);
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
        if (line->cause == cause && (UNLIKELY(c->unasked) || may_be_true(c, line)) &&
            ((line->is_sure && !c->unasked) || guard_holds(c, &line->transition->guard)))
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
    uint32_t count = 0;
    uint64_t searched = 0, bit = UINT64_C(1) << cause % 64;
    if (c->record->flags & RECORD_DONE)
        return 0;
    const chart_state *leaf = first_leaf(c);
    do {
        const chart_transition *enabled =
            leaf->causes & bit ? enabled_reaction(c, leaf, cause, &searched) : NULL;
        if (enabled)
            c->work.selected[count++] = enabled;
        // The next leaf shares only the ancestors above its region.
        if (searched && leaf->next_root)
            searched &= UINT64_MAX >> (TABLE_DEPTH_LIMIT - chart->states[leaf->next_root].depth);
    } while (move_to_next_leaf(c, &leaf));
    return UNLIKELY(count > 1) ? settle_conflicts(c, count, false) : count;
}

INTERNAL uint32_t select_on_done(instance_context *c, uint32_t state)
{
    *c->work.selected =
        is_active(c, state) ? enabled_reaction_of(c, &c->chart->states[state], done_cause(c->chart)) : NULL;
    return *c->work.selected != NULL;
}
