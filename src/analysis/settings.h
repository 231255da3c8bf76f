// The warnings of the linter and the verifier, and the settings that turn each off or into an error.
#ifndef ANALYSIS_SETTINGS_H
#define ANALYSIS_SETTINGS_H

#include "model/model.h"

#define LINT_SETTINGS_NAME ".stance.yaml"

// Rules

enum { LINT_FIRST_CODE = CODE_UNREACHABLE_STATE, LINT_RULE_COUNT = CODE_UNUSED - CODE_UNREACHABLE_STATE + 1 };

enum { LINT_SETTING_COUNT = LINT_RULE_COUNT + 2 };

typedef struct lint_rule {
    const char *summary;     // one sentence
    const char *explanation; // lines of at most 80 columns
    const char *bad;         // a whole chart that breaks only this rule
    struct {
        const char *wrong, *right;
    } mends[3]; // in order, what makes it one that breaks none
} lint_rule;

// NULL if the code is not a rule's.
const lint_rule *lint_rule_of(diagnostic_code code);

// A warning's place in the settings, or LINT_SETTING_COUNT if it has none. After the rules come
// `undone-event`, which only the verifier reports, and `art-file`, which comes from the compiler.
size_t lint_setting_of(diagnostic_code code);

// If no rule has this name, returns false and offers every rule to `nearest`.
bool lint_find_rule(const char *name, diagnostic_code *code, suggestion *nearest);

// The same for any warning that has a setting. A wrong name is reported at `place`.
bool lint_resolve_rule(const char *name, span place, severity level, diagnostic_code *code,
                       diagnostics *problems);

void lint_add_good_example(buffer *out, const lint_rule *rule);

// Adds a rule's explanation and examples, as Markdown that also reads well in a terminal.
void lint_explain(buffer *out, diagnostic_code code);

// Settings

typedef enum lint_level { LINT_WARNING, LINT_OFF, LINT_ERROR } lint_level;

// All zero has every rule warn.
typedef struct lint_settings {
    lint_level levels[LINT_SETTING_COUNT]; // by lint_setting_of
} lint_settings;

// Reads the text of a settings file. Its faults are errors, and what is sound in it still counts.
lint_settings lint_read_settings(const source *file, diagnostics *problems);

// Reads the nearest settings file in the chart's folder or above it, if there is one. `chart` may be NULL.
lint_settings lint_find_settings(const model *chart, file_reader reader, diagnostics *problems);

#endif
