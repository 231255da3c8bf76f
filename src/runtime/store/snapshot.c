// Snapshots for rollback: an instance's or a group's own bytes, behind a header.
//
// An instance's are its record with the clock counted from 0, its bools, its inputs and its lists. A group's
// are its time and counts, its 32-bit columns, its records, and then the lists of each slot that has any.
#include "runtime/store/draft.h"

#define SNAPSHOT_MAGIC UINT32_C(0x53545389) // "\x89STS"

// Raised whenever a record's layout, or the meaning of a column, changes.
enum { SNAPSHOT_VERSION = 2 };

enum { SNAPSHOT_OF_INSTANCE, SNAPSHOT_OF_GROUP };

typedef struct {
    uint32_t magic, version, table_checksum, kind;
    uint64_t size;
    uint64_t hash; // of the kind and what follows, and odd; 0 in a trusted snapshot
} snapshot_header;

typedef struct {
    stance_time now;
    uint32_t slots, alive;
} group_header;

// Its outgoing clips and then the words of its inbox follow.
typedef struct {
    uint32_t slot, clips, words;
} lists_header;

static uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

// Four words at a time, since a CRC would take ten times as long as the snapshot.
static uint64_t hash_bytes(uint32_t kind, const uint8_t *bytes, size_t size)
{
    uint64_t sums[4] = {1, 2, 3, 4}, words[4];
    for (; size >= sizeof words; size -= sizeof words, bytes += sizeof words) {
        memcpy(words, bytes, sizeof words);
        for (size_t i = 0; i < 4; i++)
            sums[i] = stir(sums[i], words[i]);
    }
    uint64_t hash = stir(stir(stir(stir(kind, sums[0]), sums[1]), sums[2]), sums[3]);
    while (size--)
        hash = stir(hash, *bytes++);
    return hash | 1;
}

// Leaves out the clips whose fade has ended, and writes nothing if no more is left. `number` is what the
// header gives as the slot.
static void write_lists(byte_writer *writer, const stance_group *group, uint32_t slot, uint32_t number)
{
    const outgoing_clip *nodes = group->outgoing_nodes.nodes;
    stance_time now = clock_time(record_of(group, slot), &group->now);
    byte_writer at_header = *writer;
    lists_header header = {number, 0, count_inbox(group, slot)};
    writer->size += sizeof header;
    for (uint32_t node = group->columns.outgoing[slot]; node; node = nodes[node].next) {
        outgoing_clip clip = nodes[node];
        clip.next = 0;
        if (now < ((const layer_state *)(const void *)(record_bytes(group, slot) +
                                                       group->chart->layers[clip.layer].at))
                      ->fade_end) {
            write_bytes(writer, &clip, sizeof clip);
            header.clips++;
        }
    }
    if (header.clips || header.words)
        write_bytes(&at_header, &header, sizeof header);
    else
        *writer = at_header;
    for (inbox_reader inbox = inbox_of(group, slot); inbox.last;)
        write_bytes(writer, &(table_cell){inbox_read(&inbox)}, sizeof(table_cell));
}

// Clears what a tick leaves behind and never reads, so that equal instances have equal bytes.
static const uint8_t *record_without_leftovers(const instance_context *c)
{
    const stance_chart *chart = c->chart;
    instance_context copy = draft_of(c->group);
    memcpy(copy.bytes, c->bytes, chart->record_size);
    write_clock(copy.record, &(split_time){0}, read_clock(c->record, &c->group->now));
    memset(copy.bytes + chart->entry_times_at, 0, chart->entry_time_count * sizeof(stance_time));
    FOR_ACTIVE_STATES (c, state)
        *PART(&copy, stance_time, chart->states[state].entered_at) = entry_time(c, &chart->states[state]);
    copy.now = c->now;
    for (const chart_layer *layer = chart->layers; layer < chart->layers_end; layer++)
        forget_what_has_ended(&copy, layer);
    return copy.bytes;
}

static void write_instance(byte_writer *writer, stance_group *group, uint32_t slot)
{
    instance_context c;
    look_at(&c, group, slot);
    const bool only_measures = !writer->bytes;
    write_bytes(writer, only_measures ? c.bytes : record_without_leftovers(&c), c.chart->record_size);
    write_bytes(writer, &(uint32_t){(uint32_t)c.conditions & c.chart->bool_bits}, sizeof(uint32_t));
    for (size_t column = 0; column < c.chart->column_count; column++)
        write_bytes(writer, &c.inputs[column * c.input_stride], sizeof(uint32_t));
    write_lists(writer, group, slot, 0);
}

