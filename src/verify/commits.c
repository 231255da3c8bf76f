// Layers: their requests and commits, the queries about them, and the markers at their edges.
#include "verify/machine.h"

enum { LAYER_COST = 6 };

static machine_layer *layer_at(const machine *m, uint32_t index)
{
    return &m->layers.items[m->layer_numbers[index]];
}

static operand *layer_slot(const machine *m, const machine_layer *layer, uint32_t slot)
{
    return slot_value(m, layer->first_slot + slot);
}

static void clear_motion(machine *m, machine_layer *layer)
{
    zone_remove(&m->zone, edge_moment(m, layer->index));
    *layer = (machine_layer){.index = layer->index,
                             .first_slot = layer->first_slot,
                             .motion = TABLE_NONE,
                             .options = TABLE_NONE,
                             .request = layer->request};
}

static void place_request(machine *m, machine_layer *layer, uint32_t request, const operand *options)
{
    // Once there is a request, the old motion shows only by running on or by its `progress`.
    if (request && layer->motion != TABLE_NONE && !m->table->clips[layer->chosen.clip].loop &&
        !m->slice->phases[layer->index]) {
        clear_motion(m, layer);
        *layer_slot(m, layer, SLOT_SPEED) = *layer_slot(m, layer, SLOT_PACE) = known(0);
    }
    layer->request = request;
    for (uint32_t slot = SLOT_NEXT_SPEED; slot <= SLOT_NEXT_FROM; slot++)
        *layer_slot(m, layer, slot) = options ? options[slot - SLOT_NEXT_SPEED] : known(0);
}

void machine_request_play(machine *m, uint32_t index)
{
    const table_play *play = &m->table->plays[index];
    operand options[] = {known(0), known(0), known(0)};
    uint32_t codes[] = {rate_is_fixed(m->table, play->speed) ? play->speed : TABLE_NONE,
                        rate_is_fixed(m->table, play->pace) ? play->pace : TABLE_NONE, play->from};
    bool is_followed = !m->fineness.forgets_layers && slice_times(m->slice, play->layer, play->motion);
    for (size_t i = 0; i < COUNT_OF(codes) && is_followed; i++)
        if (codes[i] != TABLE_NONE)
            options[i] = machine_evaluate(m, codes[i]);
    place_request(m, layer_at(m, play->layer), REQUESTS_PLAY + index, options);
}

void machine_request_stop(machine *m, uint32_t layer)
{
    place_request(m, layer_at(m, layer), REQUESTS_STOP, NULL);
}

bool machine_finished(const machine *m, uint32_t index)
{
    const machine_layer *layer = layer_at(m, index);
    return layer->motion != TABLE_NONE && !layer->request &&
           layer->edge == m->edges[layer->chosen.clip].count;
}

// The `play` that is requested, unless there is none or it lets the motion run on.
static const table_play *starting_play(const machine *m, const machine_layer *layer)
{
    const table_play *play =
        layer->request >= REQUESTS_PLAY ? &m->table->plays[layer->request - REQUESTS_PLAY] : NULL;
    bool runs_on = play && play->motion == layer->motion && !play->restart && play->from == TABLE_NONE &&
                   m->table->clips[layer->chosen.clip].loop;
    return runs_on ? NULL : play;
}

// The grammar allows only a number after `frame`.
static int64_t start_of_frame(const table *t, const table_clip *clip, int64_t frame)
{
    int64_t count = clip->frame_count + clip->frames.count;
    if (count == 0 || (!clip->loop && (frame < 0 || frame >= count)))
        return count && frame > 0 ? clip->length : 0;
    uint32_t number = (uint32_t)((frame % count + count) % count);
    return clip->frames.count ? t->frames[clip->frames.first + number].start
                              : table_frame_start(clip->length, number, clip->frame_count);
}

