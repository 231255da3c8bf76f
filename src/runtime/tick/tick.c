// The tick, as `docs/language.md` describes it. Read it from the bottom up to go from the group to one step.
#include "runtime/tick/steps.h"

// ---- One instant ----

// It leaves `changed` as it is, for the other lines that those changes have turned.
static NEVER_INLINE bool run_turned_when(instance_context *c)
{
    if (!select_turned_when(c, c->changed) || !count_step(c))
        return false;
    set_latch(c, c->work.selected[0]->latch, true);
    take_transitions(c, 1);
    return true;
}

static ALWAYS_INLINE bool take_when_transitions(instance_context *c)
{
    if (UNLIKELY(c->changed & c->chart->early_changes)) {
        foresee_turns(c);
        if (run_turned_when(c))
            return true;
    }
    const change_set changed = c->changed;
    c->untried |= changed;
    leave_unread(c, changed);
    c->changed = c->always_changed;
    const uint32_t count = changed & c->chart->when_changes ? select_whens(c, changed) : 0;
    if (!count || !count_step(c))
        return false;
    take_transitions_here(c, count);
    return true;
}

static NEVER_INLINE bool take_settling_steps(instance_context *c)
{
    bool any = false;
    while (!c->halt && (take_when_transitions(c) || (c->raised_count && take_raised_event(c)) ||
                        (c->record->held && take_held_event(c))))
        any = true;
    return any;
}

// Returns whether it did anything.
static ALWAYS_INLINE bool settle(instance_context *c)
{
    const change_set changed = c->changed;
    if (changed & c->chart->when_changes || c->raised_count ||
        (c->record->held && (changed | c->untried) & c->chart->held_changes))
        return take_settling_steps(c);
    leave_unread(c, changed);
    c->changed = c->always_changed;
    return false;
}

// Takes each of the markers that a layer has fired as an event, whose parameter is the layer.
static NEVER_INLINE void take_markers(instance_context *c, const chart_layer *layer, uint32_t fired)
{
    for (uint32_t i = 0; i < fired && !c->halt; i++) {
        uint32_t cause = marker_cause(c->chart, c->work.markers[i]);
        *c->work.parameters = layer->index;
        c->parameters = c->work.parameters;
        uint32_t count = c->chart->causes >> cause % 64 & 1 ? select_reactions(c, cause) : 0;
        if (count && count_step(c))
            take_transitions(c, count);
        settle(c);
    }
}

static inline bool handle_due_edge(instance_context *c)
{
    const chart_layer *layer = layer_with_due_edge(c);
    c->edge_may_be_due = layer || c->requests; // a request hides its layer's edge
    const uint32_t fired = layer && count_step(c) ? handle_edge(c, layer) : 0;
    if (fired)
        take_markers(c, layer, fired);
    return layer != NULL;
}

static inline bool take_due_timer(instance_context *c)
{
    return c->chart->timer_count && first_timer(c)->due <= c->now && take_timer(c);
}

static ALWAYS_INLINE bool commit_next_layer(instance_context *c)
{
    const chart_layer *layer = c->requests || c->unread & c->chart->live_changes ? layer_to_commit(c) : NULL;
    const uint32_t fired = layer && count_step(c) ? commit_layer(c, layer) : 0;
    if (fired)
        take_markers(c, layer, fired);
    return layer != NULL;
}

static NEVER_INLINE void do_afterwork(instance_context *c)
{
    if (c->chart->has_waits)
        await_waits(c);
    if (c->chart->awaits_tests && c->has_checkpoint)
        await_playhead_tests(c);
    if (c->group->flags & STANCE_GROUP_CHECK_NEVER)
        check_nevers(c);
}

static NEVER_INLINE void conclude(instance_context *c)
{
    // Settling leaves nothing to settle, but edges go before timers.
    do {
        if (UNLIKELY(c->halt))
            return;
    } while ((c->edge_may_be_due && handle_due_edge(c)) || (settle(c) && (c->edge_may_be_due || c->halt)) ||
             (c->timer_may_be_due && take_due_timer(c)) || commit_next_layer(c));
    if (UNLIKELY(c->halt))
        return;
    if (UNLIKELY(c->has_leftovers))
        drop_requests(c);
    if (c->unread & c->chart->live_changes)
        keep_live_values(c);
    c->unread = 0;
    if (UNLIKELY(c->has_afterwork))
        do_afterwork(c);
}

// ---- One instance ----

