// Pairs up the braces of a file.
#ifndef SYNTAX_BRACES_H
#define SYNTAX_BRACES_H

#include "base/diagnostics.h"
#include "syntax/token.h"

// Reports each brace that has no partner, and changes the list so that all have one.
void balance_braces(arena *memory, token_list *list, diagnostics *problems);

#endif
