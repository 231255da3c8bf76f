// Exits and enters states, in SCXML's order.
#include "runtime/tick/steps.h"
#include "table/exits.h"

// The next state in the file's order that is active, or is a region and should be. 0 at the end.
static uint32_t next_expected_state(const instance_context *c, uint32_t index)
{
    const chart_state *state = &c->chart->states[index];
    uint32_t deepest = c->record->leaves[state->region];
    if (state->end == index + 1 || !is_active(c, index))
        return state->next_root;
    if (state->kind == TABLE_PARALLEL)
        return index + 1;
    return deepest == index ? state->next_root : table_child_toward(&c->chart->table, index, deepest);
}

INTERNAL uint32_t next_active_state(const instance_context *c, uint32_t state)
{
    do
        state = next_expected_state(c, state);
    while (state && !is_active(c, state));
    return state;
}

INTERNAL bool is_complete(const instance_context *c, uint32_t state)
{
    const chart_state *states = c->chart->states;
    for (const chart_state *leaf = &states[c->record->leaves[states[state].region]];;
         leaf = next_leaf(c, leaf)) {
        if (leaf->kind != TABLE_FINAL || leaf->done_up_to > state)
            return false;
        if (!leaf->next_root || leaf->next_root >= states[state].end)
            return true;
    }
}

static void finish_chart(instance_context *c)
{
    c->record->flags |= RECORD_DONE;
    uint32_t index = 0;
    do
        cancel_timers(c, &c->chart->states[index]);
    while ((index = next_active_state(c, index)) != 0);
    for (uint32_t i = 0; i < c->chart->table.count[TABLE_TIMERS]; i++)
        set_named_timer(c, i, 0);
    drop_raised_events(c);
    while (c->record->held)
        discard_held_event(c, oldest_held(c), TABLE_NONE);
    report(c, STANCE_REPORT_DONE, 0, 0);
}

static void raise_done(instance_context *c, const chart_state *final)
{
    const chart_state *states = c->chart->states;
    for (uint32_t state = final->parent;; state = states[state].parent) {
        // A later region that is not final saves the search.
        bool unfinished = final->next_root && final->next_root < states[state].end &&
                          next_leaf(c, final)->kind != TABLE_FINAL;
        if (state != final->parent && (unfinished || !is_complete(c, state)))
            return;
        if (state == 0) {
            finish_chart(c);
            return;
        }
        raise_event(c, done_cause(c->chart), &(table_cell){state}, 1);
        if (state == final->done_up_to)
            return;
    }
}

static NEVER_INLINE void do_entry_work(instance_context *c, const chart_state *state, uint32_t index)
{
    for (uint32_t i = 0; i < state->timers.count; i++)
        start_timer(c, state_timer(c->chart, state, i));
    if (state->thresholds.count)
        await_threshold(c, index);
    if (state->kind == TABLE_FINAL)
        raise_done(c, state);
}

static ALWAYS_INLINE void enter_state(instance_context *c, const chart_state *state)
{
    c->record->leaves[state->region] = state->index;
    c->conditions |= state->condition;
    c->changed |= state->entry_changes;
    *PART(c, stance_time, state->entered_at) = c->now;
    if (UNLIKELY(wants_report(c, STANCE_REPORT_ENTER)) && state->index)
        queue_report(c, STANCE_REPORT_ENTER, 0, state->index);
    run_actions(c, state->entry);
    if (state->has_entry_work)
        do_entry_work(c, state, state->index);
}

static NEVER_INLINE void exit_state(instance_context *c, const chart_state *state)
{
    c->record->leaves[state->region] = state->index;
    if (state->index)
        report(c, STANCE_REPORT_EXIT, 0, state->index);
    run_actions(c, state->exit);
    if (state->layer && work_of(c, state->layer)->request != REQUEST_STOP)
        request_stop(c, state->layer, (fade_shape){0});
    cancel_timers(c, state);
    if (state->thresholds.count)
        clear_timer(c, state->threshold_timer);
    for (uint32_t i = 0; i < state->latches.count; i++)
        set_latch(c, state->latches.first + i, false);
    c->conditions &= ~state->condition;
    c->changed |= state->exit_changes;
}

// Exits the states of a region slot from `first` on, which is not the chart's own. Most leave no trace.
static ALWAYS_INLINE void exit_region(instance_context *c, uint32_t region, uint32_t first)
{
    const bool traces = wants_report(c, STANCE_REPORT_EXIT);
    const chart_state *state = &c->chart->states[c->record->leaves[region]];
    for (; state->index >= first; state = state->outer_in_region)
        if (state->has_exit_work | traces)
            exit_state(c, state);
    c->record->leaves[region] = state->index;
}