// Returns how many words of the inbox it has used.
static NEVER_INLINE uint32_t take_inbox(instance_context *c)
{
    inbox_reader inbox = inbox_of(c->group, c->slot);
    need_checkpoint(c);
    if (UNLIKELY(c->record->flags & RECORD_INCOMPLETE)) {
        const pending_steps *pending = c->group->pending;
        inbox_reader late = inbox;
        if (pending)
            pending->deliver_reports(c, &inbox);
        enter_missing_states(c);
        while (pending && pending->take_late_message(c, &late))
            settle(c);
    }
    // After a halt, the reader may stand in the middle of a pending report.
    if (UNLIKELY(c->chart->has_groups) && !c->halt)
        rank_sent_events(c, inbox);
    for (settle(c); inbox.last && !c->halt; settle(c))
        take_sent_event(c, &inbox);
    return inbox.words_read;
}

// The instant at which the tick starts, where inputs and sent events arrive. Returns as take_inbox does.
static ALWAYS_INLINE uint32_t run_first_instant(instance_context *c)
{
    if (c->changed & c->chart->facing_changes)
        update_facings(c);
    uint32_t words_read = 0;
    if (c->group->columns.inboxes[c->slot] || c->has_checkpoint)
        words_read = take_inbox(c);
    else if (!c->changed)
        return 0;
    conclude(c);
    // What the game sets going is no loop of the chart.
    if ((c->steps | words_read) && c->chart->burst_at)
        *PART(c, burst, c->chart->burst_at) = (burst){0};
    return words_read;
}

static NEVER_INLINE void run_later_instant(instance_context *c, stance_time time)
{
    need_checkpoint(c);
    if (c->record->held)
        expire_held_events(c, time);
    if (UNLIKELY(c->chart->flows) && time > c->now)
        move_layers(c, time);
    c->now = time > c->now ? time : c->now;
    if (UNLIKELY(c->chart->awaits_tests) && (playhead_test_due(c) <= c->now || layer_with_due_edge(c)))
        c->changed |= CHANGED_ELAPSED;
    c->steps = 0;
    c->edge_may_be_due = c->timer_may_be_due = true;
    if (c->chart->timer_count)
        pass_thresholds(c);
    if (c->chart->burst_at)
        count_instant(c);
    conclude(c);
}

typedef struct {
    split_time reach;      // the group's time plus `dt`, to which the clocks move
    const split_time *end; // the group's time afterwards, which is not `reach` if one instance ticks alone
    uint32_t deadline;     // that the tick reaches
} tick;

// For an instance whose clock does not keep step with the group's. It sets `*end` to
// what the clock reads, and returns whether the instance has ticked.
static NEVER_INLINE bool end_unusual_tick(const tick *t, instance_context *c, stance_time *end)
{
    stance_group *group = c->group;
    clock_reading start = read_clock(c->record, &group->now), reached = read_clock(c->record, &t->reach);
    if (c->halt == STANCE_ERROR_LOOP) {
        end_loop(c);
        reached.time = c->now;
    }
    note_outcome(c, c->halt);
    if (c->halt == STANCE_ERROR_MEMORY) {
        undo_wake(c);
        write_clock(c->record, t->end, start);
        wake_afresh(group, c->slot);
        return false;
    }
    write_clock(c->record, t->end, reached);
    *end = reached.time;
    return true;
}

static ALWAYS_INLINE void tick_instance(const tick *t, instance_context *c, uint32_t slot)
{
    wake(c, slot);
    if (UNLIKELY(c->chart->flows))
        clear_travels(c->chart, c->bytes);
    stance_time end = clock_time(c->record, &t->reach);
    uint32_t words_read = run_first_instant(c);
    stance_time due;
    while ((due = next_due(c)) <= end && !c->halt)
        run_later_instant(c, due);
    if (UNLIKELY(c->record->held) && !c->halt) {
        stance_time expiry = expire_held_events(c, end);
        due = expiry < due ? expiry : due;
    }
    if (UNLIKELY(c->chart->flows) && !c->halt && move_layers(c, end))
        due = end;
    if (UNLIKELY(c->halt || t->end != &t->reach || end == TABLE_TIME_LIMIT) && !end_unusual_tick(t, c, &end))
        return;
    if (words_read)
        inbox_discard(c->group, c->slot, words_read);
    fall_asleep(c, due, end, t->end);
}

// ---- The group ----

