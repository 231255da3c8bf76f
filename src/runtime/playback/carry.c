// Carries a position over from one clip into another that is aligned with it.
#include "runtime/load/alignment.h"
#include "runtime/playback/playhead.h"

// Parts of a flick: the least that keeps a position on its side of a marker, and what rounding may lose.
#define CLEAR_OF_MARK 0x1p-10
#define LOST_IN_ROUNDING 0x1p-12

INTERNAL stance_time fit_position(const chart_clip *clip, stance_time position)
{
    if (clip->loops)
        return (position % clip->length + clip->length) % clip->length;
    return position < 0 ? 0 : position > clip->length ? clip->length : position;
}

INTERNAL stance_time handled_position(const chart_edge *edge, playhead head)
{
    stance_time position = time_in_clip(head, edge->clip->length);
    if (edge->kind == EDGE_MARKED && position >= edge->position)
        return edge->position - 1;
    return position < edge[-1].position ? edge[-1].position : position;
}

INTERNAL exact_spot shared_spot(const instance_context *c, const chart_layer *layer)
{
    const layer_state *state = state_of(c, layer);
    const chart_edge *edge = next_edge(c, state);
    const free_clock *parked = parked_cycle(c, layer);
    if (!edge->clip || parked)
        return parked ? (exact_spot){&c->chart->clips[parked->parked_clip - 1], parked->parked_position}
                      : (exact_spot){0};
    playhead head = layer_playhead(c, layer);
    const double length = (double)edge->clip->length, least = (double)edge[-1].position;
    double position = (double)head.position / (double)units_of_cycle(head.length) * length;
    // As in handled_position, the edges decide.
    double most =
        (double)edge->position - (edge->kind == EDGE_MARKED && state->due > c->now ? CLEAR_OF_MARK : 0);
    position = position < least ? least : position > most ? most : position;
    return (exact_spot){&c->chart->clips[edge->clip->index],
                        edge->clip->is_backward ? length - position : position};
}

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

static NEVER_INLINE double map_along_new_pairs(const stance_chart *chart, const chart_clip *reference,
                                               const chart_clip *clip, size_t from, double position)
{
    aligned_pair pairs[ALIGNED_PLACES + 1];
    return map_along(pairs, align_clips(chart, reference, clip, pairs), from, position).position;
}

static ALWAYS_INLINE carried map_between(const stance_chart *chart, const chart_clip *reference,
                                         const chart_clip *clip, size_t from, double position)
{
    return clip == reference ? (carried){position, 1, DBL_MAX}
           : UNLIKELY(clip->reference != reference)
               ? (carried){map_along_new_pairs(chart, reference, clip, from, position), 0, 0}
               : map_along(clip->pairs, clip->pair_count, from, position);
}

// Only a loop can take up a position in another cycle, so a one-shot starts again with each cycle of a
// reference.
static inline bool starts_again(const chart_clip *from, const chart_clip *reference, const chart_clip *clip)
{
    return !clip->loops && from->loops && reference->loops && from != reference;
}

static NEVER_INLINE clip_stretch carry_both_ends(const stance_chart *chart, const chart_clip *from,
                                                 clip_stretch stretch, const chart_clip *reference,
                                                 const chart_clip *clip)
{
    const bool repeats = starts_again(from, reference, clip);
    double ends[2], shift = 0;
    for (size_t i = 0; i < 2; i++) {
        const double shared =
            map_between(chart, reference, from, ON_CLIP, stretch.position + (i ? stretch.way : 0)).position;
        if (repeats && !i)
            shift = shared < 0 ? reference->flicks : shared >= reference->flicks ? -reference->flicks : 0;
        ends[i] = map_between(chart, reference, clip, ON_REFERENCE, shared + shift).position;
    }
    return (clip_stretch){ends[0], ends[1] - ends[0], true, repeats};
}

INTERNAL_ALWAYS_INLINE clip_stretch carry_stretch(const stance_chart *chart, const chart_clip *from,
                                                  clip_stretch stretch, const chart_clip *reference,
                                                  const chart_clip *clip)
{
    const carried shared = map_between(chart, reference, from, ON_CLIP, stretch.position),
                  own = map_between(chart, reference, clip, ON_REFERENCE, shared.position);
    if (UNLIKELY(stretch.way < 0 || stretch.way > shared.room || stretch.way * shared.slope > own.room ||
                 starts_again(from, reference, clip)))
        return carry_both_ends(chart, from, stretch, reference, clip);
    return (clip_stretch){own.position, stretch.way * shared.slope * own.slope, false, false};
}

INTERNAL double carry_over(const stance_chart *chart, exact_spot from, const chart_clip *reference,
                           const chart_clip *clip)
{
    return carry_both_ends(chart, from.clip, (clip_stretch){.position = from.position}, reference, clip)
        .position;
}

INTERNAL spot entry_spot(exact_spot place, bool is_backward, uint32_t *cycles)
{
    const chart_clip *clip = is_backward ? place.clip->reverse : place.clip;
    stance_time whole = whole_below((is_backward ? (double)clip->length - place.position : place.position) +
                                    LOST_IN_ROUNDING);
    spot entry = {clip, fit_position(clip, whole)};
    if (clip->loops)
        *cycles += (uint32_t)((is_backward ? entry.position - whole : whole - entry.position) / clip->length);
    return entry;
}
