// The rules `blend-nodes` and `blend-gap`.
#include "lint/linter.h"

#include <stdlib.h>

// A plane is searched point by point, if its values are whole numbers and there are few enough.
enum { MOST_POINTS = 256, MOST_NODES_ON_PLANE = 64 };

static const model_type float_type = {MODEL_FLOAT, 0};

typedef struct blend_check {
    guards *guards;
    lint_findings *out;
    const model_motion *motion;
    const model_node **nodes; // by place, one for each
    size_t count;
} blend_check;

static const char *name_of(const blend_check *b, const model_node *node)
{
    return lint_name(b->out, b->out->chart->motions.items[node->motion].name);
}

static int compare_places(const model_node *a, const model_node *b)
{
    size_t axis = a->at[0] == b->at[0];
    return (a->at[axis] > b->at[axis]) - (a->at[axis] < b->at[axis]);
}

static int compare_nodes(const void *first, const void *second)
{
    const model_node *a = *(const model_node *const *)first, *b = *(const model_node *const *)second;
    int order = compare_places(a, b);
    return order ? order : (a > b) - (a < b);
}

static void drop_duplicates(blend_check *b)
{
    size_t kept = 1;
    for (size_t i = 1; i < b->count; i++) {
        const model_node *first = b->nodes[kept - 1], *node = b->nodes[i];
        if (compare_places(first, node)) {
            b->nodes[kept++] = node;
            continue;
        }
        diagnostic *item = lint_report(b->out, CODE_BLEND_NODES, node->span, (span){0},
                                       "'%s' lies at the same place as '%s', so it is never chosen",
                                       name_of(b, node), name_of(b, first));
        diagnostic_help(b->out->problems, item, "give it a place of its own");
        diagnostic_relate(b->out->problems, item, first->span, "the first node at a place is chosen");
    }
    b->count = kept;
}

static void report_out_of_reach(const blend_check *b, const model_node *node)
{
    diagnostic *item = lint_report(b->out, CODE_BLEND_NODES, node->span, (span){0},
                                   "'%s' is never chosen, because the value of '%s' never comes near enough",
                                   name_of(b, node), lint_name(b->out, b->motion->name));
    diagnostic_help(b->out->problems, item, "move it to a value that can occur, or remove it");
    diagnostic_relate(b->out->problems, item, b->motion->blend.by[0]->span, "the blend goes by this");
}

// `context` is two neighbours on a line.
static bool is_nearer_the_lower(const void *context, int64_t rank)
{
    const model_node *const *pair = context;
    double value = range_scalar_at(float_type, rank).real;
    return value - pair[0]->at[0] < pair[1]->at[0] - value;
}

static int64_t rank_of_node(const model_node *node)
{
    return range_rank_of(float_type, (model_scalar){.real = node->at[0]});
}

// The last value at which the lower of two neighbours is chosen, or has weight.
static int64_t last_of_lower(const blend_check *b, const model_node **pair)
{
    if (b->motion->blend.is_smooth)
        return rank_of_node(pair[1]) - 1;
    return range_last_passing((rank_range){rank_of_node(pair[0]), rank_of_node(pair[1])}, is_nearer_the_lower,
                              pair);
}

static void check_line(const blend_check *b)
{
    const model_blend *blend = &b->motion->blend;
    formula below = FORMULA_FALSE;
    for (size_t i = 0; i < b->count; i++) {
        bool is_last = i + 1 == b->count;
        formula not_above =
            is_last ? FORMULA_TRUE : guards_at_most(b->guards, blend->by[0], last_of_lower(b, b->nodes + i));
        if (solver_refutes(&b->guards->solver, formula_not(below), not_above))
            report_out_of_reach(b, b->nodes[i]);
        below =
            blend->is_smooth ? guards_at_most(b->guards, blend->by[0], rank_of_node(b->nodes[i])) : not_above;
    }
}

// The whole numbers that an axis can be at. Returns false if it can be elsewhere too.
static bool find_steps(const blend_check *b, const model_expression *axis, rank_range *steps)
{
    if (axis->operation != MODEL_TO_FLOAT)
        return false;
    *steps = range_of(b->out->chart, b->guards->values, model_operand_of(axis, 0));
    return steps->low >= -MOST_POINTS && steps->high <= MOST_POINTS;
}

