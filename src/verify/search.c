// Searches breadth first, or along a guide, and retraces the path that it finds.
#include "verify/search.h"

#include "verify/graph.h"

// A guide goes round a cycle this often. The first look for a cycle comes after so many states.
enum { ROUNDS = 5, FIRST_WEIGHING = 64 };

typedef struct {
    index_list nodes;
    size_t next;
} node_queue;

typedef struct {
    abstraction a;
    machine m;
    state_graph graph;
    const path_guide *guide;
    int64_t *from;
    node_queue *queues; // by progress
    size_t furthest;    // no later queue has nodes waiting
    graph_path path;
    size_t loop_length; // of the end of `path`
    bool is_found;
} searcher;

// Within a loop, what a step counts is part of its label.
static uint32_t label_of(const machine *m, bool is_in_loop)
{
    return m->label * 65599 + (is_in_loop ? m->weight_label : 0);
}

// Whether the step leaves the runtime's count as it is.
static bool goes_on_counting(const machine *m)
{
    return m->move == MOVE_STEP || (m->move == MOVE_TIME && m->head->is_in_burst);
}

static void add_successor(searcher *s, graph_step step, uint32_t progress)
{
    size_t count = s->graph.nodes.count;
    bool weighs = !s->guide && s->a.goal.kind == GOAL_LOOP;
    uint32_t node = graph_add(&s->graph, s->m.state, progress, step);
    if (node == TABLE_NONE)
        return;
    if (node == count) {
        ARRAY_APPEND(s->a.memory, &s->queues[progress].nodes, node);
        s->furthest = progress > s->furthest ? progress : s->furthest;
    }
    // A step that begins the count anew may as well come from the first node, to which nothing leads.
    const bool has_weight = memcmp(&s->m.weight, &(loop_counts){0}, sizeof s->m.weight) != 0;
    step.from = goes_on_counting(&s->m) ? step.from : 0;
    if (weighs && (has_weight || (step.from && step.from != node)))
        ARRAY_APPEND(s->a.memory, &s->graph.edges, (graph_edge){step, node, s->m.weight});
}

static void follow_guide(searcher *s, graph_step step, uint32_t progress)
{
    const path_guide *guide = s->guide;
    const machine *m = &s->m;
    bool is_loop = s->a.goal.kind == GOAL_LOOP, is_in_loop = is_loop && progress >= guide->loop_start;
    bool has_begun = is_loop && progress > guide->loop_start;
    bool fits_loop = goes_on_counting(m) && guide->is_burst == m->head->is_in_burst;
    if (has_begun && !fits_loop)
        return;
    if (!m->label && !(has_begun && m->weight_label))
        add_successor(s, step, progress);
    if (progress == guide->labels.count || (is_in_loop && !fits_loop) ||
        guide->labels.items[progress] != label_of(m, is_in_loop))
        return;
    s->is_found = is_loop && progress + 1 == guide->labels.count;
    add_successor(s, step, progress + 1);
}

static void expand(searcher *s, uint32_t node)
{
    graph_step step = {node, 0};
    uint32_t progress = s->graph.nodes.items[node].progress;
    graph_read(&s->graph, node, s->from);
    do {
        machine_run(&s->m, s->from);
        if (s->m.is_dead)
            continue;
        if (s->m.has_reached_goal)
            s->is_found = true;
        else if (s->guide)
            follow_guide(s, step, progress);
        else
            add_successor(s, step, 0);
    } while (!s->is_found && !is_spent(s->m.work) && !s->a.memory->failed &&
             (step.run++, machine_next_choices(&s->m)));
    if (!s->is_found)
        return;
    ARRAY_APPEND(s->a.memory, &s->path, step);
    graph_trace(&s->graph, node, &s->path);
}

// A guided search goes on from where it has got furthest.
static uint32_t next_node(searcher *s)
{
    while (s->furthest && s->queues[s->furthest].next == s->queues[s->furthest].nodes.count)
        s->furthest--;
    node_queue *queue = &s->queues[s->furthest];
    return queue->next < queue->nodes.count ? queue->nodes.items[queue->next++] : TABLE_NONE;
}

