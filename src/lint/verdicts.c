// Decides which lines never fire and which states are never reached, and reports them.
#include "lint/linter.h"

// A verdict narrows what can be reached and played, which may lead to more.
enum { MOST_ROUNDS = 4 };

static void reach(linter *l, uint32_t state)
{
    if (!l->is_reached[state])
        ARRAY_APPEND(l->memory, &l->pending, state);
    l->is_reached[state] = true;
}

// `waiting` has for each state those that a history enters once it has been active.
static void follow(linter *l, uint32_t line, index_list *waiting)
{
    FOR_EACH (state_entry, entry, l->shape.entries[line])
        if (entry->needs == TABLE_NONE || l->is_reached[entry->needs])
            reach(l, entry->state);
        else
            ARRAY_APPEND(l->memory, &waiting[entry->needs], entry->state);
}

// Sets `is_reached` by the lines that have no verdict.
static void find_reached(linter *l)
{
    index_list *waiting = ARENA_ARRAY(l->memory, index_list, l->table->count[TABLE_STATES]);
    if (!waiting)
        return;
    for (size_t i = 0; i < l->table->count[TABLE_STATES]; i++)
        l->is_reached[i] = l->shape.is_vague;
    l->pending.count = 0;
    follow(l, l->shape.start, waiting);
    while (l->pending.count) {
        uint32_t state = l->pending.items[--l->pending.count];
        FOR_INDEXES (restored, waiting[state])
            reach(l, restored);
        FOR_INDEXES (line, l->shape.states[state].lines)
            if (may_fire(l, line))
                follow(l, line, waiting);
    }
}

static void judge_by_finals(linter *l, uint32_t line)
{
    const uint32_t state = line_at(l, line)->source;
    const model_state *origin = written_state(l->chart, state);
    bool awaits_done = line_at(l, line)->trigger == TABLE_ON_DONE;
    if ((origin->kind == MODEL_FINAL && origin->parent == MODEL_ROOT) || (awaits_done && !state))
        lint_give_verdict(l, line, CODE_DEAD_TRANSITION,
                          "put the `final` inside a state, and go on from there with `on done`",
                          "this never fires, because a chart that is done takes no more transitions");
    else if (awaits_done && sites_within(l->shape.dones, state, state + 1).items->line == line &&
             !shape_can_complete(&l->shape, state, l->is_reached[state] ? l->is_reached : NULL))
        lint_give_verdict(l, line, CODE_DEAD_TRANSITION,
                          origin->kind == MODEL_PARALLEL ? "lead each of its regions to a `final` state"
                          : origin->children.count       ? "lead it to a `final` child"
                                                         : "to wait for a clip, write `when finished`",
                          "this never fires, because '%s' is never done", lint_path(l->out, state));
}

static void judge_by_deadlines(linter *l, uint32_t line)
{
    const int64_t delay = lint_delay_of(l, line).low;
    uint32_t state = line_at(l, line)->source;
    lint_deadline deadline = l->states[state].deadline;
    bool is_late = deadline.time < delay || (deadline.time == delay && deadline.line < line);
    // The state itself, and then each parallel around it.
    for (; state != TABLE_NONE && !is_late; state = parent_of(&l->shape, l->shape.states[state].region)) {
        deadline = lint_deadline_by_children(l, state);
        is_late = deadline.time < delay;
    }
    if (is_late)
        lint_verdict_on_deadline(l, line, deadline);
}

// A line for several events must lose for each of them.
static void judge_by_premises(linter *l, uint32_t line)
{
    const table_transition *transition = line_at(l, line);
    l->premises.count = 0;
    lint_add_premise(l, PREMISE_PLACE, transition->source, l->formulas.active[transition->source]);
    lint_add_premise(l, PREMISE_GUARD, line, l->formulas.guards[line]);
    if (l->is_reached[transition->source])
        lint_add_facts(l, line);
    if (table_has_delay(transition->trigger))
        lint_add_due(l, line);
    size_t common = l->premises.count;
    for (uint32_t i = 0; !i || i < cause_count(transition); i++) {
        l->premises.count = common;
        lint_add_priorities(l, line, i);
        if (lint_solve_premises(l) != SOLVER_IMPOSSIBLE)
            return;
    }
    lint_verdict_from_premises(l, line, common);
}

