// Keeps the latest text of a recording in fixed memory.
//
// A replay can only start at a `load` line. So the recorder adds one from time to time, and the ring marks
// where those are. Writing out starts at the last mark that is old enough, and leaves out the later lines
// that were added only to be marked: with those, an edit of the chart could never change how the replay ends.
#ifndef RECORD_RING_H
#define RECORD_RING_H

#include "record/internals.h"
#include "table/spelling.h"

// A mark is due after this share of the ring's time, or of its bytes. Both kinds together fit RING_MARKS.
enum { RING_PARTS = 8, RING_MARKS = 3 * RING_PARTS };

// Places count all the bytes that were ever added.
typedef struct {
    uint64_t start, end; // equal, unless the line is there only to be marked
    stance_time age;
} ring_mark;

typedef struct {
    char *bytes;
    size_t capacity;
    uint64_t end;
    stance_time keep;
    stance_time age;    // how much time has been recorded
    stance_time replay; // how much a rollback has yet to play again, which does not count twice
    uint64_t mark_count;
    ring_mark marks[RING_MARKS];
} text_ring;

// A stance_writer, whose context is the ring.
INTERNAL void ring_add(const char *text, size_t length, void *context);

// The instance's clock has ticked, or was set back by so much.
INTERNAL void ring_note_tick(text_ring *ring, stance_time dt);
INTERNAL void ring_note_jump(text_ring *ring, stance_time back);

INTERNAL bool ring_wants_mark(const text_ring *ring);

// Marks the `load` line that has just been added from `start` on.
INTERNAL void ring_set_mark(text_ring *ring, uint64_t start, bool is_only_a_mark);

// The number of the mark at which to start, which is `mark_count` if there is none.
INTERNAL uint64_t ring_first_mark(const text_ring *ring);
INTERNAL void ring_write(const text_ring *ring, uint64_t first_mark, const text_sink *out);

#endif
