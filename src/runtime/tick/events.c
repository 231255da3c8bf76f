// Sent, raised and held events.
#include "runtime/tick/steps.h"

static NEVER_INLINE bool grow_raised(instance_context *c, uint32_t cells)
{
    stance_group *group = c->group;
    uint32_t capacity = 2 * cells;
    table_cell *grown =
        heap_grow(&group->heap, group->raised, (uint64_t)group->raised_capacity * sizeof *grown,
                  (uint64_t)capacity * sizeof *grown);
    if (!grown) {
        c->halt = STANCE_ERROR_MEMORY;
        return false;
    }
    group->raised = grown;
    group->raised_capacity = capacity;
    return true;
}

INTERNAL void raise_event(instance_context *c, uint32_t cause, const table_cell *arguments, uint32_t count)
{
    uint32_t end = c->raised_end + 1 + count;
    // Those after a halt or past the step limit would never be taken.
    if (c->halt || c->raised_count > STEP_LIMIT || (end > c->group->raised_capacity && !grow_raised(c, end)))
        return;
    table_cell *message = c->group->raised + c->raised_end;
    message[0] = message_head(cause, count);
    for (uint32_t i = 0; i < count; i++)
        message[1 + i] = arguments[i];
    c->raised_end = end;
    c->raised_count++;
}

static size_t arguments_size(const instance_context *c, uint32_t event)
{
    return c->chart->table.events[event].parameters.count * sizeof(table_cell);
}

// `other` is the number of lines that take it, or the event that displaces it plus 1.
static NEVER_INLINE void tell_fate(instance_context *c, uint32_t kind, uint32_t event, uint32_t other)
{
    // A load also holds and displaces events, but in a draft.
    if (!c->group->stepping)
        return;
    need_checkpoint(c);
    queue_report(c, kind, kind == STANCE_REPORT_DISCARDED ? other : 0, event);
    show_observers(c->group, (sighting){SEEN_EVENT, c->slot, kind, event, other, evaluate_code});
}

static inline void report_fate(instance_context *c, uint32_t kind, uint32_t event, uint32_t other)
{
    if (UNLIKELY(wants_report(c, kind)))
        tell_fate(c, kind, event, other);
}

static void release_event(instance_context *c, uint32_t event)
{
    held_event *held = held_of(c, event);
    c->watch_is_stale = true;
    held_of(c, held->older - 1U)->newer = held->newer;
    held_of(c, held->newer - 1U)->older = held->older;
    if (oldest_held(c) == event)
        c->record->held = held->newer == event + 1 ? 0 : held->newer;
    memset(held, 0, sizeof *held + arguments_size(c, event));
}

INTERNAL void hold_event(instance_context *c, uint32_t event, stance_time end)
{
    uint16_t link = (uint16_t)(event + 1), oldest = c->record->held;
    uint16_t newest = oldest ? held_of(c, oldest - 1U)->older : link;
    held_event *held = held_of(c, event);
    c->watch_is_stale = true;
    *held = (held_event){end, newest, oldest ? oldest : link, 0};
    memcpy(held->arguments, c->work.parameters, arguments_size(c, event));
    if (oldest)
        held_of(c, oldest - 1U)->older = held_of(c, newest - 1U)->newer = link;
    else
        c->record->held = link;
}

INTERNAL void discard_held_event(instance_context *c, uint32_t event, uint32_t newcomer)
{
    if (!c->chart->held_at[event] || !held_of(c, event)->newer)
        return;
    report_fate(c, STANCE_REPORT_DISCARDED, event, newcomer + 1);
    release_event(c, event);
}

static uint32_t group_of_event(const instance_context *c, uint32_t event)
{
    return c->chart->table.events[event].group;
}

INTERNAL_INLINE void make_way_for_event(instance_context *c, uint32_t event)
{
    if (group_of_event(c, event) == TABLE_NONE) {
        discard_held_event(c, event, event);
        return;
    }
    for (uint32_t held = oldest_held(c), newer; held != TABLE_NONE; held = newer) {
        newer = next_held(c, held);
        if (group_of_event(c, held) == group_of_event(c, event))
            discard_held_event(c, held, event);
    }
}

