// The two ways to run the tables that Lemon makes of grammar/parser.y.
//
// A probe only follows the grammar. It is cheap to copy, so it can try what would fit before anything is
// decided. The engine builds the tree, and is fed only tokens that a probe has accepted.
#ifndef SYNTAX_AUTOMATON_H
#define SYNTAX_AUTOMATON_H

#include "syntax/token.h"

// Enough for states, blocks and each kind of expression to be at the nesting limit together.
#define AUTOMATON_STACK_SIZE 4096

typedef struct probe {
    size_t depth;
    uint16_t states[AUTOMATON_STACK_SIZE];
} probe;

typedef enum {
    PROBE_REFUSED,
    PROBE_OVERFLOWED,
    PROBE_TOOK_AS_NAME, // a keyword that has no meaning here
    PROBE_TOOK,
} probe_answer;

// What kind of statement may start at a probe's place.
typedef enum { CONTEXT_FILE, CONTEXT_BODY, CONTEXT_BLOCK, CONTEXT_CLIP, CONTEXT_LIST } probe_context;

void probe_start(probe *p);
void probe_copy(probe *to, const probe *from);

// Moves past a token. After a refusal or an overflow the probe is of no more use.
probe_answer probe_feed(probe *p, token_kind kind);

// Feeds tokens until one is not taken, and returns how many were.
size_t probe_feed_all(probe *p, const token *tokens, size_t count);

// What probe_feed would answer.
probe_answer probe_try(const probe *p, token_kind kind);

// Whether the token may come next, and not only as a name.
bool probe_expects(const probe *p, token_kind kind);

probe_context probe_find_context(const probe *p);

struct builder;
typedef struct yyParser engine;

// Returns NULL when memory has run out.
engine *engine_create(arena *memory);
void engine_start(engine *e, struct builder *tree);
void engine_feed(engine *e, token next);

#endif
