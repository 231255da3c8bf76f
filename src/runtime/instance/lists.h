// The two linked lists that an instance can have: its inbox, and its clips that fade out.
#ifndef RUNTIME_INSTANCE_LISTS_H
#define RUNTIME_INSTANCE_LISTS_H

#include "runtime/load/memory.h"
#include "table/table.h"

// Nodes of one size, each of which starts with the number of the next. Number 0 stands for none.
typedef struct {
    void *nodes;
    uint32_t node_size, capacity, first_free, used;
} node_store;

// Makes sure that a store can hold this many nodes in all. They may move.
INTERNAL bool store_reserve(node_store *store, heap *memory, uint64_t count);
INTERNAL void store_release(node_store *store, heap *memory);

// ---- The inbox: sent events, and before them the reports that a reload has left for the next tick ----
//
// A message is a head and then its words: an event's arguments, or for a pending report an id, then its
// layer's name and its own, each with a zero at its end. The id is that of what was lost, or the previous
// clip's. An instance's nodes form a ring, and its entry in the column is the last.

// A message's tag is an event's number, or a pending_tag.
enum { PENDING_REPORT_TAG = 1 << 16 };

// A pending message of this kind is for the chart: a marker, a window or a state's `done` that an edit has
// made it miss. Its words are who may take it, and the ids of the layer and the item.
enum { PENDING_LATE = UINT8_MAX, LATE_WORDS = 3 };

// The new states were not active when the tick began. Any other audience is one line: see late_audience.
enum { LATE_FOR_ALL, LATE_FOR_NEW_STATES };

static inline uint32_t pending_tag(uint32_t kind, uint32_t item_kind)
{
    return PENDING_REPORT_TAG | item_kind << 8 | kind;
}

static inline uint32_t pending_kind(uint32_t tag)
{
    return tag & UINT8_MAX;
}

static inline uint32_t pending_item_kind(uint32_t tag)
{
    return tag >> 8 & UINT8_MAX;
}

static inline table_cell message_head(uint32_t tag, uint32_t words)
{
    return (table_cell)((uint64_t)tag << 32 | words);
}

static inline uint32_t message_tag(table_cell head)
{
    return (uint32_t)((uint64_t)head >> 32);
}

static inline uint32_t message_words(table_cell head)
{
    return (uint32_t)head;
}

typedef struct {
    uint32_t next, unused;
    table_cell word;
} inbox_node;

typedef struct {
    const inbox_node *nodes;
    uint32_t previous, last; // `last` is 0 when all is read
    uint32_t words_read;
} inbox_reader;

static inline table_cell inbox_peek(const inbox_reader *reader)
{
    return reader->nodes[reader->nodes[reader->previous].next].word;
}

static inline table_cell inbox_read(inbox_reader *reader)
{
    reader->previous = reader->nodes[reader->previous].next;
    reader->last = reader->previous == reader->last ? 0 : reader->last;
    reader->words_read++;
    return reader->nodes[reader->previous].word;
}

static inline bool has_pending_report(const inbox_reader *reader)
{
    return reader->last && message_tag(inbox_peek(reader)) >= PENDING_REPORT_TAG;
}

// Room must have been reserved. It makes the instance wake.
INTERNAL void inbox_append(stance_group *group, uint32_t slot, table_cell word);

// Removes the first `words` words, or all if there are fewer.
INTERNAL void inbox_discard(stance_group *group, uint32_t slot, uint32_t words);

// ---- The clips that fade out: by layer, and on one layer the newest first ----
//
// Those of a fade that has ended mean nothing, and are freed when the instance next wakes.

// A moving point in a cycle, at some moment: see playback/playhead.h.
typedef struct {
    int64_t position, rate;
    stance_time length; // of the cycle
} playhead;

typedef struct outgoing_clip {
    uint32_t next;
    uint16_t layer, clip; // the layer's `number`
    uint32_t cycles;
    uint32_t follows; // 1 if it stays aligned with what the layer plays
    double weight;    // when the fade began
    playhead head;    // likewise, in the forward clip
} outgoing_clip;

// Copies the clips of a slot's list, and returns how many there are. `clips` may be NULL.
INTERNAL uint32_t outgoing_copy(const stance_group *group, uint32_t slot, outgoing_clip *clips);

// Frees a slot's clips on one layer or, for TABLE_NONE, on all, and returns the link at which they were.
INTERNAL uint32_t *outgoing_remove(stance_group *group, uint32_t slot, uint32_t layer);

// Room must have been reserved for what these two add. The second replaces all of a slot's clips.
INTERNAL void outgoing_insert(stance_group *group, uint32_t *link, const outgoing_clip *clip);
INTERNAL void outgoing_replace(stance_group *group, uint32_t slot, const outgoing_clip *clips,
                               uint32_t count);

#endif
