// Finds what the shortcut in tick/steady.c can work out by itself. A build for size needs none of it.
#include "runtime/load/derive.h"

static bool is_always_active(const stance_chart *chart, uint32_t state)
{
    while (state && chart->states[chart->states[state].parent].kind == TABLE_PARALLEL)
        state = chart->states[state].parent;
    return !state;
}

// The blends in it come before it.
static void find_steady_nodes(chart_blend *blend, chart_node *nodes)
{
    const bool locks = blend->flags & TABLE_LOCK, smooth = blend->flags & TABLE_SMOOTH;
    const bool is_steady =
        locks ? !smooth && !blend->has_speeds : !blend->y && !(smooth && blend->has_speeds);
    blend->steady_nodes = is_steady ? blend->node_count : 0;
    for (chart_node *node = nodes; node < nodes + blend->node_count; node++) {
        const chart_blend *inner = node->blend;
        if (locks && node->memory) {
            node->low = -FLT_MAX;
            node->high = FLT_MAX;
        }
        if (blend->has_speeds && !(node->speed && is_simple_code(node->speed)))
            blend->steady_nodes = 0;
        if (inner)
            blend->inner_watch |= inner->mixes || inner->has_speeds
                                      ? UINT32_MAX
                                      : (uint32_t)inner->changes | inner->inner_watch;
    }
    // Among blends, only which of two shares leads tells the side of its node on which they lie.
    for (uint32_t i = 1; smooth && blend->has_blends && i < blend->segment_count; i++)
        if (*blend->segments[i].share_at != *blend->segments->share_at)
            blend->steady_nodes = 0;
    if (!is_simple_code(blend->x))
        blend->steady_nodes = 0;
}

static bool is_simple_play(const chart_play *play)
{
    const chart_blend *blend = play->blend;
    return play->layer && !play->fixed_speed && !play->fixed_pace && is_simple_code(play->speed) &&
           is_simple_code(play->pace) &&
           !(blend ? blend->has_free || blend->glides || blend->has_unusual_clips : play->clip->is_unusual);
}

static void find_later_watches(stance_chart *chart)
{
    chart_layer *last_with_blends = chart->layers_end - 1;
    while (last_with_blends > chart->layers && !last_with_blends->memory_size)
        last_with_blends--;
    for (const chart_play *play = chart->plays; play < chart->plays + chart->play_count; play++) {
        // One without a layer has only its blend's changes, and can be on any layer that plays blends.
        chart_layer *own = play->layer ? chart->layers + play->layer->number : last_with_blends;
        if (own > chart->layers)
            own[-1].later_watch |= play->watch;
    }
    for (chart_layer *layer = chart->layers_end - 1; layer > chart->layers; layer--)
        layer[-1].later_watch |= layer->later_watch;
}

INTERNAL void find_simple_parts(stance_chart *chart)
{
    chart->step_watch = (uint32_t)(chart->when_changes | chart->held_changes | chart->facing_changes);
    find_later_watches(chart);
    for (uint32_t i = 0; i < chart->table.count[TABLE_BLENDS]; i++)
        find_steady_nodes(&chart->blends[i], chart->nodes + chart->blends[i].first_node);
    for (chart_play *play = chart->plays; play < chart->plays + chart->play_count; play++)
        play->is_simple = is_simple_play(play);
    for (chart_facing *facing = chart->facings; facing < chart->facings_end; facing++)
        facing->is_simple = is_simple_code(facing->x) && is_simple_code(facing->y);
    for (chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        const chart_weight *line = &chart->weights[layer->weights.first];
        if (layer->weights.count == 1 && !line->fade && line->value->form != FORM_CODE &&
            is_always_active(chart, line->state))
            layer->simple_weight = line->value;
    }
}
