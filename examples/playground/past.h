// Rewinding: the latest moments of a scene, each a copy of its world and a snapshot of its group.
#ifndef PLAYGROUND_PAST_H
#define PLAYGROUND_PAST_H

#include <stance/stance.h>

typedef struct moment {
    char *bytes; // the world, then the snapshot
    size_t capacity, snapshot_size;
} moment;

// A ring. Setting `count` to 0 forgets it all.
typedef struct past {
    moment *moments;
    uint32_t capacity, next, count;
    size_t world_size;
} past;

bool past_open(past *ring, uint32_t capacity, size_t world_size);
void past_close(past *ring);

// Keeps the present, in place of the oldest moment if the ring is full. Without memory it is skipped.
void past_keep(past *ring, const void *world, const stance_group *group);

// Goes back to the latest moment, if there is one, and forgets it.
void past_return(past *ring, void *world, stance_group *group);

#endif
