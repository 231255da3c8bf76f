// Decides which parts a chart's records have, and where each lies.
#include "runtime/derive.h"

enum { RECORD_SIZE_LIMIT = 1 << 26, NEEDED = 1 };

// Takes room in the record, aligned to its size up to 8. Past the limit the offset is unusable, and never
// used.
static uint32_t take_room(uint64_t *size, uint64_t count, uint64_t item_size)
{
    uint64_t alignment = item_size < 8 ? item_size : 8, at = (*size + alignment - 1) / alignment * alignment;
    *size = at + count * item_size;
    return (uint32_t)at;
}

static void place_if_needed(uint64_t *size, uint32_t *at, uint64_t item_size)
{
    if (*at)
        *at = take_room(size, 1, item_size);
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

// Every state knows when it was entered, since a reload may add an `elapsed` to it.
static void choose_entry_times(stance_chart *chart)
{
    const table *t = &chart->table;
    // A region is entered with its parallel, unless a transition targets it or the parallel's history.
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        const chart_state *parent = &chart->states[chart->states[i].parent];
        chart->states[i].owns_entry_time = parent->kind != TABLE_PARALLEL || parent->histories.count;
    }
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        table_range scopes = chart->transitions[i].scopes;
        for (const chart_scope *scope = chart->scopes + scopes.first; scopes.count--; scope++)
            chart->states[scope->root].owns_entry_time |= scope->domain == TABLE_NONE;
    }
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++)
        chart->states[t->thresholds[i].state].owns_entry_time = true;
    for (uint32_t i = 0; i < t->count[TABLE_CODE]; i++)
        if (t->code[i].opcode == OP_ELAPSED)
            chart->states[t->code[i].operand].owns_entry_time = true;
}

static chart_transition *timer_of(stance_chart *chart, const chart_state *state, uint32_t number)
{
    return &chart->transitions[chart->state_timers[state->timers.first + number]];
}

static void place_timers(stance_chart *chart, uint64_t *size, uint32_t *places, uint32_t *extent)
{
    uint32_t count = chart->table.count[TABLE_STATES];
    for (uint32_t i = 0; i < count; i++)
        places[i] = chart->states[i].timers.count;
    chart->timer_count = overlay_states(chart, places, extent);
    chart->due_count = chart->timer_count + chart->core_count;
    chart->dues_at = take_room(size, chart->due_count, sizeof(stance_time));
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < chart->states[i].timers.count; k++)
            timer_of(chart, &chart->states[i], k)->timer = places[i] + k;
}

// A state's time of entry, then the start of each of its timers whose delay is not constant.
static void place_times(stance_chart *chart, uint64_t *size, uint32_t *places, uint32_t *extent)
{
    uint32_t count = chart->table.count[TABLE_STATES];
    choose_entry_times(chart);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = chart->states[i].owns_entry_time;
        for (uint32_t k = 0; k < chart->states[i].timers.count; k++)
            places[i] += timer_of(chart, &chart->states[i], k)->delay_code != TABLE_NONE;
    }
    chart->time_count = overlay_states(chart, places, extent);
    chart->times_at = take_room(size, chart->time_count, sizeof(stance_time));
    for (uint32_t i = 0; i < count; i++) {
        chart_state *state = &chart->states[i];
        uint64_t next = chart->times_at + (uint64_t)places[i] * sizeof(stance_time);
        state->entered_at = state->owns_entry_time ? take_room(&next, 1, sizeof(stance_time))
                            : i                    ? chart->states[state->parent].entered_at
                                                   : 0;
        for (uint32_t k = 0; k < state->timers.count; k++)
            if (timer_of(chart, state, k)->delay_code != TABLE_NONE)
                timer_of(chart, state, k)->started_at = take_room(&next, 1, sizeof(stance_time));
    }
}

