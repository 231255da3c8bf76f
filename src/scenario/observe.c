// Reads a running instance through the runtime's public getters.
#include "scenario/observe.h"

#include "scenario/chart.h"

#include <float.h>
#include <string.h>

enum { DESCRIBED_VALUE_LIMIT = 12, DESCRIBED_STATE_LIMIT = 24 };

static model_scalar from_bool(bool value)
{
    return (model_scalar){.integer = value};
}

// A clip's total weight in the pose, or the phase of its heaviest sample; 0 if it has none.
static model_scalar read_pose(observer *o, const model_expression *leaf)
{
    double total = 0, heaviest = -1, phase = 0;
    observe_pose(o);
    for (size_t i = 0; i < o->pose.count; i++) {
        const stance_sample *sample = &o->pose.items[i];
        if (sample->clip_index != o->chart->model->motions.items[leaf->id].number)
            continue;
        total += sample->weight;
        if (sample->weight > heaviest) {
            heaviest = sample->weight;
            phase = sample->phase;
        }
    }
    return (model_scalar){.real = (float)(leaf->operation == MODEL_WEIGHT ? total : phase)};
}

void observe_start_travels(observer *o)
{
    const model_names *travels = &o->chart->model->travels;
    o->travelled.count = 0;
    for (size_t i = 0; i < travels->count; i++)
        ARRAY_APPEND(o->memory, &o->travelled, ((travel_sum){stance_id_of(travels->items[i].name), 0}));
}

void observe_add_travels(observer *o)
{
    for (size_t i = 0; i < o->travelled.count; i++)
        o->travelled.items[i].sum += stance_travel(o->instance, o->travelled.items[i].travel);
}

// A chart's floats are never infinite.
static model_scalar from_double(double value)
{
    return (model_scalar){.real = value >= -FLT_MAX && value <= FLT_MAX ? (float)value : 0};
}

static model_scalar read_travel(const observer *o, stance_id travel)
{
    for (size_t i = 0; i < o->travelled.count; i++)
        if (o->travelled.items[i].travel == travel)
            return from_double(o->travelled.items[i].sum);
    return from_double(0);
}

static model_scalar read_leaf(void *context, const model_expression *leaf)
{
    observer *o = context;
    const model *chart = o->chart->model;
    stance_value value = {0};
    switch (leaf->operation) {
    case MODEL_VALUE:
        stance_get(o->instance, stance_id_of(chart->values.items[leaf->id].name), &value);
        return chart_model_scalar(o->chart, leaf->type, value);
    case MODEL_IN:
        return from_bool(stance_in(o->instance, o->chart->state_ids[leaf->id]));
    case MODEL_FINISHED:
        return from_bool(stance_finished(o->instance, stance_id_of(chart->layers.items[leaf->id].name)));
    case MODEL_PLAYING:
        return from_bool(stance_playing(o->instance, stance_id_of(chart->motions.items[leaf->id].name)));
    case MODEL_DURING:
        return from_bool(stance_during(o->instance, stance_id_of(chart->windows.items[leaf->id].name)));
    case MODEL_DURING_ON:
        return from_bool(stance_layer_during(o->instance, stance_id_of(chart->layers.items[leaf->layer].name),
                                             stance_id_of(chart->windows.items[leaf->id].name)));
    case MODEL_RUNNING:
        return from_bool(stance_timer_left(o->instance, stance_id_of(chart->timers.items[leaf->id].name)) >
                         0);
    case MODEL_ELAPSED:
        return (model_scalar){.flicks = stance_elapsed(o->instance, o->chart->state_ids[leaf->id])};
    case MODEL_PROGRESS:
        return (model_scalar){
            .real = stance_progress(o->instance, stance_id_of(chart->layers.items[leaf->id].name))};
    case MODEL_REMAINING:
        return (model_scalar){
            .flicks = stance_remaining(o->instance, stance_id_of(chart->layers.items[leaf->id].name))};
    case MODEL_CURVE:
        return from_double(stance_curve(o->instance, stance_id_of(chart->curves.items[leaf->id].name)));
    case MODEL_TRAVEL:
        return read_travel(o, stance_id_of(chart->travels.items[leaf->id].name));
    case MODEL_WEIGHT:
    case MODEL_PHASE:
        return read_pose(o, leaf);
    default:
        return (model_scalar){0};
    }
}

model_scalar observe_value(observer *o, const model_expression *expression)
{
    return model_evaluate(expression, read_leaf, o);
}

void observe_leaves(observer *o)
{
    size_t count = stance_active_states(o->instance, NULL, 0, sizeof(stance_item));
    o->active.count = 0;
    o->active.count = ARRAY_RESERVE(o->memory, &o->active, count) ? count : 0;
    stance_active_states(o->instance, o->active.items, o->active.count, sizeof(stance_item));
    o->leaves.count = 0;
    for (size_t i = 0; i < o->active.count; i++) {
        model_id state = o->chart->model->numbered_states.items[o->active.items[i].index];
        if (state != MODEL_ROOT && !o->chart->model->states.items[state].children.count)
            ARRAY_APPEND(o->memory, &o->leaves, state);
    }
}

void observe_pose(observer *o)
{
    size_t count = stance_pose(o->instance, NULL, 0, sizeof(stance_sample));
    o->pose.count = 0;
    o->pose.count = ARRAY_RESERVE(o->memory, &o->pose, count) ? count : 0;
    stance_pose(o->instance, o->pose.items, o->pose.count, sizeof(stance_sample));
}

typedef struct description {
    buffer *out;
    span told[DESCRIBED_VALUE_LIMIT];
    size_t count;
} description;

static bool same_text(span a, span b)
{
    return a.end - a.start == b.end - b.start &&
           memcmp(a.source->text + a.start, b.source->text + b.start, a.end - a.start) == 0;
}

static void describe_value(observer *o, const model_expression *expression, description *d)
{
    span place = expression->span;
    for (size_t i = 0; i < d->count; i++)
        if (same_text(d->told[i], place))
            return;
    buffer_add(d->out, d->count ? ", " : ": ");
    d->told[d->count++] = place;
    buffer_add_bytes(d->out, place.source->text + place.start, place.end - place.start);
    buffer_add(d->out, " is ");
    model_add_scalar(d->out, o->chart->model, expression->type, observe_value(o, expression));
}

static void describe_within(observer *o, const model_expression *expression, description *d)
{
    if (d->count == DESCRIBED_VALUE_LIMIT)
        return;
    bool is_read = !expression->operand_count && expression->operation != MODEL_CONSTANT;
    if ((is_read || expression->is_substituted) && expression->span.source)
        describe_value(o, expression, d);
    for (size_t i = 0; i < expression->operand_count; i++)
        describe_within(o, model_operand_of(expression, i), d);
}

void observe_describe_values(observer *o, const model_expression *expression, buffer *out)
{
    describe_within(o, expression, &(description){.out = out});
}

void observe_describe_states(observer *o, buffer *out)
{
    observe_leaves(o);
    buffer_add(out, o->leaves.count   ? "active:"
                    : o->active.count ? "the chart has no states"
                                      : "nothing is active before the first tick");
    for (size_t i = 0; i < o->leaves.count && i < DESCRIBED_STATE_LIMIT; i++) {
        buffer_add_char(out, ' ');
        model_add_path(out, o->chart->model, o->leaves.items[i]);
    }
    if (o->leaves.count > DESCRIBED_STATE_LIMIT)
        buffer_format(out, " and %zu more", o->leaves.count - DESCRIBED_STATE_LIMIT);
}
