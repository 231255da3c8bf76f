// Works out each clip's edges, forward and backward, and its curves and travels.
#include "runtime/load/derive.h"

// The factors of TABLE_RATE_ONE go in the order that keeps decimal rates exact the longest.
INTERNAL int64_t units_of_long_cycle(stance_time length)
{
    static const uint8_t factors[] = {7, 7, 3, 3, 2, 2, 2, 2, 2, 5, 5, 2};
    int64_t units = TABLE_RATE_ONE;
    for (size_t i = 0; i < sizeof factors && length > CYCLE_LIMIT / units; i++)
        units /= factors[i];
    return units;
}

// A cue's key is its position and then its kind.
enum { CUE_KINDS = 4 };

static uint32_t sort_cues(const table *t, const chart_clip *clip, keyed *cues)
{
    const table_range marks = t->clips[clip->index].marks;
    uint32_t count = 0;
    for (uint32_t i = marks.first; i < marks.first + marks.count; i++) {
        const table_mark *mark = &t->marks[i];
        // A pingpong passes a mark on both ways, but one at an end only once.
        const uint32_t passes = clip->is_pingpong && (mark->is_window || mark->start % clip->span) ? 2 : 1;
        for (uint32_t pass = 0; pass < passes; pass++) {
            const bool is_mirrored = pass != clip->is_backward;
            uint64_t start = (uint64_t)(is_mirrored ? clip->length - mark->end : mark->start);
            cues[count++] = (keyed){start * CUE_KINDS + (mark->is_window ? CUE_OPEN : CUE_MARKER), i};
            if (mark->is_window)
                cues[count++] =
                    (keyed){(start + (uint64_t)(mark->end - mark->start)) * CUE_KINDS + CUE_CLOSE, i};
        }
    }
    sort_keyed(cues, count);
    return count;
}

typedef struct {
    keyed *sorted;
    bool *is_open; // for each window
    uint32_t cue_count;
} edge_builder;

static chart_edge *add_edge(stance_chart *chart, const chart_clip *clip, uint32_t kind, stance_time position)
{
    chart_edge *edge = &chart->edges[chart->edge_count++];
    const double phase = position < clip->length ? (double)position / (double)clip->length : 1.5;
    *edge = (chart_edge){clip, position, phase, .kind = kind};
    return edge;
}

static bool derive_marked_edges(deriver *d, edge_builder *builder, chart_clip *clip)
{
    stance_chart *chart = d->chart;
    uint32_t count = sort_cues(d->table, clip, builder->sorted);
    clip->cues = (table_range){builder->cue_count, count};
    uint64_t open_windows = 0;
    chart_edge *edge = NULL;
    for (const keyed *next = builder->sorted; count--; next++) {
        stance_time position = (stance_time)(next->key / CUE_KINDS);
        chart_cue cue = {(uint32_t)(next->key % CUE_KINDS), d->table->marks[next->index].id};
        if (!edge || position != edge->position) {
            edge = add_edge(chart, clip, EDGE_MARKED, position);
            edge->open_windows = open_windows;
            edge->cues.first = builder->cue_count;
        }
        chart->most_cues = larger_of(chart->most_cues, ++edge->cues.count);
        chart->cues[builder->cue_count++] = cue;
        uint64_t phase;
        memcpy(&phase, &edge->phase, sizeof phase);
        clip->shape = ((clip->shape ^ clip->shape >> 29 ^ phase) * UINT64_C(0x9E3779B97F4A7C15) +
                       (uint64_t)cue.id * CUE_KINDS + cue.kind + 1) *
                      UINT64_C(0xC2B2AE3D27D4EB4F);
        if (cue.kind == CUE_MARKER)
            continue;
        if (cue.kind == CUE_OPEN && builder->is_open[cue.id])
            return derive_fail(d, STANCE_ERROR_DAMAGED, "a window overlaps another of its name");
        builder->is_open[cue.id] = cue.kind == CUE_OPEN;
        clip->has_windows = true;
        // Windows that share a bit can only set it.
        open_windows |= UINT64_C(1) << cue.id % 64;
        open_windows ^=
            cue.kind == CUE_CLOSE && d->table->count[TABLE_WINDOWS] <= 64 ? UINT64_C(1) << cue.id : 0;
    }
    return true;
}