static void make_room_for_motion(stance_chart *chart, chart_layer *layer, uint32_t motion)
{
    uint32_t clips = chart->table.count[TABLE_CLIPS];
    if (motion < clips) {
        const chart_clip *clip = &chart->clips[motion];
        layer->motor_at |= clip->loops && clip->length < STANCE_MILLISECOND;
        layer->cycles_at |= clip->loops && clip->start_edge == clip->first_edge;
        return;
    }
    const chart_blend *blend = &chart->blends[motion - clips];
    layer->motor_at = NEEDED;
    layer->memories = blend->memories > layer->memories ? blend->memories : layer->memories;
    if (blend->mixes && blend->most_shares > layer->most_shares)
        layer->most_shares = blend->most_shares;
}

// Marks with NEEDED the offsets of the parts that each layer needs.
static void choose_layer_parts(stance_chart *chart)
{
    const table *t = &chart->table;
    bool blends_fade = false, base_is_used = chart->roomy || chart->layer_count == 1;
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS]; i++)
        blends_fade |= t->blends[i].fade != TABLE_NONE;
    for (const chart_play *play = chart->plays; play < chart->plays + t->count[TABLE_PLAYS]; play++) {
        chart_layer *layer = &chart->layers[play->layer];
        make_room_for_motion(chart, layer, play->motion);
        layer->motor_at |= play->speed != TABLE_NONE || play->pace != TABLE_NONE;
        layer->fade_at |= play->fade != TABLE_NONE || (blends_fade && play->motion >= t->count[TABLE_CLIPS]);
        base_is_used |= play->layer == 0;
    }
    for (const table_action *action = t->actions; action < t->actions + t->count[TABLE_ACTIONS]; action++) {
        if (action->kind != TABLE_STOP && action->kind != TABLE_FADE)
            continue;
        chart->layers[action->target].fade_at |= action->code != TABLE_NONE;
        base_is_used |= action->target == 0;
    }
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        base_is_used |= t->states[i].layer == 0;
    chart->first_layer = !base_is_used;
    chart->core_count = chart->layer_count - chart->first_layer;
}

static void place_cycles(stance_chart *chart, uint64_t *size)
{
    for (uint32_t i = chart->first_layer; i < chart->layer_count; i++) {
        chart_layer *layer = &chart->layers[i];
        layer->cycles_at = layer->cycles_at && !layer->motor_at && !chart->roomy;
        place_if_needed(size, &layer->cycles_at, sizeof(uint64_t));
    }
}

static void place_layers(stance_chart *chart, uint64_t *size)
{
    chart_layer *only_live = NULL;
    for (uint32_t i = 0; i < chart->core_count; i++) {
        chart_layer *layer = &chart->layers[chart->first_layer + i];
        if (chart->roomy) {
            layer->motor_at = layer->fade_at = NEEDED;
            layer->memories = chart->most_memories;
            layer->most_shares = chart->most_shares;
        }
        layer->core_at = chart->cores_at + i * (uint32_t)sizeof(layer_core);
        layer->due_at = chart->dues_at + (chart->timer_count + i) * (uint32_t)sizeof(stance_time);
        layer->weight_at = chart->roomy || layer->weighted.count;
        place_if_needed(size, &layer->weight_at, sizeof(float));
        place_if_needed(size, &layer->motor_at, sizeof(layer_motor));
        layer->memory_at = layer->memories ? take_room(size, layer->memories, sizeof(blend_memory)) : 0;
        if (layer->motor_at)
            chart->cruising_size = (uint32_t)*size;
        layer->mix_at = layer->most_shares
                            ? take_room(size, 1, sizeof(layer_mix) + layer->most_shares * sizeof(share))
                            : 0;
        place_if_needed(size, &layer->fade_at, sizeof(layer_fade));
        layer->is_plain = !layer->motor_at && !layer->fade_at && !layer->weight_at;
        if (layer->motor_at || layer->weight_at) {
            only_live = chart->has_live_layers ? NULL : layer;
            chart->has_live_layers = true;
        }
    }
    if (only_live)
        only_live->is_the_only_live_one = true;
    for (chart_play *play = chart->plays; play < chart->plays + chart->table.count[TABLE_PLAYS]; play++)
        play->is_plain = chart->layers[play->layer].is_plain && play->from == TABLE_NONE;
}

