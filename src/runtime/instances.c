// Spawns instances, and sets what each has of its own: user pointer, seed and clock.
#include "runtime/audit.h"
#include "runtime/recorder.h"
#include "runtime/sleep.h"

INTERNAL step step_for(stance_group *group)
{
    return (step){.group = group, .chart = group->chart, .plane_stride = group->columns.capacity};
}

INTERNAL step view_of(stance_group *group, uint32_t slot)
{
    step s = step_for(group);
    aim_at(&s, slot);
    return s;
}

INTERNAL void write_clock(record *r, stance_time group_time, clock_reading clock)
{
    const uint64_t one = TABLE_RATE_ONE, time = (uint64_t)group_time, part = time % one * clock.scale;
    r->scale = clock.scale;
    r->remainder = (uint32_t)((clock.fraction + one - part % one) % one);
    r->offset = (uint64_t)clock.time - time / one * clock.scale - (part + r->remainder) / one;
}

INTERNAL void write_new_record(const stance_chart *chart, uint8_t *bytes)
{
    const table *t = &chart->table;
    memset(bytes, 0, chart->record_size);
    ((record *)(void *)bytes)->flags = RECORD_INCOMPLETE;
    stance_time *dues = (stance_time *)(void *)(bytes + chart->dues_at);
    for (uint32_t i = 0; i < chart->due_count; i++)
        dues[i] = NEVER_DUE;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (chart->values[i].home == HOME_RECORD)
            write_words((uint32_t *)(void *)(bytes + chart->values[i].at), 1, t->values[i].type,
                        t->values[i].initial);
}

INTERNAL void clear_slot(stance_group *group, uint32_t slot)
{
    const columns *c = &group->columns;
    mail_discard(group, slot, UINT32_MAX);
    c->deadlines[slot] = DEADLINE_FREE;
    c->facts[slot] = c->watch[slot] = c->seen[slot] = 0;
    for (size_t plane = 0; plane < group->chart->plane_count; plane++)
        c->planes[plane * c->capacity + slot] = 0;
    memset(record_bytes(group, slot), 0, group->chart->record_size);
}

static uint32_t lowest_free_slot(const stance_group *group)
{
    uint32_t slot = group->alive == group->slots ? group->slots : group->lowest_free;
    while (slot_is_alive(group, slot))
        slot++;
    return slot;
}

stance_instance stance_spawn(stance_group *group, void *user)
{
    if (check_group(group))
        return (stance_instance){0};
    uint32_t slot = lowest_free_slot(group);
    if (!group_reserve(group, slot + 1))
        return (stance_instance){0};
    group->slots += slot == group->slots;
    group->head.slots = group->slots;
    group->lowest_free = slot + 1;
    group->alive++;

    const stance_chart *chart = group->chart;
    stance_instance instance = {group, slot, ++group->columns.generations[slot]};
    group->columns.users[slot] = user;
    write_new_record(chart, record_bytes(group, slot));
    write_clock(record_of(group, slot), group->now, (clock_reading){0, 0, TABLE_RATE_ONE});
    for (uint32_t i = 0; i < chart->table.count[TABLE_VALUES]; i++)
        if (chart->values[i].home != HOME_RECORD)
            write_input(group, slot, &chart->values[i], chart->table.values[i].initial);
    stance_set_seed(instance, default_seed(instance));
    wake_afresh(group, slot);
    return instance;
}

bool stance_alive(stance_instance instance)
{
    return handle_is_alive(instance);
}

stance_instance stance_instance_at(stance_group *group, uint32_t slot)
{
    if (!group || !slot_is_alive(group, slot))
        return (stance_instance){0};
    return (stance_instance){group, slot, group->columns.generations[slot]};
}

void *stance_user(stance_instance instance)
{
    return handle_is_alive(instance) ? instance.group->columns.users[instance.slot] : NULL;
}

stance_status stance_set_user(stance_instance instance, void *user)
{
    stance_status status = check_handle(instance);
    if (!status)
        instance.group->columns.users[instance.slot] = user;
    return status;
}

stance_status stance_set_seed(stance_instance instance, uint64_t seed)
{
    stance_status status = check_handle(instance);
    if (status || !instance.group->chart->random_at)
        return status;
    memcpy(record_bytes(instance.group, instance.slot) + instance.group->chart->random_at, &seed,
           sizeof seed);
    record_seed(instance.group, instance.slot);
    return STANCE_OK;
}

stance_status stance_set_time_scale(stance_instance instance, float scale)
{
    stance_status status = check_handle(instance);
    if (status)
        return status;
    if (!(scale >= 0 && scale <= TIME_SCALE_LIMIT))
        return scale > 0 && table_is_finite(scale) ? STANCE_ERROR_LIMIT : STANCE_ERROR_ARGUMENT;
    stance_group *group = instance.group;
    record *r = record_of(group, instance.slot);
    clock_reading clock = read_clock(r, group->now);
    clock.scale = (uint32_t)table_rate(scale);
    if (clock.scale != r->scale) {
        write_clock(r, group->now, clock);
        group->columns.deadlines[instance.slot] = DEADLINE_NOW;
    }
    return STANCE_OK;
}

float stance_time_scale(stance_instance instance)
{
    return handle_is_alive(instance)
               ? table_quotient(record_of(instance.group, instance.slot)->scale, TABLE_RATE_ONE)
               : 0;
}

INTERNAL void adopt_draft(const step *draft, uint32_t slot, clock_reading clock)
{
    stance_group *group = draft->group;
    const columns *c = &group->columns;
    if (is_recorded(group, slot))
        stop_recording(group, "the instance was restored or loaded");
    memcpy(record_bytes(group, slot), draft->bytes, group->chart->record_size);
    write_clock(record_of(group, slot), group->now, clock);
    for (size_t plane = 0; plane < group->chart->plane_count; plane++)
        c->planes[plane * c->capacity + slot] = draft->planes[plane];
    c->facts[slot] = draft->facts;
    wake_afresh(group, slot);
}
