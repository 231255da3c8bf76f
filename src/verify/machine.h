// The machine: a slice of a chart, run as the runtime runs it, but on sets of values and timings. Where the
// set does not decide something, the trail does. Each of its files has a counterpart in src/runtime/.
#ifndef VERIFY_MACHINE_H
#define VERIFY_MACHINE_H

#include "verify/slice.h"
#include "verify/terms.h"
#include "verify/zone.h"

enum { INSTANT_STEP_LIMIT = 1000 };

// A layer's request is one of these, or a `play` plus REQUESTS_PLAY.
enum { REQUESTS_NOTHING, REQUESTS_STOP, REQUESTS_PLAY };

// The slots of a layer: what its `play` and its request evaluated at the action.
enum { SLOT_SPEED, SLOT_PACE, SLOT_NEXT_SPEED, SLOT_NEXT_PACE, SLOT_NEXT_FROM, LAYER_SLOTS };

typedef struct {
    uint32_t nodes[BLEND_PATH_LIMIT]; // the one chosen in each blend on the way to the clip, plus 1
    uint32_t clip;
    operand axes;  // what a blend that chooses freely chose by, if that was in this step
    bool restarts; // the outermost blend that changed its node says so
} blend_choice;

typedef struct {
    uint32_t index, first_slot;
    uint32_t motion;  // TABLE_NONE if the layer is empty
    uint32_t options; // the `play` that gives its rate, or TABLE_NONE
    uint32_t edge;    // the next, among the clip's; the count of them once it has finished
    uint32_t request;
    blend_choice chosen;
    // Its next edge is a deadline that allows for every rate in this range, changing at any time.
    interval rate;
    // In 1/TABLE_RATE_ONE of a flick: how far past the edge the playhead will be when that is due, or at a
    // rate of 0 how far before the edge it stands.
    interval rest;
    uint32_t markers_left; // this and the next are for a layer that is not followed, within one step
    bool may_finish;
} machine_layer;

// What can happen at one instant on a layer that is not followed, or at the start of a `play`.
typedef struct {
    uint32_t markers;      // that can change something
    uint32_t marks;        // of any kind
    uint32_t choice_steps; // what a blend's change of clip takes
    bool may_finish;
} shadow_layer;

typedef struct {
    shadow_layer *layers, *plays;
    uint32_t *markers;   // the latest list of them
    uint64_t *listed_in; // the last search that listed each
    bool is_unbounded;
} shadow_set;

// A place for a value: one of the chart's, an argument of a held event, or a layer's.
typedef struct {
    operand value;
    table_type type;
    uint32_t declared; // its index among the chart's values, or TABLE_NONE
    bool is_input;
} machine_slot;

// A number that equals the time between now and a moment: an `elapsed`, or a delay that has just started.
typedef struct {
    operand value;
    uint32_t moment;
} time_reading;

// The same, for a witness: value = time[later] - time[earlier].
typedef struct {
    operand value;
    uint32_t later, earlier;
} time_link;

typedef enum { MOVE_INPUTS, MOVE_SEND, MOVE_WAIT } move_kind;

// What the game did in a step.
typedef struct {
    move_kind kind;
    uint32_t event;
    operand *arguments;
} game_move;

// An event's transition, whose target a `when` has left again for where the chart was.
typedef struct {
    uint32_t transition, when;
    uint32_t leaf; // the first that the transition exited
} undoing;

// How finely to explore. Each way of being coarser only adds runs.
typedef struct {
    uint32_t exact_values; // of each var; further ones are widened to the chart's constants around them
    bool forgets_time;     // any deadline may come before any other
    bool has_steady_rates; // a rate's range covers every value of the vars that it reads
    bool
        is_loose; // guards are decided hastily, facings are like inputs, and inputs may change between events
    bool pools_vars;     // between moves, a var has one range in all states
    bool forgets_held;   // at the start of a move any event with a buffer may be held, in any order
    bool forgets_layers; // see shadows.c
    bool is_a_gamble;    // it is tried only for a proof, so it ends at its first false alarm
} precision;

