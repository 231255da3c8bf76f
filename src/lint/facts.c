// Says what is known of states, vars and layers while a given state is active.
#include "lint/linter.h"

#include <stdlib.h>

enum { MOST_ASSIGNMENTS_LISTED = 32 };

void lint_add_premise(linter *l, premise_kind kind, model_id id, formula holds)
{
    if (holds != FORMULA_TRUE)
        ARRAY_APPEND(l->memory, &l->premises, (lint_premise){holds, kind, id});
}

solver_answer lint_solve_premises(linter *l)
{
    l->formulas.count = 0;
    for (size_t i = 0; i < l->premises.count; i++)
        ARRAY_APPEND(l->memory, &l->formulas, l->premises.items[i].holds);
    return solver_solve(&l->guards.solver, l->formulas.items, l->formulas.count);
}

const model_action *lint_play_of(const lint_write *write)
{
    return write->action && write->action->kind == MODEL_PLAY ? write->action : NULL;
}

static int compare_marks(const void *first, const void *second)
{
    const model_mark *a = *(const model_mark *const *)first, *b = *(const model_mark *const *)second;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start) : (a > b) - (a < b);
}

void lint_find_shared_positions(linter *l)
{
    l->shares_position = ARENA_ARRAY(l->memory, bool, l->chart->markers.count);
    for (size_t id = 0; id < l->chart->motions.count; id++) {
        const model_clip *clip = &l->chart->motions.items[id].clip;
        size_t count = clip->markers.count;
        const model_mark **marks = count > 1 ? ARENA_ARRAY(l->memory, const model_mark *, count) : NULL;
        if (!marks)
            continue;
        for (size_t i = 0; i < count; i++)
            marks[i] = &clip->markers.items[i];
        qsort(marks, count, sizeof *marks, compare_marks);
        for (size_t i = 1; i < count; i++)
            l->shares_position[marks[i]->id] |= marks[i]->start == marks[i - 1]->start;
        // A loop that starts backward fires the markers of both its ends.
        for (size_t i = 0;
             i < count && clip->loops && !marks[0]->start && marks[count - 1]->start == clip->length; i++)
            l->shares_position[marks[i]->id] |= !marks[i]->start || marks[i]->start == clip->length;
    }
}

typedef enum sought_kind { SEEK_ONE_SHOT, SEEK_MARKER, SEEK_WINDOW, SEEK_MOTION } sought_kind;

typedef struct sought {
    sought_kind kind;
    model_id id;
} sought;

// Whether a motion has it, or a motion in it has. Also true when the budget runs out.
static bool may_have(linter *l, model_id id, sought wanted)
{
    const model_motion *motion = &l->chart->motions.items[id];
    if (!budget_spend(&l->flow_budget, 1) || (wanted.kind == SEEK_MOTION && wanted.id == id) ||
        (wanted.kind == SEEK_ONE_SHOT && !motion->is_blend && !motion->clip.loops))
        return true;
    for (size_t i = 0; i < motion->blend.nodes.count; i++)
        if (may_have(l, motion->blend.nodes.items[i].motion, wanted))
            return true;
    const model_mark *marks =
        wanted.kind == SEEK_MARKER ? motion->clip.markers.items : motion->clip.windows.items;
    size_t count = wanted.kind == SEEK_MARKER   ? motion->clip.markers.count
                   : wanted.kind == SEEK_WINDOW ? motion->clip.windows.count
                                                : 0;
    for (size_t i = 0; i < count; i++)
        if (marks[i].id == wanted.id || !budget_spend(&l->flow_budget, 1))
            return true;
    return false;
}

static bool contents_may_have(linter *l, model_id layer, model_id state, sought wanted)
{
    if (!lint_find_contents(l, layer, state))
        return true;
    for (size_t i = 0; i < l->contents.writes.count; i++) {
        const model_action *play = lint_play_of(l->contents.writes.items[i]);
        if (play && may_have(l, play->id, wanted))
            return true;
    }
    return false;
}

static bool any_layer_may_have(linter *l, model_id state, sought wanted)
{
    for (model_id layer = 0; layer < l->chart->layers.count; layer++)
        if (contents_may_have(l, layer, state, wanted))
            return true;
    return false;
}

