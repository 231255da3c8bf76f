// Finds the heaviest paths of a graph, by way of its strongly connected components.
//
// A component in which an edge has a weight is a loop, if some inputs allow all its edges. Otherwise two of
// its edges need different values of one input. Then the component is weighed once for the values up to there
// and once for the rest, each time without the edges that those rule out.
//
// That lets an input differ between one component and the next, so a path may seem much heavier than it is.
// If that matters, the whole graph is split in the same way first, by the inputs that were most often in
// conflict.
#include "verify/graph.h"

#include <stdlib.h>

enum { NODE_COST = 14, EDGE_COST = 5, DEEPEST_SPLIT = 200 };

typedef struct {
    uint32_t from, to; // within a part
    uint32_t edge;     // of the graph
} arc;

// Some nodes of the graph, numbered from 0, and some edges between them in the order of `from`.
typedef struct {
    uint32_t node_count;
    ARRAY(arc) arcs;
} graph_part;

typedef struct {
    uint32_t order, low; // Tarjan's numbers; 0 if it has not been visited
    uint32_t first_arc, next_arc, end_arc;
    uint32_t component; // its first node, plus 1, once that is complete
    uint32_t number;    // within that
    uint32_t weight;    // of the heaviest path from it
    uint32_t exit_arc;  // of a component's first node: how that path leaves it
    uint32_t came_by;   // for add_route: an arc, plus 1
} visit;

typedef struct {
    size_t cell;
    int64_t border;
    uint64_t use; // the size of the components that it has split
} input_split;

typedef struct {
    const state_graph *graph;
    graph_weights *result;
    input_split *splits; // the latest for each cell
    const input_split *best_splits;
    arena *memory;
    const graph_part *part;
    unsigned depth, whole_splits;
    visit *visits;
    index_list stack, calls;
    uint32_t visited;
    bool counts_raises, has_split;
} weigher;

static const graph_edge *edge_of(const weigher *w, arc link)
{
    return &w->graph->edges.items[link.edge];
}

static bool is_over(const weigher *w)
{
    return w->result->excess.count || w->memory->failed || is_spent(w->graph->work);
}

static void add_step(weigher *w, uint32_t index)
{
    ARRAY_APPEND(w->graph->a->memory, &w->result->excess, edge_of(w, w->part->arcs.items[index])->step);
}

// Adds the fewest steps between two nodes of a component that has not been routed through before.
static void add_route(weigher *w, uint32_t from, uint32_t to)
{
    const arc *arcs = w->part->arcs.items;
    index_list queue = {0}, back = {0};
    ARRAY_APPEND(w->memory, &queue, from);
    for (size_t i = 0; i < queue.count && from != to && !w->visits[to].came_by; i++) {
        for (uint32_t k = w->visits[queue.items[i]].first_arc; k < w->visits[queue.items[i]].end_arc; k++) {
            visit *next = &w->visits[arcs[k].to];
            if (next->came_by || next->component != w->visits[from].component)
                continue;
            next->came_by = k + 1;
            ARRAY_APPEND(w->memory, &queue, arcs[k].to);
        }
    }
    for (uint32_t at = to; at != from && !w->memory->failed; at = arcs[w->visits[at].came_by - 1].from)
        ARRAY_APPEND(w->memory, &back, w->visits[at].came_by - 1);
    while (back.count)
        add_step(w, back.items[--back.count]);
}

// Finds a value that no edge of a component assigns, and of which two need ranges that do not meet. `*border`
// is the end of the lowest range.
static bool find_conflict(weigher *w, const graph_part *component, size_t *cell, int64_t *border)
{
    for (*cell = 0; *cell < w->graph->a->input_cells.count; ++*cell) {
        interval common = {-FOREVER, FOREVER};
        bool is_assigned = false;
        w->graph->work->spent += component->arcs.count;
        for (size_t i = 0; i < component->arcs.count; i++) {
            interval needed = graph_condition(w->graph, edge_of(w, component->arcs.items[i]), *cell);
            is_assigned |= is_empty(needed);
            common = interval_meet(common, needed);
        }
        *border = common.high;
        if (is_empty(common) && !is_assigned)
            return true;
    }
    return false;
}

static uint32_t weigh_part(const weigher *outer, const graph_part *part);

static uint32_t weigh_halves(weigher *w, const graph_part *component, size_t cell, int64_t border)
{
    graph_part half = {.node_count = component->node_count};
    uint32_t most = 0;
    w->has_split = true;
    for (int is_above = 0; is_above < 2 && !is_over(w); is_above++) {
        half.arcs.count = 0;
        for (size_t i = 0; i < component->arcs.count; i++) {
            interval needed = graph_condition(w->graph, edge_of(w, component->arcs.items[i]), cell);
            if (is_above ? needed.high > border : needed.low <= border)
                ARRAY_APPEND(w->memory, &half.arcs, component->arcs.items[i]);
        }
        most = (uint32_t)greater(most, weigh_part(w, &half));
    }
    return most;
}

