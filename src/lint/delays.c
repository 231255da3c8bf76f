// The rule `tiny-delay`: a search for a way from a short wait back to itself.
#include "lint/linter.h"

#include "base/number.h"

enum { LONGEST_CYCLE = 64 };

// For how long a block starts the named timer whose end a guard awaits, or else a millisecond.
static int64_t run_of_timer(const linter *l, table_range block, const term *guard)
{
    const term *inner = term_at(&l->shape, guard->arguments[0]);
    int64_t run = STANCE_MILLISECOND;
    if (guard->operation != OP_NOT || inner->operation != OP_RUNNING)
        return run;
    FOR_RANGE (table_action, action, l->table->actions, block) {
        if (action->kind == TABLE_UNLESS)
            return STANCE_MILLISECOND;
        if (action->kind == TABLE_START && action->target == inner->operand)
            run = greater(term_of_code(&l->shape, action->code)->range.high, 0);
    }
    return run;
}

// How long after its state is entered, or has completed, a line is sure to fire; or a millisecond if that is
// longer or not known.
static int64_t wait_of(const linter *l, uint32_t index)
{
    const table_transition *line = line_at(l, index);
    const term *guard = guard_of(l, index);
    int64_t wait = STANCE_MILLISECOND;
    if (!may_fire(l, index) || (line->trigger == TABLE_WHEN && !shape_exits(&l->shape, index, line->source)))
        return wait;
    if (line->trigger == TABLE_AFTER && !term_of_code(&l->shape, line->delay)->reads &&
        !(guard->reads & ~(unsigned)READS_INPUT))
        wait = lint_delay_of(l, index).low;
    if ((line->trigger == TABLE_WHEN || line->trigger == TABLE_ON_DONE) && !guard->reads)
        wait = 0;
    if (line->trigger == TABLE_WHEN && guard->reads)
        wait = run_of_timer(l, l->table->states[line->source].entry, guard);
    if (line->trigger == TABLE_WHEN && guard->operation == OP_REACHED && guard->operand == line->source)
        wait = guard->bounds.low;
    return lesser(wait, STANCE_MILLISECOND);
}

// Neither a `when` that waits for nothing nor an `on done` is a timer.
static bool is_timed(const linter *l, uint32_t line)
{
    return line_at(l, line)->trigger == TABLE_AFTER || wait_of(l, line) > 0;
}

// Goes depth first along the lines that follow each other within a millisecond, from the cycle's first timer.
typedef struct {
    linter *l;
    uint32_t lines[LONGEST_CYCLE];
    size_t count;
} cycle_search;

static void report(const cycle_search *s, int64_t time)
{
    const linter *l = s->l;
    finding_place place = place_of_line(l->chart, s->lines[0]);
    if (line_at(l, s->lines[0])->trigger == TABLE_EVERY)
        lint_report(l->out, CODE_TINY_DELAY, place, "this period is too short, and is taken as 1ms");
    else if (time)
        lint_report(l->out, CODE_TINY_DELAY, place, "this comes round %s times in a millisecond",
                    number_general((double)STANCE_MILLISECOND / (double)time).text);
    else
        lint_report(l->out, CODE_TINY_DELAY, place, "this comes round again without any time passing");
    LINT_HELP(l->out, "check the unit of the delay: `s`, `ms` or `f`");
    for (size_t i = 1; i < s->count; i++)
        LINT_RELATE(l->out, span_of_line(l, s->lines[i]), "the cycle goes through here");
}

static bool follow(cycle_search *s, uint32_t line, int64_t time);

// Tries the lines of a state that is entered, or else completed.
static bool extend(cycle_search *s, int64_t time, uint32_t state, bool completes)
{
    const index_list *lines = &s->l->shape.states[state].lines;
    for (size_t i = 0; i < lines->count && budget_spend(&s->l->flow_budget, 1); i++) {
        uint32_t line = lines->items[i];
        if (line == s->lines[0] && !completes) {
            report(s, time);
            return true;
        }
        if ((line_at(s->l, line)->trigger == TABLE_ON_DONE) == completes &&
            (line > s->lines[0] || !is_timed(s->l, line)) && follow(s, line, time))
            return true;
    }
    return false;
}

// Adds a line to a path that lasts for `time`, and returns whether that leads to a cycle.
static bool follow(cycle_search *s, uint32_t line, int64_t time)
{
    const entry_list *entries = &s->l->shape.entries[line];
    time += wait_of(s->l, line);
    if (time >= STANCE_MILLISECOND || s->count == LONGEST_CYCLE ||
        list_has(&(index_list){s->lines, s->count, 0}, line))
        return false;
    s->lines[s->count++] = line;
    for (size_t i = 0; i < entries->count && budget_spend(&s->l->flow_budget, 1); i++) {
        const table_state *entered = &s->l->table->states[entries->items[i].state];
        if (entries->items[i].is_certain &&
            (extend(s, time, entries->items[i].state, false) ||
             (entered->kind == TABLE_FINAL && extend(s, time, entered->parent, true))))
            return true;
    }
    s->count--;
    return false;
}

// The period of a line that is a cycle by itself, or else a millisecond. Such are an `every`, and a `when`
// without a target that starts its own timer for more than no time.
static int64_t own_period(const linter *l, uint32_t index)
{
    const table_transition *line = line_at(l, index);
    if (line->trigger == TABLE_EVERY && !term_of_code(&l->shape, line->delay)->reads)
        return term_of_code(&l->shape, line->delay)->range.high;
    const int64_t run = run_of_timer(l, line->actions, guard_of(l, index));
    return line->trigger == TABLE_WHEN_TURNS && run ? run : STANCE_MILLISECOND;
}

void lint_delays(linter *l)
{
    for (uint32_t line = 0; line < l->shape.start; line++) {
        budget_begin(&l->flow_budget);
        if (is_timed(l, line))
            follow(&(cycle_search){.l = l}, line, 0);
        if (may_fire(l, line) && own_period(l, line) < STANCE_MILLISECOND)
            report(&(cycle_search){l, {line}, 1}, own_period(l, line));
    }
}
