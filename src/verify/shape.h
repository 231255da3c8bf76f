// What the verifier works out from a table once: the tree, what each transition exits, each motion's clips,
// and the constants that are worth telling apart.
#ifndef VERIFY_SHAPE_H
#define VERIFY_SHAPE_H

#include "base/array.h"
#include "verify/intervals.h"

typedef ARRAY(uint32_t) index_list;
typedef ARRAY(int64_t) key_list;

typedef struct {
    uint32_t end;    // its descendants are the states after it and before `end`
    uint32_t region; // the nearest child of a parallel that is or holds it, or else the chart
    uint32_t width;  // the most leaves that it has active at once
    uint32_t load;   // the most lines, and instructions of their guards, that it has active at once
    bool holds_parallel;
    index_list whens, reactions, timers, thresholds, histories;
} shaped_state;

// The states from `first` to before `end`, which a transition exits and enters together.
typedef struct {
    uint32_t first, end;
    uint32_t domain; // the state whose children they are, or TABLE_NONE if `first` is itself entered
} exit_span;

typedef struct {
    ARRAY(exit_span) spans;
    bool can_hold; // its targets lie strictly inside its state
    bool reads_inputs;
} shaped_transition;

typedef struct {
    uint32_t first, count; // its place in a machine's `remembered`
    bool is_used_inside;   // a transition can read it without first leaving its parent
} shaped_history;

// Blends nested deeper than this choose freely.
enum { BLEND_PATH_LIMIT = 4 };

typedef struct {
    index_list clips; // each once
    index_list line;  // a 1D blend's nodes by place, and only the first of those at one place
    bool has_one_shot, has_markers, has_smooth, has_restart;
} shaped_motion;

typedef struct {
    const table *table;
    shaped_state *states;
    shaped_transition *transitions;
    shaped_history *histories;
    shaped_motion *motions;
    uint32_t *first_alike; // for each threshold, the first of the same state and time
    uint32_t remembered_count, most_parameters;
    key_list landmarks[STANCE_ENUM]; // for each type of number, the chart's constants, ascending
} chart_shape;

// False if memory has run out.
bool shape_chart(chart_shape *shape, arena *memory, const table *t);

// Part of shape_chart.
void shape_landmarks(chart_shape *shape, arena *memory);

// How many of the ascending keys are below `key`.
size_t keys_below(const key_list *keys, int64_t key);

void sort_distinct_keys(key_list *keys);

static inline bool shape_holds(const chart_shape *shape, uint32_t outer, uint32_t state)
{
    return outer <= state && state < shape->states[outer].end;
}

static inline uint32_t listed(const table *t, table_range list, uint32_t number)
{
    return t->references[list.first + number].index;
}

// The state that a target is, or whose history it is.
static inline uint32_t target_state(const table *t, uint32_t target)
{
    return target < t->count[TABLE_STATES] ? target : t->histories[target - t->count[TABLE_STATES]].parent;
}

static inline const table_blend *blend_of(const table *t, uint32_t motion)
{
    return motion < t->count[TABLE_CLIPS] ? NULL : &t->blends[motion - t->count[TABLE_CLIPS]];
}

static inline bool is_set_by_game(const table_value *value)
{
    return value->kind == TABLE_INPUT || value->kind == TABLE_PREDICATE;
}

// Whether code, which may be absent, has an instruction from `first` to `last`.
bool code_has(const table *t, uint32_t code, table_opcode first, table_opcode last);

#endif
