// Stores the states of a search.
#include "verify/graph.h"

#include "table/bytes.h"

enum { MOST_ZONES = 8, MOST_BYTES = 400 << 20, MOST_BYTES_A_SLOT = 10, LOOKUP_COST = 25, NODE_COST = 25 };

static size_t zone_size(const state_graph *graph)
{
    return graph->a->stored_size - graph->a->zone_at;
}

void graph_read(const state_graph *graph, uint32_t node, int64_t *state)
{
    const size_t first = graph->nodes.items[node].first_byte;
    byte_reader reader = {graph->bytes.items + first, graph->bytes.count - first, false};
    for (size_t i = 0; i < graph->a->zone_at; i++)
        state[i] = (int64_t)read_number(&reader, UINT64_MAX);
    if (zone_size(graph))
        memcpy(state + graph->a->zone_at, graph->zones.items + node * zone_size(graph),
               zone_size(graph) * sizeof *state);
}

static void link_node(state_graph *graph, uint32_t node)
{
    uint32_t *place = &graph->table[graph->nodes.items[node].hash & (graph->table_size - 1)];
    graph->nodes.items[node].next = *place;
    *place = node + 1;
}

static bool make_room(state_graph *graph)
{
    arena *memory = graph->a->memory;
    if (graph->nodes.count >= graph->table_size) {
        arena_discard(memory, graph->table, graph->table_size * sizeof *graph->table);
        graph->table_size = graph->table_size ? 4 * graph->table_size : 256;
        graph->table = ARENA_ARRAY(memory, uint32_t, graph->table_size);
        for (uint32_t i = 0; graph->table && i < graph->nodes.count; i++)
            link_node(graph, i);
    }
    return !memory->failed && ARRAY_RESERVE(memory, &graph->nodes, 1) &&
           ARRAY_RESERVE(memory, &graph->zones, zone_size(graph)) &&
           ARRAY_RESERVE(memory, &graph->bytes, (graph->a->zone_at + 1) * (size_t)MOST_BYTES_A_SLOT);
}

static bool zone_covers(const state_graph *graph, uint32_t node, const int64_t *inner)
{
    const int64_t *outer = graph->zones.items + node * zone_size(graph);
    size_t i = 0;
    while (i < zone_size(graph) && inner[i] <= outer[i])
        i++;
    graph->work->spent += (i == zone_size(graph) ? 4 : 7) + i / 4; // a miss leads on through cold memory
    return i == zone_size(graph);
}

// Gives up each bound that differs from those of a node, so that a clock which runs down during a cycle does
// not make a new zone in each round.
static void widen_zone(const state_graph *graph, uint32_t node, int64_t *zone)
{
    const int64_t *old = graph->zones.items + node * zone_size(graph);
    for (size_t i = 0; i < zone_size(graph); i++)
        zone[i] = zone[i] > old[i] ? FOREVER : old[i];
}

uint32_t graph_add(state_graph *graph, int64_t *state, uint32_t progress, graph_step arrival)
{
    if (!make_room(graph))
        return TABLE_NONE;
    uint8_t *bytes = graph->bytes.items + graph->bytes.count;
    byte_writer writer = {.bytes = bytes, .capacity = SIZE_MAX};
    for (size_t i = 0; i < graph->a->zone_at; i++)
        write_number(&writer, (uint64_t)state[i]);
    const size_t size = writer.size;
    memset(bytes + size, 0, sizeof(uint64_t));
    uint32_t hash = hash_of(bytes, size, progress), latest = 0, zones = 0;
    graph->work->spent += LOOKUP_COST + graph->a->zone_at / 3;
    for (uint32_t next = graph->table[hash & (graph->table_size - 1)]; next;
         next = graph->nodes.items[next - 1].next) {
        const graph_node *node = &graph->nodes.items[next - 1];
        if (node->hash != hash || node->progress != progress ||
            memcmp(graph->bytes.items + node->first_byte, bytes, size) != 0)
            continue;
        if (zone_covers(graph, next - 1, state + graph->a->zone_at))
            return next - 1;
        latest = zones++ ? latest : next - 1;
    }
    bool widens = zones >= MOST_ZONES && !is_tracked(graph->a, ITEM_ROOM, 0);
    if (widens)
        widen_zone(graph, latest, state + graph->a->zone_at);
    uint32_t node = (uint32_t)graph->nodes.count++;
    graph->nodes.items[node] = (graph_node){arrival, progress, hash, 0, (uint32_t)graph->bytes.count, widens};
    link_node(graph, node);
    memcpy(graph->zones.items + graph->zones.count, state + graph->a->zone_at,
           zone_size(graph) * sizeof *state);
    graph->zones.count += zone_size(graph);
    graph->bytes.count += size;
    graph->work->spent += NODE_COST + zone_size(graph);
    return node;
}

bool graph_is_full(const state_graph *graph)
{
    return graph->bytes.count + graph->zones.count * sizeof(int64_t) +
               graph->nodes.count * 2 * sizeof(graph_node) + graph->edges.count * 2 * sizeof(graph_edge) >
           MOST_BYTES;
}

void graph_trace(const state_graph *graph, uint32_t node, graph_path *path)
{
    for (; node; node = graph->nodes.items[node].arrival.from)
        ARRAY_APPEND(graph->a->memory, path, graph->nodes.items[node].arrival);
}
