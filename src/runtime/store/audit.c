// Checks every index, time and count in an instance's record.
#include "runtime/store/draft.h"

// Whether `leaves`, which start at the first of `root`, hold states inside it that can be active together.
static bool leaves_are_legal(const stance_chart *chart, uint32_t root, const uint16_t *leaves)
{
    const chart_state *states = chart->states;
    uint32_t first = states[root].region;
    for (uint32_t region = 0; region < states[root].region_count; region++) {
        uint32_t state = leaves[region];
        if (state && (state <= root || state >= states[root].end || states[state].region != first + region))
            return false;
        for (; state && state != root; state = states[state].parent)
            if (!state_holds(chart, state, leaves[states[state].region - first]))
                return false;
    }
    return true;
}

INTERNAL bool lacks_states(const instance_context *c)
{
    const chart_state *states = c->chart->states;
    for (uint32_t region = 0;;) {
        uint32_t leaf = c->record->leaves[states[region].region];
        if (!state_holds(c->chart, region, leaf) || states[leaf].end != leaf + 1)
            return true;
        if ((region = states[leaf].next_root) == 0)
            return false;
    }
}

static bool states_are_sound(const instance_context *c)
{
    const uint32_t flags = c->record->flags;
    if (flags & ~(uint32_t)RECORD_FLAGS || !leaves_are_legal(c->chart, 0, c->record->leaves))
        return false;
    if (!(flags & RECORD_STARTED))
        return flags == RECORD_INCOMPLETE &&
               are_zero(c->record->leaves, c->chart->region_count * sizeof(uint16_t));
    return (flags & RECORD_INCOMPLETE || !lacks_states(c)) && (!(flags & RECORD_DONE) || is_complete(c, 0));
}

static bool histories_are_sound(const instance_context *c)
{
    const stance_chart *chart = c->chart;
    for (uint32_t i = 0; i < chart->table.count[TABLE_HISTORIES]; i++) {
        const table_history *history = &chart->table.histories[i];
        const uint16_t *memory = PART(c, uint16_t, chart->histories[i].at);
        if (history->deep ? !leaves_are_legal(chart, history->parent, memory)
                          : *memory && (*memory >= chart->table.count[TABLE_STATES] ||
                                        chart->states[*memory].parent != history->parent))
            return false;
    }
    return true;
}

// Whether a timer slot is idle or has this owner. One that runs is taken off `*running`.
static bool timer_is_owned(const instance_context *c, uint32_t slot, uint32_t owner, uint32_t *running)
{
    const timer_slot *timer = &timers_of(c)[slot];
    *running -= timer->due != NEVER_DUE;
    return timer->due == NEVER_DUE ||
           (timer->owner == owner && (owner < FIRST_TIMER_OWNER || !(c->record->flags & RECORD_DONE)));
}

// A timer that no active state owns would be due for ever.
static bool times_are_sound(const instance_context *c)
{
    const stance_chart *chart = c->chart;
    uint32_t running = 0;
    // Its start is a digest, and may be any number.
    const timer_slot *waits = chart->has_waits ? timers_of(c) + chart->own_timer_count - 1 : NULL;
    bool sound = true;
    for (uint32_t i = 0; i < chart->entry_time_count; i++)
        sound &= is_within(PART(c, stance_time, chart->entry_times_at)[i], 0, c->now);
    for (const timer_slot *timer = timers_of(c); timer < timers_of(c) + chart->timer_count; timer++) {
        running += timer->due != NEVER_DUE;
        sound &= (timer == waits || is_within(timer->start, 0, c->now)) &&
                 (timer->due == NEVER_DUE || is_within(timer->due, c->now, 2 * TABLE_TIME_LIMIT));
    }
    for (uint32_t slot = 0; slot < chart->own_timer_count; slot++)
        sound &= timer_is_owned(c, slot, 0, &running);
    FOR_ACTIVE_STATES (c, index) {
        const chart_state *state = &chart->states[index];
        for (uint32_t i = 0; i < state->timers.count; i++)
            sound &= timer_is_owned(c, state_timer(chart, state, i)->timer,
                                    FIRST_TIMER_OWNER + state_timer(chart, state, i)->index, &running);
        sound &= !state->thresholds.count || timer_is_owned(c, state->threshold_timer, index, &running);
    }
    const burst *recent = chart->burst_at ? PART(c, burst, chart->burst_at) : &(burst){0};
    return sound && running == 0 && burst_age(*recent, c->now) <= c->now && recent->instants <= STEP_LIMIT;
}

