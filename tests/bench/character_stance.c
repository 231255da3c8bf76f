// `charts/character.chart` on Stance, with its inputs handed over in each of the three ways.
#include "bench/stance_crowd.h"

#include "character_chart.h"

static void *create(const workload *work, game *g)
{
    stance_crowd *crowd =
        stance_crowd_create(stance_chart_load(character_table, character_table_size, NULL, NULL), work, g);
    if (work->style == BY_PREDICATES) {
        stance_bind_predicate(crowd->group, "airborne", game_is_airborne, g);
        stance_bind_predicate(crowd->group, "moving", game_is_moving, g);
        stance_bind_predicate(crowd->group, "attacking", game_is_attacking, g);
    }
    return crowd;
}

static void tick(void *context, game *g)
{
    stance_crowd *crowd = context;
    const bool *airborne = game_flags(g, AIRBORNE), *moving = game_flags(g, MOVING),
               *attacking = game_flags(g, ATTACKING);
    size_t count = g->count;
    if (crowd->style == BY_COLUMNS) {
        stance_set_bool_column(crowd->group, CHARACTER_PREDICATE_AIRBORNE, 0, airborne, count, 0);
        stance_set_bool_column(crowd->group, CHARACTER_PREDICATE_MOVING, 0, moving, count, 0);
        stance_set_bool_column(crowd->group, CHARACTER_PREDICATE_ATTACKING, 0, attacking, count, 0);
    } else if (crowd->style == BY_SETTERS) {
        for (size_t i = 0; i < count; i++) {
            stance_instance instance = crowd->instances[i];
            stance_set_bool(instance, CHARACTER_PREDICATE_AIRBORNE, airborne[i]);
            stance_set_bool(instance, CHARACTER_PREDICATE_MOVING, moving[i]);
            stance_set_bool(instance, CHARACTER_PREDICATE_ATTACKING, attacking[i]);
        }
    }
    stance_tick(crowd->group, TICK);
}

const contender character_stance = STANCE_CONTENDER(create, tick);
