// One step of the abstract machine: the tick of docs/language.md, a step at a time.
#include "verify/machine.h"

bool machine_start(machine *m, abstraction *a, effort *work)
{
    const table *t = a->survey->table;
    *m =
        (machine){a, a->survey, a->survey->shape, t, work, .state = ARENA_ARRAY(a->memory, int64_t, a->size)};
    m->marks = ARENA_ARRAY(a->memory, bool, t->count[TABLE_STATES]);
    m->picks = ARENA_ARRAY(a->memory, uint32_t, t->count[TABLE_STATES]);
    m->stamps = ARENA_ARRAY(a->memory, uint32_t, t->count[TABLE_STATES]);
    m->head = (state_head *)(void *)m->state;
    return !a->memory->failed;
}

uint32_t choose(machine *m, size_t count)
{
    if (count < 2 || m->is_dead)
        return 0;
    if (m->choice_count == m->choices.count &&
        !ARRAY_APPEND(m->a->memory, &m->choices, (choice){0, (uint32_t)count})) {
        m->is_dead = true;
        return 0;
    }
    return m->choices.items[m->choice_count++].taken;
}

bool machine_next_choices(machine *m)
{
    for (m->choices.count = m->choice_count; m->choices.count; m->choices.count--) {
        choice *last = &m->choices.items[m->choices.count - 1];
        if (++last->taken < last->count)
            return true;
    }
    return false;
}

// ---- Events ----

bool take_stimulus(machine *m, stimulus what, bool is_step)
{
    if (m->head->is_done || !select_lines(m, what))
        return false;
    for (size_t i = 0; is_step && i < m->selected.count && !m->weight.of[COUNT_STEPS]; i++)
        add_count(m, region_of_line(m->survey, m->selected.items[i]), COUNT_STEPS, 1);
    if (!m->is_dead)
        take_selected(m);
    return true;
}

static void discard_group(machine *m, uint32_t event)
{
    FOR_INDEXES (held, m->a->held_events)
        if (group_of(m->table, held) == group_of(m->table, event))
            stop_clock(m, item_of(m->survey, ITEM_EVENT, held));
}

// The clock of a tracked event is off while that is surely not held. Only a timed one runs out.
static void take_event(machine *m, uint32_t event)
{
    uint32_t item = item_of(m->survey, ITEM_EVENT, event);
    discard_group(m, event);
    if (!take_stimulus(m, (stimulus){TABLE_ON_EVENT, event, 0}, false))
        start_clock(m, item, only(m->table->events[event].buffer + 1), TABLE_NONE);
}

// The game may have sent any event with a buffer.
static void forget_used_events(machine *m)
{
    FOR_INDEXES (event, m->a->held_events)
        if (slot_of(m->a, ITEM_EVENT, event) && !is_timed(m->a, ITEM_EVENT, event))
            m->state[slot_of(m->a, ITEM_EVENT, event)] = CLOCK_WAITING;
}

// ---- Settling ----

// A guard that turns false takes no step. But a part that is not tracked may make it true again before
// anything else happens, so the machine stops there too.
static bool run_watcher(machine *m)
{
    uint32_t first = TABLE_NONE;
    bool may_turn_back = false;
    FOR_INDEXES (line, m->a->watchers) {
        const uint32_t guard = m->table->transitions[line].guard;
        int64_t *latch = &m->state[slot_of(m->a, ITEM_LINE, line)];
        if (!is_active(m, m->table->transitions[line].source) || (!*latch && first != TABLE_NONE))
            continue;
        bool holds = guard_holds(m, guard);
        may_turn_back |= *latch && !holds && term_of_code(m->shape, guard)->reads & (READS_VAR | READS_OTHER);
        first = holds && !*latch ? line : first;
        *latch = holds;
    }
    if (first == TABLE_NONE)
        return may_turn_back && m->move == MOVE_STEP;
    add_count(m, region_of_line(m->survey, first), COUNT_STEPS, 1);
    run_actions(m, m->table->transitions[first].actions);
    return true;
}

