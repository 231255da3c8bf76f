// Raised and held events.
#include "verify/machine.h"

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
    m->may_be_held[event] = false;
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

void machine_free_arguments(machine *m, uint32_t event)
{
    table_range parameters = m->table->events[event].parameters;
    for (uint32_t i = 0; i < parameters.count; i++) {
        table_type type = m->table->parameters[parameters.first + i].type;
        interval range =
            m->slice->parameters[parameters.first + i] ? interval_of_type(m->table, type) : only(0);
        m->parameters[i] = term_free(&m->terms, type, range);
    }
}

void machine_forget_held(machine *m)
{
    m->blurred |= m->held_count ? BLURRED_HELD : 0;
    while (m->held_count)
        machine_release(m, m->held[0]);
}

void machine_suspect_held(machine *m)
{
    spend(m, m->events.count);
    for (size_t i = 0; i < m->events.count; i++)
        m->may_be_held[m->events.items[i]] =
            m->is_started && m->table->events[m->events.items[i]].buffer >= 0;
}

// Chooses one of the events that may be held to be the oldest that is enabled, or TABLE_NONE for none.
static uint32_t choose_forgotten(machine *m)
{
    spend(m, m->events.count);
    for (size_t i = 0; i < m->events.count && machine_has_work_left(m); i++) {
        uint32_t event = m->events.items[i];
        if (m->may_be_held[event] && machine_prospect_of(m, event) != TAKEN_NEVER &&
            trail_choose(&m->path, 2))
            return event;
    }
    // One that would have been taken is not held.
    for (size_t i = 0; i < m->events.count && machine_has_work_left(m); i++) {
        uint32_t event = m->events.items[i];
        if (m->may_be_held[event] && machine_prospect_of(m, event) == TAKEN_ALWAYS)
            m->may_be_held[event] = false;
    }
    return TABLE_NONE;
}

static bool take_forgotten(machine *m)
{
    uint32_t event = choose_forgotten(m);
    if (event == TABLE_NONE)
        return false;
    machine_free_arguments(m, event);
    if (!machine_select_reactions(m, event, 0))
        trail_end(&m->path, TRAIL_IMPOSSIBLE);
    if (!machine_count_step(m))
        return false;
    machine_release(m, event);
    machine_take_selected(m);
    return true;
}

bool machine_take_held(machine *m)
{
    // Those from before this step are older than any in the list.
    if (m->fineness.forgets_held && take_forgotten(m))
        return true;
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
