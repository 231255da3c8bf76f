// What the files share that write a chart as the JSON which src/web/viewer/data.d.mts describes.
#ifndef DIAGRAM_VIEWER_DESCRIBER_H
#define DIAGRAM_VIEWER_DESCRIBER_H

#include "clips/clips.h"
#include "diagram/diagram.h"

typedef struct describer {
    buffer json;
    arena *memory;
    const model *chart;
    name_map file_numbers, art_numbers; // by path
} describer;

// Each adds members to the open object. The art comes first, and returns NULL or the first thing that it
// lacks.
const char *describe_art(describer *d, file_reader files);
void describe_chart(describer *d);
void describe_ranges(describer *d);

// Returns the number of each transition's guard among the terms, or NULL when memory has run out.
const uint32_t *describe_guards(describer *d);

// Where a clip's picture is, or NULL if it has none that the page can draw.
const art_origin *drawable_origin(const model_motion *motion);

static inline void start_element(describer *d, size_t index, const char *opening)
{
    buffer_add(&d->json, index ? "," : "");
    buffer_add(&d->json, opening);
}

static inline void add_string(describer *d, const char *before, const char *text)
{
    buffer_add(&d->json, before);
    buffer_add_json(&d->json, text ? text : "");
}

static inline void add_flag(describer *d, const char *before, bool flag)
{
    buffer_add(&d->json, before);
    buffer_add(&d->json, flag ? "true" : "false");
}

// The value that an expression is, conversions aside, or MODEL_NONE.
static inline model_id value_behind(const model_expression *e)
{
    while (e->operation == MODEL_TO_FLOAT || e->operation == MODEL_TO_INT)
        e = model_operand_of(e, 0);
    return e->operation == MODEL_VALUE ? e->id : MODEL_NONE;
}

#endif
