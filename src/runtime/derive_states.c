// Works out the shape of the state tree, each state's lines, and what each transition exits and enters.
#include "runtime/derive.h"

static void derive_extents(stance_chart *chart, uint32_t count)
{
    for (uint32_t i = count; i-- > 0;) {
        chart_state *state = &chart->states[i];
        state->end = state->end ? state->end : i + 1;
        state->lane_count = state->lane_count ? state->lane_count : 1;
        state->has_history_inside |= state->histories.count > 0;
        if (i == 0)
            return;
        chart_state *parent = &chart->states[state->parent];
        parent->end = parent->end ? parent->end : state->end;
        parent->has_history_inside |= state->has_history_inside;
        if (parent->kind == TABLE_PARALLEL)
            parent->lane_count += state->lane_count;
        else if (state->lane_count > parent->lane_count)
            parent->lane_count = state->lane_count;
    }
}

// Gives a state's children what they inherit from it.
static void derive_children(stance_chart *chart, uint32_t index)
{
    chart_state *state = &chart->states[index];
    bool parallel = state->kind == TABLE_PARALLEL;
    uint32_t lane = state->lane;
    state->lane_pulse = UINT64_C(1) << (FIRST_LANE_PULSE + lane % LANE_PULSES);
    for (uint32_t i = index + 1; i < state->end; i = chart->states[i].end) {
        chart_state *child = &chart->states[i];
        child->depth = (uint8_t)(state->depth + 1);
        child->lane = lane;
        lane += parallel ? child->lane_count : 0;
        child->next_region = parallel && child->end < state->end ? child->end : state->next_region;
        child->done_up_to = parallel || child->kind == TABLE_FINAL ? state->done_up_to : i;
    }
}

// Copies a list of targets to the same place in the chart's `targets`, in the order of the tree.
static table_range sort_targets(deriver *d, table_range targets)
{
    uint32_t states = d->table->count[TABLE_STATES];
    keyed *sorted = d->chart->targets + targets.first;
    for (uint32_t i = 0; i < targets.count; i++) {
        uint32_t target = d->table->references[targets.first + i].index;
        sorted[i] = (keyed){target < states ? target : d->table->histories[target - states].parent, target};
    }
    sort_keyed(sorted, targets.count);
    return targets;
}

static void derive_histories(deriver *d)
{
    stance_chart *chart = d->chart;
    uint32_t next = 0;
    for (uint32_t i = 0; i < d->table->count[TABLE_STATES]; i++)
        open_range(&chart->states[i].histories, &next);
    for (uint32_t i = 0; i < d->table->count[TABLE_HISTORIES]; i++) {
        const table_history *history = &d->table->histories[i];
        chart_state *parent = &chart->states[history->parent];
        chart->state_histories[parent->histories.first + parent->histories.count++] = i;
        chart->histories[i].lane_count = history->deep ? parent->lane_count : 1;
        bool is_initial = parent->initial.count &&
                          chart->targets[parent->initial.first].index == d->table->count[TABLE_STATES] + i;
        if (history->targets.count)
            chart->histories[i].targets = sort_targets(d, history->targets);
        else if (!is_initial)
            chart->histories[i].targets = parent->initial;
    }
}

static void derive_thresholds(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t next = 0;
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++)
        chart->states[t->thresholds[i].state].thresholds.count += t->thresholds[i].time > 0;
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        open_range(&chart->states[i].thresholds, &next);
    for (uint32_t i = 0; i < t->count[TABLE_THRESHOLDS]; i++) {
        table_range *range = &chart->states[t->thresholds[i].state].thresholds;
        if (t->thresholds[i].time > 0)
            chart->thresholds[range->first + range->count++].key = (uint64_t)t->thresholds[i].time;
    }
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        sort_keyed(chart->thresholds + chart->states[i].thresholds.first, chart->states[i].thresholds.count);
    chart->has_thresholds = next > 0;
}

INTERNAL bool derive_states(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t count = t->count[TABLE_STATES];
    if (!DERIVE_ARRAY(d, states, count) || !DERIVE_ARRAY(d, targets, t->count[TABLE_REFERENCES]) ||
        !DERIVE_ARRAY(d, histories, t->count[TABLE_HISTORIES]) ||
        !DERIVE_ARRAY(d, state_histories, t->count[TABLE_HISTORIES]) ||
        !DERIVE_ARRAY(d, thresholds, t->count[TABLE_THRESHOLDS]))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const table_state *state = &t->states[i];
        chart->states[i] = (chart_state){.parent = state->parent,
                                         .kind = (uint8_t)state->kind,
                                         .initial = sort_targets(d, state->initial),
                                         .entry = state->entry,
                                         .exit = state->exit,
                                         .layer = state->layer};
    }
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++)
        chart->states[t->histories[i].parent].histories.count++;
    derive_extents(chart, count);
    for (uint32_t i = 0; i < count; i++)
        derive_children(chart, i);
    derive_histories(d);
    derive_thresholds(d);
    chart->lane_count = chart->states[0].lane_count;
    return true;
}

