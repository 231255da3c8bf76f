// Loading: from a table to what a tick needs.
//
// A table says what the author wrote. A tick wants other things: which lines a leaf inherits, which inputs
// can wake it, where each edge of a clip lies, and at which byte of an instance a var is kept. This folder
// works all of that out once, so that the other folders only look things up. None of it is stored in the
// table. A table from a mod could not be trusted with it, and this way it may change in any release.
//
// The central idea is the condition bit. Each simple test in a guard, such as a bool, `speed > 4` or
// `in(air)`, gets one bit of a 64-bit word, and most guards become a mask and a value over that word. The low
// half depends on inputs alone and is kept in a column, where a tick compares many instances at once. The
// high half is kept in the instance. What does not fit a bit stays code, and is run again when a dirty bit
// says that one of its inputs has changed. Likewise most transitions become a short list of the states that
// they enter.
//
// The result is a set of arrays that run parallel to the table's, and point into each other. It never changes
// after loading, so any number of groups and threads can share it. `chart.c` lists the stages that build it.
#ifndef RUNTIME_LOAD_CHART_H
#define RUNTIME_LOAD_CHART_H

#include "runtime/load/memory.h"
#include "runtime/load/motions.h"
#include "runtime/load/record.h"

// ---- States and transitions ----

enum { LONGEST_PATH = 4 };

// A part of the tree that a transition exits and enters: the states from `first` to before `end`.
typedef struct {
    uint32_t first, end;
    uint32_t domain;     // the state whose children these are, or TABLE_NONE if `first` is itself entered
    uint32_t root;       // `domain` or `first`
    table_range targets; // in the file's order
    // Most lie in one region slot, have no history, and always enter the same few states. These are then that
    // slot and those states, with NULL after the last.
    uint32_t region;
    const struct chart_state *path[LONGEST_PATH + 1];
} chart_scope;

typedef struct {
    chart_guard guard;
    const chart_scope *scopes; // in the file's order; none without a target
    uint32_t scope_count;
    uint32_t index, source;
    table_range actions, targets;
    bool can_hold, repeats;
    bool has_path;         // it has one scope, and that has one
    uint32_t timer, latch; // its timer slot, or its place in `latches`
    const chart_code *delay;
} chart_transition;

// A `when`, or an `on` for one cause. The causes are the events, then the markers, then `done`.
typedef struct chart_line {
    uint64_t mask, wanted; // conditions that its guard needs
    bool is_sure;          // that they are enough to take it: they are the whole guard, and it cannot hold
    const chart_transition *transition;
    // A leaf's `when` lines form a chain through its ancestors'. These are the lines to try next if this one
    // is false, and if it is true and so hides the rest of its state.
    const struct chart_line *next, *outer;
    uint32_t cause;
} chart_line;

// Something that is looked at again and again while its state is active. It is one of three kinds, and the
// fields of the other two are 0.
typedef struct chart_watcher {
    struct chart_watcher *next;
    // A `when` without a target. The record has a bit for it, which is set from when it runs until its guard
    // is false or its state is left.
    const chart_transition *latch;
    change_set changes; // what can turn its guard, its state's entry included
    // An expression that compares `elapsed` with a duration that is not constant.
    const chart_code *wait;
    uint32_t event; // which must be held for that to matter, unless it is TABLE_NONE
    // A comparison of `progress` or `remaining` that must be noticed when it changes.
    const table_playhead_test *test;
} chart_watcher;