static operand requested_position(machine *m, const machine_layer *layer, const table_play *play,
                                  uint32_t index)
{
    const table_clip *clip = &m->table->clips[index];
    operand position = *layer_slot(m, layer, SLOT_NEXT_FROM), length = known(clip->length);
    if (play->from_kind == TABLE_FROM_FRAME)
        position = known(start_of_frame(m->table, clip, term_pin(&m->terms, position)));
    if (play->from_kind == TABLE_FROM_FRACTION) {
        term_assume(&m->terms, position, interval_of_type(m->table, STANCE_FLOAT));
        position = term_of(&m->terms, OP_TIME_TIMES_FLOAT, length, position);
    }
    if (clip->loop)
        return term_of(&m->terms, OP_TIME_MOD, position, length);
    return term_of(&m->terms, OP_TIME_MIN, term_of(&m->terms, OP_TIME_MAX, position, known(0)), length);
}

static bool is_or_will_be_empty(const machine_layer *layer)
{
    return layer->request ? layer->request == REQUESTS_STOP : layer->motion == TABLE_NONE;
}

bool machine_playing(machine *m, uint32_t motion)
{
    for (size_t i = 0; i < m->layers.count; i++) {
        const machine_layer *layer = &m->layers.items[i];
        const table_play *play = starting_play(m, layer);
        spend(m, LAYER_COST);
        if (is_or_will_be_empty(layer))
            continue;
        if ((play ? play->motion : layer->motion) == motion ||
            (!blend_of(m->table, motion) &&
             (play ? machine_choose_clip(m, play->motion, NULL) : layer->chosen).clip == motion))
            return true;
    }
    return false;
}

static bool window_is_open_at(machine *m, uint32_t clip, uint32_t window, operand position)
{
    table_range marks = m->table->clips[clip].marks;
    spend(m, marks.count);
    for (const table_mark *mark = m->table->marks + marks.first; marks.count--; mark++)
        if (mark->is_window && mark->id == window && !term_at_most(&m->terms, position, mark->start - 1) &&
            term_at_most(&m->terms, position, mark->end - 1))
            return true;
    return false;
}

static bool layer_has_window_open(machine *m, const machine_layer *layer, uint32_t window)
{
    const table_play *play = starting_play(m, layer);
    if (is_or_will_be_empty(layer) || !m->slice->marked[play ? play->motion : layer->motion])
        return false;
    if (play) {
        uint32_t clip = machine_choose_clip(m, play->motion, NULL).clip;
        return window_is_open_at(m, clip, window, requested_position(m, layer, play, clip));
    }
    const key_list *edges = &m->edges[layer->chosen.clip];
    return layer->edge + 1 < edges->count &&
           window_is_open_at(m, layer->chosen.clip, window, known(edges->items[layer->edge] - 1));
}

bool machine_during(machine *m, uint32_t window)
{
    spend(m, LAYER_COST * m->layers.count);
    for (size_t i = 0; i < m->layers.count; i++)
        if (layer_has_window_open(m, &m->layers.items[i], window))
            return true;
    return false;
}

// Takes the markers at a marked position, if the playhead is not past it.
static void take_markers(machine *m, uint32_t clip, int64_t marked, operand playhead)
{
    table_range marks = m->table->clips[clip].marks;
    spend(m, marks.count);
    for (const table_mark *mark = m->table->marks + marks.first; marks.count-- && is_running(m); mark++) {
        if (mark->is_window || mark->start != marked || !term_at_most(&m->terms, playhead, marked))
            continue;
        if (machine_select_reactions(m, m->table->count[TABLE_EVENTS] + mark->id, 0) && machine_count_step(m))
            machine_take_selected(m);
        machine_settle(m);
    }
}

bool machine_handle_edge(machine *m)
{
    if (m->fineness.forgets_layers)
        return shadows_take_marker(m);
    for (size_t i = 0; i < m->layers.count; i++) {
        machine_layer *layer = &m->layers.items[i];
        if (layer->request || !zone_is_due(&m->zone, edge_moment(m, layer->index)))
            continue;
        if (!machine_count_step(m))
            return false;
        const key_list *edges = &m->edges[layer->chosen.clip];
        uint32_t edge = layer->edge;
        playhead_pass_edge(m, layer);
        if (edge + 1 < edges->count)
            take_markers(m, layer->chosen.clip, edges->items[edge], known(0));
        return true;
    }
    return false;
}

