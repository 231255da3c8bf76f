// Works out how long a state can last.
#include "lint/linter.h"

#include "base/number.h"
#include "table/arithmetic.h"

enum { MOST_WHENS_SEARCHED = 32, MOST_STATES_IN_SEQUENCE = 64, MOST_REGIONS_SEARCHED = 8 };

static const lint_deadline no_deadline = {INT64_MAX, MODEL_NONE};

rank_range lint_delay_of(const linter *l, const model_transition *timer)
{
    int64_t least = timer->trigger == MODEL_EVERY ? FLICKS_PER_MILLISECOND : 0;
    rank_range delay = range_of(l->chart, l->guards.values, timer->delay);
    return (rank_range){delay.low > least ? delay.low : least, delay.high > least ? delay.high : least};
}

static lint_deadline sooner(lint_deadline a, lint_deadline b)
{
    return a.time < b.time || (a.time == b.time && a.line < b.line) ? a : b;
}

// A state was entered no earlier than those around it, so their deadlines bind it too.
void lint_find_deadlines(linter *l)
{
    for (model_id id = 0; id < l->chart->states.count; id++) {
        const model_state *state = state_at(l, id);
        lint_deadline deadline = id ? l->states[state->parent].deadline : no_deadline;
        for (size_t i = 0; i < state->transitions.count; i++) {
            model_id line = state->transitions.items[i];
            formula guard = l->lines[line].guard;
            if (is_timer(transition_at(l, line)) && lint_exits(l, line, id) &&
                (guard == FORMULA_TRUE ||
                 solver_refutes(&l->guards.solver, l->guards.active[id], formula_not(guard))))
                deadline =
                    sooner(deadline, (lint_deadline){lint_delay_of(l, transition_at(l, line)).high, line});
        }
        l->states[id].deadline = deadline;
    }
}

// The end of a clip

static double least_speed(const linter *l, const model_expression *speed)
{
    return speed ? range_scalar_at(speed->type, range_of(l->chart, l->guards.values, speed).low).real : 1;
}

// The earliest position at which a play can start a one-shot clip.
static int64_t least_start(const linter *l, const model_expression *from, const model_clip *clip)
{
    int64_t rank = from ? range_of(l->chart, l->guards.values, from).low : 0, start = rank;
    if (rank <= 0)
        return 0;
    if (from->type.kind == MODEL_FLOAT)
        start = table_apply(OP_TIME_TIMES_FLOAT, (table_cell[]){clip->length, rank});
    else if (from->type.kind == MODEL_INT && rank >= clip->frame_count)
        start = clip->frame_count ? clip->length : 0;
    else if (from->type.kind == MODEL_INT)
        start = clip->frames ? clip->frames[rank].start
                             : table_frame_start(clip->length, (uint32_t)rank, clip->frame_count);
    return start < clip->length ? start : clip->length;
}

// The worst case among the clips of a motion.
typedef struct slowest {
    int64_t length;
    double speed; // 0 if it may never end
} slowest;

// Clips are aligned on their markers, so a blend that keeps changing can take the slow part of each.
static bool may_lose_ground(linter *l, model_id id)
{
    const model_motion *motion = &l->chart->motions.items[id];
    bool has_markers = motion->clip.markers.count || !budget_spend(&l->flow_budget, 1);
    for (size_t i = 0; i < motion->blend.nodes.count && !has_markers; i++)
        has_markers = may_lose_ground(l, motion->blend.nodes.items[i].motion);
    return has_markers;
}

static slowest slowest_of(linter *l, const model_action *play, model_id id)
{
    const model_motion *motion = &l->chart->motions.items[id];
    const model_blend *blend = &motion->blend;
    if (!motion->is_blend)
        return (slowest){motion->clip.length,
                         !motion->clip.loops && !(play->pace && motion->clip.stride > 0)};
    if (((blend->restarts || may_lose_ground(l, id)) && !blend->locks) ||
        !budget_spend(&l->flow_budget, blend->nodes.count))
        return (slowest){0};
    slowest worst = {0, FLT_MAX};
    double node_speed = FLT_MAX; // interpolation lends one node's speed to another
    for (size_t i = 0; i < blend->nodes.count; i++) {
        slowest inner = slowest_of(l, play, blend->nodes.items[i].motion);
        double speed = blend->nodes.items[i].is_free ? 0 : least_speed(l, blend->nodes.items[i].speed);
        worst.length = inner.length > worst.length ? inner.length : worst.length;
        worst.speed = inner.speed < worst.speed ? inner.speed : worst.speed;
        node_speed = speed < node_speed ? speed : node_speed;
    }
    worst.speed *= node_speed > 0 ? node_speed : 0;
    return worst;
}

