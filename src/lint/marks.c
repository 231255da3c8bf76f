// The rules on markers and windows that a line hears too seldom or too often: `missing-mark` and
// `marker-crosstalk`.
#include "lint/linter.h"

static const char *motion_name(const linter *l, uint32_t motion)
{
    return lint_name(l->out, written_motion(l, motion)->name);
}

static bool has_mark(linter *l, uint32_t motion, awaited_mark mark)
{
    return lint_motion_has(l, motion, mark) && l->flow_budget.left;
}

static bool guard_needs(linter *l, uint32_t line, const term *leaf)
{
    return solver_refutes(&l->formulas.solver, formula_not(formula_of(l, leaf)), l->formulas.guards[line]);
}

// missing-mark

static bool may_fire_with(linter *l, uint32_t line, formula condition)
{
    l->premises.count = 0;
    lint_add_premise(l, PREMISE_GUARD, line,
                     formula_and(&l->formulas.solver, l->formulas.guards[line], condition));
    lint_add_priorities(l, line, 0);
    lint_add_rest(l, line_at(l, line)->trigger == TABLE_ON_MARKER ? line_at(l, line)->source : TABLE_NONE);
    return budget_spend(&l->flow_budget, 1) && lint_solve_premises(l) != SOLVER_IMPOSSIBLE;
}

// Whether a node of a blend by one value can be chosen when a line leads to its `play`. The line's guard says
// nothing of a var that the line assigns, or of an input that a blend without `lock` goes on reading.
static bool lets_through(linter *l, uint32_t line, const table_blend *blend, formula chosen)
{
    const term *value = term_of_code(&l->shape, blend->x);
    if (line == l->shape.start || (value->reads != READS_VAR && !(blend->flags & TABLE_LOCK)))
        return true;
    FOR_RANGE (table_action, action, l->table->actions, line_at(l, line)->actions)
        if (action->kind == TABLE_ASSIGN && value->values & value_bit(action->target))
            return true;
    return may_fire_with(l, line, chosen);
}

// Whether the guards let a node be chosen: at the line that waits, and on some way to the `play`.
static bool may_choose(linter *l, const table_blend *blend, const table_node *node, uint32_t line,
                       chart_site write)
{
    const formula chosen = l->formulas.of_term[l->shape.terms.of_node[node - l->table->nodes].may_play];
    bool may = write.block == IN_LINE && lets_through(l, write.line, blend, chosen);
    FOR_EACH (state_entry, way, l->shape.states[write.state].arrivals)
        may = may || (write.block == IN_ENTRY && lets_through(l, way->line, blend, chosen));
    return may && may_fire_with(l, line, chosen);
}

// A clip of the motion that lacks the mark, or TABLE_NONE. Some clips are meant to: a free one, one that the
// guard tells from the others, and an idle, where footsteps are only passed on. On a line, that is inmost.
static uint32_t find_lacking(linter *l, uint32_t motion, awaited_mark mark, chart_site write)
{
    const table_blend *blend = blend_of(l->table, motion);
    if (!blend)
        return lint_motion_has(l, motion, mark) ? TABLE_NONE : motion;
    live_reads by = {0};
    add_reads(&by, &l->shape, blend->x);
    add_reads(&by, &l->shape, blend->y);
    bool is_continuous = term_of_code(&l->shape, blend->x)->operation != OP_INT_TO_FLOAT;
    if (guard_of(l, mark.line)->values & by.values || !budget_spend(&l->flow_budget, blend->nodes.count))
        return TABLE_NONE;
    float inmost = FLT_MAX; // the square of its place
    FOR_RANGE (table_node, node, l->table->nodes, blend->nodes)
        inmost = blend->y == TABLE_NONE && node->x * node->x < inmost ? node->x * node->x : inmost;
    FOR_RANGE (table_node, node, l->table->nodes, blend->nodes) {
        uint32_t lacking = node->is_free ? TABLE_NONE : find_lacking(l, node->motion, mark, write);
        bool is_idle = lacking != TABLE_NONE && is_continuous && node->x * node->x <= inmost &&
                       !line_at(l, mark.line)->targets.count && l->shape.motions[lacking].has_loop &&
                       !has_mark(l, node->motion, mark);
        if (lacking != TABLE_NONE && !is_idle &&
            (blend->y != TABLE_NONE || may_choose(l, blend, node, mark.line, write)))
            return lacking;
    }
    return TABLE_NONE;
}

