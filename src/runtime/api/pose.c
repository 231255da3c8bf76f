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

// Where the samples go. The size of one is 0 if they are compact.
typedef struct {
    const stance_group *group;
    uint8_t *samples;
    size_t capacity, size;
    // For the usual layers: where the room ends, and how many samples have not fitted.
    uint8_t *end;
    size_t left_out;
} pose_writer;

// A sample, before it is written in either form.
typedef struct {
    const chart_layer *layer;
    const chart_clip *clip;
    uint32_t slot, flags;
    moment at;
    double phase, weight;
} posed_clip;

// `is_usual` promises that the clip is not `is_unusual`.
static ALWAYS_INLINE stance_time time_of(posed_clip it, bool is_usual, double *rate)
{
    const chart_clip *clip = it.clip;
    const playhead head = it.at.head;
    stance_time time = head.length != clip->length
                           ? (stance_time)((it.phase < 1 ? it.phase : 1) * clip->flicks + 0x1p-10)
                       : is_usual ? (stance_time)((uint64_t)head.position / TABLE_RATE_ONE)
                                  : time_in_clip(head, clip->length);
    time = time < clip->length ? time : clip->length;
    *rate = is_usual ? rate_in_clip(head, TABLE_RATE_ONE, clip->length) : rate_of_clip(head, clip->length);
    return !is_usual && clip->is_pingpong ? time_in_span((spot){clip, time}, rate) : time;
}

static ALWAYS_INLINE void write_full(stance_sample *sample, const stance_chart *chart, posed_clip it,
                                     bool is_usual)
{
    const chart_clip *clip = it.clip;
    const stance_time time = time_of(it, is_usual, &sample->rate);
    sample->layer = it.layer->id;
    sample->clip = clip->id;
    sample->time = time;
    // The time in a mix follows from the phase, within a flick.
    sample->phase = it.at.head.length != clip->length && (is_usual || !clip->is_pingpong)
                        ? (it.phase < 1 ? it.phase : 1)
                        : (double)time / (is_usual ? clip->flicks : (double)clip->span);
    sample->weight = it.weight;
    sample->layer_name = it.layer->name;
    sample->clip_name = clip->name;
    sample->layer_index = it.layer->index;
    sample->clip_index = clip->index;
    sample->cycles = it.at.cycles;
    sample->flags = clip->sample_flags | it.flags;
    sample->slot = it.slot;
    sample->frame = clip->has_frames ? frame_at(&chart->table, clip->index, time) : 0;
}

static ALWAYS_INLINE void write_compact(stance_compact_sample *sample, posed_clip it, bool is_usual)
{
    const double phase = !is_usual && it.clip->is_pingpong
                             ? (double)time_of(it, false, &(double){0}) / (double)it.clip->span
                             : it.phase;
    *sample = (stance_compact_sample){it.slot, (uint16_t)it.clip->index, (uint16_t)it.layer->index,
                                      (float)(phase < 1 ? phase : 1), (float)it.weight};
}

static size_t add_sample(const pose_writer *w, size_t count, posed_clip it)
{
    stance_sample other;
    if (!(it.weight > 0) || count >= w->capacity)
        return count + (it.weight > 0);
    it.phase = phase_of(it.at.head);
    if (!w->size) {
        write_compact((stance_compact_sample *)(void *)w->samples + count, it, false);
        return count + 1;
    }
    // A game that was built with another version of the struct gets what fits.
    write_full(w->size == sizeof other ? (stance_sample *)(void *)w->samples + count : &other,
               w->group->chart, it, false);
    if (UNLIKELY(w->size != sizeof other))
        write_element(w->samples, count, w->size, &other, sizeof other);
    return count + 1;
}

// Poses a layer in any state, after `count` samples. Returns the new count.
static NEVER_INLINE size_t pose_any_layer(const pose_writer *w, size_t count, uint32_t slot,
                                          const chart_layer *layer, stance_time now)
{
    layer_view view = view_layer(w->group, slot, record_bytes(w->group, slot), layer, now);
    const double fade = fade_progress(view.state, now);
    for (uint32_t i = 0; i < view.share_count; i++) {
        const share part = share_in(&view, i);
        posed_clip it = {
            layer, &view.chart->clips[part.clip], slot,
            0,     locate_share(&view, part),     .weight = view.state->weight * fade * part.weight};
        count = add_sample(w, count, it);
    }
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        posed_clip it = {layer,
                         &view.chart->clips[old->clip],
                         slot,
                         STANCE_IS_OUTGOING,
                         locate_outgoing(&view, old),
                         .weight = view.state->weight * (1 - fade) * old->weight};
        count = add_sample(w, count, it);
    }
    return count;
}

