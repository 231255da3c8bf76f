// Gives types to literals and operators.
#include "model/checker.h"

// Each argument that is read inside another adds its own nesting, even if it folds away.
enum { RECURSION_LIMIT = 4 * MODEL_NESTING_LIMIT };

static const model_type no_hint = {MODEL_BROKEN, 0};

static model_operation operation_of(syntax_operator written)
{
    static const model_operation operations[] = {
        [OPERATOR_MULTIPLY] = MODEL_MULTIPLY, [OPERATOR_DIVIDE] = MODEL_DIVIDE,
        [OPERATOR_ADD] = MODEL_ADD,           [OPERATOR_SUBTRACT] = MODEL_SUBTRACT,
        [OPERATOR_EQUAL] = MODEL_EQUAL,       [OPERATOR_NOT_EQUAL] = MODEL_NOT_EQUAL,
        [OPERATOR_LESS] = MODEL_LESS,         [OPERATOR_LESS_EQUAL] = MODEL_LESS_EQUAL,
        [OPERATOR_GREATER] = MODEL_GREATER,   [OPERATOR_GREATER_EQUAL] = MODEL_GREATER_EQUAL,
        [OPERATOR_AND] = MODEL_AND,           [OPERATOR_OR] = MODEL_OR};
    return operations[written];
}

// Arithmetic that is being read from the left. All its partial results have one type.
typedef struct chain {
    ARRAY(model_operand) operands;
    model_type type;
    span span;
} chain;

static chain start_chain(checker *check, const model_expression *first, span place)
{
    chain started = {.type = first->type, .span = place};
    if (!ARRAY_APPEND(check->memory, &started.operands, (model_operand){.expression = first}))
        started.type = no_hint;
    return started;
}

static const model_expression *finish_chain(checker *check, const chain *sum)
{
    if (sum->type.kind == MODEL_BROKEN)
        return broken_expression();
    if (sum->operands.count == 1)
        return sum->operands.items[0].expression;
    return make_node(check, MODEL_ARITHMETIC, sum->type, sum->operands.items, sum->operands.count, sum->span);
}

static model_type_kind result_of(model_type left, model_operation operation, model_type right)
{
    bool left_is_time = left.kind == MODEL_DURATION;
    bool right_is_time = right.kind == MODEL_DURATION;
    if (is_number(left) && is_number(right))
        return left.kind == MODEL_INT && right.kind == MODEL_INT ? MODEL_INT : MODEL_FLOAT;
    if (left_is_time && right_is_time)
        return operation == MODEL_DIVIDE     ? MODEL_FLOAT
               : operation == MODEL_MULTIPLY ? MODEL_BROKEN
                                             : MODEL_DURATION;
    if (left_is_time && is_number(right) && (operation == MODEL_MULTIPLY || operation == MODEL_DIVIDE))
        return MODEL_DURATION;
    return is_number(left) && right_is_time && operation == MODEL_MULTIPLY ? MODEL_DURATION : MODEL_BROKEN;
}

static void report_arithmetic(checker *check, const model_expression *left, model_operation operation,
                              const model_expression *right, span place)
{
    if (is_broken(left))
        return;
    static const char *const signs[] = {"+", "-", "*", "/"};
    diagnostic *error = checker_error(check, CODE_TYPE_MISMATCH, place, "`%s` cannot be applied to %s and %s",
                                      signs[operation - MODEL_ADD], checker_describe(check, left->type),
                                      checker_describe(check, right->type));
    bool is_sum = operation == MODEL_ADD || operation == MODEL_SUBTRACT;
    if (!is_number(left->type) && left->type.kind != MODEL_DURATION)
        checker_advise(check, error, left, type_of(MODEL_INT));
    else if (is_sum && !left->uses && right->type.kind == MODEL_DURATION)
        checker_advise(check, error, left, right->type);
    else
        checker_advise(check, error, right,
                       is_sum && is_number(right->type) ? left->type : type_of(MODEL_FLOAT));
}

static void extend_chain(checker *check, chain *sum, model_operation operation, const model_expression *right,
                         span place)
{
    model_type result = type_of(result_of(sum->type, operation, right->type));
    if (result.kind == MODEL_BROKEN) {
        if (!is_broken(right))
            report_arithmetic(check, finish_chain(check, sum), operation, right, place);
        sum->type = result;
        return;
    }
    bool are_numbers = is_number(sum->type) && is_number(right->type);
    if (!model_same_type(result, sum->type)) {
        const model_expression *left = finish_chain(check, sum);
        *sum = start_chain(check, are_numbers ? checker_convert(check, left, result, "") : left, place);
    }
    model_operand next = {are_numbers ? checker_convert(check, right, result, "") : right, operation};
    sum->type = ARRAY_APPEND(check->memory, &sum->operands, next) ? result : no_hint;
    sum->span = place;
}

const model_expression *check_arithmetic(checker *check, const model_expression *left,
                                         model_operation operation, const model_expression *right, span place)
{
    chain sum = start_chain(check, left, place);
    extend_chain(check, &sum, operation, right, place);
    return finish_chain(check, &sum);
}

static const model_expression *check_chain(checker *check, const syntax_expression *written)
{
    const syntax_expression *first = written->operands;
    chain sum = start_chain(check, check_term(check, first, no_hint), first->span);
    for (const syntax_expression *next = first->next; next && !checker_stopped(check); next = next->next) {
        // Only constants can go on past the limit, folded as they come.
        if (sum.operands.count > MODEL_COUNT_LIMIT) {
            const model_expression *so_far = finish_chain(check, &sum);
            if (is_broken(so_far))
                return so_far;
            sum = start_chain(check, so_far, sum.span);
        }
        extend_chain(check, &sum, operation_of(next->joined_by), check_term(check, next, no_hint),
                     next->next ? span_join(first->span, next->span) : written->span);
    }
    return finish_chain(check, &sum);
}

