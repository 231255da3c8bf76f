// Commits requests, blends' changes of clip and turns, and stores what the live expressions give.
#include "runtime/playback/rates.h"

// Field by field, since a struct that is put together in memory stalls the load that copies it.
static ALWAYS_INLINE void queue_timing(instance_context *c, uint32_t kind, const chart_layer *layer,
                                       const chart_clip *clip, report_timing timing)
{
    report_timing *details =
        queue_detailed_report(c, kind, layer->index, clip->index, DETAILS_TIMING, sizeof timing);
    if (!details)
        return;
    details->fade = timing.fade;
    details->start = timing.start;
    details->rate = timing.rate;
    details->previous = timing.previous;
    details->flags = timing.flags;
}

// Reports a PLAY or a RATE.
static ALWAYS_INLINE void report_playhead(instance_context *c, uint32_t kind, const chart_layer *layer,
                                          spot place, playhead head, report_timing timing)
{
    double rate = rate_of_clip(head, place.clip->length);
    timing.start = UNLIKELY(place.clip->folds) ? time_in_span(place, &rate) : place.position;
    timing.rate = rate;
    timing.flags |= place.clip->sample_flags;
    queue_timing(c, kind, layer, place.clip, timing);
}

static inline report_timing timing_of(fade_shape fade, bool follows)
{
    return (report_timing){.fade = fade.length > 0 ? fade.length : 0,
                           .flags = (fade.length > 0 && fade.eases ? STANCE_IS_EASED : 0) |
                                    (follows ? STANCE_IS_SYNCED : 0)};
}

// Ends the clip that a layer plays. Windows that cover `next` stay open.
static inline void end_clip(instance_context *c, const chart_layer *layer, spot next)
{
    layer_state *state = state_of(c, layer);
    if (next_edge(c, state)->open_windows)
        report_windows(c, STANCE_REPORT_CLOSE, layer, spot_before(next_edge(c, state)), next);
    if (UNLIKELY(c->has_leftovers))
        work_of(c, layer)->is_turning = false;
    if (!(state->flags & LAYER_FINISHED))
        return;
    c->conditions &= ~layer->finished_bit;
    c->changed |= CHANGED_FINISHED;
    state->flags &= ~(uint32_t)LAYER_FINISHED;
}

// `next` is NULL for a `stop` or a plain `play`.
static ALWAYS_INLINE void end_motion(instance_context *c, const chart_layer *layer, fade_shape fade,
                                     const chart_play *next)
{
    layer_state *state = state_of(c, layer);
    if (fade.length > 0)
        start_fade(c, layer, fade, next && next->syncs);
    else
        state->fade_end = state->fade_length = 0;
    end_clip(c, layer, (spot){0});
    state->cycles = state->share_count = 0;
    state->flags &= ~(uint32_t)LAYER_GLIDES;
    // A plain `play` neither reads nor writes it.
    if (layer->motion_size && (next || !c->chart->plays[state->play].is_plain))
        memset(motion_of(c, layer), 0, layer->motion_size);
}

INTERNAL_INLINE void park_cycle(instance_context *c, const chart_layer *layer, exact_spot parked)
{
    if (!UNLIKELY(layer->free_at))
        return;
    free_clock *clock = PART(c, free_clock, layer->free_at);
    clock->parked_clip = parked.clip ? parked.clip->index + 1 : 0;
    clock->parked_position = parked.position;
    clock->lead_speed = parked.clip ? work_of(c, layer)->chosen.lead->speed : 0;
}

INTERNAL NEVER_INLINE void choose_for_layer(instance_context *c, const chart_layer *layer, bool keeps)
{
    const chart_play *play = &c->chart->plays[state_of(c, layer)->play];
    choose_motion(c, play, options_on(c, layer, play), memory_of(c, layer), keeps,
                  &work_of(c, layer)->chosen);
}

