// Decides whether formulas over bounded integers can hold together, within a budget.
#ifndef ANALYSIS_SOLVER_H
#define ANALYSIS_SOLVER_H

#include "analysis/effort.h"
#include "analysis/intervals.h"
#include "base/array.h"

// A node's index times two, plus one if it is negated. A node is `variable <= bound`, or two formulas that
// both hold. When memory runs out formulas are meaningless, and every answer is SOLVER_UNKNOWN.
typedef uint32_t formula;
enum { FORMULA_TRUE, FORMULA_FALSE };

typedef enum solver_answer { SOLVER_POSSIBLE, SOLVER_IMPOSSIBLE, SOLVER_UNKNOWN } solver_answer;

typedef struct solver_variable {
    interval whole;
    interval now; // after SOLVER_POSSIBLE, any values from these ranges make the formulas hold
} solver_variable;

typedef struct solver {
    arena *memory;
    work_budget budget;
    ARRAY(solver_variable) variables;
    ARRAY(struct formula_node) nodes;
    ARRAY(struct narrowing) trail;
    ARRAY(struct open_choice) choices;
    size_t open; // the latest of those that is still to be made, plus 1
    uint64_t blamed;
} solver;

// Returns false when memory has run out.
bool solver_open(solver *s, arena *memory, work_budget budget);

// Variables are numbered from 0 as they are added.
uint32_t solver_add_variable(solver *s, interval range);

static inline formula formula_not(formula f)
{
    return f ^ 1;
}

formula formula_at_most(solver *s, uint32_t variable, int64_t bound);
formula formula_within(solver *s, uint32_t variable, interval range);
formula formula_and(solver *s, formula a, formula b);
formula formula_or(solver *s, formula a, formula b);

// Formulas that narrow the search most should come first.
solver_answer solver_solve(solver *s, const formula *formulas, size_t count);

// Whether the two are proved unable to hold together.
bool solver_refutes(solver *s, formula a, formula b);

#endif
