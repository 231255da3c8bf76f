// Puts into words why a line never fires, with the other lines that have a part in it.
#include "lint/linter.h"

#include "base/number.h"

void lint_give_verdict(linter *l, uint32_t line, diagnostic_code code, const char *help, const char *format,
                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    l->lines[line].verdict =
        (diagnostic){code, .message = arena_format_list(l->memory, format, arguments), .help = help};
    va_end(arguments);
    l->out->latest = &l->lines[line].verdict;
}

static const char *source_path(const linter *l, uint32_t line)
{
    return lint_path(l->out, line_at(l, line)->source);
}

// Layers

// Points at the plays that may be current in the line's state, and returns the motion of the first.
static const model_motion *relate_plays(linter *l, uint32_t layer, uint32_t line, const char *remark)
{
    const model_motion *first = NULL;
    if (!lint_find_contents(l, &l->shape.layer_writes[layer], line_at(l, line)->source))
        return NULL;
    FOR_EACH (chart_site, write, l->contents.writes) {
        const table_play *play = play_of(l, *write);
        const model_motion *motion = play ? written_motion(l, play->motion) : NULL;
        if (motion)
            LINT_RELATE(l->out, l->action_spans[write->action], "'%s' %s", lint_name(l->out, motion->name),
                        remark);
        first = first ? first : motion;
    }
    return first;
}

static void relate_all_plays(linter *l, uint32_t line)
{
    budget_begin(&l->flow_budget);
    for (uint32_t layer = 0; layer < l->chart->layers.count && l->flow_budget.left; layer++)
        relate_plays(l, layer, line, "may be playing there");
}

void lint_verdict_on_mark(linter *l, awaited_mark awaited)
{
    lint_give_verdict(l, awaited.line, CODE_MARKER_NEVER_FIRES, NULL,
                      "no clip that has the %s '%s' can be playing in '%s'", awaited.kind,
                      lint_name(l->out, awaited.written->name), source_path(l, awaited.line));
    LINT_HELP(l->out, "play a clip that has it, or add the %s to the clip that plays", awaited.kind);
    LINT_RELATE(l->out, awaited.written->span, "the %s is declared here", awaited.kind);
    relate_all_plays(l, awaited.line);
}

static void verdict_on_finished(linter *l, uint32_t line, uint32_t layer)
{
    lint_give_verdict(l, line, CODE_NEVER_FINISHES, NULL, "%s", "");
    budget_begin(&l->flow_budget);
    const model_motion *play = relate_plays(l, layer, line, "is played here, and loops");
    bool is_empty = !play && l->flow_budget.left;
    if (play)
        LINT_RELATE(l->out, play->span, "it is declared here");
    l->out->latest->message =
        arena_format(l->memory, "`finished` is never true in '%s', because %s on the layer '%s'",
                     source_path(l, line), is_empty ? "nothing plays" : "only loops play",
                     lint_name(l->out, l->chart->layers.items[layer].name));
    LINT_HELP(l->out, is_empty ? "play a clip first, or name its layer as in `finished(legs)`"
                               : "make the clip play `once`, or wait with `after` or `on marker`");
}

// Timers

static void new_timer_verdict(linter *l, uint32_t line, const char *when)
{
    interval delay = lint_delay_of(l, line);
    lint_give_verdict(l, line, CODE_TIMER_NEVER_FIRES, "shorten the delay, or stay in the state for longer",
                      "this timer needs %s%s, but '%s' is always left %s",
                      delay.low < delay.high ? "at least " : "", number_duration(delay.low).text,
                      source_path(l, line), when ? when : "");
}

void lint_verdict_on_deadline(linter *l, uint32_t line, lint_deadline deadline)
{
    bool is_tie = deadline.time == lint_delay_of(l, line).low;
    new_timer_verdict(l, line,
                      is_tie ? "first, by an earlier line"
                             : arena_format(l->memory, "within %s", number_duration(deadline.time).text));
    if (is_tie)
        LINT_HELP(l->out, "move it before that line, or join the two");
    LINT_RELATE(l->out, span_of_line(l, deadline.line), "this leaves it");
}

// Premises

static const lint_premise *find_premise(const linter *l, premise_kind kind)
{
    FOR_EACH (lint_premise, premise, l->premises)
        if (premise->kind == kind)
            return premise;
    return NULL;
}

// Leaves out of the question those premises from `first` up to `end` that the contradiction does not need,
// the later ones by preference.
static void drop_needless(linter *l, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++)
        l->asked.items[i] = FORMULA_TRUE;
    if (solver_solve(&l->formulas.solver, l->asked.items, l->asked.count) == SOLVER_IMPOSSIBLE)
        return;
    for (size_t i = first; i < end; i++)
        l->asked.items[i] = l->premises.items[i].holds;
    if (end - first < 2)
        return;
    drop_needless(l, (first + end) / 2, end);
    drop_needless(l, first, (first + end) / 2);
}

