// One instance while it is being stepped or read, and the room that stepping it needs.
#ifndef RUNTIME_INSTANCE_CONTEXT_H
#define RUNTIME_INSTANCE_CONTEXT_H

#include "runtime/instance/clock.h"
#include "runtime/load/chart.h"

enum { STEP_LIMIT = 1000, RECENT_TRANSITIONS = 32 };

enum { REQUEST_NONE, REQUEST_PLAY, REQUEST_STOP };

// A clip that has weight, while a blend chooses.
typedef struct {
    double weight, speed;
    const chart_clip *clip;
    const chart_blend *pivot; // the outermost blend on the way to it whose node changed, or NULL
    uint32_t rank;
    bool is_free;       // then `speed` is that of its node alone
    double lesser_ways; // how much of `weight` does not come by the heaviest way
} candidate;

// Where the point of a smooth blend with a fade is to go.
typedef struct {
    glide *moving; // NULL for none
    const chart_code *fade;
    float x, y;
} glide_aim;

// What a motion plays now.
typedef struct {
    const candidate *lead; // the nearest or heaviest
    candidate *candidates;
    uint64_t clip_bits; // bit `index % 64` for each of their clips
    uint32_t count;
    bool changes_memory;      // of one of its blends
    const chart_blend *mixer; // the outermost smooth blend, or NULL
    // Of the blends that are not smooth, have a fade and have changed their node: the heaviest, and its
    // weight. That is 0 if there is none.
    const chart_blend *fader;
    double fader_weight;
    stance_time length; // of the cycle
    int64_t rate;       // as a playhead's, but below 0 for backward
    float speed;        // the `play`'s
    glide_aim aim;      // which keep_rate takes up; a second would count as a change of memory
    // For weigh_clips_at: the time, which is below 0 otherwise; until when the weights can be taken to change
    // evenly; and whether they change at all.
    stance_time pose_time, steady_until;
    bool glides;
} choice;

// It goes field by field, since a compiler clears a struct of this size with a slow instruction.
static inline void clear_choice(choice *chosen)
{
    chosen->count = 0;
    chosen->clip_bits = 0;
    chosen->changes_memory = false;
    chosen->mixer = NULL;
    chosen->fader_weight = 0;
    chosen->aim.moving = NULL;
    chosen->pose_time = -1;
}

typedef struct {
    stance_time length; // 0 or less for none
    bool eases;
} fade_shape;

// A layer during an instant: its request, and what its blend has chosen.
typedef struct {
    uint32_t request;
    bool has_action_fade;
    bool is_turning; // its rate has changed its sign, and that is not committed yet
    bool has_state;  // these two are for saves: see foresee_entries
    uint16_t entry_state;
    const chart_play *play;
    fade_shape fade, action_fade;
    table_cell from;
    play_options options; // as they were at the action
    choice chosen;
} layer_work;

// One allocation, which all instances of a group use in turn.
typedef struct {
    layer_work *layers;
    choice outlook; // for a request that is asked about
    const chart_transition **selected;
    chart_scope *scopes;
    keyed *scope_order, *targets, *ended_events;
    table_cell *parameters;
    uint32_t *first_sent; // for the first event of each group: the first declared of those in the inbox
    uint32_t *markers;    // that an edge or a start has fired
    double *node_weights; // for each of the table's nodes, and one more for each blend
    uint32_t *recent;     // the last RECENT_TRANSITIONS transitions taken, for the message of a loop

    // The checkpoint, or an instance that is being read from bytes.
    uint8_t *record;
    uint32_t *inputs;
    struct outgoing_clip *outgoing;
    uint32_t *changed_timers; // the slots that have changed since
    timer_slot *timers;       // as those were, each with its place in that list as its `winner`
    uint32_t outgoing_count, changed_timer_count;
    size_t reports_size;
    uint64_t size;
} workspace;

