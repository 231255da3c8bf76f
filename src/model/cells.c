// Converts values to and from cells, picks instructions, and evaluates expressions with them.
#include "model/cells.h"

table_instruction model_instruction_of_leaf(const model *chart, const model_expression *leaf)
{
    static const table_opcode opcodes[] = {
        [MODEL_VALUE] = OP_VALUE,         [MODEL_PARAMETER] = OP_PARAMETER, [MODEL_IN] = OP_IN,
        [MODEL_FINISHED] = OP_FINISHED,   [MODEL_PLAYING] = OP_PLAYING,     [MODEL_DURING] = OP_DURING,
        [MODEL_ELAPSED] = OP_ELAPSED,     [MODEL_PROGRESS] = OP_PROGRESS,   [MODEL_REMAINING] = OP_REMAINING,
        [MODEL_DURING_ON] = OP_DURING_ON, [MODEL_RUNNING] = OP_RUNNING};
    table_instruction read = {.opcode = opcodes[leaf->operation], .operand = leaf->id};
    if (leaf->operation == MODEL_IN || leaf->operation == MODEL_ELAPSED)
        read.operand = chart->states.items[leaf->id].number;
    else if (leaf->operation == MODEL_PLAYING)
        read.operand = chart->motions.items[leaf->id].number;
    return read;
}

model_timed_test model_timed_test_of(const model_expression *comparison)
{
    bool is_on_right = model_timed_operand(comparison) == 1;
    model_operation operation = is_on_right ? model_mirrored(comparison->operation) : comparison->operation;
    return (model_timed_test){model_operand_of(comparison, is_on_right),
                              model_operand_of(comparison, !is_on_right),
                              operation == MODEL_GREATER || operation == MODEL_LESS_EQUAL,
                              operation == MODEL_LESS || operation == MODEL_LESS_EQUAL};
}

table_playhead_test model_playhead_test_of(model_timed_test timed)
{
    bool is_progress = timed.query->operation == MODEL_PROGRESS;
    return (table_playhead_test){timed.query->id, is_progress, timed.exceeds,
                                 is_progress ? table_rate(timed.bound->constant.real)
                                             : timed.bound->constant.flicks};
}

table_type model_table_type(model_type type)
{
    static const table_type types[] = {[MODEL_BOOL] = STANCE_BOOL,
                                       [MODEL_INT] = STANCE_INT,
                                       [MODEL_FLOAT] = STANCE_FLOAT,
                                       [MODEL_DURATION] = STANCE_DURATION,
                                       [MODEL_ENUM] = STANCE_ENUM};
    return types[type.kind] + type.enumeration;
}

model_type model_type_of(table_type type)
{
    static const model_type_kind kinds[] = {[STANCE_BOOL] = MODEL_BOOL,
                                            [STANCE_INT] = MODEL_INT,
                                            [STANCE_FLOAT] = MODEL_FLOAT,
                                            [STANCE_DURATION] = MODEL_DURATION};
    return type < STANCE_ENUM ? (model_type){kinds[type], 0} : (model_type){MODEL_ENUM, type - STANCE_ENUM};
}

table_cell model_cell_of(model_type type, model_scalar value)
{
    if (type.kind == MODEL_FLOAT)
        return table_float_cell(value.real);
    if (type.kind != MODEL_DURATION)
        return value.integer;
    return value.flicks > TABLE_TIME_LIMIT    ? TABLE_TIME_LIMIT
           : value.flicks < -TABLE_TIME_LIMIT ? -TABLE_TIME_LIMIT
                                              : value.flicks;
}

model_scalar model_scalar_of(model_type type, table_cell cell)
{
    model_scalar value = {0};
    if (type.kind == MODEL_FLOAT)
        value.real = table_cell_float(cell);
    else if (type.kind == MODEL_DURATION)
        value.flicks = cell;
    else
        value.integer = (int32_t)cell;
    return value;
}

static table_opcode scaling_opcode(model_operation operation, model_type_kind by)
{
    if (operation == MODEL_MULTIPLY)
        return by == MODEL_INT ? OP_TIME_TIMES_INT : OP_TIME_TIMES_FLOAT;
    return by == MODEL_INT ? OP_TIME_OVER_INT : by == MODEL_FLOAT ? OP_TIME_OVER_FLOAT : OP_TIME_OVER_TIME;
}

