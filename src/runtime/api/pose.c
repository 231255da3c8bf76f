// The pose: each clip that has weight, with its time, sprite frame and weight.
#include "runtime/playback/samples.h"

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
    size_t capacity;
    size_t size; // of a full sample; 0 for a compact one
    uint32_t slot;
} pose_writer;

static ALWAYS_INLINE stance_time time_at(playhead head, double phase, stance_time length)
{
    return head.length == length ? time_in_clip(head, length)
           : phase < 1           ? (stance_time)(phase * (double)length + 0x1p-10)
                                 : length;
}

// Writes all but `phase`, `cycles` and `flags`.
static ALWAYS_INLINE void write_sample(const pose_writer *w, stance_sample *sample, const chart_layer *layer,
                                       const chart_clip *clip, stance_time time, double rate, double weight)
{
    sample->layer = layer->id;
    sample->clip = clip->id;
    sample->time = time;
    sample->rate = rate;
    sample->weight = weight;
    sample->layer_name = layer->name;
    sample->clip_name = clip->name;
    sample->layer_index = layer->index;
    sample->clip_index = clip->index;
    sample->slot = w->slot;
    sample->frame = clip->has_frames ? frame_at(&w->chart->table, clip->index, time) : 0;
}

static ALWAYS_INLINE void write_compact(const pose_writer *w, size_t count, const chart_layer *layer,
                                        const chart_clip *clip, double phase, double weight)
{
    ((stance_compact_sample *)w->samples)[count] =
        (stance_compact_sample){w->slot, (uint16_t)clip->index, (uint16_t)layer->index,
                                (float)(phase < 1 ? phase : 1), (float)weight};
}

// Poses a layer in any state, after `count` samples. Returns the new count.
static NEVER_INLINE size_t pose_any_layer(const pose_writer *w, size_t count, const chart_layer *layer,
                                          stance_time now)
{
    instance_context c;
    aim_at_record(&c, w->group, w->slot, now);
    layer_view view;
    view_layer(&view, &c, layer, now);
    for (clip_sample sample = {0}; next_sample(&c, layer, now, &sample);) {
        const chart_clip *clip = sample.clip;
        const double weight = state_of(&c, layer)->weight * sample.fade * sample.part.weight;
        if (weight > 0 && count < w->capacity) {
            moment at = locate_sample(&view, &sample);
            double rate = rate_of_clip(at.head, clip->length),
                   phase = (double)at.head.position / (double)units_of_cycle(at.head.length);
            stance_time time = time_at(at.head, phase, clip->length);
            time = clip->is_pingpong ? time_in_span((spot){clip, time}, &rate) : time;
            stance_sample full;
            if (w->size) {
                full.phase = (double)time / (double)clip->span;
                full.cycles = at.cycles;
                full.flags = clip->sample_flags | (sample.outgoing ? STANCE_IS_OUTGOING : 0);
                write_sample(w, &full, layer, clip, time, rate, weight);
                write_element(w->samples, count, w->size, &full, sizeof full);
            } else {
                write_compact(w, count, layer, clip,
                              clip->is_pingpong ? (double)time / (double)clip->span : phase, weight);
            }
        }
        count += weight > 0;
    }
    return count;
}

// What follows does the same, three times as fast, for the usual layer: its clips play forward, and those
// that are mixed have one phase.
typedef struct {
    moment at;
    double phase, rate; // of the cycle
    double cycle_rate;  // in cycles a flick
} usual_moment;

static ALWAYS_INLINE usual_moment usual_moment_of(moment at)
{
    const double rate = (double)at.head.rate * (1.0 / TABLE_RATE_ONE);
    return (usual_moment){at, (double)at.head.position / ((double)at.head.length * TABLE_RATE_ONE), rate,
                          rate / (double)at.head.length};
}

// There must be room for it.
static ALWAYS_INLINE void add_sample(const pose_writer *w, bool is_compact, size_t count,
                                     const chart_layer *layer, const chart_clip *clip, usual_moment now,
                                     double weight, uint32_t flags)
{
    if (is_compact) {
        write_compact(w, count, layer, clip, now.phase, weight);
        return;
    }
    const stance_time length = clip->length;
    const bool is_own = now.at.head.length == length;
    stance_time time = is_own ? (stance_time)((uint64_t)now.at.head.position / TABLE_RATE_ONE)
                              : (stance_time)(now.phase * (double)length + 0x1p-10);
    time = time < length ? time : length;
    stance_sample *sample = (stance_sample *)w->samples + count;
    sample->phase = (double)time / (double)length;
    sample->cycles = now.at.cycles;
    sample->flags = clip->sample_flags | flags;
    write_sample(w, sample, layer, clip, time, is_own ? now.rate : now.cycle_rate * (double)length, weight);
}

// The lone clip or the mix that a layer plays, with this much weight.
static ALWAYS_INLINE size_t add_current_clips(const pose_writer *w, bool is_compact, size_t count,
                                              const chart_layer *layer, const layer_state *state,
                                              stance_time now, double weight)
{
    const uint8_t *bytes = (const uint8_t *)state - layer->at;
    const chart_clip *lead = w->chart->edges[state->edge].clip;
    if (!state->share_count) {
        add_sample(
            w, is_compact, count, layer, lead,
            usual_moment_of((moment){{position_at(state, now), state->rate, lead->length}, state->cycles}),
            weight, 0);
        return count + 1;
    }
    const stance_time length = ((const layer_motion *)(const void *)(bytes + layer->motion_at))->length;
    const usual_moment shared =
        usual_moment_of((moment){{position_at(state, now), state->rate, length}, state->cycles});
    const share *part = (const share *)(const void *)(bytes + layer->shares_at),
                *end = part + state->share_count;
    do
        if (weight * part->weight > 0)
            add_sample(w, is_compact, count++, layer, &w->chart->clips[part->clip], shared,
                       weight * part->weight, 0);
    while (++part < end);
    return count;
}

