// Writes diagnostics as a SARIF 2.1.0 log, in the form that code scanning services take.
#ifndef LINT_SARIF_H
#define LINT_SARIF_H

#include "base/diagnostics.h"

// A log is its opening, its results with commas between them, and its closing.
void sarif_open(buffer *out);

// A file inside `folder`, an absolute path or NULL, is named from there.
void sarif_add_result(buffer *out, const diagnostic *item, const char *folder);

// `has_results` says for each code whether a result has it.
void sarif_close(buffer *out, const char *tool_version, const bool *has_results);

#endif