table_opcode model_opcode_of(model_operation operation, model_type_kind first, model_type_kind last)
{
    // For ints, which bools and enums follow; for floats; for durations.
    static const table_opcode opcodes[][3] = {
        [MODEL_NOT] = {OP_NOT},
        [MODEL_NEGATE] = {OP_INT_NEGATE, OP_FLOAT_NEGATE, OP_TIME_NEGATE},
        [MODEL_ABS] = {OP_INT_ABS, OP_FLOAT_ABS, OP_TIME_ABS},
        [MODEL_TO_INT] = {OP_NUMBER_OF, OP_FLOAT_TO_INT},
        [MODEL_TO_FLOAT] = {OP_INT_TO_FLOAT},
        [MODEL_SQRT] = {[1] = OP_FLOAT_SQRT},
        [MODEL_FLOOR] = {[1] = OP_FLOAT_FLOOR},
        [MODEL_SIGN] = {[1] = OP_FLOAT_SIGN},
        [MODEL_EQUAL] = {OP_EQUAL, OP_FLOAT_EQUAL, OP_EQUAL},
        [MODEL_NOT_EQUAL] = {OP_NOT_EQUAL, OP_FLOAT_NOT_EQUAL, OP_NOT_EQUAL},
        [MODEL_LESS] = {OP_LESS, OP_FLOAT_LESS, OP_LESS},
        [MODEL_LESS_EQUAL] = {OP_LESS_EQUAL, OP_FLOAT_LESS_EQUAL, OP_LESS_EQUAL},
        [MODEL_GREATER] = {OP_GREATER, OP_FLOAT_GREATER, OP_GREATER},
        [MODEL_GREATER_EQUAL] = {OP_GREATER_EQUAL, OP_FLOAT_GREATER_EQUAL, OP_GREATER_EQUAL},
        [MODEL_MIN] = {OP_INT_MIN, OP_FLOAT_MIN, OP_TIME_MIN},
        [MODEL_MAX] = {OP_INT_MAX, OP_FLOAT_MAX, OP_TIME_MAX},
        [MODEL_MOD] = {OP_INT_MOD, OP_FLOAT_MOD, OP_TIME_MOD},
        [MODEL_LENGTH] = {[1] = OP_FLOAT_LENGTH},
        [MODEL_RANDOM] = {OP_RANDOM_INT, OP_RANDOM_FLOAT, OP_RANDOM_TIME},
        [MODEL_AND] = {OP_AND},
        [MODEL_OR] = {OP_OR},
        [MODEL_CHOICE] = {OP_SELECT},
        [MODEL_LERP] = {[1] = OP_FLOAT_LERP, OP_TIME_LERP},
        [MODEL_ADD] = {OP_INT_ADD, OP_FLOAT_ADD, OP_TIME_ADD},
        [MODEL_SUBTRACT] = {OP_INT_SUBTRACT, OP_FLOAT_SUBTRACT, OP_TIME_SUBTRACT},
        [MODEL_MULTIPLY] = {OP_INT_MULTIPLY, OP_FLOAT_MULTIPLY},
        [MODEL_DIVIDE] = {OP_INT_DIVIDE, OP_FLOAT_DIVIDE},
    };
    bool scales = operation == MODEL_MULTIPLY || operation == MODEL_DIVIDE;
    if (scales && (first == MODEL_DURATION || last == MODEL_DURATION))
        return scaling_opcode(operation, first == MODEL_DURATION ? last : first);
    return opcodes[operation][first == MODEL_FLOAT ? 1 : first == MODEL_DURATION ? 2 : 0];
}

table_opcode model_joining_opcode(const model_expression *node, size_t index)
{
    const model_expression *before = index == 1 ? model_operand_of(node, 0) : node;
    return model_opcode_of(node->operation == MODEL_ARITHMETIC ? node->operands[index].joined_by
                                                               : node->operation,
                           before->type.kind, model_operand_of(node, index)->type.kind);
}

static table_cell evaluate(const model_expression *node, model_leaf_reader *read, void *context)
{
    if (node->operation == MODEL_CONSTANT)
        return model_cell_of(node->type, node->constant);
    if (!node->operand_count || node->operation == MODEL_RANDOM)
        return read ? model_cell_of(node->type, read(context, node)) : 0;
    table_cell cells[3] = {0};
    if (!model_is_chain(node)) {
        for (size_t i = 0; i < node->operand_count; i++)
            cells[i] = evaluate(model_operand_of(node, i), read, context);
        model_type_kind kind = model_operand_of(node, 0)->type.kind;
        return table_apply(model_opcode_of(node->operation, kind, kind), cells);
    }
    table_cell result = evaluate(model_operand_of(node, 0), read, context);
    for (size_t i = 1; i < node->operand_count; i++) {
        bool is_reversed = i == 1 && model_starts_reversed(node);
        cells[is_reversed] = result;
        cells[!is_reversed] = evaluate(model_operand_of(node, i), read, context);
        result = table_apply(model_joining_opcode(node, i), cells);
    }
    return result;
}

model_scalar model_evaluate(const model_expression *expression, model_leaf_reader *read, void *context)
{
    return model_scalar_of(expression->type, evaluate(expression, read, context));
}
