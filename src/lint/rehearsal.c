// Runs `when` lines on the model until they stop, or come back to where they were.
#include "lint/rehearsal.h"

// The runtime calls more steps than this a loop, whether or not they would end.
enum { STEPS_OF_A_LOOP = 1000 };

// A value, a layer's `finished`, a state's `elapsed`, or a compound's active child. The last stays when the
// state is exited, and so serves as its history.
typedef struct rehearsal_cell {
    int64_t rank;
    uint32_t run;
    bool is_unknown;
    bool matters; // something has read it, other than an assignment to itself
} cell;

static int64_t first_child(const linter *l, model_id id, rank_range range)
{
    const model_state *state = state_at(l, id);
    model_id target = state->initial.items[0];
    if (lint_target_state(l, target) == id)
        target = state_at(l, target)->initial.items[0];
    model_id usual = lint_child_toward(l, id, target);
    if (usual >= range.low && usual <= range.high)
        return usual;
    // The solver's ranges always start at a child.
    model_id child = (model_id)range.low;
    while (!l->states[child].is_reached && state_at(l, child)->end <= range.high)
        child = state_at(l, child)->end;
    return l->states[child].is_reached ? child : range.low;
}

static int64_t first_rank(const rehearsal *r, model_operation leaf, model_id id)
{
    const guards *g = &r->l->guards;
    rank_range range = g->solver.variables.items[guards_variable(g, leaf, id)].now;
    if (leaf == MODEL_IN)
        return first_child(r->l, id, range);
    if (leaf != MODEL_VALUE)
        return range.low;
    const model_value *value = &g->chart->values.items[id];
    int64_t initial = range_rank_of(value->type, value->initial);
    int64_t wanted = r->given && r->given->id == id ? r->given_rank : initial;
    return wanted >= range.low && wanted <= range.high ? wanted : range_example(value->type, range);
}

model_scalar lint_rehearsed_value(void *context, const model_expression *leaf)
{
    return range_scalar_at(leaf->type, first_rank(context, MODEL_VALUE, leaf->id));
}

static cell *cell_of(rehearsal *r, model_operation leaf, model_id id)
{
    cell *found = &r->cells[guards_variable(&r->l->guards, leaf, id)];
    if (found->run != r->run)
        *found = (cell){first_rank(r, leaf, id), .run = r->run};
    return found;
}

// Adds a cell to the hash, or takes it out again.
static void toggle(rehearsal *r, const cell *changed)
{
    uint64_t mixed = (uint64_t)changed->rank + (uint64_t)changed->is_unknown * UINT64_C(0x2545f4914f6cdd1d);
    for (int round = 0; round < 3; round++) {
        mixed = (mixed + (uint64_t)(changed - r->cells) + 1) * UINT64_C(0x9e3779b97f4a7c15);
        mixed ^= mixed >> 29;
    }
    r->hash ^= changed->matters ? mixed : 0;
}

static int64_t get(rehearsal *r, model_operation leaf, model_id id)
{
    cell *found = cell_of(r, leaf, id);
    if (!found->matters && !(leaf == MODEL_VALUE && id == r->assigning)) {
        found->matters = true;
        toggle(r, found);
    }
    r->is_unsure |= found->is_unknown;
    return found->rank;
}

static void set(rehearsal *r, model_operation leaf, model_id id, int64_t rank, bool is_sure)
{
    cell *found = cell_of(r, leaf, id);
    toggle(r, found);
    found->rank = rank;
    found->is_unknown = !is_sure;
    toggle(r, found);
}

static bool is_active(rehearsal *r, model_id id)
{
    if (id == MODEL_ROOT)
        return true;
    model_id parent = state_at(r->l, id)->parent;
    return is_active(r, parent) &&
           (state_at(r->l, parent)->kind == MODEL_PARALLEL || get(r, MODEL_IN, parent) == id);
}

// Clips are not followed. But a window that is closed stays so, as long as clips start where it is not.
static bool is_closed(const rehearsal *r, model_id window)
{
    return !r->has_played_from && !r->opens_at_start[window] && !first_rank(r, MODEL_DURING, window);
}

static model_scalar read_leaf(void *context, const model_expression *leaf)
{
    rehearsal *r = context;
    model_operation operation = leaf->operation;
    if (operation == MODEL_DURING && is_closed(r, leaf->id))
        return (model_scalar){0};
    // The configuration is kept only between steps.
    bool is_known = operation == MODEL_VALUE || operation == MODEL_FINISHED ||
                    (!r->is_acting && (operation == MODEL_IN || operation == MODEL_ELAPSED));
    r->is_unsure |= !is_known;
    if (!r->is_acting)
        guards_list_leaves(leaf, USES_VALUES, &r->read);
    return range_scalar_at(leaf->type, !is_known               ? 0
                                       : operation == MODEL_IN ? is_active(r, leaf->id)
                                                               : get(r, operation, leaf->id));
}

