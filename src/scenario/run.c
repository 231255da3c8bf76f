// Plays the steps of a checked scenario on the runtime.
#include "scenario/scenario.h"

#include "base/number.h"
#include "scenario/chart.h"
#include "scenario/coverage.h"
#include "scenario/observe.h"
#include "scenario/watch.h"
#include "scenario/why.h"

#include <string.h>

// The runtime holds a tick's reports until it ends. How time is cut changes nothing, so a longer tick than
// this is played in pieces.
#define LONGEST_PIECE (60 * STANCE_SECOND)

typedef struct saved_bytes {
    void *bytes;
    size_t size, capacity;
} saved_bytes;

typedef struct runner {
    arena *memory;
    diagnostics *problems;
    const scenario_options *options;
    const scenario_chart *first;
    const plan *plan;
    const script_line *line;
    stance_group *group;
    observer hero;
    tracer trace;
    watch watch;
    explainer why;
    coverage_counter counter;
    uint64_t work;
    bool is_out_of_work;

    uint32_t scenario_number;
    bool has_failed;   // this scenario has
    bool is_abandoned; // and its other lines are skipped
    name_map broken_nevers;
    buffer scratch;

    const scenario_chart *saved_on;
    span edited_at;             // the latest `reload` or `restore`
    saved_bytes snapshot, save; // the second, by names, is for a `restore` after a `reload`
} runner;

static bool is_stopped(const runner *r)
{
    return r->memory->failed || r->trace.is_stopped || r->is_out_of_work;
}

static buffer *fresh_scratch(runner *r)
{
    buffer_truncate(&r->scratch, 0);
    return &r->scratch;
}

PRINTF_LIKE(3, 4) static diagnostic *fail(runner *r, diagnostic_code code, const char *format, ...)
{
    r->has_failed = true;
    va_list arguments;
    va_start(arguments, format);
    diagnostic *item = diagnostics_add(r->problems, SEVERITY_ERROR, code, r->line->place, format, arguments);
    va_end(arguments);
    return item;
}

// A loop and a `never` come with a report, which says more than their status.
static void check(runner *r, stance_status status)
{
    if (status == STANCE_ERROR_MEMORY) {
        r->memory->failed = true;
    } else if (status != STANCE_OK && status != STANCE_ERROR_LOOP && status != STANCE_ERROR_NEVER) {
        fail(r, CODE_SCENARIO, "the runtime refuses this: %s", stance_status_message(status));
        r->is_abandoned = true;
    }
}

static void report_never(runner *r, const stance_report *report)
{
    const scenario_chart *chart = r->hero.chart;
    stance_item never = {.name = "", .file = ""};
    stance_chart_item(chart->loaded, STANCE_ITEM_NEVER, report->index, &never, sizeof never);
    buffer_format(fresh_scratch(r), "%u %s", (unsigned)report->index, never.name);
    if (name_map_find(&r->broken_nevers, r->scenario_number, buffer_text(&r->scratch)) != NAME_MISSING)
        return;
    const char *key = arena_string(r->memory, buffer_text(&r->scratch));
    if (!key || !name_map_set(r->memory, &r->broken_nevers, r->scenario_number, key, 0))
        return;

    diagnostic *item = fail(r, CODE_NEVER, "a 'never' line is true at %s%s%s",
                            number_duration(report->time).text, *never.name ? ": " : "", never.name);
    const model *names = chart->model;
    if (report->index < names->nevers.count && names->nevers.items[report->index].span.source)
        diagnostic_relate(r->problems, item, names->nevers.items[report->index].span, "this is the claim");
    else if (never.line)
        diagnostic_help(r->problems, item, "it is line %u of %s", (unsigned)never.line,
                        *never.file ? never.file : "the chart");
    else
        diagnostic_help(r->problems, item, "it is number %u in a table without source lines",
                        (unsigned)report->index + 1);
}

static void report_loss(runner *r, const stance_report *report)
{
    static const char *const subjects[] = {
        [STANCE_ITEM_VALUE] = "the value of",         [STANCE_ITEM_STATE] = "the active state",
        [STANCE_ITEM_EVENT] = "the waiting event",    [STANCE_ITEM_MOTION] = "the playing clip",
        [STANCE_ITEM_TIMER] = "the running timer of", [STANCE_ITEM_HISTORY] = "the record of the history"};
    diagnostics_warning(r->problems, CODE_LOST, r->edited_at, "%s '%s' is lost in this version of the chart",
                        subjects[report->item_kind], report->name);
}

