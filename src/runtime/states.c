// Exits and enters states, in SCXML's order.
#include "runtime/layers.h"

INTERNAL uint32_t child_toward(const stance_chart *chart, uint32_t state, uint32_t descendant)
{
    while (chart->states[descendant].parent != state)
        descendant = chart->states[descendant].parent;
    return descendant;
}

// The next state in the file's order that is active, or is a region and should be. 0 at the end.
static uint32_t next_expected_state(const step *s, uint32_t index)
{
    const chart_state *state = &s->chart->states[index];
    uint32_t deepest = s->record->lanes[state->lane];
    if (state->end == index + 1 || !is_active(s, index))
        return state->next_region;
    if (state->kind == TABLE_PARALLEL)
        return index + 1;
    return deepest == index ? state->next_region : child_toward(s->chart, index, deepest);
}

INTERNAL uint32_t next_active_state(const step *s, uint32_t state)
{
    do
        state = next_expected_state(s, state);
    while (state && !is_active(s, state));
    return state;
}

INTERNAL bool is_complete(const step *s, uint32_t state)
{
    const chart_state *states = s->chart->states;
    for (const chart_state *leaf = &states[s->record->lanes[states[state].lane]];;
         leaf = next_leaf(s, leaf)) {
        if (leaf->kind != TABLE_FINAL || leaf->done_up_to > state)
            return false;
        if (!leaf->next_region || leaf->next_region >= states[state].end)
            return true;
    }
}

static void finish_chart(step *s)
{
    rule_out_reflex(s);
    s->record->flags |= RECORD_DONE;
    uint32_t index = 0;
    do {
        const chart_state *state = &s->chart->states[index];
        for (uint32_t i = 0; i < state->timers.count; i++)
            cancel_timer(s, state_timer(s->chart, state, i));
    } while ((index = next_active_state(s, index)) != 0);
    drop_raised_events(s);
    expire_held_events(s, NEVER_DUE);
    report(s, STANCE_REPORT_DONE, 0, 0);
}

static void raise_done(step *s, const chart_state *final)
{
    const chart_state *states = s->chart->states;
    note_lanes_of(s, final->done_up_to);
    for (uint32_t state = final->parent;; state = states[state].parent) {
        // A later region that is not final saves the search.
        bool unfinished = final->next_region && final->next_region < states[state].end &&
                          next_leaf(s, final)->kind != TABLE_FINAL;
        if (state != final->parent && (unfinished || !is_complete(s, state)))
            return;
        if (state == 0) {
            finish_chart(s);
            return;
        }
        raise_event(s, done_cause(s->chart), &(table_cell){state}, 1);
        if (state == final->done_up_to)
            return;
    }
}

static void do_entry_work(step *s, const chart_state *state)
{
    run_actions(s, state->entry);
    for (uint32_t i = 0; i < state->timers.count; i++)
        start_timer(s, state_timer(s->chart, state, i));
    if (state->kind == TABLE_FINAL)
        raise_done(s, state);
}

static inline void activate(step *s, const chart_state *state, uint32_t index)
{
    s->record->lanes[state->lane] = (uint16_t)index;
    s->facts |= state->fact;
    s->changed |= state->entry_changes;
    if (state->owns_entry_time)
        *PART(s, stance_time, state->entered_at) = s->now;
}

static void enter_state(step *s, uint32_t index)
{
    const chart_state *state = &s->chart->states[index];
    activate(s, state, index);
    if (index)
        report(s, STANCE_REPORT_ENTER, 0, index);
    else
        s->record->flags |= RECORD_STARTED;
    do_entry_work(s, state);
}

static NEVER_INLINE void do_exit_work(step *s, const chart_state *state)
{
    run_actions(s, state->exit);
    if (state->layer != TABLE_NONE && s->group->work.requests[state->layer].kind != REQUEST_STOP)
        request_stop(s, state->layer, 0);
    for (uint32_t i = 0; i < state->timers.count; i++)
        cancel_timer(s, state_timer(s->chart, state, i));
}

// Returns what its lane then holds.
static inline uint32_t deactivate(step *s, const chart_state *state)
{
    s->facts &= ~state->fact;
    s->changed |= state->fact;
    return s->record->lanes[state->lane] = state->lane_parent;
}

