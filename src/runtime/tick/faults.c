// What a chart can do wrong as it runs: loop, and make a `never` line true.
#include "runtime/tick/steps.h"

INTERNAL void check_nevers(instance_context *c)
{
    const table *t = &c->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++) {
        uint8_t *were_true = PART(c, uint8_t, c->chart->nevers_at + i / 8);
        bool is_true = evaluate_code(c, code_at(c->chart, t->nevers[i].code));
        if (is_true == (*were_true >> i % 8 & 1))
            continue;
        need_checkpoint(c);
        *were_true ^= (uint8_t)(1U << i % 8);
        if (is_true) {
            report(c, STANCE_REPORT_ERROR, 0, i);
            note_outcome(c, STANCE_ERROR_NEVER);
        }
    }
}

INTERNAL_INLINE void count_instant(instance_context *c)
{
    burst *recent = PART(c, burst, c->chart->burst_at);
    if (burst_age(*recent, c->now) >= STANCE_MILLISECOND || !recent->instants)
        *recent = burst_of(c->now, 0);
    if (recent->instants < STEP_LIMIT)
        recent->instants++;
    else
        c->halt = STANCE_ERROR_LOOP;
}

// The states whose transitions were taken last, or else the active leaves, in the file's order.
static uint32_t looping_states(const instance_context *c, keyed *states)
{
    uint32_t count = 0, distinct = 0;
    for (; count < c->taken && count < RECENT_TRANSITIONS; count++)
        states[count] = (keyed){c->chart->transitions[c->work.recent[count]].source, c->work.recent[count]};
    for (const chart_state *leaf = first_leaf(c); !c->taken && leaf && count < RECENT_TRANSITIONS;
         leaf = next_leaf(c, leaf))
        states[count++] = (keyed){(uint64_t)(leaf - c->chart->states), TABLE_NONE};
    sort_keyed(states, count);
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || states[i].key != states[distinct - 1].key)
            states[distinct++] = states[i];
    return distinct;
}

// Writes the states' paths with commas between them, and returns the length. With `text` NULL it only
// measures.
static size_t name_states(const stance_chart *chart, const keyed *states, uint32_t count, char *text)
{
    size_t at = 0;
    for (uint32_t i = 0; i < count; i++) {
        const char *parts[] = {i ? ", " : "", states[i].key ? "" : chart->names[STANCE_ITEM_STATE][0].name};
        for (size_t part = 0; part < 2; at += text_length(parts[part++]))
            if (text)
                memcpy(text + at, parts[part], text_length(parts[part]) + 1);
        at += stance_chart_path(chart, (uint32_t)states[i].key, text ? text + at : NULL, SIZE_MAX);
    }
    return at;
}

static void report_loop(instance_context *c)
{
    keyed states[RECENT_TRANSITIONS] = {{0}};
    uint32_t count = looping_states(c, states);
    const chart_place line = chart_place_of(c->chart, STANCE_ITEM_TRANSITION, states[0].index);
    stance_report error = blank_report(c, STANCE_REPORT_ERROR);
    error.name = "the chart loops, in these states: ";
    error.file = line.file;
    error.line = line.line;
    error.index = STANCE_NO_INDEX;
    error.status = STANCE_ERROR_LOOP;
    char *text =
        queue_spelled(c->group, &c->group->reports, &error, name_states(c->chart, states, count, NULL));
    if (text)
        name_states(c->chart, states, count, text);
    else
        c->halt = STANCE_ERROR_MEMORY;
}

INTERNAL void end_loop(instance_context *c)
{
    if (wants_report(c, STANCE_REPORT_ERROR))
        report_loop(c);
    drop_raised_events(c);
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        if (has_request(c, layer))
            commit_layer(c, layer);
    drop_requests(c);
    if (c->chart->burst_at)
        *PART(c, burst, c->chart->burst_at) = (burst){0};
}
