// Keeps the actions of grammar/parser.y to a line each. In all of them, `b` is the builder.
#ifndef SYNTAX_SHORTHAND_H
#define SYNTAX_SHORTHAND_H

#include "syntax/builder.h"

// Adding NULL, which stands for a lost statement, makes a list partial.
#define LIST(type)                   \
    struct {                         \
        syntax_##type *first, *last; \
        bool is_partial;             \
    }
#define CLEAR(list) ((list).first = (list).last = NULL, (list).is_partial = false)
#define START(list, node) ((list).first = (list).last = (node), (list).is_partial = false)
#define ADD(list, node)                                                                                  \
    ((node) ? (void)(*((list).last ? &(list).last->next : &(list).first) = (node), (list).last = (node)) \
            : (void)((list).is_partial = true))

#define ADD_ITEM(list, item) (ADD(list, item), (item) ? b->file->item_counts[(item)->kind]++ : 0)

// Each of these makes a node that spans from the token `first` to the end of the rule.
#define SINCE(first) build_span(b, (first).start)
#define NODE(type, first, ...) BUILD(b, type, .span = SINCE(first), __VA_ARGS__)
#define DECLARATION(first, ...) NODE(declaration, first, .kind = DECLARATION_##__VA_ARGS__)
#define ITEM(first, ...) NODE(item, first, .kind = ITEM_##__VA_ARGS__)
#define ACTION(first, ...) NODE(action, first, .kind = ACTION_##__VA_ARGS__)
#define OPTION(first, ...) NODE(option, first, .kind = OPTION_##__VA_ARGS__)
#define TRIGGER(first, ...) \
    ITEM(first, TRANSITION, .transition = {.trigger_span = SINCE(first), .trigger = TRIGGER_##__VA_ARGS__})

#define EXTEND(node) ((node)->span = SINCE((node)->span))
#define OUTERMOST(what, called, body)                                              \
    BUILD(b, state, .kind = STATE_##what, .name = (called), .items = (body).first, \
          .is_partial = (body).is_partial)

#endif