typedef struct {
    stance_group *group;
    const stance_chart *chart;
    union {
        uint8_t *bytes;
        record *record;
    };
    uint32_t *inputs; // its row of the first column
    size_t input_stride;
    stance_time now;
    uint64_t conditions;
    uint32_t slot;
    uint32_t unasked; // bound predicates that must be asked before their conditions are read

    change_set always_changed; // all, with STANCE_GROUP_NO_SLEEP
    change_set changed;        // since the `when` lines were last searched; it then passes on to the next two
    change_set untried;        // since the held events were last tried
    change_set unread;         // since the live expressions were last read
    // The layer that has last started a clip, if that left it up to date, and what has been unread since.
    const chart_layer *started;
    change_set since_start;
    uint32_t steps, taken;
    stance_status halt; // STANCE_ERROR_LOOP or _MEMORY: nothing more is taken
    bool edge_may_be_due, timer_may_be_due;
    bool has_checkpoint;   // so it has done more than read its live expressions
    bool watch_is_stale;   // it has changed its states, a `play` or the events that it holds
    bool has_afterwork;    // at the end of each instant: waits, guards on a playhead, or `never` lines
    stance_status outcome; // of the whole tick
    const table_cell *parameters;
    stance_time next_wait; // the earliest end of a wait that was evaluated: see await_waits
    uint64_t waits_ahead;  // a digest of the ends of those that have not ended

    // These are 0 between instants.
    uint32_t requests; // layers that have one
    uint32_t raised_first, raised_end, raised_count;
    bool has_leftovers; // a layer may have a `fade` action, or be turning

    workspace work;
} instance_context;

#define PART(c, type, offset) ((type *)(void *)((c)->bytes + (offset)))

static inline uint64_t with_bit(uint64_t bits, uint64_t bit, bool set)
{
    return (bits & ~bit) | (bit & -(uint64_t)set);
}

static inline void leave_unread(instance_context *c, change_set changes)
{
    c->unread |= changes;
    c->since_start |= changes;
}

// A tick returns the gravest of its instances' errors, which is the one with the lowest number.
static inline void note_outcome(instance_context *c, stance_status status)
{
    c->outcome = status && (!c->outcome || status < c->outcome) ? status : c->outcome;
}

INTERNAL table_cell read_value(const instance_context *c, const chart_value *value);

// Sets a var or a facing, and its conditions.
INTERNAL void assign_value(instance_context *c, const chart_value *value, table_cell cell);

// Asks the bound predicates that live in these conditions.
INTERNAL void ask_predicates(instance_context *c, uint32_t bits);

static inline bool is_active(const instance_context *c, uint32_t index)
{
    const chart_state *state = &c->chart->states[index];
    return index ? c->record->leaves[state->region] - index < state->end - index
                 : c->record->flags & RECORD_STARTED;
}

// The active leaves in the file's order, when no state is missing: first_leaf, then next_leaf until NULL.
static inline const chart_state *first_leaf(const instance_context *c)
{
    return &c->chart->states[c->record->leaves[0]];
}

static inline const chart_state *next_leaf(const instance_context *c, const chart_state *leaf)
{
    return leaf->next_region ? &c->chart->states[c->record->leaves[leaf->next_region]] : NULL;
}

static inline bool move_to_next_leaf(const instance_context *c, const chart_state **leaf)
{
    if (!(*leaf)->next_region)
        return false;
    *leaf = &c->chart->states[c->record->leaves[(*leaf)->next_region]];
    return true;
}

// Goes through the watchers of the active states, when none is missing.
#define FOR_ACTIVE_WATCHERS(c, watcher)                                            \
    for (const chart_state *leaf = first_leaf(c); leaf; leaf = next_leaf(c, leaf)) \
        for (const chart_watcher *(watcher) = leaf->first_watcher; watcher; (watcher) = (watcher)->next)

static inline stance_time entry_time(const instance_context *c, const chart_state *state)
{
    return *PART(c, stance_time, state->entered_at);
}

#endif
