// Checks a table's state tree and transitions, so that every configuration that they lead to is legal.
#include "table/validate.h"

static bool validate_tree(validator *v)
{
    const table *t = v->table;
    uint32_t path[TABLE_DEPTH_LIMIT + 1] = {0}, depth = 0;
    bool fine = t->states[0].parent == TABLE_NONE && t->states[0].kind != TABLE_FINAL;
    for (uint32_t i = 1; fine && i < t->count[TABLE_STATES]; i++) {
        const table_state *state = &t->states[i];
        while (depth > 0 && path[depth] != state->parent)
            depth--;
        uint32_t around = t->states[path[depth]].kind;
        fine = path[depth] == state->parent && around != TABLE_FINAL &&
               !(around == TABLE_PARALLEL && state->kind == TABLE_FINAL);
        if (!require(v, depth < TABLE_DEPTH_LIMIT, "its states are nested more than 64 deep"))
            return false;
        path[++depth] = i;
    }
    return require(v, fine, "its states do not form a tree");
}

// Marks the way from a target up. Ways may only meet in a parallel that is not itself a target.
static bool target_fits(validator *v, uint32_t target, uint32_t inside)
{
    const table *t = v->table;
    uint32_t states = t->count[TABLE_STATES], passed = v->serial, targeted = v->serial + 1;
    if (target >= states + t->count[TABLE_HISTORIES])
        return false;
    uint32_t state = target < states ? target : t->histories[target - states].parent;
    bool is_inside = inside == TABLE_NONE || (target >= states && state == inside), joined = false;
    if (v->marks[state] >= passed)
        return false;
    v->marks[state] = targeted;
    for (state = t->states[state].parent; state != TABLE_NONE; state = t->states[state].parent) {
        if (!joined && v->marks[state] >= passed) {
            if (v->marks[state] == targeted || t->states[state].kind != TABLE_PARALLEL)
                return false;
            joined = true;
        }
        v->marks[state] = passed;
        is_inside |= state == inside;
    }
    return is_inside;
}

// `inside` is optional: a state that must strictly hold every target.
static bool validate_targets(validator *v, table_range targets, uint32_t inside)
{
    v->serial += 2;
    for (uint32_t i = 0; i < targets.count; i++)
        if (!require(v, target_fits(v, v->table->references[targets.first + i].index, inside),
                     "a list of targets cannot be entered"))
            return false;
    return true;
}

static void validate_history(validator *v, const table_history *history)
{
    const table *t = v->table;
    if (!validate_targets(v, history->targets, history->parent))
        return;
    for (uint32_t i = 0; i < history->targets.count; i++) {
        uint32_t target = t->references[history->targets.first + i].index, states = t->count[TABLE_STATES];
        require(v, target < states || t->histories[target - states].parent != history->parent,
                "a history defaults to a history beside it");
    }
}

INTERNAL bool validate_states(validator *v)
{
    const table *t = v->table;
    const table_range none = {0};
    if (!validate_tree(v))
        return false;
    memset(v->marks, 0, t->count[TABLE_STATES] * sizeof *v->marks);
    for (uint32_t i = 0; i < t->count[TABLE_STATES]; i++) {
        const table_state *state = &t->states[i];
        if (!require(v, state->weight == TABLE_NONE || state->layer != TABLE_NONE, "a weight has no layer") ||
            !require(v, state->weight_fade == TABLE_NONE || state->weight != TABLE_NONE,
                     "a fade has no weight") ||
            !require(v, !state->picks || state->kind == TABLE_PLAIN, "a state has no child to pick") ||
            !validate_expression(v, state->weight_fade, STANCE_DURATION, RULES_OF_GUARD | MAY_BE_ABSENT,
                                 none) ||
            !validate_expression(v, state->merit, STANCE_FLOAT, RULES_OF_ACTION | MAY_BE_ABSENT, none) ||
            !validate_expression(v, state->weight, STANCE_FLOAT, RULES_OF_GUARD | MAY_BE_ABSENT, none) ||
            !validate_targets(v, state->initial, i) || !validate_actions(v, state->entry, none) ||
            !validate_actions(v, state->exit, none))
            return false;
    }
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++)
        validate_history(v, &t->histories[i]);
    return !v->error.status;
}

static bool trigger_fits(const table *t, const table_transition *transition)
{
    uint32_t trigger = transition->trigger, causes = transition->causes.count;
    for (uint32_t i = 0; i < causes; i++)
        if (t->references[transition->causes.first + i].index >=
            t->count[trigger == TABLE_ON_EVENT ? TABLE_EVENTS : TABLE_MARKERS])
            return false;
    return (trigger == TABLE_ON_EVENT ? causes > 0 : causes == (trigger == TABLE_ON_MARKER)) &&
           table_has_delay(trigger) == (transition->delay != TABLE_NONE) &&
           (transition->layer == TABLE_NONE || trigger == TABLE_ON_MARKER) &&
           ((trigger != TABLE_WHEN && trigger != TABLE_WHEN_TURNS) ||
            (transition->guard != TABLE_NONE && (trigger == TABLE_WHEN) == (transition->targets.count > 0)));
}

INTERNAL bool validate_transitions(validator *v)
{
    const table *t = v->table;
    for (uint32_t i = 0; i < t->count[TABLE_TRANSITIONS]; i++) {
        const table_transition *transition = &t->transitions[i];
        table_range parameters = {0};
        if (!require(v, trigger_fits(t, transition), "a transition's trigger is malformed"))
            return false;
        if (transition->trigger == TABLE_ON_EVENT && transition->causes.count == 1)
            parameters = t->events[t->references[transition->causes.first].index].parameters;
        if (!validate_expression(v, transition->delay, STANCE_DURATION, RULES_OF_ACTION | MAY_BE_ABSENT,
                                 parameters) ||
            !validate_expression(v, transition->guard, STANCE_BOOL, RULES_OF_GUARD | MAY_BE_ABSENT,
                                 parameters) ||
            !validate_targets(v, transition->targets, TABLE_NONE) ||
            !validate_actions(v, transition->actions, parameters))
            return false;
    }
    return true;
}