static void keep_needed_premises(linter *l)
{
    lint_solve_premises(l);
    drop_needless(l, 0, l->asked.count);
    l->premises.count = 0;
    for (size_t i = 0; i < l->asked.count; i++)
        if (l->asked.items[i] != FORMULA_TRUE)
            l->premises.items[l->premises.count++] = l->premises.items[i];
}

static const char *why_it_wins(const linter *l, uint32_t other, uint32_t line)
{
    const table_transition *winner = line_at(l, other), *loser = line_at(l, line);
    if (winner->trigger == TABLE_WHEN && loser->trigger != TABLE_WHEN)
        return "a `when` goes before events and timers";
    if (winner->source == loser->source)
        return "it is written first";
    if (shape_are_concurrent(&l->shape, winner->source, loser->source))
        return "its region comes first";
    return winner->trigger == TABLE_WHEN ? "an outer `when` goes first" : "an inner `on` goes first";
}

static void relate_winners(linter *l, uint32_t line)
{
    uint32_t origin = line_at(l, line)->source;
    FOR_EACH (lint_premise, premise, l->premises) {
        if (premise->kind == PREMISE_PRIORITY)
            LINT_RELATE(l->out, span_of_line(l, premise->id), "this wins: %s",
                        why_it_wins(l, premise->id, line));
        if (premise->kind != PREMISE_INNER)
            continue;
        site_list inner = sites_within(listeners_like(&l->shape, line, premise->id), origin + 1,
                                       l->shape.states[origin].end);
        FOR_EACH (chart_site, site, inner)
            LINT_RELATE(l->out, span_of_line(l, site->line), "this wins: %s",
                        why_it_wins(l, site->line, line));
    }
}

const char *lint_example(const linter *l, const char *lead, const leaf_list *values, const int64_t *keys)
{
    buffer text = {.memory = l->memory};
    for (size_t i = 0; i < values->count; i++) {
        const model_value *value = &l->chart->values.items[values->items[i]->operand];
        buffer_format(&text, "%s%s = ",
                      !i                      ? lead
                      : i + 1 < values->count ? ", "
                                              : " and ",
                      lint_name(l->out, value->name));
        if (value->type.kind == MODEL_ENUM)
            buffer_add(&text,
                       lint_name(l->out,
                                 l->chart->enums.items[value->type.enumeration].members.items[keys[i]].name));
        else
            script_write_value(&text, l->table, values->items[i]->type, keys[i]);
    }
    return buffer_text(&text);
}

static interval value_in_example(const linter *l, const term *node)
{
    if (node->operation == OP_VALUE)
        return only(plainest_key(node->type, l->formulas.solver.variables.items[node->operand].now));
    interval arguments[3];
    for (uint32_t i = 0; i < node->arity; i++)
        arguments[i] = value_in_example(l, term_at(&l->shape, node->arguments[i]));
    return node->arity ? term_apply(node, arguments) : node->range;
}

// ", as when speed = 5" for values that make the guard true, if it reads nothing else.
static const char *example_for(linter *l, uint32_t line)
{
    leaf_list values = leaves_of_guard(l, line, READS_VALUES);
    int64_t keys[MOST_LEAVES];
    if (!values.count || guard_of(l, line)->reads & ~(unsigned)READS_VALUES ||
        solver_solve(&l->formulas.solver, &l->formulas.guards[line], 1) != SOLVER_POSSIBLE ||
        !value_in_example(l, guard_of(l, line)).low)
        return "";
    for (size_t i = 0; i < values.count; i++)
        keys[i] = value_in_example(l, values.items[i]).low;
    return lint_example(l, ", as when ", &values, keys);
}

// `common` has the premises that all of the line's causes share.
static void verdict_on_winners(linter *l, uint32_t line, const lint_premise *common, size_t count)
{
    const lint_premise *first = find_premise(l, PREMISE_PRIORITY);
    const table_transition *loser = line_at(l, line), *winner = line_at(l, first ? first->id : line);
    bool order_decides = first && winner->source == loser->source && winner->trigger == loser->trigger;
    lint_give_verdict(l, line, CODE_SHADOWED_TRANSITION,
                      order_decides ? "move it up, or narrow the guard of what wins"
                                    : "narrow the guard of what wins, or remove this",
                      "this never fires, because another line always wins%s%s",
                      cause_count(loser) > 1 ? " for each event" : "", example_for(l, line));
    relate_winners(l, line);
    for (uint32_t i = 0; i + 1 < cause_count(loser) && i < RELATED_LIMIT; i++) {
        l->premises.count = count;
        memcpy(l->premises.items, common, count * sizeof *common);
        lint_add_priorities(l, line, i);
        keep_needed_premises(l);
        relate_winners(l, line);
    }
}

