// Commits requests and blends' changes of clip, and stores what the live expressions give.
#include "runtime/playback/playhead.h"

static inline void report_timing_of(instance_context *c, uint32_t kind, const chart_layer *layer,
                                    const chart_clip *clip, report_timing timing)
{
    report_timing *details =
        queue_detailed_report(c, kind, layer->index, clip->index, DETAILS_TIMING, sizeof timing);
    if (details)
        *details = timing;
}

// Lets what the layer shows fade out, or ends every fade.
static inline void fade_out(instance_context *c, const chart_layer *layer, stance_time fade)
{
    if (fade > 0)
        start_fade(c, layer, fade);
    else
        state_of(c, layer)->fade_end = state_of(c, layer)->fade_length = 0;
}

// Ends the clip that a layer plays. Windows that cover `next` stay open.
static inline void end_clip(instance_context *c, const chart_layer *layer, spot next)
{
    layer_state *state = state_of(c, layer);
    if (next_edge(c, state)->open_windows)
        report_windows(c, STANCE_REPORT_CLOSE, layer, spot_before(next_edge(c, state)), next);
    c->conditions &= ~layer->finished_bit;
    c->changed |= state->flags & LAYER_FINISHED ? CHANGED_FINISHED : 0;
    state->flags = 0;
}

static inline void forget_motion(instance_context *c, const chart_layer *layer)
{
    layer_state *state = state_of(c, layer);
    state->cycles = state->share_count = 0;
    if (layer->motion_size)
        memset(motion_of(c, layer), 0, layer->motion_size);
}

// Starts the layer's `play` at a spot. `chosen` is NULL unless that is a blend.
static inline void start_clip(instance_context *c, const chart_layer *layer, const choice *chosen, spot start,
                              stance_time fade)
{
    layer_state *state = state_of(c, layer);
    const chart_clip *previous = next_edge(c, state)->clip;
    // No rate is this low, so the one that is read counts as a change.
    playhead head = {start.position * start.clip->units, INT64_MIN, start.clip->length};
    state->edge = edge_after(c->chart, start);
    keep_rate(c, layer, chosen, &head);
    keep_layer_weight(c, layer);
    if (wants_report(c, STANCE_REPORT_PLAY))
        report_timing_of(c, STANCE_REPORT_PLAY, layer, start.clip,
                         (report_timing){fade > 0 ? fade : 0, start.position,
                                         rate_of_clip(head, start.clip->length),
                                         previous ? previous->id : 0});
}

INTERNAL void stop_layer(instance_context *c, const chart_layer *layer, stance_time fade)
{
    layer_state *state = state_of(c, layer);
    const chart_clip *clip = next_edge(c, state)->clip;
    if (!clip)
        return;
    fade_out(c, layer, fade);
    end_clip(c, layer, (spot){0});
    forget_motion(c, layer);
    state->origin = 0;
    state->rate = 0;
    state->edge = state->play = 0;
    state->due = NEVER_DUE;
    if (wants_report(c, STANCE_REPORT_STOP))
        report_timing_of(c, STANCE_REPORT_STOP, layer, clip, (report_timing){.fade = fade > 0 ? fade : 0});
}

static NEVER_INLINE void keep_memory(instance_context *c, const chart_layer *layer, const chart_blend *blend)
{
    choose_clips(c, blend, memory_of(c, layer), true, &work_of(c, layer)->chosen);
}

// For a layer whose blend, if it has one, has just chosen to stay with its clip.
static inline void keep_motion(instance_context *c, const chart_layer *layer, const chart_play *play)
{
    const choice *chosen = play->blend ? &work_of(c, layer)->chosen : NULL;
    if (chosen && UNLIKELY(chosen->changes_memory))
        keep_memory(c, layer, play->blend);
    playhead head = layer_playhead(c, layer);
    if (UNLIKELY(wants_report(c, STANCE_REPORT_RATE)))
        need_checkpoint(c);
    if (keep_rate(c, layer, chosen, &head) && UNLIKELY(wants_report(c, STANCE_REPORT_RATE))) {
        const chart_clip *clip = next_edge(c, state_of(c, layer))->clip;
        report_timing_of(
            c, STANCE_REPORT_RATE, layer, clip,
            (report_timing){0, time_in_clip(head, clip->length), rate_of_clip(head, clip->length), 0});
    }
}

static inline bool blend_leaves_clip(instance_context *c, const chart_layer *layer, const chart_blend *blend)
{
    choice *chosen = &work_of(c, layer)->chosen;
    choose_clips(c, blend, memory_of(c, layer), false, chosen);
    return chosen->lead->clip != next_edge(c, state_of(c, layer))->clip;
}