static size_t nearest_to(const blend_check *b, int64_t x, int64_t y)
{
    size_t nearest = 0;
    double least = 0;
    for (size_t i = 0; i < b->count; i++) {
        double dx = (double)x - b->nodes[i]->at[0], dy = (double)y - b->nodes[i]->at[1];
        double distance = dx * dx + dy * dy;
        if (!i || distance < least || (distance == least && b->nodes[i] < b->nodes[nearest])) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

static void check_plane(const blend_check *b)
{
    const model_blend *blend = &b->motion->blend;
    bool is_chosen[MOST_NODES_ON_PLANE] = {0};
    rank_range xs, ys;
    if (blend->is_smooth || b->count > MOST_NODES_ON_PLANE || !find_steps(b, blend->by[0], &xs) ||
        !find_steps(b, blend->by[1], &ys) || (xs.high - xs.low + 1) * (ys.high - ys.low + 1) > MOST_POINTS)
        return;
    for (int64_t x = xs.low; x <= xs.high; x++)
        for (int64_t y = ys.low; y <= ys.high; y++)
            is_chosen[nearest_to(b, x, y)] = true;
    for (size_t i = 0; i < b->count; i++)
        if (!is_chosen[i])
            report_out_of_reach(b, b->nodes[i]);
}

static bool can_be(const blend_check *b, const model_expression *value, int64_t rank)
{
    formula below = guards_at_most(b->guards, value, rank - 1);
    return !solver_refutes(&b->guards->solver, formula_not(below), guards_at_most(b->guards, value, rank));
}

// An `else` has become a node for each member that had none.
static void check_members(const blend_check *b)
{
    const model_expression *value = b->motion->blend.by[0];
    while (value->operation == MODEL_TO_FLOAT || value->operation == MODEL_TO_INT)
        value = model_operand_of(value, 0);
    if (value->type.kind != MODEL_ENUM)
        return;
    const model_names *members = &b->out->chart->enums.items[value->type.enumeration].members;
    for (size_t member = 0, next = 0, tried = 0; member < members->count && tried < MOST_POINTS; member++) {
        while (next < b->count && b->nodes[next]->at[0] < (float)member)
            next++;
        if ((next < b->count && b->nodes[next]->at[0] == (float)member) ||
            (tried++, !can_be(b, value, (int64_t)member)))
            continue;
        bool is_lower = next == b->count || (next && (float)member - b->nodes[next - 1]->at[0] <
                                                         b->nodes[next]->at[0] - (float)member);
        diagnostic *item = lint_report(
            b->out, CODE_BLEND_GAP, b->motion->span, (span){0},
            "'%s' has no node for '%s', so '%s' plays for it", lint_name(b->out, b->motion->name),
            lint_name(b->out, members->items[member].name), name_of(b, b->nodes[next - is_lower]));
        diagnostic_help(b->out->problems, item,
                        "add a node for it, or name a motion for the rest with `else`");
        diagnostic_relate(b->out->problems, item, members->items[member].span, "the member is declared here");
        return;
    }
}

void lint_blends(guards *g, lint_findings *out)
{
    for (size_t id = 0; id < out->chart->motions.count; id++) {
        const model_motion *motion = &out->chart->motions.items[id];
        blend_check b = {g, out, motion, .count = motion->blend.nodes.count};
        b.nodes = b.count ? ARENA_ARRAY(out->memory, const model_node *, b.count) : NULL;
        if (!b.nodes)
            continue;
        for (size_t i = 0; i < b.count; i++)
            b.nodes[i] = &motion->blend.nodes.items[i];
        qsort(b.nodes, b.count, sizeof *b.nodes, compare_nodes);
        drop_duplicates(&b);
        // In a file without a chart, the vars are still to be assigned and the states to be declared.
        if (out->chart->states.count)
            (motion->blend.dimensions == 1 ? check_line : check_plane)(&b);
        if (out->chart->states.count && motion->blend.dimensions == 1)
            check_members(&b);
    }
}
