// What the verifier works out about a chart once, for all its claims, beyond its shape.
#ifndef VERIFY_SURVEY_H
#define VERIFY_SURVEY_H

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
    ITEM_STEADY_INPUTS, // only one: that inputs stay as they are
    ITEM_ROOM,          // only one: a long queue of raised events, and any number of zones
    ITEM_KINDS
} item_kind;

typedef struct {
    bool is_speed_live, is_pace_live;
    bool can_reverse, can_turn;
    live_reads rate;
    int64_t least_wait;   // from one edge to the next
    int64_t least_start;  // from the start of a clip to its first edge
    int64_t least_length; // the time that a clip takes
    uint32_t most_edges;  // in a millisecond, if nothing moves the playhead
} play_facts;

typedef struct {
    index_list plays, tests; // the second of its playhead
    bool has_markers, can_reverse;
} layer_facts;

typedef struct {
    const chart_shape *shape;
    const table *table;
    arena *memory;
    uint32_t first_item[ITEM_KINDS + 1];

    index_list *waits;     // by state: the terms that ask how long it has been active
    uint32_t *outer_waits; // by state: its waits on an outer state's `elapsed` that the game can move
    int64_t varying_waits; // how many lengths those that vary can have at one time
    uint64_t wait_values;  // that those read
    bool *is_idle;      // by line: a `when` without a target that only emits, so that no other line can tell
    bool has_wild_wait; // one whose ends cannot be counted
    index_list *marker_layers, *window_layers, *motion_layers; // those that can have it
    // By clip: the positions in its cycle, ascending, of its ends and marks and of all at which a test of the
    // playhead changes its answer. So each test has one answer between two edges.
    key_list *edges;
    layer_facts *layers;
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

// An event that is in no group is one of its own.
static inline uint32_t group_of(const table *t, uint32_t event)
{
    return t->events[event].group == TABLE_NONE ? event : t->events[event].group;
}

// To the verifier, any state with children is a region, so that it can track one without what is inside.
static inline uint32_t region_of(const chart_survey *survey, uint32_t state)
{
    const shaped_state *own = &survey->shape->states[state];
    return own->region == state || own->end > state + 1 ? state : parent_of(survey->shape, state);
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
    return domain == TABLE_NONE ? 0 : region_of(survey, domain);
}

#endif
