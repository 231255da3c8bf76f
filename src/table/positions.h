// Positions in a clip, as the runtime, the linter and the verifier all reckon them.
#ifndef TABLE_POSITIONS_H
#define TABLE_POSITIONS_H

#include "table/table.h"

// A pingpong's cycle is there and back.
static inline int64_t table_cycle(const table_clip *clip)
{
    return clip->loop == TABLE_PINGPONG ? 2 * clip->length : clip->length;
}

// Positions this near each other, in a cycle of this length, differ only by rounding.
static inline int64_t table_rounding(int64_t cycle)
{
    return (cycle >> 18) + 1;
}

// Where one of a clip's frames starts.
INTERNAL int64_t table_clip_frame(const table *t, const table_clip *clip, uint32_t number);

// How far a playhead has gone in its cycle, from the end at which it starts.
typedef struct {
    const table_clip *clip; // NULL for an empty layer
    int64_t gone;
    bool is_backward;
} table_playhead;

// The way to its end, or to its turn.
INTERNAL int64_t table_remaining(table_playhead head);

INTERNAL bool table_passes_test(const table_playhead_test *test, table_playhead head);

// The first value of `gone` after the playhead's, and before `until`, at which a test gives another answer;
// else `until`. The layer is not empty.
INTERNAL int64_t table_test_changes_at(const table_playhead_test *test, table_playhead head, int64_t until);

#endif
