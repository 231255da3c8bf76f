// The rule `tiny-delay`: a search for a way from a short wait back to itself.
#include "lint/linter.h"

#include "base/number.h"

// For how long entering a state starts a named timer, or a millisecond if that is not known.
static int64_t run_of_timer(const linter *l, uint32_t state, uint32_t timer)
{
    int64_t run = STANCE_MILLISECOND;
    table_range entry = l->table->states[state].entry;
    for (const table_action *action = l->table->actions + entry.first; entry.count--; action++) {
        if (action->kind == TABLE_UNLESS)
            return STANCE_MILLISECOND;
        if (action->kind == TABLE_START && action->target == timer)
            run = greater(term_of_code(&l->shape, action->code)->range.high, 0);
    }
    return run;
}

// How long after its state is entered, or has completed, a line is sure to fire; or a millisecond if that is
// longer or not known.
static int64_t wait_of(const linter *l, uint32_t index)
{
    const table_transition *line = line_at(l, index);
    const term *guard = guard_of(l, index), *inner = term_at(&l->shape, guard->arguments[0]);
    int64_t wait = STANCE_MILLISECOND;
    if (!may_fire(l, index) ||
        (line->trigger != TABLE_ON_DONE && !shape_exits(&l->shape, index, line->source)))
        return wait;
    if (line->trigger == TABLE_AFTER && !term_of_code(&l->shape, line->delay)->reads &&
        !(guard->reads & ~(unsigned)READS_INPUT))
        wait = lint_delay_of(l, index).low;
    if ((line->trigger == TABLE_WHEN || line->trigger == TABLE_ON_DONE) && !guard->reads)
        wait = 0;
    if (line->trigger == TABLE_WHEN && guard->operation == OP_NOT && inner->operation == OP_RUNNING)
        wait = run_of_timer(l, line->source, inner->operand);
    if (line->trigger == TABLE_WHEN && guard->operation == OP_REACHED && guard->operand == line->source)
        wait = guard->bounds.low;
    return lesser(wait, STANCE_MILLISECOND);
}

// Neither a `when` that waits for nothing nor an `on done` is a timer.
static bool is_timed(const linter *l, uint32_t line)
{
    return line_at(l, line)->trigger == TABLE_AFTER || wait_of(l, line) > 0;
}

static void report(const linter *l, const index_list *cycle, int64_t time)
{
    finding_place place = place_of_line(l->chart, cycle->items[0]);
    diagnostic *item =
        time ? lint_report(l->out, CODE_TINY_DELAY, place, "this comes round %s times in a millisecond",
                           number_general((double)STANCE_MILLISECOND / (double)time).text)
             : lint_report(l->out, CODE_TINY_DELAY, place, "this comes round again without any time passing");
    diagnostic_help(l->out->problems, item, "check the unit of the delay: `s`, `ms` or `f`");
    for (size_t i = 1; i < cycle->count; i++)
        diagnostic_relate(l->out->problems, item, span_of_line(l, cycle->items[i]),
                          "the cycle goes through here");
}

// Extends a path that lasts for `time` by the lines of a state that it enters, or else completes. Returns
// whether one closes it. A cycle is only searched for from its first timer.
static bool extend(path_search *s, int64_t time, uint32_t state, bool completes)
{
    const linter *l = s->l;
    const index_list *lines = &l->shape.states[state].lines;
    for (size_t i = 0; i < lines->count && budget_spend(&s->budget, 1); i++) {
        uint32_t line = lines->items[i], first = s->lines.items[0];
        if (line == first && !completes)
            return true;
        if ((line_at(l, line)->trigger == TABLE_ON_DONE) == completes &&
            time + wait_of(l, line) < STANCE_MILLISECOND && (line > first || !is_timed(l, line)))
            paths_add(s, line);
    }
    return false;
}

static bool check_path(path_search *s)
{
    const linter *l = s->l;
    const entry_list *entries = &l->lines[s->lines.items[s->lines.count - 1]].entries;
    int64_t time = 0;
    for (size_t i = 0; i < s->lines.count; i++)
        time += wait_of(l, s->lines.items[i]);
    for (size_t i = 0; i < entries->count && budget_spend(&s->budget, 1); i++) {
        const table_state *entered = &l->table->states[entries->items[i].state];
        if (entries->items[i].is_certain &&
            (extend(s, time, entries->items[i].state, false) ||
             (entered->kind == TABLE_FINAL && extend(s, time, entered->parent, true)))) {
            report(l, &s->lines, time);
            return true;
        }
    }
    return false;
}

void lint_delays(linter *l)
{
    enum { STEPS_A_LINE = 16, SPARE_STEPS = 100000 };
    path_search s = {l, .budget = {.share = STEPS_A_LINE, .saved = SPARE_STEPS}};
    for (uint32_t line = 0; line < l->start && !l->memory->failed; line++)
        if (wait_of(l, line) < STANCE_MILLISECOND && is_timed(l, line))
            for (paths_begin(&s, line); paths_next(&s) && !check_path(&s);)
                continue;
}
