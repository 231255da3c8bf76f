// The verifier: proves that no run of a chart breaks a `never` line or loops, or finds one that does.
#ifndef VERIFY_VERIFY_H
#define VERIFY_VERIFY_H

#include "compiler/compilation.h"
#include "lint/lint.h"

// A budget is in about milliseconds of work. Work is counted and not timed, so the answer never varies.
enum { VERIFY_DEFAULT_BUDGET = 10000 };

typedef enum verify_verdict {
    VERIFY_UNKNOWN,
    VERIFY_HOLDS,   // for every run
    VERIFY_VIOLATED // by a scenario that the real runtime has played
} verify_verdict;

typedef struct verify_result {
    verify_verdict verdict;
    const char *summary;  // lines for the user, of which the first starts with the verdict
    const char *scenario; // if it is violated
    bool *is_proved;      // for each `never` line
    bool *is_unreached;   // for each of the table's states: no run enters it
    uint64_t states, trial_runs;
    uint32_t depth; // the most moves of the game that were explored
} verify_result;

typedef struct verify_options {
    uint64_t budget; // 0 for the default
    void (*on_progress)(void *context, const verify_result *so_far, unsigned percent_spent);
    void *context;
    lint_settings settings; // for the warnings
    bool
        only_sketches; // skips the finer explorations, which would hide a mistake in the coarsest from a test
} verify_options;

// Verifies a chart that was compiled to a table. Faults are added to `problems` as errors, and states that no
// run reaches and events that are undone at once as warnings. The result lives in the arena; if that has
// failed, the verdict is VERIFY_UNKNOWN.
verify_result verify_chart(arena *memory, const compilation *compiled, const verify_options *options,
                           diagnostics *problems);

#endif
