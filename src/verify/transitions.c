// Exits and enters states.
#include "verify/machine.h"

// A history is recorded if its parent is to be exited. A record has a bit for each state inside the parent.
static void record_history(machine *m, uint32_t history)
{
    const table_history *kept = &m->table->histories[history];
    int64_t *record = m->state + slot_of(m->a, ITEM_HISTORY, history);
    const uint32_t end =
        list_has(&m->exited, kept->parent) ? m->shape->states[kept->parent].end : kept->parent;
    m->work->spent += m->exited.count + end - kept->parent;
    for (uint32_t i = kept->parent + 1; i < end; i++)
        set_bit(record, i - kept->parent,
                is_active(m, i) && (kept->deep || m->table->states[i].parent == kept->parent));
}

static void exit_state(machine *m, uint32_t state)
{
    const table_state *exited = &m->table->states[state];
    if (is_state_tracked(m, state)) {
        run_actions(m, exited->exit);
        if (exited->layer != TABLE_NONE)
            request_stop(m, exited->layer);
    }
    set_bit(m->state + m->a->active_at, state, false);
}

// This waits until the blocks have run, since they may read `elapsed`.
static void stop_clocks_of(machine *m, uint32_t state)
{
    const index_list *lines = &m->shape->states[state].lines, *waits = &m->survey->waits[state];
    m->work->spent += 4 + lines->count + waits->count;
    // This also clears the latch of a `when` without a target.
    FOR_INDEXES (line, *lines)
        stop_clock(m, item_of(m->survey, ITEM_LINE, line));
    FOR_INDEXES (wait, *waits)
        stop_clock(m, item_of(m->survey, ITEM_TERM, wait));
}

void start_timer(machine *m, uint32_t line)
{
    const table_transition *timer = &m->table->transitions[line];
    if (slot_of(m->a, ITEM_LINE, line))
        start_clock_for(m, item_of(m->survey, ITEM_LINE, line), m->shape->terms.of_code[timer->delay],
                        timer->trigger == TABLE_EVERY ? STANCE_MILLISECOND : 0,
                        region_of_line(m->survey, line));
}

static void start_waits(machine *m, uint32_t state)
{
    FOR_INDEXES (wait, m->survey->waits[state]) {
        const term *node = term_at(m->shape, wait);
        int64_t least = node->operation == OP_REACHED
                            ? node->bounds.low
                            : greater(term_at(m->shape, node->arguments[0])->range.low, 1);
        if (least > 0)
            start_clock(m, item_of(m->survey, ITEM_TERM, wait), only(least), region_of(m->survey, state));
    }
}

static void end_chart(machine *m)
{
    const chart_survey *survey = m->survey;
    m->head->is_done = true;
    m->head->queue_length = m->head->unordered_count = 0;
    memset(m->state + m->a->queue_at, 0, (m->a->active_at - m->a->queue_at) * sizeof *m->state);
    FOR_INDEXES (timer, m->a->timers)
        stop_clock(m, item_of(survey, ITEM_LINE, timer));
    for (uint32_t i = 0; i < m->table->count[TABLE_TIMERS]; i++)
        stop_clock(m, item_of(survey, ITEM_TERM, m->shape->terms.of_timer[i]));
    FOR_INDEXES (event, m->a->held_events)
        stop_clock(m, item_of(survey, ITEM_EVENT, event));
}

static void raise_done(machine *m, uint32_t state, uint32_t region)
{
    uint32_t parent = m->table->states[state].parent;
    if (parent == TABLE_NONE) {
        end_chart(m);
        return;
    }
    add_count(m, region, COUNT_STEPS, 1);
    enqueue_event(m, m->table->count[TABLE_EVENTS] + state);
    m->work->spent += m->shape->states[parent].end - parent;
    m->is_dead |= is_spent(m->work);
    if (m->is_dead || m->table->states[parent].kind != TABLE_PARALLEL ||
        !m->shape->states[parent].can_complete)
        return;
    for (uint32_t i = parent; i < m->shape->states[parent].end; i++)
        m->marks[i] = is_active(m, i);
    if (shape_can_complete(m->shape, parent, m->marks))
        raise_done(m, parent, region);
}

static void enter_state(machine *m, uint32_t state)
{
    set_bit(m->state + m->a->active_at, state, true);
    m->has_reached_goal |= m->a->goal.kind == GOAL_STATE && m->a->goal.index == state;
    if (!is_state_tracked(m, state))
        return;
    m->work->spent += 6 + m->shape->states[state].lines.count;
    add_count(m, region_of(m->survey, state), COUNT_INSTANTS, m->survey->outer_waits[state]);
    start_waits(m, state);
    run_actions(m, m->table->states[state].entry);
    FOR_INDEXES (line, m->shape->states[state].lines)
        if (table_has_delay(m->table->transitions[line].trigger))
            start_timer(m, line);
    if (m->table->states[state].kind == TABLE_FINAL)
        raise_done(m, m->table->states[state].parent, region_of(m->survey, state));
}

// A state that is to be entered has the stamp.
static void want(machine *m, uint32_t state)
{
    for (; state != TABLE_NONE && m->stamps[state] != m->stamp; state = m->table->states[state].parent)
        m->stamps[state] = m->stamp;
}

// Returns whether the targets stand for any state other than `outer`.
static bool want_targets(machine *m, table_range targets, uint32_t outer);

// Wants whatever a history could have recorded within a state.
static void want_any(machine *m, uint32_t state, bool is_deep)
{
    const uint32_t end = m->shape->states[state].end;
    bool wants_all = m->table->states[state].kind == TABLE_PARALLEL;
    FOR_CHILDREN (m->shape, state, child) {
        m->work->spent += 2;
        if (!wants_all && m->shape->states[child].end < end && choose(m, 2))
            continue;
        want(m, child);
        if (is_deep && is_state_tracked(m, child))
            want_any(m, child, true);
        if (!wants_all)
            return;
    }
}

