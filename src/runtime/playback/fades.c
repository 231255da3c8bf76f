// Cross-fades, and a layer's own weight.
#include "runtime/playback/playhead.h"

typedef struct {
    outgoing_clip clips[OUTGOING_LIMIT + 1]; // newest first
    uint32_t count;
    double dropped; // the weight of those for which there was no room
} outgoing_list;

static void add_outgoing(outgoing_list *list, outgoing_clip clip)
{
    if (!(clip.weight > 0))
        return;
    list->clips[list->count++] = clip;
    if (list->count <= OUTGOING_LIMIT)
        return;
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < list->count; i++)
        if (list->clips[i].weight <= list->clips[lightest].weight + WEIGHT_TOLERANCE)
            lightest = i;
    list->dropped += list->clips[lightest].weight;
    for (list->count--; lightest < list->count; lightest++)
        list->clips[lightest] = list->clips[lightest + 1];
}

static void add_current_clips(const instance_context *c, const chart_layer *layer, outgoing_list *list,
                              double weight)
{
    const layer_state *state = state_of(c, layer);
    const share lone = {1, next_edge(c, state)->clip->index, 0},
                *part = state->share_count ? PART(c, share, layer->shares_at) : &lone;
    outgoing_clip clip = {
        .layer = (uint16_t)layer->number, .cycles = state->cycles, .head = layer_playhead(c, layer)};
    for (uint32_t left = state->share_count ? state->share_count : 1; left; left--, part++) {
        clip.clip = (uint16_t)part->clip;
        clip.weight = weight * part->weight;
        add_outgoing(list, clip);
    }
}

INTERNAL void start_fade(instance_context *c, const chart_layer *layer, stance_time length)
{
    stance_group *group = c->group;
    layer_state *state = state_of(c, layer);
    double progress = fade_progress(state, c->now), kept = 0;
    outgoing_list list;
    list.count = 0;
    list.dropped = 0;
    if (state->edge)
        add_current_clips(c, layer, &list, progress);
    const outgoing_clip *nodes = group->outgoing_nodes.nodes;
    uint32_t replaced = 0;
    for (uint32_t node = group->columns.outgoing[c->slot]; node; node = nodes[node].next) {
        outgoing_clip clip = nodes[node];
        replaced += clip.layer == layer->number;
        if (clip.layer != layer->number || progress == 1)
            continue;
        coast(&clip.head, &clip.cycles, c->chart->clips[clip.clip].loops,
              c->now - state->fade_end + state->fade_length);
        clip.weight *= 1 - progress;
        add_outgoing(&list, clip);
    }
    for (uint32_t i = 0; list.dropped > 0 && i < list.count; i++)
        kept += list.clips[i].weight;
    for (uint32_t i = 0; list.dropped > 0 && i < list.count; i++)
        list.clips[i].weight *= (kept + list.dropped) / kept;
    if (!store_reserve(&group->outgoing_nodes, &group->heap,
                       (uint64_t)group->outgoing_nodes.used - replaced + list.count)) {
        c->halt = STANCE_ERROR_MEMORY;
        return;
    }
    outgoing_replace(group, c->slot, layer->number, list.clips, list.count);
    state->fade_end = c->now + length;
    state->fade_length = length;
}

INTERNAL void forget_what_has_ended(const instance_context *c, const chart_layer *layer)
{
    layer_state *state = state_of(c, layer);
    if (c->now < state->fade_end)
        return;
    state->fade_end = state->fade_length = 0;
    state->weight = state->edge ? state->weight : 1;
}

INTERNAL void forget_ended_fades(const instance_context *c, stance_time now)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++)
        if (now < state_of(c, layer)->fade_end)
            return;
    outgoing_replace(c->group, c->slot, TABLE_NONE, NULL, 0);
}

INTERNAL inline void keep_layer_weight(instance_context *c, const chart_layer *layer)
{
    layer_state *state = state_of(c, layer);
    const chart_weight *line = c->chart->weights + layer->weights.first;
    for (uint32_t left = layer->weights.count; left; left--, line++) {
        if (is_active(c, line->state)) {
            float value = evaluate_float(c, line->value);
            state->weight = value < 0 ? 0 : value > 1 ? 1 : value;
            return;
        }
    }
    // An empty layer keeps the last weight, which shows only while it fades out.
    if (state->edge)
        state->weight = 1;
}
