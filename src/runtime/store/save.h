// The store: an instance as bytes, and back.
//
// There are two kinds of bytes. A snapshot (snapshot.c) is a copy of the record and the columns, which is
// quick and fits only the same table. A save (save.c) tells the instance by names, so that it fits any edit
// of its chart; `docs/formats.md` has its layout. A reload (reload.c) saves each instance and loads it into
// the new chart, so the rules for edits exist once, in the `load` files.
//
// Whatever comes in is first put together as a draft in the group's workspace, and checked (audit.c). Only
// then does it replace the instance, so a failure changes nothing and the tick can trust every record.
#ifndef RUNTIME_STORE_SAVE_H
#define RUNTIME_STORE_SAVE_H

#include "runtime/playback/playhead.h"
#include "runtime/store/draft.h"

#define SAVE_MAGIC UINT32_C(0x56545389) // "\x89STV"

enum { SAVE_VERSION = 2 };

enum { SAVED_STARTED = 1, SAVED_DONE = 2, SAVED_RANDOM = 4, SAVED_LACKS_STATES = 8, SAVED_FLAGS = 15 };

// Which of a play's options were evaluated at the action.
enum { SAVED_FIXED_SPEED = 1, SAVED_FIXED_PACE = 2 };

// Of a playhead, which counts from the end of the cycle if it goes backward.
enum { SAVED_BACKWARD = 1, SAVED_PINGPONG = 2, SAVED_LOOPS = 4, SAVED_PLAYHEAD_FLAGS = 7 };

// A save lists the paths of this many other states with a state's name.
enum { NAMESAKE_LIMIT = 64 };

// ---- lines.c: whatever has no name, and must not have its turn twice ----

// A latch is a `when` without a target. A wait is a line whose marker, window or `done` has gone by.
enum { LINE_AFTER, LINE_EVERY, LINE_LATCH, LINE_NEVER, LINE_WAIT, LINE_MARKER, LINE_KINDS };

// Hashes of names and constants, which do not depend on where anything is written. The cause is a delay, a
// latch's guard or a marker's name. The way out is 0 unless the line leaves its state, and then stands for
// all that it waits for.
enum { TRAIT_TARGETS, TRAIT_ACTIONS, TRAIT_CAUSE, TRAIT_WAY_OUT, TRAITS };

typedef struct known_line {
    uint32_t kind, traits[TRAITS];
    uint32_t state;
    uint32_t index;         // of its transition, or of the `never`
    uint32_t cue;           // for a marker, the last that a wait has seen go by, or TABLE_NONE for a `done`
    stance_time start, due; // `due` is NEVER_DUE once it has had its turn
    const chart_layer *layer;
    const struct known_line *match; // in the other version of the chart
} known_line;

static inline bool has_had_turn(const known_line *line)
{
    return line->due == NEVER_DUE;
}

typedef void line_visitor(void *context, known_line line);

// Visits the lines of an active state. Those of the chart's own state include the `never` lines.
INTERNAL void visit_lines(instance_context *c, uint32_t state, line_visitor *visit, void *context);

// Visits the markers of a one-shot in order. Those before `edge` have had their turn.
INTERNAL void visit_markers(const stance_chart *chart, const chart_edge *edge, line_visitor *visit,
                            void *context);

INTERNAL uint32_t trait_of_delay(stance_time delay);

// ---- entries.c ----

// For each layer in the workspace, sets `play` to what the entry actions of the active states would leave
// standing: a `play`, the empty layer's for a `stop`, or NULL. It sets `entry_state` to where that is
// written, and `has_state` to whether the layer's own state is active. The draft's layers must be empty.
INTERNAL void foresee_entries(instance_context *draft);

// What a save knows that outcome by.
INTERNAL stance_id id_of_entry(const instance_context *c, const chart_layer *layer);

static inline table_range range_of_key(const keyed *items, uint32_t count, uint64_t key)
{
    uint32_t first = place_among(items, count, (keyed){key, 0});
    return (table_range){first, place_among(items, count, (keyed){key + 1, 0}) - first};
}

// The `play` actions of one state on one layer, as a range in the chart's `play_order`.
static inline table_range plays_in_state(const stance_chart *chart, uint32_t state, const chart_layer *layer)
{
    return range_of_key(chart->play_order, chart->table.count[TABLE_PLAYS], play_key(state, layer->index));
}

static inline const chart_play *ordered_play(const stance_chart *chart, uint32_t place)
{
    return &chart->plays[1 + chart->play_order[place].index];
}

// The states that have a name, as a range in the chart's `states_by_name`.
static inline table_range states_named(const stance_chart *chart, const char *name)
{
    return range_of_key(chart->states_by_name, chart->table.count[TABLE_STATES] - 1, table_id(name));
}

// ---- save.c and save_layers.c ----

// Writes all that follows the header.
INTERNAL void write_saved_instance(byte_writer *writer, stance_group *group, uint32_t slot);
INTERNAL void write_saved_layers(byte_writer *writer, instance_context *c);
INTERNAL void write_line(void *writer, known_line line);

// Tells a state that need not be active, so that it is found if it has moved.
INTERNAL void write_lineage(byte_writer *writer, const stance_chart *chart, uint32_t state);

static inline void write_id(byte_writer *writer, const stance_chart *chart, uint32_t kind, uint32_t index)
{
    write_number(writer, chart->names[kind][index].id);
}

static inline void write_name(byte_writer *writer, const stance_chart *chart, uint32_t kind, uint32_t index)
{
    write_text(writer, chart->names[kind][index].name);
}

#endif
