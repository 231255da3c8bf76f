// Goes through paths of lines breadth first, for the rules that look for cycles.
#include "lint/linter.h"

typedef struct path_end {
    uint32_t line, previous, length;
} path_end;

void paths_begin(path_search *s, uint32_t first)
{
    budget_begin(&s->budget);
    s->ends.count = s->next = 0;
    ARRAY_APPEND(s->l->memory, &s->ends, (path_end){first, 0, 1});
}

bool paths_next(path_search *s)
{
    s->lines.count = 0;
    if (s->next == s->ends.count)
        return false;
    path_end end = s->ends.items[s->next++];
    if (!budget_spend(&s->budget, 1) || !ARRAY_RESERVE(s->l->memory, &s->lines, end.length))
        return false;
    s->lines.count = end.length;
    for (size_t i = end.length; i-- > 0; end = s->ends.items[end.previous])
        s->lines.items[i] = end.line;
    return true;
}

void paths_add(path_search *s, uint32_t line)
{
    if (budget_spend(&s->budget, s->lines.count) && !list_has(&s->lines, line))
        ARRAY_APPEND(s->l->memory, &s->ends, (path_end){line, s->next - 1, (uint32_t)s->lines.count + 1});
}
