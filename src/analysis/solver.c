// Searches for values that satisfy formulas: it narrows ranges by what must hold, then tries each open choice
// both ways, and jumps back over the choices that had no part in a contradiction.
#include "analysis/solver.h"

// These two bound the recursion.
enum { DEEPEST_FORMULA = 400, MOST_OPEN_CHOICES = 1000 };

typedef struct formula_node {
    uint64_t variables; // a bit for each that occurs in it, modulo 64
    int64_t bound;
    uint32_t variable;
    formula left, right;
    uint32_t depth; // 0 for `variable <= bound`
} formula_node;

typedef struct narrowing {
    uint32_t variable;
    interval before;
} narrowing;

// The latest choice is made first, so a formula is seen through before the next is begun.
typedef struct open_choice {
    formula either;
    size_t earlier;
} open_choice;

static const formula_node *node_of(const solver *s, formula f)
{
    return &s->nodes.items[f >> 1];
}

static bool is_negated(formula f)
{
    return f & 1;
}

static formula add_node(solver *s, formula_node node)
{
    return ARRAY_APPEND(s->memory, &s->nodes, node) ? (formula)(s->nodes.count - 1) << 1 : FORMULA_TRUE;
}

bool solver_open(solver *s, arena *memory, work_budget budget)
{
    *s = (solver){.memory = memory, .budget = budget};
    add_node(s, (formula_node){0});
    return !memory->failed;
}

uint32_t solver_add_variable(solver *s, interval range)
{
    ARRAY_APPEND(s->memory, &s->variables, (solver_variable){range, range});
    return (uint32_t)s->variables.count - 1;
}

formula formula_at_most(solver *s, uint32_t variable, int64_t bound)
{
    if (s->memory->failed || bound >= s->variables.items[variable].whole.high)
        return FORMULA_TRUE;
    if (bound < s->variables.items[variable].whole.low)
        return FORMULA_FALSE;
    return add_node(s, (formula_node){UINT64_C(1) << variable % 64, bound, .variable = variable});
}

formula formula_within(solver *s, uint32_t variable, interval range)
{
    formula below = formula_at_most(s, variable, range.low - 1);
    return formula_and(s, formula_not(below), formula_at_most(s, variable, range.high));
}

formula formula_and(solver *s, formula a, formula b)
{
    if (a == FORMULA_FALSE || b == FORMULA_FALSE || a == formula_not(b))
        return FORMULA_FALSE;
    if (a == FORMULA_TRUE || b == FORMULA_TRUE || a == b)
        return a == FORMULA_TRUE ? b : a;
    const formula_node *left = node_of(s, a), *right = node_of(s, b);
    uint32_t depth = 1 + (left->depth > right->depth ? left->depth : right->depth);
    if (depth > DEEPEST_FORMULA) // it gives way to a new formula, about which nothing is known
        return formula_at_most(s, solver_add_variable(s, (interval){0, 1}), 0);
    return add_node(
        s, (formula_node){left->variables | right->variables, .left = a, .right = b, .depth = depth});
}

formula formula_or(solver *s, formula a, formula b)
{
    return formula_not(formula_and(s, formula_not(a), formula_not(b)));
}

// FORMULA_TRUE or FORMULA_FALSE for a comparison that the ranges decide. Otherwise `f` itself.
static formula decided(const solver *s, formula f)
{
    const formula_node *node = node_of(s, f);
    if (f <= FORMULA_FALSE || node->depth)
        return f;
    interval now = s->variables.items[node->variable].now;
    if (now.low <= node->bound && node->bound < now.high)
        return f;
    return (now.high <= node->bound) != is_negated(f) ? FORMULA_TRUE : FORMULA_FALSE;
}

// Narrows the ranges by all that `f` demands outright, and leaves its choices for later.
static solver_answer assume(solver *s, formula f)
{
    const formula_node *node = node_of(s, f);
    formula known = decided(s, f);
    if (known == FORMULA_FALSE) {
        s->blamed = node->variables;
        return SOLVER_IMPOSSIBLE;
    }
    if (!budget_spend(&s->budget, 1))
        return SOLVER_UNKNOWN;
    if (known == FORMULA_TRUE)
        return SOLVER_POSSIBLE;
    if (node->depth && is_negated(f)) {
        if (!ARRAY_APPEND(s->memory, &s->choices, (open_choice){f, s->open}))
            return SOLVER_UNKNOWN;
        s->open = s->choices.count;
        return SOLVER_POSSIBLE;
    }
    if (node->depth) {
        solver_answer answer = assume(s, node->left);
        return answer == SOLVER_POSSIBLE ? assume(s, node->right) : answer;
    }
    interval *now = &s->variables.items[node->variable].now;
    if (!ARRAY_APPEND(s->memory, &s->trail, (narrowing){node->variable, *now}))
        return SOLVER_UNKNOWN;
    *now = is_negated(f) ? (interval){node->bound + 1, now->high} : (interval){now->low, node->bound};
    return SOLVER_POSSIBLE;
}

static void undo(solver *s, size_t trail_count, size_t choice_count)
{
    while (s->trail.count > trail_count) {
        const narrowing *last = &s->trail.items[--s->trail.count];
        s->variables.items[last->variable].now = last->before;
    }
    s->choices.count = choice_count;
}

static bool is_met(const solver *s, formula choice)
{
    const formula_node *node = node_of(s, choice);
    return decided(s, node->left) == FORMULA_FALSE || decided(s, node->right) == FORMULA_FALSE;
}

// Makes the open choices. If that is impossible, `blamed` has the variables that are the cause.
static solver_answer search(solver *s, unsigned depth)
{
    while (s->open && is_met(s, s->choices.items[s->open - 1].either) && budget_spend(&s->budget, 1))
        s->open = s->choices.items[s->open - 1].earlier;
    if (!s->open)
        return SOLVER_POSSIBLE;
    if (depth == MOST_OPEN_CHOICES)
        return SOLVER_UNKNOWN;
    const open_choice next = s->choices.items[s->open - 1];
    const formula_node *node = node_of(s, next.either);
    const formula ways[] = {formula_not(node->left), formula_not(node->right)};
    size_t trail_count = s->trail.count, choice_count = s->choices.count;
    uint64_t blamed = 0;
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        s->open = next.earlier;
        solver_answer answer = assume(s, ways[i]);
        answer = answer == SOLVER_POSSIBLE ? search(s, depth + 1) : answer;
        if (answer != SOLVER_IMPOSSIBLE)
            return answer;
        undo(s, trail_count, choice_count);
        if (!(s->blamed & node_of(s, ways[i])->variables))
            return SOLVER_IMPOSSIBLE;
        blamed |= s->blamed;
    }
    s->blamed = blamed;
    return SOLVER_IMPOSSIBLE;
}

solver_answer solver_solve(solver *s, const formula *formulas, size_t count)
{
    undo(s, 0, 0);
    s->open = 0;
    budget_begin(&s->budget);
    solver_answer answer = s->memory->failed ? SOLVER_UNKNOWN : SOLVER_POSSIBLE;
    for (size_t i = count; i-- > 0 && answer == SOLVER_POSSIBLE;)
        answer = assume(s, formulas[i]);
    return answer == SOLVER_POSSIBLE ? search(s, 0) : answer;
}

bool solver_refutes(solver *s, formula a, formula b)
{
    return solver_solve(s, (formula[]){a, b}, 2) == SOLVER_IMPOSSIBLE;
}
