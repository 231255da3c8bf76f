// Allocates a group's columns and its workspace.
#include "runtime/instance/group.h"

enum { CACHE_LINE_SLOTS = 16 };

// Hands out the pieces of one allocation or, without one, only adds up their sizes.
typedef struct {
    uint8_t *block;
    uint64_t size;
} carver;

static NEVER_INLINE void *carve(carver *c, uint64_t count, size_t size)
{
    void *piece = c->block ? c->block + c->size : NULL;
    c->size += (count * size + 7) / 8 * 8;
    return piece;
}

static columns carve_columns(const stance_chart *chart, uint32_t capacity, uint8_t *block)
{
    carver c = {block, 0};
    columns result = {.capacity = capacity};
    result.deadlines = carve(&c, capacity, sizeof(uint32_t));
    result.conditions = carve(&c, capacity, sizeof(uint32_t));
    result.watch = carve(&c, capacity, sizeof(uint32_t));
    result.seen = carve(&c, capacity, sizeof(uint32_t));
    result.generations = carve(&c, capacity, sizeof(uint32_t));
    result.inputs = carve(&c, (uint64_t)capacity * chart->column_count, sizeof(uint32_t));
    result.inboxes = carve(&c, capacity, sizeof(uint32_t));
    result.outgoing = carve(&c, capacity, sizeof(uint32_t));
    result.users = carve(&c, capacity, sizeof(void *));
    result.records = carve(&c, capacity, chart->record_size);
    result.size = c.size;
    return result;
}

static void carve_workspace(stance_group *group, uint8_t *block)
{
    const stance_chart *chart = group->chart;
    workspace *work = &group->context.work;
    carver c = {block, 0};
    work->layers = carve(&c, chart->layer_count, sizeof *work->layers);
    for (uint32_t i = 0; i < chart->layer_count; i++) {
        candidate *candidates = carve(&c, chart->layers[i].most_shares + 1, sizeof *candidates);
        if (block)
            work->layers[i].chosen.candidates = candidates;
    }
    work->outlook.candidates = carve(&c, chart->most_shares + 1, sizeof(candidate));
    work->selected = carve(&c, chart->region_count, sizeof(void *));
    work->scopes = carve(&c, chart->region_count, sizeof *work->scopes);
    work->scope_order = carve(&c, chart->region_count, sizeof *work->scope_order);
    work->targets = carve(&c, chart->region_count + 1, sizeof *work->targets);
    work->ended_events = carve(&c, chart->table.count[TABLE_EVENTS], sizeof *work->ended_events);
    work->parameters = carve(&c, chart->most_parameters + 1, sizeof *work->parameters);
    work->first_sent =
        carve(&c, chart->has_groups ? chart->table.count[TABLE_EVENTS] : 0, sizeof *work->first_sent);
    work->markers = carve(&c, 2 * (uint64_t)chart->most_cues, sizeof *work->markers);
    work->node_weights = carve(&c, chart->table.count[TABLE_NODES] + chart->table.count[TABLE_BLENDS],
                               sizeof *work->node_weights);
    work->recent = carve(&c, RECENT_TRANSITIONS, sizeof *work->recent);
    work->record = carve(&c, 1, chart->record_size);
    work->inputs = carve(&c, chart->column_count, sizeof *work->inputs);
    work->outgoing = carve(&c, (uint64_t)chart->layer_count * OUTGOING_LIMIT, sizeof *work->outgoing);
    work->timers = carve(&c, chart->timer_count, sizeof *work->timers);
    work->changed_timers = carve(&c, chart->timer_count, sizeof *work->changed_timers);
    group->bindings = carve(&c, chart->table.count[TABLE_VALUES], sizeof *group->bindings);
    work->size = c.size;
}

// Few clips fade out at a time, so one for each instance is the usual room.
static bool reserve_fades(stance_group *group, uint64_t slots)
{
    uint32_t most = group->chart->has_fades * group->chart->layer_count * OUTGOING_LIMIT;
    return !most || store_reserve(&group->outgoing_nodes, &group->heap,
                                  slots * (group->reserves_all_fades ? most : 1));
}

static bool move_to_columns(stance_group *group, uint32_t slots)
{
    const stance_chart *chart = group->chart;
    // It is even, so that no column needs padding. An odd number of cache lines keeps the columns out of each
    // other's sets.
    uint32_t capacity = slots <= CACHE_LINE_SLOTS
                            ? (slots + 1 + !slots) / 2 * 2
                            : ((slots + CACHE_LINE_SLOTS - 1) / CACHE_LINE_SLOTS | 1) * CACHE_LINE_SLOTS;
    uint8_t *block = reserve_fades(group, capacity)
                         ? heap_allocate(&group->heap, carve_columns(chart, capacity, NULL).size)
                         : NULL;
    if (!block)
        return false;
    columns old = group->columns, grown = carve_columns(chart, capacity, block);
    uint32_t conditions = conditions_of_zeroes(chart);
    for (uint32_t slot = 0; slot < capacity; slot++) {
        grown.deadlines[slot] = DEADLINE_FREE;
        grown.conditions[slot] = conditions;
    }
    if (old.deadlines) {
        for (size_t i = 0; i < COLUMNS_BEFORE_INPUTS + chart->column_count + COLUMNS_AFTER_INPUTS; i++)
            memcpy(grown.deadlines + i * capacity, old.deadlines + i * old.capacity,
                   old.capacity * sizeof(uint32_t));
        memcpy((void *)grown.users, (void *)old.users, old.capacity * sizeof *old.users);
        memcpy(grown.records, old.records, (size_t)group->slots * chart->record_size);
        heap_release(&group->heap, old.deadlines, old.size);
    }
    group->columns = grown;
    group->context.input_stride = capacity;
    return true;
}

