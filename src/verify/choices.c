// Which clip a blend chooses. On a line that is exact. On a plane, the nearest node must be possible for the
// ranges of the two values. A smooth blend on a plane, or one of blends, may choose any of its clips.
#include "verify/machine.h"

#include <math.h>

enum { BORDER_COST = 40 };

// Two nodes on a line, the second higher.
typedef struct {
    double from, to;
    double hysteresis; // or 0 to ask only which is nearer
    bool is_smooth;
} node_pair;

static bool prefers_higher(const node_pair *pair, double x)
{
    const double tie_tolerance = 1e-12;
    double along = (x - pair->from) / (pair->to - pair->from);
    if (pair->hysteresis > 0)
        return (x - pair->from) - (pair->to - x) > pair->hysteresis;
    return pair->is_smooth ? along >= 1 - along - tie_tolerance : x - pair->from >= pair->to - x;
}

// The key of the least float at which the higher node is preferred, or FOREVER.
static int64_t border_of(const machine *m, node_pair pair)
{
    int64_t low = key_of_float((float)pair.from), high = key_of_float((float)pair.to);
    spend(m, BORDER_COST);
    if (!prefers_higher(&pair, pair.to))
        return FOREVER;
    while (high - low > 1) {
        int64_t middle = low + (high - low) / 2;
        *(prefers_higher(&pair, float_of_key(middle)) ? &high : &low) = middle;
    }
    return high;
}

// `before` is the node chosen so far, or TABLE_NONE.
static uint32_t choose_on_line(machine *m, uint32_t motion, uint32_t before)
{
    const table_blend *blend = blend_of(m->table, motion);
    const table_node *nodes = m->table->nodes + blend->nodes.first;
    const index_list *line = &m->shape->motions[motion].line;
    bool is_smooth = blend->flags & TABLE_SMOOTH;
    operand x = machine_evaluate(m, blend->x);
    size_t low = 0, high = line->count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        node_pair pair = {nodes[line->items[middle]].x, nodes[line->items[middle + 1]].x, 0, is_smooth};
        if (term_at_most(&m->terms, x, border_of(m, pair) - 1))
            high = middle;
        else
            low = middle + 1;
    }
    uint32_t nearest = line->items[low];
    if (before == TABLE_NONE || before == nearest || is_smooth || !(blend->hysteresis > 0))
        return nearest;
    double from = nodes[before].x, to = nodes[nearest].x;
    bool stays =
        from < to
            ? term_at_most(&m->terms, x, border_of(m, (node_pair){from, to, blend->hysteresis, false}) - 1)
            : !term_at_most(&m->terms, x, -border_of(m, (node_pair){-from, -to, blend->hysteresis, false}));
    return stays ? before : nearest;
}

static double squared_distance_to(const table_node *node, double x, double y)
{
    return (x - node->x) * (x - node->x) + (y - node->y) * (y - node->y);
}

static uint32_t nearest_on_plane(machine *m, uint32_t motion, operand x, operand y)
{
    const double rounding = 1e-14;
    const table_blend *blend = blend_of(m->table, motion);
    const table_node *nodes = m->table->nodes + blend->nodes.first;
    interval across = range_of(&m->terms, x), up = range_of(&m->terms, y);
    uint32_t nearest = 0;
    spend(m, 2 * blend->nodes.count);
    if (is_single(across) && is_single(up) && !(blend->flags & TABLE_SMOOTH)) {
        double at_x = float_of_key(across.low), at_y = float_of_key(up.low);
        for (uint32_t i = 1; i < blend->nodes.count; i++)
            if (squared_distance_to(&nodes[i], at_x, at_y) < squared_distance_to(&nodes[nearest], at_x, at_y))
                nearest = i;
        return nearest;
    }
    m->blurred |= BLURRED_BLENDS;
    operand node = term_opaque(&m->terms, (interval){0, blend->nodes.count - 1}, x, y, motion);
    bool is_new = !is_single(range_of(&m->terms, node));
    nearest = (uint32_t)term_pin(&m->terms, node);
    for (uint32_t i = 0; is_new && !(blend->flags & TABLE_SMOOTH) && i < blend->nodes.count; i++) {
        half_plane nearer = {
            2 * ((double)nodes[nearest].x - nodes[i].x), 2 * ((double)nodes[nearest].y - nodes[i].y),
            squared_distance_to(&nodes[i], 0, 0) - squared_distance_to(&nodes[nearest], 0, 0), rounding};
        if (nearer.across != 0 || nearer.up != 0)
            term_assume(&m->terms, term_side(&m->terms, x, y, nearer), only(true));
        else if (i < nearest)
            trail_end(&m->path, TRAIL_IMPOSSIBLE);
    }
    return nearest;
}

