// The language's arithmetic on ranges. Most instructions are monotonic, so their corners bound them.
#include "analysis/intervals.h"

#include "base/arena.h"

#include <math.h>

#define AS_SIGNATURE(name, takes, gives, operand) {takes, gives},
static const struct {
    const char *takes;
    char gives;
} signatures[] = {TABLE_OPCODES(AS_SIGNATURE)};
#undef AS_SIGNATURE

interval interval_of_type(const table *t, table_type type)
{
    return type == STANCE_BOOL       ? (interval){0, 1}
           : type == STANCE_INT      ? (interval){INT32_MIN, INT32_MAX}
           : type == STANCE_FLOAT    ? (interval){key_of_float(-FLT_MAX), key_of_float(FLT_MAX)}
           : type == STANCE_DURATION ? (interval){-TABLE_TIME_LIMIT, TABLE_TIME_LIMIT}
                                     : (interval){0, t->enums[type - STANCE_ENUM].members.count - 1};
}

table_type result_type(table_opcode opcode)
{
    char gives = signatures[opcode].gives;
    return gives == 'b'   ? STANCE_BOOL
           : gives == 'f' ? STANCE_FLOAT
           : gives == 'd' ? STANCE_DURATION
                          : STANCE_INT;
}

int64_t key_of_number(table_type type, double number)
{
    double most = type == STANCE_FLOAT      ? FLT_MAX
                  : type == STANCE_DURATION ? (double)TABLE_TIME_LIMIT
                                            : INT32_MAX;
    number = number > most ? most : number < -most ? -most : number;
    return type == STANCE_FLOAT ? key_of_float((float)number) : (int64_t)floor(number + 0.5);
}

int64_t apply_to_keys(table_opcode opcode, const int64_t *keys)
{
    const char *takes = signatures[opcode].takes;
    table_cell cells[3] = {0};
    for (size_t i = 0; i < COUNT_OF(cells) && takes[i]; i++)
        cells[i] = cell_of_key(takes[i] == 'f' ? STANCE_FLOAT : STANCE_INT, keys[i]);
    return key_of_cell(result_type(opcode), table_apply(opcode, cells));
}

// The result before it is rounded, for the instructions that can overflow a float; 0 for any other.
static double unrounded(table_opcode opcode, const int64_t *keys)
{
    double a = float_of_key(keys[0]), b = float_of_key(keys[1]);
    return opcode == OP_FLOAT_ADD        ? a + b
           : opcode == OP_FLOAT_SUBTRACT ? a - b
           : opcode == OP_FLOAT_MULTIPLY ? a * b
           : opcode == OP_FLOAT_DIVIDE   ? a / b
           : opcode == OP_FLOAT_LENGTH   ? sqrt(a * a + b * b)
                                         : 0;
}

// A float that overflows becomes 0, so beyond such a corner lie both 0 and the largest float.
static interval corners(table_opcode opcode, interval a, interval b)
{
    const double surely_overflows = (double)FLT_MAX * (1 + FLT_EPSILON);
    interval result = no_values;
    int overflows = 0;
    for (int corner = 0; corner < 4; corner++) {
        int64_t keys[3] = {corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, 0};
        double exact = signatures[opcode].gives == 'f' ? unrounded(opcode, keys) : 0;
        result = interval_hull(result, only(apply_to_keys(opcode, keys)));
        if (fabs(exact) > FLT_MAX)
            result = interval_hull(result, only(key_of_float(exact > 0 ? FLT_MAX : -FLT_MAX)));
        overflows += (exact > surely_overflows) - (exact < -surely_overflows);
    }
    return overflows == 4 || overflows == -4 ? only(0) : result;
}

static interval magnitudes(interval range)
{
    return (interval){greater(0, greater(range.low, -range.high)), greater(range.high, -range.low)};
}

// A divisor nearer to zero than `least` acts as `least` or as zero, and dividing by zero gives 0.
static interval quotients(table_opcode opcode, interval a, interval b, int64_t least)
{
    interval result = b.low < least && b.high > -least ? only(0) : no_values;
    if (b.high > 0)
        result = interval_hull(result,
                               corners(opcode, a, (interval){greater(b.low, least), greater(b.high, least)}));
    if (b.low < 0)
        result = interval_hull(result,
                               corners(opcode, a, (interval){lesser(b.low, -least), lesser(b.high, -least)}));
    return result;
}

static interval remainders(table_opcode opcode, interval a, interval b)
{
    if (a.low >= 0 && a.high < b.low)
        return a;
    // A float's remainder can round up to the divisor.
    if (opcode == OP_FLOAT_MOD)
        return interval_hull(b, only(0));
    if (is_single(b) && b.low > 0 && a.high - a.low < b.low) {
        interval ends = {apply_to_keys(opcode, (int64_t[]){a.low, b.low, 0}),
                         apply_to_keys(opcode, (int64_t[]){a.high, b.low, 0})};
        if (!is_empty(ends))
            return ends;
    }
    return (interval){lesser(b.low + 1, 0), greater(b.high - 1, 0)};
}

// The result lies between the ends while `t` is from 0 to 1, give or take the rounding of a double.
static interval mixtures(table_opcode opcode, const interval *arguments)
{
    interval a = arguments[0], b = arguments[1], t = arguments[2], ends = interval_hull(a, b);
    if (t.low < 0 || t.high > key_of_float(1))
        return interval_of_type(NULL, result_type(opcode));
    if (opcode == OP_TIME_LERP)
        return ends;
    double low = float_of_key(ends.low), high = float_of_key(ends.high), error = (high - low) * 0x1p-50;
    return (interval){ends.low ? key_of_number(STANCE_FLOAT, low - error) : 0,
                      ends.high ? key_of_number(STANCE_FLOAT, high + error) : 0};
}

interval interval_apply(table_opcode opcode, const interval *arguments)
{
    interval a = arguments[0], b = arguments[table_arity(opcode) - 1];
    const interval middle = arguments[table_arity(opcode) / 2];
    if (opcode > OP_OR && is_single(a) && is_single(middle) && is_single(b))
        return only(apply_to_keys(opcode, (int64_t[]){a.low, middle.low, b.low}));
    switch (opcode) {
    case OP_SELECT:
        return a.low ? arguments[1] : !a.high ? b : interval_hull(arguments[1], b);
    case OP_NOT:
        return (interval){!a.high, !a.low};
    case OP_AND:
        return (interval){a.low & b.low, a.high & b.high};
    case OP_OR:
        return (interval){a.low | b.low, a.high | b.high};
    case OP_FLOAT_LERP:
    case OP_TIME_LERP:
        return mixtures(opcode, arguments);
    case OP_RANDOM_INT:
    case OP_RANDOM_FLOAT:
    case OP_RANDOM_TIME:
        return interval_hull(a, b);
    case OP_INT_ABS:
    case OP_FLOAT_ABS:
    case OP_TIME_ABS:
    case OP_FLOAT_LENGTH:
        return corners(opcode, magnitudes(a), magnitudes(b));
    case OP_INT_DIVIDE:
    case OP_FLOAT_DIVIDE:
    case OP_TIME_OVER_INT:
    case OP_TIME_OVER_TIME:
        return quotients(opcode, a, b, 1);
    case OP_TIME_OVER_FLOAT:
        return quotients(opcode, a, b, key_of_float(1.0F / TABLE_RATE_ONE));
    case OP_INT_MOD:
    case OP_FLOAT_MOD:
    case OP_TIME_MOD:
        return remainders(opcode, a, b);
    default:
        return corners(opcode, a, b);
    }
}