// Gives what was chosen the rate that the options have now. The choice stays, even if its blend would change.
static NEVER_INLINE void time_again(instance_context *c, const chart_layer *layer, choice *chosen)
{
    time_choice(chosen, options_on(c, layer, &c->chart->plays[state_of(c, layer)->play]));
}

// Whether what was just chosen goes on with the same clip, the same way.
static inline bool goes_on(const instance_context *c, const chart_layer *layer)
{
    const choice *chosen = &work_of(c, layer)->chosen;
    return is_lead(c, layer, chosen->lead) && !is_against(next_edge(c, state_of(c, layer))->clip, chosen);
}

static NEVER_INLINE void start_clip(instance_context *c, const chart_layer *layer, choice *chosen, spot start,
                                    report_timing timing)
{
    layer_state *state = state_of(c, layer);
    const chart_clip *clip = start.clip, *previous = next_edge(c, state)->clip;
    // No rate is this low, so the one that is chosen counts as a change.
    playhead head = {start.position * clip->units, INT64_MIN, clip->length};
    state->edge = edge_after(c->chart, start);
    if (asks_layers(&c->chart->plays[state->play]))
        time_again(c, layer, chosen);
    keep_rate(c, layer, chosen, &head);
    release_followers(c, layer);
    c->started = !BUILT_FOR_SIZE && goes_on(c, layer) ? layer : NULL;
    c->since_start = 0;
    timing.previous = previous ? previous->index + 1 : 0;
    if (wants_report(c, STANCE_REPORT_PLAY))
        report_playhead(c, STANCE_REPORT_PLAY, layer, start, head, timing);
}

// The same for a plain `play`.
static ALWAYS_INLINE void start_plain_clip(instance_context *c, const chart_layer *layer,
                                           const chart_clip *clip, report_timing timing)
{
    layer_state *state = state_of(c, layer);
    const chart_clip *previous = next_edge(c, state)->clip;
    state->edge = clip->first_edge;
    state->rate = TABLE_RATE_ONE;
    state->origin = 0 - (uint64_t)c->now * TABLE_RATE_ONE;
    state->due = c->now + next_edge(c, state)->position;
    c->started = layer;
    c->since_start = 0;
    if (wants_report(c, STANCE_REPORT_PLAY))
        queue_timing(c, STANCE_REPORT_PLAY, layer, clip,
                     (report_timing){timing.fade, 0, 1, previous ? previous->index + 1 : 0,
                                     timing.flags | clip->sample_flags});
}

INTERNAL void stop_layer(instance_context *c, const chart_layer *layer, fade_shape fade)
{
    layer_state *state = state_of(c, layer);
    const chart_clip *clip = next_edge(c, state)->clip;
    if (!clip)
        return;
    end_motion(c, layer, fade, NULL);
    state->origin = 0;
    state->rate = 0;
    state->edge = state->play = 0;
    state->due = NEVER_DUE;
    if (wants_report(c, STANCE_REPORT_STOP))
        queue_timing(c, STANCE_REPORT_STOP, layer, clip, timing_of(fade, false));
}

static NEVER_INLINE void report_rate(instance_context *c, const chart_layer *layer, playhead head)
{
    const chart_clip *clip = next_edge(c, state_of(c, layer))->clip;
    report_playhead(c, STANCE_REPORT_RATE, layer, (spot){clip, time_in_clip(head, clip->length)}, head,
                    (report_timing){0});
}

// What was just chosen, as the pose would have it now: with the points that glide where they have got to.
static const choice *shown_choice(instance_context *c, const chart_layer *layer)
{
    const chart_blend *blend = c->chart->plays[state_of(c, layer)->play].blend;
    if (!blend || !blend->glides)
        return &work_of(c, layer)->chosen;
    weigh_clips_at(c, blend, memory_of(c, layer), c->now, c->now, &c->work.outlook);
    return &c->work.outlook;
}