// The markers at one position are all taken, even if the first leads to a state that plays something else.
bool lint_may_hear(linter *l, const model_transition *on_marker)
{
    model_id state = l->shares_position[on_marker->marker] ? MODEL_NONE : on_marker->source;
    sought marker = {SEEK_MARKER, on_marker->marker};
    budget_begin(&l->flow_budget);
    return on_marker->marker_layer == MODEL_NONE
               ? any_layer_may_have(l, state, marker)
               : contents_may_have(l, on_marker->marker_layer, state, marker);
}

bool lint_motion_has(linter *l, model_id motion, bool is_window, model_id mark)
{
    return may_have(l, motion, (sought){is_window ? SEEK_WINDOW : SEEK_MARKER, mark});
}

static bool always_plays(linter *l, model_id motion, model_id state)
{
    for (model_id layer = 0; layer < l->chart->layers.count && lint_find_contents(l, layer, state); layer++) {
        bool always = !l->contents.may_be_unwritten;
        for (size_t i = 0; i < l->contents.writes.count && always; i++) {
            const model_action *play = lint_play_of(l->contents.writes.items[i]);
            always = play && play->id == motion;
        }
        if (always)
            return true;
    }
    return false;
}

static formula assigned_values(linter *l, model_id id, model_id state)
{
    guards *g = &l->guards;
    const model_value *value = &l->chart->values.items[id];
    uint32_t variable = guards_variable(g, MODEL_VALUE, id);
    int64_t initial = range_rank_of(value->type, value->initial);
    if (!lint_find_contents(l, channel_of_value(l, id), state) ||
        l->contents.writes.count > MOST_ASSIGNMENTS_LISTED)
        return FORMULA_TRUE;
    formula any = l->contents.may_be_unwritten
                      ? formula_within(&g->solver, variable, (rank_range){initial, initial})
                      : FORMULA_FALSE;
    for (size_t i = 0; i < l->contents.writes.count && any != FORMULA_TRUE; i++) {
        const model_expression *assigned = l->contents.writes.items[i]->action->value;
        if (!budget_spend(&l->flow_budget, assigned->size))
            return FORMULA_TRUE;
        any = formula_or(&g->solver, any,
                         formula_within(&g->solver, variable, range_of(l->chart, g->values, assigned)));
    }
    return any;
}

static void add_fact(linter *l, const model_expression *leaf, model_id state)
{
    model_id id = leaf->id;
    budget_begin(&l->flow_budget);
    if (leaf->operation == MODEL_VALUE) {
        lint_add_premise(l, PREMISE_VAR, id, assigned_values(l, id, state));
        return;
    }
    formula is_false = formula_not(guards_condition(&l->guards, leaf));
    if (leaf->operation == MODEL_IN && !l->states[id].is_reached)
        lint_add_premise(l, PREMISE_UNREACHED, id, is_false);
    if (leaf->operation == MODEL_FINISHED && !contents_may_have(l, id, state, (sought){SEEK_ONE_SHOT, 0}))
        lint_add_premise(l, PREMISE_FINISHED, id, is_false);
    if (leaf->operation == MODEL_DURING && !any_layer_may_have(l, state, (sought){SEEK_WINDOW, id}))
        lint_add_premise(l, PREMISE_DURING, id, is_false);
    if (leaf->operation == MODEL_DURING_ON &&
        !contents_may_have(l, leaf->layer, state, (sought){SEEK_WINDOW, id}))
        lint_add_premise(l, PREMISE_DURING, id, is_false);
    if (leaf->operation == MODEL_RUNNING && !l->is_started[id])
        lint_add_premise(l, PREMISE_UNSTARTED, id, is_false);
    if (leaf->operation != MODEL_PLAYING)
        return;
    if (!any_layer_may_have(l, state, (sought){SEEK_MOTION, id}))
        lint_add_premise(l, PREMISE_PLAYING, id, is_false);
    else if (always_plays(l, id, state))
        lint_add_premise(l, PREMISE_PLAYING, id, formula_not(is_false));
}

void lint_add_facts(linter *l, const model_expression *guard, model_id state)
{
    leaf_list leaves;
    leaves.count = 0;
    guards_list_leaves(guard, USES_FACTS, &leaves);
    for (size_t i = 0; i < leaves.count; i++)
        add_fact(l, leaves.items[i], state);
}
