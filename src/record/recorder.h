// The recorder: an observer that writes what happens to one instance as a scenario.
//
// A tick is recorded as the events that waited before it, the inputs that it saw, and how far the instance's
// clock moved. That also covers bound predicates and time scales. Whatever else changes the instance, from a
// rollback to a reload, is recorded as its outcome: a `load` line that holds a save.
#ifndef RECORD_RECORDER_H
#define RECORD_RECORDER_H

#include "record/ring.h"

#include <stance/record.h>

enum { SCENARIO_NAME_SIZE = 96 };

struct stance_recorder {
    group_observer observer;
    stance_instance instance; // all zero once its group is gone
    heap heap;
    text_sink out;
    text_ring ring; // without bytes if the text goes to the game's writer
    char name[SCENARIO_NAME_SIZE];

    // A cell for each value, which has what the scenario has set it to, and then room for a save.
    table_cell *room;
    size_t room_size;

    stance_time clock;      // where the scenario has left it
    uint32_t words_in_save; // of the inbox, whose events the last `load` has sent already
    bool is_in_step;        // the scenario has brought its instance to the state of the game's
    bool has_news;          // so even a tick of no length must be written
    bool needs_heading;     // before the next `load`: at the start, and after a `despawn`
    bool has_gap;
};

// Writes the instance's state as a `load` line, after which the recorder is in step unless it failed.
INTERNAL stance_status record_state(stance_recorder *r, bool is_only_a_mark);

INTERNAL void record_heading(const stance_recorder *r, const text_sink *out);
INTERNAL void record_seed(stance_recorder *r);

// The observer.
INTERNAL void follow_instance(group_observer *self, stance_group *group, const sighting *seen);

#endif
