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
#include "runtime/tick/tick.h"
#include "table/bytes.h"

#define SAVE_MAGIC UINT32_C(0x56545389) // "\x89STV"

enum { SAVE_VERSION = 2 };

enum { SAVED_STARTED = 1, SAVED_DONE = 2, SAVED_RANDOM = 4, SAVED_FLAGS = 7 };

// Which of a play's options were evaluated at the action.
enum { SAVED_FIXED_SPEED = 1, SAVED_FIXED_PACE = 2 };

// Of a playhead, which counts from the end of the cycle if it goes backward.
enum { SAVED_BACKWARD = 1, SAVED_PINGPONG = 2 };

// A save lists the paths of this many other states with an active state's name.
enum { NAMESAKE_LIMIT = 64 };

// ---- identity.c: what a line is known by in another version of its chart ----

// For a `when` without a target, the guard stands in for the delay.
enum { TRAIT_TARGETS, TRAIT_ACTIONS, TRAIT_DELAY, TRAITS };

// Hashes of names and constants, which do not depend on where anything is written.
INTERNAL void trace_traits(instance_context *c, const chart_transition *line, uint32_t *traits);
INTERNAL uint32_t trait_of_delay(stance_time delay);
INTERNAL uint32_t trait_of_code(const table *t, uint32_t code);

// For each layer in the workspace, sets `play` to what the entry actions of the active states would leave
// standing, or NULL, and `has_state` to whether one of them is its `layer` state.
INTERNAL void foresee_entries(instance_context *c);

// The `play` actions of one state on one layer, as a range in the chart's `play_order`. `motion` is
// TABLE_NONE for any.
INTERNAL table_range plays_in_state(const stance_chart *chart, uint32_t state, uint32_t layer,
                                    uint32_t motion);

// How many of them are written before this one.
INTERNAL uint32_t place_of_play(const stance_chart *chart, table_range plays, uint32_t play);

// The states that have a name, as a range in the chart's `states_by_name`.
INTERNAL table_range states_named(const stance_chart *chart, stance_id name);

// ---- save.c and save_layers.c ----

// Writes all that follows the header and the chart's name.
INTERNAL void write_saved_instance(byte_writer *writer, stance_group *group, uint32_t slot);
INTERNAL void write_saved_layers(byte_writer *writer, instance_context *c);

static inline void write_id(byte_writer *writer, const stance_chart *chart, uint32_t kind, uint32_t index)
{
    write_number(writer, chart->names[kind][index].id);
}

static inline void write_name(byte_writer *writer, const stance_chart *chart, uint32_t kind, uint32_t index)
{
    write_text(writer, chart->names[kind][index].name);
}

#endif
