// Works out each state's lines, and what each transition exits and enters.
#include "runtime/derive.h"
#include "table/exits.h"

static chart_scope scope_below(const stance_chart *chart, uint32_t domain, table_range targets)
{
    return (chart_scope){domain + 1, chart->states[domain].end, domain, domain, targets};
}

static chart_scope scope_from(const stance_chart *chart, uint32_t state, table_range targets)
{
    return (chart_scope){state, chart->states[state].end, TABLE_NONE, state, targets};
}

// Writes a scope for each region of a parallel that holds a target, and returns how many.
static uint32_t scopes_of_regions(const deriver *d, uint32_t parallel, table_range targets,
                                  chart_scope *scopes)
{
    const stance_chart *chart = d->chart;
    uint32_t count = 0;
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++) {
        uint32_t region = table_child_toward(d->table, parallel, (uint32_t)chart->targets[i].key);
        if (count == 0 || scopes[count - 1].first != region)
            scopes[count++] = scope_from(chart, region, (table_range){i, 0});
        scopes[count - 1].targets.count++;
    }
    return count;
}

static uint32_t derive_scopes(const deriver *d, table_exits exits, table_range targets, chart_scope *scopes)
{
    if (exits.by_regions)
        return scopes_of_regions(d, exits.domain, targets, scopes);
    *scopes = exits.domain == TABLE_NONE ? scope_from(d->chart, 0, targets)
                                         : scope_below(d->chart, exits.domain, targets);
    return 1;
}

static void derive_delay(const table *t, chart_transition *transition, uint32_t code)
{
    transition->delay_code = code;
    if (code == TABLE_NONE || t->code[code].opcode != OP_CONSTANT || t->code[code + 1].opcode != OP_END)
        return;
    stance_time delay = t->constants[t->code[code].operand].cell,
                least = transition->repeats ? STANCE_MILLISECOND : 0;
    transition->delay_code = TABLE_NONE;
    transition->delay = delay > least ? delay : least;
}

static table_range *lines_of(chart_state *state, uint32_t trigger)
{
    return trigger == TABLE_WHEN    ? &state->whens
           : trigger >= TABLE_AFTER ? &state->timers
                                    : &state->reactions;
}

static uint32_t line_count(const table_transition *transition)
{
    return transition->trigger == TABLE_ON_EVENT ? transition->causes.count : 1;
}

static void list_transition(deriver *d, uint32_t index)
{
    const table *t = d->table;
    const table_transition *transition = &t->transitions[index];
    chart_state *state = &d->chart->states[transition->source];
    table_range *lines = lines_of(state, transition->trigger);
    if (lines == &state->timers)
        d->chart->state_timers[lines->first + lines->count++] = index;
    else if (lines == &state->whens)
        d->chart->lines[lines->first + lines->count++].transition = index;
    for (uint32_t i = 0; lines == &state->reactions && i < line_count(transition); i++) {
        uint32_t cause = transition->trigger == TABLE_ON_DONE
                             ? t->count[TABLE_MARKERS]
                             : t->references[transition->causes.first + i].index;
        cause += transition->trigger == TABLE_ON_EVENT ? 0 : t->count[TABLE_EVENTS];
        d->chart->lines[lines->first + lines->count++] = (chart_line){.cause = cause, .transition = index};
        state->own_causes |= UINT64_C(1) << cause % 64;
    }
}

// By cause, and for one cause as written.
static void sort_reactions(chart_line *lines, uint32_t count, keyed *order)
{
    for (uint32_t i = 0; i < count; i++)
        order[i] = (keyed){lines[i].cause, lines[i].transition};
    sort_keyed(order, count);
    for (uint32_t i = 0; i < count; i++)
        lines[i] = (chart_line){.cause = (uint32_t)order[i].key, .transition = order[i].index};
}

static void link_to_ancestors(stance_chart *chart, uint32_t index)
{
    chart_state *state = &chart->states[index];
    if (index) {
        const chart_state *parent = &chart->states[state->parent];
        state->causes = parent->causes;
        state->outer_when_holder = parent->when_holder;
        state->outer_reaction_holder = parent->reaction_holder;
        state->outer_clock_holder = parent->clock_holder;
    }
    state->causes |= state->own_causes;
    chart->causes |= state->own_causes;
    state->when_holder = state->whens.count ? state : state->outer_when_holder;
    state->reaction_holder = state->reactions.count ? state : state->outer_reaction_holder;
    state->clock_holder = state->timers.count || state->thresholds.count ? state : state->outer_clock_holder;
    state->has_entry_work = state->entry.count || state->timers.count || state->kind == TABLE_FINAL;
    state->has_exit_work = state->exit.count || state->timers.count || state->layer != TABLE_NONE;
}

