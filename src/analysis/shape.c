// Works out a chart's shape.
#include "analysis/shape.h"

bool list_has(const index_list *list, uint32_t item)
{
    FOR_INDEXES (own, *list)
        if (own == item)
            return true;
    return false;
}

bool shape_are_concurrent(const chart_shape *shape, uint32_t a, uint32_t b)
{
    uint32_t common = table_common_ancestor(shape->table, a, b);
    return common != a && common != b && shape->table->states[common].kind == TABLE_PARALLEL;
}

bool shape_may_coexist(const chart_shape *shape, uint32_t a, uint32_t b)
{
    return shape_holds(shape, a, b) || shape_holds(shape, b, a) || shape_are_concurrent(shape, a, b);
}

int64_t shape_most_at_once(const chart_shape *shape, const int64_t *amounts, uint32_t state)
{
    int64_t inner = 0;
    FOR_CHILDREN (shape, state, child) {
        int64_t own = shape_most_at_once(shape, amounts, child);
        inner = shape->table->states[state].kind == TABLE_PARALLEL ? inner + own : greater(inner, own);
    }
    return amounts[state] + inner;
}

bool shape_can_complete(const chart_shape *shape, uint32_t state, const bool *marks)
{
    const bool is_parallel = shape->table->states[state].kind == TABLE_PARALLEL;
    FOR_CHILDREN (shape, state, child)
        if (is_parallel ? !shape_can_complete(shape, child, marks)
                        : shape->table->states[child].kind == TABLE_FINAL && (!marks || marks[child]))
            return !is_parallel;
    return is_parallel;
}

bool shape_exits(const chart_shape *shape, uint32_t line, uint32_t state)
{
    const table *t = shape->table;
    table_exits exits = shape->exits[line];
    if (!t->transitions[line].targets.count || exits.domain == TABLE_NONE)
        return t->transitions[line].targets.count;
    if (state == exits.domain || !shape_holds(shape, exits.domain, state))
        return false;
    for (uint32_t i = 0; exits.by_regions && i < t->transitions[line].targets.count; i++)
        if (shape_holds(shape, table_child_toward(t, exits.domain, state), target_of(t, line, i)))
            return true;
    return !exits.by_regions;
}

// It misses only two lines of one parallel that both go by regions, and those are never selected together.
bool shape_conflict(const chart_shape *shape, uint32_t a, uint32_t b)
{
    table_exits first = shape->exits[a], second = shape->exits[b];
    if (!shape_moves(shape, a) || !shape_moves(shape, b))
        return false;
    if (first.domain == second.domain)
        return !first.by_regions || !second.by_regions;
    return first.domain == TABLE_NONE || second.domain == TABLE_NONE ||
           shape_exits(shape, a, second.domain) || shape_exits(shape, b, first.domain);
}

