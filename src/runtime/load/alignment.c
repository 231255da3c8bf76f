// Pairs off the markers of two clips, and chooses the clip on whose cycle a smooth blend's clips agree.
#include "runtime/load/alignment.h"

#include "runtime/load/derive.h"

static table_range cues_to_align(const chart_clip *clip)
{
    return (table_range){clip->cues.first, clip->cues.count <= ALIGNED_CUES ? clip->cues.count : 0};
}

// The lowest marker from `least` on that a clip has, or TABLE_NONE.
static uint32_t next_marker(const stance_chart *chart, const chart_clip *clip, uint32_t least)
{
    uint32_t next = TABLE_NONE;
    table_range cues = cues_to_align(clip);
    for (const chart_cue *cue = chart->cues + cues.first; cues.count--; cue++)
        next = cue->kind == CUE_MARKER && cue->id >= least && cue->id < next ? cue->id : next;
    return next;
}

INTERNAL bool share_a_marker(const stance_chart *chart, const chart_clip *a, const chart_clip *b)
{
    uint32_t name = 0;
    while ((name = next_marker(chart, a, name)) != TABLE_NONE && next_marker(chart, b, name) != name)
        name++;
    return name != TABLE_NONE;
}

// The positions that hold any of some markers, rising. A label is a sum that tells which are there.
typedef struct {
    stance_time at[ALIGNED_PLACES + 2];
    uint64_t labels[ALIGNED_PLACES + 2];
    uint32_t count;
} marked_places;

static void find_places(const stance_chart *chart, const chart_clip *clip, const uint32_t *names,
                        uint32_t name_count, bool is_cyclic, marked_places *places)
{
    places->count = 0;
    for (uint32_t i = clip->first_edge - 1; i <= clip->end_edge && places->count <= ALIGNED_PLACES + 1; i++) {
        const chart_edge *edge = &chart->edges[i];
        uint64_t label = edge->kind != EDGE_MARKED && !is_cyclic;
        for (const chart_cue *cue = chart->cues + edge->cues.first, *end = cue + edge->cues.count; cue < end;
             cue++)
            for (uint32_t k = 0; k < name_count; k++)
                label += cue->kind == CUE_MARKER && cue->id == names[k] ? UINT64_C(4) << 3 * k : 0;
        // A loop's end is its start.
        if (label && places->count &&
            (places->at[places->count - 1] == edge->position ||
             (is_cyclic && edge->position - places->at[0] == clip->length))) {
            places->labels[places->at[places->count - 1] == edge->position ? places->count - 1 : 0] += label;
        } else if (label) {
            places->at[places->count] = edge->position;
            places->labels[places->count++] = label;
        }
    }
}

// How far apart two places are round the cycle, in 1/TABLE_RATE_ONE.
static int64_t shift_between(stance_time a, const chart_clip *first, stance_time b, const chart_clip *second)
{
    int64_t apart = table_scale_time(a, TABLE_RATE_ONE, first->length) -
                    table_scale_time(b, TABLE_RATE_ONE, second->length);
    apart = apart < 0 ? -apart : apart;
    return apart < TABLE_RATE_ONE - apart ? apart : TABLE_RATE_ONE - apart;
}

// Returns 0, and writes nothing, if these markers do not come in the same order in both clips.
static uint32_t pair_places(const stance_chart *chart, const chart_clip *reference, const chart_clip *clip,
                            const uint32_t *names, uint32_t name_count, aligned_pair *pairs)
{
    const bool is_cyclic = reference->loops && clip->loops;
    marked_places ours, theirs;
    find_places(chart, reference, names, name_count, is_cyclic, &ours);
    find_places(chart, clip, names, name_count, is_cyclic, &theirs);
    const uint32_t count = ours.count == theirs.count && ours.count <= ALIGNED_PLACES ? ours.count : 0;
    uint32_t best = TABLE_NONE;
    int64_t least = INT64_MAX;
    for (uint32_t turn = 0; turn < (is_cyclic ? count : count > 0); turn++) {
        int64_t shift = 0;
        uint32_t i = 0;
        for (; i < count && ours.labels[i] == theirs.labels[(turn + i) % count]; i++)
            shift += shift_between(ours.at[i], reference, theirs.at[(turn + i) % count], clip);
        if (i == count && shift < least) {
            least = shift;
            best = turn;
        }
    }
    if (best == TABLE_NONE)
        return 0;
    for (uint32_t i = 0; i < count + is_cyclic; i++) {
        stance_time own = ours.at[i % count] + i / count * reference->length,
                    other = theirs.at[(best + i) % count] + (best + i) / count * clip->length;
        pairs[i] = (aligned_pair){{(double)own, (double)other}};
    }
    // The first pair is the nearer way round, so that both clips count the same cycles.
    double ahead =
        pairs[0].at[ON_CLIP] / (double)clip->length - pairs[0].at[ON_REFERENCE] / (double)reference->length;
    for (uint32_t i = 0; i <= count && is_cyclic; i++)
        pairs[i].at[ON_CLIP] += ahead > 0.5 ? -(double)clip->length : ahead < -0.5 ? (double)clip->length : 0;
    return count + is_cyclic;
}

