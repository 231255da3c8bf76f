// Plays scripts on the real runtime, through its public interface. Nothing is called a fault until it has
// been seen here.
#ifndef ANALYSIS_PLAYER_H
#define ANALYSIS_PLAYER_H

#include "analysis/shape.h"
#include "base/buffer.h"

// A script is what a game does to an instance, as data that can be played, changed and written as a scenario.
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

// A fault is the number of a `never` line, or this.
#define FAULT_LOOP TABLE_NONE

enum { PLAYER_LINES = 128 };

typedef struct {
    uint32_t fault;
    int64_t time;
} run_fault;

typedef struct {
    const chart_shape *shape;
    arena *memory;
    effort *work;
    stance_allocator allocator;
    stance_chart *chart;
    stance_group *group;
    stance_instance instance;
    stance_id *ids[STANCE_ITEM_TIMER + 1]; // by kind of item
    stance_value *arguments;
    int64_t shortest_period; // of the timers that repeat
    uint64_t load_cost;      // of looking through what is active, where that is much

    index_list active; // the states, in no order
    bool *is_active;
    key_list deadlines;

    // What any run has done.
    bool *was_entered, *was_taken;
    size_t discoveries; // how many of those flags are set

    // What the latest act did.
    uint32_t first_exited; // a state, or TABLE_NONE
    ARRAY(run_fault) faults;
    uint32_t lines[PLAYER_LINES]; // a ring of the transitions that it took
    size_t line_count;            // of all that it took
    size_t lines_at_once;         // of those, how many at the time of the last
    int64_t line_time;
    bool has_looped; // which ends a run
    buffer loop_message;
} script_player;

// Loads the shape's table. A player must not be moved, and must be stopped even if this fails. The status is
// STANCE_ERROR_MEMORY if the arena has failed.
stance_error player_start(script_player *player, arena *memory, const chart_shape *shape, effort *work);
void player_stop(script_player *player);

// Begins a run with a new instance.
void player_begin(script_player *player);

void player_act(script_player *player, const game_script *script, game_act act);

// Plays a script from the start until it shows `found->fault`, and sets `found->time`. Returns how many acts
// that took, or 0 if the script does not show it.
size_t player_reproduce(script_player *player, const game_script *script, run_fault *found);

// Makes a script that ends in a tick as short and plain as the work allows. Its fault stays, but not its
// time.
void script_shrink(script_player *player, game_script *script, run_fault *fault);

// Sets `deadlines` to the times until some timers, edges and waits of the active states, ascending.
void player_list_deadlines(script_player *player);

// Covers what a term without arguments is now, other than a value or a parameter.
interval player_answer(const script_player *player, const term *leaf);

// The key of an input, a var or a facing.
int64_t player_value(const script_player *player, uint32_t value);

#endif
