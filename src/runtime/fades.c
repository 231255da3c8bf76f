// Cross-fades, and a layer's own weight.
#include "runtime/layers.h"

typedef struct {
    outgoing_clip clips[OUTGOING_LIMIT + 1]; // newest first
    uint32_t count;
    double total;
} outgoing_list;

static void add_outgoing(outgoing_list *list, const playhead *head, uint32_t clip, double weight)
{
    if (!(weight > 0))
        return;
    list->clips[list->count++] = (outgoing_clip){*head, {weight, clip, 0}};
    list->total += weight;
    if (list->count <= OUTGOING_LIMIT)
        return;
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < list->count; i++)
        if (list->clips[i].share.weight <= list->clips[lightest].share.weight + WEIGHT_TOLERANCE)
            lightest = i;
    for (list->count--; lightest < list->count; lightest++)
        list->clips[lightest] = list->clips[lightest + 1];
}

static void add_current_clips(const step *s, const chart_layer *layer, outgoing_list *list, double weight)
{
    const layer_mix *mix = layer->mix_at ? PART(s, layer_mix, layer->mix_at) : NULL;
    playhead head = layer_playhead(s, layer);
    if (!mix || !mix->count)
        add_outgoing(list, &head, next_edge(s, layer)->clip, weight);
    for (uint32_t i = 0; mix && i < mix->count; i++)
        add_outgoing(list, &head, mix->shares[i].clip, weight * mix->shares[i].weight);
}

INTERNAL void start_fade(step *s, const chart_layer *layer, stance_time length)
{
    layer_fade *fade = PART(s, layer_fade, layer->fade_at);
    if (is_probe(s)) {
        note_fade(s, layer, length);
        return;
    }
    if (length <= 0) {
        if (fade->length)
            *fade = (layer_fade){0};
        return;
    }
    double progress = fade_progress(fade, s->now), kept = 0;
    outgoing_list list;
    list.count = 0;
    list.total = 0;
    if (core_of(s, layer)->edge)
        add_current_clips(s, layer, &list, progress);
    for (uint32_t i = 0; i < fade->count; i++)
        add_outgoing(&list, &fade->clips[i].head, fade->clips[i].share.clip,
                     fade->clips[i].share.weight * (1 - progress));
    for (uint32_t i = 0; i < list.count; i++)
        kept += list.clips[i].share.weight;
    for (uint32_t i = 0; i < list.count; i++) {
        fade->clips[i] = list.clips[i];
        fade->clips[i].share.weight *= list.total / kept;
    }
    for (uint32_t i = list.count; i < fade->count; i++)
        fade->clips[i] = (outgoing_clip){0};
    fade->start = s->now;
    fade->length = length;
    fade->count = list.count;
}

INTERNAL void read_layer_weight(step *s, const chart_layer *layer)
{
    float *weight = PART(s, float, layer->weight_at);
    for (uint32_t i = layer->weighted.count; i-- > 0;) {
        uint32_t state = s->chart->weighted_states[layer->weighted.first + i];
        if (is_active(s, state)) {
            float value = evaluate_float(s, s->chart->table.states[state].weight);
            *weight = value < 0 ? 0 : value > 1 ? 1 : value;
            return;
        }
    }
    // An empty layer keeps the last weight, which shows only while it fades out.
    if (core_of(s, layer)->edge)
        *weight = 1;
}
