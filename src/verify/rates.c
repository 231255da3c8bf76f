// Bounds the rate of a layer. One that depends on no input is exact: it is multiplied as the runtime does.
#include "verify/machine.h"

#include <math.h>

typedef struct {
    double low, high;
} factor;

static const factor no_factors = {INFINITY, -INFINITY};

static factor exactly(double value)
{
    return (factor){value, value};
}

static factor either(factor a, factor b)
{
    return (factor){fmin(a.low, b.low), fmax(a.high, b.high)};
}

// Products stay finite, so none is NaN. A rate saturates long before that.
static factor times(factor a, factor b)
{
    const double largest = 1e200;
    factor result = either(either(exactly(a.low * b.low), exactly(a.low * b.high)),
                           either(exactly(a.high * b.low), exactly(a.high * b.high)));
    return (factor){fmax(fmin(result.low, largest), -largest), fmax(fmin(result.high, largest), -largest)};
}

static factor factor_of(interval keys)
{
    return (factor){float_of_key(keys.low), float_of_key(keys.high)};
}

bool rate_is_fixed(const table *t, uint32_t code)
{
    return code_has(t, code, OP_PARAMETER, OP_PARAMETER) || code_has(t, code, OP_ELAPSED, OP_RANDOM_TIME);
}

static factor option_factor(machine *m, const machine_layer *layer, uint32_t code, uint32_t slot)
{
    return factor_of(rate_is_fixed(m->table, code)
                         ? range_of(&m->terms, *slot_value(m, layer->first_slot + slot))
                         : machine_bound(m, code, m->fineness.has_steady_rates));
}

static factor own_speed(machine *m, const table_node *node)
{
    return node->speed == TABLE_NONE ? exactly(1) : factor_of(machine_bound(m, node->speed, true));
}

// Whether a blend's value is always on the node that it chooses, or beyond the ends.
static bool lands_on_nodes(const table *t, const table_blend *blend)
{
    uint32_t last = blend->x;
    while (t->code[last + 1].opcode != OP_END)
        last++;
    bool lands = t->code[last].opcode == OP_INT_TO_FLOAT && blend->y == TABLE_NONE && blend->hysteresis == 0;
    for (uint32_t i = 0; lands && i < blend->nodes.count; i++)
        lands = t->nodes[blend->nodes.first + i].x == (float)i;
    return lands;
}

// The speed of the nodes on the way to a clip. `way` has `depth` of them, each plus 1 or else 0 if not known.
static factor node_speeds(machine *m, uint32_t motion, const uint32_t *way, uint32_t depth)
{
    const table_blend *blend = blend_of(m->table, motion);
    if (!blend)
        return exactly(1);
    const table_node *nodes = m->table->nodes + blend->nodes.first;
    factor own = no_factors, inner = no_factors;
    uint32_t with_speed = 0, chosen = depth ? way[0] : 0;
    spend(m, 4 * blend->nodes.count);
    for (uint32_t i = 0; i < blend->nodes.count; i++) {
        with_speed += nodes[i].speed != TABLE_NONE;
        own = either(own, own_speed(m, &nodes[i]));
        if (!chosen || chosen == i + 1)
            inner =
                either(inner, node_speeds(m, nodes[i].motion, way + (chosen != 0), chosen ? depth - 1 : 0));
    }
    if (chosen && (with_speed < 2 || lands_on_nodes(m->table, blend)))
        own = own_speed(m, &nodes[chosen - 1]);
    return times(own, inner);
}

static factor paced(const table_clip *clip, factor pace, double seconds)
{
    return (factor){pace.low * seconds / clip->stride, pace.high * seconds / clip->stride};
}

static int64_t whole_rate(double rate)
{
    return rate > 0 ? table_rate(rate) : 0;
}

// The clips of a smooth blend share a cycle, whose frequency lies between their own. Rounding is allowed for.
static interval mixed_rate(const machine *m, const machine_layer *layer, factor speed, const factor *pace)
{
    const double slack = 1e-6;
    const index_list *clips = &m->shape->motions[layer->motion].clips;
    double length = (double)m->table->clips[layer->chosen.clip].length, shortest = length;
    factor turning = no_factors;
    spend(m, 4 * clips->count);
    for (size_t i = 0; i < clips->count; i++) {
        const table_clip *clip = &m->table->clips[clips->items[i]];
        shortest = fmin(shortest, (double)clip->length);
        turning =
            either(turning, pace && clip->stride > 0 ? paced(clip, *pace, length / (double)STANCE_SECOND)
                                                     : exactly(length / (double)clip->length));
    }
    factor rate = times(speed, turning);
    if (!pace && turning.low == turning.high)
        return (interval){whole_rate(rate.low), whole_rate(rate.high)};
    double rounding = (1 + length / shortest) / (double)TABLE_RATE_ONE, error = slack + 1 / shortest;
    return (interval){whole_rate(rate.low * (1 - error) - rounding),
                      whole_rate(fmax(rate.high, 0) * (1 + error) + rounding)};
}

interval machine_rate(machine *m, const machine_layer *layer)
{
    const table_clip *clip = &m->table->clips[layer->chosen.clip];
    const table_play *play = layer->options == TABLE_NONE ? NULL : &m->table->plays[layer->options];
    bool has_pace = play && play->pace != TABLE_NONE;
    interval rate = only(TABLE_RATE_ONE);
    if (play || blend_of(m->table, layer->motion)) {
        factor speed = node_speeds(m, layer->motion, layer->chosen.nodes, BLEND_PATH_LIMIT);
        factor pace = has_pace ? option_factor(m, layer, play->pace, SLOT_PACE) : exactly(0);
        if (play && play->speed != TABLE_NONE)
            speed = times(speed, option_factor(m, layer, play->speed, SLOT_SPEED));
        bool is_mixed = m->shape->motions[layer->motion].has_smooth;
        if (!is_mixed && has_pace && clip->stride > 0)
            speed = times(speed, paced(clip, pace, (double)clip->length / (double)STANCE_SECOND));
        rate = is_mixed ? mixed_rate(m, layer, speed, has_pace ? &pace : NULL)
                        : (interval){whole_rate(speed.low), whole_rate(speed.high)};
        spend(m, 20);
    }
    // The runtime caps a loop's rate, though not on a layer that only ever plays at 1.
    int64_t cap = clip->loop ? clip->length : TABLE_TIME_LIMIT;
    return (interval){lesser(rate.low, cap), lesser(rate.high, greater(cap, TABLE_RATE_ONE))};
}

void machine_assume_moving(machine *m, const machine_layer *layer)
{
    const table_play *play = layer->options == TABLE_NONE ? NULL : &m->table->plays[layer->options];
    if (!play || layer->rate.low > 0 || blend_of(m->table, layer->motion))
        return;
    bool has_pace = play->pace != TABLE_NONE && m->table->clips[layer->chosen.clip].stride > 0;
    uint32_t code = has_pace ? play->pace : play->speed;
    if ((has_pace && play->speed != TABLE_NONE) || code == TABLE_NONE || rate_is_fixed(m->table, code))
        return;
    term_assume(&m->terms, machine_evaluate(m, code), (interval){1, key_of_float(FLT_MAX)});
}
