// What the analyses work out from a table once: the tree, what each line exits and enters, who hears and who
// writes what, what each motion is made of, and the expressions as terms. A "line" is a transition.
#ifndef ANALYSIS_SHAPE_H
#define ANALYSIS_SHAPE_H

#include "analysis/effort.h"
#include "analysis/terms.h"
#include "table/exits.h"
#include "table/positions.h"

// A state that a line may enter.
typedef struct {
    uint32_t state, line;
    uint32_t needs;  // a history restores it, and only if this state has been active; or TABLE_NONE
    bool is_certain; // no history, `chance` or `score` has a say
} state_entry;

typedef ARRAY(state_entry) entry_list;

typedef enum { IN_ENTRY, IN_EXIT, IN_LINE } block_kind;

// Where a line or an action is written.
typedef struct {
    uint32_t state;
    block_kind block;
    uint32_t line;   // for IN_LINE
    uint32_t action; // TABLE_NONE for a line itself, and for the `stop` on leaving a `layer` state
} chart_site;

// In the order of their states, and within one as they are written.
typedef ARRAY(chart_site) site_list;

typedef struct {
    uint32_t end;      // its descendants are the states after it and before `end`
    uint32_t region;   // the nearest child of a parallel that is or holds it, or else the chart
    bool has_parallel; // it is or holds one
    bool can_complete; // it has the `final` states to be done
    index_list lines;  // its own transitions, in order
    site_list whens;   // its `when` lines that have a target
    entry_list arrivals;
} shaped_state;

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
    size_t search_cost; // of looking through its clips and their marks
    unsigned flags;     // of all blends in it
    bool has_free, has_memory;
    bool can_change; // its clip, while it plays
    bool has_loop, has_one_shot, has_markers;
    bool has_stride, lacks_stride;
    span_of_numbers node_speeds, cycles, strides;
    live_reads choice, speeds;
} motion_facts;

typedef struct {
    const table *table;
    term_graph terms;
    shaped_state *states;
    uint32_t start;      // one more line after the chart's own, which enters the initial states
    table_exits *exits;  // by line. The domain of one without a target is its own state.
    entry_list *entries; // by line, `start` included; in the order of the states
    bool is_vague;       // some line enters too much to list, so any state may be entered in any way
    chart_site *sites;   // by action
    site_list *whens, *dones, *event_listeners, *marker_listeners; // the first two are one list each
    site_list *layer_writes, *value_writes, *timer_starts, *raises, *clears;
    index_list *clips; // by motion, each once
    key_list *edges;   // by clip: the positions of its ends and marks in its cycle, ascending
    motion_facts *motions;
    bool *follows_another; // by marker: some clip may fire another just before it, at the same edge
} chart_shape;

// False if memory has run out.
bool shape_chart(chart_shape *shape, arena *memory, const table *t);

static inline bool shape_holds(const chart_shape *shape, uint32_t outer, uint32_t state)
{
    return outer <= state && state < shape->states[outer].end;
}

#define FOR_CHILDREN(shape, state, child)                                    \
    for (uint32_t child = (state) + 1; (child) < (shape)->states[state].end; \
         (child) = (shape)->states[child].end)

static inline uint32_t parent_of(const chart_shape *shape, uint32_t state)
{
    return shape->table->states[state].parent;
}

// Whether two states lie in different regions of a parallel, and whether they can be active together.
bool shape_are_concurrent(const chart_shape *shape, uint32_t a, uint32_t b);
bool shape_may_coexist(const chart_shape *shape, uint32_t a, uint32_t b);

// The most that a state and those inside it have together, of an amount that is given for each state.
int64_t shape_most_at_once(const chart_shape *shape, const int64_t *amounts, uint32_t state);

// Whether a state has the `final` states that it takes to be done, among the marked ones or, with NULL, all.
bool shape_can_complete(const chart_shape *shape, uint32_t state, const bool *marks);

// Whether taking a line exits a state, if that is active.
bool shape_exits(const chart_shape *shape, uint32_t line, uint32_t state);

// Whether two lines that are selected together exit some of the same states.
bool shape_conflict(const chart_shape *shape, uint32_t a, uint32_t b);

