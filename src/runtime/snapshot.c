// Snapshots for rollback: an instance's or a group's own bytes, behind a header.
//
// An instance's are its record with the clock counted from 0, its bools, its planes and its mail. A group's
// are its time and counts, its 32-bit columns, its records, and then for each slot with mail a head and the
// words.
#include "runtime/audit.h"
#include "runtime/recorder.h"
#include "runtime/save.h"
#include "runtime/sleep.h"

#define SNAPSHOT_MAGIC UINT32_C(0x53545389) // "\x89STS"

// Raised whenever a record's layout, or the meaning of a column, changes.
enum { SNAPSHOT_VERSION = 1 };

enum { SNAPSHOT_OF_GROUP = 1, SNAPSHOT_OF_ROOMY_CHART = 2 };

typedef struct {
    uint32_t magic, version, table_checksum, kind;
    uint64_t size;
    uint64_t hash; // of the kind and what follows, and odd; 0 in a trusted snapshot
} snapshot_header;

typedef struct {
    stance_time now;
    uint32_t slots, alive;
} group_header;

static uint64_t stir(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

// Four words at a time, since a CRC would take ten times as long as the snapshot.
static uint64_t hash_bytes(uint32_t kind, const uint8_t *bytes, size_t size)
{
    uint64_t lanes[4] = {1, 2, 3, 4}, words[4];
    for (; size >= sizeof words; size -= sizeof words, bytes += sizeof words) {
        memcpy(words, bytes, sizeof words);
        for (size_t i = 0; i < 4; i++)
            lanes[i] = stir(lanes[i], words[i]);
    }
    uint64_t hash = stir(stir(stir(stir(kind, lanes[0]), lanes[1]), lanes[2]), lanes[3]);
    while (size--)
        hash = stir(hash, *bytes++);
    return hash | 1;
}

static snapshot_header header_for(const stance_chart *chart, uint32_t kind)
{
    return (snapshot_header){SNAPSHOT_MAGIC,
                             SNAPSHOT_VERSION,
                             chart->checksum,
                             kind | (chart->roomy ? SNAPSHOT_OF_ROOMY_CHART : 0),
                             0,
                             0};
}

static uint32_t count_mail(const stance_group *group, uint32_t slot)
{
    mail_reader mail = mail_of(group, slot);
    while (mail.last)
        mail_read(&mail);
    return mail.words_read;
}

static void write_mail(byte_writer *writer, const stance_group *group, uint32_t slot)
{
    for (mail_reader mail = mail_of(group, slot); mail.last;)
        write_bytes(writer, &(table_cell){mail_read(&mail)}, sizeof(table_cell));
}

static void write_instance(byte_writer *writer, const stance_group *group, uint32_t slot)
{
    const stance_chart *chart = group->chart;
    const columns *c = &group->columns;
    record clock;
    write_clock(&clock, 0, read_clock(record_of(group, slot), group->now));
    write_bytes(writer, &clock, offsetof(record, flags));
    write_bytes(writer, record_bytes(group, slot) + offsetof(record, flags),
                chart->record_size - offsetof(record, flags));
    write_bytes(writer, &(uint32_t){c->facts[slot] & chart->value_bits}, sizeof(uint32_t));
    for (size_t plane = 0; plane < chart->plane_count; plane++)
        write_bytes(writer, &c->planes[plane * c->capacity + slot], sizeof(uint32_t));
    write_mail(writer, group, slot);
}

static size_t column_count(const stance_chart *chart)
{
    return COLUMNS_BEFORE_PLANES + chart->plane_count;
}

static void write_group(byte_writer *writer, const stance_group *group)
{
    const columns *c = &group->columns;
    write_bytes(writer, &(group_header){group->now, group->slots, group->alive}, sizeof(group_header));
    for (size_t i = 0; i < column_count(group->chart); i++)
        write_bytes(writer, c->deadlines + i * c->capacity, group->slots * sizeof(uint32_t));
    write_bytes(writer, c->records, (size_t)group->slots * group->chart->record_size);
    for (uint32_t slot = 0; group->mail.used && slot < group->slots; slot++) {
        if (!c->mail[slot])
            continue;
        write_bytes(writer, &(table_cell){letter_head(slot, count_mail(group, slot))}, sizeof(table_cell));
        write_mail(writer, group, slot);
    }
}

// `slot` is TABLE_NONE for the whole group.
static stance_status take_snapshot(const stance_group *group, uint32_t slot, void *buffer, size_t capacity,
                                   size_t *size, uint32_t flags)
{
    if (!size || flags & ~STANCE_SNAPSHOT_TRUSTED || (capacity && !buffer))
        return STANCE_ERROR_ARGUMENT;
    snapshot_header header = header_for(group->chart, slot == TABLE_NONE ? SNAPSHOT_OF_GROUP : 0);
    // The first pass only measures, so that a buffer that is too small stays as it was.
    for (byte_writer writer = {buffer, 0, sizeof header};;
         writer = (byte_writer){buffer, capacity, sizeof header}) {
        if (slot == TABLE_NONE)
            write_group(&writer, group);
        else
            write_instance(&writer, group, slot);
        *size = writer.size;
        if (writer.size > capacity || !buffer)
            return STANCE_ERROR_BUFFER;
        if (writer.capacity)
            break;
    }
    header.size = *size;
    header.hash =
        flags ? 0 : hash_bytes(header.kind, (uint8_t *)buffer + sizeof header, *size - sizeof header);
    memcpy(buffer, &header, sizeof header);
    return STANCE_OK;
}

stance_status stance_snapshot(stance_instance instance, void *buffer, size_t capacity, size_t *size,
                              uint32_t flags)
{
    stance_status status = check_handle(instance);
    return status ? status : take_snapshot(instance.group, instance.slot, buffer, capacity, size, flags);
}

stance_status stance_group_snapshot(const stance_group *group, void *buffer, size_t capacity, size_t *size,
                                    uint32_t flags)
{
    stance_status status = check_group(group);
    return status ? status : take_snapshot(group, TABLE_NONE, buffer, capacity, size, flags);
}

// STANCE_ERROR_LIMIT if it is whole and of this table, but of the other layout.
static stance_status open_snapshot(byte_reader *reader, const stance_chart *chart, uint32_t kind,
                                   uint32_t flags)
{
    snapshot_header header, wanted = header_for(chart, kind);
    size_t size = reader->left;
    if (!reader->next || flags & ~STANCE_SNAPSHOT_TRUSTED)
        return STANCE_ERROR_ARGUMENT;
    const uint8_t *bytes = read_bytes(reader, sizeof header);
    if (!bytes)
        return STANCE_ERROR_DAMAGED;
    memcpy(&header, bytes, sizeof header);
    if (header.magic != wanted.magic || header.size != size)
        return STANCE_ERROR_DAMAGED;
    if (header.version != wanted.version)
        return STANCE_ERROR_VERSION;
    if (header.table_checksum != wanted.table_checksum ||
        (header.kind ^ wanted.kind) & ~(uint32_t)SNAPSHOT_OF_ROOMY_CHART)
        return STANCE_ERROR_FOREIGN;
    if (!flags && header.hash && header.hash != hash_bytes(header.kind, reader->next, reader->left))
        return STANCE_ERROR_DAMAGED;
    return header.kind == wanted.kind ? STANCE_OK : STANCE_ERROR_LIMIT;
}

static uint32_t word_at(const uint8_t *bytes, size_t index)
{
    uint32_t word;
    memcpy(&word, bytes + index * sizeof word, sizeof word);
    return word;
}

static void restore_mail(stance_group *group, uint32_t slot, const uint8_t *bytes, size_t size)
{
    for (table_cell word; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        mail_append(group, slot, word);
    }
}

stance_status stance_restore(stance_instance instance, const void *bytes, size_t size, uint32_t flags)
{
    stance_group *group = instance.group;
    byte_reader reader = {bytes, size, false};
    stance_status status = check_handle(instance);
    if (status || (status = open_snapshot(&reader, group->chart, 0, flags)) != STANCE_OK)
        return status == STANCE_ERROR_LIMIT ? restore_from_other_layout(instance, bytes, size, flags)
                                            : status;
    const stance_chart *chart = group->chart;
    const uint8_t *fixed =
        read_bytes(&reader, chart->record_size + (1 + (uint64_t)chart->plane_count) * sizeof(uint32_t));
    if (!fixed)
        return STANCE_ERROR_DAMAGED;
    step draft = draft_of(group);
    memcpy(draft.bytes, fixed, chart->record_size);
    draft.facts = word_at(fixed + chart->record_size, 0);
    memcpy(draft.planes, fixed + chart->record_size + sizeof(uint32_t),
           chart->plane_count * sizeof(uint32_t));
    clock_reading clock = read_clock(draft.record, 0);
    draft.now = clock.time;
    if (!flags && !(instance_is_sound(&draft) &&
                    mail_is_valid(&chart->table, reader.next, reader.left, may_have_notices(draft.record))))
        return STANCE_ERROR_DAMAGED;
    if (!mail_reserve(group, (uint64_t)group->mail.used - count_mail(group, instance.slot) +
                                 reader.left / sizeof(table_cell)))
        return STANCE_ERROR_MEMORY;
    mail_discard(group, instance.slot, UINT32_MAX);
    restore_mail(group, instance.slot, reader.next, reader.left);
    adopt_draft(&draft, instance.slot, clock);
    return STANCE_OK;
}

// The parts of a group's snapshot.
typedef struct {
    group_header header;
    const uint8_t *columns, *records;
    byte_reader mail;
} group_image;

enum { IMAGE_DEADLINES, IMAGE_FACTS, IMAGE_WATCH, IMAGE_SEEN, IMAGE_GENERATIONS };

static uint32_t image_word(const group_image *image, size_t column, uint32_t slot)
{
    return word_at(image->columns, column * image->header.slots + slot);
}

// An instance that slept past something due would no longer be sound.
static bool wakes_in_time(step *draft, uint32_t deadline, stance_time group_time)
{
    stance_time due = next_due(draft), expiry = expire_held_events(draft, draft->now);
    stance_time wait = wait_until(expiry < due ? expiry : due, read_clock(draft->record, group_time));
    return !(draft->record->flags & RECORD_INCOMPLETE) && deadline <= deadline_after(wait, group_time);
}

// A clock that is past its limit is set back to it when its instance wakes, at the latest in the tick that
// ends the epoch. Its sum must not wrap around before that.
static bool clock_runs_forward(const step *draft, stance_time group_time)
{
    stance_time latest_wake = (group_time | ((INT64_C(1) << EPOCH_BITS) - 1)) + TABLE_TICK_LIMIT;
    return read_clock(draft->record, latest_wake).time >= draft->now;
}

static bool slot_is_sound(stance_group *group, const group_image *image, uint32_t slot)
{
    const stance_chart *chart = group->chart;
    step draft = draft_of(group);
    memcpy(draft.bytes, image->records + (size_t)slot * chart->record_size, chart->record_size);
    for (size_t plane = 0; plane < chart->plane_count; plane++)
        draft.planes[plane] = image_word(image, COLUMNS_BEFORE_PLANES + plane, slot);
    draft.facts = image_word(image, IMAGE_FACTS, slot);
    draft.now = read_clock(draft.record, image->header.now).time;
    uint32_t deadline = image_word(image, IMAGE_DEADLINES, slot),
             watch = image_word(image, IMAGE_WATCH, slot), seen = image_word(image, IMAGE_SEEN, slot);
    if (!(image_word(image, IMAGE_GENERATIONS, slot) & 1))
        return deadline == DEADLINE_FREE && !(draft.facts | watch | seen) &&
               are_zero(draft.bytes, chart->record_size) &&
               are_zero(draft.planes, chart->plane_count * sizeof(uint32_t));
    return deadline <= DEADLINE_NEXT_EPOCH && !(watch & CHANGED_ANYTHING) && instance_is_sound(&draft) &&
           clock_runs_forward(&draft, image->header.now) &&
           (seen & CHANGED_ANYTHING || wakes_in_time(&draft, deadline, image->header.now));
}

// The next slot's mail. False at the end, or if it is cut short.
static bool next_mail(byte_reader *reader, uint32_t *slot, byte_reader *words)
{
    table_cell head;
    const uint8_t *bytes = reader->left ? read_bytes(reader, sizeof head) : NULL;
    if (!bytes)
        return false;
    memcpy(&head, bytes, sizeof head);
    *slot = letter_tag(head);
    *words = (byte_reader){read_bytes(reader, (uint64_t)letter_words(head) * sizeof head),
                           letter_words(head) * sizeof head, false};
    return !reader->failed;
}

static bool image_is_sound(stance_group *group, const group_image *image)
{
    uint32_t alive = 0, slot = 0, least = 0;
    if (image->header.now < 0 || image->header.now > TABLE_TIME_LIMIT)
        return false;
    for (; slot < image->header.slots; slot++) {
        if (!slot_is_sound(group, image, slot))
            return false;
        alive += image_word(image, IMAGE_GENERATIONS, slot) & 1;
    }
    byte_reader mail = image->mail, words;
    for (; next_mail(&mail, &slot, &words); least = slot + 1) {
        record header;
        if (slot < least || slot >= image->header.slots || !(image_word(image, IMAGE_GENERATIONS, slot) & 1))
            return false;
        memcpy(&header, image->records + (size_t)slot * group->chart->record_size, sizeof header);
        if (!mail_is_valid(&group->chart->table, words.next, words.left, may_have_notices(&header)))
            return false;
    }
    return !mail.failed && alive == image->header.alive;
}

// A slot keeps its user pointer while it holds, or last held, the instance that the image has there.
static void keep_own_users(stance_group *group, const group_image *image)
{
    const columns *c = &group->columns;
    if (memcmp(c->generations,
               image->columns + (size_t)IMAGE_GENERATIONS * image->header.slots * sizeof(uint32_t),
               image->header.slots * sizeof(uint32_t)) == 0)
        return;
    for (uint32_t slot = 0; slot < image->header.slots; slot++)
        if ((c->generations[slot] + 1) / 2 != (image_word(image, IMAGE_GENERATIONS, slot) + 1) / 2)
            c->users[slot] = NULL;
}

static void adopt_image(stance_group *group, group_image *image)
{
    const columns *c = &group->columns;
    uint32_t slots = image->header.slots, slot;
    stop_recording(group, "the group was restored");
    for (slot = 0; group->mail.used && slot < group->slots; slot++)
        if (c->mail[slot])
            mail_discard(group, slot, UINT32_MAX);
    for (slot = slots; slot < group->slots; slot++) {
        clear_slot(group, slot);
        c->generations[slot] = 0;
    }
    keep_own_users(group, image);
    for (size_t i = 0; i < column_count(group->chart); i++)
        memcpy(c->deadlines + i * c->capacity, image->columns + i * slots * sizeof(uint32_t),
               slots * sizeof(uint32_t));
    memcpy(c->records, image->records, (size_t)slots * group->chart->record_size);
    for (byte_reader words; next_mail(&image->mail, &slot, &words) && slot < slots;) {
        restore_mail(group, slot, words.next, words.left);
        // Mail that a loop has left unread did not set the deadline.
        c->deadlines[slot] = image_word(image, IMAGE_DEADLINES, slot);
    }
    group->now = image->header.now;
    group->head.slots = group->slots = slots;
    group->alive = image->header.alive;
    group->lowest_free = 0;
}

// The words of its letters, without the heads that say whose they are.
static uint64_t count_image_mail(byte_reader mail)
{
    uint64_t size = 0;
    uint32_t slot;
    for (byte_reader words; next_mail(&mail, &slot, &words);)
        size += words.left;
    return size / sizeof(table_cell);
}

stance_status stance_group_restore(stance_group *group, const void *bytes, size_t size, uint32_t flags)
{
    group_image image = {.mail = {bytes, size, false}};
    stance_status status = check_group(group);
    if (status || (status = open_snapshot(&image.mail, group->chart, SNAPSHOT_OF_GROUP, flags)) != STANCE_OK)
        return status == STANCE_ERROR_LIMIT ? restore_group_from_other_layout(group, bytes, size, flags)
                                            : status;
    const uint8_t *header = read_bytes(&image.mail, sizeof image.header);
    if (header)
        memcpy(&image.header, header, sizeof image.header);
    image.columns =
        read_bytes(&image.mail, (uint64_t)image.header.slots * column_count(group->chart) * sizeof(uint32_t));
    image.records = read_bytes(&image.mail, (uint64_t)image.header.slots * group->chart->record_size);
    if (!image.columns || !image.records || (!flags && !image_is_sound(group, &image)))
        return STANCE_ERROR_DAMAGED;
    if (!group_reserve(group, image.header.slots) || !mail_reserve(group, count_image_mail(image.mail)))
        return STANCE_ERROR_MEMORY;
    adopt_image(group, &image);
    return STANCE_OK;
}