static void hear_report(const stance_report *report, void *context)
{
    runner *r = context;
    if (r->is_abandoned || is_stopped(r))
        return;
    if (r->counter.coverage && r->hero.chart == r->first)
        coverage_count(&r->counter, report);
    if (STANCE_REPORTS(report->kind) & STANCE_REPORTS_EVENTS) {
        trace_report(&r->trace, report);
        if (r->options->why || r->plan->expects_fates)
            watch_line(&r->watch, &r->trace);
        why_trace(&r->why, &r->trace, report);
    } else if (trace_report(&r->trace, report)) {
        watch_line(&r->watch, &r->trace);
    } else if (report->kind == STANCE_REPORT_LOST) {
        report_loss(r, report);
    } else if (report->kind == STANCE_REPORT_ERROR && report->status == STANCE_ERROR_NEVER) {
        report_never(r, report);
    } else if (report->kind == STANCE_REPORT_ERROR) {
        fail(r, report->status == STANCE_ERROR_LOOP ? CODE_LOOP : CODE_SCENARIO, "at %s, %s",
             number_duration(report->time).text, report->name);
        r->is_abandoned = true;
    }
}

static void start_scenario(runner *r)
{
    stance_allocator room;
    bool explains = r->options->why || r->plan->expects_states;
    stance_group_options options = {
        .size = sizeof options,
        .flags = r->options->group_flags | STANCE_GROUP_CHECK_NEVER,
        .capacity = 1,
        .reports = STANCE_REPORTS_DEFAULT | STANCE_REPORTS(STANCE_REPORT_ENTER) |
                   STANCE_REPORTS(STANCE_REPORT_EXIT) | STANCE_REPORTS(STANCE_REPORT_LOST) |
                   (explains || r->plan->expects_fates ? STANCE_REPORTS_EVENTS : 0) |
                   (r->counter.coverage ? STANCE_REPORTS(STANCE_REPORT_TRANSITION) : 0),
        .allocator = chart_allocator(r->memory, &room),
        .context = r,
        .on_report = hear_report,
    };
    r->scenario_number++;
    r->has_failed = r->is_abandoned = false;
    r->hero.chart = r->trace.chart = r->first;
    observe_start_travels(&r->hero);
    r->group = stance_group_create(r->first->loaded, &options, NULL);
    r->hero.instance = r->group ? stance_spawn(r->group, NULL) : (stance_instance){0};
    check(r, stance_alive(r->hero.instance) ? stance_set_seed(r->hero.instance, 0) : STANCE_ERROR_MEMORY);
    if (explains && stance_alive(r->hero.instance))
        why_follow(&r->why, &r->hero, r->options->why);
}

static void run_tick(runner *r, stance_time duration)
{
    r->work += 1 + (uint64_t)(duration / STANCE_MILLISECOND);
    r->is_out_of_work = r->options->work_limit && r->work > r->options->work_limit;
    while (!r->is_abandoned && !is_stopped(r)) {
        stance_time piece = duration < LONGEST_PIECE ? duration : LONGEST_PIECE;
        check(r, stance_tick(r->group, piece));
        observe_add_travels(&r->hero);
        duration -= piece;
        if (!duration)
            return;
    }
}

static void show_pose(runner *r)
{
    observe_pose(&r->hero);
    for (size_t i = 0; i < r->hero.pose.count; i++)
        trace_sample(&r->trace, stance_clock(r->hero.instance), &r->hero.pose.items[i]);
}

static void expect_true(runner *r, const model_expression *condition)
{
    if (observe_value(&r->hero, condition).integer)
        return;
    observe_describe_values(&r->hero, condition, fresh_scratch(r));
    diagnostic *item = fail(r, CODE_FAILED_EXPECT, "this is false at %s%s",
                            number_duration(stance_clock(r->hero.instance)).text, buffer_text(&r->scratch));
    observe_describe_states(&r->hero, fresh_scratch(r));
    diagnostic_help(r->problems, item, "%s", buffer_text(&r->scratch));
    why_relate_ways_in(&r->why, r->problems, item, condition);
}

static void expect_line(runner *r, bool wanted)
{
    const char *seen = watch_answer(&r->watch, r->line->name);
    if ((seen != NULL) == wanted)
        return;
    watch_describe(&r->watch, fresh_scratch(r));
    diagnostic *item = seen ? fail(r, CODE_FAILED_EXPECT, "the last tick has the line '%s'", seen)
                            : fail(r, CODE_FAILED_EXPECT, "the last tick has no '%s'; %s", r->line->name,
                                   buffer_text(&r->scratch));
    if (!stance_alive(r->hero.instance))
        return;
    observe_describe_states(&r->hero, fresh_scratch(r));
    diagnostic_help(r->problems, item, "%s", buffer_text(&r->scratch));
}

static stance_status write_state(runner *r, saved_bytes *to)
{
    return to == &r->save ? stance_save(r->hero.instance, to->bytes, to->capacity, &to->size, 0)
                          : stance_snapshot(r->hero.instance, to->bytes, to->capacity, &to->size, 0);
}

static void save_to(runner *r, saved_bytes *to)
{
    stance_status status = write_state(r, to);
    if (status == STANCE_ERROR_BUFFER) {
        to->capacity = 2 * to->size;
        to->bytes = arena_allocate(r->memory, to->capacity);
        status = to->bytes ? write_state(r, to) : STANCE_ERROR_MEMORY;
    }
    check(r, status);
}

