// Scripts: what a game does to an instance, as data that can be played, changed and written as a scenario.
#ifndef ANALYSIS_SCRIPT_H
#define ANALYSIS_SCRIPT_H

#include "analysis/terms.h"
#include "base/buffer.h"

typedef enum { ACT_SET, ACT_SEND, ACT_TICK, ACT_SEED } act_kind;

typedef struct {
    act_kind kind;
    uint32_t item; // the input or the event
    int64_t key;   // the input's value; where the event's arguments start; the tick's length; the seed
} game_act;

typedef struct {
    ARRAY(game_act) acts;
    key_list arguments;
} game_script;

void script_copy(arena *memory, game_script *copy, const game_script *script);

// The value in a range that is easiest to read.
int64_t plainest_key(table_type type, interval range);

// Each writes what a scenario reads back exactly.
void script_write_value(buffer *out, const table *t, table_type type, int64_t key);
void script_write(buffer *out, const table *t, const game_script *script);

#endif
