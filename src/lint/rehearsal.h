// Takes `when` lines as the runtime would, from the solver's latest example, to see whether they ever stop.
#ifndef LINT_REHEARSAL_H
#define LINT_REHEARSAL_H

#include "lint/linter.h"

// Start with `rehearsal r = {.l = l, .budget = ...};`.
typedef struct rehearsal {
    linter *l;
    work_budget budget;
    const model_expression *given; // a value that starts as `given_rank` whatever the example says, or NULL
    int64_t given_rank;
    model_ids taken; // after a loop, the lines of one round
    leaf_list read;  // the values that guards have read

    struct rehearsal_cell *cells; // one for each of the solver's leaves
    uint32_t run;
    uint64_t hash; // of the cells that matter
    model_ids selected;
    model_id assigning;
    bool *opens_at_start; // by window: some clip has it at position 0
    bool has_played_from;
    bool is_acting, is_unsure;
} rehearsal;

// Whether the lines are sure to go on forever. When it cannot tell, they are not.
bool lint_rehearse(rehearsal *r);

// A model_leaf_reader for what a value was at the start of the rehearsal that is its context.
model_scalar lint_rehearsed_value(void *context, const model_expression *leaf);

#endif