static void save(runner *r)
{
    r->saved_on = r->hero.chart;
    save_to(r, &r->snapshot);
    if (r->plan->reloaded.count)
        save_to(r, &r->save);
    coverage_save(&r->counter);
}

static void restore(runner *r)
{
    stance_instance hero = r->hero.instance;
    r->edited_at = r->line->place;
    check(r, r->saved_on == r->hero.chart
                 ? stance_restore(hero, r->snapshot.bytes, r->snapshot.size, 0)
                 : stance_load_save(hero, r->save.bytes, r->save.size, STANCE_SAVE_ANY_CHART));
    coverage_restore(&r->counter);
}

// The ticks of a recording are on the instance's own clock, so its scale must not apply again.
static void load(runner *r)
{
    r->edited_at = r->line->place;
    check(r, stance_load_save(r->hero.instance, r->line->name, (size_t)r->line->number, 0));
    stance_set_time_scale(r->hero.instance, 1);
}

static void reload(runner *r, const scenario_chart *chart)
{
    r->edited_at = r->line->place;
    check(r, stance_group_reload(r->group, chart->loaded));
    r->hero.chart = r->trace.chart = chart;
}

static void run_step(runner *r, size_t index)
{
    const plan_step *step = &r->plan->steps[index];
    const script_line *line = r->line = step->line;
    stance_instance hero = r->hero.instance;
    switch (line->kind) {
    case LINE_SCENARIO:
        watch_begin(&r->watch, r->plan, index);
        trace_scenario(&r->trace, line->name);
        break;
    case LINE_SEED:
        check(r, stance_set_seed(hero, line->number));
        break;
    case LINE_SET:
        check(r, stance_set(hero, step->id, step->values));
        break;
    case LINE_SEND:
        check(r, stance_send(hero, step->id, step->values, step->value_count));
        break;
    case LINE_TICK:
        watch_begin(&r->watch, r->plan, index);
        observe_start_travels(&r->hero);
        for (uint64_t i = 0; i < line->number && !r->is_abandoned && !is_stopped(r); i++)
            run_tick(r, step->duration);
        break;
    case LINE_SHOW_STATES:
        observe_leaves(&r->hero);
        trace_states(&r->trace, stance_clock(hero), &r->hero.leaves);
        break;
    case LINE_SHOW_POSE:
        show_pose(r);
        break;
    case LINE_SHOW_VALUE:
        trace_value(&r->trace, stance_clock(hero), line->name, line->spelling, step->expression->type,
                    observe_value(&r->hero, step->expression));
        break;
    case LINE_EXPECT:
        expect_true(r, step->expression);
        break;
    case LINE_EXPECT_SAW:
    case LINE_EXPECT_NO:
        expect_line(r, line->kind == LINE_EXPECT_SAW);
        break;
    case LINE_SAVE:
        save(r);
        break;
    case LINE_RESTORE:
        restore(r);
        break;
    case LINE_RELOAD:
        reload(r, step->chart);
        break;
    case LINE_LOAD:
        load(r);
        break;
    case LINE_RELOADED:
        break;
    case LINE_DESPAWN:
        watch_begin(&r->watch, r->plan, index);
        check(r, stance_despawn(hero));
        break;
    }
}

// Runs the scenario that starts at step `index`, and returns where the next one starts.
static size_t run_scenario(runner *r, size_t index)
{
    r->line = r->plan->steps[index].line;
    start_scenario(r);
    do {
        if (!r->is_abandoned && !is_stopped(r) && !r->plan->steps[index].is_skipped)
            run_step(r, index);
    } while (++index < r->plan->step_count && r->plan->steps[index].line->kind != LINE_SCENARIO);
    stance_group_destroy(r->group);
    return index;
}

static scenario_result run_plan(runner *r)
{
    scenario_result result = {0};
    for (size_t index = 0; index < r->plan->step_count && !is_stopped(r);) {
        index = run_scenario(r, index);
        result.failed += r->has_failed;
        result.passed += !r->has_failed && !is_stopped(r);
    }
    result.outcome = is_stopped(r) ? SCENARIO_STOPPED : result.failed ? SCENARIO_FAILED : SCENARIO_PASSED;
    return result;
}

scenario_result scenario_run(arena *memory, const scenario_chart *chart, const source *text,
                             const scenario_options *options, diagnostics *problems)
{
    plan checked;
    scenario_result result = {.outcome = SCENARIO_REJECTED};
    if (plan_make(&checked, memory, chart, text, options->reader, problems)) {
        runner r = {
            .memory = memory, .problems = problems, .options = options, .first = chart, .plan = &checked};
        r.hero.memory = r.watch.memory = r.scratch.memory = memory;
        trace_start(&r.trace, memory, options);
        if (options->coverage)
            coverage_begin(&r.counter, options->coverage, memory, chart);
        result = run_plan(&r);
    }
    plan_close(&checked);
    if (memory->failed || problems->memory->failed)
        result.outcome = SCENARIO_STOPPED;
    return result;
}
