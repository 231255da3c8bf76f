// Lays out the state of a search for a precision, and lists what its steps must look at.
#include "verify/abstraction.h"

enum { SHORT_QUEUE = 4, LONG_QUEUE = 25, MOST_TIMED = 16, WORD_BITS = 64 };

static uint32_t take_slots(abstraction *a, size_t count)
{
    a->size += (uint32_t)count;
    return a->size - (uint32_t)count;
}

static void add_clock(abstraction *a, uint32_t item, size_t size)
{
    a->slots[item] = take_slots(a, size);
    ARRAY_APPEND(a->memory, &a->clocks, item);
    if (a->levels[item] >= TIMED && a->zone_order <= MOST_TIMED)
        a->zone_indexes[item] = a->zone_order++;
}

static bool is_any_tracked(const abstraction *a, const site_list *lines)
{
    FOR_EACH (chart_site, site, *lines)
        if (a->levels[region_left_for(a->survey, site->line)])
            return true;
    return false;
}

static void lay_out_events(abstraction *a)
{
    const chart_survey *survey = a->survey;
    const table *t = survey->table;
    bool *has_timed = ARENA_ARRAY(a->memory, bool, t->count[TABLE_EVENTS]); // by group
    for (uint32_t i = 0; has_timed && i < t->count[TABLE_EVENTS]; i++) {
        a->is_heard[i] = is_any_tracked(a, &survey->shape->event_listeners[i]);
        has_timed[group_of(t, i)] |= is_timed(a, ITEM_EVENT, i);
        if (!a->is_heard[i] || t->events[i].buffer < 0)
            continue;
        ARRAY_APPEND(a->memory, &a->held_events, i);
        if (is_timed(a, ITEM_EVENT, i))
            add_clock(a, item_of(survey, ITEM_EVENT, i), 1);
        else if (is_tracked(a, ITEM_EVENT, i))
            a->slots[item_of(survey, ITEM_EVENT, i)] = take_slots(a, 1);
    }
    for (uint32_t i = 0; has_timed && i < t->count[TABLE_EVENTS]; i++) {
        bool is_foreign = false;
        // An event also matters if it discards one that is known to be held.
        a->is_heard[i] |= has_timed[group_of(t, i)];
        FOR_EACH (chart_site, raise, survey->shape->raises[i])
            is_foreign |= !is_queued(a, i) || !a->levels[region_of(survey, raise->state)];
        if (a->is_heard[i])
            ARRAY_APPEND(a->memory, &a->heard_events, i);
        if (a->is_heard[i] && is_foreign)
            ARRAY_APPEND(a->memory, &a->foreign_events, i);
    }
}

// Returns the values that a playing motion can read.
static uint64_t lay_out_layers(abstraction *a)
{
    const chart_survey *survey = a->survey;
    const table *t = survey->table;
    uint64_t live_values = 0;
    for (uint32_t i = 0; i < t->count[TABLE_LAYERS]; i++) {
        const layer_facts *layer = &survey->layers[i];
        if (level_of(a, ITEM_LAYER, i) < DETAILED && layer->has_markers && i < a->first_foreign_layer)
            a->first_foreign_layer = i;
        if (!is_tracked(a, ITEM_LAYER, i))
            continue;
        ARRAY_APPEND(a->memory, &a->layers, i);
        add_clock(a, item_of(survey, ITEM_LAYER, i), sizeof(layer_state) / sizeof(int64_t));
        FOR_INDEXES (play, layer->plays)
            live_values |= survey->plays[play].rate.values;
    }
    for (uint32_t i = 0; i < t->count[TABLE_MARKERS]; i++) {
        bool is_heard = is_any_tracked(a, &survey->shape->marker_listeners[i]);
        FOR_INDEXES (layer, survey->marker_layers[i])
            if (level_of(a, ITEM_LAYER, layer) < DETAILED && is_heard)
                ARRAY_APPEND(a->memory, &a->foreign_markers, (stimulus){TABLE_ON_MARKER, i, layer});
    }
    return live_values;
}

// For the terms that read an event's arguments, or for the others. The arguments are always tracked, since
// they last for only one step.
static void lay_out_terms(abstraction *a, unsigned parameters)
{
    // What a var was in earlier ticks seldom matters to a loop.
    const uint8_t kept_from = a->goal.kind == GOAL_LOOP ? TIMED : DETAILED;
    for (uint32_t i = 0; i < a->survey->shape->terms.all.count; i++) {
        const term *node = term_at(a->survey->shape, i);
        uint32_t item = item_of(a->survey, ITEM_TERM, i);
        if ((node->reads & READS_PARAMETER) != parameters ||
            !(a->levels[item] || node->operation == OP_PARAMETER))
            continue;
        if (!is_cell(node)) {
            if (!parameters)
                add_clock(a, item, 1);
            continue;
        }
        a->slots[item] = take_slots(a, 2);
        if (!parameters &&
            (node->reads & (READS_INPUT | READS_FACING) || (!node->arity && a->levels[item] < kept_from)))
            ARRAY_APPEND(a->memory, &a->input_cells, i);
        if (node->arity)
            ARRAY_APPEND(a->memory, &a->compounds, i);
        for (size_t k = 0; node->operation == OP_VALUE && k < node->borders.count; k++)
            ARRAY_APPEND(a->memory, &a->borders[i], node->borders.items[k]);
    }
}

