// The instructions of the table's expressions, listed once.
//
// An expression is postfix code for a stack of 64-bit cells, with no jumps, and ends in OP_END. A cell holds
// a bool as 0 or 1, an int, an enum member's number or a duration as itself, and a float as its 32 bits.
#ifndef TABLE_OPCODES_H
#define TABLE_OPCODES_H

// X(name, takes, gives, operand). Types are b, i, f and d; x is any type, the same each time; * depends on
// the operand. The numbers are the format's: add at the end only.
#define TABLE_OPCODES(X)                                                                                   \
    X(END, "", 0, NONE)                                                                                    \
    X(CONSTANT, "", '*', CONSTANTS)                                                                        \
    X(VALUE, "", '*', VALUES)                                                                              \
    X(PARAMETER, "", '*', NONE) /* the operand counts from the first parameter of the event being taken */ \
    X(IN, "", 'b', STATES)                                                                                 \
    X(FINISHED, "", 'b', LAYERS)                                                                           \
    X(PLAYING, "", 'b', MOTIONS)                                                                           \
    X(DURING, "", 'b', WINDOWS)                                                                            \
    X(REACHED, "", 'b', THRESHOLDS) /* `elapsed >= constant`, the form that a guard must use */            \
    X(ELAPSED, "", 'd', STATES)                                                                            \
    X(PROGRESS, "", 'f', LAYERS)                                                                           \
    X(RANDOM_INT, "ii", 'i', NONE)                                                                         \
    X(RANDOM_FLOAT, "ff", 'f', NONE)                                                                       \
    X(RANDOM_TIME, "dd", 'd', NONE)                                                                        \
    /* From here to TIME_LERP an instruction depends on its arguments alone: see table_apply. */           \
    X(SELECT, "bxx", 'x', NONE)                                                                            \
    X(NOT, "b", 'b', NONE)                                                                                 \
    X(AND, "bb", 'b', NONE)                                                                                \
    X(OR, "bb", 'b', NONE)                                                                                 \
    X(EQUAL, "xx", 'b', NONE) /* these six take any type but float */                                      \
    X(NOT_EQUAL, "xx", 'b', NONE)                                                                          \
    X(LESS, "xx", 'b', NONE)                                                                               \
    X(LESS_EQUAL, "xx", 'b', NONE)                                                                         \
    X(GREATER, "xx", 'b', NONE)                                                                            \
    X(GREATER_EQUAL, "xx", 'b', NONE)                                                                      \
    X(FLOAT_EQUAL, "ff", 'b', NONE)                                                                        \
    X(FLOAT_NOT_EQUAL, "ff", 'b', NONE)                                                                    \
    X(FLOAT_LESS, "ff", 'b', NONE)                                                                         \
    X(FLOAT_LESS_EQUAL, "ff", 'b', NONE)                                                                   \
    X(FLOAT_GREATER, "ff", 'b', NONE)                                                                      \
    X(FLOAT_GREATER_EQUAL, "ff", 'b', NONE)                                                                \
    X(NUMBER_OF, "x", 'i', NONE) /* `int()` of a bool or an enum */                                        \
    X(INT_TO_FLOAT, "i", 'f', NONE)                                                                        \
    X(FLOAT_TO_INT, "f", 'i', NONE)                                                                        \
    X(INT_NEGATE, "i", 'i', NONE)                                                                          \
    X(INT_ABS, "i", 'i', NONE)                                                                             \
    X(INT_ADD, "ii", 'i', NONE)                                                                            \
    X(INT_SUBTRACT, "ii", 'i', NONE)                                                                       \
    X(INT_MULTIPLY, "ii", 'i', NONE)                                                                       \
    X(INT_DIVIDE, "ii", 'i', NONE)                                                                         \
    X(INT_MOD, "ii", 'i', NONE)                                                                            \
    X(INT_MIN, "ii", 'i', NONE)                                                                            \
    X(INT_MAX, "ii", 'i', NONE)                                                                            \
    X(FLOAT_NEGATE, "f", 'f', NONE)                                                                        \
    X(FLOAT_ABS, "f", 'f', NONE)                                                                           \
    X(FLOAT_ADD, "ff", 'f', NONE)                                                                          \
    X(FLOAT_SUBTRACT, "ff", 'f', NONE)                                                                     \
    X(FLOAT_MULTIPLY, "ff", 'f', NONE)                                                                     \
    X(FLOAT_DIVIDE, "ff", 'f', NONE)                                                                       \
    X(FLOAT_MOD, "ff", 'f', NONE)                                                                          \
    X(FLOAT_MIN, "ff", 'f', NONE)                                                                          \
    X(FLOAT_MAX, "ff", 'f', NONE)                                                                          \
    X(FLOAT_LENGTH, "ff", 'f', NONE)                                                                       \
    X(TIME_NEGATE, "d", 'd', NONE)                                                                         \
    X(TIME_ABS, "d", 'd', NONE)                                                                            \
    X(TIME_ADD, "dd", 'd', NONE)                                                                           \
    X(TIME_SUBTRACT, "dd", 'd', NONE)                                                                      \
    X(TIME_MOD, "dd", 'd', NONE)                                                                           \
    X(TIME_MIN, "dd", 'd', NONE)                                                                           \
    X(TIME_MAX, "dd", 'd', NONE)                                                                           \
    X(TIME_TIMES_INT, "di", 'd', NONE) /* for `number * duration`, push the duration first */              \
    X(TIME_TIMES_FLOAT, "df", 'd', NONE)                                                                   \
    X(TIME_OVER_INT, "di", 'd', NONE)                                                                      \
    X(TIME_OVER_FLOAT, "df", 'd', NONE)                                                                    \
    X(TIME_OVER_TIME, "dd", 'f', NONE)                                                                     \
    /* From here on an instruction needs version 2. */                                                     \
    X(FLOAT_SQRT, "f", 'f', NONE)                                                                          \
    X(FLOAT_FLOOR, "f", 'f', NONE)                                                                         \
    X(FLOAT_SIGN, "f", 'i', NONE)                                                                          \
    X(FLOAT_LERP, "fff", 'f', NONE) /* a + (b - a) * t in doubles, rounded once more to a float */         \
    X(TIME_LERP, "ddf", 'd', NONE)  /* a + (b - a) * t, by the instructions for durations */               \
    X(REMAINING, "", 'd', LAYERS)                                                                          \
    X(PLAYHEAD, "", 'b', PLAYHEAD_TESTS) /* the form in which a guard reads `progress` and `remaining` */  \
    X(DURING_ON, "", 'b', LAYER_WINDOWS)                                                                   \
    X(RUNNING, "", 'b', TIMERS)                                                                            \
    X(WAITED, "d", 'b', STATES) /* a guard's `elapsed >= D` where D is not constant; `>` adds a flick to D \
                                 */

// Prefixed, since <limits.h> defines INT_MIN and INT_MAX. An X must paste or quote `name` at once.
#define TABLE_OPCODE_ENUM(name, takes, gives, operand) OP_##name,
typedef enum { TABLE_OPCODES(TABLE_OPCODE_ENUM) OP_COUNT } table_opcode;
#undef TABLE_OPCODE_ENUM

enum { OP_FIRST_PURE = OP_SELECT, OP_LAST_PURE = OP_TIME_LERP, OP_FIRST_V2 = OP_FLOAT_SQRT };

#endif