static size_t copied_columns(const stance_chart *chart)
{
    return COLUMNS_BEFORE_INPUTS + chart->column_count;
}

static void write_group(byte_writer *writer, stance_group *group, uint32_t unused)
{
    (void)unused;
    const columns *c = &group->columns;
    write_bytes(writer, &(group_header){group->now.time, group->slots, group->alive}, sizeof(group_header));
    for (size_t i = 0; i < copied_columns(group->chart); i++)
        write_bytes(writer, c->deadlines + i * c->capacity, group->slots * sizeof(uint32_t));
    write_bytes(writer, c->records, (size_t)group->slots * group->chart->record_size);
    for (uint32_t slot = 0; group->inbox_nodes.used | group->outgoing_nodes.used && slot < group->slots;
         slot++)
        if (c->inboxes[slot] | c->outgoing[slot])
            write_lists(writer, group, slot, slot);
}

// `slot` is TABLE_NONE for the whole group.
static stance_status take_snapshot(stance_group *group, uint32_t slot, void *buffer, size_t capacity,
                                   size_t *size, uint32_t flags)
{
    const uint32_t kind = slot == TABLE_NONE ? SNAPSHOT_OF_GROUP : SNAPSHOT_OF_INSTANCE;
    snapshot_header header = {SNAPSHOT_MAGIC, SNAPSHOT_VERSION, group->chart->checksum, kind, 0, 0};
    stance_status status = flags & ~STANCE_SNAPSHOT_TRUSTED
                               ? STANCE_ERROR_ARGUMENT
                               : write_if_it_fits(slot == TABLE_NONE ? write_group : write_instance, group,
                                                  slot, (byte_writer){buffer, capacity, sizeof header}, size);
    if (status)
        return status;
    header.size = *size;
    header.hash = flags ? 0 : hash_bytes(kind, (uint8_t *)buffer + sizeof header, *size - sizeof header);
    memcpy(buffer, &header, sizeof header);
    return STANCE_OK;
}

stance_status stance_snapshot(stance_instance instance, void *buffer, size_t capacity, size_t *size,
                              uint32_t flags)
{
    stance_status status = check_instance(instance);
    return status ? status : take_snapshot(instance.group, instance.slot, buffer, capacity, size, flags);
}

stance_status stance_group_snapshot(const stance_group *group, void *buffer, size_t capacity, size_t *size,
                                    uint32_t flags)
{
    stance_status status = check_group(group);
    return status ? status : take_snapshot((stance_group *)group, TABLE_NONE, buffer, capacity, size, flags);
}

static stance_status open_snapshot(byte_reader *reader, const stance_chart *chart, uint32_t kind,
                                   uint32_t flags)
{
    snapshot_header header;
    size_t size = reader->left;
    if (!reader->next || flags & ~STANCE_SNAPSHOT_TRUSTED)
        return STANCE_ERROR_ARGUMENT;
    if (!read_raw(reader, &header, sizeof header) || header.magic != SNAPSHOT_MAGIC || header.size != size)
        return STANCE_ERROR_DAMAGED;
    if (header.version != SNAPSHOT_VERSION)
        return STANCE_ERROR_VERSION;
    if (header.table_checksum != chart->checksum || header.kind != kind)
        return STANCE_ERROR_FOREIGN;
    return flags || !header.hash || header.hash == hash_bytes(kind, reader->next, reader->left)
               ? STANCE_OK
               : STANCE_ERROR_DAMAGED;
}

// The slot whose lists come next, or TABLE_NONE.
static uint32_t next_slot(byte_reader lists)
{
    lists_header header;
    return read_raw(&lists, &header, sizeof header) ? header.slot : TABLE_NONE;
}

// Gives the draft a slot's outgoing clips, and returns its inbox. It has none unless its lists come next.
static byte_reader read_lists(byte_reader *lists, instance_context *draft, uint32_t slot)
{
    lists_header header = {0};
    if (next_slot(*lists) == slot)
        read_raw(lists, &header, sizeof header);
    lists->failed |= header.clips > (uint64_t)draft->chart->layer_count * OUTGOING_LIMIT;
    draft->work.outgoing_count = lists->failed ? 0 : header.clips;
    read_raw(lists, draft->work.outgoing, draft->work.outgoing_count * sizeof(outgoing_clip));
    const uint8_t *words = read_bytes(lists, (uint64_t)header.words * sizeof(table_cell));
    return (byte_reader){words, words ? header.words * sizeof(table_cell) : 0, false};
}