static void verdict_on_leaving(linter *l, uint32_t line)
{
    const lint_premise *end = find_premise(l, PREMISE_CLIP_END);
    const int64_t time = end ? lint_time_to_finish(l, end->id, line_at(l, line)->source) : 0;
    const char *at_end = arena_format(l->memory, "when its clip ends, within %s", number_duration(time).text);
    new_timer_verdict(l, line, end ? at_end : "before that");
    FOR_EACH (lint_premise, premise, l->premises)
        if (premise->kind == PREMISE_PRIORITY)
            LINT_RELATE(l->out, span_of_line(l, premise->id), "this leaves it");
    if (end) {
        LINT_HELP(l->out, "shorten the delay, or put a marker in the clip");
        budget_begin(&l->flow_budget);
        relate_plays(l, end->id, line, "is played here");
    }
}

// Returns whether the guard reads a var that cannot hold just anything.
static bool relate_vars(linter *l, uint32_t line)
{
    leaf_list leaves = leaves_of_guard(l, line, READS_VAR | READS_FACING);
    bool any = false;
    for (size_t i = 0; i < leaves.count; i++) {
        uint32_t id = leaves.items[i]->operand;
        const model_value *value = &l->chart->values.items[id];
        interval range = leaves.items[i]->range;
        if (interval_covers(range, interval_of_type(l->table, leaves.items[i]->type)) &&
            !find_premise(l, PREMISE_VAR))
            continue;
        any = true;
        if (value->kind == MODEL_FACING)
            LINT_RELATE(l->out, value->span, "'%s' goes from 0 to %ld", lint_name(l->out, value->name),
                        (long)range.high);
        budget_begin(&l->flow_budget);
        if (value->kind == MODEL_FACING ||
            !lint_find_contents(l, &l->shape.value_writes[id], line_at(l, line)->source))
            continue;
        if (l->contents.may_be_unwritten)
            LINT_RELATE(l->out, value->span, "'%s' may have its initial value there",
                        lint_name(l->out, value->name));
        FOR_EACH (chart_site, write, l->contents.writes)
            LINT_RELATE(l->out, l->action_spans[write->action], "'%s' may have this value there",
                        lint_name(l->out, value->name));
    }
    return any;
}

static void verdict_on_guard(linter *l, uint32_t line)
{
    const lint_premise *unreached = find_premise(l, PREMISE_UNREACHED),
                       *playing = find_premise(l, PREMISE_PLAYING),
                       *unstarted = find_premise(l, PREMISE_UNSTARTED);
    lint_give_verdict(l, line, CODE_DEAD_TRANSITION,
                      "no values make it true: check its comparisons, and `and` against `or`",
                      "this guard is never true in '%s'", source_path(l, line));
    if ((find_premise(l, PREMISE_VAR) || !(unreached || unstarted || playing)) && relate_vars(l, line))
        LINT_HELP(l->out, "compare it with the values that can occur there");
    if (find_premise(l, PREMISE_DUE) || find_premise(l, PREMISE_CLIP_END))
        LINT_HELP(l->out, "it is checked only when the timer is due, and is false by then");
    if (guard_of(l, line)->reads & READS_IN &&
        (find_premise(l, PREMISE_PLACE) || guard_of(l, line)->reads == READS_IN))
        LINT_HELP(l->out,
                  "a state has one active child: `in` can ask only about another region, or a state inside");
    if (unreached) {
        LINT_HELP(l->out, "add a transition to the state that it asks about");
        LINT_RELATE(l->out, written_state(l->chart, unreached->id)->span, "this state is never reached");
    }
    if (unstarted) {
        LINT_HELP(l->out, "`start` the timer that it asks about");
        LINT_RELATE(l->out, l->chart->timers.items[unstarted->id].span, "this timer is never started");
    }
    if (playing) {
        LINT_HELP(l->out, "what is playing there does not fit its `playing`");
        relate_all_plays(l, line);
    }
}

void lint_verdict_from_premises(linter *l, uint32_t line, size_t common)
{
    const lint_premise *shared = arena_copy(l->memory, l->premises.items, common * sizeof *shared);
    keep_needed_premises(l);
    const lint_premise *finished = find_premise(l, PREMISE_FINISHED),
                       *during = find_premise(l, PREMISE_DURING);
    bool has_winners = find_premise(l, PREMISE_PRIORITY) || find_premise(l, PREMISE_INNER);
    if (!shared)
        return;
    if (has_winners && table_has_delay(line_at(l, line)->trigger) && !find_premise(l, PREMISE_GUARD))
        verdict_on_leaving(l, line);
    else if (has_winners)
        verdict_on_winners(l, line, shared, common);
    else if (finished)
        verdict_on_finished(l, line, finished->id);
    else if (during)
        lint_verdict_on_mark(l, lint_awaited_mark(l, line, &(term){OP_DURING, .operand = during->id}));
    else
        verdict_on_guard(l, line);
}
