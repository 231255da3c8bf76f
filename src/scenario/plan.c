// Checks a scenario's names and types against the charts that it runs on, before any of it is run.
#include "scenario/plan.h"

#include "base/number.h"
#include "scenario/chart.h"
#include "table/table.h"

#include <errno.h>

enum { REPEAT_LIMIT = 100000000 };

typedef struct planner {
    plan *plan;
    arena *memory;
    diagnostics *problems;
    file_reader reader;
    const scenario_chart *first;
    const scenario_chart *chart; // NULL after a `reload` that failed, when nothing can be checked
    name_map reloaded;           // by path, to an index in the plan's list
    bool spans_versions;         // this scenario does
    name_map skipped;            // the names of such lines as have had their warning
} planner;

static void suggest_name(planner *p, diagnostic *item, model_symbol_kind kind, const char *name)
{
    const model *chart = p->chart->model;
    suggestion search = {.wrong = name, .spent = &p->problems->suggestion_cost};
    for (size_t i = 0; i < chart->symbols.count; i++) {
        const model_symbol *symbol = &chart->symbols.items[i];
        if (!suggestion_offer(&search, symbol->kind == kind ? symbol->name : ""))
            break;
    }
    if (search.best && *search.best)
        diagnostic_suggest_best(p->problems, item, &search);
}

static const model_expression *check_constant(planner *p, const syntax_expression *written, model_type type)
{
    return model_check_expression(p->memory, p->chart->model, written, type, MODEL_RULES_CONSTANT,
                                  p->problems);
}

static void add_value(planner *p, plan_step *step, const syntax_expression *written, model_type type)
{
    const model_expression *checked = check_constant(p, written, type);
    if (checked && step->values)
        step->values[step->value_count++] = chart_runtime_value(p->chart, type, checked->constant);
}

static const model_value *find_input(planner *p, const script_line *line)
{
    const model *chart = p->chart->model;
    const model_symbol *symbol = model_find(chart, SYMBOL_VALUE, line->name);
    if (!symbol) {
        diagnostic *item = diagnostics_error(p->problems, CODE_UNKNOWN_VALUE, line->name_place,
                                             "no input or predicate is named '%s'", line->name);
        if (model_find(chart, SYMBOL_EVENT, line->name))
            diagnostic_help(p->problems, item, "it is an event: use 'send'");
        else
            suggest_name(p, item, SYMBOL_VALUE, line->name);
        return NULL;
    }
    const model_value *value = symbol->kind == SYMBOL_VALUE ? &chart->values.items[symbol->id] : NULL;
    if (value && (value->kind == MODEL_INPUT || value->kind == MODEL_PREDICATE))
        return value;
    const char *kind = !value ? "a const or a let" : value->kind == MODEL_VAR ? "a var" : "a facing";
    diagnostic *item = diagnostics_error(p->problems, CODE_NOT_ASSIGNABLE, line->name_place,
                                         "'%s' cannot be set: it is %s", line->name, kind);
    diagnostic_help(p->problems, item, "like a game, a scenario sets only inputs and predicates");
    return NULL;
}

static void plan_set(planner *p, plan_step *step)
{
    const model_value *input = find_input(p, step->line);
    if (!input)
        return;
    step->id = stance_id_of(input->name);
    step->values = ARENA_NEW(p->memory, stance_value);
    add_value(p, step, step->line->value, input->type);
}

static const model_message *find_event(planner *p, const script_line *line)
{
    const model *chart = p->chart->model;
    const model_symbol *symbol = model_find(chart, SYMBOL_EVENT, line->name);
    if (symbol)
        return &chart->events.items[symbol->id];
    diagnostic *item = diagnostics_error(p->problems, CODE_UNKNOWN_EVENT, line->name_place,
                                         "no event is named '%s'", line->name);
    if (model_find(chart, SYMBOL_VALUE, line->name))
        diagnostic_help(p->problems, item, "it is a value: use 'set'");
    else if (model_find(chart, SYMBOL_SIGNAL, line->name))
        diagnostic_help(p->problems, item, "it is a signal, which only the chart sends");
    else
        suggest_name(p, item, SYMBOL_EVENT, line->name);
    return NULL;
}

