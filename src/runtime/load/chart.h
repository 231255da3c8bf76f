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
// says that one of its inputs has changed.
//
// The result is a set of arrays that run parallel to the table's, and point into each other. It never changes
// after loading, so any number of groups and threads can share it. `chart.c` lists the stages that build it.
#ifndef RUNTIME_LOAD_CHART_H
#define RUNTIME_LOAD_CHART_H

#include "runtime/load/memory.h"
#include "runtime/load/record.h"

// ---- Conditions and changes ----

// A set of things that have changed, or that something depends on. The low half is laid out as the column of
// conditions is: condition bits, then dirty bits, which several inputs may share. The high half lasts for one
// tick.
typedef uint64_t change_set;

enum {
    INPUT_CONDITIONS = 26,
    INPUT_DIRTY_BITS = 5,
    FIRST_OWN_CONDITION = 32, // in the word of conditions
    OWN_CONDITIONS = 32,
    FIRST_REGION_CHANGE = 32, // in a change_set: a leaf was entered in that region slot
    REGION_CHANGES = 12,
    FIRST_VAR_CHANGE = 48,
    VAR_CHANGES = 16
};

#define INPUT_CONDITION_BITS ((UINT32_C(1) << INPUT_CONDITIONS) - 1)
#define CHANGED_ANYTHING (UINT32_C(1) << 31) // never watched: it makes the next tick look at everything
#define CHANGED_STATES (UINT64_C(1) << 44)   // one that some expression asks about was entered or left
#define CHANGED_ELAPSED (UINT64_C(1) << 45)  // a comparison of it, or whether a named timer runs
#define CHANGED_LAYERS (UINT64_C(1) << 46)   // the answer to `playing` or `during`
#define CHANGED_FINISHED (UINT64_C(1) << 47)
#define CHANGED_ALL UINT64_MAX

// A condition bit that is set while `word - low <= span`, for a value's 32 bits. Every comparison of an int,
// an enum or a float with a constant has this form.
typedef struct {
    uint64_t bit;
    uint32_t low, span;
    uint32_t value, at;
} chart_comparison;

static inline bool comparison_holds(const chart_comparison *comparison, uint32_t word)
{
    return word - comparison->low <= comparison->span;
}

// ---- Expressions and values ----

// Besides the table's opcodes, the reads whose place is known.
enum { READ_CONDITION = OP_COUNT, READ_INPUT, READ_INPUT_INT, READ_OWN, READ_OWN_INT };

// An expression that needs no interpreter says so in its first instruction.
enum { FORM_CODE, FORM_CONSTANT, FORM_FLOAT_INPUT, FORM_OWN_INT_AS_FLOAT };

// An instruction of the table, with its operand looked up.
typedef struct {
    table_cell constant;
    uint32_t operand;
    uint8_t opcode, arity, form;
} chart_code;

typedef struct {
    uint64_t mask, wanted; // the conditions in `mask` must be as in `wanted`
    bool negated;          // or, instead, must not
    bool has_more;         // than that: a parameter or code
    uint32_t parameter;    // plus 1, or 0
    table_cell argument;   // what that parameter must be
    const chart_code *code;
} chart_guard;

enum { HOME_CONDITION, HOME_COLUMN, HOME_RECORD };

typedef struct {
    change_set change; // an input's dirty bit, if it needs one; a var's bit among the changes
    uint32_t home, at; // at: the condition's bit, the number of the column, or the offset in the record
    table_type type;
    uint32_t compared; // a bit for each of its places in `input_comparisons` or `own_comparisons`
} chart_value;

// The directions of a sector's first border, and of both borders when widened by the hysteresis.
typedef struct {
    double x, y;
} direction;

typedef struct {
    direction border, low, high;
} chart_sector;

typedef struct {
    const chart_sector *sectors;
    const chart_code *x, *y;
    const chart_value *value;
    uint32_t sector_count;
    float deadzone;
    bool always_keeps, wider_than_half;
} chart_facing;

// ---- States and transitions ----

// A part of the tree that a transition exits and enters: the states from `first` to before `end`.
typedef struct {
    uint32_t first, end;
    uint32_t domain;     // the state whose children these are, or TABLE_NONE if `first` is itself entered
    uint32_t root;       // `domain` or `first`
    table_range targets; // in the file's order
} chart_scope;

typedef struct {
    chart_guard guard;
    const chart_scope *scopes; // in the file's order; none without a target
    uint32_t scope_count;
    uint32_t index, source;
    table_range actions, targets;
    bool can_hold, repeats;
    uint32_t timer, latch; // its timer slot, or its place in `latches`
    const chart_code *delay;
} chart_transition;

// A `when`, or an `on` for one cause. The causes are the events, then the markers, then `done`.
typedef struct chart_line {
    chart_guard guard;
    const chart_transition *transition;
    // A leaf's `when` lines form a chain through its ancestors'. These are the lines to try next if this one
    // is false, and if it is true and so hides the rest of its state.
    const struct chart_line *next, *outer;
    uint32_t cause;
} chart_line;