typedef struct chart_state {
    // These cover its ancestors too.
    change_set when_changes; // what can make a `when` fire
    change_set held_changes; // what can let it take a held event
    uint64_t causes;         // bit `cause % 64` for each `on`
    uint32_t watch;          // the column bits on which the `when` lines and weights depend
    uint32_t held_watch;     // likewise, the lines that take buffered events
    const chart_line *first_when;
    chart_watcher *first_watcher; // but those of a parallel and above follow only its first region's

    change_set entry_changes, exit_changes;
    uint64_t condition;   // the bit of `in` for it, or 0
    uint32_t parent, end; // its descendants are the states after it and before `end`
    // The region slots in which it and its descendants are kept: see `record`.
    uint32_t region, region_count;
    uint32_t next_root, next_region; // the region that follows the one that it is in, and its slot; or 0
    uint32_t entered_at;             // the offset of its time of entry
    const struct chart_state
        *outer_in_region; // its parent if that is in its region slot, else the chart's own
    uint16_t index;
    uint8_t depth, kind, picks;
    bool has_history_inside; // itself included
    bool has_entry_work;     // more than actions: timers, or being final
    bool has_exit_work;      // actions, timers, latches, a layer, or an expression that asks about it
    table_range entry, exit;
    table_range initial; // in `targets`; empty if it is entered only when no child is picked

    // The nearest states with `on` lines: itself included, and above it.
    const struct chart_state *reacting, *outer_reacting;
    uint64_t own_causes;
    table_range whens, reactions; // in `lines`; the reactions by cause

    table_range timers; // in `state_timers`
    table_range thresholds, histories, latches;
    uint32_t threshold_timer; // the timer slot that waits for its next threshold
    uint32_t done_up_to;      // for a final: the outermost state that it can help to complete
    const struct chart_layer *layer;
} chart_state;

typedef struct {
    uint32_t at, region_count; // what it remembers: a child, or a leaf for each of its parent's region slots
    table_range targets;
} chart_history;

// ---- Names ----

typedef struct {
    stance_id id;
    const char *name;
} chart_name;

// Finds most items of one kind in one probe, by the low bits of their id. A miss falls back to the sorted
// ids.
typedef struct {
    stance_id id;
    uint32_t index;
    uint32_t at, bit, compared; // for an input: as in chart_value; `bit` is its condition or its dirty bit
    table_range members;        // for an input of an enum type
} id_entry;

typedef struct {
    const id_entry *entries;
    size_t mask; // of the bits of an id that give its entry's offset in bytes
} id_table;

// The first four are the inputs that a setter writes directly.
enum {
    IDS_OF_BOOLS,
    IDS_OF_INTS,
    IDS_OF_FLOATS,
    IDS_OF_ENUMS,
    IDS_OF_VALUES,
    IDS_OF_EVENTS,
    IDS_OF_MEMBERS,
    ID_TABLES
};

enum { ITEM_KINDS = STANCE_ITEM_HISTORY + 1 };

// Whether a chart has `names` and `sorted_ids` for a kind.
static inline bool has_ids(uint32_t kind)
{
    return kind <= STANCE_ITEM_MEMBER || (kind >= STANCE_ITEM_CURVE && kind <= STANCE_ITEM_TIMER);
}

struct stance_chart {
    // What is used in the most places comes first, where the instructions that read it are shorter.
    chart_state *states;
    chart_transition *transitions;
    chart_layer *layers, *layers_end; // `base` is left out of a layered chart that does not use it
    chart_play *plays;
    chart_clip *clips;
    chart_edge *edges;
    chart_cue *cues;
    chart_blend *blends;
    chart_code *code;
    chart_value *values;
    chart_line *lines;
    uint32_t first_layer, layer_count;
    uint32_t timers_at, timer_count, record_size; // the timers come last in a record
    uint32_t step_watch;                          // the column bits of `when` lines, held events and facings

    change_set when_changes, held_changes, live_changes, weight_changes,
        facing_changes; // of all states and layers
    uint64_t causes;
    change_set early_changes; // the part of `when_changes` that concerns latches, or turns of a layer
    uint32_t facing_watch, never_watch, play_watch;
    uint32_t afterwork_watch; // of waits, and of `when` lines without a target

    chart_scope *scopes;
    const chart_transition **state_timers;
    keyed *targets; // key: the order in the tree; index: the target
    keyed *thresholds;
    keyed *states_by_name; // all but the chart's own, by the id of the name alone
    uint32_t *state_histories;
    chart_history *histories;
    const chart_transition **latches; // by state
    chart_watcher *watchers;          // the next that is blank
    uint32_t latch_count;
    bool has_waits, awaits_tests; // it has watchers of those kinds

