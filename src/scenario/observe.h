// Reads a running instance: evaluates expressions on it, and lists its states and pose.
#ifndef SCENARIO_OBSERVE_H
#define SCENARIO_OBSERVE_H

#include "scenario/scenario.h"

typedef struct travel_sum {
    stance_id travel;
    double sum;
} travel_sum;

// The lists are used again by each call, so that a long scenario takes no more memory than a short one.
typedef struct observer {
    arena *memory;
    const scenario_chart *chart;
    stance_instance instance;
    ARRAY(stance_item) active;
    ARRAY(stance_sample) pose;
    model_ids leaves;
    ARRAY(travel_sum) travelled; // in the last `tick` command; by id, since a reload may follow it
} observer;

model_scalar observe_value(observer *o, const model_expression *expression);

// A `tick` command starts the sums of the travels afresh, and adds to them after each of the runtime's ticks.
void observe_start_travels(observer *o);
void observe_add_travels(observer *o);

// Each fills in the list of its name.
void observe_leaves(observer *o);
void observe_pose(observer *o);

// Adds what the names and queries in an expression come to: ": hp is 3, in(run) is false".
void observe_describe_values(observer *o, const model_expression *expression, buffer *out);

// Adds "active: legs.run arms.idle".
void observe_describe_states(observer *o, buffer *out);

#endif
