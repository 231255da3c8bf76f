// Works out the shape of the state tree, its histories and its thresholds.
#include "runtime/load/derive.h"

static void derive_extents(stance_chart *chart, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        chart_state *state = &chart->states[i];
        state->end = state->end ? state->end : i + 1;
        state->region_count = state->region_count ? state->region_count : 1;
        state->has_history_inside |= state->histories.count > 0;
        if (i == 0)
            return;
        chart_state *parent = &chart->states[state->parent];
        parent->end = parent->end ? parent->end : state->end;
        parent->has_history_inside |= state->has_history_inside;
        if (parent->kind == TABLE_PARALLEL)
            parent->region_count += state->region_count;
        else if (state->region_count > parent->region_count)
            parent->region_count = state->region_count;
    }
}

// Gives a state's children what they inherit from it.
static void derive_children(stance_chart *chart, uint32_t index)
{
    chart_state *state = &chart->states[index];
    bool parallel = state->kind == TABLE_PARALLEL;
    uint32_t region = state->region;
    state->entry_changes = UINT64_C(1) << (FIRST_REGION_CHANGE + region % REGION_CHANGES);
    for (uint32_t i = index + 1; i < state->end; i = chart->states[i].end) {
        chart_state *child = &chart->states[i];
        child->depth = (uint8_t)(state->depth + 1);
        child->region = region;
        child->outer_in_region = region == state->region ? state : chart->states;
        region += parallel ? child->region_count : 0;
        child->next_root = parallel && child->end < state->end ? child->end : state->next_root;
        child->next_region = parallel && child->end < state->end ? region : state->next_region;
        child->done_up_to = parallel || child->kind == TABLE_FINAL ? state->done_up_to : i;
    }
}

INTERNAL table_range sort_targets(deriver *d, table_range targets)
{
    uint32_t states = d->table->count[TABLE_STATES];
    keyed *sorted = d->chart->targets + targets.first;
    for (uint32_t i = 0; i < targets.count; i++) {
        uint32_t target = d->table->references[targets.first + i].index;
        sorted[i] = (keyed){target < states ? target : d->table->histories[target - states].parent, target};
    }
    sort_keyed(sorted, targets.count);
    return targets;
}

static void derive_histories(deriver *d)
{
    stance_chart *chart = d->chart;
    uint32_t next = 0;
    for (uint32_t i = 0; i < d->table->count[TABLE_STATES]; i++)
        open_range(&chart->states[i].histories, &next);
    for (uint32_t i = 0; i < d->table->count[TABLE_HISTORIES]; i++) {
        const table_history *history = &d->table->histories[i];
        chart_state *parent = &chart->states[history->parent];
        chart->state_histories[parent->histories.first + parent->histories.count++] = i;
        chart->histories[i].region_count = history->deep ? parent->region_count : 1;
        bool is_initial = parent->initial.count &&
                          chart->targets[parent->initial.first].index == d->table->count[TABLE_STATES] + i;
        if (history->targets.count)
            chart->histories[i].targets = sort_targets(d, history->targets);
        else if (!is_initial)
            chart->histories[i].targets = parent->initial;
    }
}

static void derive_thresholds(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t next = 0;
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++)
        chart->states[t->thresholds[i].state].thresholds.count += t->thresholds[i].time > 0;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        open_range(&chart->states[i].thresholds, &next);
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++) {
        table_range *range = &chart->states[t->thresholds[i].state].thresholds;
        if (t->thresholds[i].time > 0)
            chart->thresholds[range->first + range->count++].key = (uint64_t)t->thresholds[i].time;
    }
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        sort_keyed(chart->thresholds + chart->states[i].thresholds.first, chart->states[i].thresholds.count);
}

INTERNAL bool derive_states(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t count = t->count[TABLE_STATES];
    if (!DERIVE_ARRAY(d, states, count) || !DERIVE_ARRAY(d, states_by_name, count) ||
        !DERIVE_ARRAY(d, targets, t->count[TABLE_REFERENCES]) ||
        !DERIVE_ARRAY(d, histories, t->count[TABLE_HISTORIES]) ||
        !DERIVE_ARRAY(d, state_histories, t->count[TABLE_HISTORIES]) ||
        !DERIVE_ARRAY(d, thresholds, t->count[TABLE_THRESHOLDS]))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const table_state *state = &t->states[i];
        chart_state *own = &chart->states[i];
        own->index = (uint16_t)i;
        own->parent = state->parent;
        own->kind = (uint8_t)state->kind;
        own->picks = (uint8_t)state->picks;
        own->initial = sort_targets(d, state->initial);
        own->entry = state->entry;
        own->exit = state->exit;
        own->layer = state->layer == TABLE_NONE ? NULL : layer_at(chart, state->layer);
        // Of all that `initial` can name, only the state's own history goes before a pick.
        if (state->picks && state->initial.count && chart->targets[state->initial.first].key != i)
            own->initial.count = 0;
    }
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++)
        chart->states[t->histories[i].parent].histories.count++;
    derive_extents(chart, count);
    for (uint32_t i = 0; i < count; i++)
        derive_children(chart, i);
    for (uint32_t i = 1; i < count; i++)
        chart->states_by_name[i - 1] = (keyed){table_id(chart->names[STANCE_ITEM_STATE][i].name), i};
    sort_keyed(chart->states_by_name, count - 1);
    derive_histories(d);
    derive_thresholds(d);
    chart->region_count = chart->states[0].region_count;
    return true;
}
