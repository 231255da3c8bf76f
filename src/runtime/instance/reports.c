// Keeps a group's reports, and hands them to the game.
#include "runtime/instance/group.h"

static void release_block(report_block *block, heap *memory)
{
    heap_release(memory, block->bytes, block->capacity);
    *block = (report_block){0};
}

INTERNAL void retire_block(stance_group *group, report_queue *queue, report_block block)
{
    if (group->calling_back && !queue->retired.bytes)
        queue->retired = block;
    else
        release_block(&block, &group->heap);
}

INTERNAL bool queue_reserve(stance_group *group, report_queue *queue, uint64_t size)
{
    report_block old = queue->block;
    if (size <= old.capacity - queue->size)
        return true;
    uint64_t capacity = (uint64_t)queue->size + (size > old.capacity ? size : old.capacity);
    uint8_t *bytes = heap_allocate(&group->heap, capacity);
    if (!bytes)
        return false;
    if (queue->size)
        memcpy(bytes, old.bytes, queue->size);
    queue->block = (report_block){bytes, (size_t)capacity};
    retire_block(group, queue, old);
    return true;
}

INTERNAL void queue_release(report_queue *queue, heap *memory)
{
    release_block(&queue->block, memory);
    release_block(&queue->lent, memory);
}

// What is unread moves to the front once it fits there, so that each byte moves a few times at most.
INTERNAL void queue_recycle(report_queue *queue)
{
    size_t unread = queue->size - queue->read;
    if (unread > queue->read)
        return;
    if (unread)
        memcpy(queue->block.bytes, queue->block.bytes + queue->read, unread);
    queue->read = 0;
    queue->size = unread;
}

static inline queued_report *push_report(stance_group *group, report_queue *queue, size_t details_size)
{
    size_t size = sizeof(queued_report) + details_size;
    if (UNLIKELY(size > queue->block.capacity - queue->size) && !queue_reserve(group, queue, size))
        return NULL;
    queue->size += size;
    return (queued_report *)(void *)(queue->block.bytes + queue->size - size);
}

INTERNAL_INLINE void *queue_detailed_report(instance_context *c, uint32_t kind, uint32_t layer,
                                            uint32_t index, uint32_t details, size_t size)
{
    stance_group *group = c->group;
    queued_report *queued = push_report(group, &group->reports, size);
    if (UNLIKELY(!queued)) {
        c->halt = STANCE_ERROR_MEMORY;
        return NULL;
    }
    *queued =
        (queued_report){c->now, {user_of(group, c->slot)}, c->slot,       group->columns.generations[c->slot],
                        index,  (uint16_t)layer,           (uint8_t)kind, (uint8_t)details};
    return queued + 1;
}

INTERNAL void queue_report(instance_context *c, uint32_t kind, uint32_t layer, uint32_t index)
{
    queue_detailed_report(c, kind, layer, index, DETAILS_NONE, 0);
}

INTERNAL stance_report blank_report(const instance_context *c, uint32_t kind)
{
    uint32_t generation = c->group->columns.generations[c->slot];
    return (stance_report){.time = c->now,
                           .instance = {c->group, c->slot, generation},
                           .user = user_of(c->group, c->slot),
                           .name = "",
                           .layer_name = "",
                           .file = "",
                           .kind = kind,
                           .handle = handle_of(c->slot, generation)};
}

enum { SPELLED_HEAD = (sizeof(stance_report) + 7) / 8 * 8 };

static char *append_text(char *next, const char *text)
{
    size_t size = text_length(text) + 1;
    return (char *)memcpy(next, text, size) + size;
}

INTERNAL char *queue_spelled(stance_group *group, report_queue *queue, const stance_report *report,
                             size_t room)
{
    size_t arguments = report->argument_count * sizeof(stance_value);
    size_t texts =
        text_length(report->layer_name) + text_length(report->file) + text_length(report->name) + 3 + room;
    size_t size = SPELLED_HEAD + arguments + (texts + 7) / 8 * 8;
    queued_report *queued = push_report(group, queue, size);
    if (!queued)
        return NULL;
    *queued = (queued_report){.index = (uint32_t)size, .details = DETAILS_SPELLED};
    char *next = (char *)memcpy(queued + 1, report, sizeof *report) + SPELLED_HEAD;
    if (arguments)
        memcpy(next, report->arguments, arguments);
    return append_text(append_text(append_text(next + arguments, report->layer_name), report->file),
                       report->name) -
           1;
}

