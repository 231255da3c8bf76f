// The syntax tree of one chart file.
//
// Everything lives in the arena given to the parser. A list is its first node, linked by `next`, in the order
// written; NULL is the empty list, or a part that was left out. Bodies, blocks and expressions are each
// nested at most SYNTAX_NESTING_LIMIT deep, and what a user sees as flat (`a + b + c`, `else if`) is a list,
// so a later stage may recurse over the tree.
//
// A file with syntax errors still has a tree, of the statements that parse. So that one mistake gives one
// error, a later stage says nothing about an EXPRESSION_BROKEN, about what is missing from a node that
// `is_partial`, or about a name for which syntax_may_declare() holds.
#ifndef SYNTAX_TREE_H
#define SYNTAX_TREE_H

#include "base/name_map.h"
#include "base/source.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { SYNTAX_NESTING_LIMIT = 64, SYNTAX_DEFAULT_FPS = 60 };

typedef struct syntax_expression syntax_expression;
typedef struct syntax_action syntax_action;
typedef struct syntax_item syntax_item;

// One name, or one of a list of names. A path is the list of its names.
typedef struct syntax_name {
    struct syntax_name *next;
    const char *text; // without quotes; never empty, and ends at its only NUL
    span span;        // with quotes
} syntax_name;

static inline bool syntax_is_quoted(const syntax_name *name)
{
    return name->span.source->text[name->span.start] == '"';
}

typedef struct syntax_path {
    struct syntax_path *next;
    syntax_name *names;
    span span;
} syntax_path;

// Expressions

typedef enum {
    EXPRESSION_BROKEN,     // reported already; fits any type
    EXPRESSION_BOOL,       // boolean
    EXPRESSION_INT,        // integer; a minus sign before an int is part of it
    EXPRESSION_FLOAT,      // real, which is finite; `40%` is 0.4
    EXPRESSION_DURATION,   // flicks; frames are converted already, at the file's fps
    EXPRESSION_PATH,       // path: a value, an enum's member, a bare query, or a query's argument
    EXPRESSION_CALL,       // call: a function or a query
    EXPRESSION_NEGATE,     // operand
    EXPRESSION_NOT,        // operand
    EXPRESSION_PRODUCT,    // operands: two or more, applied from the left, each by its `joined_by`
    EXPRESSION_SUM,        // operands: likewise
    EXPRESSION_COMPARISON, // operands: exactly two
    EXPRESSION_AND,        // operands: two or more
    EXPRESSION_OR,         // operands: two or more
    EXPRESSION_CHOICE,     // operands: the three of `c ? a : b`
} syntax_expression_kind;

typedef enum {
    OPERATOR_NONE,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_AND,
    OPERATOR_OR,
} syntax_operator;

struct syntax_expression {
    syntax_expression *next; // the next operand or argument
    syntax_expression_kind kind;
    syntax_operator joined_by; // in an operand but the first: the operator on its left
    span span;                 // parentheses have no node; they widen the span of what they hold
    union {
        bool boolean;
        int32_t integer;
        float real;
        int64_t flicks;
        syntax_name *path;
        struct {
            syntax_name *name;
            syntax_expression *arguments;
        } call;
        syntax_expression *operand;
        syntax_expression *operands;
    };
};

// A place in a clip: `frame N`, or an expression.
typedef struct syntax_position {
    struct syntax_position *next;
    syntax_expression *value;     // after `frame`: an EXPRESSION_INT
    syntax_expression *key_value; // what a curve or a travel is at this position
    span span;
    bool is_frame;
} syntax_position;

