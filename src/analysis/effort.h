// Counts work in place of timing it, so that an answer is the same on every machine.
#ifndef ANALYSIS_EFFORT_H
#define ANALYSIS_EFFORT_H

#include <stdbool.h>
#include <stdint.h>

// A unit is a few nanoseconds on a desktop machine.
enum { WORK_A_MILLISECOND = 140000 };

typedef struct {
    uint64_t spent, limit;
} effort;

static inline bool is_spent(const effort *work)
{
    return work->spent >= work->limit;
}

#endif
