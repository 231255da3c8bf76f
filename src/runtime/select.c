// Selects the transitions to take together, and settles their conflicts as SCXML does.
#include "runtime/probe.h"

typedef struct {
    uint32_t *transitions;
    uint32_t count;
    uint32_t exits_before; // no state from this one on is exited by any but the last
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

static uint32_t end_of_exits(const stance_chart *chart, uint32_t index)
{
    table_range scopes = chart->transitions[index].scopes;
    return scopes.count ? chart->scopes[scopes.first + scopes.count - 1].end : 0;
}

static NEVER_INLINE void add_another(const stance_chart *chart, selection *set, uint32_t index)
{
    const chart_transition *transition = &chart->transitions[index];
    uint32_t last = end_of_exits(chart, set->transitions[set->count - 1]);
    set->exits_before = last > set->exits_before ? last : set->exits_before;
    if (!transition->scopes.count || chart->scopes[transition->scopes.first].first >= set->exits_before ||
        make_way(chart, set, transition))
        set->transitions[set->count++] = index;
}

static inline void add_to_selection(const stance_chart *chart, selection *set, uint32_t index)
{
    if (set->count)
        add_another(chart, set, index);
    else
        set->transitions[set->count++] = index;
}

static bool targets_are_active(step *s, const chart_transition *transition)
{
    note_lanes_of(s, transition->source);
    const keyed *target = s->chart->targets + transition->targets.first;
    for (uint32_t left = transition->targets.count; left; left--, target++)
        if (!is_active(s, (uint32_t)target->key))
            return false;
    return true;
}

// The state's first `when` whose guard is true, unless that one holds.
static inline uint32_t enabled_when_of(step *s, const chart_state *state)
{
    const chart_line *line = s->chart->lines + state->whens.first, *end = line + state->whens.count;
    while (!guard_holds(s, &line->guard))
        if (++line == end)
            return TABLE_NONE;
    const chart_transition *transition = &s->chart->transitions[line->transition];
    return transition->can_hold && targets_are_active(s, transition) ? TABLE_NONE : line->transition;
}

INTERNAL uint32_t select_whens(step *s, change_set changed)
{
    selection set = {.transitions = s->group->work.selected};
    uint32_t previous = TABLE_NONE;
    note_lanes_with(s, LANE_WHEN_CHANGES, changed);
    if (s->record->flags & RECORD_DONE)
        return 0;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf)) {
        if (!(leaf->when_changes & changed))
            continue;
        // Guards have no effects, so the outermost enabled `when` is the last that is found on the way out.
        uint32_t outermost = previous;
        s->group->guard_searches++;
        for (const chart_state *holder = leaf->when_holder; holder; holder = holder->outer_when_holder) {
            uint32_t enabled = enabled_when_of(s, holder);
            outermost = enabled != TABLE_NONE ? enabled : outermost;
        }
        if (outermost == previous)
            continue;
        add_to_selection(s->chart, &set, previous = outermost);
        // Its state may stay active, with `when` lines in other lanes that it has hidden from this search.
        const chart_transition *transition = &s->chart->transitions[outermost];
        s->changed |=
            transition->can_hold && s->chart->states[transition->source].lane_count > 1 ? changed : 0;
    }
    if (set.has_lost_one)
        s->changed = CHANGED_ALL;
    return set.count;
}

static inline uint32_t enabled_reaction_of(step *s, const chart_state *state, uint32_t cause)
{
    enum { FEW = 8 };
    const chart_line *line = s->chart->lines + state->reactions.first, *end = line + state->reactions.count;
    if (!(state->own_causes >> cause % 64 & 1))
        return TABLE_NONE;
    for (uint32_t count = state->reactions.count; count > FEW; count -= count / 2)
        line += line[count / 2].cause < cause ? count / 2 : 0;
    for (; line < end && line->cause <= cause; line++)
        if (line->cause == cause && guard_holds(s, &line->guard))
            return line->transition;
    return TABLE_NONE;
}

// Searches from a leaf outward. `searched` has a bit for the depth of each ancestor that an earlier leaf
// searched.
static uint32_t enabled_reaction(step *s, const chart_state *leaf, uint32_t cause, uint64_t *searched)
{
    for (const chart_state *holder = leaf->reaction_holder; holder; holder = holder->outer_reaction_holder) {
        // Only a state with several lanes can be reached twice.
        if (holder->lane_count > 1) {
            uint64_t bit = UINT64_C(1) << holder->depth;
            if (*searched & bit)
                break;
            *searched |= bit;
        }
        uint32_t enabled = enabled_reaction_of(s, holder, cause);
        if (enabled != TABLE_NONE)
            return enabled;
    }
    return TABLE_NONE;
}

INTERNAL uint32_t select_reactions(step *s, uint32_t cause)
{
    const stance_chart *chart = s->chart;
    selection set = {.transitions = s->group->work.selected};
    uint64_t searched = 0, bit = UINT64_C(1) << cause % 64;
    note_lanes_with(s, LANE_CAUSES, bit);
    if (s->record->flags & RECORD_DONE)
        return 0;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf)) {
        uint32_t enabled = leaf->causes & bit ? enabled_reaction(s, leaf, cause, &searched) : TABLE_NONE;
        if (enabled != TABLE_NONE)
            add_to_selection(chart, &set, enabled);
        // The next leaf shares only the ancestors above its region.
        if (searched && leaf->next_region)
            searched &= UINT64_MAX >> (TABLE_DEPTH_LIMIT - chart->states[leaf->next_region].depth);
    }
    return set.count;
}

INTERNAL uint32_t select_on_done(step *s, uint32_t state)
{
    uint32_t *selected = s->group->work.selected;
    *selected = is_active(s, state) ? enabled_reaction_of(s, &s->chart->states[state], done_cause(s->chart))
                                    : TABLE_NONE;
    return *selected != TABLE_NONE;
}