static void describe_clip(stance_chart *chart, chart_clip *clip, uint32_t index, bool is_backward)
{
    const table *t = &chart->table;
    const table_clip *written = &t->clips[index];
    const bool is_pingpong = written->loop == TABLE_PINGPONG;
    const stance_time length = table_cycle(written);
    const int64_t units = units_in_a_flick(length);
    uint32_t first_travel = written->tracks.first, end = first_travel + written->tracks.count;
    while (first_travel < end && !t->tracks[first_travel].is_travel)
        first_travel++;
    clip->length = length;
    clip->span = written->length;
    clip->units = units;
    clip->flicks = (double)length;
    clip->cycle = (double)(length * units);
    clip->pace_factor = written->stride > 0 ? (double)length / (double)STANCE_SECOND / written->stride : 0;
    clip->stride = written->stride;
    clip->id = chart->names[STANCE_ITEM_MOTION][index].id;
    clip->name = chart->names[STANCE_ITEM_MOTION][index].name;
    clip->index = index;
    clip->sample_flags = (written->loop ? STANCE_IS_LOOP : 0) | (is_pingpong ? STANCE_IS_PINGPONG : 0);
    clip->loops = written->loop;
    clip->has_stride = written->stride > 0;
    clip->has_frames = written->frame_count || written->frames.count;
    clip->is_backward = is_backward;
    clip->is_pingpong = is_pingpong;
    clip->is_unusual = is_backward || is_pingpong || units != TABLE_RATE_ONE;
    clip->folds = is_backward || is_pingpong;
    clip->reverse = &chart->clips[is_backward ? index : t->count[TABLE_CLIPS] + index];
    clip->shape = written->loop != TABLE_ONCE;
    clip->curves = chart->tracks + written->tracks.first;
    clip->travels = chart->tracks + first_travel;
    clip->tracks_end = chart->tracks + end;
}

static bool derive_tracks(deriver *d)
{
    const table *t = d->table;
    chart_key *keys = pool_allocate(&d->chart->memory, t->count[TABLE_KEYS], sizeof *keys);
    if (!keys || !DERIVE_ARRAY(d, tracks, t->count[TABLE_TRACKS]))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_TRACKS]; i++) {
        const table_range range = t->tracks[i].keys;
        chart_key *first = keys + range.first, *last = first + range.count - 1;
        for (chart_key *key = first; key <= last; key++) {
            *key = (chart_key){(double)t->keys[key - keys].time, t->keys[key - keys].value};
            // Late in a clip of many months, two times can round to one.
            if (key > first && key->time <= key[-1].time)
                key->time = key[-1].time * (1 + DBL_EPSILON);
        }
        d->chart->tracks[i] =
            (chart_track){first, last, (range.count - 1) / (last->time - first->time + 1), t->tracks[i].id};
    }
    return true;
}

INTERNAL bool derive_clips(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t clips = t->count[TABLE_CLIPS], most_cues = 0;
    for (const table_clip *clip = t->clips; clip < t->clips + clips; clip++)
        for (uint32_t i = 0; i < clip->marks.count; i++)
            most_cues += (1 + t->marks[clip->marks.first + i].is_window) << (clip->loop == TABLE_PINGPONG);
    edge_builder builder = {pool_allocate(&d->scratch, most_cues, sizeof(keyed)),
                            pool_allocate(&d->scratch, t->count[TABLE_WINDOWS], sizeof(bool)), 0};
    if (!builder.sorted || !builder.is_open || !derive_tracks(d) || !DERIVE_ARRAY(d, clips, 2 * clips) ||
        !DERIVE_ARRAY(d, cues, 2 * most_cues) || !DERIVE_ARRAY(d, edges, 1 + 4 * clips + 2 * most_cues))
        return false;
    chart->edge_count = 1;
    for (uint32_t i = 0; i < 2 * clips; i++) {
        chart_clip *clip = &chart->clips[i];
        describe_clip(chart, clip, i % clips, i >= clips);
        add_edge(chart, clip, EDGE_START, 0);
        clip->first_edge = chart->edge_count;
        if (!derive_marked_edges(d, &builder, clip))
            return false;
        clip->end_edge = chart->edge_count;
        add_edge(chart, clip, EDGE_END, clip->length);
    }
    return true;
}
