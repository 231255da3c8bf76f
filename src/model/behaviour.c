// Checks what states do (transitions, entry and exit actions, weights, chances and scores) and the `never`
// lines.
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

static void add_transition(checker *check, const syntax_item *item)
{
    static const model_trigger triggers[] = {
        [TRIGGER_EVENT] = MODEL_ON_EVENT, [TRIGGER_MARKER] = MODEL_ON_MARKER, [TRIGGER_DONE] = MODEL_ON_DONE,
        [TRIGGER_AFTER] = MODEL_AFTER,    [TRIGGER_EVERY] = MODEL_EVERY,      [TRIGGER_WHEN] = MODEL_WHEN};
    model *chart = check->building;
    const syntax_transition *written = &item->transition;
    if (!checker_has_room(check, chart->transitions.count, "transitions", item->span))
        return;
    model_transition made = {triggers[written->trigger],
                             check->scope.state,
                             .marker = MODEL_NONE,
                             .marker_layer = MODEL_NONE,
                             .reenters = written->reenters,
                             .span = item->span,
                             .trigger_span = written->trigger_span};
    if (check->scope.expansion)
        made.use_span = check->scope.expansion->outermost_span;
    if (made.trigger == MODEL_WHEN && !written->targets)
        made.trigger = MODEL_WHEN_TURNS;
    else if (made.trigger == MODEL_ON_MARKER)
        made.marker = checker_resolve_mark(check, SYMBOL_MARKER, written->names, &made.marker_layer);
    made.delay =
        check_expression(check, written->delay, type_of(MODEL_DURATION), ALLOWED_IN_DELAY, "a delay");
    made.guard = check_expression(check, written->guard, type_of(MODEL_BOOL), ALLOWED_IN_GUARD, "a guard");
    made.targets = check_targets(check, written->targets);
    check_block(check, written->actions, &made.actions);

    const taking *line = check->scope.taking;
    made.is_split = line && line->reads_parameter && line->events.count > 1;
    if (line)
        made.events = made.is_split ? (model_ids){line->events.items + line->current, 1, 1} : line->events;
    model_id id = (model_id)chart->transitions.count;
    if (ARRAY_APPEND(check->memory, &chart->transitions, made))
        ARRAY_APPEND(check->memory, &chart->states.items[made.source].transitions, id);
}

// Each event has its parameters in an order of its own, so a line that reads one is added for each event.
static void add_event_transitions(checker *check, const syntax_item *item, model_id *last_taken_by)
{
    // The arguments of a `use` keep their scope, and may be checked after this returns.
    taking *line = ARENA_NEW(check->memory, taking);
    if (!line)
        return;
    line->events = check_events(check, item->transition.names, last_taken_by);
    check->scope.taking = line;
    size_t earlier_errors = check->problems->error_count;
    add_transition(check, item);
    while (line->reads_parameter && line->current + 1 < line->events.count &&
           check->problems->error_count == earlier_errors &&
           checker_spend(check, STATEMENT_WORK, item->span)) {
        line->current++;
        add_transition(check, item);
    }
}

static void check_merit(checker *check, const syntax_item *item, model_state *state)
{
    model_pick picks = item->kind == ITEM_CHANCE ? MODEL_BY_CHANCE : MODEL_BY_SCORE;
    const char *word = picks == MODEL_BY_CHANCE ? "`chance`" : "`score`";
    const model_expression *merit =
        check_expression(check, item->merit, type_of(MODEL_FLOAT), ALLOWED_IN_ACTION, word);
    model_state *parent = state->parent == MODEL_NONE ? NULL : &check->building->states.items[state->parent];
    if (!parent || parent->kind == MODEL_PARALLEL) {
        diagnostic *error =
            checker_error(check, CODE_NOT_ALLOWED_HERE, item->span, "'%s' is %s, so nothing picks it by %s",
                          state->name, parent ? "a region of a parallel" : "the chart itself", word);
        diagnostic_help(check->problems, error, "write the line in each of the child states to choose among");
    } else if (state->merit) {
        diagnostic *error = checker_error(check, CODE_REPEATED_OPTION, item->span,
                                          "'%s' already has a `chance` or a `score`", state->name);
        diagnostic_relate(check->problems, error, state->merit->span, "the first is here");
    } else if (parent->picks != MODEL_BY_INITIAL && parent->picks != picks) {
        diagnostic *error =
            checker_error(check, CODE_BAD_STATE, item->span,
                          "the children of '%s' cannot mix `chance` and `score`", parent->name);
        diagnostic_help(check->problems, error,
                        "for a draw within a choice by score, nest it in a state of its own");
    } else {
        state->merit = merit;
        parent->picks = picks;
    }
}

static void check_weight(checker *check, const syntax_item *item, model_state *state)
{
    const model_expression *weight =
        check_expression(check, item->weight.value, type_of(MODEL_FLOAT), ALLOWED_IN_GUARD, "a `weight`");
    const model_expression *fade = check_expression(check, item->weight.fade, type_of(MODEL_DURATION),
                                                    ALLOWED_IN_GUARD, "a weight's `fade`");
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
        state->weight_fade = fade;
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
        if (item->kind == ITEM_TRANSITION && item->transition.trigger == TRIGGER_EVENT)
            add_event_transitions(check, item, last_taken_by);
        else if (item->kind == ITEM_TRANSITION)
            add_transition(check, item);
        else if (item->kind == ITEM_ENTRY || item->kind == ITEM_EXIT)
            check_block(check, item->actions, item->kind == ITEM_ENTRY ? &state->entry : &state->exit);
        else if (item->kind == ITEM_WEIGHT)
            check_weight(check, item, state);
        else if (item->kind == ITEM_CHANCE || item->kind == ITEM_SCORE)
            check_merit(check, item, state);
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
