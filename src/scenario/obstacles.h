// Says what keeps a line from being taken, or a state from being entered. The viewer says the same in
// src/web/viewer/why, where there is no compiler.
#ifndef SCENARIO_OBSTACLES_H
#define SCENARIO_OBSTACLES_H

#include "scenario/observe.h"

#include "runtime/instance/observer.h"

// The instance at one moment: between two ticks or, with `seen`, while an event meets its fate.
typedef struct moment {
    observer *hero;
    arena *scratch;
    const sighting *seen;
    instance_context *live; // with `seen`
} moment;

bool state_is_active(const moment *now, model_id state);

// Adds "swing is not active (idle is)".
void add_inactivity(buffer *out, const moment *now, model_id state);

// Adds each smallest part of a line's guard that is false, with the values in it, as in "stamina > 5 is false
// (stamina is 3)", and returns whether there are any. Between ticks, it passes over those with a parameter.
bool add_false_terms(buffer *out, const moment *now, const model_transition *line);

// Adds the states that a false condition needs to be active.
void find_missing_states(model_ids *states, const moment *now, const model_expression *condition);

// Whether a line from outside a state would enter it.
bool line_leads_into(const model *chart, const model_transition *line, model_id state);

#endif
