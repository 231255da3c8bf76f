// Gathers a chart's constants. Ranges are widened as far as these, and trial runs draw their values from
// them.
#include "verify/shape.h"

#include <stdlib.h>

static int compare_keys(const void *a, const void *b)
{
    int64_t first = *(const int64_t *)a, second = *(const int64_t *)b;
    return (first > second) - (first < second);
}

void sort_distinct_keys(key_list *keys)
{
    if (!keys->count)
        return;
    qsort(keys->items, keys->count, sizeof *keys->items, compare_keys);
    size_t kept = 1;
    for (size_t i = 1; i < keys->count; i++)
        if (keys->items[i] != keys->items[kept - 1])
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
}

size_t keys_below(const key_list *keys, int64_t key)
{
    size_t below = 0;
    for (size_t left = keys->count; left;) {
        size_t half = left / 2;
        bool is_below = keys->items[below + half] < key;
        below += is_below ? half + 1 : 0;
        left = is_below ? left - half - 1 : half;
    }
    return below;
}

static void add_time(chart_shape *shape, arena *memory, int64_t time)
{
    ARRAY_APPEND(memory, &shape->landmarks[STANCE_DURATION], time);
}

// An int is compared as a float as often as not, so a number is a landmark of both types.
static void add_landmark(chart_shape *shape, arena *memory, table_type type, int64_t key)
{
    int64_t keys[3] = {key};
    if (type == STANCE_DURATION)
        add_time(shape, memory, key);
    if (type != STANCE_INT && type != STANCE_FLOAT)
        return;
    ARRAY_APPEND(memory, &shape->landmarks[STANCE_INT],
                 type == STANCE_INT ? key : apply_to_keys(OP_FLOAT_TO_INT, keys));
    ARRAY_APPEND(memory, &shape->landmarks[STANCE_FLOAT],
                 type == STANCE_FLOAT ? key : apply_to_keys(OP_INT_TO_FLOAT, keys));
}

void shape_landmarks(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    add_landmark(shape, memory, STANCE_INT, 0);
    add_landmark(shape, memory, STANCE_INT, 1);
    add_time(shape, memory, 0);
    for (uint32_t i = 0; i < t->count[TABLE_CONSTANTS]; i++)
        add_landmark(shape, memory, t->constants[i].type,
                     key_of_cell(t->constants[i].type, t->constants[i].cell));
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        add_landmark(shape, memory, t->values[i].type, key_of_cell(t->values[i].type, t->values[i].initial));
    for (uint32_t i = 0; i < t->count[TABLE_NODES]; i++) {
        add_landmark(shape, memory, STANCE_FLOAT, key_of_float(t->nodes[i].x));
        add_landmark(shape, memory, STANCE_FLOAT, key_of_float(t->nodes[i].y));
    }
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++)
        add_time(shape, memory, t->thresholds[i].time);
    for (uint32_t i = 0; i < t->count[TABLE_EVENTS]; i++)
        add_time(shape, memory, greater(t->events[i].buffer, 0));
    for (uint32_t i = 0; i < t->count[TABLE_CLIPS]; i++)
        add_time(shape, memory, t->clips[i].length);
    for (size_t type = 0; type < COUNT_OF(shape->landmarks); type++)
        sort_distinct_keys(&shape->landmarks[type]);
}