static bool has_effect(const abstraction *a, uint32_t index, uint64_t read_values)
{
    const chart_survey *survey = a->survey;
    uint32_t target = survey->table->actions[index].target;
    bool counts = is_counted(&a->goal, region_of(survey, survey->shape->sites[index].state));
    switch (survey->table->actions[index].kind) {
    case TABLE_ASSIGN:
        return is_tracked(a, ITEM_TERM, target) || read_values & value_bit(target) ||
               (counts && survey->wait_values & value_bit(target));
    case TABLE_RAISE:
        return counts || is_queued(a, target);
    case TABLE_PLAY:
        return is_tracked(a, ITEM_LAYER, survey->table->plays[target].layer);
    case TABLE_STOP:
        return is_tracked(a, ITEM_LAYER, target);
    case TABLE_START:
        return counts || is_tracked(a, ITEM_TERM, survey->shape->terms.of_timer[target]);
    case TABLE_CLEAR:
        return slot_of(a, ITEM_EVENT, target);
    default:
        return false;
    }
}

static void find_effects(abstraction *a, uint64_t read_values)
{
    const table *t = a->survey->table;
    for (uint32_t i = 0; i < a->survey->shape->terms.all.count; i++)
        if (is_tracked(a, ITEM_TERM, i) && term_at(a->survey->shape, i)->arity)
            read_values |= term_at(a->survey->shape, i)->values;
    for (uint32_t i = 0; i < t->count[TABLE_ACTIONS]; i++) {
        a->effects_before[i + 1] = a->effects_before[i] + has_effect(a, i, read_values);
        if (t->actions[i].kind == TABLE_ASSIGN &&
            !a->levels[region_of(a->survey, a->survey->shape->sites[i].state)])
            a->foreign_values |= value_bit(t->actions[i].target);
    }
}

// A timer or a `when` without a target is left out if nothing that is tracked could tell.
static void lay_out_lines(abstraction *a)
{
    const chart_survey *survey = a->survey;
    const table *t = survey->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *line = &t->transitions[i];
        uint32_t region = region_of_line(survey, i);
        if (!a->levels[region] && a->levels[region_left_for(survey, i)])
            ARRAY_APPEND(a->memory, &a->foreign_exits, i);
        if (!a->levels[region] && may_run_untracked(&a->goal, line) &&
            has_effects(a, line->actions.first, line->actions.count))
            ARRAY_APPEND(a->memory, &a->foreign_timers, i);
        if (!a->levels[region] ||
            !(line->targets.count || (is_counted(&a->goal, region) && !survey->is_idle[i]) ||
              has_effects(a, line->actions.first, line->actions.count)))
            continue;
        if (table_has_delay(line->trigger)) {
            ARRAY_APPEND(a->memory, &a->timers, i);
            add_clock(a, item_of(survey, ITEM_LINE, i), 1);
        } else if (line->trigger == TABLE_WHEN_TURNS) {
            ARRAY_APPEND(a->memory, &a->watchers, i);
            a->slots[item_of(survey, ITEM_LINE, i)] = take_slots(a, 1);
        }
    }
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++) {
        uint32_t parent = t->histories[i].parent;
        if (a->levels[region_of(survey, parent)] && is_tracked(a, ITEM_HISTORY, i) &&
            ARRAY_APPEND(a->memory, &a->histories, i))
            a->slots[item_of(survey, ITEM_HISTORY, i)] =
                take_slots(a, (survey->shape->states[parent].end - parent) / WORD_BITS + 1);
    }
}

bool abstraction_make(abstraction *a, arena *memory, const chart_survey *survey, const uint8_t *precision,
                      const search_goal *goal, effort *work)
{
    enum { ITEM_COST = 4 };
    const table *t = survey->table;
    uint32_t items = survey->first_item[ITEM_KINDS];
    *a = (abstraction){survey,
                       memory,
                       *goal,
                       .levels = arena_copy(memory, precision, items),
                       .slots = ARENA_ARRAY(memory, uint32_t, items),
                       .size = sizeof(state_head) / sizeof(int64_t),
                       .zone_indexes = ARENA_ARRAY(memory, uint32_t, items),
                       .zone_order = 1,
                       .first_foreign_layer = TABLE_NONE,
                       .is_heard = ARENA_ARRAY(memory, bool, t->count[TABLE_EVENTS]),
                       .effects_before = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_ACTIONS] + 1),
                       .borders = ARENA_ARRAY(memory, key_list, t->count[TABLE_VALUES])};
    if (memory->failed)
        return false;
    work->spent += ITEM_COST * ((uint64_t)items + t->count[TABLE_ACTIONS] + 500);
    precision_close(survey, goal, a->levels, work);
    a->queue_room = is_tracked(a, ITEM_ROOM, 0) ? LONG_QUEUE : SHORT_QUEUE;
    a->queue_at = take_slots(a, a->queue_room);
    a->unordered_at = take_slots(a, (t->count[TABLE_EVENTS] + t->count[TABLE_STATES]) / WORD_BITS + 1);
    a->active_at = take_slots(a, t->count[TABLE_STATES] / WORD_BITS + 1);
    lay_out_events(a);
    find_effects(a, lay_out_layers(a));
    lay_out_terms(a, 0);
    lay_out_lines(a);
    a->zone_at = take_slots(a, a->zone_order > 1 ? a->zone_order * a->zone_order : 0);
    a->stored_size = a->size;
    lay_out_terms(a, READS_PARAMETER);
    return !memory->failed && !is_spent(work);
}
