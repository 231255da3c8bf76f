// The game's side of the debugger, without any input or output: bytes go in, and bytes come out. connection.c
// moves them over a socket, and the WebAssembly binding over HTTP.
//
// The debugger is sent no poses or states. It is sent a recording of the one instance that the user watches,
// and its page replays that on its own copy of the runtime. So the cost does not grow with the game, and the
// page can go back in time and ask "why not?" without the game's help.
//
// All buffers have a fixed size. When the recording does not fit, it is dropped, and starts again from the
// instance's state once there is room.
#ifndef ATTACH_SESSION_H
#define ATTACH_SESSION_H

#include "attach/wire.h"
#include "record/internals.h"

#include <stance/attach.h>
#include <stance/record.h>

enum { RECORD_ROOM = FROM_GAME_LIMIT / 2 };

typedef struct listed_group {
    group_observer observer;
    struct listed_group *next;
    stance_debugger *debugger;
    stance_group *group; // NULL once it is destroyed
    uint32_t number, first_listed_slot;
    char name[LABEL_SIZE];
} listed_group;

typedef struct {
    stance_id id;
    stance_value value;
} held_input;

// An input or a predicate of the watched instance.
typedef struct {
    stance_value last_seen;  // by a tick, and so what it keeps in a pause
    stance_value games;      // while a tick sees another
    stance_value forced;     // that other
    binding games_predicate; // while a tick asks another
    void *user;
    bool is_forced;
} input_override;

// The instance that the user watches, and what they have done to it.
typedef struct {
    listed_group *listed; // NULL if there is none
    stance_instance instance;

    stance_recorder *recorder;    // NULL until there is room for a recording, and the instance is alive
    size_t text_size, whole_size; // the second ends after a whole tick
    bool has_overflowed;

    held_input held[HOLD_LIMIT];
    uint32_t held_count;
    bool is_paused, shares_user;
    uint32_t steps; // that it may take while paused

    input_override *overrides; // for each of the chart's values
    uint32_t override_count;
    bool is_stopped; // for the tick that runs
    float games_scale;
} watched_instance;

enum { SESSION_CLOSED, SESSION_GREETING, SESSION_OPEN };

struct stance_debugger {
    heap heap;
    size_t size; // of the struct that starts with this one
    stance_debugger_options options;
    char game[LABEL_SIZE];
    const char *status;

    listed_group *groups;
    uint32_t group_count, last_number;
    watched_instance watched;

    uint32_t state;
    char key[KEY_LENGTH];
    byte_writer input; // the message that is arriving
    byte_writer output;
    char *text; // RECORD_ROOM bytes of the recording, which wait for room in the output
    bool owes_watching, owes_control;
};

// ---- session.c ----

// Returns a zeroed block of `size` bytes that starts with a debugger, or NULL as stance_debugger_create does.
INTERNAL stance_debugger *session_create(const stance_debugger_options *options, size_t size,
                                         stance_error *error);
INTERNAL void session_destroy(stance_debugger *d);

// A connection has been made. `key` is the second half of the secret. False if memory has run out.
INTERNAL bool session_begin(stance_debugger *d, const char *key);

// It has ended, so the game is left to itself again. Harmless if there was none.
INTERNAL void session_end(stance_debugger *d);

// Takes any number of bytes, and carries out the commands that they complete. After false, `status` says why
// the connection must end, and the output may have a last message.
INTERNAL bool session_receive(stance_debugger *d, const uint8_t *bytes, size_t size);

// What is to be sent, until the next call of any function here; and how much of that has been.
INTERNAL const uint8_t *session_output(stance_debugger *d, size_t *size);
INTERNAL void session_sent(stance_debugger *d, size_t size);

// Tells the user that a command failed: the name, if it is not NULL, in quotes and then the words.
INTERNAL void send_refusal(stance_debugger *d, const char *name, const char *words);

// ---- commands.c ----

// False if the message is malformed, and then nothing was done.
INTERNAL bool carry_out_command(stance_debugger *d, uint32_t kind, byte_reader *fields);

// ---- groups.c ----

INTERNAL listed_group *find_group(const stance_debugger *d, uint32_t number);
INTERNAL void forget_group(stance_debugger *d, listed_group *listed);
INTERNAL void write_label(byte_writer *out, const char *text); // takes NULL for ""
INTERNAL void send_groups(stance_debugger *d);
INTERNAL stance_status push_table(stance_debugger *d, stance_group *group, const void *bytes, size_t size);

// ---- watch.c ----

INTERNAL stance_status start_watching(stance_debugger *d, listed_group *listed, stance_instance instance);
INTERNAL void stop_watching(stance_debugger *d);

// Makes the recording start again with a `load` line.
INTERNAL void restart_recording(stance_debugger *d);

// For each sighting in the watched instance's group.
INTERNAL void follow_watched(stance_debugger *d, const sighting *seen);

// Moves the recording, and any news of the watch, to the output, as far as there is room.
INTERNAL void send_news(stance_debugger *d);

// ---- control.c ----

// Fits the overrides and the held inputs to the instance's chart. False if memory has run out.
INTERNAL bool prepare_overrides(stance_debugger *d);
INTERNAL void note_inputs(watched_instance *w);

// The user's values are in place only during a tick, so the game reads and saves its own.
INTERNAL void apply_overrides(watched_instance *w);
INTERNAL void lift_overrides(watched_instance *w);

// The part of that for inputs, which also goes around a `load` line, so that it has what the ticks see.
INTERNAL void force_inputs(watched_instance *w, bool is_stopped);
INTERNAL void unforce_inputs(watched_instance *w);

// Each returns NULL, or the rest of a sentence that starts with the name.
INTERNAL const char *hold_input(watched_instance *w, stance_id id, const stance_value *value);
INTERNAL const char *set_var(stance_debugger *d, stance_id id, const stance_value *value);

INTERNAL void release_input(watched_instance *w, stance_id id);
INTERNAL void pause_instance(watched_instance *w);

#endif
