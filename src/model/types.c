// Makes values fit the types that are wanted, and says what to write when they do not.
#include "model/checker.h"

#include <string.h>

const char *checker_describe(checker *check, model_type type)
{
    static const char *const plain[] = {[MODEL_BROKEN] = "a value",
                                        [MODEL_BOOL] = "a bool",
                                        [MODEL_INT] = "an int",
                                        [MODEL_FLOAT] = "a float",
                                        [MODEL_DURATION] = "a duration"};
    if (type.kind != MODEL_ENUM)
        return plain[type.kind];
    return arena_format(check->memory, "a member of '%s'", model_type_name(check->chart, type));
}

// Whether a text is one number, with or without a unit.
static bool is_literal(const char *text)
{
    text += *text == '-';
    return *text >= '0' && *text <= '9' && !text[strspn(text, "0123456789.msf")];
}

static void advise_duration(checker *check, diagnostic *error, const model_expression *value,
                            const char *text)
{
    if (!is_literal(text)) {
        diagnostic_help(check->problems, error, "multiply it by a unit, as in `* 1s`");
        return;
    }
    const char *unit = value->type.kind == MODEL_INT ? "ms" : "s";
    diagnostic_help(check->problems, error, "give it a unit, as in `%sms` or `%ss`", text, text);
    diagnostic_fix(check->problems, error, value->span, arena_format(check->memory, "%s%s", text, unit));
}

static void advise_number(checker *check, diagnostic *error, const model_expression *value, const char *text)
{
    int length = (int)strlen(text);
    if (value->type.kind != MODEL_DURATION) {
        diagnostic_help(check->problems, error, "write `int(%s)`%s", text,
                        value->type.kind == MODEL_FLOAT ? ", which rounds toward zero" : " for its number");
        diagnostic_fix(check->problems, error, value->span,
                       strcmp(text, "...") != 0 ? arena_format(check->memory, "int(%s)", text) : NULL);
    } else if (is_literal(text) && text[length - 1] == 'f') {
        diagnostic_help(check->problems, error, "`%s` counts frames; for a number write `%.*s`", text,
                        length - 1, text);
        diagnostic_fix(check->problems, error, value->span,
                       arena_format(check->memory, "%.*s", length - 1, text));
    } else {
        diagnostic_help(check->problems, error, "divide it by a unit, as in `/ 1s`");
    }
}

static const char *some_member(const checker *check, model_type type)
{
    const model_names *members = &check->chart->enums.items[type.enumeration].members;
    return members->count ? members->items[0].name : "...";
}

static void advise_bool(checker *check, diagnostic *error, const model_expression *value, const char *text)
{
    if (!value->uses)
        diagnostic_help(check->problems, error, "write `true` or `false`");
    else if (value->type.kind == MODEL_ENUM)
        diagnostic_help(check->problems, error, "compare it, as in `%s == %s`", text,
                        some_member(check, value->type));
    else
        diagnostic_help(check->problems, error, "compare it, as in `%s > 0%s`", text,
                        value->type.kind == MODEL_DURATION ? "s" : "");
}

void checker_advise(checker *check, diagnostic *error, const model_expression *value, model_type wanted)
{
    if (!error)
        return;
    const char *text = checker_quote(check, value->span, "...");
    if (wanted.kind == MODEL_BOOL)
        advise_bool(check, error, value, text);
    else if (wanted.kind == MODEL_ENUM)
        diagnostic_help(check->problems, error, "write one of its members, such as `%s`",
                        some_member(check, wanted));
    else if (wanted.kind == MODEL_DURATION && is_number(value->type))
        advise_duration(check, error, value, text);
    else if (is_number(wanted))
        advise_number(check, error, value, text);
}

const model_expression *checker_convert(checker *check, const model_expression *value, model_type wanted,
                                        const char *subject)
{
    if (is_broken(value) || wanted.kind == MODEL_BROKEN || model_same_type(value->type, wanted))
        return value;
    if (value->type.kind == MODEL_INT && wanted.kind == MODEL_FLOAT)
        return make_unary(check, MODEL_TO_FLOAT, wanted, value, value->span);
    diagnostic *error =
        checker_error(check, CODE_TYPE_MISMATCH, value->span, "%s must be %s, but this is %s", subject,
                      wanted.kind == MODEL_FLOAT ? "a float or an int" : checker_describe(check, wanted),
                      checker_describe(check, value->type));
    checker_advise(check, error, value, wanted);
    return broken_expression();
}

bool checker_unify(checker *check, const model_expression **left, const model_expression **right,
                   const char *action, span place)
{
    if (is_broken(*left) || is_broken(*right))
        return false;
    if (model_same_type((*left)->type, (*right)->type))
        return true;
    if (is_number((*left)->type) && is_number((*right)->type)) {
        *left = checker_convert(check, *left, type_of(MODEL_FLOAT), "");
        *right = checker_convert(check, *right, type_of(MODEL_FLOAT), "");
        return true;
    }
    diagnostic *error =
        checker_error(check, CODE_TYPE_MISMATCH, place, "cannot %s %s and %s", action,
                      checker_describe(check, (*left)->type), checker_describe(check, (*right)->type));
    // A constant beside something that is not is likely the one at fault.
    if (!(*left)->uses && (*right)->uses)
        checker_advise(check, error, *left, (*right)->type);
    else
        checker_advise(check, error, *right, (*left)->type);
    return false;
}
