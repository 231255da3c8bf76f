// Relates the model's values and operations to the table's cells and instructions.
#ifndef MODEL_CELLS_H
#define MODEL_CELLS_H

#include "model/model.h"
#include "table/table.h"

table_type model_table_type(model_type type);
model_type model_type_of(table_type type);

table_cell model_cell_of(model_type type, model_scalar value);
model_scalar model_scalar_of(model_type type, table_cell cell);

// The instruction that reads a leaf which a chart may have. For MODEL_DURING_ON the caller finds the operand.
table_instruction model_instruction_of_leaf(const model *chart, const model_expression *leaf);

// A comparison that has a model_timed_operand, as `query >= bound` or, with `exceeds`, `query > bound`.
typedef struct model_timed_test {
    const model_expression *query, *bound;
    bool exceeds, is_negated;
} model_timed_test;

model_timed_test model_timed_test_of(const model_expression *comparison);

// For a query of `progress` or `remaining`.
table_playhead_test model_playhead_test_of(model_timed_test timed);

// The instruction for an operation that is not a leaf, given the types of its first and last operands.
// For number * duration it is the one for duration * number.
table_opcode model_opcode_of(model_operation operation, model_type_kind first, model_type_kind last);

// Whether a MODEL_ARITHMETIC starts with number * duration, whose operands the instruction takes the other
// way round.
static inline bool model_starts_reversed(const model_expression *node)
{
    return node->operation == MODEL_ARITHMETIC && node->type.kind == MODEL_DURATION &&
           model_operand_of(node, 0)->type.kind != MODEL_DURATION;
}

// The instruction that joins operand `index`, from 1 on, of a MODEL_AND, MODEL_OR or MODEL_ARITHMETIC to what
// is before it.
table_opcode model_joining_opcode(const model_expression *node, size_t index);

static inline bool model_is_chain(const model_expression *node)
{
    return node->operation == MODEL_AND || node->operation == MODEL_OR || node->operation == MODEL_ARITHMETIC;
}

#endif
