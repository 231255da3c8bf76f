// The abstract machine, which takes one step of an instance as docs/language.md describes it, but knows only
// what an abstraction tracks.
//
// Where it does not know what happens, it calls `choose`. A step is run again and again, with each sequence
// of choices in turn, and so gives every successor of a state. A run whose choices contradict each other is
// dead, and gives none.
#ifndef VERIFY_MACHINE_H
#define VERIFY_MACHINE_H

#include "verify/abstraction.h"

enum {
    PHASE_UNBORN,
    PHASE_RESTING,    // an instant has concluded
    PHASE_RECEIVING,  // a tick has begun, and it settles
    PHASE_RECEPTIVE,  // it has, and takes the game's next event
    PHASE_CONCLUDING, // at the top of that list
    PHASE_SETTLING    // within concluding
};

// A clock stands for a deadline. Once time has passed it is CLOCK_MAYBE, until a step needs to know.
enum {
    CLOCK_OFF,
    CLOCK_WAITING,
    CLOCK_MAYBE,
    CLOCK_DUE,
    CLOCK_FROZEN // it was started within a burst, and cannot come before that ends
};

// For counting, MOVE_GAME also stands for an event that a part which has been counted raises.
typedef enum { MOVE_STEP, MOVE_TIME, MOVE_GAME } move_kind;

// What no precision makes exact, or 0 for nothing.
enum {
    VAGUE_COUNT = 1,
    VAGUE_RANDOM,
    VAGUE_ARITHMETIC,
    VAGUE_WAIT,
    VAGUE_RATE,
    VAGUE_POSITION,
    VAGUE_BLEND,
    VAGUE_FACING,
    VAGUE_EVENTS
};

// A trail tells what a path assumed, in order.
typedef enum {
    TRAIL_INPUTS,  // the game sets the inputs anew
    TRAIL_TICK,    // time passes, but not up to any deadline
    TRAIL_ADVANCE, // time passes, to an instant
    TRAIL_SEND,    // the game sends the event `item`
    TRAIL_WISH,    // the term `item` has the truth `value`
    TRAIL_LOOSE    // at the level `value`, `item` might have ruled this out
} trail_kind;

typedef struct {
    trail_kind kind;
    uint32_t item;
    uint8_t value;
} trail_entry;

typedef struct {
    arena *memory;
    ARRAY(trail_entry) entries;
    size_t goal_entry; // where the `never` line is assumed, or the loop begins
    unsigned vague;    // a bit for each VAGUE_
} path_trail;

typedef struct {
    uint32_t taken, count;
} choice;

// A wait that is some term of the inputs, plus a constant.
typedef struct {
    uint32_t item, base;
    int64_t offset;
} related_wait;

typedef struct {
    abstraction *a;
    const chart_survey *survey;
    const chart_shape *shape;
    const table *table;
    effort *work;
    const uint8_t *labelled; // by item: whether what it does shows in the labels
    path_trail *trail;       // NULL but while a path is retraced

    // What the latest run gave.
    int64_t *state;
    state_head *head;
    bool is_dead, has_reached_goal, has_foreign_step;
    move_kind move;
    loop_counts weight; // what it counted
    uint32_t label,
        weight_label; // hashes of the lines with a target that it took, and of what it counted; or 0

    ARRAY(choice) choices;
    size_t choice_count; // made so far in this run
    index_list offered, selected, exited;
    index_list foreign_regions; // that a selection has come to
    ARRAY(related_wait) related_waits;
    uint32_t *picks, *stamps, stamp; // by state, for one selection or entry
    bool *marks;                     // by state, for a moment
} machine;

// step.c

// False if memory has run out.
bool machine_start(machine *m, abstraction *a, effort *work);

// Runs a step from a state, with the present choices.
void machine_run(machine *m, const int64_t *from);

// Moves on to the next sequence of choices. After the last it returns false, and is ready for another state.
bool machine_next_choices(machine *m);

// Takes the lines that it selects, unless the chart is done. Returns whether it selects any. `is_step`
// counts that as a step, for a stimulus that was not counted where it arose.
bool take_stimulus(machine *m, stimulus what, bool is_step);