static void report_argument_count(planner *p, const script_line *line, const model_message *event,
                                  size_t given)
{
    size_t wanted = event->parameters.count;
    diagnostic *item = diagnostics_error(p->problems, CODE_WRONG_ARGUMENTS, line->place,
                                         "'%s' takes %zu argument%s, not %zu", event->name, wanted,
                                         wanted == 1 ? "" : "s", given);
    if (!item || !wanted)
        return;
    buffer list = {.memory = p->memory};
    for (size_t i = 0; i < wanted; i++) {
        const model_parameter *parameter = &event->parameters.items[i];
        buffer_format(&list, "%s%s: %s", i ? ", " : "", parameter->name,
                      model_type_name(p->chart->model, parameter->type));
    }
    diagnostic_help(p->problems, item, "it is declared with (%s)", buffer_text(&list));
}

static void plan_send(planner *p, plan_step *step)
{
    const model_message *event = find_event(p, step->line);
    if (!event)
        return;
    size_t given = 0;
    for (const syntax_expression *argument = step->line->value; argument; argument = argument->next)
        given++;
    if (given != event->parameters.count) {
        report_argument_count(p, step->line, event, given);
        return;
    }
    step->id = stance_id_of(event->name);
    step->values = ARENA_ARRAY(p->memory, stance_value, given);
    const model_parameter *parameter = event->parameters.items;
    for (const syntax_expression *argument = step->line->value; argument; argument = argument->next)
        add_value(p, step, argument, parameter++->type);
}

static void plan_tick(planner *p, plan_step *step)
{
    const script_line *line = step->line;
    if (line->number > REPEAT_LIMIT)
        diagnostics_error(p->problems, CODE_LIMIT, line->place, "the limit for 'times' is 100,000,000");
    const model_expression *duration = check_constant(p, line->value, (model_type){.kind = MODEL_DURATION});
    if (!duration)
        return;
    step->duration = duration->constant.flicks;
    if (step->duration < 0) {
        diagnostics_error(p->problems, CODE_OUT_OF_RANGE, line->value->span, "a tick cannot be negative");
    } else if (step->duration > TABLE_TICK_LIMIT) {
        diagnostic *item =
            diagnostics_error(p->problems, CODE_LIMIT, line->value->span, "the limit for one tick is 1 hour");
        diagnostic_help(p->problems, item, "for longer, repeat it: tick 3600s times 2");
    }
}

static void plan_observation(planner *p, plan_step *step, model_type_kind type)
{
    step->expression = model_check_expression(p->memory, p->chart->model, step->line->value,
                                              (model_type){.kind = type}, MODEL_RULES_OBSERVER, p->problems);
}

static void check_traced_path(planner *p, const syntax_name *names)
{
    const model *chart = p->chart->model;
    model_id state = MODEL_ROOT;
    while (names && (state = model_find_child(chart, state, names->text)) != MODEL_NONE)
        names = names->next;
    if (!names)
        return;
    diagnostic *item = diagnostics_error(p->problems, CODE_UNKNOWN_STATE, names->span,
                                         "no line of the trace can have '%s' here", names->text);
    const model_symbol *elsewhere = model_find(chart, SYMBOL_STATE, names->text);
    if (elsewhere && elsewhere->id != MODEL_ROOT) {
        buffer path = {.memory = p->memory};
        model_add_path(&path, chart, elsewhere->id);
        diagnostic_help(p->problems, item, "the trace gives a state's whole path: %s", buffer_text(&path));
    } else if (!elsewhere) {
        suggest_name(p, item, SYMBOL_STATE, names->text);
    }
}

