// What the stages of the checker share. Nothing outside src/model includes this.
//
// A function that finds a fault reports it, and returns MODEL_NONE, NULL, false or a broken expression.
// Whatever is given such a result says nothing more, so that one mistake makes one error.
#ifndef MODEL_CHECKER_H
#define MODEL_CHECKER_H

#include "clips/clips.h"
#include "model/model.h"
#include "syntax/tree.h"

enum {
    // Templates and `let`s multiply what is written. This bounds the result, and so the time and memory
    // spent.
    WORK_LIMIT = 5000000,
    // A term or a name is one unit of work. Things that take more memory count for more.
    STATEMENT_WORK = 2,
    ACTION_WORK = 3,
    NAME_BYTES_PER_WORK = 64,
};

// The events of an `on`, which is read once for each if it reads a parameter.
typedef struct taking {
    model_ids events;
    size_t current; // the one whose parameters the names mean
    bool reads_parameter;
} taking;

// Where something is written, which decides what its names mean.
typedef struct scope {
    model_id state;                    // MODEL_NONE in a file without a chart
    const struct expansion *expansion; // the use of a template that is being read, or NULL
    struct taking *taking;             // the `on` that is being read, or NULL
    const model_id *layer;             // that of the `play`, `stop` or `fade` that is being read, or NULL
} scope;

// A dotted name, with arguments in place of template parameters.
typedef struct name_path {
    ARRAY(const syntax_name *) names; // none after a fault
    span span;
    scope where; // where its first name is written
} name_path;

typedef struct argument {
    const syntax_expression *written; // NULL if it is missing
    scope where;
    name_path path;                  // if it is written as one
    const model_expression *checked; // once it has been used as an expression
    model_type checked_hint;
} argument;

typedef struct expansion {
    model_id symbol; // the template
    const struct expansion *outer;
    argument **arguments;
    span use_span, outermost_span;
    uint32_t depth;
} expansion;

typedef struct template_entry {
    const syntax_declaration *written;
    model_id symbol;
    size_t parameter_count;
    bool is_expanding;
} template_entry;

// A statement of a state's body, which waits until all names are declared.
typedef struct pending_item {
    const syntax_item *item;
    scope where; // for a history, `state` is the history itself
} pending_item;

// A statement of some file, with each file's statements in place of its first `import`.
typedef struct statement {
    const syntax_declaration *written;
    const art_clips *art; // for `clips from`
} statement;

// All that is said about one clip, gathered from art files and `clip` statements.
typedef struct clip_draft {
    model_id symbol;
    const art_clip *art;
    const art_clip *rival; // an imported clip of the same name that differs
    const syntax_declaration *last_applied;
    const syntax_expression *length, *frames, *stride;
    bool loops, pingpong;
    ARRAY(const syntax_mark *) marks;
} clip_draft;

typedef ARRAY(const syntax_declaration *) declaration_list;

typedef struct checker {
    arena *memory;
    diagnostics *problems;
    const model *chart;
    model *building; // the same, or NULL while one more expression is checked against a finished model
    scope scope;
    bool keeps_references;
    bool is_halted; // a limit was passed
    size_t work, matching_work;
    size_t value_counts[MODEL_FACING + 1], sector_count, blend_tree_size;
    uint32_t expression_depth, block_depth;

    // After these faults, a name that is not found may have been declared in what was lost.
    bool lost_import, lost_art, lost_states;
    ARRAY(const syntax_file *) broken_files;

    ARRAY(statement) statements;
    const syntax_declaration *written_chart;
    ARRAY(template_entry) templates;
    ARRAY(pending_item) pending;
    ARRAY(argument *) arguments;
    ARRAY(model_ids) group_events; // for each group
    ARRAY(clip_draft) drafts;
    name_map draft_names;
    bool *lacks_frames; // for each motion: it is, or can choose, a clip without frames

    // What was written for each of the model's values, definitions, events and blends.
    declaration_list written_values, written_definitions, written_blends;
    ARRAY(const syntax_message *) written_events;
} checker;

static inline bool checker_stopped(const checker *check)
{
    return check->is_halted || check->memory->failed;
}

// faults.c

// Reports an error, and points out the use of a template that led to it. Silent once the checker has stopped.
diagnostic *checker_error(checker *check, diagnostic_code code, span place, const char *format, ...)
    PRINTF_LIKE(4, 5);

// Each of these halts the checker, with an error, if a limit is passed; it then returns false.
bool checker_within(checker *check, size_t count, size_t limit, const char *things, span place);
bool checker_has_room(checker *check, size_t count, const char *things, span place);
bool checker_within_depth(checker *check, size_t depth, const char *things, span place);
bool checker_spend(checker *check, size_t work, span place);
bool checker_spend_on_name(checker *check, const syntax_name *name);

// Whether a name that is not found may have been declared by something that had an error.
bool checker_may_have_lost(checker *check, model_symbol_kind kind, const char *name);

