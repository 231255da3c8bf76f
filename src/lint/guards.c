// Translates expressions for the solver.
#include "lint/guards.h"

#include <inttypes.h>
#include <math.h>

// A larger guard is not looked into, and a larger term not recognised again.
enum { LARGEST_GUARD = 2048, LARGEST_TERM = 128 };

// Adding a float below this to any other cannot overflow.
#define HARMLESS_ADDEND 1e30F

static void add_variables(guards *g, model_operation leaf, size_t count, model_type_kind kind)
{
    g->first[leaf] = (uint32_t)g->solver.variables.count;
    for (size_t i = 0; i < count; i++)
        solver_add_variable(&g->solver, (rank_range){0, range_of_type(g->chart, (model_type){kind, 0}).high});
}

static void add_states(guards *g)
{
    const model *chart = g->chart;
    g->first[MODEL_IN] = (uint32_t)g->solver.variables.count;
    for (model_id id = 0; id < chart->states.count; id++) {
        const model_state *state = &chart->states.items[id];
        const model_ids *children = &state->children;
        rank_range all = {children->count ? children->items[0] : id, state->end - 1};
        uint32_t variable = solver_add_variable(&g->solver, all);
        for (size_t i = 0; i < children->count; i++) {
            rank_range own = {children->items[i],
                              i + 1 < children->count ? children->items[i + 1] - 1 : all.high};
            formula chosen =
                state->kind == MODEL_PARALLEL ? FORMULA_TRUE : formula_within(&g->solver, variable, own);
            g->active[children->items[i]] = formula_and(&g->solver, g->active[id], chosen);
        }
    }
}

bool guards_open(guards *g, arena *memory, const model *chart, work_budget budget)
{
    *g = (guards){chart, .values = range_of_values(memory, chart), .spelling = {.memory = memory}};
    g->active = ARENA_ARRAY(memory, formula, chart->states.count);
    if (!solver_open(&g->solver, memory, budget))
        return false;
    for (size_t i = 0; i < chart->values.count; i++)
        solver_add_variable(&g->solver, g->values[i]);
    add_states(g);
    add_variables(g, MODEL_FINISHED, chart->layers.count, MODEL_BOOL);
    add_variables(g, MODEL_PLAYING, chart->motions.count, MODEL_BOOL);
    add_variables(g, MODEL_DURING, chart->windows.count, MODEL_BOOL);
    add_variables(g, MODEL_ELAPSED, chart->states.count, MODEL_DURATION);
    g->leaf_count = (uint32_t)g->solver.variables.count;
    return !memory->failed;
}

// Terms that the solver cannot see into

static void spell(buffer *out, const model_expression *term)
{
    int64_t detail = term->operation == MODEL_CONSTANT    ? range_rank_of(term->type, term->constant)
                     : term->operand_count                ? term->operand_count
                     : term->operation == MODEL_DURING_ON ? (int64_t)term->layer << 32 | term->id
                                                          : term->id;
    buffer_format(out, "%x %x %x %" PRIx64 ";", (unsigned)term->operation, (unsigned)term->type.kind,
                  (unsigned)term->type.enumeration, (uint64_t)detail);
    for (size_t i = 0; i < term->operand_count; i++) {
        buffer_add_char(
            out, (char)('A' + (i && term->operation == MODEL_ARITHMETIC ? term->operands[i].joined_by : 0)));
        spell(out, model_operand_of(term, i));
    }
}

// The variable for a term, or with `second` for a pair of them. NAME_MISSING if there is none.
static uint32_t find_term(guards *g, const model_expression *first, const model_expression *second)
{
    buffer_truncate(&g->spelling, 0);
    if (first->size + (second ? second->size : 0) > LARGEST_TERM)
        return NAME_MISSING;
    spell(&g->spelling, first);
    if (second)
        spell(&g->spelling, second);
    return name_map_find(&g->terms, 0, buffer_text(&g->spelling));
}

// Adds what was just not found.
static uint32_t add_term(guards *g, rank_range range)
{
    uint32_t variable = solver_add_variable(&g->solver, range);
    const char *key = arena_string(g->solver.memory, buffer_text(&g->spelling));
    if (key && *key)
        name_map_set(g->solver.memory, &g->terms, 0, key, variable);
    return variable;
}

static formula term_at_most(guards *g, const model_expression *term, int64_t rank)
{
    uint32_t variable = find_term(g, term, NULL);
    if (variable == NAME_MISSING)
        variable = add_term(g, range_of(g->chart, g->values, term));
    return formula_at_most(&g->solver, variable, rank);
}