// The options that follow a statement's name. The parser lets through only those that the statement
// takes, each once, only one of `loop`, `once` and `pingpong`, and not both `from` and `sync`. Counts
// (`frames`, `sectors`) are an EXPRESSION_INT, 0 or more.
typedef enum {
    OPTION_ON,         // name: a layer
    OPTION_GROUP,      // name
    OPTION_ELSE,       // name: a motion
    OPTION_BUFFER,     // value
    OPTION_FROM,       // position
    OPTION_FADE,       // value
    OPTION_SPEED,      // value
    OPTION_PACE,       // value
    OPTION_LENGTH,     // value: a clip's EXPRESSION_DURATION
    OPTION_FRAMES,     // value
    OPTION_STRIDE,     // value
    OPTION_SECTORS,    // value
    OPTION_DEADZONE,   // value
    OPTION_HYSTERESIS, // value
    OPTION_AT,         // value: a node's place, a list of one or two
    OPTION_RESTART,
    OPTION_LOOP,
    OPTION_ONCE,
    OPTION_SMOOTH,
    OPTION_LOCK,
    OPTION_PINGPONG,
    OPTION_EASE,
    OPTION_SYNC,
    OPTION_FREE,
} syntax_option_kind;

typedef struct syntax_option {
    struct syntax_option *next;
    syntax_option_kind kind;
    span span;
    union {
        syntax_name *name;
        syntax_position *position;
        syntax_expression *value;
    };
} syntax_option;

// Actions

typedef enum {
    ACTION_PLAY,     // name; options: on, fade, speed, pace, from, restart, ease, sync
    ACTION_STOP,     // options: on, fade, ease
    ACTION_FADE,     // value; options: on, ease
    ACTION_EMIT,     // name; value: the list of arguments
    ACTION_RAISE,    // name; value: the list of arguments
    ACTION_ASSIGN,   // name = value
    ACTION_ADD,      // name += value
    ACTION_SUBTRACT, // name -= value
    ACTION_START,    // name; value
    ACTION_CLEAR,    // name
    ACTION_USE,      // name; value: the list of arguments
    ACTION_IF,       // branches
} syntax_action_kind;

// An `if`, an `else if`, or the last `else`, which has no condition.
typedef struct syntax_branch {
    struct syntax_branch *next;
    syntax_expression *condition;
    syntax_action *actions;
    span span;
} syntax_branch;

struct syntax_action {
    syntax_action *next;
    syntax_action_kind kind;
    span span;
    syntax_name *name;
    syntax_expression *value;
    syntax_option *options;
    syntax_branch *branches;
};

// States

typedef enum {
    STATE_PLAIN, // `state`, and a `chart` or `template`
    STATE_REGION,
    STATE_LAYER,
    STATE_PARALLEL, // `parallel`, and a `parallel chart`
    STATE_FINAL,
} syntax_state_kind;

typedef struct syntax_state {
    syntax_state_kind kind;
    bool is_partial; // a statement of its own body did not parse
    syntax_name *name;
    syntax_item *items;
} syntax_state;

typedef enum {
    TRIGGER_EVENT,  // names; the parser lets no unquoted `done` or `marker` through
    TRIGGER_MARKER, // names: a path
    TRIGGER_DONE,
    TRIGGER_AFTER, // delay
    TRIGGER_EVERY, // delay
    TRIGGER_WHEN,  // its condition is the guard
} syntax_trigger_kind;

typedef struct syntax_transition {
    syntax_trigger_kind trigger;
    bool reenters;
    span trigger_span; // `on a, b`, `after 1s`, or the word `when`
    syntax_name *names;
    syntax_expression *delay;
    syntax_expression *guard;
    syntax_path *targets;
    syntax_action *actions;
} syntax_transition;

typedef enum {
    ITEM_STATE,      // state
    ITEM_HISTORY,    // history
    ITEM_INITIAL,    // targets
    ITEM_ENTRY,      // actions
    ITEM_EXIT,       // actions
    ITEM_TRANSITION, // transition
    ITEM_USE,        // actions: one ACTION_USE
    ITEM_WEIGHT,     // weight
    ITEM_CHANCE,     // merit
    ITEM_SCORE,      // merit
    ITEM_ACTION,     // actions: one. Only in a template's own body, and then beside nothing but ITEM_USE.
    ITEM_KIND_COUNT,
} syntax_item_kind;

// A statement in the body of a chart, state or template.
struct syntax_item {
    syntax_item *next;
    syntax_item_kind kind;
    span span;
    union {
        syntax_state state;
        struct {
            syntax_name *name;
            syntax_path *targets;
            bool is_deep;
        } history;
        syntax_path *targets;
        syntax_action *actions;
        syntax_transition transition;
        struct {
            syntax_expression *value, *fade;
        } weight;
        syntax_expression *merit;
    };
};

