// Queues what waits for an instance's next tick.
#include "runtime/group.h"

enum { MAIL_WORD_LIMIT = 1 << 30 };

INTERNAL bool mail_reserve(stance_group *group, uint64_t words)
{
    mail_pool *mail = &group->mail;
    if (words < mail->capacity)
        return true;
    if (words >= MAIL_WORD_LIMIT)
        return false;
    uint32_t capacity = words < 2 * (uint64_t)mail->capacity ? 2 * mail->capacity : (uint32_t)words + 1;
    mail_node *nodes = heap_grow(&group->heap, mail->nodes, (uint64_t)mail->capacity * sizeof *nodes,
                                 (uint64_t)capacity * sizeof *nodes);
    if (!nodes)
        return false;
    for (uint32_t node = capacity - 1; node > 0 && node >= mail->capacity; node--) {
        nodes[node].next = mail->first_free;
        mail->first_free = node;
    }
    mail->nodes = nodes;
    mail->capacity = capacity;
    return true;
}

INTERNAL void mail_discard(stance_group *group, uint32_t slot, uint32_t words)
{
    mail_pool *mail = &group->mail;
    uint32_t last = group->columns.mail[slot];
    for (; words && last; words--) {
        uint32_t first = mail->nodes[last].next;
        mail->nodes[last].next = mail->nodes[first].next;
        mail->nodes[first].next = mail->first_free;
        mail->first_free = first;
        mail->used--;
        last = first == last ? 0 : last;
    }
    group->columns.mail[slot] = last;
}

static bool notice_is_valid(uint32_t kind, const uint8_t *text, size_t size)
{
    size_t ends = 0;
    for (size_t i = 0; i < size; i++)
        ends += text[i] == 0;
    return ends >= 2 && text[size - 1] == 0 &&
           (kind == STANCE_REPORT_OPEN || kind == STANCE_REPORT_CLOSE || kind == STANCE_REPORT_STOP);
}

INTERNAL bool arguments_are_valid(const table *t, table_range parameters, const uint8_t *bytes)
{
    for (uint32_t i = 0; i < parameters.count; i++) {
        table_cell cell;
        memcpy(&cell, bytes + i * sizeof cell, sizeof cell);
        if (!table_cell_fits(t, t->parameters[parameters.first + i].type, cell))
            return false;
    }
    return true;
}

INTERNAL bool mail_is_valid(const table *t, const uint8_t *bytes, size_t size, bool allows_notices)
{
    table_cell head;
    while (size >= sizeof head) {
        memcpy(&head, bytes, sizeof head);
        uint32_t tag = letter_tag(head), words = letter_words(head);
        if (words >= size / sizeof head)
            return false;
        bytes += sizeof head;
        bool valid = tag < t->count[TABLE_EVENTS]
                         ? words == t->events[tag].parameters.count &&
                               arguments_are_valid(t, t->events[tag].parameters, bytes)
                         : allows_notices && notice_is_valid(tag - NOTICE_TAG, bytes, words * sizeof head);
        if (!valid)
            return false;
        allows_notices &= tag >= NOTICE_TAG;
        bytes += words * sizeof head;
        size -= (words + 1) * sizeof head;
    }
    return size == 0;
}

stance_status stance_send(stance_instance instance, stance_id event, const stance_value *arguments,
                          size_t count)
{
    stance_status status = check_handle(instance);
    if (status)
        return status;
    stance_group *group = instance.group;
    const stance_chart *chart = group->chart;
    uint32_t index = chart_find_quickly(chart, &chart->event_shortcuts, STANCE_ITEM_EVENT, event);
    if (index == TABLE_NONE)
        return STANCE_ERROR_NAME;
    table_range parameters = chart->table.events[index].parameters;
    if (count != parameters.count || (count && !arguments))
        return STANCE_ERROR_ARGUMENT;
    table_cell *cells = group->work.parameters;
    for (uint32_t i = 0; i < count && !status; i++)
        status = chart_cell_of_value(chart, chart->table.parameters[parameters.first + i].type, &arguments[i],
                                     &cells[i]);
    if (status)
        return status;
    uint64_t words = (uint64_t)group->mail.used + 1 + count;
    if (UNLIKELY(words >= group->mail.capacity) && !mail_reserve(group, words))
        return STANCE_ERROR_MEMORY;
    mail_append(group, instance.slot, letter_head(index, parameters.count));
    for (uint32_t i = 0; i < count; i++)
        mail_append(group, instance.slot, cells[i]);
    return STANCE_OK;
}
