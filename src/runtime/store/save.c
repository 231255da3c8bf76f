// Writes a save.
#include "runtime/store/save.h"
#include "table/exits.h"

static void write_typed(byte_writer *w, const stance_chart *chart, table_type type, table_cell cell)
{
    write_number(w, type < STANCE_ENUM ? type : STANCE_ENUM);
    if (type < STANCE_ENUM) {
        write_signed(w, cell);
        return;
    }
    write_id(w, chart, STANCE_ITEM_ENUM, type - STANCE_ENUM);
    write_number(w, chart_value_of_cell(chart, type, cell).as.member);
}

static void write_values(byte_writer *w, const instance_context *c)
{
    const table *t = &c->chart->table;
    const table_facing *facing = t->facings;
    write_number(w, t->count[TABLE_VALUES]);
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++) {
        write_name(w, c->chart, STANCE_ITEM_VALUE, i);
        write_number(w, t->values[i].kind == TABLE_FACING ? facing++->sectors : 0);
        write_typed(w, c->chart, t->values[i].type, read_value(c, &c->chart->values[i]));
    }
}

INTERNAL void write_line(void *writer, known_line line)
{
    write_number(writer, 1);
    write_number(writer, line.kind);
    write_number(writer, !has_had_turn(&line));
    if (!has_had_turn(&line)) {
        write_number(writer, (uint64_t)line.start);
        write_number(writer, (uint64_t)line.due);
    }
    for (size_t i = 0; i < TRAITS; i++)
        write_number(writer, line.traits[i]);
}

// Those that run, each after the time that it has left; then 0.
static void write_named_timers(byte_writer *w, const instance_context *c)
{
    for (uint32_t i = 0; i < c->chart->table.count[TABLE_TIMERS]; i++) {
        if (timers_of(c)[i].due != NEVER_DUE && timers_of(c)[i].due > c->now) {
            write_number(w, (uint64_t)(timers_of(c)[i].due - c->now));
            write_name(w, c->chart, STANCE_ITEM_TIMER, i);
        }
    }
    write_number(w, 0);
}

// Its name, and the paths of other states with that name, which tell a state that has moved from one that was
// always there; then 0. Nothing for the chart's own.
static void write_state(byte_writer *w, const stance_chart *chart, uint32_t state)
{
    if (!state)
        return;
    write_name(w, chart, STANCE_ITEM_STATE, state);
    table_range namesakes = states_named(chart, chart->names[STANCE_ITEM_STATE][state].name);
    for (uint32_t i = 0; i < namesakes.count && i < NAMESAKE_LIMIT; i++)
        if (chart->states_by_name[namesakes.first + i].index != state)
            write_id(w, chart, STANCE_ITEM_STATE, chart->states_by_name[namesakes.first + i].index);
    write_number(w, 0);
}

INTERNAL void write_lineage(byte_writer *w, const stance_chart *chart, uint32_t state)
{
    write_number(w, chart->states[state].depth + 1U);
    for (uint32_t outer = 0; outer != state;)
        write_state(w, chart, outer = table_child_toward(&chart->table, outer, state));
}

static void write_states(byte_writer *w, instance_context *c)
{
    uint32_t count = 0;
    FOR_ACTIVE_STATES (c, state)
        count++;
    write_number(w, count);
    FOR_ACTIVE_STATES (c, state) {
        write_number(w, c->chart->states[state].depth);
        write_state(w, c->chart, state);
        write_number(w, (uint64_t)entry_time(c, &c->chart->states[state]));
        visit_lines(c, state, write_line, w);
        write_number(w, 0);
    }
}

static void write_histories(byte_writer *w, const instance_context *c)
{
    const table *t = &c->chart->table;
    write_number(w, t->count[TABLE_HISTORIES]);
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++) {
        const uint16_t *memory = PART(c, uint16_t, c->chart->histories[i].at);
        write_lineage(w, c->chart, t->histories[i].parent);
        write_text(w, table_name(t, t->histories[i].name));
        for (uint32_t region = 0; region < c->chart->histories[i].region_count; region++)
            if (memory[region])
                write_lineage(w, c->chart, memory[region]);
        write_number(w, 0);
    }
}

