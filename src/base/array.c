// Doubles an array when it is full.
#include "base/array.h"

#include <stdint.h>

void *array_grow(arena *memory, void *items, size_t wanted, size_t *capacity, size_t item_size)
{
    wanted = wanted > *capacity * 2 ? wanted : *capacity * 2;
    size_t size = wanted > SIZE_MAX / item_size ? SIZE_MAX : wanted * item_size;
    void *grown = arena_grow(memory, items, *capacity * item_size, size);
    if (!grown)
        return items;
    *capacity = wanted;
    return grown;
}
