// Works out the shape of each blend: its segments, its ties, and the room that its memory and its shares
// take.
#include "runtime/load/derive.h"

// Lists a line's nodes by place, and only the first of those at one place. Returns how many that leaves.
static uint32_t order_nodes(const table *t, table_range nodes, keyed *order)
{
    const uint32_t sign = UINT32_C(1) << 31;
    for (uint32_t i = 0; i < nodes.count; i++) {
        uint32_t bits = (uint32_t)table_float_cell(t->nodes[nodes.first + i].x);
        order[i] = (keyed){bits & sign ? ~bits : bits | sign, i};
    }
    sort_keyed(order, nodes.count);
    uint32_t count = 1;
    for (uint32_t i = 1; i < nodes.count; i++)
        if (order[i].key != order[count - 1].key)
            order[count++] = order[i];
    return count;
}

// Up to where a chosen node stays, on the way to its neighbour. A float strictly inside the rounded bound is
// strictly inside the exact one.
static float inner_bound(double own, double neighbour, double hysteresis)
{
    double gap = neighbour > own ? neighbour - own : own - neighbour;
    if (hysteresis >= gap)
        return (float)neighbour;
    return (float)((own + neighbour + (neighbour > own ? hysteresis : -hysteresis)) / 2);
}

// Works out what lets a tick see at a glance that a line stays with its node.
static void bound_nodes(const chart_blend *blend, chart_node *nodes, chart_segment *segments, uint32_t count)
{
    for (chart_segment *segment = segments; segment < segments + blend->segment_count; segment++) {
        chart_node *low = &nodes[segment->low->number], *high = &nodes[segment->high->number];
        segment->share_at[low < high] = sizeof(share);
        low->sides[1] = high->sides[0] = count > 1 ? segment : NULL;
        // In a smooth blend a node leads only where it is clearly the heavier.
        const double hysteresis =
            blend->flags & TABLE_SMOOTH ? (low->x - high->x) * 0x1p-20 : blend->hysteresis;
        low->high = inner_bound(low->x, high->x, hysteresis);
        high->low = inner_bound(high->x, low->x, hysteresis);
    }
    nodes[segments->low->number].low = -FLT_MAX;
    nodes[segments[blend->segment_count - 1].high->number].high = FLT_MAX;
}

// A line of one node has one segment, of no length.
static bool derive_segments(deriver *d, chart_blend *blend, chart_node *nodes, const keyed *order,
                            uint32_t count)
{
    blend->segment_count = larger_of(count - 1, 1);
    chart_segment *segments = pool_allocate(&d->chart->memory, blend->segment_count, sizeof *segments);
    blend->segments = segments;
    for (uint32_t i = 0; segments && i < blend->segment_count; i++) {
        chart_node *low = &nodes[order[i].index], *high = &nodes[order[i + (count > 1)].index];
        segments[i] = (chart_segment){low->x, high->x, low, high, {0, 0}};
    }
    if (!BUILT_FOR_SIZE && segments)
        bound_nodes(blend, nodes, segments, count);
    return segments != NULL;
}

static bool derive_bands(deriver *d, chart_blend *blend, chart_node *nodes, keyed *order)
{
    enum { MOST_WITH_BANDS = 16 };
    const uint32_t count = blend->node_count;
    band_pair *bands =
        !BUILT_FOR_SIZE && count <= MOST_WITH_BANDS
            ? pool_allocate(&d->chart->memory, (count + 1) / 2 * (uint64_t)(count + 1), sizeof *bands)
            : NULL;
    blend->bands = bands;
    for (uint32_t i = 0; i < count; i++)
        order[i] = (keyed){(uint64_t)table_float_cell((float)nodes[i].x) << 32 |
                               (uint64_t)table_float_cell((float)nodes[i].y),
                           i};
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++) {
        nodes[order[i].index].is_first_at_place = i == 0 || order[i].key != order[i - 1].key;
        for (size_t k = 0; bands && k <= count; k++) {
            const direction band =
                k ? band_toward(&nodes[i], &nodes[k - 1]) : (direction){nodes[i].x, nodes[i].y};
            bands[(size_t)i / 2 * (count + 1) + k].x[i % 2] = band.x;
            bands[(size_t)i / 2 * (count + 1) + k].y[i % 2] = band.y;
        }
    }
    return !d->chart->memory.failed;
}

