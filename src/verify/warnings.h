// Reports the verifier's warnings, as far as `stance: allow` comments and the settings let it.
#ifndef VERIFY_WARNINGS_H
#define VERIFY_WARNINGS_H

#include "lint/lint.h"
#include "table/table.h"

typedef struct {
    const table *table;
    const uint32_t *undone_by; // for each transition, a `when` that undoes it, plus 1
    const bool *is_unreached;  // for each of the table's states
} doubtful_lines;

void report_warnings(const doubtful_lines *lines, const model *chart, const lint_settings *settings,
                     diagnostics *problems);

#endif