// A blend that changes its node but leaves the layer's lead reports nothing. It fades if the mix may differ.
static NEVER_INLINE void fade_to_other_mix(instance_context *c, const chart_layer *layer)
{
    note_followers(c, layer);
    const choice *shown = shown_choice(c, layer);
    if (!(shown->fader_weight > 0) ||
        (shown->count + state_of(c, layer)->share_count == 1 && is_lead(c, layer, shown->candidates)))
        return;
    need_checkpoint(c);
    const chart_blend *blend = shown->fader;
    const fade_shape fade = {evaluate(c, blend->fade), blend->flags & TABLE_EASE};
    if (fade.length > 0)
        start_fade(c, layer, fade, blend->flags & TABLE_SYNC);
}

// For a layer that has just chosen to stay with its clip.
static inline void keep_motion(instance_context *c, const chart_layer *layer, playhead head)
{
    choice *chosen = &work_of(c, layer)->chosen;
    const bool reports = wants_report(c, STANCE_REPORT_RATE);
    if (UNLIKELY(reports))
        need_checkpoint(c);
    if (UNLIKELY(chosen->changes_memory))
        choose_for_layer(c, layer, KEEP_MEMORY);
    if (keep_rate(c, layer, chosen, &head) && UNLIKELY(reports))
        report_rate(c, layer, head);
}

static inline void take_options(instance_context *c, const chart_layer *layer, const layer_work *wanted)
{
    const chart_play *play = wanted->play;
    state_of(c, layer)->play = play->index;
    if (layer->motion_size)
        motion_of(c, layer)->fixed = (play_options){play->fixed_speed ? wanted->options.speed : 0,
                                                    play->fixed_pace ? wanted->options.pace : 0};
}

// The `fade` action's, which is then forgotten, or else `own`.
static inline fade_shape take_fade(layer_work *work, fade_shape own)
{
    fade_shape fade = work->has_action_fade ? work->action_fade : own;
    work->has_action_fade = false;
    return fade;
}

static NEVER_INLINE uint32_t start_motion(instance_context *c, const chart_layer *layer, layer_work *wanted,
                                          fade_shape fade)
{
    const chart_play *play = wanted->play;
    const exact_spot before = UNLIKELY(play->syncs) ? shared_spot(c, layer) : (exact_spot){0};
    exact_spot parked = {0};
    if (before.clip)
        recall_passed_markers(c, layer);
    end_motion(c, layer, fade, play);
    take_options(c, layer, wanted);
    choose_motion(c, play, wanted->options, memory_of(c, layer), KEEP_MEMORY, &wanted->chosen);
    spot start = start_spot(c, layer, &wanted->chosen, before, &parked);
    park_cycle(c, layer, parked);
    // The queries went by the action's reading of such options, whose sign may differ.
    c->changed |= asks_layers(play) ? CHANGED_LAYERS : 0;
    start_clip(c, layer, &wanted->chosen, start, timing_of(fade, before.clip != NULL));
    return handle_start(c, layer, start, play->from || before.clip);
}

static ALWAYS_INLINE uint32_t commit_request(instance_context *c, const chart_layer *layer,
                                             layer_work *wanted)
{
    const bool stops = wanted->request == REQUEST_STOP,
               was_empty = UNLIKELY(layer->glide_at) && shows_nothing(c, state_of(c, layer));
    const fade_shape fade = take_fade(wanted, wanted->fade);
    uint32_t markers = 0;
    if (!stops && wanted->play->has_options)
        read_requested_options(c, wanted);
    wanted->request = REQUEST_NONE;
    c->requests--;
    c->watch_is_stale = true;
    if (stops) {
        stop_layer(c, layer, fade);
    } else if (runs_on(c, state_of(c, layer), wanted->play)) {
        take_options(c, layer, wanted);
        leave_unread(c, CHANGED_ANYTHING);
    } else if (BUILT_FOR_SIZE || !wanted->play->is_plain) {
        markers = start_motion(c, layer, wanted, fade);
    } else {
        end_motion(c, layer, fade, NULL);
        state_of(c, layer)->play = wanted->play->index;
        start_plain_clip(c, layer, wanted->play->clip, timing_of(fade, false));
    }
    if (layer->weights.count || state_of(c, layer)->weight < 1)
        keep_layer_weight(c, layer, was_empty);
    return markers;
}

