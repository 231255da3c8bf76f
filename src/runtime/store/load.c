// Reads a save into a chart that may have been edited since: its clock, values and events, and the order of
// the rest.
#include "runtime/store/load.h"

INTERNAL saved_name read_name(save_reader *r)
{
    if (r->version == 1)
        return (saved_name){read_id(r), ""};
    const char *text = read_text(&r->reader);
    return (saved_name){table_id(text), text};
}

INTERNAL void *scratch_array(save_reader *r, uint64_t count, size_t size)
{
    uint64_t words = r->reader.failed ? 0 : (count * size + sizeof *r->room - 1) / sizeof *r->room;
    if (words <= r->room_left) {
        r->room_left -= (size_t)words;
        return memset(r->room + r->room_left, 0, (size_t)words * sizeof *r->room);
    }
    void *array = pool_allocate(&r->scratch, count, size);
    r->reader.failed |= !array;
    return array ? array : r->room;
}

INTERNAL void append_bytes(save_reader *r, byte_writer *array, const void *bytes, size_t size)
{
    enum { FIRST_ROOM = 512 };
    if (size > array->capacity - array->size) {
        size_t capacity = 2 * array->size + size + FIRST_ROOM;
        uint8_t *grown = scratch_array(r, capacity, 1);
        if (r->reader.failed)
            return;
        *array = (byte_writer){memcpy(grown, array->bytes, array->size), capacity, array->size};
    }
    write_bytes(array, bytes, size);
}

INTERNAL void post_report(save_reader *r, uint32_t tag, stance_id id, const char *layer, const char *name)
{
    const size_t word = sizeof(table_cell), size = text_length(layer) + text_length(name) + 2,
                 words = (size + word - 1) / word;
    append_bytes(r, &r->reports, (table_cell[]){message_head(tag, (uint32_t)words + 1), (table_cell)id},
                 2 * word);
    append_bytes(r, &r->reports, layer, text_length(layer) + 1);
    append_bytes(r, &r->reports, name, text_length(name) + 1);
    append_bytes(r, &r->reports, &(table_cell){0}, words * word - size);
}

INTERNAL void post_loss(save_reader *r, uint32_t item_kind, saved_name lost)
{
    // A save of version 1 has only its id, but the chart may still have that name for something.
    const table *t = &r->draft.chart->table;
    for (const char *name = t->names; !*lost.name && name < t->names + t->names_size && r->tries_left;
         name += text_length(name) + 1, r->tries_left--)
        lost.name = table_id(name) == lost.id ? name : "";
    post_report(r, pending_tag(STANCE_REPORT_LOST, item_kind), lost.id, "", lost.name);
}

// Reads a typed value, and returns whether it can be kept as one of the `wanted` type, which is NULL if there
// is none. A float becomes the nearest int, with halves away from 0. A member goes by its own name alone.
static bool read_typed(save_reader *r, const table_type *wanted, table_cell *cell)
{
    const stance_chart *chart = r->draft.chart;
    const table_type type = (table_type)read_number(&r->reader, STANCE_ENUM);
    stance_value value;
    if (type == STANCE_ENUM) {
        read_id(r);
        value = stance_enum(read_id(r));
    } else {
        const table_cell saved = read_signed(&r->reader, TABLE_TIME_LIMIT);
        r->reader.failed |= !table_cell_fits(&chart->table, type, saved);
        value = chart_value_of_cell(chart, type, saved);
    }
    if (!wanted || r->reader.failed)
        return false;
    if (*wanted == STANCE_INT && type == STANCE_FLOAT) {
        double moved = value.as.real + (value.as.real < 0 ? -0.5 : 0.5);
        value = stance_int(moved <= INT32_MIN ? INT32_MIN : moved < INT32_MAX ? (int32_t)moved : INT32_MAX);
    }
    return chart_cell_of_value(chart, *wanted, &value, cell) == STANCE_OK;
}

static void write_draft_value(instance_context *draft, const chart_value *value, table_cell cell)
{
    if (value->home == HOME_CONDITION)
        draft->conditions = with_bit(draft->conditions, value->at, cell != 0);
    else
        write_words(value->home == HOME_COLUMN ? draft->inputs + value->at : PART(draft, uint32_t, value->at),
                    1, value->type, cell);
}

