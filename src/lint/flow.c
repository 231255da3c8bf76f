// Finds what a layer may be playing, or a var holding, while a state is active.
//
// That is whatever can be written meanwhile, and whatever each way into the state writes last. A way that
// need not write leaves what its own source had, so the search goes on backward from there.
#include "lint/linter.h"

// A look-up among the writes costs about this many simple steps.
enum { LOOK_UP_STEPS = 4 };

typedef struct flow {
    linter *l;
    uint32_t channel;
} flow;

static bool spend(const flow *f, size_t steps)
{
    return budget_spend(&f->l->flow_budget, steps);
}

static index_range writes_in(const flow *f, model_id first, model_id end)
{
    return first < end && spend(f, LOOK_UP_STEPS) ? lint_writes(f->l, f->channel, first, end)
                                                  : (index_range){0};
}

static void add(const flow *f, const lint_write *write)
{
    ARRAY_APPEND(f->l->memory, &f->l->contents.writes, write);
}

static bool may_be_entered_during(const flow *f, model_id entered, model_id state)
{
    const linter *l = f->l;
    index_range arrivals = l->states[entered].arrivals;
    for (uint32_t i = arrivals.first; i < arrivals.end && spend(f, 1); i++) {
        model_id line = l->entries.items[l->arrivals[i]].line;
        if (may_fire(l, line) && !lint_exits(l, line, state))
            return true;
    }
    return l->states[entered].has_vague_arrivals;
}

static bool may_run_during(const flow *f, const lint_write *write, model_id state)
{
    const linter *l = f->l;
    if (write->time == WRITES_IN_BLOCK)
        return may_fire(l, write->line) && !lint_exits(l, write->line, state);
    if (is_within(l, write->owner, state) || !l->states[write->owner].is_reached)
        return false;
    return write->time == WRITES_ON_EXIT || may_be_entered_during(f, write->owner, state);
}

static void add_running(const flow *f, index_range writes, model_id state)
{
    for (uint32_t i = writes.first; i < writes.end && spend(f, 1); i++)
        if (may_run_during(f, &f->l->writes.items[i], state))
            add(f, &f->l->writes.items[i]);
}

// Adds what is written inside the state, around it and in other regions while it stays active, and the exit
// actions there.
static void add_meanwhile(const flow *f, model_id state)
{
    const linter *l = f->l;
    add_running(f, writes_in(f, state, state_at(l, state)->end), state);
    for (model_id below = state; below != MODEL_ROOT; below = state_at(l, below)->parent) {
        model_id id = state_at(l, below)->parent;
        bool is_parallel = state_at(l, id)->kind == MODEL_PARALLEL;
        add_running(f, writes_in(f, id, is_parallel ? below : id + 1), state);
        if (is_parallel)
            add_running(f, writes_in(f, state_at(l, below)->end, state_at(l, id)->end), state);
    }
}

// Adds those of a block's writes that may be its last, and returns whether one of them is sure to run.
static bool add_last(const flow *f, model_id owner, write_time time, model_id line)
{
    index_range writes = writes_in(f, owner, owner + 1);
    for (uint32_t i = writes.end; i-- > writes.first && spend(f, 1);) {
        const lint_write *write = &f->l->writes.items[i];
        if (write->time != time || write->line != line)
            continue;
        add(f, write);
        if (write->hides_earlier)
            return true;
    }
    return false;
}

static bool add_last_entered(const flow *f, model_id line, model_id state)
{
    const linter *l = f->l;
    index_range entries = l->lines[line].entries;
    for (uint32_t i = entries.end; i-- > entries.first && spend(f, 1);) {
        const lint_entry *entry = &l->entries.items[i];
        if (l->states[entry->state].is_reached && lint_may_coexist(l, entry->state, state) &&
            add_last(f, entry->state, WRITES_ON_ENTRY, MODEL_NONE) &&
            (entry->is_certain || is_within(l, entry->state, state)))
            return true;
    }
    return false;
}

// For `state` and those around it, of which the outermost exits last.
static bool add_last_exited(const flow *f, model_id line, model_id state)
{
    return state != MODEL_NONE && lint_exits(f->l, line, state) &&
           (add_last_exited(f, line, state_at(f->l, state)->parent) ||
            add_last(f, state, WRITES_ON_EXIT, MODEL_NONE));
}

static void visit(linter *l, model_id state)
{
    if (l->states[state].visit != l->visit)
        ARRAY_APPEND(l->memory, &l->pending, state);
    l->states[state].visit = l->visit;
}

static void add_arrival(const flow *f, model_id line, model_id state)
{
    linter *l = f->l;
    if (!may_fire(l, line) || add_last_entered(f, line, state))
        return;
    if (line == l->start) {
        l->contents.may_be_unwritten = true;
        return;
    }
    model_id origin = transition_at(l, line)->source;
    if (!add_last(f, origin, WRITES_IN_BLOCK, line) && !add_last_exited(f, line, origin))
        visit(l, origin);
    else if (l->states[origin].meets_parallel) // another region may have written later in the same step
        add_meanwhile(f, origin);
}

static void add_everything(const flow *f)
{
    linter *l = f->l;
    index_range writes = writes_in(f, MODEL_ROOT, state_at(l, MODEL_ROOT)->end);
    l->contents.may_be_unwritten = l->contents.may_change = true;
    for (uint32_t i = writes.first; i < writes.end && spend(f, 1); i++) {
        const lint_write *write = &l->writes.items[i];
        if (write->time == WRITES_IN_BLOCK ? may_fire(l, write->line) : l->states[write->owner].is_reached)
            add(f, write);
    }
}

// Returns false if some way into a state on the way is not known.
static bool search_from(const flow *f, model_id state)
{
    linter *l = f->l;
    l->visit++;
    l->pending.count = 0;
    visit(l, state);
    for (size_t next = 0; next < l->pending.count && spend(f, 1); next++) {
        model_id id = l->pending.items[next];
        if (l->states[id].has_vague_arrivals)
            return false;
        add_meanwhile(f, id);
        l->contents.may_change |= id == state && l->contents.writes.count;
        for (uint32_t i = l->states[id].arrivals.first; i < l->states[id].arrivals.end && spend(f, 1); i++)
            add_arrival(f, l->entries.items[l->arrivals[i]].line, id);
    }
    return true;
}

bool lint_find_contents(linter *l, uint32_t channel, model_id state)
{
    flow f = {l, channel};
    index_range all = writes_in(&f, MODEL_ROOT, state_at(l, MODEL_ROOT)->end);
    l->contents.writes.count = 0;
    l->contents.may_change = false;
    l->contents.may_be_unwritten = all.first == all.end;
    if (all.first != all.end && (state == MODEL_NONE || !search_from(&f, state)))
        add_everything(&f);
    return l->flow_budget.left && !l->memory->failed;
}
