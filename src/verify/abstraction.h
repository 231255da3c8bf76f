// An abstraction says which things of a chart a search keeps track of, and where a state of the search holds
// them. Whatever is not tracked may be anything, each time that it is read.
#ifndef VERIFY_ABSTRACTION_H
#define VERIFY_ABSTRACTION_H

#include "verify/survey.h"

// A precision is an array with one of these for each item. What each level adds:
//
//   item         TRACKED                      DETAILED                  TIMED
//   region       its states and its lines     no more; but a path that runs its timers asks for this
//   history      its record
//   input, term  the range that guards leave
//   var          the same, until assigned     its assignments, widened  its first values exactly
//   wait, timer  whether it has come                                    when it will
//   layer        its request and its `play`   its clip and last edge    when the next edge comes
//   event        its raises; that it is used up                         that it is held, and how long
//
// An `after` or an `every` is tracked with its region. EXACT keeps many more values of a var.
enum { FREE, TRACKED, DETAILED, TIMED, EXACT };

// What a search for loops counts: the steps of an instant, the instants of a burst, and the events that are
// raised in an instant.
typedef enum { COUNT_STEPS, COUNT_INSTANTS, COUNT_RAISES, COUNT_KINDS } count_kind;

typedef struct {
    uint32_t of[COUNT_KINDS];
} loop_counts;

// What a search is after.
typedef struct {
    enum { GOAL_NEVER, GOAL_STATE, GOAL_LOOP } kind;
    uint32_t index; // the term to make true, or the state to enter
    // For a loop, by item: the parts that are counted now, and those that have not been counted before.
    const bool *counts, *is_uncounted;
    const int64_t *most_instants; // as in loop_proof
    bool has_bursts;              // whether the instants of any part are still to be counted
} search_goal;

// A state of a search is an array of int64_t, which starts with this. All zero is an instance before its
// first tick.
typedef struct {
    int64_t phase, is_done;
    int64_t is_in_burst; // a millisecond whose instants are counted has begun
    int64_t queue_length, unordered_count;
    // The markers of an edge that are still to be taken. The layer is plus 1, or 0 if there are none.
    struct fired_edge {
        int64_t layer, clip, position, next_mark, flags;
    } edge;
} state_head;

typedef struct {
    int64_t clock;   // until the next edge
    int64_t request; // 0 for none, REQUEST_STOP, or REQUEST_PLAY plus the play
    interval from;   // of the request
    int64_t play;    // plus 1, or 0 for an empty layer
    int64_t clip, leaf;
    int64_t marker;  // in an outline: the last that a one-shot has fired, plus 1
    int64_t stretch; // the playhead is between this edge and the next; -1 or the last stand for an end
    int64_t is_backward, is_finished;
    int64_t is_forgotten;         // in an outline: the loop that the request will most likely replace
    int64_t has_wrapped;          // within the burst
    int64_t may_change, may_turn; // what the blend or the rate reads has changed
} layer_state;

enum { REQUEST_STOP = 1, REQUEST_PLAY };

// What lines may be taken for.
typedef struct {
    uint32_t trigger;
    uint32_t cause; // the event, the marker or the state that is done
    uint32_t layer; // of a marker
} stimulus;

typedef struct {
    const chart_survey *survey;
    arena *memory;
    search_goal goal;
    uint8_t *levels; // the precision, and all that it implies

    // Places in a state. The zone is the last part that is stored, and what follows lasts for one step.
    uint32_t *slots; // by item, or 0 if it has none
    uint32_t active_at, queue_at, queue_room, unordered_at, zone_at, stored_size, size;
    uint32_t *zone_indexes, zone_order; // by item, or 0 if it is not timed; the zone's rows

    index_list clocks; // items
    index_list layers, timers, watchers, histories, held_events;
    index_list foreign_exits;          // lines by which a region that is not tracked leaves states that are
    index_list foreign_timers;         // lines of such a region that change what is tracked
    index_list input_cells, compounds; // terms: what a new tick forgets; those that are not values
    index_list heard_events, foreign_events; // the second may be raised at any time
    ARRAY(stimulus) foreign_markers;         // heard, on a layer whose edges are not tracked
    uint32_t first_foreign_layer;            // of those that have markers, or TABLE_NONE
    uint64_t foreign_values;                 // that a region which is not tracked assigns
    bool *is_heard;                          // by event
    uint32_t *effects_before;                // by action: how many earlier ones change what is tracked

    key_list *borders; // by value; they grow during a search
} abstraction;

// False if memory or the work has run out.
bool abstraction_make(abstraction *a, arena *memory, const chart_survey *survey, const uint8_t *precision,
                      const search_goal *goal, effort *work);

// closure.c. Adds to a precision all that must be tracked with it.
void precision_close(const chart_survey *survey, const search_goal *goal, uint8_t *levels, effort *work);

// Whether a state can hold a range for the term.
static inline bool is_cell(const term *node)
{
    return node->reads && !(node->reads & READS_OTHER) && (is_leaf_value(node) || node->type != STANCE_BOOL);
}

static inline uint8_t level_of(const abstraction *a, item_kind kind, uint32_t index)
{
    return a->levels[item_of(a->survey, kind, index)];
}

static inline bool is_tracked(const abstraction *a, item_kind kind, uint32_t index)
{
    return level_of(a, kind, index);
}

static inline bool is_timed(const abstraction *a, item_kind kind, uint32_t index)
{
    return level_of(a, kind, index) >= TIMED;
}

// Whether a var is known from its assignments, and not only from the guards that have read it since.
static inline bool is_followed(const abstraction *a, uint32_t var)
{
    return level_of(a, ITEM_TERM, var) >= DETAILED;
}

// Whether a tracked region's `raise` of it goes through the queue. Otherwise it may come at any time, which
// saves many states, but would always look like a loop.
static inline bool is_queued(const abstraction *a, uint32_t event)
{
    return a->is_heard[event] && (a->goal.kind == GOAL_LOOP || is_tracked(a, ITEM_EVENT, event));
}

static inline bool is_outlined(const abstraction *a, uint32_t layer)
{
    return level_of(a, ITEM_LAYER, layer) == TRACKED;
}

static inline uint32_t slot_of(const abstraction *a, item_kind kind, uint32_t index)
{
    return a->slots[item_of(a->survey, kind, index)];
}

// Whether a line can assign a var that is tracked while its region is not: it is a step of its own, and
// changes no state. Not in a search for loops, where a timer that may come at any time would look like one.
static inline bool may_run_untracked(const search_goal *goal, const table_transition *line)
{
    return goal->kind != GOAL_LOOP && table_has_delay(line->trigger) && !line->targets.count;
}

static inline bool is_counted(const search_goal *goal, uint32_t item)
{
    return goal->kind == GOAL_LOOP && goal->counts[item];
}

static inline bool has_effects(const abstraction *a, uint32_t first, uint32_t count)
{
    return a->effects_before[first + count] != a->effects_before[first];
}

#endif
