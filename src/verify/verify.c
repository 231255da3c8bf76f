// Divides the budget among trial runs, the claims and the warnings.
#include "verify/inquiry.h"

// In thousandths of the budget.
enum {
    FIRST_TRIALS_SHARE = 10,
    FIRST_ROUND_SHARE = 150,
    MIDDLE_TRIALS_SHARE = 200,
    UNTIL_PROOFS_END = 850,
    WARNINGS_SHARE = 50,
    SHRINKING_SHARE = 50,
    WHOLE_SHARE = 1000
};

enum { PATIENCE = 400 }; // of trials

static uint64_t share_of(uint64_t budget, uint64_t thousandths)
{
    return budget / WHOLE_SHARE * thousandths;
}

static void allow(inquiry *q, uint64_t amount)
{
    q->work.limit = q->work.spent + amount;
}

static uint64_t left_until(const inquiry *q, uint64_t end)
{
    return end > q->work.spent ? end - q->work.spent : 0;
}

void inquiry_show_progress(inquiry *q)
{
    if (!q->options->on_progress || q->work.spent < q->next_progress)
        return;
    q->next_progress = q->work.spent + q->budget / 100;
    q->options->on_progress(
        q->options->context,
        (verify_progress){(unsigned)lesser((int64_t)(100 * q->work.spent / q->budget), 100), q->states,
                          q->trials.run_count});
}

// An event's line, and then a `when` on the inputs, have led out of a state and back at one instant.
static void watch_for_undoing(inquiry *q)
{
    const script_player *player = &q->player;
    const game_script *script = &q->trials.script;
    const game_act *tick = &script->acts.items[script->acts.count - 1];
    if (player->line_count < 2 || player->line_count > PLAYER_LINES || player->has_looped || tick->key ||
        script->acts.count < 2 || tick[-1].kind != ACT_SEND ||
        (script->acts.count > 2 && tick[-2].kind == ACT_SEND))
        return;
    const table *t = q->shape.table;
    const table_transition *line = &t->transitions[player->lines[0]],
                           *when = &t->transitions[player->lines[1]];
    if (line->trigger != TABLE_ON_EVENT || !line->targets.count || when->trigger != TABLE_WHEN ||
        player->first_exited == TABLE_NONE ||
        (term_of_code(&q->shape, when->guard)->reads & (READS_INPUT | READS_OTHER)) != READS_INPUT)
        return;
    // A state that chooses by a var which the line has just assigned has not undone it.
    leaf_list vars = {0};
    terms_list_leaves(&q->shape.terms, term_of_code(&q->shape, when->guard), READS_VAR, &vars);
    FOR_RANGE (table_action, action, t->actions, line->actions)
        for (size_t i = 0; i < vars.count; i++)
            if (action->kind == TABLE_ASSIGN && action->target == vars.items[i]->operand)
                return;
    uint32_t target = target_of(t, player->lines[0], 0);
    if (player->is_active[player->first_exited] && !player->is_active[target] &&
        shape_exits(&q->shape, player->lines[1], target) &&
        shape_exits(&q->shape, player->lines[0], player->first_exited))
        q->undone_by[player->lines[0]] = player->lines[1] + 1;
}

// Of the runs that show a fault, the shortest is kept.
static void watch_tick(trial_runner *runner)
{
    inquiry *q = runner->context;
    FOR_EACH (run_fault, fault, q->player.faults) {
        proof *found = fault->fault == FAULT_LOOP ? loop_claim(q) : &q->claims[fault->fault];
        if (!found->script.acts.count || runner->script.acts.count < found->script.acts.count) {
            script_copy(q->memory, &found->script, &runner->script);
            found->fault = *fault;
            found->status = PROOF_REFUTED;
        }
    }
    watch_for_undoing(q);
}

// Sets of statuses.
enum {
    OPEN = 1 << PROOF_OPEN,
    REFUTED = 1 << PROOF_REFUTED,
    UNDECIDED = OPEN | 1 << PROOF_STUCK | 1 << PROOF_TOO_LARGE
};

