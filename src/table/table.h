// The table: a compiled chart as arrays of plain records, which is all that the compiler and the runtime
// share.
//
// Every field is a uint32_t, an int64_t or a float. A `name` is an offset into `names`. A field that holds an
// expression is the index of its first instruction in `code`. An optional index is TABLE_NONE when absent. No
// two fields share an instruction, an action or an element of a range. `docs/formats.md` gives the bytes.
//
// What is marked "v2" came with version 2 of the format, and is 0, empty or absent in a table of version 1. A
// table is written in the lowest version that can hold it.
//
// Some of the language leaves no trace here. A blend's `else` becomes nodes, a position from the end becomes
// a time, templates are written out, and `on a, b` becomes a transition for each event if it reads a
// parameter.
#ifndef TABLE_TABLE_H
#define TABLE_TABLE_H

#include "table/arithmetic.h"

#include <stance/stance.h>

#define TABLE_NONE UINT32_MAX

enum {
    TABLE_VERSION = 2,          // the latest
    TABLE_ITEM_LIMIT = 65535,   // of each kind that a user writes; the chart's own state and `base` are extra
    TABLE_POOL_LIMIT = 1 << 23, // instructions, constants, actions, references, frames and so on
    TABLE_DEPTH_LIMIT = 64,     // states below the chart, and blends within blends
    TABLE_STACK_LIMIT = 1024,   // cells that an expression needs at once
    TABLE_SECTOR_LIMIT = 65535, // of all facings together
    TABLE_BLEND_TREE_LIMIT = 1 << 20 // nodes of all blends together, with nested blends written out
};

#define TABLE_TICK_LIMIT (3600 * STANCE_SECOND)

// A type is STANCE_BOOL, STANCE_INT, STANCE_FLOAT, STANCE_DURATION, or STANCE_ENUM plus an index in `enums`.
typedef uint32_t table_type;

typedef struct {
    uint32_t first, count;
} table_range;

typedef struct {
    uint32_t fps;
} table_setting;

// Layers (number 0 is `base`), markers, windows, curves, travels, named timers, enum members and source
// files.
typedef struct {
    uint32_t name;
} table_named;

typedef struct {
    uint32_t name;
    table_range members; // not empty
} table_enum;

enum { TABLE_INPUT, TABLE_PREDICATE, TABLE_VAR, TABLE_FACING, TABLE_VALUE_KINDS };

typedef struct {
    uint32_t name, kind;
    table_type type;
    table_cell initial;
} table_value;

// One for each value of kind TABLE_FACING, in their order. `x` and `y` are floats that read only inputs.
typedef struct {
    uint32_t value, x, y, sectors;
    float deadzone, hysteresis; // not negative; hysteresis in degrees
} table_facing;

typedef struct {
    uint32_t name;
    table_type type;
} table_parameter;

// An event or a signal.
typedef struct {
    uint32_t name;
    table_range parameters;
    int64_t buffer; // -1 for none, as every signal has
    uint32_t
        group; // v2, optional: the first event of its group, which may be itself. A signal's means nothing.
} table_message;

enum { TABLE_ONCE, TABLE_LOOP, TABLE_PINGPONG /* v2 */, TABLE_LOOP_KINDS };

typedef struct {
    uint32_t name, loop;
    int64_t length;       // above 0
    float stride;         // 0 for none
    uint32_t frame_count; // of equal frames; 0 if there are none, or they are listed
    table_range frames;
    table_range marks;  // in the order written
    table_range tracks; // v2: curves by rising id, then travels by rising id
} table_clip;

// v2. A curve or a travel of one clip. `id` indexes `curves` or `travels`.
typedef struct {
    uint32_t is_travel, id;
    table_range keys; // not empty
} table_track;

// v2. The times of a track rise strictly, from 0 or later to the clip's length at most.
typedef struct {
    int64_t time;
    float value;
} table_key;

