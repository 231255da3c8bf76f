// The runtime's own structs and inline functions, for the recorder and the attach library.
//
// Both are compiled apart from the runtime, whose inner functions they therefore cannot call. Those are
// declared here as ordinary functions, since a static one that is never defined is an error.
#ifndef RECORD_INTERNALS_H
#define RECORD_INTERNALS_H

#include "runtime/load/memory.h"

#pragma push_macro("INTERNAL")
#undef INTERNAL
#define INTERNAL
#include "runtime/instance/group.h"
#pragma pop_macro("INTERNAL")

// At the end of a tick, those that are told first see the inputs that the tick saw.
static inline void add_first_observer(stance_group *group, group_observer *added)
{
    added->next = group->observers;
    group->observers = added;
}

static inline void add_last_observer(stance_group *group, group_observer *added)
{
    group_observer **link = &group->observers;
    while (*link)
        link = &(*link)->next;
    *link = added;
    added->next = NULL;
}

static inline void remove_observer(stance_group *group, const group_observer *removed)
{
    group_observer **link = &group->observers;
    while (*link != removed)
        link = &(*link)->next;
    *link = removed->next;
}

static inline bool is_about(const sighting *seen, stance_instance instance)
{
    return seen->slot == TABLE_NONE ||
           (seen->slot == instance.slot &&
            instance.group->columns.generations[seen->slot] == instance.generation);
}

static inline table_cell cell_of(stance_instance instance, uint32_t value)
{
    const stance_group *group = instance.group;
    const chart_value *place = &group->chart->values[value];
    const columns *c = &group->columns;
    if (place->home == HOME_CONDITION)
        return (c->conditions[instance.slot] & place->at) != 0;
    return place->home == HOME_COLUMN
               ? read_words(c->inputs + place->at * c->capacity + instance.slot, c->capacity, place->type)
               : read_words((uint32_t *)(void *)(record_bytes(group, instance.slot) + place->at), 1,
                            place->type);
}

// Copies as many whole characters as fit, and puts `_` for quotes and control characters.
static inline void copy_label(char *label, size_t size, const char *text)
{
    size_t length = 0;
    while (length < size - 1 && text[length])
        length++;
    while (length && ((uint8_t)text[length] & 0xC0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        label[i] = (char)((uint8_t)text[i] < ' ' || text[i] == '"' || text[i] == 0x7F ? '_' : text[i]);
    label[length] = '\0';
}

static inline void tell_error(stance_error *error, stance_status status, const char *message)
{
    if (error)
        *error = (stance_error){status, message};
}

#endif
