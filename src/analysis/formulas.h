// A chart's conditions as formulas for the solver.
//
// Bools, enums, `in()`, waits and tests of a value are exact. Any other term is a variable of its own. So
// what is impossible for the formula is impossible for the condition, but an example may not be real.
#ifndef ANALYSIS_FORMULAS_H
#define ANALYSIS_FORMULAS_H

#include "analysis/shape.h"
#include "analysis/solver.h"

// The solver's first variables are the terms, of which the first are the chart's values; then the states.
typedef struct {
    const chart_shape *shape;
    solver solver;
    formula *of_term; // for those that are bools
    formula *guards;  // by line; true for one that has none
    formula *rests;   // by line: a `when` does not fire, as its guard is false or it or an earlier line holds
    formula *active;  // by state
    uint32_t first_elapsed, first_window, first_playhead; // variables: by state, by window, and two a layer
    bool has_brief_clip;                                  // in which two fractions can be one position
    ARRAY(formula) at_rest;                               // the latest claim, and what was assumed with it
} chart_formulas;

// False if memory has run out.
bool formulas_open(chart_formulas *f, arena *memory, const chart_shape *shape);

// That a state has been active for at least this long, and so have those around it.
formula formula_lasted(chart_formulas *f, uint32_t state, int64_t time);

// Whether it is proved false at the end of every instant.
bool formula_is_refuted_at_rest(chart_formulas *f, formula claim);

#endif