// The timer or the `done` of a region that is not tracked may come at any time.
static bool take_foreign_exit(machine *m)
{
    uint32_t line = choose_foreign_exit(m, NULL, 0);
    m->selected.count = 0;
    if (line == TABLE_NONE || !ARRAY_APPEND(m->a->memory, &m->selected, line))
        return false;
    take_selected(m);
    return true;
}

static void note_foreign_event(machine *m, uint32_t event)
{
    if (!is_queued(m->a, event))
        note_loose(m, ITEM_EVENT, event, TRACKED);
    if (m->trail)
        FOR_EACH (chart_site, raise, m->shape->raises[event])
            note_loose(m, ITEM_REGION, region_of(m->survey, raise->state), TRACKED);
}

// Whether each `raise` of it that does not go through the queue has been counted before. That count is of one
// instant, so it does not bound a burst.
static bool is_raised_only_so_often(const machine *m, uint32_t event)
{
    if (m->a->goal.kind != GOAL_LOOP || m->head->is_in_burst)
        return false;
    FOR_EACH (chart_site, raise, m->shape->raises[event])
        if (m->a->goal.is_uncounted[region_of(m->survey, raise->state)] && !is_state_tracked(m, raise->state))
            return false;
    return true;
}

static bool take_raised(machine *m)
{
    uint32_t foreign = choose(m, m->a->foreign_events.count + 1);
    uint32_t entry = foreign ? m->a->foreign_events.items[foreign - 1] : dequeue_event(m);
    const uint32_t events = m->table->count[TABLE_EVENTS];
    if (entry == TABLE_NONE)
        return false;
    if (foreign) {
        note_foreign_event(m, entry);
        m->move = is_raised_only_so_often(m, entry) ? MOVE_GAME : MOVE_STEP;
    }
    note_vague(m, entry < events && m->table->events[entry].parameters.count ? VAGUE_EVENTS : 0);
    if (entry < events)
        take_event(m, entry);
    else
        take_stimulus(m, (stimulus){TABLE_ON_DONE, entry - events, 0}, false);
    return true;
}

static bool is_listened_to(machine *m, uint32_t event)
{
    m->work->spent += m->shape->event_listeners[event].count / 2;
    FOR_EACH (chart_site, site, m->shape->event_listeners[event])
        if (is_active(m, site->state) ||
            (list_has(&m->a->foreign_exits, site->line) && is_active(m, region_of(m->survey, site->state))))
            return true;
    return false;
}

// Which held event is the oldest is not tracked.
static bool take_held(machine *m)
{
    uint32_t chosen = TABLE_NONE, held = 0;
    FOR_INDEXES (event, m->a->held_events) {
        uint32_t slot = slot_of(m->a, ITEM_EVENT, event);
        if (slot && m->state[slot] == CLOCK_OFF)
            continue;
        held++;
        chosen = chosen == TABLE_NONE && is_listened_to(m, event) && choose(m, 2) ? event : chosen;
    }
    if (chosen == TABLE_NONE) {
        FOR_INDEXES (event, m->a->held_events)
            if (is_timed(m->a, ITEM_EVENT, event) && m->state[slot_of(m->a, ITEM_EVENT, event)])
                m->is_dead |= select_lines(m, (stimulus){TABLE_ON_EVENT, event, 0});
        return false;
    }
    note_loose(m, ITEM_EVENT, chosen, is_tracked(m->a, ITEM_EVENT, chosen) ? TIMED : TRACKED);
    note_vague(m, held > 1 || m->table->events[chosen].parameters.count ? VAGUE_EVENTS : 0);
    discard_group(m, chosen);
    m->is_dead |= !take_stimulus(m, (stimulus){TABLE_ON_EVENT, chosen, 0}, true);
    return true;
}

// Takes one step of settling, or returns false if the instance has settled.
static bool settle(machine *m)
{
    return !m->head->is_done &&
           (run_watcher(m) || take_stimulus(m, (stimulus){.trigger = TABLE_WHEN}, true) ||
            take_foreign_exit(m) || take_raised(m) || take_held(m));
}

// ---- Concluding ----

static void note_edges_loose(machine *m, uint32_t layer)
{
    note_loose(m, ITEM_LAYER, layer, is_tracked(m->a, ITEM_LAYER, layer) ? DETAILED : TRACKED);
}

