// The pose: each clip that has weight, with its time, sprite frame and weight.
#include "runtime/layers.h"

static uint32_t frame_at(const table *t, const table_clip *clip, stance_time time)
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

typedef struct {
    const stance_chart *chart;
    stance_sample *samples;
    size_t capacity, size, count;
    uint32_t layer;
} pose_writer;

static void add_sample(pose_writer *pose, const playhead *head, uint32_t clip, double weight)
{
    if (!(weight > 0) || pose->count++ >= pose->capacity)
        return;
    const stance_chart *chart = pose->chart;
    const chart_name *layer = &chart->names[STANCE_ITEM_LAYER][pose->layer],
                     *name = &chart->names[STANCE_ITEM_MOTION][clip];
    stance_time length = chart->clips[clip].length,
                time = head->position < head->length ? carry_phase(head, length) : length;
    stance_sample sample = {.layer = layer->id,
                            .clip = name->id,
                            .time = time,
                            .phase = (double)time / (double)length,
                            .rate = clip_rate(head, length),
                            .weight = weight,
                            .layer_name = layer->name,
                            .clip_name = name->name,
                            .layer_index = pose->layer,
                            .clip_index = clip,
                            .frame = frame_at(&chart->table, &chart->table.clips[clip], time),
                            .cycles = head->cycles};
    write_element(pose->samples, pose->count - 1, pose->size, &sample, sizeof sample);
}

static void add_layer(pose_writer *pose, const step *s, const chart_layer *layer)
{
    const layer_fade *fade = layer->fade_at ? PART(s, layer_fade, layer->fade_at) : NULL;
    const layer_mix *mix = layer->mix_at ? PART(s, layer_mix, layer->mix_at) : NULL;
    double weight = layer->weight_at ? *PART(s, float, layer->weight_at) : 1,
           progress = fade ? fade_progress(fade, s->now) : 1;
    if (core_of(s, layer)->edge) {
        playhead head = layer_playhead(s, layer);
        if (!mix || !mix->count)
            add_sample(pose, &head, next_edge(s, layer)->clip, weight * progress);
        for (uint32_t i = 0; mix && i < mix->count; i++)
            add_sample(pose, &head, mix->shares[i].clip, weight * progress * mix->shares[i].weight);
    }
    for (uint32_t i = 0; progress < 1 && i < fade->count; i++) {
        const outgoing_clip *outgoing = &fade->clips[i];
        playhead head = advance_playhead(outgoing->head, s->now, s->chart->clips[outgoing->share.clip].loops);
        add_sample(pose, &head, outgoing->share.clip, weight * (1 - progress) * outgoing->share.weight);
    }
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    if (!handle_is_alive(instance))
        return 0;
    step s = view_of(instance.group, instance.slot);
    pose_writer pose = {s.chart, samples, samples ? capacity : 0, sample_size, 0, s.chart->first_layer};
    for (; pose.layer < s.chart->layer_count; pose.layer++)
        add_layer(&pose, &s, &s.chart->layers[pose.layer]);
    return pose.count;
}