static void remember(instance_context *c, const chart_state *state, uint32_t child)
{
    for (uint32_t i = state->histories.first; i < state->histories.first + state->histories.count; i++) {
        uint32_t index = c->chart->state_histories[i];
        uint16_t *memory = PART(c, uint16_t, c->chart->histories[index].at);
        if (c->chart->table.histories[index].deep)
            memcpy(memory, c->record->leaves + state->region, state->region_count * sizeof *memory);
        else
            *memory = (uint16_t)child;
    }
}

static NEVER_INLINE void record_histories(instance_context *c, const chart_scope *scope)
{
    const chart_state *states = c->chart->states, *root = &states[scope->root];
    for (uint32_t region = root->region; region < root->region + root->region_count; region++)
        for (uint32_t child = c->record->leaves[region]; child > scope->first; child = states[child].parent) {
            const chart_state *parent = &states[states[child].parent];
            if (parent->region != region || states[child].parent < scope->first)
                break;
            remember(c, parent, child);
        }
}

static void exit_scope(instance_context *c, const chart_scope *scope)
{
    const chart_state *root = &c->chart->states[scope->root];
    if (root->has_history_inside)
        record_histories(c, scope);
    for (uint32_t region = root->region + root->region_count; region-- > root->region;)
        exit_region(c, region, scope->first + !scope->first);
    if (UNLIKELY(scope->first == 0) && is_active(c, 0)) {
        exit_state(c, c->chart->states);
        c->record->flags &= (uint16_t)~RECORD_STARTED;
    }
}

// The targets that are still to be reached, the first in the file on top.
typedef struct {
    keyed *bottom, *top;
} target_stack;

static inline void push_targets(const instance_context *c, target_stack *targets, table_range range)
{
    for (uint32_t i = range.count; i-- > 0;)
        *targets->top++ = c->chart->targets[range.first + i];
}

static inline void push_history(const instance_context *c, target_stack *targets,
                                const chart_history *history)
{
    const uint16_t *memory = PART(c, uint16_t, history->at);
    const keyed *before = targets->top;
    for (uint32_t region = history->region_count; region-- > 0;)
        if (memory[region])
            *targets->top++ = (keyed){memory[region], memory[region]};
    if (targets->top == before)
        push_targets(c, targets, history->targets);
}

static inline bool has_target_before(const target_stack *targets, uint32_t end)
{
    return targets->top > targets->bottom && targets->top[-1].key < end;
}

// Makes a target of the child that `chance` or `score` picks, or else of the state's `initial`. A draw takes
// one pass: each child replaces the pick with the chance of its share in the sum so far.
static NEVER_INLINE keyed *push_pick(instance_context *c, target_stack targets, uint32_t index)
{
    const chart_state *states = c->chart->states;
    const table_state *written = c->chart->table.states;
    uint32_t pick = 0;
    double sum = 0, best = 0;
    for (uint32_t child = index + 1; child < states[index].end; child = states[child].end) {
        const chart_code *code = code_at(c->chart, written[child].merit);
        double merit = code ? table_cell_float(evaluate(c, code)) : 0;
        if (merit <= 0)
            continue;
        sum += merit;
        if (states[index].picks == TABLE_BY_CHANCE ? random_word(c) * 0x1p-32 * sum < merit : merit > best) {
            pick = child;
            best = merit;
        }
    }
    if (pick)
        *targets.top++ = (keyed){pick, pick};
    else if (!states[index].initial.count)
        push_targets(c, &targets, written[index].initial);
    return targets.top;
}

// The first child to enter, for a state that has children.
static inline uint32_t choose_child(instance_context *c, target_stack *targets, uint32_t index)
{
    const stance_chart *chart = c->chart;
    const chart_state *state = &chart->states[index];
    targets->top -= has_target_before(targets, index + 1) && targets->top[-1].index == index;
    if (state->initial.count && !has_target_before(targets, state->end))
        push_targets(c, targets, state->initial);
    while (UNLIKELY(has_target_before(targets, index + 1))) {
        targets->top--;
        push_history(c, targets, &chart->histories[targets->top->index - chart->table.count[TABLE_STATES]]);
    }
    if (UNLIKELY(state->picks) && !has_target_before(targets, state->end))
        targets->top = push_pick(c, *targets, index);
    if (state->kind == TABLE_PARALLEL || !has_target_before(targets, state->end))
        return index + 1;
    uint32_t child = (uint32_t)targets->top[-1].key;
    while (chart->states[child].parent != index)
        child = chart->states[child].parent;
    return child;
}

