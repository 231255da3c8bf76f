// `play` and `stop` as requests, and where a request starts.
#include "runtime/playback/playhead.h"

static ALWAYS_INLINE layer_work *place_request(instance_context *c, const chart_layer *layer, uint32_t kind,
                                               fade_shape fade)
{
    layer_work *placed = work_of(c, layer);
    c->requests += placed->request == REQUEST_NONE;
    c->conditions &= ~layer->finished_bit;
    c->changed |= CHANGED_LAYERS | CHANGED_FINISHED * (state_of(c, layer)->flags & LAYER_FINISHED);
    placed->request = kind;
    placed->fade = fade;
    return placed;
}

INTERNAL void read_requested_options(instance_context *c, layer_work *wanted)
{
    const play_options fixed = wanted->options;
    wanted->options = (play_options){1, NO_PACE};
    wanted->options = live_options(c, wanted->play, &fixed);
}

static NEVER_INLINE void request_with_options(instance_context *c, const chart_play *play)
{
    // What is fixed here sees the layer as it was before this action.
    stance_time fade = play->fade ? evaluate(c, play->fade) : 0;
    table_cell from = play->from ? evaluate(c, play->from) : 0;
    float speed = play->speed ? evaluate_float(c, play->speed) : 1;
    float pace = play->pace ? evaluate_float(c, play->pace) : NO_PACE;
    layer_work *wanted = place_request(c, play->layer, REQUEST_PLAY, (fade_shape){fade, play->eases});
    wanted->play = play;
    wanted->from = from;
    wanted->options = (play_options){speed, pace};
    if (asks_layers(play))
        read_requested_options(c, wanted);
}

INTERNAL_ALWAYS_INLINE void request_play(instance_context *c, const chart_play *play)
{
    if (BUILT_FOR_SIZE || play->has_options) {
        request_with_options(c, play);
        return;
    }
    layer_work *wanted =
        place_request(c, play->layer, REQUEST_PLAY, (fade_shape){play->constant_fade, play->eases});
    wanted->play = play;
    wanted->options = (play_options){1, NO_PACE};
}

INTERNAL void request_stop(instance_context *c, const chart_layer *layer, fade_shape fade)
{
    place_request(c, layer, REQUEST_STOP, fade);
}

INTERNAL void set_action_fade(instance_context *c, const chart_layer *layer, fade_shape fade)
{
    work_of(c, layer)->action_fade = fade;
    work_of(c, layer)->has_action_fade = c->has_leftovers = true;
}

INTERNAL void drop_requests(instance_context *c)
{
    for (const chart_layer *layer = c->chart->layers; layer < c->chart->layers_end; layer++) {
        layer_work *work = work_of(c, layer);
        work->request = REQUEST_NONE;
        work->has_action_fade = work->is_turning = false;
        c->conditions |= state_of(c, layer)->flags & LAYER_FINISHED ? layer->finished_bit : 0;
    }
    c->requests = 0;
    c->has_leftovers = false;
}

INTERNAL_INLINE bool runs_on(const instance_context *c, const layer_state *state, const chart_play *play)
{
    return c->chart->plays[state->play].motion == play->motion && !play->restarts &&
           next_edge(c, state)->clip->loops;
}

static stance_time frame_position(const table *t, const table_clip *clip, int64_t frame)
{
    int64_t count = clip->frame_count + clip->frames.count;
    if (count == 0 || (frame < 0 && !clip->loop))
        return 0;
    if (frame >= count && !clip->loop)
        return clip->length;
    return table_clip_frame(t, clip, (uint32_t)table_apply(OP_INT_MOD, (table_cell[]){frame, count}));
}

static stance_time position_of_from(const stance_chart *chart, const layer_work *wanted,
                                    const chart_clip *clip)
{
    if (wanted->play->from_kind == TABLE_FROM_FRACTION)
        return table_apply(OP_TIME_TIMES_FLOAT, (table_cell[]){clip->span, wanted->from});
    return wanted->play->from_kind == TABLE_FROM_FRAME
               ? frame_position(&chart->table, &chart->table.clips[clip->index], wanted->from)
               : wanted->from;
}

// Moves a start onto a marker that the layer has just fired, if rounding has left it a little before that.
static stance_time skip_to_fired_marker(const instance_context *c, const chart_layer *layer, spot start)
{
    const chart_clip *clip = start.clip;
    stance_time position = start.position, least = table_rounding(clip->length) + 1;
    for (const chart_edge *edge = c->chart->edges + clip->first_edge; edge->kind == EDGE_MARKED; edge++) {
        stance_time way = clip->loops ? fit_position(clip, edge->position - start.position)
                                      : edge->position - start.position;
        for (const chart_cue *cue = c->chart->cues + edge->cues.first, *end = cue + edge->cues.count;
             way >= 0 && way < least && cue < end; cue++) {
            if (cue->kind == CUE_MARKER && has_just_fired(c, layer, cue->id)) {
                position = way ? edge->position : start.position;
                least = way;
            }
        }
    }
    return position;
}

INTERNAL spot start_spot(const instance_context *c, const chart_layer *layer, const choice *chosen,
                         exact_spot before, exact_spot *parked)
{
    const layer_work *wanted = work_of(c, layer);
    const bool is_backward = chosen->rate < 0, is_free = chosen->lead->is_free,
               follows = wanted->play->syncs && before.clip;
    const chart_clip *reference = reference_of_choice(chosen),
                     *clip = is_free ? reference : chosen->lead->clip;
    spot start = {is_backward ? clip->reverse : clip, 0};
    if (follows) {
        start = entry_spot(carry_over(c->chart, before, reference, clip), is_backward, &(uint32_t){0});
    } else if (wanted->play->from) {
        start.position = fit_position(clip, position_of_from(c->chart, wanted, clip));
        start.position = is_backward ? fit_position(clip, clip->length - start.position) : start.position;
    }
    if (is_free) {
        *parked =
            (exact_spot){clip, (double)(is_backward ? clip->length - start.position : start.position), NULL};
        return entry_spot((exact_spot){.clip = chosen->lead->clip}, is_backward, &(uint32_t){0});
    }
    if ((follows || wanted->play->from) && layer->fired_at &&
        PART(c, fired_markers, layer->fired_at)->time == c->now)
        start.position = skip_to_fired_marker(c, layer, start);
    return start;
}
