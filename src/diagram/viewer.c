// Writes a chart into the viewer's page, as the JSON that src/web/viewer/data.d.mts describes.
#include "diagram/diagram.h"
#include "diagram/label.h"

#include "base/number.h"
#include "syntax/tree.h"

#include <inttypes.h>
#include <string.h>

static const char data_mark[] = "/* DATA */";

// The numbers that a value is compared with, and 0: a range for its slider.
typedef struct range {
    float low, high;
} range;

typedef struct describer {
    buffer json;
    arena *memory;
    const model *chart;
    name_map file_numbers; // by path
} describer;

static void start_element(describer *d, size_t index, const char *opening)
{
    buffer_add(&d->json, index ? "," : "");
    buffer_add(&d->json, opening);
}

static void add_string(describer *d, const char *before, const char *text)
{
    buffer_add(&d->json, before);
    buffer_add_json(&d->json, text ? text : "");
}

static void add_ids(describer *d, const char *before, const model_ids *ids)
{
    buffer_format(&d->json, "%s[", before);
    for (size_t i = 0; i < ids->count; i++)
        buffer_format(&d->json, "%s%u", i ? "," : "", ids->items[i]);
    buffer_add(&d->json, "]");
}

static void add_place(describer *d, span place)
{
    buffer_format(&d->json, ",\"place\":{\"file\":%u,\"first\":%u,\"last\":%u}",
                  name_map_find(&d->file_numbers, 0, place.source->path), span_position(place).line,
                  source_position(place.source, place.end).line);
}

// The page is passed around, so it names no folder outside the chart's own.
static void add_files(describer *d)
{
    uint32_t count = 0;
    buffer_add(&d->json, "\"files\":[");
    for (size_t i = 0; i < d->chart->files.count; i++) {
        const model_file *file = &d->chart->files.items[i];
        if (!file->tree)
            continue;
        start_element(d, count, "{");
        add_string(d, "\"name\":", i ? file->relative_path : path_file_name(file->path));
        add_string(d, ",\"text\":", file->tree->source->text);
        buffer_add(&d->json, "}");
        name_map_set(d->memory, &d->file_numbers, 0, file->tree->source->path, count++);
    }
    buffer_add(&d->json, "]");
}

static void add_states(describer *d)
{
    buffer_add(&d->json, ",\"states\":[");
    for (model_id id = 0; id < d->chart->states.count; id++) {
        const model_state *state = &d->chart->states.items[id];
        bool is_history = model_is_history(state);
        start_element(d, id, "{");
        add_string(d, "\"name\":", state->name);
        add_string(d, ",\"mark\":",
                   is_history                   ? label_history(state)
                   : state->kind == MODEL_FINAL ? "final"
                                                : label_kind(state));
        add_string(d, ",\"details\":", label_details(d->memory, d->chart, id));
        add_ids(d, ",\"initial\":", &state->initial);
        buffer_format(&d->json, ",\"parent\":%ld,\"number\":%ld", id ? (long)state->parent : -1L,
                      is_history ? -1L : (long)state->number);
        add_place(d, state->whole_span);
        buffer_add(&d->json, "}");
    }
    buffer_add(&d->json, "]");
}

static void add_transitions(describer *d)
{
    const char *const *labels = label_transitions(d->memory, d->chart);
    buffer_add(&d->json, ",\"transitions\":[");
    for (size_t i = 0; labels && i < d->chart->transitions.count; i++) {
        const model_transition *transition = &d->chart->transitions.items[i];
        start_element(d, i, "{");
        buffer_format(&d->json, "\"source\":%u", transition->source);
        add_ids(d, ",\"targets\":", &transition->targets);
        add_string(d, ",\"label\":", labels[i]);
        add_place(d, transition->span);
        buffer_add(&d->json, "}");
    }
    buffer_add(&d->json, "]");
}

// The value that an expression is, conversions aside, or MODEL_NONE.
static model_id value_of(const model_expression *e)
{
    while (e->operation == MODEL_TO_FLOAT || e->operation == MODEL_TO_INT)
        e = model_operand_of(e, 0);
    return e->operation == MODEL_VALUE ? e->id : MODEL_NONE;
}

