// The words on a diagram, which every format shares.
//
// A label says what the model holds, so a template's arguments stand in place of its parameters. It is
// printable UTF-8 of bounded length, cut with an ellipsis, and its lines are separated by '\n'.
#ifndef DIAGRAM_LABEL_H
#define DIAGRAM_LABEL_H

#include "model/model.h"

const char *label_name(arena *memory, const char *name);

// For each transition its trigger, its guard, and its actions after a `/`. Where a state has several `when`
// lines, they are numbered in the order that they are tried. NULL when memory has run out.
const char *const *label_transitions(arena *memory, const model *chart);

// What is written inside a state: its chance or score, its weight, its actions, and its transitions without a
// target. May be "".
const char *label_details(arena *memory, const model *chart, model_id state);

// An expression that is written outside any state.
const char *label_expression(arena *memory, const model *chart, const model_expression *expression);

// A part of a transition's guard.
const char *label_term(arena *memory, const model *chart, const model_transition *transition,
                       const model_expression *term);

// The states at which an initial mark points: those of `initial`, then the others that have a chance or a
// score.
model_ids label_entered_first(arena *memory, const model *chart, model_id state);

// "parallel", "layer", or "" for a state whose shape says all.
static inline const char *label_kind(const model_state *state)
{
    return state->is_layer ? "layer" : state->kind == MODEL_PARALLEL ? "parallel" : "";
}

static inline const char *label_history(const model_state *history)
{
    return history->kind == MODEL_DEEP_HISTORY ? "H*" : "H";
}

#endif
