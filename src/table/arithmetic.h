// The language's arithmetic, which the compiler folds with and the runtime runs with.
#ifndef TABLE_ARITHMETIC_H
#define TABLE_ARITHMETIC_H

#include "table/opcodes.h"
#include "table/portable.h"

// A value of any type: see opcodes.h.
typedef int64_t table_cell;

// Durations saturate here, at about 51 years.
#define TABLE_TIME_LIMIT (INT64_C(1) << 60)

// A float that scales time is rounded to a count of 1/TABLE_RATE_ONE.
#define TABLE_RATE_ONE INT64_C(705600)

static inline float table_cell_float(table_cell cell)
{
    uint32_t bits = (uint32_t)cell;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline bool table_is_finite(float value)
{
    return value >= -FLT_MAX && value <= FLT_MAX;
}

// What is not finite becomes 0, and so does -0, so equal floats have equal cells.
static inline table_cell table_float_cell(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return table_is_finite(value) && value != 0 ? bits : 0;
}

static inline float table_length(float x, float y)
{
    double length = square_root((double)x * x + (double)y * y);
    return length <= FLT_MAX ? (float)length : 0;
}

// How many cells an instruction takes from the stack.
INTERNAL uint32_t table_arity(table_opcode opcode);

// Applies an instruction from OP_FIRST_PURE to OP_LAST_PURE. It is defined for all arguments of its types.
INTERNAL table_cell table_apply(table_opcode opcode, const table_cell *arguments);

// `factor` as a count of 1/TABLE_RATE_ONE, to the nearest, halves up, saturating at TABLE_TIME_LIMIT.
static inline int64_t table_rate(double factor)
{
    double scaled = factor * (double)TABLE_RATE_ONE + 0.5;
    if (!(scaled < (double)TABLE_TIME_LIMIT))
        return TABLE_TIME_LIMIT;
    if (scaled <= -(double)TABLE_TIME_LIMIT)
        return -TABLE_TIME_LIMIT;
    int64_t whole = (int64_t)scaled;
    return whole - ((double)whole > scaled);
}

// time * numerator / denominator to the nearest flick, halves up, saturating. 0 if the denominator is.
INTERNAL int64_t table_scale_time(int64_t time, int64_t numerator, int64_t denominator);

// The exact quotient rounded to a float. 0 if the denominator is.
INTERNAL float table_quotient(int64_t numerator, int64_t denominator);

typedef struct {
    int64_t quotient, remainder;
} table_division;

INTERNAL table_division table_divide_wide(int64_t a, int64_t b, int64_t c, int64_t divisor);

// Whether a * b is below 2^60, as for the usual times and rates: 2^37 flicks are 3 minutes, and a rate of
// 2^23 is nearly 12.
static inline bool table_product_fits(uint64_t a, uint64_t b)
{
    return !((a >> 14 | b) >> 23);
}

// (a * b + c) / divisor, without overflow. No argument is negative, and the divisor is above 0. The quotient
// saturates at 2 * TABLE_TIME_LIMIT.
static inline table_division table_multiply_divide(int64_t a, int64_t b, int64_t c, int64_t divisor)
{
    if (UNLIKELY(!table_product_fits((uint64_t)a, (uint64_t)b) || c >> 60))
        return table_divide_wide(a, b, c, divisor);
    uint64_t sum = (uint64_t)a * (uint64_t)b + (uint64_t)c;
    return (table_division){(int64_t)(sum / (uint64_t)divisor), (int64_t)(sum % (uint64_t)divisor)};
}

// (time * count + this) / length is the last of `count` equal frames that has started by `time`.
static inline uint32_t table_frame_bias(uint32_t count)
{
    return (count - 1) / 2;
}

// Where frame `number` of `count` equal frames starts, to the nearest flick.
static inline int64_t table_frame_start(int64_t length, uint32_t number, uint32_t count)
{
    return table_multiply_divide(length, number, count / 2, count).quotient;
}

#endif