// A layer whose edges are not tracked may fire a marker. Even one that no line hears makes the instance
// settle before a later layer's edge.
static bool hear_foreign_marker(machine *m)
{
    uint32_t number = m->head->is_done ? 0 : choose(m, m->a->foreign_markers.count + 1);
    if (number) {
        stimulus heard = m->a->foreign_markers.items[number - 1];
        note_edges_loose(m, heard.layer);
        m->is_dead |=
            (is_outlined(m->a, heard.layer) && !fire_in_outline(m, heard)) || !take_stimulus(m, heard, false);
        return true;
    }
    bool may_delay = false;
    FOR_INDEXES (index, m->a->layers) {
        const layer_state *layer = layer_at(m, index);
        may_delay |= index >= m->a->first_foreign_layer && !layer->request &&
                     (layer->clock == CLOCK_MAYBE || layer->clock == CLOCK_DUE);
    }
    if (!may_delay || !choose(m, 2))
        return false;
    for (uint32_t i = 0; m->trail && i <= m->a->layers.items[m->a->layers.count - 1]; i++)
        if (m->survey->layers[i].has_markers)
            note_edges_loose(m, i);
    return true;
}

// It may come before or after any timer that is tracked.
static bool take_foreign_timer(machine *m)
{
    const uint32_t number = m->head->is_done ? 0 : choose(m, m->a->foreign_timers.count + 1);
    if (!number)
        return false;
    const table_transition *line = &m->table->transitions[m->a->foreign_timers.items[number - 1]];
    note_loose(m, ITEM_REGION, region_of(m->survey, line->source), DETAILED);
    m->is_dead |= !range_of_in(m, line->source).high || !guard_holds(m, line->guard);
    run_actions(m, line->actions);
    return true;
}

static bool take_timer(machine *m)
{
    for (size_t i = 0; i < m->a->timers.count && !m->head->is_done; i++) {
        uint32_t line = m->a->timers.items[i], item = item_of(m->survey, ITEM_LINE, line);
        const table_transition *timer = &m->table->transitions[line];
        if (!decide_due(m, item))
            continue;
        add_count(m, region_of_line(m->survey, line), COUNT_STEPS, 1);
        m->selected.count = 0;
        if (guard_holds(m, timer->guard) && ARRAY_APPEND(m->a->memory, &m->selected, line))
            take_selected(m);
        // Leaving the state has cancelled this run of the timer, and entering it again has started another.
        if ((m->selected.count && shape_exits(m->shape, line, timer->source)) || m->head->is_done)
            return true;
        if (timer->trigger == TABLE_EVERY)
            start_timer(m, line);
        else
            stop_clock(m, item);
        return true;
    }
    return false;
}

static void end_instant(machine *m)
{
    const search_goal *goal = &m->a->goal;
    // The path may rely on staying in a state that would have been left.
    for (size_t i = 0; m->trail && i < m->a->foreign_exits.count; i++) {
        const uint32_t region = region_of_line(m->survey, m->a->foreign_exits.items[i]);
        if (is_active(m, region))
            note_loose(m, ITEM_REGION, region, TRACKED);
    }
    resolve_clocks(m);
    if (goal->kind == GOAL_NEVER && term_range(m, goal->index).high && !choose(m, 2)) {
        // The path may also rely on an event that it has not taken.
        for (size_t i = 0; m->trail && i < m->a->foreign_events.count; i++)
            note_foreign_event(m, m->a->foreign_events.items[i]);
        if (m->trail)
            m->trail->goal_entry = m->trail->entries.count;
        assume(m, goal->index, true);
        m->has_reached_goal = true;
    }
    check_cells(m);
    m->head->phase = PHASE_RESTING;
    if (level_of(m->a, ITEM_STEADY_INPUTS, 0) >= DETAILED)
        return;
    forget_inputs(m);
    if (!m->head->is_in_burst)
        forget_used_events(m);
}

static void conclude(machine *m, bool has_settled)
{
    m->head->phase = PHASE_SETTLING;
    if (hear_foreign_marker(m))
        return;
    if (!handle_edge(m)) {
        if (!has_settled && settle(m))
            return;
        if (!take_foreign_timer(m) && !take_timer(m) && !commit_layer(m)) {
            end_instant(m);
            return;
        }
    }
    if (!take_marker(m))
        m->head->phase = PHASE_CONCLUDING;
}

