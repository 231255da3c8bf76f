// Layers: their requests, playheads, fades and blends.
#ifndef RUNTIME_LAYERS_H
#define RUNTIME_LAYERS_H

#include "runtime/probe.h"

static inline layer_core *core_of(const step *s, const chart_layer *layer)
{
    return PART(s, layer_core, layer->core_at);
}

static inline stance_time *layer_due(const step *s, const chart_layer *layer)
{
    return PART(s, stance_time, layer->due_at);
}

static inline const chart_edge *next_edge(const step *s, const chart_layer *layer)
{
    return &s->chart->edges[layer->core_at ? core_of(s, layer)->edge : 0];
}

static inline const request *request_of(const step *s, uint32_t layer)
{
    return s->requests && s->group->work.requests[layer].kind ? &s->group->work.requests[layer] : NULL;
}

// Whether live expressions with these changes must be read again.
static inline bool has_unread_changes(const step *s, change_set changes)
{
    return s->unread & (changes | CHANGED_ANYTHING) && s->chart->has_live_layers;
}

static inline bool is_blend(const stance_chart *chart, uint32_t motion)
{
    return motion >= chart->table.count[TABLE_CLIPS];
}

static inline bool window_covers(const table_mark *mark, stance_time position)
{
    return mark->is_window && mark->start <= position && position < mark->end;
}

// A position that just the open windows cover, given the next edge.
static inline stance_time position_before(const chart_edge *edge)
{
    return edge->kind == EDGE_MARKED ? edge->position - 1 : -1;
}

// Weights that would be equal in exact arithmetic may differ by this much.
#define WEIGHT_TOLERANCE 1e-12

// ---- blend.c ----

// What a motion plays now.
typedef struct {
    uint32_t clip;           // the nearest or heaviest
    uint32_t pivot;          // the outermost blend on the way to it whose node changed, or TABLE_NONE
    uint32_t shares;         // if several clips have weight: how many, in the workspace's `candidates`
    double speed;            // the nodes'
    stance_time length;      // of a cycle
    double stride;           // of a cycle; 0 if a weighted clip has none
    double turned, unturned; // without one, a mix makes `pace * turned + unturned` cycles a second
} choice;

// Chooses for a motion, going on from `memories` or afresh if that is NULL. What its blends should remember
// is left in the workspace's `memories`.
INTERNAL choice choose_clip(step *s, uint32_t motion, const blend_memory *memories);

// The node that a simple blend has chosen, or NULL.
static inline const chart_node *remembered_node(const chart_blend *blend, const blend_memory *memory)
{
    return memory->node - 1 < blend->simple_nodes ? &blend->first_node[memory->node - 1] : NULL;
}

// Whether a blend surely stays with its node.
static inline bool is_well_within(const chart_node *node, float value)
{
    return value > node->low && value < node->high;
}

static inline choice choice_of_clip(const stance_chart *chart, uint32_t clip)
{
    return (choice){.clip = clip,
                    .pivot = TABLE_NONE,
                    .speed = 1,
                    .length = chart->clips[clip].length,
                    .stride = chart->table.clips[clip].stride};
}

// ---- playhead.c ----

// The layer's playhead now. A one-shot's stops at its end; a loop's may be past an end that is not yet
// handled.
INTERNAL playhead layer_playhead(const step *s, const chart_layer *layer);

// Moves a playhead on to `now`, wrapping it or stopping it at its end.
INTERNAL playhead advance_playhead(playhead head, stance_time now, bool wraps);

// The same phase in a clip of another length, rounded down.
INTERNAL stance_time carry_phase(const playhead *head, stance_time length);

// Stores the weights and the blends' memories that a choice left in the workspace. Anything that evaluates
// `playing` or `during` may overwrite those.
INTERNAL void keep_choice(const step *s, const chart_layer *layer, const choice *chosen);

// For a layer with a motor. Returns whether its rate or its cycle changed.
INTERNAL bool read_rate(step *s, const chart_layer *layer, const choice *chosen);

// Works out when the next edge of a layer with a motor is due.
INTERNAL void schedule_edge(const step *s, const chart_layer *layer);

// The first edge of a clip after `position`.
INTERNAL uint32_t edge_after(const stance_chart *chart, uint32_t clip, stance_time position);