// That the sign of a - b is at most `sign`. One variable serves for both orders.
static formula sign_at_most(guards *g, const model_expression *a, const model_expression *b, int64_t sign)
{
    uint32_t variable = find_term(g, b, a);
    if (variable != NAME_MISSING)
        return formula_not(formula_at_most(&g->solver, variable, -sign - 1));
    variable = find_term(g, a, b);
    if (variable == NAME_MISSING)
        variable = add_term(g, (rank_range){-1, 1});
    return formula_at_most(&g->solver, variable, sign);
}

// Operations that keep or reverse the order of their one variable operand

typedef struct monotone {
    const model_expression *operation;
    size_t operand;
    bool falls;
    int64_t bound;
} monotone;

static bool keeps_order(const model_expression *chain, size_t operand, size_t index)
{
    model_operation sign = chain->operands[index].joined_by;
    bool is_sum = sign == MODEL_ADD || sign == MODEL_SUBTRACT;
    if (chain->type.kind != MODEL_FLOAT)
        return index != operand || sign != MODEL_DIVIDE;
    // A float that overflows becomes 0, which is out of order.
    const model_expression *other = model_operand_of(chain, index == operand ? 0 : index);
    if (other->type.kind != MODEL_FLOAT || operand > 1)
        return false;
    float size = fabsf(other->constant.real);
    return is_sum                   ? size < HARMLESS_ADDEND
           : sign == MODEL_MULTIPLY ? size <= 1
                                    : index != operand && size >= 1;
}

static bool find_variable_operand(const model_expression *chain, size_t *operand)
{
    size_t count = 0;
    for (size_t i = 0; i < chain->operand_count; i++)
        if (model_operand_of(chain, i)->uses && !count++)
            *operand = i;
    if (count != 1 || chain->operand_count > RANGE_MOST_OPERANDS)
        return false;
    for (size_t i = 1; i < chain->operand_count; i++)
        if (!keeps_order(chain, *operand, i))
            return false;
    return true;
}

static bool is_before_turn(const void *context, int64_t rank)
{
    const monotone *m = context;
    return (range_apply(m->operation, m->operand, rank) <= m->bound) != m->falls;
}

static formula monotone_at_most(guards *g, const model_expression *operation, size_t index, int64_t rank)
{
    const model_expression *operand = model_operand_of(operation, index);
    rank_range range = range_of(g->chart, g->values, operand);
    monotone m = {operation, index,
                  range_apply(operation, index, range.low) > range_apply(operation, index, range.high), rank};
    formula before = guards_at_most(g, operand, range_last_passing(range, is_before_turn, &m));
    return m.falls ? formula_not(before) : before;
}

// Comparisons

formula guards_has_lasted(guards *g, model_id state, int64_t flicks)
{
    formula all = FORMULA_TRUE;
    for (; state != MODEL_NONE; state = g->chart->states.items[state].parent) {
        formula shorter = formula_at_most(&g->solver, guards_variable(g, MODEL_ELAPSED, state), flicks - 1);
        all = formula_and(&g->solver, all, formula_not(shorter));
    }
    return all;
}

static formula within(guards *g, const model_expression *value, rank_range range)
{
    formula below = guards_at_most(g, value, range.low - 1);
    return formula_and(&g->solver, formula_not(below), guards_at_most(g, value, range.high));
}

// For `min`, `max` and `?:`, whose value is one of their last two operands.
static formula either_at_most(guards *g, const model_expression *value, int64_t rank)
{
    formula first = guards_at_most(g, model_operand_of(value, value->operand_count - 2), rank);
    formula second = guards_at_most(g, model_operand_of(value, value->operand_count - 1), rank);
    if (value->operation == MODEL_CHOICE)
        return formula_choice(&g->solver, guards_condition(g, model_operand_of(value, 0)), first, second);
    return (value->operation == MODEL_MIN ? formula_or : formula_and)(&g->solver, first, second);
}

// Whether looking into it takes a time in proportion to its size. Each `abs` and `==` doubles the work.
static bool is_shallow(const model_expression *value)
{
    enum { DEEPEST_NUMBER = 8 };
    return value->depth <= DEEPEST_NUMBER && value->size <= LARGEST_TERM;
}

formula guards_at_most(guards *g, const model_expression *value, int64_t rank)
{
    rank_range range = range_of(g->chart, g->values, value);
    size_t operand = 0;
    if (rank < range.low || rank >= range.high)
        return rank < range.low ? FORMULA_FALSE : FORMULA_TRUE;
    if (value->type.kind == MODEL_BOOL)
        return formula_not(guards_condition(g, value));
    if (!is_shallow(value))
        return term_at_most(g, value, rank);
    switch (value->operation) {
    case MODEL_VALUE:
        return formula_at_most(&g->solver, guards_variable(g, MODEL_VALUE, value->id), rank);
    case MODEL_ELAPSED:
        return formula_not(guards_has_lasted(g, value->id, rank + 1));
    case MODEL_ABS:
        return within(g, model_operand_of(value, 0), (rank_range){-rank, rank});
    case MODEL_MIN:
    case MODEL_MAX:
    case MODEL_CHOICE:
        return either_at_most(g, value, rank);
    case MODEL_NEGATE:
    case MODEL_TO_INT:
    case MODEL_TO_FLOAT:
    case MODEL_SQRT:
    case MODEL_FLOOR:
    case MODEL_SIGN:
        return monotone_at_most(g, value, 0, rank);
    default:
        if (value->operation == MODEL_ARITHMETIC && find_variable_operand(value, &operand))
            return monotone_at_most(g, value, operand, rank);
        return term_at_most(g, value, rank);
    }
}