// The first starts at 0, and none starts before the one before it or after the clip's end.
typedef struct {
    int64_t start;
    uint32_t number;
} table_frame;

// One position of a marker (`end` equals `start`), or a window (`end` is later). `id` indexes `markers` or
// `windows`.
typedef struct {
    uint32_t is_window, id;
    int64_t start, end;
} table_mark;

// A blend's flags. The last two are v2, and a smooth blend ignores them.
enum { TABLE_SMOOTH = 1, TABLE_LOCK = 2, TABLE_RESTART = 4, TABLE_EASE = 8, TABLE_SYNC = 16 };

// A motion is an index in `clips`, or the count of clips plus an index in `blends`. A blend comes after those
// in it. Its expressions follow a guard's rules, without `playing`, `during` and OP_PLAYHEAD.
typedef struct {
    uint32_t name, flags;
    uint32_t x, y;     // floats; `y` is optional
    uint32_t fade;     // an optional duration
    float hysteresis;  // not negative
    table_range nodes; // in the order written; not empty
} table_blend;

typedef struct {
    uint32_t motion;
    float x, y;
    uint32_t speed; // an optional float
    uint32_t
        is_free; // v2: only for a clip in a smooth blend, with a `speed` that is one OP_CONSTANT or absent
} table_node;

enum { TABLE_PLAIN, TABLE_PARALLEL, TABLE_FINAL, TABLE_STATE_KINDS };

// v2. How a plain state picks its child from their `merit`s, which are evaluated in order, after its own
// entry actions. Only merits above 0 count, and without any the state enters what it would otherwise. It
// picks in place of its `initial` or its first child; but an `initial` that is its own history goes first, if
// that has a record or targets.
enum {
    TABLE_BY_INITIAL,
    // Each child that counts draws u, the generator's next 32 bits over 2^32. It becomes the pick if u times
    // the sum of the merits so far, its own included, is less than its merit. All of this is in doubles.
    TABLE_BY_CHANCE,
    TABLE_BY_SCORE, // the highest, and the first of equals
    TABLE_PICK_KINDS
};

// In the file's order, so a state's descendants follow it. Number 0 is the chart, with no parent.
// A target is a state's index, or the count of states plus an index in `histories`.
typedef struct {
    uint32_t name, parent, kind;
    uint32_t layer;          // optional: the layer that a `layer` state names
    uint32_t weight;         // an optional float under a guard's rules, in a `layer` state
    table_range initial;     // targets in `references`; empty for the first child, or every region
    table_range entry, exit; // in `actions`
    uint32_t weight_fade;    // v2: an optional duration under a guard's rules; only with a `weight`
    uint32_t picks;          // v2: see TABLE_BY_INITIAL
    uint32_t merit;          // v2: its `chance` or `score`, an optional float under an action's rules
} table_state;

typedef struct {
    uint32_t name, parent, deep;
    table_range targets; // as written after `->`, in `references`; may be empty
} table_history;

enum {
    TABLE_WHEN,
    TABLE_ON_EVENT,
    TABLE_ON_MARKER,
    TABLE_ON_DONE,
    TABLE_AFTER,
    TABLE_EVERY,
    TABLE_WHEN_TURNS, // v2: a `when` without a target, which runs each time that its guard turns true
    TABLE_TRIGGERS
};

static inline bool table_has_delay(uint32_t trigger)
{
    return trigger == TABLE_AFTER || trigger == TABLE_EVERY;
}

// In the order of the lines, after templates are expanded. OP_PARAMETER is for the guard and the actions of
// an `on` with exactly one event. OP_ELAPSED, OP_PROGRESS, OP_REMAINING and OP_RANDOM_* are for actions and
// delays.
typedef struct {
    uint32_t source, trigger, reenter;
    table_range causes; // in `references`: the events, or the one marker; else empty
    uint32_t delay; // a duration, for TABLE_AFTER and TABLE_EVERY. A constant one is a single OP_CONSTANT.
    uint32_t guard; // an optional bool; both kinds of `when` have one
    table_range targets; // in `references`; TABLE_WHEN has at least one, and TABLE_WHEN_TURNS none
    table_range actions;
    uint32_t layer; // v2, optional: for TABLE_ON_MARKER, the only layer whose marker it hears
} table_transition;