static void read_saved_value(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    saved_name name = read_name(r);
    uint32_t index = stance_chart_find(chart, STANCE_ITEM_VALUE, name.id), sectors = read_word(r);
    stance_item item;
    table_cell cell;
    const bool exists = stance_chart_item(chart, STANCE_ITEM_VALUE, index, &item, sizeof item) == STANCE_OK &&
                        (!(item.flags & STANCE_IS_FACING) || item.count == sectors);
    if (read_typed(r, exists ? &chart->table.values[index].type : NULL, &cell))
        write_draft_value(&r->draft, &chart->values[index], cell);
    else
        post_loss(r, STANCE_ITEM_VALUE, name);
}

// Leaves its arguments in the workspace's `parameters`. TABLE_NONE if it is gone, or has other parameters
// now.
static uint32_t read_event(save_reader *r)
{
    const stance_chart *chart = r->draft.chart;
    const table *t = &chart->table;
    saved_name name = read_name(r);
    uint32_t event = stance_chart_find(chart, STANCE_ITEM_EVENT, name.id), count = read_count(r);
    bool fits = event != TABLE_NONE && t->events[event].parameters.count == count;
    for (uint32_t i = 0; i < count && !r->reader.failed; i++) {
        const table_parameter *parameter =
            fits ? &t->parameters[t->events[event].parameters.first + i] : NULL;
        const stance_id id = read_id(r);
        fits = fits && id == table_id(table_name(t, parameter->name));
        fits = read_typed(r, fits ? &parameter->type : NULL, r->draft.work.parameters + (fits ? i : 0));
    }
    if (!fits)
        post_loss(r, STANCE_ITEM_EVENT, name);
    return fits && !r->reader.failed ? event : TABLE_NONE;
}

static void post_event(save_reader *r, uint32_t event)
{
    if (event == TABLE_NONE)
        return;
    uint32_t count = r->draft.chart->table.events[event].parameters.count;
    append_bytes(r, &r->events, &(table_cell){message_head(event, count)}, sizeof(table_cell));
    append_bytes(r, &r->events, r->draft.work.parameters, count * sizeof(table_cell));
}

// One that has lost its buffer gets one more try, as a sent event.
static void read_held_event(save_reader *r)
{
    stance_time end = read_time(r, 2 * TABLE_TIME_LIMIT);
    uint32_t event = read_event(r);
    if (event == TABLE_NONE || !r->draft.chart->held_at[event]) {
        post_event(r, event);
        return;
    }
    make_way_for_event(&r->draft, event);
    hold_event(&r->draft, event, end);
}

// Version 1 has a kind, a layer and a name for each.
static void read_pending_reports(save_reader *r)
{
    for (uint32_t kind;
         r->version == 1 && (kind = (uint32_t)read_number(&r->reader, REPORT_KINDS - 1)) != 0;) {
        const char *layer = read_text(&r->reader);
        post_report(r, pending_tag(kind, 0), 0, layer, read_text(&r->reader));
    }
    for (table_cell head; read_optional(r, &head, sizeof head);) {
        const uint8_t *message = r->reader.next - sizeof head;
        if (read_bytes(&r->reader, (uint64_t)message_words(head) * sizeof head))
            append_bytes(r, &r->reports, message, (size_t)(r->reader.next - message));
    }
}

// The slots are written directly, since draft_is_sound goes on to play their tournament.
static void read_named_timers(save_reader *r)
{
    for (stance_time left; (left = (stance_time)read_added(r, 2 * TABLE_TIME_LIMIT)) != 0;) {
        saved_name name = read_name(r);
        uint32_t timer = stance_chart_find(r->draft.chart, STANCE_ITEM_TIMER, name.id);
        if (timer == TABLE_NONE)
            post_loss(r, STANCE_ITEM_TIMER, name);
        else
            timers_of(&r->draft)[timer].due = r->draft.now + left;
    }
}