static bool values_are_sound(const instance_context *c)
{
    const table *t = &c->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (!table_cell_fits(t, t->values[i].type, read_value(c, &c->chart->values[i])))
            return false;
    for (uint32_t i = 0; i < t->count[TABLE_FACINGS]; i++)
        if (!is_within(read_value(c, &c->chart->values[t->facings[i].value]), 0, t->facings[i].sectors - 1))
            return false;
    return true;
}

static bool arguments_are_valid(const table *t, table_range parameters, const uint8_t *bytes)
{
    for (uint32_t i = 0; i < parameters.count; i++) {
        table_cell cell;
        memcpy(&cell, bytes + i * sizeof cell, sizeof cell);
        if (!table_cell_fits(t, t->parameters[parameters.first + i].type, cell))
            return false;
    }
    return true;
}

// Whether this is an event that can be held, plus 1.
static bool is_held_link(const stance_chart *chart, uint32_t link)
{
    return link - 1 < chart->table.count[TABLE_EVENTS] && chart->held_at[link - 1];
}

static bool held_events_are_sound(const instance_context *c)
{
    const table *t = &c->chart->table;
    uint32_t count = 0;
    for (uint32_t event = 0; event < t->count[TABLE_EVENTS]; event++) {
        const held_event *held = held_of(c, event);
        if (!c->chart->held_at[event] || !held->newer)
            continue;
        count++;
        if (!is_held_link(c->chart, held->newer) || !is_held_link(c->chart, held->older) ||
            held_of(c, held->newer - 1U)->older != event + 1 ||
            !is_within(held->end, c->now, 2 * TABLE_TIME_LIMIT) ||
            !arguments_are_valid(t, t->events[event].parameters, (const uint8_t *)held->arguments))
            return false;
    }
    // They must all lie in the one ring.
    for (uint32_t event = oldest_held(c); event != TABLE_NONE; event = next_held(c, event))
        if (!count-- || !is_held_link(c->chart, event + 1) || !held_of(c, event)->newer)
            return false;
    return count == 0;
}

static bool report_is_sound(uint32_t tag, const uint8_t *words, size_t size)
{
    const uint32_t kinds = STANCE_REPORTS(STANCE_REPORT_PLAY) | STANCE_REPORTS(STANCE_REPORT_STOP) |
                           STANCE_REPORTS(STANCE_REPORT_OPEN) | STANCE_REPORTS(STANCE_REPORT_CLOSE) |
                           STANCE_REPORTS(STANCE_REPORT_LOST) | STANCE_REPORTS(STANCE_REPORT_RATE);
    if (pending_kind(tag) == PENDING_LATE)
        return size == LATE_WORDS * sizeof(table_cell);
    size_t ends = 0;
    for (size_t i = sizeof(stance_id); i < size; i++)
        ends += words[i] == 0;
    return ends >= 2 && words[size - 1] == 0 &&
           tag == pending_tag(pending_kind(tag), pending_item_kind(tag)) &&
           pending_kind(tag) < REPORT_KINDS && kinds & STANCE_REPORTS(pending_kind(tag));
}

// Pending reports come first, and only with RECORD_INCOMPLETE.
INTERNAL bool inbox_is_sound(const instance_context *c, byte_reader inbox)
{
    const table *t = &c->chart->table;
    bool allows_reports = c->record->flags & RECORD_INCOMPLETE;
    for (table_cell head; inbox.left;) {
        read_raw(&inbox, &head, sizeof head);
        const uint32_t tag = message_tag(head), count = message_words(head);
        const uint8_t *words = read_bytes(&inbox, (uint64_t)count * sizeof head);
        if (!words || !(tag < t->count[TABLE_EVENTS]
                            ? count == t->events[tag].parameters.count &&
                                  arguments_are_valid(t, t->events[tag].parameters, words)
                            : allows_reports && report_is_sound(tag, words, count * sizeof head)))
            return false;
        allows_reports &= tag >= PENDING_REPORT_TAG;
    }
    return true;
}

INTERNAL bool draft_is_sound(instance_context *c)
{
    if (!(c->record->scale <= TIME_SCALE_LIMIT * TABLE_RATE_ONE && c->record->remainder < TABLE_RATE_ONE &&
          states_are_sound(c) && histories_are_sound(c) && times_are_sound(c) && values_are_sound(c) &&
          held_events_are_sound(c) && layers_are_sound(c)))
        return false;
    play_tournament(timers_of(c), c->chart->timer_count);
    c->record->conditions = own_conditions(c);
    return true;
}