// The arguments come from the inbox, or else from `cells`.
static void write_event(byte_writer *w, const stance_chart *chart, uint32_t event, const table_cell *cells,
                        inbox_reader *inbox)
{
    const table *t = &chart->table;
    table_range parameters = t->events[event].parameters;
    write_name(w, chart, STANCE_ITEM_EVENT, event);
    write_number(w, parameters.count);
    for (uint32_t i = 0; i < parameters.count; i++) {
        const table_parameter *parameter = &t->parameters[parameters.first + i];
        write_number(w, table_id(table_name(t, parameter->name)));
        write_typed(w, chart, parameter->type, inbox ? inbox_read(inbox) : cells[i]);
    }
}

static void write_held_events(byte_writer *w, const instance_context *c)
{
    uint32_t count = 0;
    for (uint32_t event = oldest_held(c); event != TABLE_NONE; event = next_held(c, event))
        count++;
    write_number(w, count);
    for (uint32_t event = oldest_held(c); event != TABLE_NONE; event = next_held(c, event)) {
        write_number(w, (uint64_t)held_of(c, event)->end);
        write_event(w, c->chart, event, held_of(c, event)->arguments, NULL);
    }
}

// Each after a 1, as the inbox has it; then 0.
static void write_pending_reports(byte_writer *w, inbox_reader *inbox)
{
    while (has_pending_report(inbox)) {
        write_number(w, 1);
        for (uint32_t words = 1 + message_words(inbox_peek(inbox)); words; words--)
            write_bytes(w, &(table_cell){inbox_read(inbox)}, sizeof(table_cell));
    }
    write_number(w, 0);
}

INTERNAL void write_saved_instance(byte_writer *w, stance_group *group, uint32_t slot)
{
    instance_context c = {0};
    look_at(&c, group, slot);
    c.work = group->context.work;
    const stance_chart *chart = c.chart;
    write_name(w, chart, STANCE_ITEM_STATE, 0);
    clock_reading clock = read_clock(c.record, &group->now);
    burst recent = chart->burst_at ? *PART(&c, burst, chart->burst_at) : (burst){0};
    write_number(w,
                 (is_active(&c, 0) ? SAVED_STARTED : 0U) | (c.record->flags & RECORD_DONE ? SAVED_DONE : 0U) |
                     (chart->random_at ? SAVED_RANDOM : 0U) | (lacks_states(&c) ? SAVED_LACKS_STATES : 0U));
    write_number(w, (uint64_t)clock.time);
    write_number(w, clock.fraction);
    write_number(w, clock.scale);
    write_number(w, chart->random_at ? *PART(&c, uint64_t, chart->random_at) : 0);
    write_number(w, recent.instants ? (uint64_t)(c.now - burst_age(recent, c.now)) : 0);
    write_number(w, (uint64_t)recent.instants);
    write_values(w, &c);
    write_states(w, &c);
    write_named_timers(w, &c);
    write_histories(w, &c);
    write_held_events(w, &c);
    inbox_reader inbox = inbox_of(group, slot);
    write_pending_reports(w, &inbox);
    write_saved_layers(w, &c);
    while (inbox.last)
        write_event(w, chart, message_tag(inbox_read(&inbox)), NULL, &inbox);
}

stance_status stance_save(stance_instance instance, void *buffer, size_t capacity, size_t *size,
                          uint32_t flags)
{
    stance_status status = flags ? STANCE_ERROR_ARGUMENT : check_instance(instance);
    if (status)
        return status;
    const byte_writer start = {buffer, capacity < UINT32_MAX ? capacity : UINT32_MAX, SEAL_SIZE};
    status = write_if_it_fits(write_saved_instance, instance.group, instance.slot, start, size);
    if (!status)
        seal_bytes(buffer, *size, SAVE_MAGIC, SAVE_VERSION);
    return status == STANCE_ERROR_BUFFER && *size > UINT32_MAX ? STANCE_ERROR_LIMIT : status;
}
