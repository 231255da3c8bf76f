// Checks what states do (transitions, entry and exit actions, weights) and the `never` lines.
#include "model/checker.h"

static model_ids check_events(checker *check, const syntax_name *names, model_id *last_taken_by)
{
    model_ids events = {0};
    model_id stamp = (model_id)check->chart->transitions.count + 1;
    for (; names && !checker_stopped(check); names = names->next) {
        model_id event = checker_resolve(check, SYMBOL_EVENT, names);
        if (event != MODEL_NONE && last_taken_by[event] == stamp)
            continue;
        if (event != MODEL_NONE)
            last_taken_by[event] = stamp;
        ARRAY_APPEND(check->memory, &events, event);
    }
    return events;
}

static void check_transition(checker *check, const syntax_item *item, model_id *last_taken_by)
{
    static const model_trigger triggers[] = {
        [TRIGGER_EVENT] = MODEL_ON_EVENT, [TRIGGER_MARKER] = MODEL_ON_MARKER, [TRIGGER_DONE] = MODEL_ON_DONE,
        [TRIGGER_AFTER] = MODEL_AFTER,    [TRIGGER_EVERY] = MODEL_EVERY,      [TRIGGER_WHEN] = MODEL_WHEN};
    model *chart = check->building;
    const syntax_transition *written = &item->transition;
    if (!checker_has_room(check, chart->transitions.count, "transitions", item->span))
        return;
    model_transition made = {triggers[written->trigger], check->scope.state,
                             .marker = MODEL_NONE,       .reenters = written->reenters,
                             .span = item->span,         .trigger_span = written->trigger_span};
    if (check->scope.expansion)
        made.use_span = check->scope.expansion->outermost_span;
    if (made.trigger == MODEL_ON_EVENT) {
        made.events = check_events(check, written->names, last_taken_by);
        check->scope.events = &made.events;
    } else if (made.trigger == MODEL_ON_MARKER) {
        made.marker = checker_resolve(check, SYMBOL_MARKER, written->names);
    }
    made.delay =
        check_expression(check, written->delay, type_of(MODEL_DURATION), ALLOWED_IN_DELAY, "a delay");
    made.guard = check_expression(check, written->guard, type_of(MODEL_BOOL), ALLOWED_IN_GUARD, "a guard");
    made.targets = check_targets(check, written->targets);
    check_block(check, written->actions, &made.actions);
    check->scope.events = NULL;

    model_id id = (model_id)chart->transitions.count;
    if (ARRAY_APPEND(check->memory, &chart->transitions, made))
        ARRAY_APPEND(check->memory, &chart->states.items[made.source].transitions, id);
}

static void check_weight(checker *check, const syntax_item *item, model_state *state)
{
    const model_expression *weight =
        check_expression(check, item->weight, type_of(MODEL_FLOAT), ALLOWED_IN_GUARD, "a `weight`");
    if (!state->is_layer) {
        diagnostic *error =
            checker_error(check, CODE_NOT_ALLOWED_HERE, item->span,
                          "only a `layer` state has a `weight`, and '%s' is not one", state->name);
        diagnostic_help(check->problems, error, "move it to the body of a `layer`");
    } else if (state->weight) {
        diagnostic *error = checker_error(check, CODE_REPEATED_OPTION, item->span,
                                          "'%s' already has a `weight`", state->name);
        diagnostic_relate(check->problems, error, state->weight->span, "the first is here");
    } else {
        state->weight = weight;
    }
}

static void check_never(checker *check, const syntax_declaration *written)
{
    if (!checker_has_room(check, check->chart->nevers.count, "`never` lines", written->span))
        return;
    model_never claim = {
        check_expression(check, written->value, type_of(MODEL_BOOL), ALLOWED_IN_GUARD, "a `never` line"),
        written->span};
    ARRAY_APPEND(check->memory, &check->building->nevers, claim);
}

void check_behaviour(checker *check)
{
    model *chart = check->building;
    model_id *last_taken_by = ARENA_ARRAY(check->memory, model_id, chart->events.count);
    for (size_t i = 0; i < check->pending.count && !checker_stopped(check); i++) {
        const syntax_item *item = check->pending.items[i].item;
        check->scope = check->pending.items[i].where;
        model_state *state = &chart->states.items[check->scope.state];
        if (item->kind == ITEM_TRANSITION)
            check_transition(check, item, last_taken_by);
        else if (item->kind == ITEM_ENTRY || item->kind == ITEM_EXIT)
            check_block(check, item->actions, item->kind == ITEM_ENTRY ? &state->entry : &state->exit);
        else if (item->kind == ITEM_WEIGHT)
            check_weight(check, item, state);
    }
    // A fault in an argument is a fault even if the template ignores it. Any enum will do for a bare member.
    for (size_t i = 0; i < check->arguments.count; i++) {
        if (!check->arguments.items[i]->checked)
            check_argument(check, check->arguments.items[i], any_enum());
    }
    check->scope = (scope){.state = chart->states.count ? MODEL_ROOT : MODEL_NONE};
    for (size_t i = 0; i < check->statements.count; i++) {
        if (check->statements.items[i].written->kind == DECLARATION_NEVER)
            check_never(check, check->statements.items[i].written);
    }
}
