// The list of workloads.
#include "bench/workload.h"

#include <string.h>

enum { CROWD = 10000 };

const workload workloads[] = {
    {"columns", CHARACTER, BY_COLUMNS, CROWD, 60, 0.5},
    {"setters", CHARACTER, BY_SETTERS, CROWD, 60, 0.8},
    {"predicates", CHARACTER, BY_PREDICATES, CROWD, 60, 1.0},
    {"calm", CHARACTER, BY_COLUMNS, CROWD, 600, 0.35},
    {"busy", CHARACTER, BY_COLUMNS, CROWD, 6, 1.2},
    {"fighter", FIGHTER, BY_COLUMNS, CROWD, 60, 1.0},
    {"locomotion", LOCOMOTION, BY_COLUMNS, CROWD, 60, 1.5},
    {"single", CHARACTER, BY_SETTERS, 1, 60, 3},
    {"million", CHARACTER, BY_COLUMNS, 1000000, 60, 0},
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
