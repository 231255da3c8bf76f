// A save that is being read into a draft.
#ifndef RUNTIME_STORE_LOAD_H
#define RUNTIME_STORE_LOAD_H

#include "runtime/store/audit.h"
#include "runtime/store/save.h"

// A save of version 1 has mostly ids, and then the text is "".
typedef struct {
    stance_id id;
    const char *text;
} saved_name;

// An `after`, an `every`, or a `when` without a target, which counts as fired while it is latched.
typedef struct {
    stance_time start, due; // NEVER_DUE once it has fired
    uint32_t traits[TRAITS];
    uint32_t repeats;
    const void *match;
} saved_timer;

typedef struct saved_state {
    saved_name name; // the id is its path's
    const struct saved_state *parent;
    uint64_t path_hash; // for a save of version 1; 0 if its path is unknown
    stance_time entered;
    uint32_t child_count; // of those that were active
    bool is_left_behind;  // by a state that has moved out of it, and that was all that it held
    bool was_incomplete;  // a save of version 1 does not tell
    byte_reader namesakes;
    saved_timer *timers, *latches;
    uint32_t timer_count, latch_count;
    uint32_t match; // the active state that it has become, or TABLE_NONE
} saved_state;

typedef struct {
    byte_reader reader;
    uint32_t version;
    instance_context draft;
    uint64_t *room; // for scratch arrays, until it runs out
    size_t room_left;
    pool scratch;
    saved_state *states;
    uint32_t state_count;
    byte_writer reports, events; // the two parts of the inbox, in scratch arrays
} save_reader;

static inline stance_id read_id(save_reader *r)
{
    return read_number(&r->reader, UINT64_MAX);
}

static inline uint32_t read_word(save_reader *r)
{
    return (uint32_t)read_number(&r->reader, UINT32_MAX);
}

// The number of an item in the new chart, or TABLE_NONE.
static inline uint32_t read_item(save_reader *r, uint32_t kind)
{
    return stance_chart_find(r->draft.chart, kind, read_id(r));
}

// Each element takes at least a byte.
static inline uint32_t read_count(save_reader *r)
{
    return (uint32_t)read_number(&r->reader, r->reader.left < UINT32_MAX ? r->reader.left : UINT32_MAX);
}

static inline stance_time read_time(save_reader *r, stance_time most)
{
    return (stance_time)read_number(&r->reader, (uint64_t)most);
}

// ---- load.c ----

INTERNAL saved_name read_name(save_reader *r);

INTERNAL void read_raw(save_reader *r, void *value, size_t size);

// Zeroed. If memory runs out the reading fails, and once it has failed the array must not be used.
INTERNAL void *scratch_array(save_reader *r, uint64_t count, size_t size);

// These two leave a report for the start of the next tick.
INTERNAL void post_report(save_reader *r, uint32_t tag, stance_id id, const char *layer, const char *name);
INTERNAL void post_loss(save_reader *r, uint32_t item_kind, saved_name lost);

// Replaces the instance in a slot by a saved one, or changes nothing.
INTERNAL stance_status load_instance(stance_group *group, uint32_t slot, byte_reader saved, uint32_t version);

// ---- load_states.c, load_timers.c, load_layers.c and load_blends.c ----

INTERNAL void read_saved_states(save_reader *r);
INTERNAL void read_saved_history(save_reader *r);

// The state that a path's id now stands for, or TABLE_NONE.
INTERNAL uint32_t match_state(const save_reader *r, stance_id path);

INTERNAL void read_saved_timers(save_reader *r, saved_state *state);
INTERNAL void read_named_timers(save_reader *r);

// Sets the timers and latches of all active states. Those of a chart that `was_done` had been cancelled.
INTERNAL void resume_timers(save_reader *r, bool was_done);

static inline const chart_clip *clip_of(const stance_chart *chart, stance_id id)
{
    uint32_t motion = stance_chart_find(chart, STANCE_ITEM_MOTION, id);
    return motion < chart->table.count[TABLE_CLIPS] ? &chart->clips[motion] : NULL;
}

INTERNAL void read_saved_layers(save_reader *r);

// `root` is the blend that the layer goes on with, or NULL.
INTERNAL void read_blend_memories(save_reader *r, const chart_layer *layer, const chart_blend *root);

// ---- load_fades.c. A layer is NULL if it is gone ----

typedef struct {
    playhead head; // in the clip's mirror image if it `is_backward`
    stance_time clip_length;
    uint32_t cycles;
    bool is_backward, is_pingpong;
} saved_playhead;

INTERNAL saved_playhead read_playhead(save_reader *r);

static inline bool has_same_cycle(const saved_playhead *saved, const chart_clip *clip)
{
    return saved->clip_length == clip->length && saved->is_pingpong == clip->is_pingpong;
}

// The same time in a clip whose length or looping may have changed, on that clip's own cycle.
INTERNAL playhead fit_playhead(const saved_playhead *saved, const chart_clip *clip);

INTERNAL void read_fade(save_reader *r, const chart_layer *layer);

// Reads a part if the save has it, and returns whether it does.
INTERNAL bool read_optional(save_reader *r, void *part, size_t size);

// The glide of its weight, and the markers that it has just fired.
INTERNAL void read_layer_extras(save_reader *r, const chart_layer *layer);

#endif
