// Values that are not known yet, such as inputs, and what is computed from them. Each has a range, which is
// split only when a decision depends on it.
#ifndef VERIFY_TERMS_H
#define VERIFY_TERMS_H

#include "base/array.h"
#include "verify/intervals.h"
#include "verify/trail.h"

// A constant if `term` is 0.
typedef struct {
    int64_t key;
    uint32_t term;
} operand;

// What a term can be, besides an instruction.
enum {
    TERM_FREE = OP_COUNT,
    TERM_COPY,   // a value from an earlier step, whose origin only a witness follows
    TERM_ORDER,  // -1, 0 or 1, as the first argument compares with the second
    TERM_OPAQUE, // some function of its arguments
    TERM_SIDE    // whether a point lies in a half plane
};

// The points where `x * across + y * up + offset` is positive. `blur` times the square of a point's distance
// from the origin is how far the runtime's rounding can move that sum.
typedef struct {
    double across, up, offset, blur;
} half_plane;

typedef struct {
    uint32_t kind, arity;
    table_type type;
    uint32_t changed_in; // the round of propagation in which its range last shrank
    bool is_constrained; // its range says more than its arguments do
    bool is_entangled;   // something other than a comparison with a constant reads it
    interval range;
    operand arguments[3];
    half_plane side;
} term;

typedef struct {
    arena *memory;
    trail *path;
    ARRAY(term) all; // number 0 is not used
    uint32_t first;  // those before it belong to earlier steps
    uint32_t round;
    bool follows_copies;
    bool is_hasty; // a guard is decided as a whole, which is quicker but can miss a contradiction
} term_pool;

static inline operand known(int64_t key)
{
    return (operand){key, 0};
}

static inline interval range_of(const term_pool *pool, operand value)
{
    return value.term ? pool->all.items[value.term].range : only(value.key);
}

static inline bool same_operand(operand a, operand b)
{
    return a.term == b.term && a.key == b.key;
}

// Starts a step, with or without the terms of earlier ones.
void terms_begin(term_pool *pool, bool keeps_earlier);

// Each of these gives a constant if the range has one value.
operand term_free(term_pool *pool, table_type type, interval range);
operand term_copy(term_pool *pool, table_type type, interval range, operand origin);
operand term_opaque(term_pool *pool, interval range, operand a, operand b, int64_t tag);
operand term_side(term_pool *pool, operand x, operand y, half_plane side);
operand term_apply(term_pool *pool, table_opcode opcode, const operand *arguments);

static inline operand term_of(term_pool *pool, table_opcode opcode, operand a, operand b)
{
    return term_apply(pool, opcode, (operand[]){a, b, known(0)});
}

// Takes it that the value lies in the range, and ends the trail if it cannot.
void term_assume(term_pool *pool, operand value, interval range);

// Each of these makes the choices that it takes to answer.
bool term_at_most(term_pool *pool, operand value, int64_t key);
bool term_decide(term_pool *pool, operand truth);
int64_t term_pin(term_pool *pool, operand value);

// Links the terms of all steps, so that what is assumed of a value holds for its origin too.
void terms_join_steps(term_pool *pool);

#endif
