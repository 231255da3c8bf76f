// What the verifier works out about a chart once, for all its claims: who writes and who hears what, and how
// each motion can move.
#ifndef VERIFY_SURVEY_H
#define VERIFY_SURVEY_H

#include "analysis/effort.h"
#include "analysis/shape.h"

// The runtime's limit on the steps of an instant, and on the instants of a millisecond.
enum { LOOP_LIMIT = 1000 };

// The things that an abstraction may track are numbered in one sequence, kind after kind. A region goes by
// the number of its state.
typedef enum {
    ITEM_REGION,
    ITEM_TERM,
    ITEM_LINE,
    ITEM_LAYER,
    ITEM_EVENT,
    ITEM_HISTORY,
    ITEM_STEADY_INPUTS, // only one: that inputs stay as they are until a deadline
    ITEM_QUEUE,         // only one: a long queue of raised events
    ITEM_KINDS
} item_kind;

typedef struct {
    double low, high;
} span_of_numbers;

// What the options of a playing motion read.
typedef struct {
    uint32_t reads;
    uint64_t values;
} live_reads;

// A motion with its blends written out is a tree, whose leaves are clips.
typedef struct {
    uint32_t leaf_count;
    unsigned flags; // of all blends in it
    bool has_free, has_memory;
    bool can_change; // its clip, while it plays
    bool has_loop, has_one_shot;
    bool has_stride, lacks_stride;
    int64_t least_gap; // between two edges of a clip
    uint32_t most_edges;
    span_of_numbers node_speeds, cycles, strides;
    live_reads choice, speeds;
} motion_facts;

typedef struct {
    bool is_speed_live, is_pace_live;
    bool can_reverse, can_turn;
    live_reads rate;
    int64_t least_wait;   // from one edge to the next
    int64_t least_length; // the time that a clip takes
    uint32_t most_edges;  // in a millisecond, if nothing moves the playhead
} play_facts;

typedef struct {
    index_list plays, writers, tests; // its writers are regions, and its tests are terms
    bool has_markers, can_reverse;
    bool has_jumps; // a `play` with `from` or `sync`
} layer_facts;

typedef struct {
    index_list listeners;         // lines
    index_list raisers, clearers; // regions
    index_list members;           // of the group that it is the first of
} event_facts;

typedef struct {
    const chart_shape *shape;
    const table *table;
    uint32_t first_item[ITEM_KINDS + 1];

    uint32_t *owners;          // by action: the region in which it is written
    index_list *waits;         // by state: the terms that ask how long it has been active
    index_list *histories;     // by state
    bool *can_complete;        // by state
    bool *is_read_inside;      // by history: a line can ask for it without leaving its parent
    index_list *value_writers; // regions
    index_list *timer_writers;
    uint32_t *timer_terms; // by named timer: the term `running` of it, or TABLE_NONE
    uint32_t *moved_waits; // by value: how many waits of a variable length read it
    bool *is_idle;      // by line: a `when` without a target that only emits, so that no other line can tell
    bool has_wild_wait; // one whose length depends on more than values
    index_list *marker_listeners, whens;
    bool *follows_another; // by marker: some clip may fire another marker at the same edge
    index_list *marker_layers, *window_layers, *motion_layers; // those that can have it
    event_facts *events;
    layer_facts *layers;
    motion_facts *motions;
    play_facts *plays;
} chart_survey;

// False if memory or the work has run out.
bool survey_chart(chart_survey *survey, arena *memory, const chart_shape *shape, effort *work);

static inline uint32_t item_of(const chart_survey *survey, item_kind kind, uint32_t index)
{
    return survey->first_item[kind] + index;
}

static inline item_kind kind_of_item(const chart_survey *survey, uint32_t item)
{
    item_kind kind = ITEM_REGION;
    while (item >= survey->first_item[kind + 1])
        kind++;
    return kind;
}

static inline uint32_t region_of(const chart_survey *survey, uint32_t state)
{
    return survey->shape->states[state].region;
}

static inline uint32_t region_of_line(const chart_survey *survey, uint32_t line)
{
    return region_of(survey, survey->table->transitions[line].source);
}

// The region within which a line has all its effects on the active states. That is its own, unless it leaves
// that.
static inline uint32_t region_left_for(const chart_survey *survey, uint32_t line)
{
    uint32_t domain = survey->shape->exits[line].domain;
    return !survey->table->transitions[line].targets.count ? region_of_line(survey, line)
           : domain == TABLE_NONE                          ? 0
                                                           : region_of(survey, domain);
}

// motions.c

void survey_motions(chart_survey *survey, arena *memory, effort *work);

static inline int64_t cycle_of(const table_clip *clip)
{
    return clip->loop == TABLE_PINGPONG ? 2 * clip->length : clip->length;
}

// Adds the positions of a clip's edges in its cycle, with both ends, and sorts the list.
void list_edges(const table *t, const table_clip *clip, arena *memory, key_list *edges);

// Covers the rate at which a `play` moves one of its clips, in 1/TABLE_RATE_ONE and with its sign, if its
// options lie in these ranges.
interval rate_for(const chart_survey *survey, uint32_t play, uint32_t clip, interval speed, interval pace);

// The same for any values of the options.
interval rate_of(const chart_survey *survey, uint32_t play, uint32_t clip);

// Covers the time that a playhead takes to cover a distance.
interval time_to_cover(interval distance, interval rate);

#endif