stance_status stance_restore(stance_instance instance, const void *bytes, size_t size, uint32_t flags)
{
    stance_group *group = instance.group;
    byte_reader reader = {bytes, size, false};
    stance_status status = check_instance(instance);
    if (status || (status = open_snapshot(&reader, group->chart, SNAPSHOT_OF_INSTANCE, flags)) != STANCE_OK)
        return status;
    instance_context draft = draft_of(group);
    uint32_t bools;
    read_raw(&reader, draft.bytes, group->chart->record_size);
    read_raw(&reader, &bools, sizeof bools);
    read_raw(&reader, draft.inputs, group->chart->column_count * sizeof *draft.inputs);
    const byte_reader inbox = read_lists(&reader, &draft, 0);
    draft.conditions = bools;
    draft.now = clock_time(draft.record, &(split_time){0});
    if (reader.failed || reader.left ||
        (!flags && !(draft_is_sound(&draft) && inbox_is_sound(&draft, inbox))))
        return STANCE_ERROR_DAMAGED;
    status = adopt_draft(&draft, instance.slot, inbox);
    if (!status)
        tell_observers(group, SEEN_REPLACED, instance.slot);
    return status;
}

// The parts of a group's snapshot.
typedef struct {
    group_header header;
    const uint8_t *columns, *records;
    byte_reader lists;
} group_image;

enum { IMAGE_DEADLINES, IMAGE_CONDITIONS, IMAGE_WATCH, IMAGE_SEEN, IMAGE_GENERATIONS };

static uint32_t image_word(const group_image *image, size_t column, uint32_t slot)
{
    uint32_t word;
    memcpy(&word, image->columns + (column * image->header.slots + slot) * sizeof word, sizeof word);
    return word;
}

static stance_time clock_at(const record *r, stance_time group_time)
{
    split_time split = split_group_time(group_time);
    return clock_time(r, &split);
}

// An instance that slept past something due would no longer be sound. Nor would one whose clock wrapped
// around before it woke, which it does at the latest in the tick that ends the epoch.
static bool wakes_in_time(instance_context *draft, uint32_t deadline, bool is_awake, stance_time group_time)
{
    const stance_time epoch = group_time >> EPOCH_BITS << EPOCH_BITS,
                      wakes = epoch + ((stance_time)deadline << DEADLINE_STEP_BITS);
    if (deadline > DEADLINE_NEXT_EPOCH ||
        clock_at(draft->record, epoch + (INT64_C(1) << EPOCH_BITS) + TABLE_TICK_LIMIT) < draft->now)
        return false;
    // This drops no event, since the audit has refused any whose buffer has ended.
    stance_time due = next_due(draft), expiry = expire_held_events(draft, draft->now);
    return is_awake ||
           (!(draft->record->flags & RECORD_INCOMPLETE) &&
            (wakes <= group_time || clock_at(draft->record, wakes - 1) < (expiry < due ? expiry : due)));
}

static bool slot_is_sound(instance_context *draft, const group_image *image, uint32_t slot, byte_reader inbox)
{
    const stance_chart *chart = draft->chart;
    const uint8_t *bytes = image->records + (size_t)slot * chart->record_size;
    memcpy(draft->bytes, bytes, chart->record_size);
    for (size_t column = 0; column < chart->column_count; column++)
        draft->inputs[column] = image_word(image, COLUMNS_BEFORE_INPUTS + column, slot);
    draft->conditions = image_word(image, IMAGE_CONDITIONS, slot);
    draft->now = clock_at(draft->record, image->header.now);
    uint32_t deadline = image_word(image, IMAGE_DEADLINES, slot),
             watch = image_word(image, IMAGE_WATCH, slot), seen = image_word(image, IMAGE_SEEN, slot);
    if (!(image_word(image, IMAGE_GENERATIONS, slot) & 1))
        return deadline == DEADLINE_FREE && draft->conditions == conditions_of_zeroes(chart) &&
               !(watch | seen) && !inbox.left && !draft->work.outgoing_count &&
               are_zero(draft->bytes, chart->record_size) &&
               are_zero(draft->inputs, chart->column_count * sizeof(uint32_t));
    return !(watch & CHANGED_ANYTHING) && draft_is_sound(draft) && inbox_is_sound(draft, inbox) &&
           memcmp(draft->bytes, bytes, chart->record_size) == 0 &&
           wakes_in_time(draft, deadline, seen & CHANGED_ANYTHING, image->header.now);
}