static uint32_t choose_on_plane(machine *m, uint32_t motion, uint32_t before)
{
    const table_blend *blend = blend_of(m->table, motion);
    operand x = machine_evaluate(m, blend->x), y = machine_evaluate(m, blend->y);
    uint32_t nearest = nearest_on_plane(m, motion, x, y);
    if (before == TABLE_NONE || before == nearest || blend->flags & TABLE_SMOOTH || !(blend->hysteresis > 0))
        return nearest;
    m->blurred |= BLURRED_BLENDS;
    operand leaves = term_opaque(&m->terms, (interval){0, 1}, x, y, (int64_t)(before + 1) << 32 | motion);
    return term_at_most(&m->terms, leaves, 0) ? before : nearest;
}

// One term that stands for the values of a blend and of all the blends in it.
static operand axes_of(machine *m, uint32_t motion, operand others)
{
    const table_blend *blend = blend_of(m->table, motion);
    if (!blend || !is_running(m))
        return others;
    others = term_opaque(&m->terms, (interval){0, 1}, others, machine_evaluate(m, blend->x), -1);
    if (blend->y != TABLE_NONE)
        others = term_opaque(&m->terms, (interval){0, 1}, others, machine_evaluate(m, blend->y), -1);
    for (uint32_t i = 0; i < blend->nodes.count; i++)
        others = axes_of(m, m->table->nodes[blend->nodes.first + i].motion, others);
    return others;
}

// Any clip will do, but the same one for as long as nothing changes.
static void choose_freely(machine *m, uint32_t motion, const machine_layer *layer, blend_choice *chosen)
{
    const shaped_motion *shaped = &m->shape->motions[motion];
    m->blurred |= BLURRED_BLENDS;
    chosen->axes = axes_of(m, motion, known(motion));
    if (layer && same_operand(chosen->axes, layer->chosen.axes)) {
        chosen->clip = layer->chosen.clip;
        return;
    }
    int64_t tag = layer ? -2 - ((int64_t)layer->index << 32 | layer->chosen.clip) : -1;
    operand number = term_opaque(&m->terms, (interval){0, (int64_t)shaped->clips.count - 1}, chosen->axes,
                                 layer ? layer->chosen.axes : known(INT64_MIN), tag);
    chosen->clip = shaped->clips.items[term_pin(&m->terms, number)];
    if (layer && chosen->clip != layer->chosen.clip && shaped->has_restart)
        chosen->restarts = trail_choose(&m->path, 2);
}

// Whether weights add up, so that the heaviest clip need not be that of the heaviest node.
static bool adds_weights(const machine *m, uint32_t motion)
{
    const table_blend *blend = blend_of(m->table, motion);
    bool adds = m->shape->motions[motion].clips.count != blend->nodes.count;
    for (uint32_t i = 0; i < blend->nodes.count; i++)
        adds |= blend_of(m->table, m->table->nodes[blend->nodes.first + i].motion) != NULL;
    return adds && blend->flags & TABLE_SMOOTH;
}

blend_choice machine_choose_clip(machine *m, uint32_t motion, const machine_layer *layer)
{
    blend_choice chosen = {.clip = m->shape->motions[motion].clips.items[0]};
    if (!m->slice->choosing[motion])
        return chosen;
    for (uint32_t depth = 0; blend_of(m->table, motion); depth++) {
        const table_blend *blend = blend_of(m->table, motion);
        if (depth == BLEND_PATH_LIMIT || adds_weights(m, motion)) {
            choose_freely(m, motion, layer, &chosen);
            return chosen;
        }
        uint32_t before = layer ? layer->chosen.nodes[depth] - 1 : TABLE_NONE;
        uint32_t node = layer && blend->flags & TABLE_LOCK ? before
                        : blend->y == TABLE_NONE           ? choose_on_line(m, motion, before)
                                                           : choose_on_plane(m, motion, before);
        if (layer && node != before) {
            chosen.restarts = (blend->flags & (TABLE_RESTART | TABLE_SMOOTH)) == TABLE_RESTART;
            layer = NULL;
        }
        chosen.nodes[depth] = node + 1;
        motion = m->table->nodes[blend->nodes.first + node].motion;
    }
    chosen.clip = motion;
    return chosen;
}
