// The list of workloads.
#include "bench/workload.h"

#include <string.h>

enum { SQUAD = 100, CROWD = 10000 };

#define TWINS(chart) &chart##_switch, &chart##_stance

const workload workloads[] = {
    {"hero-1", TWINS(hero), PLAYERS, BY_SETTERS, 1, 0, 4},
    {"hero-100", TWINS(hero), PLAYERS, BY_SETTERS, SQUAD, 0, 2.5},
    {"hero-10000", TWINS(hero), PLAYERS, BY_SETTERS, CROWD, 0, 2.5},
    {"hero-columns-100", TWINS(hero), PLAYERS, BY_COLUMNS, SQUAD, 0, 1.5},
    {"hero-columns-10000", TWINS(hero), PLAYERS, BY_COLUMNS, CROWD, 0, 1.5},
    {"strider", TWINS(strider), PLAYERS, BY_COLUMNS, SQUAD, 0, 2},
    {"ranger", TWINS(ranger), PLAYERS, BY_SETTERS, SQUAD, 0, 2.5},
    {"guard", TWINS(guard), PLAYERS, BY_SETTERS, SQUAD, 0, 1.6},
    {"combo", TWINS(combo), PLAYERS, BY_SETTERS, SQUAD, 0, 1.6},
    {"platformer", TWINS(platformer), PLAYERS, BY_SETTERS, SQUAD, 0, 1.6},
    {"locomotion", TWINS(locomotion), LOCOMOTION, BY_COLUMNS, CROWD, 60, 2},
    {"columns", TWINS(character), CHARACTER, BY_COLUMNS, CROWD, 60, 0.6},
    {"setters", TWINS(character), CHARACTER, BY_SETTERS, CROWD, 60, 1},
    {"predicates", TWINS(character), CHARACTER, BY_PREDICATES, CROWD, 60, 0},
    {"calm", TWINS(character), CHARACTER, BY_COLUMNS, CROWD, 600, 0},
    {"busy", TWINS(character), CHARACTER, BY_COLUMNS, CROWD, 6, 0},
    {"million", TWINS(character), CHARACTER, BY_COLUMNS, 1000000, 60, 0},
    {"single", TWINS(character), CHARACTER, BY_SETTERS, 1, 60, 2.5},
    {"fighter", TWINS(fighter), FIGHTER, BY_COLUMNS, CROWD, 60, 1.2},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;

const workload *workload_named(const char *name)
{
    for (size_t i = 0; i < workload_count; i++) {
        if (strcmp(workloads[i].name, name) == 0)
            return &workloads[i];
    }
    return NULL;
}

contender slowed_stance(const workload *work)
{
    contender slowed = *work->stance;
    slowed.name = "stance-slowed";
    slowed.is_slowed = true;
    return slowed;
}
