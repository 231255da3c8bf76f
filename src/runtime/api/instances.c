// Spawns instances, and sets what each has of its own: user pointer, seed and clock.
#include "runtime/tick/tick.h"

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
    group->open_slots = group->slots;
    group->lowest_free = slot + 1;
    group->alive++;

    const stance_chart *chart = group->chart;
    stance_instance instance = {group, slot, ++group->columns.generations[slot]};
    group->columns.users[slot] = user;
    memcpy(record_bytes(group, slot), chart->new_record, chart->record_size);
    write_clock(record_of(group, slot), &group->now, (clock_reading){0, 0, TABLE_RATE_ONE});
    for (uint32_t i = 0; i < chart->table.count[TABLE_VALUES]; i++)
        if (chart->values[i].home != HOME_RECORD)
            store_input(group, slot, &chart->values[i], chart->table.values[i].initial);
    stance_set_seed(instance, default_seed(slot, instance.generation));
    wake_afresh(group, slot);
    return instance;
}

bool stance_alive(stance_instance instance)
{
    return instance_is_alive(instance);
}

stance_instance stance_instance_at(stance_group *group, uint32_t slot)
{
    if (!group || !slot_is_alive(group, slot))
        return (stance_instance){0};
    return (stance_instance){group, slot, group->columns.generations[slot]};
}

void *stance_user(stance_instance instance)
{
    return instance_is_alive(instance) ? user_of(instance.group, instance.slot) : NULL;
}

stance_status stance_set_user(stance_instance instance, void *user)
{
    stance_status status = check_instance(instance);
    if (!status)
        instance.group->columns.users[instance.slot] = user;
    return status;
}

size_t stance_slots_without_user(const stance_group *group, uint32_t *slots, size_t capacity)
{
    size_t count = 0;
    for (uint32_t slot = 0; group && slot < group->slots; slot++) {
        if (!slot_is_alive(group, slot) || group->columns.users[slot] != group->lost_user)
            continue;
        if (slots && count < capacity)
            slots[count] = slot;
        count++;
    }
    return count;
}

stance_status stance_set_seed(stance_instance instance, uint64_t seed)
{
    stance_status status = check_instance(instance);
    if (status || !instance.group->chart->random_at)
        return status;
    memcpy(record_bytes(instance.group, instance.slot) + instance.group->chart->random_at, &seed,
           sizeof seed);
    tell_observers(instance.group, SEEN_SEED, instance.slot);
    return STANCE_OK;
}

stance_status stance_set_time_scale(stance_instance instance, float scale)
{
    stance_status status = check_instance(instance);
    if (status)
        return status;
    if (!(scale >= 0 && scale <= TIME_SCALE_LIMIT))
        return scale > 0 && table_is_finite(scale) ? STANCE_ERROR_LIMIT : STANCE_ERROR_ARGUMENT;
    stance_group *group = instance.group;
    record *r = record_of(group, instance.slot);
    clock_reading clock = read_clock(r, &group->now);
    clock.scale = (uint32_t)table_rate(scale);
    if (clock.scale != r->scale) {
        write_clock(r, &group->now, clock);
        group->columns.deadlines[instance.slot] = DEADLINE_NOW;
    }
    return STANCE_OK;
}

float stance_time_scale(stance_instance instance)
{
    return instance_is_alive(instance)
               ? table_quotient(record_of(instance.group, instance.slot)->scale, TABLE_RATE_ONE)
               : 0;
}
