// Builds the state tree, with each template's body in place of its uses.
#include "model/checker.h"

model_id add_state(checker *check, model_state state)
{
    model *chart = check->building;
    model_id id = (model_id)chart->states.count;
    model_id owner = MODEL_NONE;
    if (state.parent != MODEL_NONE) {
        const model_state *parent = &chart->states.items[state.parent];
        owner = parent->symbol;
        state.depth = parent->depth + 1;
        state.layer = state.is_layer ? state.layer : parent->layer;
    }
    state.number = model_is_history(&state) ? chart->history_count++ : (uint32_t)chart->numbered_states.count;
    if (!model_is_history(&state))
        ARRAY_APPEND(check->memory, &chart->numbered_states, id);
    state.symbol = checker_declare(check, (model_symbol){state.name, SYMBOL_STATE, id, owner,
                                                         .span = state.span, .whole_span = state.whole_span});
    if (check->memory->failed || !ARRAY_APPEND(check->memory, &chart->states, state))
        return MODEL_NONE;
    if (state.parent != MODEL_NONE) {
        model_state *parent = &chart->states.items[state.parent];
        ARRAY_APPEND(check->memory, model_is_history(&state) ? &parent->histories : &parent->children, id);
    }
    for (model_id holder = id; holder != MODEL_NONE; holder = chart->states.items[holder].parent)
        chart->states.items[holder].end = id + 1;
    return id;
}

// Adds a state or history as a child of the current state.
static model_id add_written(checker *check, const syntax_name *written, span whole, model_state_kind kind,
                            bool is_layer)
{
    const syntax_name *name = checker_expand_name(check, written);
    check->lost_states |= !name;
    model_id parent = check->scope.state;
    bool is_history = kind == MODEL_HISTORY || kind == MODEL_DEEP_HISTORY;
    // The chart itself does not count.
    size_t count = is_history ? check->chart->history_count
                              : check->chart->numbered_states.count - (parent != MODEL_NONE);
    if (!name || !checker_has_room(check, count, is_history ? "histories" : "states", name->span) ||
        !checker_within_depth(check, parent == MODEL_NONE ? 0 : check->chart->states.items[parent].depth + 1,
                              "states", name->span))
        return MODEL_NONE;
    model_state state = {name->text, name->span, whole, .kind = kind, .parent = parent, .is_layer = is_layer};
    if (check->scope.expansion)
        state.use_span = check->scope.expansion->outermost_span;
    if (is_layer)
        state.layer = checker_declare_name(check, SYMBOL_LAYER, name->text, name->span, false);
    return add_state(check, state);
}

static void check_placement(checker *check, const syntax_state *written)
{
    const model_state *parent = &check->chart->states.items[check->scope.state];
    const syntax_name *name = written->name;
    if (parent->kind == MODEL_FINAL) {
        diagnostic *error =
            checker_error(check, CODE_BAD_STATE, name->span, "'%s' cannot be a child of the final '%s'",
                          name->text, parent->name);
        diagnostic_help(check->problems, error, "a final has no children; make '%s' a `state`", parent->name);
    } else if (written->kind == STATE_FINAL && parent->kind == MODEL_PARALLEL) {
        diagnostic *error =
            checker_error(check, CODE_BAD_STATE, name->span,
                          "the final '%s' cannot be a child of the parallel '%s'", name->text, parent->name);
        diagnostic_help(check->problems, error, "put it inside one of the regions");
    } else if (written->kind == STATE_REGION && parent->kind != MODEL_PARALLEL) {
        diagnostic *warning =
            diagnostics_warning(check->problems, CODE_BAD_STATE, name->span,
                                "the region '%s' is not in a parallel, so it is a plain state", name->text);
        diagnostic_help(check->problems, warning,
                        "write `parallel` for the state around it, or `state` here");
    }
}

static bool add_items(checker *check, const syntax_state *body);

static void check_histories(checker *check, const model_state *state)
{
    for (size_t i = 0; i < state->histories.count; i++) {
        const model_state *history = &check->chart->states.items[state->histories.items[i]];
        diagnostic *error = checker_error(
            check, CODE_BAD_STATE, history->span,
            "the history '%s' has nothing to remember: '%s' has no child states", history->name, state->name);
        diagnostic_help(check->problems, error, "put it beside the states that it should return to");
    }
}

static void add_state_with_body(checker *check, const syntax_state *written, span whole)
{
    model_state_kind kind = written->kind == STATE_PARALLEL ? MODEL_PARALLEL
                            : written->kind == STATE_FINAL  ? MODEL_FINAL
                                                            : MODEL_COMPOUND;
    model_id id = add_written(check, written->name, whole, kind, written->kind == STATE_LAYER);
    if (id == MODEL_NONE)
        return;
    model_id outer = check->scope.state;
    check->scope.state = id;
    bool is_whole = add_items(check, written);
    check->scope.state = outer;

    model_state *state = &check->building->states.items[id];
    if (!state->children.count && is_whole)
        check_histories(check, state);
    if (!state->children.count && kind != MODEL_FINAL)
        state->kind = MODEL_LEAF;
}

static bool add_use(checker *check, const syntax_item *item)
{
    const syntax_state *body = begin_use(check, item->actions, false);
    if (!body)
        return false;
    bool is_whole = add_items(check, body);
    end_use(check);
    return is_whole;
}

// Returns whether all that was written could be added.
static bool add_items(checker *check, const syntax_state *body)
{
    bool is_whole = !body->is_partial;
    for (const syntax_item *item = body->items; item && checker_spend(check, STATEMENT_WORK, item->span);
         item = item->next) {
        pending_item later = {item, check->scope};
        if (item->kind == ITEM_STATE) {
            check_placement(check, &item->state);
            add_state_with_body(check, &item->state, item->span);
            continue;
        }
        if (item->kind == ITEM_USE) {
            is_whole &= add_use(check, item);
            continue;
        }
        if (item->kind == ITEM_HISTORY) {
            later.where.state =
                add_written(check, item->history.name, item->span,
                            item->history.is_deep ? MODEL_DEEP_HISTORY : MODEL_HISTORY, false);
        }
        if (later.where.state != MODEL_NONE)
            ARRAY_APPEND(check->memory, &check->pending, later);
    }
    return is_whole;
}

static size_t within_limit(size_t count)
{
    return count < MODEL_COUNT_LIMIT ? count : MODEL_COUNT_LIMIT;
}

// The largest arrays start with room for what the main file writes, which spares them being copied.
static bool reserve_for_items(checker *check)
{
    model *chart = check->building;
    const size_t *written = chart->files.items[0].tree->item_counts;
    size_t states = 1 + within_limit(written[ITEM_STATE]) + within_limit(written[ITEM_HISTORY]);
    size_t transitions = within_limit(written[ITEM_TRANSITION]);
    return ARRAY_RESERVE(check->memory, &chart->states, states) &&
           ARRAY_RESERVE(check->memory, &chart->symbols, states) &&
           ARRAY_RESERVE(check->memory, &chart->transitions, transitions) &&
           ARRAY_RESERVE(check->memory, &check->pending,
                         transitions + within_limit(written[ITEM_ENTRY] + written[ITEM_EXIT]));
}

void declare_states(checker *check)
{
    checker_declare_name(check, SYMBOL_LAYER, "base", (span){0}, false);
    if (check->written_chart && reserve_for_items(check))
        add_state_with_body(check, check->written_chart->state, check->written_chart->span);
    // Declarations outside the chart are read as if they stood in its body.
    check->scope.state = check->chart->states.count ? MODEL_ROOT : MODEL_NONE;
    check->lost_states |= !check->chart->states.count;
}
