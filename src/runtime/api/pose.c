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
    const stance_chart *chart;
    uint8_t *samples;
    size_t capacity, size;
    uint32_t slot; // that is being posed
    // For the usual layers: where the room ends, and how many samples have not fitted.
    uint8_t *end;
    size_t left_out;
} pose_writer;

// A sample, before it is written in either form.
typedef struct {
    const chart_layer *layer;
    const chart_clip *clip;
    stance_time time;
    double phase, rate, weight;
    uint32_t cycles, flags;
} posed_clip;

// Copies the fields of a sample from `first` to before `end`.
#define COPY_FIELDS(to, from, first, end)                            \
    memcpy((uint8_t *)(to) + offsetof(stance_sample, first),         \
           (const uint8_t *)(from) + offsetof(stance_sample, first), \
           offsetof(stance_sample, end) - offsetof(stance_sample, first))

static ALWAYS_INLINE void write_full(stance_sample *sample, const pose_writer *w, posed_clip it)
{
    sample->time = it.time;
    sample->phase = it.phase;
    sample->rate = it.rate;
    sample->weight = it.weight;
    sample->cycles = it.cycles;
    sample->flags = it.clip->sample_flags | it.flags;
    sample->slot = w->slot;
    if (BUILT_FOR_SIZE || UNLIKELY(it.layer != it.clip->usual_layer)) {
        name_sample(sample, it.layer, it.clip);
        sample->frame = it.clip->has_frames ? frame_at(&w->chart->table, it.clip->index, it.time) : 0;
        return;
    }
    COPY_FIELDS(sample, &it.clip->usual_sample, layer, time);
    COPY_FIELDS(sample, &it.clip->usual_sample, layer_name, cycles);
}

static ALWAYS_INLINE size_t size_of_sample(bool is_compact)
{
    return is_compact ? sizeof(stance_compact_sample) : sizeof(stance_sample);
}

// Returns where the next one goes.
static ALWAYS_INLINE uint8_t *write_sample(uint8_t *next, bool is_compact, const pose_writer *w,
                                           posed_clip it)
{
    if (is_compact)
        *(stance_compact_sample *)(void *)next = (stance_compact_sample){
            w->slot, (uint16_t)it.clip->index, (uint16_t)it.layer->index, (float)it.phase, (float)it.weight};
    else
        write_full((stance_sample *)(void *)next, w, it);
    return next + size_of_sample(is_compact);
}

static inline double at_most_one(double phase)
{
    return phase < 1 ? phase : 1;
}

// The time in a mix follows from the phase, within a flick.
static inline stance_time time_at_phase(const chart_clip *clip, double phase)
{
    return (stance_time)(phase * clip->flicks + 0x1p-10);
}

static size_t add_sample(const pose_writer *w, size_t count, posed_clip it, moment at)
{
    const chart_clip *clip = it.clip;
    stance_sample other;
    if (!(it.weight > 0) || count >= w->capacity)
        return count + (it.weight > 0);
    it.cycles = at.cycles;
    it.phase = at_most_one(phase_of(at.head));
    it.rate = rate_of_clip(at.head, clip->length);
    it.time =
        at.head.length == clip->length ? time_in_clip(at.head, clip->length) : time_at_phase(clip, it.phase);
    it.time = it.time < clip->length ? it.time : clip->length;
    if (clip->is_pingpong)
        it.time = time_in_span((spot){clip, it.time}, &it.rate);
    // A compact sample has no time for its phase to agree with.
    if (clip->is_pingpong || (w->size && at.head.length == clip->length))
        it.phase = (double)it.time / (double)clip->span;
    // A game that was built with another version of the struct gets what fits.
    const bool fits = !w->size || w->size == sizeof other;
    write_sample(fits ? w->samples + count * size_of_sample(!w->size) : (uint8_t *)&other, !w->size, w, it);
    if (UNLIKELY(!fits))
        write_element(w->samples, count, w->size, &other, sizeof other);
    return count + 1;
}