// A cycle that only raises events is no loop.
static void look_for_loop(searcher *s, search_result *result)
{
    for (unsigned i = 0; i < COUNT_KINDS && !s->path.count; i++)
        result->most.of[i] = graph_weigh(&s->graph, i, i <= COUNT_INSTANTS ? &s->path : &(graph_path){0});
    result->hears_raises = s->a.foreign_events.count;
    s->loop_length = s->path.count;
    s->is_found = s->path.count;
    if (s->is_found)
        graph_trace(&s->graph, s->path.items[s->path.count - 1].from, &s->path);
}

static search_outcome explore(searcher *s, search_result *result)
{
    bool weighs = s->a.goal.kind == GOAL_LOOP && !s->guide;
    uint32_t next_weighing = FIRST_WEIGHING;
    graph_add(&s->graph, s->from, 0, (graph_step){0, 0});
    for (uint32_t expanded = 0; !s->is_found; expanded++) {
        if (is_spent(s->m.work) || s->a.memory->failed)
            return SEARCH_OUT_OF_WORK;
        if (graph_is_full(&s->graph))
            return SEARCH_OUT_OF_ROOM;
        uint32_t node = expanded ? next_node(s) : 0;
        if (node != TABLE_NONE)
            expand(s, node);
        if (weighs && (node == TABLE_NONE || expanded == next_weighing)) {
            next_weighing *= 2;
            look_for_loop(s, result);
        }
        if (node == TABLE_NONE && !s->is_found)
            return SEARCH_COMPLETE;
    }
    return SEARCH_FOUND;
}

// Runs a step again, this time with its trail.
static void retrace_step(searcher *s, graph_step step, path_trail *trail)
{
    graph_read(&s->graph, step.from, s->from);
    s->m.choices.count = 0;
    s->m.trail = NULL;
    for (uint32_t i = 0; i < step.run; i++) {
        machine_run(&s->m, s->from);
        machine_next_choices(&s->m);
    }
    s->m.trail = trail;
    if (s->graph.nodes.items[step.from].is_widened)
        note_loose(&s->m, ITEM_ROOM, 0, TRACKED);
    machine_run(&s->m, s->from);
}

static void retrace(searcher *s, arena *memory, search_result *result)
{
    path_trail *trail = &result->trail;
    path_guide *guide = &result->guide;
    for (size_t i = s->path.count; i-- > 0 && !is_spent(s->m.work);) {
        trail->goal_entry = i + 1 >= s->loop_length ? trail->entries.count : trail->goal_entry;
        retrace_step(s, s->path.items[i], trail);
        uint32_t label = label_of(&s->m, i < s->loop_length);
        if (label)
            ARRAY_APPEND(memory, &guide->labels, label);
        guide->loop_start = i >= s->loop_length ? guide->labels.count : guide->loop_start;
        guide->is_burst = s->m.head->is_in_burst;
    }
    size_t cycle = guide->labels.count - guide->loop_start;
    for (size_t i = 0; i < cycle * (ROUNDS - 1) && !memory->failed; i++) {
        uint32_t label = guide->labels.items[guide->loop_start + i];
        ARRAY_APPEND(memory, &guide->labels, label);
    }
    guide->levels = s->guide ? NULL : arena_copy(memory, s->a.levels, s->m.survey->first_item[ITEM_KINDS]);
}

search_result search_for_goal(arena *memory, const chart_survey *survey, const uint8_t *precision,
                              const search_goal *goal, const path_guide *guide, effort *work)
{
    arena scratch = arena_like(memory);
    search_result result = {SEARCH_OUT_OF_WORK, .trail = {.memory = memory}};
    searcher s = {.guide = guide, .graph = {.a = &s.a, .work = work}};
    if (abstraction_make(&s.a, &scratch, survey, precision, goal, work) && machine_start(&s.m, &s.a, work)) {
        s.m.labelled = guide ? guide->levels : s.a.levels;
        s.from = ARENA_ARRAY(&scratch, int64_t, s.a.stored_size);
        s.queues = ARENA_ARRAY(&scratch, node_queue, guide ? guide->labels.count + 1 : 1);
        result.outcome = scratch.failed ? SEARCH_OUT_OF_WORK : explore(&s, &result);
        result.states = s.graph.nodes.count;
        result.foreign_values = s.a.foreign_values;
    }
    if (result.outcome == SEARCH_FOUND && !scratch.failed)
        retrace(&s, memory, &result);
    arena_close(&scratch, memory);
    // A run that the end of the work cuts short looks dead.
    if (is_spent(work) || memory->failed)
        result.outcome = SEARCH_OUT_OF_WORK;
    return result;
}
