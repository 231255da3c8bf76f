// Builds terms, and keeps their ranges consistent with what has been assumed of them.
#include "verify/terms.h"

#include <math.h>

enum {
    SHARING_WINDOW = 256, // a term is shared with an equal one among so many of the latest
    ROUND_LIMIT = 6,
    TERM_COST = 6,
    RANGE_COST = 8
};

void terms_begin(term_pool *pool, bool keeps_earlier)
{
    if (!pool->all.count && !ARRAY_APPEND(pool->memory, &pool->all, (term){0}))
        trail_end(pool->path, TRAIL_ABANDONED);
    if (!keeps_earlier && pool->all.count) {
        pool->all.count = 1;
        pool->round = 0;
    }
    pool->first = (uint32_t)pool->all.count;
    pool->follows_copies = false;
}

static bool is_comparison(uint32_t kind)
{
    return kind >= OP_EQUAL && kind <= OP_GREATER_EQUAL;
}

static int64_t sign_of(int64_t number)
{
    return (number > 0) - (number < 0);
}

static interval side_range(const half_plane *side, const interval *point)
{
    double most = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double x = float_of_key(corner & 1 ? point[0].high : point[0].low);
        double y = float_of_key(corner & 2 ? point[1].high : point[1].low);
        double across = x * side->across, up = y * side->up;
        double rounding =
            1e-12 * (fabs(across) + fabs(up) + fabs(side->offset)) + side->blur * (x * x + y * y);
        most = fmax(most, across + up + side->offset + rounding);
    }
    return (interval){0, most >= 0};
}

// What a term can be if its arguments lie in these ranges.
static interval forward(const term_pool *pool, const term *it, const interval *arguments)
{
    pool->path->work->spent += RANGE_COST;
    switch (it->kind) {
    case TERM_COPY:
        return pool->follows_copies ? arguments[0] : it->range;
    case TERM_FREE:
    case TERM_OPAQUE:
        return it->range;
    case TERM_ORDER:
        return (interval){sign_of(arguments[0].low - arguments[1].high),
                          sign_of(arguments[0].high - arguments[1].low)};
    case TERM_SIDE:
        return side_range(&it->side, arguments);
    case OP_FLOAT_MULTIPLY:
    case OP_INT_MULTIPLY:
        if (same_operand(it->arguments[0], it->arguments[1])) {
            interval size =
                interval_apply(it->kind == OP_INT_MULTIPLY ? OP_INT_ABS : OP_FLOAT_ABS, arguments);
            return interval_apply((table_opcode)it->kind, (interval[]){size, size, size});
        }
        return interval_apply((table_opcode)it->kind, arguments);
    default:
        return interval_apply((table_opcode)it->kind, arguments);
    }
}

static void read_arguments(const term_pool *pool, const term *it, interval *ranges)
{
    for (uint32_t i = 0; i < COUNT_OF(it->arguments); i++)
        ranges[i] = range_of(pool, it->arguments[i]);
}

static uint32_t find_equal(const term_pool *pool, const term *wanted)
{
    uint32_t count = (uint32_t)pool->all.count;
    uint32_t first = count - pool->first > SHARING_WINDOW ? count - SHARING_WINDOW : pool->first;
    pool->path->work->spent += (count - first) / 4;
    for (uint32_t i = count; i-- > first;) {
        const term *it = &pool->all.items[i];
        if (it->kind == wanted->kind && same_operand(it->arguments[0], wanted->arguments[0]) &&
            same_operand(it->arguments[1], wanted->arguments[1]) &&
            same_operand(it->arguments[2], wanted->arguments[2]))
            return i;
    }
    return 0;
}

static operand add_term(term_pool *pool, const term *wanted)
{
    if (is_single(wanted->range))
        return known(wanted->range.low);
    bool is_shared = wanted->kind != TERM_FREE && wanted->kind != TERM_COPY && wanted->kind != TERM_SIDE;
    uint32_t equal = is_shared ? find_equal(pool, wanted) : 0;
    if (equal)
        return (operand){0, equal};
    pool->path->work->spent += TERM_COST;
    if (!ARRAY_RESERVE(pool->memory, &pool->all, 1)) {
        trail_end(pool->path, TRAIL_ABANDONED);
        return known(wanted->range.low);
    }
    for (uint32_t i = 0; i < wanted->arity && (pool->is_hasty || wanted->kind > OP_FLOAT_GREATER_EQUAL); i++)
        pool->all.items[wanted->arguments[i].term].is_entangled = true;
    pool->all.items[pool->all.count] = *wanted;
    return (operand){0, (uint32_t)pool->all.count++};
}

static operand add_computed(term_pool *pool, term *wanted)
{
    interval ranges[3];
    read_arguments(pool, wanted, ranges);
    wanted->range = forward(pool, wanted, ranges);
    return add_term(pool, wanted);
}