static ALWAYS_INLINE bool is_usual_motion(const pose_writer *w, size_t count, const layer_state *state)
{
    return count + state->share_count < w->capacity && !w->chart->edges[state->edge].clip->is_unusual &&
           !(state->share_count && w->chart->plays[state->play].blend->is_uneven);
}

static ALWAYS_INLINE size_t pose_fading_layer(const pose_writer *w, bool is_compact, size_t count,
                                              const chart_layer *layer, const layer_state *state,
                                              stance_time now)
{
    if (UNLIKELY(state->flags & LAYER_FADE_IS_UNEVEN || (state->edge && !is_usual_motion(w, count, state))))
        return pose_any_layer(w, count, layer, now);
    const double progress = fade_progress(state, now), weight = state->weight * (1 - progress);
    if (state->edge && state->weight * progress > 0)
        count = add_current_clips(w, is_compact, count, layer, state, now, state->weight * progress);
    const outgoing_clip *nodes = w->group->outgoing_nodes.nodes;
    for (uint32_t node = w->group->columns.outgoing[w->slot]; node; node = nodes[node].next) {
        if (nodes[node].layer != layer->number || !(weight * nodes[node].weight > 0))
            continue;
        const chart_clip *clip = &w->chart->clips[nodes[node].clip];
        moment at = {nodes[node].head, nodes[node].cycles};
        coast(&at.head, &at.cycles, clip->loops, now - state->fade_end + state->fade_length);
        if (count++ < w->capacity)
            add_sample(w, is_compact, count - 1, layer, clip, usual_moment_of(at),
                       weight * nodes[node].weight, STANCE_IS_OUTGOING);
    }
    return count;
}

static NEVER_INLINE size_t pose_fade_in_full(const pose_writer *w, size_t count, const chart_layer *layer,
                                             const layer_state *state, stance_time now)
{
    return pose_fading_layer(w, false, count, layer, state, now);
}

static NEVER_INLINE size_t pose_fade_compactly(const pose_writer *w, size_t count, const chart_layer *layer,
                                               const layer_state *state, stance_time now)
{
    return pose_fading_layer(w, true, count, layer, state, now);
}

static ALWAYS_INLINE size_t pose_layer(const pose_writer *w, bool is_compact, size_t count,
                                       const chart_layer *layer, const layer_state *state, stance_time now)
{
    if (UNLIKELY(now < state->fade_end))
        return (is_compact ? pose_fade_compactly : pose_fade_in_full)(w, count, layer, state, now);
    if (!state->edge || !(state->weight > 0))
        return count;
    if (UNLIKELY(!is_usual_motion(w, count, state)))
        return pose_any_layer(w, count, layer, now);
    return add_current_clips(w, is_compact, count, layer, state, now, state->weight);
}

// The record of a free slot has only empty layers.
static ALWAYS_INLINE size_t write_poses(pose_writer w, size_t slot_count, bool is_compact, bool is_usual)
{
    enum { LOOK_AHEAD = 8, CACHE_LINE = 64 };
    const stance_group *group = w.group;
    if (!group || w.slot >= group->slots)
        return 0;
    const stance_chart *chart = w.chart = group->chart;
    const uint32_t end = slot_count < group->slots - w.slot ? w.slot + (uint32_t)slot_count : group->slots;
    // In a crowd, the records of the instances to come are fetched meanwhile.
    const size_t ahead = is_crowd(group) ? LOOK_AHEAD * (size_t)chart->record_size : 0;
    size_t count = 0;
    w.capacity = w.samples ? w.capacity : 0;
    for (const uint8_t *bytes = record_bytes(group, w.slot); w.slot < end;
         w.slot++, bytes += chart->record_size) {
        const stance_time now = clock_time((const record *)(const void *)bytes, &group->now);
        const chart_layer *layer = chart->layers;
        if (ahead)
            PREFETCH_FROM(bytes, ahead);
        do {
            const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
            if (ahead) {
                PREFETCH_FROM(state, ahead);
                PREFETCH_FROM(state, ahead + CACHE_LINE);
            }
            count = is_usual ? pose_layer(&w, is_compact, count, layer, state, now)
                             : pose_any_layer(&w, count, layer, now);
        } while (++layer < chart->layers_end);
    }
    return count;
}

// For a game that was built with another version of the struct.
static NEVER_INLINE size_t write_any_poses(pose_writer w, size_t slot_count)
{
    return write_poses(w, slot_count, false, false);
}

size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                         stance_sample *samples, size_t capacity, size_t sample_size)
{
    pose_writer w = {group, NULL, samples, sample_size ? capacity : 0, sample_size, first_slot};
    return BUILT_FOR_SIZE || sample_size != sizeof *samples ? write_any_poses(w, slot_count)
                                                            : write_poses(w, slot_count, false, true);
}

size_t stance_group_compact_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                 stance_compact_sample *samples, size_t capacity)
{
    pose_writer w = {group, NULL, samples, capacity, 0, first_slot};
    return BUILT_FOR_SIZE ? write_any_poses(w, slot_count) : write_poses(w, slot_count, true, true);
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    return instance_is_alive(instance)
               ? stance_group_pose(instance.group, instance.slot, 1, samples, capacity, sample_size)
               : 0;
}