// Poses a layer in any state, after `count` samples. Returns the new count.
static NEVER_INLINE size_t pose_any_layer(const pose_writer *w, size_t count, const chart_layer *layer)
{
    const stance_time now = clock_time(record_of(w->group, w->slot), &w->group->now);
    layer_view view = view_layer(w->group, w->slot, record_bytes(w->group, w->slot), layer, now);
    const double fade = fade_progress(view.state, now);
    for (uint32_t i = 0; i < view.share_count; i++) {
        const share part = share_in(&view, i);
        const posed_clip it = {layer, &view.chart->clips[part.clip],
                               .weight = view.state->weight * fade * part.weight};
        count = add_sample(w, count, it, locate_share(&view, part));
    }
    for (const outgoing_clip *old = NULL; (old = next_outgoing(&view, old)) != NULL;) {
        const posed_clip it = {layer, &view.chart->clips[old->clip],
                               .weight = view.state->weight * (1 - fade) * old->weight,
                               .flags = STANCE_IS_OUTGOING};
        count = add_sample(w, count, it, locate_outgoing(&view, old));
    }
    return count;
}

// ---- The same, twice as fast, for the usual layer, whose clips all play forward. These return where the
// next sample goes, or NULL if the layer is not usual, a share has no weight, or there is no room ----

// For a clip that is on its own cycle.
static ALWAYS_INLINE uint8_t *add_alone(uint8_t *next, bool is_compact, const pose_writer *w, posed_clip it,
                                        int64_t position, int64_t rate)
{
    it.time = (stance_time)((uint64_t)position / TABLE_RATE_ONE);
    it.time = it.time < it.clip->length ? it.time : it.clip->length;
    it.phase =
        is_compact ? at_most_one((double)position / it.clip->cycle) : (double)it.time / it.clip->flicks;
    it.rate = (double)rate * (1.0 / TABLE_RATE_ONE);
    return write_sample(next, is_compact, w, it);
}

// For one that keeps to the phase of a playhead, whose cycle may have another length.
static ALWAYS_INLINE uint8_t *add_in_cycle(uint8_t *next, bool is_compact, const pose_writer *w,
                                           posed_clip it, playhead head)
{
    if (!is_compact && head.length == it.clip->length)
        return add_alone(next, false, w, it, head.position, head.rate);
    it.phase = at_most_one((double)head.position / ((double)head.length * TABLE_RATE_ONE));
    it.time = time_at_phase(it.clip, it.phase);
    it.rate = (double)head.rate * (1.0 / TABLE_RATE_ONE) / (double)head.length * it.clip->flicks;
    return write_sample(next, is_compact, w, it);
}

static ALWAYS_INLINE playhead head_of_mix(const uint8_t *bytes, const chart_layer *layer,
                                          const layer_state *state, stance_time now)
{
    return (playhead){position_at(state, now), state->rate,
                      ((const layer_motion *)(const void *)(bytes + layer->motion_at))->length};
}

// For a mix whose clips are aligned on markers, and so each have a phase of their own.
static ALWAYS_INLINE uint8_t *add_uneven_mix(uint8_t *next, bool is_compact, const pose_writer *w,
                                             const chart_layer *layer, const layer_state *state,
                                             stance_time now, double weight)
{
    const uint8_t *bytes = (const uint8_t *)state - layer->at;
    const chart_edge *edge = &w->chart->edges[state->edge];
    const chart_blend *blend = w->chart->plays[state->play].blend;
    const playhead head = head_of_mix(bytes, layer, state, now);
    const share *part = (const share *)(const void *)(bytes + layer->shares_at),
                *end = part + state->share_count;
    const double phase = (double)head.position / ((double)head.length * TABLE_RATE_ONE);
    if (parked_in(bytes, layer))
        return NULL;
    do {
        const chart_clip *clip = &w->chart->clips[part->clip];
        const phase_line *line = clip == edge->clip ? &SAME_PHASE : line_of(clip, blend, edge);
        moment at = {head, state->cycles};
        if (UNLIKELY(!line || part->is_free || next >= w->end))
            return NULL;
        if (clip != edge->clip)
            move_to_position(&at, clip, stretch_on_line(*line, clip, phase, 0).position);
        const posed_clip it = {layer, clip, .weight = weight * part->weight, .cycles = at.cycles};
        next = it.weight > 0 ? add_in_cycle(next, is_compact, w, it, at.head) : next;
    } while (++part < end);
    return next;
}

