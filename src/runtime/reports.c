// Keeps a group's reports, and hands them to the game.
#include "runtime/group.h"

enum { LARGEST_USUAL_BLOCK = 1 << 20 };

static const stance_report blank_report = {.name = "", .layer_name = "", .file = ""};

static uint8_t *block_start(report_block *block)
{
    return (uint8_t *)block->content;
}

INTERNAL void queue_rewind(report_queue *queue, report_block *block, uint8_t *next)
{
    queue->writing = block;
    queue->next = next;
    queue->limit = block_start(block) + block->size;
}

INTERNAL bool queue_extend(report_queue *queue, heap *memory, uint64_t size)
{
    report_block *full = queue->writing, *block = full ? full->next : NULL;
    if (!block || block->size < size) {
        uint64_t usual = !full ? 0 : full->size < LARGEST_USUAL_BLOCK ? 2 * full->size : LARGEST_USUAL_BLOCK;
        size = size > usual ? size : usual;
        report_block *spare = block;
        block = heap_allocate(memory, sizeof *block + size);
        if (!block)
            return false;
        block->next = spare;
        block->size = size;
    }
    if (full) {
        full->end = queue->next;
        full->next = block;
    } else {
        queue->first = queue->reading = block;
        queue->unread = block_start(block);
    }
    queue_rewind(queue, block, block_start(block));
    return true;
}

INTERNAL void queue_release(report_queue *queue, heap *memory)
{
    while (queue->first) {
        report_block *block = queue->first;
        queue->first = block->next;
        heap_release(memory, block, sizeof *block + block->size);
    }
    *queue = (report_queue){0};
}

INTERNAL void queue_recycle(report_queue *queue)
{
    if (queue->unread == queue->next) {
        queue->reading = queue->first;
        queue->unread = block_start(queue->first);
        queue_rewind(queue, queue->first, block_start(queue->first));
    }
    while (queue->first != queue->reading) {
        report_block *block = queue->first;
        queue->first = block->next;
        block->next = queue->writing->next;
        queue->writing->next = block;
    }
}

static const char *copy_text(char **next, const char *text)
{
    size_t size = text_length(text) + 1;
    *next += size;
    return memcpy(*next - size, text, size);
}

INTERNAL stance_report *queue_spelled(report_queue *queue, heap *memory, const stance_report *report,
                                      size_t room, char **name_end)
{
    size_t arguments_size = report->argument_count * sizeof(stance_value);
    size_t texts =
        text_length(report->layer_name) + text_length(report->file) + text_length(report->name) + 3 + room;
    size_t head = (sizeof(spelled_report) + 7) / 8 * 8, size = (head + arguments_size + texts + 7) / 8 * 8;
    queued_report *queued = queue_push(queue, memory, size);
    if (!queued)
        return NULL;
    *queued = (queued_report){.kind = (uint8_t)report->kind, .details = DETAILS_SPELLED};
    spelled_report *copy = (spelled_report *)(void *)(queued + 1);
    *copy = (spelled_report){size, *report};
    char *next = (char *)copy + head;
    if (arguments_size)
        copy->report.arguments = memcpy(next, report->arguments, arguments_size);
    next += arguments_size;
    copy->report.layer_name = copy_text(&next, report->layer_name);
    copy->report.file = copy_text(&next, report->file);
    copy->report.name = copy_text(&next, report->name);
    *name_end = next - 1;
    return &copy->report;
}

static void name_report(stance_report *report, const chart_name *name)
{
    report->id = name->id;
    report->name = name->name;
}

static void place_report(const stance_chart *chart, stance_report *report, uint32_t kind)
{
    stance_item item;
    stance_chart_item(chart, kind, report->index, &item, sizeof item);
    report->file = item.file;
    report->line = item.line;
}

// The kinds that are not a layer's.
static void describe_report(const stance_chart *chart, stance_report *report)
{
    const chart_name *states = chart->names[STANCE_ITEM_STATE];
    if (report->kind == STANCE_REPORT_ERROR) {
        report->status = STANCE_ERROR_NEVER;
        report->name = stance_status_message(STANCE_ERROR_NEVER);
        place_report(chart, report, STANCE_ITEM_NEVER);
    } else if (report->kind == STANCE_REPORT_TRANSITION) {
        name_report(report, &states[chart->transitions[report->index].source]);
        place_report(chart, report, STANCE_ITEM_TRANSITION);
    } else {
        name_report(report, &states[report->index]);
        if (report->kind == STANCE_REPORT_ENTER || report->kind == STANCE_REPORT_EXIT)
            place_report(chart, report, STANCE_ITEM_STATE);
    }
}

