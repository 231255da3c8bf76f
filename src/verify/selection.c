// Selects the transitions that are taken together.
#include "verify/machine.h"

static bool exit_the_same(const shaped_transition *a, const shaped_transition *b)
{
    for (size_t i = 0; i < a->spans.count; i++)
        for (size_t k = 0; k < b->spans.count; k++)
            if (greater(a->spans.items[i].first, b->spans.items[k].first) <
                lesser(a->spans.items[i].end, b->spans.items[k].end))
                return true;
    return false;
}

// Of two that conflict the earlier wins, unless the later one's state is inside its own.
static void select_unless_beaten(machine *m, uint32_t index)
{
    const shaped_transition *all = m->shape->transitions;
    uint32_t source = m->table->transitions[index].source, kept = 0;
    spend(m, 2 * m->selected_count);
    for (uint32_t i = 0; i < m->selected_count; i++) {
        uint32_t other = m->table->transitions[m->selected[i]].source;
        if (exit_the_same(&all[index], &all[m->selected[i]]) &&
            (other == source || !shape_holds(m->shape, other, source)))
            return;
    }
    for (uint32_t i = 0; i < m->selected_count; i++)
        if (!exit_the_same(&all[index], &all[m->selected[i]]))
            m->selected[kept++] = m->selected[i];
    m->selected[kept] = index;
    m->selected_count = kept + 1;
}

static bool holds_in_place(const machine *m, uint32_t index)
{
    table_range targets = m->table->transitions[index].targets;
    bool holds = m->shape->transitions[index].can_hold;
    for (uint32_t i = 0; holds && i < targets.count; i++)
        holds = m->is_active[target_state(m->table, listed(m->table, targets, i))];
    return holds;
}

static uint32_t enabled_when(machine *m, uint32_t state)
{
    const index_list *whens = &m->shape->states[state].whens;
    for (size_t i = 0; i < whens->count && slice_has_state(m->slice, state); i++)
        if (machine_guard_holds(m, m->table->transitions[whens->items[i]].guard))
            return holds_in_place(m, whens->items[i]) ? TABLE_NONE : whens->items[i];
    return TABLE_NONE;
}

bool machine_select_whens(machine *m)
{
    uint32_t skipped_until = 0;
    m->selected_count = 0;
    spend(m, m->active_count);
    for (uint32_t i = 0; i < m->active_count && !m->is_done; i++) {
        uint32_t state = m->active[i], enabled = state < skipped_until ? TABLE_NONE : enabled_when(m, state);
        if (enabled == TABLE_NONE)
            continue;
        select_unless_beaten(m, enabled);
        skipped_until = m->shape->states[state].end;
    }
    return m->selected_count > 0;
}

static bool waits_for(const machine *m, const table_transition *transition, uint32_t cause)
{
    uint32_t first = transition->trigger == TABLE_ON_MARKER ? m->table->count[TABLE_EVENTS] : 0;
    spend(m, 1 + transition->causes.count / 2);
    for (uint32_t i = 0; i < transition->causes.count; i++)
        if (first + listed(m->table, transition->causes, i) == cause)
            return true;
    return transition->trigger == TABLE_ON_DONE && cause == cause_of_done(m);
}

// Returns whether the state has an enabled transition for the cause.
static bool select_in_state(machine *m, uint32_t state, uint32_t cause)
{
    const index_list *reactions = &m->shape->states[state].reactions;
    for (size_t i = 0; i < reactions->count && slice_has_state(m->slice, state); i++) {
        const table_transition *transition = &m->table->transitions[reactions->items[i]];
        if (waits_for(m, transition, cause) && machine_guard_holds(m, transition->guard)) {
            select_unless_beaten(m, reactions->items[i]);
            return true;
        }
    }
    return false;
}

bool machine_select_reactions(machine *m, uint32_t cause, uint32_t done_state)
{
    m->selected_count = 0;
    if (m->is_done)
        return false;
    if (cause == cause_of_done(m))
        return m->is_active[done_state] && select_in_state(m, done_state, cause);
    m->search++;
    spend(m, 2 * m->active_count);
    for (uint32_t i = 0; i < m->active_count; i++) {
        uint32_t state = m->active[i];
        if (i + 1 < m->active_count && shape_holds(m->shape, state, m->active[i + 1]))
            continue;
        for (; state != TABLE_NONE && m->searched_in[state] != m->search;
             state = m->table->states[state].parent) {
            m->searched_in[state] = m->search;
            if (select_in_state(m, state, cause))
                break;
        }
    }
    return m->selected_count > 0;
}

event_prospect machine_prospect_of(const machine *m, uint32_t event)
{
    event_prospect prospect = TAKEN_NEVER;
    spend(m, m->active_count);
    for (uint32_t i = 0; i < m->active_count && !m->is_done; i++) {
        const index_list *reactions = &m->shape->states[m->active[i]].reactions;
        for (size_t k = 0; k < reactions->count && slice_has_state(m->slice, m->active[i]); k++) {
            const table_transition *transition = &m->table->transitions[reactions->items[k]];
            if (!waits_for(m, transition, event))
                continue;
            if (transition->guard == TABLE_NONE)
                return TAKEN_ALWAYS;
            prospect = TAKEN_IF_GUARD_HOLDS;
        }
    }
    return prospect;
}

uint32_t machine_list_awaited(machine *m)
{
    uint32_t count = 0;
    m->search++;
    for (uint32_t i = 0; i < m->active_count; i++) {
        const index_list *reactions = &m->shape->states[m->active[i]].reactions;
        for (size_t k = 0; k < reactions->count; k++) {
            const table_transition *transition = &m->table->transitions[reactions->items[k]];
            spend(m, (uint64_t)greater(transition->causes.count, 1));
            for (uint32_t n = 0; transition->trigger == TABLE_ON_EVENT && n < transition->causes.count; n++)
                m->awaited_in[listed(m->table, transition->causes, n)] = m->search;
        }
    }
    for (size_t i = 0; i < m->events.count; i++) {
        uint32_t event = m->events.items[i];
        if (m->awaited_in[event] == m->search || m->table->events[event].buffer >= 0)
            m->awaited[count++] = event;
    }
    spend(m, m->active_count + m->events.count);
    return count;
}
