// Lists the states that each line enters.
#include "analysis/shape.h"

#include <stdlib.h>

typedef struct entering {
    chart_shape *shape;
    arena *memory;
    const table *table;
    const shaped_state *states;
    work_budget budget;
    entry_list found;
} entering;

static const table_range no_targets;

static void enter_inside(entering *e, state_entry entry, table_range targets);

static void enter(entering *e, state_entry entry, table_range targets)
{
    if (budget_spend(&e->budget, 1) && ARRAY_APPEND(e->memory, &e->found, entry))
        enter_inside(e, entry, targets);
}

// A state's own history counts as inside it.
static uint32_t first_inside(entering *e, uint32_t state, table_range targets)
{
    for (uint32_t i = 0; i < targets.count && budget_spend(&e->budget, 1); i++) {
        uint32_t target = listed(e->table, targets, i);
        if (target != state && shape_holds(e->shape, state, table_target_state(e->table, target)))
            return target;
    }
    return TABLE_NONE;
}

static void enter_children(entering *e, state_entry entry, table_range targets)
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
static void enter_record(entering *e, state_entry entry, const table_history *history)
{
    for (entry.state++; entry.state < e->states[history->parent].end && budget_spend(&e->budget, 1);
         entry.state = history->deep ? entry.state + 1 : e->states[entry.state].end) {
        entry.needs = entry.state;
        if (history->deep)
            ARRAY_APPEND(e->memory, &e->found, entry);
        else
            enter(e, entry, no_targets);
    }
}

// Returns whether some child is sure to count, so that the state never enters what it otherwise would.
static bool enter_picks(entering *e, state_entry entry)
{
    const uint32_t end = e->states[entry.state].end;
    bool is_sure = false;
    for (entry.state++; entry.state < end && budget_spend(&e->budget, 1);
         entry.state = e->states[entry.state].end) {
        uint32_t merit = e->table->states[entry.state].merit;
        interval range = merit == TABLE_NONE ? only(0) : term_of_code(e->shape, merit)->range;
        is_sure |= range.low > 0;
        if (range.high > 0)
            enter(e, entry, no_targets);
    }
    return is_sure;
}

// If the targets are the state's own history, enters its record and gives its default in their place.
static table_range enter_history(entering *e, state_entry *entry, table_range targets)
{
    uint32_t target = first_inside(e, entry->state, targets);
    if (target == TABLE_NONE || table_target_state(e->table, target) != entry->state)
        return target == TABLE_NONE ? no_targets : targets;
    const table_history *history = &e->table->histories[target - e->table->count[TABLE_STATES]];
    entry->is_certain = false;
    enter_record(e, *entry, history);
    return history->targets;
}

static void enter_inside(entering *e, state_entry entry, table_range targets)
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
        line == e->shape->start ? (table_exits){.domain = TABLE_NONE} : e->shape->exits[line];
    const table_range targets = line == e->shape->start ? no_targets : e->table->transitions[line].targets;
    state_entry entry = {exits.domain == TABLE_NONE ? 0 : exits.domain, line, TABLE_NONE, true};
    if (!exits.by_regions)
        (exits.domain == TABLE_NONE ? enter : enter_inside)(e, entry, targets);
    for (uint32_t i = 0; exits.by_regions && i < targets.count; i++) {
        entry.state = table_child_toward(e->table, exits.domain, target_of(e->table, line, i));
        enter(e, entry, targets);
    }
}

static int compare_entries(const void *first, const void *second)
{
    const state_entry *a = first, *b = second;
    return a->state != b->state ? (a->state > b->state) - (a->state < b->state)
                                : (a->needs > b->needs) - (a->needs < b->needs);
}

static void list_entries_of(entering *e, uint32_t line)
{
    chart_shape *shape = e->shape;
    e->found.count = 0;
    budget_begin(&e->budget);
    enter_by_line(e, line);
    shape->is_vague |= !e->budget.left;
    if (shape->is_vague || !e->found.count)
        return;
    qsort(e->found.items, e->found.count, sizeof *e->found.items, compare_entries);
    FOR_EACH (state_entry, entry, e->found) {
        ARRAY_APPEND(e->memory, &shape->entries[line], *entry);
        ARRAY_APPEND(e->memory, &shape->states[entry->state].arrivals, *entry);
    }
}

void shape_entries(chart_shape *shape, arena *memory)
{
    enum { ENTRY_STEPS_A_LINE = 32, SPARE_ENTRY_STEPS_A_STATE = 32, SPARE_ENTRY_STEPS = 100000 };
    const size_t spare = SPARE_ENTRY_STEPS + SPARE_ENTRY_STEPS_A_STATE * shape->table->count[TABLE_STATES];
    entering e = {shape, memory, shape->table, shape->states, .budget = {ENTRY_STEPS_A_LINE, .saved = spare}};
    list_entries_of(&e, shape->start);
    for (uint32_t line = 0; line < shape->start; line++)
        if (shape_moves(shape, line))
            list_entries_of(&e, line);
}
