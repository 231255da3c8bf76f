// Turns a chart's guards into formulas.
//
// Bools, enums, `in()` and comparisons with constants are exact. Any other term becomes a variable of its
// own, the same one wherever it is written. So what is impossible for the formula is impossible for the
// guard, but an example may not be real.
#ifndef LINT_GUARDS_H
#define LINT_GUARDS_H

#include "lint/solver.h"

typedef struct guards {
    const model *chart;
    solver solver;
    const rank_range *values;          // see range_of_values
    formula *active;                   // by state
    uint32_t first[MODEL_ELAPSED + 1]; // the first variable for each kind of leaf
    uint32_t leaf_count;               // variables from here on stand for other terms
    name_map terms;                    // from a term, spelled out, to its variable
    buffer spelling;
} guards;

// Returns false when memory has run out.
bool guards_open(guards *g, arena *memory, const model *chart, work_budget budget);

// The variable of a leaf other than a constant or a parameter. For MODEL_IN, that of a compound state: an id
// from its active child's up to before the next child's.
static inline uint32_t guards_variable(const guards *g, model_operation leaf, model_id id)
{
    return g->first[leaf] + id;
}

// A guard that is NULL is true.
formula guards_condition(guards *g, const model_expression *guard);

// That an expression's value has at most this rank.
formula guards_at_most(guards *g, const model_expression *value, int64_t rank);

// That a state has been active for at least this long, and so have those around it.
formula guards_has_lasted(guards *g, model_id state, int64_t flicks);

enum { GUARDS_MOST_LEAVES = 16 };
enum { USES_VALUES = USES_INPUT | USES_PREDICATE | USES_VAR | USES_FACING };

typedef struct leaf_list {
    const model_expression *items[GUARDS_MOST_LEAVES];
    size_t count;
} leaf_list;

// Adds the leaves that have one of these USES_ flags and are not yet listed, as far as there is room.
void guards_list_leaves(const model_expression *expression, unsigned uses, leaf_list *leaves);

#endif
