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

// The map repeats with each cycle, so it never jumps.
static inline double map_along(const aligned_pair *pairs, uint32_t count, size_t from, double position)
{
    const size_t to = !from;
    const aligned_pair *last = pairs + count - 1;
    const double cycle = last->at[from] - pairs->at[from], other_cycle = last->at[to] - pairs->at[to];
    double moved = 0;
    for (size_t turns = 0; turns < 2 && (position < pairs->at[from] || position > last->at[from]); turns++) {
        moved += position < pairs->at[from] ? -other_cycle : other_cycle;
        position += position < pairs->at[from] ? cycle : -cycle;
    }
    while (pairs + 1 < last && pairs[1].at[from] <= position)
        pairs++;
    const double past = position - pairs->at[from], width = pairs[1].at[from] - pairs->at[from],
                 room = pairs[1].at[to] - pairs->at[to];
    double way = past * room / width;
    way = !(past > 0)                  ? 0
          : past >= width              ? room
          : way < CLEAR_OF_MARK        ? CLEAR_OF_MARK
          : way > room - CLEAR_OF_MARK ? room - CLEAR_OF_MARK
                                       : way;
    return moved + pairs->at[to] + way;
}

static NEVER_INLINE double map_along_new_pairs(const stance_chart *chart, const chart_clip *reference,
                                               const chart_clip *clip, size_t from, double position)
{
    aligned_pair pairs[ALIGNED_PLACES + 1];
    return map_along(pairs, align_clips(chart, reference, clip, pairs), from, position);
}

static inline double map_between(const stance_chart *chart, const chart_clip *reference,
                                 const chart_clip *clip, size_t from, double position)
{
    return clip == reference              ? position
           : clip->reference == reference ? map_along(clip->pairs, clip->pair_count, from, position)
                                          : map_along_new_pairs(chart, reference, clip, from, position);
}

INTERNAL double position_in_reference(const stance_chart *chart, exact_spot from, const chart_clip *reference)
{
    return map_between(chart, reference, from.clip, ON_CLIP, from.position);
}

INTERNAL double position_from_reference(const stance_chart *chart, const chart_clip *from, exact_spot shared,
                                        const chart_clip *clip)
{
    // Only a loop can take up a position in another cycle.
    if (!clip->loops && from->loops && shared.clip->loops && from != shared.clip) {
        const double cycle = (double)shared.clip->length;
        shared.position += shared.position < 0 ? cycle : shared.position >= cycle ? -cycle : 0;
    }
    return map_between(chart, shared.clip, clip, ON_REFERENCE, shared.position);
}

INTERNAL double carry_over(const stance_chart *chart, exact_spot from, const chart_clip *reference,
                           const chart_clip *clip)
{
    return position_from_reference(
        chart, from.clip, (exact_spot){reference, position_in_reference(chart, from, reference)}, clip);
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
