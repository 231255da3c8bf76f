// Reads a save's playheads, fades and glides into a chart that may have been edited since.
#include "runtime/store/load.h"

INTERNAL saved_playhead read_playhead(save_reader *r)
{
    saved_playhead saved = {.clip_length = read_time(r, TABLE_CYCLE_LIMIT)};
    saved.head.length = read_time(r, TABLE_CYCLE_LIMIT);
    const int64_t units = units_in_a_flick(saved.head.length), parts = TABLE_RATE_ONE / units;
    saved.head.position = read_time(r, saved.head.length + TABLE_TIME_LIMIT / units) * units;
    saved.head.position += read_time(r, TABLE_RATE_ONE - 1) / parts;
    saved.head.rate = table_scale_time(read_time(r, TABLE_TIME_LIMIT), 1, parts);
    saved.cycles = read_word(r);
    uint64_t flags = read_added(r, SAVED_PLAYHEAD_FLAGS);
    saved.is_backward = flags & SAVED_BACKWARD;
    saved.is_pingpong = flags & SAVED_PINGPONG;
    saved.loops = flags & SAVED_LOOPS;
    r->reader.failed |= !saved.clip_length || !saved.head.length;
    return saved;
}

INTERNAL playhead fit_playhead(const saved_playhead *saved, const chart_clip *clip)
{
    stance_time time =
        time_in_clip(saved->is_backward ? mirrored(saved->head) : saved->head, saved->clip_length);
    // A pingpong that stays one also stays on its way back.
    if (saved->is_pingpong && 2 * time >= saved->clip_length)
        time = clip->is_pingpong ? clip->length - (saved->clip_length - time) : saved->clip_length - time;
    time = fit_position(clip, time);
    return (playhead){(saved->is_backward ? fit_position(clip, clip->length - time) : time) * clip->units,
                      rate_in_units(rate_of_clip(saved->head, saved->clip_length), clip->length, clip->loops),
                      clip->length};
}

// An outgoing clip is saved as it is now, and kept as it was when the fade began.
static moment rewind_outgoing(const saved_playhead *saved, const chart_clip *clip, stance_time passed)
{
    const playhead head = has_same_cycle(saved, clip) ? saved->head : fit_playhead(saved, clip);
    return rewound((moment){saved->is_backward ? mirrored(head) : head, saved->cycles}, clip->loops, passed);
}

INTERNAL void read_fade(save_reader *r, const chart_layer *layer)
{
    instance_context *c = &r->draft;
    layer_state *state = layer ? state_of(c, layer) : &(layer_state){0};
    const stance_time start = read_time(r, c->now);
    state->fade_length = read_time(r, TABLE_TIME_LIMIT);
    state->fade_end = start + state->fade_length;
    state->flags |= read_added(r, 1) ? LAYER_EASES : 0;
    for (uint64_t left = read_number(&r->reader, OUTGOING_LIMIT); left; left--) {
        const chart_clip *clip = clip_of(c->chart, read_id(r));
        double weight;
        read_raw(&r->reader, &weight, sizeof weight);
        const saved_playhead saved = read_playhead(r);
        const bool follows = read_added(r, 1) && state->edge;
        if (!layer || !clip || r->reader.failed)
            continue;
        outgoing_clip *place = c->work.outgoing + c->work.outgoing_count++;
        for (; place > c->work.outgoing && place[-1].layer > layer->number; place--)
            *place = place[-1];
        moment at = rewind_outgoing(&saved, clip, c->now - start);
        *place = (outgoing_clip){
            0, (uint16_t)layer->number, (uint16_t)clip->index, at.cycles, follows, weight, at.head};
    }
}

INTERNAL void read_layer_extras(save_reader *r, const chart_layer *layer)
{
    instance_context *c = &r->draft;
    glide weight = {.to = {layer ? state_of(c, layer)->weight : 0}};
    fired_markers fired = {.time = c->now};
    read_optional(r, &weight, sizeof weight);
    size_t count = 0;
    for (stance_id id; (id = read_added(r, UINT64_MAX)) != 0;) {
        uint32_t marker = stance_chart_find(c->chart, STANCE_ITEM_MARKER, id);
        if (marker != TABLE_NONE && count < REMEMBERED_MARKERS)
            fired.markers[count++] = (uint16_t)(marker + 1);
    }
    if (layer && layer->glide_at)
        *PART(c, glide, layer->glide_at) = weight;
    if (layer && layer->fired_at && count)
        *PART(c, fired_markers, layer->fired_at) = fired;
}
