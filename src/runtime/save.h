// Saves: an instance by names, so that it can move to another version of its chart. `docs/formats.md` has the
// bytes.
#ifndef RUNTIME_SAVE_H
#define RUNTIME_SAVE_H

#include "runtime/layers.h"
#include "table/bytes.h"

#define SAVE_MAGIC UINT32_C(0x56545389) // "\x89STV"

enum { SAVE_VERSION = 1 };

enum { SAVED_STARTED = 1, SAVED_DONE = 2, SAVED_RANDOM = 4, SAVED_FLAGS = 7 };

// Which of a play's options were evaluated at the action.
enum { SAVED_FIXED_SPEED = 1, SAVED_FIXED_PACE = 2 };

// Writes all that follows the header and the chart's name.
INTERNAL void write_saved_instance(byte_writer *writer, stance_group *group, uint32_t slot);

// A save that is being read into a draft.
typedef struct {
    byte_reader reader;
    step draft;
    uint32_t slot;
    bool delivers; // mail goes to the slot; otherwise it is only counted
    uint64_t mail_words;
    bool lacks_room; // for something that a roomy chart would keep
} save_reader;

static inline stance_id read_id(save_reader *r)
{
    return read_number(&r->reader, UINT64_MAX);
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

// Queues a report for the start of the next tick.
INTERNAL void post_notice(save_reader *r, uint32_t kind, const char *layer, const char *name);

INTERNAL void read_saved_layer(save_reader *r);

// Replaces the instance in a slot by a saved one, or changes nothing. STANCE_ERROR_LIMIT if that takes a
// roomy chart.
INTERNAL stance_status load_instance(stance_group *group, uint32_t slot, byte_reader saved);

// These restore a snapshot of the same table that was taken while its group was roomy, if this one is not, or
// the other way round.
INTERNAL stance_status restore_from_other_layout(stance_instance instance, const void *bytes, size_t size,
                                                 uint32_t flags);
INTERNAL stance_status restore_group_from_other_layout(stance_group *group, const void *bytes, size_t size,
                                                       uint32_t flags);

#endif
