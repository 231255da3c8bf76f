// Sets an input of one instance, and sends it events.
//
// A setter only stores. Its id finds the input in one probe, and anything unusual, errors included, takes the
// general way through stance_set.
#include "runtime/api/inputs.h"

INTERNAL stance_status find_input(const stance_chart *chart, stance_id id, const chart_value **input)
{
    uint32_t index = chart_find_quickly(chart, STANCE_ITEM_VALUE, id);
    if (index == TABLE_NONE)
        return STANCE_ERROR_NAME;
    *input = &chart->values[index];
    return (*input)->home == HOME_RECORD ? STANCE_ERROR_TYPE : STANCE_OK;
}

stance_status stance_set(stance_instance instance, stance_id input, const stance_value *value)
{
    const chart_value *found = NULL;
    table_cell cell = 0;
    stance_status status = value ? check_instance(instance) : STANCE_ERROR_ARGUMENT;
    if (!status && (status = find_input(instance.group->chart, input, &found)) == STANCE_OK &&
        (status = chart_cell_of_value(instance.group->chart, found->type, value, &cell)) == STANCE_OK)
        store_input(instance.group, instance.slot, found, cell);
    return status;
}

static NEVER_INLINE stance_status set_slowly(stance_instance instance, stance_id input, uint32_t type,
                                             uint64_t bits)
{
    return stance_set(instance, input, &(stance_value){.type = type, .as.member = bits});
}

// The entry of an input of this type, if the game may set it now.
static ALWAYS_INLINE const id_entry *open_input(stance_instance instance, uint32_t type, stance_id input)
{
    const stance_group *group = instance.group;
    if (UNLIKELY(!group || instance.slot >= group->open_slots || !(instance.generation & 1) ||
                 group->columns.generations[instance.slot] != instance.generation))
        return NULL;
    const id_entry *entry = id_entry_for(&group->inputs_by_id[type], input);
    return UNLIKELY(entry->id != input) ? NULL : entry;
}

stance_status stance_set_bool(stance_instance instance, stance_id input, bool value)
{
    const id_entry *entry = open_input(instance, IDS_OF_BOOLS, input);
    if (!entry)
        return set_slowly(instance, input, STANCE_BOOL, value);
    uint32_t *conditions = instance.group->columns.conditions;
    // An equal value, which is the usual one, leaves the cache line clean.
    if (UNLIKELY(((conditions[instance.slot] & entry->bit) != 0) != value))
        conditions[instance.slot] ^= entry->bit;
    return STANCE_OK;
}

stance_status stance_set_int(stance_instance instance, stance_id input, int32_t value)
{
    const id_entry *entry = open_input(instance, IDS_OF_INTS, input);
    if (!entry)
        return set_slowly(instance, input, STANCE_INT, (uint32_t)value);
    store_input_word(instance.group, instance.slot, entry->at, (uint32_t)value, entry->bit, entry->compared);
    return STANCE_OK;
}

stance_status stance_set_float(stance_instance instance, stance_id input, float value)
{
    uint32_t word;
    value += 0; // -0 becomes 0
    memcpy(&word, &value, sizeof word);
    const id_entry *entry = open_input(instance, IDS_OF_FLOATS, input);
    if (!entry || UNLIKELY(word << 1 >= FLOAT_EXPONENT << 1))
        return set_slowly(instance, input, STANCE_FLOAT, word);
    // Which instances' floats change is hard to predict, so this has no branch.
    const uint32_t differs = -(uint32_t)(*input_word(instance.group, instance.slot, entry->at) != word);
    change_input_word(instance.group, instance.slot, entry->at, word, entry->bit & differs,
                      entry->compared & differs);
    return STANCE_OK;
}

stance_status stance_set_duration(stance_instance instance, stance_id input, stance_time value)
{
    return stance_set(instance, input, &(stance_value){.type = STANCE_DURATION, .as.duration = value});
}

stance_status stance_set_enum(stance_instance instance, stance_id input, stance_id member)
{
    const id_entry *entry = open_input(instance, IDS_OF_ENUMS, input);
    const id_entry *found = entry ? id_entry_for(&instance.group->chart->ids[IDS_OF_MEMBERS], member) : NULL;
    if (!entry ||
        UNLIKELY(found->id != member || found->index - entry->members.first >= entry->members.count))
        return set_slowly(instance, input, STANCE_ENUM, member);
    store_input_word(instance.group, instance.slot, entry->at, found->index - entry->members.first,
                     entry->bit, entry->compared);
    return STANCE_OK;
}

stance_status stance_send(stance_instance instance, stance_id event, const stance_value *arguments,
                          size_t count)
{
    stance_status status = check_instance(instance);
    if (status)
        return status;
    stance_group *group = instance.group;
    const stance_chart *chart = group->chart;
    uint32_t index = chart_find_quickly(chart, STANCE_ITEM_EVENT, event);
    if (index == TABLE_NONE)
        return STANCE_ERROR_NAME;
    table_range parameters = chart->table.events[index].parameters;
    if (count != parameters.count || (count && !arguments))
        return STANCE_ERROR_ARGUMENT;
    table_cell *cells = group->context.work.parameters;
    for (uint32_t i = 0; i < count && !status; i++)
        status = chart_cell_of_value(chart, chart->table.parameters[parameters.first + i].type, &arguments[i],
                                     &cells[i]);
    if (status)
        return status;
    uint64_t words = (uint64_t)group->inbox_nodes.used + 1 + count;
    if (UNLIKELY(words >= group->inbox_nodes.capacity) &&
        !store_reserve(&group->inbox_nodes, &group->heap, words))
        return STANCE_ERROR_MEMORY;
    inbox_append(group, instance.slot, message_head(index, parameters.count));
    for (uint32_t i = 0; i < count; i++)
        inbox_append(group, instance.slot, cells[i]);
    return STANCE_OK;
}