// Declarations

typedef struct syntax_parameter {
    struct syntax_parameter *next;
    syntax_name *name;
    syntax_name *type; // `bool`, `int`, `float` and `duration` are plain names here
} syntax_parameter;

// An event or a signal.
typedef struct syntax_message {
    struct syntax_message *next;
    syntax_name *name;
    syntax_parameter *parameters;
    syntax_option *options; // buffer, group
    span span;
} syntax_message;

typedef enum { MARK_MARKER, MARK_WINDOW, MARK_CURVE, MARK_TRAVEL } syntax_mark_kind;

// A line of a clip's body, with its list of positions. A window has two.
typedef struct syntax_mark {
    struct syntax_mark *next;
    syntax_name *name;
    syntax_position *positions;
    span span;
    syntax_mark_kind kind;
} syntax_mark;

typedef struct syntax_node {
    struct syntax_node *next;
    syntax_name *name;
    syntax_option *options; // at, speed, free
    span span;
} syntax_node;

typedef enum {
    DECLARATION_IMPORT,     // names: one, the file's path
    DECLARATION_CLIPS_FROM, // names: one, the file's path; root
    DECLARATION_FPS,        // value; the parser has checked and applied it
    DECLARATION_CONST,      // names: one; value
    DECLARATION_LET,        // names: one; value
    DECLARATION_ENUM,       // names: one; members
    DECLARATION_INPUT,      // names; type; value, if it has a default
    DECLARATION_VAR,        // likewise
    DECLARATION_PREDICATE,  // names
    DECLARATION_TIMER,      // names
    DECLARATION_EVENT,      // messages
    DECLARATION_SIGNAL,     // messages
    DECLARATION_FACING,     // names: one; value: a list of two; options: sectors, deadzone, hysteresis
    DECLARATION_CLIP,       // names; options: length, loop, once, pingpong, frames, stride; marks
    DECLARATION_BLEND,      // names; value: a list of one or two; has_body; nodes;
                            // options: smooth, lock, restart, fade, hysteresis, ease, sync, else
    DECLARATION_TEMPLATE,   // names: one; parameters; state: its body
    DECLARATION_NEVER,      // value
    DECLARATION_CHART,      // names: one; state
} syntax_declaration_kind;

typedef struct syntax_declaration {
    struct syntax_declaration *next;
    syntax_declaration_kind kind;
    bool has_body;
    bool is_partial; // one of its members, marks or nodes did not parse
    span span;
    syntax_name *names;
    syntax_expression *value;
    syntax_option *options;
    syntax_state *state;
    union {
        syntax_name *type;
        syntax_name *root; // the bone whose motion becomes travel, or NULL
        syntax_name *members;
        syntax_name *parameters;
        syntax_message *messages;
        syntax_mark *marks;
        syntax_node *nodes;
    };
} syntax_declaration;

typedef struct syntax_comment {
    struct syntax_comment *next;
    span span;         // from `//`, `#` or `/*` to the `*/`, or up to the line end
    bool follows_code; // on its line
} syntax_comment;

typedef struct syntax_file {
    const source *source;
    syntax_declaration *declarations;
    syntax_comment *comments;
    size_t item_counts[ITEM_KIND_COUNT]; // of each kind, as written
    int32_t fps;
    bool has_errors;
    bool lost_import;        // an `import` or `clips from` did not parse, so any name may be declared
    bool lost_chart;         // the file may hold a `chart` that did not parse
    name_map doubtful_names; // those that the statements which did not parse may have declared
} syntax_file;

// Whether a statement that did not parse may have declared the name, in any namespace.
static inline bool syntax_may_declare(const syntax_file *file, const char *name)
{
    return file->lost_import || name_map_find(&file->doubtful_names, 0, name) != NAME_MISSING;
}

// The option of that kind in a list, or NULL.
static inline const syntax_option *syntax_find_option(const syntax_option *options, syntax_option_kind kind)
{
    while (options && options->kind != kind)
        options = options->next;
    return options;
}

#endif
