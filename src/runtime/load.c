// Reads a save into a chart that may have been edited since: its values, states, timers, histories and
// events.
#include "runtime/audit.h"
#include "runtime/save.h"

// A timer that the save does not have, until it is started.
#define TIMER_IS_NEW INT64_MIN

static void post_word(save_reader *r, table_cell word)
{
    r->mail_words++;
    if (r->delivers)
        mail_append(r->draft.group, r->slot, word);
}

INTERNAL void post_notice(save_reader *r, uint32_t kind, const char *layer, const char *name)
{
    size_t layer_size = text_length(layer) + 1, size = layer_size + text_length(name) + 1;
    post_word(
        r, letter_head(NOTICE_TAG + kind, (uint32_t)((size + sizeof(table_cell) - 1) / sizeof(table_cell))));
    for (size_t at = 0; at < size;) {
        table_cell word = 0;
        for (size_t i = 0; i < sizeof word && at < size; i++, at++)
            memcpy((char *)&word + i, at < layer_size ? layer + at : name + (at - layer_size), 1);
        post_word(r, word);
    }
}

typedef struct {
    stance_value value;
    stance_id enum_id;
} saved_value;

static saved_value read_typed(save_reader *r)
{
    const table *t = &r->draft.chart->table;
    table_type type = (table_type)read_number(&r->reader, STANCE_ENUM);
    if (type == STANCE_ENUM) {
        stance_id enum_id = read_id(r);
        return (saved_value){stance_enum(read_id(r)), enum_id};
    }
    table_cell cell = read_signed(&r->reader, TABLE_TIME_LIMIT);
    r->reader.failed |= !table_cell_fits(t, type, cell);
    return (saved_value){chart_value_of_cell(r->draft.chart, type, cell), 0};
}

static void write_draft_value(step *draft, const chart_value *value, table_cell cell)
{
    if (value->home == HOME_FACT)
        draft->facts = with_bit(draft->facts, value->at, cell != 0);
    else
        write_words(value->home == HOME_PLANE ? draft->planes + value->at : PART(draft, uint32_t, value->at),
                    1, value->type, cell);
}

static void read_values(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    for (uint32_t i = 0; i < chart->table.count[TABLE_VALUES]; i++)
        write_draft_value(&r->draft, &chart->values[i], chart->table.values[i].initial);
    for (uint32_t left = read_count(r); left; left--) {
        uint32_t index = read_item(r, STANCE_ITEM_VALUE),
                 sectors = (uint32_t)read_number(&r->reader, UINT32_MAX);
        saved_value saved = read_typed(r);
        stance_item item;
        table_cell cell;
        if (stance_chart_item(chart, STANCE_ITEM_VALUE, index, &item, sizeof item) == STANCE_OK &&
            (!(item.flags & STANCE_IS_FACING) || item.count == sectors) &&
            chart_cell_of_value(chart, chart->values[index].type, &saved.value, &cell) == STANCE_OK)
            write_draft_value(&r->draft, &chart->values[index], cell);
    }
}

// Adds a state and its ancestors below `root` to lanes that start at the first of `root`, unless a sibling of
// one of them is there already.
static bool add_to_lanes(const stance_chart *chart, uint32_t root, uint16_t *lanes, uint32_t state)
{
    uint32_t path[TABLE_DEPTH_LIMIT], depth = 0;
    for (; state != root; state = chart->states[state].parent)
        path[depth++] = state;
    while (depth--) {
        const chart_state *added = &chart->states[path[depth]];
        uint16_t *deepest = &lanes[added->lane - chart->states[root].lane];
        if (*deepest == 0 || *deepest == added->parent)
            *deepest = (uint16_t)path[depth];
        else if (!state_holds(chart, path[depth], *deepest))
            return false;
    }
    return true;
}

// `timer` is the one in the same place in the new chart, or NULL.
static void read_timer(save_reader *r, const chart_transition *timer)
{
    step *s = &r->draft;
    bool repeats = read_number(&r->reader, 1), runs = read_number(&r->reader, 1);
    stance_time start = runs ? read_time(r, s->now) : 0,
                due = runs ? read_time(r, 2 * TABLE_TIME_LIMIT) : NEVER_DUE;
    if (!timer || timer->repeats != repeats)
        return;
    *timer_due(s, timer) = runs && !timer->started_at ? start + timer->delay : due;
    if (timer->started_at)
        *PART(s, stance_time, timer->started_at) = start;
}

