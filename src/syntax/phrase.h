// Deals with a phrase that does not parse.
//
// A phrase is a statement up to its separator or its first brace, and is what the parser accepts or rejects
// as a whole.
#ifndef SYNTAX_PHRASE_H
#define SYNTAX_PHRASE_H

#include "syntax/automaton.h"
#include "syntax/builder.h"

typedef struct phrase {
    builder *tree;
    const probe *before; // the grammar's state where the phrase starts
    token *tokens;       // the last is the one that ends it; there is room for MOST_MENDS more
    size_t count;
    size_t fault; // the first token that does not fit, or `count`
} phrase;

enum { MOST_MENDS = 8 };

// Reports the habits from other languages in a phrase, and rewrites it as it was meant, as far as that is
// clear.
void phrase_mend(phrase *p);

// Reports the phrase's fault: what was expected there, and how the statement is written.
void phrase_explain(const phrase *p);

// Where the phrase would parse, if that is only somewhere else. Otherwise where it is.
probe_context phrase_home(const phrase *p);

// Sets a probe to the grammar's state before one of the tokens, up to the fault.
static inline void phrase_probe(const phrase *p, size_t index, probe *at)
{
    probe_copy(at, p->before);
    probe_feed_all(at, p->tokens, index);
}

static inline span phrase_span(const phrase *p, size_t first, size_t last)
{
    return (span){p->tree->file->source, p->tokens[first].start, p->tokens[last].end};
}

// The text of some tokens, for a message. Never NULL.
const char *phrase_text(const phrase *p, size_t first, size_t last);

// Whether one of its tokens is reported already, which may be why it does not parse.
bool phrase_is_broken(const phrase *p);

#endif
