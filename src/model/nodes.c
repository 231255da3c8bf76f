// Builds the nodes of typed expressions, and folds those whose operands are constants.
#include "model/cells.h"
#include "model/checker.h"

const model_expression *broken_expression(void)
{
    static const model_expression broken = {.operation = MODEL_CONSTANT, .terms = 1, .size = 1};
    return &broken;
}

static const model_expression *keep(checker *check, model_expression node)
{
    model_expression *kept = ARENA_NEW(check->memory, model_expression);
    if (!kept)
        return broken_expression();
    *kept = node;
    return kept;
}

const model_expression *make_constant(checker *check, model_type type, model_scalar value, span place)
{
    return keep(check, (model_expression){MODEL_CONSTANT, type, .terms = 1, .size = 1, .span = place,
                                          .constant = model_scalar_of(type, model_cell_of(type, value))});
}

static uint16_t use_of(const model *chart, model_operation operation, model_id id)
{
    static const uint16_t of_value[] = {[MODEL_INPUT] = USES_INPUT,
                                        [MODEL_PREDICATE] = USES_PREDICATE,
                                        [MODEL_VAR] = USES_VAR,
                                        [MODEL_FACING] = USES_FACING};
    static const uint16_t of_leaf[] = {[MODEL_PARAMETER] = USES_PARAMETER,
                                       [MODEL_IN] = USES_IN,
                                       [MODEL_FINISHED] = USES_FINISHED,
                                       [MODEL_PLAYING] = USES_PLAYING,
                                       [MODEL_DURING] = USES_DURING,
                                       [MODEL_ELAPSED] = USES_ELAPSED | USES_ELAPSED_FREELY,
                                       [MODEL_PROGRESS] = USES_PROGRESS | USES_PROGRESS_FREELY,
                                       [MODEL_REMAINING] = USES_PROGRESS | USES_PROGRESS_FREELY,
                                       [MODEL_RUNNING] = USES_TIMER,
                                       [MODEL_WEIGHT] = USES_POSE,
                                       [MODEL_PHASE] = USES_POSE,
                                       [MODEL_CURVE] = USES_POSE,
                                       [MODEL_TRAVEL] = USES_POSE};
    return operation == MODEL_VALUE ? of_value[chart->values.items[id].kind] : of_leaf[operation];
}

const model_expression *make_leaf(checker *check, model_operation operation, model_id id, model_type type,
                                  span place)
{
    if (id == MODEL_NONE || type.kind == MODEL_BROKEN)
        return broken_expression();
    return keep(check, (model_expression){operation, type, use_of(check->chart, operation, id), .terms = 1,
                                          .size = 1, .span = place, .id = id});
}

const model_expression *make_during(checker *check, model_id window, model_id layer, span place)
{
    if (layer == MODEL_NONE || window == MODEL_NONE)
        return make_leaf(check, MODEL_DURING, window, type_of(MODEL_BOOL), place);
    return keep(check, (model_expression){MODEL_DURING_ON, type_of(MODEL_BOOL), USES_DURING, .terms = 1,
                                          .size = 1, .span = place, .id = window, .layer = layer});
}

int model_timed_operand(const model_expression *node)
{
    for (int side = 0; side < 2 && node->operation >= MODEL_LESS && node->operation <= MODEL_GREATER_EQUAL;
         side++) {
        model_operation query = model_operand_of(node, (size_t)side)->operation;
        bool is_playhead = query == MODEL_PROGRESS || query == MODEL_REMAINING;
        if (query == MODEL_ELAPSED || (is_playhead && !model_operand_of(node, !side)->uses))
            return side;
    }
    return -1;
}

model_operation model_mirrored(model_operation comparison)
{
    switch (comparison) {
    case MODEL_LESS:
        return MODEL_GREATER;
    case MODEL_LESS_EQUAL:
        return MODEL_GREATER_EQUAL;
    case MODEL_GREATER:
        return MODEL_LESS;
    case MODEL_GREATER_EQUAL:
        return MODEL_LESS_EQUAL;
    default:
        return comparison;
    }
}

static bool within_limits(checker *check, size_t terms, size_t depth, span place)
{
    if (terms > MODEL_COUNT_LIMIT) {
        checker_error(
            check, CODE_LIMIT, place,
            "this expression has too many terms once each `let` and argument is expanded: the limit is %d",
            MODEL_COUNT_LIMIT);
        return false;
    }
    if (depth > MODEL_NESTING_LIMIT) {
        checker_error(
            check, CODE_LIMIT, place,
            "this expression is nested too deeply once each `let` and argument is expanded: the limit is %d",
            MODEL_NESTING_LIMIT);
        return false;
    }
    return true;
}

const model_expression *make_node(checker *check, model_operation operation, model_type type,
                                  const model_operand *operands, size_t count, span place)
{
    if (checker_stopped(check))
        return broken_expression();
    model_expression node = {
        operation, type, .size = 1, .operand_count = (uint32_t)count, .span = place, .operands = operands};
    size_t terms = 0;
    size_t depth = 0;
    for (size_t i = 0; i < count; i++) {
        const model_expression *operand = operands[i].expression;
        if (is_broken(operand))
            return operand;
        node.uses |= operand->uses;
        terms += terms > MODEL_COUNT_LIMIT ? 0 : operand->terms;
        node.size += terms > MODEL_COUNT_LIMIT ? 0 : operand->size;
        depth = operand->depth > depth ? operand->depth : depth;
    }
    if (operation == MODEL_RANDOM)
        node.uses |= USES_RANDOM;
    int timed = model_timed_operand(&node);
    if (timed >= 0)
        node.uses = (uint16_t)((operands[timed].expression->uses & (USES_ELAPSED | USES_PROGRESS)) |
                               operands[!timed].expression->uses);
    if (!node.uses)
        return make_constant(check, type, model_evaluate(&node, NULL, NULL), place);

    // Widening is mostly unwritten, so it does not count as nesting.
    depth += operation != MODEL_TO_FLOAT;
    if (!within_limits(check, terms, depth, place))
        return broken_expression();
    node.terms = (uint32_t)terms;
    node.depth = (uint8_t)depth;
    return keep(check, node);
}

const model_expression *make_unary(checker *check, model_operation operation, model_type type,
                                   const model_expression *operand, span place)
{
    model_operand operands[] = {{.expression = operand}};
    return make_node(check, operation, type, arena_copy(check->memory, operands, sizeof operands), 1, place);
}

const model_expression *make_binary(checker *check, model_operation operation, model_type type,
                                    const model_expression *left, const model_expression *right, span place)
{
    model_operand operands[] = {{.expression = left}, {.expression = right}};
    return make_node(check, operation, type, arena_copy(check->memory, operands, sizeof operands), 2, place);
}
