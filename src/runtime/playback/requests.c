// `play` and `stop` as requests, and what a layer answers while it has one.
#include "runtime/playback/playhead.h"

INTERNAL bool layer_finished(const instance_context *c, const chart_layer *layer)
{
    return state_of(c, layer)->flags & LAYER_FINISHED && !has_request(c, layer);
}

static layer_work *place_request(instance_context *c, const chart_layer *layer, uint32_t kind,
                                 stance_time fade)
{
    layer_work *placed = work_of(c, layer);
    c->requests += placed->request == REQUEST_NONE;
    c->conditions &= ~layer->finished_bit;
    c->changed |= CHANGED_LAYERS | (state_of(c, layer)->flags & LAYER_FINISHED ? CHANGED_FINISHED : 0);
    placed->request = kind;
    placed->fade = fade;
    return placed;
}

INTERNAL inline void request_play(instance_context *c, const chart_play *play)
{
    // The options see the layer as it was before this action.
    stance_time fade = play->fade ? evaluate(c, play->fade) : 0;
    table_cell from = play->from ? evaluate(c, play->from) : 0;
    float speed = play->fixed_speed ? table_cell_float(evaluate_code(c, play->speed)) : 0;
    float pace = play->fixed_pace ? table_cell_float(evaluate_code(c, play->pace)) : 0;
    layer_work *wanted = place_request(c, play->layer, REQUEST_PLAY, fade);
    wanted->play = play;
    wanted->from = from;
    wanted->speed = speed;
    wanted->pace = pace;
}

INTERNAL void request_stop(instance_context *c, const chart_layer *layer, stance_time fade)
{
    place_request(c, layer, REQUEST_STOP, fade);
}

INTERNAL void set_action_fade(instance_context *c, const chart_layer *layer, stance_time fade)
{
    work_of(c, layer)->action_fade = fade;
    work_of(c, layer)->has_action_fade = c->has_action_fades = true;
}

INTERNAL void drop_requests(instance_context *c)
{
    for (uint32_t i = 0; i < c->chart->layer_count; i++) {
        c->work.layers[i].request = REQUEST_NONE;
        c->work.layers[i].has_action_fade = false;
    }
    c->requests = 0;
    c->has_action_fades = false;
}

INTERNAL inline bool runs_on(const instance_context *c, const layer_state *state, const chart_play *play)
{
    return c->chart->plays[state->play].motion == play->motion && !play->restarts &&
           next_edge(c, state)->clip->loops;
}

INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position)
{
    if (clip->loops)
        return table_apply(OP_TIME_MOD, (table_cell[]){position, clip->length});
    return position < 0 ? 0 : position > clip->length ? clip->length : position;
}

static stance_time frame_position(const table *t, const table_clip *clip, int64_t frame)
{
    int64_t count = clip->frame_count + clip->frames.count;
    if (count == 0 || (frame < 0 && !clip->loop))
        return 0;
    if (frame >= count && !clip->loop)
        return clip->length;
    uint32_t number = (uint32_t)table_apply(OP_INT_MOD, (table_cell[]){frame, count});
    return clip->frame_count ? table_frame_start(clip->length, number, clip->frame_count)
                             : t->frames[clip->frames.first + number].start;
}

INTERNAL stance_time start_position(const stance_chart *chart, const layer_work *wanted,
                                    const chart_clip *clip)
{
    stance_time position = wanted->from;
    if (wanted->play->from_kind == TABLE_FROM_FRACTION)
        position = table_apply(OP_TIME_TIMES_FLOAT, (table_cell[]){clip->length, wanted->from});
    else if (wanted->play->from_kind == TABLE_FROM_FRAME)
        position = frame_position(&chart->table, &chart->table.clips[clip->index], wanted->from);
    return fit_position(clip, position);
}

// What a layer plays, or will once its request has started.
typedef struct {
    uint32_t motion, clip; // TABLE_NONE if it is empty
    spot windows;          // that the open ones cover
} outlook;

static outlook outlook_of(instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const layer_work *wanted = has_request(c, layer) ? work_of(c, layer) : NULL;
    if (wanted && wanted->request == REQUEST_PLAY && !runs_on(c, state, wanted->play)) {
        const chart_clip *clip = wanted->play->clip;
        if (!clip) {
            choose_clips(c, wanted->play->blend, NULL, false, &c->work.outlook);
            clip = c->work.outlook.lead->clip;
        }
        return (outlook){wanted->play->motion, clip->index, {clip, start_position(c->chart, wanted, clip)}};
    }
    if (!state->edge || (wanted && wanted->request == REQUEST_STOP))
        return (outlook){TABLE_NONE, TABLE_NONE, {NULL, 0}};
    return (outlook){c->chart->plays[state->play].motion, next_edge(c, state)->clip->index,
                     spot_before(next_edge(c, state))};
}

INTERNAL bool is_playing(instance_context *c, uint32_t motion)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        outlook seen = outlook_of(c, layer);
        if (seen.motion == motion || seen.clip == motion)
            return true;
    }
    return false;
}

INTERNAL bool is_during(instance_context *c, uint32_t window)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        bool may_be_open = next_edge(c, state_of(c, layer))->open_windows >> window % 64 & 1;
        bool is_certain =
            !has_request(c, layer) && (!may_be_open || c->chart->table.count[TABLE_WINDOWS] <= 64);
        if (is_certain ? may_be_open : has_window_at(c->chart, outlook_of(c, layer).windows, window))
            return true;
    }
    return false;
}

INTERNAL float layer_progress(const instance_context *c, const chart_layer *layer)
{
    if (!state_of(c, layer)->edge)
        return 0;
    playhead head = layer_playhead(c, layer);
    int64_t cycle = units_of_cycle(head.length);
    return head.position < cycle ? table_quotient(head.position, cycle) : 1;
}