INTERNAL uint32_t align_clips(const stance_chart *chart, const chart_clip *reference, const chart_clip *clip,
                              aligned_pair *pairs)
{
    uint32_t names[ALIGNED_NAMES], kept = 0, count = 2;
    pairs[0] = (aligned_pair){{0, 0}};
    pairs[1] = (aligned_pair){{(double)reference->length, (double)clip->length}};
    for (uint32_t name = 0, tries = 0;
         tries < ALIGNED_NAMES && (name = next_marker(chart, clip, name)) != TABLE_NONE; name++) {
        if (next_marker(chart, reference, name) != name)
            continue;
        names[kept] = name;
        uint32_t paired = pair_places(chart, reference, clip, names, kept + 1, pairs);
        count = paired ? paired : count;
        kept += paired > 0;
        tries++;
    }
    return count;
}

// The clips that share a smooth blend's cycle, in the order written.
typedef struct {
    chart_clip **clips;
    uint32_t count;
    uint32_t *listed_for; // for each clip, the latest blend that has it in the list, plus 1
} clip_list;

// NOLINTNEXTLINE(misc-no-recursion): blends nest TABLE_DEPTH_LIMIT deep at most
static void list_clips(stance_chart *chart, const chart_blend *blend, uint32_t outermost, clip_list *list)
{
    for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++) {
        if (node->blend) {
            list_clips(chart, node->blend, outermost, list);
        } else if (!node->is_free && list->listed_for[node->clip->index] != outermost + 1) {
            list->listed_for[node->clip->index] = outermost + 1;
            list->clips[list->count++] = &chart->clips[node->clip->index];
        }
    }
}

// Replaces each run of equal items by one, whose key ends in the length of the run.
static uint32_t count_runs(keyed *items, uint32_t count)
{
    uint32_t runs = 0;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && items[end].key == items[first].key && items[end].index == items[first].index)
            end++;
        items[runs++] = (keyed){items[first].key << 32 | (end - first), items[first].index};
    }
    return runs;
}

// The first clip that has the marker which most of them have equally often.
static const chart_clip *choose_reference(const stance_chart *chart, const clip_list *list, keyed *markers)
{
    uint32_t count = 0, best = 0, most = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        table_range cues = cues_to_align(list->clips[i]);
        for (const chart_cue *cue = chart->cues + cues.first; cues.count--; cue++)
            if (cue->kind == CUE_MARKER)
                markers[count++] = (keyed){cue->id, i};
    }
    sort_keyed(markers, count);
    count = count_runs(markers, count);
    sort_keyed(markers, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && markers[end].key == markers[first].key)
            end++;
        best = end - first > most ? markers[first].index : best;
        most = larger_of(most, end - first);
    }
    return list->clips[best];
}

// A clip keeps its pairs with the first reference that it meets. Those with any other are found when needed.
static bool align_blend(deriver *d, chart_blend *blend, const clip_list *list)
{
    const chart_clip *reference = blend->reference;
    for (uint32_t i = 0; i < list->count; i++) {
        chart_clip *clip = list->clips[i];
        aligned_pair pairs[ALIGNED_PLACES + 1];
        uint32_t count = clip == reference ? 0 : align_clips(d->chart, reference, clip, pairs);
        blend->is_uneven |= clip->is_unusual;
        for (uint32_t k = 0; k < count; k++) {
            double shift = pairs[k].at[ON_CLIP] / (double)clip->length -
                           pairs[k].at[ON_REFERENCE] / (double)reference->length;
            blend->is_uneven |= shift * shift > 1e-16;
        }
        aligned_pair *kept =
            count && !clip->reference ? pool_allocate(&d->chart->memory, count, sizeof *kept) : NULL;
        if (kept) {
            clip->reference = reference;
            clip->pairs = memcpy(kept, pairs, count * sizeof *kept);
            clip->pair_count = count;
        }
    }
    if ((blend->is_uneven || blend->has_free) && !blend->has_unusual_clips)
        draw_phase_lines(d->chart, blend, list->clips, list->count);
    return !d->chart->memory.failed;
}

INTERNAL bool derive_alignment(deriver *d)
{
    stance_chart *chart = d->chart;
    const uint32_t clips = d->table->count[TABLE_CLIPS], blends = d->table->count[TABLE_BLENDS];
    clip_list list = {pool_allocate(&d->scratch, clips, sizeof(chart_clip *)), 0,
                      pool_allocate(&d->scratch, clips, sizeof(uint32_t))};
    keyed *markers = pool_allocate(&d->scratch, 2 * (uint64_t)d->table->count[TABLE_MARKS], sizeof *markers);
    // The outermost go first, since theirs are the pairs that a pose needs.
    for (uint32_t i = blends; markers && i-- > 0;) {
        chart_blend *blend = &chart->blends[i];
        if (!(blend->flags & TABLE_SMOOTH))
            continue;
        list.count = 0;
        list_clips(chart, blend, i, &list);
        blend->reference = list.count ? choose_reference(chart, &list, markers) : NULL;
        if (!align_blend(d, blend, &list))
            return false;
    }
    for (chart_blend *blend = chart->blends; blend < chart->blends + blends; blend++)
        for (const chart_node *node = blend->nodes; node < blend->nodes + blend->node_count; node++)
            blend->is_uneven |= node->is_free || (node->blend && node->blend->is_uneven);
    return markers != NULL;
}
