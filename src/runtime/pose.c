// The pose: each clip that has weight, with its time, sprite frame and weight.
#include "runtime/playhead.h"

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
    return count ? frame->number : 0;
}

// All but its rate, weight, frame, cycles and slot.
static ALWAYS_INLINE void describe_sample(stance_sample *sample, const chart_layer *layer,
                                          uint32_t layer_index, const chart_clip *clip, uint32_t clip_index,
                                          stance_time time)
{
    sample->layer = layer->id;
    sample->clip = clip->id;
    sample->time = time;
    sample->phase = (double)time / (double)clip->length;
    sample->layer_name = layer->name;
    sample->clip_name = clip->name;
    sample->layer_index = layer_index;
    sample->clip_index = clip_index;
    sample->flags = clip->sample_flags;
}

typedef struct {
    const stance_chart *chart;
    const uint8_t *bytes; // the record
    stance_time now;
    stance_sample *samples;
    size_t capacity, size, count;
    uint32_t slot;
} pose_writer;

static void add_sample(pose_writer *pose, uint32_t layer, const playhead *head, uint32_t clip, double weight,
                       uint32_t flags)
{
    stance_sample sample;
    if (!(weight > 0) || pose->count++ >= pose->capacity)
        return;
    const chart_clip *known = &pose->chart->clips[clip];
    stance_time time = head->position >= head->length ? known->length : carry_phase(head, known->length);
    describe_sample(&sample, &pose->chart->layers[layer], layer, known, clip, time);
    sample.rate = clip_rate(head, known->length);
    sample.weight = weight;
    sample.frame = frame_at(&pose->chart->table, clip, time);
    sample.cycles = head->cycles;
    sample.flags |= flags;
    sample.slot = pose->slot;
    write_element(pose->samples, pose->count - 1, pose->size, &sample, sizeof sample);
}

static void add_layer(pose_writer *pose, uint32_t index)
{
    const chart_layer *layer = &pose->chart->layers[index];
    const layer_fade *fade = PART(pose, const layer_fade, layer->fade_at);
    const layer_mix *mix = PART(pose, const layer_mix, layer->mix_at);
    uint32_t edge = PART(pose, const layer_core, layer->core_at)->edge,
             shares = layer->mix_at ? mix->count : 0;
    double weight = layer->weight_at ? *PART(pose, const float, layer->weight_at) : 1;
    double progress = layer->fade_at ? fade_progress(fade, pose->now) : 1;
    if (edge) {
        playhead head = playhead_at(pose->chart, pose->bytes, layer, pose->now);
        if (!shares)
            add_sample(pose, index, &head, pose->chart->edges[edge].clip, weight * progress, 0);
        for (uint32_t i = 0; i < shares; i++)
            add_sample(pose, index, &head, mix->shares[i].clip, weight * progress * mix->shares[i].weight, 0);
    }
    for (uint32_t i = 0; progress < 1 && i < fade->count; i++) {
        const outgoing_clip *outgoing = &fade->clips[i];
        playhead head =
            advance_playhead(outgoing->head, pose->now, pose->chart->clips[outgoing->share.clip].loops);
        add_sample(pose, index, &head, outgoing->share.clip, weight * (1 - progress) * outgoing->share.weight,
                   STANCE_IS_OUTGOING);
    }
}

// Adds an instance's samples after the first `count`, and returns how many there then are.
static NEVER_INLINE size_t add_any_pose(const stance_group *group, uint32_t slot, stance_sample *samples,
                                        size_t capacity, size_t size, size_t count)
{
    stance_time now = read_clock(record_of(group, slot), group->now).time;
    pose_writer pose = {
        group->chart, record_bytes(group, slot), now, samples, samples ? capacity : 0, size, count, slot};
    for (uint32_t layer = group->chart->first_layer; layer < group->chart->layer_count; layer++)
        add_layer(&pose, layer);
    return pose.count;
}

// For a layer that is not empty, and shows one clip. False unless the numbers are of the usual sizes.
static ALWAYS_INLINE bool write_lone_sample(const stance_chart *chart, const chart_layer *layer,
                                            uint32_t index, const uint8_t *bytes, uint64_t now,
                                            stance_sample *sample)
{
    const chart_edge *edge =
        &chart->edges[((const layer_core *)(const void *)(bytes + layer->core_at))->edge];
    const chart_clip *clip = edge->own_clip;
    uint64_t time, length = (uint64_t)clip->length;
    sample->weight = 1;
    if (layer->motor_at) {
        const playhead *head = (const playhead *)(const void *)(bytes + layer->motor_at);
        uint64_t passed = now - (uint64_t)head->since, rate = (uint64_t)head->rate;
        if (UNLIKELY(!table_product_fits(passed, rate) || head->length != clip->length))
            return false;
        time = (uint64_t)head->position + (passed * rate + head->fraction) / TABLE_RATE_ONE;
        sample->rate = (double)head->rate * (1.0 / TABLE_RATE_ONE);
        sample->cycles = head->cycles;
    } else {
        time = now + (uint64_t)(edge->position - *(const stance_time *)(const void *)(bytes + layer->due_at));
        sample->rate = (double)TABLE_RATE_ONE * (1.0 / TABLE_RATE_ONE);
        sample->cycles =
            layer->cycles_at ? (uint32_t) * (const uint64_t *)(const void *)(bytes + layer->cycles_at) : 0;
    }
    if (time >= length && edge->kind == EDGE_QUIET) {
        sample->cycles += (uint32_t)(time / length);
        time %= length;
    }
    if (time < clip->evenly_framed) {
        sample->frame = (uint32_t)((time * clip->frame_count + clip->frame_bias) / length);
    } else {
        time = time < length ? time : length;
        sample->frame = frame_at(&chart->table, edge->clip, (stance_time)time);
    }
    describe_sample(sample, layer, index, clip, edge->clip, (stance_time)time);
    return true;
}

