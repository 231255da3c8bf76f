// `play` and `stop` as requests, and what a layer answers while it has one.
#include "runtime/layers.h"

INTERNAL bool layer_finished(const step *s, uint32_t layer)
{
    return next_edge(s, &s->chart->layers[layer])->kind == EDGE_FINISHED && !request_of(s, layer);
}

INTERNAL void note_layer(step *s, uint32_t layer)
{
    uint32_t facts = with_bit(s->facts, s->chart->layers[layer].finished_bit, layer_finished(s, layer));
    s->changed |= CHANGED_LAYERS | (facts ^ s->facts);
    s->facts = facts;
}

INTERNAL void request_play(step *s, uint32_t index)
{
    const chart_play *play = &s->chart->plays[index];
    // The options see the layer as it was before this action.
    stance_time fade = play->fade == TABLE_NONE ? 0 : evaluate(s, play->fade);
    table_cell from = play->from == TABLE_NONE ? 0 : evaluate(s, play->from);
    float speed = play->fixed_speed ? evaluate_float(s, play->speed) : 0;
    float pace = play->fixed_pace ? evaluate_float(s, play->pace) : 0;
    request *wanted = place_request(s, play->layer, REQUEST_PLAY);
    wanted->play = index;
    wanted->fade = fade;
    wanted->from = from;
    wanted->speed = speed;
    wanted->pace = pace;
}

INTERNAL void request_stop(step *s, uint32_t layer, stance_time fade)
{
    place_request(s, layer, REQUEST_STOP)->fade = fade;
}

INTERNAL void set_action_fade(step *s, uint32_t layer, stance_time fade)
{
    s->group->work.requests[layer].action_fade = fade;
    s->group->work.requests[layer].has_action_fade = s->has_action_fades = true;
}

INTERNAL void drop_requests(step *s)
{
    memset(s->group->work.requests, 0, s->chart->layer_count * sizeof(request));
    s->requests = 0;
    s->has_action_fades = false;
}

INTERNAL bool runs_on(const step *s, const chart_layer *layer, const chart_play *play)
{
    const layer_core *core = core_of(s, layer);
    return core->edge && s->chart->plays[core->play].motion == play->motion && !play->restarts &&
           s->chart->clips[s->chart->edges[core->edge].clip].loops;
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

INTERNAL stance_time start_position(const stance_chart *chart, const request *wanted, uint32_t clip)
{
    stance_time position = wanted->from;
    switch (chart->plays[wanted->play].from_kind) {
    case TABLE_FROM_NOWHERE:
        return 0;
    case TABLE_FROM_FRACTION:
        position = table_apply(OP_TIME_TIMES_FLOAT, (table_cell[]){chart->clips[clip].length, wanted->from});
        break;
    case TABLE_FROM_FRAME:
        position = frame_position(&chart->table, &chart->table.clips[clip], wanted->from);
        break;
    default:
        break;
    }
    return fit_position(&chart->clips[clip], position);
}

// What a layer plays, or will once its request has started.
typedef struct {
    uint32_t motion, clip; // TABLE_NONE if it is empty
    stance_time position;  // that the open windows cover
} outlook;

static outlook outlook_of(step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    const request *wanted = request_of(s, index);
    const chart_edge *edge = next_edge(s, layer);
    if (wanted && wanted->kind == REQUEST_PLAY && !runs_on(s, layer, &s->chart->plays[wanted->play])) {
        uint32_t motion = s->chart->plays[wanted->play].motion;
        if (is_blend(s->chart, motion))
            rule_out_reflex(s);
        uint32_t clip = choose_clip(s, motion, NULL).clip;
        return (outlook){motion, clip, start_position(s->chart, wanted, clip)};
    }
    if (edge->kind == EDGE_EMPTY || (wanted && wanted->kind == REQUEST_STOP))
        return (outlook){TABLE_NONE, TABLE_NONE, -1};
    return (outlook){s->chart->plays[core_of(s, layer)->play].motion, edge->clip, position_before(edge)};
}

INTERNAL bool is_playing(step *s, uint32_t motion)
{
    for (uint32_t layer = s->chart->first_layer; layer < s->chart->layer_count; layer++) {
        outlook seen = outlook_of(s, layer);
        if (seen.motion == motion || seen.clip == motion)
            return true;
    }
    return false;
}

INTERNAL bool has_window_at(const stance_chart *chart, uint32_t clip, uint32_t window, stance_time position)
{
    if (clip == TABLE_NONE || !chart->clips[clip].has_windows)
        return false;
    table_range marks = chart->table.clips[clip].marks;
    for (const table_mark *mark = chart->table.marks + marks.first; marks.count--; mark++)
        if (mark->id == window && window_covers(mark, position))
            return true;
    return false;
}

INTERNAL bool is_during(step *s, uint32_t window)
{
    if (!s->requests && s->chart->table.count[TABLE_WINDOWS] <= 64) {
        const layer_core *cores = PART(s, layer_core, s->chart->cores_at);
        uint64_t open = 0;
        for (uint32_t i = 0; i < s->chart->core_count; i++)
            open |= s->chart->edges[cores[i].edge].open_windows;
        return open >> window & 1;
    }
    for (uint32_t layer = s->chart->first_layer; layer < s->chart->layer_count; layer++) {
        outlook seen = outlook_of(s, layer);
        if (has_window_at(s->chart, seen.clip, window, seen.position))
            return true;
    }
    return false;
}

INTERNAL float layer_progress(const step *s, uint32_t index)
{
    const chart_layer *layer = &s->chart->layers[index];
    if (next_edge(s, layer)->kind == EDGE_EMPTY)
        return 0;
    playhead head = layer_playhead(s, layer);
    if (head.position >= head.length)
        return 1;
    if (head.length > TABLE_TIME_LIMIT / TABLE_RATE_ONE)
        return table_quotient(head.position, head.length);
    return table_quotient(head.position * TABLE_RATE_ONE + head.fraction, head.length * TABLE_RATE_ONE);
}
