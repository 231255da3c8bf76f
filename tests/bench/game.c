// The game's callbacks. An actor's hash is a sum, so it tells what came on which tick, in any order there.
#include "bench/game.h"

enum { WEIGHT_STEPS = 600 };

static uint32_t mix(uint32_t hash, uint32_t word)
{
    hash = (hash ^ word) * UINT32_C(0x9E3779B1);
    return hash ^ hash >> 15;
}

void game_hear(const game *g, actor *who, uint32_t kind, stance_id layer, stance_id what)
{
    who->hash += mix(mix(g->tick, (uint32_t)layer + kind), (uint32_t)what);
}

void game_draw(const game *g, actor *who, stance_id clip, stance_time time, uint32_t frame, double weight)
{
    uint32_t steps = (uint32_t)(weight * WEIGHT_STEPS + 0.25);
    who->hash += mix(mix(g->tick, (uint32_t)clip + (frame << 16) + steps), (uint32_t)time);
}

static bool flag_of(const game *g, const actor *who, size_t column)
{
    return game_flags(g, column)[who - g->actors];
}

bool game_is_airborne(void *who, void *context)
{
    return flag_of(context, who, AIRBORNE);
}

bool game_is_moving(void *who, void *context)
{
    return flag_of(context, who, MOVING);
}

bool game_is_attacking(void *who, void *context)
{
    return flag_of(context, who, ATTACKING);
}

uint64_t game_hash(const game *g)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < g->count; i++)
        hash = (hash ^ g->actors[i].hash) * UINT64_C(0x100000001B3);
    return hash;
}
