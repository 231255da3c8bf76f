// Finds what a name in an expression means: an argument, a parameter, a value, an enum's member or a bare
// query.
#include "model/checker.h"

#include <string.h>

static const model_symbol *parameter_of(const model *chart, model_id event, const char *name)
{
    return event == MODEL_NONE ? NULL : model_find_owned(chart, chart->events.items[event].symbol, name);
}

static model_type type_of_parameter(const model *chart, const model_symbol *parameter)
{
    return chart->events.items[chart->symbols.items[parameter->owner].id]
        .parameters.items[parameter->id]
        .type;
}

// The first event of an `on` that lacks a parameter like this one, or the count of events.
static size_t find_event_without(checker *check, const taking *line, const model_symbol *parameter,
                                 span place)
{
    const model *chart = check->chart;
    size_t i = 0;
    for (; i < line->events.count && checker_spend(check, i > 0, place); i++) {
        const model_symbol *other = parameter_of(chart, line->events.items[i], parameter->name);
        if (!other || !model_same_type(type_of_parameter(chart, other), type_of_parameter(chart, parameter)))
            break;
    }
    return i;
}

const model_symbol *checker_find_parameter(checker *check, taking *line, const syntax_name *name)
{
    bool has_events = line && line->events.count;
    const model_symbol *found =
        has_events ? parameter_of(check->chart, line->events.items[line->current], name->text) : NULL;
    if (!found || find_event_without(check, line, found, name->span) < line->events.count)
        return NULL;
    line->reads_parameter = true;
    return found;
}

static const model_expression *use_definition(checker *check, const model_definition *definition, span place)
{
    if (!definition->expression) {
        diagnostic *error =
            checker_error(check, CODE_CYCLE, place, "'%s' is defined in terms of itself", definition->name);
        diagnostic_relate(check->problems, error, definition->span, "its definition leads back here");
        return broken_expression();
    }
    model_expression *copy = ARENA_NEW(check->memory, model_expression);
    if (!copy)
        return broken_expression();
    *copy = *definition->expression;
    copy->span = place;
    copy->is_substituted = true;
    return copy;
}

static const model_expression *use_symbol(checker *check, const model_symbol *symbol, span name, span place)
{
    const model *chart = check->chart;
    checker_refer(check, symbol, name, MODEL_MENTIONS);
    if (symbol->kind == SYMBOL_VALUE)
        return make_leaf(check, MODEL_VALUE, symbol->id, chart->values.items[symbol->id].type, place);
    if (symbol->kind == SYMBOL_DEFINITION)
        return use_definition(check, &chart->definitions.items[symbol->id], place);
    if (symbol->kind == SYMBOL_PARAMETER)
        return make_leaf(check, MODEL_PARAMETER, symbol->id, type_of_parameter(chart, symbol), place);
    model_id owner = chart->symbols.items[symbol->owner].id;
    model_scalar number = {0};
    number.integer = (int32_t)symbol->id;
    return make_constant(check, (model_type){MODEL_ENUM, owner}, number, place);
}

static void offer_members(const model_enum *type, suggestion *search)
{
    for (size_t i = 0; i < type->members.count && suggestion_offer(search, type->members.items[i].name); i++)
        continue;
}

// A parameter that only some of the events have, or an event that is itself unknown, explains a name that is
// not found.
static bool blame_events(checker *check, const syntax_name *name)
{
    const taking *line = check->scope.taking;
    const model_symbol *parameter = NULL;
    for (size_t i = 0; line && i < line->events.count && checker_spend(check, 1, name->span); i++) {
        if (line->events.items[i] == MODEL_NONE)
            return true;
        parameter = parameter ? parameter : parameter_of(check->chart, line->events.items[i], name->text);
    }
    size_t lacking = parameter ? find_event_without(check, line, parameter, name->span) : 0;
    if (!parameter || lacking == line->events.count)
        return false;
    const char *event = check->chart->events.items[line->events.items[lacking]].name;
    diagnostic *error =
        checker_error(check, CODE_UNKNOWN_VALUE, name->span, "'%s' has no parameter '%s' that is %s", event,
                      name->text, checker_describe(check, type_of_parameter(check->chart, parameter)));
    diagnostic_help(
        check->problems, error,
        "an `on` reads only the parameters that all its events have; give '%s' an `on` of its own", event);
    return true;
}

