// Finds what a layer may be playing, or a var holding, while a state is active.
//
// That is whatever can be written meanwhile, and whatever each way into the state writes last. A way that
// need not write leaves what its own source had, so the search goes on backward from there.
#include "lint/linter.h"

// A look-up among the writes costs about this many simple steps.
enum { LOOK_UP_STEPS = 4 };

typedef struct flow {
    linter *l;
    const chart_shape *shape;
    const site_list *writes;
} flow;

static bool spend(const flow *f, size_t steps)
{
    return budget_spend(&f->l->flow_budget, steps);
}

static site_list writes_in(const flow *f, uint32_t first, uint32_t end)
{
    return first < end && spend(f, LOOK_UP_STEPS) ? sites_within(f->writes, first, end) : (site_list){0};
}

static void add(const flow *f, chart_site write)
{
    ARRAY_APPEND(f->l->memory, &f->l->contents.writes, write);
}

static bool may_fire_during(const flow *f, uint32_t line, uint32_t state)
{
    return line != f->l->shape.start && may_fire(f->l, line) && !shape_exits(f->shape, line, state);
}

static bool may_run_during(const flow *f, chart_site write, uint32_t state)
{
    const shaped_state *owner = &f->shape->states[write.state];
    if (write.block == IN_LINE)
        return may_fire_during(f, write.line, state);
    if (shape_holds(f->shape, write.state, state) || !f->l->is_reached[write.state])
        return false;
    for (size_t i = 0; write.block == IN_ENTRY && i < owner->arrivals.count && spend(f, 1); i++)
        if (may_fire_during(f, owner->arrivals.items[i].line, state))
            return true;
    return write.block == IN_EXIT;
}

static void add_running(const flow *f, site_list writes, uint32_t state)
{
    for (size_t i = 0; i < writes.count && spend(f, 1); i++)
        if (may_run_during(f, writes.items[i], state))
            add(f, writes.items[i]);
}

// Adds what is written inside the state, around it and in other regions while it stays active, and the exit
// actions there.
static void add_meanwhile(const flow *f, uint32_t state)
{
    const shaped_state *states = f->shape->states;
    add_running(f, writes_in(f, state, states[state].end), state);
    for (uint32_t below = state; below; below = parent_of(f->shape, below)) {
        uint32_t parent = parent_of(f->shape, below);
        bool is_region = states[below].region == below;
        add_running(f, writes_in(f, parent, is_region ? below : parent + 1), state);
        if (is_region)
            add_running(f, writes_in(f, states[below].end, states[parent].end), state);
    }
}

// Adds those of a block's writes that may be its last, and returns whether one of them is sure to run. From
// an action that `gets_through`, some way leads to the block's end without a write.
static bool add_last(const flow *f, uint32_t state, table_range block)
{
    bool *gets_through = f->l->gets_through;
    if (!block.count || !writes_in(f, state, state + 1).count || !spend(f, block.count))
        return false;
    gets_through[block.first + block.count] = true;
    for (uint32_t i = block.first + block.count; i-- > block.first;) {
        const table_action *action = &f->shape->table->actions[i];
        bool writes = writes_like(f->shape, i) == f->writes,
             jumps = action->kind == TABLE_SKIP || action->kind == TABLE_UNLESS;
        if (writes && gets_through[i + 1])
            add(f, f->shape->sites[i]);
        gets_through[i] = (!writes && action->kind != TABLE_SKIP && gets_through[i + 1]) ||
                          (jumps && gets_through[i + 1 + action->target]);
    }
    return !gets_through[block.first];
}

static bool add_last_entered(const flow *f, uint32_t line, uint32_t state)
{
    const entry_list *entries = &f->l->shape.entries[line];
    for (size_t i = entries->count; i-- > 0 && spend(f, 1);) {
        state_entry entry = entries->items[i];
        if (f->l->is_reached[entry.state] && shape_may_coexist(f->shape, entry.state, state) &&
            add_last(f, entry.state, f->shape->table->states[entry.state].entry) &&
            (entry.is_certain || shape_holds(f->shape, entry.state, state)))
            return true;
    }
    return false;
}

// For `state` and those around it, of which the outermost exits last. A `layer` state then stops its layer.
static bool add_last_exited(const flow *f, uint32_t line, uint32_t state)
{
    if (state == TABLE_NONE || !shape_exits(f->shape, line, state))
        return false;
    const table_state *exited = &f->shape->table->states[state];
    if (add_last_exited(f, line, exited->parent))
        return true;
    if (exited->layer == TABLE_NONE || &f->shape->layer_writes[exited->layer] != f->writes)
        return add_last(f, state, exited->exit);
    add(f, (chart_site){state, IN_EXIT, TABLE_NONE, TABLE_NONE});
    return true;
}

static void visit(linter *l, uint32_t state)
{
    if (l->states[state].visit != l->visit)
        ARRAY_APPEND(l->memory, &l->pending, state);
    l->states[state].visit = l->visit;
}

static void add_arrival(const flow *f, uint32_t line, uint32_t state)
{
    linter *l = f->l;
    if (!may_fire(l, line) || add_last_entered(f, line, state))
        return;
    if (line == l->shape.start) {
        l->contents.may_be_unwritten = true;
        return;
    }
    uint32_t origin = line_at(l, line)->source;
    if (!add_last(f, origin, line_at(l, line)->actions) && !add_last_exited(f, line, origin))
        visit(l, origin);
    else if (f->shape->states[origin].region || f->shape->states[origin].has_parallel)
        add_meanwhile(f, origin); // another region may have written later in the same step
}

static void search_from(const flow *f, uint32_t state)
{
    linter *l = f->l;
    l->visit++;
    l->pending.count = 0;
    visit(l, state);
    for (size_t next = 0; next < l->pending.count && spend(f, 1); next++) {
        uint32_t at = l->pending.items[next];
        add_meanwhile(f, at);
        l->contents.may_change |= at == state && l->contents.writes.count;
        for (size_t i = 0; i < l->shape.states[at].arrivals.count && spend(f, 1); i++)
            add_arrival(f, l->shape.states[at].arrivals.items[i].line, at);
    }
}

bool lint_find_contents(linter *l, const site_list *writes, uint32_t state)
{
    flow f = {l, &l->shape, writes};
    l->contents.writes.count = 0;
    l->contents.may_change = false;
    l->contents.may_be_unwritten = !writes->count;
    if (spend(&f, 1) && writes->count && state != TABLE_NONE && !l->shape.is_vague) {
        search_from(&f, state);
    } else if (writes->count) {
        l->contents.may_be_unwritten = l->contents.may_change = true;
        for (const chart_site *write = writes->items; write < writes->items + writes->count && spend(&f, 1);
             write++)
            if (write->block == IN_LINE ? may_fire(l, write->line) : l->is_reached[write->state])
                add(&f, *write);
    }
    // A state whose last way in has just been found dead holds nothing, which says nothing of its lines.
    return l->flow_budget.left && !l->memory->failed &&
           (l->contents.writes.count || l->contents.may_be_unwritten);
}