static void read_spelled(const uint8_t *details, stance_report *report)
{
    memcpy(report, details, sizeof *report);
    report->arguments =
        report->argument_count ? (const stance_value *)(const void *)(details + SPELLED_HEAD) : NULL;
    report->layer_name = (const char *)details + SPELLED_HEAD + report->argument_count * sizeof(stance_value);
    report->file = report->layer_name + text_length(report->layer_name) + 1;
    report->name = report->file + text_length(report->file) + 1;
}

// For the kinds that are about a state, a line or an event.
static NEVER_INLINE void describe_place_of(const stance_chart *chart, stance_report *report)
{
    uint32_t kind = report->kind;
    if (STANCE_REPORTS(kind) & STANCE_REPORTS_EVENTS) {
        const chart_name *events = chart->names[STANCE_ITEM_EVENT];
        report->id = events[report->index].id;
        report->name = events[report->index].name;
        report->previous = events[(ptrdiff_t)report->layer_index - 1].id;
        report->layer_index = 0;
        return;
    }
    const bool is_error = kind == STANCE_REPORT_ERROR, is_transition = kind == STANCE_REPORT_TRANSITION;
    if (kind != STANCE_REPORT_DONE && kind != STANCE_REPORT_DESPAWN) {
        const chart_place place = chart_place_of(chart,
                                                 is_error        ? STANCE_ITEM_NEVER
                                                 : is_transition ? STANCE_ITEM_TRANSITION
                                                                 : STANCE_ITEM_STATE,
                                                 report->index);
        report->file = place.file;
        report->line = place.line;
    }
    const chart_name *state =
        &chart->names[STANCE_ITEM_STATE][is_error        ? 0
                                         : is_transition ? chart->transitions[report->index].source
                                                         : report->index];
    report->id = is_error ? 0 : state->id;
    report->name = is_error ? NEVER_MESSAGE : state->name;
    report->status = kind == STANCE_REPORT_ERROR ? STANCE_ERROR_NEVER : STANCE_OK;
}

// Writes the fields that most reports leave alike. They go one by one, since a compiler clears a struct of
// this size with a slow instruction.
static ALWAYS_INLINE void clear_rare_fields(stance_group *group, stance_report *report)
{
    report->instance.group = group;
    report->file = "";
    report->arguments = NULL;
    report->argument_count = report->line = report->reserved = report->item_kind = 0;
    report->status = STANCE_OK;
}

// Writes the other fields. Returns whether it has written rare ones too.
static ALWAYS_INLINE bool fill_report(const stance_chart *chart, report_queue *queue, stance_report *report)
{
    // STANCE_ITEM_STATE, which is 0, for the kinds that are left out.
    static const uint8_t items[REPORT_KINDS] = {
        [STANCE_REPORT_PLAY] = STANCE_ITEM_MOTION,   [STANCE_REPORT_STOP] = STANCE_ITEM_MOTION,
        [STANCE_REPORT_EMIT] = STANCE_ITEM_SIGNAL,   [STANCE_REPORT_MARKER] = STANCE_ITEM_MARKER,
        [STANCE_REPORT_OPEN] = STANCE_ITEM_WINDOW,   [STANCE_REPORT_CLOSE] = STANCE_ITEM_WINDOW,
        [STANCE_REPORT_FINISH] = STANCE_ITEM_MOTION, [STANCE_REPORT_RATE] = STANCE_ITEM_MOTION};
    const queued_report *queued = (const queued_report *)(const void *)(queue->block.bytes + queue->read);
    const uint32_t details = queued->details, item = items[queued->kind];
    queue->read += sizeof *queued;
    if (UNLIKELY(details == DETAILS_SPELLED)) {
        read_spelled((const uint8_t *)(queued + 1), report);
        queue->read += queued->index;
        return true;
    }
    report->time = queued->time;
    report->instance.slot = queued->slot;
    report->instance.generation = queued->generation;
    report->handle = handle_of(queued->slot, queued->generation);
    report->user = queued->user.pointer;
    report->kind = queued->kind;
    report->index = queued->index;
    report->layer_index = queued->layer;
    const bool is_of_state = UNLIKELY(item == STANCE_ITEM_STATE);
    const chart_name *name = is_of_state ? chart->names[item] - 1 : &chart->names[item][queued->index],
                     *layer = chart->names[STANCE_ITEM_LAYER] +
                              (is_of_state || item == STANCE_ITEM_SIGNAL ? -1 : queued->layer);
    report->id = name->id;
    report->name = name->name;
    report->layer = layer->id;
    report->layer_name = layer->name;
    if (details == DETAILS_TIMING) {
        const report_timing *timing = (const report_timing *)(const void *)(queued + 1);
        report->previous = chart->names[STANCE_ITEM_MOTION][(ptrdiff_t)timing->previous - 1].id;
        report->flags = timing->flags;
        report->fade = timing->fade;
        report->start = timing->start;
        report->rate = timing->rate;
        report->loop = (timing->flags & STANCE_IS_LOOP) != 0;
        queue->read += sizeof *timing;
        return false;
    }
    report->previous = 0;
    report->fade = report->start = 0;
    report->rate = 0;
    report->flags = report->loop = 0;
    if (details == DETAILS_ARGUMENTS) {
        report->arguments = (const stance_value *)(const void *)(queued + 1);
        report->argument_count = chart->table.signals[queued->index].parameters.count;
        queue->read += report->argument_count * sizeof(stance_value);
    } else if (is_of_state) {
        describe_place_of(chart, report);
    }
    return is_of_state || details == DETAILS_ARGUMENTS;
}

