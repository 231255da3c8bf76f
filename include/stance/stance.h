// The Stance runtime: loads compiled charts and runs them. This header is the whole of its interface.
//
//     stance_chart *chart = stance_chart_load(bytes, size, NULL, NULL);
//     stance_group_options options;
//     stance_group_options_init(&options, sizeof options);
//     options.on_play = play_clip;
//     stance_group *heroes = stance_group_create(chart, &options, NULL);
//     stance_instance hero = stance_spawn(heroes, &player);
//     ...
//     stance_set_float(hero, HERO_INPUT_SPEED, player.speed);
//     stance_tick(heroes, stance_frames(1, 60));
//
// A chart is immutable, and any number of threads may share it. A group belongs to one thread at a time,
// except that many may use the getters, the queries and the pose while none changes it. A call that fails
// changes nothing, unless its comment says otherwise. Text is UTF-8.
//
// An options struct starts with its `size`, and zero or NULL (also for the whole) means the default. An
// output struct comes with its size, which is always `sizeof` the struct. Both kinds may grow at their end: a
// library refuses an option that it does not know, and zeroes an output field that it does not know. The
// other structs never change.
#ifndef STANCE_STANCE_H
#define STANCE_STANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// For a Windows DLL, define this as __declspec(dllexport) or __declspec(dllimport).
#ifndef STANCE_API
#if defined(__GNUC__) && !defined(_WIN32)
#define STANCE_API __attribute__((visibility("default")))
#else
#define STANCE_API
#endif
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define STANCE_VERSION "1.1.0"
#define STANCE_VERSION_MAJOR 1
#define STANCE_VERSION_MINOR 1
#define STANCE_VERSION_PATCH 0

// The version of the library that is linked, as in STANCE_VERSION.
STANCE_API const char *stance_version(void);

// ---- Status ----

typedef int32_t stance_status;
enum {
    STANCE_OK = 0,
    STANCE_ERROR_MEMORY = 1,   // the allocator failed
    STANCE_ERROR_ARGUMENT = 2, // NULL, NaN, a negative time, a wrong count, an unknown flag
    STANCE_ERROR_STALE = 3,    // the instance was despawned, or never existed
    STANCE_ERROR_NAME = 4,     // the chart has nothing of that name and kind
    STANCE_ERROR_TYPE = 5,     // the value has another type, or is not the game's to set
    STANCE_ERROR_BUSY = 6,     // not allowed now, as inside a predicate or some callbacks
    STANCE_ERROR_LIMIT = 7,    // past a documented limit, such as one hour a tick
    STANCE_ERROR_BUFFER = 8,   // the caller's buffer is too small
    STANCE_ERROR_DAMAGED = 9,  // not a table, snapshot or save, or a damaged one
    STANCE_ERROR_VERSION = 10, // written by a version of Stance that this one cannot read
    STANCE_ERROR_FOREIGN = 11, // a snapshot of another table, or a save of another chart
    STANCE_ERROR_LOOP = 12,    // a chart took over 1,000 steps in an instant, or instants in a millisecond
    STANCE_ERROR_NEVER = 13,   // a `never` line came true
    STANCE_ERROR_CHART = 14    // from the compiler: the chart has errors
};

// A sentence that describes the status. Never NULL.
STANCE_API const char *stance_status_message(stance_status status);

// ---- Time ----

// A count of flicks. A millisecond, and a frame at 24, 30, 50, 60, 120 or 144 Hz, are whole numbers of them.
typedef int64_t stance_time;
#define STANCE_SECOND INT64_C(705600000)
#define STANCE_MILLISECOND INT64_C(705600)

// `count` frames at `fps` frames a second, to the nearest flick. -1, which a tick refuses, unless fps > 0.
STANCE_API stance_time stance_frames(int32_t count, int32_t fps);

// Seconds to the nearest flick. A value within float precision of a whole number of frames at a common rate,
// such as 1.0f / 60, gives exactly those frames. -1, which a tick refuses, for NaN.
STANCE_API stance_time stance_seconds(double seconds);

STANCE_API double stance_to_seconds(stance_time time);

// ---- Names and values ----

// The hash of a name, so it is the same in every version of a chart. Never 0, and below 2^53, so a double
// holds it. `stance build --header` writes a constant for each.
typedef uint64_t stance_id;

// The id of a name, without quotes. A state goes by its dotted path without the chart's name ("legs.run"), in
// which a name that itself holds a dot keeps its quotes; the chart's own state is "". 0 for NULL.
STANCE_API stance_id stance_id_of(const char *name);

