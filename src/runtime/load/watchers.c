// Chains the watchers, so that a tick goes from the active leaves through just those of the active states.
#include "runtime/load/derive.h"

INTERNAL chart_watcher *add_watcher(stance_chart *chart, uint32_t state)
{
    chart_watcher *added = chart->watchers++;
    added->next = chart->states[state].first_watcher;
    return chart->states[state].first_watcher = added;
}

static void await_tests_in(stance_chart *chart, uint32_t code, uint32_t state)
{
    const table *t = &chart->table;
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++) {
        if (t->code[code].opcode != OP_PLAYHEAD)
            continue;
        const table_playhead_test *test = &t->playhead_tests[t->code[code].operand];
        add_watcher(chart, state)->test = test;
        chart->awaits_tests = true;
        layer_at(chart, test->layer)->test_at = 1;
    }
}

// The regions of a parallel are active together, so only the first goes on to what lies above.
static void inherit_watchers(stance_chart *chart, uint32_t index)
{
    chart_state *state = &chart->states[index];
    const chart_state *parent = &chart->states[state->parent];
    chart_watcher **end = &state->first_watcher;
    while (*end)
        end = &(*end)->next;
    *end = state->region == parent->region ? parent->first_watcher : NULL;
}

// Any other guard on a playhead is read only when its event or its timer comes.
INTERNAL bool derive_watchers(deriver *d)
{
    const table *t = d->table;
    for (const table_transition *line = t->transitions; line < t->transitions + t->count[TABLE_TRANSITIONS];
         line++)
        if (line->trigger == TABLE_WHEN || line->trigger == TABLE_WHEN_TURNS ||
            reacts_to_buffered_event(t, line))
            await_tests_in(d->chart, line->guard, line->source);
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++)
        await_tests_in(d->chart, t->nevers[i].code, 0);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        await_tests_in(d->chart, t->states[i].weight, i);
        if (i)
            inherit_watchers(d->chart, i);
    }
    return true;
}