static ALWAYS_INLINE void prefetch_instance(const stance_group *group, uint32_t slot)
{
    enum { FEW_LINES = 4, MANY_LINES = 9, FEW_BYTES = 256 };
    if (group->chart->record_size <= FEW_BYTES)
        prefetch_record(group, slot, FEW_LINES);
    else
        prefetch_record(group, slot, MANY_LINES);
    PREFETCH(record_bytes(group, slot + 1) - 1);
    PREFETCH(&group->columns.users[slot]);
    PREFETCH(&group->columns.inboxes[slot]);
    PREFETCH(&group->columns.outgoing[slot]);
    PREFETCH(&group->columns.generations[slot]);
}

// It overwrites `slots`.
static NEVER_INLINE void tick_instances(const tick *t, stance_group *group, uint32_t *slots, uint32_t count)
{
    enum { LOOK_AHEAD = 6 };
    instance_context *c = &group->context;
    group->wakes += count;
    if (!BUILT_FOR_SIZE && group->unsteady_changes != UINT32_MAX)
        count = take_simple_inputs(group, slots, count, t->deadline);
    const uint32_t *end = slots + count,
                   *ahead = is_crowd(group) && count > LOOK_AHEAD ? slots + LOOK_AHEAD : end;
    for (const uint32_t *first = slots; first < ahead && is_crowd(group); first++)
        prefetch_instance(group, *first);
    for (; slots < end; slots++) {
        if (ahead < end)
            prefetch_instance(group, *ahead++);
        tick_instance(t, c, *slots);
    }
}

// `slot` is TABLE_NONE if all instances tick.
static inline stance_status begin_tick(stance_group *group, uint32_t slot, stance_time dt)
{
    if (UNLIKELY(group->stepping | group->calling_back))
        return STANCE_ERROR_BUSY;
    if (UNLIKELY((uint64_t)dt > TABLE_TICK_LIMIT || group->now.time + dt > TABLE_TIME_LIMIT))
        return dt < 0 ? STANCE_ERROR_ARGUMENT : STANCE_ERROR_LIMIT;
    if (group->reports.read)
        queue_recycle(&group->reports);
    tell_observers(group, SEEN_TICK_START, slot);
    group->context.outcome = STANCE_OK;
    set_stepping(group, true);
    return STANCE_OK;
}

static inline stance_status end_tick(stance_group *group, uint32_t slot)
{
    stance_status outcome = group->context.outcome;
    set_stepping(group, false);
    tell_observers(group, SEEN_TICK_END, slot);
    if (group->reports.size)
        call_back(group);
    return outcome;
}

static NEVER_INLINE stance_status tick_group(stance_group *group, stance_time dt)
{
    enum { ENOUGH_AWAKE = 128 };
    stance_status status = group ? begin_tick(group, TABLE_NONE, dt) : STANCE_ERROR_ARGUMENT;
    if (status)
        return status;
    const stance_time time = group->now.time + dt;
    tick t = {split_group_time(time), &t.reach, 0};
    bool wakes_all = (group->now.time ^ time) >> EPOCH_BITS || group->context.always_changed;
    t.deadline = wakes_all ? DEADLINE_NEXT_EPOCH : deadline_after(0, &t.reach);
    uint32_t awake[ENOUGH_AWAKE + SCAN_SLOTS];
    for (uint32_t first = 0, end, count = 0; first < group->slots; first = end) {
        end = group->slots - first < SCAN_SLOTS ? group->slots : first + SCAN_SLOTS;
        if (group->outdated | group->bound_conditions | group->has_bound_columns)
            read_inputs(group, first, end);
        count += find_awake(&group->columns, first, end, t.deadline, awake + count);
        // A long list lets the machine fetch the next records while it works on one.
        if (count >= ENOUGH_AWAKE || (count && end == group->slots)) {
            tick_instances(&t, group, awake, count);
            count = 0;
        }
    }
    group->outdated = 0;
    group->now = split_group_time(time);
    return end_tick(group, TABLE_NONE);
}

stance_status stance_tick(stance_group *group, stance_time dt)
{
    if (BUILT_FOR_SIZE || !group || !lone_instance_sleeps(group, dt))
        return tick_group(group, dt);
    group->now = split_group_time(group->now.time + dt);
    return STANCE_OK;
}

stance_status stance_tick_instance(stance_instance instance, stance_time dt)
{
    stance_group *group = instance.group;
    stance_status status =
        instance_is_alive(instance) ? begin_tick(group, instance.slot, dt) : STANCE_ERROR_STALE;
    if (status)
        return status;
    read_inputs(group, instance.slot, instance.slot + 1);
    tick_instances(&(tick){split_group_time(group->now.time + dt), &group->now, DEADLINE_FREE}, group,
                   &(uint32_t){instance.slot}, 1);
    return end_tick(group, instance.slot);
}
