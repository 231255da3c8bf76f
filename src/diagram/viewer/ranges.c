// Finds the numbers that each value is compared with, which give its slider a range.
#include "diagram/viewer/describer.h"

#include "base/number.h"

// It holds 0.
typedef struct range {
    float low, high;
} range;

static void widen(range *r, float number)
{
    r->low = number < r->low ? number : r->low;
    r->high = number > r->high ? number : r->high;
}

// Both parts of a vector go either way.
static void widen_for(range *ranges, const model_expression *e, float number)
{
    if (value_behind(e) != MODEL_NONE)
        widen(&ranges[value_behind(e)], number);
    bool is_size = e->operation == MODEL_LENGTH || e->operation == MODEL_ABS;
    for (size_t i = 0; is_size && i < e->operand_count; i++) {
        model_id part = value_behind(model_operand_of(e, i));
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
        if (compares && operand->operation == MODEL_CONSTANT) {
            // `climb < 0` needs a slider that goes below 0.
            float number = constant_as_float(operand);
            bool wants_negative = number == 0 && e->operation == (i ? MODEL_LESS : MODEL_GREATER);
            widen_for(ranges, model_operand_of(e, 1 - i), wants_negative ? -1 : number);
        }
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

void describe_ranges(describer *d)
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
