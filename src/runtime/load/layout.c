// Decides which parts a chart's records have, and where each lies.
#include "runtime/load/derive.h"

enum { RECORD_SIZE_LIMIT = 1 << 26 };

// Takes room in the record, aligned to its size up to 8. Past the limit the offset is unusable, and never
// used.
static uint32_t take_room(uint64_t *size, uint64_t count, uint64_t item_size)
{
    uint64_t alignment = item_size < 8 ? item_size : 8, at = (*size + alignment - 1) / alignment * alignment;
    *size = at + count * item_size;
    return (uint32_t)at;
}

// States that cannot be active together share room. Turns each state's need into its first place, and returns
// the places that all need. `extent` is scratch.
static uint32_t overlay_states(const stance_chart *chart, uint32_t *places, uint32_t *extent)
{
    uint32_t count = chart->table.count[TABLE_STATES];
    memset(extent, 0, count * sizeof *extent);
    for (uint32_t i = count; i-- > 1;) {
        uint32_t parent = chart->states[i].parent, whole = extent[i] + places[i];
        bool parallel = chart->states[parent].kind == TABLE_PARALLEL;
        extent[parent] = parallel ? extent[parent] + whole : whole > extent[parent] ? whole : extent[parent];
    }
    uint32_t total = extent[0] + places[0];
    // From here on `extent` holds, for a state that is placed, where its next child goes.
    extent[0] = places[0];
    places[0] = 0;
    for (uint32_t i = 1; i < count; i++) {
        uint32_t parent = chart->states[i].parent, first = extent[parent];
        extent[parent] += chart->states[parent].kind == TABLE_PARALLEL ? extent[i] + places[i] : 0;
        extent[i] = first + places[i];
        places[i] = first;
    }
    return total;
}

// Every state knows when it was entered, since the game may ask, and a reload may add an `elapsed` to it.
static void place_entry_times(stance_chart *chart, uint64_t *size, uint32_t *places, uint32_t *extent)
{
    uint32_t count = chart->table.count[TABLE_STATES];
    for (uint32_t i = 0; i < count; i++)
        places[i] = 1;
    chart->entry_time_count = overlay_states(chart, places, extent);
    chart->entry_times_at = take_room(size, chart->entry_time_count, sizeof(stance_time));
    for (uint32_t i = 0; i < count; i++)
        chart->states[i].entered_at = chart->entry_times_at + places[i] * (uint32_t)sizeof(stance_time);
}

// A state takes a slot for each of its timers, and one for all of its thresholds.
static void share_timer_slots(stance_chart *chart, uint32_t *places, uint32_t *extent)
{
    uint32_t count = chart->table.count[TABLE_STATES];
    for (uint32_t i = 0; i < count; i++)
        places[i] = chart->states[i].timers.count + (chart->states[i].thresholds.count > 0);
    chart->own_timer_count = chart->table.count[TABLE_TIMERS] + chart->has_waits;
    chart->timer_count = chart->own_timer_count + overlay_states(chart, places, extent);
    for (uint32_t i = 0; i < count; i++) {
        chart_state *state = &chart->states[i];
        places[i] += chart->own_timer_count;
        for (uint32_t k = 0; k < state->timers.count; k++)
            chart->transitions[chart->state_timers[state->timers.first + k]->index].timer = places[i] + k;
        state->threshold_timer = places[i] + state->timers.count;
    }
}

static void place_layers(stance_chart *chart, uint64_t *size)
{
    for (chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        layer->at = take_room(size, 1, sizeof(layer_state));
        layer->glide_at = layer->glide_at ? take_room(size, 1, sizeof(glide)) : 0;
        layer->fired_at = layer->fired_at ? take_room(size, 1, sizeof(fired_markers)) : 0;
        layer->test_at = layer->test_at ? take_room(size, 1, sizeof(stance_time)) : 0;
        chart->tested_layers = layer->test_at && !chart->tested_layers ? layer : chart->tested_layers;
        chart->tested_layers_end = layer->test_at ? layer + 1 : chart->tested_layers_end;
        layer->glides |= layer->glide_at != 0;
        chart->flows |= layer->glides || chart->table.count[TABLE_TRAVELS];
        if (!layer->motion_size)
            continue;
        layer->motion_at = take_room(size, 1, sizeof(layer_motion));
        layer->shares_at = take_room(size, layer->most_shares, sizeof(share));
        layer->memory_at = take_room(size, layer->memory_size, 1);
        layer->free_at = layer->free_at ? take_room(size, 1, sizeof(free_clock)) : 0;
        layer->motion_size = (uint32_t)*size - layer->motion_at;
    }
}

