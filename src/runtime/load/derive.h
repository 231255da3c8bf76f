// The stages that work a chart out from its table, in their order. Each returns false if it failed.
#ifndef RUNTIME_LOAD_DERIVE_H
#define RUNTIME_LOAD_DERIVE_H

#include "runtime/load/chart.h"

typedef struct {
    stance_chart *chart;
    const table *table;
    pool scratch;
    stance_error error; // for a failure other than memory's
} deriver;

#define DERIVE_ARRAY(d, field, count) \
    ((d)->chart->field = pool_allocate(&(d)->chart->memory, count, sizeof *(d)->chart->field))

static inline bool derive_fail(deriver *d, stance_status status, const char *message)
{
    d->error = (stance_error){status, message};
    return false;
}

// Gives each of a list of ranges its `first`, and sets its `count` to 0 so that it can be filled.
static inline void open_range(table_range *range, uint32_t *next)
{
    range->first = *next;
    *next += range->count;
    range->count = 0;
}

static inline uint32_t larger_of(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

INTERNAL bool derive_names(deriver *d);
INTERNAL bool derive_clips(deriver *d);
INTERNAL bool derive_blends(deriver *d);
INTERNAL bool derive_alignment(deriver *d);
INTERNAL bool derive_layers(deriver *d);
INTERNAL bool derive_states(deriver *d);
INTERNAL bool derive_transitions(deriver *d);
INTERNAL bool derive_conditions(deriver *d);
INTERNAL bool derive_watchers(deriver *d);
INTERNAL bool derive_facings(deriver *d);
INTERNAL bool derive_layout(deriver *d);
INTERNAL bool derive_new_record(deriver *d);
INTERNAL bool derive_code(deriver *d);
INTERNAL bool derive_id_tables(deriver *d);

INTERNAL void find_simple_parts(stance_chart *chart);

// Gives a state a blank watcher. For derive_conditions, which makes room for all, and derive_watchers.
INTERNAL chart_watcher *add_watcher(stance_chart *chart, uint32_t state);

INTERNAL bool reacts_to_buffered_event(const table *t, const table_transition *transition);

// Copies a list of targets to the same place in the chart's `targets`, in the order of the tree.
INTERNAL table_range sort_targets(deriver *d, table_range targets);

#endif
