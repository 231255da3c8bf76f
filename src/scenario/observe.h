// Reads a running instance: evaluates expressions on it, and lists its states and pose.
#ifndef SCENARIO_OBSERVE_H
#define SCENARIO_OBSERVE_H

#include "scenario/scenario.h"

// The lists are used again by each call, so that a long scenario takes no more memory than a short one.
typedef struct observer {
    arena *memory;
    const scenario_chart *chart;
    stance_instance instance;
    ARRAY(stance_item) active;
    ARRAY(stance_sample) pose;
    model_ids leaves;
} observer;

model_scalar observe_value(observer *o, const model_expression *expression);

// Each fills in the list of its name.
void observe_leaves(observer *o);
void observe_pose(observer *o);

// Adds what the names and queries in an expression come to: ": hp is 3, in(run) is false".
void observe_describe_values(observer *o, const model_expression *expression, buffer *out);

// Adds "active: legs.run arms.idle".
void observe_describe_states(observer *o, buffer *out);

#endif
