// What the files of playback/ share with each other, and with the code that saves and loads a layer.
#ifndef RUNTIME_PLAYBACK_LAYER_H
#define RUNTIME_PLAYBACK_LAYER_H

#include "runtime/playback/playback.h"

// Weights that would be equal in exact arithmetic may differ by this much.
#define WEIGHT_TOLERANCE 1e-12

static inline const chart_edge *next_edge(const instance_context *c, const layer_state *state)
{
    return &c->chart->edges[state->edge];
}

static inline layer_motion *motion_of(const instance_context *c, const chart_layer *layer)
{
    return PART(c, layer_motion, layer->motion_at);
}

static inline blend_memory *memory_of(const instance_context *c, const chart_layer *layer)
{
    return PART(c, blend_memory, layer->memory_at);
}

static inline blend_memory *nested_memory(blend_memory *memory, const chart_node *node)
{
    return (blend_memory *)(void *)((uint8_t *)memory + node->memory);
}

// Whether a node has its own part of a blend's memory now. Unless the blend is smooth, only the chosen one
// has.
static inline bool has_memory(const chart_blend *blend, const blend_memory *memory, const chart_node *node)
{
    return node->memory && (blend->flags & TABLE_SMOOTH || memory->node == node->number + 1);
}

static inline bool layer_can_hold(const chart_layer *layer, const chart_blend *blend)
{
    return blend->memory_size <= layer->memory_size &&
           (!blend->mixes || blend->most_shares <= layer->most_shares);
}

// A position in a clip, which is NULL for none.
typedef struct {
    const chart_clip *clip;
    stance_time position;
} spot;

// A spot that just the open windows cover, given the next edge.
static inline spot spot_before(const chart_edge *edge)
{
    return (spot){edge->kind == EDGE_MARKED ? edge->clip : NULL, edge->position - 1};
}

static inline bool window_covers(const table_mark *mark, stance_time position)
{
    return mark->is_window && mark->start <= position && position < mark->end;
}

// ---- blend.c ----

// Chooses for a blend, going on from `memory`, or afresh if that is NULL. It changes `memory` only if it
// `keeps`.
INTERNAL void choose_clips(instance_context *c, const chart_blend *blend, blend_memory *memory, bool keeps,
                           choice *chosen);

// ---- rates.c ----

// Stores a layer's weights of clips and its rate, and when its next edge is due. `chosen` is NULL unless it
// plays a blend. `head` is where it stands, and becomes what it then has. Returns whether that differs.
INTERNAL bool keep_rate(instance_context *c, const chart_layer *layer, const choice *chosen, playhead *head);

// A rate of clip time over time, rounded and limited, for a cycle of this length.
INTERNAL int64_t rate_in_units(double rate, stance_time length, bool loops);

// Makes `head` the layer's playhead now, and works out when its next edge is due.
INTERNAL void set_playhead(instance_context *c, layer_state *state, playhead head);

// ---- requests.c ----

// Whether a request lets the current motion run on.
INTERNAL bool runs_on(const instance_context *c, const layer_state *state, const chart_play *play);

// Where a request starts in the clip that was chosen for it.
INTERNAL stance_time start_position(const stance_chart *chart, const layer_work *wanted,
                                    const chart_clip *clip);

// A position outside a clip wraps in a loop, and clamps otherwise.
INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position);

// ---- edges.c ----

INTERNAL bool has_window_at(const stance_chart *chart, spot place, uint32_t window);

// Reports each window that covers `here`, in the order written, unless one of its name covers `there`.
INTERNAL void report_windows(instance_context *c, uint32_t kind, const chart_layer *layer, spot here,
                             spot there);

// The number of the first edge after a spot.
INTERNAL uint32_t edge_after(const stance_chart *chart, spot place);

// Reports the markers at which a clip starts, and opens the windows that cover that spot.
INTERNAL const chart_edge *handle_start(instance_context *c, const chart_layer *layer, spot start);

// ---- fades.c ----

// The weight of what is fading in, from 0 to 1.
static inline double fade_progress(const layer_state *state, stance_time now)
{
    return now >= state->fade_end
               ? 1
               : (double)(now - state->fade_end + state->fade_length) / (double)state->fade_length;
}

// Lets all that the layer shows fade out over `length`, which is above 0.
INTERNAL void start_fade(instance_context *c, const chart_layer *layer, stance_time length);

INTERNAL void keep_layer_weight(instance_context *c, const chart_layer *layer);

#endif