// A `when` without a target. The record has a bit for it, which is set from when it runs until its guard is
// false or its state is left.
typedef struct {
    change_set changes; // what can turn its guard, its state's entry included
    const chart_transition *transition;
} chart_latch;

// An expression that compares `elapsed` with a duration that is not constant.
typedef struct {
    const chart_code *code;
    uint32_t state; // it matters only while this is active
    uint32_t event; // and, unless it is TABLE_NONE, while this is held
} chart_wait;

typedef struct chart_state {
    // These six cover its ancestors too.
    change_set when_changes; // what can make a `when` fire
    change_set held_changes; // what can let it take a held event
    uint64_t causes;         // bit `cause % 64` for each `on`
    uint32_t watch;          // the column bits on which the `when` lines and weights depend
    uint32_t held_watch;     // likewise, the lines that take buffered events
    const chart_line *first_when;

    change_set entry_changes, exit_changes;
    uint64_t condition;   // the bit of `in` for it, or 0
    uint32_t parent, end; // its descendants are the states after it and before `end`
    // The region slots in which it and its descendants are kept: see `record`.
    uint32_t region, region_count;
    uint32_t next_root, next_region; // the region that follows the one that it is in, and its slot; or 0
    uint32_t entered_at;             // the offset of its time of entry
    uint16_t parent_in_region;       // its parent if that is in its region slot, else 0
    uint8_t depth, kind, picks;
    bool has_history_inside;            // itself included
    bool has_entry_work, has_exit_work; // more than actions: timers, latches, a layer, or being final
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

// ---- Clips, blends and layers ----

// What an edge does, in this order.
enum { CUE_CLOSE, CUE_MARKER, CUE_OPEN };

typedef struct {
    uint32_t kind, id;
} chart_cue;

// A clip's edges are its start, its marked positions and its end. Edge 0 stands for an empty layer.
enum { EDGE_EMPTY, EDGE_START, EDGE_MARKED, EDGE_END };

typedef struct {
    const struct chart_clip *clip;
    stance_time position;
    double phase;
    uint64_t open_windows; // on the way to it from the edge before: bit `window % 64` for each
    table_range cues;
    uint32_t kind;
} chart_edge;

// Two positions that go together: in a reference clip, and in another. See alignment.h.
typedef struct {
    double at[2];
} aligned_pair;

// Each clip of the table is here twice: as it is written, and as its mirror image, which plays it backward.
typedef struct chart_clip {
    stance_time length; // of its cycle, which for a pingpong is twice its `span`
    stance_time span;
    int64_t units;   // of a playhead, in a flick of it: see playhead.h
    double per_unit; // the phase of one unit
    stance_id id;
    const char *name;
    uint32_t index;
    uint32_t sample_flags;
    uint32_t first_edge, end_edge; // the first lies after its start
    bool loops, has_windows, has_frames, is_backward, is_pingpong;
    bool is_unusual;    // it folds, or is so long that its `units` are not TABLE_RATE_ONE
    bool folds;         // it is backward or a pingpong, so a position in it is not the time in the clip
    double pace_factor; // its length in seconds over its stride; 0 without one
    double stride;
    const struct chart_clip *reverse;
    uint64_t shape; // a hash of its cues and their phases
    table_range cues;
    table_range curves, travels;        // in the table's tracks
    const struct chart_clip *reference; // with which it has these pairs, or NULL
    const aligned_pair *pairs;
    uint32_t pair_count;
} chart_clip;

typedef struct chart_node {
    double x, y;
    const chart_code *speed;
    const chart_clip *clip; // its motion is one of these two
    const struct chart_blend *blend;
    uint32_t number; // in its blend
    uint32_t memory; // where a nested blend's memory starts, from its parent's; 0 if it can never play
    uint32_t rank;   // how many leaves beat its own in a tie
    float low, high; // once chosen, it stays so while the value lies strictly between these
    bool is_free;
    // On a smooth plane. Of nodes at one place, the first written has all the weight.
    bool is_first_at_place;
    const direction *bands; // band_toward each node, or NULL if there are many
} chart_node;

// Its product with the way from a node to a point is how much of the way to the other node that has gone.
static inline direction band_toward(const chart_node *node, const chart_node *other)
{
    double dx = other->x - node->x, dy = other->y - node->y, square = dx * dx + dy * dy;
    return square > 0 ? (direction){dx / square, dy / square} : (direction){0, 0};
}

// The stretch between two neighbours on a line.
typedef struct {
    double from, to;
    const chart_node *low, *high;
} chart_segment;

typedef struct chart_blend {
    change_set changes; // on which its choice and speed depend
    const chart_code *x, *y, *fade;
    const chart_node *nodes;
    const chart_segment *segments; // NULL on a plane
    uint32_t node_count, segment_count;
    uint32_t index, flags;
    uint32_t first_node;  // among the table's
    uint32_t memory_size; // for itself and the blends in it
    uint32_t most_shares, leaves;
    float hysteresis;
    bool mixes; // it, or a blend in it, is smooth
    bool has_speeds, has_blends;
    bool has_free, glides;       // it or a blend in it: has a free node; is smooth and has a fade
    uint32_t staying_nodes;      // `node_count`, but 0 if it is smooth or has speeds
    bool is_plain_line;          // it is smooth, by one value, and has no other options
    bool is_uneven;              // the clips that it mixes may not have one phase
    uint32_t glide_at;           // of its own point in its memory, or 0
    const chart_clip *reference; // for a smooth one: the clip whose cycle all share, unless all are free
} chart_blend;

// Number 0 is that of an empty layer. Then come the table's, and then one for each motion, which a layer
// falls back on when a reload takes its `play` away.
typedef struct {
    change_set changes;     // on which its rate and its blend depend
    uint32_t watch, motion; // the column bits among those
    const chart_clip *clip; // its motion is one of these two
    const chart_blend *blend;
    const struct chart_layer *layer; // NULL unless it is the table's
    const chart_code *fade, *from, *speed, *pace;
    uint32_t from_kind;
    bool eases, syncs;
    bool can_be_steady;                     // see tick/steady.c
    bool is_plain;                          // a clip, from its start and at its own rate
    bool restarts, fixed_speed, fixed_pace; // fixed: evaluated at the action
} chart_play;

typedef struct chart_layer {
    uint32_t at;        // of its layer_state
    uint32_t motion_at; // of its layer_motion, or 0
    uint32_t shares_at, memory_at, motion_size;
    // These parts are at 0 unless the layer needs them.
    uint32_t free_at;  // a free_clock, within `motion_size`
    uint32_t glide_at; // the glide of its weight
    uint32_t fired_at; // fired_markers
    uint32_t test_at;  // the position at which a guard on its playhead next changes, or 0
    bool glides, travels;
    uint32_t number, index; // among the chart's layers, and the table's
    uint32_t most_shares, memory_size;
    change_set weight_changes;
    uint64_t finished_bit;
    stance_id id;
    const char *name;
    table_range weights; // in `weights`
} chart_layer;

// A `weight` line.
typedef struct {
    const chart_code *value, *fade;
    uint32_t state;
} chart_weight;

// A comparison of `progress` or `remaining` that must be noticed when it changes, while a state is active.
typedef struct {
    const table_playhead_test *test;
    uint32_t state;
} chart_awaited_test;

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
    id_table ids[ID_TABLES];
    change_set when_changes, held_changes, live_changes, weight_changes,
        facing_changes; // of all states and layers
    uint64_t causes;
    change_set latch_changes; // the part of `when_changes` that concerns the latches
    uint32_t facing_watch, never_watch;
    uint32_t afterwork_watch; // of waits, and of `when` lines without a target

    chart_state *states;
    chart_transition *transitions;
    chart_scope *scopes;
    chart_line *lines;
    const chart_transition **state_timers;
    keyed *targets; // key: the order in the tree; index: the target
    keyed *thresholds;
    keyed *states_by_name; // all but the chart's own, by the id of the name alone
    uint32_t *state_histories;
    chart_history *histories;
    chart_latch *latches; // by state
    chart_wait *waits;
    uint32_t latch_count, wait_count;

    chart_layer *layers, *layers_end; // `base` is left out of a layered chart that does not use it
    chart_play *plays;
    chart_clip *clips;
    chart_edge *edges;
    chart_cue *cues;
    chart_blend *blends;
    chart_node *nodes;
    chart_weight *weights;
    chart_awaited_test *awaited_tests;
    uint32_t awaited_test_count, most_cues;
    keyed *play_order; // the table's, by play_key
    uint32_t first_layer, layer_count, play_count, edge_count;

    chart_code *code;
    chart_value *values;
    chart_facing *facings;
    chart_comparison *input_comparisons, *own_comparisons;
    uint32_t input_comparison_count, own_comparison_count;
    uint32_t bool_bits;               // the conditions in which an input or a predicate lives
    uint32_t bools[INPUT_CONDITIONS]; // and those values, by the number of the bit

    // The layout of a record. Offsets are 0 for what the chart does without.
    uint8_t *new_record; // of an instance that has not ticked, but for its clock and its seed
    uint32_t *held_at;   // for each event
    uint32_t entry_times_at, entry_time_count, random_at, burst_at, nevers_at, latches_at;
    uint32_t timers_at, timer_count, record_size; // the timers come last
    // The first timer slots belong to no state: the named timers, then one for all waits.
    uint32_t own_timer_count;
    uint32_t region_count, column_count;
    uint32_t most_parameters, most_shares;
    uint32_t travels_at; // a double for each: how far it has moved in this tick
    bool has_fades, has_groups;
    bool flows; // it has travels or glides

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
static inline uint64_t play_key(uint32_t state, uint32_t layer, uint32_t motion)
{
    return (uint64_t)state << 40 | (uint64_t)layer << 20 | motion;
}

#endif