static void exit_state(step *s, uint32_t index)
{
    const chart_state *state = &s->chart->states[index];
    if (index)
        report(s, STANCE_REPORT_EXIT, 0, index);
    do_exit_work(s, state);
    deactivate(s, state);
    if (!index)
        s->record->flags &= (uint16_t)~RECORD_STARTED;
}

// Adds the states that it exits to the `count` in the workspace's `exited`, and returns the sum.
static uint32_t exit_scope(step *s, const chart_scope *scope, uint32_t count)
{
    const chart_state *root = &s->chart->states[scope->root];
    uint32_t *exited = s->group->work.exited;
    note_lanes_of(s, scope->root);
    for (uint32_t lane = root->lane + root->lane_count; lane-- > root->lane;)
        for (uint32_t state; (state = s->record->lanes[lane]) != 0 && state >= scope->first;)
            exit_state(s, exited[count++] = state);
    if (scope->first == 0 && is_active(s, 0))
        exit_state(s, exited[count++] = 0);
    return count;
}

static uint16_t *touch_history(step *s, const chart_history *history)
{
    note_bytes(s, history->at, history->lane_count * sizeof(uint16_t));
    return PART(s, uint16_t, history->at);
}

static void remember(step *s, const chart_state *state, uint32_t child)
{
    for (uint32_t i = state->histories.first; i < state->histories.first + state->histories.count; i++) {
        uint32_t index = s->chart->state_histories[i];
        uint16_t *memory = touch_history(s, &s->chart->histories[index]);
        if (s->chart->table.histories[index].deep)
            memcpy(memory, s->record->lanes + state->lane, state->lane_count * sizeof *memory);
        else
            *memory = (uint16_t)child;
    }
}

static void record_histories(step *s, const chart_scope *scope)
{
    const chart_state *states = s->chart->states, *root = &states[scope->root];
    for (uint32_t lane = root->lane; lane < root->lane + root->lane_count; lane++)
        for (uint32_t child = s->record->lanes[lane]; child > scope->first; child = states[child].parent) {
            const chart_state *parent = &states[states[child].parent];
            if (parent->lane != lane || states[child].parent < scope->first)
                break;
            remember(s, parent, child);
        }
}

// The targets that are still to be reached, the first in the file on top.
typedef struct {
    keyed *bottom, *top;
} target_stack;

static void push_targets(const step *s, target_stack *targets, table_range range)
{
    for (uint32_t i = range.count; i-- > 0;)
        *targets->top++ = s->chart->targets[range.first + i];
}

static void push_history(step *s, target_stack *targets, const chart_history *history)
{
    const uint16_t *memory = touch_history(s, history);
    const keyed *before = targets->top;
    for (uint32_t lane = history->lane_count; lane-- > 0;)
        if (memory[lane])
            *targets->top++ = (keyed){memory[lane], memory[lane]};
    if (targets->top == before)
        push_targets(s, targets, history->targets);
}

static bool has_target_before(const target_stack *targets, uint32_t end)
{
    return targets->top > targets->bottom && targets->top[-1].key < end;
}

// The first child to enter, or 0 for a leaf.
static uint32_t choose_child(step *s, target_stack *targets, uint32_t index)
{
    const stance_chart *chart = s->chart;
    const chart_state *state = &chart->states[index];
    targets->top -= has_target_before(targets, index + 1) && targets->top[-1].index == index;
    if (state->initial.count && !has_target_before(targets, state->end))
        push_targets(s, targets, state->initial);
    while (has_target_before(targets, index + 1)) {
        targets->top--;
        push_history(s, targets, &chart->histories[targets->top->index - chart->table.count[TABLE_STATES]]);
    }
    if (state->end == index + 1)
        return 0;
    if (state->kind == TABLE_PARALLEL || !has_target_before(targets, state->end))
        return index + 1;
    return child_toward(chart, index, (uint32_t)targets->top[-1].key);
}

static void enter_scope(step *s, const chart_scope *scope)
{
    target_stack targets = {s->group->work.targets, s->group->work.targets};
    push_targets(s, &targets, scope->targets);
    uint32_t state = scope->domain == TABLE_NONE ? scope->first : choose_child(s, &targets, scope->domain);
    if (scope->first == scope->end)
        return;
    do {
        enter_state(s, state);
        uint32_t child = choose_child(s, &targets, state);
        state = child ? child : s->chart->states[state].next_region;
    } while (state && state < scope->end);
}

