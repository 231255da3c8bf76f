// The verifier answers, for each `never` line and for loops, whether any run of a chart can get there.
//
// A chart has far too many states to visit, but a claim depends on few of its parts. So each claim starts
// with an abstraction that tracks nothing but the chart's own region, and takes any guard to be true or false
// at will (abstraction.h). An abstract machine (machine.h) has every run of the real one, and more. If a
// search of its states (search.h) does not get to the claim's goal, the claim holds.
//
// If it does, the path is played on the real runtime, with values that fit it (witness.c). Only a run that
// fails there makes the claim violated. Otherwise the path has relied on something that is not tracked. The
// verifier finds out what, by searching along the same lines with more things tracked, the cheapest first,
// and starts again with that (proof.c). So a proof ends up tracking parts of a region or two, a layer and a
// few values, however large the chart is. Loops are decided in the same way, by counting steps (loops.c).
//
// Trial runs (analysis/trials.h) come before, between and after. They find most faults at once, and also
// those for which a path has no plain values.
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "analysis/settings.h"
#include "compiler/compilation.h"

// A budget is in about milliseconds of work. Work is counted and not timed, so the answers never vary.
enum { VERIFY_DEFAULT_BUDGET = 10000 };

// From the best to the worst.
typedef enum verify_answer {
    VERIFY_HOLDS, // for every run
    VERIFY_UNKNOWN,
    VERIFY_VIOLATED // by a scenario that the real runtime has played
} verify_answer;

typedef struct verify_claim {
    verify_answer answer;
    const char *path; // of the file that has the line
    uint32_t line;    // 0 for the claim that nothing loops
    const char *text;
    const char *reason;   // what a proof has tracked, when a run fails, or what stood in the way
    const char *scenario; // if it is violated
} verify_claim;

typedef struct verify_result {
    verify_answer answer;     // the worst
    verify_claim *claims;     // the `never` lines in the table's order, and then the one for loops
    size_t claim_count;       // 0 if there is no answer
    const bool *is_unreached; // for each of the table's states: no run enters it
} verify_result;

typedef struct verify_progress {
    unsigned percent_spent;
    uint64_t states, trial_runs;
} verify_progress;

typedef struct verify_options {
    uint64_t budget; // 0 for the default
    void (*on_progress)(void *context, verify_progress so_far);
    void *context;
    lint_settings settings; // for the warnings
    bool skips_trials;      // which would hide a false proof from a test, by finding the fault first
} verify_options;

// Verifies a chart that was compiled to a table. Faults are added to `problems` as errors, and states that no
// run reaches and events that are undone at once as warnings. The result lives in the arena.
verify_result verify_chart(arena *memory, const compilation *compiled, const verify_options *options,
                           diagnostics *problems);

// Each adds all the answers: for a person, or as a JSON array.
void verify_add_text(buffer *out, const verify_result *result);
void verify_add_json(buffer *out, const verify_result *result);

#endif