static void add_blend(describer *d, const model_motion *motion)
{
    const model_blend *blend = &motion->blend;
    add_string(d, "\"name\":", motion->name);
    buffer_add(&d->json, ",\"axes\":[");
    for (size_t i = 0; i < blend->dimensions; i++) {
        model_id value = value_of(blend->by[i]);
        start_element(d, i, "{");
        add_string(d, "\"label\":", label_expression(d->memory, d->chart, blend->by[i]));
        buffer_format(&d->json, ",\"value\":%ld}", value == MODEL_NONE ? -1L : (long)value);
    }
    buffer_add(&d->json, "],\"nodes\":[");
    for (size_t i = 0; i < blend->nodes.count; i++) {
        const model_node *node = &blend->nodes.items[i];
        start_element(d, i, "{");
        add_string(d, "\"name\":", d->chart->motions.items[node->motion].name);
        buffer_format(&d->json, ",\"at\":[%s,%s]}", number_shortest(node->at[0]).text,
                      number_shortest(node->at[1]).text);
    }
    buffer_add(&d->json, "]}");
}

static void add_blends(describer *d)
{
    buffer_add(&d->json, ",\"blends\":[");
    for (size_t i = 0, count = 0; i < d->chart->motions.count; i++) {
        if (d->chart->motions.items[i].is_blend) {
            start_element(d, count++, "{");
            add_blend(d, &d->chart->motions.items[i]);
        }
    }
    buffer_add(&d->json, "]");
}

static void add_constant(describer *d, const model_expression *constant)
{
    model_scalar value = constant->constant;
    if (constant->type.kind == MODEL_DURATION) {
        buffer_format(&d->json, ",\"flicks\":\"%" PRId64 "\"", value.flicks);
    } else if (constant->type.kind == MODEL_ENUM) {
        const model_enum *type = &d->chart->enums.items[constant->type.enumeration];
        add_string(d, ",\"value\":", type->members.items[value.integer].name);
    } else if (constant->type.kind == MODEL_FLOAT) {
        buffer_format(&d->json, ",\"value\":%s", number_shortest(value.real).text);
    } else {
        buffer_add(&d->json, ",\"value\":");
        model_add_scalar(&d->json, d->chart, constant->type, value);
    }
}

static void add_constants(describer *d)
{
    buffer_add(&d->json, ",\"constants\":[");
    for (size_t i = 0, count = 0; i < d->chart->definitions.count; i++) {
        const model_definition *definition = &d->chart->definitions.items[i];
        if (definition->expression->operation != MODEL_CONSTANT)
            continue;
        start_element(d, count++, "{");
        add_string(d, "\"name\":", definition->name);
        add_constant(d, definition->expression);
        buffer_add(&d->json, "}");
    }
    buffer_add(&d->json, "]");
}

static void widen(range *r, float number)
{
    r->low = number < r->low ? number : r->low;
    r->high = number > r->high ? number : r->high;
}

// Both parts of a vector go either way.
static void widen_for(range *ranges, const model_expression *e, float number)
{
    if (value_of(e) != MODEL_NONE)
        widen(&ranges[value_of(e)], number);
    bool is_size = e->operation == MODEL_LENGTH || e->operation == MODEL_ABS;
    for (size_t i = 0; is_size && i < e->operand_count; i++) {
        model_id part = value_of(model_operand_of(e, i));
        if (part != MODEL_NONE) {
            widen(&ranges[part], number);
            widen(&ranges[part], -number);
        }
    }
}

static float constant_as_float(const model_expression *e)
{
    if (e->type.kind == MODEL_DURATION)
        return (float)e->constant.flicks / (float)FLICKS_PER_SECOND;
    return e->type.kind == MODEL_FLOAT ? e->constant.real : (float)e->constant.integer;
}

static void widen_for_guard(range *ranges, const model_expression *e)
{
    bool compares = e->operation >= MODEL_EQUAL && e->operation <= MODEL_GREATER_EQUAL;
    for (size_t i = 0; i < e->operand_count; i++) {
        const model_expression *operand = model_operand_of(e, i);
        if (compares && operand->operation == MODEL_CONSTANT)
            widen_for(ranges, model_operand_of(e, 1 - i), constant_as_float(operand));
        widen_for_guard(ranges, operand);
    }
}

