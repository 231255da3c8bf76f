// Maps positions from one clip to another along their pairs, and tabulates that for the clips of a blend.
#include "runtime/load/alignment.h"

// Where a position is carried to. The map goes on at this slope for `room` more of what it maps.
typedef struct {
    double position, slope, room;
} carried;

// The map repeats with each cycle, so it never jumps.
static ALWAYS_INLINE carried map_along(const aligned_pair *pairs, uint32_t count, size_t from,
                                       double position)
{
    const size_t to = !from;
    const aligned_pair *last = pairs + count - 1;
    double moved = 0;
    for (size_t turns = 0; turns < 2 && (position < pairs->at[from] || position > last->at[from]); turns++) {
        const double turn = position < pairs->at[from] ? 1 : -1;
        moved -= turn * (last->at[to] - pairs->at[to]);
        position += turn * (last->at[from] - pairs->at[from]);
    }
    while (pairs + 1 < last && pairs[1].at[from] <= position)
        pairs++;
    const double past = position - pairs->at[from], width = pairs[1].at[from] - pairs->at[from],
                 height = pairs[1].at[to] - pairs->at[to], slope = height / width;
    if (UNLIKELY(!(past > 0 && past < width)))
        return (carried){moved + pairs[past > 0].at[to], 0, 0};
    double way = past * slope;
    way = way > CLEAR_OF_MARK ? way : CLEAR_OF_MARK;
    way = way < height - CLEAR_OF_MARK ? way : height - CLEAR_OF_MARK;
    return (carried){moved + pairs->at[to] + way, slope, width - past};
}

static NEVER_INLINE carried map_along_new_pairs(const stance_chart *chart, const chart_clip *reference,
                                                const chart_clip *clip, size_t from, double position)
{
    aligned_pair pairs[ALIGNED_PLACES + 1];
    return map_along(pairs, align_clips(chart, reference, clip, pairs), from, position);
}

static carried map_between(const stance_chart *chart, const chart_clip *reference, const chart_clip *clip,
                           size_t from, double position)
{
    return clip == reference ? (carried){position, 1, DBL_MAX}
           : UNLIKELY(clip->reference != reference)
               ? map_along_new_pairs(chart, reference, clip, from, position)
               : map_along(clip->pairs, clip->pair_count, from, position);
}

// Only a loop can take up a position in another cycle, so a one-shot of a blend starts again with each cycle
// of a reference.
static inline bool starts_again(const chart_clip *from, const chart_clip *reference, const chart_clip *clip)
{
    return !clip->loops && from->loops && reference->loops && from != reference;
}

// What brings a position back into the reference's cycle.
static double shift_into(const chart_clip *reference, double position)
{
    return position < 0 ? reference->flicks : position >= reference->flicks ? -reference->flicks : 0;
}

INTERNAL clip_stretch carry_stretch(const stance_chart *chart, const chart_clip *from, clip_stretch stretch,
                                    const chart_clip *reference, const chart_clip *clip)
{
    const bool repeats = stretch.repeats && starts_again(from, reference, clip);
    const carried shared = map_between(chart, reference, from, ON_CLIP, stretch.position);
    const double shift = repeats ? shift_into(reference, shared.position) : 0;
    const carried own = map_between(chart, reference, clip, ON_REFERENCE, shared.position + shift);
    if (stretch.way >= 0 && stretch.way <= shared.room && stretch.way * shared.slope <= own.room)
        return (clip_stretch){own.position, stretch.way * shared.slope * own.slope, false, repeats};
    const double end = map_between(chart, reference, from, ON_CLIP, stretch.position + stretch.way).position;
    return (clip_stretch){
        own.position, map_between(chart, reference, clip, ON_REFERENCE, end + shift).position - own.position,
        true, repeats};
}

// Finds the line that holds from just after one edge to just before the next. False if the map bends there.
static bool find_line(const stance_chart *chart, const chart_edge *edge, const chart_clip *reference,
                      const chart_clip *clip, phase_line *line)
{
    const chart_clip *lead = edge->clip;
    const clip_stretch own = {(double)edge[-1].position + 1, (double)(edge->position - edge[-1].position) - 2,
                              false, true};
    if (own.way <= 0)
        return false;
    const clip_stretch other = carry_stretch(chart, lead, own, reference, clip);
    const double slope = other.way / own.way;
    *line = clip == lead ? (phase_line){1, 0}
                         : (phase_line){slope * lead->flicks / clip->flicks,
                                        (other.position - slope * own.position) / clip->flicks};
    return clip == lead || !(other.may_bend || other.repeats);
}

INTERNAL void draw_phase_lines(stance_chart *chart, chart_blend *blend, chart_clip *const *clips,
                               uint32_t count)
{
    enum { MOST_CLIPS = 32 };
    uint32_t next = 1, edges = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (count > MOST_CLIPS || clips[i]->lined_up_in || clips[i]->cues.count > ALIGNED_CUES ||
            (clips[i] != blend->reference && clips[i]->reference != blend->reference))
            return;
        edges += clips[i]->end_edge + 1 - clips[i]->first_edge;
    }
    phase_line *lines = pool_allocate(&chart->memory, next + edges * count, sizeof *lines);
    blend->lines = lines;
    for (uint32_t i = 0; lines && i < count; i++) {
        clips[i]->lined_up_in = blend;
        clips[i]->place = i;
        for (uint32_t edge = clips[i]->first_edge; edge <= clips[i]->end_edge; edge++, next += count) {
            uint32_t found = 0;
            while (found < count && find_line(chart, &chart->edges[edge], blend->reference, clips[found],
                                              &lines[next + found]))
                found++;
            chart->edges[edge].first_line = found == count ? next : 0;
        }
    }
}
