// An instance's record: all of its state but its inputs and its mail.
//
// A record is a header followed by only the parts that its chart needs, at offsets that derive_layout.c
// chooses. It has no pointers and no padding, and a part that is not in use is zero, so a snapshot is a copy
// of its bytes.
#ifndef RUNTIME_RECORD_H
#define RUNTIME_RECORD_H

#include "table/table.h"

// When something that is never due is due. Adding a duration to it does not overflow.
#define NEVER_DUE (4 * TABLE_TIME_LIMIT)

enum {
    RECORD_STARTED = 1 << 0,    // the chart's own state is active
    RECORD_INCOMPLETE = 1 << 1, // the next tick has states to enter: it is the first, or follows a load
    RECORD_DONE = 1 << 2,
    RECORD_FLAGS = (1 << 3) - 1
};

typedef struct {
    // The clock is offset + (the group's time * scale + remainder) / TABLE_RATE_ONE, so it runs during sleep.
    uint64_t offset;
    uint32_t scale, remainder;
    uint16_t flags;
    uint16_t held; // the oldest held event, plus 1
    // A lane is a way from the chart down to a leaf; a parallel's regions each have their own. This is the
    // deepest active state in each, or 0.
    uint16_t lanes[];
} record;

// The held events form a ring, from the oldest to the newest.
typedef struct {
    stance_time end;
    uint16_t older, newer; // events, plus 1; 0 if this one is not held
    uint32_t unused;
    table_cell arguments[];
} held_event;

// Counts the instants within a millisecond, for the loop limit.
typedef struct {
    stance_time start;
    int64_t instants;
} burst;

// What every layer has, beside the time at which its next edge is due. That is the edge's position after the
// time at which the playhead was at 0, so at a rate of 1 it tells the playhead too.
typedef struct {
    uint32_t edge; // the next, in the chart's edges; it also tells the clip. 0 for an empty layer.
    uint32_t play; // the `play` whose options apply
} layer_core;

// An exact position as a function of time.
typedef struct {
    stance_time since;
    stance_time position; // at `since`
    int64_t rate;         // in 1/TABLE_RATE_ONE
    stance_time length;   // of a cycle: the clip's, or a smooth blend's mean
    uint32_t fraction;    // of a flick, in 1/TABLE_RATE_ONE
    uint32_t cycles;
} playhead;

// How far past its end a playhead can be: as far as the highest rate goes in one flick.
#define OVERSHOOT_LIMIT (TABLE_TIME_LIMIT / TABLE_RATE_ONE + 1)

// The pace of a motion whose `play` a reload has taken away, if it has none.
#define NO_PACE (-1.0F)

// For a layer whose rate may not be 1.
typedef struct {
    playhead head;
    float speed, pace; // those that were evaluated at the action
} layer_motor;

// For each blend that is chosen. Those nested in it follow it.
typedef struct {
    uint32_t node; // the nearest or heaviest, plus 1; 0 until it has chosen
    float x, y;    // these and `speed` are kept under `lock`
    uint32_t unused;
    double speed;
} blend_memory;

// A sum of weights is 1 but for rounding.
#define WEIGHT_LIMIT 1.001

typedef struct {
    double weight;
    uint32_t clip, unused;
} share;

// For a layer that plays smooth blends: the weighted clips, as written. Empty for any other motion.
typedef struct {
    uint32_t count, unused;
    share shares[];
} layer_mix;

typedef struct {
    playhead head;
    share share; // its weight when the fade started
} outgoing_clip;

enum { OUTGOING_LIMIT = 4 };

// For a layer that fades. All clips follow the latest fade.
typedef struct {
    stance_time start, length; // no fade has length 0
    uint32_t count, unused;
    outgoing_clip clips[OUTGOING_LIMIT]; // newest first
} layer_fade;

#endif
