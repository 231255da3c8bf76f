// A loaded chart: its table, and what is worked out from it to make ticks fast.
#ifndef RUNTIME_CHART_H
#define RUNTIME_CHART_H

#include "runtime/memory.h"
#include "runtime/record.h"

// A set of things that can change, by which an instance knows which guards to run again.
//
// The first bits are facts: truth values that guards test, such as a bool or `speed > 4`. Every other bit is
// a pulse, which says only that one of the things that share it has changed. The low 32 bits are kept in a
// column, where setters write them and a tick scans them; the others last for one tick.
typedef uint64_t change_set;

enum {
    FACT_LIMIT = 26,
    FIRST_INPUT_PULSE = FACT_LIMIT,
    INPUT_PULSES = 5,
    FIRST_LANE_PULSE = 32, // a leaf was entered in that lane
    LANE_PULSES = 12,
    FIRST_VAR_PULSE = 47,
    VAR_PULSES = 17
};

#define FACT_BITS ((UINT32_C(1) << FACT_LIMIT) - 1)
#define CHANGED_ANYTHING (UINT32_C(1) << 31) // never watched: it makes the next tick look at everything
#define CHANGED_STATES (UINT64_C(1) << 44)
#define CHANGED_ELAPSED (UINT64_C(1) << 45)
#define CHANGED_LAYERS (UINT64_C(1) << 46)
#define CHANGED_ALL UINT64_MAX

// As much of a guard as can be told without running its code.
typedef struct {
    table_cell argument;   // what the parameter must be
    uint32_t parameter;    // plus 1, or 0
    uint32_t mask, wanted; // the facts in `mask` must be as in `wanted`
    bool negated;          // or, instead, must not
    uint32_t code;         // TABLE_NONE if that is all
} chart_guard;

// A float expression that is only a constant, one value or a length needs no interpreter.
enum {
    QUICK_NONE,
    QUICK_CONSTANT, // `word` is its bits
    QUICK_PLANE,    // `word` is the plane of a float input
    QUICK_INT,      // `word` is the offset of a var or a facing, to be made a float
    QUICK_LENGTH    // `word` and `other` are the planes of a vector
};

typedef struct {
    uint32_t form, word, other;
    uint32_t code;
} chart_quick;

// A fact that says whether a value lies from `low` to `low + span`. Whoever sets the value keeps it up to
// date.
typedef struct {
    int64_t low;
    uint64_t span;
    uint32_t bit, value;
} chart_comparison;

// A fact that takes arithmetic, such as `length(x, y) > 10`. It is computed while it is watched, or when
// needed.
typedef struct {
    table_range code;
    uint32_t pulses; // of the inputs that it reads
    // If `length` has that form, the fact is whether its comparison_key is at least `least`, or the opposite.
    chart_quick length;
    int64_t least;
    bool is_opposite;
} chart_formula;

enum { HOME_FACT, HOME_PLANE, HOME_RECORD };

typedef struct {
    change_set pulse;
    uint32_t home, at; // at: the fact's bit, the number of the plane, or the offset in the record
    table_type type;
    uint32_t formulas;       // the facts that are computed from it
    table_range comparisons; // of the chart's
} chart_value;

// A `when` or an `on`, for one cause: an event's number, then the markers, then `done`.
typedef struct {
    chart_guard guard;
    uint32_t cause, transition;
} chart_line;