typedef struct {
    uint32_t index;
} table_reference;

enum {
    TABLE_ASSIGN, // target: a var; code: its new value
    TABLE_EMIT,  // target: a signal; code: leaves one cell for each parameter, and is absent if there is none
    TABLE_RAISE, // target: an event; code: likewise
    TABLE_PLAY,  // target: in `plays`; no code
    TABLE_STOP,  // target: a layer; code: an optional fade
    TABLE_FADE,  // target: a layer; code: the fade
    TABLE_UNLESS, // skips `target` actions, within its range, unless its code gives true
    TABLE_SKIP,   // skips `target` actions, within its range; no code
    TABLE_START,  // v2. target: a named timer; code: how long it runs. `clear` of a timer starts it for 0.
    TABLE_CLEAR,  // v2. target: an event to discard if it is held; no code. `clear` of a group is one for
                  // each.
    TABLE_ACTION_KINDS
};

typedef struct {
    uint32_t kind, target, code;
    uint32_t ease; // v2: for TABLE_STOP and TABLE_FADE. TABLE_FADE overrides a request's ease with its fade.
} table_action;

enum { TABLE_FROM_NOWHERE, TABLE_FROM_TIME, TABLE_FROM_FRACTION, TABLE_FROM_FRAME, TABLE_FROM_KINDS };

// One for each TABLE_PLAY action, in the order of the lines. All four expressions are optional. A `speed` or
// `pace` (floats) with OP_PARAMETER, OP_ELAPSED, OP_PROGRESS, OP_REMAINING or OP_RANDOM_* is evaluated at the
// action, and any other is live; so these two must not use OP_REACHED, OP_WAITED or OP_PLAYHEAD.
typedef struct {
    uint32_t state; // the one in which it is written
    uint32_t layer, motion, restart;
    uint32_t fade, speed, pace;
    uint32_t from_kind, from; // a duration, a float or an int, by kind
    uint32_t ease, sync;      // v2; `sync` is never with `from`
} table_play;

// OP_REACHED is true once `state` has been active for `time`. `elapsed > D` is a threshold of D plus one
// flick.
typedef struct {
    uint32_t state;
    int64_t time;
} table_threshold;

// v2. A guard's comparison of `progress` or `remaining`, which OP_PLAYHEAD answers: whether the quantity is
// at least `bound`, or with `exceeds` above it. `<` and `<=` are the OP_NOT of those.
//
// For `remaining`, the bound is in flicks. For `progress` it counts 1/TABLE_RATE_ONE, up to a whole, and the
// position in the clip is compared with table_scale_time(length, bound, TABLE_RATE_ONE), which is where a
// marker at that fraction lies. On an empty layer, 0 is compared with the bound itself.
typedef struct {
    uint32_t layer, is_progress, exceeds;
    int64_t bound; // not negative
} table_playhead_test;

// v2. What OP_DURING_ON asks about.
typedef struct {
    uint32_t layer, window;
} table_layer_window;

typedef struct {
    uint32_t code;
} table_never;

typedef struct {
    table_type type;
    table_cell cell;
} table_constant;

typedef struct {
    uint32_t opcode, operand; // the operand is 0 where the instruction has none
} table_instruction;

// Where something was written. `--strip` leaves out these and `files`; otherwise there is one for each state,
// transition and `never`. File 0 is the main file and is named "", so the bytes do not depend on where it
// lies; the others are named relative to its folder.
typedef struct {
    uint32_t file, line;
    uint32_t text; // a name: for a `never` its source text, else ""
} table_place;

