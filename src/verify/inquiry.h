// What the parts of the verifier share while it works on one chart.
#ifndef VERIFY_INQUIRY_H
#define VERIFY_INQUIRY_H

#include "analysis/formulas.h"
#include "analysis/trials.h"
#include "verify/search.h"
#include "verify/verify.h"

typedef enum {
    PROOF_OPEN, // more work may decide it
    PROOF_HOLDS,
    PROOF_REFUTED,
    PROOF_STUCK, // on a path that no precision rules out, and that no run has followed
    PROOF_TOO_LARGE
} proof_status;

// The search for one goal, which can be taken up again with more work.
typedef struct {
    search_goal goal;
    uint8_t *precision;
    proof_status status;
    unsigned doublings; // of the work that a guided search may take
    size_t states;      // of the latest search
    loop_counts most;   // for loops, once it holds
    bool hears_raises;  // likewise
    unsigned vague;     // if it is stuck: what its path relies on

} proof;

// A run that shows a fault.
typedef struct {
    game_script script; // empty if there is none
    run_fault fault;
    const char *loop_message;
    uint32_t loop_line; // the last that a loop took, or TABLE_NONE
} counterexample;

// The proof that nothing loops goes part by part. A part is a region or a layer.
typedef struct {
    proof current;
    bool *counts_steps, *counts_instants; // by item: the parts that are still to be counted
    uint64_t *most_instants;              // by item: a bound that needs no search
    uint64_t running;                     // the most deadlines that can be ahead at once
    uint64_t idle_lines;                  // likewise, of the lines that the survey calls idle
    uint64_t steps, instants, raises;     // in the parts that are done
} loop_proof;

typedef struct {
    arena *memory;
    const verify_options *options;
    effort work;
    uint64_t budget, next_progress, states;
    chart_shape shape;
    chart_formulas formulas;
    chart_survey survey;
    script_player player;
    trial_runner trials;
    proof *nevers;
    trial_aim *aims; // for the same
    loop_proof loops;
    counterexample *faults; // for each `never` line, and then for a loop
    uint32_t *undone_by;    // by line: the `when` that has undone it, plus 1
    bool *is_unreached;     // by state
} inquiry;

static inline counterexample *loop_found(const inquiry *q)
{
    return &q->faults[q->shape.table->count[TABLE_NEVERS]];
}

// verify.c

void inquiry_show_progress(inquiry *q);

// proof.c

// The proof tracks nothing yet. False if memory has run out.
bool proof_start(inquiry *q, proof *p, arena *memory, search_goal goal);

// Works on an open proof until it is not, or the work is spent.
void proof_continue(inquiry *q, proof *p);

// loops.c

void loops_start(inquiry *q);
void loops_continue(inquiry *q);
uint64_t loops_most_steps(const loop_proof *loops);

// report.c

verify_result report_inquiry(inquiry *q, const model *chart, diagnostics *problems);

// warnings.c

void report_warnings(const inquiry *q, const model *chart, diagnostics *problems);

#endif