static int64_t time_to_end(linter *l, const model_action *play)
{
    const model_motion *motion = &l->chart->motions.items[play->id];
    slowest worst = slowest_of(l, play, play->id);
    int64_t rate = table_rate(worst.speed * least_speed(l, play->speed));
    if (rate <= 0)
        return INT64_MAX;
    // A blend rounds its phase down at each change of clip.
    int64_t left = motion->is_blend ? worst.length + FLICKS_PER_MILLISECOND
                                    : worst.length - least_start(l, play->from, &motion->clip);
    return table_multiply_divide(left, TABLE_RATE_ONE, rate - 1, rate).quotient;
}

// A clip that started before the state did only ends sooner.
int64_t lint_time_to_finish(linter *l, model_id layer, model_id state)
{
    budget_begin(&l->flow_budget);
    if (!lint_find_contents(l, layer, state) || l->contents.may_be_unwritten || l->contents.may_change)
        return INT64_MAX;
    int64_t longest = 0;
    for (size_t i = 0; i < l->contents.writes.count && longest < INT64_MAX; i++) {
        const model_action *play = lint_play_of(l->contents.writes.items[i]);
        int64_t time = play ? time_to_end(l, play) : INT64_MAX;
        longest = time > longest ? time : longest;
    }
    return longest;
}

// Lists the `finished` queries in the `when` lines of a state and of those around it.
static void list_awaited(const linter *l, model_id state, leaf_list *awaited)
{
    size_t searched = 0;
    awaited->count = 0;
    if (!l->states[state].is_reached)
        return;
    for (; state != MODEL_NONE && l->states[state].when_uses & USES_FINISHED;
         state = state_at(l, state)->parent) {
        index_range whens = l->states[state].whens;
        for (uint32_t i = whens.first; i < whens.end && searched++ < MOST_WHENS_SEARCHED; i++)
            guards_list_leaves(transition_at(l, l->listeners.items[i].line)->guard, USES_FINISHED, awaited);
    }
}

void lint_add_due(linter *l, const model_transition *timer)
{
    guards *g = &l->guards;
    model_id state = timer->source;
    rank_range delay = lint_delay_of(l, timer);
    if ((l->states[state].when_uses | (timer->guard ? timer->guard->uses : 0)) & USES_ELAPSED) {
        formula in_time =
            timer->trigger == MODEL_EVERY
                ? FORMULA_TRUE
                : formula_at_most(&g->solver, guards_variable(g, MODEL_ELAPSED, state), delay.high);
        lint_add_premise(l, PREMISE_DUE, state,
                         formula_and(&g->solver, guards_has_lasted(g, state, delay.low), in_time));
    }
    leaf_list awaited;
    list_awaited(l, state, &awaited);
    // A timer without a delay is taken before the state's clip is committed.
    for (size_t i = 0; i < awaited.count && delay.low > 0; i++)
        if (lint_time_to_finish(l, awaited.items[i]->id, state) <= delay.low)
            lint_add_premise(l, PREMISE_CLIP_END, awaited.items[i]->id,
                             guards_condition(g, awaited.items[i]));
}

// Children in sequence

static lint_deadline deadline_by_clip(linter *l, model_id state)
{
    leaf_list awaited;
    list_awaited(l, state, &awaited);
    for (size_t i = 0; i < awaited.count; i++) {
        lint_deadline end = {lint_time_to_finish(l, awaited.items[i]->id, state), MODEL_NONE};
        l->premises.count = 0;
        lint_add_premise(l, PREMISE_PLACE, state, l->guards.active[state]);
        lint_add_premise(l, PREMISE_CLIP_END, 0, guards_condition(&l->guards, awaited.items[i]));
        lint_add_rest(l, state);
        if (end.time == INT64_MAX || lint_solve_premises(l) != SOLVER_IMPOSSIBLE)
            continue;
        for (size_t next = l->premises.count; next-- > 0;) {
            const lint_premise *rival = &l->premises.items[next];
            if (rival->kind == PREMISE_RIVAL && transition_at(l, rival->id)->guard->uses & USES_FINISHED)
                end.line = rival->id;
        }
        return end.line == MODEL_NONE ? no_deadline : end;
    }
    return no_deadline;
}