static bool check_traced_name(planner *p, const syntax_name *name, model_symbol_kind kind)
{
    static const struct {
        diagnostic_code code;
        const char *noun;
    } kinds[SYMBOL_KIND_COUNT] = {
        [SYMBOL_SIGNAL] = {CODE_UNKNOWN_SIGNAL, "signal"}, [SYMBOL_LAYER] = {CODE_UNKNOWN_LAYER, "layer"},
        [SYMBOL_MOTION] = {CODE_UNKNOWN_MOTION, "clip"},   [SYMBOL_MARKER] = {CODE_UNKNOWN_MARKER, "marker"},
        [SYMBOL_WINDOW] = {CODE_UNKNOWN_WINDOW, "window"}, [SYMBOL_EVENT] = {CODE_UNKNOWN_EVENT, "event"},
    };
    if (!name || model_find(p->chart->model, kind, name->text))
        return name != NULL;
    diagnostic *item = diagnostics_error(p->problems, kinds[kind].code, name->span,
                                         "no line of the trace can match: no %s is named '%s'",
                                         kinds[kind].noun, name->text);
    if (kind == SYMBOL_LAYER)
        diagnostic_help(p->problems, item, "the layer comes first, as in 'play base idle'");
    suggest_name(p, item, kind, name->text);
    return false;
}

// With a misspelt name `expect no` would pass forever. After a reload, though, a line may name what is gone.
static void check_traced_names(planner *p, const script_line *line)
{
    const syntax_name *names = line->traced_names;
    trace_kind kind = line->traced_kind;
    if (p->chart != p->first || kind == TRACE_DONE)
        return;
    if (kind == TRACE_ENTER || kind == TRACE_EXIT)
        check_traced_path(p, names);
    else if (kind == TRACE_EMIT || kind >= TRACE_HELD)
        check_traced_name(p, names, kind == TRACE_EMIT ? SYMBOL_SIGNAL : SYMBOL_EVENT);
    else if (check_traced_name(p, names, SYMBOL_LAYER) && kind != TRACE_STOP)
        check_traced_name(p, names->next,
                          kind == TRACE_MARKER                        ? SYMBOL_MARKER
                          : kind == TRACE_OPEN || kind == TRACE_CLOSE ? SYMBOL_WINDOW
                                                                      : SYMBOL_MOTION);
}

static scenario_chart *open_reloaded(planner *p, const char *path, span place)
{
    file_contents contents = {0};
    int error = p->reader.read
                    ? p->reader.read(p->reader.context, p->memory, path, TABLE_FILE_LIMIT, &contents)
                    : ENOENT;
    if (error) {
        diagnostics_error(p->problems, CODE_UNREADABLE_FILE, place, "cannot read '%s': %s", path,
                          file_error_text(error));
        return NULL;
    }
    // The compiler takes any error in its list for one of its own.
    diagnostics own = {.memory = p->memory};
    scenario_chart *chart = ARENA_NEW(p->memory, scenario_chart);
    if (chart && scenario_chart_open(chart, p->memory, path, contents.bytes, contents.size, p->reader, &own))
        return chart;
    diagnostics_error(p->problems, CODE_SCENARIO, place, "cannot reload '%s', which has errors", path);
    for (size_t i = 0; i < own.count; i++)
        ARRAY_APPEND(p->memory, p->problems, own.items[i]);
    return NULL;
}

static const scenario_chart *find_reloaded(planner *p, const script_line *line)
{
    const char *path = file_locate(p->reader, p->memory, line->place.source->path, line->name);
    if (!path)
        return NULL;
    uint32_t index = name_map_find(&p->reloaded, 0, path);
    if (index != NAME_MISSING)
        return p->plan->reloaded.items[index];
    index = (uint32_t)p->plan->reloaded.count;
    scenario_chart **slot = ARRAY_PUSH(p->memory, &p->plan->reloaded);
    if (!slot || !name_map_set(p->memory, &p->reloaded, 0, path, index))
        return NULL;
    return *slot = open_reloaded(p, path, line->name_place);
}