// X(NAME, field, record type, most records). The order gives the format's tags: add at the end only.
#define TABLE_SECTIONS(X)                                                    \
    X(SETTINGS, settings, table_setting, 1)                                  \
    X(ENUMS, enums, table_enum, TABLE_ITEM_LIMIT)                            \
    X(MEMBERS, members, table_named, TABLE_POOL_LIMIT)                       \
    X(VALUES, values, table_value, 4 * TABLE_ITEM_LIMIT)                     \
    X(FACINGS, facings, table_facing, TABLE_ITEM_LIMIT)                      \
    X(PARAMETERS, parameters, table_parameter, TABLE_POOL_LIMIT)             \
    X(EVENTS, events, table_message, TABLE_ITEM_LIMIT)                       \
    X(SIGNALS, signals, table_message, TABLE_ITEM_LIMIT)                     \
    X(LAYERS, layers, table_named, TABLE_ITEM_LIMIT + 1)                     \
    X(MARKERS, markers, table_named, TABLE_ITEM_LIMIT)                       \
    X(WINDOWS, windows, table_named, TABLE_ITEM_LIMIT)                       \
    X(CLIPS, clips, table_clip, TABLE_ITEM_LIMIT)                            \
    X(FRAMES, frames, table_frame, TABLE_POOL_LIMIT)                         \
    X(MARKS, marks, table_mark, TABLE_POOL_LIMIT)                            \
    X(BLENDS, blends, table_blend, TABLE_ITEM_LIMIT)                         \
    X(NODES, nodes, table_node, TABLE_BLEND_TREE_LIMIT)                      \
    X(STATES, states, table_state, TABLE_ITEM_LIMIT + 1)                     \
    X(HISTORIES, histories, table_history, TABLE_ITEM_LIMIT)                 \
    X(TRANSITIONS, transitions, table_transition, TABLE_POOL_LIMIT)          \
    X(REFERENCES, references, table_reference, TABLE_POOL_LIMIT)             \
    X(ACTIONS, actions, table_action, TABLE_POOL_LIMIT)                      \
    X(PLAYS, plays, table_play, TABLE_POOL_LIMIT)                            \
    X(THRESHOLDS, thresholds, table_threshold, TABLE_POOL_LIMIT)             \
    X(NEVERS, nevers, table_never, TABLE_ITEM_LIMIT)                         \
    X(CONSTANTS, constants, table_constant, TABLE_POOL_LIMIT)                \
    X(CODE, code, table_instruction, TABLE_POOL_LIMIT)                       \
    /* These four are skippable. */                                          \
    X(FILES, files, table_named, TABLE_ITEM_LIMIT + 1)                       \
    X(STATE_PLACES, state_places, table_place, TABLE_ITEM_LIMIT + 1)         \
    X(TRANSITION_PLACES, transition_places, table_place, TABLE_POOL_LIMIT)   \
    X(NEVER_PLACES, never_places, table_place, TABLE_ITEM_LIMIT)             \
    /* From here on a section is v2. */                                      \
    X(CURVES, curves, table_named, TABLE_ITEM_LIMIT)                         \
    X(TRAVELS, travels, table_named, TABLE_ITEM_LIMIT)                       \
    X(TRACKS, tracks, table_track, TABLE_POOL_LIMIT)                         \
    X(KEYS, keys, table_key, TABLE_POOL_LIMIT)                               \
    X(TIMERS, timers, table_named, TABLE_ITEM_LIMIT)                         \
    X(PLAYHEAD_TESTS, playhead_tests, table_playhead_test, TABLE_POOL_LIMIT) \
    X(LAYER_WINDOWS, layer_windows, table_layer_window, TABLE_POOL_LIMIT)

#define TABLE_SECTION_ENUM(NAME, field, type, limit) TABLE_##NAME,
typedef enum { TABLE_SECTIONS(TABLE_SECTION_ENUM) TABLE_SECTION_COUNT } table_section;
#undef TABLE_SECTION_ENUM