INTERNAL bool group_reserve(stance_group *group, uint32_t slots)
{
    uint32_t capacity = (uint32_t)group->columns.capacity;
    return slots <= capacity ||
           (slots <= SLOT_LIMIT && move_to_columns(group, slots > 2 * capacity ? slots : 2 * capacity));
}

INTERNAL bool group_equip(stance_group *group, const stance_chart *chart, uint32_t capacity,
                          uint64_t inbox_words)
{
    group->chart = chart;
    group->context =
        (instance_context){.group = group,
                           .chart = chart,
                           .always_changed = group->flags & STANCE_GROUP_NO_SLEEP ? CHANGED_ALL : 0};
    group->context.has_afterwork =
        group->flags & STANCE_GROUP_CHECK_NEVER || chart->has_waits || chart->awaits_tests;
    group->lasting_watch =
        chart->facing_watch | (group->flags & STANCE_GROUP_CHECK_NEVER ? chart->never_watch : 0);
    bool hears_all =
        group->flags & STANCE_GROUP_NO_SLEEP || group->wanted_reports & STANCE_REPORTS(STANCE_REPORT_RATE);
    group->unsteady_changes =
        hears_all ? UINT32_MAX
                  : chart->afterwork_watch | ~(uint32_t)(chart->live_changes | chart->facing_changes) |
                        (group->flags & STANCE_GROUP_CHECK_NEVER ? chart->never_watch : 0) | CHANGED_ANYTHING;
    memcpy(group->inputs_by_id, chart->ids, sizeof group->inputs_by_id);
    group->columns = (columns){0};
    group->inbox_nodes = (node_store){.node_size = sizeof(inbox_node)};
    group->outgoing_nodes = (node_store){.node_size = sizeof(outgoing_clip)};
    group->outdated = group->bound_conditions = 0;
    group->has_bound_columns = false;
    carve_workspace(group, NULL);
    carve_workspace(group, heap_allocate(&group->heap, group->context.work.size));
    if (group->context.work.layers && move_to_columns(group, capacity) &&
        store_reserve(&group->inbox_nodes, &group->heap, inbox_words))
        return true;
    group_unequip(group);
    return false;
}

INTERNAL void group_unequip(stance_group *group)
{
    heap_release(&group->heap, group->context.work.layers, group->context.work.size);
    heap_release(&group->heap, group->columns.deadlines, group->columns.size);
    store_release(&group->inbox_nodes, &group->heap);
    store_release(&group->outgoing_nodes, &group->heap);
}

INTERNAL uint32_t conditions_of_zeroes(const stance_chart *chart)
{
    uint32_t conditions = 0;
    for (uint32_t i = 0; i < chart->input_comparison_count; i++)
        conditions |=
            comparison_holds(&chart->input_comparisons[i], 0) ? (uint32_t)chart->input_comparisons[i].bit : 0;
    return conditions;
}

INTERNAL void clear_slot(stance_group *group, uint32_t slot)
{
    const columns *c = &group->columns;
    inbox_discard(group, slot, UINT32_MAX);
    outgoing_remove(group, slot, TABLE_NONE);
    c->deadlines[slot] = DEADLINE_FREE;
    c->conditions[slot] = conditions_of_zeroes(group->chart);
    c->watch[slot] = c->seen[slot] = 0;
    for (size_t column = 0; column < group->chart->column_count; column++)
        c->inputs[column * c->capacity + slot] = 0;
    memset(record_bytes(group, slot), 0, group->chart->record_size);
}

INTERNAL void bind_value(stance_group *group, uint32_t value, binding predicate)
{
    const chart_value *bound = &group->chart->values[value];
    group->bindings[value] = predicate;
    if (bound->home == HOME_CONDITION)
        group->bound_conditions =
            (uint32_t)with_bit(group->bound_conditions, bound->at, is_bound(&predicate));
    else
        group->has_bound_columns |= is_bound(&predicate);
}

INTERNAL NEVER_INLINE void show_observers(stance_group *group, sighting seen)
{
    for (group_observer *observer = group->observers, *next; observer; observer = next) {
        next = observer->next;
        observer->observe(observer, group, &seen);
    }
}
