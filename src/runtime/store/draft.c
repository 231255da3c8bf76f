// What snapshots and saves share: their bytes go out whole or not at all, and come in through a draft.
#include "runtime/store/draft.h"

INTERNAL instance_context draft_of(stance_group *group)
{
    instance_context c = {.group = group,
                          .chart = group->chart,
                          .inputs = group->context.work.inputs,
                          .input_stride = 1,
                          .has_checkpoint = true,
                          .work = group->context.work};
    c.bytes = c.work.record;
    c.work.outgoing_count = 0;
    return c;
}

INTERNAL uint32_t count_inbox(const stance_group *group, uint32_t slot)
{
    inbox_reader inbox = inbox_of(group, slot);
    while (inbox.last)
        inbox_read(&inbox);
    return inbox.words_read;
}

INTERNAL void append_to_inbox(stance_group *group, uint32_t slot, byte_reader words)
{
    expect_pending(group);
    for (table_cell word; read_raw(&words, &word, sizeof word);)
        inbox_append(group, slot, word);
}

INTERNAL stance_status write_if_it_fits(slot_writer *write, stance_group *group, uint32_t slot,
                                        byte_writer start, size_t *size)
{
    byte_writer measure = {NULL, 0, start.size};
    if (!size || (start.capacity && !start.bytes))
        return STANCE_ERROR_ARGUMENT;
    write(&measure, group, slot);
    *size = measure.size;
    if (measure.size > start.capacity)
        return STANCE_ERROR_BUFFER;
    write(&start, group, slot);
    return STANCE_OK;
}

INTERNAL bool read_raw(byte_reader *reader, void *part, size_t size)
{
    const uint8_t *bytes = read_bytes(reader, size);
    if (bytes)
        memcpy(part, bytes, size);
    else
        memset(part, 0, size);
    return bytes != NULL;
}

INTERNAL stance_status adopt_draft(const instance_context *draft, uint32_t slot, byte_reader inbox)
{
    stance_group *group = draft->group;
    const columns *c = &group->columns;
    const uint64_t clips = draft->work.outgoing_count, words = inbox.left / sizeof(table_cell);
    if ((clips && !store_reserve(&group->outgoing_nodes, &group->heap,
                                 group->outgoing_nodes.used - outgoing_copy(group, slot, NULL) + clips)) ||
        !store_reserve(&group->inbox_nodes, &group->heap,
                       group->inbox_nodes.used - count_inbox(group, slot) + words))
        return STANCE_ERROR_MEMORY;
    memcpy(record_bytes(group, slot), draft->bytes, group->chart->record_size);
    write_clock(record_of(group, slot), &group->now, read_clock(draft->record, &(split_time){0}));
    for (size_t column = 0; column < group->chart->column_count; column++)
        c->inputs[column * c->capacity + slot] = draft->inputs[column];
    c->conditions[slot] = (uint32_t)draft->conditions;
    outgoing_replace(group, slot, draft->work.outgoing, draft->work.outgoing_count);
    inbox_discard(group, slot, UINT32_MAX);
    wake_afresh(group, slot);
    append_to_inbox(group, slot, inbox);
    return STANCE_OK;
}