size_t sites_before(const site_list *list, uint32_t state, uint32_t line)
{
    size_t low = 0;
    for (size_t high = list->count; low < high;) {
        size_t middle = (low + high) / 2;
        chart_site site = list->items[middle];
        if (site.state < state || (site.state == state && site.line < line))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

site_list sites_within(const site_list *list, uint32_t first, uint32_t end)
{
    size_t skipped = sites_before(list, first, 0),
           count = first < end ? sites_before(list, end, 0) - skipped : 0;
    return (site_list){count ? list->items + skipped : NULL, count, 0};
}

site_list *listeners_of(const chart_shape *shape, uint32_t trigger, uint32_t cause)
{
    return trigger == TABLE_ON_EVENT    ? &shape->event_listeners[cause]
           : trigger == TABLE_ON_MARKER ? &shape->marker_listeners[cause]
           : trigger == TABLE_ON_DONE   ? shape->dones
           : trigger == TABLE_WHEN      ? shape->whens
                                        : NULL;
}

site_list *writes_like(const chart_shape *shape, uint32_t action)
{
    uint32_t kind = shape->table->actions[action].kind, target = shape->table->actions[action].target;
    return kind == TABLE_ASSIGN  ? &shape->value_writes[target]
           : kind == TABLE_START ? &shape->timer_starts[target]
           : kind == TABLE_RAISE ? &shape->raises[target]
           : kind == TABLE_CLEAR ? &shape->clears[target]
           : kind == TABLE_STOP  ? &shape->layer_writes[target]
           : kind == TABLE_PLAY  ? &shape->layer_writes[shape->table->plays[target].layer]
                                 : NULL;
}

static void add_block(chart_shape *shape, arena *memory, table_range actions, chart_site site)
{
    for (site.action = actions.first; site.action < actions.first + actions.count; site.action++) {
        site_list *list = writes_like(shape, site.action);
        shape->sites[site.action] = site;
        if (list)
            ARRAY_APPEND(memory, list, site);
    }
}

static void add_sites(chart_shape *shape, arena *memory, uint32_t state)
{
    const table *t = shape->table;
    const chart_site on_exit = {state, IN_EXIT, TABLE_NONE, TABLE_NONE};
    add_block(shape, memory, t->states[state].entry, (chart_site){state, IN_ENTRY, TABLE_NONE, 0});
    add_block(shape, memory, t->states[state].exit, on_exit);
    if (t->states[state].layer != TABLE_NONE)
        ARRAY_APPEND(memory, &shape->layer_writes[t->states[state].layer], on_exit);
    FOR_INDEXES (line, shape->states[state].lines) {
        const chart_site site = {state, IN_LINE, line, TABLE_NONE};
        add_block(shape, memory, t->transitions[line].actions, site);
        for (uint32_t k = 0; k < cause_count(&t->transitions[line]); k++) {
            site_list *list = listeners_like(shape, line, k);
            ARRAY_APPEND(memory, list, site);
        }
    }
}

static void shape_lines(chart_shape *shape, arena *memory)
{
    const table *t = shape->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *line = &t->transitions[i];
        ARRAY_APPEND(memory, &shape->states[line->source].lines, i);
        shape->exits[i] =
            line->targets.count ? table_exits_of(t, line) : (table_exits){.domain = line->source};
    }
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        add_sites(shape, memory, i);
}

static void shape_tree(chart_shape *shape)
{
    const table *t = shape->table;
    for (uint32_t i = 1; i < t->count[TABLE_STATES]; i++) {
        uint32_t parent = t->states[i].parent;
        shape->states[i].region = t->states[parent].kind == TABLE_PARALLEL ? i : shape->states[parent].region;
    }
    for (uint32_t i = t->count[TABLE_STATES]; i-- > 0;) {
        shaped_state *state = &shape->states[i];
        uint32_t parent = t->states[i].parent;
        state->end = (uint32_t)greater(state->end, i + 1);
        state->has_parallel |= t->states[i].kind == TABLE_PARALLEL;
        state->can_complete = shape_can_complete(shape, i, NULL);
        state->whens = sites_within(shape->whens, i, i + 1);
        if (parent == TABLE_NONE)
            continue;
        shape->states[parent].has_parallel |= state->has_parallel;
        shape->states[parent].end = (uint32_t)greater(shape->states[parent].end, state->end);
    }
}

bool shape_chart(chart_shape *shape, arena *memory, const table *t)
{
    *shape = (chart_shape){.table = t,
                           .start = t->count[TABLE_TRANSITIONS],
                           .states = ARENA_ARRAY(memory, shaped_state, t->count[TABLE_STATES]),
                           .exits = ARENA_ARRAY(memory, table_exits, t->count[TABLE_TRANSITIONS]),
                           .entries = ARENA_ARRAY(memory, entry_list, t->count[TABLE_TRANSITIONS] + 1),
                           .sites = ARENA_ARRAY(memory, chart_site, t->count[TABLE_ACTIONS]),
                           .whens = ARENA_NEW(memory, site_list),
                           .dones = ARENA_NEW(memory, site_list),
                           .event_listeners = ARENA_ARRAY(memory, site_list, t->count[TABLE_EVENTS]),
                           .marker_listeners = ARENA_ARRAY(memory, site_list, t->count[TABLE_MARKERS]),
                           .layer_writes = ARENA_ARRAY(memory, site_list, t->count[TABLE_LAYERS]),
                           .value_writes = ARENA_ARRAY(memory, site_list, t->count[TABLE_VALUES]),
                           .timer_starts = ARENA_ARRAY(memory, site_list, t->count[TABLE_TIMERS]),
                           .raises = ARENA_ARRAY(memory, site_list, t->count[TABLE_EVENTS]),
                           .clears = ARENA_ARRAY(memory, site_list, t->count[TABLE_EVENTS]),
                           .clips = ARENA_ARRAY(memory, index_list, table_motion_count(t)),
                           .edges = ARENA_ARRAY(memory, key_list, t->count[TABLE_CLIPS]),
                           .motions = ARENA_ARRAY(memory, motion_facts, table_motion_count(t)),
                           .follows_another = ARENA_ARRAY(memory, bool, t->count[TABLE_MARKERS])};
    if (!terms_build(&shape->terms, memory, t))
        return false;
    shape_lines(shape, memory);
    shape_tree(shape);
    shape_entries(shape, memory);
    shape_motions(shape, memory);
    return !memory->failed;
}