// The component's nodes are those on the stack from `first` on. Returns its heaviest path.
static uint32_t weigh_component(weigher *w, size_t first, uint32_t heavy_arc)
{
    const arc *arcs = w->part->arcs.items;
    graph_part component = {.node_count = (uint32_t)(w->stack.count - first)};
    for (size_t i = first; i < w->stack.count; i++) {
        const visit *own = &w->visits[w->stack.items[i]];
        for (uint32_t k = own->first_arc; k < own->end_arc; k++)
            if (w->visits[arcs[k].to].component == own->component)
                ARRAY_APPEND(w->memory, &component.arcs,
                             (arc){own->number, w->visits[arcs[k].to].number, arcs[k].edge});
    }
    size_t cell;
    int64_t border;
    if (w->depth < DEEPEST_SPLIT && find_conflict(w, &component, &cell, &border)) {
        input_split *split = &w->splits[cell];
        bool is_input =
            !(term_at(w->graph->a->survey->shape, w->graph->a->input_cells.items[cell])->reads & READS_VAR);
        *split = (input_split){cell, border, is_input ? split->use + component.node_count : 0};
        return weigh_halves(w, &component, cell, border);
    }
    w->result->is_cycle = true;
    add_step(w, heavy_arc);
    add_route(w, arcs[heavy_arc].to, arcs[heavy_arc].from);
    return 0;
}

static void complete_component(weigher *w, uint32_t root)
{
    const arc *arcs = w->part->arcs.items;
    size_t first = w->stack.count;
    uint32_t heavy_arc = TABLE_NONE;
    int64_t weight = 0;
    do
        w->visits[w->stack.items[--first]].component = root + 1;
    while (w->stack.items[first] != root);
    for (size_t i = first; i < w->stack.count; i++) {
        visit *own = &w->visits[w->stack.items[i]];
        own->number = (uint32_t)(i - first);
        for (uint32_t k = own->first_arc; k < own->end_arc; k++) {
            const visit *next = &w->visits[arcs[k].to];
            int64_t added = w->counts_raises ? edge_of(w, arcs[k])->raises : edge_of(w, arcs[k])->weight;
            if (next->component != root + 1 && next->weight + added > weight) {
                weight = next->weight + added;
                w->visits[root].exit_arc = k;
            } else if (next->component == root + 1 && added &&
                       (heavy_arc == TABLE_NONE || arcs[k].edge < arcs[heavy_arc].edge)) {
                heavy_arc = k;
            }
        }
    }
    weight += heavy_arc == TABLE_NONE ? 0 : weigh_component(w, first, heavy_arc);
    for (; w->stack.count > first; w->stack.count--)
        w->visits[w->stack.items[w->stack.count - 1]].weight = (uint32_t)lesser(weight, INT32_MAX);
}

static void open_node(weigher *w, uint32_t node)
{
    w->visits[node].order = w->visits[node].low = ++w->visited;
    ARRAY_APPEND(w->memory, &w->stack, node);
    ARRAY_APPEND(w->memory, &w->calls, node);
}

static void find_components(weigher *w, uint32_t start)
{
    for (open_node(w, start); w->calls.count && !is_over(w);) {
        uint32_t at = w->calls.items[w->calls.count - 1];
        visit *own = &w->visits[at];
        if (own->next_arc == own->end_arc) {
            w->calls.count--;
            if (own->low == own->order)
                complete_component(w, at);
            continue;
        }
        uint32_t to = w->part->arcs.items[own->next_arc].to;
        if (!w->visits[to].order) {
            open_node(w, to);
            continue;
        }
        own->next_arc++;
        if (!w->visits[to].component && w->visits[to].low < own->low)
            own->low = w->visits[to].low;
    }
}

static void weigh_nodes(weigher *w)
{
    const graph_part *part = w->part;
    w->graph->work->spent += NODE_COST * (part->node_count + (uint64_t)10) + EDGE_COST * part->arcs.count;
    w->visits = ARENA_ARRAY(w->memory, visit, part->node_count);
    for (uint32_t i = (uint32_t)part->arcs.count; i-- > 0 && !w->memory->failed;) {
        visit *own = &w->visits[part->arcs.items[i].from];
        own->first_arc = own->next_arc = i;
        own->end_arc = own->end_arc ? own->end_arc : i + 1;
    }
    for (uint32_t i = 0; i < part->node_count && !is_over(w); i++)
        if (!w->visits[i].order)
            find_components(w, i);
}