// What was not followed exactly.
enum {
    BLURRED_RATES = 1 << 0,
    BLURRED_BLENDS = 1 << 1,
    BLURRED_FACINGS = 1 << 2,
    BLURRED_RANDOM = 1 << 3,
    BLURRED_BURSTS = 1 << 4, // some wait can be shorter than a microsecond
    BLURRED_TIME = 1 << 5,
    BLURRED_INPUTS = 1 << 6,
    BLURRED_HELD = 1 << 7,
    BLURRED_LAYERS = 1 << 8
};

typedef struct machine {
    const table *table;
    const chart_shape *shape;
    const chart_slice *slice;
    arena *memory;
    trail path;
    term_pool terms;
    zone zone;

    // The state, with the zone.
    bool is_started, is_done;
    bool is_in_tick;  // it has settled, and the tick has another event to take
    uint32_t *active; // in the file's order
    uint32_t active_count, held_count;
    uint32_t *remembered; // by histories; 0 for none
    uint32_t *held;       // events, oldest first
    ARRAY(machine_slot) slots;
    ARRAY(machine_layer) layers; // those in the slice

    // For looking things up.
    bool *is_active;
    uint32_t *value_slots, *event_slots, *layer_numbers;
    index_list events, nevers;
    shadow_set shadows;
    key_list *edges; // for each clip, the marked positions that matter, and then its length

    // For the step that is running.
    uint32_t steps, selected_count;
    uint32_t *selected;
    uint32_t *aimed_child, *aimed_history, *exited;
    uint32_t *awaited;
    bool *may_be_held;                          // for each event, since before this step
    uint64_t *searched_in, *awaited_in, search; // the last search that met each state and each event
    ARRAY(exit_span) spans;
    ARRAY(operand) raised; // each is a cause and its arguments, or for `done` its state
    size_t raised_first;
    operand *parameters;
    ARRAY(time_reading) readings;
    ARRAY(time_link) links; // kept only while the zone has a log
    game_move move;
    undoing undone;

    // What all steps have shown.
    bool *was_entered;
    uint32_t most_steps, blurred;
    bool has_changed_rate; // of a playhead whose position was not exact

    uint32_t step_limit;
    precision fineness;
} machine;

static inline bool is_running(const machine *m)
{
    return m->path.status == TRAIL_OPEN;
}

static inline void spend(const machine *m, uint64_t work)
{
    m->path.work->spent += work;
}

// Moments are numbered: now, timers, thresholds, layers, held events, entries.
static inline uint32_t timer_moment(uint32_t transition)
{
    return 1 + transition;
}

static inline uint32_t threshold_moment(const machine *m, uint32_t threshold)
{
    return timer_moment(m->table->count[TABLE_TRANSITIONS]) + threshold;
}

static inline uint32_t edge_moment(const machine *m, uint32_t layer)
{
    return threshold_moment(m, m->table->count[TABLE_THRESHOLDS]) + layer;
}

static inline uint32_t expiry_moment(const machine *m, uint32_t event)
{
    return edge_moment(m, m->table->count[TABLE_LAYERS]) + event;
}

static inline uint32_t entry_moment(const machine *m, uint32_t state)
{
    return expiry_moment(m, m->table->count[TABLE_EVENTS]) + state;
}

// Causes are numbered: events, markers, `done`.
static inline uint32_t cause_of_done(const machine *m)
{
    return m->table->count[TABLE_EVENTS] + m->table->count[TABLE_MARKERS];
}

static inline operand *slot_value(const machine *m, uint32_t slot)
{
    return &m->slots.items[slot].value;
}

// ---- machine.c ----

// Makes a machine that has not ticked. It must not be moved. False if memory has run out.
bool machine_start(machine *m, arena *memory, const chart_slice *slice, precision fineness, effort *work);

// ---- step.c ----

// Runs one move of the game, and leaves the machine concluded or in the middle of a tick.
void machine_step(machine *m);

// A `never` line that the trail makes true now, or TABLE_NONE.
uint32_t machine_broken_never(machine *m);

// Abandons the trail if the work is spent. Each of these returns whether the trail goes on.
bool machine_has_work_left(machine *m);
bool machine_count_step(machine *m);