static void place_values(stance_chart *chart, uint64_t *size)
{
    for (chart_value *value = chart->values; value < chart->values + chart->table.count[TABLE_VALUES];
         value++) {
        uint32_t words = value->type == STANCE_DURATION ? 2 : 1;
        if (value->home == HOME_RECORD) {
            value->at = take_room(size, words, sizeof(uint32_t));
        } else if (value->home == HOME_PLANE) {
            value->at = chart->plane_count;
            chart->plane_count += words;
        }
    }
}

static void place_held_events(stance_chart *chart, uint64_t *size)
{
    const table *t = &chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++) {
        uint32_t parameters = t->events[i].parameters.count;
        chart->most_parameters = parameters > chart->most_parameters ? parameters : chart->most_parameters;
        if (t->events[i].buffer < 0 && !chart->roomy)
            continue;
        chart->held_at[i] =
            take_room(size, 1, sizeof(held_event) + (uint64_t)parameters * sizeof(table_cell));
        chart->buffered[chart->buffered_count++] = i;
    }
}

// Whether 1,000 instants could be due within a millisecond. They cannot if few things run at once, and none
// of them can be due twice in that time.
static bool can_burst(const stance_chart *chart)
{
    enum { FEW = 256 };
    const table *t = &chart->table;
    bool can = chart->timer_count + chart->layer_count + t->count[TABLE_THRESHOLDS] > FEW;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const chart_transition *timer = &chart->transitions[i];
        can |= timer->delay_code != TABLE_NONE || (timer->delay > 0 && timer->delay < STANCE_MILLISECOND);
    }
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++)
        can |= t->thresholds[i].time < STANCE_MILLISECOND;
    for (uint32_t i = 0; i < chart->play_count; i++)
        can |= chart->plays[i].from_kind != TABLE_FROM_NOWHERE;
    for (uint32_t i = 0; i < chart->layer_count; i++)
        can |= chart->layers[i].motor_at != 0;
    for (const chart_edge *edge = chart->edges + 1; edge < chart->edges + chart->edge_count; edge++) {
        stance_time gap = edge->position - (edge->clip == edge[-1].clip ? edge[-1].position : 0);
        can |= gap > 0 && gap < STANCE_MILLISECOND;
    }
    return can;
}

INTERNAL bool derive_layout(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t states = t->count[TABLE_STATES];
    uint32_t *places = pool_allocate(&d->scratch, 2 * (uint64_t)states, sizeof *places);
    if (!places || !DERIVE_ARRAY(d, held_at, t->count[TABLE_EVENTS]) ||
        !DERIVE_ARRAY(d, buffered, t->count[TABLE_EVENTS]))
        return false;
    uint64_t size = offsetof(record, lanes) + chart->lane_count * sizeof(uint16_t);
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++)
        chart->histories[i].at = take_room(&size, chart->histories[i].lane_count, sizeof(uint16_t));
    choose_layer_parts(chart);
    chart->cores_at = take_room(&size, chart->core_count, sizeof(layer_core));
    place_values(chart, &size);
    place_held_events(chart, &size);
    place_timers(chart, &size, places, places + states);
    place_times(chart, &size, places, places + states);
    place_cycles(chart, &size);
    chart->times_end = take_room(&size, 0, sizeof(uint64_t));
    chart->cruising_size = (uint32_t)size;
    place_layers(chart, &size);
    chart->random_at =
        table_uses(t, OP_RANDOM_INT, OP_RANDOM_TIME) ? take_room(&size, 1, sizeof(uint64_t)) : 0;
    chart->burst_at = can_burst(chart) ? take_room(&size, 1, sizeof(burst)) : 0;
    chart->record_size = take_room(&size, 0, sizeof(uint64_t));
    return size <= RECORD_SIZE_LIMIT ||
           derive_fail(d, STANCE_ERROR_LIMIT, "an instance of it would take more than 64 MiB");
}
