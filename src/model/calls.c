// Gives types to functions and queries.
#include "model/checker.h"

#include "base/number.h"

#include <string.h>

enum { MOST_ARGUMENTS = 3 };

typedef struct call {
    const struct function *function;
    const model_expression *arguments[MOST_ARGUMENTS];
    span span;
} call;

typedef struct function {
    const char *name;
    const char *usage;
    uint32_t arity;
    model_operation operation;
    model_symbol_kind queried;
    model_type_kind answer;                                       // of a query
    const model_expression *(*check)(checker *check, call *made); // NULL for a query
} function;

// Gives the first arguments one type, which is a number or a duration.
static bool unify_amounts(checker *check, call *made, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const model_expression *given = made->arguments[i];
        if (given->type.kind == MODEL_BOOL || given->type.kind == MODEL_ENUM) {
            diagnostic *error = checker_error(check, CODE_TYPE_MISMATCH, given->span,
                                              "`%s` takes numbers or durations, but this is %s",
                                              made->function->name, checker_describe(check, given->type));
            checker_advise(check, error, given, type_of(MODEL_INT));
            return false;
        }
    }
    // The second round brings along the early arguments, if a later one widened the first.
    for (size_t round = 0; round < 2; round++) {
        for (size_t i = 1; i < count; i++) {
            if (!checker_unify(check, &made->arguments[0], &made->arguments[i], "mix", made->span))
                return false;
        }
    }
    return true;
}

static const model_expression *check_amounts(checker *check, call *made)
{
    if (!unify_amounts(check, made, made->function->arity))
        return broken_expression();
    const model_expression **given = made->arguments;
    model_operation operation = made->function->operation;
    if (made->function->arity == 1)
        return make_unary(check, operation, given[0]->type, given[0], made->span);
    return make_binary(check, operation, given[0]->type, given[0], given[1], made->span);
}

static const model_expression *check_clamp(checker *check, call *made)
{
    if (!unify_amounts(check, made, made->function->arity))
        return broken_expression();
    const model_expression **given = made->arguments;
    const model_expression *raised =
        make_binary(check, MODEL_MAX, given[0]->type, given[0], given[1], made->span);
    return make_binary(check, MODEL_MIN, given[0]->type, raised, given[2], made->span);
}

static const model_expression *check_length(checker *check, call *made)
{
    model_type real = type_of(MODEL_FLOAT);
    const model_expression *x = checker_convert(check, made->arguments[0], real, "an argument of `length`");
    const model_expression *y = checker_convert(check, made->arguments[1], real, "an argument of `length`");
    return make_binary(check, MODEL_LENGTH, real, x, y, made->span);
}

static const model_expression *check_of_float(checker *check, call *made)
{
    model_type real = type_of(MODEL_FLOAT);
    const char *subject =
        made->function->operation == MODEL_SQRT ? "the argument of `sqrt`" : "the argument of `floor`";
    return make_unary(check, made->function->operation, real,
                      checker_convert(check, made->arguments[0], real, subject), made->span);
}

// Ints and durations keep their sign on the way to a float, so one instruction serves.
static const model_expression *check_sign(checker *check, call *made)
{
    if (!unify_amounts(check, made, 1))
        return broken_expression();
    const model_expression *given = made->arguments[0];
    if (given->type.kind == MODEL_DURATION) {
        const model_expression *second =
            make_constant(check, given->type, (model_scalar){FLICKS_PER_SECOND}, given->span);
        given = check_arithmetic(check, given, MODEL_DIVIDE, second, given->span);
    }
    return make_unary(check, MODEL_SIGN, type_of(MODEL_INT),
                      checker_convert(check, given, type_of(MODEL_FLOAT), ""), made->span);
}

static const model_expression *check_lerp(checker *check, call *made)
{
    if (!unify_amounts(check, made, 2))
        return broken_expression();
    const model_expression **given = made->arguments;
    model_type type = is_number(given[0]->type) ? type_of(MODEL_FLOAT) : given[0]->type;
    model_operand operands[] = {{.expression = checker_convert(check, given[0], type, "")},
                                {.expression = checker_convert(check, given[1], type, "")},
                                {.expression = checker_convert(check, given[2], type_of(MODEL_FLOAT),
                                                               "the last argument of `lerp`")}};
    return make_node(check, MODEL_LERP, type, arena_copy(check->memory, operands, sizeof operands),
                     COUNT_OF(operands), made->span);
}