// A position outside a clip wraps in a loop, and clamps otherwise.
INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position);

static inline bool has_pace(const chart_play *play, const layer_motor *motor)
{
    return play->pace != TABLE_NONE || (play->fixed_pace && motor->pace != NO_PACE);
}

// Clip time over time, for one clip of a cycle.
static inline double clip_rate(const playhead *head, stance_time clip_length)
{
    double rate = (double)head->rate * (1.0 / TABLE_RATE_ONE);
    return clip_length == head->length ? rate : rate * (double)clip_length / (double)head->length;
}

// ---- fades.c ----

// The weight of what is fading in, from 0 to 1.
static inline double fade_progress(const layer_fade *fade, stance_time now)
{
    return now >= fade->start + fade->length ? 1
           : now <= fade->start              ? 0
                                             : (double)(now - fade->start) / (double)fade->length;
}

// Lets all that the layer shows fade out over `length`, or ends every fade if that is not above 0.
INTERNAL void start_fade(step *s, const chart_layer *layer, stance_time length);

INTERNAL void read_layer_weight(step *s, const chart_layer *layer);

// ---- requests.c ----

static inline request *place_request(step *s, uint32_t layer, uint32_t kind)
{
    request *placed = &s->group->work.requests[layer];
    note_core(s, layer);
    uint32_t finished = s->facts & s->chart->layers[layer].finished_bit;
    s->requests += placed->kind == REQUEST_NONE;
    s->facts ^= finished;
    s->changed |= CHANGED_LAYERS | finished;
    placed->kind = kind;
    return placed;
}

// For a `play` with nothing to evaluate.
static inline void request_bare_play(step *s, uint32_t play)
{
    request *placed = place_request(s, s->chart->plays[play].layer, REQUEST_PLAY);
    placed->play = play;
    placed->fade = 0;
    placed->speed = placed->pace = 0;
}

INTERNAL void request_play(step *s, uint32_t play);
INTERNAL void request_stop(step *s, uint32_t layer, stance_time fade);
INTERNAL void set_action_fade(step *s, uint32_t layer, stance_time fade);

// Forgets requests and `fade` actions.
INTERNAL void drop_requests(step *s);

// Whether a request lets the current motion run on.
INTERNAL bool runs_on(const step *s, const chart_layer *layer, const chart_play *play);

// Where a request starts in the clip that was chosen for it.
INTERNAL stance_time start_position(const stance_chart *chart, const request *wanted, uint32_t clip);

// Brings the facts up to date after a layer's request or edge changed.
INTERNAL void note_layer(step *s, uint32_t layer);

INTERNAL bool layer_finished(const step *s, uint32_t layer);
INTERNAL float layer_progress(const step *s, uint32_t layer);
INTERNAL bool is_playing(step *s, uint32_t motion);
INTERNAL bool is_during(step *s, uint32_t window);

// Whether a window of this id covers the position in a clip, which may be TABLE_NONE.
INTERNAL bool has_window_at(const stance_chart *chart, uint32_t clip, uint32_t window, stance_time position);

// ---- edges.c ----

// A position in a clip.
typedef struct {
    uint32_t clip;
    stance_time position;
} spot;

#define NOWHERE ((spot){TABLE_NONE, -1})

// Reports each window that covers `here`, in the order written, unless one of its name covers `there`.
INTERNAL void report_windows(step *s, uint32_t kind, uint32_t layer, spot here, spot there);

INTERNAL void handle_edge(step *s, uint32_t layer);
INTERNAL bool handle_next_edge(step *s);

// Nothing can come between a commit and the edge at which its clip starts, so they are handled together.
// Windows that cover the start open, and none closes.
INTERNAL void handle_starting_edge(step *s, uint32_t layer, spot start);

// ---- commit.c ----

INTERNAL bool commit_next_layer(step *s);
INTERNAL void read_live_expressions(step *s);

// For a layer with a motor. False, with nothing changed, if its blend is about to leave the clip.
INTERNAL bool read_layer_rate(step *s, uint32_t layer);

// For an instance that is halted, so no marker is taken.
INTERNAL void commit_all_requests(step *s);

INTERNAL void stop_layer(step *s, uint32_t layer, stance_time fade);

#endif