enum { STANCE_BOOL = 0, STANCE_INT = 1, STANCE_FLOAT = 2, STANCE_DURATION = 3, STANCE_ENUM = 4 };

typedef struct stance_value {
    uint32_t type;     // STANCE_BOOL, ...
    uint32_t reserved; // 0
    union {
        bool boolean;
        int32_t integer;
        float real;
        stance_time duration;
        stance_id member; // the id of an enum member's name
    } as;
} stance_value;

STANCE_API stance_value stance_bool(bool value);
STANCE_API stance_value stance_int(int32_t value);
STANCE_API stance_value stance_float(float value);
STANCE_API stance_value stance_duration(stance_time value);
STANCE_API stance_value stance_enum(stance_id member);

// ---- Charts ----

// The game's allocator. `allocate` returns memory aligned to at least 8 bytes, or NULL. `release` gets the
// size that was asked for. The struct is copied; NULL in its place means malloc and free.
typedef struct stance_allocator {
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *block, size_t size);
    void *context;
} stance_allocator;

typedef struct stance_chart stance_chart;

typedef struct stance_chart_options {
    uint32_t size;
    uint32_t flags; // none yet
    const stance_allocator *allocator;
} stance_chart_options;

// Sets every option to its default. `size` is `sizeof *options`.
STANCE_API void stance_chart_options_init(stance_chart_options *options, size_t size);

typedef struct stance_error {
    stance_status status;
    const char *message; // static text that names the cause
} stance_error;

// Validates a table (the bytes of a `.chartb`) and makes a chart of it. The bytes are not kept. Returns NULL
// and fills `error`, if given, on failure.
STANCE_API stance_chart *stance_chart_load(const void *bytes, size_t size,
                                           const stance_chart_options *options, stance_error *error);

// Frees a chart that no group uses any more. NULL is allowed.
STANCE_API void stance_chart_destroy(stance_chart *chart);

// The frames a second of the chart's main file.
STANCE_API uint32_t stance_chart_fps(const stance_chart *chart);

// The kinds of item in a chart.
enum {
    STANCE_ITEM_STATE = 0, // in the file's order; number 0 is the chart itself
    STANCE_ITEM_VALUE = 1, // inputs, predicates, vars and facings
    STANCE_ITEM_EVENT = 2,
    STANCE_ITEM_SIGNAL = 3,
    STANCE_ITEM_LAYER = 4,  // number 0 is `base`
    STANCE_ITEM_MOTION = 5, // clips, then blends
    STANCE_ITEM_MARKER = 6,
    STANCE_ITEM_WINDOW = 7,
    STANCE_ITEM_ENUM = 8,
    STANCE_ITEM_MEMBER = 9,     // of an enum
    STANCE_ITEM_PARAMETER = 10, // of an event or a signal
    STANCE_ITEM_TRANSITION = 11,
    STANCE_ITEM_NEVER = 12,
    STANCE_ITEM_CURVE = 13,
    STANCE_ITEM_TRAVEL = 14,
    STANCE_ITEM_TIMER = 15, // a named one; in a LOST report, also an `after` or an `every`
    STANCE_ITEM_HISTORY = 16
};

// Flags of items, samples and reports.
#define STANCE_IS_LEAF (1U << 0) // states
#define STANCE_IS_PARALLEL (1U << 1)
#define STANCE_IS_FINAL (1U << 2)
#define STANCE_IS_INPUT (1U << 3) // values
#define STANCE_IS_PREDICATE (1U << 4)
#define STANCE_IS_VAR (1U << 5)
#define STANCE_IS_FACING (1U << 6)
#define STANCE_IS_LOOP (1U << 7)      // motions and samples
#define STANCE_IS_BLEND (1U << 8)     // motions
#define STANCE_IS_BUFFERED (1U << 9)  // events
#define STANCE_IS_OUTGOING (1U << 10) // samples: the clip is no longer played, and fades out
#define STANCE_IS_PINGPONG (1U << 11) // motions, samples and reports: a loop that goes there and back
#define STANCE_IS_EASED (1U << 12)    // reports: the fade follows 3t^2 - 2t^3
#define STANCE_IS_SYNCED (1U << 13)   // reports: the clips that fade out stay aligned with this one

#define STANCE_NO_INDEX UINT32_MAX

