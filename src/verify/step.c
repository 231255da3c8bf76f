// One step of the exploration: a move of the game, and the tick's answer to it.
//
// How time is cut into ticks changes nothing, so any run can be cut until each tick does one thing: it
// answers new inputs, or takes events, or passes the last flick before a deadline. The last two need inputs
// under which the chart is at rest. They are found again by settling, so a concluded state need not keep
// any; only a tick that goes on to another event before its commits keeps them.
#include "verify/machine.h"

enum { STEP_COST = 10 };

bool machine_has_work_left(machine *m)
{
    if (is_spent(m->path.work) || m->memory->failed)
        trail_end(&m->path, TRAIL_ABANDONED);
    return is_running(m);
}

bool machine_count_step(machine *m)
{
    spend(m, STEP_COST);
    if (++m->steps > m->step_limit)
        trail_end(&m->path, TRAIL_ENDLESS);
    m->most_steps = (uint32_t)greater(m->most_steps, m->steps);
    return machine_has_work_left(m);
}

static bool take_whens(machine *m)
{
    if (!machine_select_whens(m) || !machine_count_step(m))
        return false;
    machine_take_selected(m);
    return true;
}

bool machine_settle(machine *m)
{
    bool any = false;
    while (is_running(m) && (take_whens(m) || machine_take_raised(m) || machine_take_held(m)))
        any = true;
    return any;
}

// `is_settled` saves a search that would find nothing.
static void conclude(machine *m, bool is_settled)
{
    while (is_running(m) && (machine_handle_edge(m) || (!is_settled && machine_settle(m)) ||
                             machine_take_timer(m) || machine_commit_layer(m)))
        is_settled = false;
    if (is_running(m))
        machine_read_rates(m);
}

// Whether concluding can change anything. If not, another event may as well come in a tick of its own.
static bool has_unfinished_business(const machine *m)
{
    for (size_t i = 0; i < m->layers.count; i++) {
        const machine_layer *layer = &m->layers.items[i];
        if (layer->request || (layer->motion != TABLE_NONE && blend_of(m->table, layer->motion) &&
                               m->slice->choosing[layer->motion]))
            return true;
    }
    return zone_may_have_due(&m->zone);
}

static void end_or_go_on(machine *m)
{
    m->is_in_tick = m->events.count && !m->is_done && has_unfinished_business(m) && trail_choose(&m->path, 2);
    if (!m->is_in_tick)
        conclude(m, true);
}

// Ends the buffers and the comparisons of `elapsed` that are due. Returns whether there were any.
static bool pass_silent_deadlines(machine *m)
{
    bool any = false;
    for (uint32_t row = m->zone.count; row-- > 1;) {
        uint32_t moment = m->zone.moments[row];
        bool is_threshold = moment >= threshold_moment(m, 0) && moment < edge_moment(m, 0);
        bool is_expiry = moment >= expiry_moment(m, 0) && moment < entry_moment(m, 0);
        if (!(is_threshold || is_expiry) || !zone_is_due(&m->zone, moment))
            continue;
        if (is_expiry)
            machine_release(m, moment - expiry_moment(m, 0));
        zone_remove(&m->zone, moment);
        any = true;
    }
    return any;
}

static void wait_for_deadline(machine *m)
{
    m->move.kind = MOVE_WAIT;
    zone_shift(&m->zone, MOMENT_NOW, 1);
    for (size_t i = 0; i < m->layers.count; i++)
        if (zone_is_due(&m->zone, edge_moment(m, m->layers.items[i].index)))
            machine_assume_moving(m, &m->layers.items[i]);
    bool any = pass_silent_deadlines(m);
    conclude(m, !any && !m->fineness.forgets_layers);
    if (!any && !m->steps)
        trail_end(&m->path, TRAIL_IMPOSSIBLE);
}

static void send_event(machine *m, uint32_t event)
{
    m->move.kind = MOVE_SEND;
    m->move.event = event;
    machine_free_arguments(m, event);
    memcpy(m->move.arguments, m->parameters, m->table->events[event].parameters.count * sizeof(operand));
    if (!machine_receive(m, event))
        trail_end(&m->path, TRAIL_IMPOSSIBLE);
    machine_settle(m);
    if (m->undone.when != TABLE_NONE &&
        (!m->is_active[m->undone.leaf] ||
         m->is_active[target_state(
             m->table, listed(m->table, m->table->transitions[m->undone.transition].targets, 0))]))
        m->undone.when = TABLE_NONE;
    undoing undone = m->undone;
    end_or_go_on(m);
    m->undone = undone;
}

// Chooses an event that could have an effect, or TABLE_NONE for none.
static uint32_t choose_event(machine *m)
{
    uint32_t count = m->is_done ? 0 : machine_list_awaited(m), chosen = trail_choose(&m->path, count + 1);
    return chosen ? m->awaited[chosen - 1] : TABLE_NONE;
}

static void move_from_rest(machine *m)
{
    uint32_t event = choose_event(m);
    if (event != TABLE_NONE) {
        send_event(m, event);
    } else if (m->is_in_tick) {
        trail_end(&m->path, TRAIL_IMPOSSIBLE);
    } else {
        conclude(m, true);
        bool has_deadline = m->zone.count > 1 && m->zone.moments[1] < m->zone.first_entry;
        if (!m->steps && has_deadline && trail_choose(&m->path, 2))
            wait_for_deadline(m);
    }
}

void machine_step(machine *m)
{
    m->steps = 0;
    m->raised.count = m->raised_first = m->readings.count = 0;
    m->move.kind = MOVE_INPUTS;
    m->undone = (undoing){TABLE_NONE, TABLE_NONE, 0};
    if (m->fineness.forgets_layers)
        shadows_begin_step(m);
    if (m->fineness.forgets_held)
        machine_suspect_held(m);
    if (m->is_in_tick) {
        if (machine_select_whens(m) || machine_take_held(m))
            trail_end(&m->path, TRAIL_IMPOSSIBLE);
        move_from_rest(m);
    } else {
        bool has_moved = machine_update_facings(m) || !m->is_started;
        if (!m->is_started)
            machine_enter_chart(m);
        if (machine_settle(m) || has_moved)
            end_or_go_on(m);
        else
            move_from_rest(m);
    }
    machine_apply_readings(m);
}

uint32_t machine_broken_never(machine *m)
{
    for (size_t k = 0; k < m->nevers.count && is_running(m); k++) {
        uint32_t i = m->nevers.items[k];
        // Each line gets runs of its own, so that the ways in which they are false do not multiply.
        operand truth = machine_evaluate(m, m->table->nevers[i].code);
        interval range = range_of(&m->terms, truth);
        if (range.high && (range.low || trail_choose(&m->path, 2) == 0))
            return term_decide(&m->terms, truth) ? i : TABLE_NONE;
    }
    return TABLE_NONE;
}
