// Reports errors: limits, names that are not found, and what every message needs.
#include "model/checker.h"

#include <string.h>

enum { LONGEST_QUOTE = 40 };

static const struct {
    const char *noun, *with_article;
    diagnostic_code code;
    const char *declaration; // how to declare one
} kinds[SYMBOL_KIND_COUNT] = {
    [SYMBOL_VALUE] = {"value", "a value", CODE_UNKNOWN_VALUE,
                      "`predicate`, `input`, `var`, `const` or `let`"},
    [SYMBOL_DEFINITION] = {"value", "a value", CODE_UNKNOWN_VALUE, NULL},
    [SYMBOL_ENUM] = {"type", "an enum", CODE_UNKNOWN_TYPE, NULL},
    [SYMBOL_MEMBER] = {"member", "a member of an enum", CODE_UNKNOWN_VALUE, NULL},
    [SYMBOL_EVENT] = {"event", "an event", CODE_UNKNOWN_EVENT, "`event`"},
    [SYMBOL_SIGNAL] = {"signal", "a signal", CODE_UNKNOWN_SIGNAL, "`signal`"},
    [SYMBOL_MOTION] = {"clip or blend", "a clip or blend", CODE_UNKNOWN_MOTION,
                       "`clip`, `clips from` or `blend`"},
    [SYMBOL_MARKER] = {"marker", "a marker", CODE_UNKNOWN_MARKER, "`marker` in the body of a clip"},
    [SYMBOL_WINDOW] = {"window", "a window", CODE_UNKNOWN_WINDOW, "`window` in the body of a clip"},
    [SYMBOL_LAYER] = {"layer", "a layer", CODE_UNKNOWN_LAYER, "a `layer` state"},
    [SYMBOL_STATE] = {"state", "a state", CODE_UNKNOWN_STATE, NULL},
    [SYMBOL_CURVE] = {"curve", "a curve", CODE_UNKNOWN_CURVE, "`curve` in the body of a clip"},
    [SYMBOL_TRAVEL] = {"travel", "a travel", CODE_UNKNOWN_TRAVEL, "`travel` in the body of a clip"},
    [SYMBOL_TIMER] = {"timer", "a timer", CODE_UNKNOWN_TIMER, "`timer`"},
    // Only `clear` looks for a group, and it takes the other two as well.
    [SYMBOL_GROUP] = {"timer, event or group", "a group", CODE_UNKNOWN_EVENT,
                      "`timer`, `event` or an event's `group`"},
    [SYMBOL_TEMPLATE] = {"template", "a template", CODE_UNKNOWN_TEMPLATE, "`template`"},
};

// What to write for a name that was found in another namespace than the one looked in.
static const struct {
    model_symbol_kind wanted, found;
    const char *advice;
} mix_ups[] = {
    {SYMBOL_EVENT, SYMBOL_MARKER, "take it with `on marker`"},
    {SYMBOL_EVENT, SYMBOL_VALUE, "test it with `when`"},
    {SYMBOL_EVENT, SYMBOL_DEFINITION, "test it with `when`"},
    {SYMBOL_EVENT, SYMBOL_SIGNAL, "signals go to the game, by `emit`"},
    {SYMBOL_EVENT, SYMBOL_GROUP, "list its events"},
    {SYMBOL_EVENT, SYMBOL_TIMER, "wait for it with `when not running(...)`"},
    {SYMBOL_VALUE, SYMBOL_TIMER, "test it with `running(...)`"},
    {SYMBOL_VALUE, SYMBOL_CURVE, "only the game and scenarios read it"},
    {SYMBOL_VALUE, SYMBOL_TRAVEL, "only the game and scenarios read it"},
    {SYMBOL_TIMER, SYMBOL_MOTION, "start it with `play`, and test it with `playing(...)`"},
    {SYMBOL_CURVE, SYMBOL_TRAVEL, "read it with `travel(...)`"},
    {SYMBOL_TRAVEL, SYMBOL_CURVE, "read it with `curve(...)`"},
    {SYMBOL_SIGNAL, SYMBOL_EVENT, "send it to the chart with `raise`"},
    {SYMBOL_VALUE, SYMBOL_EVENT, "take it with `on`"},
    {SYMBOL_VALUE, SYMBOL_WINDOW, "test it with `during(...)`"},
    {SYMBOL_VALUE, SYMBOL_MARKER, "take it with `on marker`"},
    {SYMBOL_VALUE, SYMBOL_STATE, "test it with `in(...)`, or declare a value of that name"},
    {SYMBOL_VALUE, SYMBOL_MOTION, "test it with `playing(...)`, or declare a value of that name"},
    {SYMBOL_VALUE, SYMBOL_ENUM, "name one of its members"},
    {SYMBOL_MARKER, SYMBOL_WINDOW, "test it with `during(...)`"},
    {SYMBOL_MARKER, SYMBOL_EVENT, "take it with `on`, without `marker`"},
    {SYMBOL_WINDOW, SYMBOL_MARKER, "take it with `on marker`"},
    {SYMBOL_LAYER, SYMBOL_STATE, "declare it with `layer` to make it one"},
    {SYMBOL_LAYER, SYMBOL_MOTION, "name the layer that plays it, or test it with `playing(...)`"},
    {SYMBOL_STATE, SYMBOL_TEMPLATE, "put it in a state with `use`"},
};

