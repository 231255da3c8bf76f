// Scripts: what a game does to an instance. A script is played on the real runtime, made shorter, and written
// as a scenario.
#ifndef VERIFY_SCRIPT_H
#define VERIFY_SCRIPT_H

#include "base/buffer.h"
#include "verify/shape.h"
#include "verify/trail.h"

typedef enum { ACT_SET, ACT_SEND, ACT_TICK, ACT_WAIT } act_kind;

// A wait is a tick that is meant to end at a deadline.
typedef struct {
    act_kind kind;
    uint32_t item; // the input or the event
    int64_t key;   // the input's value; where the event's arguments start; the tick's length
} game_act;

typedef struct {
    ARRAY(game_act) acts;
    key_list arguments;
    uint32_t seed;
} game_script;

typedef enum { FAULT_NONE, FAULT_NEVER, FAULT_LOOP } fault_kind;

typedef struct {
    fault_kind kind;
    uint32_t item; // the `never` line; for a loop, the last transition taken, or TABLE_NONE
    int64_t time;
} run_fault;

typedef struct {
    const chart_shape *shape;
    arena *memory;
    effort *work;
    stance_allocator allocator;
    stance_group *group;
    stance_instance instance;
    stance_id *value_ids, *event_ids, *state_ids;
    stance_value *arguments;
    int64_t shortest_period; // of the timers that repeat
    uint64_t search_cost;    // of looking through what is active, where that is much

    // Of the run in progress, which ends at its first fault.
    run_fault fault;
    buffer loop_message;
    uint32_t last_transition;
    uint32_t watched[2]; // two transitions
    int64_t first_taken_at;
    bool saw_both; // the second was taken at the same instant as the first, in one tick
} script_player;

// ---- player.c ----

// The arena's allocator, for the runtime. All zero if it is malloc.
static inline stance_allocator player_allocator(const arena *memory)
{
    return (stance_allocator){memory->allocator.allocate, memory->allocator.release,
                              memory->allocator.context};
}

// A player must not be moved. False if memory has run out.
bool player_start(script_player *player, arena *memory, const chart_shape *shape, const stance_chart *chart,
                  effort *work);
void player_stop(script_player *player);

void player_begin(script_player *player, uint32_t seed);
void player_act(script_player *player, const game_script *script, game_act act);

// Plays a whole script from the start, and returns how many acts it took to reach a fault or the end.
size_t player_play(script_player *player, const game_script *script);

// ---- script.c ----

static inline bool is_tick(game_act act)
{
    return act.kind >= ACT_TICK;
}

// Adds ticks for a time, which may be more than one tick can take.
void script_add_time(arena *memory, game_script *script, act_kind kind, int64_t time);
void script_copy(arena *memory, game_script *copy, const game_script *script);

// The value in a range that is easiest to read.
int64_t plainest_key(table_type type, interval range);

// Each writes what a scenario reads back exactly.
void script_write_value(buffer *out, const table *t, table_type type, int64_t key);
void script_write(buffer *out, const table *t, const game_script *script);

// ---- shrink.c ----

// Makes a script as short and plain as it can, keeping the fault that the player has just found with it.
void script_shrink(script_player *player, game_script *script);

// ---- trials.c ----

typedef struct {
    uint64_t state;
} dice;

uint64_t roll(dice *cup, uint64_t sides);

// A value in the range, most often at or beside one of the chart's constants.
int64_t sample_key(dice *cup, const chart_shape *shape, table_type type, interval range);

// Plays a random run, or a random variation of `model` if that is not NULL, and records it in `script`.
void play_trial(script_player *player, dice *cup, const game_script *model, game_script *script);

#endif
