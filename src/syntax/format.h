// Lays out a chart file. Only spaces, line ends and separators change.
#ifndef SYNTAX_FORMAT_H
#define SYNTAX_FORMAT_H

#include "base/diagnostics.h"

// Braces that were written on one line stay so, if they end within this many characters.
enum { FORMAT_WIDTH = 120 };

// Adds the text in its layout to `out`, in UTF-8 with LF. Returns false after reporting syntax errors or that
// the result would be past the size limit, and when the buffer's arena has failed.
bool syntax_format(buffer *out, const source *text, diagnostics *problems);

#endif