// Returns whether the line has got a verdict.
static bool judge(linter *l, uint32_t line)
{
    const table_transition *transition = line_at(l, line);
    const diagnostic *verdict = &l->lines[line].verdict;
    judge_by_finals(l, line);
    if (!verdict->message && transition->trigger == TABLE_ON_MARKER && l->is_reached[transition->source]) {
        // The markers at one position are all taken, even if the first leads to a state that plays something
        // else.
        awaited_mark mark = lint_awaited_mark(l, line, NULL);
        budget_begin(&l->flow_budget);
        if (!lint_may_hear(l, mark, l->shape.follows_another[mark.id] ? TABLE_NONE : transition->source))
            lint_verdict_on_mark(l, mark);
    }
    if (!verdict->message && table_has_delay(transition->trigger))
        judge_by_deadlines(l, line);
    if (!verdict->message)
        judge_by_premises(l, line);
    return l->lines[line].is_dead = verdict->message;
}

static bool judge_all(linter *l, bool is_first_round)
{
    bool found = false;
    for (uint32_t line = 0; line < l->shape.start && !l->memory->failed; line++)
        found |= (is_first_round || may_fire(l, line)) && judge(l, line);
    return found;
}

// Reporting
//
// A template may well have a guard or a state that only some of its uses need. So those are reported only if
// no use needs them. A timer, a clip's end or a marker that one use waits for in vain is a fault of that use.

// `settled` has the places of what is needed, or has been reported.
static void settle(linter *l, name_map *settled, span place)
{
    name_map_set(l->memory, settled, place.start, place.source->path, 0);
}

static bool is_settled(const name_map *settled, span place)
{
    return name_map_find(settled, place.start, place.source->path) != NAME_MISSING;
}

// An `on` that has been split into a line for each event is treated as a template is.
static bool shares_its_text(const linter *l, uint32_t line)
{
    return place_of_line(l->chart, line).use.source || l->chart->transitions.items[line].is_split;
}

static void report_lines(linter *l)
{
    name_map settled = {0};
    for (uint32_t line = 0; line < l->shape.start; line++)
        if (shares_its_text(l, line) && may_fire(l, line))
            settle(l, &settled, span_of_line(l, line));
    for (uint32_t line = 0; line < l->shape.start; line++) {
        const diagnostic *verdict = &l->lines[line].verdict;
        if (!verdict->message ||
            ((verdict->code == CODE_DEAD_TRANSITION || verdict->code == CODE_SHADOWED_TRANSITION) &&
             is_settled(&settled, span_of_line(l, line))))
            continue;
        lint_report(l->out, verdict->code, place_of_line(l->chart, line), "%s", verdict->message);
        LINT_HELP(l->out, "%s", verdict->help);
        FOR_EACH (related_place, related, verdict->related)
            LINT_RELATE(l->out, related->place, "%s", related->message);
        if (l->out->latest && shares_its_text(l, line))
            settle(l, &settled, span_of_line(l, line));
    }
}

static void report_state(linter *l, uint32_t state)
{
    lint_report(l->out, CODE_UNREACHABLE_STATE, place_of_state(l->chart, state),
                "no transition that can fire leads to '%s'", lint_path(l->out, state));
    bool has_way = false;
    FOR_EACH (state_entry, entry, l->shape.states[state].arrivals) {
        if (entry->needs != TABLE_NONE || entry->line == l->shape.start)
            continue;
        LINT_RELATE(l->out, span_of_line(l, entry->line), "this would, but %s",
                    l->lines[entry->line].is_dead ? "it never fires" : "its own state is never reached");
        has_way = true;
    }
    LINT_HELP(l->out, "%s, or remove the state", has_way ? "mend the way in" : "add a transition to it");
}

static void report_states(linter *l)
{
    name_map settled = {0};
    for (uint32_t i = 1; i < l->table->count[TABLE_STATES]; i++)
        if (place_of_state(l->chart, i).use.source && l->is_reached[i])
            settle(l, &settled, place_of_state(l->chart, i).text);
    for (uint32_t i = 1; i < l->table->count[TABLE_STATES]; i++) {
        span place = place_of_state(l->chart, i).text;
        if (l->is_reached[i] || !l->is_reached[parent_of(&l->shape, i)] || is_settled(&settled, place))
            continue;
        report_state(l, i);
        settle(l, &settled, place);
    }
}

void lint_judge(linter *l)
{
    find_reached(l);
    for (int round = 0; round < MOST_ROUNDS && judge_all(l, round == 0); round++)
        find_reached(l);
    if (l->memory->failed)
        return;
    report_lines(l);
    report_states(l);
}
