// Conditions, changes, expressions and values, as a tick reads them. See chart.h.
#ifndef RUNTIME_LOAD_CONDITIONS_H
#define RUNTIME_LOAD_CONDITIONS_H

#include "table/table.h"

// ---- Conditions and changes ----

// A set of things that have changed, or that something depends on. The low half is laid out as the column of
// conditions is: condition bits, then dirty bits, which several inputs may share. The high half lasts for one
// tick.
typedef uint64_t change_set;

enum {
    INPUT_CONDITIONS = 26,
    INPUT_DIRTY_BITS = 5,
    FIRST_OWN_CONDITION = 32, // in the word of conditions
    OWN_CONDITIONS = 32,
    FIRST_REGION_CHANGE = 32, // in a change_set: a leaf was entered in that region slot
    REGION_CHANGES = 12,
    FIRST_VAR_CHANGE = 48,
    VAR_CHANGES = 16
};

#define INPUT_CONDITION_BITS ((UINT32_C(1) << INPUT_CONDITIONS) - 1)
#define CHANGED_ANYTHING (UINT32_C(1) << 31) // never watched: it makes the next tick look at everything
#define CHANGED_STATES (UINT64_C(1) << 44)   // one that some expression asks about was entered or left
#define CHANGED_ELAPSED (UINT64_C(1) << 45)  // a comparison of it, or whether a named timer runs
#define CHANGED_LAYERS (UINT64_C(1) << 46)   // the answer to `playing` or `during`
#define CHANGED_FINISHED (UINT64_C(1) << 47)
#define CHANGED_ALL UINT64_MAX

// A condition bit that is set while `(word & mask) - low <= span`, for a value's 32 bits. Every comparison of
// an int, an enum, a float or a float's `abs` with a constant has this form.
typedef struct {
    uint64_t bit;
    uint32_t mask, low, span;
    uint32_t value, at;
} chart_comparison;

static inline bool comparison_holds(const chart_comparison *comparison, uint32_t word)
{
    return (word & comparison->mask) - comparison->low <= comparison->span;
}

// ---- Expressions and values ----

// Besides the table's opcodes, the reads whose place is known.
enum { READ_CONDITION = OP_COUNT, READ_INPUT, READ_INPUT_INT, READ_OWN, READ_OWN_INT };

// An expression that needs no interpreter says so in its first instruction.
// A choice is `condition ? a : b`, where the other two are single instructions that are simple.
enum { FORM_CODE, FORM_CHOICE, FORM_CONSTANT, FORM_FLOAT_INPUT, FORM_OWN_INT_AS_FLOAT };

// An instruction of the table, with its operand looked up.
typedef struct {
    table_cell constant;
    uint32_t operand;
    uint8_t opcode, arity, form;
} chart_code;

static inline bool is_simple_code(const chart_code *code)
{
    return !code || code->form >= FORM_CONSTANT;
}

// For simple code that gives a float, in a record and a row of the columns.
static ALWAYS_INLINE float simple_float(const chart_code *code, const uint8_t *bytes, const uint32_t *inputs,
                                        size_t stride)
{
    return !UNLIKELY(code->form != FORM_FLOAT_INPUT) ? table_cell_float(inputs[code->operand * stride])
           : code->form == FORM_CONSTANT             ? table_cell_float(code->constant)
                                         : (float)*(const int32_t *)(const void *)(bytes + code->operand);
}

typedef struct {
    uint64_t mask, wanted; // the conditions in `mask` must be as in `wanted`
    bool negated;          // or, instead, must not
    bool has_more;         // than that: a parameter or code
    uint32_t parameter;    // plus 1, or 0
    table_cell argument;   // what that parameter must be
    const chart_code *code;
} chart_guard;

enum { HOME_CONDITION, HOME_COLUMN, HOME_RECORD };

typedef struct {
    change_set change; // an input's dirty bit, if it needs one; a var's bit among the changes
    uint32_t home, at; // at: the condition's bit, the number of the column, or the offset in the record
    table_type type;
    uint32_t compared; // a bit for each of its places in `input_comparisons` or `own_comparisons`
} chart_value;

// The directions of a sector's first border, and of both borders when widened by the hysteresis.
typedef struct {
    double x, y;
} direction;

typedef struct {
    direction border, low, high;
} chart_sector;

typedef struct {
    const chart_sector *sectors;
    const chart_code *x, *y;
    const chart_value *value;
    uint32_t sector_count;
    float deadzone;
    bool always_keeps, wider_than_half, is_simple;
} chart_facing;

#endif
