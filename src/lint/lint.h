// The linter finds what is wrong with a chart that compiles. A finding is true, or it is not reported.
//
// It runs at each keystroke in an editor, so it looks at one line at a time, with a bounded amount of work
// for each (analysis/effort.h). Most rules ask one question: can this line ever fire? For that it gathers
// premises, which are formulas that hold whenever the line fires: its guard (analysis/formulas.h), that no
// other line wins (priorities.c), what the layers and vars can hold in its state (flow.c, facts.c), and how
// long that has lasted (timers.c). If a small solver refutes them, the line is dead, and the premises that it
// needed say why (reasons.c). A dead line leads nowhere, so the states that are reached are worked out again,
// and the question is asked once more (verdicts.c).
//
// The other rules read those results, and have a file each. Only `transition-loop` claims that something does
// happen, and so only that one needs a run on the runtime (loops.c).
#ifndef LINT_LINT_H
#define LINT_LINT_H

#include "analysis/settings.h"

// Adds the findings to `problems`, under the settings that `reader` finds, and sorts it. A model that is NULL
// or has errors has none. When memory runs out, the arena of `problems` says so.
void lint_model(const model *chart, file_reader reader, diagnostics *problems);

#endif
