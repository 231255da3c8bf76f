// Lists the states that each line enters, and follows those lists from the start.
#include "lint/linter.h"

#include <stdlib.h>

enum { ENTRY_STEPS_A_LINE = 32, SPARE_ENTRY_STEPS_A_STATE = 32, SPARE_ENTRY_STEPS = 100000 };

typedef struct entering {
    linter *l;
    work_budget budget;
} entering;

static const model_ids no_targets;

static void enter(entering *e, lint_entry entry, const model_ids *targets);

static model_id first_inside(entering *e, model_id state, const model_ids *targets)
{
    for (size_t i = 0; i < targets->count && budget_spend(&e->budget, 1); i++)
        if (model_holds(e->l->chart, state, targets->items[i]))
            return targets->items[i];
    return MODEL_NONE;
}

// `target` is the first of the targets that lies inside the state, if any.
static void enter_children(entering *e, lint_entry entry, const model_ids *targets, model_id target)
{
    const model_state *state = state_at(e->l, entry.state);
    if (state->kind == MODEL_COMPOUND) {
        entry.state =
            target == MODEL_NONE ? state->children.items[0] : lint_child_toward(e->l, entry.state, target);
        enter(e, entry, targets);
    }
    for (size_t i = 0; state->kind == MODEL_PARALLEL && i < state->children.count && e->budget.left; i++) {
        entry.state = state->children.items[i];
        enter(e, entry, targets);
    }
}

static void enter_history(entering *e, lint_entry entry, const model_state *history)
{
    const model_state *parent = state_at(e->l, entry.state);
    entry.is_certain = false;
    enter_children(e, entry, &history->initial, first_inside(e, entry.state, &history->initial));
    if (history->kind == MODEL_HISTORY) {
        for (size_t i = 0; i < parent->children.count && e->budget.left; i++) {
            entry.state = entry.needs = parent->children.items[i];
            enter(e, entry, &no_targets);
        }
        return;
    }
    while (++entry.state < parent->end && budget_spend(&e->budget, 1)) {
        entry.needs = entry.state;
        if (!model_is_history(state_at(e->l, entry.state)))
            ARRAY_APPEND(e->l->memory, &e->l->entries, entry);
    }
}

// Returns whether some child is sure to count, so that the state never enters what it otherwise would.
static bool enter_picks(entering *e, lint_entry entry)
{
    const model_ids *children = &state_at(e->l, entry.state)->children;
    bool is_sure = false;
    for (size_t i = 0; i < children->count && budget_spend(&e->budget, 1); i++) {
        const model_expression *merit = state_at(e->l, children->items[i])->merit;
        rank_range range = merit && budget_spend(&e->budget, merit->size)
                               ? range_of(e->l->chart, e->l->guards.values, merit)
                               : only(0);
        entry.state = children->items[i];
        is_sure |= range.low > 0;
        if (range.high > 0)
            enter(e, entry, &no_targets);
    }
    return is_sure;
}

static void enter_inside(entering *e, lint_entry entry, const model_ids *targets)
{
    model_id target = first_inside(e, entry.state, targets);
    bool is_default = target == MODEL_NONE;
    if (is_default) {
        targets = &state_at(e->l, entry.state)->initial;
        target = first_inside(e, entry.state, targets);
    }
    bool is_history = target != MODEL_NONE && lint_target_state(e->l, target) == entry.state,
         is_picked = false;
    if (state_at(e->l, entry.state)->picks && (is_default || is_history)) {
        entry.is_certain = false;
        is_picked = enter_picks(e, entry);
    }
    if (is_history)
        enter_history(e, entry, state_at(e->l, target));
    else if (!is_picked)
        enter_children(e, entry, targets, target);
}

static void enter(entering *e, lint_entry entry, const model_ids *targets)
{
    if (budget_spend(&e->budget, 1) && ARRAY_APPEND(e->l->memory, &e->l->entries, entry))
        enter_inside(e, entry, targets);
}

static void enter_by_line(entering *e, model_id id)
{
    const lint_line *line = &e->l->lines[id];
    const model_ids *targets = id == e->l->start ? &no_targets : &transition_at(e->l, id)->targets;
    lint_entry entry = {line->domain == MODEL_NONE ? MODEL_ROOT : line->domain, id, MODEL_NONE, true};
    if (line->domain == MODEL_NONE)
        enter(e, entry, targets);
    else if (!line->by_regions)
        enter_inside(e, entry, targets);
    for (size_t i = 0; line->by_regions && i < targets->count; i++) {
        entry.state = lint_child_toward(e->l, line->domain, targets->items[i]);
        enter(e, entry, targets);
    }
}

