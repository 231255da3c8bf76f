// Ids: 64-bit FNV-1a of a name, mixed and cut to 53 bits. Games compile them in, so this never changes.
#include "table/table.h"

static uint64_t hash_text(uint64_t hash, const char *text)
{
    for (; *text; text++)
        hash = (hash ^ (uint8_t)*text) * UINT64_C(0x100000001B3);
    return hash;
}

INTERNAL stance_id table_id_of_hash(uint64_t hash)
{
    stance_id id = (hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 11;
    return id ? id : 1;
}

INTERNAL uint64_t table_hash_of_id(stance_id id, uint32_t number)
{
    // The product of the two factors is 1.
    uint64_t folded = (id << 11 | number) * UINT64_C(0xF1DE83E19937733D);
    return folded ^ folded >> 32;
}

INTERNAL stance_id table_id(const char *name)
{
    return table_id_of_hash(hash_text(TABLE_PATH_HASH_START, name));
}

INTERNAL bool table_path_quotes(const char *name)
{
    const char *letter = name;
    while (*letter && *letter != '.')
        letter++;
    return *letter == '.' || letter == name;
}

INTERNAL uint64_t table_path_hash(uint64_t parent, bool is_outermost, const char *name)
{
    const char *quote = table_path_quotes(name) ? "\"" : "";
    return hash_text(hash_text(hash_text(hash_text(parent, is_outermost ? "" : "."), quote), name), quote);
}

INTERNAL void table_state_ids(const table *t, stance_id *ids)
{
    ids[0] = TABLE_PATH_HASH_START;
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++)
        ids[i] = table_path_hash(ids[t->states[i].parent], t->states[i].parent == 0,
                                 table_name(t, t->states[i].name));
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        ids[i] = table_id_of_hash(ids[i]);
}
