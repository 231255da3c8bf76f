// Counts how often scenarios reach each state, transition and marker of their charts.
#ifndef SCENARIO_COVERAGE_H
#define SCENARIO_COVERAGE_H

#include "scenario/scenario.h"

typedef enum coverage_kind {
    COVERS_STATE,
    COVERS_TRANSITION,
    COVERS_MARKER,
    COVERAGE_KIND_COUNT
} coverage_kind;

// A state or transition in a template has an item for each use, and a marker one for each clip that has it.
typedef struct coverage_item {
    coverage_kind kind;
    const char *path;
    position position;
    const char *label;
    size_t order;
    uint64_t hits;
} coverage_item;

// Start with `coverage all = {.memory = &memory};`. It keeps nothing of the charts, and may outlive them.
typedef struct coverage {
    arena *memory;
    ARRAY(coverage_item) items;
} coverage;

// Lists what was not reached, by file and line, and then the totals.
void coverage_render_text(buffer *out, coverage *all);

// An lcov tracefile. Each item is a branch, and a line has the count of its least reached item.
void coverage_render_lcov(buffer *out, coverage *all);

// What one run needs in order to count. All zero counts nothing.
typedef struct coverage_counter {
    coverage *coverage;
    size_t first_state, first_transition; // in the coverage's items
    name_map markers;                     // by clip number and name, to an index there
    uint32_t *clips, *saved_clips;        // what each layer plays, since a marker's report does not say
    size_t layer_count;
} coverage_counter;

// Adds a chart's items. A table has no places, and adds none.
void coverage_begin(coverage_counter *counter, coverage *all, arena *memory, const scenario_chart *chart);

void coverage_count(coverage_counter *counter, const stance_report *report);

// These follow the scenario's `save` and `restore`.
void coverage_save(coverage_counter *counter);
void coverage_restore(coverage_counter *counter);

#endif
