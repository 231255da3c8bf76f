// Works out a chart's shape.
#include "analysis/shape.h"

bool list_has(const index_list *list, uint32_t item)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i] == item)
            return true;
    return false;
}

bool shape_exits(const chart_shape *shape, uint32_t line, uint32_t state)
{
    const table *t = shape->table;
    table_range targets = t->transitions[line].targets;
    table_exits exits = shape->exits[line];
    if (!targets.count || exits.domain == TABLE_NONE)
        return targets.count;
    if (state == exits.domain || !shape_holds(shape, exits.domain, state))
        return false;
    for (uint32_t i = 0; exits.by_regions && i < targets.count; i++)
        if (shape_holds(shape, table_child_toward(t, exits.domain, state),
                        table_target_state(t, listed(t, targets, i))))
            return true;
    return !exits.by_regions;
}

static void shape_lines(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *line = &t->transitions[i];
        shaped_state *source = &shape->states[line->source];
        ARRAY_APPEND(memory, &source->lines, i);
        source->load++;
        for (uint32_t at = line->guard; at != TABLE_NONE && t->code[at].opcode != OP_END; at++)
            source->load++;
        if (line->targets.count)
            shape->exits[i] = table_exits_of(t, line);
    }
}

static void shape_tree(chart_shape *shape, uint32_t *inner_loads)
{
    const table *t = shape->table;
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        uint32_t parent = t->states[i].parent;
        shape->states[i].region = t->states[parent].kind == TABLE_PARALLEL ? i : shape->states[parent].region;
    }
    for (uint32_t i = t->count[TABLE_STATES]; i-- > 0;) {
        shaped_state *state = &shape->states[i];
        uint32_t parent = t->states[i].parent;
        state->end = (uint32_t)greater(state->end, i + 1);
        state->load += inner_loads[i] + 1;
        state->has_parallel |= t->states[i].kind == TABLE_PARALLEL;
        if (parent == TABLE_NONE)
            continue;
        shape->states[parent].has_parallel |= state->has_parallel;
        shape->states[parent].end = (uint32_t)greater(shape->states[parent].end, state->end);
        inner_loads[parent] = t->states[parent].kind == TABLE_PARALLEL
                                  ? inner_loads[parent] + state->load
                                  : (uint32_t)greater(inner_loads[parent], state->load);
    }
}

// `seen_in` has for each clip the last motion that listed it, plus 1.
static void shape_motions(chart_shape *shape, arena *memory, uint32_t *seen_in)
{
    const table *t = shape->table;
    for (uint32_t motion = 0; motion < table_motion_count(t); motion++) {
        const table_blend *blend = blend_of(t, motion);
        if (!blend)
            ARRAY_APPEND(memory, &shape->clips[motion], motion);
        for (uint32_t i = 0; blend && i < blend->nodes.count; i++) {
            const index_list *inner = &shape->clips[t->nodes[blend->nodes.first + i].motion];
            for (size_t k = 0; k < inner->count; k++) {
                if (seen_in[inner->items[k]] != motion + 1)
                    ARRAY_APPEND(memory, &shape->clips[motion], inner->items[k]);
                seen_in[inner->items[k]] = motion + 1;
            }
        }
    }
}

bool shape_chart(chart_shape *shape, arena *memory, const table *t)
{
    *shape = (chart_shape){.table = t,
                           .states = ARENA_ARRAY(memory, shaped_state, t->count[TABLE_STATES]),
                           .exits = ARENA_ARRAY(memory, table_exits, t->count[TABLE_TRANSITIONS]),
                           .clips = ARENA_ARRAY(memory, index_list, table_motion_count(t))};
    uint32_t *inner_loads = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_STATES]);
    uint32_t *seen_in = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_CLIPS]);
    if (!terms_build(&shape->terms, memory, t))
        return false;
    shape_lines(shape, memory);
    shape_tree(shape, inner_loads);
    shape_motions(shape, memory, seen_in);
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++)
        shape->most_parameters = (uint32_t)greater(shape->most_parameters, t->events[i].parameters.count);
    return !memory->failed;
}
