// Lints text for a test. What it returns stays valid until the test's process ends.
#ifndef TESTS_SUPPORT_LINTING_H
#define TESTS_SUPPORT_LINTING_H

#include "lint/lint.h"
#include "support/compiling.h"

// The text must compile. `settings` is the text of a settings file, or NULL.
compiled lint_test_text(const char *text, const char *settings);

// A line "LINE CODE" for each diagnostic.
const char *lines_and_codes(const diagnostics *list);

#endif