typedef struct chart_state {
    // These five cover its ancestors too.
    change_set when_changes; // what can make a `when` fire
    change_set held_changes; // what can let it take a held event
    uint64_t causes;         // bit `cause % 64` for each `on`
    uint32_t watch;          // the column bits on which the `when` lines depend
    uint32_t held_watch;     // likewise, the lines that take buffered events

    // The nearest states, itself included, that have such lines, or timers or thresholds; and the same above
    // it.
    const struct chart_state *when_holder, *reaction_holder, *clock_holder;
    const struct chart_state *outer_when_holder, *outer_reaction_holder, *outer_clock_holder;
    table_range whens, reactions; // in `lines`; the reactions by cause
    uint64_t own_causes;

    change_set entry_changes;
    uint32_t fact;        // the bit of `in` for it, or 0
    uint32_t parent, end; // its descendants are the states after it and before `end`
    uint32_t lane, lane_count;
    uint32_t next_region, next_lane; // the region that follows the one that it is in, and its lane; or 0
    uint32_t entered_at;             // the offset of its time of entry, or 0 if that is 0
    uint16_t lane_parent;            // its parent if that is in its lane, else 0
    uint8_t depth, kind;
    bool owns_entry_time;               // or else it is always entered with its parent, and shares that one's
    bool has_history_inside;            // itself included
    bool has_entry_work, has_exit_work; // actions, timers, a layer, or being final
    uint32_t only_play;                 // plus 1, if all of its entry work is one bare `play`
    table_range entry, exit;
    table_range timers; // in `state_timers`
    table_range thresholds, histories;
    table_range initial; // in `targets`
    uint32_t layer;
    uint32_t done_up_to; // for a final: the outermost state that it can help to complete
} chart_state;

// A part of the tree that a transition exits and enters: the states from `first` to before `end`.
typedef struct {
    uint32_t first, end;
    uint32_t domain;     // the state whose children these are, or TABLE_NONE if `first` is itself entered
    uint32_t root;       // `domain` or `first`
    table_range targets; // in the file's order
} chart_scope;

typedef struct {
    // A transition that stays in one lane, and always enters the same states, has those in `routes`.
    table_range route;
    uint32_t exits_from; // the first state that it can exit
    table_range actions;
    table_range scopes; // in the file's order; empty without a target
    table_range targets;
    uint32_t source;
    bool can_hold, repeats;
    uint32_t timer;      // its place among the record's due times
    uint32_t started_at; // the offset of a timer's start, or 0 if its delay is constant
    uint32_t delay_code;
    stance_time delay; // if constant
    chart_guard guard;
} chart_transition;

typedef struct {
    uint32_t at, lane_count; // what it remembers: a child, or a leaf for each of its parent's lanes
    table_range targets;
} chart_history;

enum { CUE_CLOSE, CUE_MARKER, CUE_OPEN };

typedef struct {
    uint32_t kind, id;
} chart_cue;

enum {
    EDGE_EMPTY, // edge 0
    EDGE_MARKED,
    EDGE_END,
    EDGE_FINISHED, // what follows the end of a one-shot
    EDGE_QUIET     // a loop whose wraps nothing can notice, so that none is due
};

typedef struct {
    stance_time position;  // NEVER_DUE unless it is marked or the end
    uint64_t open_windows; // before it is handled: bit `window % 64` for each
    uint64_t causes;       // of its markers, as in a state
    uint32_t clip, kind;
    table_range cues;
    // For cruising: what a scaled rate and a position before it usually lie below.
    double usual_rates;
    uint64_t usual_positions;
    const struct chart_clip *own_clip;
} chart_edge;

typedef struct chart_clip {
    stance_time length;
    double pace_factor;  // its length in seconds over its stride; 0 without one
    uint32_t first_edge; // then the other marked positions, the end, and the edge at which it rests
    uint32_t end_edge;
    uint32_t start_edge; // the next edge when it plays from 0
    bool loops, has_windows;
    bool starts_marked; // a marker or a window is at 0
    // What a sample needs, in one place.
    uint32_t sample_flags;
    uint64_t frame_count, frame_bias;
    uint64_t evenly_framed; // the positions whose frame a product and a division give
    stance_id id;
    const char *name;
} chart_clip;

typedef struct {
    change_set changes;    // on which its choice and speed depend
    change_set unsettling; // after which cruising must look at it: `changes` if it is simple, else any
    const struct chart_node *first_node;
    uint32_t simple_nodes; // how many nodes it has, if it is simple
    uint32_t memories;     // blend_memory records for itself and the blends in it
    uint32_t most_shares, leaves;
    // In `node_order`: a 1D blend's nodes by place, and only the first of those at one place.
    table_range order;
    table_range nodes;
    chart_quick value; // its first
    bool mixes;        // it, or a blend in it, is smooth
    bool is_simple;    // neither it nor a blend in it is smooth, or has a node with a speed
} chart_blend;

