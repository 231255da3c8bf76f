// Turns the trail of an abstract path into runs on the real runtime.
#ifndef VERIFY_WITNESS_H
#define VERIFY_WITNESS_H

#include "analysis/trials.h"
#include "verify/machine.h"

// Solves a trail for the time of each of its entries, the earliest that fit. NULL if memory has run out.
int64_t *witness_times(arena *memory, const path_trail *trail, effort *work);

// Plays a run that may follow the trail. The first attempt is the plainest, and later ones vary what the
// trail leaves open.
void witness_play(trial_runner *runner, const chart_survey *survey, const path_trail *trail,
                  const int64_t *times, unsigned attempt);

#endif
