// Moves a group to another version of its chart, or between the plain and the roomy layout of one, and loads
// saves. The new state is built beside the old one, which stays as it is unless everything succeeds.
#include "runtime/recorder.h"
#include "runtime/save.h"

// Makes `next` a group with the same handles, whose instances are yet to be filled in.
static bool begin_move(const stance_group *group, stance_group *next, const stance_chart *chart, bool roomy)
{
    *next = *group;
    next->given_chart = chart;
    next->roomy_chart = roomy ? chart_make_roomy(chart, &group->heap.allocator) : NULL;
    next->recorder = (recorder){0};
    const stance_chart *layout = roomy ? next->roomy_chart : chart;
    if (!layout || !group_equip(next, layout, group->columns.capacity, group->mail.capacity - 1)) {
        stance_chart_destroy(next->roomy_chart);
        return false;
    }
    memcpy(next->columns.generations, group->columns.generations, group->slots * sizeof(uint32_t));
    memcpy((void *)next->columns.users, (void *)group->columns.users, group->slots * sizeof(void *));
    return true;
}

static void drop_layout(stance_group *group)
{
    group_unequip(group);
    stance_chart_destroy(group->roomy_chart);
}

static void move_bindings(const stance_group *old, stance_group *next)
{
    for (uint32_t i = 0; i < old->chart->table.count[TABLE_VALUES]; i++) {
        uint32_t value =
            stance_chart_find(next->chart, STANCE_ITEM_VALUE, old->chart->names[STANCE_ITEM_VALUE][i].id);
        if (value != STANCE_NO_INDEX && next->chart->table.values[value].kind == TABLE_PREDICATE)
            bind_value(next, value, old->work.bindings[i]);
    }
}

// Puts `next` in the group's place, or drops it if `status` is a failure. A recording goes on unless there is
// a reason to end it.
static stance_status end_move(stance_group *group, stance_group *next, stance_status status,
                              const char *reason)
{
    if (status) {
        drop_layout(next);
        return status;
    }
    move_bindings(group, next);
    group->heap = next->heap;
    if (reason)
        stop_recording(group, reason);
    drop_layout(group);
    next->recorder = group->recorder;
    next->heap = group->heap;
    *group = *next;
    return STANCE_OK;
}

// Writes an instance into a buffer that grows as needed, and that the caller releases.
static bool save_into(byte_writer *saved, heap *memory, stance_group *group, uint32_t slot)
{
    for (;;) {
        saved->size = 0;
        write_saved_instance(saved, group, slot);
        if (saved->size <= saved->capacity)
            return true;
        heap_release(memory, saved->bytes, saved->capacity);
        saved->capacity = 2 * saved->size;
        saved->bytes = heap_allocate(memory, saved->capacity);
        if (!saved->bytes)
            return false;
    }
}

static stance_status move_instances(stance_group *old, stance_group *next)
{
    byte_writer saved = {0};
    stance_status status = STANCE_OK;
    for (uint32_t slot = 0; slot < old->slots && !status; slot++)
        if (slot_is_alive(old, slot))
            status = save_into(&saved, &next->heap, old, slot)
                         ? load_instance(next, slot, (byte_reader){saved.bytes, saved.size, false})
                         : STANCE_ERROR_MEMORY;
    heap_release(&next->heap, saved.bytes, saved.capacity);
    return status;
}

// Unread reports are spelled out, since the chart whose names they use may be freed.
static bool move_reports(stance_group *old, stance_group *next)
{
    report_queue unread = old->reports;
    stance_report waiting;
    char *name_end;
    next->reports = (report_queue){0};
    bool has_room = queue_extend(&next->reports, &next->heap, old->reports.first->size);
    while (has_room && take_report(old, &unread, &waiting)) {
        waiting.index = waiting.layer_index = STANCE_NO_INDEX;
        has_room = queue_spelled(&next->reports, &next->heap, &waiting, 0, &name_end) != NULL;
    }
    if (!has_room) {
        queue_release(&next->reports, &next->heap);
        return false;
    }
    // A running callback's report may point into the queue.
    if (old->calling_back && !next->retired_reports.first)
        next->retired_reports = old->reports;
    else
        queue_release(&old->reports, &next->heap);
    return true;
}

static stance_status reload_group(stance_group *group, const stance_chart *chart, bool roomy)
{
    stance_group next;
    if (!begin_move(group, &next, chart, roomy))
        return STANCE_ERROR_MEMORY;
    stance_status status = move_instances(group, &next);
    if (!status && !move_reports(group, &next))
        status = STANCE_ERROR_MEMORY;
    return end_move(group, &next, status, "the chart was reloaded");
}

stance_status stance_group_reload(stance_group *group, const stance_chart *chart)
{
    stance_status status = chart ? check_group(group) : STANCE_ERROR_ARGUMENT;
    if (!status)
        status = reload_group(group, chart, false);
    return status == STANCE_ERROR_LIMIT ? reload_group(group, chart, true) : status;
}

// Loads an instance, and makes the whole group roomy if it needs that.
static stance_status load_with_room(stance_group *group, uint32_t slot, byte_reader saved)
{
    stance_group next;
    stance_status status = load_instance(group, slot, saved);
    if (status != STANCE_ERROR_LIMIT)
        return status;
    if (!begin_move(group, &next, group->given_chart, true))
        return STANCE_ERROR_MEMORY;
    status = move_instances(group, &next);
    if (!status)
        status = load_instance(&next, slot, saved);
    return end_move(group, &next, status,
                    is_recorded(group, slot) ? "the instance was restored or loaded" : NULL);
}

stance_status stance_load_save(stance_instance instance, const void *bytes, size_t size, uint32_t flags)
{
    stance_status status =
        !bytes || flags & ~STANCE_SAVE_ANY_CHART ? STANCE_ERROR_ARGUMENT : check_handle(instance);
    byte_reader saved;
    if (status || (status = unseal_bytes(&saved, bytes, size, SAVE_MAGIC, SAVE_VERSION).status) != STANCE_OK)
        return status;
    stance_group *group = instance.group;
    if (table_id(read_text(&saved)) != table_id(group->chart->names[STANCE_ITEM_STATE][0].name) && !flags)
        return STANCE_ERROR_FOREIGN;
    return load_with_room(group, instance.slot, saved);
}

INTERNAL stance_status restore_from_other_layout(stance_instance instance, const void *bytes, size_t size,
                                                 uint32_t flags)
{
    stance_group *group = instance.group, other;
    byte_writer saved = {0};
    if (!begin_move(group, &other, group->given_chart, !group->chart->roomy))
        return STANCE_ERROR_MEMORY;
    instance.group = &other;
    stance_status status = stance_restore(instance, bytes, size, flags);
    if (!status && !save_into(&saved, &group->heap, &other, instance.slot))
        status = STANCE_ERROR_MEMORY;
    drop_layout(&other);
    if (!status)
        status = load_with_room(group, instance.slot, (byte_reader){saved.bytes, saved.size, false});
    heap_release(&group->heap, saved.bytes, saved.capacity);
    return status;
}

INTERNAL stance_status restore_group_from_other_layout(stance_group *group, const void *bytes, size_t size,
                                                       uint32_t flags)
{
    stance_group next;
    if (!begin_move(group, &next, group->given_chart, !group->chart->roomy))
        return STANCE_ERROR_MEMORY;
    return end_move(group, &next, stance_group_restore(&next, bytes, size, flags), "the group was restored");
}
