// Asks the grammar what may come next.
#include "syntax/automaton.h"

#include <string.h>

void probe_start(probe *p)
{
    p->depth = 1;
    p->states[0] = 0;
}

void probe_copy(probe *to, const probe *from)
{
    to->depth = from->depth;
    memcpy(to->states, from->states, from->depth * sizeof *from->states);
}

size_t probe_feed_all(probe *p, const token *tokens, size_t count)
{
    size_t taken = 0;
    while (taken < count && probe_feed(p, tokens[taken].kind) >= PROBE_TOOK_AS_NAME)
        taken++;
    return taken;
}

probe_answer probe_try(const probe *p, token_kind kind)
{
    probe trial;
    probe_copy(&trial, p);
    return probe_feed(&trial, kind);
}

bool probe_expects(const probe *p, token_kind kind)
{
    return probe_try(p, kind) == PROBE_TOOK;
}

probe_context probe_find_context(const probe *p)
{
    if (probe_expects(p, TOKEN_INITIAL))
        return CONTEXT_BODY;
    if (probe_expects(p, TOKEN_PLAY))
        return CONTEXT_BLOCK;
    if (probe_expects(p, TOKEN_IMPORT))
        return CONTEXT_FILE;
    return probe_expects(p, TOKEN_WINDOW) ? CONTEXT_CLIP : CONTEXT_LIST;
}
