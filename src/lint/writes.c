// Lists every action that changes a layer or a var.
#include "lint/linter.h"

#include <stdlib.h>

// An `if` with more writes than this is not searched for those that all its branches make.
enum { MOST_WRITES_COMPARED = 64 };

static uint32_t channel_of(const linter *l, const model_action *action)
{
    if (action->kind == MODEL_ASSIGN)
        return channel_of_value(l, action->id);
    return action->kind == MODEL_PLAY || action->kind == MODEL_STOP ? action->layer : MODEL_NONE;
}

static bool always_writes(const linter *l, const model_action *action, uint32_t channel)
{
    if (action->kind != MODEL_IF)
        return channel_of(l, action) == channel;
    for (size_t i = 0; i < action->branches.count; i++) {
        const model_block *block = &action->branches.items[i].actions;
        size_t next = 0;
        while (next < block->count && !always_writes(l, &block->items[next], channel))
            next++;
        if (next == block->count)
            return false;
    }
    return !action->branches.items[action->branches.count - 1].condition;
}

static void add_write(linter *l, lint_write write)
{
    write.order = (uint32_t)l->writes.count;
    ARRAY_APPEND(l->memory, &l->writes, write);
}

static void add_action(linter *l, lint_write write, const model_action *action)
{
    if (action->kind == MODEL_START)
        l->is_started[action->id] |= range_of(l->chart, l->guards.values, action->value).high > 0;
    write.action = action;
    write.channel = channel_of(l, action);
    if (write.channel != MODEL_NONE)
        add_write(l, write);
    for (size_t i = 0; i < action->branches.count; i++) {
        const model_block *block = &action->branches.items[i].actions;
        for (size_t next = 0; next < block->count; next++)
            add_action(l, write, &block->items[next]);
    }
}

// Of the writes that one statement makes to a channel, the first stands for them all.
static void mark_sure_writes(linter *l, const model_action *action, size_t first)
{
    if (l->writes.count - first > MOST_WRITES_COMPARED)
        return;
    for (size_t i = first; i < l->writes.count; i++) {
        lint_write *write = &l->writes.items[i];
        size_t earliest = first;
        while (l->writes.items[earliest].channel != write->channel)
            earliest++;
        write->hides_earlier = earliest == i && always_writes(l, action, write->channel);
    }
}

static void add_block(linter *l, const model_block *block, write_time time, model_id owner, model_id line)
{
    for (size_t i = 0; i < block->count; i++) {
        size_t first = l->writes.count;
        add_action(l, (lint_write){.owner = owner, .line = line, .time = time}, &block->items[i]);
        mark_sure_writes(l, &block->items[i], first);
    }
}

static int compare_writes(const void *first, const void *second)
{
    const lint_write *a = first, *b = second;
    return a->channel != b->channel ? order_of(a->channel, b->channel) : order_of(a->order, b->order);
}

void lint_list_writes(linter *l)
{
    l->is_started = ARENA_ARRAY(l->memory, bool, l->chart->timers.count);
    for (model_id id = 0; l->is_started && id < l->chart->states.count; id++) {
        const model_state *state = state_at(l, id);
        add_block(l, &state->entry, WRITES_ON_ENTRY, id, MODEL_NONE);
        add_block(l, &state->exit, WRITES_ON_EXIT, id, MODEL_NONE);
        if (state->is_layer)
            add_write(
                l, (lint_write){state->layer, id, MODEL_NONE, .time = WRITES_ON_EXIT, .hides_earlier = true});
        for (size_t i = 0; i < state->transitions.count; i++) {
            model_id line = state->transitions.items[i];
            add_block(l, &transition_at(l, line)->actions, WRITES_IN_BLOCK, id, line);
        }
    }
    if (l->writes.count)
        qsort(l->writes.items, l->writes.count, sizeof *l->writes.items, compare_writes);
}

static uint32_t first_write_from(const linter *l, uint32_t channel, model_id owner)
{
    size_t low = 0, high = l->writes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const lint_write *write = &l->writes.items[middle];
        if (write->channel < channel || (write->channel == channel && write->owner < owner))
            low = middle + 1;
        else
            high = middle;
    }
    return (uint32_t)low;
}

index_range lint_writes(const linter *l, uint32_t channel, model_id first, model_id end)
{
    return (index_range){first_write_from(l, channel, first), first_write_from(l, channel, end)};
}
