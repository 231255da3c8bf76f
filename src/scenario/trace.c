// Writes the lines of a trace, as text or as JSON.
#include "scenario/trace.h"

#include "base/number.h"
#include "scenario/chart.h"

#include <string.h>

enum { WEIGHT_DECIMALS = 3 };

// A weight that is exactly half way, such as 0.0125, may lie just below that as a double.
#define WEIGHT_ERROR 1e-9

const char *trace_kind_word(trace_kind kind)
{
    static const char *const words[] = {
        [TRACE_ENTER] = "enter",       [TRACE_EXIT] = "exit",       [TRACE_EMIT] = "emit",
        [TRACE_DONE] = "done",         [TRACE_PLAY] = "play",       [TRACE_STOP] = "stop",
        [TRACE_FINISH] = "finish",     [TRACE_MARKER] = "marker",   [TRACE_OPEN] = "open",
        [TRACE_CLOSE] = "close",       [TRACE_STATES] = "states",   [TRACE_VALUE] = "value",
        [TRACE_SCENARIO] = "scenario", [TRACE_POSE] = "pose",       [TRACE_HELD] = "held",
        [TRACE_TAKEN] = "taken",       [TRACE_EXPIRED] = "expired", [TRACE_DISCARDED] = "discarded",
        [TRACE_IGNORED] = "ignored",   [TRACE_WHY] = "why",
    };
    return words[kind];
}

void trace_start(tracer *out, arena *memory, const scenario_options *options)
{
    *out = (tracer){.options = options,
                    .text = {.memory = memory},
                    .json = {.memory = memory},
                    .reason = {.memory = memory}};
}

static void json_add(tracer *out, const char *text)
{
    if (out->options->json)
        buffer_add(&out->json, text);
}

// Without a key, what follows is the next item of an array.
static void json_key(tracer *out, const char *key)
{
    if (!out->options->json)
        return;
    if (key)
        buffer_format(&out->json, ",\"%s\":", key);
    else if (out->json.length && buffer_text(&out->json)[out->json.length - 1] != '[')
        buffer_add_char(&out->json, ',');
}

static void json_literal(tracer *out, const char *key, const char *literal)
{
    json_key(out, key);
    json_add(out, literal);
}

static void json_string(tracer *out, const char *key, const char *text)
{
    json_key(out, key);
    if (out->options->json)
        buffer_add_json(&out->json, text);
}

static void begin_line(tracer *out, stance_time time, trace_kind kind)
{
    number_text milliseconds = number_milliseconds(time);
    buffer_truncate(&out->text, 0);
    buffer_add(&out->text, milliseconds.text);
    buffer_add_char(&out->text, ' ');
    out->words_start = out->text.length;
    buffer_add(&out->text, trace_kind_word(kind));

    buffer_truncate(&out->json, 0);
    json_add(out, "{\"time\":");
    json_add(out, milliseconds.text);
    json_string(out, "kind", trace_kind_word(kind));
}

static void end_line(tracer *out)
{
    const scenario_options *options = out->options;
    buffer_add_char(&out->text, '\n');
    json_add(out, "}\n");
    const buffer *line = options->json ? &out->json : &out->text;
    if (out->is_stopped || line->memory->failed)
        return;
    if (options->trace)
        buffer_add_bytes(options->trace, line->bytes, line->length);
    if (options->write)
        out->is_stopped = !options->write(options->context, line->bytes, line->length);
}

static void add_name(tracer *out, const char *key, const char *name)
{
    buffer_add_char(&out->text, ' ');
    buffer_add_name(&out->text, name);
    json_string(out, key, name);
}

static void add_path(tracer *out, const char *key, model_id state)
{
    buffer_add_char(&out->text, ' ');
    size_t start = out->text.length;
    model_add_path(&out->text, out->chart->model, state);
    json_string(out, key, buffer_text(&out->text) + start);
}

static void add_number(tracer *out, const char *key, const char *digits)
{
    buffer_format(&out->text, " %s %s", key, digits);
    json_literal(out, key, digits);
}

static void add_scalar(tracer *out, const char *key, model_type type, model_scalar value)
{
    const model *chart = out->chart->model;
    buffer_add_char(&out->text, ' ');
    size_t start = out->text.length;
    model_add_scalar(&out->text, chart, type, value);
    if (!out->options->json)
        return;
    if (type.kind == MODEL_ENUM)
        json_string(out, key, chart->enums.items[type.enumeration].members.items[value.integer].name);
    else if (type.kind == MODEL_DURATION)
        json_literal(out, key, number_milliseconds(value.flicks).text);
    else if (type.kind == MODEL_FLOAT)
        json_literal(out, key, number_shortest(value.real).text);
    else
        json_literal(out, key, buffer_text(&out->text) + start);
}

static void add_arguments(tracer *out, const stance_report *report)
{
    const model_message *signal = &out->chart->model->signals.items[report->index];
    json_literal(out, "arguments", "[");
    for (uint32_t i = 0; i < report->argument_count; i++) {
        model_type type = signal->parameters.items[i].type;
        add_scalar(out, NULL, type, chart_model_scalar(out->chart, type, report->arguments[i]));
    }
    json_add(out, "]");
}

