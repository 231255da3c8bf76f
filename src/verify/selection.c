// Selects the lines that an event, a marker, a `done` or settling takes.
#include "verify/machine.h"

uint32_t next_active(const machine *m, uint32_t state)
{
    const uint32_t count = m->table->count[TABLE_STATES];
    while (state < count) {
        uint64_t rest = (uint64_t)m->state[m->a->active_at + state / 64] >> state % 64;
        if (rest)
            return state + lowest_bit(rest);
        state += 64 - state % 64;
    }
    return count;
}

static bool is_triggered(const machine *m, const table_transition *line, stimulus what)
{
    if (line->trigger != what.trigger)
        return false;
    if (what.trigger == TABLE_ON_MARKER && line->layer != TABLE_NONE && line->layer != what.layer)
        return false;
    for (uint32_t i = 0; i < line->causes.count; i++)
        if (listed(m->table, line->causes, i) == what.cause)
            return true;
    return what.trigger == TABLE_WHEN || (what.trigger == TABLE_ON_DONE && line->source == what.cause);
}

static bool holds(const machine *m, uint32_t line)
{
    table_range targets = m->table->transitions[line].targets;
    for (uint32_t i = 0; i < targets.count; i++)
        if (!is_active(m, table_target_state(m->table, listed(m->table, targets, i))))
            return false;
    return m->shape->exits[line].can_hold;
}

// The line that a state itself offers, or TABLE_NONE. Each guard is decided once in a selection.
static uint32_t pick_of(machine *m, uint32_t state, stimulus what)
{
    const index_list *lines = &m->shape->states[state].lines;
    if (m->stamps[state] == m->stamp)
        return m->picks[state];
    m->stamps[state] = m->stamp;
    m->picks[state] = TABLE_NONE;
    m->work->spent += 2 + lines->count / 2;
    for (size_t i = 0; i < lines->count && is_state_tracked(m, state) && !m->is_dead; i++) {
        const table_transition *line = &m->table->transitions[lines->items[i]];
        if (is_triggered(m, line, what) && guard_holds(m, line->guard))
            return m->picks[state] =
                       what.trigger == TABLE_WHEN && holds(m, lines->items[i]) ? TABLE_NONE : lines->items[i];
    }
    return TABLE_NONE;
}

// A `when` is looked for from the outside in, and any other line from the leaf outward.
static uint32_t pick_for(machine *m, uint32_t state, stimulus what)
{
    if (state == TABLE_NONE)
        return TABLE_NONE;
    uint32_t parent = m->table->states[state].parent;
    uint32_t first = what.trigger == TABLE_WHEN ? pick_for(m, parent, what) : pick_of(m, state, what);
    return first != TABLE_NONE          ? first
           : what.trigger == TABLE_WHEN ? pick_of(m, state, what)
                                        : pick_for(m, parent, what);
}

// Each line exits a subtree or some regions of a parallel, so it is enough to look at the tops of those.
static bool exits_top_of(machine *m, uint32_t line, uint32_t other)
{
    uint32_t domain = m->shape->exits[other].domain;
    if (domain == TABLE_NONE)
        return true;
    for (uint32_t child = next_active(m, domain + 1); child < m->shape->states[domain].end;
         child = next_active(m, m->shape->states[child].end)) {
        m->work->spent += 4;
        if (shape_exits(m->shape, other, child) && shape_exits(m->shape, line, child))
            return true;
    }
    return false;
}

static bool conflict(machine *m, uint32_t a, uint32_t b)
{
    return m->table->transitions[a].targets.count && m->table->transitions[b].targets.count &&
           (exits_top_of(m, a, b) || exits_top_of(m, b, a));
}

static void add_unless_beaten(machine *m, uint32_t line)
{
    index_list *selected = &m->selected;
    uint32_t source = m->table->transitions[line].source;
    size_t kept = 0;
    m->work->spent += selected->count;
    m->is_dead |= is_spent(m->work);
    for (size_t i = 0; i < selected->count; i++) {
        uint32_t rival = m->table->transitions[selected->items[i]].source;
        if (conflict(m, selected->items[i], line) &&
            (rival == source || !shape_holds(m->shape, rival, source)))
            return;
    }
    for (size_t i = 0; i < selected->count; i++)
        if (!conflict(m, selected->items[i], line))
            selected->items[kept++] = selected->items[i];
    selected->count = kept;
    ARRAY_APPEND(m->a->memory, selected, line);
}

bool select_lines(machine *m, stimulus what)
{
    const uint32_t count = m->table->count[TABLE_STATES];
    m->selected.count = m->offered.count = 0;
    m->stamp++;
    for (uint32_t state = 0, next; state < count && !m->is_dead; state = next) {
        next = next_active(m, state + 1);
        if (next < m->shape->states[state].end)
            continue;
        uint32_t line = pick_for(m, state, what);
        if (line != TABLE_NONE && !list_has(&m->offered, line) &&
            ARRAY_APPEND(m->a->memory, &m->offered, line))
            add_unless_beaten(m, line);
    }
    return m->selected.count;
}