// Lists the scopes of the selected transitions in the file's order, and returns how many there are.
static uint32_t gather_scopes(step *s, uint32_t count)
{
    const workspace *work = &s->group->work;
    uint32_t scopes = 0;
    bool sorted = true;
    for (uint32_t i = 0; i < count; i++) {
        table_range range = s->chart->transitions[work->selected[i]].scopes;
        s->recent[s->taken++ % RECENT_TRANSITIONS] = work->selected[i];
        if (wants_report(s, STANCE_REPORT_TRANSITION))
            report(s, STANCE_REPORT_TRANSITION, 0, work->selected[i]);
        for (uint32_t scope = range.first; scope < range.first + range.count; scope++) {
            uint32_t first = s->chart->scopes[scope].first;
            if (first == s->chart->scopes[scope].end)
                continue;
            sorted &= scopes == 0 || work->scopes[scopes - 1].key < first;
            work->scopes[scopes++] = (keyed){first, scope};
        }
    }
    if (!sorted)
        sort_keyed(work->scopes, scopes);
    return scopes;
}

static NEVER_INLINE void take_any_transitions(step *s, uint32_t count)
{
    const stance_chart *chart = s->chart;
    const workspace *work = &s->group->work;
    uint32_t scopes = gather_scopes(s, count), exited = 0;
    for (uint32_t i = scopes; i-- > 0;) {
        const chart_scope *scope = &chart->scopes[work->scopes[i].index];
        if (chart->states[scope->root].has_history_inside)
            record_histories(s, scope);
        exited = exit_scope(s, scope, exited);
    }
    for (uint32_t i = 0; i < count; i++)
        if (chart->transitions[work->selected[i]].actions.count)
            run_actions(s, chart->transitions[work->selected[i]].actions);
    // Only now, since a block may read the `elapsed` of a state that it has left.
    for (uint32_t i = 0; i < exited; i++)
        if (chart->states[work->exited[i]].owns_entry_time)
            *PART(s, stance_time, chart->states[work->exited[i]].entered_at) = 0;
    for (uint32_t i = 0; i < scopes; i++)
        enter_scope(s, &chart->scopes[work->scopes[i].index]);
}

// The fast path beside take_any_transitions.
static void follow_route(step *s, const chart_transition *transition)
{
    const chart_state *states = s->chart->states;
    const uint16_t *route = s->chart->routes + transition->route.first,
                   *end = route + transition->route.count;
    uint32_t index = s->record->lanes[states[*route].lane], first = transition->exits_from;
    note_lanes_of(s, *route);
    do {
        const chart_state *state = &states[index];
        if (state->has_exit_work)
            do_exit_work(s, state);
        if (state->owns_entry_time)
            *PART(s, stance_time, state->entered_at) = 0;
        index = deactivate(s, state);
    } while (index >= first);
    if (transition->actions.count)
        run_actions(s, transition->actions);
    do {
        const chart_state *state = &states[*route];
        activate(s, state, *route);
        if (state->only_play)
            request_bare_play(s, state->only_play - 1);
        else if (state->has_entry_work)
            do_entry_work(s, state);
    } while (++route < end);
}

INTERNAL void take_transitions(step *s, uint32_t count)
{
    uint32_t first = s->group->work.selected[0];
    const chart_transition *transition = &s->chart->transitions[first];
    if (!HAS_FAST_PATHS || count > 1 || !transition->route.count || !s->group->takes_short_ways) {
        take_any_transitions(s, count);
        return;
    }
    s->recent[s->taken++ % RECENT_TRANSITIONS] = first;
    follow_route(s, transition);
}

INTERNAL void enter_missing_states(step *s)
{
    uint32_t index = 0;
    s->record->flags &= (uint16_t)~RECORD_INCOMPLETE;
    do {
        const chart_state *state = &s->chart->states[index];
        if (!is_active(s, index))
            enter_scope(s, &(chart_scope){index, state->end, TABLE_NONE, index, {0, 0}});
        else if (state->kind != TABLE_PARALLEL && s->record->lanes[state->lane] == index)
            enter_scope(s, &(chart_scope){index + 1, state->end, index, index, {0, 0}});
    } while ((index = next_expected_state(s, index)) != 0);
    if (!(s->record->flags & RECORD_DONE) && is_complete(s, 0))
        finish_chart(s);
}

INTERNAL void exit_all_states(step *s)
{
    exit_scope(s, &(chart_scope){0, s->chart->states[0].end, TABLE_NONE, 0, {0, 0}}, 0);
}
