// Alignment: which position in one clip goes with which in another, by the markers that they share.
#ifndef RUNTIME_LOAD_ALIGNMENT_H
#define RUNTIME_LOAD_ALIGNMENT_H

#include "runtime/load/chart.h"

// The most positions and names that count, and the most cues that a clip can have and still be aligned.
enum { ALIGNED_PLACES = 64, ALIGNED_NAMES = 16, ALIGNED_CUES = 256 };

enum { ON_REFERENCE, ON_CLIP };

// Writes pairs of positions that rise in both forward clips and span one cycle of each, and returns how many.
// `pairs` has room for ALIGNED_PLACES + 1.
INTERNAL uint32_t align_clips(const stance_chart *chart, const chart_clip *reference, const chart_clip *clip,
                              aligned_pair *pairs);

// Whether two clips have a marker of one name.
INTERNAL bool share_a_marker(const stance_chart *chart, const chart_clip *a, const chart_clip *b);

// ---- mapping.c ----

// The part of a flick that keeps a position on its side of a marker.
#define CLEAR_OF_MARK 0x1p-10

// A move in a forward clip, in flicks. It may start and end outside the cycle.
typedef struct {
    double position, way;
    bool may_bend; // its speed may change on the way
    bool repeats;  // though the clip is a one-shot; of a stretch to be carried, that it may
} clip_stretch;

// The stretch of `clip` that is aligned with one of `from`, by way of the reference.
INTERNAL clip_stretch carry_stretch(const stance_chart *chart, const chart_clip *from, clip_stretch stretch,
                                    const chart_clip *reference, const chart_clip *clip);

// Gives a smooth blend its `lines`, unless its clips are many or are lined up in another.
INTERNAL void draw_phase_lines(stance_chart *chart, chart_blend *blend, chart_clip *const *clips,
                               uint32_t count);

#endif
