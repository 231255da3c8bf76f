// Sets up a machine for a slice.
#include "verify/machine.h"

static uint32_t add_slot(machine *m, table_type type, uint32_t declared, int64_t key)
{
    const table_value *value = declared == TABLE_NONE ? NULL : &m->table->values[declared];
    bool is_input = value && (is_set_by_game(value) || (m->fineness.is_loose && value->kind == TABLE_FACING));
    ARRAY_APPEND(m->memory, &m->slots, (machine_slot){known(key), type, declared, is_input});
    return (uint32_t)m->slots.count - 1;
}

static void add_values(machine *m)
{
    const table *t = m->table;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        if (m->slice->values[i])
            m->value_slots[i] =
                add_slot(m, t->values[i].type, i, key_of_cell(t->values[i].type, t->values[i].initial));
}

static void add_events(machine *m)
{
    const table *t = m->table;
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++) {
        if (!m->slice->causes[i])
            continue;
        ARRAY_APPEND(m->memory, &m->events, i);
        m->event_slots[i] = (uint32_t)m->slots.count;
        for (uint32_t k = 0; t->events[i].buffer >= 0 && k < t->events[i].parameters.count; k++)
            add_slot(m, t->parameters[t->events[i].parameters.first + k].type, TABLE_NONE, 0);
    }
}

static void add_layers(machine *m)
{
    for (uint32_t i = 0; i < m->table->count[TABLE_LAYERS]; i++) {
        if (!m->slice->layers[i])
            continue;
        m->layer_numbers[i] = (uint32_t)m->layers.count;
        ARRAY_APPEND(m->memory, &m->layers,
                     (machine_layer){.index = i,
                                     .first_slot = (uint32_t)m->slots.count,
                                     .motion = TABLE_NONE,
                                     .options = TABLE_NONE});
        // A `from` may be a float too, but the keys of durations cover those of floats.
        for (uint32_t k = 0; k < LAYER_SLOTS; k++)
            add_slot(m, k == SLOT_NEXT_FROM ? STANCE_DURATION : STANCE_FLOAT, TABLE_NONE, 0);
    }
}

static void add_edges(machine *m)
{
    const table *t = m->table;
    for (uint32_t i = 0; i < t->count[TABLE_CLIPS]; i++) {
        for (uint32_t k = 0; k < t->clips[i].marks.count; k++) {
            const table_mark *mark = &t->marks[t->clips[i].marks.first + k];
            if (mark->is_window && !m->slice->windows[mark->id])
                continue;
            ARRAY_APPEND(m->memory, &m->edges[i], mark->start);
            ARRAY_APPEND(m->memory, &m->edges[i], mark->end);
        }
        sort_distinct_keys(&m->edges[i]);
        ARRAY_APPEND(m->memory, &m->edges[i], t->clips[i].length);
    }
}

bool machine_start(machine *m, arena *memory, const chart_slice *slice, precision fineness, effort *work)
{
    const chart_shape *shape = slice->shape;
    const table *t = shape->table;
    uint32_t states = t->count[TABLE_STATES];
    *m = (machine){.table = t,
                   .shape = shape,
                   .slice = slice,
                   .memory = memory,
                   .path = {.work = work},
                   .terms = {.memory = memory, .path = &m->path, .is_hasty = fineness.is_loose},
                   .zone = {.count = 1, .path = &m->path},
                   .active = ARENA_ARRAY(memory, uint32_t, states),
                   .remembered = ARENA_ARRAY(memory, uint32_t, shape->remembered_count),
                   .held = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_EVENTS]),
                   .is_active = ARENA_ARRAY(memory, bool, states),
                   .value_slots = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_VALUES]),
                   .event_slots = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_EVENTS]),
                   .layer_numbers = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_LAYERS]),
                   .edges = ARENA_ARRAY(memory, key_list, t->count[TABLE_CLIPS]),
                   .selected = ARENA_ARRAY(memory, uint32_t, states),
                   .aimed_child = ARENA_ARRAY(memory, uint32_t, states),
                   .aimed_history = ARENA_ARRAY(memory, uint32_t, states),
                   .exited = ARENA_ARRAY(memory, uint32_t, states),
                   .searched_in = ARENA_ARRAY(memory, uint64_t, states),
                   .awaited = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_EVENTS]),
                   .may_be_held = ARENA_ARRAY(memory, bool, t->count[TABLE_EVENTS]),
                   .awaited_in = ARENA_ARRAY(memory, uint64_t, t->count[TABLE_EVENTS]),
                   .parameters = ARENA_ARRAY(memory, operand, shape->most_parameters),
                   .move = {.arguments = ARENA_ARRAY(memory, operand, shape->most_parameters)},
                   .was_entered = ARENA_ARRAY(memory, bool, states),
                   .blurred = fineness.is_loose ? BLURRED_INPUTS : 0,
                   .step_limit = INSTANT_STEP_LIMIT,
                   .fineness = fineness};
    if (memory->failed)
        return false;
    m->zone.first_entry = entry_moment(m, 0);
    add_values(m);
    add_events(m);
    add_layers(m);
    add_edges(m);
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++)
        if (slice->nevers[i])
            ARRAY_APPEND(memory, &m->nevers, i);
    if (fineness.forgets_layers)
        shadows_start(m);
    terms_begin(&m->terms, false);
    spend(m,
          10 * ((uint64_t)states + t->count[TABLE_VALUES] + t->count[TABLE_CLIPS] + t->count[TABLE_MARKS]));
    return !memory->failed;
}