// Gives a number below `count`.
uint32_t choose(machine *m, size_t count);

static inline void note(machine *m, trail_kind kind, uint32_t item, uint8_t value)
{
    if (m->trail)
        ARRAY_APPEND(m->trail->memory, &m->trail->entries, (trail_entry){kind, item, value});
}

static inline void note_loose(machine *m, item_kind kind, uint32_t index, uint8_t level)
{
    if (m->trail && m->a->levels[item_of(m->survey, kind, index)] < level)
        note(m, TRAIL_LOOSE, item_of(m->survey, kind, index), level);
}

static inline void note_vague(machine *m, unsigned what)
{
    if (m->trail)
        m->trail->vague |= 1U << what;
}

// Adds to one of the counts of a search for loops what is owed to `item`, a region or a layer. Only instants
// are counted within a burst, and only there.
static inline void add_count(machine *m, uint32_t item, count_kind kind, int64_t count)
{
    if (!count || !is_counted(&m->a->goal, item) || (kind == COUNT_INSTANTS) != m->head->is_in_burst ||
        (kind == COUNT_INSTANTS && !m->a->goal.most_instants[item]))
        return;
    m->weight.of[kind] += (uint32_t)count;
    m->weight_label = m->labelled[item] && !m->weight_label ? item + 1 : m->weight_label;
}

static inline bool has_bit(const int64_t *bits, uint32_t index)
{
    return (uint64_t)bits[index / 64] >> index % 64 & 1;
}

static inline void set_bit(int64_t *bits, uint32_t index, bool value)
{
    uint64_t bit = UINT64_C(1) << index % 64, word = (uint64_t)bits[index / 64];
    bits[index / 64] = (int64_t)(value ? word | bit : word & ~bit);
}

// A region that is not tracked is known to be active, but none of the states inside it.
static inline bool is_active(const machine *m, uint32_t state)
{
    return has_bit(m->state + m->a->active_at, state);
}

static inline bool is_state_tracked(const machine *m, uint32_t state)
{
    return m->a->levels[region_of(m->survey, state)];
}

// values.c

// Whether a state is active, as far as that is known.
interval range_of_in(const machine *m, uint32_t state);

// Covers a term's value in the present state.
interval term_range(machine *m, uint32_t index);

// The same, after deciding the conditions in it.
interval value_of(machine *m, uint32_t index);

// Notes what could make a term's range narrower.
void note_unknown(machine *m, uint32_t index);

// Goes on only with the runs in which a condition has this truth.
void assume(machine *m, uint32_t index, bool truth);

// Finds the truth of a condition, by choosing if need be.
bool decide(machine *m, uint32_t index);
bool guard_holds(machine *m, uint32_t code);

// cells.c

// The range of a term that has a slot.
interval cell_of(const machine *m, uint32_t index);
void narrow_cell(machine *m, uint32_t index, interval range);
void set_initial_values(machine *m);
void assign_var(machine *m, uint32_t var, uint32_t source);

// Forgets what guards have shown of the inputs, and the vars that are not kept from tick to tick.
void forget_inputs(machine *m);

// Ends a run in which what is known of the terms does not fit together.
void check_cells(machine *m);

// clocks.c

static inline int64_t clock_of(const machine *m, uint32_t item)
{
    return m->state[m->a->slots[item]];
}

// `counted` is the region or layer whose instant it would be, or TABLE_NONE. An item without a clock is only
// counted.
void start_clock(machine *m, uint32_t item, interval wait, uint32_t counted);
void start_clock_for(machine *m, uint32_t item, uint32_t delay, int64_t least, uint32_t counted);

// Starts a running clock anew, whose deadline is known to move by an amount in `shift`.
void shift_clock(machine *m, uint32_t item, interval wait, interval shift);
void stop_clock(machine *m, uint32_t item);
void reset_zone(machine *m);

// Goes on only with the runs in which a CLOCK_MAYBE is due, or is not.
void assume_due(machine *m, uint32_t item, bool is_due);
bool decide_due(machine *m, uint32_t item);

