// Typed expressions, as the checked model holds them.
//
// Names are resolved, each `let`, `const` and template argument is replaced by what it stands for, and
// whatever has only constant operands is folded. Nothing else is simplified: `false and x` stays as written.
// Nodes may be shared, but walking one as a tree is safe: it is at most about MODEL_NESTING_LIMIT deep (twice
// that, counting conversions) and has at most MODEL_COUNT_LIMIT terms.
#ifndef MODEL_EXPRESSION_H
#define MODEL_EXPRESSION_H

#include "base/source.h"

// Things refer to each other by their index in one of the model's arrays.
typedef uint32_t model_id;
#define MODEL_NONE UINT32_MAX

enum { MODEL_NESTING_LIMIT = 64, MODEL_COUNT_LIMIT = 65535 };

typedef enum model_type_kind {
    MODEL_BROKEN, // an error was reported; found only in a model that has errors
    MODEL_BOOL,
    MODEL_INT,
    MODEL_FLOAT,
    MODEL_DURATION,
    MODEL_ENUM,
} model_type_kind;

typedef struct model_type {
    model_type_kind kind;
    model_id enumeration; // for MODEL_ENUM; otherwise 0
} model_type;

// A value of a type that is known from elsewhere.
typedef union model_scalar {
    int64_t flicks;
    int32_t integer; // also a bool, as 0 or 1, and an enum's member, by number
    float real;
} model_scalar;

typedef enum model_operation {
    // Leaves.
    MODEL_CONSTANT,  // `constant`
    MODEL_VALUE,     // `id` is an input, predicate, var or facing
    MODEL_PARAMETER, // `id` is the parameter's number in the event that is being taken
    MODEL_IN,        // `id` is a state
    MODEL_FINISHED,  // `id` is a layer
    MODEL_PLAYING,   // `id` is a motion
    MODEL_DURING,    // `id` is a window
    MODEL_ELAPSED,   // `id` is the state whose time it is
    MODEL_PROGRESS,  // `id` is a layer
    MODEL_REMAINING, // `id` is a layer
    MODEL_DURING_ON, // `id` is a window, and `layer` the only one on which it counts
    MODEL_RUNNING,   // `id` is a named timer

    // Leaves that only a scenario may read. `id` is a clip, a clip, a curve and a travel.
    MODEL_WEIGHT,
    MODEL_PHASE,
    MODEL_CURVE,
    MODEL_TRAVEL,

    // One operand.
    MODEL_NOT,
    MODEL_NEGATE,
    MODEL_ABS,
    MODEL_TO_INT,   // of a float, a bool or an enum
    MODEL_TO_FLOAT, // of an int, whether written or implied: operands never mix ints and floats
    MODEL_SQRT,     // these three are of a float
    MODEL_FLOOR,
    MODEL_SIGN,

    // Two operands of one type. A comparison of `elapsed` with a constant has the constant on the right.
    MODEL_EQUAL,
    MODEL_NOT_EQUAL,
    MODEL_LESS,
    MODEL_LESS_EQUAL,
    MODEL_GREATER,
    MODEL_GREATER_EQUAL,
    MODEL_MIN, // `clamp` is a MODEL_MIN of a MODEL_MAX
    MODEL_MAX,
    MODEL_MOD,
    MODEL_LENGTH,
    MODEL_RANDOM,

    // Two or more bools, of which all or any must hold.
    MODEL_AND,
    MODEL_OR,

    // Three operands: the condition, then two of the node's type, of which it chooses one.
    MODEL_CHOICE,

    // Three operands: two floats or two durations, then a float.
    MODEL_LERP,

    // Two or more operands, applied from the left, each but the first by its `joined_by`. Every partial
    // result
    // has the node's type. Operands have it too, but for duration * number, number * duration, duration /
    // number
    // and duration / duration, in which a number is an int or a float.
    MODEL_ARITHMETIC,

    // These occur only as a `joined_by`.
    MODEL_ADD,
    MODEL_SUBTRACT,
    MODEL_MULTIPLY,
    MODEL_DIVIDE,
} model_operation;

// What an expression reads, anywhere within it.
enum {
    USES_INPUT = 1 << 0,
    USES_PREDICATE = 1 << 1,
    USES_VAR = 1 << 2,
    USES_FACING = 1 << 3,
    USES_PARAMETER = 1 << 4,
    USES_IN = 1 << 5,
    USES_FINISHED = 1 << 6,
    USES_PLAYING = 1 << 7,
    USES_DURING = 1 << 8,
    USES_ELAPSED = 1 << 9,
    USES_ELAPSED_FREELY = 1 << 10, // other than as the timed operand of a comparison: see model_timed_operand
    USES_PROGRESS = 1 << 11,       // `progress` or `remaining`
    USES_RANDOM = 1 << 12,
    USES_PROGRESS_FREELY = 1 << 13, // likewise
    USES_TIMER = 1 << 14,
    USES_POSE = 1 << 15, // what only a scenario may read
};

typedef struct model_operand {
    const struct model_expression *expression;
    model_operation joined_by;
} model_operand;

typedef struct model_expression {
    model_operation operation;
    model_type type;
    uint16_t uses;       // USES_ flags; 0 exactly for a constant
    uint8_t depth;       // 0 for a leaf
    bool is_substituted; // it stands for a `let` or a `const`, and `span` is that name
    uint32_t terms;      // how many leaves it has
    uint32_t size;       // how many nodes it has, these included
    uint32_t operand_count;
    span span;
    union {
        model_scalar constant;
        struct {
            model_id id, layer;
        };
        const model_operand *operands;
    };
} model_expression;

static inline const model_expression *model_operand_of(const model_expression *expression, size_t index)
{
    return expression->operands[index].expression;
}

static inline bool model_same_type(model_type a, model_type b)
{
    return a.kind == b.kind && a.enumeration == b.enumeration;
}

// A comparison by `< <= > >=` of `elapsed` with anything, or of `progress` or `remaining` with a constant,
// changes at a moment that can be worked out in advance, so a guard may make it. For such a node this gives
// the index of that query among its operands, and for any other -1.
int model_timed_operand(const model_expression *node);

// The comparison that means the same with its operands the other way round.
model_operation model_mirrored(model_operation comparison);

// Gives the value of a leaf that is not a constant, or of a whole MODEL_RANDOM node.
typedef model_scalar model_leaf_reader(void *context, const model_expression *leaf);

// Evaluates an expression with the runtime's own arithmetic.
model_scalar model_evaluate(const model_expression *expression, model_leaf_reader *read, void *context);

#endif
