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
    span word;                  // what has been typed of it, which a completion replaces
    probe grammar;              // before the word
    unsigned wants;             // the kinds of name that fit
    const char *qualifier;      // the name before a `.`, or NULL
    const char *template;       // whose body this is, or NULL
    ARRAY(const char *) events; // of the `on` whose guard or block this is
    ARRAY(const char *) groups; // that its statement names elsewhere, which may not parse as it stands
} cursor;

// A text's tokens, ready for many questions.
typedef struct lsp_tokens {
    const token_list *list;
    const uint32_t *openers; // for each token, 1 more than the index of the `{` that is open before it, or 0
} lsp_tokens;

// NULL when memory has run out, which the functions below accept.
const lsp_tokens *lsp_tokens_of(arena *memory, const source *text);

// Returns false in a comment, and where the statement has gone wrong before the cursor.
bool lsp_read_cursor(arena *memory, const lsp_tokens *tokens, uint32_t offset, cursor *at);

bool lsp_fits_cursor(const cursor *at, const model *chart, const model_symbol *symbol);

// The symbols that have the name at a place, with or without quotes.
model_ids lsp_symbols_spelt(arena *memory, const model *chart, span word);

// The checker sees neither a statement with an error nor an unused template. For a word there, this gives the
// one of its namesakes that fits, or MODEL_NONE.
model_id lsp_guess_symbol(const cursor *at, const model *chart, model_ids namesakes);

#endif
