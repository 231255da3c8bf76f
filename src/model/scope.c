// Looks names up from where they are written: through template parameters, and outward through the states.
#include "model/checker.h"

#include <string.h>

enum {
    LONGEST_PATH = MODEL_NESTING_LIMIT + 2, // the chart, the states, and one name that is not found
    NAMESAKES_LISTED = 6,
};

argument *checker_find_argument(checker *check, const syntax_name *name)
{
    const expansion *use = check->scope.expansion;
    const model_symbol *parameter = use ? model_find_owned(check->chart, use->symbol, name->text) : NULL;
    if (!parameter)
        return NULL;
    checker_refer(check, parameter, name->span, MODEL_MENTIONS);
    return use->arguments[parameter->id];
}

static void report_not_a_name(checker *check, const argument *given, const syntax_name *parameter)
{
    if (!given->written || given->written->kind == EXPRESSION_BROKEN)
        return;
    diagnostic *error = checker_error(check, CODE_WRONG_ARGUMENTS, given->written->span,
                                      "the argument for '%s' must be a name", parameter->text);
    diagnostic_relate(check->problems, error, parameter->span, "the template uses it as a name here");
}

static bool add_name(checker *check, name_path *path, const syntax_name *name)
{
    return checker_spend_on_name(check, name) &&
           checker_within_depth(check, path->names.count < LONGEST_PATH ? 0 : path->names.count,
                                "the names of this path", name->span) &&
           ARRAY_APPEND(check->memory, &path->names, name);
}

// Adds one written name to a path, or the names that it stands for.
static bool add_expanded(checker *check, name_path *path, const syntax_name *name)
{
    const argument *given = checker_find_argument(check, name);
    if (!given)
        return add_name(check, path, name);
    if (!given->written || given->written->kind != EXPRESSION_PATH) {
        report_not_a_name(check, given, name);
        return false;
    }
    if (!path->names.count) {
        path->where = given->path.where;
        path->span = name->next ? path->span : given->path.span;
    }
    for (size_t i = 0; i < given->path.names.count; i++) {
        if (!add_name(check, path, given->path.names.items[i]))
            return false;
    }
    return given->path.names.count > 0;
}

name_path checker_expand_path(checker *check, const syntax_name *names)
{
    name_path path = {.span = names->span, .where = check->scope};
    for (const syntax_name *name = names; name; name = name->next) {
        if (name != names)
            path.span = span_join(names->span, name->span);
        if (!add_expanded(check, &path, name))
            return (name_path){.where = check->scope};
    }
    return path;
}

const syntax_name *checker_expand_name(checker *check, const syntax_name *name)
{
    if (!checker_spend_on_name(check, name))
        return NULL;
    const argument *given = checker_find_argument(check, name);
    if (!given)
        return name;
    if (given->path.names.count == 1) {
        const syntax_name *meant = given->path.names.items[0];
        return checker_spend_on_name(check, meant) ? meant : NULL;
    }
    if (given->path.names.count || (given->written && given->written->kind != EXPRESSION_PATH))
        report_not_a_name(check, given, name);
    return NULL;
}

model_id checker_resolve_mark(checker *check, model_symbol_kind kind, const syntax_name *names,
                              model_id *layer)
{
    name_path path = checker_expand_path(check, names);
    *layer = MODEL_NONE;
    if (path.names.count > 2) {
        diagnostic *error = checker_error(check, CODE_WRONG_ARGUMENTS, path.span,
                                          "only the name of a layer can stand before a %s",
                                          kind == SYMBOL_MARKER ? "marker" : "window");
        diagnostic_help(check->problems, error, "write it as in `arms.hit`");
    }
    if (path.names.count == 0 || path.names.count > 2)
        return MODEL_NONE;
    if (path.names.count == 2)
        *layer = checker_resolve_expanded(check, SYMBOL_LAYER, path.names.items[0]);
    model_id mark = checker_resolve_expanded(check, kind, path.names.items[path.names.count - 1]);
    return path.names.count == 2 && *layer == MODEL_NONE ? MODEL_NONE : mark;
}

model_id checker_layer_of(const checker *check, scope where)
{
    if (where.layer && *where.layer != MODEL_NONE)
        return *where.layer;
    return where.state == MODEL_NONE ? MODEL_BASE_LAYER : check->chart->states.items[where.state].layer;
}

