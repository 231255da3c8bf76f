// Finds the heaviest paths of a graph, as Bellman and Ford find the lightest: each pass over the edges makes
// paths heavier, until none can be. If the last edges of those paths form a cycle, that has a weight.
#include "verify/graph.h"

typedef struct {
    uint32_t weight;           // of the heaviest path to the node that is known
    uint32_t seen_in;          // the latest pass that has followed a path back through it
    const graph_edge *came_by; // NULL while the weight is 0
} heaviest_path;

// Returns the first node that has got a heavier path, or TABLE_NONE.
static uint32_t make_heavier(const state_graph *graph, unsigned count, heaviest_path *paths, uint32_t *most)
{
    uint32_t first = TABLE_NONE;
    graph->work->spent += graph->edges.count;
    FOR_EACH (graph_edge, edge, graph->edges) {
        const int64_t weight =
            lesser((int64_t)paths[edge->step.from].weight + edge->weight.of[count], INT32_MAX);
        if (weight <= paths[edge->to].weight)
            continue;
        paths[edge->to] = (heaviest_path){(uint32_t)weight, .came_by = edge};
        *most = (uint32_t)greater(*most, weight);
        first = first == TABLE_NONE ? edge->to : first;
    }
    return first;
}

uint32_t graph_weigh(const state_graph *graph, unsigned count, graph_path *cycle)
{
    arena scratch = arena_like(graph->a->memory);
    heaviest_path *paths = ARENA_ARRAY(&scratch, heaviest_path, graph->nodes.count);
    uint32_t most = 0;
    for (uint32_t pass = 1; paths && most < INT32_MAX && !is_spent(graph->work); pass++) {
        uint32_t at = make_heavier(graph, count, paths, &most);
        if (at == TABLE_NONE)
            break;
        for (; paths[at].came_by && paths[at].seen_in != pass; at = paths[at].came_by->step.from)
            paths[at].seen_in = pass;
        for (; paths[at].seen_in == pass; at = paths[at].came_by->step.from) {
            paths[at].seen_in = 0;
            most = INT32_MAX;
            ARRAY_APPEND(graph->a->memory, cycle, paths[at].came_by->step);
        }
    }
    arena_close(&scratch, graph->a->memory);
    return most;
}
