// Finds the lines that go before a given one, by the rules for selecting transitions.
#include "lint/linter.h"

// Leaving out a rival can only hide a finding. Of a list that is longer than the first limit, only so many
// lines from each end are used.
enum { LONGEST_WHOLE_LIST = 128, LINES_FROM_EACH_END = 8, MOST_DISTANT_RIVALS = 64 };

static model_id line_at(const linter *l, uint32_t listener)
{
    return l->listeners.items[listener].line;
}

static size_t count_of(index_range range)
{
    return range.end - range.first;
}

// That a rival is triggered along with a line, and its guard holds. One that hears only some other layer's
// marker, or only one layer's where the line hears all, need not be.
static formula rival_guard(const linter *l, model_id rival, model_id line)
{
    const model_transition *other = transition_at(l, rival);
    bool is_narrower = other->trigger == MODEL_ON_MARKER && other->marker_layer != MODEL_NONE &&
                       other->marker_layer != transition_at(l, line)->marker_layer;
    return is_narrower ? FORMULA_FALSE : l->lines[rival].guard;
}

static formula targets_are_active(linter *l, const model_transition *transition)
{
    formula all = FORMULA_TRUE;
    for (size_t i = 0; i < transition->targets.count; i++)
        all = formula_and(&l->guards.solver, all,
                          l->guards.active[lint_target_state(l, transition->targets.items[i])]);
    return all;
}

static void translate_whens(linter *l, index_range whens)
{
    solver *s = &l->guards.solver;
    formula may_be_skipped = FORMULA_FALSE;
    for (uint32_t i = whens.first; i < whens.end; i++) {
        lint_line *line = &l->lines[line_at(l, i)];
        const model_transition *transition = transition_at(l, line_at(l, i));
        bool can_hold = lint_can_hold(l, transition);
        formula holds = can_hold ? targets_are_active(l, transition) : FORMULA_FALSE;
        line->rests = formula_or(s, formula_not(line->guard), formula_or(s, holds, may_be_skipped));
        if (can_hold)
            may_be_skipped = formula_or(s, formula_and(s, holds, line->guard), may_be_skipped);
    }
}

void lint_translate_guards(linter *l)
{
    for (model_id line = 0; line < l->start; line++)
        l->lines[line].guard = guards_condition(&l->guards, transition_at(l, line)->guard);
    for (size_t id = 0; id < l->chart->states.count; id++)
        translate_whens(l, l->states[id].whens);
}

void lint_add_rest(linter *l, model_id state)
{
    for (; state != MODEL_NONE; state = state_at(l, state)->parent) {
        index_range whens = l->states[state].whens;
        if (count_of(whens) > LONGEST_WHOLE_LIST)
            whens.end = whens.first + LINES_FROM_EACH_END;
        for (uint32_t i = whens.first; i < whens.end; i++)
            lint_add_premise(l, PREMISE_RIVAL, line_at(l, i), l->lines[line_at(l, i)].rests);
    }
}

static uint32_t place_in(const linter *l, index_range own, model_id line)
{
    while (own.first < own.end) {
        uint32_t middle = (own.first + own.end) / 2;
        if (line_at(l, middle) < line)
            own.first = middle + 1;
        else
            own.end = middle;
    }
    return own.first;
}

static void add_earlier_lines(linter *l, model_id line, index_range own)
{
    uint32_t end = place_in(l, own, line);
    for (uint32_t i = own.first; i < end; i++) {
        if (end - own.first > LONGEST_WHOLE_LIST && i == own.first + LINES_FROM_EACH_END)
            i = end - LINES_FROM_EACH_END;
        lint_add_premise(l, PREMISE_RIVAL, line_at(l, i), formula_not(rival_guard(l, line_at(l, i), line)));
    }
}

static formula is_enabled(linter *l, model_id line, model_id loser)
{
    const model_transition *transition = transition_at(l, line);
    formula own =
        transition->trigger == MODEL_WHEN ? formula_not(l->lines[line].rests) : rival_guard(l, line, loser);
    return formula_and(&l->guards.solver, l->guards.active[transition->source], own);
}

