// The language's arithmetic: saturating ints and durations, floats that stay finite, and exact scaling of
// time.
#include "table/arithmetic.h"

INTERNAL uint32_t table_arity(table_opcode opcode)
{
#define TABLE_OPCODE_ARITY(name, takes, gives, operand) sizeof(takes) - 1,
    static const uint8_t arities[] = {TABLE_OPCODES(TABLE_OPCODE_ARITY)};
#undef TABLE_OPCODE_ARITY
    return arities[opcode];
}

// In 32-bit halves and by long division, since 32-bit targets and MSVC have no 128-bit type.
static table_division divide_by_bits(int64_t a, int64_t b, int64_t c, int64_t divisor)
{
    const table_division saturated = {2 * TABLE_TIME_LIMIT, 0};
    uint64_t a_low = (uint32_t)a, a_high = (uint64_t)a >> 32, b_low = (uint32_t)b, b_high = (uint64_t)b >> 32;
    uint64_t middle = a_high * b_low + a_low * b_high + (a_low * b_low >> 32);
    uint64_t high = a_high * b_high + (middle >> 32), low = (uint64_t)a * (uint64_t)b + (uint64_t)c;
    high += low < (uint64_t)c;
    uint64_t by = (uint64_t)divisor;
    if (high >= by)
        return saturated;
    if (high == 0) {
        high = low % by;
        low /= by;
    } else {
        for (int bit = 0; bit < 64; bit++) {
            high = high << 1 | low >> 63;
            low = low << 1 | (high >= by);
            high -= high >= by ? by : 0;
        }
    }
    return low >= (uint64_t)saturated.quotient ? saturated : (table_division){(int64_t)low, (int64_t)high};
}

// A quotient below 2^49 is within 1 of its estimate in doubles, so the remainder of the estimate fits 64
// bits.
INTERNAL table_division table_divide_wide(int64_t a, int64_t b, int64_t c, int64_t divisor)
{
    double estimate = ((double)a * (double)b + (double)c) / (double)divisor;
    if (estimate >= 0x1p49 || divisor > 2 * TABLE_TIME_LIMIT)
        return divide_by_bits(a, b, c, divisor);
    int64_t quotient = (int64_t)estimate;
    int64_t rest =
        (int64_t)((uint64_t)a * (uint64_t)b + (uint64_t)c - (uint64_t)quotient * (uint64_t)divisor);
    int64_t error = (rest >= divisor) - (rest < 0);
    return (table_division){quotient + error, rest - error * divisor};
}

static int64_t magnitude(int64_t value)
{
    return value < 0 ? -value : value;
}

static int64_t saturate_int(int64_t value)
{
    return value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value;
}

static int64_t saturate_time(int64_t value)
{
    return value > TABLE_TIME_LIMIT    ? TABLE_TIME_LIMIT
           : value < -TABLE_TIME_LIMIT ? -TABLE_TIME_LIMIT
                                       : value;
}

INTERNAL int64_t table_scale_time(int64_t time, int64_t numerator, int64_t denominator)
{
    if (denominator == 0)
        return 0;
    bool negative = ((time < 0) != (numerator < 0)) != (denominator < 0);
    int64_t divisor = magnitude(denominator);
    // A half goes up, which is toward zero for a negative result.
    int64_t half = (divisor - negative) / 2;
    int64_t size = table_multiply_divide(magnitude(time), magnitude(numerator), half, divisor).quotient;
    return saturate_time(negative ? -size : size);
}

// Dividing doubles rounds twice, which matters only close to the middle between two floats. There this finds
// 26 bits or more, and one that stands for all the rest.
INTERNAL float table_quotient(int64_t numerator, int64_t denominator)
{
    if (numerator == 0 || denominator == 0)
        return 0;
    const double rough = (double)numerator / (double)denominator;
    if ((float)(rough * (1 - 0x1p-50)) == (float)(rough * (1 + 0x1p-50)))
        return (float)rough;
    int64_t divisor = magnitude(denominator);
    int64_t bits = magnitude(numerator) / divisor, rest = magnitude(numerator) % divisor;
    double scale = (numerator < 0) != (denominator < 0) ? -1 : 1;
    while (bits < INT64_C(1) << 26) {
        rest *= 2;
        bits = bits * 2 + (rest >= divisor);
        rest -= rest >= divisor ? divisor : 0;
        scale /= 2;
    }
    bool inexact = rest != 0;
    while (bits >= INT64_C(1) << 52) {
        inexact |= (bits & 1) != 0;
        bits /= 2;
        scale *= 2;
    }
    return (float)((double)(bits | inexact) * scale);
}