// Reports a name that is not found, with the best help there is. `search` may hold candidates already.
diagnostic *checker_report_unknown(checker *check, model_symbol_kind kind, const syntax_name *name,
                                   suggestion search);

// The source text of a span if it is short and on one line, else `otherwise`.
const char *checker_quote(checker *check, span place, const char *otherwise);

// A state's path, for a message.
const char *checker_path(checker *check, model_id state);

// symbols.c

// Adds a symbol, and returns it. A name that is taken is reported; the symbol is added but cannot be found.
model_id checker_declare(checker *check, model_symbol symbol);
model_id checker_declare_written(checker *check, model_symbol_kind kind, size_t id, model_id owner,
                                 const syntax_name *name, span whole);

// Declares a layer, marker, window, curve, travel or group unless it exists, and returns its id.
model_id checker_declare_name(checker *check, model_symbol_kind kind, const char *name, span place,
                              bool is_imported);

void checker_refer(checker *check, const model_symbol *symbol, span place, model_role role);

// The event, group or timer that has a name, or NULL.
const model_symbol *model_find_clearable(const model *chart, const char *name);

// The id of what a name means in the current scope. The name may be a template's parameter.
model_id checker_resolve(checker *check, model_symbol_kind kind, const syntax_name *name);

// The same for a name that has been expanded already.
model_id checker_resolve_expanded(checker *check, model_symbol_kind kind, const syntax_name *name);

static inline model_id checker_symbol_id(const checker *check, const model_symbol *symbol)
{
    return (model_id)(symbol - check->chart->symbols.items);
}

// scope.c

// The argument that a name stands for in the current scope, or NULL.
argument *checker_find_argument(checker *check, const syntax_name *name);

// Puts arguments in place of parameters, in a path or in what must be a single name.
name_path checker_expand_path(checker *check, const syntax_name *names);
const syntax_name *checker_expand_name(checker *check, const syntax_name *name);

// The state or history that a path means in the current scope.
model_id checker_resolve_state(checker *check, const syntax_name *names);

// The marker or window that `hit` or `arms.hit` means. `layer` is set to MODEL_NONE for the first form.
model_id checker_resolve_mark(checker *check, model_symbol_kind kind, const syntax_name *names,
                              model_id *layer);

// The layer that a `play` or a bare `finished` means in `where`.
model_id checker_layer_of(const checker *check, scope where);

// nodes.c: these never return NULL.

const model_expression *broken_expression(void);
const model_expression *make_constant(checker *check, model_type type, model_scalar value, span place);
const model_expression *make_leaf(checker *check, model_operation operation, model_id id, model_type type,
                                  span place);

// `layer` is MODEL_NONE for any.
const model_expression *make_during(checker *check, model_id window, model_id layer, span place);

// Folds the node if it can. `operands` must live in the arena.
const model_expression *make_node(checker *check, model_operation operation, model_type type,
                                  const model_operand *operands, size_t count, span place);
const model_expression *make_unary(checker *check, model_operation operation, model_type type,
                                   const model_expression *operand, span place);
const model_expression *make_binary(checker *check, model_operation operation, model_type type,
                                    const model_expression *left, const model_expression *right, span place);

// types.c

static inline model_type type_of(model_type_kind kind)
{
    return (model_type){kind, 0};
}

// A hint for where the wanted type was lost to a fault: a member of several enums is then let through.
static inline model_type any_enum(void)
{
    return (model_type){MODEL_ENUM, MODEL_NONE};
}

static inline bool is_broken(const model_expression *expression)
{
    return expression->type.kind == MODEL_BROKEN;
}

static inline bool is_number(model_type type)
{
    return type.kind == MODEL_INT || type.kind == MODEL_FLOAT;
}

// "an int", "a member of 'weapon'".
const char *checker_describe(checker *check, model_type type);

// Widens an int if a float is wanted, and reports any other mismatch. `subject` is what needs the type.
const model_expression *checker_convert(checker *check, const model_expression *value, model_type wanted,
                                        const char *subject);

// Adds to an error how to make a value fit a type, if there is a way.
void checker_advise(checker *check, diagnostic *error, const model_expression *value, model_type wanted);

// Gives two operands one type, or reports that `action` ("compare") cannot be done to them.
bool checker_unify(checker *check, const model_expression **left, const model_expression **right,
                   const char *action, span place);

// operators.c, operands.c and calls.c: `hint` is the type that is wanted, if known, which picks among enums.

const model_expression *check_term(checker *check, const syntax_expression *written, model_type hint);
const model_expression *check_operand(checker *check, const syntax_expression *written, model_type hint);
const model_expression *check_argument(checker *check, argument *given, model_type hint);
const model_expression *check_call(checker *check, const syntax_expression *written);
const model_expression *check_arithmetic(checker *check, const model_expression *left,
                                         model_operation operation, const model_expression *right,
                                         span place);

// Whether a function takes the name of a state, a layer or the like rather than a value.
bool is_query_name(const char *name);