// Where the clip that a blend has changed to goes on. It may add to the layer's cycles.
static spot carried_spot(instance_context *c, const chart_layer *layer, const choice *chosen)
{
    layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state);
    const chart_clip *clip = chosen->lead->clip, *directed = edge->clip->is_backward ? clip->reverse : clip;
    if (directed->shape != edge->clip->shape || parked_cycle(c, layer))
        return entry_spot(carry_over(c->chart, shared_spot(c, layer), reference_of_choice(chosen), clip),
                          directed->is_backward, &state->cycles);
    // The two have the same edges at the same phases, so it waits for the same one.
    uint32_t same = state->edge - edge->clip->first_edge + directed->first_edge;
    return (spot){directed,
                  handled_position(&c->chart->edges[same <= directed->end_edge ? same : directed->end_edge],
                                   layer_playhead(c, layer))};
}

// For a blend that restarts. As for a request, the queries answer as if the new clip started forward.
static bool restarts_backward(instance_context *c, const chart_layer *layer, choice *chosen)
{
    layer_state *state = state_of(c, layer);
    const uint32_t edge = state->edge, flags = state->flags;
    state->edge = edge_after(c->chart, (spot){chosen->lead->clip, 0});
    state->flags &= ~(uint32_t)LAYER_FINISHED;
    time_again(c, layer, chosen);
    state->edge = edge;
    state->flags = flags;
    return chosen->rate < 0;
}

static NEVER_INLINE uint32_t change_clip(instance_context *c, const chart_layer *layer, layer_work *work)
{
    layer_state *state = state_of(c, layer);
    const candidate *lead = work->chosen.lead;
    const chart_clip *clip = lead->clip, *reference = reference_of_choice(&work->chosen);
    const chart_blend *pivot = lead->pivot && !(lead->pivot->flags & TABLE_SMOOTH) ? lead->pivot : NULL;
    const bool restarts = starts_afresh(lead);
    if (!pivot || !pivot->fade) {
        const choice *shown = shown_choice(c, layer);
        pivot = shown->fader_weight > 0 ? shown->fader : pivot;
    }
    const uint32_t flags = pivot ? pivot->flags : 0;
    const bool follows = flags & TABLE_SYNC && !restarts;
    const bool is_backward =
        restarts ? restarts_backward(c, layer, &work->chosen) : next_edge(c, state)->clip->is_backward;
    const bool stays_finished = state->flags & LAYER_FINISHED && !restarts && !clip->loops &&
                                !lead->is_free && !parked_cycle(c, layer);
    fade_shape fade = take_fade(
        work, (fade_shape){pivot && pivot->fade ? evaluate(c, pivot->fade) : 0, flags & TABLE_EASE});
    fade.length = pivot ? fade.length : 0;
    note_followers(c, layer);
    if (fade.length > 0)
        start_fade(c, layer, fade, follows);
    spot old = spot_before(next_edge(c, state)),
         start = {is_backward ? clip->reverse : clip, stays_finished ? clip->length : 0};
    exact_spot parked = {0};
    state->cycles = restarts || lead->is_free ? 0 : state->cycles;
    if (lead->is_free) {
        parked = restarts ? (exact_spot){reference, is_backward ? (double)reference->length : 0, NULL}
                          : shared_spot(c, layer);
        start = entry_spot(
            (exact_spot){clip, free_time(PART(c, free_clock, layer->free_at), c->now) * lead->speed, NULL},
            is_backward, &state->cycles);
    } else if (!restarts && !stays_finished) {
        start = carried_spot(c, layer, &work->chosen);
    }
    choose_for_layer(c, layer, KEEP_MEMORY);
    park_cycle(c, layer, parked);
    if (!stays_finished)
        end_clip(c, layer, restarts ? (spot){0} : start);
    c->changed |= CHANGED_LAYERS;
    start_clip(c, layer, &work->chosen, start, timing_of(fade, follows));
    if (restarts && !parked.clip)
        return handle_start(c, layer, start, false);
    if (clip->has_windows)
        report_windows(c, STANCE_REPORT_OPEN, layer, start, restarts ? (spot){0} : old);
    return 0;
}