static inline void take_options(instance_context *c, const chart_layer *layer, const layer_work *wanted)
{
    state_of(c, layer)->play = (uint32_t)(wanted->play - c->chart->plays);
    if (layer->motion_size) {
        motion_of(c, layer)->speed = wanted->speed;
        motion_of(c, layer)->pace = wanted->pace;
    }
}

static NEVER_INLINE void run_on(instance_context *c, const chart_layer *layer, const layer_work *wanted)
{
    take_options(c, layer, wanted);
    if (!wanted->play->blend || !blend_leaves_clip(c, layer, wanted->play->blend))
        keep_motion(c, layer, wanted->play);
}

// The `fade` action's, which is then forgotten, or else `own`.
static inline stance_time take_fade(layer_work *work, stance_time own)
{
    stance_time fade = work->has_action_fade ? work->action_fade : own;
    work->has_action_fade = false;
    return fade;
}

static inline const chart_edge *commit_request(instance_context *c, const chart_layer *layer,
                                               layer_work *wanted)
{
    const chart_play *play = wanted->request == REQUEST_PLAY ? wanted->play : NULL;
    stance_time fade = take_fade(wanted, wanted->fade);
    wanted->request = REQUEST_NONE;
    c->requests--;
    if (!play || runs_on(c, state_of(c, layer), play)) {
        if (play)
            run_on(c, layer, wanted);
        else
            stop_layer(c, layer, fade);
        keep_layer_weight(c, layer);
        return NULL;
    }
    // The queries have answered for the new motion since it was requested, so they do not change now.
    fade_out(c, layer, fade);
    end_clip(c, layer, (spot){0});
    forget_motion(c, layer);
    take_options(c, layer, wanted);
    if (play->blend)
        keep_memory(c, layer, play->blend);
    spot start = {play->blend ? wanted->chosen.lead->clip : play->clip, 0};
    if (play->from)
        start.position = start_position(c->chart, wanted, start.clip);
    start_clip(c, layer, play->blend ? &wanted->chosen : NULL, start, fade);
    return state_of(c, layer)->edge != start.clip->first_edge ? handle_start(c, layer, start) : NULL;
}

static NEVER_INLINE const chart_edge *commit_choice(instance_context *c, const chart_layer *layer,
                                                    layer_work *work)
{
    layer_state *state = state_of(c, layer);
    const chart_blend *pivot = work->chosen.lead->pivot;
    bool is_nearest = pivot && !(pivot->flags & TABLE_SMOOTH),
         restarts = is_nearest && pivot->flags & TABLE_RESTART;
    stance_time fade = take_fade(work, is_nearest && pivot->fade ? evaluate(c, pivot->fade) : 0);
    spot old = spot_before(next_edge(c, state)), start = {work->chosen.lead->clip, 0};
    if (!restarts)
        start.position = time_in_clip(layer_playhead(c, layer), start.clip->length);
    fade = is_nearest ? fade : 0;
    if (fade > 0)
        start_fade(c, layer, fade);
    keep_memory(c, layer, c->chart->plays[state->play].blend);
    end_clip(c, layer, restarts ? (spot){0} : start);
    state->cycles = restarts ? 0 : state->cycles;
    c->changed |= CHANGED_LAYERS;
    start_clip(c, layer, &work->chosen, start, fade);
    if (restarts)
        return handle_start(c, layer, start);
    if (start.clip->has_windows)
        report_windows(c, STANCE_REPORT_OPEN, layer, start, old);
    return NULL;
}

INTERNAL inline const chart_layer *layer_to_commit(instance_context *c)
{
    const stance_chart *chart = c->chart;
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        const chart_play *play = &chart->plays[state_of(c, layer)->play];
        if (has_request(c, layer) ||
            (c->unread & play->changes && play->blend && blend_leaves_clip(c, layer, play->blend)))
            return layer;
    }
    return NULL;
}

INTERNAL const chart_edge *commit_layer(instance_context *c, const chart_layer *layer)
{
    layer_work *work = work_of(c, layer);
    return work->request != REQUEST_NONE ? commit_request(c, layer, work) : commit_choice(c, layer, work);
}

INTERNAL inline void keep_live_values(instance_context *c)
{
    const stance_chart *chart = c->chart;
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++) {
        const chart_play *play = &chart->plays[state_of(c, layer)->play];
        if (c->unread & play->changes)
            keep_motion(c, layer, play);
        if (c->unread & layer->weight_changes)
            keep_layer_weight(c, layer);
    }
}