// The parameter that has a name, and one type, in all the events that are being taken; or NULL.
const model_symbol *checker_find_parameter(checker *check, taking *line, const syntax_name *name);

// rules.c

// What an expression may read, as USES_ flags.
enum {
    ALLOWED_IN_CONSTANT = 0,
    ALLOWED_IN_FACING = USES_INPUT,
    ALLOWED_IN_ACTION = UINT16_MAX & ~USES_POSE,
    ALLOWED_IN_SCENARIO = UINT16_MAX & ~USES_RANDOM,
    ALLOWED_IN_DELAY = ALLOWED_IN_ACTION & ~(USES_PROGRESS | USES_PROGRESS_FREELY),
    ALLOWED_IN_GUARD = ALLOWED_IN_ACTION & ~(USES_RANDOM | USES_ELAPSED_FREELY | USES_PROGRESS_FREELY),
    ALLOWED_IN_BLEND = ALLOWED_IN_GUARD & ~(USES_PLAYING | USES_DURING | USES_PROGRESS),
};

// Checks a whole expression, converted to `wanted` unless that is MODEL_BROKEN. `subject` names its place in
// messages: "a guard". The result is NULL only if `written` is.
const model_expression *check_expression(checker *check, const syntax_expression *written, model_type wanted,
                                         unsigned allowed, const char *subject);

// Checks an option's constant, which must not be below 0. Leaves `value` alone if there is none, or on a
// fault.
bool check_amount(checker *check, const syntax_expression *written, model_type_kind kind, const char *subject,
                  model_scalar *value);

// Checks the number after `frames` or `sectors`, and says whether it is there and usable.
bool check_count(checker *check, const syntax_expression *written, const char *subject);

// Reports what an expression reads that is not allowed.
const model_expression *checker_restrict(checker *check, const model_expression *value, unsigned allowed,
                                         const char *subject);

// Whether the options have `ease`. Warns if they have no `fade` for it to shape.
bool check_ease(checker *check, const syntax_option *options);

size_t count_expressions(const syntax_expression *list);

// The expression of an option in a list, or NULL.
const syntax_expression *option_value(const syntax_option *options, syntax_option_kind kind);

// The stages, in the order in which they run.

void read_files(checker *check, const source *main_file, const file_reader *reader); // files.c
void declare_values(checker *check);                                                 // values.c
void declare_clips(checker *check);                                                  // clips.c
void declare_blends(checker *check);                                                 // blends.c
void declare_templates(checker *check);                                              // templates.c
void declare_states(checker *check);                                                 // states.c
void check_definitions(checker *check);                                              // definitions.c
void check_values(checker *check);                                                   // values.c
void check_timelines(checker *check);                                                // timelines.c
void check_blends(checker *check);                                                   // blends.c
void check_initial_states(checker *check);                                           // targets.c
void check_behaviour(checker *check);                                                // behaviour.c

// Between stages.

// Starts a use of a template, in a block or in a state's body, and returns the template's body. The caller
// reads that and then calls end_use, unless the result was NULL.
const syntax_state *begin_use(checker *check, const syntax_action *use, bool is_in_block); // templates.c
void end_use(checker *check);

// Adds a state below `state.parent`, with its symbol. Its `end` and its children are filled in as states
// follow.
model_id add_state(checker *check, model_state state); // states.c

// Resolves a list of targets, which must be able to be active together. After a fault it is empty.
model_ids check_targets(checker *check, const syntax_path *written); // targets.c

void check_block(checker *check, const syntax_action *written, model_block *block); // actions.c

// Checks a place in a clip that is not a frame. The result is a duration or a float.
const model_expression *check_position(checker *check, const syntax_expression *written,
                                       unsigned allowed); // timelines.c

// A clip whose body is being read.
typedef struct timeline {
    checker *check;
    const char *name;
    model_clip *clip;
    bool lost_frames; // its `frames` had an error
} timeline;

// Whether a position lies in the clip, and if so where. `is_end` allows the frame after the last.
bool find_time(const timeline *line, const syntax_position *written, bool is_end,
               int64_t *time); // timelines.c

// Adds a written curve or travel to a clip. Once all are there, order_tracks keeps the last of each name.
void add_track(const timeline *line, const syntax_mark *written); // tracks.c
void order_tracks(const timeline *line);

// Reports a curve or a travel that one `clip` statement gives twice.
void check_track_names(checker *check, const syntax_mark *body);

static inline model_symbol_kind symbol_kind_of_mark(const syntax_mark *mark)
{
    static const model_symbol_kind kinds[] = {[MARK_MARKER] = SYMBOL_MARKER,
                                              [MARK_WINDOW] = SYMBOL_WINDOW,
                                              [MARK_CURVE] = SYMBOL_CURVE,
                                              [MARK_TRAVEL] = SYMBOL_TRAVEL};
    return kinds[mark->kind];
}

// Reports a mention of a clip that was left out of the model.
void report_unplayable(checker *check, const char *name, span place); // clips.c

#endif
