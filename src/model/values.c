// Declares enums, values, timers, events and signals, and checks their defaults and options.
#include "model/checker.h"

#include "table/table.h"

#include <string.h>

enum {
    DEFAULT_SECTORS = 8,
    PARAMETER_LIMIT =
        800, // all the arguments of an `emit`, and one's partial results, fit the runtime's stack
};

static model_type_kind built_in_type(const char *name)
{
    for (model_type_kind kind = MODEL_BOOL; kind < MODEL_ENUM; kind++) {
        if (strcmp(name, model_type_name(NULL, type_of(kind))) == 0)
            return kind;
    }
    return MODEL_BROKEN;
}

// The type that a name from another language stands for.
static const char *foreign_type(const char *name)
{
    static const char *const pairs[][2] = {{"boolean", "bool"},    {"integer", "int"},  {"i32", "int"},
                                           {"long", "int"},        {"double", "float"}, {"number", "float"},
                                           {"f32", "float"},       {"real", "float"},   {"time", "duration"},
                                           {"seconds", "duration"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (strcmp(name, pairs[i][0]) == 0)
            return pairs[i][1];
    }
    return NULL;
}

static model_type resolve_type(checker *check, const syntax_name *name)
{
    model_type_kind kind = name ? built_in_type(name->text) : MODEL_BROKEN;
    if (kind != MODEL_BROKEN || !name)
        return type_of(kind);
    const model_symbol *symbol = model_find(check->chart, SYMBOL_ENUM, name->text);
    if (symbol) {
        checker_refer(check, symbol, name->span, MODEL_MENTIONS);
        return (model_type){MODEL_ENUM, symbol->id};
    }
    suggestion search = {.wrong = name->text, .best = foreign_type(name->text)};
    for (kind = MODEL_BOOL; kind < MODEL_ENUM; kind++)
        suggestion_offer(&search, model_type_name(NULL, type_of(kind)));
    diagnostic *error = checker_report_unknown(check, SYMBOL_ENUM, name, search);
    if (error && !error->help)
        diagnostic_help(check->problems, error,
                        "a type is `bool`, `int`, `float`, `duration` or the name of an enum");
    return type_of(MODEL_BROKEN);
}

static void declare_enum(checker *check, const syntax_declaration *written)
{
    const syntax_name *name = written->names;
    size_t id = check->chart->enums.count;
    if (built_in_type(name->text) != MODEL_BROKEN)
        checker_error(check, CODE_RESERVED_NAME, name->span,
                      "an enum cannot be named '%s', which is a type already", name->text);
    if (!checker_has_room(check, id, "enums", name->span))
        return;
    model_enum type = {name->text, name->span,
                       .symbol =
                           checker_declare_written(check, SYMBOL_ENUM, id, MODEL_NONE, name, written->span)};
    for (name = written->members; name && checker_has_room(check, type.members.count, "members", name->span);
         name = name->next) {
        model_id symbol =
            checker_declare_written(check, SYMBOL_MEMBER, type.members.count, type.symbol, name, name->span);
        ARRAY_APPEND(check->memory, &type.members, (model_name){name->text, name->span, symbol});
    }
    ARRAY_APPEND(check->memory, &check->building->enums, type);
}

static void declare_each_value(checker *check, const syntax_declaration *written, model_value_kind kind,
                               model_type type)
{
    static const char *const plurals[] = {[MODEL_INPUT] = "inputs",
                                          [MODEL_PREDICATE] = "predicates",
                                          [MODEL_VAR] = "vars",
                                          [MODEL_FACING] = "facings"};
    for (const syntax_name *name = written->names; name; name = name->next) {
        size_t id = check->chart->values.count;
        if (!checker_has_room(check, check->value_counts[kind]++, plurals[kind], name->span))
            return;
        checker_declare_written(check, SYMBOL_VALUE, id, MODEL_NONE, name, written->span);
        ARRAY_APPEND(check->memory, &check->building->values,
                     (model_value){name->text, name->span, kind, .type = type});
        ARRAY_APPEND(check->memory, &check->written_values, written);
    }
}

static void declare_definition(checker *check, const syntax_declaration *written)
{
    const syntax_name *name = written->names;
    size_t id = check->chart->definitions.count;
    if (!checker_has_room(check, id, "`const` and `let` names", name->span))
        return;
    checker_declare_written(check, SYMBOL_DEFINITION, id, MODEL_NONE, name, written->span);
    ARRAY_APPEND(check->memory, &check->building->definitions,
                 (model_definition){name->text, name->span, .is_const = written->kind == DECLARATION_CONST});
    ARRAY_APPEND(check->memory, &check->written_definitions, written);
}

static void declare_timers(checker *check, const syntax_declaration *written)
{
    model_names *timers = &check->building->timers;
    for (const syntax_name *name = written->names;
         name && checker_has_room(check, timers->count, "timers", name->span); name = name->next) {
        model_id symbol =
            checker_declare_written(check, SYMBOL_TIMER, timers->count, MODEL_NONE, name, written->span);
        ARRAY_APPEND(check->memory, timers, (model_name){name->text, name->span, symbol});
    }
}

// The first event that names a group declares it.
static model_id join_group(checker *check, const syntax_option *option, model_id event)
{
    model_id group =
        option ? checker_declare_name(check, SYMBOL_GROUP, option->name->text, option->name->span, false)
               : MODEL_NONE;
    if (group == check->group_events.count)
        ARRAY_APPEND(check->memory, &check->group_events, (model_ids){0});
    if (group < check->group_events.count)
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an array that has a count has items
        ARRAY_APPEND(check->memory, &check->group_events.items[group], event);
    return group;
}

static void declare_message(checker *check, const syntax_message *written, model_symbol_kind kind)
{
    bool is_event = kind == SYMBOL_EVENT;
    model_messages *list = is_event ? &check->building->events : &check->building->signals;
    const syntax_name *name = written->name;
    if (!checker_has_room(check, list->count, is_event ? "events" : "signals", name->span))
        return;
    model_message message = {
        name->text, name->span,
        .symbol = checker_declare_written(check, kind, list->count, MODEL_NONE, name, written->span)};
    for (const syntax_parameter *next = written->parameters; next; next = next->next) {
        name = next->name;
        if (!checker_within(check, message.parameters.count + 1, PARAMETER_LIMIT, "parameters", name->span))
            break;
        model_parameter parameter = {name->text, name->span, .type = resolve_type(check, next->type)};
        parameter.symbol = checker_declare_written(check, SYMBOL_PARAMETER, message.parameters.count,
                                                   message.symbol, name, name->span);
        ARRAY_APPEND(check->memory, &message.parameters, parameter);
    }
    message.group =
        join_group(check, syntax_find_option(written->options, OPTION_GROUP), (model_id)list->count);
    ARRAY_APPEND(check->memory, list, message);
    if (is_event)
        ARRAY_APPEND(check->memory, &check->written_events, written);
}

static void declare(checker *check, const syntax_declaration *written)
{
    switch (written->kind) {
    case DECLARATION_CONST:
    case DECLARATION_LET:
        declare_definition(check, written);
        break;
    case DECLARATION_INPUT:
    case DECLARATION_VAR:
        declare_each_value(check, written, written->kind == DECLARATION_VAR ? MODEL_VAR : MODEL_INPUT,
                           resolve_type(check, written->type));
        break;
    case DECLARATION_PREDICATE:
        declare_each_value(check, written, MODEL_PREDICATE, type_of(MODEL_BOOL));
        break;
    case DECLARATION_FACING:
        declare_each_value(check, written, MODEL_FACING, type_of(MODEL_INT));
        break;
    case DECLARATION_TIMER:
        declare_timers(check, written);
        break;
    case DECLARATION_EVENT:
    case DECLARATION_SIGNAL:
        for (const syntax_message *message = written->messages; message; message = message->next)
            declare_message(check, message,
                            written->kind == DECLARATION_EVENT ? SYMBOL_EVENT : SYMBOL_SIGNAL);
        break;
    default:
        break;
    }
}

void declare_values(checker *check)
{
    for (size_t i = 0; i < check->statements.count; i++) {
        if (check->statements.items[i].written->kind == DECLARATION_ENUM)
            declare_enum(check, check->statements.items[i].written);
    }
    for (size_t i = 0; i < check->statements.count && !checker_stopped(check); i++)
        declare(check, check->statements.items[i].written);
}

static model_facing check_facing(checker *check, const syntax_declaration *written)
{
    model_type real = type_of(MODEL_FLOAT);
    model_facing facing = {.sectors = DEFAULT_SECTORS};
    facing.x = check_expression(check, written->value, real, ALLOWED_IN_FACING, "a facing's x");
    facing.y = check_expression(check, written->value ? written->value->next : NULL, real, ALLOWED_IN_FACING,
                                "a facing's y");

    const syntax_expression *sectors = option_value(written->options, OPTION_SECTORS);
    if (sectors)
        facing.sectors = check_count(check, sectors, "`sectors`") ? sectors->integer : 0;
    check->sector_count += (size_t)facing.sectors;
    checker_within(check, check->sector_count, TABLE_SECTOR_LIMIT, "sectors in all facings together",
                   written->names->span);
    model_scalar amount;
    if (check_amount(check, option_value(written->options, OPTION_DEADZONE), MODEL_FLOAT, "`deadzone`",
                     &amount))
        facing.deadzone = amount.real;
    if (check_amount(check, option_value(written->options, OPTION_HYSTERESIS), MODEL_FLOAT, "`hysteresis`",
                     &amount))
        facing.hysteresis = amount.real;
    return facing;
}

void check_values(checker *check)
{
    model *chart = check->building;
    for (size_t i = 0; i < chart->values.count && !checker_stopped(check); i++) {
        model_value *value = &chart->values.items[i];
        const syntax_declaration *written = check->written_values.items[i];
        if (value->kind == MODEL_FACING)
            value->facing = check_facing(check, written);
        else if (i && written == check->written_values.items[i - 1])
            value->initial = chart->values.items[i - 1].initial;
        else if (written->value && value->type.kind != MODEL_BROKEN)
            value->initial =
                check_expression(check, written->value, value->type, ALLOWED_IN_CONSTANT, "the default")
                    ->constant;
    }
    for (size_t i = 0; i < chart->events.count && !checker_stopped(check); i++) {
        model_scalar length = {0};
        chart->events.items[i].has_buffer =
            check_amount(check, option_value(check->written_events.items[i]->options, OPTION_BUFFER),
                         MODEL_DURATION, "a `buffer`", &length);
        chart->events.items[i].buffer = length.flicks;
    }
}
