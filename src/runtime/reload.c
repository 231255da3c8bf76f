// Moves a group to another version of its chart, and loads saves. The new state is built beside the old one,
// which stays as it is unless everything succeeds.
#include "runtime/recorder.h"
#include "runtime/save.h"

static stance_status move_instances(stance_group *old, stance_group *next)
{
    byte_writer saved = {0};
    stance_status status = STANCE_OK;
    memcpy(next->columns.generations, old->columns.generations, old->slots * sizeof(uint32_t));
    memcpy((void *)next->columns.users, (void *)old->columns.users, old->slots * sizeof(void *));
    for (uint32_t slot = 0; slot < old->slots && !status;) {
        if (!slot_is_alive(old, slot)) {
            slot++;
            continue;
        }
        saved.size = 0;
        write_saved_instance(&saved, old, slot);
        if (saved.size <= saved.capacity) {
            status = load_instance(next, slot++, (byte_reader){saved.bytes, saved.size, false});
            continue;
        }
        heap_release(&next->heap, saved.bytes, saved.capacity);
        saved.capacity = 2 * saved.size;
        saved.bytes = heap_allocate(&next->heap, saved.capacity);
        status = saved.bytes ? STANCE_OK : STANCE_ERROR_MEMORY;
    }
    heap_release(&next->heap, saved.bytes, saved.capacity);
    return status;
}

// Unread reports are spelled out, since the chart whose names they use may be freed.
static bool move_reports(stance_group *old, stance_group *next)
{
    report_queue unread = old->reports;
    stance_report waiting;
    char *name_end;
    if (!queue_extend(&next->reports, &next->heap, old->reports.first->size))
        return false;
    while (take_report(old, &unread, &waiting)) {
        waiting.index = waiting.layer_index = STANCE_NO_INDEX;
        if (!queue_spelled(&next->reports, &next->heap, &waiting, 0, &name_end))
            return false;
    }
    return true;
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

static void replace_group(stance_group *group, stance_group *next)
{
    group->heap = next->heap;
    stop_recording(group, "the chart was reloaded");
    group_unequip(group);
    // A running callback's report may point into the queue.
    if (group->calling_back && !next->retired_reports.first)
        next->retired_reports = group->reports;
    else
        queue_release(&group->reports, &group->heap);
    stance_chart_destroy(group->roomy_chart);
    next->heap = group->heap;
    *group = *next;
}

// `roomy` is NULL, or a roomy version of `chart` that the group then owns.
static stance_status move_group(stance_group *group, const stance_chart *chart, stance_chart *roomy)
{
    stance_group next = *group;
    next.given_chart = chart;
    next.roomy_chart = roomy;
    next.reports = (report_queue){0};
    next.recorder = (recorder){0};
    if (!group_equip(&next, roomy ? roomy : chart, group->columns.capacity, group->mail.capacity - 1))
        return STANCE_ERROR_MEMORY;
    stance_status status = move_instances(group, &next);
    if (!status && !move_reports(group, &next))
        status = STANCE_ERROR_MEMORY;
    if (status) {
        queue_release(&next.reports, &next.heap);
        group_unequip(&next);
        return status;
    }
    move_bindings(group, &next);
    replace_group(group, &next);
    return STANCE_OK;
}

static stance_status move_to_roomy_chart(stance_group *group, const stance_chart *chart)
{
    stance_chart *roomy = chart_make_roomy(chart, &group->heap.allocator);
    stance_status status = roomy ? move_group(group, chart, roomy) : STANCE_ERROR_MEMORY;
    if (status)
        stance_chart_destroy(roomy);
    return status;
}

stance_status stance_group_reload(stance_group *group, const stance_chart *chart)
{
    stance_status status = chart ? check_group(group) : STANCE_ERROR_ARGUMENT;
    if (!status)
        status = move_group(group, chart, NULL);
    return status == STANCE_ERROR_LIMIT ? move_to_roomy_chart(group, chart) : status;
}

stance_status stance_load_save(stance_instance instance, const void *bytes, size_t size, uint32_t flags)
{
    stance_status status =
        !bytes || flags > STANCE_SAVE_ANY_CHART ? STANCE_ERROR_ARGUMENT : check_handle(instance);
    byte_reader saved;
    if (status || (status = unseal_bytes(&saved, bytes, size, SAVE_MAGIC, SAVE_VERSION).status) != STANCE_OK)
        return status;
    stance_group *group = instance.group;
    if (table_id(read_text(&saved)) != table_id(group->chart->names[STANCE_ITEM_STATE][0].name) && !flags)
        return STANCE_ERROR_FOREIGN;
    status = load_instance(group, instance.slot, saved);
    if (status == STANCE_ERROR_LIMIT &&
        (status = move_to_roomy_chart(group, group->given_chart)) == STANCE_OK)
        status = load_instance(group, instance.slot, saved);
    return status;
}