// This and add_fade are calls, which leaves the registers to the usual cases.
static NEVER_INLINE uint8_t *add_uneven(uint8_t *next, const pose_writer *w, const chart_layer *layer,
                                        const layer_state *state, stance_time now, double weight)
{
    return w->size ? add_uneven_mix(next, false, w, layer, state, now, weight)
                   : add_uneven_mix(next, true, w, layer, state, now, weight);
}

static ALWAYS_INLINE uint8_t *add_mix(uint8_t *next, bool is_compact, const pose_writer *w,
                                      const chart_layer *layer, const layer_state *state, stance_time now,
                                      double weight)
{
    if (w->chart->plays[state->play].is_uneven)
        return add_uneven(next, w, layer, state, now, weight);
    const uint8_t *bytes = (const uint8_t *)state - layer->at;
    const playhead head = head_of_mix(bytes, layer, state, now);
    const share *part = (const share *)(const void *)(bytes + layer->shares_at),
                *end = part + state->share_count;
    const double phase = at_most_one((double)head.position / ((double)head.length * TABLE_RATE_ONE)),
                 rate = (double)head.rate * (1.0 / TABLE_RATE_ONE) / (double)head.length;
    do {
        const chart_clip *clip = &w->chart->clips[part->clip];
        posed_clip it = {layer, clip, .phase = phase, .weight = weight * part->weight,
                         .cycles = state->cycles};
        it.time = time_at_phase(clip, phase);
        it.rate = rate * clip->flicks;
        if (UNLIKELY(next >= w->end || !(it.weight > 0)))
            return NULL;
        next = !is_compact && UNLIKELY((double)head.length == clip->flicks)
                   ? add_alone(next, false, w, it, position_at(state, now), state->rate)
                   : write_sample(next, is_compact, w, it);
    } while (++part < end);
    return next;
}

// The layer is not empty, and `weight` is above 0.
static ALWAYS_INLINE uint8_t *add_current(uint8_t *next, bool is_compact, const pose_writer *w,
                                          const chart_layer *layer, const layer_state *state, stance_time now,
                                          double weight)
{
    const chart_clip *clip = w->chart->edges[state->edge].clip;
    if (UNLIKELY(clip->is_unusual || next >= w->end))
        return NULL;
    if (state->share_count)
        return add_mix(next, is_compact, w, layer, state, now, weight);
    const posed_clip it = {layer, clip, .weight = weight, .cycles = state->cycles};
    return add_alone(next, is_compact, w, it, position_at(state, now), state->rate);
}

static ALWAYS_INLINE uint8_t *add_fading(uint8_t *next, bool is_compact, const pose_writer *w,
                                         const chart_layer *layer, const layer_state *state, stance_time now)
{
    const double fade = fade_progress(state, now), weight = state->weight * fade,
                 rest = state->weight * (1 - fade);
    const stance_time passed = time_in_fade(state, now);
    if (state->edge && weight > 0 && !(next = add_current(next, is_compact, w, layer, state, now, weight)))
        return NULL;
    const outgoing_clip *nodes = w->group->outgoing_nodes.nodes;
    for (uint32_t node = w->group->columns.outgoing[w->slot]; node; node = nodes[node].next) {
        const outgoing_clip *old = &nodes[node];
        if (old->layer != layer->number || !(rest * old->weight > 0))
            continue;
        const chart_clip *clip = &w->chart->clips[old->clip];
        moment at = {old->head, old->cycles};
        if (UNLIKELY(old->follows || clip->is_unusual || at.head.length > USUAL_CYCLE_LIMIT ||
                     next >= w->end))
            return NULL;
        coast(&at.head, &at.cycles, clip->loops, passed);
        posed_clip it = {layer, clip, .weight = rest * old->weight, .cycles = at.cycles, STANCE_IS_OUTGOING};
        next = add_in_cycle(next, is_compact, w, it, at.head);
    }
    return next;
}

