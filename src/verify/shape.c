// Works out a chart's shape.
#include "verify/shape.h"

#include "table/exits.h"

bool code_has(const table *t, uint32_t code, table_opcode first, table_opcode last)
{
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++)
        if (t->code[code].opcode >= first && t->code[code].opcode <= last)
            return true;
    return false;
}

static bool reads_inputs(const table *t, uint32_t code)
{
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++)
        if (t->code[code].opcode == OP_VALUE && is_set_by_game(&t->values[t->code[code].operand]))
            return true;
    return false;
}

static void shape_tree(chart_shape *shape)
{
    const table *t = shape->table;
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        uint32_t parent = t->states[i].parent;
        shape->states[i].region = t->states[parent].kind == TABLE_PARALLEL ? i : shape->states[parent].region;
    }
    for (uint32_t i = t->count[TABLE_STATES]; i-- > 0;) {
        shaped_state *state = &shape->states[i];
        state->end = (uint32_t)greater(state->end, i + 1);
        state->width = (uint32_t)greater(state->width, 1);
        if (i == 0)
            return;
        shaped_state *parent = &shape->states[t->states[i].parent];
        bool is_region = state->region == i;
        parent->end = (uint32_t)greater(parent->end, state->end);
        parent->width =
            is_region ? parent->width + state->width : (uint32_t)greater(parent->width, state->width);
        parent->holds_parallel |= is_region || state->holds_parallel;
    }
}

// A span for each region of the transition's parallel that holds a target.
static void span_regions(chart_shape *shape, arena *memory, uint32_t index)
{
    const table *t = shape->table;
    const table_transition *written = &t->transitions[index];
    shaped_transition *transition = &shape->transitions[index];
    for (uint32_t i = 0; i < written->targets.count; i++) {
        uint32_t region =
            table_child_toward(t, written->source, target_state(t, listed(t, written->targets, i)));
        size_t same = 0;
        while (same < transition->spans.count && transition->spans.items[same].first != region)
            same++;
        if (same == transition->spans.count)
            ARRAY_APPEND(memory, &transition->spans,
                         (exit_span){region, shape->states[region].end, TABLE_NONE});
    }
}

static void shape_spans(chart_shape *shape, arena *memory, uint32_t index)
{
    const table *t = shape->table;
    const table_transition *written = &t->transitions[index];
    shaped_transition *transition = &shape->transitions[index];
    table_exits exits = table_exits_of(t, written);
    uint32_t domain = exits.domain;
    transition->can_hold = exits.can_hold;
    if (exits.by_regions) {
        span_regions(shape, memory, index);
        return;
    }
    exit_span whole_chart = {0, shape->states[0].end, TABLE_NONE};
    ARRAY_APPEND(memory, &transition->spans,
                 domain == TABLE_NONE ? whole_chart
                                      : (exit_span){domain + 1, shape->states[domain].end, domain});
    for (uint32_t i = 0; domain != TABLE_NONE && i < shape->states[domain].histories.count; i++)
        for (uint32_t k = 0; k < written->targets.count; k++)
            shape->histories[shape->states[domain].histories.items[i]].is_used_inside |=
                target_state(t, listed(t, written->targets, k)) == domain;
}

static void shape_transitions(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *written = &t->transitions[i];
        shaped_state *state = &shape->states[written->source];
        index_list *lines = written->trigger == TABLE_WHEN    ? &state->whens
                            : written->trigger >= TABLE_AFTER ? &state->timers
                                                              : &state->reactions;
        ARRAY_APPEND(memory, lines, i);
        shape->transitions[i].reads_inputs = reads_inputs(t, written->guard);
        if (written->targets.count)
            shape_spans(shape, memory, i);
    }
}

static void shape_loads(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    uint32_t *own = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_STATES]);
    for (uint32_t i = 0; own && i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *line = &t->transitions[i];
        own[line->source] += 1 + line->causes.count;
        for (uint32_t code = line->guard; code != TABLE_NONE && t->code[code].opcode != OP_END; code++)
            own[line->source]++;
    }
    for (uint32_t i = t->count[TABLE_STATES]; own && i-- > 0;) {
        shaped_state *state = &shape->states[i], *parent = i ? &shape->states[t->states[i].parent] : NULL;
        state->load += own[i];
        if (parent)
            parent->load = state->region == i ? parent->load + state->load
                                              : (uint32_t)greater(parent->load, state->load);
    }
}

