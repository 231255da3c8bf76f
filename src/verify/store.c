// A hash table with open addressing.
#include "verify/store.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

static uint32_t hash_of(const uint8_t *bytes, size_t size)
{
    uint64_t hash = size;
    for (size_t at = 0; at < size; at += sizeof hash) {
        uint64_t word = 0;
        memcpy(&word, bytes + at, size - at < sizeof word ? size - at : sizeof word);
        hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 29;
    }
    return (uint32_t)(hash * UINT64_C(0xBF58476D1CE4E5B9) >> 32);
}

static store_entry **place_for(const store *set, uint32_t hash, const void *bytes, size_t size)
{
    for (size_t at = hash;; at++) {
        store_entry **place = &set->entries[at & (set->capacity - 1)];
        if (!*place ||
            ((*place)->hash == hash && (*place)->size == size && memcmp((*place)->bytes, bytes, size) == 0))
            return place;
    }
}

static bool grow(store *set)
{
    store larger = *set;
    larger.capacity = set->capacity ? 4 * set->capacity : FIRST_CAPACITY;
    larger.entries = ARENA_ARRAY(set->memory, store_entry *, larger.capacity);
    larger.bytes += larger.capacity * sizeof *larger.entries;
    if (!larger.entries)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->entries[i])
            *place_for(&larger, set->entries[i]->hash, set->entries[i]->bytes, set->entries[i]->size) =
                set->entries[i];
    *set = larger;
    return true;
}

store_entry *store_find(store *set, const void *bytes, size_t size, bool adds)
{
    if (2 * set->count >= set->capacity && !grow(set))
        return NULL;
    uint32_t hash = hash_of(bytes, size);
    store_entry **place = place_for(set, hash, bytes, size);
    if (*place || !adds)
        return *place;
    store_entry *entry = arena_allocate(set->memory, sizeof *entry + size);
    if (!entry)
        return NULL;
    entry->hash = hash;
    entry->size = (uint32_t)size;
    memcpy(entry->bytes, bytes, size);
    set->count++;
    set->bytes += sizeof *entry + size;
    return *place = entry;
}
