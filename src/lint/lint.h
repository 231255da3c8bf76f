// Finds what is wrong with a chart that compiles. A finding is true, or it is not reported.
#ifndef LINT_LINT_H
#define LINT_LINT_H

#include "analysis/settings.h"

// Adds the findings to `problems` and sorts it. A model that is NULL or has errors has none. When memory runs
// out, the arena of `problems` says so.
void lint_model(const model *chart, const lint_settings *settings, diagnostics *problems);

// The same with the settings that lint_find_settings gives for the model's main file.
void lint_with_nearest_settings(const model *chart, file_reader reader, diagnostics *problems);

#endif
