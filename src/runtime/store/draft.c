// Starts a draft, and puts a finished one in an instance's place.
#include "runtime/store/audit.h"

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

INTERNAL void append_to_inbox(stance_group *group, uint32_t slot, const uint8_t *bytes, size_t size)
{
    for (table_cell word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        inbox_append(group, slot, word);
    }
}

INTERNAL bool reserve_lists(stance_group *group, uint32_t slot, uint32_t clips, uint64_t words)
{
    return (!clips ||
            store_reserve(&group->outgoing_nodes, &group->heap,
                          (uint64_t)group->outgoing_nodes.used - outgoing_copy(group, slot, NULL) + clips)) &&
           store_reserve(&group->inbox_nodes, &group->heap,
                         group->inbox_nodes.used - count_inbox(group, slot) + words);
}

INTERNAL void adopt_draft(const instance_context *draft, uint32_t slot)
{
    stance_group *group = draft->group;
    const columns *c = &group->columns;
    memcpy(record_bytes(group, slot), draft->bytes, group->chart->record_size);
    write_clock(record_of(group, slot), &group->now, read_clock(draft->record, &(split_time){0}));
    for (size_t column = 0; column < group->chart->column_count; column++)
        c->inputs[column * c->capacity + slot] = draft->inputs[column];
    c->conditions[slot] = (uint32_t)draft->conditions;
    outgoing_replace(group, slot, draft->work.outgoing, draft->work.outgoing_count);
    inbox_discard(group, slot, UINT32_MAX);
    wake_afresh(group, slot);
}