static inline bool is_weighed(const chart_layer *layer, const uint8_t *bytes)
{
    return (layer->weight_at && *(const float *)(const void *)(bytes + layer->weight_at) != 1) ||
           (layer->mix_at && ((const layer_mix *)(const void *)(bytes + layer->mix_at))->count);
}

// The fast path beside add_any_pose, for an instance whose layers each show at most one clip, at full weight.
// There is room for those. Returns how many samples it has, or SIZE_MAX.
static ALWAYS_INLINE size_t write_simple_pose(const stance_chart *chart, const chart_layer *layer,
                                              uint32_t layers, const uint8_t *bytes, uint64_t group_time,
                                              uint32_t slot, stance_sample *sample)
{
    const record *header = (const record *)(const void *)bytes;
    uint64_t now = header->offset + group_time;
    size_t count = 0;
    if (UNLIKELY(header->scale != TABLE_RATE_ONE || now >= TABLE_TIME_LIMIT))
        return SIZE_MAX;
    for (uint32_t i = 0; i < layers; i++, layer++) {
        const layer_fade *fade = (const layer_fade *)(const void *)(bytes + layer->fade_at);
        if (layer->fade_at && UNLIKELY((stance_time)now < fade->start + fade->length))
            return SIZE_MAX;
        if (!((const layer_core *)(const void *)(bytes + layer->core_at))->edge)
            continue;
        if ((UNLIKELY(layer->weight_at | layer->mix_at) && is_weighed(layer, bytes)) ||
            !write_lone_sample(chart, layer, chart->first_layer + i, bytes, now, sample))
            return SIZE_MAX;
        sample++->slot = slot;
        count++;
    }
    return count;
}

// Up to how many samples may have been written before one more simple pose, plus 1; 0 if none may follow.
static inline size_t room_for_simple_poses(const stance_group *group, const stance_sample *samples,
                                           size_t capacity, size_t size)
{
    bool fits = HAS_FAST_PATHS && samples && size == sizeof *samples &&
                capacity >= group->chart->core_count && !(group->flags & STANCE_GROUP_NO_SLEEP);
    return fits ? capacity - group->chart->core_count + 1 : 0;
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    const stance_group *group = instance.group;
    if (!handle_is_alive(instance))
        return 0;
    const stance_chart *chart = group->chart;
    size_t count = room_for_simple_poses(group, samples, capacity, sample_size)
                       ? write_simple_pose(chart, chart->layers + chart->first_layer, chart->core_count,
                                           record_bytes(group, instance.slot), (uint64_t)group->now,
                                           instance.slot, samples)
                       : SIZE_MAX;
    return count != SIZE_MAX ? count : add_any_pose(group, instance.slot, samples, capacity, sample_size, 0);
}

// Goes on while the poses are simple and there is room. Returns the slot at which it stopped.
static ALWAYS_INLINE uint32_t write_simple_poses(const stance_group *group, const chart_layer *first,
                                                 uint32_t layers, uint32_t slot, uint32_t end,
                                                 stance_sample **next, const stance_sample *limit)
{
    const stance_chart *chart = group->chart;
    const size_t size = chart->record_size;
    const uint64_t group_time = (uint64_t)group->now;
    stance_sample *sample = *next;
    // The record of a free slot has a time scale of 0.
    for (const uint8_t *bytes = record_bytes(group, slot); slot < end && sample < limit;
         slot++, bytes += size) {
        size_t count = write_simple_pose(chart, first, layers, bytes, group_time, slot, sample);
        if (UNLIKELY(count == SIZE_MAX))
            break;
        sample += count;
    }
    *next = sample;
    return slot;
}

size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                         stance_sample *samples, size_t capacity, size_t sample_size)
{
    if (!group || first_slot >= group->slots)
        return 0;
    const stance_chart *chart = group->chart;
    const chart_layer *first = chart->layers + chart->first_layer, only = *first;
    const size_t room = room_for_simple_poses(group, samples, capacity, sample_size);
    const uint32_t end =
        slot_count < group->slots - first_slot ? first_slot + (uint32_t)slot_count : group->slots;
    size_t count = 0;
    for (uint32_t slot = first_slot; slot < end; slot++) {
        if (count < room) {
            stance_sample *next = samples + count;
            slot =
                chart->core_count == 1
                    ? write_simple_poses(group, &only, 1, slot, end, &next, samples + room)
                    : write_simple_poses(group, first, chart->core_count, slot, end, &next, samples + room);
            count = (size_t)(next - samples);
        }
        if (slot < end && slot_is_alive(group, slot))
            count = add_any_pose(group, slot, samples, capacity, sample_size, count);
    }
    return count;
}
