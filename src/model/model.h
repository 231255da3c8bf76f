// The checked model: a chart with its imports read, its templates expanded, and every name and type resolved.
//
// It lives in one arena, and does not change once it is checked. A NULL expression is a part that was left
// out. If `has_errors` is set, the arrays still hold what could be declared, with names, spans and the state
// tree, and `symbols` and `references` are as complete as can be; but other ids may be MODEL_NONE and
// expressions broken, so behaviour must not be analysed. The same goes for a file without a `chart`, in which
// an expression that names a state or a layer is broken without an error.
//
// The table and the runtime number things as the model does, but for states and motions, each of which has
// its `number` there.
#ifndef MODEL_MODEL_H
#define MODEL_MODEL_H

#include "base/buffer.h"
#include "base/diagnostics.h"
#include "base/file.h"
#include "model/expression.h"
#include "model/symbols.h"

struct syntax_expression;
struct syntax_file;
struct table;

// The chart is state 0, and `base` layer 0.
enum { MODEL_ROOT = 0, MODEL_BASE_LAYER = 0 };

typedef ARRAY(model_id) model_ids;

// Values

// A thing that is only a name: a layer, a marker, a timer, an enum's member and so on. Here and below, `span`
// is the name where it is first declared; for one from an art file, the path after `clips from`. `base` has
// none.
typedef struct model_name {
    const char *name;
    span span;
    model_id symbol;
} model_name;

typedef ARRAY(model_name) model_names;

typedef struct model_enum {
    const char *name;
    span span;
    model_id symbol;
    model_names members;
} model_enum;

typedef enum model_value_kind { MODEL_INPUT, MODEL_PREDICATE, MODEL_VAR, MODEL_FACING } model_value_kind;

typedef struct model_facing {
    const model_expression *x, *y; // floats
    int32_t sectors;
    float deadzone, hysteresis; // the second in degrees
} model_facing;

typedef struct model_value {
    const char *name;
    span span;
    model_value_kind kind;
    model_type type;
    model_scalar initial;
    model_facing facing; // for MODEL_FACING
} model_value;

// A `const` or a `let`. Expressions never refer to one: they hold what it stands for.
typedef struct model_definition {
    const char *name;
    span span;
    bool is_const;
    const model_expression *expression;
} model_definition;

typedef struct model_parameter {
    const char *name;
    span span;
    model_type type;
    model_id symbol;
} model_parameter;

// An event or a signal.
typedef struct model_message {
    const char *name;
    span span;
    model_id symbol;
    ARRAY(model_parameter) parameters;
    bool has_buffer;
    int64_t buffer; // flicks
    model_id group; // among the model's groups, or MODEL_NONE
} model_message;

typedef ARRAY(model_message) model_messages;

// Motions

// A marker at `start`, or a window from `start` up to `end`, in flicks.
typedef struct model_mark {
    model_id id; // among the model's markers, or its windows
    int64_t start, end;
    span span; // the position as written, or the path after `clips from`
} model_mark;

typedef struct model_frame {
    int64_t start;
    uint32_t number; // in the sprite sheet
} model_frame;

typedef struct model_key {
    int64_t time;
    float value;
} model_key;

// A curve or a travel of one clip.
typedef struct model_track {
    bool is_travel;
    model_id id;           // among the model's curves, or its travels
    ARRAY(model_key) keys; // at least one, and each later than the one before
    span span;             // its name as written, or the path after `clips from`
} model_track;

typedef struct model_clip {
    int64_t length;                     // flicks, above 0
    bool loops, pingpong;               // the second is a kind of the first
    float stride;                       // 0 if it has none
    uint32_t frame_count;               // 0 if it has none
    const model_frame *frames;          // NULL if the frames are equal, and numbered from 0
    ARRAY(model_mark) markers, windows; // as written; a marker with several positions has an entry for each
    ARRAY(model_track) tracks;          // curves by rising id, then travels
    const struct art_clip *art;         // as it was imported, with where it came from; or NULL
} model_clip;

typedef struct model_node {
    model_id motion;
    float at[2];
    const model_expression *speed; // a float
    span span;                     // the blend's name, if the blend has no body; or its `else`
    bool is_free;
} model_node;

typedef struct model_blend {
    uint32_t dimensions;           // 1 or 2
    const model_expression *by[2]; // floats: a bool, an int or an enum is under its conversions
    const model_expression *fade;
    float hysteresis;
    bool is_smooth, locks, restarts, eases, syncs;
    ARRAY(model_node) nodes; // at least one, with an `else`'s last; blends hold each other without cycles
} model_blend;