operand term_free(term_pool *pool, table_type type, interval range)
{
    return add_term(pool, &(term){.kind = TERM_FREE, .type = type, .range = range});
}

operand term_copy(term_pool *pool, table_type type, interval range, operand origin)
{
    return add_term(
        pool, &(term){.kind = TERM_COPY, .arity = 1, .type = type, .range = range, .arguments = {origin}});
}

operand term_opaque(term_pool *pool, interval range, operand a, operand b, int64_t tag)
{
    return add_term(
        pool,
        &(term){.kind = TERM_OPAQUE, .type = STANCE_INT, .range = range, .arguments = {a, b, known(tag)}});
}

operand term_side(term_pool *pool, operand x, operand y, half_plane side)
{
    return add_computed(
        pool, &(term){.kind = TERM_SIDE, .arity = 2, .type = STANCE_BOOL, .arguments = {x, y}, .side = side});
}

static uint32_t mirrored(uint32_t comparison)
{
    return comparison >= OP_GREATER ? comparison - 2 : comparison >= OP_LESS ? comparison + 2 : comparison;
}

// Makes a comparison of numbers one of a term with a constant. All comparisons of two terms share their
// TERM_ORDER, and so agree with each other.
static void normalise_comparison(term_pool *pool, term *it)
{
    operand a = it->arguments[0], b = it->arguments[1];
    if (a.term < b.term) {
        it->kind = mirrored(it->kind);
        it->arguments[0] = b;
        it->arguments[1] = a;
    }
    if (!a.term || !b.term || pool->all.items[a.term].type == STANCE_BOOL)
        return;
    term order = {.kind = TERM_ORDER,
                  .arity = 2,
                  .type = STANCE_INT,
                  .arguments = {it->arguments[0], it->arguments[1]}};
    it->arguments[0] = a.term == b.term ? known(0) : add_computed(pool, &order);
    it->arguments[1] = known(0);
}

operand term_apply(term_pool *pool, table_opcode opcode, const operand *arguments)
{
    uint32_t arity = table_arity(opcode);
    int64_t keys[3] = {0};
    bool are_known = true;
    for (uint32_t i = 0; i < arity; i++) {
        interval range = range_of(pool, arguments[i]);
        keys[i] = range.low;
        are_known &= is_single(range);
    }
    if (are_known)
        return known(apply_to_keys(opcode, keys));
    term wanted = {.kind = opcode, .arity = arity, .type = result_type(opcode)};
    memcpy(wanted.arguments, arguments, arity * sizeof *arguments);
    if (opcode >= OP_FLOAT_EQUAL && opcode <= OP_FLOAT_GREATER_EQUAL)
        wanted.kind = opcode - OP_FLOAT_EQUAL + OP_EQUAL;
    if (is_comparison(wanted.kind))
        normalise_comparison(pool, &wanted);
    return add_computed(pool, &wanted);
}

// Returns whether the range shrank.
static bool shrink(term_pool *pool, term *it, interval range)
{
    if (interval_covers(range, it->range))
        return false;
    if (is_empty(interval_meet(range, it->range))) {
        trail_end(pool->path, TRAIL_IMPOSSIBLE);
        return false;
    }
    it->range = interval_meet(range, it->range);
    it->changed_in = pool->round;
    return true;
}

static bool allows(const term_pool *pool, const term *it, const interval *ranges, uint32_t argument,
                   interval part)
{
    interval tried[3];
    for (uint32_t i = 0; i < COUNT_OF(tried); i++)
        tried[i] = same_operand(it->arguments[i], it->arguments[argument]) ? part : ranges[i];
    return !is_empty(interval_meet(forward(pool, it, tried), it->range));
}

// Cuts from one end of an argument's range as much as the term's own range rules out, and returns the new
// end. Bisection does this for any instruction, with the rounding that the instruction really has.
static int64_t shave(const term_pool *pool, const term *it, const interval *ranges, uint32_t argument,
                     int64_t direction)
{
    int64_t end = direction > 0 ? ranges[argument].low : ranges[argument].high;
    int64_t cut = 0, kept = ranges[argument].high - ranges[argument].low;
    if (allows(pool, it, ranges, argument, only(end)))
        return end;
    // A comparison changes its answer only at its constant.
    if (is_comparison(it->kind) && argument == 0 && !it->arguments[1].term)
        return it->arguments[1].key +
               (allows(pool, it, ranges, 0, only(it->arguments[1].key)) ? 0 : direction);
    while (kept - cut > 1) {
        int64_t middle = cut + (kept - cut) / 2;
        if (allows(pool, it, ranges, argument, interval_hull(only(end), only(end + direction * middle))))
            kept = middle;
        else
            cut = middle;
    }
    return end + direction * kept;
}

