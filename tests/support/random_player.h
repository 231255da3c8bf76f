// The one driver of the property tests and the fuzzers: it plays random scripts on any chart through the
// public header, and keeps a transcript.
#ifndef TESTS_SUPPORT_RANDOM_PLAYER_H
#define TESTS_SUPPORT_RANDOM_PLAYER_H

#include "support/random_script.h"
#include "support/require.h"
#include "support/transcript.h"

// Carries out a step that sets or sends.
stance_status random_apply(stance_instance instance, const random_step *step);

// Calls the column setter for the input's type.
stance_status set_column_of_type(stance_group *group, const stance_item *input, uint32_t first_slot,
                                 const void *rows, size_t count, size_t stride);

enum {
    PLAYER_EVERY_REPORT = STANCE_REPORTS_DEFAULT | STANCE_REPORTS_TRACE | STANCE_REPORTS(STANCE_REPORT_RATE) |
                          STANCE_REPORTS(STANCE_REPORT_DESPAWN) | STANCE_REPORTS(STANCE_REPORT_LOST) |
                          STANCE_REPORTS_EVENTS
};

// The kinds of report to ask for. The runtime does less for a game that hears less.
uint32_t random_report_kinds(random_source *random);

// One instance in a group of its own. It must not move while it is open.
typedef struct random_player {
    stance_group *group;
    stance_instance instance;
    transcript log;
    random_source cuts; // if its state is not 0, ticks are cut at random flicks
    double travelled;   // the sum of all travels in all ticks
    double distance;    // the same without their signs
    bool has_looped;
    bool may_run_out_of_time; // set it for a forged clock, whose ticks may be refused
} random_player;

void player_open(random_player *player, const stance_chart *chart, uint32_t group_flags, uint32_t reports);

// Ticks, requires a legal configuration, and adds the instance's state to the log.
void player_tick(random_player *player, stance_time length);

// Plays the steps from `first` up to `end`, and requires that each call succeeds.
void player_play(random_player *player, const random_script *script, int first, int end);

// Despawns the instance, and requires that all its windows have closed.
void player_despawn(random_player *player);

void player_close(random_player *player);

#endif