static int64_t evaluate(rehearsal *r, const model_expression *expression)
{
    if (budget_spend(&r->budget, expression->size))
        return range_rank_of(expression->type, model_evaluate(expression, read_leaf, r));
    r->is_unsure = true;
    return 0;
}

// Like evaluate, but a doubt about the result does not end the rehearsal.
static bool try_evaluating(rehearsal *r, const model_expression *expression, int64_t *rank)
{
    bool was_unsure = r->is_unsure;
    r->is_unsure = false;
    *rank = evaluate(r, expression);
    bool is_sure = !r->is_unsure;
    r->is_unsure = was_unsure;
    return is_sure;
}

// One operand that is sure can decide an `and` or an `or`, whatever the others are.
static bool is_true(rehearsal *r, const model_expression *guard)
{
    if (guard->operation != MODEL_AND && guard->operation != MODEL_OR)
        return evaluate(r, guard);
    bool deciding = guard->operation == MODEL_OR, has_doubt = r->is_unsure, was_unsure = r->is_unsure;
    for (size_t i = 0; i < guard->operand_count && r->budget.left; i++) {
        r->is_unsure = false;
        if (is_true(r, model_operand_of(guard, i)) == deciding && !r->is_unsure) {
            r->is_unsure = was_unsure;
            return deciding;
        }
        has_doubt |= r->is_unsure;
    }
    r->is_unsure = has_doubt || !r->budget.left;
    return !deciding;
}

// Actions

static void run_block(rehearsal *r, const model_block *block, bool is_sure);

static void run_branches(rehearsal *r, const model_action *action, bool is_sure)
{
    for (size_t i = 0; i < action->branches.count; i++) {
        const model_branch *branch = &action->branches.items[i];
        int64_t holds = 1;
        is_sure = is_sure && (!branch->condition || try_evaluating(r, branch->condition, &holds));
        if (holds || !is_sure)
            run_block(r, &branch->actions, is_sure);
        if (holds && is_sure)
            return;
    }
}

static void run_block(rehearsal *r, const model_block *block, bool is_sure)
{
    for (size_t i = 0; i < block->count && budget_spend(&r->budget, 1); i++) {
        const model_action *action = &block->items[i];
        if (action->kind == MODEL_PLAY || action->kind == MODEL_STOP) {
            set(r, MODEL_FINISHED, action->layer, 0, is_sure);
            r->hash ^= action->from && !r->has_played_from; // so that earlier steps do not count as alike
            r->has_played_from |= action->from != NULL;
        } else if (action->kind == MODEL_ASSIGN) {
            int64_t rank;
            r->assigning = action->id;
            bool is_known = try_evaluating(r, action->value, &rank);
            r->assigning = MODEL_NONE;
            set(r, MODEL_VALUE, action->id, rank, is_sure && is_known);
        } else {
            run_branches(r, action, is_sure);
        }
    }
}

// Steps

static bool holds(rehearsal *r, const model_transition *transition)
{
    bool all = lint_can_hold(r->l, transition);
    for (size_t i = 0; all && i < transition->targets.count; i++)
        all = is_active(r, lint_target_state(r->l, transition->targets.items[i]));
    return all;
}

static void select_line(rehearsal *r, model_id line)
{
    for (size_t i = 0; i < r->selected.count && budget_spend(&r->budget, 1); i++)
        if (lint_conflict(r->l, r->selected.items[i], line))
            return;
    ARRAY_APPEND(r->l->memory, &r->selected, line);
}

static void select_from(rehearsal *r, model_id id)
{
    const linter *l = r->l;
    const model_state *state = state_at(l, id);
    for (uint32_t i = l->states[id].whens.first; i < l->states[id].whens.end && !r->is_unsure; i++) {
        model_id line = l->listeners.items[i].line;
        if (l->lines[line].verdict && l->lines[line].verdict->code != CODE_SHADOWED_TRANSITION)
            continue;
        if (!is_true(r, transition_at(l, line)->guard))
            continue;
        if (holds(r, transition_at(l, line)))
            break;
        select_line(r, line);
        return;
    }
    if (state->kind == MODEL_COMPOUND)
        select_from(r, (model_id)get(r, MODEL_IN, id));
    for (size_t i = 0;
         state->kind == MODEL_PARALLEL && i < state->children.count && budget_spend(&r->budget, 1); i++)
        select_from(r, state->children.items[i]);
}

