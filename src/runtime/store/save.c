// Writes a save.
#include "runtime/store/save.h"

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

static void write_saved_timer(byte_writer *w, instance_context *c, const chart_transition *timer)
{
    const timer_slot *slot = &timers_of(c)[timer->timer];
    uint32_t traits[TRAITS];
    write_number(w, timer->repeats);
    write_number(w, slot->due != NEVER_DUE);
    if (slot->due != NEVER_DUE) {
        write_number(w, (uint64_t)slot->start);
        write_number(w, (uint64_t)slot->due);
    }
    trace_traits(c, timer, traits);
    write_bytes(w, traits, sizeof traits);
}

static void write_latches(byte_writer *w, instance_context *c, table_range latches)
{
    write_number(w, latches.count);
    for (uint32_t i = latches.first; i < latches.first + latches.count; i++) {
        uint32_t traits[TRAITS];
        write_number(w, is_latched(c, i));
        trace_traits(c, c->chart->latches[i].transition, traits);
        write_bytes(w, traits, sizeof traits);
    }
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

// The paths of other states with its name, then 0. They tell a state that has moved from one that was always
// there.
static void write_namesakes(byte_writer *w, const stance_chart *chart, uint32_t index)
{
    table_range namesakes = states_named(chart, table_id(chart->names[STANCE_ITEM_STATE][index].name));
    for (uint32_t i = 0; i < namesakes.count && i < NAMESAKE_LIMIT; i++)
        if (chart->states_by_name[namesakes.first + i].index != index)
            write_id(w, chart, STANCE_ITEM_STATE, chart->states_by_name[namesakes.first + i].index);
    write_number(w, 0);
}

static void write_states(byte_writer *w, instance_context *c)
{
    uint32_t count = 0;
    for (uint32_t state = 0; count ? state : is_active(c, 0); state = next_active_state(c, state))
        count++;
    write_number(w, count);
    for (uint32_t index = 0; count--; index = next_active_state(c, index)) {
        const chart_state *state = &c->chart->states[index];
        write_id(w, c->chart, STANCE_ITEM_STATE, index);
        write_name(w, c->chart, STANCE_ITEM_STATE, index);
        write_number(w, state->depth);
        write_number(w, is_complete(c, index));
        write_namesakes(w, c->chart, index);
        write_number(w, (uint64_t)entry_time(c, state));
        write_number(w, state->timers.count);
        for (uint32_t i = 0; i < state->timers.count; i++)
            write_saved_timer(w, c, state_timer(c->chart, state, i));
        write_latches(w, c, state->latches);
    }
}

// The `never` lines that are true, each after a 1; then 0.
static void write_nevers(byte_writer *w, const instance_context *c)
{
    const table *t = &c->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_NEVERS]; i++) {
        if (*PART(c, uint8_t, c->chart->nevers_at + i / 8) >> i % 8 & 1) {
            write_number(w, 1);
            write_number(w, trait_of_code(t, t->nevers[i].code));
        }
    }
    write_number(w, 0);
}

static void write_histories(byte_writer *w, const instance_context *c)
{
    const table *t = &c->chart->table;
    write_number(w, t->count[TABLE_HISTORIES]);
    for (uint32_t i = 0; i < t->count[TABLE_HISTORIES]; i++) {
        const uint16_t *memory = PART(c, uint16_t, c->chart->histories[i].at);
        write_id(w, c->chart, STANCE_ITEM_STATE, t->histories[i].parent);
        write_text(w, table_name(t, t->histories[i].name));
        for (uint32_t region = 0; region < c->chart->histories[i].region_count; region++)
            if (memory[region])
                write_id(w, c->chart, STANCE_ITEM_STATE, memory[region]);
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

// Each after its kind plus 1, then 0.
static void write_pending_reports(byte_writer *w, inbox_reader *inbox)
{
    while (has_pending_report(inbox)) {
        table_cell head = inbox_read(inbox);
        write_number(w, pending_kind(message_tag(head)) + 1);
        write_number(w, pending_item_kind(message_tag(head)));
        write_number(w, (uint64_t)inbox_read(inbox));
        for (uint32_t word = 1, strings = 0; word < message_words(head); word++) {
            table_cell letters = inbox_read(inbox);
            for (const char *c = (const char *)&letters; c < (const char *)(&letters + 1) && strings < 2;
                 strings += !*c++)
                write_bytes(w, c, 1);
        }
    }
    write_number(w, 0);
}

INTERNAL void write_saved_instance(byte_writer *w, stance_group *group, uint32_t slot)
{
    instance_context c = view_of(group, slot);
    c.work = group->context.work;
    const stance_chart *chart = c.chart;
    clock_reading clock = read_clock(c.record, &group->now);
    burst recent = chart->burst_at ? *PART(&c, burst, chart->burst_at) : (burst){0};
    write_number(w, (is_active(&c, 0) ? SAVED_STARTED : 0U) |
                        (c.record->flags & RECORD_DONE ? SAVED_DONE : 0U) |
                        (chart->random_at ? SAVED_RANDOM : 0U));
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
    write_nevers(w, &c);
    while (inbox.last)
        write_event(w, chart, message_tag(inbox_read(&inbox)), NULL, &inbox);
}

stance_status stance_save(stance_instance instance, void *buffer, size_t capacity, size_t *size,
                          uint32_t flags)
{
    stance_status status =
        !size || flags || (capacity && !buffer) ? STANCE_ERROR_ARGUMENT : check_instance(instance);
    // The first pass only measures, so that a buffer that is too small stays as it was.
    for (size_t pass = 0; pass < 2 && !status; pass++) {
        byte_writer writer = {buffer, pass * capacity, SEAL_SIZE};
        write_text(&writer, instance.group->chart->names[STANCE_ITEM_STATE][0].name);
        write_saved_instance(&writer, instance.group, instance.slot);
        *size = writer.size;
        status = writer.size > UINT32_MAX ? STANCE_ERROR_LIMIT
                 : writer.size > capacity ? STANCE_ERROR_BUFFER
                                          : STANCE_OK;
    }
    if (!status)
        seal_bytes(buffer, *size, SAVE_MAGIC, SAVE_VERSION);
    return status;
}
