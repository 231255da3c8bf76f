// Clocks: the deadlines of timers, waits, edges and buffers. One that is timed also has a row in the zone.
// Any other may come whenever time has passed.
//
// A zone is a set of tuples of deadlines, given by a bound on the difference of each two, in whole flicks.
// Row 0 is the present. Each bound is as tight as the others imply.
#include "verify/machine.h"

// The most that the deadline of row a can lie after that of row b, or FOREVER.
static int64_t *bound_at(const machine *m, uint32_t a, uint32_t b)
{
    return &m->state[m->a->zone_at + a * m->a->zone_order + b];
}

// A sum that is out of range becomes a weaker bound.
static int64_t sum(int64_t a, int64_t b)
{
    return a >= FOREVER || b >= FOREVER ? FOREVER : greater(lesser(a + b, FOREVER), -FOREVER);
}

// Moves a deadline by any amount in a range. Time passes by moving the present.
static void move_row(machine *m, uint32_t row, interval amount)
{
    m->work->spent += 2 * (uint64_t)m->a->zone_order;
    for (uint32_t i = 0; i < m->a->zone_order; i++) {
        *bound_at(m, row, i) = i == row ? 0 : sum(*bound_at(m, row, i), amount.high);
        *bound_at(m, i, row) = i == row ? 0 : sum(*bound_at(m, i, row), -amount.low);
    }
}

static const interval any_amount = {-FOREVER, FOREVER};

// Goes on only with the tuples in which a lies at most `bound` after b.
static void limit(machine *m, uint32_t a, uint32_t b, int64_t bound)
{
    const uint32_t order = m->a->zone_order;
    int64_t *bounds = bound_at(m, 0, 0);
    m->work->spent += order * order / 4;
    m->is_dead |= sum(*bound_at(m, b, a), bound) < 0;
    if (m->is_dead || bound >= *bound_at(m, a, b))
        return;
    for (uint32_t i = 0; i < order; i++) {
        int64_t through = sum(bounds[i * order + a], bound);
        for (uint32_t k = 0; k < order && through < FOREVER; k++)
            bounds[i * order + k] = lesser(bounds[i * order + k], sum(through, bounds[b * order + k]));
    }
}

// The same for how long after a row's deadline that of an item lies, if it is timed.
static void confine(machine *m, uint32_t item, uint32_t row, interval wait)
{
    if (!m->a->zone_indexes[item])
        return;
    limit(m, m->a->zone_indexes[item], row, wait.high);
    limit(m, row, m->a->zone_indexes[item], -wait.low);
}

static bool is_running(int64_t clock)
{
    return clock != CLOCK_OFF && clock != CLOCK_FROZEN;
}

void reset_zone(machine *m)
{
    for (uint32_t i = 0; m->a->zone_order > 1 && i < m->a->zone_order; i++)
        move_row(m, i, any_amount);
}

void stop_clock(machine *m, uint32_t item)
{
    if (!m->a->slots[item] || !clock_of(m, item))
        return;
    m->state[m->a->slots[item]] = CLOCK_OFF;
    if (m->a->zone_indexes[item])
        move_row(m, m->a->zone_indexes[item], any_amount);
}

void start_clock(machine *m, uint32_t item, interval wait, uint32_t counted)
{
    bool is_frozen = m->head->is_in_burst && wait.low >= STANCE_MILLISECOND;
    if (counted != TABLE_NONE)
        add_count(m, counted, COUNT_INSTANTS, wait.high > 0 && !is_frozen);
    if (!m->a->slots[item])
        return;
    stop_clock(m, item);
    wait = (interval){greater(wait.low, 0), greater(wait.high, 0)};
    m->state[m->a->slots[item]] = is_frozen   ? CLOCK_FROZEN
                                  : wait.low  ? CLOCK_WAITING
                                  : wait.high ? CLOCK_MAYBE
                                              : CLOCK_DUE;
    if (!is_frozen)
        confine(m, item, 0, wait);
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
    note_vague(m, is_single(wait) ? 0 : VAGUE_WAIT);
    start_clock(m, item, (interval){greater(wait.low, least), greater(wait.high, least)}, counted);
    if (!m->a->zone_indexes[item])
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
            confine(m, item, m->a->zone_indexes[other.item],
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
    move_row(m, m->a->zone_indexes[item], shift);
    confine(m, item, 0, wait);
}

static void note_untimed(machine *m, uint32_t item)
{
    if (m->a->levels[item] < TIMED)
        note(m, TRAIL_LOOSE, item, TIMED);
}

void assume_due(machine *m, uint32_t item, bool is_due)
{
    note_untimed(m, item);
    m->state[m->a->slots[item]] = is_due ? CLOCK_DUE : CLOCK_WAITING;
    confine(m, item, 0, is_due ? only(0) : (interval){1, FOREVER});
}

bool decide_due(machine *m, uint32_t item)
{
    if (clock_of(m, item) == CLOCK_MAYBE)
        assume_due(m, item, choose(m, 2));
    return clock_of(m, item) == CLOCK_DUE;
}

void pass_time(machine *m, bool to_instant)
{
    note(m, to_instant ? TRAIL_ADVANCE : TRAIL_TICK, 0, 0);
    m->work->spent += 2 * m->a->clocks.count;
    if (m->a->zone_order > 1)
        move_row(m, 0, (interval){to_instant, FOREVER});
    FOR_INDEXES (item, m->a->clocks) {
        if (clock_of(m, item) != CLOCK_WAITING)
            continue;
        note_untimed(m, item);
        confine(m, item, 0, (interval){!to_instant, FOREVER});
        m->state[m->a->slots[item]] = to_instant ? CLOCK_MAYBE : CLOCK_WAITING;
    }
    FOR_INDEXES (layer, m->a->layers)
        if (is_outlined(m->a, layer))
            pass_time_in_outline(m, layer);
    if (!to_instant)
        return;
    FOR_INDEXES (event, m->a->held_events) {
        const uint32_t item = item_of(m->survey, ITEM_EVENT, event);
        if (is_timed(m->a, ITEM_EVENT, event) && decide_due(m, item))
            stop_clock(m, item);
    }
}

void resolve_clocks(machine *m)
{
    FOR_INDEXES (item, m->a->clocks)
        if (decide_due(m, item))
            stop_clock(m, item);
}

interval elapsed_of(machine *m, uint32_t state)
{
    interval range = {0, TABLE_TIME_LIMIT};
    m->work->spent += m->shape->states[state].lines.count;
    FOR_INDEXES (line, m->shape->states[state].lines) {
        const uint32_t slot = slot_of(m->a, ITEM_LINE, line);
        const int64_t clock = slot ? m->state[slot] : CLOCK_OFF;
        if (m->table->transitions[line].trigger != TABLE_AFTER || clock == CLOCK_OFF)
            continue;
        interval delay = term_of_code(m->shape, m->table->transitions[line].delay)->range;
        range.low = greater(range.low, clock == CLOCK_DUE ? delay.low : 0);
        range.high =
            lesser(range.high, greater(delay.high - (clock == CLOCK_WAITING || clock == CLOCK_FROZEN), 0));
    }
    m->is_dead |= is_empty(range);
    return is_empty(range) ? only(0) : range;
}