// A line that stands around many states may well be meant for only some of their clips, unless it leads on.
static bool is_own_play(const linter *l, chart_site write, const table_transition *line)
{
    if (write.block == IN_ENTRY)
        return shape_holds(&l->shape, write.state, line->source) ||
               (line->targets.count && shape_holds(&l->shape, line->source, write.state));
    table_range targets = write.block == IN_LINE ? line_at(l, write.line)->targets : (table_range){0};
    return targets.count == 1 && listed(l->table, targets, 0) == line->source;
}

// Returns whether it has reported the play. A guard that asks which of the blend's clips is playing waits
// only for the clip that it needs, if any.
static bool check_missing(linter *l, awaited_mark mark, chart_site write)
{
    const leaf_list asked = leaves_of_guard(l, mark.line, READS_REST);
    uint32_t motion = play_of(l, write)->motion,
             awaited = is_own_play(l, write, line_at(l, mark.line)) ? motion : TABLE_NONE;
    for (size_t i = 0; i < asked.count && awaited == motion; i++)
        if (asked.items[i]->operation == OP_PLAYING &&
            list_has(&l->shape.clips[motion], asked.items[i]->operand))
            awaited = guard_needs(l, mark.line, asked.items[i]) ? asked.items[i]->operand : TABLE_NONE;
    uint32_t lacking = awaited == TABLE_NONE ? TABLE_NONE : find_lacking(l, awaited, mark, write);
    if (lacking == TABLE_NONE)
        return false;
    lint_report(l->out, CODE_MISSING_MARK, place_of_line(l->chart, mark.line),
                "this waits for the %s '%s', which '%s' lacks, though other clips of '%s' have it", mark.kind,
                lint_name(l->out, mark.written->name), motion_name(l, lacking), motion_name(l, motion));
    LINT_HELP(l->out, "add the %s to that clip, or check how it is spelt there", mark.kind);
    LINT_RELATE(l->out, l->action_spans[write.action], "the blend is played here");
    LINT_RELATE(l->out, written_motion(l, lacking)->span, "the clip is declared here");
    return true;
}

// marker-crosstalk

static void report_crosstalk(linter *l, awaited_mark mark, uint32_t own_layer, chart_site other)
{
    lint_report(l->out, CODE_MARKER_CROSSTALK, place_of_line(l->chart, mark.line),
                "this also hears the %s '%s' of '%s', on the layer '%s'", mark.kind,
                lint_name(l->out, mark.written->name), motion_name(l, play_of(l, other)->motion),
                lint_name(l->out, l->chart->layers.items[play_of(l, other)->layer].name));
    LINT_HELP(l->out,
              mark.is_window ? "for its own layer's alone, write `during(%s.%s)`"
                             : "for its own layer's alone, write `on marker %s.%s`",
              lint_name(l->out, l->chart->layers.items[own_layer].name),
              lint_name(l->out, mark.written->name));
    LINT_RELATE(l->out, l->action_spans[other.action], "that can be playing at the same time");
}

// For a line that is in no `layer`, only a play in another region is crosstalk.
static void check_mark(linter *l, awaited_mark mark, bool is_needed)
{
    const uint32_t state = line_at(l, mark.line)->source, own_layer = written_state(l->chart, state)->layer;
    chart_site other = {.action = TABLE_NONE};
    bool has_own = false;
    budget_begin(&l->flow_budget);
    for (uint32_t layer = 0; layer < l->table->count[TABLE_LAYERS] && budget_spend(&l->flow_budget, 1);
         layer++) {
        if ((mark.layer != TABLE_NONE && mark.layer != layer) ||
            !lint_find_contents(l, &l->shape.layer_writes[layer], state))
            continue;
        bool is_done = !is_needed;
        FOR_EACH (chart_site, write, l->contents.writes) {
            if (!play_of(l, *write) || !has_mark(l, play_of(l, *write)->motion, mark))
                continue;
            is_done = is_done || check_missing(l, mark, *write);
            has_own |= layer == own_layer;
            if (layer != own_layer && other.action == TABLE_NONE &&
                (own_layer || shape_are_concurrent(&l->shape, write->state, state)))
                other = *write;
        }
    }
    if (has_own && other.action != TABLE_NONE)
        report_crosstalk(l, mark, own_layer, other);
}

void lint_marks(linter *l)
{
    for (uint32_t line = 0; line < l->shape.start; line++) {
        leaf_list windows = leaves_of_guard(l, line, READS_DURING);
        if (!may_fire(l, line))
            continue;
        if (line_at(l, line)->trigger == TABLE_ON_MARKER)
            check_mark(l, lint_awaited_mark(l, line, NULL), true);
        for (size_t i = 0; i < windows.count; i++)
            check_mark(l, lint_awaited_mark(l, line, windows.items[i]),
                       guard_needs(l, line, windows.items[i]));
    }
}
