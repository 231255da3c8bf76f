// The values that an expression can have, as an interval.
//
// A value of any type is handled as its rank: an integer that keeps the type's order, with no gaps. So there
// is nothing between two neighbouring floats, as there is nothing between 1 and 2 for an int.
#ifndef LINT_RANGES_H
#define LINT_RANGES_H

#include "analysis/intervals.h"
#include "model/model.h"

typedef interval rank_range;

int64_t range_rank_of(model_type type, model_scalar value);
model_scalar range_scalar_at(model_type type, int64_t rank);

rank_range range_of_type(const model *chart, model_type type);

// `values` has a range for each of the chart's values. If it is NULL they may be anything.
rank_range range_of(const model *chart, const rank_range *values, const model_expression *expression);

// What each value can ever hold, going by all assignments. NULL when memory has run out.
rank_range *range_of_values(arena *memory, const model *chart);

// A member that is easy to read: 0 if it can be, or else a round number near 0.
int64_t range_example(model_type type, rank_range range);

// The last rank in the range that passes a test which, once it fails, fails for all higher ones. One below
// the range if there is none.
int64_t range_last_passing(rank_range range, bool (*passes)(const void *context, int64_t rank),
                           const void *context);

// The result of an operation in which one operand has this value, and all others are constants.
enum { RANGE_MOST_OPERANDS = 8 };
int64_t range_apply(const model_expression *operation, size_t operand, int64_t rank);

#endif
