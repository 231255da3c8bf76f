// Lists the states that each line enters, and follows those lists from the start.
#include "lint/linter.h"

#include <stdlib.h>

enum { ENTRY_STEPS_A_LINE = 32, SPARE_ENTRY_STEPS_A_STATE = 32, SPARE_ENTRY_STEPS = 100000 };

typedef struct entering {
    linter *l;
    const table *table;
    const shaped_state *states;
    work_budget budget;
    entry_list found;
} entering;

static const table_range no_targets;

static void enter_inside(entering *e, lint_entry entry, table_range targets);

static void enter(entering *e, lint_entry entry, table_range targets)
{
    if (budget_spend(&e->budget, 1) && ARRAY_APPEND(e->l->memory, &e->found, entry))
        enter_inside(e, entry, targets);
}

// A state's own history counts as inside it.
static uint32_t first_inside(entering *e, uint32_t state, table_range targets)
{
    for (uint32_t i = 0; i < targets.count && budget_spend(&e->budget, 1); i++) {
        uint32_t target = listed(e->table, targets, i);
        if (target != state && shape_holds(&e->l->shape, state, table_target_state(e->table, target)))
            return target;
    }
    return TABLE_NONE;
}

static void enter_children(entering *e, lint_entry entry, table_range targets)
{
    const uint32_t state = entry.state, target = first_inside(e, state, targets);
    entry.state = target == TABLE_NONE || e->table->states[state].kind == TABLE_PARALLEL
                      ? state + 1
                      : table_child_toward(e->table, state, table_target_state(e->table, target));
    for (; entry.state < e->states[state].end && e->budget.left; entry.state = e->states[entry.state].end) {
        enter(e, entry, targets);
        if (e->table->states[state].kind != TABLE_PARALLEL)
            return;
    }
}

// Enters what a history may have recorded.
static void enter_record(entering *e, lint_entry entry, const table_history *history)
{
    for (entry.state++; entry.state < e->states[history->parent].end && budget_spend(&e->budget, 1);
         entry.state = history->deep ? entry.state + 1 : e->states[entry.state].end) {
        entry.needs = entry.state;
        if (history->deep)
            ARRAY_APPEND(e->l->memory, &e->found, entry);
        else
            enter(e, entry, no_targets);
    }
}

// Returns whether some child is sure to count, so that the state never enters what it otherwise would.
static bool enter_picks(entering *e, lint_entry entry)
{
    const uint32_t end = e->states[entry.state].end;
    bool is_sure = false;
    for (entry.state++; entry.state < end && budget_spend(&e->budget, 1);
         entry.state = e->states[entry.state].end) {
        uint32_t merit = e->table->states[entry.state].merit;
        interval range = merit == TABLE_NONE ? only(0) : term_of_code(&e->l->shape, merit)->range;
        is_sure |= range.low > 0;
        if (range.high > 0)
            enter(e, entry, no_targets);
    }
    return is_sure;
}

// If the targets are the state's own history, enters its record and gives its default in their place.
static table_range enter_history(entering *e, lint_entry *entry, table_range targets)
{
    uint32_t target = first_inside(e, entry->state, targets);
    if (target == TABLE_NONE || table_target_state(e->table, target) != entry->state)
        return target == TABLE_NONE ? no_targets : targets;
    const table_history *history = &e->table->histories[target - e->table->count[TABLE_STATES]];
    entry->is_certain = false;
    enter_record(e, *entry, history);
    return history->targets;
}

static void enter_inside(entering *e, lint_entry entry, table_range targets)
{
    const table_state *state = &e->table->states[entry.state];
    targets = enter_history(e, &entry, targets);
    bool is_default = !targets.count;
    if (is_default)
        targets = enter_history(e, &entry, state->initial);
    bool picks = state->picks && is_default;
    bool has_own_history = state->initial.count &&
                           table_target_state(e->table, listed(e->table, state->initial, 0)) == entry.state;
    entry.is_certain &= !picks;
    if (!picks || !enter_picks(e, entry) || (has_own_history && targets.count))
        enter_children(e, entry, targets);
}

