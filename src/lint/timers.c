// Works out how long a state can last.
#include "lint/linter.h"

enum { MOST_LINES_SEARCHED = 32, MOST_STATES_IN_SEQUENCE = 64, MOST_REGIONS_SEARCHED = 8 };

static const lint_deadline no_deadline = {INT64_MAX, TABLE_NONE};

interval lint_delay_of(const linter *l, uint32_t timer)
{
    int64_t least = line_at(l, timer)->trigger == TABLE_EVERY ? STANCE_MILLISECOND : 0;
    interval delay = term_of_code(&l->shape, line_at(l, timer)->delay)->range;
    return (interval){greater(delay.low, least), greater(delay.high, least)};
}

static lint_deadline sooner(lint_deadline a, lint_deadline b)
{
    return a.time < b.time || (a.time == b.time && a.line < b.line) ? a : b;
}

// A state was entered no earlier than those around it, so their deadlines bind it too.
void lint_find_deadlines(linter *l)
{
    for (uint32_t state = 0; state < l->table->count[TABLE_STATES]; state++) {
        lint_state *own = &l->states[state];
        own->deadline = state ? l->states[parent_of(&l->shape, state)].deadline : no_deadline;
        FOR_INDEXES (line, l->shape.states[state].lines)
            if (table_has_delay(line_at(l, line)->trigger) && shape_exits(&l->shape, line, state) &&
                solver_refutes(&l->formulas.solver, formula_not(l->formulas.guards[line]),
                               l->formulas.active[state]))
                own->deadline = sooner(own->deadline, (lint_deadline){lint_delay_of(l, line).high, line});
    }
}

// The end of a clip

// The `finished` that the first few `when` lines of a state, and of those around it, ask about.
static leaf_list awaited_ends(const linter *l, uint32_t state)
{
    leaf_list leaves = {0};
    for (size_t searched = 0; state != TABLE_NONE; state = parent_of(&l->shape, state))
        for (size_t i = 0; i < l->shape.states[state].whens.count && searched++ < MOST_LINES_SEARCHED; i++)
            terms_list_leaves(&l->shape.terms, guard_of(l, l->shape.states[state].whens.items[i].line),
                              READS_FINISHED, &leaves);
    return leaves;
}

// Clips are aligned on their markers, so a blend that keeps changing can take the slow part of each.
static int64_t time_to_end(linter *l, const table_play *play)
{
    const uint32_t index = (uint32_t)(play - l->table->plays);
    const motion_facts *motion = &l->shape.motions[play->motion];
    const index_list *clips = &l->shape.clips[play->motion];
    if (motion->has_loop || motion->has_free ||
        (motion->can_change && (motion->flags & TABLE_RESTART || motion->has_markers)) ||
        !budget_spend(&l->flow_budget, clips->count + l->shape.edges[clips->items[0]].count))
        return INT64_MAX;
    // A blend rounds its phase down at each change of clip.
    const interval from = range_of_option(&l->shape, play->from);
    const int64_t start = blend_of(l->table, play->motion)
                              ? -STANCE_MILLISECOND
                              : start_of(&l->shape, index, from, play->motion, false).low;
    int64_t longest = 0;
    FOR_INDEXES (clip, *clips) {
        const interval rate = rate_of(&l->shape, index, clip),
                       way = only(l->table->clips[clip].length - start);
        longest = greater(longest, rate.low > 0 ? time_to_cover(way, rate).high : INT64_MAX);
    }
    return longest;
}

// A clip that started before the state did only ends sooner.
int64_t lint_time_to_finish(linter *l, uint32_t layer, uint32_t state)
{
    budget_begin(&l->flow_budget);
    if (!lint_find_contents(l, &l->shape.layer_writes[layer], state) || l->contents.may_be_unwritten ||
        l->contents.may_change || !l->is_reached[state])
        return INT64_MAX;
    int64_t longest = 0;
    for (size_t i = 0; i < l->contents.writes.count && longest < INT64_MAX; i++) {
        const table_play *play = play_of(l, l->contents.writes.items[i]);
        longest = greater(longest, play ? time_to_end(l, play) : INT64_MAX);
    }
    return longest;
}

void lint_add_due(linter *l, uint32_t timer)
{
    const uint32_t state = line_at(l, timer)->source;
    const interval delay = lint_delay_of(l, timer);
    solver *s = &l->formulas.solver;
    const int64_t latest = line_at(l, timer)->trigger == TABLE_EVERY ? INT64_MAX : delay.high;
    const formula in_time = formula_at_most(s, l->formulas.first_elapsed + state, latest);
    lint_add_premise(l, PREMISE_DUE, state,
                     formula_and(s, formula_lasted(&l->formulas, state, delay.low), in_time));
    const leaf_list awaited = awaited_ends(l, state);
    // A timer without a delay is taken before the state's clip is committed.
    for (size_t i = 0; i < awaited.count && delay.low > 0; i++)
        if (lint_time_to_finish(l, awaited.items[i]->operand, state) <= delay.low)
            lint_add_premise(l, PREMISE_CLIP_END, awaited.items[i]->operand, formula_of(l, awaited.items[i]));
}

// Children in sequence