static bool covers(span outer, span inner)
{
    return outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

diagnostic *checker_error(checker *check, diagnostic_code code, span place, const char *format, ...)
{
    if (checker_stopped(check))
        return NULL;
    va_list arguments;
    va_start(arguments, format);
    diagnostic *error = diagnostics_add(check->problems, SEVERITY_ERROR, code, place, format, arguments);
    va_end(arguments);
    check->is_halted = check->problems->error_count > ERROR_LIMIT && check->building;

    const expansion *use = check->scope.expansion;
    if (use && !covers(use->use_span, place) && !covers(use->outermost_span, place)) {
        diagnostic_relate(check->problems, error, use->use_span, "in this use of the template '%s'",
                          check->chart->symbols.items[use->symbol].name);
    }
    return error;
}

bool checker_within(checker *check, size_t count, size_t limit, const char *things, span place)
{
    if (count > limit) {
        checker_error(check, CODE_LIMIT, place, "too many %s: the limit is %zu", things, limit);
        check->is_halted = true;
    }
    return !checker_stopped(check);
}

bool checker_has_room(checker *check, size_t count, const char *things, span place)
{
    return checker_within(check, count + 1, MODEL_COUNT_LIMIT, things, place);
}

bool checker_within_depth(checker *check, size_t depth, const char *things, span place)
{
    if (depth > MODEL_NESTING_LIMIT) {
        checker_error(check, CODE_LIMIT, place, "%s are nested too deeply: the limit is %d", things,
                      MODEL_NESTING_LIMIT);
        check->is_halted = true;
    }
    return !checker_stopped(check);
}

bool checker_spend(checker *check, size_t work, span place)
{
    check->work += work;
    if (check->work > WORK_LIMIT) {
        checker_error(check, CODE_LIMIT, place,
                      "the chart is too large once each template and `let` is expanded: the limit is %d "
                      "statements and terms, and %d things of each kind",
                      WORK_LIMIT, MODEL_COUNT_LIMIT);
        check->is_halted = true;
    }
    return !checker_stopped(check);
}

bool checker_spend_on_name(checker *check, const syntax_name *name)
{
    return checker_spend(check, 1 + (name->span.end - name->span.start) / NAME_BYTES_PER_WORK, name->span);
}

bool checker_may_have_lost(checker *check, model_symbol_kind kind, const char *name)
{
    bool from_art = kind == SYMBOL_MOTION || kind == SYMBOL_MARKER || kind == SYMBOL_WINDOW ||
                    kind == SYMBOL_CURVE || kind == SYMBOL_TRAVEL;
    bool from_chart = kind == SYMBOL_STATE || kind == SYMBOL_LAYER;
    if (from_chart ? check->lost_states : check->lost_import || (from_art && check->lost_art))
        return true;
    for (size_t i = 0; i < check->broken_files.count; i++) {
        check->work++;
        if (syntax_may_declare(check->broken_files.items[i], name))
            return true;
    }
    return false;
}

static void offer_symbols(const model *chart, model_symbol_kind kind, suggestion *search)
{
    for (size_t i = 0; i < chart->symbols.count; i++) {
        const model_symbol *symbol = &chart->symbols.items[i];
        bool is_value = symbol->kind == SYMBOL_DEFINITION || symbol->kind == SYMBOL_MEMBER;
        bool is_clearable = symbol->kind == SYMBOL_EVENT || symbol->kind == SYMBOL_TIMER;
        if ((symbol->kind == kind || (kind == SYMBOL_VALUE && is_value) ||
             (kind == SYMBOL_GROUP && is_clearable)) &&
            !suggestion_offer(search, symbol->name))
            return;
    }
}

static bool explain_mix_up(checker *check, diagnostic *error, model_symbol_kind kind, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(mix_ups); i++) {
        if (mix_ups[i].wanted == kind && model_find(check->chart, mix_ups[i].found, name)) {
            diagnostic_help(check->problems, error, "'%s' is %s: %s", name,
                            kinds[mix_ups[i].found].with_article, mix_ups[i].advice);
            return true;
        }
    }
    return false;
}

