// Playheads: exact positions that are computed from the last change of rate, and when they reach an edge.
#include "runtime/playhead.h"

INTERNAL playhead advance_playhead(playhead head, stance_time now, bool wraps)
{
    move_playhead(&head, now);
    contain_playhead(&head, wraps);
    return head;
}

INTERNAL playhead layer_playhead(const step *s, const chart_layer *layer)
{
    return playhead_at(s->chart, s->bytes, layer, s->now);
}

// Scales an exact position by `length / head->length`, rounding its fraction down.
static playhead rescale(const playhead *head, stance_time length)
{
    playhead scaled = *head;
    table_division part = table_multiply_divide(length, head->fraction, 0, TABLE_RATE_ONE);
    table_division whole = table_multiply_divide(head->position, length, part.quotient, head->length);
    scaled.length = length;
    scaled.position = whole.quotient < length + OVERSHOOT_LIMIT ? whole.quotient : length + OVERSHOOT_LIMIT;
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

INTERNAL void schedule_edge(const step *s, const chart_layer *layer)
{
    const chart_edge *edge = next_edge(s, layer);
    const playhead *head = &PART(s, layer_motor, layer->motor_at)->head;
    stance_time position = edge->position, length = s->chart->clips[edge->clip].length;
    int64_t fraction = 0;
    if (position != NEVER_DUE && head->length != length) {
        table_division scaled = table_multiply_divide(position, head->length, 0, length);
        position = scaled.quotient;
        fraction = table_multiply_divide(scaled.remainder, TABLE_RATE_ONE, length - 1, length).quotient;
    }
    *layer_due(s, layer) = position == NEVER_DUE ? NEVER_DUE : time_of_reaching(head, position, fraction);
}

static int64_t evaluate_rate(step *s, const layer_motor *motor, const chart_play *play, const choice *chosen)
{
    double rate = chosen->speed;
    if (play->fixed_speed || play->speed != TABLE_NONE)
        rate *= play->fixed_speed ? motor->speed : evaluate_float(s, play->speed);
    if (has_pace(play, motor) && (chosen->stride > 0 || chosen->shares > 1)) {
        double pace = play->fixed_pace ? motor->pace : evaluate_float(s, play->pace);
        rate *= chosen->stride > 0
                    ? pace * pace_factor(chosen->length, chosen->stride)
                    : (pace * chosen->turned + chosen->unturned) * pace_factor(chosen->length, 1);
    }
    return whole_rate(rate, chosen->length, s->chart->clips[chosen->clip].loops);
}

INTERNAL void keep_choice(const step *s, const chart_layer *layer, const choice *chosen)
{
    const workspace *work = &s->group->work;
    const chart_blend *blend = s->chart->plays[core_of(s, layer)->play].blend;
    if (blend)
        memcpy(s->bytes + layer->memory_at, work->memories, blend->memories * sizeof(blend_memory));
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
