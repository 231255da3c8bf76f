// Evaluates guards and expressions.
#ifndef RUNTIME_PLAYBACK_EVALUATE_H
#define RUNTIME_PLAYBACK_EVALUATE_H

#include "runtime/instance/checkpoint.h"

// The next 32 bits of the instance's generator, which its chart must have.
INTERNAL uint32_t random_word(instance_context *c);

INTERNAL table_cell evaluate_code(instance_context *c, const chart_code *code);

// For code that leaves several cells. `cells` has room for TABLE_STACK_LIMIT.
INTERNAL void evaluate_all(instance_context *c, const chart_code *code, table_cell *cells);

static inline table_cell evaluate(instance_context *c, const chart_code *code)
{
    return code->form == FORM_CONSTANT ? code->constant : evaluate_code(c, code);
}

static inline float evaluate_float(instance_context *c, const chart_code *code)
{
    return code->form >= FORM_CONSTANT ? simple_float(code, c->bytes, c->inputs, c->input_stride)
                                       : table_cell_float(evaluate_code(c, code));
}

// What a guard needs besides its conditions.
INTERNAL bool rest_of_guard_holds(instance_context *c, const chart_guard *guard);

static inline bool guard_holds(instance_context *c, const chart_guard *guard)
{
    if (UNLIKELY((uint32_t)guard->mask & c->unasked))
        ask_predicates(c, (uint32_t)guard->mask & c->unasked);
    return ((c->conditions & guard->mask) == guard->wanted) != guard->negated &&
           (!guard->has_more || rest_of_guard_holds(c, guard));
}

#endif