INTERNAL_ALWAYS_INLINE void take_report(stance_group *group, report_queue *queue, stance_report *report)
{
    clear_rare_fields(group, report);
    fill_report(group->chart, queue, report);
}

INTERNAL void call_back(stance_group *group)
{
    report_queue *queue = &group->reports;
    if (queue->read == queue->size || !group->has_callbacks || group->calling_back)
        return;
    group->calling_back = true;
    stance_report taken;
    clear_rare_fields(group, &taken);
    do {
        const bool is_rare = fill_report(group->chart, queue, &taken);
        group->callbacks[taken.kind](&taken, group->callback_context);
        if (is_rare)
            clear_rare_fields(group, &taken);
        if (UNLIKELY(queue->retired.bytes))
            release_block(&queue->retired, &group->heap);
    } while (queue->read < queue->size);
    group->calling_back = false;
    queue->read = queue->size = 0;
}

static NEVER_INLINE size_t take_reports(stance_group *group, stance_report *reports, size_t capacity,
                                        size_t report_size)
{
    size_t count = 0;
    for (; count < capacity && group->reports.read < group->reports.size; count++) {
        stance_report taken;
        take_report(group, &group->reports, report_size == sizeof taken ? &reports[count] : &taken);
        if (report_size != sizeof taken)
            write_element(reports, count, report_size, &taken, sizeof taken);
    }
    return count;
}

// Most ticks of a small group leave nothing to read.
size_t stance_read_reports(stance_group *group, stance_report *reports, size_t capacity, size_t report_size)
{
    if (check_group(group) || !reports || group->reports.read == group->reports.size)
        return 0;
    return take_reports(group, reports, capacity, report_size);
}

stance_status stance_borrow_reports(stance_group *group, const stance_report **reports, size_t *count,
                                    size_t report_size)
{
    enum { LARGEST_REPORT = 1 << 16 };
    stance_status status =
        reports && count && report_size - 1 < LARGEST_REPORT ? check_group(group) : STANCE_ERROR_ARGUMENT;
    if (status)
        return status;
    report_queue *queue = &group->reports;
    // Room for as many as the queue could hold, so that it grows only when the queue does.
    uint64_t size = (uint64_t)queue->block.capacity / sizeof(queued_report) * report_size;
    if ((uint64_t)(queue->size - queue->read) / sizeof(queued_report) * report_size > queue->lent.capacity) {
        uint8_t *bytes = heap_allocate(&group->heap, size);
        if (!bytes)
            return STANCE_ERROR_MEMORY;
        release_block(&queue->lent, &group->heap);
        queue->lent = (report_block){bytes, (size_t)size};
    }
    *reports = (stance_report *)(void *)queue->lent.bytes;
    *count = stance_read_reports(group, (stance_report *)(void *)queue->lent.bytes, SIZE_MAX, report_size);
    return STANCE_OK;
}
