// Writes a table's bytes. Only the compiler links this.
#include "table/bytes.h"
#include "table/schema.h"

// The number with which a field that is not signed begins.
static uint32_t leading_number(const schema_field *field, const uint8_t *record)
{
    uint32_t number;
    memcpy(&number, record + field->offset + (field->kind == FIELD_RANGE ? offsetof(table_range, count) : 0),
           sizeof number);
    return number + (field->kind == FIELD_OPTIONAL);
}

static uint32_t lowest_version(const table *t)
{
    for (uint32_t section = 0; section < TABLE_SECTION_COUNT; section++) {
        const uint8_t *record = schema_records(t, section);
        for (uint32_t i = 0; i < t->count[section]; i++, record += schema_of(section)->record_size)
            for (const schema_field *field = schema_fields(section); field->kind != FIELD_END; field++)
                if (section >= TABLE_FIRST_V2_SECTION ||
                    (field->v2_from && leading_number(field, record) >= field->v2_from))
                    return 2;
    }
    return 1;
}

static void encode_field(byte_writer *writer, const schema_field *field, const uint8_t *record)
{
    if (field->kind == FIELD_SIGNED) {
        int64_t wide;
        memcpy(&wide, record + field->offset, sizeof wide);
        write_signed(writer, wide);
        return;
    }
    uint32_t number = leading_number(field, record);
    write_number(writer, number);
    if (field->kind == FIELD_RANGE && number) {
        memcpy(&number, record + field->offset + offsetof(table_range, first), sizeof number);
        write_number(writer, number);
    }
}

static void encode_records(byte_writer *writer, const table *t, uint32_t section, uint32_t version)
{
    const uint8_t *record = schema_records(t, section);
    write_number(writer, t->count[section]);
    for (uint32_t i = 0; i < t->count[section]; i++, record += schema_of(section)->record_size)
        for (const schema_field *field = schema_fields(section); field->kind != FIELD_END; field++)
            if (version > 1 || field->v2_from != SCHEMA_ADDED)
                encode_field(writer, field, record);
}

static void encode_section_head(byte_writer *writer, uint32_t tag, bool required, size_t size)
{
    write_number(writer, tag * 2 + required);
    write_number(writer, size);
}

size_t table_encode(const table *t, uint8_t *bytes)
{
    byte_writer writer = {bytes, bytes ? SIZE_MAX : 0, SEAL_SIZE};
    uint32_t version = lowest_version(t);
    encode_section_head(&writer, 0, true, t->names_size);
    write_bytes(&writer, t->names, t->names_size);
    for (uint32_t section = 0; section < TABLE_SECTION_COUNT; section++) {
        if (t->count[section] == 0)
            continue;
        byte_writer counter = {0};
        encode_records(&counter, t, section, version);
        encode_section_head(&writer, section + 1, !table_is_skippable(section), counter.size);
        encode_records(&writer, t, section, version);
    }
    if (bytes)
        seal_bytes(bytes, writer.size, TABLE_MAGIC, version);
    return writer.size;
}

void table_seal(uint8_t *bytes, size_t size)
{
    if (size >= SEAL_SIZE)
        seal_bytes(bytes, size, TABLE_MAGIC, sealed_version(bytes) == 1 ? 1 : TABLE_VERSION);
}