static void report_unknown_value(checker *check, const syntax_name *name, model_type hint)
{
    if (blame_events(check, name))
        return;
    static const char *const built_in[] = {"true", "false", "finished", "elapsed", "progress", "remaining"};
    suggestion search = {.wrong = name->text, .spent = &check->problems->suggestion_cost};
    if (hint.kind == MODEL_ENUM && hint.enumeration != MODEL_NONE)
        offer_members(&check->chart->enums.items[hint.enumeration], &search);
    const taking *line = check->scope.taking;
    const model_message *event = line && line->events.count && line->events.items[0] != MODEL_NONE
                                     ? &check->chart->events.items[line->events.items[0]]
                                     : NULL;
    for (size_t i = 0;
         event && i < event->parameters.count && suggestion_offer(&search, event->parameters.items[i].name);
         i++)
        continue;
    const expansion *use = check->scope.expansion;
    const syntax_name *parameter =
        use ? check->templates.items[check->chart->symbols.items[use->symbol].id].written->parameters : NULL;
    while (parameter && suggestion_offer(&search, parameter->text))
        parameter = parameter->next;
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        suggestion_offer(&search, built_in[i]);

    diagnostic *error = checker_report_unknown(check, SYMBOL_VALUE, name, search);
    // The fix would be a quoted name, which is not what these two need.
    if (error && error->fix && (strcmp(error->fix, "\"true\"") == 0 || strcmp(error->fix, "\"false\"") == 0))
        error->fix = error->fix[1] == 't' ? "true" : "false";
}

static const model_expression *use_member(checker *check, const model_symbol *member, const syntax_name *name,
                                          model_type hint)
{
    const model *chart = check->chart;
    if (member->namesake == MODEL_NONE)
        return use_symbol(check, member, name->span, name->span);
    if (hint.kind == MODEL_ENUM && hint.enumeration == MODEL_NONE)
        return broken_expression();
    const model_symbol *meant =
        hint.kind == MODEL_ENUM
            ? model_find_owned(chart, chart->enums.items[hint.enumeration].symbol, name->text)
            : NULL;
    if (meant)
        return use_symbol(check, meant, name->span, name->span);
    diagnostic *error = checker_error(check, CODE_AMBIGUOUS_NAME, name->span,
                                      "'%s' is a member of more than one enum", name->text);
    diagnostic_help(check->problems, error, "write `%s.%s` or `%s.%s`",
                    chart->symbols.items[chart->symbols.items[member->namesake].owner].name, name->text,
                    chart->symbols.items[member->owner].name, name->text);
    return broken_expression();
}

static const model_expression *check_name(checker *check, const syntax_name *name, model_type hint)
{
    const model_symbol *symbol = checker_find_parameter(check, check->scope.taking, name);
    symbol = symbol ? symbol : model_find(check->chart, SYMBOL_VALUE, name->text);
    if (symbol)
        return use_symbol(check, symbol, name->span, name->span);
    symbol = model_find(check->chart, SYMBOL_MEMBER, name->text);
    if (symbol)
        return use_member(check, symbol, name, hint);

    model_id layer = checker_layer_of(check, check->scope);
    model_id state = check->scope.state == MODEL_NONE ? MODEL_ROOT : check->scope.state;
    if (strcmp(name->text, "finished") == 0)
        return make_leaf(check, MODEL_FINISHED, layer, type_of(MODEL_BOOL), name->span);
    if (strcmp(name->text, "progress") == 0)
        return make_leaf(check, MODEL_PROGRESS, layer, type_of(MODEL_FLOAT), name->span);
    if (strcmp(name->text, "remaining") == 0)
        return make_leaf(check, MODEL_REMAINING, layer, type_of(MODEL_DURATION), name->span);
    if (strcmp(name->text, "elapsed") == 0)
        return make_leaf(check, MODEL_ELAPSED, state, type_of(MODEL_DURATION), name->span);
    report_unknown_value(check, name, hint);
    return broken_expression();
}