static uint32_t weigh_part(const weigher *outer, const graph_part *part)
{
    arena scratch = arena_like(outer->memory);
    weigher w = {outer->graph,
                 outer->result,
                 outer->splits,
                 outer->best_splits,
                 &scratch,
                 part,
                 outer->depth + 1,
                 .whole_splits = outer->whole_splits,
                 .counts_raises = outer->counts_raises};
    uint32_t most = 0;
    if (w.depth < w.whole_splits)
        most = weigh_halves(&w, part, w.best_splits[w.depth].cell, w.best_splits[w.depth].border);
    else
        weigh_nodes(&w);
    for (uint32_t i = 0; w.visits && i < part->node_count && !is_over(&w); i++)
        most = (uint32_t)greater(most, w.visits[i].weight);
    arena_close(&scratch, outer->memory);
    return most;
}

static void add_heaviest_path(weigher *w, uint32_t node)
{
    while (w->visits[node].weight && !w->memory->failed) {
        uint32_t exit_arc = w->visits[w->visits[node].component - 1].exit_arc;
        add_route(w, node, w->part->arcs.items[exit_arc].from);
        add_step(w, exit_arc);
        node = w->part->arcs.items[exit_arc].to;
    }
}

static int compare_splits(const void *first, const void *second)
{
    const input_split *a = first, *b = second;
    return a->use != b->use ? (a->use < b->use) - (a->use > b->use)
                            : (a->cell > b->cell) - (a->cell < b->cell);
}

static uint32_t tighten(weigher *w, uint32_t most, uint32_t room)
{
    const size_t cells = w->graph->a->input_cells.count;
    input_split *best = arena_copy(w->memory, w->splits, cells * sizeof *best);
    if (!best)
        return most;
    qsort(best, cells, sizeof *best, compare_splits);
    w->best_splits = best;
    while (most > room && w->whole_splits < cells && best[w->whole_splits].use && !is_over(w)) {
        w->whole_splits += w->whole_splits + 1 < cells && best[w->whole_splits + 1].use ? 2 : 1;
        most = weigh_halves(w, w->part, best->cell, best->border);
    }
    return most;
}

typedef enum { COUNT_STEPS, COUNT_INSTANTS, COUNT_RAISES } count_kind;

// A result above `room` is made tighter if it can be.
static uint32_t count(const state_graph *graph, graph_weights *result, count_kind kind, uint32_t room)
{
    arena scratch = arena_like(graph->a->memory);
    graph_part whole = {.node_count = (uint32_t)graph->nodes.count};
    weigher w = {graph,
                 result,
                 ARENA_ARRAY(&scratch, input_split, graph->a->input_cells.count),
                 .memory = &scratch,
                 .part = &whole,
                 .counts_raises = kind == COUNT_RAISES};
    uint32_t heaviest = 0, most = 0;
    for (uint32_t i = 0; i < graph->edges.count; i++)
        if (graph->nodes.items[graph->edges.items[i].to].is_in_burst == (kind == COUNT_INSTANTS))
            ARRAY_APPEND(&scratch, &whole.arcs,
                         (arc){graph->edges.items[i].step.from, graph->edges.items[i].to, i});
    if (whole.arcs.count && !is_over(&w))
        weigh_nodes(&w);
    for (uint32_t i = 0; w.visits && i < whole.node_count && !is_over(&w); i++) {
        heaviest = w.visits[i].weight > most ? i : heaviest;
        most = w.visits[heaviest].weight;
    }
    if (most > LOOP_LIMIT && !w.has_split && !is_over(&w))
        add_heaviest_path(&w, heaviest);
    else if (w.has_split)
        most = tighten(&w, most, room);
    arena_close(&scratch, graph->a->memory);
    return most;
}

graph_weights graph_weigh(const state_graph *graph, bool is_complete)
{
    graph_weights result = {0};
    loop_counts room = is_complete ? graph->a->goal.room : (loop_counts){UINT32_MAX, UINT32_MAX, UINT32_MAX};
    bool has_raises = false;
    for (size_t i = 0; i < graph->edges.count && is_complete; i++)
        has_raises |= graph->edges.items[i].raises;
    result.most.steps = count(graph, &result, COUNT_STEPS, room.steps);
    result.most.instants = count(graph, &result, COUNT_INSTANTS, room.instants);
    result.most.raises = has_raises ? count(graph, &result, COUNT_RAISES, room.raises) : 0;
    return result;
}