// Takes, holds or drops an event whose arguments are in the workspace's `parameters`.
static void receive_event(instance_context *c, uint32_t event)
{
    stance_time buffer = c->chart->table.events[event].buffer;
    make_way_for_event(c, event);
    c->parameters = c->work.parameters;
    uint32_t count = select_reactions(c, event);
    bool holds = buffer >= 0 && !(c->record->flags & RECORD_DONE);
    if (UNLIKELY(c->group->wanted_reports & STANCE_REPORTS_EVENTS))
        report_fate(c,
                    count   ? STANCE_REPORT_TAKEN
                    : holds ? STANCE_REPORT_HELD
                            : STANCE_REPORT_IGNORED,
                    event, count);
    if (count)
        take_transitions(c, count);
    else if (holds)
        hold_event(c, event, c->now + buffer);
}

// The first pass clears what an earlier inbox has left.
INTERNAL void rank_sent_events(instance_context *c, inbox_reader inbox)
{
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (inbox_reader reader = inbox; reader.last;) {
            table_cell head = inbox_read(&reader);
            uint32_t event = message_tag(head), group = group_of_event(c, event);
            if (group != TABLE_NONE && (pass == 0 || event < c->work.first_sent[group]))
                c->work.first_sent[group] = event;
            for (uint32_t i = 0; i < message_words(head); i++)
                inbox_read(&reader);
        }
    }
}

INTERNAL_INLINE void take_sent_event(instance_context *c, inbox_reader *inbox)
{
    table_cell head = inbox_read(inbox);
    for (uint32_t i = 0; i < message_words(head); i++)
        c->work.parameters[i] = inbox_read(inbox);
    c->steps = 0;
    uint32_t event = message_tag(head), group = group_of_event(c, event);
    if (group == TABLE_NONE || c->work.first_sent[group] == event)
        receive_event(c, event);
    else
        report_fate(c, STANCE_REPORT_DISCARDED, event, c->work.first_sent[group] + 1);
}

INTERNAL bool take_raised_event(instance_context *c)
{
    if (!count_step(c))
        return false;
    const table_cell *message = c->group->raised + c->raised_first;
    uint32_t cause = message_tag(*message), count = message_words(*message);
    c->raised_first += 1 + count;
    if (--c->raised_count == 0)
        drop_raised_events(c);
    if (cause != done_cause(c->chart)) {
        memcpy(c->work.parameters, message + 1, count * sizeof *message);
        receive_event(c, cause);
    } else if ((count = select_on_done(c, (uint32_t)message[1])) != 0) {
        take_transitions(c, count);
    }
    return true;
}

INTERNAL bool take_held_event(instance_context *c)
{
    change_set concerns = 0;
    for (const chart_state *leaf = first_leaf(c); leaf; leaf = next_leaf(c, leaf))
        concerns |= leaf->held_changes;
    for (uint32_t event = oldest_held(c); concerns & c->untried && event != TABLE_NONE;
         event = next_held(c, event)) {
        c->parameters = held_of(c, event)->arguments;
        uint32_t count = select_reactions(c, event);
        if (!count)
            continue;
        if (!count_step(c))
            return false;
        c->parameters = memcpy(c->work.parameters, c->parameters, arguments_size(c, event));
        release_event(c, event);
        report_fate(c, STANCE_REPORT_TAKEN, event, count);
        take_transitions(c, count);
        return true;
    }
    c->untried = 0;
    return false;
}

_Static_assert(TABLE_ITEM_LIMIT <= UINT16_MAX, "an event and its place share an index");

// Each is reported at the last moment of its buffer, in the order of those, so however time is cut. Of two
// that end together the older goes first, and so its place among them stands above the event in the index.
INTERNAL stance_time expire_held_events(instance_context *c, stance_time time)
{
    const stance_time now = c->now;
    stance_time next = NEVER_DUE;
    keyed *ended = c->work.ended_events;
    uint32_t count = 0;
    for (uint32_t event = oldest_held(c); event != TABLE_NONE; event = next_held(c, event)) {
        const stance_time end = held_of(c, event)->end;
        if (end >= time) {
            next = end < next ? end + 1 : next;
        } else {
            ended[count] = (keyed){(uint64_t)end, count << 16 | event};
            count++;
        }
    }
    sort_keyed(ended, count);
    for (; count; count--, ended++) {
        const uint32_t event = (uint16_t)ended->index;
        need_checkpoint(c);
        c->now = (stance_time)ended->key;
        c->parameters = held_of(c, event)->arguments;
        report_fate(c, STANCE_REPORT_EXPIRED, event, 0);
        release_event(c, event);
    }
    c->now = now;
    return next;
}
