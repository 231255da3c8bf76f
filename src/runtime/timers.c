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
}

INTERNAL void cancel_timer(step *s, const chart_transition *timer)
{
    *timer_due(s, timer) = NEVER_DUE;
    if (timer->started_at)
        *PART(s, stance_time, timer->started_at) = 0;
}

// The next state above this one that has timers or thresholds, or TABLE_NONE.
static uint32_t next_clock_holder(const stance_chart *chart, uint32_t holder)
{
    return holder ? chart->states[chart->states[holder].parent].clock_holder : TABLE_NONE;
}

static const chart_transition *first_due_timer(const step *s)
{
    const stance_chart *chart = s->chart;
    const chart_transition *first = NULL;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        for (uint32_t holder = leaf->clock_holder; holder != TABLE_NONE;
             holder = next_clock_holder(chart, holder))
            for (uint32_t i = 0; i < chart->states[holder].timers.count; i++) {
                const chart_transition *timer = state_timer(chart, &chart->states[holder], i);
                if (*timer_due(s, timer) <= s->now && (!first || timer < first))
                    first = timer;
            }
    return first;
}

static bool any_timer_is_due(const step *s)
{
    const stance_time *due = PART(s, stance_time, s->chart->timers_at);
    bool any = false;
    for (uint32_t i = 0; i < s->chart->timer_count; i++)
        any |= due[i] <= s->now;
    return any;
}

INTERNAL bool take_timer(step *s)
{
    const chart_transition *timer = any_timer_is_due(s) ? first_due_timer(s) : NULL;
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

static stance_time next_threshold_of(const step *s, uint32_t state)
{
    table_range range = s->chart->states[state].thresholds;
    const keyed *thresholds = s->chart->thresholds + range.first;
    stance_time entered = entry_time(s, state);
    uint32_t low = 0, high = range.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (entered + (stance_time)thresholds[middle].key <= s->now)
            low = middle + 1;
        else
            high = middle;
    }
    return low < range.count ? entered + (stance_time)thresholds[low].key : NEVER_DUE;
}

INTERNAL stance_time next_threshold(const step *s)
{
    stance_time next = NEVER_DUE;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        for (uint32_t holder = leaf->clock_holder; holder != TABLE_NONE;
             holder = next_clock_holder(s->chart, holder)) {
            stance_time due = next_threshold_of(s, holder);
            next = due < next ? due : next;
        }
    return next;
}
