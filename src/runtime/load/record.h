// The parts of an instance's record, which holds all of its state but its inputs, its inbox and the clips
// that fade out.
//
// A record is a header and then only the parts that its chart needs, at offsets that layout.c chooses. It has
// no pointers and no padding, so a snapshot is a copy of its bytes. Times are on the instance's own clock.
#ifndef RUNTIME_LOAD_RECORD_H
#define RUNTIME_LOAD_RECORD_H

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
    uint32_t conditions; // the high half of them
    uint16_t flags;
    uint16_t held; // the oldest held event, plus 1
    // Regions that can be active together each have a region slot, and a parallel shares that of its first.
    // This is the deepest active state in each slot, or 0.
    uint16_t leaves[];
} record;

// A value that takes one word or, for a duration, two that lie `stride` words apart.
static inline table_cell read_words(const uint32_t *words, size_t stride, table_type type)
{
    return type == STANCE_DURATION ? (table_cell)((uint64_t)words[stride] << 32 | *words)
           : type == STANCE_INT    ? (int32_t)*words
                                   : (table_cell)*words;
}

static inline void write_words(uint32_t *words, size_t stride, table_type type, table_cell cell)
{
    *words = (uint32_t)cell;
    if (type == STANCE_DURATION)
        words[stride] = (uint32_t)((uint64_t)cell >> 32);
}

// The held events form a ring, from the oldest to the newest.
typedef struct {
    stance_time end;
    uint16_t older, newer; // events, plus 1; 0 if this one is not held
    uint32_t unused;
    table_cell arguments[];
} held_event;

// Counts the instants within a millisecond, for the loop limit.
typedef struct {
    uint64_t start : 54; // the low bits of that time
    uint64_t instants : 10;
} burst;

#define BURST_TIME_MASK ((UINT64_C(1) << 54) - 1)

static inline burst burst_of(stance_time start, uint64_t instants)
{
    return (burst){(uint64_t)start & BURST_TIME_MASK, instants & 1023};
}

static inline stance_time burst_age(burst recent, stance_time now)
{
    return (stance_time)(((uint64_t)now - recent.start) & BURST_TIME_MASK);
}

// States that cannot be active together share their timer slots. The slots also hold a tournament, which
// finds the next one that is due: see record.c.
typedef struct {
    stance_time due, start; // the slot of the waits has a digest of their ends for its start
    // A state, for its next threshold; FIRST_TIMER_OWNER plus a transition; or else 0.
    uint32_t owner;
    uint32_t winner;
} timer_slot;

enum { FIRST_TIMER_OWNER = TABLE_ITEM_LIMIT + 1 };

// Find the first slot again: after one has changed, and after any have.
INTERNAL void replay_tournament(timer_slot *timers, uint32_t count, uint32_t slot);
INTERNAL void play_tournament(timer_slot *timers, uint32_t count);

enum {
    LAYER_FINISHED = 1 << 0,
    LAYER_EASES = 1 << 1,  // its fade does
    LAYER_GLIDES = 1 << 2, // a point of its blend is on its way
    LAYER_FLAGS = (1 << 3) - 1
};

typedef struct {
    // The playhead is at `origin + rate * now`, in sums that wrap: see playhead.h. It rests at `origin` once
    // it has finished.
    uint64_t origin;
    int64_t rate;
    stance_time due; // when it reaches `edge`
    stance_time fade_end, fade_length;
    uint32_t edge; // the next, in the chart's edges; it also tells the clip
    uint32_t play; // whose options apply
    uint32_t cycles;
    float weight;
    uint32_t share_count; // 0 unless several clips have weight
    uint32_t flags;
} layer_state;

typedef struct {
    float speed, pace;
} play_options;

#define NO_PACE (-FLT_MAX)

// For a layer that plays blends, or has options that are evaluated at the action. Its shares and the memory
// of its blends follow.
typedef struct {
    stance_time length; // of a cycle, while it has shares
    play_options fixed; // 0 unless it is
} layer_motion;

// The clock by which free nodes play, which read `time` at `since`.
typedef struct {
    double time;
    stance_time since;
    float speed;
    // While a free clip leads, the shared cycle stands at this position in this clip, plus 1.
    uint32_t parked_clip;
    double parked_position;
    double lead_speed; // of the node of that free clip
} free_clock;

// A point that moves along a straight line, and arrives at `end`.
typedef struct {
    stance_time end, length;
    double from[2];
    float to[2];
} glide;

enum { REMEMBERED_MARKERS = 4 };

// The latest that a layer has fired, plus 1, newest first.
typedef struct {
    stance_time time;
    uint16_t markers[REMEMBERED_MARKERS];
} fired_markers;

// A sum of weights is 1 but for rounding.
#define WEIGHT_LIMIT 1.001

typedef struct {
    double weight;
    uint16_t clip, is_free;
    float free_speed;
} share;

// For each blend that is chosen. Only one with `lock` has room for more than `node`. Those nested in it
// follow.
typedef struct {
    uint32_t node; // the nearest or heaviest, plus 1; 0 until it has chosen
    uint32_t unused;
    float x, y;
    double speed;
} blend_memory;

enum { OUTGOING_LIMIT = 8 }; // clips that fade out on one layer

// The longest cycle, in flicks: a pingpong of the longest clip.
#define TABLE_CYCLE_LIMIT (2 * TABLE_TIME_LIMIT)

// A playhead counts parts of a flick, so that any rate moves it by a whole number in each flick. There are
// TABLE_RATE_ONE of them, unless a cycle of this length would then pass CYCLE_LIMIT, after 77 minutes.
#define CYCLE_LIMIT (2 * TABLE_TIME_LIMIT)
#define USUAL_CYCLE_LIMIT (CYCLE_LIMIT / TABLE_RATE_ONE)

INTERNAL int64_t units_of_long_cycle(stance_time length);

static inline int64_t units_in_a_flick(stance_time length)
{
    return UNLIKELY(length > USUAL_CYCLE_LIMIT) ? units_of_long_cycle(length) : TABLE_RATE_ONE;
}

#endif
