// What the grammar's rules call to make the tree, and to check what a grammar cannot say.
#ifndef SYNTAX_BUILDER_H
#define SYNTAX_BUILDER_H

#include "base/diagnostics.h"
#include "syntax/token.h"

typedef struct builder {
    arena *memory;
    diagnostics *problems;
    syntax_file *file;
    syntax_expression *lone_expression;
    uint32_t last_end; // of the last token before the one being fed, and so of the rule being reduced
    span fps_place;
    ARRAY(syntax_expression *) frame_counts; // converted at the end, since `fps` may come after them
    syntax_expression *unnegated;            // a 2147483648, which is an int only after a minus sign

    // Handed out when memory has run out, so that no rule has to check. The tree is then thrown away.
    struct {
        syntax_name name;
        syntax_path path;
        syntax_expression expression;
        syntax_position position;
        syntax_option option;
        syntax_branch branch;
        syntax_action action;
        syntax_state state;
        syntax_item item;
        syntax_parameter parameter;
        syntax_message message;
        syntax_mark mark;
        syntax_node node;
        syntax_declaration declaration;
    } spare;
} builder;

// Gives a `syntax_TYPE *` with these fields set. Never NULL.
#define BUILD(b, type, ...) \
    ((syntax_##type *)build_copy(b, &(syntax_##type){__VA_ARGS__}, &(b)->spare.type, sizeof(syntax_##type)))
void *build_copy(builder *b, const void *node, void *spare, size_t size);

// How deep an expression nests, in each of the ways that it can.
enum { NESTING_PARENTHESES, NESTING_PREFIXES, NESTING_CHOICES, NESTING_WAYS };
typedef struct nesting {
    uint8_t levels[NESTING_WAYS];
} nesting;

// An expression, or a list of them, while it is being parsed.
typedef struct term {
    syntax_expression *node;
    syntax_expression *last; // of the list, or of a chain's operands while more may follow
    nesting depth;
    bool is_grouped;
} term;

// From an offset to the end of the rule being reduced.
span build_span(const builder *b, uint32_t start);

// Notes that a statement with an error may have declared this name.
void build_doubt(builder *b, token word);

syntax_name *build_name(builder *b, token word);
void build_check_event_name(builder *b, const syntax_name *name);
void build_check_members(builder *b, syntax_declaration *enumeration);

// Reports the actions of a template that also holds parts of a state, and leaves them out.
void build_check_template(builder *b, syntax_state *body);

// Adds an option to the end of a list, unless it repeats or contradicts one, and returns the list.
syntax_option *build_add_option(builder *b, syntax_option *list, syntax_option *option);

// These give NULL for a statement that must be left out.
syntax_declaration *build_import(builder *b, syntax_declaration_kind kind, token keyword, token path);
syntax_declaration *build_fps(builder *b, token keyword, token count);

term build_literal(builder *b, token literal);
term build_path(builder *b, syntax_name *names);
term build_group(builder *b, token opener, term inside);
term build_call(builder *b, syntax_name *name, term arguments);
term build_prefix(builder *b, syntax_expression_kind kind, token sign, term operand);
term build_binary(builder *b, term left, token sign, term right);
term build_choice(builder *b, term condition, term if_true, term if_false);
term build_list(term first);
term build_longer_list(term list, term next);

// Finishes the literals, once the whole text has been fed.
void build_finish(builder *b);

#endif
