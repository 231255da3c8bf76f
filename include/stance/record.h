// Records what a game does to an instance, as a scenario that `stance run` and the viewer replay.
//
//     stance_recorder *recorder = stance_recorder_create(hero, NULL, NULL); // keeps the last 30 seconds
//     ...
//     stance_recorder_write(recorder, write_text, file); // when a bug is seen
//
// A recording starts at any moment, and goes on through restores, loads and reloads. Any number of instances
// can have one. It is part of the runtime's library, but a game that calls nothing here links none of it.
//
// A recorder belongs to the thread that has its group.
#ifndef STANCE_RECORD_H
#define STANCE_RECORD_H

#include <stance/stance.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stance_recorder stance_recorder;

// With a writer, the text goes there as it is made. Without one, the recorder keeps the latest in a ring.
typedef struct stance_recorder_options {
    uint32_t size;
    uint32_t memory;  // the ring's bytes, at least 16 KiB; 0 is 1 MiB
    stance_time keep; // how much the ring keeps, if it fits, on the instance's clock; 0 is 30 seconds
    const char *name; // of the scenario; it is copied
    stance_writer writer;
    void *context; // for the writer
} stance_recorder_options;

// Sets every option to its default. `size` is `sizeof *options`.
STANCE_API void stance_recorder_options_init(stance_recorder_options *options, size_t size);

// Starts to record, with memory from the group's allocator. A ring allocates only here. Returns NULL and
// fills `error`, if given, on failure: STANCE_ERROR_BUFFER if the ring is too small for the instance's state.
STANCE_API stance_recorder *
stance_recorder_create(stance_instance instance, const stance_recorder_options *options, stance_error *error);
STANCE_API stance_recorder *stance_handle_recorder_create(stance_group *group, stance_handle handle,
                                                          const stance_recorder_options *options,
                                                          stance_error *error);

// Writes what the ring has as one whole scenario, and goes on recording. Several may be written to one file.
// It allocates nothing, and works after the instance or its group is gone. STANCE_ERROR_ARGUMENT for a
// recorder without a ring, and STANCE_ERROR_BUFFER if the ring has no whole state to start from.
STANCE_API stance_status stance_recorder_write(const stance_recorder *recorder, stance_writer writer,
                                               void *context);

// Ends the recording, before or after its group is destroyed. NULL is allowed. Not from inside its writer.
STANCE_API void stance_recorder_destroy(stance_recorder *recorder);

#ifdef __cplusplus
}
#endif

#endif
