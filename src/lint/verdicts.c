// Decides which lines never fire and which states are never reached, and reports them.
#include "lint/linter.h"

// A verdict narrows what can be reached and played, which may lead to more.
enum { MOST_ROUNDS = 4, MOST_ARRIVALS_SHOWN = 8 };

// Whether a state has the `final` states that it takes to be done. If it is reached, they must be too.
static bool can_be_done(const linter *l, model_id id)
{
    const model_state *state = state_at(l, id);
    bool is_parallel = state->kind == MODEL_PARALLEL;
    for (size_t i = 0; i < state->children.count; i++) {
        model_id child = state->children.items[i];
        bool is_final = state_at(l, child)->kind == MODEL_FINAL &&
                        (l->states[child].is_reached || !l->states[id].is_reached);
        if (is_parallel ? !can_be_done(l, child) : is_final)
            return !is_parallel;
    }
    return is_parallel;
}

static bool is_first_on_done(const linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    index_range own =
        lint_listeners(l, lint_cause(l, transition, 0), transition->source, transition->source + 1);
    return own.first < own.end && l->listeners.items[own.first].line == line;
}

static const lint_verdict *judge_by_finals(linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    const model_state *origin = state_at(l, transition->source);
    bool awaits_done = transition->trigger == MODEL_ON_DONE;
    if ((origin->kind == MODEL_FINAL && origin->parent == MODEL_ROOT) ||
        (awaits_done && transition->source == MODEL_ROOT))
        return lint_new_verdict(l, CODE_DEAD_TRANSITION,
                                "put the `final` inside a state, and go on from there with `on done`",
                                "this never fires, because a chart that is done takes no more transitions");
    if (awaits_done && is_first_on_done(l, line) && !can_be_done(l, transition->source))
        return lint_new_verdict(l, CODE_DEAD_TRANSITION,
                                origin->kind == MODEL_PARALLEL ? "lead each of its regions to a `final` state"
                                : origin->children.count       ? "lead it to a `final` child"
                                                               : "to wait for a clip, write `when finished`",
                                "this never fires, because '%s' is never done",
                                lint_path(l->out, transition->source));
    return NULL;
}

static const lint_verdict *judge_by_deadlines(linter *l, model_id line)
{
    const model_transition *timer = transition_at(l, line);
    int64_t delay = lint_delay_of(l, timer).low;
    lint_deadline deadline = l->states[timer->source].deadline;
    if (deadline.time < delay || (deadline.time == delay && deadline.line < line))
        return lint_verdict_on_deadline(l, line, deadline);
    // The state itself, and then each parallel around it.
    for (model_id state = timer->source;;) {
        deadline = lint_deadline_by_children(l, state);
        if (deadline.time < delay)
            return lint_verdict_on_deadline(l, line, deadline);
        model_id region = lint_region_around(l, state);
        if (region == MODEL_NONE)
            return NULL;
        state = state_at(l, region)->parent;
    }
}

// A line for several events must lose for each of them.
static const lint_verdict *judge_by_premises(linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    l->premises.count = 0;
    lint_add_premise(l, PREMISE_PLACE, transition->source, l->guards.active[transition->source]);
    lint_add_premise(l, PREMISE_GUARD, line, l->lines[line].guard);
    if (l->states[transition->source].is_reached)
        lint_add_facts(l, transition->guard, transition->source);
    if (is_timer(transition))
        lint_add_due(l, transition);
    size_t common = l->premises.count,
           causes = transition->trigger == MODEL_ON_EVENT ? lint_cause_count(transition) : 1;
    for (size_t i = 0; i < causes; i++) {
        l->premises.count = common;
        lint_add_rivals(l, line, i);
        if (lint_solve_premises(l) != SOLVER_IMPOSSIBLE)
            return NULL;
    }
    return lint_verdict_from_premises(l, line, common);
}

static const lint_verdict *judge(linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    const lint_verdict *verdict = judge_by_finals(l, line);
    if (!verdict && transition->trigger == MODEL_ON_MARKER && l->states[transition->source].is_reached &&
        !lint_may_hear(l, transition))
        verdict = lint_verdict_on_marker(l, line);
    if (!verdict && is_timer(transition))
        verdict = judge_by_deadlines(l, line);
    return verdict ? verdict : judge_by_premises(l, line);
}

static bool depends_on_other_lines(const linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    if (is_timer(transition) && l->states[transition->source].when_uses & USES_FINISHED)
        return true;
    return transition->trigger == MODEL_ON_MARKER || transition->trigger == MODEL_ON_DONE ||
           (transition->guard && transition->guard->uses & USES_FACTS);
}