// Strings belong to the chart.
typedef struct stance_item {
    stance_id id;       // 0 for a transition or a `never`
    stance_time length; // a clip's length, or an event's buffer
    const char *name;   // for a `never`, its text; "" where there is none
    const char *file;   // an imported file, relative to the main one; "" for the main file
    uint32_t line;      // of a state, transition or `never`; 0 in a stripped table
    uint32_t index;     // its number among the items of its kind
    uint32_t flags;     // STANCE_IS_...
    uint32_t parent;    // a state's parent, or a transition's state; else STANCE_NO_INDEX
    uint32_t type;      // of a value or a parameter
    uint32_t first;     // the first parameter of an event or signal; the first member of an enum or enum type
    uint32_t count;     // how many of those; for a clip, its frames; for a facing, its sectors
    uint32_t reserved;
} stance_item;

STANCE_API uint32_t stance_chart_count(const stance_chart *chart, uint32_t kind);

// Describes item number `index` of a kind. STANCE_ERROR_NAME if there is none.
STANCE_API stance_status stance_chart_item(const stance_chart *chart, uint32_t kind, uint32_t index,
                                           stance_item *item, size_t item_size);

// The number of the item with this id, or STANCE_NO_INDEX. For the kinds from STATE to ENUM, and CURVE to
// TIMER.
STANCE_API uint32_t stance_chart_find(const stance_chart *chart, uint32_t kind, stance_id id);

// Writes a state's path, as stance_id_of takes it, like snprintf: returns the length that the whole path has.
STANCE_API size_t stance_chart_path(const stance_chart *chart, uint32_t state_index, char *text, size_t size);

// ---- Reports ----

typedef struct stance_group stance_group;

// A handle, passed by value. All zero is no instance. It must not outlive its group.
typedef struct stance_instance {
    stance_group *group;
    uint32_t slot; // its row in a column: the lowest one that was free
    uint32_t generation;
} stance_instance;

// An instance of a known group as one integer, below 2^53, so a double holds it. 0 is no instance. See "Calls
// by handle" below.
typedef uint64_t stance_handle;

// What `id`, `name` and `index` stand for is given with each kind.
enum {
    STANCE_REPORT_PLAY = 0,        // the clip
    STANCE_REPORT_STOP = 1,        // the clip that stopped
    STANCE_REPORT_EMIT = 2,        // the signal
    STANCE_REPORT_MARKER = 3,      // the marker
    STANCE_REPORT_OPEN = 4,        // the window
    STANCE_REPORT_CLOSE = 5,       // the window
    STANCE_REPORT_FINISH = 6,      // the clip
    STANCE_REPORT_DONE = 7,        // the chart
    STANCE_REPORT_ERROR = 8,       // `name` is the message; for STANCE_ERROR_NEVER, `index` is the `never`
    STANCE_REPORT_ENTER = 9,       // the state; not sent for the chart itself
    STANCE_REPORT_EXIT = 10,       // the state
    STANCE_REPORT_TRANSITION = 11, // `id` and `name` are its state's; `index`, `file` and `line` its own
    STANCE_REPORT_RATE = 12,       // the clip whose rate changed
    STANCE_REPORT_DESPAWN = 13,    // the last report of an instance
    STANCE_REPORT_LOST = 14,       // what a reload or a load could not keep; `item_kind` tells what it was
    STANCE_REPORT_HELD = 15,       // the event, which no line takes yet
    STANCE_REPORT_TAKEN = 16,      // the event; it comes before what its lines do
    STANCE_REPORT_EXPIRED = 17,    // the held event, at the end of its buffer
    STANCE_REPORT_DISCARDED =
        18,                    // the event, which `previous` displaced, or else a `clear` or the chart's end
    STANCE_REPORT_IGNORED = 19 // the event, which no line takes and which has no buffer
};

// Sets of kinds.
#define STANCE_REPORTS(kind) (UINT32_C(1) << (kind))
#define STANCE_REPORTS_DEFAULT UINT32_C(0x1FF)   // PLAY to ERROR
#define STANCE_REPORTS_TRACE UINT32_C(0xE00)     // ENTER, EXIT and TRANSITION
#define STANCE_REPORTS_EVENTS UINT32_C(0xF8000)  // HELD to IGNORED: the life of each event
#define STANCE_REPORTS_NONE UINT32_C(0x80000000) // for a game that only reads the pose

