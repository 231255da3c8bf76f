// Clocks: the deadlines of timers, waits, edges and buffers. One that is timed also has a row in the zone.
// Any other may come whenever time has passed.
#include "verify/machine.h"

static zone zone_of(machine *m)
{
    m->work->spent += m->a->zone_order * m->a->zone_order / 2;
    return (zone){m->state + m->a->zone_at, m->a->zone_order};
}

static void confine(machine *m, uint32_t item, interval wait)
{
    if (m->a->zone_indexes[item])
        m->is_dead |= !zone_confine(zone_of(m), m->a->zone_indexes[item], 0, wait);
}

static bool is_running(int64_t clock)
{
    return clock != CLOCK_OFF && clock != CLOCK_FROZEN;
}

void reset_zone(machine *m)
{
    for (uint32_t i = 0; m->a->zone_order > 1 && i < m->a->zone_order; i++)
        zone_free(zone_of(m), i);
}

void stop_clock(machine *m, uint32_t item)
{
    if (!m->a->slots[item] || !clock_of(m, item))
        return;
    note(m, (trail_entry){TRAIL_STOP, item, {0, 0}});
    m->state[m->a->slots[item]] = CLOCK_OFF;
    if (m->a->zone_indexes[item])
        zone_free(zone_of(m), m->a->zone_indexes[item]);
}

void start_clock(machine *m, uint32_t item, interval wait, uint32_t counted)
{
    bool is_frozen = m->head->is_in_burst && wait.low >= STANCE_MILLISECOND;
    if (counted != TABLE_NONE)
        count_instants(m, counted, wait.high > 0 && !is_frozen);
    if (item == TABLE_NONE || !m->a->slots[item])
        return;
    stop_clock(m, item);
    wait = (interval){greater(wait.low, 0), greater(wait.high, 0)};
    m->state[m->a->slots[item]] = is_frozen   ? CLOCK_FROZEN
                                  : wait.low  ? CLOCK_WAITING
                                  : wait.high ? CLOCK_MAYBE
                                              : CLOCK_DUE;
    note(m, (trail_entry){TRAIL_START, item, wait});
    if (!is_frozen)
        confine(m, item, wait);
}

static related_wait relate(const machine *m, uint32_t item, uint32_t delay)
{
    const term *node = term_at(m->shape, delay), *second = term_at(m->shape, node->arguments[1]);
    if ((node->operation == OP_TIME_ADD || node->operation == OP_TIME_SUBTRACT) && is_single(second->range))
        return (related_wait){item, node->arguments[0],
                              node->operation == OP_TIME_ADD ? second->range.low : -second->range.low};
    return (related_wait){item, delay, 0};
}

// Timers that start together for one tunable length end together.
void start_clock_for(machine *m, uint32_t item, uint32_t delay, int64_t least, uint32_t counted)
{
    interval wait = value_of(m, delay);
    start_clock(m, item, (interval){greater(wait.low, least), greater(wait.high, least)}, counted);
    if (item == TABLE_NONE || !m->a->zone_indexes[item])
        return;
    related_wait own = relate(m, item, delay);
    bool is_related = !least && term_at(m->shape, delay)->reads == READS_INPUT;
    size_t kept = 0;
    for (size_t i = 0; i < m->related_waits.count; i++) {
        related_wait other = m->related_waits.items[i];
        if (other.item == item)
            continue;
        m->related_waits.items[kept++] = other;
        if (is_related && other.base == own.base && is_running(clock_of(m, other.item)) &&
            is_running(clock_of(m, item)))
            m->is_dead |= !zone_confine(zone_of(m), m->a->zone_indexes[item], m->a->zone_indexes[other.item],
                                        interval_hull(only(0), only(own.offset - other.offset)));
    }
    m->related_waits.count = kept;
    if (is_related)
        ARRAY_APPEND(m->a->memory, &m->related_waits, own);
}

void shift_clock(machine *m, uint32_t item, interval wait, interval shift)
{
    if (!m->a->zone_indexes[item] || m->head->is_in_burst || clock_of(m, item) != CLOCK_WAITING ||
        wait.low < 1) {
        start_clock(m, item, wait, item);
        return;
    }
    note(m, (trail_entry){TRAIL_START, item, wait});
    zone_move(zone_of(m), m->a->zone_indexes[item], shift);
    confine(m, item, wait);
}