// Returns the flags.
static uint32_t read_clock_and_seed(save_reader *r, uint32_t slot)
{
    instance_context *c = &r->draft;
    const stance_chart *chart = c->chart;
    uint32_t flags = (uint32_t)read_number(&r->reader, SAVED_FLAGS);
    c->now = read_time(r, TABLE_TIME_LIMIT);
    c->record->offset = (uint64_t)c->now;
    c->record->remainder = (uint32_t)read_number(&r->reader, TABLE_RATE_ONE - 1);
    c->record->scale = (uint32_t)read_number(&r->reader, TIME_SCALE_LIMIT * TABLE_RATE_ONE);
    c->record->flags |= flags & SAVED_STARTED ? RECORD_STARTED : 0;
    uint64_t seed = read_id(r);
    if (chart->random_at)
        *PART(c, uint64_t, chart->random_at) =
            flags & SAVED_RANDOM ? seed : default_seed(slot, c->group->columns.generations[slot]);
    stance_time start = read_time(r, c->now);
    burst recent = burst_of(start, read_number(&r->reader, STEP_LIMIT));
    if (chart->burst_at)
        *PART(c, burst, chart->burst_at) = recent;
    return flags;
}

// Returns whether the save is sound.
static bool read_instance(save_reader *r, uint32_t slot)
{
    instance_context *c = &r->draft;
    const table *t = &c->chart->table;
    memcpy(c->bytes, c->chart->new_record, c->chart->record_size);
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        write_draft_value(c, &c->chart->values[i], t->values[i].initial);
    const uint32_t flags = read_clock_and_seed(r, slot);
    for (uint32_t left = read_count(r); left && !r->reader.failed; left--)
        read_saved_value(r);
    read_saved_states(r);
    c->record->flags |= flags & SAVED_DONE && is_complete(c, 0) ? RECORD_DONE : 0;
    read_named_timers(r);
    read_saved_histories(r);
    for (uint32_t left = read_count(r); left && !r->reader.failed; left--)
        read_held_event(r);
    read_pending_reports(r);
    read_saved_layers(r);
    for (const saved_state *saved = r->states; saved < r->states + r->state_count; saved++)
        if (!saved->is_kept)
            post_loss(r, STANCE_ITEM_STATE, saved->name);
    while (r->reader.left && !r->reader.failed)
        post_event(r, read_event(r));
    // A delay may read anything, so the rest must be sound before the timers start.
    if (r->reader.failed || !draft_is_sound(c))
        return false;
    resume_lines(r, flags);
    append_bytes(r, &r->reports, r->events.bytes, r->events.size);
    return !r->reader.failed && inbox_is_sound(c, (byte_reader){r->reports.bytes, r->reports.size, false});
}

INTERNAL stance_status load_instance(stance_group *group, uint32_t slot, byte_reader saved, uint32_t version)
{
    enum { USUAL_ROOM = 2048, MOST_TRIES = 1 << 22 };
    uint64_t room[USUAL_ROOM];
    save_reader r = {saved,
                     version,
                     draft_of(group),
                     room,
                     USUAL_ROOM,
                     .scratch.heap = &group->heap,
                     .tries_left = MOST_TRIES};
    r.reports = r.events = r.old_lines = r.new_lines = (byte_writer){(uint8_t *)room, 0, 0};
    stance_status status =
        read_instance(&r, slot)
            ? adopt_draft(&r.draft, slot, (byte_reader){r.reports.bytes, r.reports.size, false})
        : r.scratch.failed ? STANCE_ERROR_MEMORY
                           : STANCE_ERROR_DAMAGED;
    pool_release(&r.scratch);
    return status;
}

stance_status stance_load_save(stance_instance instance, const void *bytes, size_t size, uint32_t flags)
{
    stance_status status =
        !bytes || flags & ~STANCE_SAVE_ANY_CHART ? STANCE_ERROR_ARGUMENT : check_instance(instance);
    byte_reader saved;
    if (status || (status = unseal_bytes(&saved, bytes, size, SAVE_MAGIC, SAVE_VERSION).status) != STANCE_OK)
        return status;
    if (table_id(read_text(&saved)) != table_id(instance.group->chart->names[STANCE_ITEM_STATE][0].name) &&
        !flags)
        return STANCE_ERROR_FOREIGN;
    status = load_instance(instance.group, instance.slot, saved, sealed_version(bytes));
    if (!status)
        tell_observers(instance.group, SEEN_REPLACED, instance.slot);
    return status;
}
