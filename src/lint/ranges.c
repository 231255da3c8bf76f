// Works out intervals for expressions and for the chart's values.
#include "lint/ranges.h"

#include "base/number.h"
#include "table/arithmetic.h"

#include <math.h>

#define LARGEST_FLOAT_RANK INT64_C(0x7f7fffff)

int64_t range_rank_of(model_type type, model_scalar value)
{
    if (type.kind != MODEL_FLOAT)
        return type.kind == MODEL_DURATION ? value.flicks : value.integer;
    return value.real < 0 ? -table_float_cell(-value.real) : table_float_cell(value.real);
}

model_scalar range_scalar_at(model_type type, int64_t rank)
{
    model_scalar value = {0};
    if (type.kind == MODEL_FLOAT)
        value.real = rank < 0 ? -table_cell_float(-rank) : table_cell_float(rank);
    else if (type.kind == MODEL_DURATION)
        value.flicks = rank;
    else
        value.integer = (int32_t)rank;
    return value;
}

rank_range range_of_type(const model *chart, model_type type)
{
    switch (type.kind) {
    case MODEL_INT:
        return (rank_range){INT32_MIN, INT32_MAX};
    case MODEL_FLOAT:
        return (rank_range){-LARGEST_FLOAT_RANK, LARGEST_FLOAT_RANK};
    case MODEL_DURATION:
        return (rank_range){-TABLE_TIME_LIMIT, TABLE_TIME_LIMIT};
    case MODEL_ENUM:
        return (rank_range){0, (int64_t)chart->enums.items[type.enumeration].members.count - 1};
    default:
        return (rank_range){0, 1};
    }
}

int64_t range_apply(const model_expression *operation, size_t operand, int64_t rank)
{
    model_type type = model_operand_of(operation, operand)->type;
    model_expression given = {MODEL_CONSTANT, type, .constant = range_scalar_at(type, rank)};
    model_operand operands[RANGE_MOST_OPERANDS];
    memcpy(operands, operation->operands, operation->operand_count * sizeof *operands);
    operands[operand].expression = &given;
    model_expression applied = *operation;
    applied.operands = operands;
    return range_rank_of(operation->type, model_evaluate(&applied, NULL, NULL));
}

static rank_range range_of_unary(const model_expression *operation, rank_range operand)
{
    int64_t first = range_apply(operation, 0, operand.low), last = range_apply(operation, 0, operand.high);
    bool passes_zero = operation->operation == MODEL_ABS && operand.low < 0 && operand.high > 0;
    return (rank_range){passes_zero ? 0 : lesser(first, last), greater(first, last)};
}

static rank_range range_of_binary(const model_expression *operation, rank_range a, rank_range b)
{
    switch (operation->operation) {
    case MODEL_MIN:
        return (rank_range){lesser(a.low, b.low), lesser(a.high, b.high)};
    case MODEL_MAX:
        return (rank_range){greater(a.low, b.low), greater(a.high, b.high)};
    case MODEL_MOD: {
        int64_t gap = operation->type.kind != MODEL_FLOAT; // rounding can give a float the divisor itself
        return (rank_range){lesser(0, b.low + gap), greater(0, b.high - gap)};
    }
    default:
        return interval_hull(a, b);
    }
}

rank_range range_of(const model *chart, const rank_range *values, const model_expression *expression)
{
    rank_range whole = range_of_type(chart, expression->type);
    size_t last = expression->operand_count - 1;
    switch (expression->operation) {
    case MODEL_CONSTANT:
        whole.low = whole.high = range_rank_of(expression->type, expression->constant);
        return whole;
    case MODEL_VALUE:
        return values ? values[expression->id] : whole;
    case MODEL_ELAPSED:
    case MODEL_REMAINING:
    case MODEL_LENGTH:
        return (rank_range){0, whole.high};
    case MODEL_PROGRESS:
        return (rank_range){0, key_of_float(1)};
    case MODEL_NEGATE:
    case MODEL_ABS:
    case MODEL_TO_INT:
    case MODEL_TO_FLOAT:
    case MODEL_SQRT:
    case MODEL_FLOOR:
    case MODEL_SIGN:
        return range_of_unary(expression, range_of(chart, values, model_operand_of(expression, 0)));
    case MODEL_MIN:
    case MODEL_MAX:
    case MODEL_MOD:
    case MODEL_RANDOM:
    case MODEL_CHOICE:
        return range_of_binary(expression, range_of(chart, values, model_operand_of(expression, last - 1)),
                               range_of(chart, values, model_operand_of(expression, last)));
    default:
        return whole;
    }
}

