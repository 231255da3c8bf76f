// Uses the runtime as a game does, through its public header, and puts what happens into words. Whatever
// these functions return stays valid until the test's process ends, and is not freed by the caller.
#ifndef TESTS_SUPPORT_EMBEDDING_H
#define TESTS_SUPPORT_EMBEDDING_H

#include <stance/stance.h>

#include <check.h>

#define ID(name) stance_id_of(name)
#define MS(count) ((count)*STANCE_MILLISECOND)
#define HOUR (3600 * STANCE_SECOND)
#define EVERY_REPORT (STANCE_REPORTS(STANCE_REPORT_IGNORED + 1) - 1)
#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

#define assert_ok(call) ck_assert_int_eq(call, STANCE_OK)
#define assert_fails(call, cause) ck_assert_int_eq(call, STANCE_ERROR_##cause)

typedef struct blob {
    const uint8_t *bytes;
    size_t size;
} blob;

// The text of a chart that keeps every kind of state that an instance can have.
const char *busy_text(void);

// The text must have no errors.
blob table_of(const char *text);
const stance_chart *chart_of(const char *text);
const stance_chart *chart_in_file(const char *path);

// The options' size is filled in.
stance_group *group_with(const char *text, stance_group_options options);
stance_group *group_of(const char *text);

// The only instance of a new group, before its first tick or after one of no length whose reports are
// dropped.
stance_instance instance_of(const char *text);
stance_instance started(const char *text);

// A report as the trace has it, without time or arguments: "play base idle".
const char *words_of(const stance_report *report);

// Empties the queue: "play base idle, emit hit".
const char *heard(stance_group *group);

// Ticks the instance's group, which must succeed, and returns what was heard.
const char *after_ms(stance_instance instance, int milliseconds);

// The paths of the active leaves: "legs.run arms.idle".
const char *leaves_of(stance_instance instance);

// Each sample's clip, milliseconds and weight: "run 100 0.75, idle 300 0.25".
const char *pose_of(stance_instance instance);

// A value's number; for an enum use stance_get_enum.
double number_of(stance_instance instance, const char *name);

blob snapshot_of(stance_instance instance);
blob group_snapshot_of(const stance_group *group);
blob save_of(stance_instance instance);

// A copy that may be changed. It has no byte to spare, so a sanitizer sees any read past its end.
uint8_t *copy_of(blob original);

bool same_bytes(blob a, blob b);

// Sets some inputs and sends some events, whatever the chart. Which ones depends only on `frame`.
void stir(stance_instance instance, uint32_t frame);

// Stirs every instance and ticks, for the frames from `first` to before `end`. Returns a hash of the reports.
uint64_t play_frames(stance_group *group, uint32_t first, uint32_t end);

#endif
