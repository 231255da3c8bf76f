// Raised and held events.
#include "runtime/step.h"

static bool grow_raised(step *s, uint32_t cells)
{
    stance_group *group = s->group;
    uint32_t capacity = 2 * cells;
    table_cell *grown =
        heap_grow(&group->heap, group->raised, (uint64_t)group->raised_capacity * sizeof *grown,
                  (uint64_t)capacity * sizeof *grown);
    if (!grown) {
        s->halt = STANCE_ERROR_MEMORY;
        return false;
    }
    group->raised = grown;
    group->raised_capacity = capacity;
    return true;
}

INTERNAL void raise_event(step *s, uint32_t cause, const table_cell *arguments, uint32_t count)
{
    uint32_t end = s->raised_end + 1 + count;
    // Those past the step limit would never be taken.
    if (s->raised_count > STEP_LIMIT || (end > s->group->raised_capacity && !grow_raised(s, end)))
        return;
    table_cell *letter = s->group->raised + s->raised_end;
    letter[0] = letter_head(cause, count);
    for (uint32_t i = 0; i < count; i++)
        letter[1 + i] = arguments[i];
    s->raised_end = end;
    s->raised_count++;
}

static size_t arguments_size(const step *s, uint32_t event)
{
    return s->chart->table.events[event].parameters.count * sizeof(table_cell);
}

static void release_event(step *s, uint32_t event)
{
    held_event *held = held_of(s, event);
    for (uint32_t i = 0; i < s->chart->buffered_count; i++) {
        held_event *other = held_of(s, s->chart->buffered[i]);
        other->rank -= other->rank > held->rank;
    }
    memset(held, 0, sizeof *held + arguments_size(s, event));
    s->record->held--;
}

INTERNAL void receive_event(step *s, uint32_t event)
{
    stance_time buffer = s->chart->table.events[event].buffer;
    if (s->record->held && s->chart->held_at[event] && held_of(s, event)->rank)
        release_event(s, event);
    s->parameters = s->group->work.parameters;
    uint32_t count = select_reactions(s, event);
    if (count) {
        take_transitions(s, count);
    } else if (buffer >= 0 && !(s->record->flags & RECORD_DONE)) {
        held_event *held = held_of(s, event);
        held->end = s->now + buffer;
        held->rank = ++s->record->held;
        memcpy(held->arguments, s->parameters, arguments_size(s, event));
    }
}

INTERNAL bool take_raised_event(step *s)
{
    if (!count_step(s))
        return false;
    const table_cell *letter = s->group->raised + s->raised_first;
    uint32_t cause = letter_tag(*letter), count = letter_words(*letter);
    s->raised_first += 1 + count;
    if (--s->raised_count == 0)
        drop_raised_events(s);
    if (cause != done_cause(s->chart)) {
        memcpy(s->group->work.parameters, letter + 1, count * sizeof *letter);
        receive_event(s, cause);
    } else if ((count = select_on_done(s, (uint32_t)letter[1])) != 0) {
        take_transitions(s, count);
    }
    return true;
}

INTERNAL uint32_t event_of_rank(const step *s, uint32_t rank)
{
    const uint32_t *event = s->chart->buffered;
    while (held_of(s, *event)->rank != rank)
        event++;
    return *event;
}

INTERNAL bool take_held_event(step *s)
{
    change_set concerns = 0;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        concerns |= leaf->held_changes;
    for (uint32_t rank = 1; concerns & s->untried && rank <= s->record->held; rank++) {
        uint32_t event = event_of_rank(s, rank);
        s->parameters = held_of(s, event)->arguments;
        uint32_t count = select_reactions(s, event);
        if (!count)
            continue;
        if (!count_step(s))
            return false;
        s->parameters = memcpy(s->group->work.parameters, s->parameters, arguments_size(s, event));
        release_event(s, event);
        take_transitions(s, count);
        return true;
    }
    s->untried = 0;
    return false;
}

INTERNAL stance_time expire_held_events(step *s, stance_time time)
{
    stance_time next = NEVER_DUE;
    for (uint32_t i = 0; s->record->held && i < s->chart->buffered_count; i++) {
        const held_event *held = held_of(s, s->chart->buffered[i]);
        if (held->rank && held->end < time)
            release_event(s, s->chart->buffered[i]);
        else if (held->rank && held->end < next)
            next = held->end + 1;
    }
    return next;
}