// Something that happened to an instance. Fields that do not apply are 0, and such strings are "". Its
// pointers hold until the callback returns or, from the queue, until the group next ticks, despawns or
// reloads; and only while the chart that made it exists.
typedef struct stance_report {
    stance_time time; // on the instance's clock
    stance_id id;
    stance_id layer;
    stance_id previous; // PLAY: the clip that played before, or 0; DISCARDED: an event, or 0
    stance_time fade;   // PLAY and STOP
    stance_time start;  // PLAY and RATE: the position in the clip
    double rate;        // PLAY and RATE: clip time over time; below 0 while it goes backward
    stance_instance instance;
    void *user; // the instance's user pointer
    const char *name;
    const char *layer_name;
    const char *file;              // as in stance_item
    const stance_value *arguments; // EMIT
    uint32_t argument_count;
    uint32_t kind;
    uint32_t index;       // as in stance_item; after a reload it may be STANCE_NO_INDEX
    uint32_t layer_index; // likewise
    uint32_t line;        // TRANSITION, ENTER, EXIT and ERROR
    stance_status status; // ERROR
    uint32_t loop;        // PLAY and RATE: 1 if the clip loops
    uint32_t reserved;
    stance_handle handle; // of `instance`
    uint32_t item_kind;   // LOST: STANCE_ITEM_VALUE, _STATE, _HISTORY, _TIMER, _EVENT or _MOTION
    uint32_t flags;       // PLAY, STOP and RATE: STANCE_IS_...
} stance_report;

// Called after all instances have stepped: in time order within an instance, instances in slot order. It may
// call anything except a tick or stance_group_destroy of this group.
typedef void (*stance_callback)(const stance_report *report, void *context);

// ---- Groups ----

#define STANCE_GROUP_CHECK_NEVER (1U << 0) // report an ERROR each time that a `never` turns true
#define STANCE_GROUP_NO_SLEEP (1U << 1)    // step every instance, and try all its lines, on every tick

// With no callback, reports wait in a queue for stance_read_reports. With any, each report goes to the
// callback for its kind, else to `on_report` if its kind is in `reports`; other kinds are not wanted and are
// not made.
typedef struct stance_group_options {
    uint32_t size;
    uint32_t flags;       // STANCE_GROUP_...
    uint32_t capacity;    // instances to make room for; the group grows when it is full
    uint32_t reports;     // the kinds for the queue or `on_report`; 0 is STANCE_REPORTS_DEFAULT
    uint32_t report_room; // reports of one tick to make room for; the queue grows when it is full
    uint32_t event_room;  // likewise, events sent between two ticks
    const stance_allocator *allocator;
    void *context; // for the callbacks
    stance_callback on_report;
    stance_callback on_play;
    stance_callback on_stop;
    stance_callback on_emit;
    stance_callback on_marker;
    stance_callback on_window; // OPEN and CLOSE
    stance_callback on_finish;
    stance_callback on_done;
    stance_callback on_error;
    stance_callback on_trace; // ENTER, EXIT and TRANSITION
} stance_group_options;

// Sets every option to its default. `size` is `sizeof *options`.
STANCE_API void stance_group_options_init(stance_group_options *options, size_t size);

// Makes an empty group. The chart must outlive it. Returns NULL and fills `error`, if given, on failure.
STANCE_API stance_group *stance_group_create(const stance_chart *chart, const stance_group_options *options,
                                             stance_error *error);

// Frees a group, without running exit actions or reporting. NULL is allowed. It fails only from inside one of
// the group's callbacks or predicates, with STANCE_ERROR_BUSY.
STANCE_API stance_status stance_group_destroy(stance_group *group);

STANCE_API const stance_chart *stance_group_chart(const stance_group *group);

// Answers a predicate for the instance whose user pointer is `user`. Called during a tick or a despawn, at
// most once for each instance, while the answer can matter. It must only read. It is not asked about an
// instance that a restore has left without its user pointer.
typedef bool (*stance_predicate)(void *user, void *context);

// Bind a predicate by name or by id; NULL unbinds it. One that is not bound is set like an input.
STANCE_API stance_status stance_bind_predicate(stance_group *group, const char *name,
                                               stance_predicate predicate, void *context);
STANCE_API stance_status stance_bind_predicate_id(stance_group *group, stance_id id,
                                                  stance_predicate predicate, void *context);

// The same predicate for languages to which a call from C is costly: it writes an answer for each of `count`
// user pointers. A tick asks the same questions, but up to a few hundred in one call.
typedef void (*stance_batch_predicate)(void *const *users, bool *answers, size_t count, void *context);
STANCE_API stance_status stance_bind_batch_predicate(stance_group *group, stance_id id,
                                                     stance_batch_predicate predicate, void *context);

