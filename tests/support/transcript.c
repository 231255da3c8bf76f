// Turns reports and the answers to queries into exact text, and checks their ranges.
#include "support/transcript.h"
#include "support/random_script.h"
#include "support/require.h"

#include <float.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SAMPLES = 64, MAX_TIMERS = 64, FIRST_CAPACITY = 4096 };

// Weights are sums of rounded numbers.
#define WEIGHT_SLACK 1.01

void transcript_open(transcript *log)
{
    *log = (transcript){.text = calloc(FIRST_CAPACITY, 1), .capacity = FIRST_CAPACITY};
    REQUIRE(log->text);
}

// Windows has no stream into memory, and its temporary files cannot be relied on.
void transcript_add(transcript *log, const char *format, ...)
{
    for (;;) {
        va_list arguments;
        va_start(arguments, format);
        const int length = vsnprintf(log->text + log->size, log->capacity - log->size, format, arguments);
        va_end(arguments);
        REQUIRE(length >= 0);
        if ((size_t)length < log->capacity - log->size) {
            log->size += (size_t)length;
            return;
        }
        log->capacity = 2 * (log->capacity + (size_t)length);
        char *grown = realloc(log->text, log->capacity);
        REQUIRE(grown);
        log->text = grown;
    }
}

void transcript_write(const char *text, size_t length, void *log)
{
    transcript_add(log, "%.*s", (int)length, text);
}

const char *transcript_text(const transcript *log)
{
    return log->text;
}

void transcript_close(transcript *log)
{
    free(log->text);
}

void transcript_restart(transcript *log)
{
    transcript_close(log);
    transcript_open(log);
}

// A value as one exact number.
static int64_t bits_of(const stance_value *value)
{
    REQUIRE(value->type <= STANCE_ENUM);
    return value->type == STANCE_BOOL    ? value->as.boolean
           : value->type <= STANCE_FLOAT ? value->as.integer
                                         : value->as.duration;
}

static void follow_window(transcript *log, const stance_report *report)
{
    open_window heard = {report->layer, report->id, report->instance.slot, report->instance.generation};
    size_t found = 0;
    while (found < log->open_count && memcmp(&log->open[found], &heard, sizeof heard) != 0)
        found++;
    REQUIRE((report->kind == STANCE_REPORT_OPEN) == (found == log->open_count));
    if (report->kind == STANCE_REPORT_CLOSE)
        log->open[found] = log->open[--log->open_count];
    else if (log->open_count < TRANSCRIPT_MAX_WINDOWS)
        log->open[log->open_count++] = heard;
    else
        log->ignores_windows = true;
}

void require_windows_closed(const transcript *log)
{
    REQUIRE(log->ignores_windows || log->open_count == 0);
}

void transcript_add_report(const stance_report *report, void *context)
{
    static const char *const words[] = {"play",  "stop",       "emit",    "marker",    "open",
                                        "close", "finish",     "done",    "error",     "enter",
                                        "exit",  "transition", "rate",    "despawn",   "lost",
                                        "held",  "taken",      "expired", "discarded", "ignored"};
    transcript *log = context;
    REQUIRE(report->kind < sizeof words / sizeof *words && report->time >= 0 && report->fade >= 0);
    REQUIRE(report->name && report->layer_name && report->file);
    transcript_add(log, "%" PRId64 " %s %s %s", report->time, words[report->kind], report->layer_name,
                   report->name);
    if (report->kind <= STANCE_REPORT_STOP || report->kind == STANCE_REPORT_RATE)
        transcript_add(log, " after %" PRIx64 " fade %" PRId64 " start %" PRId64 " rate %.17g loop %u",
                       report->previous, report->fade, report->start, report->rate, report->loop);
    for (uint32_t i = 0; i < report->argument_count; i++)
        transcript_add(log, " %" PRId64, bits_of(&report->arguments[i]));
    transcript_add(log, "\n");
    if (!log->ignores_windows && (report->kind == STANCE_REPORT_OPEN || report->kind == STANCE_REPORT_CLOSE))
        follow_window(log, report);
}