// For a layer's report or a signal's, without its details. The other fields are those of a blank report.
static ALWAYS_INLINE void describe_usual_report(const stance_chart *chart, const queued_report *queued,
                                                stance_report *report)
{
    const chart_report_form *form = &chart->report_forms[queued->kind];
    const chart_name *own = &form->names[queued->index & UINT16_MAX], *layer = &form->layers[queued->layer];
    name_report(report, own);
    report->previous = chart->previous_clips[queued->index >> 16].id;
    report->layer = layer->id;
    report->layer_name = layer->name;
    report->layer_index = queued->layer;
    report->index = queued->index & UINT16_MAX;
    report->loop = own->loops & form->has_rate;
    report->rate = form->rate;
}

static inline void address_report(stance_group *group, const queued_report *queued, stance_report *report)
{
    report->time = queued->time;
    report->instance = (stance_instance){group, queued->slot, queued->generation};
    report->user = queued->user.pointer;
    report->kind = queued->kind;
}

static inline void time_report(const queued_report *queued, stance_report *report)
{
    const report_timing *timing = (const report_timing *)(const void *)(queued + 1);
    report->fade = timing->fade;
    report->start = timing->start;
    report->rate = timing->rate;
}

INTERNAL size_t queued_size(const stance_chart *chart, const queued_report *queued)
{
    switch (queued->details) {
    case DETAILS_TIMING:
        return sizeof *queued + sizeof(report_timing);
    case DETAILS_ARGUMENTS:
        return sizeof *queued + chart->table.signals[queued->index].parameters.count * sizeof(stance_value);
    case DETAILS_SPELLED:
        return sizeof *queued + (size_t)((const spelled_report *)(const void *)(queued + 1))->size;
    default:
        return sizeof *queued;
    }
}

static void expand_report(stance_group *group, const queued_report *queued, stance_report *report)
{
    const stance_chart *chart = group->chart;
    if (queued->details == DETAILS_SPELLED) {
        *report = ((const spelled_report *)(const void *)(queued + 1))->report;
        return;
    }
    *report = blank_report;
    address_report(group, queued, report);
    report->index = queued->index;
    if (queued->kind > STANCE_REPORT_FINISH && queued->kind != STANCE_REPORT_RATE) {
        describe_report(chart, report);
        return;
    }
    describe_usual_report(chart, queued, report);

    if (queued->details == DETAILS_ARGUMENTS) {
        report->argument_count = chart->table.signals[queued->index].parameters.count;
        report->arguments = (const stance_value *)(const void *)(queued + 1);
    } else if (queued->details == DETAILS_TIMING) {
        time_report(queued, report);
    }
}

// The oldest unread report, or NULL.
static inline const queued_report *peek_report(report_queue *queue)
{
    while (UNLIKELY(queue->unread == queue->reading->end) && queue->reading != queue->writing) {
        queue->reading = queue->reading->next;
        queue->unread = block_start(queue->reading);
    }
    return queue->unread == queue->next ? NULL : (const queued_report *)(const void *)queue->unread;
}

INTERNAL bool take_report(stance_group *group, report_queue *queue, stance_report *report)
{
    const queued_report *queued = peek_report(queue);
    if (!queued)
        return false;
    expand_report(group, queued, report);
    queue->unread += queued_size(group->chart, queued);
    return true;
}

INTERNAL void call_back(stance_group *group)
{
    if (!group->has_callbacks || group->calling_back || group->reports.unread == group->reports.next)
        return;
    // The usual kinds all set the same fields, so theirs is cleared only once.
    stance_report usual = blank_report;
    group->calling_back = true;
    for (const queued_report *queued; (queued = peek_report(&group->reports)) != NULL;) {
        size_t kind = queued->kind;
        if (HAS_FAST_PATHS && !UNLIKELY(queued->details > DETAILS_TIMING || kind > STANCE_REPORT_FINISH)) {
            group->reports.unread += sizeof *queued;
            address_report(group, queued, &usual);
            describe_usual_report(group->chart, queued, &usual);
            if (UNLIKELY(queued->details)) {
                group->reports.unread += sizeof(report_timing);
                time_report(queued, &usual);
            }
            group->callbacks[kind](&usual, group->context);
            usual.fade = usual.start = 0;
        } else {
            stance_report other;
            take_report(group, &group->reports, &other);
            group->callbacks[kind](&other, group->context);
        }
        if (UNLIKELY(group->retired_reports.first))
            queue_release(&group->retired_reports, &group->heap);
    }
    group->calling_back = false;
}

size_t stance_read_reports(stance_group *group, stance_report *reports, size_t capacity, size_t report_size)
{
    size_t count = 0;
    stance_report report;
    if (check_group(group) || !reports)
        return 0;
    for (; count < capacity && take_report(group, &group->reports, &report); count++)
        write_element(reports, count, report_size, &report, sizeof report);
    return count;
}
