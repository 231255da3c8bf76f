// Turns findings into diagnostics, as far as the settings and the `stance: allow` comments let them through.
#ifndef ANALYSIS_FINDINGS_H
#define ANALYSIS_FINDINGS_H

#include "analysis/settings.h"

typedef struct lint_findings {
    const model *chart;
    const lint_settings *settings;
    diagnostics *problems;
    arena *memory;      // scratch
    name_map allowed;   // by line and path, a bit for each rule
    diagnostic *latest; // NULL if that was silenced, or had been made before
} lint_findings;

// Reads the comments of all the chart's files, and warns of those that allow an unknown rule.
void lint_read_allowances(lint_findings *out);

typedef struct finding_place {
    span text;
    span use; // the `use` statement that put it where it is, if any
} finding_place;

// Here and below, states and motions go by their numbers in the table.
static inline const model_state *written_state(const model *chart, uint32_t state)
{
    return &chart->states.items[chart->numbered_states.items[state]];
}

static inline finding_place place_of_state(const model *chart, uint32_t state)
{
    return (finding_place){written_state(chart, state)->span, written_state(chart, state)->use_span};
}

static inline finding_place place_of_line(const model *chart, uint32_t line)
{
    return (finding_place){chart->transitions.items[line].span, chart->transitions.items[line].use_span};
}

// Adds a finding, unless it is silenced or was made before. The other two add to the latest one.
void lint_report(lint_findings *out, diagnostic_code code, finding_place place, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define LINT_HELP(out, ...) diagnostic_help((out)->problems, (out)->latest, __VA_ARGS__)
#define LINT_RELATE(out, ...) diagnostic_relate((out)->problems, (out)->latest, __VA_ARGS__)

// Gives the compiler's warnings about art files their level, and drops those that are silenced. The comment
// for one belongs to the `clips from` that led to its file, since the tool that saves art would not keep it.
void lint_settle_art_warnings(const model *chart, const lint_settings *settings, diagnostics *problems);

// Each gives text for a message, never NULL, with long names cut short.
const char *lint_name(const lint_findings *out, const char *name);
const char *lint_path(const lint_findings *out, uint32_t state);

#endif
