// What the files of playback/ share with each other, and with the code that poses, saves and loads a layer.
#ifndef RUNTIME_PLAYBACK_LAYER_H
#define RUNTIME_PLAYBACK_LAYER_H

#include "runtime/load/alignment.h"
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

static inline glide *glide_of(const chart_blend *blend, blend_memory *memory)
{
    return (glide *)(void *)((uint8_t *)memory + blend->glide_at);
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
           (!blend->mixes || blend->most_shares <= layer->most_shares) &&
           (!blend->has_free || layer->free_at);
}

// The shared cycle, if it stands still because a free clip leads; else NULL.
static ALWAYS_INLINE const free_clock *parked_in(const uint8_t *bytes, const chart_layer *layer)
{
    const free_clock *clock = (const free_clock *)(const void *)(bytes + layer->free_at);
    return UNLIKELY(layer->free_at) && clock->parked_clip ? clock : NULL;
}

static inline const free_clock *parked_cycle(const instance_context *c, const chart_layer *layer)
{
    return parked_in(c->bytes, layer);
}

// Of the parts that the leading clip has in a mix, whether this is the one that leads.
static ALWAYS_INLINE bool has_time_of_lead(const free_clock *parked, bool is_free, double speed)
{
    return parked ? is_free && speed == parked->lead_speed : !is_free;
}

static inline double free_rate(const free_clock *clock)
{
    return (double)table_rate(clock->speed) / (double)TABLE_RATE_ONE;
}

static inline double free_time(const free_clock *clock, stance_time time)
{
    return clock->time + free_rate(clock) * (double)(time - clock->since);
}

// A position in a clip or in its mirror image. The clip is NULL for none.
typedef struct {
    const chart_clip *clip;
    stance_time position;
} spot;

// A spot that just the open windows cover, given the next edge.
static inline spot spot_before(const chart_edge *edge)
{
    return (spot){edge->kind == EDGE_MARKED ? edge->clip : NULL, edge->position - 1};
}

// Whether one of its clip's cues lies before the next edge.
static inline bool has_passed_cue(const chart_edge *edge, uint32_t cue)
{
    return edge->kind == EDGE_END || cue < edge->cues.first;
}

static inline bool window_covers(const table_mark *mark, spot place)
{
    // The flick that follows the spot, in the clip as it is written.
    stance_time flick = place.position;
    if (place.clip->is_backward !=
        (place.clip->is_pingpong &&
         (place.clip->is_backward ? flick < place.clip->span : flick >= place.clip->span)))
        flick = place.clip->length - 1 - flick;
    return mark->is_window && mark->start <= flick && flick < mark->end;
}

// The time in the clip as it is written. `*rate` changes its sign if that time falls.
INTERNAL stance_time time_in_span(spot place, double *rate);

// The clip on whose cycle a motion's clips agree: that of the outermost smooth blend that plays, or else
// `lead`.
INTERNAL const chart_clip *reference_of(const chart_blend *blend, blend_memory *memory,
                                        const chart_clip *lead);

// ---- blend.c ----

static inline double own_speed(instance_context *c, const chart_node *node)
{
    return node->speed ? evaluate_float(c, node->speed) : 1;
}

enum { ONLY_LOOK, KEEP_MEMORY };

// Chooses for a blend, going on from `memory`, or afresh if that is NULL. It changes `memory` only if it
// `keeps`. The choice must be clear.
INTERNAL void choose_clips(instance_context *c, const chart_blend *blend, blend_memory *memory, bool keeps,
                           choice *chosen);

// The same, but with the points that glide where they are at `time`. The choice's `steady_until` is `until`
// at the latest.
INTERNAL void weigh_clips_at(instance_context *c, const chart_blend *blend, blend_memory *memory,
                             stance_time time, stance_time until, choice *chosen);

// ---- rates.c ----

// The `speed` and `pace` of a `play` as they are now, given those that were fixed at the action.
INTERNAL play_options live_options(instance_context *c, const chart_play *play, const play_options *fixed);

// The same, for a `play` that is on this layer.
static inline play_options options_on(instance_context *c, const chart_layer *layer, const chart_play *play)
{
    return live_options(c, play, &motion_of(c, layer)->fixed);
}

// Whether those, or its blend, may depend on what the layers play.
static inline bool asks_layers(const chart_play *play)
{
    return UNLIKELY(play->changes & (CHANGED_LAYERS | CHANGED_FINISHED));
}

// Works out the cycle and the rate of the clips that were chosen.
INTERNAL void time_choice(choice *chosen, play_options options);

// Works out a play's clips, and their cycle and rate. `memory` and `keeps` are for a blend.
INTERNAL void choose_motion(instance_context *c, const chart_play *play, play_options options,
                            blend_memory *memory, bool keeps, choice *chosen);

// Stores a layer's weights of clips and its rate, and when its next edge is due. `head` is where it stands,
// and becomes what it then has. Returns whether that differs.
INTERNAL bool keep_rate(instance_context *c, const chart_layer *layer, choice *chosen, playhead *head);

// Stores the weights that the clips of a blend with a gliding point have at `time`. Returns how far toward
// `until` they can be taken to change evenly.
INTERNAL stance_time keep_shares_at(instance_context *c, const chart_layer *layer, stance_time time,
                                    stance_time until);

// A rate of clip time over time, rounded and limited, for a cycle of this length.
INTERNAL int64_t rate_in_units(double rate, stance_time length, bool loops);

