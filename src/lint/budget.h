// Bounds the work of many questions, so that a hard one gets much and all together stay linear.
#ifndef LINT_BUDGET_H
#define LINT_BUDGET_H

#include <stdbool.h>
#include <stddef.h>

typedef struct work_budget {
    size_t share; // steps that each question brings with it
    size_t saved; // steps that earlier questions did not need; start with enough for a small chart
    size_t left;  // to the current question
} work_budget;

enum { BUDGET_PARTS = 8 }; // a question may use one such part of what is saved

static inline void budget_begin(work_budget *budget)
{
    size_t saved = budget->saved + budget->left;
    budget->left = budget->share + saved / BUDGET_PARTS;
    budget->saved = saved - saved / BUDGET_PARTS;
}

// Returns false once the question has had all its steps, and from then on.
static inline bool budget_spend(work_budget *budget, size_t steps)
{
    budget->left -= steps < budget->left ? steps : budget->left;
    return budget->left > 0;
}

#endif
