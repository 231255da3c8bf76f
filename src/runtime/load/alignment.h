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

#endif