typedef struct chart_node {
    uint32_t memory;          // where a nested blend's memories start, counted from its parent's
    uint32_t rank;            // the leaves that beat its own in a tie
    const chart_blend *blend; // its motion, unless that is a clip
    float low, high;          // once chosen, it stays so while the value lies strictly between these
} chart_node;

typedef struct {
    change_set changes;       // on which its rate and its blend depend
    const chart_blend *blend; // its motion, unless that is a clip
    // If `rate` has a form, the rate is `rate_factor` times that, and if it `is_paced` times the clip's
    // factor.
    chart_quick rate;
    double rate_factor;
    uint32_t watch;
    uint32_t layer, motion;
    uint32_t fade, from, from_kind, speed, pace;
    bool restarts, fixed_speed, fixed_pace; // fixed: evaluated at the action
    bool is_paced, has_steady_rate;         // steady: it has no live `speed` or `pace`
    bool is_bare;                           // it has no option to evaluate at the action
    bool is_plain;                          // it starts a clip from 0, on a plain layer
} chart_play;

// An offset is 0 for a part that the layer does without.
typedef struct {
    change_set weight_changes;
    stance_id id;
    const char *name;
    uint32_t finished_bit;
    uint32_t core_at, due_at, cycles_at, motor_at, fade_at, weight_at, memory_at, mix_at;
    uint32_t memories, most_shares;
    bool is_plain;             // it has no motor, fade or weight
    bool is_the_only_live_one; // no other has a motor or a weight
    bool has_windows;          // it may play a clip that has one
    table_range weighted;      // in `weighted_states`: its `layer` states that have a weight
} chart_layer;

// The directions of a sector's first border, and of both borders when widened by the hysteresis.
typedef struct {
    double x, y;
} direction;

typedef struct {
    direction border, low, high;
} chart_sector;

typedef struct {
    uint32_t first_sector;
    bool always_keeps, wider_than_half;
} chart_facing;

// What can concern a lane, whichever of its states is active. Its due times are those of its states' timers
// and of the layers on which they play.
enum { LANE_WHEN_CHANGES, LANE_HELD_CHANGES, LANE_CAUSES, LANE_DUES, LANE_CONCERNS };

typedef struct {
    uint64_t concerns[LANE_CONCERNS];
    uint32_t facts; // of `in` for its states
} chart_lane;

typedef struct {
    stance_id id;
    const char *name;
    uint32_t loops; // 1 for a clip that does
} chart_name;

// Where the reports of one kind get their fields.
typedef struct {
    const chart_name *names, *layers;
    double rate;
    uint32_t has_rate;
} chart_report_form;

// A look-up of an id in one probe. A miss falls back to the sorted ids.
typedef struct {
    stance_id id;
    uint32_t index;
} chart_shortcut;

typedef struct {
    chart_shortcut *entries;
    uint32_t mask;
} chart_shortcuts;

enum { NAMED_KINDS = STANCE_ITEM_MEMBER + 1 };

struct stance_chart {
    chart_state *states;
    chart_transition *transitions;
    chart_scope *scopes;
    chart_line *lines;
    uint32_t *state_timers;
    uint16_t *routes;
    keyed *targets; // key: the order in the tree; index: the target
    keyed *thresholds;
    uint32_t *state_histories;
    chart_history *histories;

    chart_value *values;
    chart_comparison comparisons[FACT_LIMIT];
    chart_formula formulas[FACT_LIMIT]; // by the number of the bit
    uint32_t fact_items[FACT_LIMIT];    // the bool that lives in it, or the state whose `in` it is
    chart_quick *quick;                 // for each instruction at which an expression starts
    uint32_t formula_bits, value_bits, state_bits, comparison_count;
    chart_facing *facings;
    chart_sector *sectors;
    change_set when_changes, held_changes, live_changes, facing_changes; // of all states and layers
    uint64_t causes;
    uint32_t facing_watch, never_watch;

