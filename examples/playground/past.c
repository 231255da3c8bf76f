// Keeps moments in a ring whose buffers are used again.
#include "past.h"

#include <stdlib.h>
#include <string.h>

// The snapshots never leave this process, so they need no checksum.
static const uint32_t flags = STANCE_SNAPSHOT_TRUSTED;

bool past_open(past *ring, uint32_t capacity, size_t world_size)
{
    *ring =
        (past){.moments = calloc(capacity, sizeof(moment)), .capacity = capacity, .world_size = world_size};
    return ring->moments != NULL;
}

void past_close(past *ring)
{
    for (uint32_t i = 0; ring->moments && i < ring->capacity; i++)
        free(ring->moments[i].bytes);
    free(ring->moments);
}

static bool make_room(moment *kept, size_t size)
{
    if (size <= kept->capacity)
        return true;
    char *bytes = realloc(kept->bytes, size);
    if (!bytes)
        return false;
    kept->bytes = bytes;
    kept->capacity = size;
    return true;
}

void past_keep(past *ring, const void *world, const stance_group *group)
{
    moment *kept = &ring->moments[ring->next];
    size_t size = 0;
    stance_group_snapshot(group, NULL, 0, &size, flags);
    if (!make_room(kept, ring->world_size + size))
        return;
    memcpy(kept->bytes, world, ring->world_size);
    stance_group_snapshot(group, kept->bytes + ring->world_size, size, &kept->snapshot_size, flags);
    ring->next = (ring->next + 1) % ring->capacity;
    ring->count += ring->count < ring->capacity;
}

void past_return(past *ring, void *world, stance_group *group)
{
    if (!ring->count)
        return;
    ring->count--;
    ring->next = (ring->next + ring->capacity - 1) % ring->capacity;
    const moment *kept = &ring->moments[ring->next];
    if (stance_group_restore(group, kept->bytes + ring->world_size, kept->snapshot_size, flags) == STANCE_OK)
        memcpy(world, kept->bytes, ring->world_size);
}