static model_id find_outward(const model *chart, model_id state, const char *name)
{
    for (; state != MODEL_NONE; state = chart->states.items[state].parent) {
        model_id child = model_find_child(chart, state, name);
        if (child != MODEL_NONE)
            return child;
    }
    return strcmp(chart->states.items[MODEL_ROOT].name, name) == 0 ? MODEL_ROOT : MODEL_NONE;
}

static void report_ambiguous(checker *check, const syntax_name *name, const model_symbol *last)
{
    diagnostic *error = checker_error(check, CODE_AMBIGUOUS_NAME, name->span,
                                      "more than one state is named '%s'", name->text);
    if (!error)
        return;
    model_id listed[NAMESAKES_LISTED];
    size_t count = 0;
    model_id next = checker_symbol_id(check, last);
    for (; next != MODEL_NONE && count < NAMESAKES_LISTED; next = check->chart->symbols.items[next].namesake)
        listed[count++] = check->chart->symbols.items[next].id;

    buffer paths = {.memory = check->memory};
    while (count--) {
        buffer_format(&paths, "'%s'%s", checker_path(check, listed[count]),
                      count > 1 ? ", "
                      : count   ? " or "
                                : "");
    }
    diagnostic_help(check->problems, error, "write its path%s %s", next == MODEL_NONE ? ":" : ", such as",
                    buffer_text(&paths));
}

static void offer_children(const model *chart, model_id parent, suggestion *search)
{
    const model_state *state = &chart->states.items[parent];
    for (size_t i = 0; i < state->children.count + state->histories.count; i++) {
        model_id id = i < state->children.count ? state->children.items[i]
                                                : state->histories.items[i - state->children.count];
        if (!suggestion_offer(search, chart->states.items[id].name))
            return;
    }
}

static model_id find_first(checker *check, const name_path *path)
{
    const model *chart = check->chart;
    const syntax_name *name = path->names.items[0];
    model_id found = find_outward(chart, path->where.state, name->text);
    const model_symbol *anywhere = found == MODEL_NONE ? model_find(chart, SYMBOL_STATE, name->text) : NULL;
    if (anywhere && anywhere->namesake == MODEL_NONE)
        return anywhere->id;
    // An argument may name a state that the template declares with it.
    if (anywhere)
        found = find_outward(chart, check->scope.state, name->text);
    if (found != MODEL_NONE || checker_may_have_lost(check, SYMBOL_STATE, name->text))
        return found;
    if (anywhere) {
        report_ambiguous(check, name, anywhere);
        return MODEL_NONE;
    }
    // Of equally near names, the one in the nearest state is the likeliest.
    suggestion search = {.wrong = name->text, .spent = &check->problems->suggestion_cost};
    for (model_id state = path->where.state; state != MODEL_NONE; state = chart->states.items[state].parent)
        offer_children(chart, state, &search);
    checker_report_unknown(check, SYMBOL_STATE, name, search);
    return MODEL_NONE;
}

static model_id find_next(checker *check, model_id parent, const syntax_name *name)
{
    model_id found = model_find_child(check->chart, parent, name->text);
    if (found != MODEL_NONE || checker_may_have_lost(check, SYMBOL_STATE, name->text))
        return found;
    diagnostic *error = checker_error(check, CODE_UNKNOWN_STATE, name->span, "'%s' has no child named '%s'",
                                      checker_path(check, parent), name->text);
    suggestion search = {.wrong = name->text, .spent = &check->problems->suggestion_cost};
    if (error)
        offer_children(check->chart, parent, &search);
    diagnostic_suggest_best(check->problems, error, &search);
    const model_symbol *elsewhere = model_find(check->chart, SYMBOL_STATE, name->text);
    if (error && elsewhere && !search.best)
        diagnostic_help(check->problems, error, "did you mean '%s'?", checker_path(check, elsewhere->id));
    return MODEL_NONE;
}

model_id checker_resolve_state(checker *check, const syntax_name *names)
{
    name_path path = checker_expand_path(check, names);
    const model *chart = check->chart;
    model_id state = MODEL_NONE;
    for (size_t i = 0; i < path.names.count && chart->states.count; i++) {
        const syntax_name *name = path.names.items[i];
        state = i ? find_next(check, state, name) : find_first(check, &path);
        if (state == MODEL_NONE)
            break;
        checker_refer(check, &chart->symbols.items[chart->states.items[state].symbol], name->span,
                      MODEL_MENTIONS);
    }
    return state;
}