// Passes time up to an instant, or for a tick, by any amount that stops short of every deadline.
void pass_time(machine *m, bool to_instant);

// Decides the clocks of terms that no guard has needed, as an instant ends.
void resolve_clocks(machine *m);

// Covers how long a state has been active.
interval elapsed_of(machine *m, uint32_t state);

// selection.c

// The first active state from `state` on, or the count of states.
uint32_t next_active(const machine *m, uint32_t state);

// Fills `selected`, and returns whether any line is taken. That may be only one of a region that is not
// tracked.
bool select_lines(machine *m, stimulus what);

// One of the `foreign_exits` within a state that a stimulus triggers, or TABLE_NONE. With NULL for that, one
// that its own region triggers.
uint32_t choose_foreign_exit(machine *m, const stimulus *what, uint32_t state);

// transitions.c

void enter_chart(machine *m);
void take_selected(machine *m);
void start_timer(machine *m, uint32_t line);

// actions.c

void run_actions(machine *m, table_range actions);

// An entry is an event, or the count of events plus a state that is done.
void enqueue_event(machine *m, uint32_t entry);
uint32_t dequeue_event(machine *m); // TABLE_NONE if there is none

// layers.c

static inline layer_state *layer_at(const machine *m, uint32_t layer)
{
    return (layer_state *)(void *)(m->state + slot_of(m->a, ITEM_LAYER, layer));
}

void request_play(machine *m, uint32_t play);
void request_stop(machine *m, uint32_t layer);

// Tells the layers that some values have changed: all inputs, or those with these bits.
void disturb_layers(machine *m, uint32_t reads, uint64_t values);

// Whether the request only updates the options of the loop that is playing.
bool runs_on(const machine *m, const layer_state *layer);

// Whether a playing motion reads something of whose changes the layers are not told.
bool is_restless(machine *m, live_reads live);

// Whether a layer that plays may have a turn to commit. Guards look ahead to that.
static inline bool may_be_turning(machine *m, const layer_state *layer)
{
    const play_facts *play = &m->survey->plays[layer->play - 1];
    return layer->may_turn || (play->can_turn && is_restless(m, play->rate));
}

// A commit is a step, and so is the edge at which its clip starts.
enum { COMMIT_STEPS = 2 };

// Commits the first layer that needs it, and returns whether there was one.
bool commit_layer(machine *m);

// outlines.c

// The `stretch` of a layer that is tracked only in outline.
enum {
    OUTLINE_AT_START,
    OUTLINE_FROZEN, // at its start until the burst ends
    OUTLINE_ANYWHERE,
    OUTLINE_JUST_MOVED // anywhere, and the instants that lie ahead of it have not been counted
};

// The first two are for a layer that has a request. The third returns whether the playhead has moved.
void forget_outline(machine *m, uint32_t layer);
void commit_outline(machine *m, uint32_t layer);
bool move_outline(machine *m, uint32_t layer);
void pass_time_in_outline(machine *m, uint32_t layer);
void finish_outline(machine *m, uint32_t layer);
bool fire_in_outline(machine *m, stimulus marker); // false if it cannot

// playheads.c

// Covers the position of a playing layer.
interval position_of(machine *m, uint32_t layer);

// Whether markers fire where a playhead lands.
typedef enum { LANDS_SILENTLY, LANDS_AT_START, LANDS_AFTER_JUMP } landing;

// Puts the playhead at any position in a range. A playhead that only changes its clip may keep its clock,
// whose deadline was at the position `old_edge`; otherwise that is -1.
void land_playhead(machine *m, uint32_t layer, interval where, landing how, int64_t old_edge);

// Starts a layer's clock anew, as its rate has changed.
void restart_wait(machine *m, uint32_t layer);

// Handles the due edge of the first layer that has one, and returns whether it did.
bool handle_edge(machine *m);

// Takes the next marker of the edge that is being handled, or returns false.
bool take_marker(machine *m);

// queries.c

// Covers a term that asks about layers, or is opaque.
interval query_layers(machine *m, const term *node);
void note_unknown_layers(machine *m, uint32_t index);

#endif
