// Looks for a run on the real runtime that ends in a suspected loop, and reports the loop if there is one.
#ifndef LINT_LOOP_RUNS_H
#define LINT_LOOP_RUNS_H

#include "analysis/trials.h"
#include "lint/linter.h"

// Start with `loop_runs runs = {.l = l};`. It must not be moved, and must be stopped.
typedef struct loop_runs {
    linter *l;
    bool is_started, is_usable;
    effort work;
    chart_shape shape;
    script_player player;
    trial_runner trials;
    bool *is_reported; // by line, once it is started
    model_ids
        suspects; // the lines of the cycle that is suspected now, the first of which must be in the loop
    const rank_range *example; // by value: where the inputs should lie; may be NULL
} loop_runs;

// Returns whether the first suspect is in a loop.
bool lint_confirm_loop(loop_runs *runs);

static inline bool lint_has_looped(const loop_runs *runs, model_id line)
{
    return runs->is_reported && runs->is_reported[line];
}

// Whether all the work that the linter has for runs is spent.
bool lint_runs_are_spent(const loop_runs *runs);

void lint_stop_runs(loop_runs *runs);

#endif
