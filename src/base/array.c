// Doubles an array when it is full.
#include "base/array.h"

#include <stdint.h>
#include <string.h>

enum { FIRST_CAPACITY = 1 };

void *array_make_room(arena *memory, void *items, size_t count, size_t *capacity, size_t item_size)
{
    if (count == *capacity) {
        size_t wanted = *capacity ? *capacity * 2 : FIRST_CAPACITY;
        size_t size = wanted > SIZE_MAX / item_size ? SIZE_MAX : wanted * item_size;
        void *grown = arena_grow(memory, items, *capacity * item_size, size);
        if (!grown)
            return items;
        items = grown;
        *capacity = wanted;
    }
    memset((char *)items + count * item_size, 0, item_size);
    return items;
}