static void exit_from(rehearsal *r, model_id line, model_id id)
{
    const model_state *state = state_at(r->l, id);
    if (state->kind == MODEL_COMPOUND)
        exit_from(r, line, (model_id)get(r, MODEL_IN, id));
    for (size_t i = state->kind == MODEL_PARALLEL ? state->children.count : 0;
         i-- > 0 && budget_spend(&r->budget, 1);)
        exit_from(r, line, state->children.items[i]);
    if (!lint_exits(r->l, line, id))
        return;
    run_block(r, &state->exit, true);
    if (state->is_layer)
        set(r, MODEL_FINISHED, state->layer, 0, true);
}

// Whether what the line enters is known. A history that is targeted from inside has an older memory.
static bool is_predictable(const linter *l, model_id line)
{
    const model_ids *targets = &transition_at(l, line)->targets;
    for (size_t i = 0; i < targets->count; i++)
        if (model_is_history(state_at(l, targets->items[i])) &&
            !lint_exits(l, line, state_at(l, targets->items[i])->parent))
            return false;
    return !l->lines[line].is_vague;
}

static void enter_by(rehearsal *r, model_id line)
{
    const linter *l = r->l;
    model_id last = MODEL_NONE;
    r->is_unsure |= !is_predictable(l, line);
    for (uint32_t i = l->lines[line].entries.first;
         i < l->lines[line].entries.end && budget_spend(&r->budget, 1); i++) {
        const lint_entry *entry = &l->entries.items[i];
        const model_state *state = state_at(l, entry->state);
        if (entry->state == last || (!entry->is_certain && !is_active(r, entry->state)))
            continue;
        // A shallow history does not lead back to a grandchild.
        r->is_unsure |= last != MODEL_NONE && state_at(l, last)->children.count && state->parent != last;
        r->is_unsure |= lint_may_end_chart(l, entry->state);
        if (entry->state != MODEL_ROOT && state_at(l, state->parent)->kind == MODEL_COMPOUND)
            set(r, MODEL_IN, state->parent, entry->state, true);
        set(r, MODEL_ELAPSED, entry->state, 0, true);
        run_block(r, &state->entry, true);
        last = entry->state;
    }
    r->is_unsure |= last != MODEL_NONE && state_at(l, last)->children.count;
}

// Returns false if nothing is enabled, or if it is not sure what happens.
static bool step(rehearsal *r)
{
    const linter *l = r->l;
    r->selected.count = 0;
    r->is_acting = false;
    select_from(r, MODEL_ROOT);
    r->is_acting = true;
    for (size_t i = r->selected.count; i-- > 0;) {
        model_id domain = l->lines[r->selected.items[i]].domain;
        exit_from(r, r->selected.items[i], domain == MODEL_NONE ? MODEL_ROOT : domain);
    }
    for (size_t i = 0; i < r->selected.count; i++) {
        run_block(r, &transition_at(l, r->selected.items[i])->actions, true);
        ARRAY_APPEND(l->memory, &r->taken, r->selected.items[i]);
    }
    for (size_t i = 0; i < r->selected.count; i++)
        enter_by(r, r->selected.items[i]);
    return r->selected.count && !r->is_unsure && r->budget.left && !l->memory->failed;
}

static void prepare(rehearsal *r)
{
    const model *chart = r->l->chart;
    r->opens_at_start = ARENA_ARRAY(r->l->memory, bool, chart->windows.count);
    r->cells = ARENA_ARRAY(r->l->memory, cell, r->l->guards.leaf_count);
    for (size_t id = 0; id < chart->motions.count && r->cells; id++) {
        const model_clip *clip = &chart->motions.items[id].clip;
        for (size_t i = 0; i < clip->windows.count; i++)
            r->opens_at_start[clip->windows.items[i].id] |= clip->windows.items[i].start == 0;
    }
}

// Compares each step with the latest whose number is a power of two (Brent's method).
bool lint_rehearse(rehearsal *r)
{
    if (!r->cells)
        prepare(r);
    r->run++;
    r->hash = r->taken.count = r->read.count = 0;
    r->assigning = MODEL_NONE;
    r->is_unsure = r->has_played_from = false;
    budget_begin(&r->budget);
    uint64_t saved = 0;
    for (unsigned steps = 1; r->cells && step(r); steps++) {
        if (steps > STEPS_OF_A_LOOP || (steps > 1 && r->hash == saved))
            return true;
        if (!(steps & (steps - 1))) {
            saved = r->hash;
            r->taken.count = 0;
        }
    }
    return false;
}
