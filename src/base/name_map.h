// A hash map from names to numbers.
#ifndef BASE_NAME_MAP_H
#define BASE_NAME_MAP_H

#include "base/arena.h"

#include <stdint.h>

#define NAME_MISSING UINT32_MAX

// A key is a name and a `scope`, which is any number: one map can hold several namespaces. Use 0 if there
// is only one. All zero is an empty map. Names are not copied, and must outlive it.
typedef struct name_map {
    struct name_entry *entries;
    size_t count, capacity;
} name_map;

// Returns the name's number, or NAME_MISSING.
uint32_t name_map_find(const name_map *map, uint32_t scope, const char *name);

// Adds the name or replaces its number. Returns false when memory has run out.
bool name_map_set(arena *memory, name_map *map, uint32_t scope, const char *name, uint32_t number);

#endif
