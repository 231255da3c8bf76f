// Reads curves and travels.
#include "runtime/playback/playback.h"

// 0 for a free slot.
static ALWAYS_INLINE double track_value(const stance_group *group, uint32_t slot, uint32_t kind,
                                        uint32_t index)
{
    return kind == STANCE_ITEM_CURVE ? curve_value(group, slot, index)
                                     : ((const double *)(const void *)(record_bytes(group, slot) +
                                                                       group->chart->travels_at))[index];
}

static double read_track(stance_instance instance, uint32_t kind, stance_id id)
{
    uint32_t index =
        instance_is_alive(instance) ? stance_chart_find(instance.group->chart, kind, id) : TABLE_NONE;
    return index == TABLE_NONE ? 0 : track_value(instance.group, instance.slot, kind, index);
}

double stance_curve(stance_instance instance, stance_id curve)
{
    return read_track(instance, STANCE_ITEM_CURVE, curve);
}

double stance_travel(stance_instance instance, stance_id travel)
{
    return read_track(instance, STANCE_ITEM_TRAVEL, travel);
}

static ALWAYS_INLINE stance_status read_column(const stance_group *group, uint32_t kind, stance_id id,
                                               uint32_t first_slot, float *values, size_t count,
                                               size_t stride)
{
    if (!group || count > group->slots || first_slot > group->slots - count || (count && !values))
        return STANCE_ERROR_ARGUMENT;
    uint32_t index = stance_chart_find(group->chart, kind, id);
    if (index == TABLE_NONE)
        return STANCE_ERROR_NAME;
    const size_t record_size = group->chart->record_size;
    const uint8_t *bytes =
        record_bytes(group, first_slot) + group->chart->travels_at + index * sizeof(double);
    stride = stride ? stride : sizeof *values;
    for (size_t row = 0; row < count; row++) {
        double value = kind == STANCE_ITEM_CURVE ? curve_value(group, first_slot + (uint32_t)row, index)
                                                 : *(const double *)(const void *)(bytes + row * record_size);
        value = value > -FLT_MAX ? value : -FLT_MAX;
        memcpy((uint8_t *)values + row * stride, &(float){(float)(value < FLT_MAX ? value : FLT_MAX)},
               sizeof *values);
    }
    return STANCE_OK;
}

stance_status stance_group_curve(const stance_group *group, stance_id curve, uint32_t first_slot,
                                 float *values, size_t count, size_t stride)
{
    return read_column(group, STANCE_ITEM_CURVE, curve, first_slot, values, count, stride);
}

stance_status stance_group_travel(const stance_group *group, stance_id travel, uint32_t first_slot,
                                  float *values, size_t count, size_t stride)
{
    return read_column(group, STANCE_ITEM_TRAVEL, travel, first_slot, values, count, stride);
}