static void enter_by_line(entering *e, uint32_t line)
{
    const table_exits exits =
        line == e->l->start ? (table_exits){.domain = TABLE_NONE} : e->l->shape.exits[line];
    const table_range targets = line == e->l->start ? no_targets : line_at(e->l, line)->targets;
    lint_entry entry = {exits.domain == TABLE_NONE ? 0 : exits.domain, line, TABLE_NONE, true};
    if (!exits.by_regions)
        (exits.domain == TABLE_NONE ? enter : enter_inside)(e, entry, targets);
    for (uint32_t i = 0; exits.by_regions && i < targets.count; i++) {
        entry.state = table_child_toward(e->table, exits.domain,
                                         table_target_state(e->table, listed(e->table, targets, i)));
        enter(e, entry, targets);
    }
}

static int compare_entries(const void *first, const void *second)
{
    const lint_entry *a = first, *b = second;
    return a->state != b->state ? (a->state > b->state) - (a->state < b->state)
                                : (a->needs > b->needs) - (a->needs < b->needs);
}

static void list_entries_of(entering *e, uint32_t index)
{
    linter *l = e->l;
    lint_line *line = &l->lines[index];
    e->found.count = 0;
    budget_begin(&e->budget);
    enter_by_line(e, index);
    l->is_vague |= !e->budget.left;
    if (l->is_vague || !e->found.count)
        return;
    qsort(e->found.items, e->found.count, sizeof *e->found.items, compare_entries);
    for (size_t i = 0; i < e->found.count; i++) {
        ARRAY_APPEND(l->memory, &line->entries, e->found.items[i]);
        ARRAY_APPEND(l->memory, &l->states[e->found.items[i].state].arrivals, e->found.items[i]);
    }
}

void lint_list_entries(linter *l)
{
    const uint32_t states = l->table->count[TABLE_STATES];
    entering e = {
        l, l->table, l->shape.states,
        .budget = {ENTRY_STEPS_A_LINE, .saved = SPARE_ENTRY_STEPS + SPARE_ENTRY_STEPS_A_STATE * states}};
    list_entries_of(&e, l->start);
    for (uint32_t line = 0; line < l->start; line++)
        if (shape_moves(&l->shape, line))
            list_entries_of(&e, line);
}

// Reaching

static void reach(linter *l, uint32_t state)
{
    if (!l->states[state].is_reached)
        ARRAY_APPEND(l->memory, &l->pending, state);
    l->states[state].is_reached = true;
}

// `waiting` has for each state those that a history enters once it has been active.
static void follow(linter *l, uint32_t line, index_list *waiting)
{
    for (size_t i = 0; i < l->lines[line].entries.count; i++) {
        lint_entry entry = l->lines[line].entries.items[i];
        if (entry.needs == TABLE_NONE || l->states[entry.needs].is_reached)
            reach(l, entry.state);
        else
            ARRAY_APPEND(l->memory, &waiting[entry.needs], entry.state);
    }
}

void lint_reach(linter *l)
{
    index_list *waiting = ARENA_ARRAY(l->memory, index_list, l->table->count[TABLE_STATES]);
    if (!waiting)
        return;
    for (size_t i = 0; i < l->table->count[TABLE_STATES]; i++)
        l->states[i].is_reached = l->is_vague;
    l->pending.count = 0;
    follow(l, l->start, waiting);
    while (l->pending.count) {
        uint32_t state = l->pending.items[--l->pending.count];
        const index_list *lines = &l->shape.states[state].lines;
        for (size_t i = 0; i < waiting[state].count; i++)
            reach(l, waiting[state].items[i]);
        for (size_t i = 0; i < lines->count; i++)
            if (!l->lines[lines->items[i]].verdict)
                follow(l, lines->items[i], waiting);
    }
}
