// Creates and frees groups, and binds their predicates.
#include "runtime/instance/group.h"

enum { DEFAULT_REPORT_ROOM = 16, DEFAULT_EVENT_ROOM = 8, FIRST_RAISED_CELLS = 32 };

static void choose_callbacks(stance_group *group, const stance_group_options *o)
{
    const stance_callback own[REPORT_KINDS] = {o->on_play,   o->on_stop,   o->on_emit,   o->on_marker,
                                               o->on_window, o->on_window, o->on_finish, o->on_done,
                                               o->on_error,  o->on_trace,  o->on_trace,  o->on_trace};
    uint32_t listed = o->reports ? o->reports : STANCE_REPORTS_DEFAULT;
    group->has_callbacks = o->on_report != NULL;
    for (uint32_t kind = 0; kind < REPORT_KINDS; kind++) {
        group->callbacks[kind] = own[kind] ? own[kind] : listed & STANCE_REPORTS(kind) ? o->on_report : NULL;
        group->has_callbacks |= own[kind] != NULL;
        group->wanted_reports |= group->callbacks[kind] ? STANCE_REPORTS(kind) : 0;
    }
    if (!group->has_callbacks)
        group->wanted_reports = listed;
    group->callback_context = o->context;
}

static void free_group(stance_group *group)
{
    queue_release(&group->reports, &group->heap);
    heap_release(&group->heap, group->raised, (uint64_t)group->raised_capacity * sizeof *group->raised);
    heap_release(&group->heap, group, sizeof *group);
}

// The bytes in which this many reports of any usual kind fit.
static uint64_t room_for_reports(const stance_chart *chart, uint64_t count)
{
    uint64_t details = sizeof(report_timing);
    for (uint32_t i = 0; i < chart->table.count[TABLE_SIGNALS]; i++) {
        uint64_t arguments = (uint64_t)chart->table.signals[i].parameters.count * sizeof(stance_value);
        details = arguments > details ? arguments : details;
    }
    return count * (sizeof(queued_report) + details);
}

static stance_group *create_group(const stance_chart *chart, const stance_group_options *o, heap memory)
{
    stance_group *group = heap_allocate(&memory, sizeof *group);
    if (!group)
        return NULL;
    group->flags = o->flags;
    group->heap = memory;
    group->lost_user = (void *)&group->lost_user;
    group->reserves_all_fades = o->report_room || o->event_room;
    choose_callbacks(group, o);
    uint64_t report_bytes = room_for_reports(chart, o->report_room ? o->report_room : DEFAULT_REPORT_ROOM);
    // On its first tick each instance reports what its layers start.
    if (!o->report_room && group->wanted_reports & STANCE_REPORTS(STANCE_REPORT_PLAY))
        report_bytes +=
            (uint64_t)o->capacity * chart->layer_count * (sizeof(queued_report) + sizeof(report_timing));
    uint64_t inbox_words =
        (uint64_t)(o->event_room ? o->event_room : DEFAULT_EVENT_ROOM) * (1 + chart->most_parameters);
    group->raised = heap_allocate(&group->heap, FIRST_RAISED_CELLS * sizeof *group->raised);
    group->raised_capacity = FIRST_RAISED_CELLS;
    if (group->raised && queue_reserve(group, &group->reports, report_bytes) &&
        group_equip(group, chart, o->capacity, inbox_words))
        return group;
    free_group(group);
    return NULL;
}

// NULL if there is nothing wrong.
static const char *fault_in_options(stance_group_options *ours, const stance_group_options *given,
                                    heap *memory)
{
    const uint32_t known = STANCE_GROUP_CHECK_NEVER | STANCE_GROUP_NO_SLEEP;
    if (!read_options(ours, sizeof *ours, given))
        return "the options lack their `size`, or ask for something that this version does not have";
    if (ours->flags & ~known)
        return "the options have an unknown flag";
    if (ours->capacity > SLOT_LIMIT)
        return "the capacity is more than a group can hold";
    return heap_start(memory, ours->allocator) ? NULL : "the allocator lacks a function";
}

void stance_group_options_init(stance_group_options *options, size_t size)
{
    write_default_options(options, size);
}

stance_group *stance_group_create(const stance_chart *chart, const stance_group_options *options,
                                  stance_error *error)
{
    stance_group_options ours;
    heap memory;
    const char *fault = chart ? fault_in_options(&ours, options, &memory) : "the chart is NULL";
    stance_group *group = fault ? NULL : create_group(chart, &ours, memory);
    if (error)
        *error = fault   ? (stance_error){STANCE_ERROR_ARGUMENT, fault}
                 : group ? (stance_error){STANCE_OK, ""}
                         : (stance_error){STANCE_ERROR_MEMORY, "out of memory"};
    return group;
}

stance_status stance_group_destroy(stance_group *group)
{
    if (!group)
        return STANCE_OK;
    if (group->stepping || group->calling_back)
        return STANCE_ERROR_BUSY;
    group_unequip(group);
    tell_observers(group, SEEN_DESTROY, TABLE_NONE);
    free_group(group);
    return STANCE_OK;
}

const stance_chart *stance_group_chart(const stance_group *group)
{
    return group ? group->chart : NULL;
}

stance_status stance_group_stats(const stance_group *group, stance_stats *stats, size_t stats_size)
{
    if (!group || !stats)
        return STANCE_ERROR_ARGUMENT;
    uint64_t fade_bytes = (uint64_t)group->outgoing_nodes.capacity * sizeof(outgoing_clip);
    stance_stats ours = {.wakes = group->wakes,
                         .guard_searches = group->guard_searches,
                         .bytes = group->heap.bytes,
                         .instance_bytes =
                             (uint32_t)((group->columns.size + fade_bytes) / group->columns.capacity),
                         .instances = group->alive,
                         .slots = group->slots,
                         .capacity = (uint32_t)group->columns.capacity};
    write_element(stats, 0, stats_size, &ours, sizeof ours);
    return STANCE_OK;
}

static stance_status bind_by_id(stance_group *group, stance_id id, binding predicate)
{
    stance_status status = check_group(group);
    if (status)
        return status;
    uint32_t value = stance_chart_find(group->chart, STANCE_ITEM_VALUE, id);
    if (value == STANCE_NO_INDEX)
        return STANCE_ERROR_NAME;
    if (group->chart->table.values[value].kind != TABLE_PREDICATE)
        return STANCE_ERROR_TYPE;
    bind_value(group, value, predicate);
    return STANCE_OK;
}

stance_status stance_bind_predicate_id(stance_group *group, stance_id id, stance_predicate predicate,
                                       void *context)
{
    return bind_by_id(group, id, (binding){.ask = predicate, .context = context});
}

stance_status stance_bind_batch_predicate(stance_group *group, stance_id id, stance_batch_predicate predicate,
                                          void *context)
{
    return bind_by_id(group, id, (binding){.ask_batch = predicate, .context = context});
}

stance_status stance_bind_predicate(stance_group *group, const char *name, stance_predicate predicate,
                                    void *context)
{
    return name ? stance_bind_predicate_id(group, table_id(name), predicate, context) : STANCE_ERROR_ARGUMENT;
}
