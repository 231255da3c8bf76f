// Playheads: exact positions that are computed from the last change of rate, and when they reach an edge.
#include "runtime/layers.h"

static playhead move_playhead(playhead head, stance_time now)
{
    if (now > head.since) {
        table_division moved =
            table_multiply_divide(now - head.since, head.rate, head.fraction, TABLE_RATE_ONE);
        head.position += moved.quotient;
        head.fraction = (uint32_t)moved.remainder;
    }
    head.since = now;
    return head;
}

INTERNAL playhead advance_playhead(playhead head, stance_time now, bool wraps)
{
    head = move_playhead(head, now);
    if (head.position < head.length)
        return head;
    if (wraps) {
        head.cycles += (uint32_t)(head.position / head.length);
        head.position %= head.length;
    } else {
        head.position = head.length;
        head.fraction = 0;
    }
    return head;
}

INTERNAL playhead layer_playhead(const step *s, const chart_layer *layer)
{
    const layer_core *core = core_of(s, layer);
    const chart_edge *edge = &s->chart->edges[core->edge];
    const chart_clip *clip = &s->chart->clips[edge->clip];
    playhead head;
    if (layer->motor_at) {
        head = PART(s, layer_motor, layer->motor_at)->head;
    } else {
        head = (playhead){s->now,
                          s->now > core->origin ? s->now - core->origin : 0,
                          TABLE_RATE_ONE,
                          clip->length,
                          0,
                          layer->cycles_at ? (uint32_t)*PART(s, uint64_t, layer->cycles_at) : 0};
    }
    return clip->loops && edge->kind != EDGE_QUIET ? move_playhead(head, s->now)
                                                   : advance_playhead(head, s->now, clip->loops);
}

// Scales an exact position by `length / head->length`, rounding its fraction down.
static playhead rescale(const playhead *head, stance_time length)
{
    playhead scaled = *head;
    table_division part = table_multiply_divide(length, head->fraction, 0, TABLE_RATE_ONE);
    table_division whole = table_multiply_divide(head->position, length, part.quotient, head->length);
    scaled.length = length;
    scaled.position = whole.quotient;
    scaled.fraction =
        (uint32_t)table_multiply_divide(whole.remainder, TABLE_RATE_ONE, part.remainder, head->length)
            .quotient;
    return scaled;
}

INTERNAL stance_time carry_phase(const playhead *head, stance_time length)
{
    return length == head->length ? head->position : rescale(head, length).position;
}

INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position)
{
    if (clip->loops)
        return table_apply(OP_TIME_MOD, (table_cell[]){position, clip->length});
    return position < 0 ? 0 : position > clip->length ? clip->length : position;
}

INTERNAL uint32_t edge_after(const stance_chart *chart, uint32_t index, stance_time position)
{
    const chart_clip *clip = &chart->clips[index];
    uint32_t low = clip->start_edge, high = clip->end_edge;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (chart->edges[middle].position <= position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The first flick at which a playhead has reached a position in a clip.
static stance_time time_of_reaching(const playhead *head, stance_time position, stance_time clip_length)
{
    int64_t fraction = 0;
    if (head->length != clip_length) {
        table_division scaled = table_multiply_divide(position, head->length, 0, clip_length);
        position = scaled.quotient;
        fraction =
            table_multiply_divide(scaled.remainder, TABLE_RATE_ONE, clip_length - 1, clip_length).quotient;
    }
    // What is left to go, less the smallest step.
    position -= head->position;
    fraction -= head->fraction + 1;
    if (fraction < 0) {
        position--;
        fraction += TABLE_RATE_ONE;
    }
    if (position < 0)
        return head->since;
    if (head->rate == 0)
        return NEVER_DUE;
    return head->since + table_multiply_divide(position, TABLE_RATE_ONE, fraction, head->rate).quotient + 1;
}

INTERNAL void schedule_edge(const step *s, const chart_layer *layer)
{
    layer_core *core = core_of(s, layer);
    const chart_edge *edge = &s->chart->edges[core->edge];
    const playhead *head = &PART(s, layer_motor, layer->motor_at)->head;
    core->origin =
        edge->position == NEVER_DUE
            ? 0
            : time_of_reaching(head, edge->position, s->chart->clips[edge->clip].length) - edge->position;
}

static int64_t evaluate_rate(step *s, const layer_motor *motor, const chart_play *play, const choice *chosen)
{
    double rate = chosen->speed, seconds = (double)chosen->length / (double)STANCE_SECOND;
    if (play->speed != TABLE_NONE)
        rate *= play->fixed_speed ? motor->speed : evaluate_float(s, play->speed);
    if (play->pace != TABLE_NONE && (chosen->stride > 0 || chosen->shares > 1)) {
        double pace = play->fixed_pace ? motor->pace : evaluate_float(s, play->pace);
        rate *= chosen->stride > 0 ? pace * seconds / chosen->stride
                                   : (pace * chosen->turned + chosen->unturned) * seconds;
    }
    // At a rate equal to its length a loop lasts a millisecond.
    int64_t whole = rate > 0 ? table_rate(rate) : 0;
    return whole > chosen->length && s->chart->clips[chosen->clip].loops ? chosen->length : whole;
}

INTERNAL void keep_choice(const step *s, const chart_layer *layer, const choice *chosen)
{
    const workspace *work = &s->group->work;
    uint32_t motion = s->chart->plays[core_of(s, layer)->play].motion;
    if (is_blend(s->chart, motion))
        memcpy(s->bytes + layer->memory_at, work->memories,
               s->chart->blends[motion - s->chart->table.count[TABLE_CLIPS]].memories * sizeof(blend_memory));
    if (!layer->mix_at)
        return;
    layer_mix *mix = PART(s, layer_mix, layer->mix_at);
    for (uint32_t i = 0; i < chosen->shares || i < mix->count; i++)
        mix->shares[i] = i < chosen->shares ? (share){work->candidates[i].weight, work->candidates[i].clip, 0}
                                            : (share){0};
    mix->count = chosen->shares;
}

INTERNAL bool read_rate(step *s, const chart_layer *layer, const choice *chosen)
{
    const chart_play *play = &s->chart->plays[core_of(s, layer)->play];
    layer_motor *motor = PART(s, layer_motor, layer->motor_at);
    int64_t rate = evaluate_rate(s, motor, play, chosen);
    if (rate == motor->head.rate && chosen->length == motor->head.length)
        return false;
    playhead head = layer_playhead(s, layer);
    motor->head = chosen->length == head.length ? head : rescale(&head, chosen->length);
    motor->head.rate = rate;
    schedule_edge(s, layer);
    return true;
}
