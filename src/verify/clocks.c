// Timers and `elapsed`, as moments in the zone.
#include "verify/machine.h"

static bool is_entry(const machine *m, uint32_t moment)
{
    return moment >= m->zone.first_entry;
}

static void add_reading(machine *m, operand value, uint32_t moment)
{
    const time_log *log = m->zone.log;
    ARRAY_APPEND(m->memory, &m->readings, (time_reading){value, moment});
    if (!log)
        return;
    uint32_t now = log->variables[MOMENT_NOW], other = log->variables[moment];
    ARRAY_APPEND(m->memory, &m->links,
                 is_entry(m, moment) ? (time_link){value, now, other} : (time_link){value, other, now});
}

static void apply_reading(machine *m, time_reading reading)
{
    if (!is_running(m))
        return;
    interval wait = zone_wait(&m->zone, reading.moment);
    if (is_entry(m, reading.moment)) {
        term_assume(&m->terms, reading.value, (interval){-wait.high, -wait.low});
        zone_assume(&m->zone, MOMENT_NOW, reading.moment, range_of(&m->terms, reading.value));
    } else {
        term_assume(&m->terms, reading.value, wait);
        zone_assume(&m->zone, reading.moment, MOMENT_NOW, range_of(&m->terms, reading.value));
    }
}

void machine_apply_readings(machine *m)
{
    for (size_t i = 0; i < m->readings.count; i++)
        apply_reading(m, m->readings.items[i]);
}

void machine_end_moment(machine *m, uint32_t moment)
{
    for (size_t i = m->readings.count; i-- > 0;) {
        if (m->readings.items[i].moment != moment)
            continue;
        apply_reading(m, m->readings.items[i]);
        m->readings.items[i] = m->readings.items[--m->readings.count];
    }
    zone_remove(&m->zone, moment);
}

// A delay as some term plus a constant. It is not exact if the sum can saturate or be raised to the least
// delay, which only brings two such delays nearer to each other.
typedef struct {
    operand base;
    int64_t offset, least;
    bool is_exact;
} delay_parts;

static delay_parts split_delay(const machine *m, operand delay)
{
    const term *terms = m->terms.all.items, *it = &terms[delay.term];
    delay_parts parts = {delay, 0, INT64_MIN, true};
    if (it->kind == OP_TIME_MAX && !it->arguments[1].term) {
        parts = (delay_parts){it->arguments[0], 0, it->arguments[1].key, false};
        it = &terms[parts.base.term];
    }
    bool adds = it->kind == OP_TIME_ADD;
    if ((adds || it->kind == OP_TIME_SUBTRACT) && !it->arguments[1].term) {
        parts.base = it->arguments[0];
        parts.offset = adds ? it->arguments[1].key : -it->arguments[1].key;
        parts.is_exact &= it->range.high < TABLE_TIME_LIMIT;
    }
    return parts;
}

// Timers that start together from one unknown value keep their distance.
static void relate_delays(machine *m, operand delay, uint32_t moment)
{
    delay_parts own = split_delay(m, delay);
    for (size_t i = 0; i < m->readings.count; i++) {
        time_reading reading = m->readings.items[i];
        delay_parts other = split_delay(m, reading.value);
        if (is_entry(m, reading.moment) || !same_operand(own.base, other.base))
            continue;
        interval distance = only(own.offset - other.offset);
        if (own.is_exact && other.is_exact)
            zone_assume(&m->zone, moment, reading.moment, distance);
        else if (own.least == other.least)
            zone_assume(&m->zone, moment, reading.moment, interval_hull(distance, only(0)));
    }
}

void machine_start_timer(machine *m, uint32_t transition)
{
    if (!m->slice->timers[transition])
        return;
    const table_transition *timer = &m->table->transitions[transition];
    int64_t least = timer->trigger == TABLE_EVERY ? STANCE_MILLISECOND : 0;
    operand delay = machine_evaluate(m, timer->delay);
    if (range_of(&m->terms, delay).low < least)
        delay = term_of(&m->terms, OP_TIME_MAX, delay, known(least));
    interval wait = range_of(&m->terms, delay);
    zone_set(&m->zone, timer_moment(transition), wait);
    if (wait.high > 0 && wait.low < STANCE_MILLISECOND / INSTANT_STEP_LIMIT)
        m->blurred |= BLURRED_BURSTS;
    if (is_single(wait) || !is_running(m))
        return;
    relate_delays(m, delay, timer_moment(transition));
    add_reading(m, delay, timer_moment(transition));
}

static uint32_t first_due_timer(machine *m)
{
    for (uint32_t row = 1; row < m->zone.count && m->zone.moments[row] < threshold_moment(m, 0); row++)
        if (zone_is_due(&m->zone, m->zone.moments[row]))
            return m->zone.moments[row] - timer_moment(0);
    return TABLE_NONE;
}

bool machine_take_timer(machine *m)
{
    uint32_t index = first_due_timer(m);
    if (index == TABLE_NONE || !machine_count_step(m))
        return false;
    const table_transition *timer = &m->table->transitions[index];
    machine_end_moment(m, timer_moment(index));
    if (machine_guard_holds(m, timer->guard)) {
        m->selected[0] = index;
        m->selected_count = 1;
        machine_take_selected(m);
    }
    if (timer->trigger == TABLE_EVERY && m->is_active[timer->source] && !m->is_done &&
        !zone_find(&m->zone, timer_moment(index)))
        machine_start_timer(m, index);
    return true;
}

void machine_start_elapsed(machine *m, uint32_t state)
{
    const index_list *thresholds = &m->shape->states[state].thresholds;
    if (m->slice->entries[state])
        zone_set(&m->zone, entry_moment(m, state), only(0));
    for (size_t i = 0; i < thresholds->count; i++) {
        int64_t time = m->table->thresholds[thresholds->items[i]].time;
        if (m->slice->thresholds[thresholds->items[i]])
            zone_set(&m->zone, threshold_moment(m, thresholds->items[i]), only(time));
        if (time < STANCE_MILLISECOND / INSTANT_STEP_LIMIT)
            m->blurred |= BLURRED_BURSTS;
    }
}

void machine_end_elapsed(machine *m, uint32_t state)
{
    const index_list *thresholds = &m->shape->states[state].thresholds;
    if (m->slice->entries[state])
        machine_end_moment(m, entry_moment(m, state));
    for (size_t i = 0; i < thresholds->count; i++)
        zone_remove(&m->zone, threshold_moment(m, thresholds->items[i]));
}

operand machine_read_elapsed(machine *m, uint32_t state)
{
    uint32_t moment = entry_moment(m, state);
    for (size_t i = 0; i < m->readings.count; i++)
        if (m->readings.items[i].moment == moment)
            return m->readings.items[i].value;
    if (!zone_find(&m->zone, moment))
        return term_free(&m->terms, STANCE_DURATION, (interval){0, TABLE_TIME_LIMIT});
    interval wait = zone_wait(&m->zone, moment);
    operand elapsed =
        term_free(&m->terms, STANCE_DURATION, (interval){-wait.high, lesser(-wait.low, TABLE_TIME_LIMIT)});
    if (elapsed.term)
        add_reading(m, elapsed, moment);
    return elapsed;
}
