// `after`, `every`, and the moments at which a comparison of `elapsed` changes.
#include "runtime/step.h"

INTERNAL void start_timer(step *s, const chart_transition *timer)
{
    stance_time delay = timer->delay;
    if (timer->started_at) {
        stance_time least = timer->repeats ? STANCE_MILLISECOND : 0;
        delay = evaluate(s, timer->delay_code);
        delay = delay > least ? delay : least;
        *PART(s, stance_time, timer->started_at) = s->now;
    }
    *timer_due(s, timer) = s->now + delay;
    s->timer_may_be_due |= delay == 0;
}

INTERNAL void cancel_timer(step *s, const chart_transition *timer)
{
    *timer_due(s, timer) = NEVER_DUE;
    if (timer->started_at)
        *PART(s, stance_time, timer->started_at) = 0;
}

// Also tells whether any other is due.
static const chart_transition *first_due_timer(step *s)
{
    const chart_transition *first = NULL;
    s->timer_may_be_due = false;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        for (const chart_state *holder = leaf->clock_holder; holder; holder = holder->outer_clock_holder)
            for (uint32_t i = 0; i < holder->timers.count; i++) {
                const chart_transition *timer = state_timer(s->chart, holder, i);
                if (*timer_due(s, timer) > s->now || timer == first)
                    continue;
                s->timer_may_be_due = first != NULL;
                first = !first || timer < first ? timer : first;
            }
    return first;
}

INTERNAL bool take_timer(step *s)
{
    const chart_transition *timer = first_due_timer(s);
    if (!timer || !count_step(s))
        return false;
    cancel_timer(s, timer);
    if (guard_holds(s, &timer->guard)) {
        s->group->work.selected[0] = (uint32_t)(timer - s->chart->transitions);
        take_transitions(s, 1);
    }
    // If its state was entered again, that has started it.
    if (timer->repeats && is_active(s, timer->source) && *timer_due(s, timer) == NEVER_DUE &&
        !(s->record->flags & RECORD_DONE))
        start_timer(s, timer);
    return true;
}

static stance_time next_threshold_of(const step *s, const chart_state *state)
{
    table_range range = state->thresholds;
    const keyed *thresholds = s->chart->thresholds + range.first;
    stance_time entered = entry_time(s, (uint32_t)(state - s->chart->states));
    // In a probe, a state that was entered earlier has a time of entry far ahead.
    uint64_t elapsed = s->now > entered ? (uint64_t)(s->now - entered) : 0;
    uint32_t passed = place_among(thresholds, range.count, (keyed){elapsed + 1, 0});
    return passed < range.count ? entered + (stance_time)thresholds[passed].key : NEVER_DUE;
}

INTERNAL stance_time next_threshold(const step *s)
{
    stance_time next = NEVER_DUE;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        for (const chart_state *holder = leaf->clock_holder; holder; holder = holder->outer_clock_holder) {
            stance_time due = next_threshold_of(s, holder);
            next = due < next ? due : next;
        }
    return next;
}