// What an assignment adds to its var's range. `x += 1` only opens it upward.
static rank_range range_assigned(const model *chart, const model_action *action)
{
    const model_expression *value = action->value;
    rank_range whole = range_of(chart, NULL, value);
    if (value->operation != MODEL_ARITHMETIC || value->operand_count != 2)
        return whole;
    const model_expression *self = model_operand_of(value, 0);
    model_operation sign = value->operands[1].joined_by;
    if (self->operation != MODEL_VALUE || self->id != action->id ||
        (sign != MODEL_ADD && sign != MODEL_SUBTRACT) ||
        range_of(chart, NULL, model_operand_of(value, 1)).low < 0)
        return whole;
    // A float that overflows becomes 0.
    int64_t end = sign == MODEL_ADD ? whole.high : whole.low;
    return interval_hull((rank_range){end, end},
                         value->type.kind == MODEL_FLOAT ? (rank_range){0} : (rank_range){end, end});
}

static void add_assignments(const model *chart, const model_block *block, rank_range *values)
{
    for (size_t i = 0; i < block->count; i++) {
        const model_action *action = &block->items[i];
        if (action->kind == MODEL_ASSIGN)
            values[action->id] = interval_hull(values[action->id], range_assigned(chart, action));
        for (size_t branch = 0; branch < action->branches.count; branch++)
            add_assignments(chart, &action->branches.items[branch].actions, values);
    }
}

rank_range *range_of_values(arena *memory, const model *chart)
{
    rank_range *values = ARENA_ARRAY(memory, rank_range, chart->values.count);
    if (!values)
        return NULL;
    for (size_t i = 0; i < chart->values.count; i++) {
        const model_value *value = &chart->values.items[i];
        int64_t initial = range_rank_of(value->type, value->initial);
        values[i] = value->kind == MODEL_VAR      ? (rank_range){initial, initial}
                    : value->kind == MODEL_FACING ? (rank_range){0, value->facing.sectors - 1}
                                                  : range_of_type(chart, value->type);
    }
    for (size_t i = 0; i < chart->states.count; i++) {
        add_assignments(chart, &chart->states.items[i].entry, values);
        add_assignments(chart, &chart->states.items[i].exit, values);
    }
    for (size_t i = 0; i < chart->transitions.count; i++)
        add_assignments(chart, &chart->transitions.items[i].actions, values);
    return values;
}

// The least multiple of 1 / `parts` of a unit, or of a second, that has this rank or a higher one.
static int64_t round_up(model_type type, int64_t rank, int parts)
{
    if (type.kind == MODEL_DURATION) {
        int64_t step = FLICKS_PER_SECOND / parts;
        return (rank + step - 1) / step * step;
    }
    double multiple = ceil((double)range_scalar_at(type, rank).real * parts);
    return range_rank_of(type, (model_scalar){.real = (float)(multiple / parts)});
}

int64_t range_example(model_type type, rank_range range)
{
    static const int parts[] = {1, 2, 10, 100, 1000};
    if (range.high < 0)
        return -range_example(type, (rank_range){-range.high, -range.low});
    if (range.low <= 0)
        return 0;
    for (size_t i = 0; i < COUNT_OF(parts) && (type.kind == MODEL_FLOAT || type.kind == MODEL_DURATION);
         i++) {
        int64_t round = round_up(type, range.low, parts[i]);
        if (round >= range.low && round <= range.high)
            return round;
    }
    return range.low;
}

int64_t range_last_passing(rank_range range, bool (*passes)(const void *context, int64_t rank),
                           const void *context)
{
    while (range.low <= range.high) {
        int64_t middle = range.low + (range.high - range.low) / 2;
        if (passes(context, middle))
            range.low = middle + 1;
        else
            range.high = middle - 1;
    }
    return range.high;
}
