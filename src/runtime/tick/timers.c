// `after`, `every`, named timers, and the moments at which a comparison of `elapsed` changes.
#include "runtime/tick/steps.h"

INTERNAL_INLINE stance_time timer_delay(instance_context *c, const chart_transition *timer)
{
    stance_time delay = evaluate(c, timer->delay), least = timer->repeats ? STANCE_MILLISECOND : 0;
    return delay > least ? delay : least;
}

INTERNAL void start_timer(instance_context *c, const chart_transition *timer)
{
    set_timer(c, timer->timer, c->now + timer_delay(c, timer), c->now, FIRST_TIMER_OWNER + timer->index);
}

INTERNAL void cancel_timers(instance_context *c, const chart_state *state)
{
    for (uint32_t i = 0; i < state->timers.count; i++)
        clear_timer(c, state_timer(c->chart, state, i)->timer);
}

INTERNAL void set_named_timer(instance_context *c, uint32_t timer, stance_time length)
{
    c->changed |= CHANGED_ELAPSED;
    if (length > 0)
        set_timer(c, timer, c->now + length, 0, 0);
    else
        clear_timer(c, timer);
}

// Any other slot that is due comes before an `after` or an `every`, and pass_thresholds has dealt with it.
INTERNAL bool take_timer(instance_context *c)
{
    const chart_transition *timer = &c->chart->transitions[first_timer(c)->owner - FIRST_TIMER_OWNER];
    if (!count_step(c))
        return false;
    // An `every` without a target is started again below, and nothing before that asks which timer is first.
    if (timer->repeats && !timer->scope_count)
        change_timer(c, timer->timer, (timer_slot){NEVER_DUE, 0, 0, 0});
    else
        clear_timer(c, timer->timer);
    if (guard_holds(c, &timer->guard)) {
        c->work.selected[0] = timer;
        take_transitions(c, 1);
    }
    // If its state was entered again, that has started it.
    if (timer->repeats && is_active(c, timer->source) && timers_of(c)[timer->timer].due == NEVER_DUE &&
        !(c->record->flags & RECORD_DONE))
        start_timer(c, timer);
    return true;
}

INTERNAL void await_threshold(instance_context *c, uint32_t index)
{
    const chart_state *state = &c->chart->states[index];
    const keyed *thresholds = c->chart->thresholds + state->thresholds.first;
    stance_time entered = entry_time(c, state);
    uint32_t passed =
        place_among(thresholds, state->thresholds.count, (keyed){(uint64_t)(c->now - entered) + 1, 0});
    if (passed < state->thresholds.count)
        set_timer(c, state->threshold_timer, entered + (stance_time)thresholds[passed].key, 0, index);
    else
        clear_timer(c, state->threshold_timer);
}

// The expressions are evaluated only for what OP_WAITED leaves in `next_wait` and `waits_ahead`.
INTERNAL void await_waits(instance_context *c)
{
    const stance_chart *chart = c->chart;
    const timer_slot *slot = &timers_of(c)[chart->own_timer_count - 1];
    stance_time due = NEVER_DUE;
    uint64_t ahead = 0;
    FOR_ACTIVE_WATCHERS (c, watcher) {
        const held_event *held =
            !watcher->wait || watcher->event == TABLE_NONE ? NULL : held_of(c, watcher->event);
        if (!watcher->wait || (held && !held->newer))
            continue;
        c->parameters = held ? held->arguments : NULL;
        c->next_wait = NEVER_DUE;
        c->waits_ahead = 0;
        evaluate_code(c, watcher->wait);
        if (held && c->next_wait > held->end)
            continue;
        due = c->next_wait < due ? c->next_wait : due;
        ahead += c->waits_ahead;
    }
    if (due != slot->due || ahead != (uint64_t)slot->start) {
        c->steps |= 1; // moving the end of a wait sets the instance going, as a step does
        need_checkpoint(c);
        set_timer(c, chart->own_timer_count - 1, due, (stance_time)ahead, 0);
    }
}

INTERNAL_INLINE void pass_thresholds(instance_context *c)
{
    while (first_timer(c)->due <= c->now && first_timer(c)->owner < FIRST_TIMER_OWNER) {
        c->changed |= CHANGED_ELAPSED;
        if (timers_of(c)->winner < c->chart->own_timer_count)
            clear_timer(c, timers_of(c)->winner);
        else
            await_threshold(c, first_timer(c)->owner);
    }
}
