// Arrays that grow in an arena.
#ifndef BASE_ARRAY_H
#define BASE_ARRAY_H

#include "base/arena.h"

#include <string.h>

// All zero is an empty array. Growing moves the items, so keep indexes rather than pointers to them.
#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

// Makes room for `more` items, and says whether there is. These macros evaluate `array` several times.
#define ARRAY_RESERVE(memory, array, more)                                                             \
    (((array)->items && (array)->capacity - (array)->count >= (more)) ||                               \
     ((array)->items = array_grow(memory, (array)->items, (array)->count + (more), &(array)->capacity, \
                                  sizeof *(array)->items),                                             \
      (array)->items && (array)->capacity - (array)->count >= (more)))

// Adds a zeroed item and gives its address, or NULL when memory has run out.
#define ARRAY_PUSH(memory, array)                                                                           \
    (ARRAY_RESERVE(memory, array, 1) ? memset(&(array)->items[(array)->count++], 0, sizeof *(array)->items) \
                                     : NULL)

// Adds a value and says whether it could. The value must not itself add to the array.
#define ARRAY_APPEND(memory, array, ...)                                                     \
    (ARRAY_RESERVE(memory, array, 1)                                                         \
         ? ((array)->items[(array)->count] = (__VA_ARGS__), array_count_up(&(array)->count)) \
         : false)

// Points `item` at each item in turn. The array must not grow meanwhile.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are declared
#define FOR_EACH(type, item, array) \
    for (type *item = (array).items; item && item < (array).items + (array).count; item++)
// NOLINTEND(bugprone-macro-parentheses)

// A call, so that compilers do not warn where ARRAY_APPEND's answer is ignored.
static inline bool array_count_up(size_t *count)
{
    ++*count;
    return true;
}

// Returns the items, moved to where there is room for at least `wanted`. On failure nothing changes.
void *array_grow(arena *memory, void *items, size_t wanted, size_t *capacity, size_t item_size);

#endif