// How many of the first claims have one of the statuses.
static uint32_t count_claims(inquiry *q, uint32_t end, unsigned statuses)
{
    uint32_t count = 0;
    q->work.spent += end;
    for (uint32_t i = 0; i < end; i++)
        count += statuses >> q->claims[i].status & 1;
    return count;
}

// Each case starts with nothing tracked, so its states do not multiply with those of the others. One about
// two siblings needs no search, and nor does one that some `when` would mend at once.
static void prove_line(inquiry *q, proof *p, const index_list *cases)
{
    const uint32_t items = q->survey.first_item[ITEM_KINDS];
    while (p->status == PROOF_OPEN && !is_spent(&q->work) && !q->memory->failed) {
        if (!p->precision &&
            proof_start(q, p, q->memory, (search_goal){GOAL_NEVER, .index = cases->items[p->next_case++]})) {
            if (formula_is_refuted_at_rest(&q->formulas, q->formulas.of_term[p->goal.index]))
                p->status = PROOF_HOLDS;
            q->work.spent += 8 * q->formulas.at_rest.count;
        }
        proof_continue(q, p);
        if (p->status != PROOF_HOLDS)
            return;
        for (uint32_t i = 0; p->proved_with && i < items; i++)
            p->precision[i] = (uint8_t)greater(p->precision[i], p->proved_with[i]);
        p->states += p->proved_states;
        if (p->next_case < cases->count)
            *p = (proof){.next_case = p->next_case, .proved_states = p->states, .proved_with = p->precision};
    }
}

// Each open claim gets an equal part of what is left of a round, and loops `loop_parts` of them.
static void prove_claims(inquiry *q, uint64_t amount, unsigned loop_parts)
{
    const uint32_t nevers = q->shape.table->count[TABLE_NEVERS];
    uint64_t end = q->work.spent + amount,
             parts = count_claims(q, nevers, OPEN) + (loop_claim(q)->status == PROOF_OPEN ? loop_parts : 0);
    for (uint32_t i = 0; i <= nevers && q->is_surveyed && !q->memory->failed; i++) {
        if (q->claims[i].status != PROOF_OPEN)
            continue;
        allow(q, left_until(q, end) / (i < nevers && parts > 1 ? parts-- : 1));
        if (i == nevers)
            loops_continue(q);
        else
            prove_line(q, &q->claims[i], &q->shape.terms.cases[i]);
    }
}

// They go on until the first `claims` are decided or, with 0 for that, until PATIENCE runs bring no news.
static void play_trials(inquiry *q, uint64_t amount, uint32_t claims)
{
    allow(q, q->options->skips_trials ? 0 : amount);
    for (uint64_t idle = 0; !is_spent(&q->work) && !q->memory->failed &&
                            (claims ? count_claims(q, claims, UNDECIDED) : idle < PATIENCE);
         idle++) {
        size_t discoveries = q->player.discoveries;
        const table *t = q->shape.table;
        uint32_t aim = (uint32_t)roll(&q->trials, t->count[TABLE_NEVERS] + 1);
        if (aim < t->count[TABLE_NEVERS] && count_claims(q, claims, UNDECIDED) &&
            UNDECIDED >> q->claims[aim].status & 1)
            trial_pursue(&q->trials, q->shape.terms.of_code[t->nevers[aim].code], TABLE_NONE, LONG_RUN);
        trial_play(&q->trials);
        idle = q->player.discoveries == discoveries ? idle : 0;
        inquiry_show_progress(q);
    }
}

// After a loop a run goes on in ways that no search has followed.
static void find_unreached_states(inquiry *q)
{
    const table *t = q->shape.table;
    uint64_t end = q->is_surveyed ? q->work.spent + share_of(q->budget, WARNINGS_SHARE) : 0;
    for (uint32_t i = 1;
         i < t->count[TABLE_STATES] && left_until(q, end) && loop_claim(q)->status != PROOF_REFUTED; i++) {
        q->is_unreached[i] = q->is_unreached[t->states[i].parent];
        if (q->player.was_entered[i] || q->is_unreached[i])
            continue;
        arena scratch = arena_like(q->memory);
        proof p = {0};
        allow(q, left_until(q, end) / 3 + 1);
        if (proof_start(q, &p, &scratch, (search_goal){GOAL_STATE, .index = i}))
            proof_continue(q, &p);
        q->is_unreached[i] = p.status == PROOF_HOLDS;
        arena_close(&scratch, q->memory);
    }
    if (loop_claim(q)->status == PROOF_REFUTED)
        memset(q->is_unreached, 0, t->count[TABLE_STATES] * sizeof *q->is_unreached);
}

