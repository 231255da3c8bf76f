// A scenario whose names and types are checked against the charts that it runs on.
#ifndef SCENARIO_PLAN_H
#define SCENARIO_PLAN_H

#include "scenario/scenario.h"
#include "scenario/script.h"

typedef struct plan_step {
    const script_line *line;
    bool is_skipped;
    union {
        struct {
            stance_id id;
            stance_value *values;
            size_t value_count;
        };                                  // `set` has one value, and `send` its arguments
        stance_time duration;               // `tick`
        const model_expression *expression; // `expect`, `show`
        const scenario_chart *chart;        // `reload`
    };
} plan_step;

typedef struct plan {
    plan_step *steps;
    size_t step_count;
    ARRAY(scenario_chart *) reloaded;   // each file once
    bool expects_states, expects_fates; // has an `expect` with `in`, or one about the life of an event
} plan;

// Reads and checks a scenario, and reports every fault. Whatever the answer, the plan must be closed.
bool plan_make(plan *result, arena *memory, const scenario_chart *chart, const source *text,
               file_reader reader, diagnostics *problems);

void plan_close(plan *checked);

#endif
