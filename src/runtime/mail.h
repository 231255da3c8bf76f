// What waits for an instance's next tick: sent events, and what a reload has to report.
//
// Each instance has a queue of 64-bit words, and all of a group's share one pool. A letter is a head and then
// its words: an event's arguments, or a notice's layer and name as two strings.
#ifndef RUNTIME_MAIL_H
#define RUNTIME_MAIL_H

#include "table/table.h"

// A letter's tag is an event's number, or this plus the kind of report.
enum { NOTICE_TAG = 1 << 16 };

static inline table_cell letter_head(uint32_t tag, uint32_t words)
{
    return (table_cell)((uint64_t)tag << 32 | words);
}

static inline uint32_t letter_tag(table_cell head)
{
    return (uint32_t)((uint64_t)head >> 32);
}

static inline uint32_t letter_words(table_cell head)
{
    return (uint32_t)head;
}

typedef struct {
    table_cell word;
    uint32_t next;
} mail_node;

// Node 0 is never used. An instance's nodes form a ring, and its entry in the mail column is the last.
typedef struct {
    mail_node *nodes;
    uint32_t capacity, first_free, used;
} mail_pool;

typedef struct {
    const mail_node *nodes;
    uint32_t previous, last; // `last` is 0 when all is read
    uint32_t words_read;
} mail_reader;

// Makes sure that the pool can hold this many words in all.
INTERNAL bool mail_reserve(stance_group *group, uint64_t words);

// Removes the first `words` words, or all if there are fewer.
INTERNAL void mail_discard(stance_group *group, uint32_t slot, uint32_t words);

static inline table_cell mail_read(mail_reader *reader)
{
    reader->previous = reader->nodes[reader->previous].next;
    reader->last = reader->previous == reader->last ? 0 : reader->last;
    reader->words_read++;
    return reader->nodes[reader->previous].word;
}

// Whether the bytes are one cell for each of the parameters, of its type.
INTERNAL bool arguments_are_valid(const table *t, table_range parameters, const uint8_t *bytes);

// Whether `size` bytes are letters for this table: notices, if allowed, and then events.
INTERNAL bool mail_is_valid(const table *t, const uint8_t *bytes, size_t size, bool allows_notices);

#endif
