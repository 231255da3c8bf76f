// The rule `tiny-delay`: a search for the quickest way from a short wait back to itself.
#include "lint/linter.h"

#include "base/number.h"

typedef struct delay_search {
    linter *l;
    work_budget budget;
    int64_t *arrivals; // by line: the earliest that it fires after the first, plus 1; or 0
    model_id *previous;
    model_ids queue;
} delay_search;

// For how long entering a state starts a named timer, or a millisecond if that is not known.
static int64_t run_of_timer(const model_state *state, model_id timer)
{
    int64_t run = FLICKS_PER_MILLISECOND;
    for (size_t i = 0; i < state->entry.count; i++) {
        const model_action *action = &state->entry.items[i];
        bool starts = action->kind == MODEL_START && action->id == timer;
        if (starts && action->value->operation == MODEL_CONSTANT)
            run = greater(action->value->constant.flicks, 0);
        else if (starts || action->kind == MODEL_IF)
            run = FLICKS_PER_MILLISECOND;
    }
    return run;
}

// How long after its state is entered a line is sure to fire, or a millisecond if that is longer or not
// known.
static int64_t wait_of(const linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    const model_expression *guard = transition->guard;
    int64_t wait = FLICKS_PER_MILLISECOND;
    if (!may_fire(l, line) || !lint_exits(l, line, transition->source))
        return wait;
    if (transition->trigger == MODEL_AFTER && !transition->delay->uses &&
        !(guard && guard->uses & ~(unsigned)(USES_INPUT | USES_PREDICATE)))
        wait = lint_delay_of(l, transition).low;
    if (transition->trigger == MODEL_WHEN && !guard->uses)
        wait = 0;
    if (transition->trigger == MODEL_WHEN && guard->operation == MODEL_NOT &&
        model_operand_of(guard, 0)->operation == MODEL_RUNNING)
        wait = run_of_timer(state_at(l, transition->source), model_operand_of(guard, 0)->id);
    if (transition->trigger == MODEL_WHEN &&
        (guard->operation == MODEL_GREATER || guard->operation == MODEL_GREATER_EQUAL)) {
        const model_expression *timed = model_operand_of(guard, 0), *bound = model_operand_of(guard, 1);
        if (timed->operation == MODEL_ELAPSED && timed->id == transition->source &&
            bound->operation == MODEL_CONSTANT)
            wait = greater(bound->constant.flicks + (guard->operation == MODEL_GREATER), 0);
    }
    return lesser(wait, FLICKS_PER_MILLISECOND);
}

// The same for a line of a state that has just completed, which takes its `on done` at once.
static int64_t wait_after_final(const linter *l, model_id line)
{
    const model_transition *transition = transition_at(l, line);
    return transition->trigger == MODEL_ON_DONE && !transition->guard && may_fire(l, line)
               ? 0
               : FLICKS_PER_MILLISECOND;
}

static void extend(delay_search *s, model_id first, model_id line, model_id state, bool completes)
{
    const model_ids *lines = &state_at(s->l, state)->transitions;
    int64_t now = line == first ? 0 : s->arrivals[line] - 1;
    for (size_t i = 0; i < lines->count && budget_spend(&s->budget, 1); i++) {
        model_id next = lines->items[i];
        int64_t time = now + (completes ? wait_after_final : wait_of)(s->l, next);
        if (time >= FLICKS_PER_MILLISECOND || (s->arrivals[next] && s->arrivals[next] - 1 <= time) ||
            !ARRAY_APPEND(s->l->memory, &s->queue, next))
            continue;
        s->arrivals[next] = time + 1;
        s->previous[next] = line;
    }
}

// Neither a `when` that waits for nothing nor an `on done` is a timer.
static bool is_timed(const linter *l, model_id line)
{
    model_trigger trigger = transition_at(l, line)->trigger;
    return trigger == MODEL_AFTER || (trigger == MODEL_WHEN && wait_of(l, line) > 0);
}

// A cycle is reported on its first timer.
static void report(const delay_search *s, model_id first)
{
    const linter *l = s->l;
    for (model_id line = s->previous[first]; line != first; line = s->previous[line])
        if (line < first && is_timed(l, line))
            return;
    int64_t time = s->arrivals[first] - 1;
    const model_transition *timer = transition_at(l, first);
    diagnostic *item = time ? lint_report(l->out, CODE_TINY_DELAY, timer->span, timer->use_span,
                                          "this comes round %s times in a millisecond",
                                          number_general((double)FLICKS_PER_MILLISECOND / (double)time).text)
                            : lint_report(l->out, CODE_TINY_DELAY, timer->span, timer->use_span,
                                          "this comes round again without any time passing");
    diagnostic_help(l->out->problems, item, "check the unit of the delay: `s`, `ms` or `f`");
    for (model_id line = s->previous[first]; line != first; line = s->previous[line])
        diagnostic_relate(l->out->problems, item, transition_at(l, line)->span,
                          "the cycle goes through here");
}

static void search_from(delay_search *s, model_id first)
{
    const linter *l = s->l;
    budget_begin(&s->budget);
    s->queue.count = 0;
    ARRAY_APPEND(l->memory, &s->queue, first);
    for (size_t next = 0; next < s->queue.count && !s->arrivals[first]; next++) {
        model_id line = s->queue.items[next];
        for (uint32_t i = l->lines[line].entries.first;
             i < l->lines[line].entries.end && budget_spend(&s->budget, 1); i++) {
            const model_state *entered = state_at(l, l->entries.items[i].state);
            if (!l->entries.items[i].is_certain)
                continue;
            extend(s, first, line, l->entries.items[i].state, false);
            if (entered->kind == MODEL_FINAL)
                extend(s, first, line, entered->parent, true);
        }
    }
    if (s->arrivals[first])
        report(s, first);
    for (size_t i = 0; i < s->queue.count; i++)
        s->arrivals[s->queue.items[i]] = 0;
}

void lint_delays(linter *l)
{
    enum { STEPS_A_LINE = 16, SPARE_STEPS = 100000 };
    delay_search s = {l,
                      {.share = STEPS_A_LINE, .saved = SPARE_STEPS},
                      ARENA_ARRAY(l->memory, int64_t, l->start),
                      .previous = ARENA_ARRAY(l->memory, model_id, l->start)};
    for (model_id line = 0; line < l->start && !l->memory->failed; line++)
        if (wait_of(l, line) < FLICKS_PER_MILLISECOND && is_timed(l, line))
            search_from(&s, line);
}