static void place_values(stance_chart *chart, uint64_t *size)
{
    for (chart_value *value = chart->values; value < chart->values + chart->table.count[TABLE_VALUES];
         value++) {
        uint32_t words = value->type == STANCE_DURATION ? 2 : 1;
        if (value->home == HOME_RECORD) {
            value->at = take_room(size, words, sizeof(uint32_t));
        } else if (value->home == HOME_COLUMN) {
            value->at = chart->column_count;
            chart->column_count += words;
        }
        chart_comparison *comparisons =
            value->home == HOME_RECORD ? chart->own_comparisons : chart->input_comparisons;
        for (uint32_t bits = value->compared; bits; bits &= bits - 1)
            comparisons[lowest_bit(bits)].at = value->at;
    }
}

static void place_held_events(stance_chart *chart, uint64_t *size)
{
    const table *t = &chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++) {
        uint32_t parameters = t->events[i].parameters.count;
        chart->most_parameters = larger_of(chart->most_parameters, parameters);
        chart->has_groups |= t->events[i].group != TABLE_NONE;
        if (t->events[i].buffer >= 0)
            chart->held_at[i] =
                take_room(size, 1, sizeof(held_event) + (uint64_t)parameters * sizeof(table_cell));
    }
}

static bool is_brief(stance_time time)
{
    return time > 0 && time < STANCE_MILLISECOND;
}

// Whether 1,000 instants could be due within a millisecond. They cannot if few things run at once, and none
// of them can be due twice in that time.
static bool can_burst(const stance_chart *chart)
{
    enum { FEW = 256 };
    const table *t = &chart->table;
    bool can = chart->timer_count + chart->layer_count + t->count[TABLE_THRESHOLDS] > FEW ||
               chart->own_timer_count || chart->awaits_tests;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_instruction *delay =
            t->transitions[i].delay == TABLE_NONE ? NULL : &t->code[t->transitions[i].delay];
        can |= delay && (delay->opcode != OP_CONSTANT || delay[1].opcode != OP_END ||
                         is_brief(t->constants[delay->operand].cell));
    }
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++)
        can |= is_brief(t->thresholds[i].time);
    for (const chart_play *play = chart->plays + 1; play <= chart->plays + t->count[TABLE_PLAYS]; play++)
        can |= play->from || play->syncs || play->speed || play->pace || play->blend;
    for (const chart_edge *edge = chart->edges + 1; edge < chart->edges + chart->edge_count; edge++)
        can |= is_brief(edge->position - edge[-1].position);
    return can;
}

static bool uses_random(const table *t)
{
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        if (t->states[i].picks == TABLE_BY_CHANCE)
            return true;
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++)
        if (t->code[i].opcode >= OP_RANDOM_INT && t->code[i].opcode <= OP_RANDOM_TIME)
            return true;
    return false;
}

// What every tick reads comes first, so that it takes few cache lines.
INTERNAL bool derive_layout(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t states = t->count[TABLE_STATES], nevers = t->count[TABLE_NEVERS];
    uint32_t *places = pool_allocate(&d->scratch, 2 * (uint64_t)states, sizeof *places);
    if (!places || !DERIVE_ARRAY(d, held_at, t->count[TABLE_EVENTS]))
        return false;
    uint64_t size = offsetof(record, leaves) + chart->region_count * sizeof(uint16_t);
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++)
        chart->histories[i].at = take_room(&size, chart->histories[i].region_count, sizeof(uint16_t));
    chart->nevers_at = take_room(&size, (nevers + 7) / 8, 1);
    chart->latches_at = take_room(&size, (chart->latch_count + 7) / 8, 1);
    place_values(chart, &size);
    place_layers(chart, &size);
    chart->travels_at = take_room(&size, t->count[TABLE_TRAVELS], sizeof(double));
    place_held_events(chart, &size);
    place_entry_times(chart, &size, places, places + states);
    chart->random_at = uses_random(t) ? take_room(&size, 1, sizeof(uint64_t)) : 0;
    share_timer_slots(chart, places, places + states);
    chart->burst_at = can_burst(chart) ? take_room(&size, 1, sizeof(burst)) : 0;
    chart->timers_at = take_room(&size, chart->timer_count, sizeof(timer_slot));
    chart->record_size = (uint32_t)size;
    return size <= RECORD_SIZE_LIMIT ||
           derive_fail(d, STANCE_ERROR_LIMIT, "an instance of it would take more than 64 MiB");
}
