// Open addressing with linear probing, at most half full.
#include "base/name_map.h"

#include <string.h>

enum { FIRST_CAPACITY = 16 };

typedef struct name_entry {
    const char *name;
    uint64_t hash;
    uint32_t scope, number;
} name_entry;

static uint64_t hash_of(uint32_t scope, const char *name)
{
    const uint64_t golden_ratio = 0x9e3779b97f4a7c15U;
    uint64_t hash = ((uint64_t)scope + 1) * golden_ratio;
    for (; *name; name++)
        hash = (hash ^ (hash >> 29) ^ (unsigned char)*name) * golden_ratio;
    return hash ^ (hash >> 32);
}

// Returns the entry that holds the key, or the free one where it belongs.
static name_entry *entry_for(const name_map *map, uint64_t hash, uint32_t scope, const char *name)
{
    for (size_t i = (size_t)hash;; i++) {
        name_entry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->name || (entry->hash == hash && entry->scope == scope && strcmp(entry->name, name) == 0))
            return entry;
    }
}

static bool grow(arena *memory, name_map *map)
{
    name_map grown = {.count = map->count, .capacity = map->capacity ? map->capacity * 2 : FIRST_CAPACITY};
    grown.entries = ARENA_ARRAY(memory, name_entry, grown.capacity);
    if (!grown.entries)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        const name_entry *entry = &map->entries[i];
        if (entry->name)
            *entry_for(&grown, entry->hash, entry->scope, entry->name) = *entry;
    }
    arena_discard(memory, map->entries, map->capacity * sizeof *map->entries);
    *map = grown;
    return true;
}

uint32_t name_map_find(const name_map *map, uint32_t scope, const char *name)
{
    if (!map->count)
        return NAME_MISSING;
    const name_entry *entry = entry_for(map, hash_of(scope, name), scope, name);
    return entry->name ? entry->number : NAME_MISSING;
}

bool name_map_set(arena *memory, name_map *map, uint32_t scope, const char *name, uint32_t number)
{
    if (memory->failed || (map->count >= map->capacity / 2 && !grow(memory, map)))
        return false;
    uint64_t hash = hash_of(scope, name);
    name_entry *entry = entry_for(map, hash, scope, name);
    map->count += !entry->name;
    *entry = (name_entry){name, hash, scope, number};
    return true;
}