static void read_state(save_reader *r)
{
    step *s = &r->draft;
    uint32_t index = read_item(r, STANCE_ITEM_STATE);
    stance_time entered = read_time(r, s->now);
    const chart_state *state = index != TABLE_NONE && add_to_lanes(s->chart, 0, s->record->lanes, index)
                                   ? &s->chart->states[index]
                                   : NULL;
    uint32_t timers = state ? state->timers.count : 0;
    if (state && state->owns_entry_time)
        *PART(s, stance_time, state->entered_at) = entered;
    for (uint32_t i = 0; i < timers; i++)
        *timer_due(s, state_timer(s->chart, state, i)) = TIMER_IS_NEW;
    for (uint32_t i = 0, saved = read_count(r); i < saved && !r->reader.failed; i++)
        read_timer(r, i < timers ? state_timer(s->chart, state, i) : NULL);
}

static uint32_t find_history(const stance_chart *chart, uint32_t parent, stance_id id)
{
    table_range histories = parent == TABLE_NONE ? (table_range){0} : chart->states[parent].histories;
    for (const uint32_t *index = chart->state_histories + histories.first; histories.count--; index++)
        if (table_id(table_name(&chart->table, chart->table.histories[*index].name)) == id)
            return *index;
    return TABLE_NONE;
}

static void read_history(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    uint32_t parent = read_item(r, STANCE_ITEM_STATE), index = find_history(chart, parent, read_id(r));
    uint16_t *memory = index == TABLE_NONE ? NULL : PART(&r->draft, uint16_t, chart->histories[index].at);
    for (stance_id id; (id = read_id(r)) != 0;) {
        uint32_t state = stance_chart_find(chart, STANCE_ITEM_STATE, id);
        if (!memory)
            continue;
        if (state == parent || !state_holds(chart, parent, state)) {
            memset(memory, 0, chart->histories[index].lane_count * sizeof *memory);
            memory = NULL;
        } else if (chart->table.histories[index].deep) {
            add_to_lanes(chart, parent, memory, state);
        } else if (!*memory) {
            *memory = (uint16_t)child_toward(chart, parent, state);
        }
    }
}

// Leaves its arguments in the workspace's `parameters`. TABLE_NONE if it is gone, or has other parameters
// now.
static uint32_t read_event(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    const table *t = &chart->table;
    uint32_t event = read_item(r, STANCE_ITEM_EVENT), count = read_count(r);
    bool fits = event != TABLE_NONE && t->events[event].parameters.count == count;
    for (uint32_t i = 0; i < count && !r->reader.failed; i++) {
        stance_id name = read_id(r);
        saved_value saved = read_typed(r);
        const table_parameter *parameter =
            fits ? &t->parameters[t->events[event].parameters.first + i] : NULL;
        fits = fits && name == table_id(table_name(t, parameter->name)) &&
               (parameter->type < STANCE_ENUM
                    ? saved.value.type == parameter->type
                    : saved.enum_id == chart->names[STANCE_ITEM_ENUM][parameter->type - STANCE_ENUM].id) &&
               chart_cell_of_value(chart, parameter->type, &saved.value,
                                   &r->draft.group->work.parameters[i]) == STANCE_OK;
    }
    return fits && !r->reader.failed ? event : TABLE_NONE;
}

static void read_held_event(save_reader *r)
{
    step *s = &r->draft;
    stance_time end = read_time(r, 2 * TABLE_TIME_LIMIT);
    uint32_t event = read_event(r);
    if (event == TABLE_NONE)
        return;
    if (!s->chart->held_at[event]) {
        r->lacks_room = true;
        return;
    }
    r->reader.failed |= held_of(s, event)->newer != 0;
    if (!r->reader.failed)
        hold_event(s, event, end);
}

