// The stages that work a chart out from its table, in their order. Each returns false if it failed.
#ifndef RUNTIME_DERIVE_H
#define RUNTIME_DERIVE_H

#include "runtime/chart.h"

typedef struct {
    stance_chart *chart;
    const table *table;
    pool scratch;
    stance_error error; // for a failure other than memory's
    uint32_t fact_count;
    struct operand *operands;
} deriver;

#define DERIVE_ARRAY(d, field, count) \
    ((d)->chart->field = pool_allocate(&(d)->chart->memory, count, sizeof *(d)->chart->field))

static inline bool derive_fail(deriver *d, stance_status status, const char *message)
{
    d->error = (stance_error){status, message};
    return false;
}

// Whether any instruction of the table has an opcode from `first` to `last`.
INTERNAL bool table_uses(const table *t, table_opcode first, table_opcode last);

// Gives each of a list of ranges its `first`, and sets its `count` to 0 so that it can be filled.
static inline void open_range(table_range *range, uint32_t *next)
{
    range->first = *next;
    *next += range->count;
    range->count = 0;
}

INTERNAL bool derive_names(deriver *d);
INTERNAL bool derive_states(deriver *d);
INTERNAL bool derive_transitions(deriver *d);
INTERNAL bool derive_clips(deriver *d);
INTERNAL bool derive_blends(deriver *d);
INTERNAL bool derive_facings(deriver *d);
INTERNAL bool derive_layers(deriver *d);
INTERNAL bool derive_facts(deriver *d);
INTERNAL bool derive_layout(deriver *d);
INTERNAL bool derive_quick_forms(deriver *d);
INTERNAL bool derive_reflexes(deriver *d);
INTERNAL bool derive_shortcuts(deriver *d);

// Copies a list of targets to the same place in the chart's `targets`, in the order of the tree.
INTERNAL table_range sort_targets(deriver *d, table_range targets);

#endif
