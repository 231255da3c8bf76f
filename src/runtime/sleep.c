// Works out what an instance can sleep until.
#include "runtime/sleep.h"

#include "runtime/layers.h"

INTERNAL uint32_t watch_of(const step *s)
{
    const stance_chart *chart = s->chart;
    uint32_t watch =
        chart->facing_watch | (s->group->flags & STANCE_GROUP_CHECK_NEVER ? chart->never_watch : 0);
    uint32_t holds_events = s->record->held ? UINT32_MAX : 0;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        watch |= leaf->watch | (leaf->held_watch & holds_events);
    const layer_core *core = PART(s, layer_core, chart->cores_at);
    for (uint32_t left = chart->has_live_layers ? chart->core_count : 0; left; left--, core++)
        watch |= core->edge ? chart->plays[core->play].watch : 0;
    return watch;
}

static uint32_t deadline_of(const record *r, stance_time due, stance_time group_time)
{
    clock_reading clock = read_clock(r, group_time);
    stance_time wait = due > clock.time ? due - clock.time : 0;
    if (UNLIKELY(clock.scale != TABLE_RATE_ONE) && wait)
        wait = clock.scale ? table_multiply_divide(wait - 1, TABLE_RATE_ONE,
                                                   TABLE_RATE_ONE - 1 - clock.fraction, clock.scale)
                                     .quotient +
                                 1
                           : NEVER_DUE;
    return deadline_after(wait, group_time);
}

INTERNAL void fall_asleep(step *s, stance_time due, stance_time group_time)
{
    const columns *c = &s->group->columns;
    uint32_t watch = watch_of(s);
    if (UNLIKELY(watch & s->stale))
        refresh_facts(s, watch & s->stale);
    uint32_t facts = facts_to_keep(s, watch);
    c->facts[s->slot] = facts;
    c->watch[s->slot] = watch;
    c->seen[s->slot] = (facts & watch) | (s->halt ? CHANGED_ANYTHING : 0);
    c->deadlines[s->slot] = deadline_of(s->record, due, group_time);
}

INTERNAL void wake_afresh(stance_group *group, uint32_t slot)
{
    const stance_chart *chart = group->chart;
    step s = view_of(group, slot);
    s.facts &= chart->value_bits;
    for (uint32_t i = 0; i < chart->comparison_count; i++) {
        const chart_value *value = &chart->values[chart->comparisons[i].value];
        if (i == value->comparisons.first)
            s.facts = compare_value(chart, value, read_value(&s, value), s.facts);
    }
    for (uint32_t layer = chart->first_layer; layer < chart->layer_count; layer++)
        note_layer(&s, layer);
    group->columns.facts[slot] = s.facts;
    group->columns.watch[slot] = s.record->flags & RECORD_INCOMPLETE ? 0 : watch_of(&s);
    group->columns.seen[slot] = CHANGED_ANYTHING;
    group->columns.deadlines[slot] = DEADLINE_NOW;
}