void require_legal_states(stance_instance instance, bool has_ticked)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    uint32_t count = stance_chart_count(chart, STANCE_ITEM_STATE);
    struct {
        uint32_t children, active_children;
    } *tallies = calloc(count, sizeof *tallies);
    REQUIRE(tallies);
    size_t active = 0;
    for (uint32_t i = count; i--;) {
        stance_item state = chart_item_at(chart, STANCE_ITEM_STATE, i);
        bool is_active = stance_in(instance, state.id), is_parallel = state.flags & STANCE_IS_PARALLEL;
        uint32_t needed = !is_active ? 0 : is_parallel ? tallies[i].children : tallies[i].children > 0;
        REQUIRE(has_ticked ? tallies[i].active_children == needed : tallies[i].active_children <= needed);
        active += is_active;
        if (i > 0) {
            tallies[state.parent].children++;
            tallies[state.parent].active_children += is_active;
        }
    }
    REQUIRE(stance_active_states(instance, NULL, 0, sizeof(stance_item)) == active &&
            (active || !has_ticked));
    free(tallies);
}

static void add_state(transcript *log, stance_instance instance, const stance_item *state)
{
    stance_time elapsed = stance_elapsed(instance, state->id);
    REQUIRE(elapsed >= 0 && elapsed <= stance_clock(instance));
    if (stance_in(instance, state->id))
        transcript_add(log, " %s %" PRId64, state->name, elapsed);
}

static stance_status get_by_type(stance_instance instance, stance_id id, stance_value *value)
{
    switch (value->type) {
    case STANCE_BOOL:
        return stance_get_bool(instance, id, &value->as.boolean);
    case STANCE_INT:
        return stance_get_int(instance, id, &value->as.integer);
    case STANCE_FLOAT:
        return stance_get_float(instance, id, &value->as.real);
    case STANCE_DURATION:
        return stance_get_duration(instance, id, &value->as.duration);
    default:
        return stance_get_enum(instance, id, &value->as.member);
    }
}

static void add_value(transcript *log, stance_instance instance, const stance_item *item)
{
    stance_value value, typed = {.type = item->type};
    REQUIRE(stance_get(instance, item->id, &value) == STANCE_OK && value.type == item->type);
    REQUIRE(get_by_type(instance, item->id, &typed) == STANCE_OK && bits_of(&typed) == bits_of(&value));
    if (bits_of(&value) && !(log->ignores_predicates && (item->flags & STANCE_IS_PREDICATE)))
        transcript_add(log, " %s=%" PRId64, item->name, bits_of(&value));
}

static void add_layer(transcript *log, stance_instance instance, const stance_item *layer)
{
    float progress = stance_progress(instance, layer->id);
    REQUIRE(progress >= 0 && progress <= 1);
    if (progress > 0)
        transcript_add(log, " progress(%s)=%.17g", layer->name, (double)progress);
    if (stance_finished(instance, layer->id))
        transcript_add(log, " finished(%s)", layer->name);
    stance_time remaining = stance_remaining(instance, layer->id);
    REQUIRE(remaining >= 0);
    if (remaining > 0)
        transcript_add(log, " remaining(%s)=%" PRId64, layer->name, remaining);
}

static void add_motion(transcript *log, stance_instance instance, const stance_item *motion)
{
    float x = 0, y = 0;
    REQUIRE(!stance_get_blend_point(instance, motion->id, &x, &y) == !!(motion->flags & STANCE_IS_BLEND));
    if (!stance_playing(instance, motion->id))
        return;
    transcript_add(log, " playing(%s)", motion->name);
    if ((motion->flags & STANCE_IS_BLEND) && !log->ignores_predicates)
        transcript_add(log, " by %.17g %.17g", (double)x, (double)y);
}

static void add_window(transcript *log, stance_instance instance, const stance_item *window)
{
    const stance_chart *chart = stance_group_chart(instance.group);
    bool is_open = false;
    for (uint32_t i = 0; i < stance_chart_count(chart, STANCE_ITEM_LAYER); i++) {
        stance_item layer = chart_item_at(chart, STANCE_ITEM_LAYER, i);
        if (stance_layer_during(instance, layer.id, window->id)) {
            transcript_add(log, " during(%s.%s)", layer.name, window->name);
            is_open = true;
        }
    }
    REQUIRE(stance_during(instance, window->id) == is_open);
}

static void add_curve(transcript *log, stance_instance instance, const stance_item *curve)
{
    double value = stance_curve(instance, curve->id);
    float by_slot;
    REQUIRE(stance_group_curve(instance.group, curve->id, instance.slot, &by_slot, 1, 0) == STANCE_OK);
    REQUIRE(by_slot == (float)value || value > FLT_MAX || value < -FLT_MAX);
    transcript_add(log, " curve(%s)=%.17g", curve->name, value);
}

