// Plays scripts on the real runtime, through its public interface. Nothing is called a fault until it has
// been seen here.
#ifndef ANALYSIS_PLAYER_H
#define ANALYSIS_PLAYER_H

#include "analysis/effort.h"
#include "analysis/script.h"
#include "analysis/shape.h"

// A fault is the number of a `never` line, or this.
#define FAULT_LOOP TABLE_NONE

enum { PLAYER_LINES = 64 };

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
    stance_id *ids[STANCE_ITEM_WINDOW + 1]; // by kind of item
    stance_value *arguments;
    int64_t shortest_period; // of the timers that repeat
    uint64_t load_cost;      // of looking through what is active, where that is much

    index_list active; // the states, in no order
    bool *is_active;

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

// How long until a timer is due, or until a layer's playhead is at a position of a clip's cycle. -1 if that
// is not in sight. A clip of TABLE_NONE asks for the end of whichever plays.
int64_t player_time_to_timer(const script_player *player, uint32_t line);
int64_t player_time_to_position(const script_player *player, uint32_t layer, uint32_t clip, int64_t position);

// Writes the times until some timers, edges and waits of the active states, and returns how many.
size_t player_deadlines(const script_player *player, int64_t *times, size_t room);

// The key of an input, a var or a facing.
int64_t player_value(const script_player *player, uint32_t value);

#endif
