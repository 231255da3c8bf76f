// The rule `stale-history`.
#include "lint/linter.h"

typedef struct exits {
    bool itself;
    bool all_inside;    // whichever of the states in it is active
    model_id left_from; // of a parallel: the one region from which it is exited, or MODEL_ROOT
} exits;

static void mark_exits(const linter *l, model_id id, exits *marks)
{
    const lint_line *line = &l->lines[id];
    const model_transition *transition = transition_at(l, id);
    for (size_t i = 0; line->by_regions && i < transition->targets.count; i++) {
        exits *region = &marks[lint_child_toward(l, line->domain, transition->targets.items[i])];
        region->itself = region->all_inside = true;
    }
    marks[transition->source].all_inside |= !line->by_regions;
    for (model_id state = transition->source; state != line->domain; state = state_at(l, state)->parent) {
        model_id parent = state_at(l, state)->parent;
        marks[state].itself = true;
        if (parent == MODEL_NONE || state_at(l, parent)->kind != MODEL_PARALLEL)
            continue;
        marks[parent].all_inside |= marks[parent].left_from != MODEL_ROOT && marks[parent].left_from != state;
        marks[parent].left_from = state;
    }
}

static void report(linter *l, const model_transition *transition, const model_state *history)
{
    const char *parent = lint_path(l->out, history->parent);
    diagnostic *item = lint_report(
        l->out, CODE_STALE_HISTORY, transition->span, transition->use_span,
        "'%s' is never exited, so its history '%s' records nothing and always leads to its default", parent,
        lint_name(l->out, history->name));
    diagnostic_help(l->out->problems, item,
                    "put the history and the states to return to in a state that this one is outside of");
    diagnostic_relate(l->out->problems, item, history->span,
                      "a history is recorded only when its parent is exited");
}

void lint_histories(linter *l)
{
    exits *marks = l->chart->history_count ? ARENA_ARRAY(l->memory, exits, l->chart->states.count) : NULL;
    if (!marks)
        return;
    for (model_id line = 0; line < l->start; line++)
        if (may_fire(l, line) && l->lines[line].moves)
            mark_exits(l, line, marks);
    for (model_id id = 1; id < l->chart->states.count; id++) {
        const exits *around = &marks[state_at(l, id)->parent];
        if (around->all_inside || (around->left_from != MODEL_ROOT && around->left_from != id))
            marks[id].itself = marks[id].all_inside = true;
    }
    for (model_id line = 0; line < l->start; line++) {
        const model_transition *transition = transition_at(l, line);
        for (size_t i = 0; i < transition->targets.count && may_fire(l, line); i++) {
            const model_state *target = state_at(l, transition->targets.items[i]);
            if (model_is_history(target) && is_within(l, target->parent, transition->source) &&
                !marks[target->parent].itself)
                report(l, transition, target);
        }
    }
}