static bool judge_all(linter *l, bool is_first_round)
{
    bool found = false;
    for (model_id line = 0; line < l->start && !l->memory->failed; line++) {
        if (!is_first_round && (!may_fire(l, line) || !depends_on_other_lines(l, line)))
            continue;
        l->lines[line].verdict = judge(l, line);
        found |= l->lines[line].verdict != NULL;
    }
    return found;
}

// Reporting
//
// A template may well have a guard or a state that only some of its uses need. So those are reported only if
// no use needs them. A timer, a clip's end or a marker that one use waits for in vain is a fault of that use.

typedef enum usage { USAGE_NEEDED, USAGE_REPORTED } usage;

static void note_usage(linter *l, name_map *usages, span place, usage noted)
{
    name_map_set(l->memory, usages, place.start, place.source->path, noted);
}

static bool has_usage(const name_map *usages, span place)
{
    return name_map_find(usages, place.start, place.source->path) != NAME_MISSING;
}

// An `on` that has been split into a line for each event is treated as a template is.
static bool shares_its_text(const model_transition *transition)
{
    return transition->use_span.source || transition->is_split;
}

static void report_lines(linter *l)
{
    name_map usages = {0};
    for (model_id line = 0; line < l->start; line++)
        if (shares_its_text(transition_at(l, line)) && may_fire(l, line))
            note_usage(l, &usages, transition_at(l, line)->span, USAGE_NEEDED);
    for (model_id line = 0; line < l->start; line++) {
        const model_transition *transition = transition_at(l, line);
        const lint_verdict *verdict = l->lines[line].verdict;
        if (!verdict)
            continue;
        bool needs_all_uses =
            verdict->code == CODE_DEAD_TRANSITION || verdict->code == CODE_SHADOWED_TRANSITION;
        if (needs_all_uses && has_usage(&usages, transition->span))
            continue;
        diagnostic *item = lint_report(l->out, verdict->code, transition->span, transition->use_span, "%s",
                                       verdict->message);
        diagnostic_help(l->out->problems, item, "%s", verdict->help);
        for (size_t i = 0; i < verdict->related.count; i++)
            diagnostic_relate(l->out->problems, item, verdict->related.items[i].place, "%s",
                              verdict->related.items[i].message);
        if (item && shares_its_text(transition))
            note_usage(l, &usages, transition->span, USAGE_REPORTED);
    }
}

static void report_state(linter *l, model_id id)
{
    const model_state *state = state_at(l, id);
    diagnostics *problems = l->out->problems;
    diagnostic *item = lint_report(l->out, CODE_UNREACHABLE_STATE, state->span, state->use_span,
                                   "no transition that can fire leads to '%s'", lint_path(l->out, id));
    size_t shown = 0;
    for (uint32_t i = l->states[id].arrivals.first;
         i < l->states[id].arrivals.end && shown < MOST_ARRIVALS_SHOWN; i++) {
        const lint_entry *entry = &l->entries.items[l->arrivals[i]];
        if (entry->needs != MODEL_NONE || entry->line == l->start)
            continue;
        diagnostic_relate(problems, item, transition_at(l, entry->line)->span, "this would, but %s",
                          l->lines[entry->line].verdict ? "it never fires"
                                                        : "its own state is never reached");
        shown++;
    }
    diagnostic_help(problems, item, "%s, or remove the state",
                    shown ? "mend the way in" : "add a transition to it");
}

static void report_states(linter *l)
{
    name_map usages = {0};
    for (model_id id = 1; id < l->chart->states.count; id++)
        if (state_at(l, id)->use_span.source && l->states[id].is_reached)
            note_usage(l, &usages, state_at(l, id)->span, USAGE_NEEDED);
    for (model_id id = 1; id < l->chart->states.count; id++) {
        const model_state *state = state_at(l, id);
        if (l->states[id].is_reached || !l->states[state->parent].is_reached || model_is_history(state) ||
            has_usage(&usages, state->span))
            continue;
        report_state(l, id);
        if (state->use_span.source)
            note_usage(l, &usages, state->span, USAGE_REPORTED);
    }
}

void lint_judge(linter *l)
{
    lint_reach(l);
    for (int round = 0; round < MOST_ROUNDS && judge_all(l, round == 0); round++)
        lint_reach(l);
    if (l->memory->failed)
        return;
    report_lines(l);
    report_states(l);
}