// Clips come before blends. An imported clip that cannot be played, having no one length, is left out.
typedef struct model_motion {
    const char *name;
    span span;       // for an imported clip, the path after `clips from`
    uint32_t number; // in the table, where a blend comes after those in it; for a clip, the same as its id
    bool is_blend;
    bool is_imported;
    model_clip clip;
    model_blend blend;
} model_motion;

// Actions

typedef ARRAY(struct model_action) model_block;

typedef enum model_action_kind {
    MODEL_PLAY,   // `id` is a motion; layer, fade, speed, pace, from, restarts, eases, syncs
    MODEL_STOP,   // layer, fade, eases
    MODEL_FADE,   // layer, fade, eases
    MODEL_EMIT,   // `id` is a signal; arguments
    MODEL_RAISE,  // `id` is an event; arguments
    MODEL_ASSIGN, // `id` is a var; value. `x += 1` is held as `x = x + 1`.
    MODEL_IF,     // branches
    MODEL_START,  // `id` is a named timer; value. `clear` of a timer is held as a start for 0s.
    MODEL_CLEAR,  // `id` is an event. `clear` of a group is held as one for each of its events.
} model_action_kind;

// The first branch whose condition holds is run. That of an `else` is NULL.
typedef struct model_branch {
    const model_expression *condition;
    model_block actions;
    span span;
} model_branch;

typedef struct model_action {
    model_action_kind kind;
    model_id id;
    model_id layer;
    uint32_t number; // of a play: among all plays, in the order of the lines
    bool restarts, eases, syncs;
    span span;
    const model_expression *fade;         // a duration
    const model_expression *speed, *pace; // floats
    const model_expression *from; // a duration, a float for a fraction of the clip, or an int for a frame
    const model_expression *value;
    const model_expression **arguments; // one for each parameter, and of its type
    ARRAY(model_branch) branches;
} model_action;

// States

typedef enum model_trigger {
    MODEL_WHEN,
    MODEL_ON_EVENT,
    MODEL_ON_MARKER,
    MODEL_ON_DONE,
    MODEL_AFTER,
    MODEL_EVERY,
    MODEL_WHEN_TURNS, // a `when` without a target
} model_trigger;

// An `on` for several events that reads a parameter is split into one transition for each event.
typedef struct model_transition {
    model_trigger trigger;
    model_id source;
    model_ids events;              // for MODEL_ON_EVENT: one or more, all different
    model_id marker;               // for MODEL_ON_MARKER
    model_id marker_layer;         // the only layer whose marker it hears, or MODEL_NONE
    const model_expression *delay; // for MODEL_AFTER and MODEL_EVERY
    const model_expression *guard; // a `when` always has one
    model_ids targets;             // states or histories, as written; none if it only runs its block
    bool reenters;
    bool is_split; // its neighbours with the same `span` take the line's other events
    model_block actions;
    span span;         // the whole statement; shared by all the uses of a template
    span trigger_span; // `on a, b`, `after 1s`, or the word `when`
    span use_span;     // the outermost `use` that put it here, if any
} model_transition;

typedef enum model_state_kind {
    MODEL_LEAF, // has no children, even if it was written as `parallel`
    MODEL_COMPOUND,
    MODEL_PARALLEL,
    MODEL_FINAL,
    MODEL_HISTORY,
    MODEL_DEEP_HISTORY,
} model_state_kind;

typedef enum model_pick { MODEL_BY_INITIAL, MODEL_BY_CHANCE, MODEL_BY_SCORE } model_pick;

// States and histories share one array, in the order written, so each comes before all that it holds.
typedef struct model_state {
    const char *name;
    span span;
    span whole_span;
    span use_span; // the outermost `use` that put it here, if any
    model_id symbol;
    uint32_t number; // among the table's states, or among its histories
    model_state_kind kind;
    model_id parent;    // MODEL_NONE for the chart
    model_id end;       // it holds the ids after its own and below this
    uint32_t depth;     // 0 for the chart
    model_ids children; // without histories
    model_ids histories;

    // What entering it enters, with defaults filled in: a compound's `initial` or first child; a parallel's
    // `initial` or nothing; a history's default, which is never a history of the same parent.
    model_ids initial;
    bool initial_is_written;

    // A compound that goes by its children's merits may enter any that has one, in place of `initial`.
    model_pick picks;
    const model_expression *merit; // its `chance` or `score`: a float, in which its own `elapsed` is 0

    bool is_layer;
    model_id layer; // its own if `is_layer`, else the nearest around it, else MODEL_BASE_LAYER
    const model_expression *weight, *weight_fade;
    model_block entry, exit;
    model_ids transitions; // in the order written
} model_state;

