// The pose: each clip that has weight, with its time, sprite frame and weight.
#include "runtime/playhead.h"

static inline uint32_t frame_at(const table *t, const table_clip *clip, stance_time time)
{
    uint32_t count = clip->frame_count;
    if (count) {
        // The last frame whose start, as table_frame_start rounds it, is not after `time`.
        int64_t frame = table_multiply_divide(time, count, count - count / 2 - 1, clip->length).quotient;
        return frame < count ? (uint32_t)frame : count - 1;
    }
    const table_frame *frame = t->frames + clip->frames.first;
    for (count = clip->frames.count; count > 1; count -= count / 2)
        frame += frame[count / 2].start <= time ? count / 2 : 0;
    return count ? frame->number : 0;
}

static ALWAYS_INLINE void fill_sample(const stance_chart *chart, stance_sample *sample, uint32_t layer,
                                      const playhead *head, share part, uint32_t flags)
{
    const table_clip *clip = &chart->table.clips[part.clip];
    stance_time time = head->position >= head->length ? clip->length
                       : head->length == clip->length ? head->position
                                                      : carry_phase(&(playhead[]){*head}[0], clip->length);
    chart_name layer_name = chart->names[STANCE_ITEM_LAYER][layer],
               clip_name = chart->names[STANCE_ITEM_MOTION][part.clip];
    *sample = (stance_sample){.layer = layer_name.id,
                              .clip = clip_name.id,
                              .time = time,
                              .phase = (double)time / (double)clip->length,
                              .rate = clip_rate(head, clip->length),
                              .weight = part.weight,
                              .layer_name = layer_name.name,
                              .clip_name = clip_name.name,
                              .layer_index = layer,
                              .clip_index = part.clip,
                              .frame = frame_at(&chart->table, clip, time),
                              .cycles = head->cycles,
                              .flags = flags | (clip->loop ? STANCE_IS_LOOP : 0)};
}

typedef struct {
    const stance_chart *chart;
    const uint8_t *bytes; // the record
    stance_time now;
    stance_sample *samples;
    size_t capacity, size, count;
} pose_writer;

static void add_sample(pose_writer *pose, uint32_t layer, const playhead *head, uint32_t clip, double weight,
                       uint32_t flags)
{
    stance_sample sample;
    if (!(weight > 0) || pose->count++ >= pose->capacity)
        return;
    fill_sample(pose->chart, &sample, layer, head, (share){weight, clip, 0}, flags);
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

// Goes on from the layer `first`, after `count` samples.
static NEVER_INLINE size_t write_any_pose(stance_instance instance, stance_sample *samples, size_t capacity,
                                          size_t size, uint32_t first, size_t count)
{
    const stance_group *group = instance.group;
    stance_time now = read_clock(record_of(group, instance.slot), group->now).time;
    pose_writer pose = {
        group->chart, record_bytes(group, instance.slot), now, samples, samples ? capacity : 0, size, count};
    for (uint32_t layer = first; layer < group->chart->layer_count; layer++)
        add_layer(&pose, layer);
    return pose.count;
}

// Its own loop is the fast path beside write_any_pose, for layers that show one clip at full weight.
size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    if (!handle_is_alive(instance))
        return 0;
    const stance_chart *chart = instance.group->chart;
    struct {
        const uint8_t *bytes;
    } own = {record_bytes(instance.group, instance.slot)};
    stance_time now = read_clock(PART(&own, const record, 0), instance.group->now).time;
    uint32_t index = chart->first_layer;
    size_t count = 0;
    bool fits = samples && sample_size == sizeof *samples && capacity >= chart->core_count &&
                !(instance.group->flags & STANCE_GROUP_NO_SLEEP);
    for (; fits && index < chart->layer_count; index++) {
        const chart_layer *layer = &chart->layers[index];
        const layer_fade *fade = PART(&own, const layer_fade, layer->fade_at);
        uint32_t edge = PART(&own, const layer_core, layer->core_at)->edge;
        if (layer->weight_at | layer->mix_at || (layer->fade_at && now < fade->start + fade->length))
            break;
        if (!edge)
            continue;
        playhead head = playhead_at(chart, own.bytes, layer, now);
        fill_sample(chart, &samples[count++], index, &head, (share){1, chart->edges[edge].clip, 0}, 0);
    }
    return index == chart->layer_count
               ? count
               : write_any_pose(instance, samples, capacity, sample_size, index, count);
}