static void derive_nodes(stance_chart *chart, chart_blend *blend, table_range nodes)
{
    uint32_t clips = chart->table.count[TABLE_CLIPS];
    for (uint32_t i = 0; i < nodes.count; i++) {
        const table_node *written = &chart->table.nodes[nodes.first + i];
        chart_node *node = &chart->nodes[nodes.first + i];
        node->x = written->x;
        node->y = written->y;
        node->speed = code_at(chart, written->speed);
        node->number = i;
        if (written->motion < clips)
            node->clip = &chart->clips[written->motion];
        else
            node->blend = &chart->blends[written->motion - clips];
        node->is_free = written->is_free || (node->blend && node->blend->is_all_free);
        blend->is_all_free = node->is_free && (!i || blend->is_all_free);
        blend->has_speeds |= node->speed != NULL;
        blend->has_travels |= node->blend ? node->blend->has_travels : has_travels(node->clip);
        blend->has_one_shots |= node->blend ? node->blend->has_one_shots : !node->clip->loops;
        blend->has_any_speeds |= node->speed || (node->blend && node->blend->has_any_speeds);
        blend->has_blends |= node->blend != NULL;
        blend->has_free |= node->is_free || (node->blend && node->blend->has_free);
        blend->glides |= node->blend && node->blend->glides;
        blend->has_unusual_clips |= node->blend ? node->blend->has_unusual_clips : node->clip->is_unusual;
    }
}

static double least_square_between(const chart_node *nodes, uint32_t count)
{
    double least = count <= MOST_MEASURED_NODES ? DBL_MAX : 0;
    for (const chart_node *node = nodes; least > 0 && node < nodes + count; node++) {
        for (const chart_node *other = nodes; other < node; other++) {
            const double x = node->x - other->x, y = node->y - other->y, square = x * x + y * y;
            least = square < least ? square : least;
        }
    }
    return least;
}

// The nodes of a smooth blend each have room for their memory, and those of any other share it. `order` lists
// the `count` that can play, unless the blend is a plane.
static void measure_blend(const table *t, chart_blend *blend, chart_node *nodes, const keyed *order,
                          uint32_t count)
{
    bool smooth = blend->flags & TABLE_SMOOTH;
    uint32_t own_size = blend->flags & TABLE_LOCK ? sizeof(blend_memory) : offsetof(blend_memory, x);
    uint32_t all_shares = 0, most_shares = 0;
    blend->glide_at = smooth && blend->fade ? own_size : 0;
    blend->glides |= blend->glide_at != 0;
    blend->memory_size = own_size + (blend->glide_at ? (uint32_t)sizeof(glide) : 0);
    blend->mixes = smooth;
    // A tie goes to the higher node on a line, and to the first written on a plane.
    for (uint32_t i = 0; i < count; i++) {
        chart_node *node = &nodes[blend->y ? i : order[count - 1 - i].index];
        const chart_blend *inner = node->blend;
        const uint32_t shares = inner ? inner->most_shares : 1;
        node->memory = smooth ? blend->memory_size : own_size;
        node->rank = blend->leaves;
        blend->memory_size = larger_of(blend->memory_size, node->memory + (inner ? inner->memory_size : 0));
        blend->leaves += inner ? inner->leaves : 1;
        blend->mixes |= inner && inner->mixes;
        all_shares += shares;
        most_shares = larger_of(most_shares, shares);
    }
    most_shares = !smooth                                     ? most_shares
                  : !blend->y && 2 * most_shares < all_shares ? 2 * most_shares
                                                              : all_shares;
    blend->most_shares =
        most_shares < t->count[TABLE_CLIPS] || blend->has_free ? most_shares : t->count[TABLE_CLIPS];
}

INTERNAL bool derive_blends(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    keyed *order = pool_allocate(&d->scratch, t->count[TABLE_NODES], sizeof *order);
    if (!order || !DERIVE_ARRAY(d, blends, t->count[TABLE_BLENDS]) ||
        !DERIVE_ARRAY(d, nodes, t->count[TABLE_NODES]))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_BLENDS]; i++) {
        const table_blend *written = &t->blends[i];
        chart_blend *blend = &chart->blends[i];
        chart_node *nodes = chart->nodes + written->nodes.first;
        blend->x = code_at(chart, written->x);
        blend->y = code_at(chart, written->y);
        blend->fade = code_at(chart, written->fade);
        blend->nodes = nodes;
        blend->node_count = written->nodes.count;
        blend->index = i;
        blend->first_node = written->nodes.first;
        blend->flags = written->flags;
        blend->hysteresis = written->hysteresis;
        chart->has_fades |= blend->fade && !(blend->flags & TABLE_SMOOTH);
        derive_nodes(chart, blend, written->nodes);
        uint32_t count = blend->y ? blend->node_count : order_nodes(t, written->nodes, order);
        if (blend->y ? blend->flags & TABLE_SMOOTH && !derive_bands(d, blend, nodes, order)
                     : !derive_segments(d, blend, nodes, order, count))
            return false;
        measure_blend(t, blend, nodes, order, count);
        blend->least_square = blend->glide_at ? least_square_between(nodes, blend->node_count) : 0;
        chart->most_shares = larger_of(chart->most_shares, blend->most_shares);
    }
    return true;
}
