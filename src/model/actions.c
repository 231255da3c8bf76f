// Checks blocks of actions.
#include "model/checker.h"

static const model_expression *check_in_action(checker *check, const syntax_expression *written,
                                               model_type_kind kind, const char *subject)
{
    return check_expression(check, written, type_of(kind), ALLOWED_IN_ACTION, subject);
}

static const model_expression *check_start(checker *check, const syntax_position *written, model_id motion)
{
    if (!written->is_frame)
        return check_position(check, written->value, ALLOWED_IN_ACTION);
    if (motion != MODEL_NONE && check->lacks_frames[motion]) {
        const model_motion *played = &check->chart->motions.items[motion];
        diagnostic *error = checker_error(check, CODE_BAD_CLIP, written->span, "%s'%s' has no frames",
                                          played->is_blend ? "a clip of " : "", played->name);
        diagnostic_help(check->problems, error,
                        "give the clip `frames N`, or start from a time or a percentage");
    }
    return check_in_action(check, written->value, MODEL_INT, "a frame");
}

static void check_request(checker *check, const syntax_action *written, model_action *action)
{
    const syntax_option *options = written->options;
    const syntax_option *on = syntax_find_option(options, OPTION_ON);
    const syntax_option *from = syntax_find_option(options, OPTION_FROM);
    if (action->kind == MODEL_PLAY) {
        action->id = checker_resolve(check, SYMBOL_MOTION, written->name);
        action->number = check->building->play_count++;
    }
    action->layer =
        on ? checker_resolve(check, SYMBOL_LAYER, on->name) : checker_layer_of(check, check->scope);
    check->scope.layer = &action->layer;
    action->fade = check_in_action(
        check, action->kind == MODEL_FADE ? written->value : option_value(options, OPTION_FADE),
        MODEL_DURATION, "a `fade`");
    action->speed = check_in_action(check, option_value(options, OPTION_SPEED), MODEL_FLOAT, "`speed`");
    action->pace = check_in_action(check, option_value(options, OPTION_PACE), MODEL_FLOAT, "`pace`");
    action->from = from ? check_start(check, from->position, action->id) : NULL;
    check->scope.layer = NULL;
    action->restarts = syntax_find_option(options, OPTION_RESTART) != NULL;
    action->syncs = syntax_find_option(options, OPTION_SYNC) != NULL;
    action->eases = action->kind == MODEL_FADE ? syntax_find_option(options, OPTION_EASE) != NULL
                                               : check_ease(check, options);
}

static void report_argument_count(checker *check, const syntax_action *written, const model_message *message,
                                  size_t count)
{
    size_t wanted = message->parameters.count;
    diagnostic *error =
        checker_error(check, CODE_WRONG_ARGUMENTS, written->span, "'%s' takes %zu argument%s, not %zu",
                      message->name, wanted, wanted == 1 ? "" : "s", count);
    buffer usage = {.memory = check->memory};
    for (size_t i = 0; error && i < wanted; i++) {
        const model_parameter *parameter = &message->parameters.items[i];
        buffer_format(&usage, "%s%s: %s%s", i ? "" : "(", parameter->name,
                      model_type_name(check->chart, parameter->type), i + 1 < wanted ? ", " : ")");
    }
    diagnostic_help(check->problems, error, "it is declared as `%s%s`", message->name, buffer_text(&usage));
}

