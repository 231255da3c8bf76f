// The choices made in one step of the exploration. The step is run again for each way of making them, so
// the code that runs it is straight, like the runtime's.
#ifndef VERIFY_TRAIL_H
#define VERIFY_TRAIL_H

#include <stdbool.h>
#include <stdint.h>

// Work is counted, not timed, so an answer is the same on every machine. A unit is a few nanoseconds.
typedef struct {
    uint64_t spent, limit;
} effort;

static inline bool is_spent(const effort *work)
{
    return work->spent >= work->limit;
}

enum { CHOICE_LIMIT = 256 };

typedef enum {
    TRAIL_OPEN,
    TRAIL_IMPOSSIBLE, // the choices contradict each other, or lead only where others do
    TRAIL_ENDLESS,    // past the loop limit or CHOICE_LIMIT
    TRAIL_ABANDONED   // out of work or memory, or too many things are timed at once
} trail_status;

typedef struct {
    uint16_t taken[CHOICE_LIMIT], last[CHOICE_LIMIT];
    uint32_t length;   // of `taken`
    uint32_t at;       // the next choice
    uint32_t repeated; // the choices that this run was given; it makes the first of each later one
    trail_status status;
    effort *work;
} trail;

static inline void trail_end(trail *path, trail_status status)
{
    path->status = path->status ? path->status : status;
}

// A number below `options`, of which there are at most 65,536. It is 0 once the trail has ended.
static inline uint32_t trail_choose(trail *path, uint32_t options)
{
    if (options > 1 && path->at == CHOICE_LIMIT)
        trail_end(path, TRAIL_ENDLESS);
    if (options <= 1 || path->status)
        return 0;
    if (path->at == path->length)
        path->taken[path->length++] = 0;
    path->last[path->at] = (uint16_t)(options - 1);
    return path->taken[path->at++];
}

// Prepares a run that starts with the first `length` choices in `taken`.
static inline void trail_rewind(trail *path, uint32_t length)
{
    path->length = path->repeated = length;
    path->at = 0;
    path->status = TRAIL_OPEN;
}

// Prepares the next run. False if there is none.
static inline bool trail_advance(trail *path)
{
    uint32_t length = path->at;
    while (length && path->taken[length - 1] == path->last[length - 1])
        length--;
    if (length)
        path->taken[length - 1]++;
    trail_rewind(path, length);
    return length > 0;
}

// Whether no earlier run has come this far by the same choices.
static inline bool trail_is_new(const trail *path)
{
    return path->at >= path->repeated;
}

#endif
