// A chart's expressions as one graph of terms, in which what is written twice is one term.
//
// So whatever is found out about `length(x, y)` in one guard holds for it in every other. Every comparison
// has one form, "this term lies within these bounds", and is moved as near to a leaf as it can be: `abs(x) >
// 3` becomes two tests of `x`. A comparison of two terms that both vary is a test of their order, which is a
// term too.
#ifndef ANALYSIS_TERMS_H
#define ANALYSIS_TERMS_H

#include "analysis/intervals.h"
#include "base/array.h"

typedef ARRAY(uint32_t) index_list;
typedef ARRAY(int64_t) key_list;

// Sets `index` to each number of a list in turn. The body may move numbers down the list.
#define FOR_INDEXES(index, list)            \
    for (uint32_t index##_place = 0, index; \
         index##_place < (list).count && ((index) = (list).items[index##_place], true); index##_place++)

// Points `item` at each item in a range of one of the table's arrays.
#define FOR_RANGE(type, item, array, range)                                                              \
    for (const type *(item) = (array) + (range).first; (item) < (array) + (range).first + (range).count; \
         (item)++)

// A term's operation is an opcode of the table, but for the comparisons, or one of these.
enum {
    TERM_WITHIN = OP_COUNT, // whether the argument lies within `bounds`
    TERM_ORDER,             // -1, 0 or 1, as the first argument is less than, equal to or above the second
    TERM_OPAQUE             // too deeply nested to look into: any value of its type
};

// What a term reads, anywhere within it.
enum {
    READS_INPUT = 1 << 0,
    READS_VAR = 1 << 1,
    READS_FACING = 1 << 2,
    READS_PARAMETER = 1 << 3,
    READS_IN = 1 << 4,
    READS_FINISHED = 1 << 5,
    READS_DURING = 1 << 6,
    READS_ELAPSED = 1 << 7,
    READS_REST = 1 << 8, // `playing`, a playhead, a named timer or the generator

    READS_VALUES = READS_INPUT | READS_VAR | READS_FACING,
    READS_OTHER = READS_IN | READS_FINISHED | READS_DURING | READS_ELAPSED | READS_REST
};

typedef struct {
    uint32_t operation, type;
    // As in the table. But a parameter's is its index among all parameters, and that of OP_REACHED its state.
    uint32_t operand;
    uint32_t arguments[3];
    interval bounds; // for TERM_WITHIN; a constant's value; the time of OP_REACHED
    uint32_t arity;  // what comes before this tells a term from the others

    interval range;              // covers its value in every run
    uint32_t reads, depth, size; // the last as if nothing were shared, up to a limit
    uint64_t values;             // has value_bit for each value that it reads
    key_list borders; // of a value or a parameter: ascending, each the first key that some line treats anew
} term;

enum { MOST_LEAVES = 16 };

typedef struct {
    const term *items[MOST_LEAVES];
    size_t count;
} leaf_list;

// Conditions on the value of a blend that has one.
typedef struct {
    uint32_t may_choose;          // true whenever the node is the nearest
    uint32_t may_play;            // the same, or in a smooth blend whenever it has weight
    uint32_t may_keep, must_keep; // true whenever, and only when, a blend that has chosen it stays with it
} node_terms;

// Whether a float is below 0, and whether it is above.
typedef struct {
    uint32_t negative, positive;
} sign_terms;

// A term comes after its arguments, and the first terms are the chart's values, in their order.
typedef struct {
    const table *table;
    arena *memory;
    ARRAY(term) all;
    uint32_t *of_code;      // for each of the table's expressions, by its first instruction
    uint32_t *of_parameter; // only for those of events
    uint32_t *of_timer;     // for each named timer, `running` of it
    index_list *cases;      // by `never` line: a few conditions, one of which is true whenever the line is
    node_terms *of_node;
    sign_terms *signs; // like `of_code`, for a `speed`, a `pace`, a `chance` and a `score`
    uint32_t *slots;   // a hash table of the terms, each plus 1
    size_t slot_count;
    uint32_t first_parameter; // while it is built: of the event whose line is being read
} term_graph;

// False if memory has run out.
bool terms_build(term_graph *terms, arena *memory, const table *t);

// Part of terms_build: fills in the ranges and the borders.
void terms_measure(term_graph *terms);

// The term for the order of two others, or TABLE_NONE if no line compares them. `a` must be the earlier.
uint32_t terms_find_order(const term_graph *terms, uint32_t a, uint32_t b);

// Covers the value of a term that has arguments, given ranges for those.
interval term_apply(const term *node, const interval *arguments);

static inline uint64_t value_bit(uint32_t value)
{
    return UINT64_C(1) << value % 64;
}

// Whether it asks how long a state has been active.
static inline bool is_wait(const term *node)
{
    return node->operation == OP_REACHED || node->operation == OP_WAITED;
}

static inline bool is_leaf_value(const term *node)
{
    return node->operation == OP_VALUE || node->operation == OP_PARAMETER;
}

static inline bool is_connective(const term *node)
{
    return node->operation >= OP_NOT && node->operation <= OP_OR;
}

// Adds the leaves of a term that have one of these READS_ flags and are not yet listed, as far as there is
// room. A very large term is not looked into.
void terms_list_leaves(const term_graph *terms, const term *node, unsigned reads, leaf_list *leaves);

// It reads whole words of 8 bytes.
static inline uint32_t hash_of(const void *bytes, size_t size, uint64_t hash)
{
    for (uint64_t at = 0, word; at < size; at += sizeof word) {
        memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        hash = (hash ^ hash >> 31 ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return (uint32_t)(hash >> 32);
}

void sort_distinct_keys(key_list *keys);

// How many of the ascending keys are at most `key`.
size_t keys_up_to(const key_list *keys, int64_t key);

#endif