static void check_message(checker *check, const syntax_action *written, model_action *action)
{
    bool is_signal = action->kind == MODEL_EMIT;
    action->id = checker_resolve(check, is_signal ? SYMBOL_SIGNAL : SYMBOL_EVENT, written->name);
    const model_messages *list = is_signal ? &check->chart->signals : &check->chart->events;
    const model_message *message = action->id == MODEL_NONE ? NULL : &list->items[action->id];
    size_t count = count_expressions(written->value);
    if (message && count != message->parameters.count) {
        report_argument_count(check, written, message, count);
        message = NULL;
    }
    action->arguments = count ? ARENA_ARRAY(check->memory, const model_expression *, count) : NULL;
    if (!action->arguments)
        return;
    size_t index = 0;
    for (const syntax_expression *next = written->value; next && !checker_stopped(check);
         next = next->next, index++) {
        const model_parameter *parameter = message ? &message->parameters.items[index] : NULL;
        action->arguments[index] =
            parameter && parameter->type.kind != MODEL_BROKEN
                ? check_expression(check, next, parameter->type, ALLOWED_IN_ACTION, "the argument")
                : check_term(check, next, any_enum());
    }
}

static void report_not_assignable(checker *check, const syntax_name *name, const model_symbol *symbol)
{
    static const char *const of_value[] = {[MODEL_INPUT] = "an input, which only the game sets",
                                           [MODEL_PREDICATE] = "a predicate, which only the game answers",
                                           [MODEL_FACING] = "a facing, which follows its inputs"};
    const char *what = "an event's parameter";
    if (symbol->kind == SYMBOL_VALUE)
        what = of_value[check->chart->values.items[symbol->id].kind];
    else if (symbol->kind == SYMBOL_DEFINITION)
        what = check->chart->definitions.items[symbol->id].is_const ? "a `const`" : "a `let`";
    diagnostic *error = checker_error(check, CODE_NOT_ASSIGNABLE, name->span,
                                      "cannot assign to '%s': it is %s", name->text, what);
    diagnostic_help(check->problems, error, "the chart can change only what is declared with `var`");
    diagnostic_relate(check->problems, error, symbol->span, "it is declared here");
}

static model_id resolve_variable(checker *check, const syntax_name *written)
{
    const syntax_name *name = checker_expand_name(check, written);
    if (!name)
        return MODEL_NONE;
    // An argument is looked up at its use.
    taking *line =
        name == written ? check->scope.taking : checker_find_argument(check, written)->path.where.taking;
    const model_symbol *symbol = checker_find_parameter(check, line, name);
    symbol = symbol ? symbol : model_find(check->chart, SYMBOL_VALUE, name->text);
    if (!symbol) {
        diagnostic *error = checker_report_unknown(check, SYMBOL_VALUE, name, (suggestion){0});
        if (error && !error->fix)
            diagnostic_help(check->problems, error, "declare it with `var`");
        return MODEL_NONE;
    }
    checker_refer(check, symbol, name->span, MODEL_MENTIONS);
    if (symbol->kind == SYMBOL_VALUE && check->chart->values.items[symbol->id].kind == MODEL_VAR)
        return symbol->id;
    report_not_assignable(check, name, symbol);
    return MODEL_NONE;
}

static void check_assignment(checker *check, const syntax_action *written, model_action *action)
{
    action->id = resolve_variable(check, written->name);
    model_type type =
        action->id == MODEL_NONE ? type_of(MODEL_BROKEN) : check->chart->values.items[action->id].type;
    if (type.kind == MODEL_BROKEN) {
        action->value = check_term(check, written->value, any_enum());
    } else if (written->kind == ACTION_ASSIGN) {
        action->value = check_expression(check, written->value, type, ALLOWED_IN_ACTION, "the new value");
    } else {
        bool is_amount = is_number(type) || type.kind == MODEL_DURATION;
        const model_expression *change = check_expression(
            check, written->value, is_amount ? type : type_of(MODEL_BROKEN), ALLOWED_IN_ACTION, "the change");
        action->value =
            check_arithmetic(check, make_leaf(check, MODEL_VALUE, action->id, type, written->name->span),
                             written->kind == ACTION_ADD ? MODEL_ADD : MODEL_SUBTRACT, change, written->span);
    }
}

