// A group's queue of reports. They wait in a short form, and are written out when the game gets them.
#ifndef RUNTIME_INSTANCE_REPORTS_H
#define RUNTIME_INSTANCE_REPORTS_H

#include "runtime/instance/context.h"

enum { REPORT_KINDS = STANCE_REPORT_IGNORED + 1 };

#define NEVER_MESSAGE "a `never` line came true"

// What follows a queued report.
enum {
    DETAILS_NONE,
    DETAILS_TIMING,    // a report_timing
    DETAILS_ARGUMENTS, // a stance_value for each of the signal's parameters
    DETAILS_SPELLED    // a stance_report, its arguments and its three strings, so that it needs no chart
};

typedef struct {
    stance_time time;
    union {
        void *pointer;
        uint64_t bits;
    } user;
    uint32_t slot, generation;
    uint32_t index; // of the item; if it is spelled, the size of the details
    uint16_t layer; // for DISCARDED, the event that displaced it plus 1
    uint8_t kind, details;
} queued_report;

typedef struct {
    stance_time fade, start;
    double rate;
    uint32_t previous, flags; // the clip, plus 1
} report_timing;

typedef struct {
    uint8_t *bytes;
    size_t capacity;
} report_block;

typedef struct {
    report_block block;
    size_t read, size;    // the bytes between these are unread
    report_block retired; // that the running callback's report may point into, after the queue has moved
    report_block lent;    // by stance_borrow_reports
} report_queue;

// Makes room for `size` more bytes, which may move the queue.
INTERNAL bool queue_reserve(stance_group *group, report_queue *queue, uint64_t size);
INTERNAL void queue_release(report_queue *queue, heap *memory);

// Gives up a block of the queue, or keeps it until the running callback returns.
INTERNAL void retire_block(stance_group *group, report_queue *queue, report_block block);

// Lets the room of the reports that were read be used again. Not inside a callback.
INTERNAL void queue_recycle(report_queue *queue);

// These queue a report that is wanted, or halt the instance. The second returns where its details go, or
// NULL.
INTERNAL void queue_report(instance_context *c, uint32_t kind, uint32_t layer, uint32_t index);
INTERNAL void *queue_detailed_report(instance_context *c, uint32_t kind, uint32_t layer, uint32_t index,
                                     uint32_t details, size_t size);

// A report from this instance, with nothing to tell yet.
INTERNAL stance_report blank_report(const instance_context *c, uint32_t kind);

// Queues a copy of a report and of all that it points to. Returns where its name ends, from where `room` more
// bytes of it may be written; or NULL.
INTERNAL char *queue_spelled(stance_group *group, report_queue *queue, const stance_report *report,
                             size_t room);

// Takes the oldest report from `queue`, which has one, and holds reports of the group's chart.
INTERNAL void take_report(stance_group *group, report_queue *queue, stance_report *report);

// Hands every queued report to the group's callbacks, unless it has none or they are running already.
INTERNAL void call_back(stance_group *group);

#endif