// Entering a `final` leaves the parent at once, if the parent's first `on done` is sure to.
static lint_deadline deadline_by_done(const linter *l, model_id child)
{
    model_id parent = state_at(l, child)->parent;
    const model_ids *lines = &state_at(l, parent)->transitions;
    for (size_t i = 0; i < lines->count && state_at(l, child)->kind == MODEL_FINAL && parent != MODEL_ROOT;
         i++) {
        model_id line = lines->items[i];
        if (transition_at(l, line)->trigger == MODEL_ON_DONE)
            return l->lines[line].guard == FORMULA_TRUE && lint_exits(l, line, parent)
                       ? (lint_deadline){0, line}
                       : no_deadline;
    }
    return no_deadline;
}

typedef struct sequence {
    linter *l;
    model_id parent;
    bool is_seen[MOST_STATES_IN_SEQUENCE]; // these two by id, counted from the parent's
    lint_deadline leaving[MOST_STATES_IN_SEQUENCE];
} sequence;

static lint_deadline time_to_leave(sequence *s, model_id child);

static lint_deadline later(lint_deadline a, lint_deadline b)
{
    return a.time >= b.time ? a : b;
}

// The longest that it takes to leave the parent after the line has fired.
static lint_deadline time_after(sequence *s, model_id line)
{
    const linter *l = s->l;
    lint_deadline longest = {0, MODEL_NONE};
    if (!may_fire(l, line) || l->lines[line].domain != s->parent)
        return longest;
    for (uint32_t i = l->lines[line].entries.first; i < l->lines[line].entries.end; i++)
        if (state_at(l, l->entries.items[i].state)->parent == s->parent)
            longest = later(time_to_leave(s, l->entries.items[i].state), longest);
    return longest;
}

// The longest that it takes to leave the parent after this child is entered. A cycle has no deadline.
static lint_deadline time_to_leave(sequence *s, model_id child)
{
    linter *l = s->l;
    lint_deadline *result = &s->leaving[child - s->parent];
    if (s->is_seen[child - s->parent])
        return *result;
    s->is_seen[child - s->parent] = true;
    *result = no_deadline;
    lint_deadline own =
        sooner(sooner(l->states[child].deadline, deadline_by_clip(l, child)), deadline_by_done(l, child));
    lint_deadline rest = {0, own.line};
    for (model_id id = child; id < state_at(l, child)->end && own.time <= TABLE_TIME_LIMIT; id++)
        for (size_t i = 0; i < state_at(l, id)->transitions.count; i++)
            rest = later(rest, time_after(s, state_at(l, id)->transitions.items[i]));
    if (own.time <= TABLE_TIME_LIMIT && rest.time <= TABLE_TIME_LIMIT)
        *result = (lint_deadline){own.time + rest.time, rest.line};
    return *result;
}

static lint_deadline deadline_by_sequence(linter *l, model_id id)
{
    const model_state *state = state_at(l, id);
    if (state->end - id > MOST_STATES_IN_SEQUENCE)
        return no_deadline;
    sequence s = {.l = l, .parent = id};
    lint_deadline longest = {-1, MODEL_NONE};
    for (size_t i = 0; i < state->children.count && longest.time < INT64_MAX; i++)
        if (l->states[state->children.items[i]].is_reached)
            longest = later(longest, time_to_leave(&s, state->children.items[i]));
    return longest.line == MODEL_NONE ? no_deadline : longest;
}

// Whatever leaves a region leaves its parallel.
static lint_deadline deadline_by_regions(linter *l, model_id id)
{
    const model_ids *regions = &state_at(l, id)->children;
    lint_deadline soonest = no_deadline;
    for (size_t i = 0; i < regions->count && i < MOST_REGIONS_SEARCHED; i++) {
        model_id region = regions->items[i];
        soonest = sooner(soonest, sooner(l->states[region].deadline, deadline_by_clip(l, region)));
        soonest = sooner(soonest, lint_deadline_by_children(l, region));
    }
    return soonest;
}

static bool may_restart_children(const linter *l, model_id id)
{
    const model_ids *lines = &state_at(l, id)->transitions;
    for (size_t i = 0; i < lines->count; i++)
        if (i == MOST_WHENS_SEARCHED ||
            (l->lines[lines->items[i]].moves && l->lines[lines->items[i]].domain == id))
            return true;
    return l->states[id].has_vague_arrivals;
}

lint_deadline lint_deadline_by_children(linter *l, model_id id)
{
    lint_state *state = &l->states[id];
    if (!state->has_inner_deadline) {
        state->has_inner_deadline = true;
        state->inner_deadline = may_restart_children(l, id)               ? no_deadline
                                : state_at(l, id)->kind == MODEL_PARALLEL ? deadline_by_regions(l, id)
                                                                          : deadline_by_sequence(l, id);
    }
    return state->inner_deadline;
}