// A history counts as a child of its parent, which is its key.
static bool holds_strictly(const deriver *d, uint32_t state, keyed target)
{
    return state_holds(d->chart, state, (uint32_t)target.key) && target.index != state;
}

static bool holds_targets(const deriver *d, uint32_t state, table_range targets)
{
    const keyed *first = d->chart->targets + targets.first;
    return holds_strictly(d, state, first[0]) && holds_strictly(d, state, first[targets.count - 1]);
}

static chart_scope scope_below(const stance_chart *chart, uint32_t domain, table_range targets)
{
    return (chart_scope){domain + 1, chart->states[domain].end, domain, domain, targets};
}

static chart_scope scope_from(const stance_chart *chart, uint32_t state, table_range targets)
{
    return (chart_scope){state, chart->states[state].end, TABLE_NONE, state, targets};
}

// Writes a scope for each region of a parallel that holds a target, and returns how many.
static uint32_t scopes_of_regions(const stance_chart *chart, uint32_t parallel, table_range targets,
                                  chart_scope *scopes)
{
    uint32_t count = 0;
    for (uint32_t i = targets.first; i < targets.first + targets.count; i++) {
        uint32_t region = (uint32_t)chart->targets[i].key;
        while (chart->states[region].parent != parallel)
            region = chart->states[region].parent;
        if (count == 0 || scopes[count - 1].first != region)
            scopes[count++] = scope_from(chart, region, (table_range){i, 0});
        scopes[count - 1].targets.count++;
    }
    return count;
}

static uint32_t derive_scopes(deriver *d, const chart_transition *transition, bool reenters,
                              chart_scope *scopes)
{
    const stance_chart *chart = d->chart;
    table_range targets = transition->targets;
    uint32_t domain = transition->source;
    if (transition->can_hold && !reenters) {
        if (chart->states[domain].kind == TABLE_PARALLEL && chart->targets[targets.first].key != domain)
            return scopes_of_regions(chart, domain, targets, scopes);
    } else {
        do
            domain = chart->states[domain].parent;
        while (domain != TABLE_NONE &&
               (chart->states[domain].kind == TABLE_PARALLEL || !holds_targets(d, domain, targets)));
    }
    *scopes = domain == TABLE_NONE ? scope_from(chart, 0, targets) : scope_below(chart, domain, targets);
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
    if (lines != &state->reactions) {
        d->chart->lines[lines->first + lines->count++] = index;
        return;
    }
    for (uint32_t i = 0; i < line_count(transition); i++) {
        uint32_t cause = transition->trigger == TABLE_ON_DONE
                             ? t->count[TABLE_MARKERS]
                             : t->references[transition->causes.first + i].index;
        cause += transition->trigger == TABLE_ON_EVENT ? 0 : t->count[TABLE_EVENTS];
        d->chart->reactions[lines->first + lines->count++] = (chart_reaction){cause, index};
        state->causes |= UINT64_C(1) << cause % 64;
    }
}

static void link_to_ancestors(stance_chart *chart, uint32_t index)
{
    static const chart_state above_chart = {
        .when_holder = TABLE_NONE, .reaction_holder = TABLE_NONE, .clock_holder = TABLE_NONE};
    chart_state *state = &chart->states[index];
    const chart_state *parent = index ? &chart->states[state->parent] : &above_chart;
    state->causes |= parent->causes;
    state->when_holder = state->whens.count ? index : parent->when_holder;
    state->reaction_holder = state->reactions.count ? index : parent->reaction_holder;
    state->clock_holder = state->timers.count || state->thresholds.count ? index : parent->clock_holder;
}

static bool derive_lines(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t lines = 0, reactions = 0;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        lines_of(&chart->states[t->transitions[i].source], t->transitions[i].trigger)->count +=
            line_count(&t->transitions[i]);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        open_range(&chart->states[i].whens, &lines);
        open_range(&chart->states[i].timers, &lines);
        open_range(&chart->states[i].reactions, &reactions);
    }
    if (!DERIVE_ARRAY(d, lines, lines) || !DERIVE_ARRAY(d, reactions, reactions))
        return false;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++)
        list_transition(d, i);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++)
        link_to_ancestors(chart, i);
    return true;
}

INTERNAL bool derive_transitions(deriver *d)
{
    stance_chart *chart = d->chart;
    const table *t = d->table;
    uint32_t scopes = 0;
    // A transition has no more scopes than targets.
    if (!DERIVE_ARRAY(d, transitions, t->count[TABLE_TRANSITIONS]) ||
        !DERIVE_ARRAY(d, scopes, t->count[TABLE_REFERENCES]))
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
        transition->can_hold = holds_targets(d, written->source, transition->targets);
        transition->scopes =
            (table_range){scopes, derive_scopes(d, transition, written->reenter, chart->scopes + scopes)};
        scopes += transition->scopes.count;
    }
    return derive_lines(d);
}