static bool narrow_arguments(term_pool *pool, const term *it)
{
    interval ranges[3];
    bool any = false;
    read_arguments(pool, it, ranges);
    if (interval_covers(it->range, forward(pool, it, ranges)))
        return false;
    for (uint32_t i = 0; i < it->arity && i < COUNT_OF(ranges); i++) {
        term *argument = &pool->all.items[it->arguments[i].term];
        if (is_single(ranges[i]) ||
            !shrink(pool, argument,
                    (interval){shave(pool, it, ranges, i, 1), shave(pool, it, ranges, i, -1)}))
            continue;
        ranges[i] = argument->range;
        any = argument->is_constrained = true;
    }
    return any;
}

static bool has_changed_argument(const term_pool *pool, const term *it, uint32_t since)
{
    for (uint32_t i = 0; i < it->arity; i++)
        if (it->arguments[i].term && pool->all.items[it->arguments[i].term].changed_in >= since)
            return true;
    return false;
}

// Carries the changes of the current round down to the arguments and up to the results. Stopping early only
// leaves ranges wider than they could be.
static void propagate(term_pool *pool)
{
    term *terms = pool->all.items;
    uint32_t count = (uint32_t)pool->all.count, start = pool->round;
    for (bool again = true; again && !pool->path->status && pool->round - start < ROUND_LIMIT;
         pool->round++) {
        uint32_t since = pool->round - (pool->round > start);
        bool any_narrowed = false, any_constrained = false;
        pool->path->work->spent += count - pool->first;
        for (uint32_t i = count; i-- > pool->first;)
            if (terms[i].is_constrained && terms[i].arity &&
                (terms[i].changed_in >= since || has_changed_argument(pool, &terms[i], since)))
                any_narrowed |= narrow_arguments(pool, &terms[i]);
        for (uint32_t i = pool->first; i < count; i++) {
            interval ranges[3];
            if (!has_changed_argument(pool, &terms[i], pool->round))
                continue;
            read_arguments(pool, &terms[i], ranges);
            any_narrowed |= shrink(pool, &terms[i], forward(pool, &terms[i], ranges));
            any_constrained |= terms[i].is_constrained;
        }
        again = any_narrowed && any_constrained;
    }
    if (is_spent(pool->path->work))
        trail_end(pool->path, TRAIL_ABANDONED);
}

void term_assume(term_pool *pool, operand value, interval range)
{
    term *it = &pool->all.items[value.term];
    if (!value.term) {
        if (!interval_has(range, value.key))
            trail_end(pool->path, TRAIL_IMPOSSIBLE);
        return;
    }
    pool->round++;
    if (pool->path->status || !shrink(pool, it, range))
        return;
    it->is_constrained = true;
    propagate(pool);
}

void terms_join_steps(term_pool *pool)
{
    pool->first = 1;
    pool->follows_copies = true;
    pool->round++;
    for (size_t i = 1; i < pool->all.count; i++) {
        pool->all.items[i].changed_in = pool->round;
        pool->all.items[i].is_constrained |= pool->all.items[i].kind == TERM_COPY;
    }
    propagate(pool);
}

bool term_at_most(term_pool *pool, operand value, int64_t key)
{
    interval range = range_of(pool, value);
    if (key < range.low || key >= range.high)
        return key >= range.high;
    bool is_below = trail_choose(pool->path, 2) == 0;
    term_assume(pool, value, is_below ? (interval){range.low, key} : (interval){key + 1, range.high});
    return is_below;
}

// Makes the first choice on which an undecided truth value depends, reading it from the left.
static void split_once(term_pool *pool, operand truth)
{
    const term *it = &pool->all.items[truth.term];
    while (it->kind < OP_COUNT) {
        operand first = it->arguments[0];
        interval range = range_of(pool, first);
        if (is_comparison(it->kind) && pool->all.items[first.term].type != STANCE_BOOL) {
            int64_t bound = it->arguments[1].key;
            bool is_below = it->kind == OP_LESS || it->kind == OP_GREATER_EQUAL ||
                            (it->kind <= OP_NOT_EQUAL && range.low < bound);
            term_at_most(pool, first, bound - is_below);
            return;
        }
        truth = is_single(range) ? it->arguments[1] : first;
        it = &pool->all.items[truth.term];
    }
    term_at_most(pool, truth, 0);
}

bool term_decide(term_pool *pool, operand truth)
{
    if (pool->is_hasty)
        term_at_most(pool, truth, 0);
    while (!pool->path->status && !is_single(range_of(pool, truth)))
        split_once(pool, truth);
    return !pool->path->status && range_of(pool, truth).low;
}

int64_t term_pin(term_pool *pool, operand value)
{
    if (value.term && pool->all.items[value.term].type == STANCE_BOOL)
        return term_decide(pool, value);
    interval range = range_of(pool, value);
    for (; !pool->path->status && !is_single(range); range = range_of(pool, value))
        term_at_most(pool, value, range.low + (range.high - range.low) / 2);
    return range.low;
}