static const model_expression *check_bool(checker *check, const syntax_expression *written,
                                          const char *subject)
{
    return checker_convert(check, check_term(check, written, no_hint), type_of(MODEL_BOOL), subject);
}

static const model_expression *check_logic(checker *check, const syntax_expression *written)
{
    bool is_and = written->kind == EXPRESSION_AND;
    ARRAY(model_operand) operands = {0};
    for (const syntax_expression *next = written->operands; next && !checker_stopped(check);
         next = next->next) {
        model_operand operand = {
            .expression = check_bool(check, next, is_and ? "an operand of `and`" : "an operand of `or`")};
        ARRAY_APPEND(check->memory, &operands, operand);
    }
    return make_node(check, is_and ? MODEL_AND : MODEL_OR, type_of(MODEL_BOOL), operands.items,
                     operands.count, written->span);
}

static const model_expression *check_comparison(checker *check, const syntax_expression *written)
{
    model_operation operation = operation_of(written->operands->next->joined_by);
    const model_expression *left = check_term(check, written->operands, no_hint);
    // After a fault on the left, nothing can be said of a member on the right.
    const model_expression *right =
        check_term(check, written->operands->next, is_broken(left) ? any_enum() : left->type);
    if (!checker_unify(check, &left, &right, "compare", written->span))
        return broken_expression();
    bool orders = operation != MODEL_EQUAL && operation != MODEL_NOT_EQUAL;
    if (orders && (left->type.kind == MODEL_BOOL || left->type.kind == MODEL_ENUM)) {
        diagnostic *error =
            checker_error(check, CODE_TYPE_MISMATCH, written->span, "%s compares only with `==` and `!=`",
                          left->type.kind == MODEL_BOOL ? "a bool" : "an enum");
        diagnostic_help(check->problems, error, "to go by their order, put `int(...)` around each side");
        return broken_expression();
    }
    if (right->operation == MODEL_ELAPSED && !left->uses)
        return make_binary(check, model_mirrored(operation), type_of(MODEL_BOOL), right, left, written->span);
    return make_binary(check, operation, type_of(MODEL_BOOL), left, right, written->span);
}

static const model_expression *check_choice(checker *check, const syntax_expression *written, model_type hint)
{
    const syntax_expression *branches = written->operands->next;
    const model_expression *condition = check_bool(check, written->operands, "the condition before `?`");
    const model_expression *first = check_term(check, branches, hint);
    const model_expression *second =
        check_term(check, branches->next, hint.kind == MODEL_ENUM ? hint : first->type);
    if (!checker_unify(check, &first, &second, "choose between",
                       span_join(branches->span, branches->next->span)))
        return broken_expression();
    model_operand operands[] = {{.expression = condition}, {.expression = first}, {.expression = second}};
    return make_node(check, MODEL_CHOICE, first->type, arena_copy(check->memory, operands, sizeof operands),
                     3, written->span);
}

static const model_expression *check_negation(checker *check, const syntax_expression *written)
{
    const model_expression *operand = check_term(check, written->operand, no_hint);
    if (operand->type.kind == MODEL_BOOL || operand->type.kind == MODEL_ENUM) {
        diagnostic *error =
            checker_error(check, CODE_TYPE_MISMATCH, written->span, "`-` cannot be applied to %s",
                          checker_describe(check, operand->type));
        if (operand->type.kind == MODEL_BOOL)
            diagnostic_help(check->problems, error, "for its opposite write `not`");
        return broken_expression();
    }
    return make_unary(check, MODEL_NEGATE, operand->type, operand, written->span);
}

static const model_expression *check_by_kind(checker *check, const syntax_expression *written,
                                             model_type hint)
{
    model_scalar value = {0};
    switch (written->kind) {
    case EXPRESSION_BOOL:
        value.integer = written->boolean;
        return make_constant(check, type_of(MODEL_BOOL), value, written->span);
    case EXPRESSION_INT:
        value.integer = written->integer;
        return make_constant(check, type_of(MODEL_INT), value, written->span);
    case EXPRESSION_FLOAT:
        value.real = written->real;
        return make_constant(check, type_of(MODEL_FLOAT), value, written->span);
    case EXPRESSION_DURATION:
        value.flicks = written->flicks;
        return make_constant(check, type_of(MODEL_DURATION), value, written->span);
    case EXPRESSION_PATH:
        return check_operand(check, written, hint);
    case EXPRESSION_CALL:
        return check_call(check, written);
    case EXPRESSION_NEGATE:
        return check_negation(check, written);
    case EXPRESSION_NOT:
        return make_unary(check, MODEL_NOT, type_of(MODEL_BOOL),
                          check_bool(check, written->operand, "the operand of `not`"), written->span);
    case EXPRESSION_PRODUCT:
    case EXPRESSION_SUM:
        return check_chain(check, written);
    case EXPRESSION_COMPARISON:
        return check_comparison(check, written);
    case EXPRESSION_AND:
    case EXPRESSION_OR:
        return check_logic(check, written);
    case EXPRESSION_CHOICE:
        return check_choice(check, written, hint);
    case EXPRESSION_BROKEN:
        break;
    }
    return broken_expression();
}

const model_expression *check_term(checker *check, const syntax_expression *written, model_type hint)
{
    size_t depth = check->expression_depth < RECURSION_LIMIT ? 0 : check->expression_depth;
    if (!checker_spend(check, 1, written->span) ||
        !checker_within_depth(check, depth, "expressions", written->span))
        return broken_expression();
    check->expression_depth++;
    const model_expression *result = check_by_kind(check, written, hint);
    check->expression_depth--;
    return result;
}
