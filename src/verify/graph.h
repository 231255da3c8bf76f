// The states that a search has found, and the steps between them.
#ifndef VERIFY_GRAPH_H
#define VERIFY_GRAPH_H

#include "verify/machine.h"

// A step goes by its number among all the runs of the machine from its state.
typedef struct {
    uint32_t from, run;
} graph_step;

typedef ARRAY(graph_step) graph_path; // from its last step to its first

typedef struct {
    graph_step arrival;  // the first that led to it
    uint32_t progress;   // how far it has followed a guide
    uint32_t hash, next; // the next with that place in the table, plus 1
    uint32_t first_byte;
    bool is_widened;
} graph_node;

// Only the steps that can belong to a loop are kept as edges.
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
    ARRAY(uint8_t) bytes; // each state without its zone, as numbers of which most take one byte
    key_list zones;
    uint32_t *table, table_size;
} state_graph;

// graph.c

// Returns a node that covers the state, which is a new one at the end if there was none; or TABLE_NONE if
// memory has run out.
uint32_t graph_add(state_graph *graph, int64_t *state, uint32_t progress, graph_step arrival);
void graph_read(const state_graph *graph, uint32_t node, int64_t *state);

bool graph_is_full(const state_graph *graph);

// Adds to `path` the steps that lead to a node.
void graph_trace(const state_graph *graph, uint32_t node, graph_path *path);

// cycles.c

// The most of one count along any path. If a cycle adds to it, that is INT32_MAX, and `cycle` gets its steps.
uint32_t graph_weigh(const state_graph *graph, unsigned count, graph_path *cycle);

#endif