static NEVER_INLINE uint8_t *add_fade(uint8_t *next, const pose_writer *w, const chart_layer *layer,
                                      const layer_state *state, stance_time now)
{
    return w->size ? add_fading(next, false, w, layer, state, now)
                   : add_fading(next, true, w, layer, state, now);
}

// What does not fit is counted in `w`.
static NEVER_INLINE uint8_t *add_unusual(const uint8_t *next, pose_writer *w, const chart_layer *layer)
{
    const size_t size = size_of_sample(!w->size),
                 count = pose_any_layer(w, (size_t)(next - w->samples) / size, layer);
    w->left_out += count > w->capacity ? count - w->capacity : 0;
    return count > w->capacity ? w->end : w->samples + count * size;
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
static ALWAYS_INLINE size_t pose_usual_slots(pose_writer *w, uint32_t end, bool is_compact,
                                             bool has_one_layer)
{
    const stance_group *group = w->group;
    uint8_t *next = w->samples;
    scaled_time clock = unscaled_time(&group->now);
    w->end = next + w->capacity * size_of_sample(is_compact);
    if (is_crowd(group))
        prefetch_layers(group, w->slot, end);
    for (const uint8_t *bytes = record_bytes(group, w->slot); w->slot < end;
         w->slot++, bytes += w->chart->record_size) {
        const record *r = (const record *)(const void *)bytes;
        // In the shorter loop of a compact pose, keeping the last scale costs more than it saves.
        const stance_time now =
            is_compact ? clock_time(r, &w->group->now) : clock_time_among(r, &w->group->now, &clock);
        const chart_layer *layer = w->chart->layers;
        do {
            const layer_state *state = (const layer_state *)(const void *)(bytes + layer->at);
            uint8_t *after;
            if (UNLIKELY(now < state->fade_end))
                after = add_fade(next, w, layer, state, now);
            else if (state->edge && state->weight > 0)
                after = add_current(next, is_compact, w, layer, state, now, state->weight);
            else
                continue;
            next = UNLIKELY(!after) ? add_unusual(next, w, layer) : after;
        } while (!has_one_layer && ++layer < w->chart->layers_end);
    }
    return (size_t)(next - w->samples) / size_of_sample(is_compact) + w->left_out;
}

static ALWAYS_INLINE size_t write_poses(const stance_group *group, uint32_t slot, size_t slot_count,
                                        void *samples, size_t capacity, size_t size, bool is_compact)
{
    if (!group || slot >= group->slots)
        return 0;
    const uint32_t end = slot_count < group->slots - slot ? slot + (uint32_t)slot_count : group->slots;
    pose_writer w = {group, group->chart, samples, samples ? capacity : 0, size, .slot = slot};
    if (!BUILT_FOR_SIZE && (is_compact || size == sizeof(stance_sample)) &&
        w.capacity - 1 < PTRDIFF_MAX / sizeof(stance_sample))
        return group->chart->layer_count == 1 ? pose_usual_slots(&w, end, is_compact, true)
                                              : pose_usual_slots(&w, end, is_compact, false);
    size_t count = 0;
    for (; w.slot < end; w.slot++)
        for (const chart_layer *layer = group->chart->layers; layer < group->chart->layers_end; layer++)
            count = pose_any_layer(&w, count, layer);
    return count;
}

size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                         stance_sample *samples, size_t capacity, size_t sample_size)
{
    return write_poses(group, first_slot, slot_count, samples, sample_size ? capacity : 0, sample_size,
                       false);
}

size_t stance_group_compact_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                 stance_compact_sample *samples, size_t capacity)
{
    return write_poses(group, first_slot, slot_count, samples, capacity, 0, true);
}

size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity, size_t sample_size)
{
    return instance_is_alive(instance)
               ? stance_group_pose(instance.group, instance.slot, 1, samples, capacity, sample_size)
               : 0;
}
