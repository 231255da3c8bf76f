// Works out each state's lines, and what each transition exits and enters.
#include "runtime/load/derive.h"
#include "table/exits.h"

static chart_scope scope_below(const stance_chart *chart, uint32_t domain, table_range targets)
{
    return (chart_scope){domain + 1, chart->states[domain].end, domain, domain, .targets = targets};
}

static chart_scope scope_from(const stance_chart *chart, uint32_t state, table_range targets)
{
    return (chart_scope){state, chart->states[state].end, TABLE_NONE, state, .targets = targets};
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

// Follows the way down to a scope's target and then to a leaf. Returns whether nothing on it is left to the
// tick.
static bool derive_path(const deriver *d, chart_scope *scope)
{
    const chart_state *states = d->chart->states, *state = &states[scope->root];
    table_range targets = scope->targets;
    scope->region = state->region;
    if (state->has_history_inside || state->region_count > 1 || !scope->first || scope->first == scope->end)
        return false;
    for (uint32_t length = 0; length < LONGEST_PATH && targets.count <= 1;) {
        if (state->index != scope->domain)
            scope->path[length++] = state;
        if (state->end == state->index + 1U)
            return true;
        const bool has_arrived = !targets.count || d->chart->targets[targets.first].key == state->index;
        targets = has_arrived ? state->initial : targets;
        if (has_arrived && state->picks)
            return false;
        state = targets.count ? &states[table_child_toward(d->table, state->index,
                                                           (uint32_t)d->chart->targets[targets.first].key)]
                              : state + 1;
    }
    return false;
}

static table_range *lines_of(chart_state *state, uint32_t trigger)
{
    return trigger == TABLE_WHEN         ? &state->whens
           : trigger == TABLE_WHEN_TURNS ? &state->latches
           : table_has_delay(trigger)    ? &state->timers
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
        d->chart->state_timers[lines->first + lines->count++] = &d->chart->transitions[index];
    else if (lines == &state->whens)
        d->chart->lines[lines->first + lines->count++].transition = &d->chart->transitions[index];
    if (lines == &state->latches) {
        d->chart->transitions[index].latch = lines->first + lines->count;
        d->chart->latches[lines->first + lines->count++] = &d->chart->transitions[index];
    }
    for (uint32_t i = 0; lines == &state->reactions && i < line_count(transition); i++) {
        uint32_t cause = transition->trigger == TABLE_ON_DONE
                             ? t->count[TABLE_MARKERS]
                             : t->references[transition->causes.first + i].index;
        cause += transition->trigger == TABLE_ON_EVENT ? 0 : t->count[TABLE_EVENTS];
        d->chart->lines[lines->first + lines->count++] =
            (chart_line){.cause = cause, .transition = &d->chart->transitions[index]};
        state->own_causes |= UINT64_C(1) << cause % 64;
    }
}

// By cause, and for one cause as written.
static void sort_reactions(stance_chart *chart, table_range reactions, keyed *order)
{
    chart_line *lines = chart->lines + reactions.first;
    for (uint32_t i = 0; i < reactions.count; i++)
        order[i] = (keyed){lines[i].cause, lines[i].transition->index};
    sort_keyed(order, reactions.count);
    for (uint32_t i = 0; i < reactions.count; i++)
        lines[i] =
            (chart_line){.cause = (uint32_t)order[i].key, .transition = &chart->transitions[order[i].index]};
}

static void link_to_ancestors(stance_chart *chart, uint32_t index)
{
    chart_state *state = &chart->states[index];
    if (index) {
        const chart_state *parent = &chart->states[state->parent];
        state->causes = parent->causes;
        state->first_when = parent->first_when;
        state->outer_reacting = parent->reacting;
    }
    const chart_line *outer = state->first_when;
    for (uint32_t i = state->whens.count; i-- > 0;) {
        chart_line *line = &chart->lines[state->whens.first + i];
        line->next = state->first_when;
        line->outer = outer;
        state->first_when = line;
    }
    state->causes |= state->own_causes;
    chart->causes |= state->own_causes;
    state->reacting = state->reactions.count ? state : state->outer_reacting;
    bool has_timers = state->timers.count || state->thresholds.count;
    state->has_entry_work = has_timers || state->kind == TABLE_FINAL;
    state->has_exit_work = has_timers || state->layer || state->latches.count || state->exit.count;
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
        open_range(&chart->states[i].latches, &chart->latch_count);
    }
    keyed *order = pool_allocate(&d->scratch, lines, sizeof *order);
    if (!order || !DERIVE_ARRAY(d, lines, lines) || !DERIVE_ARRAY(d, state_timers, timers) ||
        !DERIVE_ARRAY(d, latches, chart->latch_count))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        list_transition(d, i);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        sort_reactions(chart, chart->states[i].reactions, order);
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
        transition->index = i;
        transition->delay = code_at(chart, written->delay);
        transition->source = written->source;
        transition->actions = written->actions;
        transition->targets = sort_targets(d, written->targets);
        transition->repeats = written->trigger == TABLE_EVERY;
        if (!written->targets.count)
            continue;
        table_exits exits = table_exits_of(t, written);
        transition->can_hold = exits.can_hold;
        transition->scopes = chart->scopes + scopes;
        transition->scope_count = derive_scopes(d, exits, transition->targets, chart->scopes + scopes);
        transition->has_path =
            !BUILT_FOR_SIZE && transition->scope_count == 1 && derive_path(d, chart->scopes + scopes);
        scopes += transition->scope_count;
    }
    return derive_lines(d);
}
