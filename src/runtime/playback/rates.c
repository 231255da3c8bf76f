// Works out how fast a layer plays, and when that brings it to its next edge.
#include "runtime/playback/playhead.h"

static int64_t nearest_units(double units)
{
    return units < (double)(CYCLE_LIMIT + TABLE_TIME_LIMIT) ? (int64_t)(units + 0.5)
                                                            : CYCLE_LIMIT + TABLE_TIME_LIMIT;
}

INTERNAL inline void set_playhead(instance_context *c, layer_state *state, playhead head)
{
    const chart_edge *edge = next_edge(c, state);
    int64_t cycle = units_of_cycle(head.length);
    state->rate = head.rate;
    if (UNLIKELY(state->flags & LAYER_FINISHED)) {
        state->origin = (uint64_t)cycle;
        state->due = NEVER_DUE;
        return;
    }
    int64_t goal = head.length == edge->clip->length ? edge->position * edge->clip->units
                   : edge->phase < 1                 ? nearest_units(edge->phase * (double)cycle)
                                                     : cycle;
    state->origin = (uint64_t)head.position - (uint64_t)head.rate * (uint64_t)c->now;
    if (goal <= head.position) {
        state->due = c->now;
        c->may_be_due = true;
        return;
    }
    uint64_t left = (uint64_t)(goal - head.position - 1);
    state->due = head.rate == TABLE_RATE_ONE ? c->now + 1 + (stance_time)(left / TABLE_RATE_ONE)
                 : head.rate                 ? c->now + 1 + (stance_time)(left / (uint64_t)head.rate)
                                             : NEVER_DUE;
}

// The cycle of the clips that have weight.
typedef struct {
    stance_time length;
    double stride; // 0 unless all have one
} mixed_cycle;

static mixed_cycle keep_shares(instance_context *c, const chart_layer *layer, const choice *chosen)
{
    share *shares = PART(c, share, layer->shares_at);
    double length = 0, stride = 0;
    bool all_have_strides = true;
    for (uint32_t i = 0; i < chosen->count; i++) {
        const candidate *part = &chosen->candidates[i];
        shares[i] = (share){part->weight, part->clip->index, 0};
        length += part->weight * (double)part->clip->length;
        stride += part->weight * part->clip->stride;
        all_have_strides &= part->clip->stride > 0;
    }
    stance_time whole = length < 1                          ? 1
                        : length < (double)TABLE_TIME_LIMIT ? (stance_time)(length + 0.5)
                                                            : TABLE_TIME_LIMIT;
    return (mixed_cycle){whole, all_have_strides ? stride : 0};
}

// The cycles a second of a mix in which some clips have no stride, and so keep their own time.
static NEVER_INLINE double uneven_cycles(const choice *chosen, double pace)
{
    double turned = 0, unturned = 0;
    for (const candidate *part = chosen->candidates; part < chosen->candidates + chosen->count; part++) {
        if (part->clip->stride > 0)
            turned += part->weight / part->clip->stride;
        else
            unturned += part->weight * (double)STANCE_SECOND / (double)part->clip->length;
    }
    return pace * turned + unturned;
}

static double evaluate_rate(instance_context *c, const chart_layer *layer, const chart_play *play,
                            const choice *chosen, mixed_cycle own)
{
    const layer_motion *fixed = motion_of(c, layer);
    double rate = chosen ? chosen->lead->speed : 1;
    if (play->fixed_speed || play->speed)
        rate *= play->fixed_speed ? fixed->speed : evaluate_float(c, play->speed);
    if ((play->pace || (play->fixed_pace && fixed->pace != NO_PACE)) &&
        (own.stride > 0 || (chosen && chosen->count > 1))) {
        double pace = play->fixed_pace ? fixed->pace : evaluate_float(c, play->pace);
        double seconds = (double)own.length / (double)STANCE_SECOND;
        rate *= own.stride > 0 ? pace * (seconds / own.stride) : uneven_cycles(chosen, pace) * seconds;
    }
    return rate;
}

INTERNAL inline int64_t rate_in_units(double rate, stance_time length, bool loops)
{
    double scaled = rate * (double)TABLE_RATE_ONE + 0.5;
    int64_t whole = !(scaled > 0)                       ? 0
                    : scaled < (double)TABLE_TIME_LIMIT ? (int64_t)scaled
                                                        : TABLE_TIME_LIMIT;
    // At a rate equal to its length a loop lasts a millisecond, and it may not last less.
    whole = UNLIKELY(whole > length) && loops ? length : whole;
    return UNLIKELY(units_in_a_flick(length) != TABLE_RATE_ONE)
               ? table_scale_time(whole, units_of_long_cycle(length), TABLE_RATE_ONE)
               : whole;
}

INTERNAL inline bool keep_rate(instance_context *c, const chart_layer *layer, const choice *chosen,
                               playhead *head)
{
    layer_state *state = state_of(c, layer);
    const chart_play *play = &c->chart->plays[state->play];
    const chart_clip *clip = next_edge(c, state)->clip;
    uint32_t share_count = chosen && chosen->count > 1 ? chosen->count : 0;
    mixed_cycle own = share_count ? keep_shares(c, layer, chosen) : (mixed_cycle){clip->length, clip->stride};
    if (share_count | state->share_count) {
        for (uint32_t i = share_count; i < state->share_count; i++)
            PART(c, share, layer->shares_at)[i] = (share){0};
        motion_of(c, layer)->length = share_count ? own.length : 0;
        state->share_count = share_count;
    }
    int64_t rate =
        rate_in_units(chosen || play->speed || play->pace ? evaluate_rate(c, layer, play, chosen, own) : 1,
                      own.length, clip->loops);
    if (rate == head->rate && own.length == head->length)
        return false;
    if (own.length != head->length)
        head->position = nearest_units((double)head->position * (double)units_of_cycle(own.length) /
                                       (double)units_of_cycle(head->length));
    head->rate = rate;
    head->length = own.length;
    set_playhead(c, state, *head);
    return true;
}
