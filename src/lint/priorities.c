// Finds the lines that go before a given one, by the rules for selecting transitions.
#include "lint/linter.h"

// Leaving out such a line can only hide a finding. Of a list that is longer than the first limit, only so
// many lines from each end are used.
enum { LONGEST_WHOLE_LIST = 128, LINES_FROM_EACH_END = 8, MOST_DISTANT_LINES = 64 };

// That a line of higher priority is triggered along with this one, and its guard holds. One that hears only
// some other layer's marker, or only one layer's where the line hears all, need not be.
static formula winning_guard(const linter *l, uint32_t winner, uint32_t line)
{
    const table_transition *other = line_at(l, winner);
    bool is_narrower = other->trigger == TABLE_ON_MARKER && other->layer != TABLE_NONE &&
                       other->layer != line_at(l, line)->layer;
    return is_narrower ? FORMULA_FALSE : l->formulas.guards[winner];
}

void lint_add_rest(linter *l, uint32_t state)
{
    for (; state != TABLE_NONE; state = parent_of(&l->shape, state)) {
        site_list whens = l->shape.states[state].whens;
        for (size_t i = 0; i < (whens.count > LONGEST_WHOLE_LIST ? LINES_FROM_EACH_END : whens.count); i++)
            lint_add_premise(l, PREMISE_PRIORITY, whens.items[i].line,
                             l->formulas.rests[whens.items[i].line]);
    }
}

static void add_earlier_lines(linter *l, uint32_t line, const site_list *listeners)
{
    site_list own = sites_within(listeners, line_at(l, line)->source, line_at(l, line)->source + 1);
    size_t end = sites_before(&own, line_at(l, line)->source, line);
    for (size_t i = 0; i < end; i++) {
        if (end > LONGEST_WHOLE_LIST && i == LINES_FROM_EACH_END)
            i = end - LINES_FROM_EACH_END;
        lint_add_premise(l, PREMISE_PRIORITY, own.items[i].line,
                         formula_not(winning_guard(l, own.items[i].line, line)));
    }
}

// That every active leaf in the state finds one of the listeners before it gets further out.
static formula is_handled(linter *l, uint32_t line, uint32_t state, const site_list *listeners)
{
    solver *s = &l->formulas.solver;
    const shaped_state *states = l->shape.states;
    const site_list inside = sites_within(listeners, state, states[state].end);
    const bool is_parallel = l->table->states[state].kind == TABLE_PARALLEL;
    formula own = FORMULA_FALSE, inner = is_parallel ? FORMULA_TRUE : FORMULA_FALSE;
    uint32_t next = state + 1, covered = 1;
    FOR_EACH (chart_site, site, inside) {
        if (site->state == state)
            own = formula_or(s, own, winning_guard(l, site->line, line));
        if (site->state < next)
            continue;
        uint32_t child = table_child_toward(l->table, state, site->state);
        formula handled = is_handled(l, line, child, &inside);
        inner = is_parallel ? formula_and(s, inner, handled)
                            : formula_or(s, inner, formula_and(s, l->formulas.active[child], handled));
        next = states[child].end;
        covered += next - child;
    }
    return is_parallel && state + covered < states[state].end ? own : formula_or(s, own, inner);
}

// A line is also dropped for one that was selected in an earlier region, or further in, and exits some of the
// same states. That is sure only if every such line conflicts with it, for they can drop each other too.
static void add_conflicting_lines(linter *l, uint32_t line, const site_list *listeners, site_list others)
{
    size_t before = l->premises.count, total = 0;
    for (uint32_t state = line_at(l, line)->source;;) {
        total += others.count;
        FOR_EACH (chart_site, site, others) {
            uint32_t winner = site->line;
            if (total > MOST_DISTANT_LINES || !shape_conflict(&l->shape, line, winner)) {
                l->premises.count = before;
                return;
            }
            formula fires = listeners == l->shape.whens ? formula_not(l->formulas.rests[winner])
                                                        : winning_guard(l, winner, line);
            lint_add_premise(
                l, PREMISE_PRIORITY, winner,
                formula_not(formula_and(&l->formulas.solver, l->formulas.active[site->state], fires)));
        }
        uint32_t region = l->shape.states[state].region;
        if (!region)
            return;
        state = parent_of(&l->shape, region);
        others = sites_within(listeners, state + 1, region);
    }
}

// Timers of one state with one delay are taken in a row. As long as each would leave the state, nothing can
// happen between their guards.
static void add_twin_timers(linter *l, uint32_t line)
{
    const table_transition *timer = line_at(l, line);
    interval delay = lint_delay_of(l, line);
    for (uint32_t other = line; other-- > 0 && line - other <= LINES_FROM_EACH_END && is_single(delay);) {
        const table_transition *earlier = line_at(l, other);
        if (!table_has_delay(earlier->trigger))
            continue;
        if (earlier->source != timer->source || earlier->trigger != timer->trigger ||
            !shape_exits(&l->shape, other, timer->source))
            return;
        if (interval_covers(delay, lint_delay_of(l, other)))
            lint_add_premise(l, PREMISE_PRIORITY, other, formula_not(l->formulas.guards[other]));
    }
}

void lint_add_priorities(linter *l, uint32_t line, uint32_t number)
{
    const uint32_t origin = line_at(l, line)->source, trigger = line_at(l, line)->trigger;
    // A `when` without a target goes first, and nothing hides it.
    if (trigger == TABLE_WHEN_TURNS)
        return;
    // All but markers wait until no `when` is left to take.
    if (trigger != TABLE_ON_MARKER)
        lint_add_rest(l, trigger == TABLE_WHEN ? parent_of(&l->shape, origin) : origin);
    if (table_has_delay(trigger)) {
        add_twin_timers(l, line);
        return;
    }
    const site_list *listeners = listeners_like(&l->shape, line, number);
    add_earlier_lines(l, line, listeners);
    if (trigger == TABLE_ON_DONE)
        return;
    site_list inner =
        sites_within(listeners, origin + 1, trigger == TABLE_WHEN ? 0 : l->shape.states[origin].end);
    // A `when` that holds does its job without being taken.
    if (trigger != TABLE_WHEN || !l->shape.exits[line].can_hold)
        add_conflicting_lines(l, line, listeners, inner);
    if (inner.count && inner.count <= MOST_DISTANT_LINES)
        lint_add_premise(l, PREMISE_INNER, number, formula_not(is_handled(l, line, origin, &inner)));
}
