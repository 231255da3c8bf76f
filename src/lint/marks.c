// The rules on markers and windows that a line hears too seldom or too often: `missing-mark` and
// `marker-crosstalk`.
#include "lint/linter.h"

// A marker or a window that a line waits for.
typedef struct awaited_mark {
    model_id line, id;
    model_id layer; // the only one that counts, or MODEL_NONE
    bool is_window;
} awaited_mark;

static const model_name *name_of(const linter *l, awaited_mark mark)
{
    return &(mark.is_window ? &l->chart->windows : &l->chart->markers)->items[mark.id];
}

static const char *motion_name(const linter *l, model_id motion)
{
    return lint_name(l->out, l->chart->motions.items[motion].name);
}

static bool has_mark(linter *l, model_id motion, awaited_mark mark)
{
    return lint_motion_has(l, motion, mark.is_window, mark.id) && l->flow_budget.left;
}

// missing-mark

static bool reads_value_of(const model_expression *guard, const model_blend *blend)
{
    leaf_list own = {0}, both = {0};
    guards_list_leaves(guard, USES_VALUES, &own);
    for (size_t axis = 0; axis < blend->dimensions; axis++)
        guards_list_leaves(blend->by[axis], USES_VALUES, &both);
    size_t apart = own.count + both.count;
    guards_list_leaves(guard, USES_VALUES, &both);
    return both.count < apart;
}

// A clip of the motion that lacks the mark, or MODEL_NONE. Some clips are meant to: a free one, one that the
// guard tells from the others, and an idle among gaits whose footsteps are only passed on.
static model_id find_lacking(linter *l, model_id id, awaited_mark mark)
{
    const model_motion *motion = &l->chart->motions.items[id];
    const model_transition *line = transition_at(l, mark.line);
    if (!motion->is_blend)
        return has_mark(l, id, mark) || !l->flow_budget.left ? MODEL_NONE : id;
    bool is_continuous = motion->blend.by[0]->operation != MODEL_TO_FLOAT;
    for (size_t i = 0; i < motion->blend.nodes.count && !reads_value_of(line->guard, &motion->blend); i++) {
        const model_node *node = &motion->blend.nodes.items[i];
        model_id lacking = node->is_free ? MODEL_NONE : find_lacking(l, node->motion, mark);
        bool is_idle = lacking != MODEL_NONE && is_continuous && !line->targets.count &&
                       l->chart->motions.items[lacking].clip.loops && !has_mark(l, node->motion, mark);
        if (lacking != MODEL_NONE && !is_idle)
            return lacking;
    }
    return MODEL_NONE;
}

// A line that stands around many states may well be meant for only some of their clips, unless it leads on.
static bool is_own_play(const linter *l, const lint_write *write, const model_transition *line)
{
    if (write->time == WRITES_ON_ENTRY)
        return is_within(l, write->owner, line->source) ||
               (line->targets.count && is_within(l, line->source, write->owner));
    const model_ids *targets =
        write->time == WRITES_IN_BLOCK ? &transition_at(l, write->line)->targets : NULL;
    return targets && targets->count == 1 && targets->items[0] == line->source;
}

static void report_missing(linter *l, awaited_mark mark, const model_action *play, model_id lacking)
{
    const model_transition *line = transition_at(l, mark.line);
    const char *kind = mark.is_window ? "window" : "marker";
    diagnostic *item = lint_report(
        l->out, CODE_MISSING_MARK, line->span, line->use_span,
        "this waits for the %s '%s', which '%s' lacks, though other clips of '%s' have it", kind,
        lint_name(l->out, name_of(l, mark)->name), motion_name(l, lacking), motion_name(l, play->id));
    diagnostic_help(l->out->problems, item, "add the %s to that clip, or check how it is spelt there", kind);
    diagnostic_relate(l->out->problems, item, play->span, "the blend is played here");
    diagnostic_relate(l->out->problems, item, l->chart->motions.items[lacking].span,
                      "the clip is declared here");
}