static void report_not_an_enum(checker *check, const name_path *path)
{
    const syntax_name *first = path->names.items[0];
    if (checker_may_have_lost(check, SYMBOL_ENUM, first->text))
        return;
    diagnostic *error =
        checker_error(check, CODE_UNKNOWN_TYPE, first->span, "no enum is named '%s'", first->text);
    if (model_find(check->chart, SYMBOL_STATE, first->text)) {
        diagnostic_help(check->problems, error, "to test a state, write `in(%s)`",
                        checker_quote(check, path->span, "..."));
        return;
    }
    diagnostic_help(check->problems, error, "in an expression, a dot joins an enum and its member");
    suggestion search = {.wrong = first->text, .spent = &check->problems->suggestion_cost};
    for (size_t i = 0;
         i < check->chart->enums.count && suggestion_offer(&search, check->chart->enums.items[i].name); i++)
        continue;
    diagnostic_suggest_best(check->problems, error, &search);
}

static const model_expression *check_member(checker *check, const name_path *path)
{
    const model_symbol *type = model_find(check->chart, SYMBOL_ENUM, path->names.items[0]->text);
    if (!type) {
        report_not_an_enum(check, path);
        return broken_expression();
    }
    checker_refer(check, type, path->names.items[0]->span, MODEL_MENTIONS);
    const syntax_name *name = path->names.items[1];
    const model_symbol *member = model_find_owned(check->chart, checker_symbol_id(check, type), name->text);
    if (member && path->names.count == 2)
        return use_symbol(check, member, name->span, path->span);
    if (member) {
        checker_error(check, CODE_UNKNOWN_VALUE, path->names.items[2]->span, "the member '%s' has no parts",
                      name->text);
    } else if (!checker_may_have_lost(check, SYMBOL_MEMBER, name->text)) {
        diagnostic *error = checker_error(check, CODE_UNKNOWN_VALUE, name->span,
                                          "'%s' has no member named '%s'", type->name, name->text);
        suggestion search = {.wrong = name->text, .spent = &check->problems->suggestion_cost};
        offer_members(&check->chart->enums.items[type->id], &search);
        diagnostic_suggest_best(check->problems, error, &search);
    }
    return broken_expression();
}

static const model_expression *check_path(checker *check, const name_path *path, model_type hint)
{
    if (!path->names.count)
        return broken_expression();
    return path->names.count == 1 ? check_name(check, path->names.items[0], hint) : check_member(check, path);
}

const model_expression *check_argument(checker *check, argument *given, model_type hint)
{
    if (!given->written)
        return broken_expression();
    // Only an enum can mean something else under another hint. Keeping the rest makes nested uses linear.
    const model_expression *known = given->checked;
    bool hint_matters = known && (known->type.kind == MODEL_ENUM || is_broken(known));
    if (known && (!hint_matters || model_same_type(hint, given->checked_hint)))
        return known;
    scope inside = check->scope;
    bool is_path = given->written->kind == EXPRESSION_PATH;
    check->scope = is_path ? given->path.where : given->where;
    given->checked =
        is_path ? check_path(check, &given->path, hint) : check_term(check, given->written, hint);
    given->checked_hint = hint;
    check->scope = inside;
    return given->checked;
}

const model_expression *check_operand(checker *check, const syntax_expression *written, model_type hint)
{
    const syntax_name *name = written->path;
    if (name->next) {
        name_path path = checker_expand_path(check, name);
        return check_path(check, &path, hint);
    }
    if (!checker_spend_on_name(check, name))
        return broken_expression();
    argument *given = checker_find_argument(check, name);
    return given ? check_argument(check, given, hint) : check_name(check, name, hint);
}
