// Writes a layer into a save: its motion, windows, blends and fade.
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
    const uint32_t index = state_of(c, layer)->play - 1;
    const chart_play *play = &chart->plays[1 + index];
    const layer_motion *fixed = motion_of(c, layer);
    float options[] = {play->fixed_speed ? fixed->speed
                       : play->speed     ? evaluate_float(c, play->speed)
                                         : 1,
                       play->fixed_pace ? fixed->pace
                       : play->pace     ? evaluate_float(c, play->pace)
                                        : NO_PACE};
    uint32_t state = play->layer ? chart->table.plays[index].state : 0;
    table_range siblings =
        play->layer ? plays_in_state(chart, state, layer->index, TABLE_NONE) : (table_range){0};
    write_name(w, chart, STANCE_ITEM_MOTION, play->motion);
    write_number(w, play->layer ? chart->names[STANCE_ITEM_STATE][state].id : 0);
    write_number(
        w, play->layer ? place_of_play(chart, plays_in_state(chart, state, layer->index, play->motion), index)
                       : 0);
    write_number(w, place_of_play(chart, siblings, index));
    write_number(w, siblings.count);
    write_bytes(w, options, sizeof options);
    write_number(w, (play->fixed_speed ? SAVED_FIXED_SPEED : 0U) |
                        (play->fixed_pace && options[1] != NO_PACE ? SAVED_FIXED_PACE : 0U));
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
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++) {
        if (node->blend && has_memory(blend, memory, node) && nested_memory(memory, node)->node) {
            write_number(w, depth + 1);
            write_node(w, chart, blend, node->number);
            write_blend_memory(w, chart, node->blend, nested_memory(memory, node), depth + 1);
        }
    }
}

// The position up to which edges have been handled. It is the playhead's, unless rounding or a loop error has
// left that on the other side of one.
static stance_time handled_position(const chart_edge *edge, playhead head)
{
    stance_time position = time_in_clip(head, edge->clip->length);
    if (edge->kind == EDGE_MARKED && position >= edge->position)
        return edge->position - 1;
    return edge[-1].kind == EDGE_MARKED && position < edge[-1].position ? edge[-1].position : position;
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
    table_range marks =
        spot_before(edge).clip ? chart->table.clips[edge->clip->index].marks : (table_range){0};
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++) {
        if (window_covers(mark, spot_before(edge).position)) {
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
         part++)
        write_share(w, chart, part->clip, part->weight);
}

static void write_fade(byte_writer *w, const instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const outgoing_clip *nodes = c->group->outgoing_nodes.nodes;
    uint32_t node = c->group->columns.outgoing[c->slot], count = 0;
    while (node && nodes[node].layer != layer->number)
        node = nodes[node].next;
    for (uint32_t next = node; next && nodes[next].layer == layer->number; next = nodes[next].next)
        count++;
    write_number(w, (uint64_t)(state->fade_end - state->fade_length));
    write_number(w, (uint64_t)state->fade_length);
    write_number(w, count);
    for (; count--; node = nodes[node].next) {
        outgoing_clip outgoing = nodes[node];
        const chart_clip *clip = &c->chart->clips[outgoing.clip];
        coast(&outgoing.head, &outgoing.cycles, clip->loops, c->now - state->fade_end + state->fade_length);
        write_share(w, c->chart, outgoing.clip, outgoing.weight);
        write_playhead(w, outgoing.head, outgoing.cycles, clip);
    }
}

INTERNAL void write_saved_layer(byte_writer *w, instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const layer_work *entries = work_of(c, layer);
    bool fades = c->now < state->fade_end;
    write_text(w, layer->name);
    write_bytes(w, &(float){state->edge || fades ? state->weight : 1}, sizeof(float));
    write_number(w, entries->has_state);
    write_number(w, entries->play ? c->chart->names[STANCE_ITEM_MOTION][entries->play->motion].id : 0);
    write_number(w, state->edge != 0);
    if (state->edge)
        write_motion(w, c, layer);
    write_number(w, fades);
    if (fades)
        write_fade(w, c, layer);
}
