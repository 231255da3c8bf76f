// Counts work in place of timing it, so that an answer is the same on every machine.
#ifndef ANALYSIS_EFFORT_H
#define ANALYSIS_EFFORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A unit is a few nanoseconds on a desktop machine.
enum { WORK_A_MILLISECOND = 140000 };

typedef struct {
    uint64_t spent, limit;
} effort;

static inline bool is_spent(const effort *work)
{
    return work->spent >= work->limit;
}

// Bounds the work of many questions, so that a hard one gets much and all together stay linear.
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
