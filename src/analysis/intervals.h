// Ranges of values, and the language's arithmetic on them.
//
// A value is held as a key: a whole number that orders as the value does. A float's key counts the floats
// between it and zero, so the next float is the next key. Any other key is the value's cell.
#ifndef ANALYSIS_INTERVALS_H
#define ANALYSIS_INTERVALS_H

#include "table/table.h"

// As an end of a range, no bound. It is beyond every key.
#define FOREVER (INT64_C(1) << 61)

// Both ends are included.
typedef struct {
    int64_t low, high;
} interval;

static const interval no_values = {FOREVER, -FOREVER};

static inline int64_t lesser(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

static inline int64_t greater(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static inline interval only(int64_t key)
{
    return (interval){key, key};
}

static inline bool is_single(interval range)
{
    return range.low == range.high;
}

static inline bool is_empty(interval range)
{
    return range.low > range.high;
}

static inline bool interval_has(interval range, int64_t key)
{
    return range.low <= key && key <= range.high;
}

static inline bool interval_covers(interval outer, interval inner)
{
    return outer.low <= inner.low && inner.high <= outer.high;
}

static inline interval interval_meet(interval a, interval b)
{
    return (interval){greater(a.low, b.low), lesser(a.high, b.high)};
}

static inline interval interval_hull(interval a, interval b)
{
    return (interval){lesser(a.low, b.low), greater(a.high, b.high)};
}

static inline int64_t key_of_cell(table_type type, table_cell cell)
{
    return type == STANCE_FLOAT && cell > INT32_MAX ? -(cell & INT32_MAX) : cell;
}

static inline int64_t initial_key(const table *t, uint32_t value)
{
    return key_of_cell(t->values[value].type, t->values[value].initial);
}

static inline int64_t key_of_float(float value)
{
    return key_of_cell(STANCE_FLOAT, table_float_cell(value));
}

static inline float float_of_key(int64_t key)
{
    return key < 0 ? -table_cell_float(-key) : table_cell_float(key);
}

static inline table_cell cell_of_key(table_type type, int64_t key)
{
    return type == STANCE_FLOAT ? table_float_cell(float_of_key(key)) : key;
}

interval interval_of_type(const table *t, table_type type);

// The type that an instruction gives. Not for OP_SELECT, or one whose type depends on its operand.
table_type result_type(table_opcode opcode);

// The number that a key stands for.
static inline double number_of_key(table_type type, int64_t key)
{
    return type == STANCE_FLOAT ? (double)float_of_key(key) : (double)key;
}

// The key of the type's value that is nearest to a number.
int64_t key_of_number(table_type type, double number);

// An instruction from OP_FIRST_PURE on, applied to keys.
int64_t apply_to_keys(table_opcode opcode, const int64_t *keys);

// Covers every result that the instruction can give for arguments in these ranges. Not for a comparison.
interval interval_apply(table_opcode opcode, const interval *arguments);

#endif
