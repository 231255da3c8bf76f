// The pose: each clip that has weight, with its time, sprite frame and weight.
#include "runtime/playback/playhead.h"

static uint32_t frame_at(const table *t, uint32_t index, stance_time time)
{
    const table_clip *clip = &t->clips[index];
    uint32_t count = clip->frame_count;
    if (count) {
        int64_t frame = table_multiply_divide(time, count, table_frame_bias(count), clip->length).quotient;
        return frame < count ? (uint32_t)frame : count - 1;
    }
    const table_frame *frame = t->frames + clip->frames.first;
    for (count = clip->frames.count; count > 1; count -= count / 2)
        frame += frame[count / 2].start <= time ? count / 2 : 0;
    return frame->number;
}

// The samples are written by one walk, which the compiler copies for each of the two kinds.
typedef struct {
    const stance_group *group;
    const stance_chart *chart;
    void *samples;
    size_t count, capacity;
    size_t size; // of a full sample
    bool is_compact;
    uint32_t slot;
} pose_writer;

static ALWAYS_INLINE stance_time time_at(playhead head, double phase, stance_time length)
{
    return head.length == length ? time_in_clip(head, length)
           : phase < 1           ? (stance_time)(phase * (double)length + 0x1p-10)
                                 : length;
}

static ALWAYS_INLINE void write_sample(const pose_writer *w, stance_sample *sample, const chart_layer *layer,
                                       const chart_clip *clip, stance_time time, double rate, double weight)
{
    sample->layer = layer->id;
    sample->clip = clip->id;
    sample->time = time;
    sample->phase = (double)time / (double)clip->span;
    sample->rate = rate;
    sample->weight = weight;
    sample->layer_name = layer->name;
    sample->clip_name = clip->name;
    sample->layer_index = layer->index;
    sample->clip_index = clip->index;
    sample->frame = clip->has_frames ? frame_at(&w->chart->table, clip->index, time) : 0;
    sample->flags = clip->sample_flags;
    sample->slot = w->slot;
}

static ALWAYS_INLINE void write_compact(const pose_writer *w, const chart_layer *layer,
                                        const chart_clip *clip, double phase, double weight)
{
    ((stance_compact_sample *)w->samples)[w->count] =
        (stance_compact_sample){w->slot, (uint16_t)clip->index, (uint16_t)layer->index,
                                (float)(phase < 1 ? phase : 1), (float)weight};
}

// Poses a layer in any state, and returns the new count of samples.
static NEVER_INLINE size_t pose_any_layer(pose_writer w, const chart_layer *layer, stance_time now)
{
    instance_context c;
    aim_at_record(&c, w.group, w.slot, now);
    for (clip_sample sample = {0}; next_sample(&c, layer, now, &sample);) {
        const chart_clip *clip = sample.clip;
        const double weight = state_of(&c, layer)->weight * sample.fade * sample.part.weight;
        if (weight > 0 && w.count < w.capacity) {
            moment at = locate_sample(&c, layer, &sample, now);
            double rate = rate_of_clip(at.head, clip->length),
                   phase = (double)at.head.position / (double)units_of_cycle(at.head.length);
            stance_time time = time_at(at.head, phase, clip->length);
            time = clip->is_pingpong ? time_in_span((spot){clip, time}, &rate) : time;
            stance_sample full;
            if (w.is_compact) {
                write_compact(&w, layer, clip, clip->is_pingpong ? (double)time / (double)clip->span : phase,
                              weight);
            } else {
                write_sample(&w, &full, layer, clip, time, rate, weight);
                full.cycles = at.cycles;
                full.flags |= sample.outgoing ? STANCE_IS_OUTGOING : 0;
                write_element(w.samples, w.count, w.size, &full, sizeof full);
            }
        }
        w.count += weight > 0;
    }
    return w.count;
}

// What follows does the same, three times as fast, for the usual layer: its clips play forward, and those
// that are mixed have one phase.

static ALWAYS_INLINE void add_sample(pose_writer *w, const chart_layer *layer, const chart_clip *clip,
                                     moment at, double phase, double weight, uint32_t flags)
{
    if (!(weight > 0))
        return;
    if (!UNLIKELY(w->count >= w->capacity) && w->is_compact) {
        write_compact(w, layer, clip, phase, weight);
    } else if (!UNLIKELY(w->count >= w->capacity)) {
        stance_sample *sample = (stance_sample *)w->samples + w->count;
        write_sample(w, sample, layer, clip, time_at(at.head, phase, clip->length),
                     rate_of_clip(at.head, clip->length), weight);
        sample->cycles = at.cycles;
        sample->flags |= flags;
    }
    w->count++;
}