// Moves every instance `dt` on, times its own scale. `dt` is from 0 to one hour. STANCE_ERROR_BUSY from
// inside one of the group's callbacks or predicates.
//
// STANCE_ERROR_LOOP and STANCE_ERROR_NEVER mean that the tick ran, and some instance has an ERROR report.
//
// STANCE_ERROR_MEMORY means that a queue, or the room for clips that fade out, could not grow. The instances
// that needed it have not moved on in time and have lost nothing, though they may have taken their inputs as
// a tick of 0 would. The others have ticked.
STANCE_API stance_status stance_tick(stance_group *group, stance_time dt);

// Takes up to `capacity` reports from the queue, oldest first, and returns how many. The rest stay until
// read.
STANCE_API size_t stance_read_reports(stance_group *group, stance_report *reports, size_t capacity,
                                      size_t report_size);

// Takes all reports from the queue, oldest first, as one array of `*count` elements of `report_size` bytes.
// The group owns the array, which holds until the group next ticks, despawns, reloads or lends its reports.
// After STANCE_ERROR_MEMORY they are still in the queue.
STANCE_API stance_status stance_borrow_reports(stance_group *group, const stance_report **reports,
                                               size_t *count, size_t report_size);

typedef struct stance_stats {
    uint64_t wakes;          // times that an instance was stepped
    uint64_t guard_searches; // times that an active state's `when` lines were searched
    uint64_t bytes;          // all that the group has allocated
    uint32_t instance_bytes; // of which for each instance
    uint32_t instances;      // alive
    uint32_t slots;          // one more than the highest slot ever used
    uint32_t capacity;
} stance_stats;

STANCE_API stance_status stance_group_stats(const stance_group *group, stance_stats *stats,
                                            size_t stats_size);

// ---- Instances ----

// Adds an instance, which enters its initial states on its first tick. Its seed differs from that of every
// other instance of the group. All zero if memory or slots ran out, or inside a predicate.
STANCE_API stance_instance stance_spawn(stance_group *group, void *user);

// Exits every state, closes windows, stops layers, and makes the handle stale. Its reports carry the stale
// handle and the user pointer. Callbacks hear them before this returns or, inside a callback, after those
// already queued. After STANCE_ERROR_MEMORY the instance lives on.
STANCE_API stance_status stance_despawn(stance_instance instance);

STANCE_API bool stance_alive(stance_instance instance);

// The instance in a slot, or all zero.
STANCE_API stance_instance stance_instance_at(stance_group *group, uint32_t slot);

STANCE_API void *stance_user(stance_instance instance);
STANCE_API stance_status stance_set_user(stance_instance instance, void *user);

// Seeds `random`. A chart that never uses `random` keeps no generator.
STANCE_API stance_status stance_set_seed(stance_instance instance, uint64_t seed);

// How fast the instance's clock runs, from 0 (hit-stop) to 1000. It is kept to 1/705,600.
STANCE_API stance_status stance_set_time_scale(stance_instance instance, float scale);
STANCE_API float stance_time_scale(stance_instance instance);

// Like stance_tick, for one instance.
STANCE_API stance_status stance_tick_instance(stance_instance instance, stance_time dt);

// Set an input or a predicate, for the next tick to see. An equal value wakes nothing. An int may stand for a
// float.
STANCE_API stance_status stance_set_bool(stance_instance instance, stance_id input, bool value);
STANCE_API stance_status stance_set_int(stance_instance instance, stance_id input, int32_t value);
STANCE_API stance_status stance_set_float(stance_instance instance, stance_id input, float value);
STANCE_API stance_status stance_set_duration(stance_instance instance, stance_id input, stance_time value);
STANCE_API stance_status stance_set_enum(stance_instance instance, stance_id input, stance_id member);
STANCE_API stance_status stance_set(stance_instance instance, stance_id input, const stance_value *value);

// Set an input of `count` slots from `first_slot` on, from values that lie `stride` bytes apart (0: packed).
// They must lie below the `slots` of stance_stats, and rows of free slots are ignored. This is the fastest
// way in.
STANCE_API stance_status stance_set_bool_column(stance_group *group, stance_id input, uint32_t first_slot,
                                                const bool *values, size_t count, size_t stride);
STANCE_API stance_status stance_set_int_column(stance_group *group, stance_id input, uint32_t first_slot,
                                               const int32_t *values, size_t count, size_t stride);
STANCE_API stance_status stance_set_float_column(stance_group *group, stance_id input, uint32_t first_slot,
                                                 const float *values, size_t count, size_t stride);
STANCE_API stance_status stance_set_duration_column(stance_group *group, stance_id input, uint32_t first_slot,
                                                    const stance_time *values, size_t count, size_t stride);
STANCE_API stance_status stance_set_enum_column(stance_group *group, stance_id input, uint32_t first_slot,
                                                const stance_id *members, size_t count, size_t stride);