// ---- The same, twice as fast, for the usual layer, whose clips all play forward. These move `next` on to
// where the next sample goes, and give false or NULL if the layer is not usual or there is no room ----

static ALWAYS_INLINE size_t size_of_sample(bool is_compact)
{
    return is_compact ? sizeof(stance_compact_sample) : sizeof(stance_sample);
}

static ALWAYS_INLINE uint8_t *add_usual(uint8_t *next, bool is_compact, const stance_chart *chart,
                                        posed_clip it)
{
    if (is_compact)
        write_compact((stance_compact_sample *)(void *)next, it, true);
    else
        write_full((stance_sample *)(void *)next, chart, it, true);
    return next + size_of_sample(is_compact);
}

// `it` is the lead, with the weight of the whole layer.
static ALWAYS_INLINE bool add_current(uint8_t **next, const uint8_t *end, bool is_compact,
                                      const stance_chart *chart, const layer_state *state, posed_clip it)
{
    if (!state->share_count) {
        if (UNLIKELY(*next >= end))
            return false;
        it.phase = (double)it.at.head.position / it.clip->cycle;
        *next = add_usual(*next, is_compact, chart, it);
        return true;
    }
    const chart_play *play = &chart->plays[state->play];
    if (UNLIKELY(play->is_uneven && play->blend->has_free) ||
        UNLIKELY((size_t)(end - *next) < state->share_count * size_of_sample(is_compact)))
        return false;
    const uint8_t *bytes = (const uint8_t *)state - it.layer->at;
    const share *part = (const share *)(const void *)(bytes + it.layer->shares_at),
                *parts_end = part + state->share_count;
    it.at.head.length = ((const layer_motion *)(const void *)(bytes + it.layer->motion_at))->length;
    it.phase = (double)it.at.head.position / ((double)it.at.head.length * TABLE_RATE_ONE);
    uint8_t *after = *next;
    do {
        posed_clip own = it;
        own.clip = &chart->clips[part->clip];
        own.weight *= part->weight;
        if (play->is_uneven && own.clip != it.clip) {
            const phase_line *line = line_of(own.clip, play->blend, &chart->edges[state->edge]);
            if (UNLIKELY(!line))
                return false;
            own.phase =
                move_to_position(&own.at, own.clip, stretch_on_line(*line, own.clip, it.phase, 0).position);
        }
        if (own.weight > 0)
            after = add_usual(after, is_compact, chart, own);
    } while (++part < parts_end);
    *next = after;
    return true;
}

static ALWAYS_INLINE posed_clip lead_of_layer(const chart_layer *layer, const layer_state *state,
                                              const chart_clip *clip, uint32_t slot, stance_time now,
                                              double weight)
{
    return (posed_clip){
        layer, clip,  slot, 0, {{position_at(state, now), state->rate, clip->length}, state->cycles},
        0,     weight};
}

// For one that fades.
static ALWAYS_INLINE uint8_t *add_layer(uint8_t *next, bool is_compact, const pose_writer *w, uint32_t slot,
                                        const chart_layer *layer, const layer_state *state, stance_time now)
{
    const stance_chart *chart = w->group->chart;
    const chart_clip *lead = chart->edges[state->edge].clip;
    const double fade = fade_progress(state, now), weight = state->weight * fade;
    if (lead && weight > 0 &&
        UNLIKELY(lead->is_unusual || !add_current(&next, w->end, is_compact, chart, state,
                                                  lead_of_layer(layer, state, lead, slot, now, weight))))
        return NULL;
    const outgoing_clip *nodes = w->group->outgoing_nodes.nodes;
    const stance_time passed = now - state->fade_end + state->fade_length;
    for (uint32_t node = now < state->fade_end ? w->group->columns.outgoing[slot] : 0; node;
         node = nodes[node].next) {
        const outgoing_clip *old = &nodes[node];
        posed_clip it = {layer,
                         &chart->clips[old->clip],
                         slot,
                         STANCE_IS_OUTGOING,
                         {old->head, old->cycles},
                         .weight = state->weight * (1 - fade) * old->weight};
        if (old->layer != layer->number || !(it.weight > 0))
            continue;
        if (UNLIKELY(old->follows || it.clip->is_unusual || old->head.length > USUAL_CYCLE_LIMIT ||
                     next >= w->end))
            return NULL;
        coast(&it.at.head, &it.at.cycles, it.clip->loops, passed);
        it.phase = (double)it.at.head.position / ((double)it.at.head.length * TABLE_RATE_ONE);
        next = add_usual(next, is_compact, chart, it);
    }
    return next;
}

