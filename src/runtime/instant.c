// One instant: settling and concluding, as the language's tick describes them.
#include "runtime/layers.h"

static bool take_when_transitions(step *s)
{
    change_set changed = s->changed;
    s->untried |= changed;
    s->unread |= changed;
    s->changed = 0;
    uint32_t count = changed & s->chart->when_changes ? select_whens(s, changed) : 0;
    if (!count || !count_step(s))
        return false;
    take_transitions(s, count);
    return true;
}

// For tests: as if everything had changed, and anything could be due.
static void forget_shortcuts(step *s)
{
    if (UNLIKELY(s->group->flags & STANCE_GROUP_NO_SLEEP)) {
        s->changed = CHANGED_ALL;
        s->edge_may_be_due = s->timer_may_be_due = true;
    }
}

INTERNAL bool settle_fully(step *s)
{
    bool any = false;
    while (!s->halt && (take_when_transitions(s) || (s->raised_count && take_raised_event(s)) ||
                        (s->record->held && take_held_event(s)))) {
        any = true;
        forget_shortcuts(s);
    }
    return any;
}

static void check_nevers(step *s)
{
    const table *t = &s->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++) {
        uint64_t bit = UINT64_C(1) << (i < 63 ? i : 63);
        if ((i >= 63 || !(s->broken & bit)) && evaluate(s, t->nevers[i].code)) {
            s->broken |= bit;
            report(s, STANCE_REPORT_ERROR, 0, i);
        }
    }
}

// The first of these that applies, as the language orders them. Each is asked only if it may have something
// to do.
static bool take_next_step(step *s)
{
    forget_shortcuts(s);
    if (s->edge_may_be_due && handle_next_edge(s))
        return true;
    if (settle(s))
        return true;
    if (s->timer_may_be_due && take_timer(s))
        return true;
    return (s->requests || has_unread_changes(s, s->chart->live_changes)) && commit_next_layer(s);
}

INTERNAL void conclude(step *s)
{
    while (!s->halt && take_next_step(s))
        continue;
    if (s->halt)
        return;
    if (s->has_action_fades)
        drop_requests(s);
    if (has_unread_changes(s, s->chart->live_changes))
        read_live_expressions(s);
    s->unread = 0;
    if (UNLIKELY(s->group->flags & STANCE_GROUP_CHECK_NEVER))
        check_nevers(s);
}

// The states whose transitions were taken last, or else the active leaves, in the file's order.
static uint32_t looping_states(const step *s, keyed *states)
{
    uint32_t count = 0, distinct = 0;
    for (; count < s->taken && count < RECENT_TRANSITIONS; count++)
        states[count] = (keyed){s->chart->transitions[s->recent[count]].source, s->recent[count]};
    for (const chart_state *leaf = first_leaf(s); !s->taken && leaf && count < RECENT_TRANSITIONS;
         leaf = next_leaf(s, leaf))
        states[count++] = (keyed){(uint64_t)(leaf - s->chart->states), TABLE_NONE};
    sort_keyed(states, count);
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || states[i].key != states[distinct - 1].key)
            states[distinct++] = states[i];
    return distinct;
}

// Appends ", " and a state's path. With `text` NULL it only measures.
static size_t name_state(const stance_chart *chart, uint32_t state, bool is_first, char *text, size_t at)
{
    const char *prefix = is_first ? "" : ", ", *own = state ? "" : chart->names[STANCE_ITEM_STATE][0].name;
    size_t before = text_length(prefix), length = text_length(own);
    if (text) {
        memcpy(text + at, prefix, before + 1);
        memcpy(text + at + before, own, length + 1);
    }
    at += before + length;
    return at + stance_chart_path(chart, state, text ? text + at : NULL, SIZE_MAX);
}

static void report_loop(step *s)
{
    static const char opening[] = "the chart loops without time passing, in these states: ";
    keyed states[RECENT_TRANSITIONS] = {{0}};
    uint32_t count = looping_states(s, states);
    size_t size = 0;
    for (uint32_t i = 0; i < count; i++)
        size = name_state(s->chart, (uint32_t)states[i].key, i == 0, NULL, size);
    stance_item line = {.file = ""};
    stance_chart_item(s->chart, STANCE_ITEM_TRANSITION, states[0].index, &line, sizeof line);
    stance_report error = {.time = s->now,
                           .instance = stance_instance_at(s->group, s->slot),
                           .user = s->group->columns.users[s->slot],
                           .name = opening,
                           .layer_name = "",
                           .file = line.file,
                           .kind = STANCE_REPORT_ERROR,
                           .index = STANCE_NO_INDEX,
                           .line = line.line,
                           .status = STANCE_ERROR_LOOP};
    char *text;
    if (!queue_spelled(&s->group->reports, &s->group->heap, &error, size, &text)) {
        s->halt = STANCE_ERROR_MEMORY;
        return;
    }
    size = 0;
    for (uint32_t i = 0; i < count; i++)
        size = name_state(s->chart, (uint32_t)states[i].key, i == 0, text, size);
}

INTERNAL void end_loop(step *s)
{
    if (wants_report(s, STANCE_REPORT_ERROR))
        report_loop(s);
    drop_raised_events(s);
    commit_all_requests(s);
    if (s->chart->burst_at)
        *PART(s, burst, s->chart->burst_at) = (burst){0};
}
