// Works out what values each term can have, and which values are worth telling apart.
#include "analysis/terms.h"

#include <stdlib.h>

static int compare_keys(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

void sort_distinct_keys(key_list *keys)
{
    if (!keys->count)
        return;
    qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    size_t kept = 1;
    for (size_t i = 1; i < keys->count; i++)
        if (keys->items[i] != keys->items[kept - 1])
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
}

size_t keys_up_to(const key_list *keys, int64_t key)
{
    size_t count = 0;
    for (size_t left = keys->count; left;) {
        size_t half = left / 2;
        bool is_counted = keys->items[count + half] <= key;
        count += is_counted ? half + 1 : 0;
        left = is_counted ? left - half - 1 : half;
    }
    return count;
}

// ---- Ranges ----

static void update_ranges(term_graph *terms, const table *t)
{
    for (size_t i = t->count[TABLE_VALUES]; i < terms->all.count; i++) {
        term *node = &terms->all.items[i];
        interval arguments[3] = {{0, 0}};
        for (uint32_t k = 0; k < node->arity; k++)
            arguments[k] = terms->all.items[node->arguments[k]].range;
        node->range = node->arity                      ? term_apply(node, arguments)
                      : node->operation == OP_CONSTANT ? node->bounds
                      : node->operation == OP_PROGRESS ? (interval){0, key_of_float(1)}
                                                       : interval_of_type(t, node->type);
        if (node->operation == OP_ELAPSED || node->operation == OP_REMAINING)
            node->range.low = 0;
    }
}

// Lets each var take in what is assigned to it. An end that still moves after a few rounds jumps to 0, and
// then to the end of its type. Returns whether any has grown.
static bool grow_vars(term_graph *terms, const table *t, bool jumps)
{
    bool has_grown = false;
    for (const table_action *action = t->actions; action < t->actions + t->count[TABLE_ACTIONS]; action++) {
        if (action->kind != TABLE_ASSIGN)
            continue;
        term *var = &terms->all.items[action->target];
        interval assigned = terms->all.items[terms->of_code[action->code]].range,
                 whole = interval_of_type(t, var->type);
        has_grown |= !interval_covers(var->range, assigned);
        if (assigned.low < var->range.low)
            var->range.low = !jumps ? assigned.low : assigned.low >= 0 ? 0 : whole.low;
        if (assigned.high > var->range.high)
            var->range.high = !jumps ? assigned.high : assigned.high <= 0 ? 0 : whole.high;
    }
    return has_grown;
}

static void find_ranges(term_graph *terms, const table *t)
{
    enum { PATIENT_ROUNDS = 4, ROUNDS = 12 };
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        terms->all.items[i].range =
            t->values[i].kind == TABLE_VAR ? only(initial_key(t, i)) : interval_of_type(t, t->values[i].type);
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++)
        terms->all.items[t->facings[i].value].range = (interval){0, t->facings[i].sectors - 1};
    for (int round = 0; round < ROUNDS; round++) {
        update_ranges(terms, t);
        if (!grow_vars(terms, t, round >= PATIENT_ROUNDS))
            return;
    }
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (t->values[i].kind == TABLE_VAR)
            terms->all.items[i].range = interval_of_type(t, t->values[i].type);
    update_ranges(terms, t);
}

// ---- Borders ----

enum { BORDER_LEVELS = 4 };

// Gives a border of one term to the values and parameters near the top of it.
static void add_border(term_graph *terms, uint32_t index, table_type type, int64_t border, uint32_t levels)
{
    term *node = &terms->all.items[index];
    if (is_leaf_value(node) && node->type != STANCE_BOOL)
        ARRAY_APPEND(terms->memory, &node->borders, key_of_number(node->type, number_of_key(type, border)));
    for (uint32_t i = node->operation == OP_SELECT; levels && i < node->arity; i++)
        add_border(terms, node->arguments[i], type, border, levels - 1);
}

static void add_bounds(term_graph *terms, uint32_t index, interval bounds)
{
    const term *node = &terms->all.items[index];
    interval whole =
        node->operation == TERM_ORDER ? (interval){-1, 1} : interval_of_type(terms->table, node->type);
    if (bounds.low > whole.low)
        add_border(terms, index, node->type, bounds.low, BORDER_LEVELS);
    if (bounds.high < whole.high)
        add_border(terms, index, node->type, bounds.high + 1, BORDER_LEVELS);
}

void terms_measure(term_graph *terms)
{
    const table *t = terms->table;
    find_ranges(terms, t);
    for (const term *node = terms->all.items; node < terms->all.items + terms->all.count; node++)
        if (node->operation == TERM_WITHIN)
            add_bounds(terms, node->arguments[0], node->bounds);
    // Round numbers seldom land between two borders of a float var, so what is assigned to it gets them too.
    for (const table_action *action = t->actions; action < t->actions + t->count[TABLE_ACTIONS]; action++) {
        const term *var = action->kind == TABLE_ASSIGN ? &terms->all.items[action->target] : &(term){0};
        for (size_t i = 0; var->type == STANCE_FLOAT && i < var->borders.count && i < MOST_LEAVES; i++)
            add_border(terms, terms->of_code[action->code], var->type, var->borders.items[i], BORDER_LEVELS);
    }
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (t->values[i].kind == TABLE_VAR)
            add_bounds(terms, i, only(initial_key(t, i)));
    for (size_t i = 0; i < terms->all.count; i++)
        sort_distinct_keys(&terms->all.items[i].borders);
}