// What to write for an event that other statechart tools have built in.
static const char *foreign_event_advice(const char *name)
{
    static const char *const habits[][2] = {
        {"enter", "for actions on entering a state, write `entry` without `on`"},
        {"entry", "for actions on entering a state, write `entry` without `on`"},
        {"exit", "for actions on leaving a state, write `exit` without `on`"},
        {"finished", "to wait for the end of a clip, write `when finished`"},
        {"update", "there is no event for each tick: use `when` or `every`"},
        {"tick", "there is no event for each tick: use `when` or `every`"},
    };
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if (strcmp(name, habits[i][0]) == 0)
            return habits[i][1];
    }
    return NULL;
}

diagnostic *checker_report_unknown(checker *check, model_symbol_kind kind, const syntax_name *name,
                                   suggestion search)
{
    if (checker_may_have_lost(check, kind, name->text))
        return NULL;
    diagnostic *error = checker_error(check, kinds[kind].code, name->span, "no %s is named '%s'",
                                      kinds[kind].noun, name->text);
    if (!error)
        return NULL;
    const char *advice = kind == SYMBOL_EVENT ? foreign_event_advice(name->text) : NULL;
    if (advice) {
        diagnostic_help(check->problems, error, "%s; or declare the event", advice);
        return error;
    }
    search.wrong = name->text;
    search.spent = &check->problems->suggestion_cost;
    offer_symbols(check->chart, kind, &search);
    diagnostic_suggest_best(check->problems, error, &search);

    const char *near = search.best ? arena_format(check->memory, "; or did you mean '%s'?", search.best) : "";
    if (explain_mix_up(check, error, kind, name->text))
        diagnostic_help(check->problems, error, "%s%s", error->help, near);
    else if (!search.best && kinds[kind].declaration && check->building)
        diagnostic_help(check->problems, error, "declare it with %s", kinds[kind].declaration);
    return error;
}

const char *checker_quote(checker *check, span place, const char *otherwise)
{
    size_t length = place.end - place.start;
    if (!place.source || length > LONGEST_QUOTE || memchr(place.source->text + place.start, '\n', length))
        return otherwise;
    const char *text = arena_copy(check->memory, place.source->text + place.start, length);
    return text ? text : otherwise;
}

const char *checker_path(checker *check, model_id state)
{
    buffer path = {.memory = check->memory};
    model_add_path(&path, check->chart, state);
    checker_spend(check, path.length / NAME_BYTES_PER_WORK, check->chart->states.items[state].span);
    return buffer_text(&path);
}
