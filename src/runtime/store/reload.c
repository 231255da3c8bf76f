// Moves a group to another version of its chart. The new state is built beside the old one, which stays as it
// is unless everything succeeds.
#include "runtime/store/load.h"

// The buffer grows as needed, and the caller releases it.
static stance_status move_instance(stance_group *old, stance_group *next, uint32_t slot, byte_writer *saved)
{
    for (saved->size = 0; write_saved_instance(saved, old, slot), saved->size > saved->capacity;) {
        heap_release(&next->heap, saved->bytes, saved->capacity);
        *saved = (byte_writer){heap_allocate(&next->heap, 2 * saved->size), 2 * saved->size, 0};
        if (!saved->bytes)
            return STANCE_ERROR_MEMORY;
    }
    byte_reader bytes = {saved->bytes, saved->size, false};
    read_text(&bytes); // the chart's name, which may have changed
    return load_instance(next, slot, bytes, SAVE_VERSION);
}

static stance_status move_instances(stance_group *old, stance_group *next)
{
    byte_writer saved = {0};
    stance_status status = STANCE_OK;
    memcpy(next->columns.generations, old->columns.generations, old->slots * sizeof(uint32_t));
    memcpy((void *)next->columns.users, (void *)old->columns.users, old->slots * sizeof(void *));
    for (uint32_t slot = 0; slot < old->slots && !status; slot++)
        if (slot_is_alive(old, slot))
            status = move_instance(old, next, slot, &saved);
    heap_release(&next->heap, saved.bytes, saved.capacity);
    return status;
}

// Unread reports are spelled out, since the chart whose names they use may be freed.
static bool move_reports(stance_group *old, stance_group *next)
{
    report_queue unread = old->reports, moved = {0};
    next->calling_back = false;
    bool has_room = queue_reserve(next, &moved, unread.block.capacity);
    while (has_room && unread.read < unread.size) {
        stance_report waiting;
        take_report(old, &unread, &waiting);
        waiting.index = waiting.layer_index = STANCE_NO_INDEX;
        has_room = queue_spelled(next, &moved, &waiting, 0) != NULL;
    }
    next->calling_back = old->calling_back;
    if (!has_room) {
        queue_release(&moved, &next->heap);
        return false;
    }
    retire_block(next, &next->reports, next->reports.block);
    next->reports.block = moved.block;
    next->reports.read = 0;
    next->reports.size = moved.size;
    return true;
}

static void move_bindings(const stance_group *old, stance_group *next)
{
    for (uint32_t i = 0; i < old->chart->table.count[TABLE_VALUES]; i++) {
        uint32_t value =
            stance_chart_find(next->chart, STANCE_ITEM_VALUE, old->chart->names[STANCE_ITEM_VALUE][i].id);
        if (value != STANCE_NO_INDEX && next->chart->table.values[value].kind == TABLE_PREDICATE)
            bind_value(next, value, old->bindings[i]);
    }
}

stance_status stance_group_reload(stance_group *group, const stance_chart *chart)
{
    stance_status status = chart ? check_group(group) : STANCE_ERROR_ARGUMENT;
    if (status)
        return status;
    stance_group next = *group;
    if (!group_equip(&next, chart, (uint32_t)group->columns.capacity, group->inbox_nodes.capacity - 1))
        return STANCE_ERROR_MEMORY;
    status = move_instances(group, &next);
    if (status || !move_reports(group, &next)) {
        group_unequip(&next);
        return status ? status : STANCE_ERROR_MEMORY;
    }
    move_bindings(group, &next);
    group->heap = next.heap;
    group_unequip(group);
    next.heap = group->heap;
    *group = next;
    group->context.group = group;
    tell_observers(group, SEEN_RELOAD, TABLE_NONE);
    return STANCE_OK;
}