enum { TABLE_FIRST_V2_SECTION = TABLE_CURVES };

static inline bool table_is_skippable(uint32_t section)
{
    return section >= TABLE_FILES && section <= TABLE_NEVER_PLACES;
}

typedef struct table {
    // Strings that each end in a NUL. The first is "".
    const char *names;
    uint32_t names_size;
    uint32_t version; // of the bytes that it was read from; 0 if it was not read
    // `states` has `count[TABLE_STATES]` records, and so on.
    uint32_t count[TABLE_SECTION_COUNT];
#define TABLE_SECTION_FIELD(NAME, field, type, limit) const type *field;
    TABLE_SECTIONS(TABLE_SECTION_FIELD)
#undef TABLE_SECTION_FIELD
} table;

// Whether a `speed` or a `pace`, which may be absent, is evaluated once at its action, and so is not live.
static inline bool table_is_fixed_at_action(const table *t, uint32_t code)
{
    for (; code != TABLE_NONE && t->code[code].opcode != OP_END; code++) {
        uint32_t opcode = t->code[code].opcode;
        if (opcode == OP_PARAMETER || opcode == OP_REMAINING ||
            (opcode >= OP_ELAPSED && opcode < OP_FIRST_PURE))
            return true;
    }
    return false;
}

static inline const char *table_name(const table *t, uint32_t name)
{
    return t->names + name;
}

static inline uint32_t table_motion_count(const table *t)
{
    return t->count[TABLE_CLIPS] + t->count[TABLE_BLENDS];
}

static inline const char *table_motion_name(const table *t, uint32_t motion)
{
    uint32_t clips = t->count[TABLE_CLIPS];
    return table_name(t, motion < clips ? t->clips[motion].name : t->blends[motion - clips].name);
}

// Whether a cell is a value of the type.
INTERNAL bool table_cell_fits(const table *t, table_type type, table_cell cell);

// ---- Ids ----

// The id of a name, as stance_id_of gives it.
INTERNAL stance_id table_id(const char *name);

// Whether a state's name has quotes in the path that gives its id: it holds a dot, or is empty.
INTERNAL bool table_path_quotes(const char *name);

// A path is hashed name by name, from the hash of the chart's own state, and its id is made from the result.
#define TABLE_PATH_HASH_START UINT64_C(0xCBF29CE484222325)
INTERNAL uint64_t table_path_hash(uint64_t parent, bool is_outermost, const char *name);
INTERNAL stance_id table_id_of_hash(uint64_t hash);

// So many hashes have one id. This gives each of them by its number.
enum { TABLE_HASHES_OF_AN_ID = 1 << 11 };
INTERNAL uint64_t table_hash_of_id(stance_id id, uint32_t number);

// Fills `ids` with the id of each state's path.
INTERNAL void table_state_ids(const table *t, stance_id *ids);

// ---- Bytes ----

// Returns the size of the table's bytes, and writes them if `bytes` is not NULL. Not part of the runtime.
size_t table_encode(const table *t, uint8_t *bytes);

// Whether these bytes begin as a table does, rather than as a chart.
INTERNAL bool table_has_magic(const void *bytes, size_t size);

// Recomputes the size and the checksum in the header of a table's bytes, and keeps a known version. Not part
// of the runtime.
void table_seal(uint8_t *bytes, size_t size);

// Gives zeroed memory aligned to 8, which the caller frees later, or NULL.
typedef void *(*table_allocate)(void *context, size_t size);

typedef struct {
    uint32_t checksum;
    uint32_t names_bytes, section_bytes[TABLE_SECTION_COUNT];
} table_summary;

// Reads a table and checks every rule in this header. `summary` may be NULL. The bytes are not kept.
INTERNAL stance_error table_decode(table *t, const void *bytes, size_t size, table_allocate allocate,
                                   void *context, table_summary *summary);

#endif
