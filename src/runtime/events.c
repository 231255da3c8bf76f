// Raised and held events.
#include "runtime/probe.h"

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
    // Those after a halt or past the step limit would never be taken.
    if (s->halt || s->raised_count > STEP_LIMIT || (end > s->group->raised_capacity && !grow_raised(s, end)))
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

// For a held event, plus 1, whose links are read. If only one event can be held, the header tells them.
static held_event *touch_held(step *s, uint32_t link)
{
    if (is_probe(s) && s->chart->buffered_count > 1)
        probe_bytes(s, s->chart->held_at[link - 1] + offsetof(held_event, older), 2 * sizeof(uint16_t));
    return held_of(s, link - 1);
}

static size_t held_size(const step *s, uint32_t event)
{
    return sizeof(held_event) + arguments_size(s, event);
}

static void release_event(step *s, uint32_t event)
{
    held_event *held = touch_held(s, event + 1);
    touch_held(s, held->older)->newer = held->newer;
    touch_held(s, held->newer)->older = held->older;
    if (oldest_held(s) == event)
        s->record->held = held->newer == event + 1 ? 0 : held->newer;
    note_overwriting(s, s->chart->held_at[event], held_size(s, event));
    memset(held, 0, held_size(s, event));
}

INTERNAL void hold_event(step *s, uint32_t event, stance_time end)
{
    uint16_t link = (uint16_t)(event + 1), oldest = s->record->held;
    uint16_t newest = oldest ? touch_held(s, oldest)->older : link;
    held_event *held = held_of(s, event);
    note_overwriting(s, s->chart->held_at[event], held_size(s, event));
    *held = (held_event){end, newest, oldest ? oldest : link, 0};
    memcpy(held->arguments, s->group->work.parameters, arguments_size(s, event));
    if (oldest)
        touch_held(s, oldest)->older = touch_held(s, newest)->newer = link;
    else
        s->record->held = link;
}

INTERNAL void receive_event(step *s, uint32_t event)
{
    stance_time buffer = s->chart->table.events[event].buffer;
    if (s->record->held && s->chart->held_at[event] && touch_held(s, event + 1)->newer)
        release_event(s, event);
    s->parameters = s->group->work.parameters;
    uint32_t count = select_reactions(s, event);
    if (count)
        take_transitions(s, count);
    else if (buffer >= 0 && !(s->record->flags & RECORD_DONE))
        hold_event(s, event, s->now + buffer);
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

INTERNAL bool take_held_event(step *s)
{
    change_set concerns = 0;
    for (const chart_state *leaf = first_leaf(s); leaf; leaf = next_leaf(s, leaf))
        concerns |= leaf->held_changes;
    note_lanes_with(s, LANE_HELD_CHANGES, s->untried);
    for (uint32_t event = oldest_held(s); concerns & s->untried && event != TABLE_NONE;
         event = next_held(s, event)) {
        s->parameters = touch_held(s, event + 1)->arguments;
        note_bytes(s, s->chart->held_at[event] + sizeof(held_event), arguments_size(s, event));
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
    for (uint32_t event = oldest_held(s), newer; event != TABLE_NONE; event = newer) {
        stance_time end = held_of(s, event)->end;
        newer = next_held(s, event);
        if (end < time)
            release_event(s, event);
        else if (end < next)
            next = end + 1;
    }
    return next;
}
