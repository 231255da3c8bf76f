// Starts and ends recordings, and writes out a ring.
#include "record/recorder.h"

enum { LEAST_RING_MEMORY = 16 << 10, DEFAULT_RING_MEMORY = 1 << 20, DEFAULT_RING_SECONDS = 30 };

// The share of a ring's memory in which it makes saves.
enum { RING_MEMORY_FOR_EACH_ROOM_BYTE = 8 };

static void free_recorder(stance_recorder *r)
{
    heap_release(&r->heap, r->room, r->room_size);
    heap_release(&r->heap, r->ring.bytes, r->ring.capacity);
    heap_release(&r->heap, r, sizeof *r);
}

// It has yet to write a line or to observe.
static stance_recorder *allocate_recorder(stance_instance instance, size_t room_size, size_t ring_size)
{
    heap memory = {.allocator = instance.group->heap.allocator};
    stance_recorder *r = heap_allocate(&memory, sizeof *r);
    if (!r)
        return NULL;
    r->instance = instance;
    r->out.fps = stance_chart_fps(instance.group->chart);
    r->room = heap_allocate(&memory, r->room_size = room_size);
    r->ring.bytes = ring_size ? heap_allocate(&memory, r->ring.capacity = ring_size) : NULL;
    r->heap = memory;
    if (r->room && (r->ring.bytes || !ring_size))
        return r;
    free_recorder(r);
    return NULL;
}

static size_t size_of_cells(stance_instance instance)
{
    return (instance.group->chart->table.count[TABLE_VALUES] + 1) * sizeof(table_cell);
}

void stance_recorder_options_init(stance_recorder_options *options, size_t size)
{
    write_default_options(options, size);
}

// NULL if there is nothing wrong.
static const char *fault_in_recorder_options(stance_recorder_options *ours,
                                             const stance_recorder_options *given)
{
    if (!read_options(ours, sizeof *ours, given))
        return "the options lack their `size`, or ask for something that this version does not have";
    if (ours->writer && (ours->memory || ours->keep))
        return "a recorder with a writer has no ring, so it takes neither `memory` nor `keep`";
    if (ours->keep < 0 || ours->keep > TABLE_TIME_LIMIT)
        return "`keep` is negative, or longer than a clock can run";
    return ours->memory && ours->memory < LEAST_RING_MEMORY ? "a ring needs 16 KiB of `memory`" : NULL;
}

static stance_recorder *allocate_for_options(stance_instance instance, const stance_recorder_options *o)
{
    size_t memory = o->memory ? o->memory : DEFAULT_RING_MEMORY,
           room_size = memory / RING_MEMORY_FOR_EACH_ROOM_BYTE;
    stance_recorder *r = o->writer ? allocate_recorder(instance, size_of_cells(instance), 0)
                                   : allocate_recorder(instance, room_size, memory - room_size - sizeof *r);
    if (!r)
        return NULL;
    r->out.write = o->writer ? o->writer : ring_add;
    r->out.context = o->writer ? o->context : &r->ring;
    r->ring.keep = o->keep ? o->keep : DEFAULT_RING_SECONDS * STANCE_SECOND;
    r->needs_heading = o->writer != NULL;
    copy_label(r->name, sizeof r->name,
               o->name ? o->name : instance.group->chart->names[STANCE_ITEM_STATE][0].name);
    return r;
}

stance_recorder *stance_recorder_create(stance_instance instance, const stance_recorder_options *options,
                                        stance_error *error)
{
    stance_recorder_options ours;
    const char *fault = fault_in_recorder_options(&ours, options);
    stance_status status = fault ? STANCE_ERROR_ARGUMENT : check_instance(instance);
    stance_recorder *r = status ? NULL : allocate_for_options(instance, &ours);
    if (!status)
        status = r ? record_state(r, false) : STANCE_ERROR_MEMORY;
    if (status == STANCE_ERROR_BUFFER)
        fault = "the instance's save must fit an eighth of the ring's `memory`";
    tell_error(error, status, fault ? fault : status ? stance_status_message(status) : "");
    if (status) {
        if (r)
            free_recorder(r);
        return NULL;
    }
    r->observer.observe = follow_instance;
    add_first_observer(instance.group, &r->observer);
    return r;
}

stance_recorder *stance_handle_recorder_create(stance_group *group, stance_handle handle,
                                               const stance_recorder_options *options, stance_error *error)
{
    return stance_recorder_create(stance_instance_of(group, handle), options, error);
}

stance_status stance_recorder_write(const stance_recorder *recorder, stance_writer writer, void *context)
{
    if (!recorder || !writer || !recorder->ring.bytes)
        return STANCE_ERROR_ARGUMENT;
    uint64_t first = ring_first_mark(&recorder->ring);
    if (first == recorder->ring.mark_count)
        return STANCE_ERROR_BUFFER;
    text_sink out = {writer, context, 0};
    record_heading(recorder, &out);
    ring_write(&recorder->ring, first, &out);
    return STANCE_OK;
}

void stance_recorder_destroy(stance_recorder *recorder)
{
    if (!recorder)
        return;
    if (recorder->instance.group)
        remove_observer(recorder->instance.group, &recorder->observer);
    free_recorder(recorder);
}

// ---- stance_record: from the first tick, and so without a `load`, to the first change that would need one
// ----

static void follow_from_birth(group_observer *self, stance_group *group, const sighting *seen)
{
    stance_recorder *r = (stance_recorder *)self;
    if (!is_about(seen, r->instance))
        return;
    bool is_replaced = seen->what == SEEN_REPLACED || seen->what == SEEN_RELOAD;
    if (is_replaced) {
        put_text(&r->out, "// The recording ends here: ");
        put_text(&r->out, seen->what == SEEN_RELOAD  ? "the chart was reloaded.\n"
                          : seen->slot == TABLE_NONE ? "the group was restored.\n"
                                                     : "the instance was restored or loaded.\n");
    } else {
        follow_instance(self, group, seen);
    }
    if (is_replaced || seen->what == SEEN_DESPAWN || seen->what == SEEN_DESTROY)
        stance_recorder_destroy(r);
}

static stance_recorder *recorder_from_birth(const stance_group *group)
{
    group_observer *observer = group->observers;
    while (observer && observer->observe != follow_from_birth)
        observer = observer->next;
    return (stance_recorder *)observer;
}

stance_status stance_record(stance_instance instance, stance_writer writer, void *context)
{
    stance_status status = check_instance(instance);
    if (status)
        return status;
    stance_recorder *r = recorder_from_birth(instance.group);
    if (!writer) {
        stance_recorder_destroy(r && r->instance.slot == instance.slot ? r : NULL);
        return STANCE_OK;
    }
    if (r || record_of(instance.group, instance.slot)->flags != RECORD_INCOMPLETE)
        return STANCE_ERROR_BUSY;
    r = allocate_recorder(instance, size_of_cells(instance), 0);
    if (!r)
        return STANCE_ERROR_MEMORY;
    const table *t = &instance.group->chart->table;
    for (uint32_t i = 0; i < t->count[TABLE_VALUES]; i++)
        r->room[i] = t->values[i].initial;
    r->out.write = writer;
    r->out.context = context;
    r->is_in_step = r->has_news = true;
    r->observer.observe = follow_from_birth;
    add_first_observer(instance.group, &r->observer);
    record_seed(r);
    return STANCE_OK;
}
