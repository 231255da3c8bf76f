// Turns text into tokens, and tokens into a tree.
//
// Faults go to `problems`. Results live in `memory`; when that runs out the result is NULL.
#ifndef SYNTAX_PARSE_H
#define SYNTAX_PARSE_H

#include "base/diagnostics.h"
#include "syntax/token.h"
#include "syntax/tree.h"

// Parses a chart file, and reports all its syntax errors. There is a tree even if there are errors.
syntax_file *syntax_parse_file(arena *memory, const source *text, diagnostics *problems);

// Splits a text into tokens by the rules of charts. Line ends that do not count are left out, such as those
// inside `( )` or before `and`, but several TOKEN_LINE_END may follow each other. A misspelt token (`0.5f`)
// is reported, and marked as broken.
token_list *syntax_tokenize(arena *memory, const source *text, diagnostics *problems);

// Parses the tokens from `first` up to `end` as one expression, with frames at `fps`. If they are not one, or
// there are none, it reports why and gives an EXPRESSION_BROKEN. `memory` must last as long as the tokens.
syntax_expression *syntax_parse_expression(arena *memory, token_list *tokens, size_t first, size_t end,
                                           int32_t fps, diagnostics *problems);

#endif
