// The rules `blend-nodes` and `blend-gap`.
#include "lint/linter.h"

#include <stdlib.h>

// A plane is searched point by point, if its values are whole numbers and there are few enough.
enum { MOST_POINTS = 256, MOST_NODES_ON_PLANE = 64 };

typedef struct blend_check {
    linter *l;
    lint_findings *out;
    const table_blend *blend; // NULL if there is no table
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
        lint_report(b->out, CODE_BLEND_NODES, (finding_place){.text = node->span},
                    "'%s' lies at the same place as '%s', so it is never chosen", name_of(b, node),
                    name_of(b, first));
        LINT_HELP(b->out, "give it a place of its own");
        LINT_RELATE(b->out, first->span, "the first node at a place is chosen");
    }
    b->count = kept;
}

static void report_out_of_reach(const blend_check *b, const model_node *node)
{
    lint_report(b->out, CODE_BLEND_NODES, (finding_place){.text = node->span},
                "'%s' is never chosen, because the value of '%s' never comes near enough", name_of(b, node),
                lint_name(b->out, b->motion->name));
    LINT_HELP(b->out, "move it to a value that can occur, or remove it");
    LINT_RELATE(b->out, b->motion->blend.by[0]->span, "the blend goes by this");
}

// The whole numbers that an axis can be at. Returns false if it can be elsewhere too.
static bool find_steps(const blend_check *b, uint32_t code, interval *steps)
{
    const term *axis = term_of_code(&b->l->shape, code);
    *steps = term_at(&b->l->shape, axis->arguments[0])->range;
    return axis->operation == OP_INT_TO_FLOAT && steps->low >= -MOST_POINTS && steps->high <= MOST_POINTS;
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
    bool is_chosen[MOST_NODES_ON_PLANE] = {0};
    interval xs, ys;
    if (b->blend->flags & TABLE_SMOOTH || b->count > MOST_NODES_ON_PLANE ||
        !find_steps(b, b->blend->x, &xs) || !find_steps(b, b->blend->y, &ys) ||
        (xs.high - xs.low + 1) * (ys.high - ys.low + 1) > MOST_POINTS)
        return;
    for (int64_t x = xs.low; x <= xs.high; x++)
        for (int64_t y = ys.low; y <= ys.high; y++)
            is_chosen[nearest_to(b, x, y)] = true;
    for (size_t i = 0; i < b->count; i++)
        if (!is_chosen[i])
            report_out_of_reach(b, b->nodes[i]);
}

// A var can be what it starts as, and what is assigned to it. `var` is the one being followed, or NULL.
static bool can_be(const chart_shape *shape, const term *value, int64_t key, const term *var)
{
    if (!var && value->operation == OP_VALUE && value->reads == READS_VAR) {
        const site_list *writes = &shape->value_writes[value->operand];
        bool can = initial_key(shape->table, value->operand) == key || writes->count > MOST_POINTS;
        for (size_t i = 0; i < writes->count && !can; i++)
            can = can_be(shape, term_of_code(shape, shape->table->actions[writes->items[i].action].code), key,
                         value);
        return can && interval_has(value->range, key);
    }
    if (value->operation != OP_SELECT || !interval_has(value->range, key))
        return value != var && interval_has(value->range, key);
    interval condition = term_at(shape, value->arguments[0])->range;
    return (condition.high && can_be(shape, term_at(shape, value->arguments[1]), key, var)) ||
           (!condition.low && can_be(shape, term_at(shape, value->arguments[2]), key, var));
}

// An `else` has become a node for each member that had none.
static void check_members(const blend_check *b)
{
    const chart_shape *shape = &b->l->shape;
    const term *value = term_of_code(shape, b->blend->x);
    while (value->operation == OP_INT_TO_FLOAT || value->operation == OP_NUMBER_OF)
        value = term_at(shape, value->arguments[0]);
    if (value->type < STANCE_ENUM)
        return;
    const model_names *members = &b->out->chart->enums.items[value->type - STANCE_ENUM].members;
    for (size_t member = 0, next = 0, tried = 0; member < members->count && tried < MOST_POINTS; member++) {
        while (next < b->count && b->nodes[next]->at[0] < (float)member)
            next++;
        if ((next < b->count && b->nodes[next]->at[0] == (float)member) ||
            (tried++, !can_be(shape, value, (int64_t)member, NULL)))
            continue;
        bool is_lower = next == b->count || (next && (float)member - b->nodes[next - 1]->at[0] <
                                                         b->nodes[next]->at[0] - (float)member);
        lint_report(b->out, CODE_BLEND_GAP, (finding_place){.text = b->motion->span},
                    "'%s' has no node for '%s', so '%s' plays for it", lint_name(b->out, b->motion->name),
                    lint_name(b->out, members->items[member].name), name_of(b, b->nodes[next - is_lower]));
        LINT_HELP(b->out, "add a node for it, or name a motion for the rest with `else`");
        LINT_RELATE(b->out, members->items[member].span, "the member is declared here");
        return;
    }
}

static void check_line(const blend_check *b)
{
    chart_formulas *f = &b->l->formulas;
    for (size_t i = 0; i < b->count; i++) {
        const node_terms *terms =
            &f->shape->terms
                 .of_node[b->blend->nodes.first + (size_t)(b->nodes[i] - b->motion->blend.nodes.items)];
        if (solver_refutes(&f->solver, f->of_term[terms->may_play], FORMULA_TRUE))
            report_out_of_reach(b, b->nodes[i]);
    }
    check_members(b);
}

void lint_blends(linter *l)
{
    for (size_t id = 0; id < l->chart->motions.count; id++) {
        const model_motion *motion = &l->chart->motions.items[id];
        blend_check b = {l, l->out, l->table ? blend_of(l->table, motion->number) : NULL, motion,
                         .count = motion->blend.nodes.count};
        b.nodes = b.count ? ARENA_ARRAY(l->memory, const model_node *, b.count) : NULL;
        if (!b.nodes)
            continue;
        for (size_t i = 0; i < b.count; i++)
            b.nodes[i] = &motion->blend.nodes.items[i];
        qsort(b.nodes, b.count, sizeof *b.nodes, compare_nodes);
        drop_duplicates(&b);
        // In a file without a chart, the vars are still to be assigned and the states to be declared.
        if (b.blend)
            (motion->blend.dimensions == 1 ? check_line : check_plane)(&b);
    }
}
