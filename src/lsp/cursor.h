// Works out what may be written at the cursor, from the tokens before it alone.
#ifndef LSP_CURSOR_H
#define LSP_CURSOR_H

#include "lsp/server.h"
#include "syntax/automaton.h"

// The bits below these are `1 << kind`, for each model_symbol_kind.
enum {
    WANTS_FUNCTIONS = 1 << SYMBOL_KIND_COUNT,
    WANTS_TYPES = WANTS_FUNCTIONS << 1,
    WANTS_ONLY_VARS = WANTS_TYPES << 1
};

typedef struct cursor {
    span word;             // what has been typed of it, which a completion replaces
    probe grammar;         // before the word
    unsigned wants;        // the kinds of name that fit
    const char *qualifier; // the name before a `.`, or NULL
    const char *event;     // of the `on` whose guard or block this is, or NULL
    const char *template;  // whose body this is, or NULL
} cursor;

// Returns false in a comment, and where the statement has gone wrong before the cursor.
bool lsp_read_cursor(request *r, cursor *at);

#endif