static int compare_entries(const void *first, const void *second)
{
    const lint_entry *a = first, *b = second;
    return a->state != b->state ? order_of(a->state, b->state) : order_of(a->needs, b->needs);
}

static void list_entries_of(entering *e, model_id id)
{
    linter *l = e->l;
    lint_line *line = &l->lines[id];
    size_t first = l->entries.count;
    budget_begin(&e->budget);
    enter_by_line(e, id);
    line->is_vague = !e->budget.left;
    if (line->is_vague) {
        l->entries.count = first;
        l->states[line->domain == MODEL_NONE ? MODEL_ROOT : line->domain].has_vague_arrivals = true;
    }
    if (l->entries.count > first + 1)
        qsort(l->entries.items + first, l->entries.count - first, sizeof *l->entries.items, compare_entries);
    line->entries = (index_range){(uint32_t)first, (uint32_t)l->entries.count};
}

static void list_arrivals(linter *l)
{
    l->arrivals = ARENA_ARRAY(l->memory, uint32_t, l->entries.count);
    if (!l->arrivals)
        return;
    for (size_t i = 0; i < l->entries.count; i++)
        l->states[l->entries.items[i].state].arrivals.end++;
    for (uint32_t id = 0, next = 0; id < l->chart->states.count; id++) {
        lint_state *state = &l->states[id];
        uint32_t count = state->arrivals.end;
        state->arrivals = (index_range){next, next};
        state->has_vague_arrivals |= id && l->states[state_at(l, id)->parent].has_vague_arrivals;
        next += count;
    }
    for (uint32_t i = 0; i < l->entries.count; i++)
        l->arrivals[l->states[l->entries.items[i].state].arrivals.end++] = i;
}

void lint_list_entries(linter *l)
{
    size_t spare = SPARE_ENTRY_STEPS + SPARE_ENTRY_STEPS_A_STATE * l->chart->states.count;
    entering e = {l, {.share = ENTRY_STEPS_A_LINE, .saved = spare}};
    list_entries_of(&e, l->start);
    for (model_id line = 0; line < l->start; line++)
        if (l->lines[line].moves)
            list_entries_of(&e, line);
    list_arrivals(l);
}

// Reaching

typedef struct reaching {
    linter *l;
    uint32_t *waiting, *next_waiting; // lists of entries by the state that they need, counted from 1
    bool *is_flooded;
} reaching;

static void reach(linter *l, model_id state)
{
    if (!l->states[state].is_reached)
        ARRAY_APPEND(l->memory, &l->pending, state);
    l->states[state].is_reached = true;
}

static void flood(reaching *r, model_id id)
{
    const model_ids *children = &state_at(r->l, id)->children;
    if (r->is_flooded[id])
        return;
    r->is_flooded[id] = true;
    reach(r->l, id);
    for (size_t i = 0; i < children->count; i++)
        flood(r, children->items[i]);
}

static void follow(reaching *r, const lint_line *line)
{
    if (line->is_vague)
        flood(r, line->domain == MODEL_NONE ? MODEL_ROOT : line->domain);
    for (uint32_t i = line->entries.first; i < line->entries.end; i++) {
        const lint_entry *entry = &r->l->entries.items[i];
        if (entry->needs == MODEL_NONE || r->l->states[entry->needs].is_reached) {
            reach(r->l, entry->state);
        } else {
            r->next_waiting[i] = r->waiting[entry->needs];
            r->waiting[entry->needs] = i + 1;
        }
    }
}

void lint_reach(linter *l)
{
    size_t count = l->chart->states.count;
    reaching r = {.l = l, .waiting = ARENA_ARRAY(l->memory, uint32_t, count)};
    r.next_waiting = ARENA_ARRAY(l->memory, uint32_t, l->entries.count);
    r.is_flooded = ARENA_ARRAY(l->memory, bool, count);
    if (!r.waiting || !r.next_waiting || !r.is_flooded)
        return;
    for (size_t i = 0; i < count; i++)
        l->states[i].is_reached = false;
    l->pending.count = 0;
    follow(&r, &l->lines[l->start]);
    while (l->pending.count) {
        model_id id = l->pending.items[--l->pending.count];
        const model_ids *lines = &state_at(l, id)->transitions;
        for (uint32_t next = r.waiting[id]; next; next = r.next_waiting[next - 1])
            reach(l, l->entries.items[next - 1].state);
        for (size_t i = 0; i < lines->count; i++)
            if (!l->lines[lines->items[i]].verdict)
                follow(&r, &l->lines[lines->items[i]]);
    }
}
