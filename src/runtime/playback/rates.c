// Works out how fast a layer plays, and when that brings it to its next edge.
#include "runtime/playback/rates.h"

INTERNAL_INLINE void set_playhead(instance_context *c, layer_state *state, playhead head)
{
    const int64_t cycle = units_of_cycle(head.length);
    if (UNLIKELY(state->flags & LAYER_FINISHED)) {
        state->rate = head.rate;
        state->origin = (uint64_t)cycle;
        state->due = NEVER_DUE;
        return;
    }
    aim_playhead(state, head, position_of_edge(next_edge(c, state), head.length, cycle), c->now);
    c->edge_may_be_due |= state->due <= c->now;
}

INTERNAL_INLINE int64_t rate_in_units(double rate, stance_time length, bool loops)
{
    if (rate_is_usual(rate, length) && length <= USUAL_CYCLE_LIMIT)
        return (int64_t)scaled_rate(rate);
    const double scaled = scaled_rate(rate < 0 ? -rate : rate);
    int64_t whole = scaled < (double)TABLE_TIME_LIMIT ? (int64_t)scaled : scaled > 0 ? TABLE_TIME_LIMIT : 0;
    // At a rate equal to its length a loop lasts a millisecond, and it may not last less.
    whole =
        table_scale_time(whole > length && loops ? length : whole, units_in_a_flick(length), TABLE_RATE_ONE);
    return rate < 0 ? -whole : whole;
}

// The cycles a second of a mix in which some clips have no stride, and so keep their own time.
static NEVER_INLINE double uneven_cycles(const choice *chosen, double pace)
{
    double turned = 0, unturned = 0;
    for (const candidate *part = chosen->candidates; part < chosen->candidates + chosen->count; part++) {
        if (!part->is_free && part->clip->has_stride)
            turned += part->weight / part->clip->stride;
        else if (!part->is_free)
            unturned += part->weight * (double)STANCE_SECOND / (double)part->clip->length;
    }
    return pace * turned + unturned;
}

// Sets the length of a mix's cycle, and returns its rate.
static inline double measure_mix(choice *chosen, double speed, double pace)
{
    double length = 0, stride = 0, sharing = 0;
    bool all_have_strides = true;
    for (const candidate *part = chosen->candidates; part < chosen->candidates + chosen->count; part++) {
        if (UNLIKELY(part->is_free))
            continue;
        sharing += part->weight;
        length += part->weight * part->clip->flicks;
        stride += part->weight * part->clip->stride;
        all_have_strides &= part->clip->has_stride;
    }
    double scale = UNLIKELY(chosen->mixer->has_free) ? 1 / sharing : 1;
    chosen->length = whole_cycle(length * scale);
    return pace == NO_PACE    ? speed
           : all_have_strides ? rate_of_mix(speed, pace, stride * scale, chosen->length)
                              : rate_of_mix(speed, uneven_cycles(chosen, pace) * scale, 1, chosen->length);
}

INTERNAL_INLINE play_options live_options(instance_context *c, const chart_play *play,
                                          const play_options *fixed)
{
    return (play_options){play->fixed_speed ? fixed->speed
                          : play->speed     ? evaluate_float(c, play->speed)
                                            : 1,
                          play->fixed_pace ? fixed->pace
                          : play->pace     ? evaluate_float(c, play->pace)
                                           : NO_PACE};
}

INTERNAL_INLINE void time_choice(choice *chosen, play_options options)
{
    const candidate *lead = chosen->lead;
    double rate = lead->speed * options.speed;
    chosen->speed = options.speed;
    chosen->length = lead->clip->length;
    if (chosen->count > 1 && !lead->is_free)
        rate = measure_mix(chosen, rate, options.pace);
    else if (!lead->is_free)
        rate *= pace_of_clip(lead->clip, options.pace);
    chosen->rate = rate_in_units(rate, chosen->length, lead->clip->loops);
}

INTERNAL_INLINE void choose_motion(instance_context *c, const chart_play *play, play_options options,
                                   blend_memory *memory, bool keeps, choice *chosen)
{
    clear_choice(chosen);
    if (play->blend) {
        choose_clips(c, play->blend, memory, keeps, chosen);
    } else {
        chosen->candidates[0] = (candidate){.weight = 1, .speed = 1, .clip = play->clip};
        chosen->lead = chosen->candidates;
        chosen->count = 1;
    }
    time_choice(chosen, options);
}