// That every active leaf in the state finds a line for the cause before it gets further out. `listeners` are
// those of the state and of all in it.
static formula is_handled(linter *l, model_id line, model_id id, index_range listeners, bool counts_own)
{
    solver *s = &l->guards.solver;
    const model_state *state = state_at(l, id);
    formula own = FORMULA_FALSE;
    uint32_t next = listeners.first;
    for (; next < listeners.end && l->listeners.items[next].source == id; next++)
        own = counts_own ? formula_or(s, own, rival_guard(l, line_at(l, next), line)) : own;
    bool is_parallel = state->kind == MODEL_PARALLEL;
    formula inner = is_parallel ? FORMULA_TRUE : FORMULA_FALSE;
    size_t children = 0;
    for (; next < listeners.end; children++) {
        model_id child = lint_child_toward(l, id, l->listeners.items[next].source);
        uint32_t first = next;
        while (next < listeners.end && l->listeners.items[next].source < state_at(l, child)->end)
            next++;
        formula handled = is_handled(l, line, child, (index_range){first, next}, true);
        inner = is_parallel ? formula_and(s, inner, handled)
                            : formula_or(s, inner, formula_and(s, l->guards.active[child], handled));
    }
    return is_parallel && children < state->children.count ? own : formula_or(s, own, inner);
}

// A line is also dropped for one that was selected in an earlier region, or further in, and exits some of the
// same states. That is sure only if every such line conflicts with it, for they can drop each other too.
static void add_conflicting_lines(linter *l, model_id line, uint32_t cause, index_range inner)
{
    size_t before = l->premises.count, total = 0;
    model_id region = lint_region_around(l, transition_at(l, line)->source);
    for (index_range others = inner;;) {
        total += count_of(others);
        for (uint32_t i = others.first; i < others.end; i++) {
            if (total > MOST_DISTANT_RIVALS || !lint_conflict(l, line, line_at(l, i))) {
                l->premises.count = before;
                return;
            }
            lint_add_premise(l, PREMISE_RIVAL, line_at(l, i),
                             formula_not(is_enabled(l, line_at(l, i), line)));
        }
        if (region == MODEL_NONE)
            return;
        model_id parallel = state_at(l, region)->parent;
        others = lint_listeners(l, cause, parallel + 1, region);
        region = lint_region_around(l, parallel);
    }
}

// Timers of one state with one delay are taken in a row. As long as each would leave the state, nothing can
// happen between their guards.
static void add_twin_timers(linter *l, model_id line)
{
    const model_transition *timer = transition_at(l, line);
    rank_range delay = lint_delay_of(l, timer);
    for (model_id other = line;
         other-- > 0 && line - other <= LINES_FROM_EACH_END && delay.low == delay.high;) {
        const model_transition *earlier = transition_at(l, other);
        if (!is_timer(earlier))
            continue;
        rank_range own = lint_delay_of(l, earlier);
        if (earlier->source != timer->source || earlier->trigger != timer->trigger ||
            !lint_exits(l, other, timer->source))
            return;
        if (own.low == delay.low && own.high == delay.high)
            lint_add_premise(l, PREMISE_RIVAL, other, formula_not(l->lines[other].guard));
    }
}

void lint_add_rivals(linter *l, model_id line, size_t index)
{
    const model_transition *transition = transition_at(l, line);
    model_id origin = transition->source;
    model_trigger trigger = transition->trigger;
    // A `when` without a target goes first, and nothing hides it.
    if (trigger == MODEL_WHEN_TURNS)
        return;
    // All but markers wait until no `when` is left to take.
    if (trigger != MODEL_ON_MARKER)
        lint_add_rest(l, trigger == MODEL_WHEN ? state_at(l, origin)->parent : origin);
    if (is_timer(transition)) {
        add_twin_timers(l, line);
        return;
    }
    uint32_t cause = lint_cause(l, transition, index);
    add_earlier_lines(l, line,
                      trigger == MODEL_WHEN ? l->states[origin].whens
                                            : lint_listeners(l, cause, origin, origin + 1));
    if (trigger == MODEL_ON_DONE)
        return;
    index_range inner = {0};
    if (trigger != MODEL_WHEN)
        inner = lint_listeners(l, cause, origin + 1, state_at(l, origin)->end);
    // A `when` that holds does its job without being taken.
    if (trigger != MODEL_WHEN || !lint_can_hold(l, transition))
        add_conflicting_lines(l, line, cause, inner);
    if (count_of(inner) && count_of(inner) <= MOST_DISTANT_RIVALS)
        lint_add_premise(l, PREMISE_INNER, cause, formula_not(is_handled(l, line, origin, inner, false)));
}