static void shrink_counterexamples(inquiry *q)
{
    uint64_t end = q->work.spent + share_of(q->budget, SHRINKING_SHARE);
    uint64_t parts = count_claims(q, q->shape.table->count[TABLE_NEVERS] + 1, REFUTED);
    for (proof *p = q->claims; p <= loop_claim(q) && !q->memory->failed; p++) {
        if (p->status != PROOF_REFUTED)
            continue;
        allow(q, left_until(q, end) / (parts > 1 ? parts-- : 1));
        script_shrink(&q->player, &p->script, &p->fault);
    }
}

// Spends the part of a budget that goes beyond an `earlier` one. A line that is still open is often violated
// far into a run, where a search costs much more than a trial.
static void decide_open_claims(inquiry *q, uint64_t earlier, uint64_t budget)
{
    const uint32_t nevers = q->shape.table->count[TABLE_NEVERS];
    const uint64_t end = share_of(budget, UNTIL_PROOFS_END);
    play_trials(q, share_of(budget - earlier, MIDDLE_TRIALS_SHARE), nevers);
    while (q->is_surveyed && left_until(q, end) > share_of(budget, FIRST_TRIALS_SHARE) &&
           count_claims(q, nevers + 1, OPEN) && !q->memory->failed)
        prove_claims(q, left_until(q, end), 1);
    play_trials(q, left_until(q, share_of(budget, WHOLE_SHARE - WARNINGS_SHARE - SHRINKING_SHARE)),
                nevers + 1);
}

// A budget above the default first does just what that does, so it loses none of those answers.
static void inquire(inquiry *q)
{
    const uint64_t first = (uint64_t)lesser((int64_t)q->budget, VERIFY_DEFAULT_BUDGET * WORK_A_MILLISECOND);
    q->trials.on_tick = watch_tick;
    q->trials.context = q;
    allow(q, share_of(q->budget, FIRST_ROUND_SHARE));
    q->is_surveyed = survey_chart(&q->survey, q->memory, &q->shape, &q->work);
    if (q->is_surveyed)
        loops_start(q);
    play_trials(q, share_of(first, FIRST_TRIALS_SHARE), 0);
    prove_claims(q, share_of(first, FIRST_ROUND_SHARE), 3);
    decide_open_claims(q, 0, first);
    decide_open_claims(q, first, q->budget);
    find_unreached_states(q);
    shrink_counterexamples(q);
}

verify_result verify_chart(arena *memory, const compilation *compiled, const verify_options *options,
                           diagnostics *problems)
{
    const table *t = compiled->table;
    verify_result result = {.answer = VERIFY_UNKNOWN};
    inquiry q = {memory,
                 options,
                 .budget = (options->budget ? options->budget : VERIFY_DEFAULT_BUDGET) * WORK_A_MILLISECOND,
                 .claims = ARENA_ARRAY(memory, proof, t->count[TABLE_NEVERS] + 1),
                 .undone_by = ARENA_ARRAY(memory, uint32_t, t->count[TABLE_TRANSITIONS]),
                 .is_unreached = ARENA_ARRAY(memory, bool, t->count[TABLE_STATES])};
    q.next_progress = q.budget / 100;
    if (!shape_chart(&q.shape, memory, t) || !formulas_open(&q.formulas, memory, &q.shape))
        return result;
    stance_error error = player_start(&q.player, memory, &q.shape, &q.work);
    if (!error.status && trials_start(&q.trials, &q.player))
        inquire(&q);
    if (!memory->failed && error.status)
        diagnostics_error(problems, CODE_LIMIT, compiled->model->states.items[MODEL_ROOT].span,
                          "the runtime refuses this chart: %s", error.message);
    else if (!memory->failed)
        result = report_inquiry(&q, compiled->model, problems);
    player_stop(&q.player);
    return memory->failed ? (verify_result){.answer = VERIFY_UNKNOWN} : result;
}
