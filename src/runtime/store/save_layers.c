// Writes a layer into a save: its motion, windows, blends and fade.
#include "runtime/playback/samples.h"
#include "runtime/store/save.h"

static void write_playhead(byte_writer *w, playhead head, uint32_t cycles, const chart_clip *clip)
{
    const int64_t units = units_in_a_flick(head.length), parts = TABLE_RATE_ONE / units;
    write_number(w, (uint64_t)clip->length);
    write_number(w, (uint64_t)head.length);
    write_number(w, (uint64_t)(head.position / units));
    write_number(w, (uint64_t)(head.position % units * parts));
    write_number(w, (uint64_t)table_scale_time(head.rate, parts, 1));
    write_number(w, cycles);
    write_number(w, (clip->is_backward ? SAVED_BACKWARD : 0U) | (clip->is_pingpong ? SAVED_PINGPONG : 0U) |
                        (clip->loops ? SAVED_LOOPS : 0U));
}

// Whether there is such a part, and then its bytes.
static void write_optional(byte_writer *w, const void *part, size_t size)
{
    write_number(w, part != NULL);
    write_bytes(w, part, part ? size : 0);
}

static void write_share(byte_writer *w, const stance_chart *chart, uint32_t clip, double weight)
{
    write_id(w, chart, STANCE_ITEM_MOTION, clip);
    write_bytes(w, &weight, sizeof weight);
}

// A live option's value is for a new version that evaluates it at the action.
static void write_play(byte_writer *w, instance_context *c, const chart_layer *layer)
{
    const stance_chart *chart = c->chart;
    const chart_play *play = &chart->plays[state_of(c, layer)->play];
    const play_options options = options_on(c, layer, play);
    const uint32_t state = play->layer ? chart->table.plays[play->index - 1].state : 0;
    const table_range siblings = play->layer ? plays_in_state(chart, state, layer) : (table_range){0};
    uint32_t rank = 0, place = 0;
    for (; place < siblings.count && ordered_play(chart, siblings.first + place) != play; place++)
        rank += ordered_play(chart, siblings.first + place)->motion == play->motion;
    write_name(w, chart, STANCE_ITEM_MOTION, play->motion);
    if (play->layer)
        write_lineage(w, chart, state);
    else
        write_number(w, 0);
    write_number(w, rank);
    write_number(w, place);
    write_number(w, siblings.count);
    write_bytes(w, &options, sizeof options);
    write_number(w, (play->fixed_speed ? SAVED_FIXED_SPEED : 0U) |
                        (play->fixed_pace && options.pace != NO_PACE ? SAVED_FIXED_PACE : 0U));
}

// A node goes by its motion, and by how many with that motion come before it.
static void write_node(byte_writer *w, const stance_chart *chart, const chart_blend *blend, uint32_t number)
{
    const table_node *nodes = chart->table.nodes + blend->first_node;
    uint32_t rank = 0;
    for (uint32_t i = 0; number < blend->node_count && i < number; i++)
        rank += nodes[i].motion == nodes[number].motion;
    write_number(w, rank);
    write_number(w,
                 number < blend->node_count ? chart->names[STANCE_ITEM_MOTION][nodes[number].motion].id : 0);
}

// What a blend remembers, and then each blend in it that has chosen, after its depth and its node.
// NOLINTNEXTLINE(misc-no-recursion): blends nest TABLE_DEPTH_LIMIT deep at most
static void write_blend_memory(byte_writer *w, const stance_chart *chart, const chart_blend *blend,
                               blend_memory *memory, uint32_t depth)
{
    bool locked = memory->node <= blend->node_count && blend->flags & TABLE_LOCK;
    write_node(w, chart, blend, memory->node - 1);
    write_number(w, locked);
    if (locked) {
        write_bytes(w, (float[]){memory->x, memory->y}, 2 * sizeof(float));
        write_bytes(w, &memory->speed, sizeof memory->speed);
    }
    write_optional(w, blend->glide_at ? glide_of(blend, memory) : NULL, sizeof(glide));
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++) {
        if (node->blend && has_memory(blend, memory, node) && nested_memory(memory, node)->node) {
            write_number(w, depth + 1);
            write_node(w, chart, blend, node->number);
            write_blend_memory(w, chart, node->blend, nested_memory(memory, node), depth + 1);
        }
    }
}

