// Finds the heaviest paths of a graph, by way of its strongly connected components. A component in which an
// edge has a weight is a loop.
#include "verify/graph.h"

enum { NODE_COST = 14, EDGE_COST = 5 };

typedef struct {
    uint32_t order, low; // Tarjan's numbers; 0 if it has not been visited
    uint32_t first_edge, next_edge, end_edge;
    uint32_t component; // its first node, plus 1, once that is complete
    loop_counts weight; // of the heaviest paths from it
    uint32_t came_by;   // for add_cycle: an edge, plus 1
} visit;

typedef struct {
    const state_graph *graph;
    arena *memory;
    graph_weights result;
    visit *visits;
    index_list stack, calls;
    uint32_t visited;
} weigher;

void raise_counts(loop_counts *most, loop_counts a, loop_counts b)
{
    most->steps = (uint32_t)greater(most->steps, lesser((int64_t)a.steps + b.steps, INT32_MAX));
    most->instants = (uint32_t)greater(most->instants, lesser((int64_t)a.instants + b.instants, INT32_MAX));
    most->raises = (uint32_t)greater(most->raises, lesser((int64_t)a.raises + b.raises, INT32_MAX));
}

// Adds an edge, and the fewest steps by which its component leads back to it.
static void add_cycle(weigher *w, uint32_t heavy)
{
    const graph_edge *edges = w->graph->edges.items;
    const uint32_t from = edges[heavy].to, to = edges[heavy].step.from;
    index_list queue = {0}, back = {0};
    ARRAY_APPEND(w->memory, &queue, from);
    for (size_t i = 0; i < queue.count && from != to && !w->visits[to].came_by; i++) {
        for (uint32_t k = w->visits[queue.items[i]].first_edge; k < w->visits[queue.items[i]].end_edge; k++) {
            visit *next = &w->visits[edges[k].to];
            if (next->came_by || next->component != w->visits[from].component)
                continue;
            next->came_by = k + 1;
            ARRAY_APPEND(w->memory, &queue, edges[k].to);
        }
    }
    for (uint32_t at = to; at != from && !w->memory->failed; at = edges[w->visits[at].came_by - 1].step.from)
        ARRAY_APPEND(w->memory, &back, w->visits[at].came_by - 1);
    for (ARRAY_APPEND(w->memory, &back, heavy); back.count;) {
        graph_step step = edges[back.items[--back.count]].step;
        ARRAY_APPEND(w->graph->a->memory, &w->result.cycle, step);
    }
}

// The component's nodes are those on the stack from its root on.
static void complete_component(weigher *w, uint32_t root)
{
    const graph_edge *edges = w->graph->edges.items;
    size_t first = w->stack.count;
    uint32_t heavy = TABLE_NONE;
    loop_counts weight = {0};
    do
        w->visits[w->stack.items[--first]].component = root + 1;
    while (w->stack.items[first] != root);
    for (size_t i = first; i < w->stack.count; i++) {
        for (uint32_t k = w->visits[w->stack.items[i]].first_edge; k < w->visits[w->stack.items[i]].end_edge;
             k++) {
            const visit *next = &w->visits[edges[k].to];
            if (next->component != root + 1)
                raise_counts(&weight, next->weight, edges[k].weight);
            else if (has_weight(edges[k].weight) && k < heavy)
                heavy = k;
        }
    }
    if (heavy != TABLE_NONE)
        add_cycle(w, heavy);
    for (; w->stack.count > first; w->stack.count--)
        w->visits[w->stack.items[w->stack.count - 1]].weight = weight;
    raise_counts(&w->result.most, weight, (loop_counts){0});
}

static void open_node(weigher *w, uint32_t node)
{
    w->visits[node].order = w->visits[node].low = ++w->visited;
    ARRAY_APPEND(w->memory, &w->stack, node);
    ARRAY_APPEND(w->memory, &w->calls, node);
}

static void find_components(weigher *w, uint32_t start)
{
    for (open_node(w, start); w->calls.count && !w->result.cycle.count && !w->memory->failed;) {
        uint32_t at = w->calls.items[w->calls.count - 1];
        visit *own = &w->visits[at];
        if (own->next_edge == own->end_edge) {
            w->calls.count--;
            if (own->low == own->order)
                complete_component(w, at);
            continue;
        }
        uint32_t to = w->graph->edges.items[own->next_edge].to;
        if (!w->visits[to].order) {
            open_node(w, to);
            continue;
        }
        own->next_edge++;
        if (!w->visits[to].component && w->visits[to].low < own->low)
            own->low = w->visits[to].low;
    }
}

graph_weights graph_weigh(const state_graph *graph)
{
    arena scratch = arena_like(graph->a->memory);
    weigher w = {graph, &scratch, .visits = ARENA_ARRAY(&scratch, visit, graph->nodes.count)};
    graph->work->spent += NODE_COST * graph->nodes.count + EDGE_COST * graph->edges.count;
    for (uint32_t i = (uint32_t)graph->edges.count; i-- > 0 && w.visits;) {
        visit *own = &w.visits[graph->edges.items[i].step.from];
        own->first_edge = own->next_edge = i;
        own->end_edge = own->end_edge ? own->end_edge : i + 1;
    }
    for (uint32_t i = 0; w.visits && i < graph->nodes.count && !w.result.cycle.count && !scratch.failed; i++)
        if (!w.visits[i].order)
            find_components(&w, i);
    arena_close(&scratch, graph->a->memory);
    return w.result;
}
