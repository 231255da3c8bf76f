// Builds expressions, with chains kept flat and nesting kept within its limit.
#include "syntax/builder.h"

#include <string.h>

static nesting deeper_of(nesting a, nesting b)
{
    for (int way = 0; way < NESTING_WAYS; way++)
        a.levels[way] = a.levels[way] > b.levels[way] ? a.levels[way] : b.levels[way];
    return a;
}

static bool is_too_deep(nesting depth)
{
    return memchr(depth.levels, SYNTAX_NESTING_LIMIT + 1, sizeof depth.levels) != NULL;
}

// Adds a level. Past the limit, what the level holds is cut off, and only the first such level is reported.
static term nest(builder *b, term inside, int way)
{
    uint8_t *level = &inside.depth.levels[way];
    if (*level == SYNTAX_NESTING_LIMIT && !is_too_deep(inside.depth)) {
        span place = {inside.node->span.source, inside.node->span.start, inside.node->span.start + 1};
        diagnostic *error =
            diagnostics_error(b->problems, CODE_LIMIT, place,
                              "this expression is nested deeper than the limit of %d", SYNTAX_NESTING_LIMIT);
        diagnostic_help(b->problems, error, "split it into several values");
    }
    if (*level <= SYNTAX_NESTING_LIMIT)
        ++*level;
    if (*level > SYNTAX_NESTING_LIMIT)
        inside.node = BUILD(b, expression, .kind = EXPRESSION_BROKEN, .span = inside.node->span);
    return inside;
}

term build_path(builder *b, syntax_name *names)
{
    return (term){.node = BUILD(b, expression, .kind = EXPRESSION_PATH,
                                .span = build_span(b, names->span.start), .path = names)};
}

term build_group(builder *b, token opener, term inside)
{
    inside.node->span = build_span(b, opener.start);
    return nest(b, (term){.node = inside.node, .depth = inside.depth, .is_grouped = true},
                NESTING_PARENTHESES);
}

term build_call(builder *b, syntax_name *name, term arguments)
{
    syntax_expression *node = BUILD(b, expression, .kind = EXPRESSION_CALL,
                                    .span = build_span(b, name->span.start), .call = {name, arguments.node});
    return nest(b, (term){.node = node, .depth = arguments.depth}, NESTING_PARENTHESES);
}

term build_prefix(builder *b, syntax_expression_kind kind, token sign, term operand)
{
    syntax_expression *node = operand.node;
    if (kind == EXPRESSION_NEGATE && node->kind == EXPRESSION_INT && node->integer >= 0 &&
        !operand.is_grouped) {
        node->integer = node == b->unnegated ? INT32_MIN : -node->integer;
        b->unnegated = node == b->unnegated ? NULL : b->unnegated;
    } else {
        node = BUILD(b, expression, .kind = kind, .operand = operand.node);
    }
    node->span = build_span(b, sign.start);
    return nest(b, (term){.node = node, .depth = operand.depth}, NESTING_PREFIXES);
}

term build_binary(builder *b, term left, token sign, term right)
{
    static const struct {
        syntax_expression_kind kind;
        syntax_operator joined_by;
    } meanings[TOKEN_KIND_COUNT] = {
        [TOKEN_STAR] = {EXPRESSION_PRODUCT, OPERATOR_MULTIPLY},
        [TOKEN_SLASH] = {EXPRESSION_PRODUCT, OPERATOR_DIVIDE},
        [TOKEN_PLUS] = {EXPRESSION_SUM, OPERATOR_ADD},
        [TOKEN_MINUS] = {EXPRESSION_SUM, OPERATOR_SUBTRACT},
        [TOKEN_EQUAL] = {EXPRESSION_COMPARISON, OPERATOR_EQUAL},
        [TOKEN_NOT_EQUAL] = {EXPRESSION_COMPARISON, OPERATOR_NOT_EQUAL},
        [TOKEN_LESS] = {EXPRESSION_COMPARISON, OPERATOR_LESS},
        [TOKEN_LESS_EQUAL] = {EXPRESSION_COMPARISON, OPERATOR_LESS_EQUAL},
        [TOKEN_GREATER] = {EXPRESSION_COMPARISON, OPERATOR_GREATER},
        [TOKEN_GREATER_EQUAL] = {EXPRESSION_COMPARISON, OPERATOR_GREATER_EQUAL},
        [TOKEN_AND] = {EXPRESSION_AND, OPERATOR_AND},
        [TOKEN_OR] = {EXPRESSION_OR, OPERATOR_OR},
    };
    syntax_expression_kind kind = meanings[sign.kind].kind;
    span place = build_span(b, left.node->span.start);
    if (!left.last || left.node->kind != kind) {
        left.last = left.node;
        left.node = BUILD(b, expression, .kind = kind, .operands = left.last);
    }
    left.node->span = place;
    right.node->joined_by = meanings[sign.kind].joined_by;
    return build_longer_list(left, right);
}

term build_choice(builder *b, term condition, term if_true, term if_false)
{
    term operands = build_longer_list(build_longer_list(build_list(condition), if_true), if_false);
    syntax_expression *node =
        BUILD(b, expression, .kind = EXPRESSION_CHOICE, .span = build_span(b, condition.node->span.start),
              .operands = operands.node);
    return nest(b, (term){.node = node, .depth = operands.depth}, NESTING_CHOICES);
}

term build_list(term first)
{
    first.last = first.node;
    return first;
}

term build_longer_list(term list, term next)
{
    list.last->next = next.node;
    return (term){.node = list.node, .last = next.node, .depth = deeper_of(list.depth, next.depth)};
}
