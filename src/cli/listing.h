// Renders a table for people to read.
#ifndef CLI_LISTING_H
#define CLI_LISTING_H

#include "base/buffer.h"
#include "table/table.h"

typedef struct listing {
    buffer *out;
    const table *table;
    const table_message *event; // whose parameters are in scope, or NULL
} listing;

// listing.c: the whole of a table that table_decode has accepted.
void list_table(buffer *out, const table *decoded);

// listing_code.c: the pieces. Each but the first two starts with a space.
void list_name(const listing *l, uint32_t name);
void list_type(const listing *l, table_type type);
void list_cell(const listing *l, table_type type, table_cell cell);
void list_motion(const listing *l, uint32_t motion);
void list_target(const listing *l, uint32_t target);

// ` LABEL [postfix code]`, or nothing for TABLE_NONE.
void list_code(const listing *l, const char *label, uint32_t code);

// A line for each action.
void list_actions(const listing *l, table_range actions, size_t indent);

#endif