// ---- The game ----

// What guards have shown of the inputs seldom matters past the game's next event, and multiplies the states.
static void end_settling(machine *m)
{
    if (m->head->is_done || !m->a->heard_events.count || !choose(m, 2)) {
        conclude(m, true);
        return;
    }
    m->head->phase = PHASE_RECEPTIVE;
    if (m->a->input_cells.count)
        note_loose(m, ITEM_STEADY_INPUTS, 0, TRACKED);
    if (!is_tracked(m->a, ITEM_STEADY_INPUTS, 0))
        forget_inputs(m);
}

static void receive(machine *m)
{
    uint32_t event = m->a->heard_events.items[choose(m, m->a->heard_events.count)];
    m->move = MOVE_GAME;
    m->head->phase = PHASE_RECEIVING;
    note(m, TRAIL_SEND, event, 0);
    note_vague(m, m->table->events[event].group != TABLE_NONE ? VAGUE_EVENTS : 0);
    take_event(m, event);
    forget_used_events(m);
}

static bool has_running_clock(const machine *m)
{
    FOR_INDEXES (item, m->a->clocks)
        if (clock_of(m, item) == CLOCK_WAITING)
            return true;
    return false;
}

// An instant at which nothing that is tracked comes due is no different from a tick, except within a burst.
// That goes on through any change of the inputs which causes no step.
static void leave_rest(machine *m)
{
    const bool is_steady = level_of(m->a, ITEM_STEADY_INPUTS, 0) >= DETAILED;
    m->head->is_in_burst = m->head->is_in_burst || (m->a->goal.has_bursts && choose(m, 2));
    m->move = m->head->is_in_burst || (has_running_clock(m) && choose(m, 2)) ? MOVE_TIME : MOVE_GAME;
    m->head->phase = m->move == MOVE_GAME ? PHASE_RECEIVING : PHASE_CONCLUDING;
    if (m->move == MOVE_GAME)
        pass_time(m, false);
    else if (!is_steady && !m->head->is_in_burst)
        note_loose(m, ITEM_STEADY_INPUTS, 0, DETAILED);
    if (m->head->is_in_burst || m->move == MOVE_GAME || !is_steady) {
        note(m, TRAIL_INPUTS, 0, 0);
        forget_inputs(m);
    }
    if (m->head->is_in_burst) {
        m->is_dead |= settle(m);
    } else if (m->move == MOVE_GAME || !is_steady) {
        forget_used_events(m);
        disturb_layers(m, READS_INPUT | READS_FACING, 0);
    }
    if (m->move == MOVE_TIME)
        pass_time(m, true);
}

static void step(machine *m)
{
    switch (m->head->phase) {
    case PHASE_UNBORN:
        m->move = MOVE_GAME;
        m->head->phase = PHASE_RECEIVING;
        reset_zone(m);
        set_initial_values(m);
        forget_used_events(m);
        enter_chart(m);
        break;
    case PHASE_RESTING:
        leave_rest(m);
        break;
    case PHASE_RECEIVING:
        if (!settle(m))
            end_settling(m);
        break;
    case PHASE_RECEPTIVE:
        receive(m);
        break;
    case PHASE_SETTLING:
        if (!settle(m) && !take_marker(m))
            conclude(m, true);
        break;
    default:
        conclude(m, false);
    }
}

void machine_run(machine *m, const int64_t *from)
{
    enum { RUN_COST = 20 };
    const abstraction *a = m->a;
    memcpy(m->state, from, a->stored_size * sizeof *from);
    memset(m->state + a->stored_size, 0, (a->size - a->stored_size) * sizeof *from);
    m->work->spent += RUN_COST + a->size / 8 + a->clocks.count + a->watchers.count + a->held_events.count +
                      m->table->count[TABLE_FACINGS];
    m->is_dead = m->has_reached_goal = false;
    m->move = MOVE_STEP;
    m->weight = (loop_counts){0};
    m->label = m->weight_label = 0;
    m->choice_count = m->related_waits.count = 0;
    step(m);
    check_cells(m);
    m->is_dead |= a->memory->failed;
}
