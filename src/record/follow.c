// Turns what happens to an instance into the lines of a scenario.
#include "record/recorder.h"

static const table *table_of_recorder(const stance_recorder *r)
{
    return &r->instance.group->chart->table;
}

INTERNAL void record_heading(const stance_recorder *r, const text_sink *out)
{
    put_text(out, "scenario \"");
    put_text(out, r->name);
    put_text(out, "\"\n");
}

// Leaves the save after the cells in the recorder's room, which grows unless it is a ring's.
static stance_status save_in_room(stance_recorder *r, size_t cells_size, size_t *size)
{
    for (;;) {
        size_t capacity = r->room_size > cells_size ? r->room_size - cells_size : 0;
        stance_status status =
            stance_save(r->instance, capacity ? (uint8_t *)r->room + cells_size : NULL, capacity, size, 0);
        if (status != STANCE_ERROR_BUFFER || r->ring.bytes)
            return status;
        uint64_t wanted = cells_size + 2 * (uint64_t)*size;
        table_cell *room = heap_allocate(&r->heap, wanted);
        if (!room)
            return STANCE_ERROR_MEMORY;
        heap_release(&r->heap, r->room, r->room_size);
        r->room = room;
        r->room_size = (size_t)wanted;
    }
}

static void take_up_state(stance_recorder *r)
{
    for (uint32_t i = 0; i < table_of_recorder(r)->count[TABLE_VALUES]; i++)
        r->room[i] = cell_of(r->instance, i);
    inbox_reader inbox = inbox_of(r->instance.group, r->instance.slot);
    while (inbox.last)
        inbox_read(&inbox);
    r->words_in_save = inbox.words_read;
    ring_note_jump(&r->ring, r->clock - stance_clock(r->instance));
    r->clock = stance_clock(r->instance);
    r->is_in_step = r->has_news = true;
    r->needs_heading = r->has_gap = false;
}

INTERNAL stance_status record_state(stance_recorder *r, bool is_only_a_mark)
{
    size_t size = 0, cells_size = table_of_recorder(r)->count[TABLE_VALUES] * sizeof(table_cell);
    stance_status status = save_in_room(r, cells_size, &size);
    if (status) {
        r->is_in_step &= is_only_a_mark;
        return status;
    }
    if (r->needs_heading)
        record_heading(r, &r->out);
    bool is_marked = r->ring.bytes && ring_wants_mark(&r->ring);
    uint64_t start = r->ring.end;
    put_text(&r->out, "load \"");
    put_base64(&r->out, (const uint8_t *)r->room + cells_size, size);
    put_text(&r->out, "\"\n");
    if (is_marked)
        ring_set_mark(&r->ring, start, is_only_a_mark);
    take_up_state(r);
    return STANCE_OK;
}

// For an instance that may have changed in any way, or be gone. A rollback can bring it back later.
static void catch_up(stance_recorder *r)
{
    r->is_in_step = false;
    if (!stance_alive(r->instance) || record_state(r, false) == STANCE_OK || r->has_gap)
        return;
    put_text(&r->out, "// A part is missing here: there was no room for the instance's state.\n");
    r->has_gap = true;
}

INTERNAL void record_seed(stance_recorder *r)
{
    const stance_group *group = r->instance.group;
    uint64_t seed;
    if (!group->chart->random_at)
        return;
    memcpy(&seed, record_bytes(group, r->instance.slot) + group->chart->random_at, sizeof seed);
    put_text(&r->out, "seed ");
    put_unsigned(&r->out, seed);
    put_text(&r->out, "\n");
}

