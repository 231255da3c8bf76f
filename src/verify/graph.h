// The states that a search has found, and the steps between them.
#ifndef VERIFY_GRAPH_H
#define VERIFY_GRAPH_H

#include "verify/machine.h"

// A step goes by its number among all the runs of the machine from its state.
typedef struct {
    uint32_t from, run;
} graph_step;

typedef ARRAY(graph_step) graph_path;

typedef struct {
    graph_step arrival;  // the first that led to it
    uint32_t progress;   // how far it has followed a guide
    uint32_t hash, next; // the next with that place in the table, plus 1
    uint32_t first_byte;
} graph_node;

// Only the steps that can belong to a loop are kept as edges, in the order of their nodes.
typedef struct {
    graph_step step;
    uint32_t to;
    loop_counts weight;
} graph_edge;

typedef struct {
    const abstraction *a;
    effort *work;
    ARRAY(graph_node) nodes;
    ARRAY(graph_edge) edges;
    ARRAY(uint8_t) bytes; // each state without its zone, packed
    key_list zones;
    uint32_t *table, table_size;
} state_graph;

// graph.c

// Returns a node that covers the state, which is a new one at the end if there was none; or TABLE_NONE if
// memory has run out.
uint32_t graph_add(state_graph *graph, const int64_t *state, uint32_t progress, graph_step arrival);
void graph_read(const state_graph *graph, uint32_t node, int64_t *state);

bool graph_is_full(const state_graph *graph);

// Adds to `path` the steps from the first node to this one.
void graph_trace(const state_graph *graph, uint32_t node, graph_path *path);

// cycles.c

typedef struct {
    loop_counts most; // along any path
    graph_path cycle; // one that has a weight, if there is any
} graph_weights;

static inline bool has_weight(loop_counts counts)
{
    return counts.steps || counts.instants;
}

// Makes each count at least that of `a` and `b` together.
void raise_counts(loop_counts *most, loop_counts a, loop_counts b);

graph_weights graph_weigh(const state_graph *graph);

#endif
