// Notes what a probe reads. A part of the record is noted with the facts that follow from it.
#include "runtime/layers.h"

INTERNAL void probe_bytes(step *s, size_t at, size_t size)
{
    memset((uint8_t *)s->probe->read + at, UINT8_MAX, size);
}

static void probe_lane(step *s, uint32_t lane)
{
    probe_bytes(s, offsetof(record, lanes) + lane * sizeof(uint16_t), sizeof(uint16_t));
    s->facts_read |= s->chart->lanes[lane].facts;
}

INTERNAL void probe_lanes_of(step *s, uint32_t state)
{
    const chart_state *known = &s->chart->states[state];
    for (uint32_t i = 0; i < known->lane_count; i++)
        probe_lane(s, known->lane + i);
}

INTERNAL void probe_lanes_with(step *s, uint32_t concern, uint64_t bits)
{
    for (uint32_t lane = 0; lane < s->chart->lane_count; lane++)
        if (s->chart->lanes[lane].concerns[concern] & bits)
            probe_lane(s, lane);
}

INTERNAL void probe_core(step *s, uint32_t layer)
{
    const chart_layer *known = &s->chart->layers[layer];
    probe_bytes(s, known->core_at, known->core_at ? sizeof(layer_core) : 0);
    s->facts_read |= known->finished_bit;
}

INTERNAL void probe_value(step *s, const chart_value *value)
{
    if (value->home == HOME_PLANE)
        rule_out_reflex(s);
    if (value->home == HOME_RECORD)
        probe_bytes(s, value->at, value->type == STANCE_DURATION ? sizeof(stance_time) : sizeof(uint32_t));
    s->facts_read |= value->formulas | (value->home == HOME_FACT ? value->at : 0);
    for (uint32_t i = 0; i < value->comparisons.count; i++)
        s->facts_read |= s->chart->comparisons[value->comparisons.first + i].bit;
}

INTERNAL void note_query(step *s, table_instruction query)
{
    if (query.opcode >= OP_REACHED)
        rule_out_reflex(s);
    if (query.opcode == OP_IN)
        probe_lanes_of(s, query.operand);
    if (query.opcode == OP_FINISHED)
        probe_core(s, query.operand);
    for (uint32_t layer = 0; layer < s->chart->layer_count; layer++)
        if (query.opcode == OP_PLAYING || (query.opcode == OP_DURING && s->chart->layers[layer].has_windows))
            probe_core(s, layer);
}

// A replay starts the fades first. That is the same only while the layer has neither wrapped nor changed its
// clip.
INTERNAL void note_fade(step *s, const chart_layer *layer, stance_time length)
{
    probe *notes = s->probe;
    fade_order order = {length, (uint64_t)(layer - s->chart->layers)};
    bool is_first = !layer->cycles_at || *PART(s, stance_time, layer->cycles_at) == PROBE_FAR;
    for (uint32_t i = 0; i < notes->fade_count; i++)
        is_first &= notes->fades[i].layer != order.layer;
    if (is_first && notes->fade_count < MOST_FADES)
        notes->fades[notes->fade_count++] = order;
    else
        rule_out_reflex(s);
}
