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

INTERNAL void read_raw(save_reader *r, void *value, size_t size)
{
    const uint8_t *bytes = read_bytes(&r->reader, size);
    if (bytes)
        memcpy(value, bytes, size);
    else
        memset(value, 0, size);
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

static void post_bytes(save_reader *r, byte_writer *part, const void *bytes, size_t size)
{
    enum { FIRST_ROOM = 256 };
    if (size > part->capacity - part->size) {
        size_t capacity = 2 * part->size + size + FIRST_ROOM;
        uint8_t *grown = scratch_array(r, capacity, 1);
        if (r->reader.failed)
            return;
        *part =
            (byte_writer){part->size ? memcpy(grown, part->bytes, part->size) : grown, capacity, part->size};
    }
    write_bytes(part, bytes, size);
}

INTERNAL void post_report(save_reader *r, uint32_t tag, stance_id id, const char *layer, const char *name)
{
    const size_t word = sizeof(table_cell), size = text_length(layer) + text_length(name) + 2,
                 words = (size + word - 1) / word;
    post_bytes(r, &r->reports, (table_cell[]){message_head(tag, (uint32_t)words + 1), (table_cell)id},
               2 * word);
    post_bytes(r, &r->reports, layer, text_length(layer) + 1);
    post_bytes(r, &r->reports, name, text_length(name) + 1);
    post_bytes(r, &r->reports, &(table_cell){0}, words * word - size);
}

INTERNAL void post_loss(save_reader *r, uint32_t item_kind, saved_name lost)
{
    post_report(r, pending_tag(STANCE_REPORT_LOST, item_kind), lost.id, "", lost.text);
}

typedef struct {
    stance_value value;
    stance_id enum_id;
} saved_value;

static saved_value read_typed(save_reader *r)
{
    table_type type = (table_type)read_number(&r->reader, STANCE_ENUM);
    if (type == STANCE_ENUM) {
        stance_id enum_id = read_id(r);
        return (saved_value){stance_enum(read_id(r)), enum_id};
    }
    table_cell cell = read_signed(&r->reader, TABLE_TIME_LIMIT);
    r->reader.failed |= !table_cell_fits(&r->draft.chart->table, type, cell);
    return (saved_value){chart_value_of_cell(r->draft.chart, type, cell), 0};
}

// Whether a value can be kept as one of this type. A float becomes the nearest int, with halves away from 0.
static bool convert_value(const stance_chart *chart, table_type type, stance_value value, table_cell *cell)
{
    if (type == STANCE_INT && value.type == STANCE_FLOAT) {
        double moved = value.as.real + (value.as.real < 0 ? -0.5 : 0.5);
        value = stance_int(moved <= INT32_MIN ? INT32_MIN : moved < INT32_MAX ? (int32_t)moved : INT32_MAX);
    }
    return chart_cell_of_value(chart, type, &value, cell) == STANCE_OK;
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
    saved_value saved = read_typed(r);
    stance_item item = {.name = name.text};
    table_cell cell;
    if (stance_chart_item(chart, STANCE_ITEM_VALUE, index, &item, sizeof item) == STANCE_OK &&
        (!(item.flags & STANCE_IS_FACING) || item.count == sectors) && !r->reader.failed &&
        convert_value(chart, chart->values[index].type, saved.value, &cell))
        write_draft_value(&r->draft, &chart->values[index], cell);
    else
        post_loss(r, STANCE_ITEM_VALUE, (saved_name){name.id, item.name});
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
        stance_id id = read_id(r);
        saved_value saved = read_typed(r);
        const table_parameter *parameter =
            fits ? &t->parameters[t->events[event].parameters.first + i] : NULL;
        fits = fits && !r->reader.failed && id == table_id(table_name(t, parameter->name)) &&
               (parameter->type < STANCE_ENUM ||
                saved.enum_id == chart->names[STANCE_ITEM_ENUM][parameter->type - STANCE_ENUM].id) &&
               convert_value(chart, parameter->type, saved.value, &r->draft.work.parameters[i]);
    }
    if (!fits)
        post_loss(r, STANCE_ITEM_EVENT,
                  event == TABLE_NONE ? name
                                      : (saved_name){name.id, chart->names[STANCE_ITEM_EVENT][event].name});
    return fits && !r->reader.failed ? event : TABLE_NONE;
}

