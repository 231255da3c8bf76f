// Sets inputs, one at a time or by the column.
#include "runtime/scan.h"

// The input or predicate of this id. `*status` says why there is none.
static const chart_value *find_input(const stance_chart *chart, stance_id id, stance_status *status)
{
    uint32_t index = chart_find_quickly(chart, &chart->value_shortcuts, STANCE_ITEM_VALUE, id);
    *status = index == TABLE_NONE                        ? STANCE_ERROR_NAME
              : chart->values[index].home == HOME_RECORD ? STANCE_ERROR_TYPE
                                                         : STANCE_OK;
    return *status ? NULL : &chart->values[index];
}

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

// Games call this for each input of each instance on each tick, so the usual case has no unpredictable
// branch.
stance_status stance_set_bool(stance_instance instance, stance_id input, bool value)
{
    stance_group *group = instance.group;
    if (UNLIKELY(!group || instance.slot >= group->open_slots))
        return set_bool_slowly(instance, input, value);
    const chart_shortcut *entry = &group->bool_shortcuts.entries[input & group->bool_shortcuts.mask];
    if (UNLIKELY(entry->id != input || group->columns.generations[instance.slot] != instance.generation))
        return set_bool_slowly(instance, input, value);
    uint32_t *facts = &group->columns.facts[instance.slot];
    *facts = with_bit(*facts, entry->bit, value);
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

// The game's values for one input.
typedef struct {
    const uint8_t *bytes;
    size_t size, stride, count;
    uint32_t type;
} game_column;

static stance_status read_row(const stance_chart *chart, const chart_value *input, const game_column *column,
                              size_t row, table_cell *cell)
{
    stance_value value = {.type = column->type, .as.duration = 0};
    const uint8_t *bytes = column->bytes + row * column->stride;
    if (column->type == STANCE_BOOL)
        value.as.boolean = *bytes != 0;
    else if (column->size == sizeof(int32_t))
        memcpy(&value.as, bytes, sizeof(int32_t));
    else
        memcpy(&value.as, bytes, sizeof(int64_t));
    return chart_cell_of_value(chart, input->type, &value, cell);
}

static void set_fact_column(stance_group *group, uint32_t bit, const game_column *column)
{
    uint32_t *facts = group->columns.facts;
    const uint32_t *generations = group->columns.generations;
    if (column->stride == 1)
        merge_bools(group->vector_level, facts, bit, column->bytes, column->count);
    else
        for (size_t slot = 0; slot < column->count; slot++)
            facts[slot] = with_bit(facts[slot], bit, column->bytes[slot * column->stride] != 0);
    for (size_t slot = 0; group->alive < group->slots && slot < column->count; slot++)
        facts[slot] &= -(generations[slot] & 1);
}

static stance_status set_column(stance_group *group, stance_id id, game_column column)
{
    stance_status status = check_group(group);
    const chart_value *input = status ? NULL : find_input(group->chart, id, &status);
    if (!input)
        return status;
    if (column.type != (input->type < STANCE_ENUM ? input->type : STANCE_ENUM))
        return STANCE_ERROR_TYPE;
    if (column.count > group->slots || (column.count && !column.bytes))
        return STANCE_ERROR_ARGUMENT;
    column.stride = column.stride ? column.stride : column.size;
    if (input->home == HOME_FACT) {
        set_fact_column(group, input->at, &column);
        return STANCE_OK;
    }
    // Every row is checked before any is written.
    table_cell cell = 0;
    for (uint32_t slot = 0; slot < column.count && !status; slot++)
        status = slot_is_alive(group, slot) ? read_row(group->chart, input, &column, slot, &cell) : STANCE_OK;
    for (uint32_t slot = 0; slot < column.count && !status; slot++)
        if (slot_is_alive(group, slot) && read_row(group->chart, input, &column, slot, &cell) == STANCE_OK)
            write_input(group, slot, input, cell);
    return status;
}

#define GAME_COLUMN(values, type) \
    ((game_column){(const uint8_t *)(values), sizeof *(values), stride, count, type})

stance_status stance_set_bool_column(stance_group *group, stance_id input, const bool *values, size_t stride,
                                     size_t count)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_BOOL));
}

stance_status stance_set_int_column(stance_group *group, stance_id input, const int32_t *values,
                                    size_t stride, size_t count)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_INT));
}

stance_status stance_set_float_column(stance_group *group, stance_id input, const float *values,
                                      size_t stride, size_t count)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_FLOAT));
}

stance_status stance_set_duration_column(stance_group *group, stance_id input, const stance_time *values,
                                         size_t stride, size_t count)
{
    return set_column(group, input, GAME_COLUMN(values, STANCE_DURATION));
}

stance_status stance_set_enum_column(stance_group *group, stance_id input, const stance_id *members,
                                     size_t stride, size_t count)
{
    return set_column(group, input, GAME_COLUMN(members, STANCE_ENUM));
}