// `count` is 0 if the layer shows just the clip that leads, on its own cycle.
static inline void keep_shares(instance_context *c, const chart_layer *layer, const choice *chosen,
                               uint32_t count, stance_time length)
{
    layer_state *state = state_of(c, layer);
    share *shares = PART(c, share, layer->shares_at);
    for (uint32_t i = 0; i < count; i++) {
        const candidate *part = &chosen->candidates[i];
        shares[i] = (share){part->weight, (uint16_t)part->clip->index, part->is_free,
                            UNLIKELY(part->is_free) ? (float)part->speed : 0};
    }
    for (uint32_t i = count; i < state->share_count; i++)
        shares[i] = (share){0};
    motion_of(c, layer)->length = count ? length : 0;
    state->share_count = count;
}

INTERNAL stance_time keep_shares_at(instance_context *c, const chart_layer *layer, stance_time time,
                                    stance_time until)
{
    layer_state *state = state_of(c, layer);
    const chart_clip *lead = next_edge(c, state)->clip;
    const stance_time length = layer_playhead(c, layer).length;
    choice *weighed = &c->work.outlook;
    weigh_clips_at(c, c->chart->plays[state->play].blend, memory_of(c, layer), time, until, weighed);
    bool is_alone = weighed->count == 1 && length == lead->length && is_lead(c, layer, weighed->candidates);
    keep_shares(c, layer, weighed, is_alone ? 0 : weighed->count, length);
    state->flags = (uint32_t)with_bit(state->flags, LAYER_GLIDES, weighed->glides);
    return weighed->steady_until;
}

// For the blends that have a free node or a gliding point.
static NEVER_INLINE void keep_rare_parts(instance_context *c, const chart_layer *layer,
                                         const chart_blend *blend, const choice *chosen)
{
    const float speed = chosen->speed;
    free_clock *clock = PART(c, free_clock, layer->free_at);
    if (blend->has_free && clock->speed != speed) {
        clock->time = free_time(clock, c->now);
        clock->since = c->now;
        clock->speed = speed;
    }
    if (chosen->aim.moving)
        glide_to(chosen->aim.moving, chosen->aim.x, chosen->aim.y, c->now, evaluate(c, chosen->aim.fade));
    if (blend->glides)
        keep_shares_at(c, layer, c->now, c->now);
}

// A playhead stays in the flick of its lead in which the guards have just seen it.
static inline int64_t position_in_cycle(playhead head, stance_time length, stance_time lead_length)
{
    const int64_t old_cycle = units_of_cycle(head.length), cycle = units_of_cycle(length),
                  position = rescaled(head.position, old_cycle, cycle);
    const bool is_usual = (head.length | length | lead_length) <= USUAL_CYCLE_LIMIT;
    if (head.position >= old_cycle ||
        (!BUILT_FOR_SIZE && is_usual && !is_near_a_flick(head.position, old_cycle, lead_length)))
        return position;
    const stance_time time = table_divide_wide(head.position, lead_length, 0, old_cycle).quotient;
    const table_division start = table_divide_wide(time, cycle, 0, lead_length);
    const int64_t first = start.quotient + (start.remainder != 0),
                  last = start.quotient + (start.remainder + cycle - 1) / lead_length;
    return position < first ? first : position > last ? last : position;
}

INTERNAL_INLINE bool keep_rate(instance_context *c, const chart_layer *layer, choice *chosen, playhead *head)
{
    layer_state *state = state_of(c, layer);
    const chart_blend *blend = c->chart->plays[state->play].blend;
    if (chosen->count > 1 || state->share_count)
        keep_shares(c, layer, chosen, chosen->count > 1 ? chosen->count : 0, chosen->length);
    // It stands still until it has turned round.
    int64_t rate = UNLIKELY(next_edge(c, state)->clip->is_backward) ? -chosen->rate : chosen->rate;
    rate = rate < 0 ? 0 : rate;
    const bool differs = rate != head->rate || chosen->length != head->length;
    if (chosen->length != head->length)
        head->position = position_in_cycle(*head, chosen->length, next_edge(c, state)->clip->length);
    *head = (playhead){head->position, rate, chosen->length};
    if (differs)
        set_playhead(c, state, *head);
    if (blend && UNLIKELY(blend->has_free | blend->glides))
        keep_rare_parts(c, layer, blend, chosen);
    return differs;
}
