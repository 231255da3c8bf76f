// Playback: what each layer plays, where in it the playhead is, and with what weights.
//
// Little here moves on each tick. A layer's playhead is a straight line, `origin + rate * now`, and a fade is
// a start and an end, so the pose can be worked out for any moment of a sleeping instance (samples.c). A
// layer needs attention only when its line reaches the next edge, at a time that is known in advance, or when
// a live expression changes its rate or its blend's choice. The exceptions are travel and the fades of a
// blend's point or a layer's weight, which keep an instance awake while they move (travel.c).
//
// A playhead only ever goes forward. Each clip has a mirror image, with edges of its own, and playing
// backward is playing that. A pingpong is a loop of twice its length. Only the pose and the queries turn
// these back into times in the clip.
//
// A change of motion has two halves. The actions `play` and `stop` leave a request in the workspace
// (requests.c), and the tick later commits it (commit.c). A blend's change of clip and a change of direction
// are committed in the same way. Markers are reported here, and handed back to the tick, which takes them as
// events.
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

static inline bool is_turning(const instance_context *c, const chart_layer *layer)
{
    return c->has_leftovers && work_of(c, layer)->is_turning;
}

// ---- requests.c ----

INTERNAL void request_play(instance_context *c, const chart_play *play);
INTERNAL void request_stop(instance_context *c, const chart_layer *layer, fade_shape fade);
INTERNAL void set_action_fade(instance_context *c, const chart_layer *layer, fade_shape fade);

// Forgets requests, `fade` actions and turns.
INTERNAL void drop_requests(instance_context *c);

// ---- queries.c: the language's ----

// Notes which layers are about to turn round, so that guards need not wait for the commit to know.
INTERNAL void foresee_turns(instance_context *c);

INTERNAL bool layer_finished(const instance_context *c, const chart_layer *layer);
INTERNAL float layer_progress(const instance_context *c, const chart_layer *layer);
INTERNAL stance_time layer_remaining(const instance_context *c, const chart_layer *layer);
INTERNAL bool is_playing(instance_context *c, uint32_t motion);
INTERNAL bool is_during(instance_context *c, uint32_t window);
INTERNAL bool is_during_on(instance_context *c, const chart_layer *layer, uint32_t window);
INTERNAL bool passes_playhead_test(instance_context *c, const table_playhead_test *test);

// For a chart whose guards wait on `progress` or `remaining`. The first notes where in each layer's clip one
// of those that matter now will change, and the second tells when the first layer gets there.
INTERNAL void await_playhead_tests(instance_context *c);
INTERNAL stance_time playhead_test_due(const instance_context *c);

static inline bool awaits_test(const uint8_t *bytes, const chart_layer *layer)
{
    return UNLIKELY(layer->test_at) && *(const stance_time *)(const void *)(bytes + layer->test_at);
}

// ---- edges.c and commit.c. Those that return a number have left so many in the workspace's `markers` ----

// The first layer whose edge is due and that has no request, or NULL.
INTERNAL const chart_layer *layer_with_due_edge(const instance_context *c);
INTERNAL uint32_t handle_edge(instance_context *c, const chart_layer *layer);

// The first layer that has a request, or must change its clip or its direction; or NULL.
INTERNAL const chart_layer *layer_to_commit(instance_context *c);
INTERNAL uint32_t commit_layer(instance_context *c, const chart_layer *layer);

// Stores the rates and weights whose expressions have changed. It follows a layer_to_commit that gave NULL.
INTERNAL void keep_live_values(instance_context *c);

INTERNAL void stop_layer(instance_context *c, const chart_layer *layer, fade_shape fade);

// ---- fades.c ----

// Clears what a layer still holds of things that have ended.
INTERNAL void forget_what_has_ended(const instance_context *c, const chart_layer *layer);

// For an instance that has outgoing clips.
INTERNAL void forget_ended_fades(const instance_context *c, stance_time now);

// ---- travel.c ----

// For a chart that `flows`, before the clock moves on to `time`: adds up the travels on the way, and stores
// the weights that glide. Returns whether more of either may follow.
INTERNAL bool move_layers(instance_context *c, stance_time time);

static inline void clear_travels(const stance_chart *chart, uint8_t *bytes)
{
    // Not a memset, since there are few.
    for (uint32_t i = chart->table.count[TABLE_TRAVELS]; i-- > 0;)
        ((volatile double *)(void *)(bytes + chart->travels_at))[i] = 0;
}

// ---- tracks.c ----

INTERNAL double curve_value(const stance_group *group, uint32_t slot, uint32_t curve);

#endif
