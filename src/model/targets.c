// Checks lists of targets, and works out what entering each state or history enters.
#include "model/checker.h"

#include <stdlib.h>

typedef struct target {
    model_id id;
    model_id anchor; // a history stands for its whole parent
    const syntax_path *written;
    size_t order;
} target;

static int compare_targets(const void *first, const void *second)
{
    const target *a = first;
    const target *b = second;
    if (a->anchor != b->anchor)
        return a->anchor < b->anchor ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void report_clash(checker *check, const target *earlier, const target *later, model_id common)
{
    const char *first = checker_path(check, earlier->id);
    const char *second = checker_path(check, later->id);
    span place = later->written->span;
    if (earlier->id == later->id) {
        checker_error(check, CODE_BAD_TARGET, place, "'%s' is in the list twice", second);
        return;
    }
    diagnostic *error = checker_error(check, CODE_BAD_TARGET, place,
                                      "'%s' and '%s' cannot be targets together", first, second);
    if (common == earlier->anchor || common == later->anchor)
        diagnostic_help(check->problems, error,
                        "one covers the other; each must lie in its own region of a parallel");
    else
        diagnostic_help(check->problems, error,
                        "each must lie in its own region of a parallel, and '%s' is not one",
                        checker_path(check, common));
}

// In the order of the tree, if any two targets clash then two neighbours do.
static bool are_compatible(checker *check, target *targets, size_t count)
{
    qsort(targets, count, sizeof *targets, compare_targets);
    for (size_t i = 1; i < count; i++) {
        const target *a = &targets[i - 1];
        const target *b = &targets[i];
        model_id common = model_common_ancestor(check->chart, a->anchor, b->anchor);
        if (common == a->anchor || check->chart->states.items[common].kind != MODEL_PARALLEL) {
            report_clash(check, a->order < b->order ? a : b, a->order < b->order ? b : a, common);
            return false;
        }
    }
    return true;
}

model_ids check_targets(checker *check, const syntax_path *written)
{
    model_ids ids = {0};
    ARRAY(target) targets = {0};
    bool is_list = written && written->next;
    bool are_known = true;
    for (; written && !checker_stopped(check); written = written->next) {
        model_id id = checker_resolve_state(check, written->names);
        are_known &= id != MODEL_NONE;
        ARRAY_APPEND(check->memory, &ids, id);
        if (id != MODEL_NONE && is_list) {
            const model_state *state = &check->chart->states.items[id];
            target next = {id, model_is_history(state) ? state->parent : id, written, ids.count};
            ARRAY_APPEND(check->memory, &targets, next);
        }
    }
    if (!are_known || checker_stopped(check) ||
        (targets.count && !are_compatible(check, targets.items, targets.count)))
        return (model_ids){0};
    return ids;
}

static bool is_history_of(const model *chart, model_id parent, model_id id)
{
    return model_is_history(&chart->states.items[id]) && chart->states.items[id].parent == parent;
}

// Checks the targets of an `initial` or of a history, which are written in `parent`.
static model_ids check_defaults(checker *check, model_id parent, const syntax_path *written, bool of_history)
{
    check->scope.state = parent;
    model_ids ids = check_targets(check, written);
    for (size_t i = 0; i < ids.count && written; i++, written = written->next) {
        if (!model_holds(check->chart, parent, ids.items[i])) {
            diagnostic *error =
                checker_error(check, CODE_BAD_TARGET, written->span, "'%s' is not inside '%s'",
                              checker_path(check, ids.items[i]), checker_path(check, parent));
            diagnostic_help(check->problems, error, "%s",
                            of_history ? "a history's default lies inside the history's parent"
                                       : "`initial` names a state inside the one in which it is written");
            return (model_ids){0};
        }
        if (of_history && is_history_of(check->chart, parent, ids.items[i])) {
            diagnostic *error = checker_error(check, CODE_BAD_TARGET, written->span,
                                              "a history cannot default to '%s', a history of the same state",
                                              check->chart->states.items[ids.items[i]].name);
            diagnostic_help(check->problems, error,
                            "name the state to enter when there is nothing to return to");
            return (model_ids){0};
        }
    }
    return ids;
}

static model_ids first_children(const model_state *parent)
{
    model_ids ids = parent->children;
    if (parent->kind != MODEL_PARALLEL && ids.count)
        ids.count = 1;
    ids.capacity = ids.count;
    return ids;
}

static model_ids default_of_history(const model *chart, model_id history)
{
    model_id parent = chart->states.items[history].parent;
    model_ids initial = chart->states.items[parent].initial;
    // Histories of one parent are recorded together, so if this one is empty the initial one is too.
    if (initial.count && is_history_of(chart, parent, initial.items[0]))
        initial = chart->states.items[initial.items[0]].initial;
    return initial.count ? initial : first_children(&chart->states.items[parent]);
}

void check_initial_states(checker *check)
{
    model *chart = check->building;
    const syntax_item **initials = ARENA_ARRAY(check->memory, const syntax_item *, chart->states.count);
    for (size_t i = 0; i < check->pending.count && !checker_stopped(check); i++) {
        const syntax_item *item = check->pending.items[i].item;
        check->scope = check->pending.items[i].where;
        model_id id = check->scope.state;
        model_state *state = &chart->states.items[id];
        if (item->kind == ITEM_HISTORY) {
            state->initial = check_defaults(check, state->parent, item->history.targets, true);
        } else if (item->kind == ITEM_INITIAL && initials[id]) {
            diagnostic *error = checker_error(check, CODE_REPEATED_OPTION, item->span,
                                              "'%s' already has an `initial`", state->name);
            diagnostic_relate(check->problems, error, initials[id]->span, "the first is here");
        } else if (item->kind == ITEM_INITIAL) {
            initials[id] = item;
            state->initial = check_defaults(check, id, item->targets, false);
        }
    }
    for (model_id id = 0; id < chart->states.count; id++) {
        model_state *state = &chart->states.items[id];
        state->initial_is_written = state->initial.count > 0;
        if (!state->initial.count && state->kind == MODEL_COMPOUND)
            state->initial = first_children(state);
        else if (!state->initial.count && model_is_history(state))
            state->initial = default_of_history(chart, id);
        checker_spend(check, state->initial.count, state->span);
    }
}