static bool image_is_sound(stance_group *group, const group_image *image)
{
    instance_context draft = draft_of(group);
    byte_reader reader = image->lists;
    uint32_t alive = 0;
    if (!is_within(image->header.now, 0, TABLE_TIME_LIMIT))
        return false;
    for (uint32_t slot = 0; slot < image->header.slots; slot++) {
        if (!slot_is_sound(&draft, image, slot, read_lists(&reader, &draft, slot)))
            return false;
        alive += image_word(image, IMAGE_GENERATIONS, slot) & 1;
    }
    return !reader.left && !reader.failed && alive == image->header.alive;
}

// A slot keeps its user pointer while it holds, or last held, the instance that the image has there.
static void keep_own_users(stance_group *group, const group_image *image)
{
    const columns *c = &group->columns;
    const size_t size = image->header.slots * sizeof(uint32_t);
    if (memcmp(c->generations, image->columns + IMAGE_GENERATIONS * size, size) == 0)
        return;
    for (uint32_t slot = 0; slot < image->header.slots; slot++)
        if ((c->generations[slot] + 1) / 2 != (image_word(image, IMAGE_GENERATIONS, slot) + 1) / 2)
            c->users[slot] = group->lost_user;
}

static void adopt_image(stance_group *group, group_image *image)
{
    const columns *c = &group->columns;
    const uint32_t slots = image->header.slots;
    instance_context draft = draft_of(group);
    for (uint32_t slot = 0; group->inbox_nodes.used | group->outgoing_nodes.used && slot < group->slots;
         slot++) {
        inbox_discard(group, slot, UINT32_MAX);
        outgoing_remove(group, slot, TABLE_NONE);
    }
    for (uint32_t slot = slots; slot < group->slots; slot++) {
        clear_slot(group, slot);
        c->generations[slot] = 0;
    }
    keep_own_users(group, image);
    for (uint32_t slot; (slot = next_slot(image->lists)) < slots;) {
        append_to_inbox(group, slot, read_lists(&image->lists, &draft, slot));
        outgoing_replace(group, slot, draft.work.outgoing, draft.work.outgoing_count);
    }
    for (size_t i = 0; i < copied_columns(group->chart); i++)
        memcpy(c->deadlines + i * c->capacity, image->columns + i * slots * sizeof(uint32_t),
               slots * sizeof(uint32_t));
    memcpy(c->records, image->records, (size_t)slots * group->chart->record_size);
    group->now = split_group_time(image->header.now);
    group->open_slots = group->slots = slots;
    group->alive = image->header.alive;
    group->lowest_free = 0;
    group->outdated = (UINT32_C(1) << group->chart->input_comparison_count) - 1;
}

static bool reserve_for_image(stance_group *group, const group_image *image)
{
    instance_context draft = draft_of(group);
    byte_reader reader = image->lists;
    uint64_t clips = 0, words = 0;
    for (uint32_t slot; (slot = next_slot(reader)) != TABLE_NONE; clips += draft.work.outgoing_count)
        words += read_lists(&reader, &draft, slot).left / sizeof(table_cell);
    return group_reserve(group, image->header.slots) &&
           store_reserve(&group->inbox_nodes, &group->heap, words) &&
           (!clips || store_reserve(&group->outgoing_nodes, &group->heap, clips));
}

stance_status stance_group_restore(stance_group *group, const void *bytes, size_t size, uint32_t flags)
{
    group_image image = {.lists = {bytes, size, false}};
    stance_status status = check_group(group);
    if (status || (status = open_snapshot(&image.lists, group->chart, SNAPSHOT_OF_GROUP, flags)) != STANCE_OK)
        return status;
    read_raw(&image.lists, &image.header, sizeof image.header);
    image.columns = read_bytes(&image.lists, (uint64_t)image.header.slots * copied_columns(group->chart) *
                                                 sizeof(uint32_t));
    image.records = read_bytes(&image.lists, (uint64_t)image.header.slots * group->chart->record_size);
    if (!image.columns || !image.records || (!flags && !image_is_sound(group, &image)))
        return STANCE_ERROR_DAMAGED;
    if (!reserve_for_image(group, &image))
        return STANCE_ERROR_MEMORY;
    adopt_image(group, &image);
    tell_observers(group, SEEN_REPLACED, TABLE_NONE);
    return STANCE_OK;
}