static bool is_after_another(const machine *m, const term *wait)
{
    const index_list *waits = &m->survey->waits[wait->operand];
    for (size_t i = 0; i < waits->count; i++) {
        const term *other = term_at(m->shape, waits->items[i]);
        uint32_t slot = slot_of(m->a, ITEM_TERM, waits->items[i]);
        if (other->operation == OP_REACHED && other->bounds.low < wait->bounds.low && slot && m->state[slot])
            return true;
    }
    return false;
}

static void note_untimed(machine *m, uint32_t item)
{
    if (m->a->levels[item] < TIMED)
        note(m, (trail_entry){TRAIL_LOOSE, item, only(TIMED)});
}

void assume_due(machine *m, uint32_t item, bool is_due)
{
    note_untimed(m, item);
    m->state[m->a->slots[item]] = is_due ? CLOCK_DUE : CLOCK_WAITING;
    note(m, (trail_entry){is_due ? TRAIL_DUE : TRAIL_NOT_DUE, item, {0, 0}});
    confine(m, item, is_due ? only(0) : (interval){1, FOREVER});
}

bool decide_due(machine *m, uint32_t item)
{
    if (clock_of(m, item) == CLOCK_MAYBE)
        assume_due(m, item, choose(m, 2));
    return clock_of(m, item) == CLOCK_DUE;
}

// Of one state's waits, only the shortest that is still running can come next.
static bool can_come(const machine *m, uint32_t item)
{
    if (kind_of_item(m->survey, item) != ITEM_TERM)
        return true;
    const term *node = term_at(m->shape, item - item_of(m->survey, ITEM_TERM, 0));
    return node->operation != OP_REACHED || !is_after_another(m, node);
}

void pass_time(machine *m, bool to_instant)
{
    const index_list *clocks = &m->a->clocks;
    note(m, (trail_entry){to_instant ? TRAIL_ADVANCE : TRAIL_TICK, 0, {0, 0}});
    m->work->spent += 2 * clocks->count;
    if (m->a->zone_order > 1)
        zone_move(zone_of(m), 0, (interval){to_instant, FOREVER});
    for (size_t i = 0; i < clocks->count; i++) {
        uint32_t item = clocks->items[i];
        if (clock_of(m, item) != CLOCK_WAITING)
            continue;
        bool may_be_due = to_instant && can_come(m, item);
        note_untimed(m, item);
        confine(m, item, (interval){!may_be_due, FOREVER});
        m->state[m->a->slots[item]] = may_be_due ? CLOCK_MAYBE : CLOCK_WAITING;
    }
    for (size_t i = 0; i < m->a->layers.count; i++)
        if (is_outlined(m->a, m->a->layers.items[i]))
            pass_time_in_outline(m, m->a->layers.items[i]);
    for (size_t i = 0; to_instant && i < m->a->held_events.count; i++) {
        uint32_t event = m->a->held_events.items[i], item = item_of(m->survey, ITEM_EVENT, event);
        if (is_timed(m->a, ITEM_EVENT, event) && decide_due(m, item))
            stop_clock(m, item);
    }
}

void resolve_clocks(machine *m)
{
    for (size_t i = 0; i < m->a->clocks.count; i++)
        if (decide_due(m, m->a->clocks.items[i]))
            stop_clock(m, m->a->clocks.items[i]);
}

interval elapsed_of(machine *m, uint32_t state)
{
    const index_list *lines = &m->shape->states[state].lines;
    interval range = {0, TABLE_TIME_LIMIT};
    m->work->spent += lines->count;
    for (size_t i = 0; i < lines->count; i++) {
        const table_transition *line = &m->table->transitions[lines->items[i]];
        uint32_t slot = slot_of(m->a, ITEM_LINE, lines->items[i]);
        if (line->trigger != TABLE_AFTER || !slot || !m->state[slot])
            continue;
        interval delay = term_of_code(m->shape, line->delay)->range;
        int64_t clock = m->state[slot];
        range.low = greater(range.low, clock == CLOCK_DUE ? delay.low : 0);
        range.high =
            lesser(range.high, greater(delay.high - (clock == CLOCK_WAITING || clock == CLOCK_FROZEN), 0));
    }
    m->is_dead |= is_empty(range);
    return is_empty(range) ? only(0) : range;
}