static void check_missing(linter *l, awaited_mark mark, model_id layer)
{
    for (size_t i = 0; i < l->contents.writes.count; i++) {
        const lint_write *write = l->contents.writes.items[i];
        const model_action *play = lint_play_of(write);
        if (!play || play->layer != layer || !is_own_play(l, write, transition_at(l, mark.line)) ||
            !has_mark(l, play->id, mark))
            continue;
        model_id lacking = find_lacking(l, play->id, mark);
        if (lacking != MODEL_NONE) {
            report_missing(l, mark, play, lacking);
            return;
        }
    }
}

// marker-crosstalk

// A play in `contents` that has the mark. With `beside` it must be in another region than the line.
static const model_action *find_play(linter *l, awaited_mark mark, bool beside)
{
    for (size_t i = 0; i < l->contents.writes.count; i++) {
        const lint_write *write = l->contents.writes.items[i];
        const model_action *play = lint_play_of(write);
        if (play && (!beside || lint_are_concurrent(l, write->owner, transition_at(l, mark.line)->source)) &&
            has_mark(l, play->id, mark))
            return play;
    }
    return NULL;
}

static void report_crosstalk(linter *l, awaited_mark mark, const model_action *own, const model_action *other)
{
    const model_transition *line = transition_at(l, mark.line);
    const char *name = lint_name(l->out, name_of(l, mark)->name);
    const char *layer = lint_name(l->out, l->chart->layers.items[own->layer].name);
    diagnostic *item = lint_report(l->out, CODE_MARKER_CROSSTALK, line->span, line->use_span,
                                   "this also hears the %s '%s' of '%s', on the layer '%s'",
                                   mark.is_window ? "window" : "marker", name, motion_name(l, other->id),
                                   lint_name(l->out, l->chart->layers.items[other->layer].name));
    diagnostic_help(l->out->problems, item,
                    mark.is_window ? "for its own layer's alone, write `during(%s.%s)`"
                                   : "for its own layer's alone, write `on marker %s.%s`",
                    layer, name);
    diagnostic_relate(l->out->problems, item, other->span, "that can be playing at the same time");
}

static void check_mark(linter *l, awaited_mark mark, bool is_needed)
{
    const model_id state = transition_at(l, mark.line)->source, own_layer = state_at(l, state)->layer;
    const model_action *own = NULL, *other = NULL;
    bool is_in_layer = own_layer != MODEL_BASE_LAYER;
    budget_begin(&l->flow_budget);
    for (model_id layer = 0; layer < l->chart->layers.count && l->flow_budget.left; layer++) {
        if ((mark.layer != MODEL_NONE && mark.layer != layer) || !lint_find_contents(l, layer, state))
            continue;
        if (is_needed)
            check_missing(l, mark, layer);
        if (layer == own_layer)
            own = find_play(l, mark, false);
        else if (!other)
            other = find_play(l, mark, !is_in_layer);
    }
    if (own && other)
        report_crosstalk(l, mark, own, other);
}

void lint_marks(linter *l)
{
    for (model_id line = 0; line < l->start; line++) {
        const model_transition *transition = transition_at(l, line);
        leaf_list windows = {0};
        if (!may_fire(l, line))
            continue;
        if (transition->trigger == MODEL_ON_MARKER)
            check_mark(l, (awaited_mark){line, transition->marker, transition->marker_layer, false}, true);
        guards_list_leaves(transition->guard, USES_DURING, &windows);
        for (size_t i = 0; i < windows.count; i++) {
            const model_expression *leaf = windows.items[i];
            formula is_closed = formula_not(guards_condition(&l->guards, leaf));
            check_mark(l,
                       (awaited_mark){line, leaf->id,
                                      leaf->operation == MODEL_DURING_ON ? leaf->layer : MODEL_NONE, true},
                       solver_refutes(&l->guards.solver, is_closed, l->lines[line].guard));
        }
    }
}