static void read_notices(save_reader *r)
{
    for (uint32_t kind; (kind = (uint32_t)read_number(&r->reader, STANCE_REPORT_CLOSE)) != 0;) {
        const char *layer = read_text(&r->reader);
        post_notice(r, kind, layer, read_text(&r->reader));
        r->reader.failed |= kind == STANCE_REPORT_EMIT || kind == STANCE_REPORT_MARKER;
    }
}

static void read_sent_event(save_reader *r)
{
    uint32_t event = read_event(r),
             count = event == TABLE_NONE ? 0 : r->draft.chart->table.events[event].parameters.count;
    if (event != TABLE_NONE)
        post_word(r, letter_head(event, count));
    for (uint32_t i = 0; i < count; i++)
        post_word(r, r->draft.group->work.parameters[i]);
}

// Last, since a delay may read anything.
static void start_new_timers(step *s, bool is_done)
{
    uint32_t index = 0;
    do {
        const chart_state *state = &s->chart->states[index];
        for (uint32_t i = 0; i < state->timers.count; i++) {
            const chart_transition *timer = state_timer(s->chart, state, i);
            if (is_done)
                cancel_timer(s, timer);
            else if (*timer_due(s, timer) == TIMER_IS_NEW)
                start_timer(s, timer);
        }
    } while ((index = next_active_state(s, index)) != 0);
}

static void read_each(save_reader *r, void (*read_one)(save_reader *r))
{
    for (uint32_t left = read_count(r); left && !r->reader.failed; left--)
        read_one(r);
}

// Returns the flags.
static uint32_t read_clock_and_seed(save_reader *r)
{
    step *s = &r->draft;
    const stance_chart *chart = s->chart;
    uint32_t flags = (uint32_t)read_number(&r->reader, SAVED_FLAGS);
    s->now = read_time(r, TABLE_TIME_LIMIT);
    s->record->offset = (uint64_t)s->now;
    s->record->remainder = (uint32_t)read_number(&r->reader, TABLE_RATE_ONE - 1);
    s->record->scale = (uint32_t)read_number(&r->reader, TIME_SCALE_LIMIT * TABLE_RATE_ONE);
    s->record->flags |= flags & SAVED_STARTED ? RECORD_STARTED : 0;
    uint64_t seed = read_id(r);
    if (chart->random_at)
        *PART(s, uint64_t, chart->random_at) =
            flags & SAVED_RANDOM ? seed : default_seed(stance_instance_at(s->group, r->slot));
    stance_time start = read_time(r, s->now);
    burst recent = {start, read_time(r, STEP_LIMIT)};
    if (chart->burst_at)
        *PART(s, burst, chart->burst_at) = recent;
    return flags;
}

// Returns whether the save is sound.
static bool read_instance(save_reader *r)
{
    step *s = &r->draft;
    write_new_record(s->chart, s->bytes);
    uint32_t flags = read_clock_and_seed(r);
    read_values(r);
    read_each(r, read_state);
    read_each(r, read_history);
    read_each(r, read_held_event);
    read_notices(r);
    read_each(r, read_saved_layer);
    r->reader.failed |= r->mail_words && !may_have_notices(s->record);
    while (r->reader.left && !r->reader.failed)
        read_sent_event(r);
    if (r->reader.failed)
        return false;
    bool is_done = flags & SAVED_DONE && is_complete(s, 0);
    s->record->flags |= is_done ? RECORD_DONE : 0;
    if (is_active(s, 0))
        start_new_timers(s, is_done);
    return instance_is_sound(s);
}

INTERNAL stance_status load_instance(stance_group *group, uint32_t slot, byte_reader saved)
{
    save_reader r = {.reader = saved, .draft = draft_of(group), .slot = slot};
    if (!read_instance(&r))
        return STANCE_ERROR_DAMAGED;
    if (r.lacks_room)
        return STANCE_ERROR_LIMIT;
    if (!mail_reserve(group, group->mail.used + r.mail_words))
        return STANCE_ERROR_MEMORY;
    // Nothing can fail from here on, so the mail may go in.
    mail_discard(group, slot, UINT32_MAX);
    if (r.mail_words) {
        r = (save_reader){.reader = saved, .draft = draft_of(group), .slot = slot, .delivers = true};
        read_instance(&r);
    }
    adopt_draft(&r.draft, slot, read_clock(r.draft.record, 0));
    return STANCE_OK;
}