static void record_inputs(stance_recorder *r)
{
    const stance_chart *chart = r->instance.group->chart;
    for (uint32_t i = 0; i < chart->table.count[TABLE_VALUES]; i++) {
        table_cell cell = cell_of(r->instance, i);
        if (chart->values[i].home == HOME_RECORD || cell == r->room[i])
            continue;
        r->room[i] = cell;
        r->has_news = true;
        put_text(&r->out, "set ");
        put_name(&r->out, chart->names[STANCE_ITEM_VALUE][i].name);
        put_text(&r->out, " ");
        put_cell(&r->out, &chart->table, chart->values[i].type, cell);
        put_text(&r->out, "\n");
    }
}

static void record_events(stance_recorder *r)
{
    const table *t = table_of_recorder(r);
    inbox_reader inbox = inbox_of(r->instance.group, r->instance.slot);
    while (inbox.last && inbox.words_read < r->words_in_save)
        inbox_read(&inbox);
    r->words_in_save = 0;
    while (inbox.last) {
        if (has_pending_report(&inbox)) {
            for (uint32_t words = message_words(inbox_read(&inbox)); words; words--)
                inbox_read(&inbox);
            continue;
        }
        const table_message *event = &t->events[message_tag(inbox_read(&inbox))];
        put_text(&r->out, "send ");
        put_name(&r->out, table_name(t, event->name));
        for (uint32_t i = 0; i < event->parameters.count; i++) {
            put_text(&r->out, i ? ", " : "(");
            put_cell(&r->out, t, t->parameters[event->parameters.first + i].type, inbox_read(&inbox));
        }
        put_text(&r->out, event->parameters.count ? ")\n" : "\n");
        r->has_news = true;
    }
}

static void record_time(stance_recorder *r, stance_time dt)
{
    r->clock += dt;
    r->has_news = false;
    ring_note_tick(&r->ring, dt);
    // A time scale can make one tick longer than a scenario's may be.
    do {
        put_text(&r->out, "tick ");
        put_duration(&r->out, dt < TABLE_TICK_LIMIT ? dt : TABLE_TICK_LIMIT);
        put_text(&r->out, "\n");
    } while ((dt -= TABLE_TICK_LIMIT) > 0);
}

static void record_tick(stance_recorder *r)
{
    const stance_group *group = r->instance.group;
    stance_time dt = stance_clock(r->instance) - r->clock;
    bool lacked_memory = group->context.outcome == STANCE_ERROR_MEMORY;
    record_inputs(r);
    if (dt || (r->has_news && !lacked_memory))
        record_time(r, dt);
    // A tick that failed or looped has done only a part of what the scenario's would.
    if ((lacked_memory && !dt) || group->columns.inboxes[r->instance.slot])
        catch_up(r);
    else if (r->ring.bytes && ring_wants_mark(&r->ring))
        record_state(r, true);
}

static void record_reload(stance_recorder *r)
{
    if (r->out.fps != stance_chart_fps(r->instance.group->chart))
        r->out.fps = 0;
    if (!r->needs_heading)
        put_text(&r->out, "reloaded\n");
    catch_up(r);
}

static void record_step(stance_recorder *r, uint32_t what)
{
    if (what == SEEN_TICK_START) {
        record_events(r);
    } else if (what == SEEN_TICK_END) {
        record_tick(r);
    } else if (what == SEEN_SEED) {
        record_seed(r);
    } else if (what == SEEN_DESPAWN) {
        record_inputs(r);
        put_text(&r->out, "despawn\n");
        r->is_in_step = false;
        r->needs_heading = true;
    }
}

INTERNAL void follow_instance(group_observer *self, stance_group *group, const sighting *seen)
{
    stance_recorder *r = (stance_recorder *)self;
    if (!is_about(seen, r->instance))
        return;
    if (seen->what == SEEN_DESTROY) {
        remove_observer(group, self);
        r->instance = (stance_instance){0};
    } else if (seen->what == SEEN_RELOAD) {
        record_reload(r);
    } else if (seen->what == SEEN_REPLACED || (seen->what == SEEN_TICK_START && !r->is_in_step)) {
        catch_up(r);
    } else if (r->is_in_step) {
        record_step(r, seen->what);
    }
}
