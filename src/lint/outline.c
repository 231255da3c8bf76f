// Answers questions about the state tree, works out what each line exits, and sorts the lines by cause.
#include "lint/linter.h"
#include "table/exits.h"

#include <stdlib.h>

enum { CAUSE_WHEN, CAUSE_DONE, FIRST_EVENT_CAUSE };

model_id lint_child_toward(const linter *l, model_id state, model_id inner)
{
    while (state_at(l, inner)->parent != state)
        inner = state_at(l, inner)->parent;
    return inner;
}

bool lint_are_concurrent(const linter *l, model_id a, model_id b)
{
    model_id common = model_common_ancestor(l->chart, a, b);
    return common != a && common != b && state_at(l, common)->kind == MODEL_PARALLEL;
}

bool lint_may_coexist(const linter *l, model_id a, model_id b)
{
    return is_within(l, a, b) || is_within(l, b, a) || lint_are_concurrent(l, a, b);
}

model_id lint_region_around(const linter *l, model_id state)
{
    for (; state != MODEL_ROOT && l->states[state].meets_parallel; state = state_at(l, state)->parent)
        if (state_at(l, state_at(l, state)->parent)->kind == MODEL_PARALLEL)
            return state;
    return MODEL_NONE;
}

model_id lint_target_state(const linter *l, model_id target)
{
    return model_is_history(state_at(l, target)) ? state_at(l, target)->parent : target;
}

bool lint_may_end_chart(const linter *l, model_id state)
{
    if (state_at(l, state)->kind != MODEL_FINAL)
        return false;
    model_id around = state_at(l, state_at(l, state)->parent)->parent;
    while (around != MODEL_NONE && state_at(l, around)->kind == MODEL_PARALLEL)
        around = state_at(l, around)->parent;
    return around == MODEL_NONE;
}

bool lint_can_hold(const linter *l, const model_transition *transition)
{
    return l->lines[transition - l->chart->transitions.items].can_hold;
}

bool lint_exits(const linter *l, model_id line, model_id state)
{
    const lint_line *known = &l->lines[line];
    if (!known->moves || (known->domain != MODEL_NONE && !model_holds(l->chart, known->domain, state)))
        return false;
    if (!known->by_regions)
        return true;
    model_id region = lint_child_toward(l, known->domain, state);
    const model_ids *targets = &transition_at(l, line)->targets;
    for (size_t i = 0; i < targets->count; i++)
        if (is_within(l, region, targets->items[i]))
            return true;
    return false;
}

// It misses only two lines of one parallel that both go by regions, and those are never selected together.
bool lint_conflict(const linter *l, model_id a, model_id b)
{
    const lint_line *first = &l->lines[a], *second = &l->lines[b];
    if (!first->moves || !second->moves)
        return false;
    if (first->domain == second->domain)
        return !first->by_regions || !second->by_regions;
    return first->domain == MODEL_NONE || second->domain == MODEL_NONE || lint_exits(l, a, second->domain) ||
           lint_exits(l, b, first->domain);
}

static void find_domain(const linter *l, const table_transition *transition, lint_line *line)
{
    if (!transition->targets.count) {
        line->domain = l->chart->numbered_states.items[transition->source];
        return;
    }
    table_exits exits = table_exits_of(l->table, transition);
    line->domain = exits.domain == TABLE_NONE ? MODEL_NONE : l->chart->numbered_states.items[exits.domain];
    line->by_regions = exits.by_regions;
    line->can_hold = exits.can_hold;
    line->moves = line->domain == MODEL_NONE || state_at(l, line->domain)->children.count;
}

size_t lint_cause_count(const model_transition *transition)
{
    return transition->trigger == MODEL_ON_EVENT
               ? transition->events.count
               : !is_timer(transition) && transition->trigger != MODEL_WHEN_TURNS;
}

uint32_t lint_cause(const linter *l, const model_transition *transition, size_t index)
{
    switch (transition->trigger) {
    case MODEL_ON_EVENT:
        return FIRST_EVENT_CAUSE + transition->events.items[index];
    case MODEL_ON_MARKER:
        return FIRST_EVENT_CAUSE + (uint32_t)l->chart->events.count + transition->marker;
    default:
        return transition->trigger == MODEL_WHEN ? CAUSE_WHEN : CAUSE_DONE;
    }
}

static int compare_listeners(const void *first, const void *second)
{
    const lint_listener *a = first, *b = second;
    if (a->cause != b->cause)
        return order_of(a->cause, b->cause);
    return a->source != b->source ? order_of(a->source, b->source) : order_of(a->line, b->line);
}

static uint32_t first_listener_from(const linter *l, uint32_t cause, model_id origin)
{
    size_t low = 0, high = l->listeners.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const lint_listener *listener = &l->listeners.items[middle];
        if (listener->cause < cause || (listener->cause == cause && listener->source < origin))
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

index_range lint_listeners(const linter *l, uint32_t cause, model_id first, model_id end)
{
    if (first >= end)
        return (index_range){0};
    return (index_range){first_listener_from(l, cause, first), first_listener_from(l, cause, end)};
}

static void list_listeners(linter *l)
{
    for (model_id line = 0; line < l->start; line++) {
        const model_transition *transition = transition_at(l, line);
        for (size_t i = 0; i < lint_cause_count(transition); i++)
            ARRAY_APPEND(l->memory, &l->listeners,
                         (lint_listener){lint_cause(l, transition, i), transition->source, line});
    }
    if (l->listeners.count)
        qsort(l->listeners.items, l->listeners.count, sizeof *l->listeners.items, compare_listeners);
    for (uint32_t i = 0; i < l->listeners.count && l->listeners.items[i].cause == CAUSE_WHEN; i++) {
        lint_state *state = &l->states[l->listeners.items[i].source];
        state->whens = (index_range){state->whens.end ? state->whens.first : i, i + 1};
        state->when_uses |= transition_at(l, l->listeners.items[i].line)->guard->uses;
    }
}

void lint_outline(linter *l)
{
    model_id count = (model_id)l->chart->states.count;
    for (model_id line = 0; line < l->start; line++)
        find_domain(l, &l->table->transitions[line], &l->lines[line]);
    l->lines[l->start] = (lint_line){.domain = MODEL_NONE, .moves = true};
    list_listeners(l);
    for (model_id id = 0; id < count; id++) {
        lint_state around = id ? l->states[state_at(l, id)->parent] : (lint_state){0};
        l->states[id].meets_parallel = around.meets_parallel || state_at(l, id)->kind == MODEL_PARALLEL;
        l->states[id].when_uses |= around.when_uses;
    }
    for (model_id id = count; id-- > 1;)
        l->states[state_at(l, id)->parent].meets_parallel |= l->states[id].meets_parallel;
}
