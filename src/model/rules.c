// Checks whole expressions against what their place allows: a guard has no `random`, a default is constant.
#include "model/checker.h"

// The innermost part that reads something forbidden. `written` is that part, or the `let` that hides it.
typedef struct offence {
    const model_expression *part, *written;
} offence;

static offence find_offence(const model_expression *expression, unsigned forbidden)
{
    offence found = {expression, expression};
    for (size_t i = 0; i < found.part->operand_count;) {
        const model_expression *operand = model_operand_of(found.part, i++);
        // The query in a timed comparison is used freely only when it is seen alone.
        if (operand->uses & forbidden & found.part->uses) {
            found = (offence){operand, found.written->is_substituted ? found.written : operand};
            i = 0;
        }
    }
    return found;
}

static const char *describe_part(checker *check, const model_expression *part)
{
    static const char *const of_query[] = {[MODEL_PARAMETER] = "an event's parameter",
                                           [MODEL_IN] = "`in`",
                                           [MODEL_FINISHED] = "`finished`",
                                           [MODEL_PLAYING] = "`playing`",
                                           [MODEL_DURING] = "`during`",
                                           [MODEL_ELAPSED] = "`elapsed`",
                                           [MODEL_PROGRESS] = "`progress`",
                                           [MODEL_REMAINING] = "`remaining`",
                                           [MODEL_DURING_ON] = "`during`",
                                           [MODEL_RUNNING] = "`running`",
                                           [MODEL_WEIGHT] = "`weight`",
                                           [MODEL_PHASE] = "`phase`",
                                           [MODEL_CURVE] = "`curve`",
                                           [MODEL_TRAVEL] = "`travel`",
                                           [MODEL_RANDOM] = "`random`"};
    if (part->operation != MODEL_VALUE)
        return of_query[part->operation];
    const model_value *value = &check->chart->values.items[part->id];
    return arena_format(check->memory, "the %s '%s'", model_value_word(value), value->name);
}

static const char *advice_for(const model_expression *part, unsigned allowed)
{
    if (part->operation == MODEL_RANDOM)
        return "draw the number in an action, keep it in a `var`, and read that";
    if (part->uses & USES_POSE)
        return "only a scenario's `expect` and `show` can, and the game";
    return allowed == ALLOWED_IN_DELAY ? "wait with `when`, as in `when remaining <= 100ms`"
                                       : "what it chooses would change what it reads";
}

static void report_offence(checker *check, offence found, unsigned allowed, const char *subject)
{
    span place = found.written->span;
    const char *part = describe_part(check, found.part);
    diagnostic *error;
    if (allowed == ALLOWED_IN_CONSTANT) {
        error = checker_error(check, CODE_NOT_CONSTANT, place, "%s must be constant, but this reads %s",
                              subject, part);
    } else if (allowed == ALLOWED_IN_FACING) {
        error = checker_error(check, CODE_NOT_ALLOWED_HERE, place,
                              "a facing reads only inputs and constants, not %s", part);
    } else if (found.part->operation == MODEL_ELAPSED) {
        error =
            checker_error(check, CODE_NOT_ALLOWED_HERE, place,
                          "%s may only ask whether `elapsed` itself is above or below a duration", subject);
        diagnostic_help(check->problems, error,
                        "write it as in `elapsed >= 200ms`, with < <= > or >=; or use `after`");
    } else if (found.part->operation != MODEL_RANDOM && found.part->uses & allowed & USES_PROGRESS) {
        error = checker_error(check, CODE_NOT_ALLOWED_HERE, place,
                              "%s may only ask whether %s is above or below a constant", subject, part);
        diagnostic_help(check->problems, error, "write it as in `%s`, with < <= > or >=",
                        found.part->operation == MODEL_PROGRESS ? "progress >= 80%" : "remaining <= 100ms");
    } else {
        error = checker_error(check, CODE_NOT_ALLOWED_HERE, place, "%s cannot use %s", subject, part);
        diagnostic_help(check->problems, error, "%s", advice_for(found.part, allowed));
    }
    if (found.part != found.written)
        diagnostic_relate(check->problems, error, found.part->span, "it is read here");
}

const model_expression *checker_restrict(checker *check, const model_expression *value, unsigned allowed,
                                         const char *subject)
{
    if (!(value->uses & ~allowed))
        return value;
    report_offence(check, find_offence(value, ~allowed), allowed, subject);
    return broken_expression();
}

const model_expression *check_expression(checker *check, const syntax_expression *written, model_type wanted,
                                         unsigned allowed, const char *subject)
{
    if (!written)
        return NULL;
    const model_expression *result =
        checker_convert(check, check_term(check, written, wanted), wanted, subject);
    result = checker_restrict(check, result, allowed, subject);
    // Each use of a `let` is written out in the table.
    return checker_spend(check, result->size - 1, written->span) ? result : broken_expression();
}

bool check_amount(checker *check, const syntax_expression *written, model_type_kind kind, const char *subject,
                  model_scalar *value)
{
    const model_expression *amount =
        check_expression(check, written, type_of(kind), ALLOWED_IN_CONSTANT, subject);
    if (!amount || is_broken(amount))
        return false;
    if (kind == MODEL_FLOAT ? amount->constant.real < 0 : amount->constant.flicks < 0) {
        checker_error(check, CODE_OUT_OF_RANGE, written->span, "%s cannot be below 0", subject);
        return false;
    }
    *value = amount->constant;
    return true;
}

bool check_count(checker *check, const syntax_expression *written, const char *subject)
{
    if (!written || written->kind != EXPRESSION_INT)
        return false;
    if (written->integer < 1)
        checker_error(check, CODE_OUT_OF_RANGE, written->span, "%s must be at least 1", subject);
    else if (written->integer > MODEL_COUNT_LIMIT)
        checker_error(check, CODE_LIMIT, written->span, "too many %s: the limit is %d", subject,
                      MODEL_COUNT_LIMIT);
    return written->integer >= 1 && written->integer <= MODEL_COUNT_LIMIT;
}

bool check_ease(checker *check, const syntax_option *options)
{
    const syntax_option *ease = syntax_find_option(options, OPTION_EASE);
    if (ease && !syntax_find_option(options, OPTION_FADE)) {
        diagnostic *warning = diagnostics_warning(check->problems, CODE_NOT_ALLOWED_HERE, ease->span,
                                                  "`ease` does nothing without a `fade` beside it");
        diagnostic_help(check->problems, warning, "write it as in `fade 200ms ease`");
    }
    return ease != NULL;
}

const syntax_expression *option_value(const syntax_option *options, syntax_option_kind kind)
{
    const syntax_option *option = syntax_find_option(options, kind);
    return option ? option->value : NULL;
}

size_t count_expressions(const syntax_expression *list)
{
    size_t count = 0;
    for (; list; list = list->next)
        count++;
    return count;
}