static void shape_histories(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++) {
        shaped_state *parent = &shape->states[t->histories[i].parent];
        shape->histories[i] =
            (shaped_history){shape->remembered_count, t->histories[i].deep ? parent->width : 1, false};
        shape->remembered_count += shape->histories[i].count;
        ARRAY_APPEND(memory, &parent->histories, i);
    }
}

static void shape_thresholds(chart_shape *shape, arena *memory)
{
    enum { COMPARED_LIMIT = 64 };
    const table *t = shape->table;
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++) {
        index_list *earlier = &shape->states[t->thresholds[i].state].thresholds;
        shape->first_alike[i] = i;
        for (size_t k = 0; k < earlier->count && k < COMPARED_LIMIT; k++)
            if (t->thresholds[earlier->items[k]].time == t->thresholds[i].time)
                shape->first_alike[i] = earlier->items[k];
        if (shape->first_alike[i] == i && t->thresholds[i].time > 0)
            ARRAY_APPEND(memory, earlier, i);
    }
}

static void order_line(const table *t, arena *memory, const table_blend *blend, index_list *line)
{
    const int64_t numbers = TABLE_BLEND_TREE_LIMIT;
    key_list places = {0};
    for (uint32_t i = 0; i < blend->nodes.count; i++)
        ARRAY_APPEND(memory, &places,
                     (key_of_float(t->nodes[blend->nodes.first + i].x) - INT32_MIN) * numbers + i);
    sort_distinct_keys(&places);
    for (size_t i = 0; i < places.count; i++)
        if (i == 0 || places.items[i] / numbers != places.items[i - 1] / numbers)
            ARRAY_APPEND(memory, line, (uint32_t)(places.items[i] % numbers));
}

// `listed_in` has, for each clip, the last blend that listed it.
static void shape_blend(chart_shape *shape, arena *memory, uint32_t index, uint32_t *listed_in)
{
    const table *t = shape->table;
    const table_blend *blend = blend_of(t, index);
    shaped_motion *motion = &shape->motions[index];
    motion->has_smooth = blend->flags & TABLE_SMOOTH;
    motion->has_restart = blend->flags & TABLE_RESTART;
    if (blend->y == TABLE_NONE)
        order_line(t, memory, blend, &motion->line);
    for (uint32_t i = 0; i < blend->nodes.count; i++) {
        const shaped_motion *inner = &shape->motions[t->nodes[blend->nodes.first + i].motion];
        motion->has_one_shot |= inner->has_one_shot;
        motion->has_markers |= inner->has_markers;
        motion->has_smooth |= inner->has_smooth;
        motion->has_restart |= inner->has_restart;
        for (size_t k = 0; k < inner->clips.count; k++) {
            if (listed_in[inner->clips.items[k]] != index)
                ARRAY_APPEND(memory, &motion->clips, inner->clips.items[k]);
            listed_in[inner->clips.items[k]] = index;
        }
    }
}

static void shape_motions(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    uint32_t *listed_in = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_CLIPS]);
    for (uint32_t i = 0; i < t->count[TABLE_CLIPS]; i++) {
        table_range marks = t->clips[i].marks;
        ARRAY_APPEND(memory, &shape->motions[i].clips, i);
        shape->motions[i].has_one_shot = !t->clips[i].loop;
        for (uint32_t k = 0; k < marks.count; k++)
            shape->motions[i].has_markers |= !t->marks[marks.first + k].is_window;
    }
    for (uint32_t i = t->count[TABLE_CLIPS]; listed_in && i < table_motion_count(t); i++)
        shape_blend(shape, memory, i, listed_in);
}

bool shape_chart(chart_shape *shape, arena *memory, const table *t)
{
    *shape = (chart_shape){.table = t,
                           .states = ARENA_ARRAY(memory, shaped_state, t->count[TABLE_STATES]),
                           .transitions = ARENA_ARRAY(memory, shaped_transition, t->count[TABLE_TRANSITIONS]),
                           .histories = ARENA_ARRAY(memory, shaped_history, t->count[TABLE_HISTORIES]),
                           .motions = ARENA_ARRAY(memory, shaped_motion, table_motion_count(t)),
                           .first_alike = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_THRESHOLDS])};
    if (memory->failed)
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++)
        shape->most_parameters = (uint32_t)greater(shape->most_parameters, t->events[i].parameters.count);
    shape_tree(shape);
    shape_histories(shape, memory);
    shape_transitions(shape, memory);
    shape_loads(shape, memory);
    shape_thresholds(shape, memory);
    shape_motions(shape, memory);
    shape_landmarks(shape, memory);
    return !memory->failed;
}