// A recording that has a `reloaded` line was made on two versions of the chart, so not all of it can fit.
static void plan_if_it_fits(planner *p, plan_step *step)
{
    diagnostics *problems = p->problems, faults = {.memory = p->memory, .suggestion_cost = SIZE_MAX / 2};
    const script_line *line = step->line;
    p->problems = &faults;
    (line->kind == LINE_SET ? plan_set : plan_send)(p, step);
    p->problems = problems;
    step->is_skipped = faults.error_count != 0;
    if (!step->is_skipped || name_map_find(&p->skipped, line->kind, line->name) != NAME_MISSING)
        return;
    name_map_set(p->memory, &p->skipped, line->kind, line->name, 0);
    diagnostics_warning(problems, CODE_LOST, line->place,
                        "this line, and any like it, is skipped: in this version of the chart, %s",
                        faults.items[0]->message);
}

static bool has_reloaded_line(const script *lines, size_t index)
{
    while (++index < lines->count && lines->items[index].kind != LINE_SCENARIO)
        if (lines->items[index].kind == LINE_RELOADED)
            return true;
    return false;
}

static void plan_line(planner *p, plan_step *step)
{
    line_kind kind = step->line->kind;
    if (kind == LINE_SCENARIO)
        p->chart = p->first;
    else if (kind == LINE_RELOAD)
        p->chart = step->chart = find_reloaded(p, step->line);
    else if (!p->chart)
        return;
    else if ((kind == LINE_SET || kind == LINE_SEND) && p->spans_versions)
        plan_if_it_fits(p, step);
    else if (kind == LINE_SET)
        plan_set(p, step);
    else if (kind == LINE_SEND)
        plan_send(p, step);
    else if (kind == LINE_TICK)
        plan_tick(p, step);
    else if (kind == LINE_SHOW_VALUE || kind == LINE_EXPECT)
        plan_observation(p, step, kind == LINE_EXPECT ? MODEL_BOOL : MODEL_BROKEN);
    else if (kind == LINE_EXPECT_SAW || kind == LINE_EXPECT_NO)
        check_traced_names(p, step->line);
}

bool plan_make(plan *result, arena *memory, const scenario_chart *chart, const source *text,
               file_reader reader, diagnostics *problems)
{
    *result = (plan){0};
    // A list of its own, so that each fault counts even if the caller's list holds it from an earlier run.
    diagnostics own = {.memory = problems->memory};
    script lines = script_read(memory, text, chart->model->fps, &own);
    if (!lines.count && !own.count)
        diagnostics_warning(&own, CODE_SCENARIO, (span){text, 0, 0},
                            "this file has no commands, so it checks nothing");
    planner p = {
        .plan = result, .memory = memory, .problems = &own, .reader = reader, .first = chart, .chart = chart};
    result->steps = ARENA_ARRAY(memory, plan_step, lines.count);
    while (!memory->failed && result->step_count < lines.count && own.error_count <= ERROR_LIMIT) {
        plan_step *step = &result->steps[result->step_count];
        step->line = &lines.items[result->step_count];
        if (!result->step_count || step->line->kind == LINE_SCENARIO)
            p.spans_versions = has_reloaded_line(&lines, result->step_count);
        result->step_count++;
        plan_line(&p, step);
        const script_line *line = step->line;
        result->expects_states |=
            line->kind == LINE_EXPECT && step->expression && step->expression->uses & USES_IN;
        result->expects_fates |= line->traced_kind >= TRACE_HELD;
    }
    for (size_t i = 0; i < own.count; i++)
        ARRAY_APPEND(problems->memory, problems, own.items[i]);
    if (own.count)
        diagnostics_sort(problems);
    return !own.error_count && !memory->failed && !problems->memory->failed;
}

void plan_close(plan *checked)
{
    for (size_t i = 0; i < checked->reloaded.count; i++)
        if (checked->reloaded.items[i])
            scenario_chart_close(checked->reloaded.items[i]);
}
