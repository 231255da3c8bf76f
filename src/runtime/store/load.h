// A save that is being read into a draft.
#ifndef RUNTIME_STORE_LOAD_H
#define RUNTIME_STORE_LOAD_H

#include "runtime/store/save.h"

// A save of version 1 has mostly ids. Then the text is "", unless the chart has that name somewhere.
typedef chart_name saved_name;

typedef struct saved_state {
    saved_name name; // the id is its path's
    struct saved_state *parent;
    uint64_t path_hash; // 0 if a save of version 1 leaves its path unknown
    stance_time entered;
    uint32_t place;       // the state that it is in the new chart, or TABLE_NONE
    uint32_t child_count; // of those that were active
    bool is_left_behind;  // by a state that has moved out of it, and that was all that it held
    bool is_kept;
} saved_state;

typedef struct {
    byte_reader reader;
    uint32_t version;
    instance_context draft;
    uint64_t *room; // for scratch arrays, until it runs out
    size_t room_left;
    pool scratch;
    saved_state *states; // those that were active
    uint32_t state_count;
    uint32_t tries_left; // at guessing the names that a save of version 1 lacks
    // These grow in scratch arrays.
    byte_writer reports, events;      // the two parts of the inbox
    byte_writer old_lines, new_lines; // of known_line; the old ones' `state` counts in `states` at first
} save_reader;

static inline stance_id read_id(save_reader *r)
{
    return read_number(&r->reader, UINT64_MAX);
}

static inline uint32_t read_word(save_reader *r)
{
    return (uint32_t)read_number(&r->reader, UINT32_MAX);
}

// For a field that version 1 lacks, and where it counts as 0.
static inline uint64_t read_added(save_reader *r, uint64_t most)
{
    return r->version > 1 ? read_number(&r->reader, most) : 0;
}

// Reads a part that version 1 lacks if the save has it, and returns whether it does.
static inline bool read_optional(save_reader *r, void *part, size_t size)
{
    return read_added(r, 1) && read_raw(&r->reader, part, size);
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

// Zeroed. If memory runs out the reading fails, and once it has failed the array must not be used.
INTERNAL void *scratch_array(save_reader *r, uint64_t count, size_t size);
INTERNAL void append_bytes(save_reader *r, byte_writer *array, const void *bytes, size_t size);

// These two leave a report for the start of the next tick.
INTERNAL void post_report(save_reader *r, uint32_t tag, stance_id id, const char *layer, const char *name);
INTERNAL void post_loss(save_reader *r, uint32_t item_kind, saved_name lost);

// Replaces the instance in a slot by a saved one, or changes nothing.
INTERNAL stance_status load_instance(stance_group *group, uint32_t slot, byte_reader saved, uint32_t version);

// ---- load_states.c ----

INTERNAL void read_saved_states(save_reader *r);
INTERNAL void read_saved_histories(save_reader *r);

// Reads what write_lineage wrote. A save of version 1 has an id instead, whose parent is looked for among the
// active states and in `likely_parent`, which may be NULL. For none, the id is 0.
INTERNAL saved_state read_lineage(save_reader *r, saved_state *likely_parent);

// For a save of version 1: gives a state its name if that is this one.
INTERNAL bool try_name(save_reader *r, saved_state *saved, const char *name);

// ---- load_lines.c ----

typedef struct {
    known_line *first, *end;
} line_list;

// Adds lines to `old_lines`, and returns those.
INTERNAL line_list read_saved_lines(save_reader *r, uint32_t state);

// Returns where a layer's one-shot goes on: at `start`, or at the last marker after it that has fired
// already.
INTERNAL spot pass_fired_markers(save_reader *r, const chart_layer *layer, spot start, line_list saved);

// Sets the timers and latches, and posts what has been missed. `flags` are the save's.
INTERNAL void resume_lines(save_reader *r, uint32_t flags);

// ---- load_layers.c, load_blends.c and load_fades.c. A layer is NULL if it is gone ----

static inline const chart_clip *clip_of(const stance_chart *chart, stance_id id)
{
    uint32_t motion = stance_chart_find(chart, STANCE_ITEM_MOTION, id);
    return motion < chart->table.count[TABLE_CLIPS] ? &chart->clips[motion] : NULL;
}

INTERNAL void read_saved_layers(save_reader *r);

// `root` is the blend that the layer goes on with, or NULL.
INTERNAL void read_blend_memories(save_reader *r, const chart_layer *layer, const chart_blend *root);

typedef struct {
    playhead head; // in the clip's mirror image if it `is_backward`
    stance_time clip_length;
    uint32_t cycles;
    bool is_backward, is_pingpong, loops;
} saved_playhead;

INTERNAL saved_playhead read_playhead(save_reader *r);

static inline bool has_same_cycle(const saved_playhead *saved, const chart_clip *clip)
{
    return saved->clip_length == clip->length && saved->is_pingpong == clip->is_pingpong;
}

// The same time in a clip whose length or looping may have changed, on that clip's own cycle.
INTERNAL playhead fit_playhead(const saved_playhead *saved, const chart_clip *clip);

INTERNAL void read_fade(save_reader *r, const chart_layer *layer);

// The glide of its weight, and the markers that it has just fired.
INTERNAL void read_layer_extras(save_reader *r, const chart_layer *layer);

#endif