static lint_deadline deadline_by_clip(linter *l, uint32_t state)
{
    const leaf_list awaited = awaited_ends(l, state);
    for (size_t i = 0; i < awaited.count; i++) {
        int64_t time = lint_time_to_finish(l, awaited.items[i]->operand, state);
        l->premises.count = 0;
        lint_add_premise(l, PREMISE_PLACE, state, l->formulas.active[state]);
        lint_add_premise(l, PREMISE_CLIP_END, 0, formula_of(l, awaited.items[i]));
        lint_add_rest(l, state);
        if (time == INT64_MAX || lint_solve_premises(l) != SOLVER_IMPOSSIBLE)
            continue;
        FOR_EACH (lint_premise, premise, l->premises)
            if (premise->kind == PREMISE_PRIORITY && guard_of(l, premise->id)->reads & READS_FINISHED)
                return (lint_deadline){time, premise->id};
    }
    return no_deadline;
}

// Entering a `final` leaves the parent at once, if the parent's first `on done` is sure to.
static lint_deadline deadline_by_done(const linter *l, uint32_t child)
{
    uint32_t parent = parent_of(&l->shape, child);
    site_list dones = sites_within(l->shape.dones, parent, parent + 1);
    bool leaves = parent && dones.count && l->table->states[child].kind == TABLE_FINAL &&
                  l->formulas.guards[dones.items->line] == FORMULA_TRUE &&
                  shape_exits(&l->shape, dones.items->line, parent);
    return leaves ? (lint_deadline){0, dones.items->line} : no_deadline;
}

static lint_deadline time_to_leave(linter *l, uint32_t child);

static lint_deadline later(lint_deadline a, lint_deadline b)
{
    return a.time >= b.time ? a : b;
}

// The longest that it takes to leave the parent after the line has fired.
static lint_deadline time_after(linter *l, uint32_t parent, uint32_t line)
{
    const entry_list *entries = &l->shape.entries[line];
    lint_deadline longest = {0, TABLE_NONE};
    for (size_t i = 0; i < entries->count && may_fire(l, line) && l->shape.exits[line].domain == parent; i++)
        if (parent_of(&l->shape, entries->items[i].state) == parent)
            longest = later(time_to_leave(l, entries->items[i].state), longest);
    return longest;
}

// The longest that it takes to leave the parent after this child is entered. A cycle has no deadline.
static lint_deadline time_to_leave(linter *l, uint32_t child)
{
    lint_deadline *result = &l->states[child].leaving;
    if (l->states[child].has_leaving)
        return *result;
    l->states[child].has_leaving = true;
    *result = no_deadline;
    lint_deadline own =
        sooner(sooner(l->states[child].deadline, deadline_by_clip(l, child)), deadline_by_done(l, child));
    lint_deadline rest = {0, own.line};
    for (uint32_t state = child; state < l->shape.states[child].end && own.time <= TABLE_TIME_LIMIT; state++)
        FOR_INDEXES (line, l->shape.states[state].lines)
            rest = later(rest, time_after(l, parent_of(&l->shape, child), line));
    if (own.time <= TABLE_TIME_LIMIT && rest.time <= TABLE_TIME_LIMIT)
        *result = (lint_deadline){own.time + rest.time, rest.line};
    return *result;
}

static lint_deadline deadline_by_sequence(linter *l, uint32_t state)
{
    if (l->shape.states[state].end - state > MOST_STATES_IN_SEQUENCE)
        return no_deadline;
    lint_deadline longest = {-1, TABLE_NONE};
    FOR_CHILDREN (&l->shape, state, child)
        if (l->is_reached[child] && longest.time < INT64_MAX)
            longest = later(longest, time_to_leave(l, child));
    return longest.line == TABLE_NONE ? no_deadline : longest;
}

// Whatever leaves a region leaves its parallel.
static lint_deadline deadline_by_regions(linter *l, uint32_t state)
{
    lint_deadline soonest = no_deadline;
    for (uint32_t region = state + 1, searched = 0;
         region < l->shape.states[state].end && searched++ < MOST_REGIONS_SEARCHED;
         region = l->shape.states[region].end) {
        soonest = sooner(soonest, sooner(l->states[region].deadline, deadline_by_clip(l, region)));
        soonest = sooner(soonest, lint_deadline_by_children(l, region));
    }
    return soonest;
}

static bool may_restart_children(const linter *l, uint32_t state)
{
    const index_list *lines = &l->shape.states[state].lines;
    for (size_t i = 0; i < lines->count; i++)
        if (i == MOST_LINES_SEARCHED ||
            (shape_moves(&l->shape, lines->items[i]) && l->shape.exits[lines->items[i]].domain == state))
            return true;
    return l->shape.is_vague;
}

lint_deadline lint_deadline_by_children(linter *l, uint32_t index)
{
    lint_state *state = &l->states[index];
    if (!state->has_inner_deadline) {
        state->has_inner_deadline = true;
        state->inner_deadline = may_restart_children(l, index) ? no_deadline
                                : l->table->states[index].kind == TABLE_PARALLEL
                                    ? deadline_by_regions(l, index)
                                    : deadline_by_sequence(l, index);
    }
    return state->inner_deadline;
}