static void write_motion(byte_writer *w, instance_context *c, const chart_layer *layer)
{
    const stance_chart *chart = c->chart;
    const layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state);
    const chart_play *play = &chart->plays[state->play];
    write_text(w, edge->clip->name);
    write_play(w, c, layer);
    write_playhead(w, layer_playhead(c, layer), state->cycles, edge->clip);
    write_signed(w, handled_position(edge, layer_playhead(c, layer)));
    write_number(w, state->flags & LAYER_FINISHED);
    visit_markers(chart, edge, write_line, w);
    write_number(w, 0);
    table_range marks =
        spot_before(edge).clip ? chart->table.clips[edge->clip->index].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++) {
        if (window_covers(mark, spot_before(edge))) {
            write_number(w, 1);
            write_name(w, chart, STANCE_ITEM_WINDOW, mark->id);
        }
    }
    write_number(w, 0);
    if (play->blend && memory_of(c, layer)->node) {
        write_number(w, 1);
        write_number(w, 0);
        write_id(w, chart, STANCE_ITEM_MOTION, play->motion);
        write_blend_memory(w, chart, play->blend, memory_of(c, layer), 1);
    }
    write_number(w, 0);
    write_number(w, state->share_count);
    for (const share *part = PART(c, share, layer->shares_at), *end = part + state->share_count; part < end;
         part++) {
        write_share(w, chart, part->clip, part->weight);
        write_optional(w, part->is_free ? &part->free_speed : NULL, sizeof part->free_speed);
    }
    const free_clock *clock =
        play->blend && play->blend->has_free ? PART(c, free_clock, layer->free_at) : NULL;
    write_optional(w, clock, offsetof(free_clock, parked_clip));
    write_number(w, clock && clock->parked_clip ? chart->clips[clock->parked_clip - 1].id : 0);
    if (clock && clock->parked_clip)
        write_bytes(w, (double[]){clock->parked_position, clock->lead_speed}, 2 * sizeof(double));
}

static void write_fade(byte_writer *w, const instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const layer_view view = view_in(c, layer, c->now);
    uint32_t count = 0;
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;)
        count++;
    write_number(w, (uint64_t)(state->fade_end - state->fade_length));
    write_number(w, (uint64_t)state->fade_length);
    write_number(w, (state->flags & LAYER_EASES) != 0);
    write_number(w, count);
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        const chart_clip *clip = &c->chart->clips[old->clip];
        const moment at = locate_outgoing(&view, old);
        write_share(w, c->chart, old->clip, old->weight);
        write_playhead(w, at.head.rate < 0 ? mirrored(at.head) : at.head, at.cycles,
                       at.head.rate < 0 ? clip->reverse : clip);
        write_number(w, old->follows);
    }
}

// Those fired at this very time, newest first; then 0.
static void write_fired_markers(byte_writer *w, const instance_context *c, const chart_layer *layer)
{
    const fired_markers *fired = PART(c, fired_markers, layer->fired_at);
    for (size_t i = 0; layer->fired_at && fired->time == c->now && i < REMEMBERED_MARKERS; i++)
        if (fired->markers[i] - 1U < c->chart->table.count[TABLE_MARKERS])
            write_id(w, c->chart, STANCE_ITEM_MARKER, fired->markers[i] - 1U);
    write_number(w, 0);
}

static void write_saved_layer(byte_writer *w, instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const bool fades = c->now < state->fade_end, shows = !shows_nothing(c, state);
    write_text(w, layer->name);
    write_bytes(w, &(float){shows ? state->weight : 1}, sizeof(float));
    write_number(w, work_of(c, layer)->has_state);
    write_number(w, id_of_entry(c, layer));
    write_number(w, state->edge != 0);
    if (state->edge)
        write_motion(w, c, layer);
    write_number(w, fades);
    if (fades)
        write_fade(w, c, layer);
    write_optional(w, layer->glide_at && shows ? PART(c, glide, layer->glide_at) : NULL, sizeof(glide));
    write_fired_markers(w, c, layer);
}

INTERNAL void write_saved_layers(byte_writer *w, instance_context *c)
{
    const stance_chart *chart = c->chart;
    // The entry actions are foreseen as a load will see them, before any layer plays.
    instance_context bare = *c;
    bare.bytes = memcpy(c->work.record, c->bytes, chart->record_size);
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        memcpy(state_of(&bare, layer), chart->new_record + layer->at, sizeof(layer_state));
    foresee_entries(&bare);
    write_number(w, chart->layer_count);
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        write_saved_layer(w, c, layer);
    write_number(w, chart->table.count[TABLE_TRAVELS]);
    for (uint32_t i = 0; i < chart->table.count[TABLE_TRAVELS]; i++) {
        write_id(w, chart, STANCE_ITEM_TRAVEL, i);
        write_bytes(w, PART(c, double, chart->travels_at) + i, sizeof(double));
    }
}