static void post_event(save_reader *r, uint32_t event)
{
    if (event == TABLE_NONE)
        return;
    uint32_t count = r->draft.chart->table.events[event].parameters.count;
    post_bytes(r, &r->events, &(table_cell){message_head(event, count)}, sizeof(table_cell));
    post_bytes(r, &r->events, r->draft.work.parameters, count * sizeof(table_cell));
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

static void read_pending_reports(save_reader *r)
{
    for (uint32_t kind; (kind = (uint32_t)read_number(&r->reader, REPORT_KINDS)) != 0;) {
        uint32_t item_kind = r->version > 1 ? (uint32_t)read_number(&r->reader, UINT8_MAX) : 0;
        stance_id id = r->version > 1 ? read_id(r) : 0;
        const char *layer = read_text(&r->reader);
        post_report(r, pending_tag(kind - (r->version > 1), item_kind), id, layer, read_text(&r->reader));
    }
}

// The `never` lines that were true are not reported again.
static void read_nevers(save_reader *r)
{
    const table *t = &r->draft.chart->table;
    keyed *lines = NULL;
    while (r->version > 1 && read_number(&r->reader, 1)) {
        const uint32_t count = t->count[TABLE_NEVERS], trait = read_word(r);
        if (!lines) {
            lines = scratch_array(r, count, sizeof *lines);
            for (uint32_t i = 0; i < count && !r->reader.failed; i++)
                lines[i] = (keyed){trait_of_code(t, t->nevers[i].code), i};
            sort_keyed(lines, r->reader.failed ? 0 : count);
        }
        for (uint32_t i = r->reader.failed ? count : place_among(lines, count, (keyed){trait, 0});
             i < count && lines[i].key == trait; i++) {
            uint8_t *were_true = PART(&r->draft, uint8_t, r->draft.chart->nevers_at + lines[i].index / 8),
                    bit = (uint8_t)(1U << lines[i].index % 8);
            if (*were_true & bit)
                break;
            *were_true |= bit;
        }
    }
}

static void read_each(save_reader *r, void (*read_one)(save_reader *r))
{
    for (uint32_t left = read_count(r); left && !r->reader.failed; left--)
        read_one(r);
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
    bool was_done = read_clock_and_seed(r, slot) & SAVED_DONE;
    read_each(r, read_saved_value);
    read_saved_states(r);
    c->record->flags |= was_done && is_complete(c, 0) ? RECORD_DONE : 0;
    read_named_timers(r);
    read_each(r, read_saved_history);
    read_each(r, read_held_event);
    read_pending_reports(r);
    read_saved_layers(r);
    read_nevers(r);
    while (r->reader.left && !r->reader.failed)
        post_event(r, read_event(r));
    // A delay may read anything, so the rest must be sound before the timers start.
    if (r->reader.failed || !draft_is_sound(c) || !inbox_is_sound(t, r->reports.bytes, r->reports.size, true))
        return false;
    resume_timers(r, was_done);
    return !r->reader.failed;
}

INTERNAL stance_status load_instance(stance_group *group, uint32_t slot, byte_reader saved, uint32_t version)
{
    enum { USUAL_ROOM = 1024 };
    uint64_t room[USUAL_ROOM];
    save_reader r = {.reader = saved,
                     .version = version,
                     .draft = draft_of(group),
                     .room = room,
                     .room_left = USUAL_ROOM,
                     .scratch.heap = &group->heap};
    stance_status status = read_instance(&r, slot) ? STANCE_OK
                           : r.scratch.failed      ? STANCE_ERROR_MEMORY
                                                   : STANCE_ERROR_DAMAGED;
    if (!status && !reserve_lists(group, slot, r.draft.work.outgoing_count,
                                  (r.reports.size + r.events.size) / sizeof(table_cell)))
        status = STANCE_ERROR_MEMORY;
    if (!status) {
        adopt_draft(&r.draft, slot);
        append_to_inbox(group, slot, r.reports.bytes, r.reports.size);
        append_to_inbox(group, slot, r.events.bytes, r.events.size);
    }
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