static int64_t whole_mod(int64_t a, int64_t b)
{
    int64_t rest = b == 0 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

// Every subtraction here is exact.
static float float_mod(float a, float b)
{
    double rest = a < 0 ? -a : a, divisor = b < 0 ? -b : b, step = divisor;
    if (divisor == 0)
        return 0;
    while (step * 2 <= rest)
        step *= 2;
    while (step >= divisor) {
        rest -= rest >= step ? step : 0;
        step /= 2;
    }
    if (rest != 0 && (a < 0) != (b < 0))
        rest = divisor - rest;
    return (float)(b < 0 ? -rest : rest);
}

// Every float from 2^23 on is whole.
static float float_floor(float a)
{
    float whole = a > -0x1p23F && a < 0x1p23F ? (float)(int32_t)a : a;
    return whole > a ? whole - 1 : whole;
}

static table_cell float_lerp(double a, double b, double t)
{
    double mixed = a + (b - a) * t;
    return mixed >= -FLT_MAX && mixed <= FLT_MAX ? table_float_cell((float)mixed) : 0;
}

static int64_t time_times_float(int64_t time, table_cell factor)
{
    return table_scale_time(time, table_rate(table_cell_float(factor)), TABLE_RATE_ONE);
}

static table_cell apply_to_floats(table_opcode opcode, float a, float b)
{
    switch (opcode) {
    case OP_FLOAT_EQUAL:
        return a == b;
    case OP_FLOAT_NOT_EQUAL:
        return a != b;
    case OP_FLOAT_LESS:
        return a < b;
    case OP_FLOAT_LESS_EQUAL:
        return a <= b;
    case OP_FLOAT_GREATER:
        return a > b;
    case OP_FLOAT_GREATER_EQUAL:
        return a >= b;
    case OP_FLOAT_TO_INT:
        return a >= 0x1p31F ? INT32_MAX : a <= -0x1p31F ? INT32_MIN : (int32_t)a;
    case OP_FLOAT_NEGATE:
        return table_float_cell(-a);
    case OP_FLOAT_ABS:
        return table_float_cell(a < 0 ? -a : a);
    case OP_FLOAT_ADD:
        return table_float_cell(a + b);
    case OP_FLOAT_SUBTRACT:
        return table_float_cell(a - b);
    case OP_FLOAT_MULTIPLY:
        return table_float_cell(a * b);
    case OP_FLOAT_DIVIDE:
        return b == 0 ? 0 : table_float_cell(a / b);
    case OP_FLOAT_MOD:
        return table_float_cell(float_mod(a, b));
    case OP_FLOAT_MIN:
        return table_float_cell(a < b ? a : b);
    case OP_FLOAT_MAX:
        return table_float_cell(a > b ? a : b);
    case OP_FLOAT_LENGTH:
        return table_float_cell(table_length(a, b));
    case OP_FLOAT_SQRT:
        return a > 0 ? table_float_cell((float)square_root(a)) : 0;
    case OP_FLOAT_FLOOR:
        return table_float_cell(float_floor(a));
    case OP_FLOAT_SIGN:
        return (a > 0) - (a < 0);
    default:
        return 0;
    }
}

INTERNAL table_cell table_apply(table_opcode opcode, const table_cell *arguments)
{
    table_cell a = arguments[0], b = arguments[table_arity(opcode) - 1];
    switch (opcode) {
    case OP_SELECT:
        return a ? arguments[1] : b;
    case OP_NOT:
        return !a;
    case OP_AND:
        return a & b;
    case OP_OR:
        return a | b;
    case OP_EQUAL:
        return a == b;
    case OP_NOT_EQUAL:
        return a != b;
    case OP_LESS:
        return a < b;
    case OP_LESS_EQUAL:
        return a <= b;
    case OP_GREATER:
        return a > b;
    case OP_GREATER_EQUAL:
        return a >= b;
    case OP_NUMBER_OF:
        return saturate_int(a);
    case OP_INT_TO_FLOAT:
        return table_float_cell((float)(int32_t)a);
    case OP_INT_NEGATE:
        return saturate_int(-a);
    case OP_INT_ABS:
        return saturate_int(magnitude(a));
    case OP_INT_ADD:
        return saturate_int(a + b);
    case OP_INT_SUBTRACT:
        return saturate_int(a - b);
    case OP_INT_MULTIPLY:
        return saturate_int(a * b);
    case OP_INT_DIVIDE:
        return b == 0 ? 0 : saturate_int(a / b);
    case OP_INT_MOD:
    case OP_TIME_MOD:
        return whole_mod(a, b);
    case OP_INT_MIN:
    case OP_TIME_MIN:
        return a < b ? a : b;
    case OP_INT_MAX:
    case OP_TIME_MAX:
        return a > b ? a : b;
    case OP_TIME_NEGATE:
        return -a;
    case OP_TIME_ABS:
        return magnitude(a);
    case OP_TIME_ADD:
        return saturate_time(a + b);
    case OP_TIME_SUBTRACT:
        return saturate_time(a - b);
    case OP_TIME_TIMES_INT:
        return table_scale_time(a, b, 1);
    case OP_TIME_TIMES_FLOAT:
        return time_times_float(a, b);
    case OP_TIME_OVER_INT:
        return table_scale_time(a, 1, b);
    case OP_TIME_OVER_FLOAT:
        return table_scale_time(a, TABLE_RATE_ONE, table_rate(table_cell_float(b)));
    case OP_TIME_OVER_TIME:
        return table_float_cell(table_quotient(a, b));
    case OP_FLOAT_LERP:
        return float_lerp(table_cell_float(a), table_cell_float(arguments[1]), table_cell_float(b));
    case OP_TIME_LERP:
        return saturate_time(a + time_times_float(saturate_time(arguments[1] - a), b));
    default:
        return apply_to_floats(opcode, table_cell_float(a), table_cell_float(b));
    }
}
