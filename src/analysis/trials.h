// Trial runs: scripts that are made up as they are played on the real runtime.
//
// A trial aims at the chart's lines. It picks a line of an active state, looks for inputs and arguments that
// make its guard true, sends its event, and waits until just before, at or after a deadline. A run that does
// something for the first time is kept as a lead, and later runs go on from the leads. So they get deep into
// a chart in a few thousand ticks. All of it is seeded, and does the same each time.
#ifndef ANALYSIS_TRIALS_H
#define ANALYSIS_TRIALS_H

#include "analysis/player.h"

enum { CONTROLLED = READS_INPUT | READS_PARAMETER }; // by the game

// That a condition has a truth.
typedef struct {
    uint32_t term;
    bool truth;
} wish;

typedef struct trial_runner {
    script_player *player;
    const chart_shape *shape;
    arena *memory;
    uint64_t dice;
    void (*on_tick)(struct trial_runner *runner); // may be NULL
    void *context;

    game_script script; // of the present run
    int64_t *keys;      // by term: what the inputs and arguments are to be
    int64_t *set_keys;  // what the inputs were set to
    index_list inputs;
    ARRAY(wish) wishes;
    ARRAY(game_script) leads;
    size_t lead_size, discoveries;
    uint64_t run_count;
    ARRAY(struct way_step) way;
    uint64_t plan_count, *planned_in; // the second by state: the latest search for a way that came to it
} trial_runner;

// False if memory has run out.
bool trials_start(trial_runner *runner, script_player *player);

// How often the few moves of a run may be doubled.
enum { BRIEF_RUN = 1, SHORT_RUN = 6, LONG_RUN = 10 };

// Plays one run that heads for a condition, or else for a line. With TABLE_NONE for both it roams.
void trial_pursue(trial_runner *runner, uint32_t condition, uint32_t line, unsigned length);

// Plays one that roams, or heads for a line that no run has taken.
void trial_play(trial_runner *runner);

// Of a few lines of the active states, one that has never been taken is the best. It may be TABLE_NONE.
uint32_t any_line(trial_runner *runner);

// These make a run by hand. `lead` is played first, and may be NULL.
void trial_begin(trial_runner *runner, const game_script *lead);
void trial_seed(trial_runner *runner);
void trial_send(trial_runner *runner, uint32_t event);
void trial_tick(trial_runner *runner, int64_t time); // first sets the inputs that have changed
bool trial_is_over(const trial_runner *runner);

// plans.c

typedef struct {
    uint32_t line; // to aim at, or TABLE_NONE to wait
    bool is_brief; // what it waits for soon passes
    bool is_planned;
} planned_move;

planned_move plan_move(trial_runner *runner, uint32_t condition, uint32_t line, uint64_t seed);

// wishes.c

uint64_t scramble(uint64_t bits);

// Gives a number below `sides`.
uint64_t roll(trial_runner *runner, uint64_t sides);

// Gives the key of some multiple or part of a number, or of 1 if that is 0 or next to it.
int64_t sample_number(trial_runner *runner, table_type type, int64_t like);

// These give values, most often some at which the chart does something else: to one more input in one of so
// many cases, and to an event's parameters.
void sample_inputs(trial_runner *runner, uint64_t odds);
void sample_arguments(trial_runner *runner, uint32_t event);

// What a term would be with the present keys, if the instance stays as it is.
interval guess(trial_runner *runner, uint32_t index);

void add_wish(trial_runner *runner, uint32_t condition, bool truth);

// Changes `keys` so that the wishes come true, as far as that is easily done.
void grant_wishes(trial_runner *runner);

#endif