    chart_layer *layers;
    chart_play *plays;
    keyed *play_order; // the written ones, by play_key
    chart_clip *clips;
    chart_edge *edges;
    chart_cue *cues;
    chart_blend *blends;
    chart_node *nodes;
    keyed *node_order;
    uint32_t *weighted_states;
    uint32_t first_layer, layer_count; // `base` is left out of a layered chart that does not use it
    uint32_t play_count, edge_count;
    bool has_live_layers, has_thresholds;
    bool can_cruise; // it has live layers, facings or formulas

    uint32_t *held_at, *buffered; // for each event, its offset or 0; and the events that have one
    uint32_t buffered_count, most_parameters, most_memories, most_shares;
    uint32_t lane_count, timer_count, plane_count;
    uint32_t core_count, due_count, time_count;
    // In their order. The cores are the layers'; vars and held events follow them; the due times are the
    // timers' and then the layers'; the other times follow them at once, and then the counts of cycles.
    uint32_t cores_at, dues_at, times_at, times_end, random_at, burst_at, record_size;
    uint32_t cruising_size; // the start of the record that cruising reads
    // These are for reflexes, and NULL in a chart without them.
    chart_lane *lanes;
    struct question *first_questions; // for each due time, then for inputs, then for each kind of event
    uint32_t *leaf_watches[2];        // for each state, without and with held events
    uint32_t beyond_reflexes;         // the column bits whose change takes more than a reflex
    bool has_one_question;            // whose answer tells all that an instant can depend on

    // In a roomy chart every layer has every part, every event can be held, and each motion has a `play`
    // without options. A group moves to one when a reload keeps something that its own chart has no room for.
    bool roomy;

    chart_name *names[NAMED_KINDS];   // each has an empty one at -1
    const chart_name *previous_clips; // the motions' from -1
    chart_report_form report_forms[STANCE_REPORT_RATE + 1];
    keyed *sorted_ids[NAMED_KINDS];
    chart_shortcuts value_shortcuts, event_shortcuts, member_shortcuts;

    table table;
    uint32_t checksum;
    heap heap;
    pool memory;
};

// A roomy chart that shares the table of `chart`. NULL if memory ran out, or it would be too large.
INTERNAL stance_chart *chart_make_roomy(const stance_chart *chart, const stance_allocator *allocator);

// The number of an enum type's member, or TABLE_NONE.
INTERNAL uint32_t chart_find_member(const stance_chart *chart, table_type type, stance_id id);

static inline uint32_t chart_find_quickly(const stance_chart *chart, const chart_shortcuts *shortcuts,
                                          uint32_t kind, stance_id id)
{
    const chart_shortcut *entry = &shortcuts->entries[id & shortcuts->mask];
    return entry->id == id ? entry->index : stance_chart_find(chart, kind, id);
}

// Between cells and the interface's values. The second gives STANCE_ERROR_TYPE, _NAME or _ARGUMENT for a
// misfit.
INTERNAL stance_value chart_value_of_cell(const stance_chart *chart, table_type type, table_cell cell);
INTERNAL stance_status chart_cell_of_value(const stance_chart *chart, table_type type,
                                           const stance_value *value, table_cell *cell);

static inline bool state_holds(const stance_chart *chart, uint32_t outer, uint32_t state)
{
    return state - outer < chart->states[outer].end - outer;
}

// A save knows a `play` by this and by its place among those that share it.
static inline uint64_t play_key(uint32_t state, uint32_t layer, uint32_t motion)
{
    return (uint64_t)state << 40 | (uint64_t)layer << 20 | motion;
}

// The rate at a pace of 1, for a cycle of this length and stride. 0 without a stride.
static inline double pace_factor(stance_time length, double stride)
{
    return stride > 0 ? (double)length / (double)STANCE_SECOND / stride : 0;
}

// The key by which a chart_comparison orders a cell.
static inline int64_t comparison_key(table_type type, table_cell cell)
{
    return type == STANCE_FLOAT && cell > INT32_MAX ? INT32_MAX - cell + 1 : cell;
}

#endif
