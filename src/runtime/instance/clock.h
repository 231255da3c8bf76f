// An instance's clock, which is worked out from its group's time and so runs while it sleeps.
#ifndef RUNTIME_INSTANCE_CLOCK_H
#define RUNTIME_INSTANCE_CLOCK_H

#include "runtime/load/record.h"

enum { TIME_SCALE_LIMIT = 1000, EPOCH_BITS = 40 };

#define EPOCH (INT64_C(1) << EPOCH_BITS) // see group.h

// A group's time, also as `whole * TABLE_RATE_ONE + part`, so that scaling it cannot overflow.
typedef struct {
    stance_time time;
    uint64_t whole, part;
    stance_time in_epoch;
} split_time;

static inline split_time split_group_time(stance_time time)
{
    return (split_time){time, (uint64_t)time / TABLE_RATE_ONE, (uint64_t)time % TABLE_RATE_ONE,
                        time & (EPOCH - 1)};
}

// Sums wrap, and are right in the end. A clock stops at TABLE_TIME_LIMIT.
static inline stance_time clock_time(const record *r, const split_time *group_time)
{
    uint64_t time = (uint64_t)group_time->time + r->offset;
    if (!UNLIKELY(r->scale != TABLE_RATE_ONE || time > TABLE_TIME_LIMIT))
        return (stance_time)time;
    time = group_time->whole * r->scale + (group_time->part * r->scale + r->remainder) / TABLE_RATE_ONE +
           r->offset;
    return time < TABLE_TIME_LIMIT ? (stance_time)time : TABLE_TIME_LIMIT;
}

// A group's time at one scale. A clock of that scale is a flick further on if its remainder reaches `carry`.
typedef struct {
    uint64_t time;
    uint32_t scale, carry;
} scaled_time;

static inline scaled_time unscaled_time(const split_time *group_time)
{
    return (scaled_time){(uint64_t)group_time->time, TABLE_RATE_ONE, TABLE_RATE_ONE};
}

// As clock_time, for one of many clocks. It scales the group's time again only for another scale.
static inline stance_time clock_time_among(const record *r, const split_time *group_time, scaled_time *last)
{
    if (UNLIKELY(r->scale != last->scale)) {
        const uint64_t part = group_time->part * r->scale;
        *last = (scaled_time){group_time->whole * r->scale + part / TABLE_RATE_ONE, r->scale,
                              (uint32_t)(TABLE_RATE_ONE - part % TABLE_RATE_ONE)};
    }
    const uint64_t time = last->time + r->offset + (r->remainder >= last->carry);
    return time < TABLE_TIME_LIMIT ? (stance_time)time : TABLE_TIME_LIMIT;
}

// A clock, exactly.
typedef struct {
    stance_time time;
    uint32_t fraction, scale; // in 1/TABLE_RATE_ONE
} clock_reading;

static inline clock_reading read_clock(const record *r, const split_time *group_time)
{
    return (clock_reading){clock_time(r, group_time),
                           (uint32_t)((group_time->part * r->scale + r->remainder) % TABLE_RATE_ONE),
                           r->scale};
}

INTERNAL void write_clock(record *r, const split_time *group_time, clock_reading clock);

#endif
