// Gives numbers and durations their values.
#include "syntax/builder.h"

#include "base/number.h"

#include <string.h>

// So that twice their flicks fit in 64 bits at any fps.
#define MOST_FRAMES (INT64_MAX / FLICKS_PER_SECOND / 4)

// Far past where every float is 0 or too large, whatever its digits.
#define LARGEST_EXPONENT INT64_C(1000000000)

static void refuse(builder *b, syntax_expression *literal, const char *type, const char *help)
{
    span place = literal->span;
    diagnostic *error =
        diagnostics_error(b->problems, CODE_OUT_OF_RANGE, place, "this is too large for %s", type);
    diagnostic_help(b->problems, error, "%s", help);
    literal->kind = EXPRESSION_BROKEN;
}

static void refuse_int(builder *b, syntax_expression *literal)
{
    refuse(b, literal, "an int", "the largest is 2147483647; add '.0' for a float");
}

static void refuse_unnegated(builder *b)
{
    if (b->unnegated)
        refuse_int(b, b->unnegated);
    b->unnegated = NULL;
}

static void read_int(builder *b, syntax_expression *literal, const char *text, size_t length)
{
    int64_t number = 0;
    literal->kind = EXPRESSION_INT;
    if (!number_parse_integer(text, length, &number) || -number < INT32_MIN) {
        refuse_int(b, literal);
    } else if (-number == INT32_MIN) {
        refuse_unnegated(b);
        b->unnegated = literal;
        literal->integer = INT32_MAX;
    } else {
        literal->integer = (int32_t)number;
    }
}

// Lowers the exponent by two, since dividing by 100 would round a second time.
static bool read_percentage(builder *b, const char *text, size_t length, float *fraction)
{
    size_t digits = strcspn(text, "eE%");
    int64_t exponent = 0;
    if (digits < length) {
        bool is_negative = text[digits + 1] == '-';
        size_t first = digits + 1 + (is_negative || text[digits + 1] == '+');
        if (!number_parse_integer(text + first, length - first, &exponent) || exponent > LARGEST_EXPONENT)
            exponent = LARGEST_EXPONENT;
        exponent = is_negative ? -exponent : exponent;
    }
    const char *scaled = arena_format(b->memory, "%.*se%lld", (int)digits, text, (long long)exponent - 2);
    return scaled && number_parse_float(scaled, strlen(scaled), fraction);
}

static void read_float(builder *b, syntax_expression *literal, const char *text, size_t length)
{
    literal->kind = EXPRESSION_FLOAT;
    bool fits = text[length - 1] == '%' ? read_percentage(b, text, length - 1, &literal->real)
                                        : number_parse_float(text, length, &literal->real);
    if (!fits)
        refuse(b, literal, "a float", "the largest is about 3.4e38");
}

static void read_duration(builder *b, syntax_expression *literal, const char *text, size_t length)
{
    literal->kind = EXPRESSION_DURATION;
    bool fits = false;
    if (text[length - 1] == 'f') {
        fits = number_parse_integer(text, length - 1, &literal->flicks) && literal->flicks <= MOST_FRAMES;
        if (fits)
            ARRAY_APPEND(b->memory, &b->frame_counts, literal);
    } else if (text[length - 2] == 'm') {
        fits = number_parse_scaled(text, length - 2, FLICKS_PER_MILLISECOND, &literal->flicks);
    } else {
        fits = number_parse_scaled(text, length - 1, FLICKS_PER_SECOND, &literal->flicks);
    }
    if (!fits)
        refuse(b, literal, "a duration", "time is a 64-bit count of flicks, which lasts about 400 years");
}

term build_literal(builder *b, token literal)
{
    syntax_expression *node = BUILD(b, expression, .span = {b->file->source, literal.start, literal.end});
    const char *text = b->file->source->text + literal.start;
    size_t length = literal.end - literal.start;
    if (literal.is_broken) {
        node->kind = EXPRESSION_BROKEN;
    } else if (literal.kind == TOKEN_INT) {
        read_int(b, node, text, length);
    } else if (literal.kind == TOKEN_FLOAT) {
        read_float(b, node, text, length);
    } else if (literal.kind == TOKEN_DURATION) {
        read_duration(b, node, text, length);
    } else {
        node->kind = EXPRESSION_BOOL;
        node->boolean = literal.kind == TOKEN_TRUE;
    }
    return (term){.node = node};
}

void build_finish(builder *b)
{
    if (b->memory->failed)
        return;
    refuse_unnegated(b);
    int64_t fps = b->file->fps;
    for (size_t i = 0; i < b->frame_counts.count; i++) {
        syntax_expression *literal = b->frame_counts.items[i];
        literal->flicks = (2 * literal->flicks * FLICKS_PER_SECOND + fps) / (2 * fps);
    }
}
