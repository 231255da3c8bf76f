// Ids: 64-bit FNV-1a of a name, mixed and cut to 53 bits. Games compile them in, so this never changes.
#include "table/table.h"

#define ID_HASH_START UINT64_C(0xCBF29CE484222325)

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001B3);
    return hash;
}

static stance_id id_of_hash(uint64_t hash)
{
    stance_id id = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 11;
    return id ? id : 1;
}

INTERNAL stance_id table_id(const char *name)
{
    return id_of_hash(hash_text(ID_HASH_START, name));
}

INTERNAL bool table_path_quotes(const char *name)
{
    const char *letter = name;
    while (*letter && *letter != '.')
        letter++;
    return *letter == '.' || letter == name;
}

INTERNAL void table_state_ids(const table *t, stance_id *ids)
{
    ids[0] = ID_HASH_START;
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        const char *name = table_name(t, t->states[i].name), *quote = table_path_quotes(name) ? "\"" : "";
        uint32_t parent = t->states[i].parent;
        ids[i] =
            hash_text(hash_text(hash_text(hash_text(ids[parent], parent ? "." : ""), quote), name), quote);
    }
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        ids[i] = id_of_hash(ids[i]);
}
