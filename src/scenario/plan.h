// A scenario whose names and types are checked against the charts that it runs on.
#ifndef SCENARIO_PLAN_H
#define SCENARIO_PLAN_H

#include "scenario/scenario.h"
#include "scenario/script.h"

typedef struct plan_step {
    const script_line *line;
    stance_id id;                       // `set`, `send`
    stance_value *values;               // `set`: one; `send`: the arguments
    size_t value_count;                 //
    stance_time duration;               // `tick`
    const model_expression *expression; // `expect`, `show`
    const scenario_chart *chart;        // `reload`
} plan_step;

typedef struct plan {
    ARRAY(plan_step) steps;
    ARRAY(scenario_chart *) reloaded; // each file once
} plan;

// Reads and checks a scenario, and reports every fault. Whatever the answer, the plan must be closed.
bool plan_make(plan *steps, arena *memory, const scenario_chart *chart, const source *text,
               file_reader reader, diagnostics *problems);

void plan_close(plan *steps);

#endif
