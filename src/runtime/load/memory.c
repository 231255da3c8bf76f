// Allocation through the game's allocator, and the runtime's one sort.
#include "runtime/load/memory.h"

#if __STDC_HOSTED__
#include <stdlib.h>

static void *system_allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void system_release(void *context, void *block, size_t size)
{
    (void)context;
    (void)size;
    free(block);
}
#endif

INTERNAL bool heap_start(heap *memory, const stance_allocator *allocator)
{
    *memory = (heap){0};
#if __STDC_HOSTED__
    memory->allocator = (stance_allocator){system_allocate, system_release, NULL};
#endif
    if (allocator)
        memory->allocator = *allocator;
    return memory->allocator.allocate && memory->allocator.release;
}

INTERNAL void *heap_allocate(heap *memory, uint64_t size)
{
    void *block =
        size <= PTRDIFF_MAX ? memory->allocator.allocate(memory->allocator.context, (size_t)size) : NULL;
    if (!block)
        return NULL;
    memory->bytes += size;
    return memset(block, 0, (size_t)size);
}

INTERNAL void heap_release(heap *memory, void *block, uint64_t size)
{
    if (!block)
        return;
    memory->bytes -= size;
    memory->allocator.release(memory->allocator.context, block, (size_t)size);
}

INTERNAL void *heap_grow(heap *memory, void *block, uint64_t size, uint64_t new_size)
{
    void *grown = heap_allocate(memory, new_size);
    if (grown && block) {
        memcpy(grown, block, (size_t)size);
        heap_release(memory, block, size);
    }
    return grown;
}

struct pool_block {
    struct pool_block *next;
    uint64_t size;
    uint64_t content[];
};

INTERNAL void *pool_allocate(pool *memory, uint64_t count, size_t size)
{
    uint64_t whole = sizeof(struct pool_block) + count * size;
    struct pool_block *block = memory->failed ? NULL : heap_allocate(memory->heap, whole);
    memory->failed = !block;
    if (!block)
        return NULL;
    block->next = memory->blocks;
    block->size = whole;
    memory->blocks = block;
    return block->content;
}

INTERNAL void pool_release(pool *memory)
{
    while (memory->blocks) {
        struct pool_block *block = memory->blocks;
        memory->blocks = block->next;
        heap_release(memory->heap, block, block->size);
    }
}

INTERNAL bool read_options(void *ours, size_t our_size, const void *theirs)
{
    uint32_t size = 0;
    memset(ours, 0, our_size);
    if (!theirs)
        return true;
    memcpy(&size, theirs, sizeof size);
    if (size < 2 * sizeof size)
        return false;
    memcpy(ours, theirs, size < our_size ? size : our_size);
    for (size_t i = our_size; i < size; i++)
        if (((const uint8_t *)theirs)[i])
            return false;
    return true;
}

INTERNAL void write_default_options(void *options, size_t size)
{
    uint32_t own_size = (uint32_t)size;
    if (options)
        write_element(options, 0, size, &own_size, sizeof own_size);
}

static bool sorts_before(keyed a, keyed b)
{
    return a.key != b.key ? a.key < b.key : a.index < b.index;
}

static void sift_down(keyed *items, uint32_t hole, uint32_t count, keyed item)
{
    for (uint32_t child; (child = 2 * hole + 1) < count; hole = child) {
        child += child + 1 < count && sorts_before(items[child], items[child + 1]);
        if (!sorts_before(item, items[child]))
            break;
        items[hole] = items[child];
    }
    items[hole] = item;
}

// A heap sort: no recursion, no allocation and no slow case.
INTERNAL void sort_keyed(keyed *items, uint32_t count)
{
    for (uint32_t i = count / 2; i-- > 0;)
        sift_down(items, i, count, items[i]);
    while (count-- > 1) {
        keyed last = items[count];
        items[count] = items[0];
        sift_down(items, 0, count, last);
    }
}

INTERNAL uint32_t place_among(const keyed *items, uint32_t count, keyed item)
{
    uint32_t low = 0;
    while (low < count) {
        uint32_t middle = (low + count) / 2;
        if (items[middle].key < item.key ||
            (items[middle].key == item.key && items[middle].index < item.index))
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}
