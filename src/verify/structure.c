// Decides the `never` lines that the tree of states alone makes impossible, such as one about two siblings.
#include "verify/inquiry.h"

// What is still to be made true, as a list on the stack.
typedef struct demand {
    uint32_t term;
    bool truth;
    const struct demand *next;
} demand;

enum { MOST_DEMANDS = 200 };

static bool clash(const inquiry *q, const demand *a, const demand *b)
{
    const table *t = q->shape.table;
    uint32_t first = term_at(&q->shape, a->term)->operand, second = term_at(&q->shape, b->term)->operand;
    uint32_t common = table_common_ancestor(t, first, second);
    if (a->truth && b->truth)
        return common != first && common != second && t->states[common].kind != TABLE_PARALLEL;
    return a->truth != b->truth && common == (a->truth ? second : first);
}

// `met` has the demands on states that have been taken on. Anything else may have any truth.
static bool is_possible(inquiry *q, const demand *open, const demand *met, unsigned depth)
{
    q->work.spent += 10;
    if (!open || depth > MOST_DEMANDS || is_spent(&q->work))
        return true;
    const term *node = term_at(&q->shape, open->term);
    bool truth = open->truth != (node->operation == OP_NOT);
    demand first = {node->arguments[0], truth, open->next}, second = {node->arguments[1], truth, open->next};
    if (!interval_has(node->range, open->truth))
        return false;
    if (is_connective(node)) {
        bool needs_both = node->operation != OP_NOT && (node->operation == OP_AND) == truth;
        first.next = needs_both ? &second : open->next;
        return is_possible(q, &first, met, depth + 1) ||
               (node->operation != OP_NOT && !needs_both && is_possible(q, &second, met, depth + 1));
    }
    for (const demand *other = met; other && node->operation == OP_IN; other = other->next)
        if (clash(q, open, other))
            return false;
    demand own = {open->term, open->truth, met};
    return is_possible(q, open->next, node->operation == OP_IN ? &own : met, depth + 1);
}

bool is_ruled_out_by_structure(inquiry *q, uint32_t never)
{
    enum { WORK = WORK_A_MILLISECOND };
    uint64_t limit = q->work.limit;
    q->work.limit = q->work.spent + WORK;
    bool is_ruled_out = !is_possible(
        q, &(demand){q->shape.terms.of_code[q->shape.table->nevers[never].code], true, NULL}, NULL, 0);
    q->work.limit = limit;
    return is_ruled_out;
}