// Queues an event for the next tick, with one argument for each of its parameters. An int may stand for a
// float.
STANCE_API stance_status stance_send(stance_instance instance, stance_id event, const stance_value *arguments,
                                     size_t count);

// Read an input, a predicate's last answer, a var or a facing.
STANCE_API stance_status stance_get_bool(stance_instance instance, stance_id id, bool *value);
STANCE_API stance_status stance_get_int(stance_instance instance, stance_id id, int32_t *value);
STANCE_API stance_status stance_get_float(stance_instance instance, stance_id id, float *value);
STANCE_API stance_status stance_get_duration(stance_instance instance, stance_id id, stance_time *value);
STANCE_API stance_status stance_get_enum(stance_instance instance, stance_id id, stance_id *member);
STANCE_API stance_status stance_get(stance_instance instance, stance_id id, stance_value *value);

// The one or two values by which a blend chooses, as they are now. With one, `*y` is 0.
STANCE_API stance_status stance_get_blend_point(stance_instance instance, stance_id blend, float *x,
                                                float *y);

// ---- Queries: each gives false or 0 for a stale handle or an unknown id ----

STANCE_API stance_time stance_clock(stance_instance instance);
STANCE_API bool stance_done(stance_instance instance);
STANCE_API bool stance_in(stance_instance instance, stance_id state);
STANCE_API stance_time stance_elapsed(stance_instance instance, stance_id state);    // 0 unless it is active
STANCE_API stance_time stance_timer_left(stance_instance instance, stance_id timer); // 0 unless it runs
STANCE_API bool stance_finished(stance_instance instance, stance_id layer);
STANCE_API float stance_progress(stance_instance instance, stance_id layer);
STANCE_API stance_time stance_remaining(stance_instance instance, stance_id layer);
STANCE_API bool stance_playing(stance_instance instance, stance_id motion);
STANCE_API bool stance_during(stance_instance instance, stance_id window);
STANCE_API bool stance_layer_during(stance_instance instance, stance_id layer, stance_id window);

// A curve's value in the pose: the sum over its samples of weight times value.
STANCE_API double stance_curve(stance_instance instance, stance_id curve);

// How far a travel, such as root motion, moved in the instance's last tick.
STANCE_API double stance_travel(stance_instance instance, stance_id travel);

// The same two for `count` slots from `first_slot` on, written `stride` bytes apart (0: packed). They must
// lie below the `slots` of stance_stats, and a free slot gives 0.
STANCE_API stance_status stance_group_curve(const stance_group *group, stance_id curve, uint32_t first_slot,
                                            float *values, size_t count, size_t stride);
STANCE_API stance_status stance_group_travel(const stance_group *group, stance_id travel, uint32_t first_slot,
                                             float *values, size_t count, size_t stride);

// The next six write up to `capacity` elements, and return how many there are, which may be more.

// A clip that has weight now. Its strings belong to the chart that the group had then.
typedef struct stance_sample {
    stance_id layer;
    stance_id clip;
    stance_time time; // the position in the clip
    double phase;     // the same, from 0 to 1
    double rate;
    double weight; // the layer's weight included
    const char *layer_name;
    const char *clip_name;
    uint32_t layer_index;
    uint32_t clip_index;
    uint32_t frame;  // the sprite frame; for a sheet, its number there
    uint32_t cycles; // wraps since it started; a wrap backward takes one off
    uint32_t flags;  // STANCE_IS_LOOP, _PINGPONG and _OUTGOING
    uint32_t slot;   // of its instance
} stance_sample;

// The pose: layer by layer, the current motion's clips first, then those that fade out, newest first.
STANCE_API size_t stance_pose(stance_instance instance, stance_sample *samples, size_t capacity,
                              size_t sample_size);

// The poses of the instances in `slot_count` slots from `first_slot` on, one after another.
STANCE_API size_t stance_group_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                    stance_sample *samples, size_t capacity, size_t sample_size);

// The part of a sample that a crowd needs, in 16 bytes.
typedef struct stance_compact_sample {
    uint32_t slot;
    uint16_t clip_index;
    uint16_t layer_index;
    float phase;
    float weight;
} stance_compact_sample;

// The same samples as stance_group_pose gives. This is the fastest way out.
STANCE_API size_t stance_group_compact_pose(const stance_group *group, uint32_t first_slot, size_t slot_count,
                                            stance_compact_sample *samples, size_t capacity);

// The active states in the file's order, the chart itself first.
STANCE_API size_t stance_active_states(stance_instance instance, stance_item *states, size_t capacity,
                                       size_t item_size);

