// Playback: what each layer plays, where in it the playhead is, and with what weights.
//
// Nothing here moves on each tick. A layer's playhead is a straight line, `origin + rate * now`, and a fade
// is a start and an end, so the pose can be worked out for any moment of a sleeping instance. A layer needs
// attention only when its line reaches the next edge, at a time that is known in advance, or when a live
// expression changes its rate or its blend's choice.
//
// A change of motion has two halves. The actions `play` and `stop` leave a request in the workspace
// (requests.c), and the tick later commits it (commit.c). A blend's change of clip is committed in the same
// way. Markers are reported here, and handed back to the tick, which takes them as events.
//
// Expressions are evaluated in this folder because they can ask what a layer is about to play, and a blend
// evaluates expressions to answer that.
#ifndef RUNTIME_PLAYBACK_PLAYBACK_H
#define RUNTIME_PLAYBACK_PLAYBACK_H

#include "runtime/playback/evaluate.h"

static inline layer_state *state_of(const instance_context *c, const chart_layer *layer)
{
    return PART(c, layer_state, layer->at);
}

static inline layer_work *work_of(const instance_context *c, const chart_layer *layer)
{
    return &c->work.layers[layer->number];
}

static inline bool has_request(const instance_context *c, const chart_layer *layer)
{
    return c->requests && work_of(c, layer)->request != REQUEST_NONE;
}

// ---- requests.c ----

INTERNAL void request_play(instance_context *c, const chart_play *play);
INTERNAL void request_stop(instance_context *c, const chart_layer *layer, stance_time fade);
INTERNAL void set_action_fade(instance_context *c, const chart_layer *layer, stance_time fade);

// Forgets requests and `fade` actions.
INTERNAL void drop_requests(instance_context *c);

// The language's queries.
INTERNAL bool layer_finished(const instance_context *c, const chart_layer *layer);
INTERNAL float layer_progress(const instance_context *c, const chart_layer *layer);
INTERNAL bool is_playing(instance_context *c, uint32_t motion);
INTERNAL bool is_during(instance_context *c, uint32_t window);

// ---- edges.c and commit.c. Those that return an edge give one whose markers are yet to be taken, or NULL
// ----

// The first layer whose edge is due and that has no request, or NULL.
INTERNAL const chart_layer *layer_with_due_edge(const instance_context *c);
INTERNAL const chart_edge *handle_edge(instance_context *c, const chart_layer *layer);

// The first layer that has a request, or whose blend has chosen another clip, or NULL.
INTERNAL const chart_layer *layer_to_commit(instance_context *c);
INTERNAL const chart_edge *commit_layer(instance_context *c, const chart_layer *layer);

// Stores the rates and weights whose expressions have changed. It follows a layer_to_commit that gave NULL.
INTERNAL void keep_live_values(instance_context *c);

INTERNAL void stop_layer(instance_context *c, const chart_layer *layer, stance_time fade);

// ---- fades.c ----

// Clears what a layer still holds of a fade that has ended.
INTERNAL void forget_what_has_ended(const instance_context *c, const chart_layer *layer);

// For an instance that has outgoing clips.
INTERNAL void forget_ended_fades(const instance_context *c, stance_time now);

#endif