static void add_playback(tracer *out, const stance_report *report)
{
    if (!out->options->json)
        return;
    json_literal(out, "fade", number_milliseconds(report->fade).text);
    if (report->kind != STANCE_REPORT_PLAY)
        return;
    json_literal(out, "start", number_milliseconds(report->start).text);
    json_literal(out, "rate", number_general(report->rate).text);
    json_literal(out, "loop", report->loop ? "true" : "false");
}

typedef struct report_form {
    uint32_t report_kind;
    trace_kind kind;
    bool has_layer;
    const char *name_key; // NULL if the line leaves out the report's name
} report_form;

static const report_form *form_of(const stance_report *report)
{
    static const report_form forms[] = {
        {STANCE_REPORT_ENTER, TRACE_ENTER, false, NULL},
        {STANCE_REPORT_EXIT, TRACE_EXIT, false, NULL},
        {STANCE_REPORT_EMIT, TRACE_EMIT, false, "signal"},
        {STANCE_REPORT_DONE, TRACE_DONE, false, NULL},
        {STANCE_REPORT_PLAY, TRACE_PLAY, true, "clip"},
        {STANCE_REPORT_STOP, TRACE_STOP, true, NULL},
        {STANCE_REPORT_FINISH, TRACE_FINISH, true, "clip"},
        {STANCE_REPORT_MARKER, TRACE_MARKER, true, "marker"},
        {STANCE_REPORT_OPEN, TRACE_OPEN, true, "window"},
        {STANCE_REPORT_CLOSE, TRACE_CLOSE, true, "window"},
        {STANCE_REPORT_HELD, TRACE_HELD, false, "event"},
        {STANCE_REPORT_TAKEN, TRACE_TAKEN, false, "event"},
        {STANCE_REPORT_EXPIRED, TRACE_EXPIRED, false, "event"},
        {STANCE_REPORT_DISCARDED, TRACE_DISCARDED, false, "event"},
        {STANCE_REPORT_IGNORED, TRACE_IGNORED, false, "event"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (forms[i].report_kind == report->kind)
            return &forms[i];
    return NULL;
}

bool trace_report(tracer *out, const stance_report *report)
{
    const report_form *form = form_of(report);
    if (!form)
        return false;
    begin_line(out, report->time, form->kind);
    if (form->has_layer)
        add_name(out, "layer", report->layer_name);
    if (form->name_key)
        add_name(out, form->name_key, report->name);
    if (form->kind == TRACE_ENTER || form->kind == TRACE_EXIT)
        add_path(out, "state", out->chart->model->numbered_states.items[report->index]);
    else if (form->kind == TRACE_EMIT)
        add_arguments(out, report);
    else if (form->kind == TRACE_PLAY || form->kind == TRACE_STOP)
        add_playback(out, report);
    if (form->kind < TRACE_HELD || out->options->why)
        end_line(out);
    else
        buffer_add_char(&out->text, '\n');
    return true;
}

void trace_reason(tracer *out, const stance_report *report, const model_transition *line, const char *reason)
{
    begin_line(out, report->time, TRACE_WHY);
    json_string(out, "event", report->name);
    if (line) {
        const char *file = path_file_name(line->span.source->path);
        number_text number = number_fixed(span_position(line->span).line, 0);
        buffer_add_char(&out->text, ' ');
        buffer_add_printable(&out->text, file, strlen(file));
        buffer_format(&out->text, ":%s in", number.text);
        json_string(out, "file", line->span.source->path);
        json_literal(out, "line", number.text);
        add_path(out, "state", line->source);
        buffer_add_char(&out->text, ':');
    }
    buffer_format(&out->text, " %s", reason);
    json_string(out, "reason", reason);
    end_line(out);
}

void trace_scenario(tracer *out, const char *name)
{
    begin_line(out, 0, TRACE_SCENARIO);
    buffer_format(&out->text, " \"%s\"", name);
    json_string(out, "name", name);
    end_line(out);
}

void trace_value(tracer *out, stance_time time, const char *name, const char *spelling, model_type type,
                 model_scalar value)
{
    begin_line(out, time, TRACE_VALUE);
    buffer_format(&out->text, " %s", spelling);
    json_string(out, "name", name);
    json_string(out, "type", model_type_name(out->chart->model, type));
    add_scalar(out, "value", type, value);
    end_line(out);
}

void trace_states(tracer *out, stance_time time, const model_ids *leaves)
{
    begin_line(out, time, TRACE_STATES);
    json_literal(out, "states", "[");
    for (size_t i = 0; i < leaves->count; i++)
        add_path(out, NULL, leaves->items[i]);
    json_add(out, "]");
    end_line(out);
}

void trace_sample(tracer *out, stance_time time, const stance_sample *sample)
{
    begin_line(out, time, TRACE_POSE);
    add_name(out, "layer", sample->layer_name);
    add_name(out, "clip", sample->clip_name);
    add_number(out, "at", number_milliseconds(sample->time).text);
    add_number(out, "frame", number_fixed(sample->frame, 0).text);
    add_number(out, "weight", number_fixed(sample->weight + WEIGHT_ERROR, WEIGHT_DECIMALS).text);
    end_line(out);
}