static bool want_history(machine *m, uint32_t history, uint32_t outer)
{
    const table_history *wanted = &m->table->histories[history];
    uint32_t slot = slot_of(m->a, ITEM_HISTORY, history), parent = wanted->parent;
    bool is_unknown = !slot && is_state_tracked(m, parent) && m->shape->states[parent].end > parent + 1;
    bool has_record = is_unknown && choose(m, 2);
    if (is_unknown)
        note_loose(m, ITEM_HISTORY, history, TRACKED);
    if (has_record)
        want_any(m, parent, wanted->deep);
    m->work->spent += m->shape->states[parent].end - parent;
    for (uint32_t i = parent + 1; slot && i < m->shape->states[parent].end; i++) {
        if (has_bit(m->state + slot, i - parent)) {
            want(m, i);
            has_record = true;
        }
    }
    want(m, parent);
    return has_record || want_targets(m, wanted->targets, outer) || parent != outer;
}

static bool want_targets(machine *m, table_range targets, uint32_t outer)
{
    uint32_t states = m->table->count[TABLE_STATES];
    bool has_any = false;
    for (uint32_t i = 0; i < targets.count; i++) {
        uint32_t target = listed(m->table, targets, i);
        if (target < states)
            want(m, target);
        has_any |= target < states || want_history(m, target - states, outer);
    }
    return has_any;
}

// The child that `chance` or `score` lines pick, or TABLE_NONE.
static uint32_t pick_child(machine *m, uint32_t state)
{
    const table *t = m->table;
    uint32_t picked = TABLE_NONE;
    FOR_CHILDREN (m->shape, state, child)
        if (picked == TABLE_NONE && t->states[child].merit != TABLE_NONE && choose(m, 2))
            picked = child;
    if (picked != TABLE_NONE)
        assume(m, m->shape->terms.signs[t->states[picked].merit].positive, true);
    FOR_CHILDREN (m->shape, state, child) {
        uint32_t merit = t->states[child].merit;
        if (merit == TABLE_NONE || child == picked)
            continue;
        if (picked == TABLE_NONE) {
            assume(m, m->shape->terms.signs[merit].positive, false);
        } else if (t->states[state].picks == TABLE_BY_SCORE) {
            uint32_t other = m->shape->terms.of_code[merit],
                     own = m->shape->terms.of_code[t->states[picked].merit];
            note_unknown(m, other);
            m->is_dead |= term_range(m, other).low + (child < picked) > term_range(m, own).high;
        }
    }
    note_vague(m, t->states[state].picks == TABLE_BY_SCORE ? VAGUE_ARITHMETIC : VAGUE_RANDOM);
    return picked;
}

static void want_default(machine *m, uint32_t state)
{
    const table *t = m->table;
    table_range initial = t->states[state].initial;
    bool is_own_history = initial.count && table_target_state(t, listed(t, initial, 0)) == state;
    if (is_own_history && want_targets(m, initial, state))
        return;
    uint32_t picked = t->states[state].picks ? pick_child(m, state) : TABLE_NONE;
    if (picked != TABLE_NONE)
        want(m, picked);
    else if (!want_targets(m, initial, state))
        want(m, state + 1);
}

static uint32_t wanted_child(machine *m, uint32_t state)
{
    FOR_CHILDREN (m->shape, state, child) {
        m->work->spent++;
        if (m->stamps[child] == m->stamp || is_active(m, child))
            return child;
    }
    return TABLE_NONE;
}

// Enters, in the file's order, whatever is missing from a legal set of states that has the wanted ones.
static void visit(machine *m, uint32_t state)
{
    uint32_t end = m->shape->states[state].end;
    if (!is_active(m, state))
        enter_state(m, state);
    if (end == state + 1 || !is_state_tracked(m, state))
        return;
    uint32_t child = wanted_child(m, state);
    if (child == TABLE_NONE) {
        want_default(m, state);
        child = wanted_child(m, state);
    }
    if (m->table->states[state].kind != TABLE_PARALLEL)
        visit(m, child);
    else
        FOR_CHILDREN (m->shape, state, region)
            visit(m, region);
}

void enter_chart(machine *m)
{
    m->stamp++;
    visit(m, 0);
}

static void list_exits(machine *m)
{
    m->exited.count = 0;
    for (uint32_t state = 0; state < m->table->count[TABLE_STATES] && !m->is_dead;
         state = next_active(m, state + 1)) {
        size_t i = 0;
        while (i < m->selected.count && !shape_exits(m->shape, m->selected.items[i], state))
            i++;
        m->work->spent += 2 + i;
        m->is_dead |= is_spent(m->work);
        if (i < m->selected.count)
            ARRAY_APPEND(m->a->memory, &m->exited, state);
    }
}

void take_selected(machine *m)
{
    const table *t = m->table;
    list_exits(m);
    FOR_INDEXES (history, m->a->histories)
        record_history(m, history);
    for (size_t i = m->exited.count; i-- > 0;)
        exit_state(m, m->exited.items[i]);
    m->stamp++;
    FOR_INDEXES (line, m->selected) {
        uint32_t region = region_of_line(m->survey, line);
        if (m->a->levels[region])
            run_actions(m, t->transitions[line].actions);
        want_targets(m, t->transitions[line].targets, TABLE_NONE);
        if (t->transitions[line].targets.count && m->labelled[region])
            m->label = m->label * 65599 + line + 1;
    }
    FOR_INDEXES (state, m->exited)
        stop_clocks_of(m, state);
    if (m->exited.count)
        visit(m, 0);
}