// An `after` or `every` that is counting down.
typedef struct stance_timer {
    stance_time left;
    stance_id state;
    uint32_t state_index;
    uint32_t transition_index;
    uint32_t line;
    uint32_t repeats; // 1 for `every`
} stance_timer;

STANCE_API size_t stance_timers(stance_instance instance, stance_timer *timers, size_t capacity,
                                size_t timer_size);

// An event that waits in its buffer.
typedef struct stance_held_event {
    stance_time left;
    stance_id id;
    const char *name; // belongs to the chart
    uint32_t index;
    uint32_t reserved;
} stance_held_event;

// The oldest first.
STANCE_API size_t stance_held_events(stance_instance instance, stance_held_event *events, size_t capacity,
                                     size_t event_size);

// ---- Snapshots, saves and reloading ----
//
// The functions that write set `*size` to the bytes needed, and give STANCE_ERROR_BUFFER if `capacity` is
// less. None of them, and none that reads, calls back. User pointers and unread reports are not part of the
// state.

// The game vouches for these bytes: no checksum is written, and only the header is checked on restoring.
#define STANCE_SNAPSHOT_TRUSTED (1U << 0)

// A snapshot is for rollback: exact, quick, and only for the same table and the same version of Stance.
// Restoring reports nothing. It allocates only if the group never had room for as many instances, sent events
// or clips that fade out.
STANCE_API stance_status stance_snapshot(stance_instance instance, void *buffer, size_t capacity,
                                         size_t *size, uint32_t flags);
STANCE_API stance_status stance_restore(stance_instance instance, const void *bytes, size_t size,
                                        uint32_t flags);

// These also cover which instances are alive, and their handles: a handle given out since the snapshot is
// stale, until a spawn gives it out again. An instance comes back without its user pointer if its DESPAWN was
// reported, or if its slot has had another instance since. Then stance_user gives NULL, and its predicates
// keep their last answers, until stance_set_user.
STANCE_API stance_status stance_group_snapshot(const stance_group *group, void *buffer, size_t capacity,
                                               size_t *size, uint32_t flags);
STANCE_API stance_status stance_group_restore(stance_group *group, const void *bytes, size_t size,
                                              uint32_t flags);

// Writes up to `capacity` slots of the instances that a restore has left without their user pointers, and
// returns how many there are.
STANCE_API size_t stance_slots_without_user(const stance_group *group, uint32_t *slots, size_t capacity);

// For loading: accept a save whose chart had another name.
#define STANCE_SAVE_ANY_CHART (1U << 1)

// A save is keyed by names. It loads on any platform, in any later version of Stance, and into any edit of
// its chart. What the edit makes it report comes at the start of the next tick. Saving has no flags yet.
STANCE_API stance_status stance_save(stance_instance instance, void *buffer, size_t capacity, size_t *size,
                                     uint32_t flags);
STANCE_API stance_status stance_load_save(stance_instance instance, const void *bytes, size_t size,
                                          uint32_t flags);

// Moves every instance to another version of the chart, as if saved and loaded. Handles, user pointers, bound
// predicates and unread reports stay. After success the old chart may be destroyed.
STANCE_API stance_status stance_group_reload(stance_group *group, const stance_chart *chart);

// ---- Recording ----

// Receives the next piece of a `.scenario`. It must not call into the group.
typedef void (*stance_writer)(const char *text, size_t length, void *context);

// Writes what the game does to an instance as a scenario that `stance run` replays. It ends at a NULL writer,
// a despawn, a restore, a load or a reload. STANCE_ERROR_BUSY if the instance has ticked, or the group is
// recording already. The recorders of <stance/record.h> have none of these limits.
STANCE_API stance_status stance_record(stance_instance instance, stance_writer writer, void *context);

// ---- Calls by handle ----
//
// For languages that cannot pass a struct by value, or not quickly. Each call does what the one of the same
// name without `handle_` does. A handle tells 2^24 successive instances of a slot apart.

STANCE_API stance_handle stance_handle_of(stance_instance instance);

// The instance of a handle. It is stale if the handle is.
STANCE_API stance_instance stance_instance_of(stance_group *group, stance_handle handle);

// The slot of a handle, which is its low 28 bits.
STANCE_API uint32_t stance_handle_slot(stance_handle handle);

