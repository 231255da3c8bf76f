// Raised and held events.
#include "analysis/verify/machine.h"

static uint32_t parameter_count(const machine *m, uint32_t event)
{
    return m->table->events[event].parameters.count;
}

void machine_raise(machine *m, uint32_t cause, const operand *arguments, uint32_t count)
{
    spend(m, 4 + count);
    ARRAY_APPEND(m->memory, &m->raised, known(cause));
    for (uint32_t i = 0; i < count; i++)
        ARRAY_APPEND(m->memory, &m->raised, arguments[i]);
}

void machine_release(machine *m, uint32_t event)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < m->held_count; i++)
        if (m->held[i] != event)
            m->held[kept++] = m->held[i];
    if (kept == m->held_count)
        return;
    m->held_count = kept;
    zone_remove(&m->zone, expiry_moment(m, event));
    for (uint32_t i = 0; i < parameter_count(m, event); i++)
        *slot_value(m, m->event_slots[event] + i) = known(0);
}

static void hold(machine *m, uint32_t event)
{
    const table_message *message = &m->table->events[event];
    m->held[m->held_count++] = event;
    zone_set(&m->zone, expiry_moment(m, event), only(message->buffer + 1));
    for (uint32_t i = 0; i < message->parameters.count; i++)
        if (m->slice->parameters[message->parameters.first + i])
            *slot_value(m, m->event_slots[event] + i) = m->parameters[i];
}

bool machine_receive(machine *m, uint32_t event)
{
    if (!m->slice->causes[event] || m->is_done)
        return false;
    machine_release(m, event);
    if (machine_select_reactions(m, event, 0))
        machine_take_selected(m);
    else if (m->table->events[event].buffer >= 0)
        hold(m, event);
    else
        return false;
    return true;
}

bool machine_take_raised(machine *m)
{
    if (m->raised_first == m->raised.count || !machine_count_step(m))
        return false;
    const operand *letter = &m->raised.items[m->raised_first];
    uint32_t cause = (uint32_t)letter->key;
    if (cause == cause_of_done(m)) {
        m->raised_first += 2;
        if (machine_select_reactions(m, cause, (uint32_t)letter[1].key))
            machine_take_selected(m);
    } else {
        m->raised_first += 1 + parameter_count(m, cause);
        memcpy(m->parameters, letter + 1, parameter_count(m, cause) * sizeof *letter);
        machine_receive(m, cause);
    }
    return true;
}

bool machine_take_held(machine *m)
{
    for (uint32_t i = 0; i < m->held_count; i++) {
        uint32_t event = m->held[i];
        for (uint32_t k = 0; k < parameter_count(m, event); k++)
            m->parameters[k] = *slot_value(m, m->event_slots[event] + k);
        if (!machine_select_reactions(m, event, 0))
            continue;
        if (!machine_count_step(m))
            return false;
        machine_release(m, event);
        machine_take_selected(m);
        return true;
    }
    return false;
}