// What does not fit is counted in `w`.
static ALWAYS_INLINE uint8_t *pose_layer(uint8_t *next, bool is_compact, pose_writer *w, uint32_t slot,
                                         const chart_layer *layer, const layer_state *state, stance_time now)
{
    uint8_t *after = add_layer(next, is_compact, w, slot, layer, state, now);
    if (after)
        return after;
    const size_t size = size_of_sample(is_compact),
                 count = pose_any_layer(w, (size_t)(next - w->samples) / size, slot, layer, now);
    w->left_out += count > w->capacity ? count - w->capacity : 0;
    return count > w->capacity ? w->end : w->samples + count * size;
}

static NEVER_INLINE uint8_t *pose_layer_in_full(uint8_t *next, pose_writer *w, uint32_t slot,
                                                const chart_layer *layer, const layer_state *state,
                                                stance_time now)
{
    return pose_layer(next, false, w, slot, layer, state, now);
}

static NEVER_INLINE uint8_t *pose_layer_compactly(uint8_t *next, pose_writer *w, uint32_t slot,
                                                  const chart_layer *layer, const layer_state *state,
                                                  stance_time now)
{
    return pose_layer(next, true, w, slot, layer, state, now);
}

// Fetches what the first few slots need all at once, since each miss would hold up a branch.
static NEVER_INLINE void prefetch_layers(const stance_group *group, uint32_t slot, uint32_t end)
{
    enum { FEW = 64 };
    const outgoing_clip *nodes = group->outgoing_nodes.nodes;
    for (end = end - slot > FEW ? slot + FEW : end; slot < end; slot++) {
        const uint8_t *bytes = record_bytes(group, slot);
        PREFETCH(bytes);
        PREFETCH_FROM(nodes, group->columns.outgoing[slot] * sizeof *nodes);
        for (const chart_layer *layer = group->chart->layers; layer < group->chart->layers_end; layer++)
            PREFETCH(bytes + layer->at + sizeof(layer_state) - 1);
    }
}

// The record of a free slot has only empty layers.
static ALWAYS_INLINE size_t pose_usual_slots(pose_writer *w, uint32_t slot, uint32_t end, bool is_compact)
{
    const stance_group *group = w->group;
    const stance_chart *chart = group->chart;
    uint8_t *next = w->samples;
    w->end = next + w->capacity * size_of_sample(is_compact);
    if (is_crowd(group))
        prefetch_layers(group, slot, end);
    for (const uint8_t *bytes = record_bytes(group, slot); slot < end; slot++, bytes += chart->record_size) {
        const stance_time now = clock_time((const record *)(const void *)bytes, &group->now);
        const chart_layer *layer = chart->layers;
        do {
            const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
            if (!UNLIKELY(now < state->fade_end)) {
                const chart_clip *clip = chart->edges[state->edge].clip;
                if (!clip || !(state->weight > 0))
                    continue;
                if (!UNLIKELY(clip->is_unusual) &&
                    add_current(&next, w->end, is_compact, chart, state,
                                lead_of_layer(layer, state, clip, slot, now, state->weight)))
                    continue;
            }
            next = (is_compact ? pose_layer_compactly : pose_layer_in_full)(next, w, slot, layer, state, now);
        } while (++layer < chart->layers_end);
    }
    return (size_t)(next - w->samples) / size_of_sample(is_compact) + w->left_out;
}

static ALWAYS_INLINE size_t write_poses(pose_writer w, uint32_t slot, size_t slot_count, bool is_compact)
{
    const stance_group *group = w.group;
    if (!group || slot >= group->slots)
        return 0;
    const uint32_t end = slot_count < group->slots - slot ? slot + (uint32_t)slot_count : group->slots;
    w.capacity = w.samples ? w.capacity : 0;
    if (!BUILT_FOR_SIZE && (is_compact || w.size == sizeof(stance_sample)) &&
        w.capacity - 1 < PTRDIFF_MAX / sizeof(stance_sample))
        return pose_usual_slots(&w, slot, end, is_compact);
    size_t count = 0;
    for (; slot < end; slot++)
        for (const chart_layer *layer = group->chart->layers; layer < group->chart->layers_end; layer++)
            count = pose_any_layer(&w, count, slot, layer, clock_time(record_of(group, slot), &group->now));
    return count;
}

size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                         stance_sample *samples, size_t capacity, size_t sample_size)
{
    return write_poses(
        (pose_writer){group, (uint8_t *)samples, sample_size ? capacity : 0, .size = sample_size}, first_slot,
        slot_count, false);
}

size_t stance_group_compact_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                 stance_compact_sample *samples, size_t capacity)
{
    return write_poses((pose_writer){group, (uint8_t *)samples, capacity, .size = 0}, first_slot, slot_count,
                       true);
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    return instance_is_alive(instance)
               ? stance_group_pose(instance.group, instance.slot, 1, samples, capacity, sample_size)
               : 0;
}