static void check_branches(checker *check, const syntax_branch *written, model_action *action)
{
    // The parser has limited what is written in one place, but templates add their own nesting.
    if (!checker_within_depth(check, check->block_depth, "blocks", written->span))
        return;
    check->block_depth++;
    for (; written && checker_spend(check, 1, written->span); written = written->next) {
        model_branch branch = {.span = written->span};
        branch.condition = check_in_action(check, written->condition, MODEL_BOOL, "the condition of an `if`");
        check_block(check, written->actions, &branch.actions);
        ARRAY_APPEND(check->memory, &action->branches, branch);
    }
    check->block_depth--;
}

static void check_timer_start(checker *check, const syntax_action *written, model_action *action)
{
    action->id = checker_resolve(check, SYMBOL_TIMER, written->name);
    action->value = check_in_action(check, written->value, MODEL_DURATION, "a timer's length");
}

static void add_clear(checker *check, const syntax_action *written, model_block *block)
{
    const syntax_name *name = checker_expand_name(check, written->name);
    const model_symbol *symbol = name ? model_find_clearable(check->chart, name->text) : NULL;
    if (!symbol) {
        if (name)
            checker_report_unknown(check, SYMBOL_GROUP, name, (suggestion){0});
        return;
    }
    checker_refer(check, symbol, name->span, MODEL_MENTIONS);
    model_action action = {MODEL_CLEAR, symbol->id, MODEL_NONE, .span = written->span};
    if (symbol->kind == SYMBOL_TIMER) {
        action.kind = MODEL_START;
        action.value = make_constant(check, type_of(MODEL_DURATION), (model_scalar){0}, written->span);
    }
    if (symbol->kind != SYMBOL_GROUP) {
        ARRAY_APPEND(check->memory, block, action);
        return;
    }
    model_ids events = check->group_events.items[symbol->id];
    for (size_t i = 0; i < events.count && checker_spend(check, ACTION_WORK, written->span); i++) {
        action.id = events.items[i];
        ARRAY_APPEND(check->memory, block, action);
    }
}

static void add_used_actions(checker *check, const syntax_action *use, model_block *block)
{
    const syntax_state *body = begin_use(check, use, true);
    if (!body)
        return;
    for (const syntax_item *item = body->items; item && !checker_stopped(check); item = item->next)
        check_block(check, item->actions, block);
    end_use(check);
}

static void add_action(checker *check, const syntax_action *written, model_block *block)
{
    static const model_action_kind kinds[] = {
        [ACTION_PLAY] = MODEL_PLAY,  [ACTION_STOP] = MODEL_STOP,       [ACTION_FADE] = MODEL_FADE,
        [ACTION_EMIT] = MODEL_EMIT,  [ACTION_RAISE] = MODEL_RAISE,     [ACTION_ASSIGN] = MODEL_ASSIGN,
        [ACTION_ADD] = MODEL_ASSIGN, [ACTION_SUBTRACT] = MODEL_ASSIGN, [ACTION_IF] = MODEL_IF,
        [ACTION_START] = MODEL_START};
    model_action action = {kinds[written->kind], MODEL_NONE, MODEL_NONE, .span = written->span};
    if (action.kind == MODEL_IF)
        check_branches(check, written->branches, &action);
    else if (action.kind == MODEL_ASSIGN)
        check_assignment(check, written, &action);
    else if (action.kind == MODEL_EMIT || action.kind == MODEL_RAISE)
        check_message(check, written, &action);
    else if (action.kind == MODEL_START)
        check_timer_start(check, written, &action);
    else
        check_request(check, written, &action);
    ARRAY_APPEND(check->memory, block, action);
}

void check_block(checker *check, const syntax_action *written, model_block *block)
{
    for (; written && checker_spend(check, ACTION_WORK, written->span); written = written->next) {
        if (written->kind == ACTION_USE)
            add_used_actions(check, written, block);
        else if (written->kind == ACTION_CLEAR)
            add_clear(check, written, block);
        else
            add_action(check, written, block);
    }
}