static ALWAYS_INLINE void add_current_clips(pose_writer *w, const uint8_t *bytes, const chart_layer *layer,
                                            const chart_clip *lead, stance_time now, double weight)
{
    const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
    moment at = {{position_at(state, now), state->rate, lead->length}, state->cycles};
    if (!state->share_count) {
        add_sample(w, layer, lead, at, (double)at.head.position * lead->per_unit, weight, 0);
        return;
    }
    at.head.length = ((const layer_motion *)(const void *)(bytes + layer->motion_at))->length;
    double phase = (double)at.head.position / (double)units_of_cycle(at.head.length);
    const share *part = (const share *)(const void *)(bytes + layer->shares_at);
    for (const share *end = part + state->share_count; part < end; part++)
        add_sample(w, layer, &w->chart->clips[part->clip], at, phase, weight * part->weight, 0);
}

static ALWAYS_INLINE void add_outgoing_clips(pose_writer *w, const chart_layer *layer, stance_time passed,
                                             double weight)
{
    const outgoing_clip *nodes = w->group->outgoing_nodes.nodes;
    for (uint32_t node = w->group->columns.outgoing[w->slot]; node; node = nodes[node].next) {
        if (nodes[node].layer != layer->number)
            continue;
        const chart_clip *clip = &w->chart->clips[nodes[node].clip];
        moment at = {nodes[node].head, nodes[node].cycles};
        coast(&at.head, &at.cycles, clip->loops, passed);
        add_sample(w, layer, clip, at, (double)at.head.position / (double)units_of_cycle(at.head.length),
                   nodes[node].weight * weight, STANCE_IS_OUTGOING);
    }
}

static ALWAYS_INLINE void pose_layer(pose_writer *w, const uint8_t *bytes, const chart_layer *layer,
                                     stance_time now)
{
    const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
    const chart_clip *lead = w->chart->edges[state->edge].clip;
    const bool fades = now < state->fade_end;
    if (!lead && !fades)
        return;
    if (BUILT_FOR_SIZE || UNLIKELY((!w->is_compact && w->size != sizeof(stance_sample)) ||
                                   (lead && lead->folds) || (fades && state->flags & LAYER_FADE_IS_UNEVEN) ||
                                   (state->share_count && w->chart->plays[state->play].blend->is_uneven))) {
        w->count = pose_any_layer(*w, layer, now);
        return;
    }
    const double progress = fade_progress(state, now);
    if (lead)
        add_current_clips(w, bytes, layer, lead, now, state->weight * progress);
    if (fades)
        add_outgoing_clips(w, layer, now - state->fade_end + state->fade_length,
                           state->weight * (1 - progress));
}

// The record of a free slot has only empty layers.
static ALWAYS_INLINE size_t write_poses(pose_writer w, size_t slot_count)
{
    const stance_group *group = w.group;
    if (!group || w.slot >= group->slots)
        return 0;
    w.chart = group->chart;
    w.capacity = w.samples ? w.capacity : 0;
    const uint32_t end = slot_count < group->slots - w.slot ? w.slot + (uint32_t)slot_count : group->slots;
    for (const uint8_t *bytes = record_bytes(group, w.slot); w.slot < end;
         w.slot++, bytes += w.chart->record_size) {
        stance_time now = clock_time((const record *)(const void *)bytes, &group->now);
        const chart_layer *layer = w.chart->layers;
        do
            pose_layer(&w, bytes, layer, now);
        while (++layer < w.chart->layers_end);
    }
    return w.count;
}

size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                         stance_sample *samples, size_t capacity, size_t sample_size)
{
    return write_poses((pose_writer){group, NULL, samples, 0, capacity, sample_size, false, first_slot},
                       slot_count);
}

size_t stance_group_compact_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                 stance_compact_sample *samples, size_t capacity)
{
    return write_poses((pose_writer){group, NULL, samples, 0, capacity, 0, true, first_slot}, slot_count);
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    return instance_is_alive(instance)
               ? stance_group_pose(instance.group, instance.slot, 1, samples, capacity, sample_size)
               : 0;
}