static const model_expression *check_int(checker *check, call *made)
{
    const model_expression *given = made->arguments[0];
    if (given->type.kind == MODEL_INT || given->type.kind == MODEL_DURATION)
        return checker_convert(check, given, type_of(MODEL_INT), "the argument of `int`");
    return make_unary(check, MODEL_TO_INT, type_of(MODEL_INT), given, made->span);
}

static const model_expression *check_float(checker *check, call *made)
{
    const model_expression *given = made->arguments[0];
    if (given->type.kind == MODEL_INT)
        return make_unary(check, MODEL_TO_FLOAT, type_of(MODEL_FLOAT), given, made->span);
    return checker_convert(check, given, type_of(MODEL_FLOAT), "the argument of `float`");
}

static const function functions[] = {
    {"abs", "abs(x)", 1, MODEL_ABS, .check = check_amounts},
    {"min", "min(a, b)", 2, MODEL_MIN, .check = check_amounts},
    {"max", "max(a, b)", 2, MODEL_MAX, .check = check_amounts},
    {"mod", "mod(x, divisor)", 2, MODEL_MOD, .check = check_amounts},
    {"random", "random(low, high)", 2, MODEL_RANDOM, .check = check_amounts},
    {"clamp", "clamp(x, low, high)", 3, .check = check_clamp},
    {"length", "length(x, y)", 2, .check = check_length},
    {"sqrt", "sqrt(x)", 1, MODEL_SQRT, .check = check_of_float},
    {"floor", "floor(x)", 1, MODEL_FLOOR, .check = check_of_float},
    {"sign", "sign(x)", 1, .check = check_sign},
    {"lerp", "lerp(a, b, t)", 3, .check = check_lerp},
    {"int", "int(x)", 1, .check = check_int},
    {"float", "float(x)", 1, .check = check_float},
    {"in", "in(state)", 1, MODEL_IN, SYMBOL_STATE, .answer = MODEL_BOOL},
    {"finished", "finished(layer)", 1, MODEL_FINISHED, SYMBOL_LAYER, .answer = MODEL_BOOL},
    {"progress", "progress(layer)", 1, MODEL_PROGRESS, SYMBOL_LAYER, .answer = MODEL_FLOAT},
    {"remaining", "remaining(layer)", 1, MODEL_REMAINING, SYMBOL_LAYER, .answer = MODEL_DURATION},
    {"playing", "playing(motion)", 1, MODEL_PLAYING, SYMBOL_MOTION, .answer = MODEL_BOOL},
    {"during", "during(window)", 1, MODEL_DURING, SYMBOL_WINDOW, .answer = MODEL_BOOL},
    {"running", "running(timer)", 1, MODEL_RUNNING, SYMBOL_TIMER, .answer = MODEL_BOOL},
    {"weight", "weight(clip)", 1, MODEL_WEIGHT, SYMBOL_MOTION, .answer = MODEL_FLOAT},
    {"phase", "phase(clip)", 1, MODEL_PHASE, SYMBOL_MOTION, .answer = MODEL_FLOAT},
    {"curve", "curve(name)", 1, MODEL_CURVE, SYMBOL_CURVE, .answer = MODEL_FLOAT},
    {"travel", "travel(name)", 1, MODEL_TRAVEL, SYMBOL_TRAVEL, .answer = MODEL_FLOAT},
};

static bool reads_pose(const function *query)
{
    return query->operation >= MODEL_WEIGHT && query->operation <= MODEL_TRAVEL;
}

static const function *find_function(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (strcmp(functions[i].name, name) == 0)
            return &functions[i];
    }
    return NULL;
}

bool is_query_name(const char *name)
{
    const function *found = find_function(name);
    return found && !found->check;
}

