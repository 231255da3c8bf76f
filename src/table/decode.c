// Reads a table's bytes into records, which validate.c then checks.
#include "table/bytes.h"
#include "table/schema.h"
#include "table/validate.h"

typedef struct {
    table *table;
    table_allocate allocate;
    void *context;
    table_summary summary;
} decoder;

static stance_error damaged(const char *message)
{
    return (stance_error){STANCE_ERROR_DAMAGED, message};
}

static void decode_field(byte_reader *reader, const schema_field *field, uint8_t *record, uint32_t version)
{
    if (field->kind == FIELD_SIGNED) {
        // One more than the limit, for the threshold of `elapsed >` the longest duration.
        int64_t wide = read_signed(reader, TABLE_TIME_LIMIT + 1);
        memcpy(record + field->offset, &wide, sizeof wide);
        return;
    }
    bool is_absent = version == 1 && field->v2_from == SCHEMA_ADDED;
    uint32_t number = is_absent ? 0 : (uint32_t)read_number(reader, UINT32_MAX);
    if (field->kind == FIELD_RANGE) {
        table_range range = {number ? (uint32_t)read_number(reader, UINT32_MAX) : 0, number};
        memcpy(record + field->offset, &range, sizeof range);
        return;
    }
    number -= field->kind == FIELD_OPTIONAL;
    memcpy(record + field->offset, &number, sizeof number);
}

static stance_error decode_names(decoder *d, byte_reader *reader)
{
    if (d->table->names || reader->left == 0 || reader->next[0] || reader->next[reader->left - 1])
        return damaged("its names are malformed");
    char *names = d->allocate(d->context, reader->left);
    if (!names)
        return TABLE_OUT_OF_MEMORY;
    d->table->names = memcpy(names, reader->next, reader->left);
    d->table->names_size = d->summary.names_bytes = (uint32_t)reader->left;
    return TABLE_FINE;
}

static stance_error decode_records(decoder *d, byte_reader *reader, uint32_t section)
{
    const schema_section *schema = schema_of(section);
    if (d->summary.section_bytes[section])
        return damaged("a section appears twice");
    d->summary.section_bytes[section] = (uint32_t)reader->left;
    uint32_t count =
        (uint32_t)read_number(reader, reader->left < schema->limit ? reader->left : schema->limit);
    uint8_t *records = d->allocate(d->context, (size_t)count * schema->record_size + 1);
    if (!records)
        return TABLE_OUT_OF_MEMORY;
    d->table->count[section] = count;
    memcpy((uint8_t *)d->table + schema->table_offset, (void *)&records, sizeof records);
    for (uint32_t i = 0; i < count && !reader->failed; i++, records += schema->record_size)
        for (const schema_field *field = schema_fields(section); field->kind != FIELD_END; field++)
            decode_field(reader, field, records, d->table->version);
    return reader->failed || reader->left ? damaged("a section's records are malformed") : TABLE_FINE;
}

static stance_error decode_section(decoder *d, byte_reader *reader)
{
    uint64_t head = read_number(reader, UINT32_MAX), size = read_number(reader, UINT32_MAX);
    byte_reader content = {read_bytes(reader, size), (size_t)size, false};
    uint32_t tag = (uint32_t)(head / 2);
    if (reader->failed)
        return damaged("a section runs past its end");
    if (tag == 0)
        return decode_names(d, &content);
    if (tag <= (d->table->version == 1 ? (uint32_t)TABLE_FIRST_V2_SECTION : TABLE_SECTION_COUNT))
        return decode_records(d, &content, tag - 1);
    if (head & 1)
        return (stance_error){STANCE_ERROR_VERSION,
                              "it has a required section that this Stance does not know"};
    return TABLE_FINE;
}

INTERNAL bool table_has_magic(const void *bytes, size_t size)
{
    uint32_t magic = TABLE_MAGIC;
    return size >= sizeof magic && memcmp(bytes, &magic, sizeof magic) == 0;
}

// An absent section points at zeroes, so that an empty range of it is never an offset from NULL.
static void clear_table(table *t)
{
    static const int64_t nothing[8] = {0};
    const void *empty = nothing;
    *t = (table){0};
    for (uint32_t section = 0; section < TABLE_SECTION_COUNT; section++)
        memcpy((uint8_t *)t + schema_of(section)->table_offset, (void *)&empty, sizeof empty);
}

INTERNAL stance_error table_decode(table *t, const void *bytes, size_t size, table_allocate allocate,
                                   void *context, table_summary *summary)
{
    decoder d = {t, allocate, context, {0}};
    byte_reader reader = {0};
    clear_table(t);
    stance_error error = unseal_bytes(&reader, bytes, size, TABLE_MAGIC, TABLE_VERSION);
    if (!error.status)
        t->version = sealed_version(bytes);
    while (!error.status && reader.left)
        error = decode_section(&d, &reader);
    if (error.status)
        return error;
    memcpy(&d.summary.checksum, (const uint8_t *)bytes + SEAL_SIZE - sizeof(uint32_t), sizeof(uint32_t));
    if (summary)
        *summary = d.summary;
    return table_validate(t, allocate, context);
}