// The leaf at which entering a target ends, or 0 if a history has a say.
static uint32_t leaf_of_target(const deriver *d, uint32_t target)
{
    while (target < d->table->count[TABLE_STATES] && d->chart->states[target].end > target + 1) {
        table_range initial = d->chart->states[target].initial;
        target = initial.count ? d->chart->targets[initial.first].index : target + 1;
    }
    return target < d->table->count[TABLE_STATES] ? target : 0;
}

// The leaf at the end of a transition's route, or 0 if it has none.
static uint32_t end_of_route(const deriver *d, const chart_transition *transition, bool reads_elapsed)
{
    const chart_scope *scope = &d->chart->scopes[transition->scopes.first];
    // Its block would need the times of the states that it has left.
    if (transition->scopes.count != 1 || scope->first == 0 || (reads_elapsed && transition->actions.count))
        return 0;
    const chart_state *root = &d->chart->states[scope->root];
    return root->lane_count == 1 && !root->has_history_inside
               ? leaf_of_target(d, d->chart->targets[transition->targets.first].index)
               : 0;
}

static bool derive_routes(deriver *d)
{
    enum { ROUTE_LIMIT = 1 << 22 };
    stance_chart *chart = d->chart;
    bool reads_elapsed = table_uses(d->table, OP_REACHED, OP_ELAPSED);
    chart_transition *end = chart->transitions + d->table->count[TABLE_TRANSITIONS];
    uint32_t size = 0;
    for (chart_transition *transition = chart->transitions; transition < end && size < ROUTE_LIMIT;
         transition++) {
        uint32_t leaf = end_of_route(d, transition, reads_elapsed);
        transition->exits_from = chart->scopes[transition->scopes.first].first;
        transition->route = (table_range){
            size, leaf ? chart->states[leaf].depth + 1U - chart->states[transition->exits_from].depth : 0};
        size += transition->route.count;
    }
    if (!DERIVE_ARRAY(d, routes, size))
        return false;
    for (chart_transition *transition = chart->transitions; transition < end; transition++)
        for (uint32_t i = transition->route.count, state = i ? end_of_route(d, transition, reads_elapsed) : 0;
             i-- > 0; state = chart->states[state].parent)
            chart->routes[transition->route.first + i] = (uint16_t)state;
    return true;
}

static bool derive_lines(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t lines = 0, timers = 0;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        lines_of(&chart->states[t->transitions[i].source], t->transitions[i].trigger)->count +=
            line_count(&t->transitions[i]);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        open_range(&chart->states[i].whens, &lines);
        open_range(&chart->states[i].reactions, &lines);
        open_range(&chart->states[i].timers, &timers);
    }
    keyed *order = pool_allocate(&d->scratch, lines, sizeof *order);
    if (!order || !DERIVE_ARRAY(d, lines, lines) || !DERIVE_ARRAY(d, state_timers, timers))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        list_transition(d, i);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        sort_reactions(chart->lines + chart->states[i].reactions.first, chart->states[i].reactions.count,
                       order);
        link_to_ancestors(chart, i);
    }
    return true;
}

INTERNAL bool derive_transitions(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t scopes = 0;
    // A transition has no more scopes than targets.
    if (!DERIVE_ARRAY(d, transitions, t->count[TABLE_TRANSITIONS]) ||
        !DERIVE_ARRAY(d, scopes, t->count[TABLE_REFERENCES] + 1))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *written = &t->transitions[i];
        chart_transition *transition = &chart->transitions[i];
        *transition = (chart_transition){.guard.code = written->guard,
                                         .source = written->source,
                                         .actions = written->actions,
                                         .targets = sort_targets(d, written->targets),
                                         .repeats = written->trigger == TABLE_EVERY};
        derive_delay(t, transition, written->delay);
        if (!written->targets.count)
            continue;
        table_exits exits = table_exits_of(t, written);
        transition->can_hold = exits.can_hold;
        transition->scopes =
            (table_range){scopes, derive_scopes(d, exits, transition->targets, chart->scopes + scopes)};
        scopes += transition->scopes.count;
    }
    return derive_lines(d) && (!HAS_FAST_PATHS || derive_routes(d));
}
