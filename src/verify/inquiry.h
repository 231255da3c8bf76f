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
    PROOF_REFUTED, // by a run
    PROOF_STUCK,   // on a path that no precision rules out, and that no run has followed
    PROOF_TOO_LARGE
} proof_status;

// The search for one goal, which can be taken up again with more work.
typedef struct {
    search_goal goal;
    uint8_t *precision;
    proof_status status;
    size_t next_case, proved_states; // of a `never` line, whose cases are proved one after the other
    uint8_t *proved_with;            // all that those have tracked
    unsigned doublings;              // of the work that a guided search may take
    size_t states;                   // of the latest search
    bool has_path;                   // which that has found
    loop_counts most;                // for loops, once it holds
    bool hears_raises;               // likewise
    unsigned vague;                  // if it is stuck: what its path relies on
    game_script script;              // the shortest run that has shown the fault, or empty
    run_fault fault;
} proof;

// The proof that nothing loops goes part by part. A part is a region or a layer.
typedef struct {
    bool *is_uncounted;     // by item
    bool *counts;           // by item: the parts that the present proof counts
    int64_t *most_instants; // by item: a bound that a search is to improve on, or 0 if none is needed
    int64_t idle_lines;     // the most that are active at once, of those that the survey calls so
    int64_t steps, raises;  // of the parts that are done
    int64_t instants;       // likewise, and of the deadlines that can be ahead at once
} loop_proof;

typedef struct {
    arena *memory;
    const verify_options *options;
    effort work;
    uint64_t budget, next_progress, states;
    chart_shape shape;
    chart_formulas formulas;
    chart_survey survey;
    bool is_surveyed; // the budget has sufficed for that
    script_player player;
    trial_runner trials;
    proof *claims; // for each `never` line, and then for loops
    loop_proof loops;
    uint32_t *undone_by; // by line: the `when` that has undone it, plus 1
    bool *is_unreached;  // by state
} inquiry;

static inline proof *loop_claim(const inquiry *q)
{
    return &q->claims[q->shape.table->count[TABLE_NEVERS]];
}

// verify.c

void inquiry_show_progress(inquiry *q);

// proof.c

// The proof tracks nothing yet. False if memory has run out.
bool proof_start(inquiry *q, proof *p, arena *memory, search_goal goal);

// Works on an open proof until it is not, or the work is spent.
void proof_continue(inquiry *q, proof *p);

// witness.c

// Plays a run that may follow the trail. The first attempt is the plainest, and later ones vary what the
// trail leaves open.
void witness_play(trial_runner *runner, const path_trail *trail, unsigned attempt);

// loops.c

void loops_start(inquiry *q);
void loops_continue(inquiry *q);
int64_t loops_most_steps(const loop_proof *loops);

// report.c

verify_result report_inquiry(inquiry *q, const model *chart, diagnostics *problems);

// warnings.c

void report_warnings(const inquiry *q, const model *chart, diagnostics *problems);

#endif