bool machine_settle(machine *m);

// ---- expressions.c ----

operand machine_evaluate(machine *m, uint32_t code);
bool machine_guard_holds(machine *m, uint32_t code);

// Covers what live code gives for any inputs, and with `at_any_time` whatever else changes too.
interval machine_bound(machine *m, uint32_t code, bool at_any_time);

void machine_run_actions(machine *m, table_range actions);

// ---- clocks.c ----

void machine_start_timer(machine *m, uint32_t transition);
bool machine_take_timer(machine *m);
void machine_start_elapsed(machine *m, uint32_t state);
void machine_end_elapsed(machine *m, uint32_t state);
operand machine_read_elapsed(machine *m, uint32_t state);
void machine_end_moment(machine *m, uint32_t moment);

// Makes the zone and the readings agree.
void machine_apply_readings(machine *m);

// ---- messages.c ----

void machine_raise(machine *m, uint32_t cause, const operand *arguments, uint32_t count);

// Takes, holds or drops an event whose arguments are in `parameters`. False if it had no effect.
bool machine_receive(machine *m, uint32_t event);
bool machine_take_raised(machine *m);
bool machine_take_held(machine *m);
void machine_release(machine *m, uint32_t event);

// Fills `parameters` with whatever the game may send.
void machine_free_arguments(machine *m, uint32_t event);

// For a precision that forgets held events: the first ends a step, and the second starts one.
void machine_forget_held(machine *m);
void machine_suspect_held(machine *m);

// ---- selection.c: each fills `selected`, and says whether it found any ----

bool machine_select_whens(machine *m);
bool machine_select_reactions(machine *m, uint32_t cause, uint32_t done_state);

// Fills `awaited` with the events that are buffered or that an active state takes, and returns how many.
uint32_t machine_list_awaited(machine *m);

typedef enum { TAKEN_NEVER, TAKEN_IF_GUARD_HOLDS, TAKEN_ALWAYS } event_prospect;

// What the active states do with an event, without evaluating a guard.
event_prospect machine_prospect_of(const machine *m, uint32_t event);

// ---- transitions.c ----

void machine_enter_chart(machine *m);
void machine_take_selected(machine *m);

// ---- commits.c ----

void machine_request_play(machine *m, uint32_t play);
void machine_request_stop(machine *m, uint32_t layer);
bool machine_finished(const machine *m, uint32_t layer);
bool machine_playing(machine *m, uint32_t motion);
bool machine_during(machine *m, uint32_t window);
bool machine_handle_edge(machine *m);
bool machine_commit_layer(machine *m);
void machine_read_rates(machine *m);

// ---- playheads.c: for a layer that plays a motion which the slice times ----

void playhead_start(machine *m, machine_layer *layer, operand position);
void playhead_pass_edge(machine *m, machine_layer *layer);
void playhead_carry(machine *m, machine_layer *layer, const blend_choice *chosen);
void playhead_read_rate(machine *m, machine_layer *layer);
operand playhead_progress(machine *m, uint32_t layer);

// ---- shadows.c: in place of the playheads, for a precision that forgets layers ----

void shadows_start(machine *m);
void shadows_begin_step(machine *m);
operand shadows_answer(machine *m, table_instruction query);
bool shadows_take_marker(machine *m);
void shadows_commit(machine *m, machine_layer *layer);

// The most steps that an instant can take, of which the machine has counted `seen`.
uint32_t shadows_most_steps(const machine *m, uint32_t seen);

// ---- rates.c ----

// Whether a `speed` or `pace` is evaluated at its action.
bool rate_is_fixed(const table *t, uint32_t code);

interval machine_rate(machine *m, const machine_layer *layer);

// Takes it that the layer's playhead has been moving, under the inputs of this tick.
void machine_assume_moving(machine *m, const machine_layer *layer);

// ---- choices.c ----

// What a motion plays now, going on from the layer's choice, or afresh if `layer` is NULL.
blend_choice machine_choose_clip(machine *m, uint32_t motion, const machine_layer *layer);

// ---- facings.c ----

// Returns whether any has turned.
bool machine_update_facings(machine *m);

#endif