// How many of a list lie in earlier states or, in a list of lines, are earlier lines of this state.
size_t sites_before(const site_list *list, uint32_t state, uint32_t line);

// The part of a list that lies in the states from `first` up to `end`.
site_list sites_within(const site_list *list, uint32_t first, uint32_t end);

// The lines that hear an event, a marker, or else all that have this trigger. NULL for a timer, and for a
// `when` without a target.
site_list *listeners_of(const chart_shape *shape, uint32_t trigger, uint32_t cause);

// The list that an action is in, or NULL if it changes nothing that a guard can read.
site_list *writes_like(const chart_shape *shape, uint32_t action);

static inline uint32_t listed(const table *t, table_range list, uint32_t number)
{
    return t->references[list.first + number].index;
}

// The state that a line's target is, or whose history it is. The macro goes through all of them.
static inline uint32_t target_of(const table *t, uint32_t line, uint32_t number)
{
    return table_target_state(t, listed(t, t->transitions[line].targets, number));
}

#define FOR_TARGETS(t, line, state)                                                                 \
    for (uint32_t state##_place = 0, state; state##_place < (t)->transitions[line].targets.count && \
                                            ((state) = target_of(t, line, state##_place), true);    \
         state##_place++)

// Whether a line exits anything at all.
static inline bool shape_moves(const chart_shape *shape, uint32_t line)
{
    uint32_t domain = shape->exits[line].domain;
    return shape->table->transitions[line].targets.count &&
           (domain == TABLE_NONE || shape->states[domain].end > domain + 1);
}

// In how many lists of listeners a line is.
static inline uint32_t cause_count(const table_transition *line)
{
    return line->causes.count + (line->trigger == TABLE_WHEN || line->trigger == TABLE_ON_DONE);
}

static inline site_list *listeners_like(const chart_shape *shape, uint32_t line, uint32_t number)
{
    const table_transition *own = &shape->table->transitions[line];
    return listeners_of(shape, own->trigger,
                        own->causes.count ? listed(shape->table, own->causes, number) : 0);
}

static inline const table_blend *blend_of(const table *t, uint32_t motion)
{
    return motion < t->count[TABLE_CLIPS] ? NULL : &t->blends[motion - t->count[TABLE_CLIPS]];
}

static inline const term *term_at(const chart_shape *shape, uint32_t index)
{
    return &shape->terms.all.items[index];
}

// The term for an expression of the table, which must be present.
static inline const term *term_of_code(const chart_shape *shape, uint32_t code)
{
    return term_at(shape, shape->terms.of_code[code]);
}

bool list_has(const index_list *list, uint32_t item);

// For a leaf that has READS_DURING. The layer is TABLE_NONE if any will do.
static inline table_layer_window window_asked(const table *t, const term *during)
{
    return during->operation == OP_DURING ? (table_layer_window){TABLE_NONE, during->operand}
                                          : t->layer_windows[during->operand];
}

// entries.c

void shape_entries(chart_shape *shape, arena *memory);

// motions.c

void shape_motions(chart_shape *shape, arena *memory);

// Whether some clip of a motion has a marker or a window.
bool shape_motion_has(const chart_shape *shape, uint32_t motion, uint32_t mark, bool is_window);

static inline live_reads join_reads(live_reads a, live_reads b)
{
    return (live_reads){a.reads | b.reads, a.values | b.values};
}

// These take the code of an option, which may be absent. Then its value is 1.
void add_reads(live_reads *to, const chart_shape *shape, uint32_t code);
interval range_of_option(const chart_shape *shape, uint32_t code);

// Covers the rate at which a `play` moves one of its clips, in 1/TABLE_RATE_ONE and with its sign, if its
// options lie in these ranges.
interval rate_for(const chart_shape *shape, uint32_t play, uint32_t clip, interval speed, interval pace);

// The same for any values of the options.
interval rate_of(const chart_shape *shape, uint32_t play, uint32_t clip);

// Covers the time that a playhead takes to cover a distance.
interval time_to_cover(interval distance, interval rate);

// Covers the position at which a `play` starts a clip.
interval start_of(const chart_shape *shape, uint32_t play, interval from, uint32_t clip, bool is_backward);

#endif
