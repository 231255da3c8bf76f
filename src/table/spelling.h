// Spells names and values as a scenario has them, without the C library and so whatever the game's locale is.
#ifndef TABLE_SPELLING_H
#define TABLE_SPELLING_H

#include "table/table.h"

typedef struct {
    stance_writer write;
    void *context;
    uint32_t fps; // by which a duration may be given in frames; 0 for none
} text_sink;

INTERNAL void put_text(const text_sink *out, const char *text);
INTERNAL void put_unsigned(const text_sink *out, uint64_t number);
INTERNAL void put_duration(const text_sink *out, stance_time time);
INTERNAL void put_name(const text_sink *out, const char *name);
INTERNAL void put_cell(const text_sink *out, const table *t, table_type type, table_cell cell);
INTERNAL void put_base64(const text_sink *out, const uint8_t *bytes, size_t size);

#endif