STANCE_API stance_handle stance_handle_at(stance_group *group, uint32_t slot);
STANCE_API stance_handle stance_handle_spawn(stance_group *group, void *user);
STANCE_API stance_status stance_handle_despawn(stance_group *group, stance_handle handle);
STANCE_API bool stance_handle_alive(stance_group *group, stance_handle handle);
STANCE_API void *stance_handle_user(stance_group *group, stance_handle handle);
STANCE_API stance_status stance_handle_set_user(stance_group *group, stance_handle handle, void *user);
STANCE_API stance_status stance_handle_set_seed(stance_group *group, stance_handle handle, uint64_t seed);
STANCE_API stance_status stance_handle_set_time_scale(stance_group *group, stance_handle handle, float scale);
STANCE_API float stance_handle_time_scale(stance_group *group, stance_handle handle);
STANCE_API stance_status stance_handle_tick_instance(stance_group *group, stance_handle handle,
                                                     stance_time dt);
STANCE_API stance_status stance_handle_set_bool(stance_group *group, stance_handle handle, stance_id input,
                                                bool value);
STANCE_API stance_status stance_handle_set_int(stance_group *group, stance_handle handle, stance_id input,
                                               int32_t value);
STANCE_API stance_status stance_handle_set_float(stance_group *group, stance_handle handle, stance_id input,
                                                 float value);
STANCE_API stance_status stance_handle_set_duration(stance_group *group, stance_handle handle,
                                                    stance_id input, stance_time value);
STANCE_API stance_status stance_handle_set_enum(stance_group *group, stance_handle handle, stance_id input,
                                                stance_id member);
STANCE_API stance_status stance_handle_set(stance_group *group, stance_handle handle, stance_id input,
                                           const stance_value *value);
STANCE_API stance_status stance_handle_send(stance_group *group, stance_handle handle, stance_id event,
                                            const stance_value *arguments, size_t count);
STANCE_API stance_status stance_handle_get(stance_group *group, stance_handle handle, stance_id id,
                                           stance_value *value);
STANCE_API stance_status stance_handle_get_blend_point(stance_group *group, stance_handle handle,
                                                       stance_id blend, float *x, float *y);
STANCE_API stance_time stance_handle_clock(stance_group *group, stance_handle handle);
STANCE_API bool stance_handle_done(stance_group *group, stance_handle handle);
STANCE_API bool stance_handle_in(stance_group *group, stance_handle handle, stance_id state);
STANCE_API stance_time stance_handle_elapsed(stance_group *group, stance_handle handle, stance_id state);
STANCE_API stance_time stance_handle_timer_left(stance_group *group, stance_handle handle, stance_id timer);
STANCE_API bool stance_handle_finished(stance_group *group, stance_handle handle, stance_id layer);
STANCE_API float stance_handle_progress(stance_group *group, stance_handle handle, stance_id layer);
STANCE_API bool stance_handle_playing(stance_group *group, stance_handle handle, stance_id motion);
STANCE_API bool stance_handle_during(stance_group *group, stance_handle handle, stance_id window);
STANCE_API stance_time stance_handle_remaining(stance_group *group, stance_handle handle, stance_id layer);
STANCE_API bool stance_handle_layer_during(stance_group *group, stance_handle handle, stance_id layer,
                                           stance_id window);
STANCE_API double stance_handle_curve(stance_group *group, stance_handle handle, stance_id curve);
STANCE_API double stance_handle_travel(stance_group *group, stance_handle handle, stance_id travel);
STANCE_API size_t stance_handle_pose(stance_group *group, stance_handle handle, stance_sample *samples,
                                     size_t capacity, size_t sample_size);
STANCE_API size_t stance_handle_active_states(stance_group *group, stance_handle handle, stance_item *states,
                                              size_t capacity, size_t item_size);
STANCE_API size_t stance_handle_timers(stance_group *group, stance_handle handle, stance_timer *timers,
                                       size_t capacity, size_t timer_size);
STANCE_API size_t stance_handle_held_events(stance_group *group, stance_handle handle,
                                            stance_held_event *events, size_t capacity, size_t event_size);
STANCE_API stance_status stance_handle_snapshot(stance_group *group, stance_handle handle, void *buffer,
                                                size_t capacity, size_t *size, uint32_t flags);
STANCE_API stance_status stance_handle_restore(stance_group *group, stance_handle handle, const void *bytes,
                                               size_t size, uint32_t flags);
STANCE_API stance_status stance_handle_save(stance_group *group, stance_handle handle, void *buffer,
                                            size_t capacity, size_t *size, uint32_t flags);
STANCE_API stance_status stance_handle_load_save(stance_group *group, stance_handle handle, const void *bytes,
                                                 size_t size, uint32_t flags);

#ifdef __cplusplus
}
#endif

#endif
