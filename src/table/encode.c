// Writes a table's bytes. Only the compiler links this.
#include "table/bytes.h"
#include "table/schema.h"

static void encode_field(byte_writer *writer, const schema_field *field, const uint8_t *record)
{
    uint32_t words[2] = {0};
    int64_t wide;
    bool is_wide = field->kind == FIELD_SIGNED || field->kind == FIELD_RANGE;
    memcpy(words, record + field->offset, is_wide ? sizeof words : sizeof *words);
    memcpy(&wide, words, sizeof wide);
    if (field->kind == FIELD_SIGNED) {
        write_signed(writer, wide);
    } else if (field->kind == FIELD_RANGE) {
        write_number(writer, words[1]);
        if (words[1])
            write_number(writer, words[0]);
    } else {
        write_number(writer, (uint32_t)(words[0] + (field->kind == FIELD_OPTIONAL)));
    }
}

static void encode_records(byte_writer *writer, const table *t, uint32_t section)
{
    const uint8_t *record = schema_records(t, section);
    write_number(writer, t->count[section]);
    for (uint32_t i = 0; i < t->count[section]; i++, record += schema_of(section)->record_size)
        for (const schema_field *field = schema_fields(section); field->kind != FIELD_END; field++)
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
    encode_section_head(&writer, 0, true, t->names_size);
    write_bytes(&writer, t->names, t->names_size);
    for (uint32_t section = 0; section < TABLE_SECTION_COUNT; section++) {
        if (t->count[section] == 0)
            continue;
        byte_writer counter = {0};
        encode_records(&counter, t, section);
        encode_section_head(&writer, section + 1, section < TABLE_FIRST_SKIPPABLE, counter.size);
        encode_records(&writer, t, section);
    }
    if (bytes)
        table_seal(bytes, writer.size);
    return writer.size;
}

void table_seal(uint8_t *bytes, size_t size)
{
    if (size >= SEAL_SIZE)
        seal_bytes(bytes, size, TABLE_MAGIC, TABLE_VERSION);
}