    chart_node *nodes;
    chart_track *tracks;
    chart_weight *weights;
    const chart_layer *tested_layers, *tested_layers_end; // from the first to the last that has a `test_at`
    uint32_t most_cues;
    keyed *play_order; // the table's, by play_key
    uint32_t play_count, edge_count;

    chart_facing *facings, *facings_end;
    chart_comparison *input_comparisons, *own_comparisons;
    uint32_t input_comparison_count, own_comparison_count;
    uint32_t bool_bits;               // the conditions in which an input or a predicate lives
    uint32_t bools[INPUT_CONDITIONS]; // and those values, by the number of the bit

    // The layout of a record. Offsets are 0 for what the chart does without.
    uint8_t *new_record; // of an instance that has not ticked, but for its clock and its seed
    uint32_t *held_at;   // for each event
    uint32_t entry_times_at, entry_time_count, random_at, burst_at, nevers_at, latches_at;
    // The first timer slots belong to no state: the named timers, then one for all waits.
    uint32_t own_timer_count;
    uint32_t region_count, column_count;
    uint32_t most_parameters, most_shares;
    uint32_t travels_at; // a double for each: how far it has moved in this tick
    bool has_fades, has_groups;
    bool tests_remaining; // some guard compares `remaining`
    bool flows;           // it has travels or glides

    id_table ids[ID_TABLES];
    chart_name *names[ITEM_KINDS]; // each has an empty one at -1
    keyed *sorted_ids[ITEM_KINDS];
    table table;
    uint32_t checksum;
    heap heap;
    pool memory;
};

static inline const id_entry *id_entry_for(const id_table *ids, stance_id id)
{
    return (const id_entry *)(const void *)((const uint8_t *)ids->entries + (id & ids->mask));
}

// The number of a value or an event, or TABLE_NONE.
static inline uint32_t chart_find_quickly(const stance_chart *chart, uint32_t kind, stance_id id)
{
    const id_entry *entry =
        id_entry_for(&chart->ids[kind == STANCE_ITEM_VALUE ? IDS_OF_VALUES : IDS_OF_EVENTS], id);
    return entry->id == id ? entry->index : stance_chart_find(chart, kind, id);
}

// Between cells and the interface's values. The second gives STANCE_ERROR_TYPE, _NAME or _ARGUMENT for a
// misfit.
INTERNAL stance_value chart_value_of_cell(const stance_chart *chart, table_type type, table_cell cell);
INTERNAL stance_status chart_cell_of_value(const stance_chart *chart, table_type type,
                                           const stance_value *value, table_cell *cell);

typedef struct {
    const char *file, *text;
    uint32_t line;
} chart_place;

// Where a state, a transition or a `never` is written. It is empty in a stripped table.
INTERNAL chart_place chart_place_of(const stance_chart *chart, uint32_t kind, uint32_t index);

// NULL for TABLE_NONE.
static inline const chart_code *code_at(const stance_chart *chart, uint32_t code)
{
    return code == TABLE_NONE ? NULL : &chart->code[code];
}

// For one of the table's layers that the chart uses.
static inline chart_layer *layer_at(const stance_chart *chart, uint32_t index)
{
    return &chart->layers[index - chart->first_layer];
}

// NULL for TABLE_NONE, and for a `base` that the chart does without.
static inline const chart_layer *layer_if_used(const stance_chart *chart, uint32_t index)
{
    return index - chart->first_layer < chart->layer_count ? layer_at(chart, index) : NULL;
}

static inline bool state_holds(const stance_chart *chart, uint32_t outer, uint32_t state)
{
    return state - outer < chart->states[outer].end - outer;
}

static inline uint32_t marker_cause(const stance_chart *chart, uint32_t marker)
{
    return chart->table.count[TABLE_EVENTS] + marker;
}

static inline uint32_t done_cause(const stance_chart *chart)
{
    return marker_cause(chart, chart->table.count[TABLE_MARKERS]);
}

// A save knows a `play` by this and by its place among those that share it.
static inline uint64_t play_key(uint32_t state, uint32_t layer)
{
    return (uint64_t)state << 32 | layer;
}

#endif