static bool is_timed(const machine *m, const machine_layer *layer)
{
    return layer->motion != TABLE_NONE && slice_times(m->slice, layer->index, layer->motion);
}

static void start_clip(machine *m, machine_layer *layer, operand position)
{
    if (!is_timed(m, layer))
        return;
    playhead_start(m, layer, position);
    if (layer->edge)
        take_markers(m, layer->chosen.clip, m->edges[layer->chosen.clip].items[layer->edge - 1], position);
}

static void adopt_options(machine *m, machine_layer *layer)
{
    uint32_t index = layer->request - REQUESTS_PLAY;
    const table_play *play = layer->request >= REQUESTS_PLAY ? &m->table->plays[index] : NULL;
    bool has_rate = play && is_timed(m, layer) && (play->speed != TABLE_NONE || play->pace != TABLE_NONE);
    layer->options = has_rate ? index : TABLE_NONE;
    *layer_slot(m, layer, SLOT_SPEED) = *layer_slot(m, layer, SLOT_NEXT_SPEED);
    *layer_slot(m, layer, SLOT_PACE) = *layer_slot(m, layer, SLOT_NEXT_PACE);
    place_request(m, layer, REQUESTS_NOTHING, NULL);
}

static void read_rate(machine *m, machine_layer *layer)
{
    if (layer->motion == TABLE_NONE)
        return;
    blend_choice chosen = machine_choose_clip(m, layer->motion, layer);
    if (chosen.clip != layer->chosen.clip)
        return;
    layer->chosen = chosen;
    if (is_timed(m, layer))
        playhead_read_rate(m, layer);
}

static void commit_request(machine *m, machine_layer *layer)
{
    const table_play *play = starting_play(m, layer);
    if (!play && layer->request != REQUESTS_STOP) {
        adopt_options(m, layer);
        read_rate(m, layer);
        return;
    }
    blend_choice chosen = play ? machine_choose_clip(m, play->motion, NULL) : (blend_choice){0};
    operand position = play ? requested_position(m, layer, play, chosen.clip) : known(0);
    clear_motion(m, layer);
    layer->motion = play ? play->motion : TABLE_NONE;
    layer->chosen = chosen;
    adopt_options(m, layer);
    start_clip(m, layer, position);
}

static void commit_choice(machine *m, machine_layer *layer, const blend_choice *chosen)
{
    if (is_timed(m, layer) && !chosen->restarts) {
        playhead_carry(m, layer, chosen);
        return;
    }
    layer->chosen = *chosen;
    start_clip(m, layer, known(0));
}

// A commit's starting edge is a step too, and may lead to another commit on each layer outside the slice.
static bool count_commit(machine *m)
{
    m->steps += 1 + 2 * (m->table->count[TABLE_LAYERS] - (uint32_t)m->layers.count);
    return machine_count_step(m);
}

bool machine_commit_layer(machine *m)
{
    spend(m, LAYER_COST * m->layers.count);
    for (size_t i = 0; i < m->layers.count; i++) {
        machine_layer *layer = &m->layers.items[i];
        if (layer->request) {
            if (count_commit(m))
                (m->fineness.forgets_layers ? shadows_commit : commit_request)(m, layer);
            return true;
        }
        if (layer->motion == TABLE_NONE || !blend_of(m->table, layer->motion))
            continue;
        blend_choice chosen = machine_choose_clip(m, layer->motion, layer);
        if (chosen.clip == layer->chosen.clip)
            continue;
        if (count_commit(m))
            commit_choice(m, layer, &chosen);
        return true;
    }
    return false;
}

void machine_read_rates(machine *m)
{
    for (size_t i = 0; i < m->layers.count; i++)
        read_rate(m, &m->layers.items[i]);
}