// Makes `head` the layer's playhead now, and works out when its next edge is due.
INTERNAL void set_playhead(instance_context *c, layer_state *state, playhead head);

// ---- carry.c ----

// An exact position in a forward clip, in flicks. It may lie in the cycle before or after.
typedef struct {
    const chart_clip *clip;
    double position;
    const chart_clip *reference; // that has the cycle of the smooth blend in which it plays, or NULL
} exact_spot;

// Where a layer stands in its shared cycle. The clip is NULL if it is empty.
INTERNAL exact_spot shared_spot(const instance_context *c, const chart_layer *layer);

// The spot in `clip` that is aligned with another, by way of the reference.
INTERNAL exact_spot carry_over(const stance_chart *chart, exact_spot from, const chart_clip *reference,
                               const chart_clip *clip);

// The whole position from which a playhead goes on. It adds to `*cycles` if that lies in another cycle.
INTERNAL spot entry_spot(exact_spot place, bool is_backward, uint32_t *cycles);

// The position up to which edges have been handled. It is the playhead's, unless rounding or a loop error has
// left that on the other side of one.
INTERNAL stance_time handled_position(const chart_edge *edge, playhead head);

// A position outside a clip wraps in a loop, and clamps otherwise.
INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position);

// ---- requests.c ----

// Reads the live options of a `play` that is requested. The queries answer as if it started forward.
INTERNAL void read_requested_options(instance_context *c, layer_work *wanted);

// Whether a request lets the current motion run on.
INTERNAL bool runs_on(const instance_context *c, const layer_state *state, const chart_play *play);

// Where a request starts, given what was chosen for it. `before` is the shared_spot, for `sync`. If a free
// clip leads, `*parked` is set to where the shared cycle waits.
INTERNAL spot start_spot(const instance_context *c, const chart_layer *layer, const choice *chosen,
                         exact_spot before, exact_spot *parked);

// ---- commit.c ----

// For the lead that a layer has just chosen. `parked` has no clip unless that is free.
INTERNAL void park_cycle(instance_context *c, const chart_layer *layer, exact_spot parked);

// Chooses for the layer's own `play`, into its layer_work.
INTERNAL void choose_for_layer(instance_context *c, const chart_layer *layer, bool keeps);

// ---- edges.c ----

INTERNAL bool has_window_at(const stance_chart *chart, spot place, uint32_t window);

// Reports each window that covers `here`, in the order written, unless one of its name covers `there`.
INTERNAL void report_windows(instance_context *c, uint32_t kind, const chart_layer *layer, spot here,
                             spot there);

// The number of the first edge after a spot.
INTERNAL uint32_t edge_after(const stance_chart *chart, spot place);

// Whether a layer has fired a marker at this very time.
INTERNAL bool has_just_fired(const instance_context *c, const chart_layer *layer, uint32_t marker);

// If a layer's shared cycle still stands on the markers that it passed last, counts them as just fired.
INTERNAL void recall_passed_markers(instance_context *c, const chart_layer *layer);

// Fires the markers at which a clip starts, but for those just fired if it `resumes`, and opens the windows
// that cover that spot.
INTERNAL uint32_t handle_start(instance_context *c, const chart_layer *layer, spot start, bool resumes);

// ---- fades.c ----

// How long ago a layer's fade began.
static inline stance_time time_in_fade(const layer_state *state, stance_time now)
{
    return now - state->fade_end + state->fade_length;
}

// The weight of what is fading in, from 0 to 1.
static inline double fade_progress(const layer_state *state, stance_time now)
{
    if (now >= state->fade_end)
        return 1;
    double part = (double)time_in_fade(state, now) / (double)state->fade_length;
    return state->flags & LAYER_EASES ? part * part * (3 - 2 * part) : part;
}

// Lets all that the layer shows fade out. The fade's length is above 0. If it `follows`, the current clips
// stay aligned with what plays next, and so do those that already follow.
INTERNAL void start_fade(instance_context *c, const chart_layer *layer, fade_shape fade, bool follows);

// These two come before and after a layer changes its clips, turns or wraps. A clip that follows, and would
// have to jump to stay aligned, goes on by itself from where it was. A fade that starts does the work of the
// first.
INTERNAL void note_followers(const instance_context *c, const chart_layer *layer);
INTERNAL void release_followers(const instance_context *c, const chart_layer *layer);

// Where one coordinate of a glide is.
INTERNAL double glide_at(const glide *moving, size_t axis, stance_time time);

// Sends a glide from where it is now toward a point, which it reaches at once unless `length` is above 0.
INTERNAL void glide_to(glide *moving, float x, float y, stance_time now, stance_time length);

// The end of the next piece of a change, within which its weights can be taken to change evenly; or `until`
// if that is earlier.
INTERNAL stance_time end_of_piece(stance_time end, stance_time length, stance_time time, stance_time until);

// Whether a layer neither plays nor fades.
static inline bool shows_nothing(const instance_context *c, const layer_state *state)
{
    return !state->edge && c->now >= state->fade_end;
}

static inline float weight_within_limits(float value)
{
    return value < 0 ? 0 : value > 1 ? 1 : value;
}

// The weight does not glide if the layer `was_empty`.
INTERNAL void keep_layer_weight(instance_context *c, const chart_layer *layer, bool was_empty);

#endif