// That a < b, or with `or_equal` that a <= b.
static formula precedes(guards *g, const model_expression *a, const model_expression *b, bool or_equal)
{
    rank_range left = range_of(g->chart, g->values, a), right = range_of(g->chart, g->values, b);
    if (right.low == right.high)
        return guards_at_most(g, a, right.low - !or_equal);
    if (left.low == left.high)
        return formula_not(guards_at_most(g, b, left.low - or_equal));
    if (a->operation == MODEL_VALUE && b->operation == MODEL_VALUE && a->id == b->id)
        return or_equal ? FORMULA_TRUE : FORMULA_FALSE;
    return sign_at_most(g, a, b, or_equal ? 0 : -1);
}

static formula equals(guards *g, const model_expression *a, const model_expression *b)
{
    if (a->type.kind == MODEL_BOOL) {
        formula first = guards_condition(g, a), second = guards_condition(g, b);
        return formula_choice(&g->solver, first, second, formula_not(second));
    }
    formula below = precedes(g, a, b, false);
    return formula_and(&g->solver, formula_not(below), precedes(g, a, b, true));
}

static formula compare(guards *g, const model_expression *comparison)
{
    const model_expression *a = model_operand_of(comparison, 0), *b = model_operand_of(comparison, 1);
    model_operation sign = comparison->operation;
    if (sign == MODEL_EQUAL || sign == MODEL_NOT_EQUAL)
        return equals(g, a, b) ^ (sign == MODEL_NOT_EQUAL);
    if (sign == MODEL_LESS || sign == MODEL_LESS_EQUAL)
        return precedes(g, a, b, sign == MODEL_LESS_EQUAL);
    return formula_not(precedes(g, a, b, sign == MODEL_GREATER));
}

// Joins by halves, to keep the formula shallow.
static formula join(guards *g, const model_expression *chain, size_t first, size_t count)
{
    if (count == 1)
        return guards_condition(g, model_operand_of(chain, first));
    formula left = join(g, chain, first, count / 2),
            right = join(g, chain, first + count / 2, count - count / 2);
    return (chain->operation == MODEL_AND ? formula_and : formula_or)(&g->solver, left, right);
}

formula guards_condition(guards *g, const model_expression *guard)
{
    if (!guard || guard->operation == MODEL_CONSTANT)
        return !guard || guard->constant.integer ? FORMULA_TRUE : FORMULA_FALSE;
    if (guard->size > LARGEST_GUARD)
        return formula_unknown(&g->solver);
    switch (guard->operation) {
    case MODEL_IN:
        return g->active[guard->id];
    case MODEL_PARAMETER:
    case MODEL_RUNNING:
        return formula_not(term_at_most(g, guard, 0));
    case MODEL_DURING_ON:
        return formula_and(
            &g->solver, formula_not(term_at_most(g, guard, 0)),
            formula_not(formula_at_most(&g->solver, guards_variable(g, MODEL_DURING, guard->id), 0)));
    case MODEL_NOT:
        return formula_not(guards_condition(g, model_operand_of(guard, 0)));
    case MODEL_AND:
    case MODEL_OR:
        return join(g, guard, 0, guard->operand_count);
    case MODEL_CHOICE:
        return formula_not(either_at_most(g, guard, 0));
    default:
        if (guard->operand_count)
            return compare(g, guard);
        return formula_not(formula_at_most(&g->solver, guards_variable(g, guard->operation, guard->id), 0));
    }
}

void guards_list_leaves(const model_expression *expression, unsigned uses, leaf_list *leaves)
{
    if (!expression || !(expression->uses & uses) || expression->size > LARGEST_GUARD ||
        leaves->count == GUARDS_MOST_LEAVES)
        return;
    for (size_t i = 0; i < expression->operand_count; i++)
        guards_list_leaves(model_operand_of(expression, i), uses, leaves);
    if (expression->operand_count)
        return;
    for (size_t i = 0; i < leaves->count; i++)
        if (leaves->items[i]->operation == expression->operation && leaves->items[i]->id == expression->id &&
            (expression->operation != MODEL_DURING_ON || leaves->items[i]->layer == expression->layer))
            return;
    leaves->items[leaves->count++] = expression;
}
