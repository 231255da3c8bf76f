// The fields of each record, in the order of their bytes: one description for writing, reading and bounds
// checks.
#ifndef TABLE_SCHEMA_H
#define TABLE_SCHEMA_H

#include "table/table.h"

typedef enum {
    FIELD_END,
    FIELD_NUMBER,   // any uint32_t
    FIELD_BELOW,    // a uint32_t below `bound`
    FIELD_NAME,     // an offset in `names`
    FIELD_TYPE,     // a table_type
    FIELD_INDEX,    // of a record in the section `bound`
    FIELD_OPTIONAL, // the same or TABLE_NONE; written as one more, so that none is 0
    FIELD_RANGE,    // of records in the section `bound`: written as the count and, unless it is 0, the first
    FIELD_SIGNED,   // an int64_t within TABLE_TIME_LIMIT
    FIELD_FLOAT     // finite; written as the number that its bits make
} schema_field_kind;

// Bounds beside the sections.
enum { SCHEMA_NONE = TABLE_SECTION_COUNT, SCHEMA_MOTIONS };

typedef struct {
    uint8_t kind, offset, bound;
    // The least number that takes version 2 to write in this field, or 0 if none does. Where it is
    // SCHEMA_ADDED, version 1 lacks the field and reads as if 0 stood there.
    uint8_t v2_from;
} schema_field;

enum { SCHEMA_ADDED = 1 };

typedef struct {
    uint32_t limit;
    uint16_t table_offset;
    uint8_t record_size;
} schema_section;

INTERNAL const schema_section *schema_of(uint32_t section);

// Ends in FIELD_END.
INTERNAL const schema_field *schema_fields(uint32_t section);

static inline const uint8_t *schema_records(const table *t, uint32_t section)
{
    const uint8_t *records;
    memcpy((void *)&records, (const uint8_t *)t + schema_of(section)->table_offset, sizeof records);
    return records;
}

static inline uint32_t schema_bound(const table *t, uint32_t bound)
{
    return bound == SCHEMA_MOTIONS ? table_motion_count(t) : bound == SCHEMA_NONE ? 1 : t->count[bound];
}

#endif
