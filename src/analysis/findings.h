// Turns findings into diagnostics, as far as the settings and the `stance: allow` comments let them through.
#ifndef ANALYSIS_FINDINGS_H
#define ANALYSIS_FINDINGS_H

#include "analysis/settings.h"

typedef struct lint_findings {
    const model *chart;
    const lint_settings *settings;
    diagnostics *problems;
    arena *memory;    // scratch
    name_map allowed; // by line and path, a bit for each rule
} lint_findings;

// Reads the comments of all the chart's files, and warns of those that allow an unknown rule.
void lint_read_allowances(lint_findings *out);

// Adds a finding. `use` is the `use` statement that put the line where it is, if any. Returns NULL if the
// finding is silenced or was made before, which the diagnostic_ functions accept.
diagnostic *lint_report(lint_findings *out, diagnostic_code code, span place, span use, const char *format,
                        ...) PRINTF_LIKE(5, 6);

// Gives the compiler's warnings about art files their level, and drops those that are silenced. The comment
// for one belongs to the `clips from` that led to its file, since the tool that saves art would not keep it.
void lint_settle_art_warnings(const model *chart, const lint_settings *settings, diagnostics *problems);

// Each gives text for a message, never NULL, with long names cut short.
const char *lint_name(const lint_findings *out, const char *name);
const char *lint_path(const lint_findings *out, model_id state);

// Adds "speed = 2.5" to a list such as "speed = 2.5, lean = 0 and armed = true", as its item `number` of
// `count`.
void lint_add_example(const lint_findings *out, buffer *text, model_id value, model_scalar scalar,
                      size_t number, size_t count);

#endif
