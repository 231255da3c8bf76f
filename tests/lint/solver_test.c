// The solver agrees with trying every value.
#include "analysis/solver.h"
#include "support/random_source.h"
#include "support/suite.h"

// Three variables from 0 to 3 have 64 combinations, so a formula's truth is a bit for each.
enum { VARIABLES = 3, VALUES = 4, COMBINATIONS = 64, FORMULAS = 24 };

typedef struct known_formula {
    formula written;
    uint64_t truth;
} known_formula;

static int value_in(int combination, uint32_t variable)
{
    return (combination >> (2 * variable)) % VALUES;
}

static known_formula random_formula(solver *s, random_source *random, int depth)
{
    known_formula made = {0};
    if (depth == 0 || random_chance(random, 20)) {
        uint32_t variable = (uint32_t)random_below(random, VARIABLES);
        int bound = random_below(random, VALUES - 1);
        made.written = formula_at_most(s, variable, bound);
        for (int i = 0; i < COMBINATIONS; i++)
            made.truth |= (uint64_t)(value_in(i, variable) <= bound) << i;
    } else {
        known_formula a = random_formula(s, random, depth - 1), b = random_formula(s, random, depth - 1);
        made = (known_formula){formula_and(s, a.written, b.written), a.truth & b.truth};
    }
    return random_chance(random, 60) ? (known_formula){formula_not(made.written), ~made.truth} : made;
}

static uint64_t combinations_of_example(const solver *s)
{
    uint64_t all = 0;
    for (int i = 0; i < COMBINATIONS; i++) {
        bool is_inside = true;
        for (uint32_t variable = 0; variable < VARIABLES; variable++) {
            interval range = s->variables.items[variable].now;
            is_inside &= value_in(i, variable) >= range.low && value_in(i, variable) <= range.high;
        }
        all |= (uint64_t)is_inside << i;
    }
    return all;
}

static void check_seed(int seed)
{
    arena memory = {0};
    solver s;
    random_source random = random_stream((uint64_t)seed, 0);
    formula formulas[FORMULAS];
    uint64_t truth = UINT64_MAX;
    solver_open(&s, &memory, (work_budget){.share = SIZE_MAX / BUDGET_PARTS / 2 / FORMULAS});
    for (int i = 0; i < VARIABLES; i++)
        solver_add_variable(&s, (interval){0, VALUES - 1});
    for (size_t count = 0; count < FORMULAS && truth;) {
        known_formula next = random_formula(&s, &random, 4);
        formulas[count++] = next.written;
        truth &= next.truth;
        solver_answer answer = solver_solve(&s, formulas, count);
        uint64_t example = combinations_of_example(&s);
        if (truth ? answer != SOLVER_POSSIBLE || !example || example & ~truth : answer != SOLVER_IMPOSSIBLE)
            ck_abort_msg("seed %d, with %zu formulas", seed, count);
    }
    arena_free(&memory);
}

START_TEST(answers_and_examples_are_right_on_random_formulas)
{
    for (int seed = 0; seed < random_seed_count(2000); seed++)
        check_seed(seed);
}
END_TEST

SUITE("solver", answers_and_examples_are_right_on_random_formulas)
