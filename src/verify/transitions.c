// Takes transitions: records histories, exits states and enters them.
#include "verify/machine.h"

#include <stdlib.h>

enum { STATE_COST = 8 };

// Where a state is in `active`, or belongs.
static uint32_t place_of(const machine *m, uint32_t state)
{
    uint32_t place = 0;
    for (uint32_t end = m->active_count; place < end;) {
        uint32_t middle = place + (end - place) / 2;
        if (m->active[middle] < state)
            place = middle + 1;
        else
            end = middle;
    }
    spend(m, STATE_COST + (m->active_count - place) / 2);
    return place;
}

static bool is_complete(const machine *m, uint32_t state)
{
    const table_state *states = m->table->states;
    if (!m->is_active[state] || m->shape->states[state].end == state + 1)
        return false;
    if (states[state].kind != TABLE_PARALLEL) {
        uint32_t next = place_of(m, state) + 1;
        return next < m->active_count && states[m->active[next]].parent == state &&
               states[m->active[next]].kind == TABLE_FINAL;
    }
    // Regions that finish together do so in order, so going backward all but the last stop at once.
    for (uint32_t region = m->shape->states[state].end; region > state + 1;) {
        for (region--; states[region].parent != state;)
            region = states[region].parent;
        if (!is_complete(m, region))
            return false;
    }
    return true;
}

static void finish_chart(machine *m)
{
    m->is_done = true;
    m->raised_first = m->raised.count;
    while (m->zone.count > 1 && m->zone.moments[1] < threshold_moment(m, 0))
        machine_end_moment(m, m->zone.moments[1]);
    while (m->held_count)
        machine_release(m, m->held[0]);
}

static void raise_done(machine *m, uint32_t state)
{
    while (state) {
        operand argument = known(state);
        machine_raise(m, cause_of_done(m), &argument, 1);
        state = m->table->states[state].parent;
        if (m->table->states[state].kind != TABLE_PARALLEL || !is_complete(m, state))
            return;
    }
    finish_chart(m);
}

// Marks the way from `outer` down to a target. Entering the states on it uses the marks up.
static void aim(machine *m, uint32_t outer, uint32_t target)
{
    uint32_t state = target_state(m->table, target);
    if (target != state && slice_has_state(m->slice, state))
        m->aimed_history[state] = target;
    for (; state != outer; state = m->table->states[state].parent)
        if (slice_has_state(m->slice, m->table->states[state].parent))
            m->aimed_child[m->table->states[state].parent] = state;
}

static void aim_at_all(machine *m, uint32_t outer, table_range targets)
{
    for (uint32_t i = 0; i < targets.count; i++)
        aim(m, outer, listed(m->table, targets, i));
}

static void follow_history(machine *m, uint32_t state)
{
    const table *t = m->table;
    uint32_t target = m->aimed_history[state], index = target - t->count[TABLE_STATES];
    const shaped_history *history = &m->shape->histories[index];
    const uint32_t *remembered = m->remembered + history->first;
    table_range initial = t->states[state].initial;
    m->aimed_history[state] = 0;
    for (uint32_t i = 0; i < history->count && remembered[i]; i++)
        aim(m, state, remembered[i]);
    if (remembered[0])
        return;
    if (t->histories[index].targets.count)
        aim_at_all(m, state, t->histories[index].targets);
    else if (initial.count && listed(t, initial, 0) != target)
        aim_at_all(m, state, initial);
}

static void enter(machine *m, uint32_t state);

static void enter_children(machine *m, uint32_t state)
{
    if (!m->aimed_child[state] && !m->aimed_history[state])
        aim_at_all(m, state, m->table->states[state].initial);
    while (m->aimed_history[state])
        follow_history(m, state);
    uint32_t aimed = m->aimed_child[state], end = m->shape->states[state].end;
    m->aimed_child[state] = 0;
    if (m->table->states[state].kind == TABLE_PARALLEL)
        for (uint32_t region = state + 1; region < end; region = m->shape->states[region].end)
            enter(m, region);
    else if (state + 1 < end)
        enter(m, aimed ? aimed : state + 1);
}

static void enter(machine *m, uint32_t state)
{
    const index_list *timers = &m->shape->states[state].timers;
    uint32_t place = place_of(m, state);
    memmove(m->active + place + 1, m->active + place, (m->active_count++ - place) * sizeof *m->active);
    m->active[place] = state;
    m->is_active[state] = true;
    m->was_entered[state] |= is_running(m);
    if (!slice_has_state(m->slice, state))
        return;
    machine_start_elapsed(m, state);
    machine_run_actions(m, m->table->states[state].entry);
    for (size_t i = 0; i < timers->count; i++)
        machine_start_timer(m, timers->items[i]);
    if (m->table->states[state].kind == TABLE_FINAL)
        raise_done(m, m->table->states[state].parent);
    enter_children(m, state);
}

void machine_enter_chart(machine *m)
{
    m->is_started = true;
    enter(m, 0);
}

