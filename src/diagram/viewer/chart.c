// Describes a chart's files, states, transitions and motions for the viewer.
#include "diagram/viewer/describer.h"

#include "base/number.h"
#include "diagram/label.h"
#include "syntax/tree.h"

#include <inttypes.h>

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
    buffer_add(&d->json, ",\"files\":[");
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
        model_ids entered = label_entered_first(d->memory, d->chart, id);
        add_ids(d, ",\"initial\":", &entered);
        add_string(d, ",\"pickedBy\":", model_pick_word(d->chart, id));
        add_flag(d, ",\"isParallel\":", state->kind == MODEL_PARALLEL);
        buffer_format(&d->json, ",\"parent\":%ld,\"number\":%ld", id ? (long)state->parent : -1L,
                      is_history ? -1L : (long)state->number);
        add_place(d, state->whole_span);
        buffer_add(&d->json, "}");
    }
    buffer_add(&d->json, "]");
}

static void add_trigger(describer *d, const model_transition *transition)
{
    static const char *const triggers[] = {
        [MODEL_WHEN] = "when",       [MODEL_ON_EVENT] = "event", [MODEL_ON_MARKER] = "marker",
        [MODEL_ON_DONE] = "done",    [MODEL_AFTER] = "after",    [MODEL_EVERY] = "every",
        [MODEL_WHEN_TURNS] = "turns"};
    add_string(d, ",\"trigger\":", triggers[transition->trigger]);
    add_ids(d, ",\"events\":", &transition->events);
    if (transition->trigger == MODEL_ON_MARKER)
        add_string(d, ",\"marker\":", d->chart->markers.items[transition->marker].name);
    if (transition->trigger == MODEL_ON_MARKER && transition->marker_layer != MODEL_NONE)
        add_string(d, ",\"layer\":", d->chart->layers.items[transition->marker_layer].name);
}

static void add_transitions(describer *d)
{
    const uint32_t *guards = describe_guards(d);
    const char *const *labels = label_transitions(d->memory, d->chart);
    buffer_add(&d->json, ",\"transitions\":[");
    for (size_t i = 0; labels && guards && i < d->chart->transitions.count; i++) {
        const model_transition *transition = &d->chart->transitions.items[i];
        start_element(d, i, "{");
        buffer_format(&d->json, "\"source\":%u", transition->source);
        add_ids(d, ",\"targets\":", &transition->targets);
        add_string(d, ",\"label\":", labels[i]);
        add_trigger(d, transition);
        if (transition->guard)
            buffer_format(&d->json, ",\"guard\":%u", guards[i]);
        add_place(d, transition->span);
        buffer_add(&d->json, "}");
    }
    buffer_add(&d->json, "]");
}

static void add_axes(describer *d, const model_expression *const *axes, size_t count)
{
    buffer_add(&d->json, ",\"axes\":[");
    for (size_t i = 0; i < count; i++) {
        model_id value = value_behind(axes[i]);
        start_element(d, i, "{");
        add_string(d, "\"label\":", label_expression(d->memory, d->chart, axes[i]));
        buffer_format(&d->json, ",\"value\":%ld}", value == MODEL_NONE ? -1L : (long)value);
    }
    buffer_add(&d->json, "]");
}

static void add_facings(describer *d)
{
    buffer_add(&d->json, ",\"facings\":[");
    for (size_t i = 0, count = 0; i < d->chart->values.count; i++) {
        const model_value *value = &d->chart->values.items[i];
        if (value->kind != MODEL_FACING)
            continue;
        start_element(d, count++, "{");
        add_string(d, "\"name\":", value->name);
        add_axes(d, (const model_expression *const[]){value->facing.x, value->facing.y}, 2);
        buffer_format(&d->json, ",\"sectors\":%d,\"deadzone\":%s}", value->facing.sectors,
                      number_shortest(value->facing.deadzone).text);
    }
    buffer_add(&d->json, "]");
}

static void add_blend(describer *d, const model_motion *motion)
{
    const model_blend *blend = &motion->blend;
    add_string(d, "\"name\":", motion->name);
    add_axes(d, blend->by, blend->dimensions);
    buffer_add(&d->json, ",\"nodes\":[");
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

static void add_names(describer *d)
{
    buffer_add(&d->json, ",\"names\":[");
    for (size_t i = 0; i < d->chart->symbols.count; i++)
        add_string(d, i ? "," : "", d->chart->symbols.items[i].name);
    buffer_add(&d->json, "]");
}

static void add_marks(describer *d, const char *before, const model_names *names, const model_mark *marks,
                      size_t count)
{
    buffer_add(&d->json, before);
    for (size_t i = 0; i < count; i++)
        add_string(d, i ? "," : "", names->items[marks[i].id].name);
    buffer_add(&d->json, "]");
}

static void add_clips(describer *d)
{
    buffer_add(&d->json, ",\"clips\":[");
    for (size_t i = 0; i < d->chart->motions.count && !d->chart->motions.items[i].is_blend; i++) {
        const model_motion *motion = &d->chart->motions.items[i];
        start_element(d, i, "{");
        add_string(d, "\"name\":", motion->name);
        const model_clip *clip = &motion->clip;
        add_marks(d, ",\"markers\":[", &d->chart->markers, clip->markers.items, clip->markers.count);
        add_marks(d, ",\"windows\":[", &d->chart->windows, clip->windows.items, clip->windows.count);
        const art_origin *origin = drawable_origin(motion);
        if (origin)
            buffer_format(&d->json, ",\"art\":%u,\"animation\":%u",
                          name_map_find(&d->art_numbers, 0, origin->path), origin->animation);
        if (origin && origin->root)
            add_string(d, ",\"root\":", origin->root);
        buffer_add(&d->json, "}");
    }
    buffer_add(&d->json, "]");
}

void describe_chart(describer *d)
{
    add_files(d);
    add_states(d);
    add_transitions(d);
    add_clips(d);
    add_blends(d);
    add_facings(d);
    add_constants(d);
    add_names(d);
}
