// What the stages of one verification share.
#ifndef VERIFY_INQUIRY_H
#define VERIFY_INQUIRY_H

#include "verify/verify.h"
#include "verify/witness.h"

enum { LEAD_LIMIT = 8, MOST_EXACT_VALUES = 1 << 22 };

// A fault that the real runtime has shown.
typedef struct {
    run_fault fault; // of kind FAULT_NONE until there is one
    game_script script;
    const char *message; // the runtime's, for a loop
} finding;

typedef struct {
    arena *memory;
    const verify_options *options;
    verify_result *result;
    chart_shape shape;
    script_player player;
    dice cup;
    effort work;
    uint64_t budget; // the limit of `work` is that of the stage in progress
    uint64_t next_progress;

    finding broken, loop;
    game_script trial;
    game_script leads[LEAD_LIMIT]; // for paths that did not replay
    size_t lead_count;

    uint32_t *undone_by;    // for each transition, a `when` that the runtime has shown to undo it, plus 1
    uint8_t *undoing_tries; // for each transition
    bool *is_unreached;     // for each state
    bool *is_widened;       // for each value, and last for held arguments and the options of a `play`
    uint32_t blurred;
    bool has_run_out, has_false_never, has_false_loop; // in the slices that are undecided
} inquiry;

// How the exploration of a slice ended.
typedef struct {
    bool is_complete;    // every state was expanded
    bool has_false_loop; // a loop that did not replay, past which nothing was explored
    bool has_false_never;
    bool has_widened, has_changed_rate;
    uint32_t most_steps;
} exploration;

// ---- explore.c ----

// It stops early if it has false alarms that keeping more values exact may end.
exploration explore_slice(inquiry *q, const chart_slice *slice, precision fineness);

// ---- confirm.c ----

// Whether there is no point in looking for more.
bool inquiry_is_over(const inquiry *q);

// Tells the user's callback how far it has come, now and then.
void inquiry_show_progress(inquiry *q);

// Plays the inquiry's `trial`, and then variations of it. Returns whether any ends in a fault.
bool confirm_trial(inquiry *q, uint32_t variations);

// Plays random runs, and variations of the leads, until the work is spent.
void search_by_trials(inquiry *q);

// ---- report.c ----

void report_inquiry(inquiry *q, const model *chart, diagnostics *problems);

#endif
