// Sets an input of one instance.
#include "runtime/group.h"

stance_status stance_set(stance_instance instance, stance_id input, const stance_value *value)
{
    stance_status status = value ? check_handle(instance) : STANCE_ERROR_ARGUMENT;
    const chart_value *found = status ? NULL : find_input(instance.group->chart, input, &status);
    table_cell cell = 0;
    if (found &&
        (status = chart_cell_of_value(instance.group->chart, found->type, value, &cell)) == STANCE_OK)
        write_input(instance.group, instance.slot, found, cell);
    return status;
}

static NEVER_INLINE stance_status set_bool_slowly(stance_instance instance, stance_id input, bool value)
{
    stance_value given = stance_bool(value);
    return stance_set(instance, input, &given);
}

// The name is in parentheses because it is also a macro's.
stance_status(stance_set_bool)(stance_instance instance, stance_id input, bool value)
{
    stance_group *group = instance.group;
    if (UNLIKELY(!group || instance.slot >= group->head.slots || !(instance.generation & 1) ||
                 group->head.ids[input % STANCE_PRIVATE_BOOLS] != input ||
                 group->columns.generations[instance.slot] != instance.generation))
        return set_bool_slowly(instance, input, value);
    uint32_t *facts = &group->columns.facts[instance.slot];
    *facts ^= (*facts ^ -(uint32_t)value) & group->head.bits[input % STANCE_PRIVATE_BOOLS];
    return STANCE_OK;
}

stance_status stance_set_int(stance_instance instance, stance_id input, int32_t value)
{
    stance_value given = stance_int(value);
    return stance_set(instance, input, &given);
}

stance_status stance_set_float(stance_instance instance, stance_id input, float value)
{
    stance_status status = check_handle(instance);
    const chart_value *found = status ? NULL : find_input(instance.group->chart, input, &status);
    if (!found)
        return status;
    if (found->type != STANCE_FLOAT || !table_is_finite(value))
        return found->type != STANCE_FLOAT ? STANCE_ERROR_TYPE : STANCE_ERROR_ARGUMENT;
    write_input(instance.group, instance.slot, found, table_float_cell(value));
    return STANCE_OK;
}

stance_status stance_set_duration(stance_instance instance, stance_id input, stance_time value)
{
    stance_value given = stance_duration(value);
    return stance_set(instance, input, &given);
}

stance_status stance_set_enum(stance_instance instance, stance_id input, stance_id member)
{
    stance_value given = stance_enum(member);
    return stance_set(instance, input, &given);
}
