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
    size_t size; // of a full sample; 0 for compact ones
} pose_writer;

// Where in its cycle a clip is.
typedef struct {
    playhead head;
    double phase;
    uint32_t cycles, flags;
} moment;

static ALWAYS_INLINE void write_sample(const stance_chart *chart, stance_sample *sample, uint32_t slot,
                                       const chart_layer *layer, const chart_clip *clip, const moment *at,
                                       double weight)
{
    stance_time time = at->head.length == clip->length ? time_in_clip(at->head, clip->length)
                       : at->phase < 1 ? (stance_time)(at->phase * (double)clip->length + 0x1p-10)
                                       : clip->length;
    sample->layer = layer->id;
    sample->clip = clip->id;
    sample->time = time;
    sample->phase = (double)time / (double)clip->length;
    sample->rate = rate_of_clip(at->head, clip->length);
    sample->weight = weight;
    sample->layer_name = layer->name;
    sample->clip_name = clip->name;
    sample->layer_index = layer->index;
    sample->clip_index = clip->index;
    sample->frame = clip->has_frames ? frame_at(&chart->table, clip->index, time) : 0;
    sample->cycles = at->cycles;
    sample->flags = clip->sample_flags | at->flags;
    sample->slot = slot;
}

// For a game that was built with another version of the struct.
static NEVER_INLINE void write_resized_sample(pose_writer w, uint32_t slot, const chart_layer *layer,
                                              const chart_clip *clip, moment at, double weight)
{
    stance_sample sample;
    write_sample(w.chart, &sample, slot, layer, clip, &at, weight);
    write_element(w.samples, w.count, w.size, &sample, sizeof sample);
}

static ALWAYS_INLINE void add_sample(pose_writer *w, bool compact, uint32_t slot, const chart_layer *layer,
                                     const chart_clip *clip, const moment *at, double weight)
{
    if (!(weight > 0))
        return;
    if (UNLIKELY(w->count >= w->capacity))
        w->count++;
    else if (compact)
        ((stance_compact_sample *)w->samples)[w->count++] =
            (stance_compact_sample){slot, (uint16_t)clip->index, (uint16_t)layer->index,
                                    (float)(at->phase < 1 ? at->phase : 1), (float)weight};
    else if (!UNLIKELY(w->size != sizeof(stance_sample)))
        write_sample(w->chart, (stance_sample *)w->samples + w->count++, slot, layer, clip, at, weight);
    else {
        write_resized_sample(*w, slot, layer, clip, *at, weight);
        w->count++;
    }
}

static ALWAYS_INLINE void add_current_clips_to(pose_writer *w, bool compact, uint32_t slot,
                                               const uint8_t *bytes, const chart_layer *layer,
                                               stance_time now, double weight)
{
    const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
    moment at = {{position_at(state, now), state->rate, 0}, 0, state->cycles, 0};
    if (!state->share_count) {
        const chart_clip *clip = w->chart->edges[state->edge].clip;
        at.head.length = clip->length;
        at.phase = (double)at.head.position * clip->per_unit;
        add_sample(w, compact, slot, layer, clip, &at, weight);
        return;
    }
    at.head.length = ((const layer_motion *)(const void *)(bytes + layer->motion_at))->length;
    at.phase = (double)at.head.position / (double)units_of_cycle(at.head.length);
    const share *part = (const share *)(const void *)(bytes + layer->shares_at);
    for (const share *end = part + state->share_count; part < end; part++)
        add_sample(w, compact, slot, layer, &w->chart->clips[part->clip], &at, weight * part->weight);
}

static ALWAYS_INLINE void add_outgoing_clips_to(pose_writer *w, bool compact, uint32_t slot,
                                                const chart_layer *layer, stance_time passed, double weight)
{
    const outgoing_clip *nodes = w->group->outgoing_nodes.nodes;
    for (uint32_t node = w->group->columns.outgoing[slot]; node; node = nodes[node].next) {
        if (nodes[node].layer != layer->number)
            continue;
        const chart_clip *clip = &w->chart->clips[nodes[node].clip];
        moment at = {nodes[node].head, 0, nodes[node].cycles, STANCE_IS_OUTGOING};
        coast(&at.head, &at.cycles, clip->loops, passed);
        at.phase = (double)at.head.position / (double)units_of_cycle(at.head.length);
        add_sample(w, compact, slot, layer, clip, &at, weight * nodes[node].weight);
    }
}

// The record of a free slot has only empty layers.
static ALWAYS_INLINE size_t write_poses(pose_writer w, bool compact, uint32_t slot, size_t slot_count)
{
    const stance_group *group = w.group;
    if (!group || slot >= group->slots)
        return 0;
    w.chart = group->chart;
    w.capacity = w.samples ? w.capacity : 0;
    const uint32_t end = slot_count < group->slots - slot ? slot + (uint32_t)slot_count : group->slots;
    for (const uint8_t *bytes = record_bytes(group, slot); slot < end;
         slot++, bytes += w.chart->record_size) {
        stance_time now = clock_time((const record *)(const void *)bytes, &group->now);
        const chart_layer *layer = w.chart->layers;
        do {
            const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
            double progress = fade_progress(state, now);
            if (state->edge)
                add_current_clips_to(&w, compact, slot, bytes, layer, now, state->weight * progress);
            if (now < state->fade_end)
                add_outgoing_clips_to(&w, compact, slot, layer, now - state->fade_end + state->fade_length,
                                      state->weight * (1 - progress));
        } while (++layer < w.chart->layers_end);
    }
    return w.count;
}

size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                         stance_sample *samples, size_t capacity, size_t sample_size)
{
    return write_poses((pose_writer){group, NULL, samples, 0, capacity, sample_size}, false, first_slot,
                       slot_count);
}

size_t stance_group_compact_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                 stance_compact_sample *samples, size_t capacity)
{
    return write_poses((pose_writer){group, NULL, samples, 0, capacity, 0}, true, first_slot, slot_count);
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    return instance_is_alive(instance)
               ? stance_group_pose(instance.group, instance.slot, 1, samples, capacity, sample_size)
               : 0;
}