static void find_ranges(range *ranges, const model *chart)
{
    for (size_t i = 0; i < chart->transitions.count; i++)
        if (chart->transitions.items[i].guard)
            widen_for_guard(ranges, chart->transitions.items[i].guard);
    for (size_t i = 0; i < chart->motions.count; i++) {
        const model_blend *blend = &chart->motions.items[i].blend;
        for (size_t node = 0; node < blend->nodes.count; node++)
            for (size_t axis = 0; axis < blend->dimensions; axis++)
                widen_for(ranges, blend->by[axis], blend->nodes.items[node].at[axis]);
    }
    for (size_t i = 0; i < chart->values.count; i++) {
        if (chart->values.items[i].kind == MODEL_FACING) {
            widen_for(ranges, chart->values.items[i].facing.x, -1);
            widen_for(ranges, chart->values.items[i].facing.y, -1);
        }
    }
}

static void add_ranges(describer *d)
{
    range *ranges = ARENA_ARRAY(d->memory, range, d->chart->values.count);
    if (!ranges)
        return;
    find_ranges(ranges, d->chart);
    buffer_add(&d->json, ",\"ranges\":[");
    for (size_t i = 0; i < d->chart->values.count; i++) {
        start_element(d, i, "[");
        buffer_format(&d->json, "%s,%s]", number_shortest(ranges[i].low).text,
                      number_shortest(ranges[i].high).text);
    }
    buffer_add(&d->json, "]");
}

static void add_table(describer *d, const compilation *compiled)
{
    buffer_add(&d->json, ",\"table\":[");
    for (size_t i = 0; i < compiled->size; i++)
        buffer_format(&d->json, i ? ",%u" : "%u", compiled->bytes[i]);
    buffer_add(&d->json, "]");
}

// Without a `<`, nothing in the JSON can end its script element.
static void add_script_text(buffer *out, const char *json)
{
    for (const char *end; (end = strchr(json, '<')); json = end + 1) {
        buffer_add_bytes(out, json, (size_t)(end - json));
        buffer_add(out, "\\u003c");
    }
    buffer_add(out, json);
}

static const char *add_version(describer *d, const chart_version *version, int seconds)
{
    buffer svg = {.memory = d->memory};
    d->chart = version->compiled.model;
    d->file_numbers = (name_map){0};
    const char *failure = diagram_svg(&svg, d->chart, seconds);
    add_files(d);
    add_states(d);
    add_transitions(d);
    add_blends(d);
    add_constants(d);
    add_ranges(d);
    add_table(d, &version->compiled);
    add_string(d, ",\"svg\":", failure ? "" : buffer_text(&svg));
    if (version->reloaded_as)
        add_string(d, ",\"reloadedAs\":", version->reloaded_as);
    return failure;
}

const char *diagram_viewer(buffer *out, const char *page, const viewer_contents *contents, int seconds)
{
    describer d = {.json = {.memory = out->memory}, .memory = out->memory};
    const char *failure = NULL, *mark = strstr(page, data_mark);
    buffer_add(&d.json, "{\"versions\":[");
    for (size_t i = 0; i < contents->versions.count; i++) {
        start_element(&d, i, "{");
        const char *own = add_version(&d, &contents->versions.items[i], seconds);
        failure = failure ? failure : own;
        buffer_add(&d.json, "}");
    }
    buffer_add(&d.json, "]");
    if (contents->scenario) {
        add_string(&d, ",\"scenario\":{\"name\":", path_file_name(contents->scenario->path));
        add_string(&d, ",\"text\":", contents->scenario->text);
        buffer_add(&d.json, "}");
    }
    buffer_add(&d.json, "}");

    buffer_add_bytes(out, page, (size_t)(mark - page));
    add_script_text(out, buffer_text(&d.json));
    buffer_add(out, mark + strlen(data_mark));
    return failure;
}
