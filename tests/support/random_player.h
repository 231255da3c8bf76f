// Plays random scripts through the runtime's interface alone, and writes down exactly what can be observed.
#ifndef TESTS_SUPPORT_RANDOM_PLAYER_H
#define TESTS_SUPPORT_RANDOM_PLAYER_H

#include "support/random_chart.h"

#include <stance/stance.h>
#include <stdio.h>

// A text that grows. It must not move while it is open.
typedef struct transcript {
    FILE *out;
    char *text;
    size_t size;
} transcript;

void transcript_open(transcript *log);
const char *transcript_text(transcript *log);
void transcript_close(transcript *log);

// Adds a line for a report.
void transcript_add_report(transcript *log, const stance_report *report);

// Adds lines for the clock, the active states, vars, facings, timers and the pose.
void transcript_add_state(transcript *log, stance_instance instance);

stance_value random_value_for_game(random_value value);

// Carries out a step that sets or sends.
stance_status random_apply(stance_instance instance, const random_step *step);

enum {
    PLAYER_EVERY_REPORT = STANCE_REPORTS_DEFAULT | STANCE_REPORTS_TRACE | STANCE_REPORTS(STANCE_REPORT_RATE)
};

// One instance in a group of its own. It must not move while it is open.
typedef struct random_player {
    stance_group *group;
    stance_instance instance;
    transcript log;
    random_source cuts; // if its state is not 0, ticks are cut at random flicks
    bool has_looped;
    bool has_failed; // a call was refused
} random_player;

void player_open(random_player *player, const stance_chart *chart, uint32_t group_flags, uint32_t reports);

// Plays the steps from `first` up to `end`, and adds the instance's state to the log after each tick.
void player_play(random_player *player, const random_script *script, int first, int end);

void player_close(random_player *player);

#endif
