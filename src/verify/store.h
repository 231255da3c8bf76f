// A set of byte strings, each with one pointer of its user's.
#ifndef VERIFY_STORE_H
#define VERIFY_STORE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct {
    void *data;
    uint32_t hash, size;
    uint8_t bytes[];
} store_entry;

// Start with `store set = {.memory = &memory};`.
typedef struct {
    arena *memory;
    store_entry **entries;
    size_t count, capacity;
    size_t bytes; // taken from the arena
} store;

// The entry with these bytes. If there is none, `adds` makes one; otherwise, or if memory has run out, NULL.
store_entry *store_find(store *set, const void *bytes, size_t size, bool adds);

#endif
