// A group's queue of reports. They wait in a short form, and are written out when the game gets them.
#ifndef RUNTIME_REPORTS_H
#define RUNTIME_REPORTS_H

#include "runtime/memory.h"

enum { REPORT_KINDS = STANCE_REPORT_DESPAWN + 1 };

// What follows a queued report.
enum {
    DETAILS_NONE,
    DETAILS_TIMING,    // a report_timing
    DETAILS_ARGUMENTS, // a stance_value for each of the signal's parameters
    DETAILS_SPELLED    // a spelled_report
};

typedef struct {
    stance_time time;
    union {
        void *pointer;
        uint64_t bits;
    } user;
    uint32_t slot, generation;
    uint32_t index; // for PLAY the clip, and above its 16 bits the previous clip plus 1
    uint16_t layer;
    uint8_t kind, details;
} queued_report;

typedef struct {
    stance_time fade, start;
    double rate;
} report_timing;

// A report that needs no chart, because its arguments and strings follow it.
typedef struct {
    uint64_t size; // all of it
    stance_report report;
} spelled_report;

// Blocks never move, so what a report points to holds while more are queued.
typedef struct report_block {
    struct report_block *next;
    uint8_t *end; // of its reports, once the next block is in use
    uint64_t size;
    uint64_t content[];
} report_block;

typedef struct {
    uint8_t *next, *limit; // in the block being written
    const uint8_t *unread;
    report_block *first, *reading, *writing; // those after `writing` are spare
} report_queue;

// Moves on to a block with room for `size` bytes. False if memory ran out.
INTERNAL bool queue_extend(report_queue *queue, heap *memory, uint64_t size);
INTERNAL void queue_release(report_queue *queue, heap *memory);

// Lets the room of the reports that were read be used again.
INTERNAL void queue_recycle(report_queue *queue);

// Forgets what was queued since `block` and `next` were the queue's own.
INTERNAL void queue_rewind(report_queue *queue, report_block *block, uint8_t *next);

// Room for a report with `details_size` bytes after it, or NULL.
static inline queued_report *queue_push(report_queue *queue, heap *memory, size_t details_size)
{
    size_t size = sizeof(queued_report) + details_size;
    if (UNLIKELY((size_t)(queue->limit - queue->next) < size) && !queue_extend(queue, memory, size))
        return NULL;
    queue->next += size;
    return (queued_report *)(void *)(queue->next - size);
}

// With its details.
INTERNAL size_t queued_size(const stance_chart *chart, const queued_report *queued);

// Queues a copy of a report and of all that it points to, and returns it, or NULL. `room` more bytes of text
// can be written at `*name_end`, where its name ends.
INTERNAL stance_report *queue_spelled(report_queue *queue, heap *memory, const stance_report *report,
                                      size_t room, char **name_end);

// Takes the oldest report from `queue`, which holds reports of the group's chart. False if there is none.
INTERNAL bool take_report(stance_group *group, report_queue *queue, stance_report *report);

// Hands every queued report to the group's callbacks, unless it has none or they are running already.
INTERNAL void call_back(stance_group *group);

#endif