static void add_travel(transcript *log, stance_instance instance, const stance_item *travel)
{
    double value = stance_travel(instance, travel->id);
    float by_slot;
    REQUIRE(stance_group_travel(instance.group, travel->id, instance.slot, &by_slot, 1, 0) == STANCE_OK);
    REQUIRE(by_slot == (float)value || value > FLT_MAX || value < -FLT_MAX);
    if (!log->ignores_travels)
        transcript_add(log, " travel(%s)=%.17g", travel->name, value);
}

static void add_named_timer(transcript *log, stance_instance instance, const stance_item *timer)
{
    stance_time left = stance_timer_left(instance, timer->id);
    REQUIRE(left >= 0);
    if (left > 0)
        transcript_add(log, " running(%s)=%" PRId64, timer->name, left);
}

static void add_timers(transcript *log, stance_instance instance)
{
    stance_timer timers[MAX_TIMERS];
    size_t count = stance_timers(instance, timers, MAX_TIMERS, sizeof *timers);
    for (size_t i = 0; i < count && i < MAX_TIMERS; i++) {
        REQUIRE(timers[i].left >= 0 && stance_in(instance, timers[i].state));
        transcript_add(log, " timer %" PRId64, timers[i].left);
    }
}

static bool is_near(double a, double b, double slack)
{
    return a - b <= FLT_EPSILON + slack && b - a <= FLT_EPSILON + slack;
}

static void add_pose(transcript *log, stance_instance instance)
{
    stance_sample samples[MAX_SAMPLES], by_slot[MAX_SAMPLES];
    size_t count = stance_pose(instance, samples, MAX_SAMPLES, sizeof *samples);
    REQUIRE(stance_group_pose(instance.group, instance.slot, 1, by_slot, MAX_SAMPLES, sizeof *by_slot) ==
            count);
    stance_compact_sample compact[MAX_SAMPLES];
    REQUIRE(stance_group_compact_pose(instance.group, instance.slot, 1, compact, MAX_SAMPLES) == count);
    for (size_t i = 0; i < count && i < MAX_SAMPLES; i++) {
        const stance_sample *it = &samples[i];
        stance_item clip =
            chart_item_at(stance_group_chart(instance.group), STANCE_ITEM_MOTION, it->clip_index);
        REQUIRE(by_slot[i].clip == it->clip && by_slot[i].time == it->time &&
                by_slot[i].slot == instance.slot);
        REQUIRE(compact[i].clip_index == it->clip_index && compact[i].layer_index == it->layer_index &&
                is_near(compact[i].weight, it->weight, 0));
        // The full sample's phase is that of a whole flick.
        REQUIRE(is_near(compact[i].phase, it->phase, 1 / (double)clip.length));
        REQUIRE(it->time >= 0 && it->time <= clip.length && it->phase >= 0 && it->phase <= 1);
        REQUIRE(it->weight > 0 && it->weight <= WEIGHT_SLACK);
        transcript_add(log,
                       "pose %s %s at %" PRId64
                       " phase %.17g rate %.17g weight %.17g frame %u cycles %u flags %x\n",
                       it->layer_name, it->clip_name, it->time, it->phase, it->rate, it->weight, it->frame,
                       it->cycles, it->flags);
    }
}

void transcript_add_state(transcript *log, stance_instance instance)
{
    static const struct {
        uint32_t kind;
        void (*add)(transcript *, stance_instance, const stance_item *);
    } queries[] = {{STANCE_ITEM_STATE, add_state},   {STANCE_ITEM_VALUE, add_value},
                   {STANCE_ITEM_LAYER, add_layer},   {STANCE_ITEM_MOTION, add_motion},
                   {STANCE_ITEM_WINDOW, add_window}, {STANCE_ITEM_CURVE, add_curve},
                   {STANCE_ITEM_TRAVEL, add_travel}, {STANCE_ITEM_TIMER, add_named_timer}};
    const stance_chart *chart = stance_group_chart(instance.group);
    REQUIRE(stance_time_scale(instance) >= 0);
    transcript_add(log, "%" PRId64 " %s", stance_clock(instance), stance_done(instance) ? "ended" : "state");
    for (size_t i = 0; i < sizeof queries / sizeof *queries; i++) {
        stance_item item;
        for (uint32_t k = 0; stance_chart_item(chart, queries[i].kind, k, &item, sizeof item) == STANCE_OK;
             k++)
            queries[i].add(log, instance, &item);
    }
    add_timers(log, instance);
    transcript_add(log, "\n");
    add_pose(log, instance);
}
