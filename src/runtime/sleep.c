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
    return chart->has_live_layers ? watch | watch_of_layers(chart, s->bytes) : watch;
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
    for (uint32_t bits = chart->state_bits; bits; bits &= bits - 1)
        s.facts |= is_active(&s, chart->fact_items[lowest_bit(bits)]) ? bits & -bits : 0;
    for (uint32_t layer = chart->first_layer; layer < chart->layer_count; layer++)
        note_layer(&s, layer);
    group->columns.facts[slot] = s.facts;
    group->columns.watch[slot] = s.record->flags & RECORD_INCOMPLETE ? 0 : watch_of(&s);
    group->columns.seen[slot] = CHANGED_ANYTHING;
    group->columns.deadlines[slot] = DEADLINE_NOW;
}
