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
    FOR_TARGETS (m->table, line, target)
        if (!is_active(m, target))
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

static void add_unless_beaten(machine *m, uint32_t line)
{
    index_list *selected = &m->selected;
    uint32_t source = m->table->transitions[line].source;
    size_t kept = 0;
    m->work->spent += selected->count;
    m->is_dead |= is_spent(m->work);
    FOR_INDEXES (other, *selected) {
        uint32_t owner = m->table->transitions[other].source;
        if (shape_conflict(m->shape, other, line) &&
            (owner == source || !shape_holds(m->shape, owner, source)))
            return;
    }
    FOR_INDEXES (other, *selected)
        if (!shape_conflict(m->shape, other, line))
            selected->items[kept++] = other;
    selected->count = kept;
    ARRAY_APPEND(m->a->memory, selected, line);
}

uint32_t choose_foreign_exit(machine *m, const stimulus *what, uint32_t state)
{
    m->work->spent += m->a->foreign_exits.count;
    FOR_INDEXES (index, m->a->foreign_exits) {
        uint32_t region = region_of_line(m->survey, index);
        const table_transition *line = &m->table->transitions[index];
        bool is_own = table_has_delay(line->trigger) || line->trigger == TABLE_ON_DONE;
        if ((what ? is_own || !is_triggered(m, line, *what) : !is_own) ||
            !shape_holds(m->shape, state, region) || !is_active(m, region) || !choose(m, 2))
            continue;
        note_loose(m, ITEM_REGION, region, TRACKED);
        if (line->guard != TABLE_NONE)
            assume(m, m->shape->terms.of_code[line->guard], true);
        return index;
    }
    return TABLE_NONE;
}

// Chooses whether a region that is not tracked has a line for the stimulus, if it can have one.
static bool has_foreign_line(machine *m, uint32_t region, stimulus what, bool needs_target)
{
    const site_list lines =
        sites_within(listeners_of(m->shape, what.trigger, what.cause), region, m->shape->states[region].end);
    for (size_t i = 0; i < lines.count && what.trigger != TABLE_ON_DONE; i++) {
        m->work->spent += 4;
        if (needs_target && !m->table->transitions[lines.items[i].line].targets.count)
            continue;
        bool has_line = choose(m, 2);
        note_loose(m, ITEM_REGION, region, TRACKED);
        m->has_foreign_step |= has_line;
        return has_line;
    }
    return false;
}

// Whether a line of an earlier region exits the state, and so wins over each line with a target that it has.
static bool is_overruled(machine *m, uint32_t state)
{
    m->work->spent += m->selected.count;
    FOR_INDEXES (line, m->selected)
        if (shape_exits(m->shape, line, state) &&
            !shape_holds(m->shape, m->table->transitions[line].source, state))
            return true;
    return false;
}

// A line that exits a region loses to one that this has picked before.
static void offer(machine *m, uint32_t line, stimulus what)
{
    if (line == TABLE_NONE || list_has(&m->offered, line) || !ARRAY_APPEND(m->a->memory, &m->offered, line))
        return;
    if (m->a->levels[region_of_line(m->survey, line)])
        FOR_INDEXES (region, m->foreign_regions)
            if (shape_exits(m->shape, line, region) && has_foreign_line(m, region, what, true))
                return;
    add_unless_beaten(m, line);
}

// A region that is not tracked may keep an event from the states around it, leave them, or win over their
// lines.
static void consult_foreign_region(machine *m, uint32_t region, stimulus what)
{
    uint32_t outer = pick_for(m, region, what);
    size_t kept = 0;
    bool is_when = what.trigger == TABLE_WHEN;
    if (outer != TABLE_NONE && !list_has(&m->offered, outer) &&
        (is_when || !has_foreign_line(m, region, what, false)))
        offer(m, outer, what);
    if (is_when && outer != TABLE_NONE)
        return;
    if (!is_overruled(m, region))
        offer(m, choose_foreign_exit(m, &what, region), what);
    ARRAY_APPEND(m->a->memory, &m->foreign_regions, region);
    FOR_INDEXES (line, m->selected)
        if (!is_state_tracked(m, m->table->transitions[line].source) ||
            !shape_holds(m->shape, m->table->transitions[line].source, region) ||
            !shape_exits(m->shape, line, region) || !has_foreign_line(m, region, what, true))
            m->selected.items[kept++] = line;
    m->selected.count = kept;
}

bool select_lines(machine *m, stimulus what)
{
    const uint32_t count = m->table->count[TABLE_STATES];
    m->selected.count = m->offered.count = m->foreign_regions.count = 0;
    m->has_foreign_step = false;
    m->stamp++;
    for (uint32_t state = 0, next; state < count && !m->is_dead; state = next) {
        next = next_active(m, state + 1);
        if (next < m->shape->states[state].end || (what.trigger == TABLE_WHEN && is_overruled(m, state)))
            continue;
        if (!is_state_tracked(m, state))
            consult_foreign_region(m, state, what);
        else
            offer(m, pick_for(m, state, what), what);
    }
    return m->selected.count || m->has_foreign_step;
}