typedef struct model_never {
    const model_expression *condition;
    span span; // the whole statement
} model_never;

// The model

typedef struct model_file {
    const char *path;
    const char *relative_path; // from the main file's folder; "" for the main file
    const struct syntax_file
        *tree; // NULL for an art file, a file that one names, or a folder that a `*` searched
    span span; // the path in the statement that first named it; no source for the main file
} model_file;

typedef struct model {
    bool has_errors;
    int32_t fps;             // the main file's
    ARRAY(model_file) files; // all that were read, the main file first
    ARRAY(model_enum) enums;
    ARRAY(model_value) values;
    ARRAY(model_definition) definitions;
    model_messages events, signals;
    model_names layers, markers, windows, curves, travels, timers, groups;
    ARRAY(model_motion) motions;
    ARRAY(model_state) states;           // empty if the file has no `chart`
    ARRAY(model_transition) transitions; // in the order of the lines, after templates are expanded
    ARRAY(model_never) nevers;
    model_ids numbered_states, numbered_motions; // the id for each `number`; histories are left out
    uint32_t history_count, play_count;
    ARRAY(model_symbol) symbols;
    ARRAY(model_reference) references;
    name_map names; // see model_find
} model;

typedef struct model_options {
    file_reader reader;    // for `import` and `clips from`
    bool needs_chart;      // otherwise a file without a `chart` is checked as an import
    bool skips_references; // leaves `references` empty; only editors need them
} model_options;

// Parses and checks a file and all that it imports. There is a model even if there are errors; the result is
// NULL only when memory has run out.
const model *model_check(arena *memory, const source *main_file, const model_options *options,
                         diagnostics *problems);

// Makes a model that has a table's names, types and state tree, but no behaviour, spans, `const` or `let`.
// It serves for model_check_expression and the look-ups below. NULL when memory has run out.
const model *model_from_table(arena *memory, const struct table *decoded);

typedef enum model_rules {
    MODEL_RULES_CONSTANT, // for a scenario's `set`, `send` and `tick`; the result is a MODEL_CONSTANT
    MODEL_RULES_GUARD,
    MODEL_RULES_OBSERVER, // for `expect` and `show`: a guard that may also read time freely, and the pose
} model_rules;

// Checks one more expression, as if written in the chart's own body, and converts it to `type`; with
// MODEL_BROKEN for that, any type will do. Returns NULL after reporting a fault, or when memory has run out.
const model_expression *model_check_expression(arena *memory, const model *chart,
                                               const struct syntax_expression *written, model_type type,
                                               model_rules rules, diagnostics *problems);

// The symbol that has a name in the namespace of `kind`, or NULL. SYMBOL_VALUE and SYMBOL_DEFINITION share
// one. Of states or members with one name it gives the last, whose `namesake` leads to the others. Parameters
// are not found.
const model_symbol *model_find(const model *chart, model_symbol_kind kind, const char *name);

// The member, parameter or child state that a symbol owns, or NULL.
const model_symbol *model_find_owned(const model *chart, model_id owner, const char *name);

// The child or history of `parent` that has a name, or MODEL_NONE.
model_id model_find_child(const model *chart, model_id parent, const char *name);

// The reference whose span covers or ends at `offset`, the innermost if several do, or NULL. Takes time in
// proportion to the references.
const model_reference *model_reference_at(const model *chart, const source *file, uint32_t offset);

// Whether `inner` lies strictly inside `outer`.
static inline bool model_holds(const model *chart, model_id outer, model_id inner)
{
    return inner > outer && inner < chart->states.items[outer].end;
}

static inline bool model_is_history(const model_state *state)
{
    return state->kind == MODEL_HISTORY || state->kind == MODEL_DEEP_HISTORY;
}

// "chance" or "score", for a state that has one of those or may be entered if none of its siblings is picked;
// else "".
const char *model_pick_word(const model *chart, model_id state);

// The deepest state that is or holds both.
model_id model_common_ancestor(const model *chart, model_id a, model_id b);

// Adds a state's path as the trace has it: dotted, quoted where needed, and without the chart's name, except
// for the chart itself.
void model_add_path(buffer *out, const model *chart, model_id state);

// "input", "predicate", "var" or "facing".
const char *model_value_word(const model_value *value);

// "bool", "int", "float", "duration", or an enum's name.
const char *model_type_name(const model *chart, model_type type);

// Adds a value as the trace has it: `true`, `3`, `2.5`, `450ms`, `sword`.
void model_add_scalar(buffer *out, const model *chart, model_type type, model_scalar value);

#endif