static model_id resolve_active_state(checker *check, const syntax_expression *written)
{
    model_id state = checker_resolve_state(check, written->path);
    if (state == MODEL_NONE || !model_is_history(&check->chart->states.items[state]))
        return state;
    diagnostic *error =
        checker_error(check, CODE_BAD_STATE, written->span, "'%s' is a history, which is never active",
                      check->chart->states.items[state].name);
    diagnostic_help(check->problems, error, "test its parent, or one of the states that it leads to");
    return MODEL_NONE;
}

static const model_expression *check_query(checker *check, const function *query,
                                           const syntax_expression *written)
{
    const syntax_expression *given = written->call.arguments;
    if (given->kind == EXPRESSION_BROKEN)
        return broken_expression();
    if (given->kind != EXPRESSION_PATH ||
        (given->path->next && query->queried != SYMBOL_STATE && query->queried != SYMBOL_WINDOW)) {
        diagnostic *error =
            checker_error(check, CODE_WRONG_ARGUMENTS, given->span, "`%s` takes a name", query->name);
        diagnostic_help(check->problems, error, "write `%s`", query->usage);
        return broken_expression();
    }
    if (query->queried == SYMBOL_WINDOW) {
        model_id layer, window = checker_resolve_mark(check, SYMBOL_WINDOW, given->path, &layer);
        return make_during(check, window, layer, written->span);
    }
    model_id id = query->queried == SYMBOL_STATE ? resolve_active_state(check, given)
                                                 : checker_resolve(check, query->queried, given->path);
    if (id != MODEL_NONE && reads_pose(query) && query->queried == SYMBOL_MOTION &&
        check->chart->motions.items[id].is_blend) {
        diagnostic *error =
            checker_error(check, CODE_WRONG_ARGUMENTS, given->span, "`%s` takes a clip, but '%s' is a blend",
                          query->name, check->chart->motions.items[id].name);
        diagnostic_help(check->problems, error, "a pose holds clips: name one of the blend's");
        return broken_expression();
    }
    return make_leaf(check, query->operation, id, type_of(query->answer), written->span);
}

static void report_unknown_function(checker *check, const syntax_name *name)
{
    diagnostic *error =
        checker_error(check, CODE_UNKNOWN_FUNCTION, name->span, "no function is named '%s'", name->text);
    if (model_find(check->chart, SYMBOL_VALUE, name->text) || strcmp(name->text, "elapsed") == 0) {
        diagnostic_help(check->problems, error, "'%s' is a value: write it without parentheses", name->text);
        return;
    }
    suggestion search = {.wrong = name->text};
    buffer names = {.memory = check->memory};
    for (size_t i = 0; error && i < COUNT_OF(functions); i++) {
        if (check->building && reads_pose(&functions[i]))
            continue;
        suggestion_offer(&search, functions[i].name);
        buffer_format(&names, "%s%s", i ? ", " : "", functions[i].name);
    }
    diagnostic_help(check->problems, error, "there are only %s", buffer_text(&names));
    diagnostic_suggest_best(check->problems, error, &search);
}

const model_expression *check_call(checker *check, const syntax_expression *written)
{
    const syntax_name *name = written->call.name;
    call made = {.function = find_function(name->text), .span = written->span};
    if (!made.function) {
        report_unknown_function(check, name);
        return broken_expression();
    }
    size_t count = count_expressions(written->call.arguments);
    if (count != made.function->arity) {
        diagnostic *error =
            checker_error(check, CODE_WRONG_ARGUMENTS, written->span, "`%s` takes %u argument%s, not %zu",
                          name->text, made.function->arity, made.function->arity == 1 ? "" : "s", count);
        diagnostic_help(check->problems, error, "write `%s`", made.function->usage);
        checker_spend(check, count, written->span);
        return broken_expression();
    }
    if (!made.function->check)
        return check_query(check, made.function, written);
    count = 0;
    for (const syntax_expression *given = written->call.arguments; given; given = given->next)
        made.arguments[count++] = check_term(check, given, type_of(MODEL_BROKEN));
    return made.function->check(check, &made);
}