static void record_history(machine *m, uint32_t index, uint32_t place)
{
    const shaped_history *history = &m->shape->histories[index];
    uint32_t *remembered = m->remembered + history->first, count = 0, parent = m->active[place];
    for (uint32_t i = place + 1;
         i < m->active_count && count < history->count && shape_holds(m->shape, parent, m->active[i]); i++) {
        bool is_leaf = i + 1 == m->active_count || !shape_holds(m->shape, m->active[i], m->active[i + 1]);
        if (is_leaf || !m->table->histories[index].deep)
            remembered[count++] = m->active[i];
    }
    memset(remembered + count, 0, (history->count - count) * sizeof *remembered);
    spend(m, STATE_COST + history->count);
}

static void leave(machine *m, uint32_t place)
{
    uint32_t state = m->active[place];
    const table_state *written = &m->table->states[state];
    const index_list *timers = &m->shape->states[state].timers;
    machine_run_actions(m, written->exit);
    if (written->layer != TABLE_NONE && m->slice->layers[written->layer])
        machine_request_stop(m, written->layer);
    for (size_t i = 0; i < timers->count; i++)
        machine_end_moment(m, timer_moment(timers->items[i]));
    m->is_active[state] = false;
    memmove(m->active + place, m->active + place + 1, (--m->active_count - place) * sizeof *m->active);
    spend(m, STATE_COST);
}

// Adds the states that it exits to the `count` in `exited`, and returns the sum.
static uint32_t leave_span(machine *m, const exit_span *span, uint32_t count)
{
    uint32_t first = place_of(m, span->first), end = place_of(m, span->end);
    for (uint32_t place = first; place < end; place++) {
        const index_list *histories = &m->shape->states[m->active[place]].histories;
        for (size_t i = 0; i < histories->count; i++)
            record_history(m, histories->items[i], place);
    }
    while (end-- > first) {
        m->exited[count++] = m->active[end];
        leave(m, end);
    }
    return count;
}

static int compare_spans(const void *a, const void *b)
{
    return (int)((const exit_span *)a)->first - (int)((const exit_span *)b)->first;
}

// Lists the spans of the selected transitions in the file's order, and aims at their targets.
static void gather_spans(machine *m)
{
    m->spans.count = 0;
    for (uint32_t i = 0; i < m->selected_count; i++) {
        const shaped_transition *transition = &m->shape->transitions[m->selected[i]];
        table_range targets = m->table->transitions[m->selected[i]].targets;
        for (size_t k = 0; k < transition->spans.count; k++) {
            exit_span span = transition->spans.items[k];
            if (span.first == span.end || !ARRAY_APPEND(m->memory, &m->spans, span))
                continue;
            uint32_t outer = span.domain == TABLE_NONE ? span.first : span.domain;
            for (uint32_t n = 0; n < targets.count; n++)
                if (shape_holds(m->shape, outer, target_state(m->table, listed(m->table, targets, n))))
                    aim(m, outer, listed(m->table, targets, n));
        }
    }
    if (m->spans.count > 1)
        qsort(m->spans.items, m->spans.count, sizeof *m->spans.items, compare_spans);
}

// Notes a sent event's transition to a state that is not active, and then the `when` that leaves that state.
static void watch_for_undoing(machine *m, uint32_t index)
{
    const table *t = m->table;
    const shaped_transition *shaped = &m->shape->transitions[index];
    if (m->move.kind != MOVE_SEND || !shaped->spans.count)
        return;
    const exit_span *span = &shaped->spans.items[0];
    if (m->steps == 0 && !m->is_active[target_state(t, listed(t, t->transitions[index].targets, 0))]) {
        m->undone = (undoing){index, TABLE_NONE, m->active[place_of(m, span->end) - 1]};
    } else if (m->undone.transition != TABLE_NONE && m->undone.when == TABLE_NONE &&
               t->transitions[index].trigger == TABLE_WHEN && shaped->reads_inputs) {
        uint32_t target = target_state(t, listed(t, t->transitions[m->undone.transition].targets, 0));
        if (m->is_active[target] && span->first <= target && target < span->end)
            m->undone.when = index;
    }
}

void machine_take_selected(machine *m)
{
    uint32_t exited = 0;
    for (uint32_t i = 0; i < m->selected_count; i++)
        watch_for_undoing(m, m->selected[i]);
    gather_spans(m);
    for (size_t i = m->spans.count; i-- > 0;)
        exited = leave_span(m, &m->spans.items[i], exited);
    for (uint32_t i = 0; i < m->selected_count; i++)
        machine_run_actions(m, m->table->transitions[m->selected[i]].actions);
    for (uint32_t i = 0; i < exited; i++)
        machine_end_elapsed(m, m->exited[i]);
    for (size_t i = 0; i < m->spans.count; i++) {
        const exit_span *span = &m->spans.items[i];
        if (span->domain == TABLE_NONE)
            enter(m, span->first);
        else
            enter_children(m, span->domain);
    }
}
