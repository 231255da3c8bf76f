// Wakes an instance, and works out what it can sleep until.
#include "runtime/tick/steps.h"

static NEVER_INLINE void wake_to_everything(instance_context *c)
{
    need_checkpoint(c);
    c->changed = CHANGED_ALL;
    c->edge_may_be_due = c->timer_may_be_due = c->watch_is_stale = true;
    if (c->chart->timer_count)
        pass_thresholds(c);
}

INTERNAL_ALWAYS_INLINE void wake(instance_context *c, uint32_t slot)
{
    const stance_group *group = c->group;
    const uint32_t watch = group->columns.watch[slot];
    aim_at(c, group, slot);
    c->changed = ((uint32_t)c->conditions & watch) ^ group->columns.seen[slot];
    c->unasked = group->bound_conditions & ~watch;
    c->untried = c->unread = 0;
    c->steps = c->taken = 0;
    c->halt = STANCE_OK;
    c->edge_may_be_due = c->timer_may_be_due = c->has_checkpoint = c->watch_is_stale = false;
    if (UNLIKELY((c->changed | c->always_changed) & CHANGED_ANYTHING))
        wake_to_everything(c);
}

INTERNAL_ALWAYS_INLINE uint32_t watch_of(const instance_context *c)
{
    const stance_chart *chart = c->chart;
    uint32_t watch = c->group->lasting_watch;
    const uint32_t holds_events = c->record->held ? UINT32_MAX : 0;
    const chart_state *leaf = first_leaf(c);
    do
        watch |= leaf->watch | (leaf->held_watch & holds_events);
    while (move_to_next_leaf(c, &leaf));
    for (const chart_layer *layer = chart->layers; chart->play_watch && layer < chart->layers_end; layer++)
        watch |= chart->plays[state_of(c, layer)->play].watch;
    return watch;
}

INTERNAL_ALWAYS_INLINE void fall_asleep(instance_context *c, stance_time due, stance_time end,
                                        const split_time *group_time)
{
    const columns *own = &c->group->columns;
    const uint32_t slot = c->slot;
    if (c->watch_is_stale) {
        own->watch[slot] = watch_of(c);
        if (UNLIKELY(own->watch[slot] & c->unasked))
            ask_predicates(c, own->watch[slot] & c->unasked);
    }
    if (own->outgoing[slot])
        forget_ended_fades(c, end);
    uint32_t conditions = (uint32_t)c->conditions & INPUT_CONDITION_BITS;
    c->record->conditions = (uint32_t)(c->conditions >> FIRST_OWN_CONDITION);
    own->conditions[slot] = conditions;
    own->seen[slot] = conditions & own->watch[slot];
    own->deadlines[slot] = deadline_after(wait_on_clock(due - end, c->record->scale), group_time);
    if (UNLIKELY(c->halt)) {
        own->seen[slot] = CHANGED_ANYTHING;
        own->deadlines[slot] = DEADLINE_NOW;
    }
}

INTERNAL uint32_t own_conditions(const instance_context *c)
{
    const stance_chart *chart = c->chart;
    uint64_t conditions = 0;
    for (const chart_comparison *own = chart->own_comparisons;
         own < chart->own_comparisons + chart->own_comparison_count; own++)
        conditions |= comparison_holds(own, *PART(c, uint32_t, own->at)) ? own->bit : 0;
    for (uint32_t state = 0; is_active(c, 0);) {
        conditions |= chart->states[state].condition;
        if ((state = next_active_state(c, state)) == 0)
            break;
    }
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        conditions |= state_of(c, layer)->flags & LAYER_FINISHED ? layer->finished_bit : 0;
    return (uint32_t)(conditions >> FIRST_OWN_CONDITION);
}

INTERNAL void wake_afresh(stance_group *group, uint32_t slot)
{
    const stance_chart *chart = group->chart;
    instance_context c;
    look_at(&c, group, slot);
    c.conditions &= chart->bool_bits;
    for (const chart_comparison *input = chart->input_comparisons;
         input < chart->input_comparisons + chart->input_comparison_count; input++)
        c.conditions |= comparison_holds(input, c.inputs[input->at * c.input_stride]) ? input->bit : 0;
    c.record->conditions = own_conditions(&c);
    group->columns.conditions[slot] = (uint32_t)c.conditions;
    group->columns.watch[slot] = c.record->flags & RECORD_INCOMPLETE ? 0 : watch_of(&c);
    group->columns.seen[slot] = CHANGED_ANYTHING;
    group->columns.deadlines[slot] = DEADLINE_NOW;
}

INTERNAL void undo_wake(instance_context *c)
{
    return_to_checkpoint(c);
    drop_requests(c);
    drop_raised_events(c);
}
