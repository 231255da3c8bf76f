// Allocation through the game's allocator, and structs that cross the interface with their size.
#ifndef RUNTIME_LOAD_MEMORY_H
#define RUNTIME_LOAD_MEMORY_H

#include "table/portable.h"

#include <stance/stance.h>

// Counts what is allocated, for stance_group_stats.
typedef struct {
    stance_allocator allocator;
    uint64_t bytes;
} heap;

// False if the allocator is incomplete, or NULL where there is no malloc.
INTERNAL bool heap_start(heap *memory, const stance_allocator *allocator);

// Zeroed, or NULL. The size is 64 bits wide so that a product cannot wrap on a 32-bit machine.
INTERNAL void *heap_allocate(heap *memory, uint64_t size);

// The heap itself may lie in the block.
INTERNAL void heap_release(heap *memory, void *block, uint64_t size);

// Moves a block to a larger one. On failure it returns NULL and keeps the old one.
INTERNAL void *heap_grow(heap *memory, void *block, uint64_t size, uint64_t new_size);

// Allocations that are given back together. After a failure every later one fails.
typedef struct {
    heap *heap;
    struct pool_block *blocks;
    bool failed;
} pool;

INTERNAL void *pool_allocate(pool *memory, uint64_t count, size_t size);
INTERNAL void pool_release(pool *memory);

// Copies an options struct, which starts with its size, over zeroes. False if it sets a field that `ours`
// lacks.
INTERNAL bool read_options(void *ours, size_t our_size, const void *theirs);

// Every default is zero.
INTERNAL void write_default_options(void *options, size_t size);

// Writes element `index` of the caller's array, whose elements may be smaller or larger than ours.
static inline void write_element(void *array, size_t index, size_t element_size, const void *ours,
                                 size_t our_size)
{
    uint8_t *element = (uint8_t *)array + index * element_size;
    if (element_size < our_size) {
        memcpy(element, ours, element_size);
        return;
    }
    memcpy(element, ours, our_size);
    if (element_size > our_size)
        memset(element + our_size, 0, element_size - our_size);
}

typedef struct {
    uint64_t key;
    uint32_t index;
} keyed;

// By key, then by index.
INTERNAL void sort_keyed(keyed *items, uint32_t count);

// How many of the sorted items come before this one.
INTERNAL uint32_t place_among(const keyed *items, uint32_t count, keyed item);

#endif