static void enter_scope(instance_context *c, const chart_scope *scope)
{
    target_stack targets = {c->work.targets, c->work.targets};
    if (scope->first == scope->end)
        return;
    push_targets(c, &targets, scope->targets);
    c->record->flags |= RECORD_STARTED;
    for (uint32_t index = scope->root, entered = scope->domain;;) {
        const chart_state *state = &c->chart->states[index];
        if (index != entered)
            enter_state(c, state);
        if (state->end > index + 1) {
            index = choose_child(c, &targets, index);
            continue;
        }
        while (has_target_before(&targets, index + 1))
            targets.top--;
        index = state->next_root;
        if (!index || index >= scope->end)
            return;
    }
}

// Lists the scopes of several transitions in the workspace, in the file's order, and returns how many they
// are.
static NEVER_INLINE uint32_t sort_scopes(instance_context *c, uint32_t count)
{
    const workspace *work = &c->work;
    uint32_t scopes = 0;
    for (const chart_transition **transition = work->selected; count--; transition++)
        for (uint32_t i = 0; i < (*transition)->scope_count; i++) {
            const chart_scope *scope = &(*transition)->scopes[i];
            if (scope->first < scope->end)
                work->scope_order[scopes++] = (keyed){scope->first, (uint32_t)(scope - c->chart->scopes)};
        }
    sort_keyed(work->scope_order, scopes);
    for (uint32_t i = 0; i < scopes; i++)
        work->scopes[i] = c->chart->scopes[work->scope_order[i].index];
    return scopes;
}

static ALWAYS_INLINE void note_transition(instance_context *c, const chart_transition *transition)
{
    c->work.recent[c->taken++ % RECENT_TRANSITIONS] = transition->index;
    if (UNLIKELY(wants_report(c, STANCE_REPORT_TRANSITION)))
        queue_report(c, STANCE_REPORT_TRANSITION, 0, transition->index);
}

static NEVER_INLINE void take_any_transitions(instance_context *c, uint32_t count)
{
    const chart_transition **selected = c->work.selected;
    const chart_scope *scopes = count > 1 ? c->work.scopes : selected[0]->scopes;
    const uint32_t scope_count = count > 1 ? sort_scopes(c, count) : selected[0]->scope_count;
    for (uint32_t i = 0; i < count; i++)
        note_transition(c, selected[i]);
    c->watch_is_stale |= scope_count > 0;
    for (uint32_t i = scope_count; i-- > 0;)
        exit_scope(c, &scopes[i]);
    for (uint32_t i = 0; i < count; i++)
        run_actions(c, selected[i]->actions);
    for (uint32_t i = 0; i < scope_count; i++)
        enter_scope(c, &scopes[i]);
}

INTERNAL_ALWAYS_INLINE void take_transitions_here(instance_context *c, uint32_t count)
{
    const chart_transition *transition = *c->work.selected;
    if (BUILT_FOR_SIZE || UNLIKELY(count > 1 || !transition->has_path)) {
        take_any_transitions(c, count);
        return;
    }
    note_transition(c, transition);
    c->watch_is_stale = true;
    exit_region(c, transition->scopes->region, transition->scopes->first);
    run_actions(c, transition->actions);
    const chart_state *const *path = transition->scopes->path;
    do
        enter_state(c, *path);
    while (*++path);
}

INTERNAL NEVER_INLINE void take_transitions(instance_context *c, uint32_t count)
{
    take_transitions_here(c, count);
}

static bool has_active_child(const instance_context *c, const chart_state *state)
{
    for (uint32_t region = state->region; region < state->region + state->region_count; region++)
        if (c->record->leaves[region] > state->index)
            return true;
    return false;
}

INTERNAL void enter_missing_states(instance_context *c)
{
    uint32_t index = 0;
    c->record->flags &= (uint16_t)~RECORD_INCOMPLETE;
    do {
        const chart_state *state = &c->chart->states[index];
        if (!is_active(c, index)) {
            enter_scope(c, &(chart_scope){index, state->end, TABLE_NONE, index, .targets = {0, 0}});
            index = state->next_root;
            continue;
        }
        if (!has_active_child(c, state))
            enter_scope(c, &(chart_scope){index + 1, state->end, index, index, .targets = {0, 0}});
        index = next_expected_state(c, index);
    } while (index);
    if (!(c->record->flags & RECORD_DONE) && is_complete(c, 0))
        finish_chart(c);
}

INTERNAL void exit_all_states(instance_context *c)
{
    exit_scope(c, &(chart_scope){0, c->chart->states[0].end, TABLE_NONE, 0, .targets = {0, 0}});
}