// A playhead that has only just passed an edge is put back on it, so that its markers do not fire again.
INTERNAL spot turned_spot(const instance_context *c, const chart_layer *layer, moment *at)
{
    const layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state), *passed = state->flags & LAYER_FINISHED ? edge : edge - 1;
    const chart_clip *clip = edge->clip;
    *at = (moment){layer_playhead(c, layer), state->cycles};
    const stance_time handled = handled_position(edge, at->head);
    at->head.position = units_of_cycle(at->head.length) - at->head.position;
    if (handled - passed->position > table_rounding(clip->length) && at->head.position >= 0)
        return (spot){clip->reverse, time_in_clip(at->head, clip->length)};
    spot start = {clip->reverse, clip->length - passed->position};
    if (clip->loops && start.position == clip->length) {
        at->cycles += clip->is_backward ? 1 : UINT32_MAX;
        start.position = 0;
    }
    at->head = (playhead){start.position * clip->units, 0, clip->length};
    return start;
}

static NEVER_INLINE void turn_round(instance_context *c, const chart_layer *layer)
{
    layer_state *state = state_of(c, layer);
    moment at;
    const spot old = spot_before(next_edge(c, state)), start = turned_spot(c, layer, &at);
    state->cycles = at.cycles;
    end_clip(c, layer, start);
    state->edge = edge_after(c->chart, start);
    at.head.rate = INT64_MIN;
    c->changed |= CHANGED_LAYERS;
    keep_motion(c, layer, at.head);
    report_windows(c, STANCE_REPORT_OPEN, layer, start, old);
}

static inline bool has_news(const instance_context *c, const chart_layer *layer)
{
    const change_set news = c->unread & c->chart->plays[state_of(c, layer)->play].changes;
    return news && (BUILT_FOR_SIZE || layer != c->started || news & c->since_start);
}

INTERNAL_ALWAYS_INLINE const chart_layer *layer_to_commit(instance_context *c)
{
    const stance_chart *chart = c->chart;
    const chart_layer *layer = chart->layers;
    const layer_work *work = c->work.layers;
    do {
        if (work++->request != REQUEST_NONE)
            return layer;
        if (!has_news(c, layer))
            continue;
        choose_for_layer(c, layer, ONLY_LOOK);
        if (!goes_on(c, layer))
            return layer;
    } while (++layer < chart->layers_end);
    return NULL;
}

INTERNAL_ALWAYS_INLINE uint32_t commit_layer(instance_context *c, const chart_layer *layer)
{
    layer_work *work = work_of(c, layer);
    if (work->request != REQUEST_NONE)
        return commit_request(c, layer, work);
    if (!is_lead(c, layer, work->chosen.lead))
        return change_clip(c, layer, work);
    work->has_action_fade = false;
    // The old mix fades out as it was going before the turn.
    fade_to_other_mix(c, layer);
    turn_round(c, layer);
    release_followers(c, layer);
    return 0;
}

INTERNAL NEVER_INLINE void keep_live_values(instance_context *c)
{
    const stance_chart *chart = c->chart;
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        if (has_news(c, layer)) {
            const bool has_new_node = UNLIKELY(work_of(c, layer)->chosen.changes_memory);
            if (has_new_node)
                fade_to_other_mix(c, layer);
            keep_motion(c, layer, layer_playhead(c, layer));
            if (has_new_node)
                release_followers(c, layer);
        }
    for (const chart_layer *layer = chart->layers;
         c->unread & chart->weight_changes && layer < chart->layers_end; layer++)
        if (c->unread & layer->weight_changes)
            keep_layer_weight(c, layer, shows_nothing(c, state_of(c, layer)));
}
